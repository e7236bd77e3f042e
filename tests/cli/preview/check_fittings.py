"""Cameras, sockets, and a retargeted clip beside its source."""

import json
import math

from harness import ROOT, SAMPLES, PageTest, rigbake, scratch


class Cameras(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        return [ROOT / "tests/data/scenes/stage.gltf"]

    def test_cameras_and_lights_are_named_where_they_stand(self) -> None:
        labels = self.js("return viewer.sketch().labels")
        self.assertEqual([label["text"] for label in labels], ["Eye", "Map", "Lamp"])
        self.assert_near(labels[0]["position"], [0, 1, 0], 1e-4)

    def test_a_view_through_a_camera_has_its_field(self) -> None:
        # Eye stands 1 m up with a yfov of 0.5 at rest. Map is orthographic, and sees 3 m to either side of its axis.
        seen = self.js("""click('Rest pose');
            return ['Eye', 'Map'].map((name) => (set('Look through', name), camera.project([0, 2, -10])))""")
        self.assert_near(seen[0] + seen[1], [0.5, (1 - 0.1 / math.tan(0.25)) / 2, 0.5, (1 - 2 / 3) / 2], 1e-6)


class Retargeted(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        recipe = scratch() / "retargeted.json"
        recipe.write_text(json.dumps({
            "inputs": [str(SAMPLES / "character.glb"), str(SAMPLES / "capture.bvh")], "allow_read": [str(SAMPLES)],
            "sockets": {"hat": {"parent": "head", "position": [0, 0.2, 0]}},
            "per_clip": {"capture": {"cut": "0.5s-1.5s", "reverse": True, "speed": 2}}}))
        return [recipe]

    def test_the_source_plays_beside_it_at_the_time_that_the_edits_lead_to(self) -> None:
        shown = self.js("""click('capture');
            playback.seek(0.1);
            update();
            const labels = viewer.sketch().labels.map((label) => label.text);
            return {labels, joints: viewer.sources.get(playback.clip.index).pose.positions().flat()}""")
        self.assertIn("Source: capture", shown["labels"])
        world = rigbake("sample", SAMPLES / "capture.bvh", "--clip", "capture", "--times", 1.5 - 2 * 0.1)["world"][0]
        self.assert_near(shown["joints"], [number for matrix in world for number in matrix[9:]], 3e-4)

    def test_a_socket_is_named_on_its_joint(self) -> None:
        labels, joint = self.js("""click('wave');
            const hat = viewer.asset.joints.findIndex(({name}) => name === 'hat');
            return [viewer.sketch().labels, playback.pose.positions()[hat]]""")
        self.assertEqual(labels, [{"text": "hat", "position": joint}])
        self.assertEqual(self.js("click('Sockets'); return viewer.sketch().labels"), [])
