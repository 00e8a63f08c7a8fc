"""`eka`, and its run, info and compile commands."""
import unittest

from harness import EkaTest

SHADER = "#version 100\nprecision mediump float;\nuniform int n;\nvoid main() { gl_FragColor = vec4(n * 3); }\n"


class CommandTest(EkaTest):
    def test_help_and_version(self):
        self.assertRegex(self.eka("--version"), r"^eka \d+\.\d+\.\d+\n$")
        for command in ["run", "info", "compile"]:
            self.assertIn(f"  {command} ", self.eka("--help"))
            self.assertIn(f"Usage: eka {command}", self.eka(command, "--help"))

    def test_misuse(self):
        self.assertIn('no command "fly"', self.eka("fly", status=2))
        self.assertIn("name a program", self.eka("run", status=2))
        self.assertIn('no driver "gpu"', self.eka("run", "--driver", "gpu", "true", status=2))
        self.assertIn('no device "toaster"', self.eka("run", "--device", "toaster", "true", status=2))

    def test_run_leaves_arguments_and_status_to_the_program(self):
        self.assertEqual(self.eka("run", "sh", "-c", 'echo "$1"; exit 7', "sh", "--standalone", status=7),
                         "--standalone\n")
        self.assertIn("cannot run no-such-program", self.eka("run", "no-such-program", status=127))

    def test_run_keeps_the_users_gbm_back_end(self):
        self.assertEqual(self.eka("run", "printenv", "GBM_BACKEND", GBM_BACKEND=None), "eka\n")
        self.assertEqual(self.eka("run", "printenv", "GBM_BACKEND", GBM_BACKEND="other"), "other\n")

    def test_info(self):
        output = self.eka("info", EKA_THREADS="3", DISPLAY=None)
        for pattern in [r"Renderer +Eka CPU", r"Threads +3\n", r"native_integers +yes", "gles2-float", "DRM devices"]:
            self.assertRegex(output, pattern)

    def test_info_lists_vulkan_devices(self):
        self.assertRegex(self.eka("info", DISPLAY=None), r"Vulkan devices.*\n(.*\n)*  \d+  llvmpipe")
        self.assertRegex(self.eka("info", VK_ICD_FILENAMES=self.folder / "none.json"), r"Vulkan devices.*\n  none\n")

    def test_compile_shows_what_the_device_receives(self):
        path = self.write("a.frag", "\ufeff" + SHADER.replace("\n", " // café\r\n"))
        self.assertIn("imul", self.eka("compile", path))
        self.assertNotIn("imul", self.eka("compile", "--device", "gles2-float", path))
        self.assertEqual(self.eka("compile", "--quiet", path), "")

    def test_compile_shows_errors(self):
        output = self.eka("compile", self.write("a.frag", SHADER.replace("n * 3", "m")), status=1)
        self.assertRegex(output, r"a\.frag.*\n0:4\(35\): error")
        self.assertIn("cannot read missing.vert", self.eka("compile", "missing.vert", status=2))


if __name__ == "__main__":
    unittest.main()
