"""Assets of other shapes than the sample: odd names, no mesh, no skeleton, missing images, many clips."""

import json
import struct
import unittest
import zlib

from harness import ROOT, SAMPLES, PageTest, baked, rigbake, scratch

CORPUS = ROOT.parent / "shared/corpus"
MARKUP = "<img src=x onerror=\"window.ran=1\"><!--<script>{{script}}&amp;'\u2028é"


def green_pixel() -> bytes:
    """As a PNG file."""
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(b"\0\0\xff\0"), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


class OddNames(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        scene = json.loads((ROOT / "tests/data/cases/clean.gltf").read_text())
        scene["animations"] = [{**scene["animations"][0], "name": name} for name in ("</script>", MARKUP)]
        for index, node in enumerate(scene["nodes"]):
            node["name"] = f"{MARKUP} {index}"
        (scratch() / "odd.gltf").write_text(json.dumps(scene))
        recipe = scratch() / "<b>{{data}}.json"
        path = {"name": "</ScRiPt >", "waypoints": [[0, 0, 0], [1, 1, 0]],
                "markers": [{"name": MARKUP, "parameter": 0}]}
        (scratch() / "odd.json").write_text(json.dumps({"paths": [path]}))
        recipe.write_text(json.dumps(
            {"inputs": ["odd.gltf", "odd.json"], "per_clip": {"</script>": {"events": {MARKUP: 0.1}}}}))
        return [recipe]

    def test_they_stay_text(self) -> None:
        self.js("advance(0.2); viewer.frame(true); stage.draw()")
        self.assertEqual(self.js("return texts('#clips .name')"), ["</script>", MARKUP, "Rest pose"])
        self.assertEqual(self.js("return ['h1', '#now-playing', '#happenings', '#labels'].map(text)"),
                         ["<b>{{data}}", "</script>", MARKUP, MARKUP])
        self.assertIn("</ScRiPt >", self.js("return texts('option')"))
        self.assertTrue(self.js("return control('Weights of').options[1].text").startswith("<img src=x"))
        self.assertEqual(self.js("return [document.querySelectorAll('img, b').length, document.scripts.length, "
                                 "'ran' in window]"), [0, 2, False])


class MotionCapture(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        file = scratch() / "leg.bvh"
        file.write_text("HIERARCHY\nROOT hip\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
                        "JOINT knee\n{\nOFFSET 0 -50 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
                        "End Site\n{\nOFFSET 0 -50 0\n}\n}\n}\n"
                        "MOTION\nFrames: 2\nFrame Time: 1\n0 100 0 0 0 0\n900 100 0 90 0 0\n")
        return [file]

    def test_bones_are_drawn_and_the_camera_follows_them(self) -> None:
        for time, points in ((0, [[0, 1, 0], [0, 0.5, 0], [0, 0, 0]]), (1, [[9, 1, 0], [9, 0.5, 0], [9.5, 0.5, 0]])):
            drawn, projected = self.js("set('Time', time); return [extent(picture()), extent(points.map(onScreen))]",
                                       time=time, points=points)
            self.assert_near(drawn, projected, 8)


class PathAlone(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        return [SAMPLES / "camera_rail.json"]

    def test_the_curve_is_drawn_through_the_native_points(self) -> None:
        points = rigbake("sample", SAMPLES / "camera_rail.json", "--path", "camera_rail", "--count", 30)["positions"]
        self.assertEqual(self.js("""const filled = new Set(picture().map(([x, y]) => `${x} ${y}`));
            return points.map(onScreen).filter(([x, y]) => !filled.has(`${Math.round(x)} ${Math.round(y)}`))""",
                                 points=points), [])

    def test_the_timeline_moves_the_follower_and_marks_when_it_passes_a_marker(self) -> None:
        shares = self.js("return playback.path.events.map(({seconds}) => seconds / playback.duration())")
        # The first marker is at the start of the third segment, and the path ends at its last control point.
        for share, expected in ((shares[0], [0.0, 4.0, -6.0]), (1, [-1.5, 1.3, 2.5])):
            follower = self.js("set('Time', share); return viewer.sketch().scene.solids[0].matrix", share=share)
            self.assert_near(follower[3::4], expected, 1e-3)


class ImagesByReference(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        scene = json.loads((ROOT / "tests/data/cases/clean.gltf").read_text())
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "emissiveTexture": {"index": 1}}
        scene.update(images=[{"uri": "green.png"}, {"uri": "gone.png"}], textures=[{"source": 0}, {"source": 1}],
                     materials=[material])
        (scratch() / "green.png").write_bytes(green_pixel())
        scene["meshes"][0]["primitives"][0]["material"] = 0
        (scratch() / "bare.gltf").write_text(json.dumps(scene))
        return [baked("bare", scratch() / "bare.gltf", "--no-embed-textures")]

    def notice(self) -> str:
        return "Left out: 1 image, missing or in a format that this browser lacks."

    def test_one_is_copied_into_the_page_and_a_missing_one_is_left_out(self) -> None:
        self.assertGreater(self.js("return picture().filter(([, , r, g, b]) => g > 1.5 * Math.max(r, b)).length"), 1000)


class ImagesInBlocks(PageTest):
    """The browser's own decoder judges the blocks and their levels."""

    @classmethod
    def arguments(cls) -> list[object]:
        scene = json.loads((ROOT / "tests/data/cases/clean.gltf").read_text())
        scene.update(images=[{"uri": "green.tga"}], textures=[{"source": 0}],
                     materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
        header = struct.pack("<2xB9x2H2B", 2, 72, 72, 24, 0)
        (scratch() / "green.tga").write_bytes(header + bytes([0, 255, 0]) * 72 * 72)
        scene["meshes"][0]["primitives"][0]["material"] = 0
        (scratch() / "blocks.gltf").write_text(json.dumps(scene))
        return [scratch() / "blocks.gltf", "--textures", "bc"]

    def test_they_are_drawn_and_listed(self) -> None:
        self.assertGreater(self.js("return picture().filter(([, , r, g, b]) => g > 1.5 * Math.max(r, b)).length"), 1000)
        self.assertIn("72×72 BC1, 7 levels", self.js("return text('#images')"))


class ClipsAlone(PageTest):
    """With a camera left in the export, far away, and a clip that is additive."""

    @classmethod
    def arguments(cls) -> list[object]:
        scene = json.loads((ROOT / "tests/data/cases/clip_only.gltf").read_text())
        scene["scenes"][0]["nodes"].append(len(scene["nodes"]))
        scene["nodes"].append({"name": "Camera", "translation": [40, 30, 40]})
        (scratch() / "take.gltf").write_text(json.dumps(scene))
        recipe = scratch() / "take.json"
        recipe.write_text(json.dumps({"inputs": ["take.gltf"], "per_clip": {"Take 001": {"additive": True}}}))
        return [recipe]

    def test_the_skeleton_fills_the_view(self) -> None:
        self.assertGreater(self.js("const [, top, , bottom] = extent(picture()); "
                                   "return (bottom - top) / stage.canvas.height"), 0.5)

    def test_an_additive_clip_looks_as_it_was_authored(self) -> None:
        expected = rigbake("sample", scratch() / "take.gltf", "--clip", "Take 001", "--times", 0.3)["world"][0]
        found = self.js("advance(0.3); return matrices().flat()")
        self.assert_near(found, [value for matrix in expected for value in matrix], 1e-3)


@unittest.skipUnless(CORPUS.exists(), "the corpus is not beside the checkout")
class Knight(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        return [baked("knight", CORPUS / "gltf/Knight.glb", "--tolerance", "1cm")]

    def test_a_clip_is_found_by_name_and_gives_the_native_pose(self) -> None:
        names, pose = self.js("""set('Find a clip', 'DEATH_a');
            click('Death_A');
            playback.seek(0.5);
            update();
            return [texts('#clips button:not([hidden]) .name'), matrices()]""")
        self.assertEqual(names, ["Death_A", "Death_A_Pose", "Rest pose"])
        self.assertEqual(pose, rigbake("sample", *self.arguments(), "--clip", "Death_A", "--times", 0.5)["world"][0])

    def test_a_part_can_be_hidden(self) -> None:
        before, after = self.js("const all = picture().length; click('2H_Sword'); return [all, picture().length]")
        self.assertLess(after, before - 100)
