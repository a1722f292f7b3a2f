#!/usr/bin/env python3
"""Runs clang-tidy on the project's C++ files, with the flags of the build in build/.

Nearly all of a file's cost is in the headers that it includes, so the files of one folder and target are checked as one
text. If that does not compile, which may be no more than two files' local names clashing, it is split.
"""
import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
# From version 22 it passes over system headers, which makes it several times quicker.
CLANG_TIDY = os.environ.get("CLANG_TIDY") or shutil.which("clang-tidy-22") or "clang-tidy"


class Batch(NamedTuple):
    flags: tuple[str, ...]
    files: list[Path]


def sources(file: Path) -> list[Path]:
    """The files of a unit of a unity build, or else just the file."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', file.read_text(encoding="utf-8"))]


def batches(build: Path, wanted: list[Path], extra: list[str]) -> list[Batch]:
    """Largest first, so that the cores finish together."""
    groups: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        words = [word for word in shlex.split(entry["command"]) if not word.startswith("--param=")]  # GCC's alone.
        for file in sources(Path(entry["file"]).resolve()):
            if file.suffix != ".cpp" or file.is_relative_to(build) or not any(map(file.is_relative_to, wanted)):
                continue
            # A Highway kernel includes itself by name.
            alone = b"foreach_target.h" in file.read_bytes()
            groups[file if alone else file.parent, (*words[1:words.index("-o")], *extra)].append(file)
    found = [Batch(flags, files) for (_, flags), files in groups.items()]
    return sorted(found, key=lambda batch: -sum(file.stat().st_size for file in batch.files))


def findings(batch: Batch) -> str:
    flags, files = batch
    with tempfile.TemporaryDirectory() as folder:
        source = files[0]
        if len(files) > 1:
            # Pasted, not included: some checks look at the main file alone.
            source = Path(folder) / "batch.cpp"
            source.write_bytes(b"\n".join(file.read_bytes() for file in files))
        done = subprocess.run(
            [CLANG_TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source), "--", *flags]
            # Clang 22 finds a deprecated call within libstdc++ 12's stable_sort. The build still reports our own.
            + [f"-iquote{files[0].parent}", "-Wno-unknown-warning-option", "-Wno-deprecated-declarations"],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    if done.returncode == 0:
        return ""
    if len(files) == 1:
        return done.stdout or f"{source}: clang-tidy ended with status {done.returncode}\n"
    if done.stdout and "[clang-diagnostic-error]" not in done.stdout:
        places = [f"{file}:{line + 1}" for file in files for line in range(file.read_bytes().count(b"\n") + 1)]
        return re.sub(re.escape(str(source)) + r":(\d+)", lambda match: places[int(match[1]) - 1], done.stdout)
    half = len(files) // 2
    return findings(Batch(flags, files[:half])) + findings(Batch(flags, files[half:]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders; by default all")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--flags", type=shlex.split, default=[], help="those that the build's compiler adds by itself")
    options = parser.parse_args()

    work = batches(options.build.resolve(), [path.resolve() for path in options.paths], options.flags)
    if not work:
        parser.error("the build compiles none of these")
    clean = True
    with ThreadPoolExecutor(options.jobs) as pool:
        for text in pool.map(findings, work):
            print(text, end="", flush=True)
            clean = clean and not text
    print(f"clang-tidy: {sum(len(batch.files) for batch in work)} files, {'clean' if clean else 'with findings'}")
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
