"""The standard library's timelines, played over one another, and beside those of its first release."""
import itertools
import unittest
from pathlib import Path

from harness import for_each
from test_stdlib import FIRST, Library, declared

SHOWS = ("fadeIn", "slideIn", "dropIn", "popIn", "expand", "show")
HIDES = ("fadeOut", "slideOut", "popOut", "collapse", "hide")
EFFECTS = (*declared("motion", "timeline"), "flip", "tap", "rumble", "rattle")
OLD = Path(__file__).parent / "first_release"


def sets(entity, values):
    return "".join(f"0s set {entity} {field} {value}{'rad' * ('rotation' in field)}\n"
                   for field, value in values.items())


class Crowds(Library):
    def play(self, plays, at, first=FIRST, source="all.tween"):
        """Gives each list of (time, command) an entity, and returns their fields at each of the moments."""
        lines = [f'load "{source}"\n']
        for number, commands in enumerate(plays):
            lines.append(sets(f"e{number}", first))
            lines += [f"{time}s {command.format(f'e{number}')}\n" for time, command in commands]
        output = self.simulate(self.write("s.scene", "".join(lines)), "--at", ",".join(map(str, at)))
        return [[frame["entities"][f"e{number}"] for frame in output["frames"]] for number in range(len(plays))]


class Pairs(Crowds):
    def test_any_effect_begun_at_any_moment_of_another_leaves_nothing(self):
        cases = list(itertools.product(EFFECTS, EFFECTS, (0, 0.03, 0.11, 0.27, 0.6)))
        plays = [[(0, f"play {a} on {{}}"), (offset, f"play {b} on {{}}")] for a, b, offset in cases]
        for case, [last] in zip(cases, self.play(plays, [3])):
            self.assertEqual(last, FIRST, case)

    def test_an_effect_that_is_cancelled_leaves_nothing(self):
        names = (*EFFECTS, "wander")
        scenes = [[(0, f"play {it} on {{}}"), (0.05, "cancel {}")] for it in names]
        for name, [last] in zip(names, self.play(scenes, [1])):
            self.assertEqual(last, FIRST, name)

    def test_an_effect_multiplies_a_widget_that_pops_in(self):
        pop_in = (0, "play popIn on {}")
        plain, pulsed = self.play([[pop_in], [pop_in, (0, "play pulse on {}")]], [0.25])
        self.assertAlmostEqual(pulsed[0]["Transform.scaleX"], plain[0]["Transform.scaleX"] * 1.05, 5)

    def test_nothing_jumps_when_a_show_and_a_hide_interrupt_each_other(self):
        start = FIRST | {"Transform.scaleX": 1, "Transform.scaleY": 1}
        pairs = [*itertools.product(SHOWS, HIDES), *itertools.product(HIDES, SHOWS)]
        for offset in (0.02, 0.1, 0.19):
            plays = [[(0, f"play {a} on {{}}"), (offset, f"play {b} on {{}}")] for a, b in pairs]
            for (a, b), (before, after, last) in zip(pairs, self.play(plays, [offset - 1e-5, offset + 1e-5, 3], start)):
                for field in FIRST:
                    self.assertAlmostEqual(before[field], after[field], delta=0.05, msg=(a, b, offset, field))
                self.assertEqual(last["Color.a"], int(b in SHOWS), (a, b))
                for field in ("Transform.x", "Transform.y"):
                    self.assertAlmostEqual(last[field], FIRST[field], 4, (a, b))

    def test_the_pointer_takes_over_from_a_widget_that_pops_in(self):
        [[last]] = self.play([[(0, "play popIn(duration: 2s) on {}"), (0.1, "play hover on {}")]], [3])
        self.assertEqual((last["Transform.scaleX"], last["Color.a"]), (1.05, 1))


class AsFirstReleased(Crowds):
    def check_timeline(self, name):
        moments = [round(0.037 * k, 3) for k in range(80)]
        plays = [
            [(0, f"play {name} on {{}}")],
            [(0, "play outer on {}")],
            [(0, f"play {name} on {{}} prime delay 0.2s")],
            [(0, f"play {name} on {{}} times 2")],
        ]
        if name not in ("flash", "blink"):
            plays.append([(0, f"play {name} on {{}}"), (0.06, "cancel {}")])
        outer = f"timeline outer {{ run {name} after 0.1s }}\n"
        self.write("new.tween", 'import "std/ui"\nimport "std/motion"\n' + outer)
        self.write("old.tween", "".join(f'import "{path.as_posix()}"\n' for path in OLD.iterdir()) + outer)
        new, old = (self.play(plays, moments, source=source) for source in ("new.tween", "old.tween"))
        for play, found, wanted in zip(plays, new, old):
            for moment, frame, expected in zip(moments, found, wanted):
                for field in FIRST:
                    self.assertAlmostEqual(frame[field], expected[field], delta=2e-5, msg=(play, moment, field))


for_each(AsFirstReleased, declared("motion", "timeline") | declared("ui", "timeline"), AsFirstReleased.check_timeline)

if __name__ == "__main__":
    unittest.main()
