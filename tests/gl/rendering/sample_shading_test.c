/* Shading each sample (ARB_sample_shading). The shaders draw into a multisample texture, whose samples are read. */
#include <math.h>

#include "tests/gl/fixture.h"

#define SAMPLES 4

static const char vertex_shader[] = "#version 150\nin vec4 position; out vec2 window;\n"
                                    "void main() { gl_Position = position; window = position.xy * 16.0 + 16.0; }";

static GLuint bind_new_target(unsigned samples)
{
    GLuint texture;
    GLuint framebuffer;
    glGenTextures(1, &texture);
    if (samples) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, (GLsizei)samples, GL_RGBA32F, FIXTURE_SIZE, FIXTURE_SIZE,
                                GL_TRUE);
    } else {
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, FIXTURE_SIZE, FIXTURE_SIZE, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    return framebuffer;
}

typedef struct shaded_pixel {
    float colors[SAMPLES][4];
    float positions[SAMPLES][2];
} shaded_pixel;

/* Fills a new target, and gives the samples of the pixel in its first row and column. */
static shaded_pixel shade(const char *fragment_shader)
{
    shaded_pixel pixel;
    bind_new_target(SAMPLES);
    for (unsigned i = 0; i < SAMPLES; i++)
        glGetMultisamplefv(GL_SAMPLE_POSITION, i, pixel.positions[i]);
    fixture_program(vertex_shader, fragment_shader);
    fixture_draw_rect(-1, -1, 1, 1, 0);

    bind_new_target(0);
    fixture_program(vertex_shader, "#version 150\nuniform sampler2DMS image; out vec4 result;\n"
                                   "void main() { result = texelFetch(image, ivec2(0), int(gl_FragCoord.x) % 4); }");
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glReadPixels(0, 0, SAMPLES, 1, GL_RGBA, GL_FLOAT, pixel.colors);
    return pixel;
}

static void a_shader_that_asks_for_its_sample_runs_for_each(UNUSED void **state)
{
    shaded_pixel pixel = shade("#version 150\n#extension GL_ARB_sample_shading : require\nout vec4 result;\n"
                               "void main() { result = vec4(gl_SamplePosition, gl_SampleID, gl_NumSamples); }");
    for (unsigned i = 0; i < SAMPLES; i++) {
        const float expected[4] = {pixel.positions[i][0], pixel.positions[i][1], (float)i, SAMPLES};
        assert_memory_equal(pixel.colors[i], expected, sizeof(expected));
    }
}

static void a_share_above_one_sample_moves_inputs_to_the_samples(UNUSED void **state)
{
    glEnable(GL_SAMPLE_SHADING);
    for (unsigned shaded = 1; shaded <= 2; shaded++) {
        glMinSampleShading((float)shaded / SAMPLES);
        shaded_pixel pixel = shade("#version 150\nin vec2 window; out vec4 result;\n"
                                   "void main() { result = vec4(window, gl_FragCoord.xy); }");
        for (unsigned i = 0; i < SAMPLES; i++) {
            for (unsigned channel = 0; channel < 4; channel++) {
                float expected = shaded > 1 ? pixel.positions[i][channel % 2] : 0.5f;
                assert_true(fabsf(pixel.colors[i][channel] - expected) < 1e-4f);
            }
        }
    }
}

static void the_shaders_mask_drops_samples(UNUSED void **state)
{
    shaded_pixel pixel = shade("#version 150\n#extension GL_ARB_sample_shading : require\nout vec4 result;\n"
                               "void main() { result = vec4(gl_SampleID + 1); gl_SampleMask[0] = 5; }");
    for (unsigned i = 0; i < SAMPLES; i++)
        assert_true(pixel.colors[i][0] == (float)(i % 2 ? 0 : i + 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(a_shader_that_asks_for_its_sample_runs_for_each, compatibility),
        gl_test(a_share_above_one_sample_moves_inputs_to_the_samples, compatibility),
        gl_test(the_shaders_mask_drops_samples, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
