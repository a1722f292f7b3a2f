"""Shared by the tests that drive tweenc as a user would. CTest sets TWEENC; by hand it is build/bin/tweenc."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TWEENC = os.environ.get("TWEENC", str(ROOT / "build" / "bin" / "tweenc"))
PATIENCE = 120  # Seconds after which something counts as hung.

# Under Wine the tests run on POSIX, and tweenc does not.
posix_only = unittest.skipUnless(os.name == "posix" and os.environ.get("TWEENC_SYSTEM") != "Windows", "needs POSIX")


class TweencTest(unittest.TestCase):
    """Runs each test in an empty folder of its own."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def tweenc(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "encoding": "utf-8", **options}
        done = subprocess.run(
            [TWEENC, *map(str, arguments)], cwd=self.folder, stderr=subprocess.PIPE, timeout=PATIENCE, **options
        )
        self.assertEqual(done.returncode, status, f"tweenc {' '.join(map(str, arguments))}\n{done.stderr}")
        return done

    def simulate(self, *arguments, **options):
        return json.loads(self.tweenc("simulate", *arguments, "--format", "json", **options).stdout)

    def assertRefused(self, arguments, status, *words):
        """Nothing is printed but an error that has all the words."""
        done = self.tweenc(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        for word in ("error: ", *words):
            self.assertIn(word, done.stderr)


def column(output, field, entity="e0"):
    return [frame["entities"][entity][field] for frame in output["frames"]]


def times(output):
    return [frame["time"] for frame in output["frames"]]


def for_each(test_class, cases, check):
    """Gives the class a test for each name and case, so that each passes or fails by itself."""
    assert cases, f"{test_class.__name__} has no cases"
    for name, case in cases.items():
        setattr(test_class, f"test_{name}", lambda self, case=case: check(self, case))


def files(folder, pattern):
    return {
        path.relative_to(folder).with_suffix("").as_posix().replace("/", "_"): path
        for path in sorted(folder.glob(pattern))
    }
