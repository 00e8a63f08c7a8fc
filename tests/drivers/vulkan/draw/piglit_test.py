"""Piglit's tests of what the Vulkan driver does itself, on lavapipe, under the validation layer."""
import glob
import unittest
import unittest.mock

from harness import EKA, EkaTest

PIGLIT = glob.glob("/usr/lib/*/piglit")[0]
SETTINGS = {
    "EKA_GPU": "llvmpipe",
    "PIGLIT_PLATFORM": "surfaceless_egl",
    "PIGLIT_SOURCE_DIR": PIGLIT,
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
}
RUN = [EKA, "run", "--driver", "vulkan"]
# 16 bits round 2049 to 2048, and wrap 256 * 256 to 0.
MEDIUMP_SCRIPT = """[require]
GL ES >= 3.0
GLSL ES >= 3.00
[vertex shader passthrough]
[fragment shader]
#version 300 es
precision mediump float;
uniform float large, one;
uniform int side;
out vec4 color;
void main() { color = vec4(large + one == large, sqrt(one) * 0.5, side * side < side, 1); }
[test]
uniform float large 2048
uniform float one 1
uniform int side 256
draw rect -1 -1 2 2
probe rgba 0 0 1 0.5 1 1
"""
FLOAT_IMAGE_SCRIPT = """[require]
GLSL >= 4.50
[vertex shader passthrough]
[fragment shader]
#version 450
layout(r32f, binding = 0) uniform image2D image;
out vec4 color;
void main() { color = imageLoad(image, ivec2(0)); }
[test]
texture rgbw 0 (8, 8) GL_R32F
image texture 0 GL_R32F
draw rect -1 -1 2 2
probe rgba 0 0 1 0 0 1
"""


class DrawTest(EkaTest):
    def check(self, *commands):
        for command in commands:
            program, *arguments = command.split()
            output = self.call(*RUN, f"{PIGLIT}/bin/{program}", *arguments, "-auto", "-fbo", **SETTINGS)
            self.assertIn('PIGLIT: {"result": "pass" }', output, command)
            self.assertNotIn("Validation", output, command)
            self.assertNotIn("eka: ", output, command)

    def test_these_settings_reach_the_driver_and_the_layer(self):
        libraries, output = self.loaded_libraries(*RUN, "wflinfo", "-p", "surfaceless_egl", "-a", "gl", **SETTINGS)
        self.assertIn("renderer string: Eka Vulkan (llvmpipe", output)
        self.assertIn("libVkLayer_khronos_validation", libraries)

    def test_rewritten_indices(self):
        self.check("primitive-restart DISABLE_VBO", "arb-quads-follow-provoking-vertex", "lineloop")

    def test_converted_and_shifted_vertices(self):
        self.check("arb_es2_compatibility-fixed-type", "arb_draw_elements_base_vertex-negative-index user_varrays",
                   "vertexid-drawelements", "arb_shader_draw_parameters-basevertex baseinstance")

    def test_fill_modes_and_edge_flags(self):
        self.check("polygon-mode", "gl-1.0-edgeflag-quads", "gl-2.0-edgeflag")

    def test_polygon_offset_without_24_bit_depth(self):
        with unittest.mock.patch.dict(SETTINGS, EKA_GPU_WITHOUT="D24_UNORM_S8_UINT,X8_D24_UNORM_PACK32"):
            self.check("gl-1.4-polygon-offset")

    def test_masked_clears(self):
        self.check("fbo-drawbuffers masked-clear", "fbo-depthstencil clear GL_DEPTH24_STENCIL8")

    def test_stencil_is_copied_without_depth(self):
        self.check("fbo-depthstencil drawpixels GL_DEPTH24_STENCIL8 FLOAT-and-USHORT")

    def test_borders(self):
        self.check("texwrap 2D GL_RGBA8 bordercolor")

    def test_shaders_filter_where_no_sampler_can(self):
        self.check("texwrap 2D GL_RGBA8 offset")
        without = "VK_EXT_custom_border_color,VK_EXT_non_seamless_cube_map"
        with unittest.mock.patch.dict(SETTINGS, EKA_GPU_WITHOUT=without):
            self.check("texwrap 1D GL_RGBA8 bordercolor", "arb_seamless_cubemap-initially-disabled", "cubemap")

    def test_what_spirv_leaves_to_the_device(self):
        scripts = ["tests/spec/glsl-1.20/execution/fs-vec4-const-array-indirect-access-256-elements",
                   "tests/spec/arb_tessellation_shader/execution/gs-primitiveid-instanced",
                   "generated_tests/spec/glsl-4.00/execution/conversion/frag-conversion-explicit-double-float"]
        self.check(*(f"shader_runner {PIGLIT}/{script}.shader_test" for script in scripts))

    def test_constants_take_no_locations_between_tessellation_stages(self):
        folder = f"{PIGLIT}/tests/spec/arb_tessellation_shader/execution"
        self.check(f"shader_runner {folder}/tcs-tes-max-in-out-patch-components.shader_test")

    def test_float_images_without_atomics_on_floats(self):
        folder = f"{PIGLIT}/tests/spec/arb_shader_image_load_store/execution"
        scripts = [f"{folder}/gl45-imageAtomicExchange-float.shader_test",
                   self.write("alpha.shader_test", FLOAT_IMAGE_SCRIPT)]
        with unittest.mock.patch.dict(SETTINGS, EKA_GPU_WITHOUT="VK_EXT_shader_atomic_float"):
            self.check(*(f"shader_runner {script}" for script in scripts))

    def test_transform_feedback(self):
        self.check("ext_transform_feedback-tessellation quads smooth", "ext_transform_feedback-overflow-edge-cases",
                   "arb_gpu_shader5-xfb-streams")

    def test_queries(self):
        self.check("occlusion_query", "occlusion_query_meta_no_fragments", "arb_pipeline_statistics_query-vert",
                   "ext_transform_feedback-position primgen discard")

    def test_mediump_in_16_bits(self):
        script = self.write("mediump.shader_test", MEDIUMP_SCRIPT)
        with unittest.mock.patch.dict(SETTINGS, EKA_DEVICE="gles3-fp16"):
            self.check(f"shader_runner_gles3 {script}")

    def test_dispatches(self):
        self.check("arb_compute_shader-indirect-compute", "arb_shader_atomic_counters-buffer-binding")


if __name__ == "__main__":
    unittest.main()
