"""Writes pages with the tool, and opens them in the one browser that all tests share."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import Browser

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SAMPLES = ROOT / "samples"
RIGBAKE = os.environ.get("RIGBAKE", str(ROOT / "build/rigbake"))
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser") or ""
FOX = [SAMPLES / "character.json", SAMPLES / "patrol.json"]


@functools.cache
def scratch() -> Path:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@functools.cache
def browser() -> Browser:
    started = Browser(CHROMIUM, scratch() / "profile", 900, 600)
    atexit.register(started.close)
    return started


@functools.cache
def rigbake(*arguments: object) -> Any:
    """What the tool prints as JSON. Each command line is run once."""
    ran = subprocess.run([RIGBAKE, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    if ran.returncode != 0:
        raise RuntimeError(ran.stdout + ran.stderr)
    return json.loads(ran.stdout)


def baked(name: str, *arguments: object) -> Path:
    rigbake("bake", *arguments, "-o", scratch() / f"{name}.rbk")
    return scratch() / f"{name}.rbk"


def baked_fox() -> Path:
    return baked("fox", *FOX, "--levels", "30mm", "--crowd", "full")


class PageTest(unittest.TestCase):
    """Opens `preview` of `arguments()` once. After every test the console must be empty and the network unused."""

    url = ""

    @classmethod
    def arguments(cls) -> list[object]:
        raise NotImplementedError

    @classmethod
    def setUpClass(cls) -> None:
        page = scratch() / f"{cls.__name__}.html"
        rigbake("preview", *cls.arguments(), "-o", page)
        cls.url = page.as_uri()
        cls.open("")

    @classmethod
    def open(cls, fragment: str) -> None:
        browser().open(cls.url + fragment)
        browser().run((HERE / "probes.js").read_text() + "await window.probed")

    def js(self, body: str, **values: Any) -> Any:
        """Runs the body of a function, which sees `values` and what probes.js defines."""
        return browser().run("".join(f"const {name} = {json.dumps(value)};" for name, value in values.items()) + body)

    def notice(self) -> str:
        return ""

    def tearDown(self) -> None:
        self.assertEqual(self.js("return text('#notice')"), self.notice())
        self.assertEqual(browser().complaints(), [])
        self.assertEqual([url for url in browser().requests() if not url.startswith("data:")], [self.url])
        self.js("reset()")

    def assert_near(self, found: list[float], expected: list[float], tolerance: float) -> None:
        self.assertEqual(len(found), len(expected))
        self.assertLessEqual(max(abs(a - b) for a, b in zip(found, expected)), tolerance, (found[:12], expected[:12]))
