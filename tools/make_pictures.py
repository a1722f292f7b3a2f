#!/usr/bin/env python3
"""Draws the plots in docs/images with tweenc, and writes docs/gallery.md from the comments of the standard library."""
import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = "docs/images/pictures.tween"
DECLARATION = re.compile(r"((?:^//.*\n)+)(timeline|ease) (\w+)(.*?)(?: \{)?$", re.M)

GALLERY_HEAD = """<!-- Written by tools/make_pictures.py from stdlib/std. -->
# The standard library

Import a file, and its timelines can be played or `run` like your own. Every parameter but an entity has a default, and
a play may give any of them, lengths too.

```tween hit.tween
import "std/motion"

timeline hit {
  run shakeX(strength: 6)
  run flash(#ffe080, duration: 0.4s)
}
```

To watch one, with its arguments:

```console
$ tweenc preview hit.tween --timeline hop --arg height=80
```
"""


def eases(*curves: str) -> list[str]:
    return [f"--ease={curve}" for curve in curves]


def timeline(name: str, source: str = SOURCES) -> list[str]:
    return [source, "--timeline", name]


PLOTS = {
    "readme": ["examples/ball.tween"],
    "tutorial": ["examples/buttons.scene"],
    "keys": timeline("keyframes"),
    "via": timeline("arc"),
    "through": timeline("route"),
    "label": timeline("labelled"),
    **{name: [f"docs/images/{name}.scene"] for name in ("oklab", "take-over", "overlay", "fade", "retarget", "queue")},
    "spring": eases("spring(0)", "spring(0.4)", "spring(0.7)"),
    "linear": eases("linear(0, 0.8 20%, 0.6 45% 65%, 1)"),
    "css": eases("cssEase", "cssEaseIn", "cssEaseOut", "cssEaseInOut"),
    "back-elastic": eases("backIn", "backIn(4)", "elasticOut", "elasticOut(1.5, 0.5)"),
}
# For what would stand still if it began from the defaults.
FIRST_VALUES = {"release": ["--set=scaleXY=0.92"], "show": ["--set=alpha=0"]}
# For what needs a second entity.
SCENES = {"follow": "docs/images/follow.scene"}


def as_prose(comment: str) -> str:
    return re.sub(r"(?m)^// ?", "", comment).strip()


def documents(tweenc: str) -> Iterator[tuple[str, str]]:
    """Each file's path in docs/, and its text."""

    def plot(arguments: list[str]) -> str:
        return subprocess.run(
            [tweenc, "plot", *arguments, "-o", "-"], cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    for name, arguments in PLOTS.items():
        yield f"images/{name}.svg", plot(arguments)

    contents, sections = ["| File | Has |\n|---|---|"], []
    for module in ("ui", "motion", "springs", "juice", "eases"):
        path = f"stdlib/std/{module}.tween"
        source = (ROOT / path).read_text(encoding="utf-8")
        declarations = DECLARATION.findall(source)
        links = ", ".join(f"[{name}](#{name.lower()})" for _, _, name, _ in declarations)
        contents.append(f"| [std/{module}](#std{module}) | {links} |")
        sections += [f"## std/{module}", as_prose(source.partition("\n\n")[0])]
        for comment, kind, name, rest in declarations:
            picture = f"images/gallery/{name}.svg"
            subject = timeline(name, path) if kind == "timeline" else [path, *eases(name)]
            yield picture, plot([SCENES[name]] if name in SCENES else subject + FIRST_VALUES.get(name, []))
            sections += [f"### {name}", f"`{name}{rest}`", as_prose(comment), f"![The curves of {name}]({picture})"]
    yield "gallery.md", "\n\n".join([GALLERY_HEAD.rstrip(), "\n".join(contents), *sections]) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tweenc", type=Path, default=ROOT / "build" / "bin" / "tweenc")
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file is out of date")
    options = parser.parse_args()

    wanted = {ROOT / "docs" / name: text for name, text in documents(str(options.tweenc.resolve()))}
    stale = [path for path, text in wanted.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    stale += [path for path in (ROOT / "docs" / "images" / "gallery").glob("*") if path not in wanted]
    for path in stale:
        if options.check:
            print(f"{path.relative_to(ROOT)} is out of date: run tools/make_pictures.py", file=sys.stderr)
        elif path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wanted[path].encode())
        else:
            path.unlink()
    return 1 if options.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
