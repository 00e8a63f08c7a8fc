/* Selection, feedback and the raster position; and evaluators, whose vertices feedback shows. */
#include "tests/gl/legacy/scene.h"

static void selection_names_what_lies_in_the_view(UNUSED void **state)
{
    GLuint records[8];
    glSelectBuffer(ARRAY_SIZE(records), records);
    glRenderMode(GL_SELECT);
    glPushName(1);
    glRectf(2, 2, 3, 3);
    glLoadName(2);
    glRectf(-5, -5, 5, 5);
    scene_fill(1);
    glLoadName(3);
    glEnable(GL_CULL_FACE);
    glRectf(1, -1, -1, 1);
    assert_int_equal(glRenderMode(GL_RENDER), 1);
    assert_memory_equal(records, ((GLuint[]){1, 0x80000000, UINT32_MAX, 2}), 4 * sizeof(GLuint));
    assert_int_equal(fixture_pixel(CENTER, CENTER), BLACK);
}

static void feedback_reports_clipped_lines(UNUSED void **state)
{
    float values[32];
    glFeedbackBuffer(ARRAY_SIZE(values), GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    glPassThrough(7);
    glBegin(GL_LINE_STRIP);
    glVertex2f(-3, 0);
    glVertex2f(0, 0);
    glVertex2f(0, 0.5f);
    glEnd();
    assert_int_equal(glRenderMode(GL_RENDER), 12);
    assert_floats(values, GL_PASS_THROUGH_TOKEN, 7, GL_LINE_RESET_TOKEN, 0, 16, 16, 16, GL_LINE_TOKEN, 16, 16, 16, 24);
}

static void a_full_buffer_is_reported_and_not_overrun(UNUSED void **state)
{
    float values[4] = {0};
    assert_gl_error(GL_INVALID_OPERATION, glRenderMode(GL_FEEDBACK));
    glFeedbackBuffer(3, GL_3D, values);
    glRenderMode(GL_FEEDBACK);
    scene_fill(0.5f);
    assert_int_equal(glRenderMode(GL_RENDER), -1);
    assert_floats(values, GL_POLYGON_TOKEN, 3, 0, 0);
}

static void the_raster_position_is_transformed_and_lit(UNUSED void **state)
{
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glTranslatef(0.5f, 0, 0);
    glRasterPos3f(0, -0.5f, 0);
    assert_state(GL_CURRENT_RASTER_POSITION, 24, 8, 0.5f, 1);
    assert_state(GL_CURRENT_RASTER_COLOR, 0.84f, 0.84f, 0.84f, 1);
    glRasterPos2f(0.6f, 0);
    assert_false(fixture_integer(GL_CURRENT_RASTER_POSITION_VALID));
    glWindowPos2i(-3, 100);
    assert_true(fixture_integer(GL_CURRENT_RASTER_POSITION_VALID));
    assert_state(GL_CURRENT_RASTER_POSITION, -3, 100, 0, 1);

    fixture_program("void main() { gl_Position = -gl_Vertex.yxzw * vec4(1, 1, 1, -1); }", NULL);
    glRasterPos2f(0.5f, 0);
    assert_state(GL_CURRENT_RASTER_POSITION, 16, 8, 0.5f, 1);
}

static void evaluators_make_curves_and_leave_current_values(UNUSED void **state)
{
    float values[32];
    glMap1f(GL_MAP1_VERTEX_3, 2, 4, 3, 3, (float[]){-1, 0, 0, 0, 1, 0, 1, 0, 0});
    glMap1d(GL_MAP1_COLOR_4, 2, 4, 4, 2, (double[]){1, 0, 0, 1, 0, 1, 0, 1});
    glEnable(GL_MAP1_VERTEX_3);
    glEnable(GL_MAP1_COLOR_4);
    glMapGrid1f(2, 2, 4);
    glFeedbackBuffer(ARRAY_SIZE(values), GL_3D_COLOR, values);
    glRenderMode(GL_FEEDBACK);
    glEvalMesh1(GL_POINT, 1, 1);
    assert_int_equal(glRenderMode(GL_RENDER), 8);
    assert_floats(values, GL_POINT_TOKEN, 16, 24, 0.5f, 0.5f, 0.5f, 0, 1);
    assert_state(GL_CURRENT_COLOR, 1, 1, 1, 1);
    glGetMapfv(GL_MAP1_VERTEX_3, GL_DOMAIN, values);
    assert_floats(values, 2, 4);
}

static void evaluated_surfaces_have_normals(UNUSED void **state)
{
    const float corners[] = {-1, -1, -0.75f, -1, 1, -0.75f, 1, -1, 0.75f, 1, 1, 0.75f};
    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 6, 2, 0, 1, 3, 2, corners);
    glEnable(GL_MAP2_VERTEX_3);
    glEnable(GL_AUTO_NORMAL);
    glMapGrid2f(3, 0, 1, 2, 0, 1);
    fixture_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(gl_Normal * 0.5 + 0.5, 1); }", NULL);
    glNewList(1, GL_COMPILE);
    glEvalMesh2(GL_FILL, 0, 3, 0, 2);
    glEndList();
    glCallList(1);
    assert_shows(RIGHT, 0.2f, 0.5f, 0.9f, 1);
}

static void feedback_reports_what_a_patch_becomes(UNUSED void **state)
{
    GLuint program = fixture_compile("#version 400 compatibility\nvoid main() { gl_Position = gl_Vertex; }", NULL);
    fixture_attach(program, GL_TESS_EVALUATION_SHADER,
                   "#version 400 compatibility\nlayout(isolines) in;"
                   "void main() { gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x); }");
    fixture_link(program);
    glPatchParameteri(GL_PATCH_VERTICES, 2);
    glPushAttrib(GL_CURRENT_BIT);
    glPatchParameteri(GL_PATCH_VERTICES, 5);
    glPopAttrib();

    float values[16];
    glFeedbackBuffer(ARRAY_SIZE(values), GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    glBegin(GL_PATCHES);
    glVertex2f(-0.5f, 0);
    glVertex2f(0.5f, 0);
    glVertex2f(1, 1);
    glEnd();
    assert_int_equal(glRenderMode(GL_RENDER), 5);
    assert_floats(values, GL_LINE_RESET_TOKEN, 8, 16, 24, 16);
}

static void the_raster_position_may_lie_beside_the_window(UNUSED void **state)
{
    glEnable(GL_RASTER_POSITION_UNCLIPPED_IBM);
    glRasterPos2f(-2, 0);
    assert_state(GL_CURRENT_RASTER_POSITION, -16, 16, 0.5f, 1);
    glRasterPos3f(0, 0, 2);
    assert_state(GL_CURRENT_RASTER_POSITION_VALID, GL_FALSE);
}

static void the_raster_position_may_come_from_a_texture(UNUSED void **state)
{
    scene_texture(GL_RGBA32F, 0.25f, 0.5f, 0, 1);
    glDisable(GL_TEXTURE_2D);
    fixture_program(
        "#version 130\nuniform sampler2D place;"
        "void main() { gl_Position = gl_Vertex + texelFetch(place, ivec2(0), 0); gl_FrontColor = gl_Color; }",
        NULL);
    glColor3f(0, 1, 0);
    glRasterPos4f(0.25f, 0, 0, 0);
    assert_state(GL_CURRENT_RASTER_POSITION, 24, 24, 0.5f, 1);
    assert_state(GL_CURRENT_RASTER_COLOR, 0, 1, 0, 1);
    assert_int_equal(fixture_pixel(24, 24), BLACK);
    scene_fill(0);
    assert_int_equal(fixture_pixel(CENTER, CENTER), GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(selection_names_what_lies_in_the_view),
        legacy_test(feedback_reports_clipped_lines),
        legacy_test(a_full_buffer_is_reported_and_not_overrun),
        legacy_test(the_raster_position_is_transformed_and_lit),
        legacy_test(evaluators_make_curves_and_leave_current_values),
        legacy_test(evaluated_surfaces_have_normals),
        legacy_test(feedback_reports_what_a_patch_becomes),
        legacy_test(the_raster_position_may_lie_beside_the_window),
        legacy_test(the_raster_position_may_come_from_a_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
