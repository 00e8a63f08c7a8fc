/* What shaders and further runs do in place of the device gives the picture that the CPU driver gives. */
#include <stdlib.h>

#include "gl/embed.h"
#include "gl/entry_names.h"
#include "rig.h"

#define SIZE 32

typedef struct scene {
    void (*draw)(void);
    GLenum target;
    GLenum format;
    int tolerance;
    gl_api api;
} scene;

typedef uint8_t picture[SIZE * SIZE * 4];

static GLuint bind_new_framebuffer(GLenum target, GLenum format)
{
    GLuint framebuffer;
    GLuint texture;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (target == GL_TEXTURE_1D)
        glTexStorage1D(target, 1, format, SIZE);
    else if (target == GL_TEXTURE_2D)
        glTexStorage2D(target, 1, format, SIZE, SIZE);
    else if (target == GL_TEXTURE_3D)
        glTexStorage3D(target, 1, format, SIZE, SIZE, 3);
    else
        glTexStorage2DMultisample(target, 4, format, SIZE, SIZE, GL_TRUE);

    if (target == GL_TEXTURE_3D)
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 1);
    else
        glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    return framebuffer;
}

static void render(pipe_screen *screen, const scene *wanted, picture pixels)
{
    gl_context *ctx = gl_context_create(screen, &(gl_context_config){.api = wanted->api}, NULL);
    assert_true(ctx && gl_make_current(ctx, NULL, NULL));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, bind_new_framebuffer(wanted->target, wanted->format));
    glViewport(0, 0, SIZE, SIZE);
    if (wanted->api == GL_API_COMPATIBILITY)
        glOrtho(0, SIZE, 0, SIZE, -1, 1);
    glClearColor(0.2f, 0, 0.4f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    wanted->draw();

    if (wanted->target == GL_TEXTURE_2D_MULTISAMPLE) {
        GLuint resolved = bind_new_framebuffer(GL_TEXTURE_2D, wanted->format);
        glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    }
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    gl_make_current(NULL, NULL, NULL);
    gl_context_destroy(ctx);
}

static void check(const rig *devices, scene wanted)
{
    picture expected = {0};
    picture drawn = {0};
    render(devices->cpu->screen, &wanted, expected);
    render(&devices->screen->base, &wanted, drawn);
    for (size_t i = 0; i < ARRAY_SIZE(drawn); i++) {
        if (abs(drawn[i] - expected[i]) > wanted.tolerance)
            fail_msg("(%zu, %zu) has %u, not %u", i / 4 % SIZE, i / 4 / SIZE, drawn[i], expected[i]);
    }
}

/* In one draw. The second faces backwards. */
static void draw_overlapping_quads(void)
{
    static const int corners[3][4] = {{0, 0, 20, 20}, {24, 4, 4, 24}, {2, 0, 30, 14}};
    static const float colors[3][4] = {{1, 0.2f, 0, 0.6f}, {0.4f, 1, 0.2f, 0.4f}, {0, 0.6f, 1, 0.8f}};
    glBegin(GL_QUADS);
    for (unsigned i = 0; i < 3; i++) {
        glColor4fv(colors[i]);
        glVertex2i(corners[i][0], corners[i][1]);
        glVertex2i(corners[i][2], corners[i][1]);
        glVertex2i(corners[i][2], corners[i][3]);
        glVertex2i(corners[i][0], corners[i][3]);
    }
    glEnd();
}

static void draw_with_logic_op(void)
{
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_EQUIV);
    draw_overlapping_quads();
}

static void logic_ops_keep_the_order_of_primitives(void **state)
{
    rig *devices = *state;
    devices->screen->features.core.logicOp = false;
    check(devices, (scene){draw_with_logic_op, GL_TEXTURE_2D, GL_RGBA8, 0, GL_API_COMPATIBILITY});
    check(devices, (scene){draw_with_logic_op, GL_TEXTURE_2D, GL_RGB10_A2, 0, GL_API_COMPATIBILITY});
}

static void draw_blended(void)
{
    glEnable(GL_BLEND);
    glBlendColor(0.25f, 0.5f, 0.75f, 0.5f);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_CONSTANT_COLOR);
    draw_overlapping_quads();
}

static void formats_that_the_device_cannot_blend_are_blended(void **state)
{
    rig *devices = *state;
    devices->screen->formats[FORMAT_R8G8B8A8_UNORM].image_features &= ~VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
    check(devices, (scene){draw_blended, GL_TEXTURE_1D, GL_RGBA8, 2, GL_API_COMPATIBILITY});
    check(devices, (scene){draw_blended, GL_TEXTURE_3D, GL_RGBA8, 2, GL_API_COMPATIBILITY});
    check(devices, (scene){draw_blended, GL_TEXTURE_2D_MULTISAMPLE, GL_RGBA8, 2, GL_API_COMPATIBILITY});
}

static void draw_with_two_fill_modes(void)
{
    glPolygonMode(GL_BACK, GL_POINT);
    glPointSize(2);
    draw_overlapping_quads();
}

static void faces_with_two_fill_modes_keep_their_order(void **state)
{
    check(*state, (scene){draw_with_two_fill_modes, GL_TEXTURE_2D, GL_RGBA8, 0, GL_API_COMPATIBILITY});
}

/* No edge comes near a centre, where rounding would decide. */
static void draw_without_multisampling(void)
{
    glDisable(GL_MULTISAMPLE);
    glBegin(GL_TRIANGLES);
    glColor3f(1, 0, 0);
    glVertex2i(-4, 2);
    glColor3f(0, 1, 0);
    glVertex2i(36, 12);
    glColor3f(0, 0, 1);
    glVertex2i(12, 30);
    glEnd();
}

static void all_samples_follow_the_center_without_multisampling(void **state)
{
    check(*state, (scene){draw_without_multisampling, GL_TEXTURE_2D_MULTISAMPLE, GL_RGBA8, 1, GL_API_COMPATIBILITY});
}

static void draw_with_alpha_as_coverage(void)
{
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glEnable(GL_SAMPLE_ALPHA_TO_ONE);
    draw_overlapping_quads();
}

static void alpha_covers_before_it_becomes_one(void **state)
{
    rig *devices = *state;
    devices->screen->features.core.alphaToOne = false;
    check(devices, (scene){draw_with_alpha_as_coverage, GL_TEXTURE_2D_MULTISAMPLE, GL_RGBA8, 1, GL_API_COMPATIBILITY});
}

/* They end beyond the window, as ends may differ. */
static void draw_lines(float start)
{
    glBegin(GL_LINES);
    glColor3f(1, 0, 0);
    glVertex2f(start, 3.5f);
    glVertex2f(40, 3.5f);
    glColor3f(0, 1, 0);
    glVertex2f(20.5f, SIZE - start);
    glVertex2f(20.5f, -8);
    glEnd();
}

static void draw_stippled_lines(void)
{
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(2, 0x1c47);
    draw_lines(2);
}

static void draw_smooth_lines(void)
{
    glEnable(GL_LINE_SMOOTH);
    glLineWidth(2.5f);
    draw_lines(-8);
}

static void shaders_stipple_and_smooth_lines(void **state)
{
    rig *devices = *state;
    devices->screen->features.lines = (VkPhysicalDeviceLineRasterizationFeaturesEXT){0};
    check(devices, (scene){draw_stippled_lines, GL_TEXTURE_2D, GL_RGBA8, 0, GL_API_COMPATIBILITY});
    check(devices, (scene){draw_smooth_lines, GL_TEXTURE_2D, GL_RGBA8, 2, GL_API_COMPATIBILITY});
}

static void attach_shader(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* Their centres are just inside the viewport, and just outside it. */
static void draw_points_at_the_viewports_edge(void)
{
    GLuint program = glCreateProgram();
    attach_shader(
        program, GL_VERTEX_SHADER,
        "#version 300 es\n"
        "void main() { gl_Position = vec4(gl_VertexID == 0 ? -0.875 : 1.125, 0, 0, 1); gl_PointSize = 8.0; }");
    attach_shader(program, GL_FRAGMENT_SHADER,
                  "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }");
    glLinkProgram(program);
    glUseProgram(program);
    glViewport(8, 8, 16, 16);
    glDrawArrays(GL_POINTS, 0, 2);
}

static void wide_points_are_cut_to_the_viewport_in_es(void **state)
{
    check(*state, (scene){draw_points_at_the_viewports_edge, GL_TEXTURE_2D, GL_RGBA8, 0, GL_API_ES2});
}

#define ON_RIG(test) cmocka_unit_test_setup_teardown(test, rig_open, rig_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_RIG(logic_ops_keep_the_order_of_primitives),     ON_RIG(formats_that_the_device_cannot_blend_are_blended),
        ON_RIG(faces_with_two_fill_modes_keep_their_order), ON_RIG(all_samples_follow_the_center_without_multisampling),
        ON_RIG(alpha_covers_before_it_becomes_one),         ON_RIG(shaders_stipple_and_smooth_lines),
        ON_RIG(wide_points_are_cut_to_the_viewport_in_es),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
