"""What the Python tests share. tests/run.py puts this folder on their path."""
import contextlib
import os
import pathlib
import re
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parent.parent
BUILD = pathlib.Path(os.environ.get("EKA_TEST_BUILD", ROOT / "build"))
EKA = BUILD / "bin/eka"


@contextlib.contextmanager
def x_server(*options):
    """A server of the test's own, so that no other test's window covers its windows. Yields the display's name."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


class EkaTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def call(self, *command, status=0, **settings):
        """Returns all that the command printed. Each setting is a variable of its environment; None removes one."""
        environment = {**os.environ, "XDG_CONFIG_HOME": self.folder, **settings}
        done = subprocess.run(command, env={name: value for name, value in environment.items() if value is not None},
                              cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def eka(self, *arguments, **options):
        return self.call(EKA, *arguments, **options)

    def loaded_libraries(self, *command, **options):
        """Runs a command. Returns the libraries that its last program loaded, as one text, and what it printed."""
        output = self.call(*command, LD_DEBUG="files", LD_DEBUG_OUTPUT=self.folder / "loader", **options)
        lines = []
        for log in self.folder.glob("loader.*"):
            lines += re.findall(r"calling init: (.*)", log.read_text())
            log.unlink()
        return "\n".join(lines), output
