"""Unmodified programs."""
import re
import shutil
import unittest

from harness import BUILD, EKA, ROOT, EkaTest

VARIANT = "release" if BUILD.name == "build" else BUILD.name


class ProgramsTest(EkaTest):
    def test_glxinfo(self):
        output = self.eka("run", "glxinfo", "-l")
        self.assertIn("OpenGL renderer string: Eka", output)
        self.assertNotIn("Warning", output)

    def test_eglinfo(self):
        _, output = self.loaded_libraries("sh", "-c", f"{EKA} run eglinfo || true")
        for platform in ["X11", "Surfaceless"]:
            self.assertRegex(output, f"{platform} platform:\nEGL API version: 1.5\nEGL vendor string: Eka")

    def test_gears(self):
        for program in ["glxgears", "es2gears_x11"]:
            for options in [[], ["--standalone"]]:
                output = self.eka("run", *options, "timeout", "1", "stdbuf", "-oL", program, "-info", status=124,
                                  EKA_DEBUG="errors")
                self.assertRegex(output, "(GL_RENDERER|EGL_VENDOR) += Eka")
                self.assertNotIn("eka: ", output)

    def validate(self, command):
        output = self.call(*command, "--validate")
        self.assertRegex(output, "GL_RENDERER: +Eka")
        results = re.findall(r"Validation: (\w+)", output)
        self.assertEqual((results.count("Success"), results.count("Unknown"), len(results)), (27, 6, 33), output)

    def test_glmark2(self):
        self.validate([EKA, "run", "glmark2"])

    def test_glmark2_es2_from_a_moved_installation(self):
        self.call("scons", "--silent", "-C", ROOT, f"VARIANT={VARIANT}", "install", f"DESTDIR={self.folder}/staged",
                  "PREFIX=/usr")
        prefix = shutil.move(self.folder / "staged/usr", self.folder / "with space")
        self.assertEqual(sorted(path.name for path in prefix.glob("lib/*.so*")),
                         ["libEGL_eka.so.0", "libGLX_eka.so.0", "libeka.so.0"])

        self.validate([prefix / "bin/eka", "run", "glmark2-es2"])
        for options in [[], ["--standalone"]]:
            libraries, _ = self.loaded_libraries(prefix / "bin/eka", "run", *options, "glxinfo", "-B")
            self.assertIn(f"{prefix}/lib/eka/", libraries)
            self.assertNotIn(str(ROOT), libraries)


if __name__ == "__main__":
    unittest.main()
