/* Calls that only convert a number give the same bits in any of the host's floating-point modes, and spring no trap. */
#include <fenv.h>

#include "tests/float_controls.h"
#include "tests/gl/fixture.h"
#include "util/macros.h"

typedef struct converted {
    GLfloat color[4];
    GLfloat normal[3];
    GLfloat texcoord[4];
    GLfloat attributes[2][4];
    GLfloat ambient[4];
    GLfloat fog_color[4];
    GLfloat parameter[4];
    GLint rounded_color[4];
} converted;

static void set_state(void)
{
    static const GLint color[] = {123456789, 987654321, 7, INT32_MAX - 1};
    glColor4ub(1, 77, 130, 254);
    glNormal3b(3, -100, 126);
    glTexCoord4d(0.1, -0.7, 1e300, 1.0 / 3);
    glVertexAttrib4Nusv(1, (const GLushort[]){1, 300, 40000, 65534});
    glVertexAttribP4ui(2, GL_INT_2_10_10_10_REV, GL_TRUE, 0x12345678);
    glMaterialiv(GL_FRONT, GL_AMBIENT, color);
    glFogiv(GL_FOG_COLOR, color);
    glProgramEnvParameter4dARB(GL_VERTEX_PROGRAM_ARB, 0, 0.1, -0.1, 0.7, -0.7);
    glRectd(0.1, 0.1, 0.7, 0.7);
}

static void convert(bool through_list, converted *result)
{
    if (through_list)
        glNewList(1, GL_COMPILE);
    set_state();
    if (through_list) {
        glEndList();
        glCallList(1);
    }
    glGetFloatv(GL_CURRENT_COLOR, result->color);
    glGetFloatv(GL_CURRENT_NORMAL, result->normal);
    glGetFloatv(GL_CURRENT_TEXTURE_COORDS, result->texcoord);
    glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, result->attributes[0]);
    glGetVertexAttribfv(2, GL_CURRENT_VERTEX_ATTRIB, result->attributes[1]);
    glGetMaterialfv(GL_FRONT, GL_AMBIENT, result->ambient);
    glGetFloatv(GL_FOG_COLOR, result->fog_color);
    glGetProgramEnvParameterfvARB(GL_VERTEX_PROGRAM_ARB, 0, result->parameter);
    glGetVertexAttribiv(1, GL_CURRENT_VERTEX_ATTRIB, result->rounded_color);
}

static void conversions_ignore_the_hosts_mode(UNUSED void **state)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    converted expected;
    convert(false, &expected);
    assert_true(expected.texcoord[0] == 0.1f && expected.color[1] == (float)(77 / 255.0));

    for (size_t i = 0; i < 2 * ARRAY_SIZE(modes); i++) {
        converted result;
        fesetround(modes[i / 2]);
        feclearexcept(FE_ALL_EXCEPT);
        feenableexcept(modes[i / 2] == FE_TONEAREST ? FE_ALL_EXCEPT : 0);
        uint64_t controls = float_controls();
        convert(i % 2, &result);
        uint64_t kept = float_controls();
        fesetenv(FE_DFL_ENV);
        assert_int_equal(kept, controls);
        assert_memory_equal(&result, &expected, sizeof(result));
    }
}

static void long_literals_ignore_the_hosts_rounding(UNUSED void **state)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD};
    for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
        fesetround(modes[i]);
        GLuint program = fixture_program("#version 430\nlayout(location = 0) uniform float single = 3.14159265;\n"
                                         "layout(location = 1) uniform double wide = 0.1lf;\n"
                                         "void main() { gl_Position = vec4(single * wide); }",
                                         NULL);
        fesetround(FE_TONEAREST);
        GLfloat single;
        GLdouble wide;
        glGetUniformfv(program, 0, &single);
        glGetUniformdv(program, 1, &wide);
        assert_true(single == 3.14159265f && wide == 0.1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {gl_test(conversions_ignore_the_hosts_mode, compatibility),
                                       gl_test(long_literals_ignore_the_hosts_rounding, compatibility)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
