"""compile, check and inspect; the help; files and streams."""
import json
import os
import re
import shlex
import subprocess
import unittest

from harness import PATIENCE, ROOT, TWEENC, TweencTest, posix_only

DOOR = """timeline open(target: vec2 = (200, 100), curve: ease = linear) {
  channel movement
  to translateXY target over 0.5s curve
  step 0.25s emit chime
  label ajar
  onComplete opened
}
"""
BROKEN = "timeline t {\n  to translateX 1 over 1s easeOutQuad\n}\n"


class CommandLine(TweencTest):
    def test_the_version_is_the_projects(self):
        version = re.search(r"project\(tween VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
        self.assertEqual(self.tweenc("--version").stdout, f"tweenc {version}\n")

    def test_every_command_has_help_with_examples(self):
        commands = re.findall(r"^  (\w+) ", self.tweenc("--help").stdout.split("Commands:")[1].split("\n\n")[0], re.M)
        self.assertLessEqual({"compile", "check", "inspect", "simulate", "plot", "preview"}, set(commands))
        for command in commands:
            self.assertIn(f"tweenc {command}", self.tweenc(command, "--help").stdout.split("Examples:")[1])

    def test_the_examples_of_the_help_run(self):
        for name in ("door.tween", "menu.tween"):
            self.write(name, DOOR)
        self.write("door.scene", 'load "door.tween"\n0s play open on door\n')
        (self.folder / "assets").mkdir()
        for command in ("compile", "check", "inspect", "simulate", "plot", "preview"):
            for example in self.tweenc(command, "--help").stdout.split("Examples:\n")[1].strip().splitlines():
                words = shlex.split(example.split(" < ")[0])[1:]
                self.tweenc(*(word for word in words if word != "--watch"), input=DOOR)

    def test_a_wrong_command_line_gives_status_2(self):
        self.assertIn("Usage", self.tweenc(status=2).stderr)
        self.assertRefused(["simulat"], 2, "did you mean 'simulate'?")
        self.assertRefused(["simulate", "a.tween", "--fromat", "csv"], 2, "did you mean '--format'?")
        self.assertRefused(["compile"], 2, "FILE")
        self.assertRefused(["compile", "a.tween", "b.tween"], 2, "'b.tween'")
        self.assertRefused(["compile", "a.tween", "-o"], 2, "--output")
        self.assertRefused(["a.tween"], 2, "'tweenc simulate a.tween'")
        self.assertRefused(["-q", "-v", "check", "a.tween"], 2, "--quiet", "--verbose")

    def test_verbose_and_quiet_go_before_or_after_the_command(self):
        self.write("still.tween", "timeline t { to translateX 1 over 1s; loop 2 }")
        self.assertIn("warning: ", self.tweenc("check", "still.tween").stderr)
        self.assertEqual(self.tweenc("-q", "check", "still.tween").stderr, "")
        self.assertEqual(self.tweenc("check", "still.tween", "-q").stderr, "")
        self.assertIn("wrote still.twb", self.tweenc("compile", "-v", "still.tween").stderr)
        self.assertIn("error: ", self.tweenc("-q", "check", self.write("b.tween", BROKEN), status=1).stderr)


class Compile(TweencTest):
    def setUp(self):
        super().setUp()
        self.write("door.tween", DOOR)

    def test_the_same_source_gives_the_same_bytes_from_anywhere(self):
        self.assertEqual(self.tweenc("compile", "door.tween").stdout, "")
        self.tweenc("compile", self.write("dossier é/扉.tween", DOOR))
        piped = self.tweenc("compile", "-", input=DOOR.encode(), encoding=None).stdout
        self.assertEqual(piped, (self.folder / "door.twb").read_bytes())
        self.assertEqual(piped, (self.folder / "dossier é/扉.twb").read_bytes())

    def test_an_error_leaves_the_old_output(self):
        self.write("out.twb", "old")
        self.assertRefused(["compile", self.write("b.tween", BROKEN), "-o", "out.twb"], 1, "b.tween:2:27: ", "quadOut")
        self.assertEqual(self.read("out.twb"), "old")

    def test_the_input_is_never_overwritten(self):
        self.assertRefused(["compile", "door.tween", "-o", "./door.tween"], 2, "overwrite")
        self.assertEqual(self.read("door.tween"), DOOR)

    def test_nothing_that_the_input_loads_is_overwritten(self):
        sources = {
            "sizes.tween": "const width = 1",
            "parts/part.tween": 'import "../sizes.tween"',
            "main.tween": 'import "parts/part.tween"\ntimeline t { to translateX width over 1s }',
            "later.tween": "timeline t { to translateX 2 over 1s }",
            "a.scene": 'load "main.tween"\nload "door.twb"\n0s play t on e\n0.5s reload "later.tween"\n',
        }
        for name, text in sources.items():
            self.write(name, text)
        self.tweenc("compile", "door.tween")
        os.link(self.folder / "sizes.tween", self.folder / "alias")
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

        imports = {"parts/../sizes.tween": "sizes.tween", "alias": "sizes.tween", "parts/part.tween": "part.tween"}
        loads = imports | {name: name for name in ("main.tween", "later.tween", "door.twb")}
        for command, outputs in (
            (["compile", "main.tween"], imports),
            (["plot", "main.tween"], imports),
            (["plot", "main.tween", "--ease", "linear"], imports),
            (["preview", "main.tween"], imports),
            (["preview", "main.tween", "--watch"], imports),
            (["plot", "a.scene"], loads),
            (["preview", "a.scene"], loads),
        ):
            for output, named in outputs.items():
                with self.subTest(command=command, output=output):
                    self.assertRefused([*command, "-o", output], 2, "overwrite", named)
        self.assertEqual({path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}, before)

    def test_two_outputs_are_not_one_file_by_two_names(self):
        self.assertRefused(["compile", "door.tween", "-o", "out", "--header", self.folder / "out"], 2, "different file")
        self.assertEqual(os.listdir(self.folder), ["door.tween"])

    def test_what_cannot_be_read_or_written_is_named(self):
        self.assertRefused(["compile", "none.tween"], 1, "none.tween", "no such file")
        self.assertRefused(["compile", "door.tween", "-o", "none/door.twb"], 1, "none/door.twb", "folder")
        self.assertRefused(["compile", self.write("a.scene", 'load "door.tween"')], 1, "a.scene is a scene")

    @posix_only
    def test_a_write_that_fails_part_way_leaves_the_old_output_and_nothing_else(self):
        import resource

        for command in ("compile", "plot", "preview"):
            self.write("out", "old")
            done = self.tweenc(
                command,
                "door.tween",
                "-o",
                "out",
                status=1,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
            )
            self.assertIn("cannot write out: ", done.stderr)
            self.assertEqual(self.read("out"), "old")
            self.assertEqual(sorted(os.listdir(self.folder)), ["door.tween", "out"])

    @posix_only
    def test_a_link_is_followed_and_permissions_are_kept(self):
        target = self.folder / self.write("assets/real.twb", "old")
        target.chmod(0o640)
        (self.folder / "link.twb").symlink_to("assets/real.twb")
        self.tweenc("compile", "door.tween", "-o", "link.twb")
        self.assertTrue((self.folder / "link.twb").is_symlink())
        self.assertEqual(target.stat().st_mode & 0o777, 0o640)
        self.tweenc("check", "assets/real.twb")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_under_standard_output_is_an_error(self):
        for arguments in (
            ["simulate", "door.tween"],
            ["inspect", "door.tween"],
            ["--help"],
            ["compile", "door.tween", "-o", "-"],
        ):
            with open("/dev/full", "wb") as full:
                self.assertIn("disk is full", self.tweenc(*arguments, stdout=full, status=1).stderr)

    @posix_only
    def test_a_closed_pipe_ends_a_long_simulation_with_an_error(self):
        self.write("busy.tween", "timeline t { adjust translateX 1 over 1ms; step emit lap; loop }")
        for options in (["--format", "json"], ["--at", "1e6"]):  # The second writes from inside the VM's callback.
            with subprocess.Popen(
                [TWEENC, "simulate", "busy.tween", "--duration", "1e6", *options],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            ) as process:
                process.stdout.close()
                self.assertEqual(process.wait(PATIENCE), 1)
                self.assertIn("pipe is closed", process.stderr.read())


class Check(TweencTest):
    def test_every_file_is_checked(self):
        self.assertRefused(
            [
                "check",
                self.write("a.tween", BROKEN),
                "none.tween",
                self.write("b.tween", BROKEN),
                self.write("good.tween", DOOR),
            ],
            1,
            "a.tween:2:",
            "none.tween",
            "b.tween:2:",
        )

    def test_standard_input_has_a_name(self):
        self.assertRegex(self.tweenc("check", "-", input=BROKEN, status=1).stderr, r"^<stdin>:2:27: error: ")

    def test_damaged_bytecode_is_refused_as_bytecode_whatever_its_name(self):
        self.tweenc("compile", self.write("door.tween", DOOR))
        whole = (self.folder / "door.twb").read_bytes()
        self.tweenc("check", self.write("door.bin", whole))
        self.assertRefused(["check", self.write("cut.bin", whole[:-3])], 1, "cannot load cut.bin")
        self.assertRefused(["check", self.write("empty.twb", "")], 1, "cannot load empty.twb")


class Inspect(TweencTest):
    def test_json_describes_source_and_bytecode_alike(self):
        self.tweenc("compile", self.write("door.tween", DOOR))
        for name in ("door.tween", "door.twb"):
            output = json.loads(self.tweenc("inspect", name, "--json").stdout)
            self.assertEqual(output["bytes"], (self.folder / "door.twb").stat().st_size)
            [timeline] = output["timelines"]
            wanted = {
                "name": "open",
                "length": 0.75,
                "cycles": 1,
                "channel": "movement",
                "events": ["chime", "opened"],
                "parameters": [
                    {"name": "target", "type": "vec2", "required": False, "default": [200, 100]},
                    {"name": "curve", "type": "ease", "required": False},
                ],
                "fields": [{"name": "Transform.x", "entity": None}, {"name": "Transform.y", "entity": None}],
                "labels": [{"name": "ajar", "time": 0.75}],
            }
            self.assertEqual({key: timeline[key] for key in wanted}, wanted)

    def test_it_says_which_times_a_play_cannot_give(self):
        source = "timeline t(a: time = 1s, b: time = 2s) { adjust rotation 1 over a; loop b / 1s }"
        [timeline] = json.loads(self.tweenc("inspect", "-", "--json", input=source).stdout)["timelines"]
        self.assertEqual([parameter["fixed"] for parameter in timeline["parameters"]], [False, True])
        self.assertIn("a: time = 1s, b: time = 2s (fixed)", self.tweenc("inspect", "-", input=source).stdout)

    def test_an_endless_timeline_has_no_length(self):
        source = "timeline t { adjust rotation 1 over 2s; loop }"
        [timeline] = json.loads(self.tweenc("inspect", "-", "--json", input=source).stdout)["timelines"]
        self.assertEqual((timeline["length"], timeline["cycles"], timeline["cycleLength"]), (None, None, 2))
        self.assertIn("endless, in cycles of 2s", self.tweenc("inspect", "-", input=source).stdout)

    def test_text_shows_the_source_beside_the_instructions(self):
        text = self.tweenc("inspect", self.write("door.tween", DOOR)).stdout
        for part in ("target: vec2 = (200, 100)", "0.75s", "chime, opened", "to translateXY target over 0.5s curve"):
            self.assertIn(part, text)


if __name__ == "__main__":
    unittest.main()
