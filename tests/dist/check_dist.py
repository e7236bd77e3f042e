#!/usr/bin/python3 -B
"""Tests the downloads that `make dist` wrote, unpacked outside the checkout. `.ci/run dist` runs it."""
import ctypes
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared/corpus"
WALK = ROOT / "tests/data/cases/bvh_clean.bvh"
MINGW = "x86_64-w64-mingw32-gcc-posix"
HOME = Path(tempfile.mkdtemp(prefix="rigbake-dist-"))
LINUX, WINDOWS = HOME / "linux", HOME / "windows"
ORDINARY = [os.environ.get("RIGBAKE", str(ROOT / "build/rigbake"))]
ON_LINUX, ON_WINDOWS = [str(LINUX / "bin/rigbake")], ["wine", str(WINDOWS / "bin/rigbake.exe")]


def run(*words: str | Path, code: int = 0) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    assert done.returncode == code, f"{words} exits {done.returncode}: {done.stderr.decode(errors='replace')}"
    return done


def setUpModule() -> None:
    run("tar", "-C", HOME, "-xf", *ROOT.glob("build-dist/rigbake-*-linux.tar.gz"))
    run("unzip", "-qd", HOME, *ROOT.glob("build-dist/rigbake-*-windows.zip"))
    for folder in LINUX, WINDOWS:
        next(HOME.glob(f"rigbake-*-{folder.name}")).rename(folder)
    run(MINGW, ROOT / "tests/dist/hold.c", "-o", HOME / "hold.exe")


def tearDownModule() -> None:
    shutil.rmtree(HOME)


class InScratch(unittest.TestCase):
    def setUp(self) -> None:
        os.chdir(tempfile.mkdtemp(dir=HOME))
        self.addCleanup(os.chdir, ROOT)

    def place(self, *names: str) -> None:
        for name in names:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(WALK, name)


class BothDownloads(InScratch):
    def test_bake_the_bytes_of_the_ordinary_build(self) -> None:
        shutil.copytree(ROOT / "samples", "samples", ignore=shutil.ignore_patterns(".rigbake", "baked"))
        jobs: list[list[str | Path]] = [[f"samples/{name}.json"] for name in ("character", "platformer", "camera_rail")]
        jobs += [["samples/character.json", "--levels", "1cm", "--pack", "--textures", kind] for kind in ("webp", "bc")]
        jobs += [[ROOT / "tests/data/compressed/draco.glb"], [ROOT / "tests/data/fbx/sampler_7700_deflated.fbx"]]
        jobs += [[file] for file in sorted(CORPUS.glob("*/*")) if file.suffix in (".glb", ".gltf", ".bvh")]
        for job in jobs:
            with self.subTest(job=job):
                for name, tool in ("a", ORDINARY), ("b", ON_LINUX), ("c", ON_WINDOWS):
                    run(*tool, "bake", *job, "-o", f"{name}.rbk")
                self.assertTrue(Path("a.rbk").read_bytes() == Path("b.rbk").read_bytes(), "Linux differs")
                self.assertTrue(Path("a.rbk").read_bytes() == Path("c.rbk").read_bytes(), "Windows differs")

    def test_bake_a_character_that_a_consumer_plays(self) -> None:
        said = []
        for folder, tool, compiler in (LINUX, ON_LINUX, "cc"), (WINDOWS, ON_WINDOWS, MINGW):
            samples = folder / "share/doc/rigbake/samples"
            run(*tool, "bake", samples / "character.glb", "-o", "a.rbk")
            run(compiler, samples / "embed_c/main.c", f"-I{folder}/include", f"-L{folder}/lib", "-lrbk",
                "-o", "play.exe")
            said.append(run(*tool[:-1], "./play.exe", "a.rbk", "walk", "head").stdout.splitlines())
            self.assertTrue((folder / "share/doc/rigbake/licences/libdraco.txt").stat().st_size)
            self.assertTrue((folder / "share/rigbake/shaders/skin.glsl").stat().st_size)
        self.assertIn(b"head at", said[0][-1])
        self.assertEqual(said[0], said[1])

    def test_have_a_shared_runtime(self) -> None:
        library = ctypes.CDLL(str(LINUX / "lib/librbk_shared.so"))
        library.rbk_status_text.restype = ctypes.c_char_p
        self.assertNotEqual(library.rbk_status_text(0), library.rbk_status_text(1))
        Path("a.c").write_text("#include <rbk.h>\nint main(void) { return *rbk_status_text(1) ? 7 : 0; }")
        shutil.copy(WINDOWS / "bin/librbk_shared.dll", ".")
        run(MINGW, "a.c", f"-I{WINDOWS}/include", f"-L{WINDOWS}/lib", "-lrbk_shared", "-o", "a.exe")
        run("wine", "a.exe", code=7)

    def test_share_a_cache(self) -> None:
        for index, tool in enumerate((ON_LINUX, ON_WINDOWS)):
            self.place(f"{index}/art/左.bvh")
            Path(f"{index}/rigbake.json").write_text('{"assets": [{"each": "art/*.bvh"}]}')
            report = json.loads(run(*tool, "build", str(index), "--cache", "cache", "--json").stdout)
            self.assertEqual([asset["status"] for asset in report["assets"]], ["cached" if index else "baked"])


class LinuxDownload(InScratch):
    def test_needs_only_the_c_library_of_ubuntu_22_04(self) -> None:
        headers = run("objdump", "-p", *ON_LINUX).stdout.decode()
        self.assertLessEqual(set(re.findall(r"NEEDED +(\S+)", headers)),
                             {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"})
        self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))), 35)

    @unittest.skipUnless(os.geteuid() == 0, "debootstrap needs root")
    def test_runs_in_a_minimal_root(self) -> None:
        archive = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm").stdout.split()[0]
        run("debootstrap", "--variant=minbase", "bookworm", "root", archive.decode())
        shutil.copytree(LINUX, "root/rigbake")
        Path("root/a.bvh").write_bytes(WALK.read_bytes().replace(b"Hips", "左足".encode("shift_jis")))
        said = run("chroot", "root", "/rigbake/bin/rigbake", "inspect", "a.bvh", "--encoding", "shift_jis", "--json")
        self.assertEqual(json.loads(said.stdout)["joints"][0]["name"], "左足")


class WindowsDownload(InScratch):
    def clips(self, file: str) -> list[str]:
        return [clip["name"] for clip in json.loads(run(*ON_WINDOWS, "inspect", file, "--json").stdout)["clips"]]

    def hold(self, file: str, how: str) -> subprocess.Popen[bytes]:
        holder = subprocess.Popen(["wine", HOME / "hold.exe", file, how], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert holder.stdout and holder.stdout.readline().startswith(b"held")
        return holder

    def test_needs_only_windows(self) -> None:
        headers = run("x86_64-w64-mingw32-objdump", "-p", ON_WINDOWS[1]).stdout.decode().lower()
        self.assertLessEqual(set(re.findall(r"dll name: (\S+)\.dll", headers)),
                             {"kernel32", "msvcrt", "shell32", "advapi32"})

    def test_takes_drive_letters_backslashes_and_unicode(self) -> None:
        self.place("art é/歩く 🙂.bvh")
        here = "Z:" + os.getcwd().replace("/", "\\")
        run(*ON_WINDOWS, "bake", f"{here}\\art é\\歩く 🙂.bvh", "-o", f"{here}\\out\\新.rbk")
        self.assertEqual(self.clips("out\\新.rbk"), ["歩く 🙂"])
        Path("rigbake.json").write_text('{"assets": [{"each": "art é\\\\*.bvh"}]}')
        drive = Path(os.environ["WINEPREFIX"]) / "drive_c" / Path.cwd().name
        self.addCleanup(shutil.rmtree, drive)
        run(*ON_WINDOWS, "build", f"{here}\\rigbake.json", "--output-folder", f"C:\\{drive.name}")
        self.assertTrue((drive / "art é/歩く 🙂.rbk").exists())

    def test_takes_long_paths(self) -> None:
        deep = "/".join(["folder" * 10] * 6)
        self.place(f"{deep}/walk.bvh")
        Path("rigbake.json").write_text('{"output_folder": "out", "assets": [{"each": "**/*.bvh"}]}')
        run(*ON_WINDOWS, "build")
        self.assertEqual(self.clips(f"out/{deep}/walk.rbk"), ["walk"])

    def test_expands_wildcards_in_inputs_only(self) -> None:
        self.place("mocap/b.bvh", "mocap/a.BVH", "mocap/c.bvh")
        run(*ON_WINDOWS, "bake", "mocap\\*.bvh", "--skip-clips", "c*", "-o", "a.rbk")
        self.assertEqual(self.clips("*.rbk"), ["a", "b"])
        self.assertEqual(len(json.loads(run(*ON_WINDOWS, "validate", "mocap\\?.bvh", "--json").stdout)["assets"]), 3)

    def test_prints_the_bytes_that_linux_does(self) -> None:
        Path("左.bvh").write_bytes(WALK.read_bytes().replace(b"Hips", "左足".encode("shift_jis")))
        Path("wide.bvh").write_bytes(WALK.read_text().replace("Hips", "🦶").encode("utf-16"))
        for words in ["左.bvh", "--encoding", "shift_jis"], ["左.bvh"], ["wide.bvh"]:
            linux, windows = (run(*tool, "inspect", *words, "--json") for tool in (ON_LINUX, ON_WINDOWS))
            self.assertEqual((linux.stdout, linux.stderr), (windows.stdout, windows.stderr))

    def test_replaces_an_open_file_or_says_why_not(self) -> None:
        self.place("a.bvh", "b.bvh")
        run(*ON_WINDOWS, "bake", "a.bvh", "-o", "out/a.rbk")
        holder = self.hold("out/a.rbk", "read")
        refused = run(*ON_WINDOWS, "bake", "b.bvh", "-o", "out/a.rbk", code=3)
        self.assertIn(b"another program has it open", refused.stderr)
        holder.communicate()
        self.assertEqual(self.clips("out/a.rbk"), ["a"])
        holder = self.hold("out/a.rbk", "share")
        run(*ON_WINDOWS, "bake", "b.bvh", "-o", "out/a.rbk")
        holder.communicate()
        self.assertEqual((self.clips("out/a.rbk"), os.listdir("out")), (["b"], ["a.rbk"]))

    def test_waits_for_another_build(self) -> None:
        self.place("a.bvh")
        Path("rigbake.json").write_text('{"assets": [{"each": "*.bvh"}]}')
        run(*ON_WINDOWS, "build")
        holder = self.hold(str(next(Path(".rigbake").glob("**/*.lock"))), "lock")
        with subprocess.Popen([*ON_WINDOWS, "build"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as build:
            first = build.stderr.readline() if build.stderr else b""
            waited = build.poll() is None
            holder.communicate()
        self.assertEqual((first[:7], waited, build.returncode), (b"Waiting", True, 0))


if __name__ == "__main__":
    unittest.main()
