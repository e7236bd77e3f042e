"""Packs the npm package, installs it outside the checkout, and plays it in Node and in a bundled page."""

import functools
import http.server
import os
import shutil
import subprocess
import sys
import threading
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli/preview"))
from harness import CHROMIUM, FOX, RIGBAKE, ROOT, SAMPLES, baked, browser, rigbake, scratch  # noqa: E402

BUILD = Path(RIGBAKE).parent
PACKAGES = ["three@0.188.0", "@types/three@0.188.0", "typescript@5.9.3", "esbuild@0.25.10"]


def run(*words: object) -> None:
    done = subprocess.run([str(word) for word in words], cwd=scratch(), env={**os.environ, "RIGBAKE": RIGBAKE},
                          capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def install(*others: str) -> None:
    run("cmake", "--build", BUILD, "--target", "npm_package")
    (scratch() / "package.json").write_text('{"type": "module", "private": true}')
    tarball = max(BUILD.glob("rigbake-*.tgz"), key=os.path.getmtime)
    run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball, *PACKAGES, *others)


def setUpModule() -> None:
    install()
    baked("hero", *FOX, "--levels", "30mm")
    baked("packed", *FOX, "--pack")
    baked("body", SAMPLES / "character.glb", "--no-clips")
    baked("clips", *FOX, "--no-meshes")
    shutil.copytree(SAMPLES / "three_crowd", scratch(), dirs_exist_ok=True)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


class Package(unittest.TestCase):
    def test_in_node(self) -> None:
        run("node", shutil.copy(ROOT / "tests/js/package.test.js", scratch()))

    def test_the_sample_checks_against_the_types(self) -> None:
        run("npx", "tsc", "--noEmit", "--strict", "--checkJs", "--skipLibCheck", "--target", "es2020",
            "--module", "es2020", "--moduleResolution", "bundler", "main.js")

    @unittest.skipUnless(CHROMIUM, "there is no Chromium")
    def test_in_a_bundled_page(self) -> None:
        site = scratch() / "site"
        run("npx", "esbuild", "main.js", "--bundle", "--format=esm", "--outdir=site")
        for name in ("index.html", "hero.rbk", "node_modules/rigbake/src/rbk.wasm"):
            shutil.copy(scratch() / name, site)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=str(site)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        browser().open(f"http://127.0.0.1:{server.server_port}/")
        found = browser().run((ROOT / "tests/js/look.js").read_text() + "return look(await window.crowd)")
        self.assertEqual(browser().complaints(), [])
        self.assertEqual(found["warnings"], [])
        self.assertGreater(found["colours"], 200)

        # What the GPU skinned covers the box of the native runtime's vertices, at 100 pixels a metre.
        sampled = rigbake("sample", scratch() / "hero.rbk", "--clip", "wave", "--times", 0.7, "--vertices")
        vertices = sampled["vertices"][0]
        expected = [pick(vertex[axis] for vertex in vertices) for pick in (min, max) for axis in (0, 1)]
        for drawn, native in zip(found["box"], expected):
            self.assertAlmostEqual(drawn, native, delta=0.015)


if __name__ == "__main__":
    unittest.main()
