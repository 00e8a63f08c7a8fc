/* What a context offers, and what contexts share. */
#include <fenv.h>

#include "tests/gl/fixture.h"

static void calls_without_a_context_do_nothing(UNUSED void **state)
{
    glEnable(GL_BLEND);
    glVertex2f(0, 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_null(glGetString(GL_VERSION));
    assert_int_equal(glCreateProgram(), 0);
    assert_int_equal(glIsPathNV(1), GL_FALSE);
}

static void aliases_share_an_entry_point(UNUSED void **state)
{
    assert_ptr_equal(gl_get_proc_address("glBindBufferARB"), glBindBuffer);
    assert_ptr_equal(gl_get_proc_address("glAccum"), glAccum);
    assert_ptr_equal(gl_get_proc_address("glWriteMaskEXT"), glWriteMaskEXT);
    assert_null(gl_get_proc_address("glBindBuffe"));
}

static void an_unbuilt_command_is_an_error(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, assert_int_equal(glIsPathNV(1), GL_FALSE));
}

static void has_no_fixed_function(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, glBegin(GL_POINTS));
    assert_gl_error(GL_INVALID_OPERATION, glLoadIdentity());
    assert_gl_error(GL_INVALID_ENUM, glEnable(GL_LIGHTING));
    assert_gl_error(GL_INVALID_ENUM, glEnable(GL_TEXTURE_2D));
    assert_gl_error(GL_INVALID_ENUM, glEnable(GL_VERTEX_ARRAY));
    assert_gl_error(GL_INVALID_ENUM, fixture_integer(GL_MODELVIEW_MATRIX));
    assert_gl_error(GL_INVALID_ENUM, glDrawArrays(GL_QUADS, 0, 4));
}

static void has_no_shaders(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, glCreateProgram());
    assert_memory_equal(glGetString(GL_VERSION), "OpenGL ES-CM 1.1", 16);
}

static void both_lists_of_extensions_agree(UNUSED void **state)
{
    const char *rest = (const char *)glGetString(GL_EXTENSIONS);
    for (GLint i = 0; i < fixture_integer(GL_NUM_EXTENSIONS); i++) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, i);
        assert_memory_equal(rest, name, strlen(name));
        rest += strlen(name) + 1;
    }
    assert_string_equal(rest, "");
}

static void contexts_share_buffers_but_not_vertex_arrays(void **state)
{
    fixture *test = *state;
    GLuint buffer;
    GLuint array;
    glGenBuffers(1, &buffer);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 4, "abc", GL_STATIC_DRAW);

    gl_context *other = gl_context_create(test->screen, &(gl_context_config){.api = GL_API_CORE}, test->ctx);
    assert_true(gl_make_current(other, NULL, NULL));
    assert_true(glIsBuffer(buffer));
    assert_false(glIsVertexArray(array));
    glDeleteBuffers(1, &buffer);
    assert_true(gl_make_current(test->ctx, test->drawable, test->drawable));
    gl_context_destroy(other);

    /* The name has gone, but this context's binding keeps the object. */
    char bytes[4];
    assert_false(glIsBuffer(buffer));
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(bytes), bytes);
    assert_string_equal(bytes, "abc");
}

static void the_callers_rounding_mode_is_not_used_and_stays(UNUSED void **state)
{
    double matrices[2][16];
    for (int i = 0; i < 2; i++) {
        fesetround(i ? FE_UPWARD : FE_TONEAREST);
        glLoadIdentity();
        glFrustum(-1, 2, -1, 6, 1, 12);
        glGetDoublev(GL_MODELVIEW_MATRIX, matrices[i]);
    }
    volatile float one = 1;
    volatile float sum = one + 1e-20f;
    fesetround(FE_TONEAREST);
    assert_true(sum > 1);
    assert_memory_equal(matrices[0], matrices[1], sizeof(matrices[0]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_without_a_context_do_nothing),
        cmocka_unit_test(aliases_share_an_entry_point),
        gl_test(an_unbuilt_command_is_an_error, compatibility),
        gl_test(has_no_fixed_function, core),
        gl_test(has_no_fixed_function, es2),
        gl_test(has_no_shaders, es1),
        gl_test(both_lists_of_extensions_agree, compatibility),
        gl_test(both_lists_of_extensions_agree, es2),
        gl_test(contexts_share_buffers_but_not_vertex_arrays, core),
        gl_test(the_callers_rounding_mode_is_not_used_and_stays, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
