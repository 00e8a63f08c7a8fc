"""The libraries are small, and bring nothing into a process that could clash with what it has."""
import re
import unittest

from harness import BUILD, EkaTest

LIBRARIES = sorted(path for path in BUILD.glob("lib/**/*.so*") if not path.is_symlink())
# The last three are the ways in that libglvnd and libgbm look for.
GL_FAMILY = r"(gl|egl|OSMesa)[A-Z]\w*|__egl_Main|__glx_Main|gbmint_get_backend"
ALLOWED_NEEDS = r"lib(eka|c|m|z|GLX)\.so\.\d|ld-linux.*"


@unittest.skipUnless(BUILD.name == "build", "the other variants are not shipped")
class LibrariesTest(EkaTest):
    def test_stripped_they_total_under_six_megabytes(self):
        self.assertGreaterEqual(len(LIBRARIES), 10)
        for library in LIBRARIES:
            self.call("strip", "--strip-unneeded", "-o", library.name, library)
        self.assertLess(sum(path.stat().st_size for path in self.folder.iterdir()), 6_000_000)

    def test_they_need_only_the_c_library_and_zlib(self):
        for library in LIBRARIES:
            for needed in re.findall(r"\(NEEDED\).*\[(.*)\]", self.call("readelf", "--dynamic", library)):
                self.assertRegex(needed, f"^({ALLOWED_NEEDS})$", library.name)

    def test_they_export_only_the_gl_family(self):
        for library in LIBRARIES:
            symbols = self.call("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
            allowed = r"eka_\w+" if library.name == "libeka.so.0" else GL_FAMILY
            self.assertTrue(symbols, library.name)
            self.assertEqual([symbol for symbol in symbols if not re.fullmatch(allowed, symbol)], [], library.name)


if __name__ == "__main__":
    unittest.main()
