#include <math.h>

#include "gl/legacy/matrix_math.h"
#include "tests/gl/legacy/scene.h"

static void sines_are_accurate_and_exact_at_right_angles(UNUSED void **state)
{
    for (int degrees = -1000; degrees <= 1000; degrees++) {
        double sine;
        double cosine;
        sine_cosine_of_degrees(degrees, &sine, &cosine);
        assert_true(fabs(sine - sin(degrees * M_PI / 180)) < 1e-14);
        assert_true(fabs(cosine - cos(degrees * M_PI / 180)) < 1e-14);
        if (degrees % 90 == 0)
            assert_true(sine * cosine == 0 && fabs(sine + cosine) == 1);
    }
}

static void a_matrix_times_its_inverse_is_the_identity(UNUSED void **state)
{
    gl_matrix matrix = matrix_frustum(&(view_volume){-1, 2, -3, 1, 1, 10});
    matrix_rotate(&matrix, 33, 1, 2, 3);
    matrix_translate(&matrix, 4, 5, 6);
    gl_matrix product;
    matrix_invert(&product, &matrix);
    matrix_multiply(&product, &matrix, &product);
    assert_true(floats_match(product.m, matrix_identity.m, 16));
}

static void calls_multiply_on_the_right(UNUSED void **state)
{
    glTranslatef(1, 2, 3);
    glRotated(90, 0, 0, 2);
    glScalef(2, 3, 4);
    assert_state(GL_MODELVIEW_MATRIX, 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1);
    assert_state(GL_TRANSPOSE_MODELVIEW_MATRIX, 0, -3, 0, 1, 2, 0, 0, 2, 0, 0, 4, 3, 0, 0, 0, 1);
}

static void stacks_restore_and_have_limits(UNUSED void **state)
{
    glMatrixMode(GL_PROJECTION);
    assert_gl_error(GL_STACK_UNDERFLOW, glPopMatrix());
    for (GLint depth = 1; depth < fixture_integer(GL_MAX_PROJECTION_STACK_DEPTH); depth++)
        glPushMatrix();
    assert_gl_error(GL_STACK_OVERFLOW, glPushMatrix());
    glOrtho(0, 4, 0, 4, -1, 1);
    assert_state(GL_PROJECTION_MATRIX, 0.5f);
    glPopMatrix();
    assert_gl_error(GL_INVALID_VALUE, glFrustum(-1, 1, -1, 1, 0, 1));
    assert_state(GL_PROJECTION_MATRIX, 1);
}

static void draw_clipped_to_the_right(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    scene_fill(0);
    assert_int_equal(fixture_pixel(LEFT, CENTER), BLACK);
    assert_int_equal(fixture_pixel(RIGHT, CENTER), WHITE);
}

static void clip_planes_stay_where_they_were_given(UNUSED void **state)
{
    glRotatef(-90, 0, 0, 1);
    glClipPlane(GL_CLIP_PLANE5, (double[]){0, 1, 0, 0});
    glLoadIdentity();
    glEnable(GL_CLIP_PLANE5);
    draw_clipped_to_the_right();
    fixture_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; }", NULL);
    draw_clipped_to_the_right();
    glScalef(-1, 1, 1);
    fixture_program("void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color;"
                    "gl_ClipVertex = -(gl_ModelViewMatrix * gl_Vertex); }",
                    NULL);
    draw_clipped_to_the_right();
}

static void shaders_give_the_depths_of_fixed_function(UNUSED void **state)
{
    const char *const shaders[] = {
        "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }",
        "void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; gl_FrontColor = gl_Color; }",
    };
    glMatrixMode(GL_PROJECTION);
    glFrustum(-0.1, 0.11, -0.1, 0.13, 0.7, 3.3);
    glMatrixMode(GL_MODELVIEW);
    glTranslatef(0.013f, 0.027f, -1.7f);
    glRotatef(23, 0.3f, 0.7f, 0.1f);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_LIGHTING);
    scene_fill(0.1f);
    glDepthFunc(GL_EQUAL);
    for (size_t i = 0; i < ARRAY_SIZE(shaders); i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        fixture_program(shaders[i], NULL);
        scene_fill(0.1f);
        for (int x = 0; x < FIXTURE_SIZE; x++)
            assert_int_equal(fixture_pixel(x, x), WHITE);
    }
}

static void es1_takes_fixed_point(UNUSED void **state)
{
    glTranslatex(0x18000, -0x8000, 0);
    assert_state(GL_MODELVIEW_MATRIX, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1.5f, -0.5f);
    glFogx(GL_FOG_MODE, GL_LINEAR);
    glFogx(GL_FOG_END, 0x28000);
    assert_state(GL_FOG_MODE, GL_LINEAR);
    assert_state(GL_FOG_END, 2.5f);
    GLfixed mode;
    glGetTexEnvxv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
    assert_int_equal(mode, GL_MODULATE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(sines_are_accurate_and_exact_at_right_angles),
        legacy_test(a_matrix_times_its_inverse_is_the_identity),
        legacy_test(calls_multiply_on_the_right),
        legacy_test(stacks_restore_and_have_limits),
        legacy_test(clip_planes_stay_where_they_were_given),
        legacy_test(shaders_give_the_depths_of_fixed_function),
        gl_test(es1_takes_fixed_point, es1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
