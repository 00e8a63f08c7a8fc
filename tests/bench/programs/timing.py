"""What the programs here share with the kernels: their command line, WORKLOAD SECONDS PICTURE, and their output."""
import statistics
import sys
import time

from PIL import Image

MIN_FRAMES = 3

workload, seconds, picture_path = sys.argv[1], float(sys.argv[2]), sys.argv[3]


def report(renderer, picture, draw_frame):
    print("renderer", renderer)
    Image.fromarray(picture).save(picture_path)
    times = []
    end = time.monotonic() + seconds
    while len(times) < MIN_FRAMES or time.monotonic() < end:
        start = time.monotonic()
        draw_frame()
        times.append(time.monotonic() - start)
    print("frame_seconds", statistics.median(times))
