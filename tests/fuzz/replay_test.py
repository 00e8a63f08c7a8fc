"""Gives each fuzzer its own seeds, and the inputs that were once its findings."""
import unittest

from harness import BUILD, ROOT, EkaTest

FOLDER = ROOT / "tests/fuzz"
SEEDS = sorted(FOLDER.glob("seeds/*.glsl"))


class ReplayTest(EkaTest):
    def replay(self, target, inputs):
        self.assertTrue(inputs)
        output = self.call(BUILD / f"tests/fuzz/{target}_fuzzer", *inputs)
        self.assertEqual(output.count("Executed "), len(inputs))

    def test_glsl(self):
        self.replay("glsl", [*SEEDS, *FOLDER.glob("findings/*.glsl")])

    def test_spirv(self):
        modules = [self.folder / "compute.spv"]
        _, source = (FOLDER / "seeds/own_extensions.glsl").read_text().split("\n", 1)
        self.call("glslangValidator", "-G", "--target-env", "spirv1.3", "--aml", "-o", modules[0],
                  self.write("seed.comp", source))
        for path in FOLDER.glob("findings/*.spvasm"):
            modules.append(self.folder / path.stem)
            self.call("spirv-as", "--preserve-numeric-ids", "--target-env", "spv1.3", "-o", modules[-1], path)
        self.replay("spirv", modules)

    def test_binaries(self):
        self.call(BUILD / "tests/fuzz/serialize_seeds", self.folder, *SEEDS)
        self.replay("binary", [self.folder / seed.name for seed in SEEDS])


if __name__ == "__main__":
    unittest.main()
