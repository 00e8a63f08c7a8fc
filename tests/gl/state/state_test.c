/* Plain state: how queries convert it, and that draws obey it. */
#include "tests/gl/fixture.h"

static void queries_convert_between_types(UNUSED void **state)
{
    GLint integers[4];
    GLfloat number;
    GLboolean flag;
    glClearColor(1, 0, 0.5f, 1);
    glGetIntegerv(GL_COLOR_CLEAR_VALUE, integers);
    assert_memory_equal(integers, ((GLint[]){INT32_MAX, 0, INT32_MAX / 2, INT32_MAX}), sizeof(integers));

    glLineWidth(2.6f);
    assert_int_equal(fixture_integer(GL_LINE_WIDTH), 3);
    glPolygonOffset(-1e30f, 0.25f);
    assert_int_equal(fixture_integer(GL_POLYGON_OFFSET_FACTOR), INT32_MIN);
    glGetBooleanv(GL_POLYGON_OFFSET_UNITS, &flag);
    assert_true(flag);
    glGetFloatv(GL_DITHER, &number);
    assert_true(number == 1);
}

static void the_offset_clamp_is_polygon_state(UNUSED void **state)
{
    glPolygonOffsetClamp(1, 2, 3);
    glPushAttrib(GL_POLYGON_BIT);
    glPolygonOffset(1, 2);
    assert_int_equal(fixture_integer(GL_POLYGON_OFFSET_CLAMP), 0);
    glPopAttrib();
    assert_int_equal(fixture_integer(GL_POLYGON_OFFSET_CLAMP), 3);
}

static void fixed_point_calls_convert(UNUSED void **state)
{
    GLfixed width;
    glLineWidthx(0x28000);
    glGetFixedv(GL_LINE_WIDTH, &width);
    assert_int_equal(width, 0x28000);
}

static void indexed_state_is_separate(UNUSED void **state)
{
    glEnable(GL_BLEND);
    glDisablei(GL_BLEND, 0);
    assert_false(glIsEnabled(GL_BLEND));
    assert_true(glIsEnabledi(GL_BLEND, 7));

    GLboolean mask[4];
    glColorMaski(2, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    glGetBooleani_v(GL_COLOR_WRITEMASK, 2, mask);
    assert_memory_equal(mask, ((GLboolean[]){1, 0, 0, 1}), sizeof(mask));
    glGetBooleanv(GL_COLOR_WRITEMASK, mask);
    assert_memory_equal(mask, ((GLboolean[]){1, 1, 1, 1}), sizeof(mask));
    assert_gl_error(GL_INVALID_ENUM, glEnablei(GL_DEPTH_TEST, 0));
}

static void fill(float red, float green, float blue, float z)
{
    glVertexAttrib4f(1, red, green, blue, 1);
    fixture_draw_rect(-1, -1, 1, 1, z);
}

static void blending_and_masks(UNUSED void **state)
{
    fixture_color_program();
    fill(1, 0, 0, 0);
    glEnable(GL_BLEND);
    glBlendColor(0, 0.2f, 1, 0);
    glBlendFunc(GL_CONSTANT_COLOR, GL_ONE);
    glColorMask(GL_TRUE, GL_TRUE, GL_FALSE, GL_TRUE);
    fill(1, 1, 1, 0);
    assert_int_equal(fixture_pixel(5, 5), 0xFF3300FF);
}

static void depth_and_stencil_tests(UNUSED void **state)
{
    fixture_color_program();
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_INCR, GL_KEEP);
    fill(1, 0, 0, 0);
    fill(0, 0, 1, 0.5f);
    assert_int_equal(fixture_pixel(5, 5), RED);

    glStencilFunc(GL_EQUAL, 1, 0xFF);
    fill(0, 1, 0, -0.5f);
    glStencilFunc(GL_EQUAL, 2, 0xFF);
    fill(0, 0, 1, -0.75f);
    assert_int_equal(fixture_pixel(5, 5), GREEN);
}

static void viewport_scissor_and_culling(UNUSED void **state)
{
    fixture_color_program();
    glViewport(0, 0, 16, 16);
    glScissor(8, 8, INT32_MAX, INT32_MAX);
    glEnable(GL_SCISSOR_TEST);
    fill(0, 1, 0, 0);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    fill(1, 0, 0, 0);
    assert_int_equal(fixture_pixel(8, 8), GREEN);
    assert_int_equal(fixture_pixel(7, 8), BLACK);
    assert_int_equal(fixture_pixel(16, 8), BLACK);
}

static void clip_control_flips_the_picture_but_not_faces(UNUSED void **state)
{
    fixture_color_program();
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_CULL_FACE);
    glVertexAttrib4f(1, 0, 1, 0, 1);
    fixture_draw_rect(-1, -1, 1, 0, 0.5f);
    fixture_draw_rect(-1, 0, 1, 1, -0.5f);
    assert_int_equal(fixture_pixel(0, FIXTURE_SIZE - 1), GREEN);
    assert_int_equal(fixture_pixel(0, 0), BLACK);
}

/* More distinct states than the cache of pipe objects holds. */
static void an_animated_value_keeps_working(UNUSED void **state)
{
    fixture_color_program();
    glEnable(GL_POLYGON_OFFSET_FILL);
    glViewport(0, 0, 1, 1);
    for (int i = 0; i <= 5000; i++) {
        glPolygonOffset(0, (float)i);
        fill(0, (float)(i == 5000), 0, 0);
    }
    assert_int_equal(fixture_pixel(0, 0), GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(queries_convert_between_types, es2),
        gl_test(the_offset_clamp_is_polygon_state, compatibility),
        gl_test(fixed_point_calls_convert, es1),
        gl_test(indexed_state_is_separate, core),
        gl_test(blending_and_masks, es2),
        gl_test(depth_and_stencil_tests, es2),
        gl_test(viewport_scissor_and_culling, es2),
        gl_test(clip_control_flips_the_picture_but_not_faces, core),
        gl_test(an_animated_value_keeps_working, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
