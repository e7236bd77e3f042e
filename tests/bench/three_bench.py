#!/usr/bin/python3 -B
"""three_bench.py [FOLDER]: the npm package against three.js's own mixer, on the animated glTF skins there."""

import shutil
import subprocess
import sys
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("js", "cli/preview")]
from check_package import install, run  # noqa: E402
from harness import SAMPLES, baked, rigbake, scratch  # noqa: E402

# Prints the bytes that a page downloads for the package, without three.js.
MEASURE = """import {brotliCompressSync as brotli} from 'zlib'; import {readFileSync as read} from 'fs';
for (const file of ['small.js', 'node_modules/rigbake/src/rbk.wasm']) console.log(file, brotli(read(file)).length);"""


def main() -> None:
    install("gltfpack@1.3.0")
    names = []
    for file in sorted((Path(sys.argv[1]) if len(sys.argv) > 1 else SAMPLES).resolve().rglob("*.gl[bt]*")):
        facts = rigbake("inspect", baked(file.stem, file))
        if facts["clips"] and any(mesh["influences"] > 1 for mesh in facts["meshes"]):
            run("npx", "gltfpack", "-i", file, "-o", f"{file.stem}.glb", "-cc", "-kn")
            names.append(file.stem)
    script = shutil.copy(Path(__file__).with_suffix(".js"), scratch())
    subprocess.run(["node", script, *names], cwd=scratch(), check=True)
    run("npx", "esbuild", "rigbake/three", "--bundle", "--minify", "--format=esm", "--external:three",
        "--outfile=small.js")
    subprocess.run(["node", "--input-type=module", "-e", MEASURE], cwd=scratch(), check=True)


if __name__ == "__main__":
    main()
