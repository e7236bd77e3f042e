"""Stepping, the keys, and what the page says when it cannot do as it is asked."""

from check_playback import press
from harness import FOX, PageTest, browser

CUTS = [word for i in range(12) for word in ("--cut", f"Spellcast_{'Shoot' if i == 0 else i}=wave:0-2")]


def resize(width: int, height: int) -> None:
    browser().call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)


class Transport(PageTest):
    said = ""

    @classmethod
    def arguments(cls) -> list[object]:
        return [*FOX, "--cut", "wave=0-", *CUTS]

    def notice(self) -> str:
        return self.said

    def test_space_plays_and_pauses_whatever_has_the_focus(self) -> None:
        for focus in ("document.querySelector('#clips [aria-pressed=true]')", "control('Skeleton')"):
            self.js(f"click('wave'); playback.paused = true; playback.seek(0.5); {focus}.focus()")
            press(" ")
            found = self.js("return [playback.paused, playback.seconds(), shown.skeleton]")
            self.assertEqual(found, [False, 0.5, False])
        press("Enter")
        self.assertTrue(self.js("return shown.skeleton"))

    def test_buttons_step_frames_and_the_number_is_shown(self) -> None:
        found = self.js("""click('wave');
            return ['Next', 'Next', 'Previous'].map((way) => (click(`${way} frame`), text('#frame')))""")
        self.assertEqual(found, ["frame 1", "frame 2", "frame 1"])

    def test_the_worst_error_is_whole_and_leads_to_where_the_plot_says_the_same(self) -> None:
        for clip in ("idle", "walk", "run", "wave"):
            worst, plotted, clock, fits = self.js("""click(clip);
                const button = document.getElementById('worst');
                button.click();
                update();
                return [text('#worst'), text('#plot-title'), text('#clock'),
                        button.scrollWidth <= button.clientWidth && button.getBoundingClientRect().right <= innerWidth]
                """, clip=clip)
            self.assertEqual(worst, f"Worst error {plotted.split(' · ')[1]}, {clock.split()[0]} s")
            self.assertTrue(fits)

    def test_root_motion_starts_from_where_the_character_stands_and_steps_on(self) -> None:
        # The sample walks at 0.8 m/s along Z.
        start, later, seconds, stepped = self.js("""click('walk');
            advance(40);
            click('Root motion');
            const start = viewer.world[11];
            advance(3.01);
            const later = viewer.world[11], now = playback.seconds();
            click('Next frame');
            return [start, later, playback.seconds() - now, viewer.world[11]]""")
        self.assert_near([start, later, stepped], [0, 0.8 * 3.01, 0.8 * (3.01 + seconds)], 2e-3)

    def test_a_tree_and_a_walk_along_a_path_step_both_ways(self) -> None:
        for start in ("set('speed', 1.5)", "click('walk')"):
            before, on, back = self.js(f"""{start};
                set('Walk along', 'patrol');
                playback.paused = true;
                click('Next frame');
                const look = () => [viewer.walkedMetres, ...matrices().flat()], before = look();
                return [before, ...['Next', 'Previous'].map((way) => (click(`${{way}} frame`), look()))]""")
            self.assertGreater(on[0], before[0] + 0.01)
            self.assertNotEqual(on[1:], before[1:])
            self.assert_near(back, before, 1e-5)

    def test_it_says_when_a_clip_cannot_walk_along_a_path(self) -> None:
        found = self.js("""set('Walk along', 'patrol');
            return ['idle', 'walk'].map((clip) => (click(clip), document.getElementById('standing').hidden))""")
        self.assertEqual(found, [False, True])

    def test_the_nearest_event_is_named_while_paused(self) -> None:
        self.assertEqual(self.js("click('wave'); playback.seek(0.45); update(); return text('#nearest-event')"),
                         "hello at 0.50 s")

    def test_a_search_goes_by_words_and_says_when_it_finds_nothing(self) -> None:
        found = self.js("""return ['spellcast shoot', 'dance', ''].map((words) => (set('Find a clip', words),
            [texts('#clips button:not([hidden]) .name').length, document.getElementById('no-clip').hidden]))""")
        self.assertEqual(found, [[2, True], [1, False], [17, True]])

    def test_a_wireframe_is_drawn_without_the_mesh(self) -> None:
        self.assertGreater(self.js("click('Mesh'); click('Wireframe'); return picture().length"), 500)

    def test_on_a_phone_the_model_stays_in_view(self) -> None:
        resize(390, 700)
        scrolled, top = self.js("scrollTo(0, 1e5); return [scrollY, stage.canvas.getBoundingClientRect().top]")
        resize(900, 600)
        self.assertGreater(scrolled, 300)
        self.assertEqual(top, 0)

    def test_z_a_wrong_clip_in_the_address_is_named(self) -> None:
        self.open("#clip=wabe")
        self.said = "There is no clip 'wabe'; choose one from the list."
