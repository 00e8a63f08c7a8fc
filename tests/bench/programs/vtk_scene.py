"""VTK off screen: a lit mesh of a million triangles, or a ray-cast volume."""
import re

import numpy
import timing
from vtkmodules import vtkRenderingCore as core
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkPiecewiseFunction
from vtkmodules.vtkFiltersSources import vtkSphereSource
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkmodules.vtkRenderingOpenGL2 import vtkEGLRenderWindow
from vtkmodules.vtkRenderingVolumeOpenGL2 import vtkOpenGLGPUVolumeRayCastMapper

WIDTH, HEIGHT = 1280, 720


def make_mesh():
    sphere = vtkSphereSource(theta_resolution=1000, phi_resolution=502)
    mapper = core.vtkPolyDataMapper(input_connection=sphere.output_port)
    actor = core.vtkActor(mapper=mapper)
    actor.property.color = (1, 0.7, 0.3)
    actor.property.specular = 0.4
    actor.property.specular_power = 30
    return actor


def make_volume():
    field = vtkRTAnalyticSource(whole_extent=(-32, 31, -32, 31, -32, 31))
    mapper = vtkOpenGLGPUVolumeRayCastMapper(input_connection=field.output_port, auto_adjust_sample_distances=False)
    colors = core.vtkColorTransferFunction()
    colors.AddRGBPoint(90, 0.1, 0.4, 0.9)
    colors.AddRGBPoint(260, 1, 0.5, 0.1)
    opacity = vtkPiecewiseFunction()
    opacity.AddPoint(110, 0)
    opacity.AddPoint(280, 0.3)
    volume = core.vtkVolume(mapper=mapper)
    volume.property.SetColor(colors)
    volume.property.SetScalarOpacity(opacity)
    volume.property.SetInterpolationTypeToLinear()
    volume.property.ShadeOn()
    return volume


def read_pixels(width, height):
    pixels = vtkUnsignedCharArray()
    window.GetPixelData(0, 0, width - 1, height - 1, True, pixels, False)
    return numpy.flipud(vtk_to_numpy(pixels).reshape(height, width, 3))


def draw_frame():
    window.Render()
    read_pixels(1, 1)


scene = core.vtkRenderer(background=(0.1, 0.12, 0.2))
scene.AddViewProp({"vtk-mesh": make_mesh, "vtk-volume": make_volume}[timing.workload]())
scene.active_camera.Azimuth(30)
scene.active_camera.Elevation(20)
scene.ResetCamera()
scene.active_camera.Zoom(1.4)
# VTK asks for eight samples, of which llvmpipe has only four.
window = vtkEGLRenderWindow(off_screen_rendering=True, size=(WIDTH, HEIGHT), multi_samples=0)
window.AddRenderer(scene)
window.Render()
renderer = re.search(r"OpenGL renderer string:\s*(.*)", window.ReportCapabilities())[1]
timing.report(renderer, read_pixels(WIDTH, HEIGHT), draw_frame)
