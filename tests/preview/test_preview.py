"""The preview's page in a real browser, and the eases of CSS against that browser's own."""
import json
import queue
import random
import subprocess
import threading
import unittest

from chromium import Chromium
from harness import PATIENCE, ROOT, TWEENC, TweencTest, column

SOURCE = """timeline t {
  to translateX 200 over 1s
  step emit turn
  to rotation 90deg over 1s
  to color #ff000000 over 1s
}
"""
browser = None


def setUpModule():
    global browser
    browser = Chromium()
    unittest.addModuleCleanup(browser.close)


def text(selector):
    return browser.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")


def clock():
    return float(text("#time").rstrip("s"))


def gauges():
    bars = "[...document.querySelectorAll('#stage .track')]"
    return browser.evaluate(f"{bars}.map((bar) => bar.previousSibling.textContent)")


def pose(entity="e0"):
    """Its x on the stage, its angle in degrees, its opacity and its colour."""
    return browser.evaluate(
        f"""(() => {{
        const group = document.querySelector('[data-entity={entity}]'), body = group.querySelector('.body');
        const {{ opacity, fill }} = getComputedStyle(body);
        return [group.transform.baseVal[0].matrix.e, Math.round(body.transform.baseVal[0].angle), +opacity, fill];
    }})()"""
    )


class Preview(TweencTest):
    def open(self, path, *options, fragment="#time=0"):
        self.tweenc("preview", path, "-o", "page.html", *options)
        browser.open("about:blank")
        browser.open((self.folder / "page.html").as_uri() + fragment)

    def tearDown(self):
        self.assertEqual(browser.errors, [])

    def test_it_needs_no_other_file_and_plays_by_itself(self):
        self.open(self.write("a.tween", SOURCE), fragment="")
        browser.wait_for("+document.querySelector('#scrub').value > 0.2")
        self.assertEqual(
            [url for url in browser.requests if not url.startswith("data:")], [(self.folder / "page.html").as_uri()]
        )

    def test_the_stage_and_the_values_show_what_the_vm_gave(self):
        self.open(self.write("a.tween", SOURCE), fragment="#time=1.5")
        self.assertEqual(pose(), [200, 45, 0.5, "rgb(255, 128, 128)"])
        self.assertEqual(text("#values").split()[:3], ["e0", "Transform.x", "200.000"])

    def test_play_and_pause(self):
        self.open(self.write("a.tween", SOURCE), "--speed", "0.01")
        self.assertEqual((text("#play"), clock()), ("Play", 0))
        browser.click("#play")
        browser.wait_for("+document.querySelector('#scrub').value > 0.1")
        browser.click("#play")
        paused = clock()
        browser.evaluate("requestAnimationFrame(() => requestAnimationFrame(() => window.later = true))")
        browser.wait_for("window.later")
        self.assertEqual((text("#play"), clock()), ("Play", paused))

    def test_a_negative_speed_runs_back_to_the_start(self):
        self.open(self.write("a.tween", SOURCE), fragment="#time=0.3&speed=-1")
        browser.click("#loop")
        browser.click("#play")
        browser.wait_for("document.querySelector('#play').innerText == 'Play'")
        self.assertEqual((clock(), pose()[0]), (0, 0))

    def test_the_slider_the_curves_the_keys_and_the_events_all_scrub(self):
        self.open(self.write("a.tween", SOURCE))
        browser.click("#scrub")
        self.assertAlmostEqual(clock(), 1, delta=0.02)
        browser.click("#chart .panel", across=0.25)
        self.assertAlmostEqual(clock(), 0.5, delta=0.01)
        self.assertAlmostEqual(pose()[0], 100, delta=2)
        panel = browser.box("#chart .panel")
        self.assertAlmostEqual(browser.box("#playhead")["x"], panel["x"] + panel["width"] / 4, delta=2)
        browser.click("#events button")
        self.assertEqual((clock(), text("#events .passed").split()), (1, ["1.000s", "turn", "e0"]))
        browser.press("ArrowLeft")
        self.assertEqual((clock(), browser.evaluate("document.querySelector('.passed')")), (0.983, None))

    def test_a_crowd_is_spread_out_until_that_is_switched_off(self):
        self.open(self.write("a.tween", SOURCE), "--entities", "3")

        def places():
            return {(box["x"], box["y"]) for box in (browser.box(f"[data-entity=e{k}] .body") for k in range(3))}

        self.assertEqual(len(places()), 3)
        browser.click("#spread")
        self.assertEqual(len(places()), 1)

    def test_every_example_stays_on_its_stage(self):
        for path in sorted((ROOT / "examples").glob("*.scene")):
            with self.subTest(path.name):
                self.open(path, fragment="#time=1")
                stage = browser.box("#stage")
                boxes = browser.evaluate(
                    "[...document.querySelectorAll('[data-entity]')].map((e) => e.getBoundingClientRect().toJSON())"
                )
                shown = [box for box in boxes if box["width"]]
                self.assertTrue(shown)
                for box in shown:
                    self.assertTrue(
                        stage["left"] <= box["left"]
                        and box["right"] <= stage["right"]
                        and stage["top"] <= box["top"]
                        and box["bottom"] <= stage["bottom"],
                        box,
                    )
                self.assertEqual(browser.errors, [])

    def test_a_narrow_window_needs_no_scrolling_sideways(self):
        self.addCleanup(browser.resize, 1360, 760)
        browser.resize(380, 700)
        self.open(self.write("a.tween", SOURCE))
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 380)

    def test_fields_that_the_stage_has_no_room_for_are_named(self):
        def preview(count):
            fields = "abcdefgh"[:count]
            tweens = "".join(f"to Stats.{field} 1 over 1s\n" for field in fields)
            self.open(self.write("a.tween", f"component Stats {{ {', '.join(fields)} }}\ntimeline t {{\n{tweens}}}"))
            self.assertEqual(gauges(), [f"Stats.{field}" for field in "abcdef"])
            return self.tweenc("preview", "a.tween").stderr

        self.assertEqual((preview(6), text("#note")), ("", ""))
        self.assertRegex(preview(8), r"warning: .* leaves out 'Stats.g', 'Stats.h';")
        self.assertIn("leaves out 'Stats.g', 'Stats.h';", text("#note"))

    def test_a_cube_shows_the_fields_of_a_tile_as_gauges(self):
        self.open(self.write("a.tween", "timeline t { to Transform3D.z 1 over 1s; to translateX 5 over 1s }"))
        self.assertEqual(gauges(), ["Transform.x"])

    def test_values_that_are_not_listed_are_counted(self):
        self.open(self.write("a.tween", SOURCE), "--entities", "40")  # Of six fields each.
        self.assertIn("and 40 more", text("#values"))

    def test_a_name_stays_text(self):
        name = "<script>throw 1<!--{{data}}&amp;"
        self.write("a.tween", SOURCE)
        self.open(self.write(f"{name}.scene", 'load "a.tween"\n0s play t on e'))
        self.assertEqual(text("h1"), name)

    def test_watch_follows_saves_of_an_import_and_outlives_an_error(self):
        self.write("a.tween", 'import "far.tween"\ntimeline t { to translateX far over 1s }')
        self.write("far.tween", "const far = 100")
        watcher = subprocess.Popen(
            [TWEENC, "preview", "a.tween", "--watch"], cwd=self.folder, stderr=subprocess.PIPE, text=True
        )
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: [lines.put(line) for line in watcher.stderr])
        reader.start()
        for cleanup in (watcher.stderr.close, reader.join, watcher.wait, watcher.kill):
            self.addCleanup(cleanup)

        def wait_for_line(words):
            while words not in lines.get(timeout=PATIENCE):
                pass

        wait_for_line("wrote a.html")
        browser.open((self.folder / "a.html").as_uri() + "#time=0")
        browser.click("#chart .panel", across=0.99)
        time = clock()
        page = self.read("a.html")

        self.write("far.tween", "const far = ")
        wait_for_line("far.tween:1:")
        wait_for_line("a.html is unchanged")
        self.assertEqual(self.read("a.html"), page)

        (self.folder / self.write("draft", "const far = 3000")).replace(self.folder / "far.tween")
        browser.wait_for("document.querySelector('[data-entity]').transform.baseVal[0].matrix.e > 2900")
        self.assertEqual((clock(), text("#play")), (time, "Play"))


class CssEases(TweencTest):
    # Of 97, which is prime, so that none lies on the edge of a step.
    MOMENTS = [k / 97 for k in range(1, 97)]

    def check(self, pairs, tolerance):
        self.write("a.tween", "timeline t(curve: ease) { to translateX 1 over 97s curve }")
        for ours, theirs in pairs:
            with self.subTest(ours):
                got = column(self.simulate("a.tween", "--arg", f"curve={ours}", "--fps", "1"), "Transform.x")[1:-1]
                wanted = browser.evaluate(
                    f"""{self.MOMENTS}.map((time) => {{
                    const effect = new KeyframeEffect(null, null, {{duration: 1000, easing: '{theirs}'}});
                    new Animation(effect).currentTime = time * 1000;
                    return effect.getComputedTiming().progress;
                }})"""
                )
                self.assertEqual(len(got), len(wanted))
                self.assertLessEqual(max(abs(a - b) for a, b in zip(got, wanted)), tolerance)

    def test_bezier(self):
        generator = random.Random(6)
        points = [(0, 0, 1, 1), (1, 0, 0, 1), (0, 1, 1, 0), (0, 2, 0, -1), (1, -1, 1, 2)] + [
            tuple(round(generator.uniform(*span), 3) for span in [(0, 1), (-1, 2)] * 2) for _ in range(20)
        ]
        self.check([(f"bezier{point}", f"cubic-bezier{point}") for point in points], 1e-5)

    def test_the_names(self):
        self.check(
            [
                ("cssEase", "ease"),
                ("cssEaseIn", "ease-in"),
                ("cssEaseOut", "ease-out"),
                ("cssEaseInOut", "ease-in-out"),
            ],
            1e-5,
        )

    def test_steps(self):
        self.check(
            [(f"steps({count})", f"steps({count}, jump-end)") for count in (1, 2, 5, 60)]
            + [(f"steps({count}, jumpNone)", f"steps({count}, jump-none)") for count in (2, 5, 60)],
            2e-6,
        )

    def test_linear(self):
        stops = [
            "0, 1",
            "0, 0.25, 1",
            "0, 0.25 75%, 1",
            "0, 0.5 25% 75%, 1",
            "0, 1.2 30%, 0.9, 1.05, 1",
            "0, 0.2 50%, 0.8 50%, 1",
            "0, 0.6 60%, 0.3 20%, 1",
            "0 20%, 1 80%",
            "0, -0.3, 0.1, 0.4 90%, 0.7, 1",
        ]
        self.check([(f"linear({text})",) * 2 for text in stops], 2e-6)


if __name__ == "__main__":
    unittest.main()
