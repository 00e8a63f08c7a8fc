"""A picture has the same bits at every thread count, in the interpreter, and with every fragment shaded."""
import unittest

from harness import BUILD, EkaTest

SETTINGS = [{"EKA_THREADS": "2"}, {"EKA_THREADS": "7"}, {"EKA_DEBUG": "interp"}, {"EKA_DEBUG": "nodefer"}]


class SamePixelsTest(EkaTest):
    def render(self, workload, **settings):
        output = self.eka("run", BUILD / "tests/bench/bench", workload, "0", "picture.ppm", "403", "227", **settings)
        self.assertIn("renderer Eka", output)
        return (self.folder / "picture.ppm").read_bytes()

    def check(self, workload):
        expected = self.render(workload, EKA_THREADS="1")
        self.assertGreater(len(set(expected)), 64)
        for settings in SETTINGS:
            self.assertTrue(self.render(workload, **settings) == expected, settings)

    def test_blended_layers(self):
        self.check("blend")

    def test_textures(self):
        self.check("texture")

    def test_mipmaps(self):
        self.check("trilinear")

    def test_divergent_loop(self):
        self.check("loop")

    def test_tiny_triangles(self):
        self.check("triangles")

    def test_costly_shader(self):
        self.check("pbr")

    def test_several_samples(self):
        self.check("pbr-msaa")

    def test_shadow_map(self):
        self.check("shadow")

    def test_small_draws(self):
        self.check("draws")

    def test_fixed_function(self):
        self.check("lists")


if __name__ == "__main__":
    unittest.main()
