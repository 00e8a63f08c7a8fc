"""MuJoCo as robot learning uses it. A frame reads back colour; the picture also has depth and segmentation."""
import importlib
import os
import pathlib

import numpy
import timing

# MuJoCo and PyOpenGL choose their window system when they are imported.
os.environ["MUJOCO_GL"] = "egl"
mujoco = importlib.import_module("mujoco")
GL = importlib.import_module("OpenGL.GL")

FARTHEST_METRES = 6
SEGMENT_COLORS = numpy.array([67, 139, 211])

width, height = map(int, timing.workload.split("-")[1].split("x"))
model = mujoco.MjModel.from_xml_path(str(pathlib.Path(__file__).with_name("table.xml")))
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)

with mujoco.Renderer(model, height, width) as renderer:
    def draw_frame():
        renderer.update_scene(data, "front")
        return renderer.render()

    color = draw_frame()
    renderer.enable_depth_rendering()
    depth = numpy.clip(draw_frame() / FARTHEST_METRES, 0, 1) * 255
    renderer.enable_segmentation_rendering()
    segments = (draw_frame()[..., :1] + 1) * SEGMENT_COLORS % 256
    renderer.disable_segmentation_rendering()

    picture = numpy.hstack([color, numpy.dstack([depth] * 3), segments]).astype(numpy.uint8)
    timing.report(GL.glGetString(GL.GL_RENDERER).decode(), picture, draw_frame)
