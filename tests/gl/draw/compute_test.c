/* Compute dispatches, and the buffers that they write. */
#include "tests/gl/fixture.h"

#define WORD_COUNT 8

/* Each invocation adds its number, counted from 1, to its word. */
static GLuint set_up_adder(void)
{
    static const GLuint zeros[WORD_COUNT];
    GLuint program = glCreateProgram();
    fixture_attach(program, GL_COMPUTE_SHADER,
                   "#version 310 es\n"
                   "layout(local_size_x = 2) in;\n"
                   "layout(std430, binding = 3) buffer Words { uint words[]; };\n"
                   "void main() { words[gl_GlobalInvocationID.x] += gl_GlobalInvocationID.x + 1u; }\n");
    fixture_link(program);
    GLuint buffer = fixture_buffer(GL_SHADER_STORAGE_BUFFER, sizeof(zeros), zeros);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, buffer);
    return buffer;
}

static void assert_words(const GLuint expected[WORD_COUNT])
{
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    const void *words = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, WORD_COUNT * sizeof(GLuint), GL_MAP_READ_BIT);
    assert_non_null(words);
    assert_memory_equal(words, expected, WORD_COUNT * sizeof(GLuint));
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

static void dispatches_directly_and_from_a_buffer(UNUSED void **state)
{
    set_up_adder();
    glDispatchCompute(3, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    fixture_buffer(GL_DISPATCH_INDIRECT_BUFFER, 4 * sizeof(GLuint), (GLuint[]){9, 1, 1, 1});
    glDispatchComputeIndirect(sizeof(GLuint));
    assert_words((GLuint[]){2, 4, 3, 4, 5, 6, 0, 0});
}

static void a_range_bounds_what_is_written(UNUSED void **state)
{
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 3, set_up_adder(), 4 * sizeof(GLuint), 3 * sizeof(GLuint));
    glDispatchCompute(4, 1, 1);
    assert_words((GLuint[]){0, 0, 0, 0, 1, 2, 3, 0});
}

static void a_partial_write_keeps_what_a_shader_wrote(UNUSED void **state)
{
    set_up_adder();
    glBufferData(GL_SHADER_STORAGE_BUFFER, WORD_COUNT * sizeof(GLuint), NULL, GL_DYNAMIC_COPY);
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glDispatchCompute(4, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof(GLuint), &(GLuint){99});
    assert_words((GLuint[]){99, 2, 3, 4, 5, 6, 7, 8});
}

static void bad_dispatches_are_refused(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, glDispatchCompute(1, 1, 1));
    GLuint buffer = set_up_adder();
    assert_gl_error(GL_INVALID_VALUE, glDispatchCompute(1, 1 << 16, 1));
    assert_gl_error(GL_INVALID_OPERATION, glDispatchComputeIndirect(0));
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, buffer);
    assert_gl_error(GL_INVALID_VALUE, glDispatchComputeIndirect(2));
    assert_gl_error(GL_INVALID_VALUE, glDispatchComputeIndirect(-4));
    assert_gl_error(GL_INVALID_OPERATION, glDispatchComputeIndirect((WORD_COUNT - 2) * sizeof(GLuint)));
    assert_gl_error(GL_INVALID_VALUE, glMemoryBarrier(1u << 30));
    assert_gl_error(GL_INVALID_VALUE, glMemoryBarrierByRegion(GL_COMMAND_BARRIER_BIT));
    assert_gl_error(GL_INVALID_VALUE, glBindBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, buffer, 2, 4));
    assert_words((GLuint[WORD_COUNT]){0});
}

static void deleting_a_buffer_unbinds_it(UNUSED void **state)
{
    GLuint buffer = fixture_buffer(GL_ARRAY_BUFFER, 64, NULL);
    GLint bound = 0;
    glBindBufferRange(GL_ATOMIC_COUNTER_BUFFER, 2, buffer, 4, 8);
    glGetIntegeri_v(GL_ATOMIC_COUNTER_BUFFER_BINDING, 2, &bound);
    assert_int_equal(bound, buffer);
    glDeleteBuffers(1, &buffer);
    glGetIntegeri_v(GL_ATOMIC_COUNTER_BUFFER_BINDING, 2, &bound);
    assert_int_equal(bound, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(dispatches_directly_and_from_a_buffer, core),
        gl_test(dispatches_directly_and_from_a_buffer, es2),
        gl_test(a_range_bounds_what_is_written, es2),
        gl_test(a_partial_write_keeps_what_a_shader_wrote, core),
        gl_test(bad_dispatches_are_refused, es2),
        gl_test(deleting_a_buffer_unbinds_it, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
