"""The promises that the standard library makes in its comments."""
import json
import math
import re
import unittest

from harness import ROOT, TweencTest, column, for_each

FIRST = {
    "Transform.x": 30,
    "Transform.y": -70,
    "Transform.rotation": 0.5,
    "Transform.scaleX": 2,
    "Transform.scaleY": 3,
    "Color.r": 0.25,
    "Color.g": 0.5,
    "Color.b": 0.75,
    "Color.a": 0.5,
}
SETS = [f"--set={field}={value}" for field, value in FIRST.items()]

# What each of std/ui leaves changed. Everything else must be as it was.
UI_ENDS = {
    "fadeIn": {"Color.a": 1},
    "fadeOut": {"Color.a": 0},
    "fadeTo": {"Color.a": 0.4},
    "slideIn": {"Color.a": 1},
    "slideOut": {"Color.a": 0},
    "slideTo": {"Transform.x": 100, "Transform.y": 0},
    "dropIn": {"Color.a": 1},
    "toast": {"Color.a": 0},
    "flip": {},
    "tap": {},
    "popIn": {"Color.a": 1, "Transform.scaleX": 1, "Transform.scaleY": 1},
    "popOut": {"Color.a": 0, "Transform.scaleX": 0, "Transform.scaleY": 0},
    "expand": {"Color.a": 1, "Transform.scaleY": 1},
    "collapse": {"Color.a": 0, "Transform.scaleY": 0},
    "hover": {"Transform.scaleX": 1.05, "Transform.scaleY": 1.05},
    "press": {"Transform.scaleX": 0.92, "Transform.scaleY": 0.92},
    "release": {"Transform.scaleX": 1, "Transform.scaleY": 1},
}
SPRINGS_ENDS = {
    "moveTo": ("moveTo", {"Transform.x": 100, "Transform.y": 0}),
    "scaleTo": ("scaleTo", {"Transform.scaleX": 1.2, "Transform.scaleY": 1.2}),
    "turnTo": ("turnTo", {"Transform.rotation": 1.5707964}),
    "show": ("show", {"Color.a": 1}),
    "hide": ("hide", {"Color.a": 0}),
}


def declared(module, keyword):
    source = (ROOT / "stdlib" / "std" / f"{module}.tween").read_text(encoding="utf-8")
    return {name: name for name in re.findall(rf"^{keyword} (\w+)", source, re.M)}


class Library(TweencTest):
    def setUp(self):
        super().setUp()
        self.write(
            "all.tween",
            "".join(f'import "std/{name}"\n' for name in ("ui", "motion", "eases", "springs", "juice"))
            + "timeline drift(curve: ease = linear) { adjust translateXY (100, 50) over 4s curve }\n",
        )

    def check_ends(self, name, changes):
        frames = [frame["entities"]["e0"] for frame in self.simulate("all.tween", "--timeline", name, *SETS)["frames"]]
        self.assertTrue(any(frame != FIRST for frame in frames), "nothing moves")
        self.assertEqual(frames[-1], FIRST | changes)


class Ui(Library):
    def test_a_slide_that_is_cut_short_leaves_the_widget_in_its_place(self):
        plays = "".join(f"{0.07 * k:.2f}s play {'slideOut' if k % 2 else 'slideIn'} on e\n" for k in range(9))
        self.tweenc(
            "simulate",
            self.write(
                "s.scene",
                'load "all.tween"\n0s set e translateXY (5, 7)\n'
                + plays
                + "2s expect e translateXY (5, 7) within 0\n2s expect e alpha 1\n",
            ),
        )


class Motion(Library):
    def check_effect(self, name):
        self.check_ends(name, {})
        scene = (
            f'load "all.tween"\n0s play drift on e\n0.1s play {name} on e times 3 for 3s\n'
            "3.2s expect e translateXY (80, 40)\n3.2s expect e scaleXY 1\n3.2s expect e rotation 0\n"
        )
        self.tweenc("simulate", self.write("s.scene", scene))


class Juice(Library):
    def ends(self, name, *options):
        output = self.simulate("all.tween", "--timeline", name, *options)
        return [(it["Transform.x"], it["Transform.y"]) for it in output["frames"][-1]["entities"].values()]

    def test_scatter_sends_each_its_own_way(self):
        ends = self.ends("scatter", "--entities", 50)
        self.assertEqual(len(set(ends)), 50)
        self.assertTrue(all(49.99 < math.hypot(*end) < 100.01 for end in ends))

    def test_ring_spreads_a_crowd_evenly(self):
        ends = [(round(x, 3), round(y, 3)) for x, y in self.ends("ring", "--entities", 4)]
        self.assertEqual(ends, [(100, 0), (0, 100), (-100, 0), (0, -100)])

    def test_wander_stays_within_reach(self):
        xs = column(self.simulate("all.tween", "--timeline", "wander"), "Transform.x")
        self.assertTrue(5 < max(map(abs, xs)) <= 20)


class Whole(Library):
    def test_there_are_25_timelines_or_more_whose_parameters_have_defaults_and_are_not_fixed(self):
        done = self.tweenc("inspect", "all.tween", "--json")
        self.assertEqual(done.stderr, "")
        timelines = json.loads(done.stdout)["timelines"][:-1]
        self.assertGreaterEqual(len(timelines), 25)
        for timeline in timelines:
            self.assertTrue(timeline["parameters"], timeline["name"])
            for parameter in timeline["parameters"]:
                self.assertEqual(parameter["required"], parameter["type"] == "entity", timeline["name"])
                self.assertFalse(parameter.get("fixed"), timeline["name"])
        plain = {timeline["name"] for timeline in timelines if not timeline["additive"]}
        self.assertEqual(plain & set(declared("motion", "timeline")), {"blink", "flash"})

    def test_just_the_eases_that_say_so_leave_the_range(self):
        for name in declared("eases", "ease"):
            with self.subTest(name):
                values = column(self.simulate("all.tween", "--arg", f"curve={name}"), "Transform.x")
                self.assertEqual((values[0], values[-1]), (0, 100))
                self.assertEqual(min(values) < 0, name == "anticipate")
                self.assertEqual(max(values) > 100, name in ("overshoot", "springy", "wobbly"))


for_each(Ui, declared("ui", "timeline"), lambda test, name: test.check_ends(name, UI_ENDS[name]))
for_each(Ui, SPRINGS_ENDS, lambda test, case: test.check_ends(*case))
for_each(Motion, declared("motion", "timeline"), Motion.check_effect)

if __name__ == "__main__":
    unittest.main()
