/* Every limit reaches its minimum (GL 4.6, chapter 23; ES 3.2, chapter 21). */
#include "tests/gl/fixture.h"
#include "util/macros.h"

/* The API has no such limit. */
#define NONE (-1)

typedef struct minimum {
    const char *text;
    GLenum name;
    GLint64 desktop;
    GLint64 es;
} minimum;

// clang-format off
#define LEAST(name, desktop, es) {#name, GL_MAX_##name, desktop, es}
// clang-format on

/* What every stage needs, and what those that may write to memory need besides. */
#define UNIFORMS(stage) LEAST(stage##_UNIFORM_COMPONENTS, 1024, 1024), LEAST(stage##_UNIFORM_BLOCKS, 14, 12)
#define SAMPLERS(stage) LEAST(stage##_TEXTURE_IMAGE_UNITS, 16, 16)
#define MEMORY(stage)                                                                                                  \
    LEAST(stage##_SHADER_STORAGE_BLOCKS, 8, 4), LEAST(stage##_IMAGE_UNIFORMS, 8, 4),                                   \
        LEAST(stage##_ATOMIC_COUNTERS, 8, 8), LEAST(stage##_ATOMIC_COUNTER_BUFFERS, 1, 1)

static const minimum minimums[] = {
    LEAST(CLIP_DISTANCES, 8, NONE),
    LEAST(CULL_DISTANCES, 8, NONE),
    LEAST(ELEMENT_INDEX, UINT32_MAX, (1 << 24) - 1),
    LEAST(TEXTURE_SIZE, 16384, 2048),
    LEAST(3D_TEXTURE_SIZE, 2048, 256),
    LEAST(ARRAY_TEXTURE_LAYERS, 2048, 256),
    LEAST(CUBE_MAP_TEXTURE_SIZE, 16384, 2048),
    LEAST(RECTANGLE_TEXTURE_SIZE, 16384, NONE),
    LEAST(TEXTURE_BUFFER_SIZE, 65536, 65536),
    LEAST(TEXTURE_LOD_BIAS, 2, 2),
    LEAST(TEXTURE_MAX_ANISOTROPY, 16, NONE),
    LEAST(RENDERBUFFER_SIZE, 16384, 2048),
    LEAST(FRAMEBUFFER_WIDTH, 16384, 2048),
    LEAST(FRAMEBUFFER_HEIGHT, 16384, 2048),
    LEAST(FRAMEBUFFER_LAYERS, 2048, 256),
    LEAST(FRAMEBUFFER_SAMPLES, 4, 4),
    LEAST(SAMPLES, 4, 4),
    LEAST(COLOR_TEXTURE_SAMPLES, 1, 1),
    LEAST(DEPTH_TEXTURE_SAMPLES, 1, 1),
    LEAST(INTEGER_SAMPLES, 1, 1),
    LEAST(SAMPLE_MASK_WORDS, 1, 1),
    LEAST(DRAW_BUFFERS, 8, 4),
    LEAST(COLOR_ATTACHMENTS, 8, 4),
    LEAST(DUAL_SOURCE_DRAW_BUFFERS, 1, NONE),
    LEAST(VIEWPORTS, 16, NONE),

    LEAST(VERTEX_ATTRIBS, 16, 16),
    LEAST(VERTEX_ATTRIB_BINDINGS, 16, 16),
    LEAST(VERTEX_ATTRIB_RELATIVE_OFFSET, 2047, 2047),
    LEAST(VERTEX_ATTRIB_STRIDE, 2048, 2048),
    LEAST(VERTEX_STREAMS, 4, NONE),
    LEAST(TRANSFORM_FEEDBACK_BUFFERS, 4, NONE),
    LEAST(TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, 64, 64),
    LEAST(TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, 4, 4),
    LEAST(TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, 4, 4),

    LEAST(VERTEX_OUTPUT_COMPONENTS, 64, 64),
    LEAST(TESS_CONTROL_INPUT_COMPONENTS, 128, 64),
    LEAST(TESS_CONTROL_OUTPUT_COMPONENTS, 128, 64),
    LEAST(TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS, 4096, 2048),
    LEAST(TESS_PATCH_COMPONENTS, 120, 120),
    LEAST(TESS_EVALUATION_INPUT_COMPONENTS, 128, 64),
    LEAST(TESS_EVALUATION_OUTPUT_COMPONENTS, 128, 64),
    LEAST(TESS_GEN_LEVEL, 64, 64),
    LEAST(PATCH_VERTICES, 32, 32),
    LEAST(GEOMETRY_INPUT_COMPONENTS, 64, 64),
    LEAST(GEOMETRY_OUTPUT_COMPONENTS, 128, 64),
    LEAST(GEOMETRY_OUTPUT_VERTICES, 256, 256),
    LEAST(GEOMETRY_TOTAL_OUTPUT_COMPONENTS, 1024, 1024),
    LEAST(GEOMETRY_SHADER_INVOCATIONS, 32, 32),
    LEAST(FRAGMENT_INPUT_COMPONENTS, 128, 60),
    LEAST(VARYING_VECTORS, 15, 15),
    LEAST(COMPUTE_WORK_GROUP_INVOCATIONS, 1024, 128),
    LEAST(COMPUTE_SHARED_MEMORY_SIZE, 32768, 16384),

    LEAST(UNIFORM_BUFFER_BINDINGS, 84, 72),
    LEAST(UNIFORM_BLOCK_SIZE, 16384, 16384),
    LEAST(UNIFORM_LOCATIONS, 1024, 1024),
    LEAST(COMBINED_UNIFORM_BLOCKS, 70, 60),
    LEAST(TEXTURE_IMAGE_UNITS, 16, 16),
    LEAST(COMBINED_TEXTURE_IMAGE_UNITS, 80, 96),
    LEAST(PROGRAM_TEXEL_OFFSET, 7, 7),
    LEAST(PROGRAM_TEXTURE_GATHER_OFFSET, 7, 7),
    LEAST(SUBROUTINES, 256, NONE),
    LEAST(SUBROUTINE_UNIFORM_LOCATIONS, 1024, NONE),
    LEAST(SHADER_STORAGE_BUFFER_BINDINGS, 8, 4),
    LEAST(SHADER_STORAGE_BLOCK_SIZE, 1 << 27, 1 << 27),
    LEAST(ATOMIC_COUNTER_BUFFER_BINDINGS, 1, 1),
    LEAST(ATOMIC_COUNTER_BUFFER_SIZE, 32, 32),
    LEAST(IMAGE_UNITS, 8, 4),
    LEAST(COMBINED_SHADER_OUTPUT_RESOURCES, 8, 4),

    LEAST(DEBUG_GROUP_STACK_DEPTH, 64, 64),
    LEAST(LABEL_LENGTH, 256, 256),

    UNIFORMS(VERTEX),
    UNIFORMS(TESS_CONTROL),
    UNIFORMS(TESS_EVALUATION),
    UNIFORMS(GEOMETRY),
    UNIFORMS(FRAGMENT),
    UNIFORMS(COMPUTE),
    SAMPLERS(VERTEX),
    SAMPLERS(TESS_CONTROL),
    SAMPLERS(TESS_EVALUATION),
    SAMPLERS(GEOMETRY),
    SAMPLERS(COMPUTE),
    MEMORY(FRAGMENT),
    MEMORY(COMPUTE),
    MEMORY(COMBINED),
};

static void limits_reach_their_minimums(UNUSED void **state)
{
    bool is_es = strstr((const char *)glGetString(GL_VERSION), "OpenGL ES") != NULL;
    for (const minimum *row = minimums; row < minimums + ARRAY_SIZE(minimums); row++) {
        GLint64 least = is_es ? row->es : row->desktop;
        GLint64 value = NONE;
        if (least != NONE)
            glGetInteger64v(row->name, &value);
        if (value < least)
            fail_msg("GL_MAX_%s is %lld, below %lld", row->text, (long long)value, (long long)least);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(limits_reach_their_minimums, compatibility),
        gl_test(limits_reach_their_minimums, core),
        gl_test(limits_reach_their_minimums, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
