"""tweenc import as a command. What it makes of a model is tested in import_test.cpp."""
import json
import struct
import unittest

from harness import TweencTest, column


class Import(TweencTest):
    def setUp(self):
        """A model in a folder of its own: Up lifts the node by 2 in a second, and Down lowers it and moves weights."""
        super().setUp()
        self.write("mödels/keys.bin", struct.pack("<14f", 0, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -2, 0))
        accessors = [(0, "SCALAR"), (8, "VEC3"), (32, "VEC3")]
        model = {
            "asset": {"version": "2.0"},
            "nodes": [{"name": "Left hip"}],
            "images": [{"uri": "absent.png"}],
            "buffers": [{"uri": "keys.bin", "byteLength": 56}],
            "bufferViews": [{"buffer": 0, "byteLength": 56}],
            "accessors": [dict(bufferView=0, byteOffset=b, componentType=5126, count=2, type=t) for b, t in accessors],
            "animations": [self.animation("Up", translation=1), self.animation("Down", translation=2, weights=0)],
        }
        self.model = self.write("mödels/hero.gltf", json.dumps(model))

    @staticmethod
    def animation(name, **outputs):
        return {
            "name": name,
            "channels": [{"sampler": i, "target": {"node": 0, "path": path}} for i, path in enumerate(outputs)],
            "samplers": [{"input": 0, "output": output} for output in outputs.values()],
        }

    def test_writes_tidy_source_that_plays(self):
        self.assertEqual(self.tweenc("import", self.model, "--rig", "-o", "hero.tween").stderr, "")
        self.tweenc("fmt", "--check", "hero.tween")
        output = self.simulate("hero.tween", "--timeline", "Down", "--at", "0.25")
        self.assertEqual(column(output, "Morph.w0", "Left_hip"), [0.25])
        output = self.simulate("hero.tween", "--timeline", "Up", "--at", "0.25,3")
        self.assertEqual(column(output, "Transform3D.y", "Left_hip"), [0.5, 2])

    def test_the_map_leads_back_to_the_model(self):
        self.tweenc("import", self.model, "--timeline", "Down", "--map", "hero.json")
        self.assertEqual(
            json.loads(self.read("hero.json")),
            {
                "parameters": [{"name": "Left_hip", "node": 0, "original": "Left hip"}],
                "timelines": [{"name": "Down", "animation": 1, "original": "Down"}],
            },
        )
        self.assertRefused(["import", self.model, "--map", self.model], 2, "hero.gltf")
        self.assertRefused(["import", self.model, "--map", "same", "-o", "./same"], 2, "--map")

    def test_no_file_of_the_model_is_overwritten(self):
        model = json.loads(self.read(self.model))
        model["buffers"].append({"uri": "the%20mesh.bin", "byteLength": 4})
        model["images"] += [{"uri": "caf%E9.png"}, {"bufferView": 0}, {"uri": "skin.png"}]
        self.write(self.model, json.dumps(model))
        unread = [self.write(f"mödels/{name}", "kept") for name in ("the mesh.bin", "skin.png")]
        for name in ("mödels/keys.bin", *unread):
            before = (self.folder / name).read_bytes()
            self.assertRefused(["import", self.model, "-o", name, "--map", "hero.json"], 2, "overwrite", name)
            self.assertRefused(["import", self.model, "--map", name], 2, "overwrite", name)
            self.assertEqual((self.folder / name).read_bytes(), before)
        self.assertFalse((self.folder / "hero.json").exists())

    def test_a_tolerance_is_reported_with_the_size(self):
        source = self.write("wave.tween", "timeline t { keys alpha { 0s: 0, 1s: 0.51, 2s: 1 } }")
        done = self.tweenc("compile", source, "--tolerance", "0.1")
        size = (self.folder / "wave.twb").stat().st_size
        self.assertRegex(done.stderr, rf"{size} bytes, worst error 0\.01")
        shares = json.loads(self.tweenc("inspect", "wave.twb", "--json").stdout)["bytesOf"]
        self.assertEqual(sum(shares.values()), size)
        self.assertGreater(shares["keys"], 0)
        for wrong in ("-1", "nan", "fine"):
            self.assertRefused(["compile", source, f"--tolerance={wrong}"], 2, "--tolerance")
        self.assertRefused(["compile", "wave.twb", "-o", "again.twb", "--tolerance", "1"], 2, "source")

    def test_clips_crossfade(self):
        self.tweenc("import", self.model, "-o", "hero.tween")
        scene = 'load "hero.tween"\n0s play Up(hip) on hero\n0s play Down(hip) on hero fade 1s\n'
        output = self.simulate(self.write("hero.scene", scene), "--at", "0.25")
        self.assertEqual(column(output, "Transform3D.y", "hip"), [0.75 * 0.5 + 0.25 * -0.5])

    def test_prints_the_chosen_timelines(self):
        done = self.tweenc("import", self.model, "--timeline", "Up")
        self.assertIn("timeline Up(", done.stdout)
        self.assertNotIn("Down", done.stdout + done.stderr)
        self.assertRefused(["import", self.model, "--timeline", "Run"], 1, "'Run'", "Up, Down")

    def test_a_damaged_model_leaves_the_old_output(self):
        self.write("mödels/keys.bin", b"short")
        self.assertRefused(["import", self.model, "-o", self.write("hero.tween", "old")], 1, "keys.bin", "56 bytes")
        self.assertEqual(self.read("hero.tween"), "old")

    def test_does_not_write_over_the_model(self):
        self.assertRefused(["import", self.model, "-o", self.model], 2, "hero.gltf")


if __name__ == "__main__":
    unittest.main()
