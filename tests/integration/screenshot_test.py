"""`eka run --screenshot`."""
import struct
import unittest
import zlib

from harness import BUILD, EkaTest

FRAMES = BUILD / "tests/integration/frames_client"


def first_pixel(path):
    """The top left pixel, which every PNG filter leaves as it is; and the picture's size."""
    data = path.read_bytes()
    start = data.index(b"IDAT") + 4
    return tuple(zlib.decompressobj().decompress(data[start:], 4)[1:]), struct.unpack(">II", data[16:24])


class ScreenshotTest(EkaTest):
    def test_saves_the_chosen_frame_and_ends_the_program(self):
        self.eka("run", "--screenshot", "frame.png", "--frame", "7", FRAMES, DISPLAY=None)
        self.assertEqual(first_pixel(self.folder / "frame.png"), ((0, 0, 7), (24, 16)))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["frame.png"])

    def test_a_program_that_ends_too_soon(self):
        kept = self.write("frame.png", "an earlier picture")
        self.assertIn("ended before frame 1", self.eka("run", "--screenshot", "frame.png", "true", status=1))
        self.assertEqual(kept.read_text(), "an earlier picture")

    def test_a_frame_that_cannot_be_saved(self):
        output = self.eka("run", "--screenshot", "frame.png", "prlimit", "--fsize=100", FRAMES, status=2, DISPLAY=None)
        self.assertIn("cannot save the frame", output)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_options(self):
        self.assertIn("cannot write to no/such.png", self.eka("run", "--screenshot", "no/such.png", "true", status=2))
        self.assertIn("needs --screenshot", self.eka("run", "--frame", "2", "true", status=2))
        self.assertIn("numbered from 1", self.eka("run", "--screenshot", "a.png", "--frame", "0", "true", status=2))


if __name__ == "__main__":
    unittest.main()
