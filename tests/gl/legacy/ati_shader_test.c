#include "tests/gl/legacy/scene.h"

#define PLAIN(source) source, GL_NONE, GL_NONE

static void move_color(GLuint destination, GLuint source)
{
    glColorFragmentOp1ATI(GL_MOV_ATI, destination, GL_NONE, GL_NONE, PLAIN(source));
}

static void begin_shader(GLuint name)
{
    glEnable(GL_FRAGMENT_SHADER_ATI);
    glBindFragmentShaderATI(name);
    glBeginFragmentShaderATI();
}

static void a_pair_reads_before_it_writes(UNUSED void **state)
{
    begin_shader(glGenFragmentShadersATI(1));
    move_color(GL_REG_0_ATI, GL_PRIMARY_COLOR);
    glColorFragmentOp2ATI(GL_MUL_ATI, GL_REG_0_ATI, GL_RED_BIT_ATI | GL_BLUE_BIT_ATI, GL_HALF_BIT_ATI, GL_REG_0_ATI,
                          GL_NONE, GL_COMP_BIT_ATI, PLAIN(GL_ONE));
    glAlphaFragmentOp1ATI(GL_MOV_ATI, GL_REG_0_ATI, GL_NONE, GL_REG_0_ATI, GL_RED, GL_2X_BIT_ATI);
    glEndFragmentShaderATI();
    glColor3f(0.2f, 0.5f, 0.8f);
    scene_fill(0);
    assert_shows(CENTER, 0.4f, 0.5f, 0.1f, 0.4f);
    glDisable(GL_FRAGMENT_SHADER_ATI);
    scene_fill(0);
    assert_shows(CENTER, 0.2f, 0.5f, 0.8f, 1);
}

static void a_shader_s_constants_hide_the_context_s(UNUSED void **state)
{
    begin_shader(0);
    glSetFragmentShaderConstantATI(GL_CON_1_ATI, (const float[]){0.5f, 0, 0, 0});
    glColorFragmentOp2ATI(GL_ADD_ATI, GL_REG_0_ATI, GL_NONE, GL_NONE, PLAIN(GL_CON_1_ATI), PLAIN(GL_CON_2_ATI));
    glEndFragmentShaderATI();
    glSetFragmentShaderConstantATI(GL_CON_1_ATI, (const float[]){1, 1, 1, 1});
    scene_fill(0);
    assert_shows(CENTER, 0.5f, 0, 0, 0);
    glSetFragmentShaderConstantATI(GL_CON_2_ATI, (const float[]){0, 0.25f, 0, 0});
    scene_fill(0);
    assert_shows(CENTER, 0.5f, 0.25f, 0, 0);
}

static void a_second_pass_samples_and_projects(UNUSED void **state)
{
    glActiveTexture(GL_TEXTURE1);
    scene_texture(GL_RGBA8, 1, 0.5f, 1, 1);
    begin_shader(7);
    glPassTexCoordATI(GL_REG_2_ATI, GL_TEXTURE3, GL_SWIZZLE_STQ_DQ_ATI);
    move_color(GL_REG_3_ATI, GL_REG_2_ATI);
    glSampleMapATI(GL_REG_1_ATI, GL_REG_3_ATI, GL_SWIZZLE_STR_ATI);
    glPassTexCoordATI(GL_REG_3_ATI, GL_REG_3_ATI, GL_SWIZZLE_STR_ATI);
    glColorFragmentOp2ATI(GL_MUL_ATI, GL_REG_0_ATI, GL_NONE, GL_NONE, PLAIN(GL_REG_1_ATI), PLAIN(GL_REG_3_ATI));
    glEndFragmentShaderATI();
    glMultiTexCoord4f(GL_TEXTURE3, 1, 2, 9, 4);
    scene_fill(0);
    assert_shows(CENTER, 0.25f, 0.25f, 0.25f, 0);
}

static void a_bad_instruction_is_left_out(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, move_color(GL_REG_0_ATI, GL_ONE));
    begin_shader(1);
    assert_gl_error(GL_INVALID_OPERATION, glBindFragmentShaderATI(2));
    assert_gl_error(GL_INVALID_OPERATION, glSampleMapATI(GL_REG_0_ATI, GL_REG_1_ATI, GL_SWIZZLE_STR_ATI));
    assert_gl_error(GL_INVALID_ENUM, move_color(GL_REG_6_ATI, GL_ONE));
    assert_gl_error(GL_INVALID_OPERATION, glEndFragmentShaderATI());

    glBeginFragmentShaderATI();
    for (unsigned i = 0; i < 8; i++)
        move_color(GL_REG_0_ATI, GL_ONE);
    assert_gl_error(GL_INVALID_OPERATION, move_color(GL_REG_0_ATI, GL_ZERO));
    glEndFragmentShaderATI();
    scene_fill(0);
    assert_shows(CENTER, 1, 1, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(a_pair_reads_before_it_writes),
        legacy_test(a_shader_s_constants_hide_the_context_s),
        legacy_test(a_second_pass_samples_and_projects),
        legacy_test(a_bad_instruction_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
