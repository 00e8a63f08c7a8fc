#include "tests/gl/legacy/scene.h"

static void compiling_changes_nothing_until_the_list_runs(UNUSED void **state)
{
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glEnable(GL_CULL_FACE);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glColor3f(0, 1, 0);
    scene_fill(0);
    glColor3f(0, 0, 1);
    glEndList();
    assert_false(glIsEnabled(GL_CULL_FACE));
    assert_state(GL_PROVOKING_VERTEX, GL_LAST_VERTEX_CONVENTION);
    assert_state(GL_CURRENT_COLOR, 1, 1, 1, 1);
    assert_int_equal(fixture_pixel(CENTER, CENTER), BLACK);

    glCallList(list);
    assert_true(glIsEnabled(GL_CULL_FACE));
    assert_state(GL_PROVOKING_VERTEX, GL_FIRST_VERTEX_CONVENTION);
    assert_state(GL_CURRENT_COLOR, 0, 0, 1, 1);
    assert_int_equal(fixture_pixel(CENTER, CENTER), GREEN);
    glDeleteLists(list, 1);
    assert_false(glIsList(list));
}

static void vertices_before_a_first_color_take_the_current_one(UNUSED void **state)
{
    for (unsigned splits = 0; splits < 2; splits++) {
        glNewList(1, GL_COMPILE);
        glBegin(GL_QUADS);
        scene_corners(-1, 0, 0);
        if (splits) {
            glEnd();
            glBegin(GL_QUADS);
        }
        glColor3f(0, 1, 0);
        scene_corners(0, 1, 0);
        glEnd();
        glEndList();
        glClear(GL_COLOR_BUFFER_BIT);
        glColor3f(1, 0, 0);
        glCallList(1);
        assert_int_equal(fixture_pixel(LEFT, CENTER), RED);
        assert_int_equal(fixture_pixel(RIGHT, CENTER), GREEN);
    }
}

static void a_primitive_may_span_lists(UNUSED void **state)
{
    glNewList(1, GL_COMPILE);
    glBegin(GL_QUADS);
    glEndList();
    glNewList(2, GL_COMPILE);
    scene_corners(-1, 1, 0);
    glEndList();
    glListBase(3);
    glCallLists(2, GL_BYTE, (GLbyte[]){-2, -1});
    glEnd();
    assert_int_equal(fixture_pixel(CENTER, CENTER), WHITE);
}

static void shared_vertices_draw_in_every_polygon_mode(UNUSED void **state)
{
    glNewList(1, GL_COMPILE);
    for (int x = 0; x < 8; x++) {
        glBegin(GL_POLYGON);
        scene_corners((float)x / 4 - 1.01f, (float)(x + 1) / 4 - 1.01f, 0);
        glEnd();
    }
    glEndList();
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glCallList(1);
    for (int x = 0; x < FIXTURE_SIZE; x++)
        assert_int_equal(fixture_pixel(x, CENTER), x % 4 == 3 ? WHITE : BLACK);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glCallList(1);
    for (int x = 0; x < FIXTURE_SIZE; x++)
        assert_int_equal(fixture_pixel(x, CENTER), WHITE);
}

static void a_list_keeps_what_pointers_pointed_to(UNUSED void **state)
{
    float corners[] = {-1, -1, 1, -1, 1, 1, -1, 1};
    GLubyte texels[] = {9, 9, 9, 9, 0, 255, 0, 255};
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glNewList(1, GL_COMPILE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glEnable(GL_TEXTURE_2D);
    glDrawElements(GL_QUADS, 4, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2, 3});
    glEndList();
    memset(corners, 0, sizeof(corners));
    memset(texels, 0, sizeof(texels));
    glCallList(1);
    assert_int_equal(fixture_pixel(CENTER, CENTER), GREEN);
    assert_int_equal(fixture_integer(GL_UNPACK_SKIP_PIXELS), 1);
}

static void errors_wait_for_the_list_to_run(UNUSED void **state)
{
    assert_gl_error(GL_NO_ERROR, glNewList(1, GL_COMPILE), glShadeModel(GL_FOG), glEndList());
    assert_gl_error(GL_INVALID_ENUM, glCallList(1));
    assert_gl_error(GL_NO_ERROR, glNewList(1, GL_COMPILE), glMaterialf(GL_FRONT, GL_SHININESS, -1), glEndList());
    assert_gl_error(GL_INVALID_VALUE, glCallList(1));
    assert_gl_error(GL_INVALID_OPERATION, glEndList());
}

static void a_call_is_recorded_once_while_it_executes(UNUSED void **state)
{
    glNewList(1, GL_COMPILE);
    glScalef(2, 1, 1);
    glEndList();
    glNewList(2, GL_COMPILE_AND_EXECUTE);
    glCallList(1);
    glEndList();
    assert_state(GL_MODELVIEW_MATRIX, 2);
    glCallList(2);
    assert_state(GL_MODELVIEW_MATRIX, 4);
}

static void recursion_ends_at_the_nesting_limit(UNUSED void **state)
{
    glNewList(1, GL_COMPILE);
    glTranslatef(1, 0, 0);
    glCallList(1);
    glEndList();
    glCallList(1);
    assert_state(GL_TRANSPOSE_MODELVIEW_MATRIX, 1, 0, 0, (float)fixture_integer(GL_MAX_LIST_NESTING));
}

static void a_vast_range_deletes_just_its_lists(UNUSED void **state)
{
    GLuint first = glGenLists(3);
    glNewList(UINT32_MAX, GL_COMPILE);
    glEndList();
    glDeleteLists(first + 1, INT32_MAX);
    assert_true(glIsList(first));
    assert_false(glIsList(first + 1));
    assert_false(glIsList(first + 2));
    assert_true(glIsList(UINT32_MAX));
    glDeleteLists(UINT32_MAX, INT32_MAX);
    assert_false(glIsList(UINT32_MAX));
    assert_true(glIsList(first));
}

static void a_list_keeps_the_texel_of_a_clear(UNUSED void **state)
{
    GLuint texture = scene_texture(GL_RGBA8, 1, 0, 0, 1);
    float texel[3] = {0, 0, 1};
    glNewList(1, GL_COMPILE);
    glClearTexImage(texture, 0, GL_RGB, GL_FLOAT, texel);
    assert_gl_error(GL_INVALID_OPERATION, glDispatchComputeIndirect(0));
    glEndList();
    texel[1] = 1;
    scene_fill(0);
    assert_shows(CENTER, 1, 0, 0, 1);
    glCallList(1);
    scene_fill(0);
    assert_shows(CENTER, 0, 0, 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(compiling_changes_nothing_until_the_list_runs),
        legacy_test(vertices_before_a_first_color_take_the_current_one),
        legacy_test(a_primitive_may_span_lists),
        legacy_test(shared_vertices_draw_in_every_polygon_mode),
        legacy_test(a_list_keeps_what_pointers_pointed_to),
        legacy_test(errors_wait_for_the_list_to_run),
        legacy_test(a_call_is_recorded_once_while_it_executes),
        legacy_test(recursion_ends_at_the_nesting_limit),
        legacy_test(a_vast_range_deletes_just_its_lists),
        legacy_test(a_list_keeps_the_texel_of_a_clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
