"""What WebGL draws, judged against vertices that the native runtime skinned."""

from harness import FOX, PageTest, baked_fox, rigbake

# A tip that is thinner than a pixel covers none.
PIXELS = 2.5
ONE_OF_A_CROWD = "{crowd: {count: 1, spacing: 1, clip: playback.clip, seconds: 1}}"


class FoxTest(PageTest):
    def assert_outline(self, setup: str, flags: list[object], changes: str = "{}") -> None:
        """The drawn fox at 1 s of `wave` fills the box of the native vertices, and reaches every one."""
        points = rigbake("sample", baked_fox(), "--clip", "wave", "--times", 1, "--vertices", *flags)["vertices"][0]
        drawn, projected, widest_gap = self.js(f"""click('wave');
            click('Curves and followers');
            set('Time', 0.5);
            {setup};
            const pixels = picture({changes}), places = points.map(onScreen);
            const filled = new Set(pixels.map(([x, y]) => `${{x}} ${{y}}`));
            const gaps = places.filter(([x, y]) => !filled.has(`${{Math.round(x)}} ${{Math.round(y)}}`))
              .map(([x, y]) => pixels.reduce((least, [u, v]) => Math.min(least, Math.hypot(u - x, v - y)), Infinity));
            return [extent(pixels), extent(places), Math.max(0, ...gaps)]""", points=points)
        self.assert_near(drawn, projected, PIXELS)
        self.assertLessEqual(widest_gap, PIXELS)


class FromBakedFile(FoxTest):
    @classmethod
    def arguments(cls) -> list[object]:
        return [baked_fox()]

    def changes(self, action: str) -> int:
        return int(self.js(f"const before = picture(); {action}; return changed(before, picture())"))

    def test_linear_skinning(self) -> None:
        self.assert_outline("", [])

    def test_dual_quaternion_skinning(self) -> None:
        self.assert_outline("click('Dual quaternion')", ["--skinning", "dual"])
        self.assertGreater(self.changes("click('Linear')"), 20)

    def test_a_level_of_detail(self) -> None:
        # Its tips are needles, which only their edges reach.
        self.assert_outline("set('Level of detail', 1); click('Wireframe')", ["--level", 1])
        self.assertGreater(self.changes("set('Level of detail', 0)"), 1000)

    def test_a_crowd_from_the_baked_texture(self) -> None:
        self.assert_outline("", [], ONE_OF_A_CROWD)
        many, one = self.js("""set('Crowd', 1);
            const many = picture().length;
            shown.crowd = 1;
            return [many, picture().length]""")
        self.assertGreater(many, 5 * one)

    def test_the_texture_makes_the_fox_orange_and_its_jacket_teal(self) -> None:
        orange, teal = self.js("""const pixels = picture();
            return [([, , r, g, b]) => r > 1.4 * g && g > 1.3 * b, ([, , r, g, b]) => g > 1.6 * r && g > 0.8 * b]
              .map((is) => pixels.filter(is).length / pixels.length)""")
        self.assertGreater(orange, 0.1)
        self.assertGreater(teal, 0.1)

    def test_the_heat_map_is_red_at_the_chosen_joint_alone(self) -> None:
        red, hand, forearm = self.js("""click('wave');
            set('Time', 0.5);
            set('Weights of', 'hand_r');
            const at = (name) => matrices()[viewer.asset.joints.findIndex((joint) => joint.name === name)].slice(9);
            const red = picture().filter(([, , r, g, b]) => r > 2 * g && r > 2 * b);
            return [extent(red), onScreen(at('hand_r')), onScreen(at('forearm_r'))]""")
        self.assert_near(red, hand + hand, 1.5 * max(abs(a - b) for a, b in zip(hand, forearm)))

    def test_each_overlay_and_a_morph_change_the_picture(self) -> None:
        counts = self.js("""let before = picture();
            return [() => click('Skeleton'), () => click('Wireframe'), () => set('blink', 1)].map((act) => {
              act();
              const after = picture(), count = changed(before, after);
              before = after;
              return count;
            })""")
        self.assertGreater(min(counts), 30, counts)

    def test_control_polygons_and_frames_add_lines(self) -> None:
        counts = self.js("""const lines = () => viewer.sketch().scene.segments.length / 11;
            return [lines(), (click('Control polygons'), lines()), (click('Frames'), lines())]""")
        # Each of eight cubics has three sides, two end spots and two double spots; each of 41 frames has two axes.
        self.assertEqual([counts[1] - counts[0], counts[2] - counts[1]], [8 * 9, 41 * 2])

    def test_the_plot_says_that_it_needs_the_source(self) -> None:
        self.assertIn("Preview the source", self.js("return text('#plot-title')"))


class FromSource(FoxTest):
    @classmethod
    def arguments(cls) -> list[object]:
        return list(FOX)

    def test_a_crowd_without_a_baked_texture(self) -> None:
        self.assert_outline("", [], ONE_OF_A_CROWD)

    def test_each_plot_peaks_near_the_worst_error_and_under_the_bound(self) -> None:
        for clip in rigbake("inspect", baked_fox())["clips"]:
            line, bound = self.js("""click(name);
                return ['plot-line', 'plot-bound'].map((id) => document.getElementById(id).getBBox())
                  .map(({y}) => 100 - y)""", name=clip["name"])
            peak = clip["bound"] * line / bound
            last_sample = self.js("return document.getElementById('plot-line').getAttribute('d')").split()[-2]
            self.assertGreater(float(last_sample.split(",")[0]), 950)
            self.assertGreater(peak, 0.9 * clip["worst_error"])
            self.assertLessEqual(peak, 1.002 * clip["bound"])
