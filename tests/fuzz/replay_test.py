"""Gives each fuzzer some seeds, so that none falls out of step with Eka."""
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
        self.replay("glsl", SEEDS)

    def test_spirv(self):
        modules = [self.folder / "compute.spv"]
        _, source = (FOLDER / "seeds/own_extensions.glsl").read_text().split("\n", 1)
        self.call("glslangValidator", "-G", "--target-env", "spirv1.3", "--aml", "-o", modules[0],
                  self.write("seed.comp", source))
        self.replay("spirv", modules)

    def test_arb(self):
        self.replay("arb", [self.write("seed", "!!ARBfp1.0\nTEX result.color, fragment.color, texture[2], 2D;\nEND")])

    def test_binaries_and_the_cache(self):
        self.call(BUILD / "tests/fuzz/serialize_seeds", self.folder, *SEEDS)
        # Only a seed that links has a binary.
        binaries = [self.folder / seed.name for seed in SEEDS]
        self.replay("binary", binaries)
        for path in binaries:
            path.write_bytes(b"\0" + path.read_bytes() + b"\x20\x00\x01\x02")
        self.replay("cache", binaries)


if __name__ == "__main__":
    unittest.main()
