"""Colliders, constraints, and runs that `simulate` recorded."""

import json
from pathlib import Path

from harness import SAMPLES, PageTest, baked, rigbake, scratch

GRAVITY, STEP = 9.81, 0.02


def recorded(name: str, *arguments: object) -> Path:
    rigbake("simulate", *arguments, "--record", scratch() / f"{name}.json")
    return scratch() / f"{name}.json"


class Yard(PageTest):
    """A ball falls freely beside a wall, and a sign is torn from its hinge half a second in."""

    @classmethod
    def arguments(cls) -> list[object]:
        recipe, scenario = scratch() / "yard.json", scratch() / "tear.json"
        recipe.write_text(json.dumps({"physics": {
            "bodies": {
                "wall": {"shape": "box", "size": [1, 6, 2], "position": [-2, 3, 0]},
                "ball": {"shape": "sphere", "radius": 0.5, "position": [0, 6, 0], "mass": 2, "material": "red"},
                "sign": {"shape": "box", "size": [1, 1, 0.1], "position": [2, 5, 0], "mass": 1},
                "zone": {"shape": "box", "size": [1, 1, 1], "position": [2, 0.5, 3], "trigger": True}},
            "materials": {"red": {"colour": "#ff0000"}},
            "constraints": {"hook": {"type": "hinge", "body": "sign", "anchor": [2, 5.5, 0], "axis": [1, 0, 0],
                                     "break_force": 50}}}}))
        scenario.write_text(json.dumps(
            {"duration": 1, "actions": [{"at": 0.5, "push": {"body": "sign", "by": [0, -100, 0]}}]}))
        return [recipe, "--replay", recorded("torn", recipe, "--scenario", scenario)]

    def test_the_ball_is_drawn_where_free_fall_takes_it(self) -> None:
        for steps in (0, 45):
            height = 6 - GRAVITY * STEP ** 2 * steps * (steps + 1) / 2
            drawn, centre, side = self.js("""set('Time', share);
                const red = picture().filter(([, , r, g, b]) => r > 1.5 * g && r > 1.5 * b && b < 1.2 * g);
                const middle = [0, height, 0], side = middle.map((value, i) => value + 0.5 * camera.axes().right[i]);
                return [extent(red), onScreen(middle), onScreen(side)]""", share=steps * STEP, height=height)
            radius = side[0] - centre[0]
            self.assert_near(drawn, [at + way * radius for way in (-1, 1) for at in centre], 2.5)

    def test_a_trigger_box_is_outlined_by_its_twelve_edges(self) -> None:
        self.assertEqual(self.js("return viewer.sketch().scene.segments.length / 11"), 12)

    def test_the_plot_names_the_fastest_body(self) -> None:
        self.assertEqual(self.js("set('Time', 0.4); return text('#plot-title')"),
                         f"Fastest body · ball at {GRAVITY * 0.4:.2f} m/s")

    def test_a_constraint_is_drawn_until_it_breaks(self) -> None:
        before, after, events = self.js("""const lines = () => viewer.sketch().front.segments.length;
            return [(advance(0.45), lines()), (advance(0.2), lines()), texts('#happenings li')]""")
        self.assertGreater(before, 0)
        self.assertEqual((after, events), (0, ["'hook' breaks"]))

    def test_a_chosen_body_is_described_and_kept_in_view(self) -> None:
        facts, place = self.js("""set('Follow body', 'ball');
            set('Time', 1);
            viewer.compose();
            return [text('#body-facts'), camera.project([0, 1, 0])]""")
        self.assertEqual(facts, "Dynamic, 2 kg\nColliders: sphere\nLayer: default")
        self.assert_near(place, [0.5, 0.5], 0.2)


class Ragdoll(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        asset = baked("ragdoll", SAMPLES / "character.glb", "--ragdoll", "--only-clips", "walk")
        return [asset, "--replay", recorded("fall", asset)]

    def test_the_skeleton_carries_its_bodies_to_their_recorded_places(self) -> None:
        frames = json.loads((scratch() / "fall.json").read_text())["frames"]
        for frame in (0, 20, len(frames) - 1):
            found = self.js("""set('Time', share);
                viewer.physics.follow(playback.pose);
                return viewer.physics.matrices(viewer.world).flatMap((m) => [m[3], m[7], m[11]])""",
                            share=frame / (len(frames) - 1))
            self.assert_near(found, [value for i, value in enumerate(frames[frame]) if i % 7 < 3], 1e-3)

    def test_the_recorded_floor_gives_way_to_the_usual_one_under_a_clip(self) -> None:
        floor = json.loads((scratch() / "fall.json").read_text())["floor"]
        found = self.js("return [viewer.compose().ground.height, (click('walk'), viewer.compose().ground.height)]")
        self.assert_near(found, [floor, 0], 0.01)
