/* Primitives that choose their viewport (ARB_viewport_array). */
#include "tests/gl/fixture.h"

#define HALF (FIXTURE_SIZE / 2)

static const GLfloat quarters[4][4] = {{0, 0, 16, 16}, {16, 0, 16, 16}, {0, 16, 16, 16}, {16, 16, 16, 16}};

/* Instance n is a square twice the size of viewport n, in the nth colour. */
static void draw_squares(GLsizei count)
{
    fixture_program("#version 150\n#extension GL_AMD_vertex_shader_viewport_index : require\n"
                    "void main() { gl_ViewportIndex = gl_InstanceID;\n"
                    "gl_Position = vec4(gl_VertexID % 2 * 4 - 2, gl_VertexID / 2 * 4 - 2, 0, 1); }",
                    "#version 150\n#extension GL_ARB_fragment_layer_viewport : require\nout vec4 result;\n"
                    "void main() { result = gl_ViewportIndex == 3 ? vec4(1) : "
                    "vec4(equal(ivec3(gl_ViewportIndex), ivec3(0, 1, 2)), 1); }");
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
}

static void each_viewport_has_its_own_pixels_scissor_and_depths(UNUSED void **state)
{
    glViewportArrayv(0, 4, quarters[0]);
    glScissorIndexed(1, HALF, 0, 4, HALF);
    glScissorIndexed(2, 0, 0, 0, 0);
    glEnablei(GL_SCISSOR_TEST, 1);
    glDepthRangeIndexed(3, 0, 0.5);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_squares(4);

    assert_int_equal(fixture_pixel(HALF - 1, HALF - 1), RED);
    assert_int_equal(fixture_pixel(HALF + 3, HALF - 1), GREEN);
    assert_int_equal(fixture_pixel(HALF + 4, HALF - 1), BLACK);
    assert_int_equal(fixture_pixel(HALF - 1, HALF), BLUE);
    assert_int_equal(fixture_pixel(HALF, HALF), WHITE);
    float depths[2];
    glReadPixels(HALF - 1, HALF, 2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    assert_float_equal(depths[0], 0.5f, 1e-6f);
    assert_float_equal(depths[1], 0.25f, 1e-6f);
}

static void an_empty_first_viewport_hides_no_other_and_later_draws_return_to_it(UNUSED void **state)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glViewportArrayv(0, 4, quarters[0]);
    glViewportIndexedf(0, 0, 0, 0, 0);
    draw_squares(2);
    glViewportIndexedfv(0, quarters[2]);
    fixture_color_program();
    glVertexAttrib4f(1, 1, 1, 1, 1);
    fixture_draw_rect(-1, -1, 1, 1, 0);

    assert_int_equal(fixture_pixel(0, 0), BLACK);
    assert_int_equal(fixture_pixel(HALF, 0), GREEN);
    assert_int_equal(fixture_pixel(0, HALF), WHITE);
    assert_int_equal(fixture_pixel(HALF, HALF), BLACK);
}

static void viewports_set_under_a_plain_program_reach_the_next_that_chooses(UNUSED void **state)
{
    glViewportArrayv(0, 4, quarters[0]);
    fixture_color_program();
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_squares(3);

    assert_int_equal(fixture_pixel(HALF, 0), GREEN);
    assert_int_equal(fixture_pixel(0, HALF), BLUE);
    assert_int_equal(fixture_pixel(HALF, HALF), BLACK);
}

static void a_bad_array_changes_nothing(UNUSED void **state)
{
    GLuint count = fixture_integer(GL_MAX_VIEWPORTS);
    assert_gl_error(GL_INVALID_VALUE, glViewportArrayv(count - 1, 2, quarters[0]));
    assert_gl_error(GL_INVALID_VALUE, glDepthRangeIndexed(count, 0, 1));
    assert_gl_error(GL_INVALID_VALUE, glScissorArrayv(0, 2, (GLint[]){1, 2, 3, 4, 1, 2, -3, 4}));
    GLint box[4];
    glGetIntegeri_v(GL_SCISSOR_BOX, 0, box);
    assert_int_equal(box[2], FIXTURE_SIZE);
}

static void a_display_list_keeps_the_array(UNUSED void **state)
{
    glNewList(1, GL_COMPILE);
    glViewportArrayv(1, 4, quarters[0]);
    glEndList();
    GLfloat rect[4];
    glGetFloati_v(GL_VIEWPORT, 4, rect);
    assert_true(rect[2] == FIXTURE_SIZE);
    glCallList(1);
    glGetFloati_v(GL_VIEWPORT, 4, rect);
    assert_memory_equal(rect, quarters[3], sizeof(rect));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(each_viewport_has_its_own_pixels_scissor_and_depths, compatibility),
        gl_test(an_empty_first_viewport_hides_no_other_and_later_draws_return_to_it, compatibility),
        gl_test(viewports_set_under_a_plain_program_reach_the_next_that_chooses, compatibility),
        gl_test(a_bad_array_changes_nothing, compatibility),
        gl_test(a_display_list_keeps_the_array, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
