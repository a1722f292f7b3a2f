"""The .scene format: what its commands do, what it refuses, and how it may be saved."""
import os
import unittest

from harness import TweencTest, column, times

SOURCE = """const beat = 0.5s
timeline slide(goal: float = 100) { to translateX goal over 1s; emit half after beat; onComplete done }
timeline spin { adjust rotation 1 over 1s; step emit lap; loop }
timeline aim(goal: float) { to translateX goal over 1s }
timeline instant { set alpha 0; onComplete again }
timeline turn { to rotate3D axisAngle((0, 1, 0), 90deg) over 1s }
"""


class SceneTest(TweencTest):
    def setUp(self):
        super().setUp()
        self.write("a.tween", SOURCE)

    def scene(self, *lines):
        return self.write("a.scene", "\n".join(['load "a.tween"', *lines, ""]))

    def problems(self, *lines, status):
        return self.tweenc("simulate", self.scene(*lines), "--format", "csv", status=status).stderr


class Commands(SceneTest):
    def test_lines_run_in_time_order_and_then_in_the_files(self):
        scene = self.scene(
            "beat * 2 set e translateX 3", "beat set e translateX 1", "beat set e translateX 2", "0s set e alpha 1"
        )
        self.assertEqual(column(self.simulate(scene, "--fps", "2"), "Transform.x", "e"), [0, 2, 3])

    def test_an_entity_is_shown_from_when_it_is_named_until_it_is_removed(self):
        output = self.simulate(self.scene("1s play spin on e as a", "2s remove e"), "--fps", "1")
        self.assertEqual([list(frame["entities"]) for frame in output["frames"]], [[], ["e"], []])
        self.assertEqual(
            [frame["playbacks"].get("a", {}).get("state") for frame in output["frames"]], [None, "playing", "cancelled"]
        )

    def test_a_command_on_an_entity_reaches_all_its_playbacks(self):
        self.assertEqual(
            self.problems(
                "0s play slide on e",
                "0s play spin on e",
                "0.25s pause e",
                "1s resume e",
                "1.25s finish e",
                "1.5s cancel e",
                "2s expect e translateX 100",
                "2s expect e rotation 0.75",
                status=0,
            ),
            "",
        )

    def test_a_stale_or_future_handle_does_nothing(self):
        verbs = ["pause a", "resume a", "cancel a", "finish a", "speed a 2", "seek a 0s", "times a 2", "arg a goal 5"]
        self.assertEqual(
            self.problems(
                "1s play slide on e as a",
                *(f"{time} {verb}" for time in ("0s", "3s") for verb in verbs),
                "4s expect e translateX 100",
                "4s expect events half done",
                status=0,
            ),
            "",
        )

    def test_a_callback_reads_and_writes_another_entity_as_of_its_moment(self):
        scene = self.scene(
            "0s play slide on e",
            "0s play aim(10) on f",
            "on half expect f translateX 5",
            "on half cancel f",
            "on half set f translateX -1",
            "2s expect f translateX -1",
        )
        self.simulate(scene, "--fps", "0.001")

    def test_a_speed_is_not_rounded_to_a_float(self):
        self.assertEqual(self.simulate(self.scene("0s play slide on e speed 0.1"))["events"][-1]["time"], 10)

    def test_the_run_lasts_to_the_last_command_and_the_end_of_what_it_starts(self):
        self.assertEqual(
            times(self.simulate(self.scene("0s play spin on e", "20s play slide on e"), "--fps", "1"))[-1], 21
        )

    def test_callbacks_cannot_put_the_end_off_for_ever(self):
        for again in ("on done play slide on e", "on half seek a 0s"):
            self.assertEqual(times(self.simulate(self.scene("0s play slide on e as a", again), "--fps", "1"))[-1], 10)

    def test_a_callback_that_restarts_an_empty_timeline_is_cut_with_a_warning(self):
        self.assertRegex(
            self.problems("0s play instant on e", "on again play instant on e", status=0),
            r"^a\.scene:3:10: warning: .*65,?536",
        )

    def test_restore_takes_back_entities_handles_and_clocks(self):
        output = self.simulate(
            self.scene(
                "0s play slide on e as a clock world",
                "0.25s save",
                "0.3s rate world 0",
                "0.3s play spin on f as b",
                "0.3s play spin on f as a",
                "1s restore",
                "1s cancel b",
            ),
            "--at",
            "1.5",
        )
        [frame] = output["frames"]
        self.assertEqual((list(frame["entities"]), column(output, "Transform.x", "e")), (["e"], [75]))
        self.assertEqual(
            {name: info["state"] for name, info in frame["playbacks"].items()}, {"a": "playing", "b": "cancelled"}
        )
        self.assertEqual(output["events"], [{"time": 1.25, "entity": "e", "name": "half"}])

    def test_a_reload_reports_what_it_cancels_and_changes_what_callbacks_play(self):
        self.write(
            "b.tween",
            "timeline slide(goal: float = 100) { to translateX goal over 1s; onComplete done }\n"
            "timeline aim(goal: float) { to translateX -goal over 1s }",
        )
        problems = self.problems(
            "0s play slide on e",
            "0s play spin on e",
            '0.25s reload "b.tween"',
            "on done play aim(7) on f",
            "2s expect f translateX -7",
            status=0,
        )
        self.assertRegex(problems, "warning: .*cancelled.*spin")

    def test_a_bad_reload_leaves_the_old_code_running(self):
        self.write("b.tween", "timeline slide { nonsense }")
        problems = self.problems("0s play slide on e", '0.5s reload "b.tween"', "1s expect e translateX 100", status=0)
        self.assertRegex(problems, r"(?s)b\.tween:1:.*a\.scene:3:.*old code")

    def test_files_are_found_beside_the_scene(self):
        self.write("dossier é/扉/b.tween", "timeline drop { to translateY 5 over 1s }")
        scene = self.write(
            "dossier é/a.scene",
            'load "扉\\b.tween"\nload "../a.tween"\n0s play drop on 門\n0s play slide on 門\n'
            "1s expect 門 translateXY (100, 5)",
        )
        self.assertEqual(list(self.simulate(scene)["frames"][0]["entities"]), ["門"])

    def test_a_scene_can_come_from_standard_input(self):
        output = self.simulate("-", "--at", "1", input='// A scene.\nload "a.tween"\n0s play slide on e')
        self.assertEqual(column(output, "Transform.x", "e"), [100])


class Expectations(SceneTest):
    def test_each_failure_is_shown_and_the_output_is_still_whole(self):
        scene = self.scene("0s play slide on e", "0.5s expect e translateXY (51, 0)", "1s expect events done")
        self.assertEqual(times(self.simulate(scene, status=1))[-1], 1)
        self.assertRegex(
            self.tweenc("simulate", scene, status=1).stderr,
            r"(?s)a\.scene:3:6: error: .*\(51, 0\), but it is \(50, 0\).*a\.scene:4:4: error: .*'half done'",
        )

    def test_the_tolerance_holds_from_both_sides(self):
        for expectation, status in [
            ("1.0009", 0),
            ("1.0012", 1),
            ("1.5 within 0.5", 0),
            ("1.5 within 0.49", 1),
            ("1 within 0", 0),
            ("1.0000001 within 0", 1),
        ]:
            self.problems("0s set e alpha 1", f"0s expect e alpha {expectation}", status=status)

    def test_events_must_be_just_those_in_just_that_order(self):
        for names, status in [("half done", 0), ("done half", 1), ("half", 1), ("half done done", 1), ("", 1)]:
            self.problems("0s play slide on e", f"1s expect events {names}", status=status)

    def test_a_rotation_may_have_either_sign(self):
        self.problems("0s play turn on e", "1s expect e rotate3D quat(0, -1, 0, -1)", status=0)
        self.problems("0s play turn on e", "1s expect e rotate3D quat(0, -1, 0, 1)", status=1)

    def test_a_removed_entity_meets_none(self):
        self.assertIn("removed", self.problems("0s set e alpha 1", "0s remove e", "0s expect e alpha 1", status=1))

    def test_those_that_are_not_reached_are_warned_of(self):
        scene = self.scene("0s play slide on e", "1s expect e translateX 5")
        self.assertIn("1 expectation unchecked", self.tweenc("simulate", scene, "--at", "0.5").stderr)


class Errors(SceneTest):
    def test_each_names_its_place_and_cause_before_anything_runs(self):
        for line, place, word in [
            ("play slide on e", 1, "no time"),
            ("1 pause a", 1, "1s"),
            ("-1s pause a", 1, "negative"),
            ("0s paly slide on e", 4, "'play'"),
            ("0s Pause a", 4, "case"),
            ("On done pause a", 1, "case"),
            ("0s play slid on e", 9, "'slide'"),
            ("0s play slide e", 15, "'on'"),
            ("0s play aim on e", 9, "'goal'"),
            ("0s play slide on e sped 2", 20, "'speed'"),
            ("0s play slide on e keep keep", 25, "twice"),
            ("0s play slide on e delay -1s", 26, "negative"),
            ("0s times a 0", 12, "whole number"),
            ("0s times a 99999999999999999999", 12, "64 bits"),
            ("0s speed b 2", 10, "no handle"),
            ("0s seek a middle", 11, "no label"),
            ("0s arg a gaol 1", 10, "'goal'"),
            ("0s rate c -1", 11, "negative"),
            ("0s set é alpah 1", 10, "'alpha'"),
            ("0s restore", 4, "'save'"),
            ("on done save", 9, "callback"),
            ("0s pause a; 1s resume a", 11, "one command"),
            ('0s load "a.tween"', 4, "'reload'"),
            ('load "none.tween"', 7, "no such file"),
            ("load a.tween", 6, "quotes"),
            ('load "a.tween', 6, "closed"),
            ("/* 0s pause a", 1, "closed"),
            ("0,5s pause a", 2, "comma"),
            ("0s speed a 0,5", 13, "comma"),
            ("0s seek a 0,5s", 12, "comma"),
            ("0s set e translateXY 0,5", 23, "comma"),
            ("0s play slide on e delay 1,5s", 27, "comma"),
            ("load “a.tween”", 6, "quote"),
            ('load "a.tween”', 14, "quote"),
            ("0s speed a −1", 12, "minus"),
            ("\x1b[1;32m0s pause a", 1, "colour code"),
            ("0s pause a\x1b[0m", 11, "colour code"),
            ("# a remark", 1, "//"),
            ("0s pause a -- a remark", 12, "//"),
            ("0s speed a 2 # a remark", 14, "//"),
        ]:
            with self.subTest(line):
                scene = self.scene("0s play slide on e as a", line)
                self.assertRefused(["simulate", scene], 1, f"a.scene:3:{place}: ", word)

    def test_several_come_in_one_run_in_the_files_order(self):
        self.assertRegex(
            self.tweenc("check", self.scene("1s speed b 1", "0s nonsense", "0s play x on e"), status=1).stderr,
            r"(?s)^a\.scene:2:.*a\.scene:3:.*a\.scene:4:",
        )

    def test_a_flood_of_them_is_cut_short(self):
        self.assertEqual(
            self.tweenc("check", self.scene(*["nonsense"] * 50_000), status=1).stderr.count(": error: "), 50
        )

    def test_a_likely_slip_of_a_name_is_warned_of(self):
        for line, word in [
            ("1s pause herro", "'hero'"),
            ("1s expect herro alpha 1", "'hero'"),
            ("on dnoe pause hero", "'done'"),
            ("1s rate wrold 2", "'world'"),
        ]:
            self.assertRegex(
                self.problems("0s play slide on hero clock world", line, status=0),
                rf"(?s)a\.scene:3:\d+: warning: .*{word}",
            )

    def test_a_scene_in_which_nothing_happens_is_warned_of(self):
        for scene in (self.write("empty.scene", ""), self.scene("on done pause e")):
            self.assertIn(f"{scene}:1:1: warning: nothing happens", self.tweenc("simulate", scene).stderr)

    def test_a_call_that_the_vm_refuses_is_reported_once(self):
        self.assertEqual(
            self.problems("0s play spin on e as a", "on lap finish a", status=1).count("a.scene:3:8: error: at 1s"), 1
        )

    def test_options_that_a_scene_would_ignore_are_refused(self):
        self.assertRefused(["simulate", self.scene(), "--speed", "2"], 2, "--speed")


class AsPeopleSaveThem(SceneTest):
    CLEAN = """load "a.tween"
// café
0s play slide(50) on e as a delay 0.25s
0.5s speed a 2
1.0s expect e translateX 50
"""

    def test_every_form_gives_the_same_result(self):
        wanted = self.simulate(self.write("a.scene", self.CLEAN))
        self.assertEqual(column(wanted, "Transform.x", "e")[-1], 50)
        for name, contents in {
            "CRLF": self.CLEAN.replace("\n", "\r\n"),
            "CR": self.CLEAN.replace("\n", "\r"),
            "BOM": "\ufeff" + self.CLEAN,
            "UTF-16LE": ("\ufeff" + self.CLEAN).encode("utf-16-le"),
            "UTF-16BE": ("\ufeff" + self.CLEAN).encode("utf-16-be"),
            "Windows-1252": self.CLEAN.encode("cp1252"),
            "tabs": self.CLEAN.replace(" ", "\t"),
            "no-break spaces": self.CLEAN.replace(" ", "\u00a0"),
            "no final line end": self.CLEAN.rstrip(),
            "margins": self.CLEAN.replace("\n", "  \n\n  "),
            "a space before the unit": self.CLEAN.replace("1.0s", "1.0 s").replace("0.25s", "250 ms"),
            "block comments": "/* one\ntwo */" + self.CLEAN.replace(" on ", " /* é */ on "),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.simulate(self.write("A.SCENE", contents)), wanted)

    def test_what_is_not_text_is_refused(self):
        scene = self.write("a.scene", self.CLEAN + "\0")
        self.assertRefused(["simulate", scene], 1, "cannot read this file: it holds zero bytes")

    def test_the_locale_does_not_matter(self):
        scene = self.write("é.scene", self.CLEAN)
        outputs = {
            self.tweenc("simulate", scene, env=os.environ | {"LC_ALL": locale}).stdout
            for locale in ("C", "de_DE.UTF-8", "no such locale")
        }
        self.assertEqual(len(outputs), 1)


if __name__ == "__main__":
    unittest.main()
