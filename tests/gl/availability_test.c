/* The settings that lower versions and hide extensions. They are read once, so this program has one set of them. */
#include <stdlib.h>

#include "tests/gl/fixture.h"

static bool offers(const char *name_and_space)
{
    return strstr((const char *)glGetString(GL_EXTENSIONS), name_and_space) != NULL;
}

static void the_desktop_version_is_lowered(void **state)
{
    const fixture *test = *state;
    assert_memory_equal(glGetString(GL_VERSION), "2.0 Eka", 7);
    assert_string_equal(glGetString(GL_SHADING_LANGUAGE_VERSION), "1.10");
    assert_int_equal(gl_highest_version(test->screen, GL_API_CORE), 0);
    assert_gl_error(GL_INVALID_OPERATION, glGetStringi(GL_EXTENSIONS, 0));
    assert_gl_error(GL_INVALID_ENUM, fixture_integer(GL_MAJOR_VERSION));
}

static void the_es_version_is_lowered(UNUSED void **state)
{
    assert_memory_equal(glGetString(GL_VERSION), "OpenGL ES 2.0 Eka", 17);
    assert_gl_error(GL_INVALID_ENUM, glBindBuffer(GL_UNIFORM_BUFFER, 0));
    assert_gl_error(GL_INVALID_ENUM, glVertexAttribPointer(0, 4, GL_INT, GL_FALSE, 0, NULL));
}

static void hidden_extensions_lose_their_commands_and_enums(UNUSED void **state)
{
    assert_false(offers("GL_ARB_sync "));
    assert_false(offers("GL_ARB_copy_buffer "));
    assert_false(offers("GL_EXT_blend_"));
    assert_true(offers("GL_ARB_vertex_buffer_object "));
    assert_gl_error(GL_INVALID_OPERATION, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    assert_gl_error(GL_INVALID_ENUM, glBindBuffer(GL_COPY_READ_BUFFER, 0));
    /* These are part of the version too. */
    assert_gl_error(GL_NO_ERROR, glBlendEquation(GL_MAX));
}

/* gl.xml omits these two from ARB_texture_rg. */
static void an_extension_brings_all_of_its_enums(UNUSED void **state)
{
    assert_true(offers("GL_ARB_texture_rg "));
    assert_gl_error(GL_NO_ERROR,
                    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED, 4, 4, 0, GL_RED, GL_UNSIGNED_BYTE, NULL));
    assert_gl_error(GL_NO_ERROR,
                    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RG, 4, 4, 0, GL_RG, GL_UNSIGNED_BYTE, NULL));
}

int main(void)
{
    setenv("EKA_GL_VERSION", "2.0", true);
    setenv("EKA_ES_VERSION", "2.0", true);
    setenv("EKA_HIDE_EXTENSIONS", "GL_ARB_sync, ARB_copy_buffer,EXT_blend_* ARB_vertex_buffer", true);
    const struct CMUnitTest tests[] = {
        gl_test(the_desktop_version_is_lowered, compatibility),
        gl_test(the_es_version_is_lowered, es2),
        gl_test(hidden_extensions_lose_their_commands_and_enums, compatibility),
        gl_test(an_extension_brings_all_of_its_enums, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
