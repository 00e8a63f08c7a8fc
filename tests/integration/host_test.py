"""Eka inside other people's programs. Most cases are in the client."""
import os
import subprocess
import sys
import unittest

from harness import BUILD, EkaTest

COMMA_LOCALE = '''LC_NUMERIC
decimal_point "<U002C>"
thousands_sep "<U002E>"
grouping 3
END LC_NUMERIC
'''
ASCII_CHARMAP = ("<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
                 + "".join(f"<U{code:04X}> /x{code:02x}\n" for code in range(128)) + "END CHARMAP\n")

# Unloads the library with a context current and work in flight, three times over.
UNLOADING = """
import _ctypes, ctypes
for blue in (10, 20, 30):
    gl = ctypes.CDLL("libOSMesa.so.8")
    gl.OSMesaCreateContext.restype = ctypes.c_void_p
    gl.glGetString.restype = ctypes.c_char_p
    pixels = (ctypes.c_ubyte * (4 * 256 * 256))()
    assert gl.OSMesaMakeCurrent(ctypes.c_void_p(gl.OSMesaCreateContext(0x1908, None)), pixels, 0x1401, 256, 256)
    gl.glColor3ub(0, 0, blue)
    gl.glRecti(-1, -1, 1, 1)
    gl.glFinish()
    print(gl.glGetString(0x1F01).decode()[:3], pixels[2])
    gl.glRecti(-1, -1, 1, 1)
    gl.glFlush()
    _ctypes.dlclose(gl._handle)
    globals()[f"kept{blue}"] = pixels
"""


class HostTest(EkaTest):
    def run_cases(self, pattern, *wrapper, **settings):
        output = self.eka("run", *wrapper, BUILD / "tests/integration/host_client", pattern, DISPLAY=None,
                          EKA_CACHE="0", **settings)
        self.assertRegex(output, r"PASSED  \] [1-9]")

    def run_client(self, threads):
        # It warns of each category that the definition lacks, and so fails, but it writes the one that is there.
        subprocess.run(["localedef", "-c", "-f", self.write("charmap", ASCII_CHARMAP), "-i",
                        self.write("definition", COMMA_LOCALE), self.folder / "comma"], capture_output=True)
        self.run_cases("host_*", EKA_THREADS=threads, EKA_RESET_SECONDS="1", LOCPATH=self.folder, LC_ALL=None,
                       LC_NUMERIC="comma")

    def test_with_one_thread(self):
        self.run_client("1")

    def test_with_several_threads(self):
        self.run_client("4")

    def test_a_process_that_is_bound_to_one_core(self):
        self.run_cases("one_core_*", "taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), EKA_THREADS=None)

    def test_cycles_of_contexts(self):
        self.run_cases("cycles_of_contexts", EKA_THREADS="1")

    def test_cycles_of_programs(self):
        self.run_cases("cycles_of_programs", EKA_THREADS="2")

    def test_unloading(self):
        output = self.eka("run", sys.executable, "-c", UNLOADING, DISPLAY=None, EKA_THREADS="4")
        self.assertEqual(output, "Eka 10\nEka 20\nEka 30\n")


if __name__ == "__main__":
    unittest.main()
