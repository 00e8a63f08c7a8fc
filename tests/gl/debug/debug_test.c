#include <float.h>
#include <stdio.h>

#include "tests/gl/fixture.h"

#define TEXT_CAPACITY 256

static void keep_text(UNUSED GLenum source, UNUSED GLenum type, UNUSED GLuint id, UNUSED GLenum severity,
                      GLsizei length, const GLchar *text, const void *kept)
{
    assert_int_equal(length, strlen(text));
    snprintf((char *)kept, TEXT_CAPACITY, "%s", text);
}

static void an_error_names_its_command_and_cause(UNUSED void **state)
{
    char text[TEXT_CAPACITY] = "";
    glDebugMessageCallback(keep_text, text);
    assert_gl_error(GL_INVALID_VALUE, glViewport(0, 0, -2, 1));
    assert_string_equal(text, "");
    glEnable(GL_DEBUG_OUTPUT);
    assert_gl_error(GL_INVALID_VALUE, glViewport(0, 0, -2, 1));
    assert_string_equal(text, "GL_INVALID_VALUE in glViewport: the width is negative: -2");
}

static void halve_smallest_float(UNUSED GLenum source, UNUSED GLenum type, UNUSED GLuint id, UNUSED GLenum severity,
                                 UNUSED GLsizei length, UNUSED const GLchar *text, const void *number)
{
    *(volatile float *)number /= 2;
}

static void a_callback_keeps_its_denormals(UNUSED void **state)
{
    float number = FLT_MIN;
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(halve_smallest_float, &number);
    assert_gl_error(GL_INVALID_VALUE, glDrawArrays(GL_POINTS, 0, -1));
    assert_true(number == FLT_MIN / 2);
}

static bool gets_through(GLuint id, GLenum severity)
{
    glGetDebugMessageLog(UINT32_MAX, 0, NULL, NULL, NULL, NULL, NULL, NULL);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, id, severity, -1, "text");
    return fixture_integer(GL_DEBUG_LOGGED_MESSAGES) == 1;
}

static void the_newest_rule_decides_until_its_group_ends(UNUSED void **state)
{
    glEnable(GL_DEBUG_OUTPUT);
    assert_true(gets_through(1, GL_DEBUG_SEVERITY_HIGH));
    assert_false(gets_through(1, GL_DEBUG_SEVERITY_LOW));

    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "group");
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, GL_DONT_CARE, 1, (GLuint[]){2}, GL_TRUE);
    assert_false(gets_through(1, GL_DEBUG_SEVERITY_HIGH));
    assert_true(gets_through(2, GL_DEBUG_SEVERITY_LOW));
    glPopDebugGroup();
    assert_true(gets_through(1, GL_DEBUG_SEVERITY_HIGH));
}

static void the_log_gives_whole_messages_in_order(UNUSED void **state)
{
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 1, GL_DEBUG_SEVERITY_HIGH, 3, "one more");
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 2, GL_DEBUG_SEVERITY_HIGH, -1, "second");

    char texts[8];
    GLuint ids[2];
    assert_int_equal(glGetDebugMessageLog(2, sizeof(texts), NULL, NULL, ids, NULL, NULL, texts), 1);
    assert_string_equal(texts, "one");
    assert_int_equal(ids[0], 1);
    assert_int_equal(fixture_integer(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH), sizeof("second"));
}

static void labels(UNUSED void **state)
{
    char label[4];
    GLsizei length;
    GLuint program = glCreateProgram();
    glObjectLabel(GL_PROGRAM, program, -1, "terrain");
    glGetObjectLabel(GL_PROGRAM, program, sizeof(label), &length, label);
    assert_string_equal(label, "ter");
    assert_int_equal(length, 3);
    assert_gl_error(GL_INVALID_VALUE, glObjectLabel(GL_SHADER, program, -1, "sky"));
    glGetObjectLabel(GL_PROGRAM, program, 0, &length, NULL);
    assert_int_equal(length, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(an_error_names_its_command_and_cause, es2),
        gl_test(a_callback_keeps_its_denormals, es2),
        gl_test(the_newest_rule_decides_until_its_group_ends, core),
        gl_test(the_log_gives_whole_messages_in_order, core),
        gl_test(labels, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
