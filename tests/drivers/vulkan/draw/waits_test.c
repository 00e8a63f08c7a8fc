/* What the device computes, it also consumes: the results are right, and the host does not wait for them. */
#include "gl_rig.h"

#define RECORD_WORDS 32

static const char *const doubling_shader = "#version 460\n"
                                           "layout(points) in; layout(points, max_vertices = 2) out;\n"
                                           "out int value;\n"
                                           "void main() { for (int i = 0; i < 2; i++) {\n"
                                           "    value = gl_PrimitiveIDIn * 10 + i; EmitVertex(); } }\n";

/* Begins to record the program's output "value", as points. */
static void record(const char *vertex_source, const char *geometry_source, size_t words)
{
    GLuint program = fixture_compile(vertex_source, NULL);
    fixture_attach(program, GL_GEOMETRY_SHADER, geometry_source);
    glTransformFeedbackVaryings(program, 1, (const char *[]){"value"}, GL_INTERLEAVED_ATTRIBS);
    fixture_link(program);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     fixture_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, words * sizeof(GLint), NULL));
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
}

static void record_doubled_points(size_t words)
{
    record("#version 460\nvoid main() {}", doubling_shader, words);
}

static void record_draw_parameters(void)
{
    record("#version 460\nout int value;\n"
           "void main() { value = gl_DrawID * 10000 + gl_BaseInstance * 1000 + gl_InstanceID * 100 +\n"
           "                      gl_BaseVertex * 10 + gl_VertexID; }",
           NULL, RECORD_WORDS);
}

static void assert_recorded(const GLint *expected, size_t size)
{
    GLint recorded[RECORD_WORDS];
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)size, recorded);
    assert_memory_equal(recorded, expected, size);
}

static void indirect_draws_have_their_parameters(void **state)
{
    const GLuint arrays[][4] = {{1, 2, 3, 4}, {1, 1, 5, 6}, {1, 1, 7, 8}};
    const GLuint elements[] = {1, 2, 1, 2, 3};
    record_draw_parameters();
    fixture_buffer(GL_ELEMENT_ARRAY_BUFFER, 2 * sizeof(GLuint), (GLuint[]){9, 4});
    pending_buffer(GL_PARAMETER_BUFFER, sizeof(GLuint), &(GLuint){2});
    pending_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof(arrays), arrays);
    assert_no_wait(state, glMultiDrawArraysIndirectCount(GL_POINTS, NULL, 0, 3, 0));
    pending_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof(elements), elements);
    assert_no_wait(state, glDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_INT, NULL));
    glEndTransformFeedback();

    const GLint expected[] = {4003, 4103, 16005, 3026, 3126, 0};
    assert_recorded(expected, sizeof(expected));
}

static void a_dispatch_takes_its_counts_from_a_buffer(void **state)
{
    GLuint program = glCreateProgram();
    fixture_attach(program, GL_COMPUTE_SHADER,
                   "#version 460\nlayout(local_size_x = 1) in; layout(binding = 0) buffer Sum { uint sum; };\n"
                   "void main() { atomicAdd(sum, 1u); }");
    fixture_link(program);
    GLuint sum = 0;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, fixture_buffer(GL_SHADER_STORAGE_BUFFER, sizeof(sum), &sum));
    pending_buffer(GL_DISPATCH_INDIRECT_BUFFER, 3 * sizeof(GLuint), (GLuint[]){2, 3, 4});
    assert_no_wait(state, glDispatchComputeIndirect(0));
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof(sum), &sum);
    assert_int_equal(sum, 24);
}

static void recording_goes_on_from_the_devices_count(void **state)
{
    record_doubled_points(7);
    GLuint written = begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    GLuint overflow = begin_query(GL_TRANSFORM_FEEDBACK_OVERFLOW);
    assert_no_wait(state, {
        glDrawArrays(GL_POINTS, 0, 1);
        glPauseTransformFeedback();
        glDrawArrays(GL_POINTS, 0, 5);
        glResumeTransformFeedback();
        glDrawArrays(GL_POINTS, 0, 3);
        glEndTransformFeedback();
    });
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glEndQuery(GL_TRANSFORM_FEEDBACK_OVERFLOW);
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED);
    assert_no_wait(state, glDrawTransformFeedback(GL_POINTS, 0));
    glEndQuery(GL_PRIMITIVES_GENERATED);

    const GLint expected[] = {0, 1, 0, 1, 10, 11, 20};
    assert_recorded(expected, sizeof(expected));
    assert_int_equal(query_result(written), 7);
    assert_true(query_result(overflow));
    assert_int_equal(query_result(generated), 2 * 7);
}

static void the_hosts_count_and_the_devices_add_up(UNUSED void **state)
{
    record_draw_parameters();
    glDrawArrays(GL_POINTS, 1, 2);
    fixture_buffer(GL_DRAW_INDIRECT_BUFFER, 4 * sizeof(GLuint), (GLuint[]){1, 1, 5, 0});
    glDrawArraysIndirect(GL_POINTS, NULL);
    glDrawArrays(GL_POINTS, 7, 1);
    glEndTransformFeedback();
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED);
    glDrawTransformFeedback(GL_POINTS, 0);
    glEndQuery(GL_PRIMITIVES_GENERATED);

    const GLint expected[] = {1, 2, 5, 7, 0};
    assert_recorded(expected, sizeof(expected));
    assert_int_equal(query_result(generated), 4);
}

static void recording_stops_at_the_devices_limit(void **state)
{
    gl_rig_screen(state)->properties.transform_feedback.maxTransformFeedbackBufferSize = 2 * sizeof(GLint);
    record_draw_parameters();
    glDrawArrays(GL_POINTS, 1, 3);
    glEndTransformFeedback();
    const GLint expected[] = {1, 2, 0};
    assert_recorded(expected, sizeof(expected));
}

static PFN_vkCmdPipelineBarrier record_barrier;
static unsigned barrier_count;

static void count_barrier(VkCommandBuffer commands, VkPipelineStageFlags earlier, VkPipelineStageFlags later,
                          VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
    barrier_count++;
    record_barrier(commands, earlier, later, flags, memory_count, memory, buffer_count, buffers, image_count, images);
}

static void recording_over_earlier_vertices_follows_a_barrier(void **state)
{
    vulkan_functions *vk = &gl_rig_screen(state)->vk;
    record_draw_parameters();
    glDrawArrays(GL_POINTS, 1, 1);
    record_barrier = vk->CmdPipelineBarrier;
    vk->CmdPipelineBarrier = count_barrier;
    glDrawArrays(GL_POINTS, 2, 1);
    assert_int_equal(barrier_count, 0);

    glEndTransformFeedback();
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 3, 1);
    glEndTransformFeedback();
    assert_int_equal(barrier_count, 1);
    const GLint expected[] = {3, 2, 0};
    assert_recorded(expected, sizeof(expected));
}

static void generated_primitives_are_counted_without_their_extension(void **state)
{
    gl_rig_screen(state)->features.primitives_generated.primitivesGeneratedQuery = false;
    record_doubled_points(1);
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED);
    glDrawArrays(GL_POINTS, 0, 2);
    glEndTransformFeedback();
    glDrawArrays(GL_POINTS, 0, 10);
    fixture_color_program();
    glDrawArrays(GL_LINES, 0, 200);
    glDisable(GL_RASTERIZER_DISCARD);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    assert_int_equal(query_result(generated), 4 + 20 + 100 + 2);
}

static GLuint count_samples(float width)
{
    GLuint query = begin_query(GL_SAMPLES_PASSED);
    fixture_draw_rect(-1, -1, width - 1, 1, 0);
    glEndQuery(GL_SAMPLES_PASSED);
    return query;
}

static void draw_if(GLuint query, GLenum mode, float x0, float x1)
{
    glBeginConditionalRender(query, mode);
    glRectf(x0, -1, x1, 1);
    glEndConditionalRender();
}

static void conditions_stay_on_the_device(void **state)
{
    GLuint program = fixture_color_program();
    GLuint seen = count_samples(0.25f);
    GLuint hidden = count_samples(0);
    glUseProgram(0);
    glColor3f(0, 1, 0);
    assert_no_wait(state, {
        draw_if(seen, GL_QUERY_WAIT, -0.5f, 0);
        draw_if(hidden, GL_QUERY_WAIT_INVERTED, 0, 0.5f);
        draw_if(hidden, GL_QUERY_NO_WAIT, 0.5f, 1);
        draw_if(seen, GL_QUERY_WAIT_INVERTED, 0.5f, 1);
    });

    glUseProgram(program);
    glBeginConditionalRender(count_samples(0), GL_QUERY_WAIT);
    glClear(GL_COLOR_BUFFER_BIT);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glEndConditionalRender();
    assert_int_equal(fixture_pixel(FIXTURE_SIZE / 4, 0), GREEN);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE / 2, 0), GREEN);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, 0), BLACK);
}

static void the_device_fills_query_buffers(void **state)
{
    fixture_color_program();
    GLuint query = count_samples(1);
    GLuint words[4] = {7, 7, 7, 7};
    fixture_buffer(GL_QUERY_BUFFER, sizeof(words), words);
    assert_no_wait(state, glGetQueryObjectuiv(query, GL_QUERY_RESULT, NULL));
    assert_no_wait(state, glGetQueryObjectui64v(query, GL_QUERY_RESULT, (GLuint64 *)sizeof(GLuint64)));
    glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof(words), words);
    const GLuint half = FIXTURE_SIZE * FIXTURE_SIZE / 2;
    assert_memory_equal(words, ((GLuint[]){half, 7, half, 0}), sizeof(words));
}

static void a_timestamp_is_on_the_hosts_clock(void **state)
{
    GLuint query;
    GLint64 before;
    GLint64 after;
    glGenQueries(1, &query);
    for (unsigned use = 0; use < 2; use++) {
        glGetInteger64v(GL_TIMESTAMP, &before);
        glClear(GL_COLOR_BUFFER_BIT);
        assert_no_wait(state, glQueryCounter(query, GL_TIMESTAMP));
        GLuint64 stamp = query_result(query);
        glGetInteger64v(GL_TIMESTAMP, &after);
        assert_in_range(stamp, before, after);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        vulkan_gl_test(indirect_draws_have_their_parameters),
        vulkan_gl_test(a_dispatch_takes_its_counts_from_a_buffer),
        vulkan_gl_test(recording_goes_on_from_the_devices_count),
        vulkan_gl_test(the_hosts_count_and_the_devices_add_up),
        vulkan_gl_test(recording_stops_at_the_devices_limit),
        vulkan_gl_test(recording_over_earlier_vertices_follows_a_barrier),
        vulkan_gl_test(generated_primitives_are_counted_without_their_extension),
        vulkan_gl_test(conditions_stay_on_the_device),
        vulkan_gl_test(the_device_fills_query_buffers),
        vulkan_gl_test(a_timestamp_is_on_the_hosts_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
