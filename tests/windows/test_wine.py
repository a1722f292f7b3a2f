"""What is different on Windows, tried on MinGW's build under Wine, whose drive Z: is the root."""
import contextlib
import json
import os
import re
import subprocess
import threading
import unittest
from pathlib import Path, PureWindowsPath
from urllib.parse import quote

from harness import PATIENCE, ROOT, TWEENC, TweencTest, column

SLIDE = "timeline t { to translateX 100 over 1s }\n"


def headers(name):
    command = [os.environ["OBJDUMP"], "--private-headers", Path(os.environ["BIN"]) / name]
    return subprocess.check_output(command, text=True)


class Binaries(unittest.TestCase):
    def test_they_need_only_the_dlls_of_windows(self):
        for name in ("tweenc.exe", "tween.dll"):
            self.assertEqual(set(re.findall(r"DLL Name: (\S+)", headers(name))), {"KERNEL32.dll", "msvcrt.dll"})

    def test_the_dll_exports_the_headers_functions_and_nothing_else(self):
        declared = re.findall(r"(tween_\w+)\(", (ROOT / "tools/capi/include/tween/tween.h").read_text())
        table = headers("tween.dll").split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
        self.assertEqual(re.findall(r"\] (\S+)$", table, re.M), sorted(declared))


class Files(TweencTest):
    def test_names_outside_every_code_page_are_read_imported_and_written(self):
        self.write("größe 🎬/幅.tween", "const width = 8")
        self.write("größe 🎬/дверь.tween", 'import "幅.tween"\ntimeline t { to translateX width over 1s }')
        self.tweenc("compile", "größe 🎬/дверь.tween", "-o", "扉 é.twb")
        self.write("сцена.scene", 'load "扉 é.twb"\n0s play t on e0\n')
        self.assertEqual(column(self.simulate("сцена.scene", "--at", "0.5"), "Transform.x"), [4])
        self.assertRefused(["check", "無い 🎬.tween"], 1, "無い 🎬.tween", "no such file")

    def test_a_path_may_have_a_drive_and_either_kind_of_slash(self):
        self.write("parts/sizes.tween", "const width = 8")
        self.write("parts/a.tween", 'import "sizes.tween"\ntimeline t { to translateX width over 1s }')
        whole = self.folder / "parts/a.tween"
        for path in (r"parts\a.tween", whole, PureWindowsPath("Z:", whole)):
            self.assertEqual(column(self.simulate(path, "--at", "0.5"), "Transform.x"), [4])

    def test_a_name_in_other_capitals_is_the_same_file(self):
        self.assertRefused(["compile", self.write("a.tween", SLIDE), "-o", "A.TWEEN"], 2, "overwrite")
        self.assertEqual(self.read("a.tween"), SLIDE)

    def test_an_old_output_is_replaced_and_no_draft_is_left(self):
        self.tweenc("compile", self.write("a.tween", SLIDE), "-o", self.write("a.twb", "old"))
        self.tweenc("check", "a.twb")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.twb", "a.tween"])

    def test_an_output_may_be_thrown_away(self):
        self.tweenc("compile", self.write("a.tween", SLIDE), "-o", "NUL")
        self.assertEqual(os.listdir(self.folder), ["a.tween"])

    def test_a_folder_is_called_a_folder(self):
        self.write("parts/a.tween", SLIDE)
        self.assertRefused(["check", "parts"], 1, "it is a folder")
        self.assertRefused(["compile", "parts/a.tween", "-o", "parts"], 1, "it is a folder")


class Streams(TweencTest):
    def test_bytecode_passes_through_pipes_unchanged(self):
        # Text mode would change a line feed, and stop at a Ctrl+Z.
        keys = ", ".join(f"{i}s: {i * i / 7:.4f}" for i in range(500))
        self.tweenc("compile", self.write("a.tween", f"timeline t {{ keys translateX {{ {keys} }} }}"))
        whole = (self.folder / "a.twb").read_bytes()
        self.assertLessEqual(set(b"\n\x1a"), set(whole))
        self.assertEqual(self.tweenc("compile", "a.tween", "-o", "-", encoding=None).stdout, whole)
        self.tweenc("check", "-", input=whole, encoding=None)

    def test_lines_end_as_on_other_systems(self):
        table = self.tweenc("simulate", self.write("a.tween", SLIDE), encoding=None).stdout
        errors = self.tweenc("check", "none", self.write("b.tween", "nonsense"), status=1, encoding=None).stderr
        for text in (table, errors):
            self.assertIn(b"\n", text)
            self.assertNotIn(b"\r", text)


class Console(TweencTest):
    def shown(self, *arguments, **environment):
        """Wine makes a console of the terminal that it is started on, and draws there what the console holds."""
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        settings = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        chunks = []
        with subprocess.Popen([TWEENC, *arguments], cwd=self.folder, env=settings | environment, **streams):
            os.close(theirs)
            with contextlib.suppress(OSError):
                chunks.extend(iter(lambda: os.read(ours, 65536), b""))
        return b"".join(chunks).decode()

    def test_text_outside_ascii_is_shown(self):
        self.assertIn("▁▂▃▄▅▆▇█", self.shown("simulate", self.write("a.tween", SLIDE), "--fps", "7", NO_COLOR="1"))
        self.assertIn("größe-дверь", self.shown("check", "größe-дверь", NO_COLOR="1"))
        self.assertIn("größe-дверь", self.shown("check", self.write("größe-дверь", "nonsense"), NO_COLOR="1"))

    def test_there_is_colour_unless_it_is_turned_off(self):
        for name in (self.write("b.tween", "nonsense"), "none"):
            self.assertRegex(self.shown("check", name), r"\[[\d;]*[39]1[\d;]*m")
            self.assertNotRegex(self.shown("check", name, NO_COLOR="1"), r"\[[\d;]*[39]1[\d;]*m")

    def test_bytecode_is_not_written_to_it(self):
        self.assertIn("name a file with -o", self.shown("compile", self.write("a.tween", SLIDE), "-o", "-"))


class LanguageServer(TweencTest):
    def test_it_follows_an_import_on_a_drive(self):
        self.write("größe/sizes.tween", "const wide = 8")
        uri = "file:///z%3A" + quote(f"{self.folder}/größe/a.tween")
        server = subprocess.Popen([TWEENC, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        watchdog = threading.Timer(PATIENCE, server.kill)
        self.addCleanup(watchdog.cancel)
        watchdog.start()

        def send(**message):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        def receive():
            length = int(server.stdout.readline().split(b":")[1])
            self.assertEqual(server.stdout.readline(), b"\r\n")
            return json.loads(server.stdout.read(length))

        with server:
            send(id=1, method="initialize", params={})
            self.assertIn("capabilities", receive()["result"])
            text = 'import "sizes.tween"\ntimeline t { set translateX size }'
            send(method="textDocument/didOpen", params={"textDocument": {"uri": uri, "text": text}})
            self.assertIn("'size'", receive()["params"]["diagnostics"][0]["message"])
            # As long as it was, and perhaps within the same second.
            os.replace(self.folder / self.write("draft", "const size = 8"), self.folder / "größe/sizes.tween")
            self.assertEqual(receive()["params"], {"uri": uri, "version": 0, "diagnostics": []})


if __name__ == "__main__":
    unittest.main()
