#include "tests/gl/legacy/scene.h"

static void a_value_that_changes_later_leaves_earlier_vertices_alone(UNUSED void **state)
{
    glColor3f(1, 0, 0);
    glBegin(GL_QUADS);
    scene_corners(-1, 0, 0);
    glColor3ub(0, 255, 0);
    scene_corners(0, 1, 0);
    glEnd();
    glColor3f(0, 0, 1);
    assert_int_equal(fixture_pixel(LEFT, CENTER), RED);
    assert_int_equal(fixture_pixel(RIGHT, CENTER), GREEN);
    assert_state(GL_CURRENT_COLOR, 0, 0, 1, 1);
}

static void a_state_change_comes_after_the_vertices_before_it(UNUSED void **state)
{
    glRectf(-1, -1, 0, 1);
    glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    glRectf(0, -1, 1, 1);
    assert_int_equal(fixture_pixel(LEFT, CENTER), WHITE);
    assert_int_equal(fixture_pixel(RIGHT, CENTER), RED);
}

static void other_calls_are_errors_within_a_primitive(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, glEnd());
    assert_gl_error(GL_INVALID_ENUM, glBegin(0x1234));
    assert_gl_error(GL_INVALID_OPERATION, glBegin(GL_POINTS), glEnable(GL_FOG), glEnd());
    assert_false(glIsEnabled(GL_FOG));
}

static void stray_vertices_do_not_join_the_next_primitive(UNUSED void **state)
{
    glBegin(GL_QUADS);
    glVertex2f(-1, -1);
    glEnd();
    glVertex2f(-1, 1);
    glRectf(0, -1, 1, 1);
    assert_int_equal(fixture_pixel(CENTER - 1, 1), BLACK);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, FIXTURE_SIZE - 1), WHITE);
}

static void draw_flat_shape(GLenum mode, float x)
{
    static const float around[][2] = {{0, -0.8f},   {0.5f, -0.9f}, {0.9f, -0.2f},
                                      {0.8f, 0.6f}, {0.4f, 0.9f},  {0.1f, 0.3f}};
    static const unsigned zigzag[] = {0, 1, 5, 2, 4, 3};
    glBegin(mode);
    for (unsigned i = 0; i < ARRAY_SIZE(around); i++) {
        const float *corner = around[mode == GL_TRIANGLE_STRIP || mode == GL_QUAD_STRIP ? zigzag[i] : i];
        glColor3ub(40 * i + 30, 200 - 30 * i, 0);
        glVertex2f(x + corner[0], corner[1]);
    }
    glEnd();
}

static void merged_primitives_look_like_separate_ones(UNUSED void **state)
{
    uint32_t images[2][FIXTURE_SIZE * FIXTURE_SIZE];
    glEnable(GL_CULL_FACE);
    for (unsigned variant = 0; variant < 2 * (GL_POLYGON + 1); variant++) {
        glShadeModel(variant % 2 ? GL_FLAT : GL_SMOOTH);
        for (unsigned merges = 0; merges < 2; merges++) {
            glClear(GL_COLOR_BUFFER_BIT);
            draw_flat_shape(variant / 2, -1);
            if (!merges)
                glFlush();
            draw_flat_shape(variant / 2, 0);
            glReadPixels(0, 0, FIXTURE_SIZE, FIXTURE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, images[merges]);
        }
        assert_memory_equal(images[0], images[1], sizeof(images[0]));
    }
}

static void one_primitive_may_outgrow_the_batch(UNUSED void **state)
{
    const int steps = 20000;
    glBegin(GL_QUAD_STRIP);
    for (int i = 0; i <= steps; i++) {
        if (i == steps / 2)
            glColor3f(0, 1, 0);
        glVertex2f(2.0f * (float)i / (float)steps - 1, 1);
        glVertex2f(2.0f * (float)i / (float)steps - 1, -1);
    }
    glEnd();
    assert_int_equal(fixture_pixel(LEFT, CENTER), WHITE);
    assert_int_equal(fixture_pixel(RIGHT, CENTER), GREEN);
}

static void generic_attribute_zero_makes_vertices(UNUSED void **state)
{
    fixture_color_program();
    glBegin(GL_TRIANGLES);
    glVertexAttrib4Nub(1, 0, 0, 255, 255);
    glVertexAttrib2f(0, -3, -1);
    glVertexAttrib2s(0, 3, -1);
    glVertex2i(0, 3);
    glEnd();
    assert_int_equal(fixture_pixel(CENTER, CENTER), BLUE);
}

static void array_elements_set_current_values(UNUSED void **state)
{
    static const GLubyte colors[][3] = {{1, 2, 3}, {0, 255, 0}};
    glColorPointer(3, GL_UNSIGNED_BYTE, 0, colors);
    glEnableClientState(GL_COLOR_ARRAY);
    glArrayElement(1);
    assert_state(GL_CURRENT_COLOR, 0, 1, 0, 1);
}

static void packed_values_keep_their_signs(UNUSED void **state)
{
    glTexCoordP4ui(GL_INT_2_10_10_10_REV, 0x3ffu | 511u << 10 | 512u << 20 | 2u << 30);
    assert_state(GL_CURRENT_TEXTURE_COORDS, -1, 511, -512, -2);
}

static void packed_floats_may_fill_fewer_components(UNUSED void **state)
{
    const GLuint ones = 0x3c0 | 0x3c0 << 11 | 0x1e0u << 22;
    glVertexAttribP2ui(1, GL_UNSIGNED_INT_10F_11F_11F_REV, GL_FALSE, ones);
    float values[4];
    glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, values);
    assert_floats(values, 1, 1, 0, 1);
    assert_gl_error(GL_INVALID_ENUM, glVertexAttribP4ui(1, GL_UNSIGNED_INT_10F_11F_11F_REV, GL_FALSE, ones));
}

static void halves_become_floats(UNUSED void **state)
{
    glColor3hNV(0x3c00, 0x3800, 0);
    assert_state(GL_CURRENT_COLOR, 1, 0.5f, 0, 1);
    glVertexAttribs2hvNV(2, 2, (const GLhalfNV[]){0, 0, 0xc000, 0x3400});
    float values[4];
    glGetVertexAttribfv(3, GL_CURRENT_VERTEX_ATTRIB, values);
    assert_floats(values, -2, 0.25f, 0, 1);
}

/* Only a double can tell w from 1. */
static void doubles_vary_between_vertices_and_survive_lists(UNUSED void **state)
{
    fixture_program("#version 410 compatibility\n"
                    "layout(location = 3) in dvec4 wide;"
                    "void main() { gl_Position = gl_Vertex;"
                    "  gl_FrontColor = vec4(wide.x, wide.z, wide.w > 1.0lf, 1); }",
                    NULL);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glBegin(GL_QUADS);
    glVertexAttribL4d(3, 1, 0, 0, 1);
    scene_corners(-1, 0, 0);
    glVertexAttribL4d(3, 0, 0, 0.5, 1 + 1e-12);
    scene_corners(0, 1, 0);
    glEnd();
    glEndList();
    for (unsigned pass = 0; pass < 2; pass++) {
        assert_shows(LEFT, 1, 0, 0, 1);
        assert_shows(RIGHT, 0, 0.5f, 1, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glCallList(1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(a_value_that_changes_later_leaves_earlier_vertices_alone),
        legacy_test(a_state_change_comes_after_the_vertices_before_it),
        legacy_test(other_calls_are_errors_within_a_primitive),
        legacy_test(stray_vertices_do_not_join_the_next_primitive),
        legacy_test(merged_primitives_look_like_separate_ones),
        legacy_test(one_primitive_may_outgrow_the_batch),
        legacy_test(generic_attribute_zero_makes_vertices),
        legacy_test(array_elements_set_current_values),
        legacy_test(packed_values_keep_their_signs),
        legacy_test(packed_floats_may_fill_fewer_components),
        legacy_test(halves_become_floats),
        legacy_test(doubles_vary_between_vertices_and_survive_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
