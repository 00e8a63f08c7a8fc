"""Renders with VTK in one rank, and checks that Eka drew the picture and started no thread.

mpirun -n 2 --bind-to core eka run python tests/safety/mpi_rank.py
"""
import os
import re

from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkFiltersSources import vtkSphereSource
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkEGLRenderWindow

SIDE = 256

sphere = vtkSphereSource(theta_resolution=200, phi_resolution=200)
actor = vtkActor(mapper=vtkPolyDataMapper(input_connection=sphere.output_port))
actor.property.color = (0, 1, 0)
scene = vtkRenderer(background=(0, 0, 1))
scene.AddViewProp(actor)
window = vtkEGLRenderWindow(off_screen_rendering=True, size=(SIDE, SIDE))
window.AddRenderer(scene)
window.Render()
pixels = vtkUnsignedCharArray()
window.GetPixelData(0, 0, SIDE - 1, SIDE - 1, True, pixels, False)

renderer = re.search(r"OpenGL renderer string:\s*(.*)", window.ReportCapabilities())[1]
corner, centre = pixels.GetTuple3(0), pixels.GetTuple3(SIDE * SIDE // 2 + SIDE // 2)
cores, threads = sorted(os.sched_getaffinity(0)), len(os.listdir("/proc/self/task"))
print(f"rank {os.environ.get('OMPI_COMM_WORLD_RANK')}: {renderer}, cores {cores}, {threads} thread, centre {centre}")
assert renderer.startswith("Eka") and corner == (0, 0, 255) and centre[1] > 250 and centre[2] == 0
assert len(cores) == 1 and threads == 1
