"""Checks that samples/character.glb is what its generator makes, and that its clips keep their promises."""
import json
import math
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any, Sequence

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
ROUNDING = 1e-6  # sines differ in their last bits from one C library to the next
Row = Sequence[float]


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        self.json = json.loads(data[20:end])
        self._buffer = data[end + 8:]

    def view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        return self._buffer[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def rows(self, index: int) -> list[Row]:
        accessor = self.json["accessors"][index]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        kind = {5121: "B", 5123: "H", 5126: "f"}[accessor["componentType"]]
        return list(struct.iter_unpack(f"<{width}{kind}", self.view(accessor["bufferView"])))

    def texels(self) -> bytes:
        png = self.view(self.json["images"][0]["bufferView"])
        return zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4:])

    def tracks(self, name: str) -> dict[tuple[str, str], list[Row]]:
        clip = next(clip for clip in self.json["animations"] if clip["name"] == name)
        return {(self.json["nodes"][channel["target"]["node"]]["name"], channel["target"]["path"]):
                self.rows(clip["samplers"][channel["sampler"]]["output"]) for channel in clip["channels"]}

    def path_of(self, clip: str, chain: list[str], point: Row) -> list[Row]:
        """Where a point fixed to the last joint of `chain` is at each frame."""
        tracks = self.tracks(clip)
        path = [point] * len(tracks["hips", "translation"])
        for name in reversed(chain):
            rest = next(node["translation"] for node in self.json["nodes"] if node["name"] == name)
            turns = tracks.get((name, "rotation"), [(0, 0, 0, 1)] * len(path))
            moves = tracks.get((name, "translation"), [rest] * len(path))
            path = [[a + b for a, b in zip(rotate(turn, at), move)] for at, turn, move in zip(path, turns, moves)]
        return path


def rotate(turn: Row, point: Row) -> Row:
    def cross(v: Row) -> Row:
        return [turn[(i + 1) % 3] * v[(i + 2) % 3] - turn[(i + 2) % 3] * v[(i + 1) % 3] for i in range(3)]

    return [p + 2 * (turn[3] * a + b) for p, a, b in zip(point, cross(point), cross(cross(point)))]


class Character(unittest.TestCase):
    committed = Glb(SAMPLES / "character.glb")

    def assert_alike(self, a: Any, b: Any, where: str) -> None:
        if isinstance(a, dict):
            self.assertEqual(list(a), list(b), where)
            for key in a.keys() - {"bufferViews", "buffers"}:  # their sizes depend on the version of zlib
                self.assert_alike(a[key], b[key], f"{where}.{key}")
        elif isinstance(a, (list, tuple)):
            self.assertEqual(len(a), len(b), where)
            for first, second in zip(a, b):
                self.assert_alike(first, second, where)
        elif isinstance(a, float):
            self.assertAlmostEqual(a, b, delta=ROUNDING, msg=where)
        else:
            self.assertEqual(a, b, where)

    def test_is_what_the_generator_makes(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "character.glb"
            subprocess.run([sys.executable, "-B", SAMPLES / "generator/make_character.py", output], check=True)
            made = Glb(output)
        self.assert_alike(self.committed.json, made.json, "document")
        for index in range(len(made.json["accessors"])):
            self.assert_alike(self.committed.rows(index), made.rows(index), f"accessor {index}")
        self.assertEqual(len(self.committed.texels()), len(made.texels()))
        self.assertLessEqual(max(abs(a - b) for a, b in zip(self.committed.texels(), made.texels())), 1)

    def test_the_capture_is_what_its_generator_makes(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "capture.bvh"
            subprocess.run([sys.executable, "-B", SAMPLES / "generator/make_capture.py", output], check=True)
            made = output.read_text().split()
        committed = (SAMPLES / "capture.bvh").read_text().split()
        self.assertEqual(len(committed), len(made))
        for old, new in zip(committed, made):
            if old != new:
                self.assertAlmostEqual(float(old), float(new), delta=0.0011)  # a last digit may round the other way

    def test_cycles_end_as_they_begin(self) -> None:
        for clip in ("idle", "walk", "run"):
            for (node, path), rows in self.committed.tracks(clip).items():
                width = 3 if path == "weights" else 1
                if node != "root":
                    self.assert_alike(rows[:width], rows[-width:], f"{clip} {node} {path}")

    def test_feet_stay_above_the_ground_and_do_not_slide_on_it(self) -> None:
        for clip, least in (("idle", 60), ("walk", 12), ("run", 4), ("wave", 60)):
            for side in "lr":
                leg = ["root", "hips", f"thigh_{side}", f"shin_{side}", f"foot_{side}"]
                heel = self.committed.path_of(clip, leg, (0, -0.11, -0.072))
                toe = self.committed.path_of(clip, leg + [f"toe_{side}"], (0, -0.025, 0.07))
                self.assertGreater(min(point[1] for point in heel + toe), -ROUNDING, clip)
                planted = [math.dist(a, b) for path in (heel, toe) for a, b in zip(path, path[1:])
                           if max(a[1], b[1]) < ROUNDING]
                self.assertGreaterEqual(len(planted), least, clip)
                self.assertLess(max(planted), ROUNDING, clip)


if __name__ == "__main__":
    unittest.main()
