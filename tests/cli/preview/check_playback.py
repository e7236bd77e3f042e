"""The page plays what the native runtime plays, and its controls do what they say."""

import math
from typing import Any

from harness import SAMPLES, PageTest, baked, baked_fox, browser, rigbake


def native(*flags: object) -> Any:
    return rigbake("sample", baked_fox(), *flags)


def press(key: str) -> None:
    for phase in ("keyDown", "keyUp"):
        browser().call("Input.dispatchKeyEvent", type=phase, key=key)


def drag(start: list[float], right: float, modifiers: int = 0) -> None:
    for phase, offset, buttons in (("mousePressed", 0.0, 1), ("mouseMoved", right, 1), ("mouseReleased", right, 0)):
        browser().call("Input.dispatchMouseEvent", type=phase, x=start[0] + offset, y=start[1], button="left",
                       buttons=buttons, clickCount=1, modifiers=modifiers)


class Playback(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        return [baked_fox()]

    def test_every_clip_gives_the_native_pose_bit_for_bit(self) -> None:
        times = [0, 0.123, 0.5, 0.65]
        for clip in ("idle", "walk", "run", "wave"):
            expected = native("--clip", clip, "--times", ",".join(map(str, times)))
            found = self.js("""click(clip);
                return times.map((time) => {
                  playback.seek(time);
                  update();
                  return [matrices(), [...playback.pose.weights()]];
                })""", clip=clip, times=times)
            self.assertEqual([world for world, _ in found], expected["world"], clip)
            self.assertEqual([morphs for _, morphs in found], expected["morphs"], clip)

    def test_a_trees_slider_and_trigger_give_the_native_pose(self) -> None:
        expected = native("--tree", "locomotion", "--set", "speed=1.5", "--set", "wave=1", "--step", 0.125,
                          "--times", 0.5)
        found = self.js("""set('speed', 1.5);
            click('Trigger');
            for (let i = 0; i < 4; ++i) advance(0.125);
            return [matrices(), text('#animation')]""")
        self.assertEqual(found[0], expected["world"][0])
        self.assertIn("moving · waving", found[1])

    def test_choosing_a_clip_fades_to_it_over_the_chosen_time(self) -> None:
        found = self.js("""set('Cross-fade', 1);
            click('Play');
            click('run');
            advance(0.25);
            return [...document.querySelectorAll('#clips button')].map((row) => +row.style.getPropertyValue('--weight'))
            """)
        share = 0.25 ** 2 * (3 - 2 * 0.25)
        self.assert_near(found, [1 - share, 0, share, 0, 0], 1e-6)

    def test_speed_and_the_three_endings_set_the_clock(self) -> None:
        found = self.js("""set('Speed', 2);
            return ['Once', 'Loop', 'Ping-pong'].map((ending) => {
              click('wave');
              click(ending);
              advance(1.25);
              return text('#clock');
            })""")
        self.assertEqual(found, ["2.00 / 2.00 s", "0.50 / 2.00 s", "1.50 / 2.00 s"])

    def test_an_event_is_announced_when_it_is_passed(self) -> None:
        found = self.js("click('wave'); return [0.4, 0.2, 0.2].map((step) => (advance(step), texts('#happenings li')))")
        self.assertEqual(found, [[], ["hello"], ["hello"]])

    def test_root_motion_carries_the_character_over_a_loops_end(self) -> None:
        # The sample walks at 0.8 m/s along Z.
        found = self.js("click('walk'); click('Root motion'); advance(2); return viewer.world")
        self.assert_near(found, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1.6], 1e-3)

    def test_a_walker_and_the_follower_keep_to_the_path(self) -> None:
        length = rigbake("inspect", baked_fox())["paths"][0]["length"]
        expected = native("--path", "patrol", "--distances", f"1.6,{length / 6}")["positions"]
        walker, follower = self.js("""click('walk');
            set('Walk along', 'patrol');
            advance(2);
            return [viewer.world, viewer.sketch().scene.solids[0].matrix].map((m) => [m[3], m[7], m[11]])""")
        self.assert_near(walker, expected[0], 1e-3)
        self.assert_near(follower, expected[1], 1e-6)

    def test_a_morph_slider_holds_its_weight_until_it_is_let_go(self) -> None:
        found = self.js("""const blink = () => playback.pose.weights()[viewer.asset.morphs.indexOf('blink')];
            set('blink', 0.75);
            advance(0.01);
            const held = blink();
            click('Follow the clip again');
            return [held, blink()]""")
        self.assertEqual(found, [0.75, 0])

    def test_the_mouse_scrubs_orbits_pans_and_zooms(self) -> None:
        timeline, view = self.js("""return [control('Time'), stage.canvas].map((each) => each.getBoundingClientRect())
            .map(({x, y, width, height}) => [x + width / 2, y + height / 2, height])""")
        drag(timeline, 0)
        self.assertAlmostEqual(self.js("return playback.seconds()"), 1, delta=0.02)

        before = self.js("return {...camera}")
        drag(view, 40)
        self.assertEqual(self.js("return camera.target"), before["target"])
        drag(view, 40, modifiers=8)
        browser().call("Input.dispatchMouseEvent", type="mouseWheel", x=view[0], y=view[1], deltaX=0, deltaY=-200)
        after = self.js("await new Promise(requestAnimationFrame); return {...camera}")
        self.assertAlmostEqual(after["yaw"], before["yaw"] - 4 * 40 / view[2], delta=0.01)
        self.assertGreater(math.dist(after["target"], before["target"]), 0.1)
        self.assertLess(after["distance"], 0.9 * before["distance"])

    def test_keys_play_pause_and_step(self) -> None:
        self.js("document.activeElement.blur()")
        press(" ")
        self.assertFalse(self.js("return playback.paused"))
        for key in "...,":
            press(key)
        self.assertTrue(self.js("return playback.paused"))
        clip = rigbake("inspect", baked_fox())["clips"][0]
        self.assertAlmostEqual(self.js("return playback.seconds()"), 2 * clip["duration"] / (clip["frames"] - 1))

    def test_the_address_chooses_the_moment_and_play_moves_on_from_it(self) -> None:
        self.open("#clip=wave&time=0.75")
        self.assertEqual(self.js("update(); return [text('#now-playing'), text('#clock')]"), ["wave", "0.75 / 2.00 s"])
        later = self.js("""delete stage.redraw;
            click('Play');
            for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
            playback.paused = true;
            return playback.seconds()""")
        self.assertGreater(later, 0.75)
        self.open("")

    def test_the_bytes_add_up_to_the_file(self) -> None:
        rows = self.js("""return [...document.querySelectorAll('#bytes > .row, #bytes summary')].map((row) =>
            [row.querySelector('.name').textContent, +row.querySelector('small').title.replace(/\\D/g, '')])""")
        chunks = {chunk["tag"]: chunk["bytes"] for chunk in rigbake("inspect", baked_fox())["chunks"]}
        sizes = dict(rows)
        self.assertEqual(sum(sizes.values()), baked_fox().stat().st_size)
        self.assertEqual(sizes["Clips"], chunks["CLIP"] + chunks["MOTN"])
        self.assertEqual(sizes["Crowd texture"], chunks["CRWD"])
        self.assertLess(sizes["Other"], 2000)


class Library(PageTest):
    """The body has one clip of its own, and joints of other names, so that every clip changes its number."""

    @classmethod
    def arguments(cls) -> list[object]:
        body = baked("guard", SAMPLES / "character.glb", "--only-clips", "wave", "--joint-names", "*=guard:*")
        return [body, "--library", baked_fox()]

    def test_its_clips_and_its_tree_play_on_the_body(self) -> None:
        expected = native("--clip", "idle", "--times", 0.4)["world"][0]
        found = self.js("""click('idle');
            playback.seek(0.4);
            update();
            const named = () => playback.playing().map(({clip}) => playback.asset.clips[clip].name);
            const alone = [matrices(), named()];
            playback.choose({tree: playback.asset.trees[0]});
            playback.setParameter(0, 0.8);
            return [...alone, named()];""")
        self.assertEqual(found, [expected, ["idle"], ["walk"]])
