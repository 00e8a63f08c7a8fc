/* The objects that watch drawing: queries, sync objects and transform feedback. */
#include "tests/gl/fixture.h"

static GLuint result_of(GLuint query)
{
    GLuint result = UINT32_MAX;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

static GLuint query_rect(GLenum target, float width)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    fixture_draw_rect(-1, -1, width - 1, 1, 0);
    glEndQuery(target);
    return query;
}

static void counts_samples_and_primitives(UNUSED void **state)
{
    fixture_color_program();
    assert_int_equal(result_of(query_rect(GL_SAMPLES_PASSED, 1)), FIXTURE_SIZE * FIXTURE_SIZE / 2);
    assert_int_equal(result_of(query_rect(GL_ANY_SAMPLES_PASSED, 1)), GL_TRUE);
    assert_int_equal(result_of(query_rect(GL_ANY_SAMPLES_PASSED, 0)), GL_FALSE);
    assert_int_equal(result_of(query_rect(GL_PRIMITIVES_GENERATED, 0)), 2);
}

static void results_come_in_order(UNUSED void **state)
{
    fixture_color_program();
    GLuint busy = query_rect(GL_SAMPLES_PASSED, 2);
    GLuint empty;
    glGenQueries(1, &empty);
    glBeginQuery(GL_SAMPLES_PASSED, empty);
    glEndQuery(GL_SAMPLES_PASSED);
    assert_int_equal(result_of(empty), 0);

    GLuint is_available = GL_FALSE;
    glGetQueryObjectuiv(busy, GL_QUERY_RESULT_AVAILABLE, &is_available);
    assert_true(is_available);
}

static void a_query_keeps_its_target(UNUSED void **state)
{
    GLuint query = query_rect(GL_SAMPLES_PASSED, 1);
    assert_gl_error(GL_INVALID_OPERATION, glBeginQuery(GL_TIME_ELAPSED, query));
    glBeginQuery(GL_SAMPLES_PASSED, query);
    assert_gl_error(GL_INVALID_OPERATION, result_of(query));
    glDeleteQueries(1, &query);
    assert_gl_error(GL_INVALID_OPERATION, glEndQuery(GL_SAMPLES_PASSED));
}

static void a_condition_decides_draws_and_clears(UNUSED void **state)
{
    fixture_color_program();
    glVertexAttrib4f(1, 0, 1, 0, 1);
    glBeginConditionalRender(query_rect(GL_SAMPLES_PASSED, 1), GL_QUERY_WAIT);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glEndConditionalRender();

    glVertexAttrib4f(1, 1, 0, 0, 1);
    glBeginConditionalRender(query_rect(GL_SAMPLES_PASSED, 0), GL_QUERY_NO_WAIT);
    glClear(GL_COLOR_BUFFER_BIT);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glEndConditionalRender();
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, 0), GREEN);
}

static void a_fence_is_signalled(UNUSED void **state)
{
    glClear(GL_COLOR_BUFFER_BIT);
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    GLenum result = glClientWaitSync(sync, 0, GL_TIMEOUT_IGNORED);
    assert_true(result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED);

    GLint status;
    glGetSynciv(sync, GL_SYNC_STATUS, 1, NULL, &status);
    assert_int_equal(status, GL_SIGNALED);
    glDeleteSync(sync);
    assert_false(glIsSync(sync));
    assert_gl_error(GL_INVALID_VALUE, assert_int_equal(glClientWaitSync((GLsync)&status, 0, 0), GL_WAIT_FAILED));
}

static void records_between_pauses_until_the_buffer_is_full(UNUSED void **state)
{
    GLuint program = fixture_compile("#version 300 es\n flat out int number; void main() { number = gl_VertexID; }",
                                     "#version 300 es\n void main() {}");
    glTransformFeedbackVaryings(program, 1, (const char *[]){"number"}, GL_INTERLEAVED_ATTRIBS);
    fixture_link(program);

    GLuint buffer;
    const GLint expected[] = {10, 11, 30, 31};
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof(expected), NULL, GL_STREAM_READ);

    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 10, 2);
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_LINES, 0, 2));
    glPauseTransformFeedback();
    glDrawArrays(GL_LINES, 20, 2);
    glResumeTransformFeedback();
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 3));
    glDrawArrays(GL_POINTS, 30, 2);
    glEndTransformFeedback();

    const void *recorded = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof(expected), GL_MAP_READ_BIT);
    assert_memory_equal(recorded, expected, sizeof(expected));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(counts_samples_and_primitives, core), gl_test(results_come_in_order, core),
        gl_test(a_query_keeps_its_target, core),      gl_test(a_condition_decides_draws_and_clears, core),
        gl_test(a_fence_is_signalled, es2),           gl_test(records_between_pauses_until_the_buffer_is_full, es30),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
