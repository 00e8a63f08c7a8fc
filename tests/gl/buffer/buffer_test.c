#include "tests/gl/fixture.h"

static GLuint make_buffer(GLenum target, const char *text)
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, (GLsizeiptr)strlen(text), text, GL_STATIC_DRAW);
    return name;
}

static void assert_holds(GLenum target, const char *text)
{
    char bytes[32] = "";
    GLint size;
    glGetBufferParameteriv(target, GL_BUFFER_SIZE, &size);
    glGetBufferSubData(target, 0, size, bytes);
    assert_string_equal(bytes, text);
}

static void a_name_becomes_a_buffer_when_bound(UNUSED void **state)
{
    GLuint name;
    glGenBuffers(1, &name);
    assert_false(glIsBuffer(name));
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, name);
    assert_true(glIsBuffer(name));

    GLint bound;
    glDeleteBuffers(1, &name);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 3, &bound);
    assert_int_equal(bound, 0);
    assert_int_equal(fixture_integer(GL_UNIFORM_BUFFER_BINDING), 0);
    assert_gl_error(GL_INVALID_OPERATION, glBindBuffer(GL_ARRAY_BUFFER, name));
}

static void writes_and_copies(UNUSED void **state)
{
    make_buffer(GL_COPY_READ_BUFFER, "abcdef");
    make_buffer(GL_COPY_WRITE_BUFFER, "------");
    glBufferSubData(GL_COPY_READ_BUFFER, 1, 2, "XY");
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 2, 4);
    assert_holds(GL_COPY_WRITE_BUFFER, "--aXYd");
}

static void bad_ranges_change_nothing(UNUSED void **state)
{
    make_buffer(GL_ARRAY_BUFFER, "abcdef");
    assert_gl_error(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, 4, 3, "XYZ"));
    assert_gl_error(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, PTRDIFF_MAX, PTRDIFF_MAX, "XYZ"));
    assert_gl_error(GL_INVALID_VALUE, glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 2, 3));
    assert_gl_error(GL_OUT_OF_MEMORY, glBufferData(GL_ARRAY_BUFFER, PTRDIFF_MAX, NULL, GL_STATIC_DRAW));
    assert_holds(GL_ARRAY_BUFFER, "abcdef");
}

static void maps_a_range(UNUSED void **state)
{
    make_buffer(GL_ARRAY_BUFFER, "abcdef");
    char *bytes = glMapBufferRange(GL_ARRAY_BUFFER, 2, 3, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    assert_memory_equal(bytes, "cde", 3);
    bytes[1] = '!';
    assert_gl_error(GL_INVALID_OPERATION, assert_null(glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY)));
    assert_gl_error(GL_INVALID_OPERATION, glBufferSubData(GL_ARRAY_BUFFER, 0, 3, "XYZ"));
    assert_true(glUnmapBuffer(GL_ARRAY_BUFFER));
    assert_gl_error(GL_INVALID_OPERATION, assert_false(glUnmapBuffer(GL_ARRAY_BUFFER)));
    assert_holds(GL_ARRAY_BUFFER, "abc!ef");
}

static void a_draw_refuses_a_mapped_buffer(UNUSED void **state)
{
    fixture_color_program();
    make_buffer(GL_ARRAY_BUFFER, "abcd");
    glVertexAttribPointer(0, 4, GL_BYTE, GL_TRUE, 0, NULL);
    glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    assert_gl_error(GL_NO_ERROR, glDrawArrays(GL_POINTS, 0, 1));
    glEnableVertexAttribArray(0);
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
    glUnmapBuffer(GL_ARRAY_BUFFER);
    assert_gl_error(GL_NO_ERROR, glDrawArrays(GL_POINTS, 0, 1));
}

static void immutable_storage_keeps_its_promises(UNUSED void **state)
{
    make_buffer(GL_ARRAY_BUFFER, "");
    glBufferStorage(GL_ARRAY_BUFFER, 3, "abc", GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT);
    assert_gl_error(GL_INVALID_OPERATION, glBufferData(GL_ARRAY_BUFFER, 3, "XYZ", GL_STATIC_DRAW));
    assert_gl_error(GL_INVALID_OPERATION, glBufferSubData(GL_ARRAY_BUFFER, 0, 3, "XYZ"));
    assert_gl_error(GL_INVALID_OPERATION, glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY));
    char *bytes = glMapBufferRange(GL_ARRAY_BUFFER, 0, 3, GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT);
    bytes[0] = '!';
    assert_holds(GL_ARRAY_BUFFER, "!bc");
}

static void fills_with_a_converted_value(UNUSED void **state)
{
    make_buffer(GL_ARRAY_BUFFER, "--------");
    glClearBufferSubData(GL_ARRAY_BUFFER, GL_RG8UI, 2, 6, GL_RG_INTEGER, GL_UNSIGNED_INT, (GLuint[]){'a', 'b'});
    assert_gl_error(GL_INVALID_VALUE, glClearBufferSubData(GL_ARRAY_BUFFER, GL_RG8, 1, 2, GL_RG, GL_FLOAT, NULL));
    assert_holds(GL_ARRAY_BUFFER, "--ababab");
}

static void one_bad_name_does_not_stop_the_other_bindings(UNUSED void **state)
{
    GLuint name = make_buffer(GL_ARRAY_BUFFER, "abcd");
    assert_gl_error(GL_INVALID_OPERATION, glBindBuffersBase(GL_UNIFORM_BUFFER, 1, 2, (GLuint[]){name + 1, name}));
    GLint bound;
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 2, &bound);
    assert_int_equal(bound, name);
    assert_int_equal(fixture_integer(GL_UNIFORM_BUFFER_BINDING), 0);
}

static void takes_the_result_of_a_query(UNUSED void **state)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    make_buffer(GL_QUERY_BUFFER, "abcdefgh");
    assert_gl_error(GL_INVALID_OPERATION, glGetQueryObjectui64v(query, GL_QUERY_RESULT, (GLuint64 *)4));
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, (GLuint *)4);
    assert_holds(GL_QUERY_BUFFER, "abcd");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(fills_with_a_converted_value, core),
        gl_test(one_bad_name_does_not_stop_the_other_bindings, core),
        gl_test(takes_the_result_of_a_query, core),
        gl_test(a_name_becomes_a_buffer_when_bound, core),
        gl_test(writes_and_copies, core),
        gl_test(bad_ranges_change_nothing, core),
        gl_test(maps_a_range, core),
        gl_test(a_draw_refuses_a_mapped_buffer, es2),
        gl_test(immutable_storage_keeps_its_promises, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
