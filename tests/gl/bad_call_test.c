/* A bad call gets the specified error, and changes no state. */
#include "tests/gl/fixture.h"

#define ITEMS_PER_QUERY 64
#define NOT_AN_ENUM 0x7777
#define NOT_A_NAME 12345

/* Every name that the context answers a query for. */
static GLenum names[1024];
static size_t name_count;
static double saved[ARRAY_SIZE(names)][ITEMS_PER_QUERY];

static void save_state(void)
{
    name_count = 0;
    memset(saved, 0, sizeof(saved));
    for (GLenum name = 0; name < ENUM_LIMIT; name++) {
        glGetDoublev(name, saved[name_count]);
        if (glGetError() == GL_NO_ERROR && name != GL_TIMESTAMP)
            names[name_count++] = name;
        assert_true(name_count < ARRAY_SIZE(names));
    }
    assert_true(name_count > 150);
}

static void check_state(void)
{
    for (size_t i = 0; i < name_count; i++) {
        double values[ITEMS_PER_QUERY] = {0};
        glGetDoublev(names[i], values);
        for (size_t item = 0; item < ITEMS_PER_QUERY; item++) {
            if (values[item] != saved[i][item])
                fail_msg("0x%04X changed from %g to %g", names[i], saved[i][item], values[item]);
        }
    }
}

#define assert_refused(error, ...)                                                                                     \
    do {                                                                                                               \
        assert_gl_error(error, __VA_ARGS__);                                                                           \
        check_state();                                                                                                 \
    } while (0)

static void bad_enums(UNUSED void **state)
{
    save_state();
    assert_refused(GL_INVALID_ENUM, glEnable(NOT_AN_ENUM));
    assert_refused(GL_INVALID_ENUM, glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ZERO, NOT_AN_ENUM));
    assert_refused(GL_INVALID_ENUM, glBlendEquationSeparate(GL_MAX, GL_ONE));
    assert_refused(GL_INVALID_ENUM, glDepthFunc(GL_ZERO));
    assert_refused(GL_INVALID_ENUM, glStencilFunc(NOT_AN_ENUM, 3, 7));
    assert_refused(GL_INVALID_ENUM, glStencilOp(GL_ZERO, GL_INCR, GL_LESS));
    assert_refused(GL_INVALID_ENUM, glStencilMaskSeparate(GL_LEFT, 1));
    assert_refused(GL_INVALID_ENUM, glCullFace(GL_CW));
    assert_refused(GL_INVALID_ENUM, glFrontFace(GL_BACK));
    assert_refused(GL_INVALID_ENUM, glPolygonMode(GL_FRONT_AND_BACK, GL_LINES));
    assert_refused(GL_INVALID_ENUM, glLogicOp(GL_ONE));
    assert_refused(GL_INVALID_ENUM, glHint(GL_LINE_SMOOTH_HINT, GL_ONE));
    assert_refused(GL_INVALID_ENUM, glBindBuffer(GL_TEXTURE_2D, 0));
    assert_refused(GL_INVALID_ENUM, glBeginQuery(GL_TIMESTAMP, 1));
    assert_refused(GL_INVALID_ENUM, glDrawArrays(NOT_AN_ENUM, 0, 3));
    assert_refused(GL_INVALID_ENUM, glDrawElements(GL_TRIANGLES, 3, GL_FLOAT, NULL));
    assert_refused(GL_INVALID_ENUM, glBindTexture(NOT_AN_ENUM, 0));
    assert_refused(GL_INVALID_ENUM, glActiveTexture(GL_TEXTURE0 - 1));
}

static void bad_values(UNUSED void **state)
{
    GLuint name = 0, array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    save_state();
    assert_refused(GL_INVALID_VALUE, glViewport(1, 2, -3, 4));
    assert_refused(GL_INVALID_VALUE, glScissor(1, 2, 3, -4));
    assert_refused(GL_INVALID_VALUE, glLineWidth(0));
    assert_refused(GL_INVALID_VALUE, glPointSize(-1));
    assert_refused(GL_INVALID_VALUE, glClear(1));
    assert_refused(GL_INVALID_VALUE, glEnablei(GL_BLEND, 99));
    assert_refused(GL_INVALID_VALUE, glColorMaski(99, 0, 0, 0, 0));
    assert_refused(GL_INVALID_VALUE, glGenBuffers(-1, &name));
    assert_refused(GL_INVALID_VALUE, glEnableVertexAttribArray(99));
    assert_refused(GL_INVALID_VALUE, glDrawArrays(GL_TRIANGLES, 0, -1));
    assert_refused(GL_INVALID_VALUE, glDrawRangeElements(GL_TRIANGLES, 5, 4, 3, GL_UNSIGNED_BYTE, NULL));
    assert_refused(GL_INVALID_VALUE, glPixelStorei(GL_PACK_ALIGNMENT, 3));
    assert_refused(GL_INVALID_VALUE, glUseProgram(NOT_A_NAME));
    assert_int_equal(name, 0);
}

static void bad_operations(UNUSED void **state)
{
    save_state();
    assert_refused(GL_INVALID_OPERATION, glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW));
    assert_refused(GL_INVALID_OPERATION, glBindVertexArray(NOT_A_NAME));
    assert_refused(GL_INVALID_OPERATION, glEndQuery(GL_SAMPLES_PASSED));
    assert_refused(GL_INVALID_OPERATION, glBeginTransformFeedback(GL_POINTS));
    assert_refused(GL_INVALID_OPERATION, glUniform1f(0, 1));
    assert_refused(GL_STACK_UNDERFLOW, glPopDebugGroup());
}

static void bad_arrays(UNUSED void **state)
{
    static const float data[4];
    save_state();
    assert_refused(GL_INVALID_VALUE, glVertexPointer(1, GL_SHORT, 0, data));
    assert_refused(GL_INVALID_VALUE, glColorPointer(3, GL_SHORT, -4, data));
    assert_refused(GL_INVALID_ENUM, glNormalPointer(GL_UNSIGNED_BYTE, 8, data));
    assert_refused(GL_INVALID_OPERATION, glColorPointer(GL_BGRA, GL_SHORT, 8, data));
    assert_refused(GL_INVALID_ENUM, glInterleavedArrays(GL_V2F - 1, 0, data));
    assert_refused(GL_INVALID_ENUM, glEnableClientState(GL_BLEND));
}

static void calls_between_begin_and_end(UNUSED void **state)
{
    save_state();
    assert_refused(GL_INVALID_OPERATION, glBegin(GL_POINTS), glEnable(GL_BLEND), glEnd());
    assert_refused(GL_INVALID_OPERATION, glBegin(GL_POINTS), glBindBuffer(GL_ARRAY_BUFFER, 1), glEnd());
}

static void the_first_error_is_kept(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_VALUE, glLineWidth(-1), glEnable(NOT_AN_ENUM));
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(bad_enums, compatibility),      gl_test(bad_enums, core),
        gl_test(bad_values, compatibility),     gl_test(bad_values, core),
        gl_test(bad_operations, compatibility), gl_test(bad_operations, core),
        gl_test(bad_arrays, compatibility),     gl_test(calls_between_begin_and_end, compatibility),
        gl_test(the_first_error_is_kept, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
