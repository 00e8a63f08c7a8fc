/* EXT_direct_state_access reaches an object, and leaves every selector and binding as it was. */
#include "tests/gl/legacy/scene.h"

static void a_matrix_changes_without_its_mode(UNUSED void **state)
{
    float matrix[16];
    glMatrixScalefEXT(GL_TEXTURE3, 2, 1, 1);
    assert_state(GL_MATRIX_MODE, GL_MODELVIEW);
    assert_state(GL_ACTIVE_TEXTURE, GL_TEXTURE0);
    assert_state(GL_TEXTURE_MATRIX, 1);
    glGetFloatIndexedvEXT(GL_TEXTURE_MATRIX, 3, matrix);
    assert_floats(matrix, 2);
    assert_gl_error(GL_INVALID_ENUM, glMatrixScalefEXT(GL_FOG, 2, 1, 1));
    assert_state(GL_MODELVIEW_MATRIX, 1);
}

static void a_texture_is_made_without_being_bound(UNUSED void **state)
{
    glTextureImage2DEXT(7, GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_FLOAT, (float[]){0, 1, 0, 1});
    assert_state(GL_TEXTURE_BINDING_2D, 0);
    assert_gl_error(GL_INVALID_OPERATION, glTextureParameteriEXT(7, GL_TEXTURE_3D, GL_TEXTURE_BASE_LEVEL, 1));
    glBindMultiTextureEXT(GL_TEXTURE2, GL_TEXTURE_2D, 7);
    glEnableIndexedEXT(GL_TEXTURE_2D, 2);
    scene_fill(0);
    assert_int_equal(fixture_pixel(CENTER, CENTER), GREEN);
}

static void a_framebuffer_is_built_while_another_draws(UNUSED void **state)
{
    glNamedRenderbufferStorageEXT(3, GL_RGBA8, 4, 4);
    glNamedFramebufferRenderbufferEXT(4, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 3);
    assert_int_equal(glCheckNamedFramebufferStatusEXT(4, GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    assert_state(GL_RENDERBUFFER_BINDING, 0);
    scene_fill(0);
    assert_int_equal(fixture_pixel(CENTER, CENTER), WHITE);
}

static void a_list_records_the_command_once(UNUSED void **state)
{
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glMatrixScalefEXT(GL_PROJECTION, 2, 1, 1);
    glEndList();
    glCallList(1);
    assert_state(GL_PROJECTION_MATRIX, 4);
    assert_state(GL_MODELVIEW_MATRIX, 1);
}

static void a_uniform_is_set_while_its_program_is_not_in_use(UNUSED void **state)
{
    GLuint program = fixture_program(NULL, "uniform vec4 tint; void main() { gl_FragColor = tint; }");
    glUseProgram(0);
    glProgramUniform4fEXT(program, glGetUniformLocation(program, "tint"), 0, 1, 0, 1);
    assert_state(GL_CURRENT_PROGRAM, 0);
    glUseProgram(program);
    scene_fill(0);
    assert_int_equal(fixture_pixel(CENTER, CENTER), GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(a_matrix_changes_without_its_mode),
        legacy_test(a_texture_is_made_without_being_bound),
        legacy_test(a_framebuffer_is_built_while_another_draws),
        legacy_test(a_list_records_the_command_once),
        legacy_test(a_uniform_is_set_while_its_program_is_not_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
