"""EGL, GLX and OSMesa, through libglvnd and through Eka's own libraries. The cases are in the clients."""
import subprocess
import time
import unittest

from harness import BUILD, EKA, EkaTest, x_server

CLIENTS = BUILD / "tests/integration"


class WindowSystemTest(EkaTest):
    def run_client(self, name, *run_options, server_options=()):
        with x_server(*server_options) as display:
            libraries, _ = self.loaded_libraries(EKA, "run", *run_options, CLIENTS / f"{name}_client", DISPLAY=display)
        self.assertEqual("libGLdispatch" in libraries, "--standalone" not in run_options)

    def test_egl(self):
        self.run_client("egl")

    def test_egl_standalone(self):
        self.run_client("egl", "--standalone")

    def test_egl_without_a_server(self):
        self.eka("run", CLIENTS / "egl_client", DISPLAY=None)

    def test_gbm(self):
        self.eka("run", CLIENTS / "gbm_client", DISPLAY=None)

    def test_gbm_standalone(self):
        self.eka("run", "--standalone", CLIENTS / "gbm_client", DISPLAY=None)

    def test_glx(self):
        self.run_client("glx")

    def test_glx_standalone(self):
        self.run_client("glx", "--standalone")

    def test_glx_without_shared_memory(self):
        self.run_client("glx", server_options=["-extension", "MIT-SHM"])

    def test_glx_on_a_server_without_glx(self):
        self.run_client("glx", "--standalone", server_options=["-extension", "GLX"])

    def test_osmesa(self):
        self.eka("run", CLIENTS / "osmesa_client", DISPLAY=None)

    def test_headless_program_loads_no_window_system(self):
        libraries, output = self.loaded_libraries(EKA, "run", BUILD / "examples/torus", "torus.png", DISPLAY=None)
        self.assertRegex(output, "^Eka ")
        self.assertNotRegex(libraries, "libX11|libxcb|libwayland|libexpat|libdrm|mesa")
        self.assertGreater((self.folder / "torus.png").stat().st_size, 50000)

    def test_mesa_cannot_be_chosen(self):
        output = self.eka("run", "env", "__GLX_VENDOR_LIBRARY_NAME=misspelt", "glxinfo", "-B")
        self.assertIn("OpenGL renderer string: Eka", output)

    def test_wayland(self):
        settings = {"XDG_RUNTIME_DIR": self.folder, "WAYLAND_DISPLAY": "socket", "DISPLAY": None}
        command = ["weston", "--backend=headless-backend.so", "--use-pixman", "--socket=socket", "--no-config"]
        compositor = self.enterContext(subprocess.Popen(command, env={"XDG_RUNTIME_DIR": self.folder},
                                                        stderr=subprocess.DEVNULL))
        self.addCleanup(compositor.terminate)
        while not (self.folder / "socket").exists() and compositor.poll() is None:
            time.sleep(0.05)

        libraries, protocol = self.loaded_libraries(EKA, "run", "timeout", "2", "weston-simple-egl", status=124,
                                                    WAYLAND_DEBUG="1", **settings)
        self.assertIn("libeka.so.0", libraries)
        self.assertGreater(protocol.count(".attach(wl_buffer"), 5)


if __name__ == "__main__":
    unittest.main()
