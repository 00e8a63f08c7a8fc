"""How the Vulkan driver starts, and what it says when it cannot."""
import unittest

from harness import EKA, EkaTest


class StartTest(EkaTest):
    def test_lavapipe_gets_the_highest_versions(self):
        for api, version in [("gl", "4.6"), ("gles2", "ES 3.2")]:
            output = self.eka("run", "--driver", "vulkan", "wflinfo", "-p", "surfaceless_egl", "-a", api,
                              EKA_GPU="llvmpipe")
            self.assertIn("renderer string: Eka Vulkan (llvmpipe", output)
            self.assertRegex(output, f"version string: (OpenGL )?{version}")

    def test_without_a_vulkan_driver_there_is_a_message_and_no_context(self):
        output = self.eka("info", status=2, EKA_DRIVER="vulkan", VK_ICD_FILENAMES=self.folder / "none.json")
        self.assertIn("no Vulkan driver is installed", output)
        self.assertNotIn("CPU (", output)

    def test_an_unknown_gpu_gets_the_list_of_devices(self):
        output = self.eka("info", status=2, EKA_DRIVER="vulkan", EKA_GPU="none such")
        self.assertRegex(output, r'matches "none such".*\n(.*\n)*.*\d: llvmpipe')

    def test_hidden_features_are_absent_and_unknown_names_get_a_message(self):
        output = self.eka("run", "--driver", "vulkan", "wflinfo", "-p", "surfaceless_egl", "-a", "gl", "-v",
                          EKA_GPU="llvmpipe", EKA_GPU_WITHOUT="shaderFloat64, VK_EXT_shader_stencil_export,logicOps")
        self.assertIn("version string: 3.3", output)
        self.assertIn("GL_ARB_sync", output)
        self.assertNotIn("GL_ARB_shader_stencil_export", output)
        self.assertEqual(output.count("ignoring"), output.count("ignoring logicOps in EKA_GPU_WITHOUT"))
        self.assertIn("ignoring logicOps", output)

    def test_the_cpu_driver_does_not_load_vulkan(self):
        libraries, output = self.loaded_libraries(EKA, "run", "wflinfo", "-p", "surfaceless_egl", "-a", "gl")
        self.assertIn("Eka CPU", output)
        self.assertNotIn("libvulkan", libraries)


if __name__ == "__main__":
    unittest.main()
