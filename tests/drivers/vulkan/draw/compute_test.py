"""The tests of tests/gl/compute on lavapipe, under the validation layer, in subgroups unlike the CPU driver's."""
import unittest

from harness import BUILD, EkaTest

SETTINGS = {
    "EKA_TEST_VULKAN": "1",
    "EKA_GPU": "llvmpipe",
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    # The second front end would only repeat the driver's work.
    "GLSLANG": None,
    # The layer and lavapipe have leaks of their own.
    "ASAN_OPTIONS": "detect_leaks=0",
}


class ComputeTest(EkaTest):
    def check(self, name, **settings):
        libraries, output = self.loaded_libraries(BUILD / f"tests/gl/compute/{name}_test", **SETTINGS, **settings)
        self.assertIn("libVkLayer_khronos_validation", libraries)
        self.assertNotIn("Validation", output)
        self.assertNotIn("eka: ", output)

    def test_subgroups_that_are_parts_of_wider_ones(self):
        self.check("subgroup", EKA_GPU_WITHOUT="wideSubgroups")

    def test_matrices_in_subgroups_of_16(self):
        self.check("cooperative_matrix", LP_NATIVE_VECTOR_WIDTH="512")

    def test_narrow_arithmetic(self):
        self.check("narrow_arithmetic")


if __name__ == "__main__":
    unittest.main()
