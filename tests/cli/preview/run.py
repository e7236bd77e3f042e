"""Runs the check_*.py files beside it in one headless Chromium. Arguments are unittest's, such as `-k Crowd`.

RIGBAKE names the tool, CHROMIUM the browser if it is not on the PATH, and WASM_CLANG a Clang that targets wasm32.
"""

import sys
import unittest
from pathlib import Path

import harness

if __name__ == "__main__":
    if not harness.CHROMIUM:
        print("Skipped: there is no Chromium. Install it, or name it in the variable CHROMIUM.")
        sys.exit(77)
    unittest.main(None, argv=[sys.argv[0], "discover", str(Path(__file__).parent), "check_*.py", "-v", *sys.argv[1:]])
