"""The examples in C++. They are built beside tweenc."""
import subprocess
import unittest
from pathlib import Path

from harness import PATIENCE, TWEENC


def lines_of(name):
    program = Path(TWEENC).with_stem(f"tween-example-{name}")
    done = subprocess.run([program], stdout=subprocess.PIPE, text=True, timeout=PATIENCE, check=True)
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


class Programs(unittest.TestCase):
    def test_first_fades_a_variable(self):
        self.assertEqual(lines_of("first"), ["0.56", "0.25", "0.06", "0.00"])

    def test_embed_moves_two_sprites_in_turn(self):
        self.assertEqual(
            lines_of("embed"),
            [
                "0.25s ( 87.5, 43.8) alpha 1.0 ( 0.0, 0.0) alpha 1.0",
                "0.50s (150.0, 75.0) alpha 1.0 ( 0.0, 0.0) alpha 1.0",
                "0.75s (187.5, 93.8) alpha 0.5 ( 0.0, 0.0) alpha 1.0",
                "1.00s (200.0, 100.0) alpha 0.0 ( 0.0, 0.0) alpha 1.0",
                "1.25s (200.0, 100.0) alpha 0.0 (150.0, 75.0) alpha 1.0",
                "1.50s (200.0, 100.0) alpha 0.0 (200.0, 100.0) alpha 0.0",
            ],
        )

    def test_immediate_holds_input_back_until_the_chain_is_complete(self):
        self.assertEqual(
            lines_of("immediate"),
            [
                "0.0s part 1 x 100.0 y 0.0 rotation 0.00",
                "0.5s part 1 x 241.4 y 0.0 rotation 0.00",
                "1.0s part 2 x 300.0 y 0.0 rotation 0.00",
                "1.5s part 2 x 158.6 y 0.0 rotation 0.00",
                "2.0s part 3 x 100.0 y 0.0 rotation 0.00",
                "2.5s part 3 x 170.7 y 56.6 rotation 4.44",
                "3.0s part 3 x 200.0 y 80.0 rotation 6.28",
                "3.5s input x 210.0 y 80.0 rotation 6.28",
                "4.0s input x 220.0 y 80.0 rotation 6.28",
            ],
        )

    def test_rollback_catches_up_and_plays_no_sound_twice(self):
        self.assertEqual(
            lines_of("rollback"),
            [
                "sound at 0.200s: footstep",
                "sound at 0.400s: footstep",
                "frame 28: the leap of frame 20 arrives; rolling back",
                "sound at 0.583s: apex",
                "sound at 0.600s: footstep",
                "sound at 0.800s: footstep",
                "frame 48: (80.00, -14.93), the same as with no lag",
            ],
        )


if __name__ == "__main__":
    unittest.main()
