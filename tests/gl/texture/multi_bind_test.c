#include "tests/gl/fixture.h"

static GLint bound_at(unsigned unit, GLenum binding)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    return fixture_integer(binding);
}

static void textures_go_to_their_own_targets(UNUSED void **state)
{
    GLuint names[3];
    glGenTextures(3, names);
    glBindTexture(GL_TEXTURE_2D, names[0]);
    glBindTexture(GL_TEXTURE_3D, names[2]);
    /* The second name is not yet a texture. */
    assert_gl_error(GL_INVALID_OPERATION, glBindTextures(4, 3, names));
    assert_int_equal(bound_at(4, GL_TEXTURE_BINDING_2D), names[0]);
    assert_int_equal(bound_at(6, GL_TEXTURE_BINDING_3D), names[2]);

    glBindTextures(4, 3, NULL);
    assert_int_equal(bound_at(6, GL_TEXTURE_BINDING_3D), 0);
}

static void samplers_stay_within_the_units(UNUSED void **state)
{
    GLuint names[2];
    glGenSamplers(2, names);
    glBindSamplers(1, 2, names);
    assert_int_equal(bound_at(2, GL_SAMPLER_BINDING), names[1]);

    GLint last = fixture_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1;
    assert_gl_error(GL_INVALID_OPERATION, glBindSamplers(last, 2, names));
    assert_int_equal(bound_at(last, GL_SAMPLER_BINDING), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(textures_go_to_their_own_targets, core),
        gl_test(samplers_stay_within_the_units, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
