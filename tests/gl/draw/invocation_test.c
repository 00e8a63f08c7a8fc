/* How the driver runs the stages of a draw: the primitives and invocations that each makes, counted and recorded. */
#include "tests/gl/fixture.h"

#define VERSION "#version 460\n"

static const char green_fragments[] = VERSION "out vec4 color; void main() { color = vec4(0, 1, 0, 1); }";
static const char numbered_vertices[] = VERSION "out int number; void main() { number = gl_VertexID; }";

/* The sources are in the order of the pipeline. It records the outputs that they give xfb_ qualifiers. */
static void use_stages(const char *vertex, const char *control, const char *evaluation, const char *geometry,
                       const char *fragment)
{
    GLuint program = fixture_compile(vertex, fragment);
    fixture_attach(program, GL_TESS_CONTROL_SHADER, control);
    fixture_attach(program, GL_TESS_EVALUATION_SHADER, evaluation);
    fixture_attach(program, GL_GEOMETRY_SHADER, geometry);
    fixture_link(program);
}

static GLuint begin_query(GLenum target, GLuint index)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQueryIndexed(target, index, query);
    return query;
}

static GLuint end_query(GLenum target, GLuint index, GLuint query)
{
    GLuint result;
    glEndQueryIndexed(target, index);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

static GLuint bind_record(GLuint index, size_t words)
{
    GLuint buffer = fixture_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, words * sizeof(GLint), NULL);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index, buffer);
    return buffer;
}

static GLint word_of(GLuint buffer, size_t index)
{
    GLint word;
    glGetNamedBufferSubData(buffer, (GLintptr)(index * sizeof(word)), sizeof(word), &word);
    return word;
}

static void the_largest_patch_covers_each_pixel_once(UNUSED void **state)
{
    use_stages(numbered_vertices, NULL,
               VERSION "layout(quads) in; void main() { gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0, 1); }", NULL,
               green_fragments);
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (GLfloat[]){64, 64, 64, 64});
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, (GLfloat[]){64, 64});
    GLuint samples = begin_query(GL_SAMPLES_PASSED, 0);
    GLuint primitives = begin_query(GL_PRIMITIVES_GENERATED, 0);
    GLuint fragments = begin_query(GL_FRAGMENT_SHADER_INVOCATIONS, 0);
    glDrawArrays(GL_PATCHES, 0, 1);
    assert_int_equal(end_query(GL_SAMPLES_PASSED, 0, samples), FIXTURE_SIZE * FIXTURE_SIZE);
    assert_int_equal(end_query(GL_FRAGMENT_SHADER_INVOCATIONS, 0, fragments), FIXTURE_SIZE * FIXTURE_SIZE);
    assert_int_equal(end_query(GL_PRIMITIVES_GENERATED, 0, primitives), 2 * 64 * 64);
    assert_int_equal(fixture_pixel(5, 30), GREEN);
}

static void control_invocations_read_each_other_after_a_barrier(UNUSED void **state)
{
    enum {
        PATCHES = 700
    };
    use_stages(numbered_vertices,
               VERSION "layout(vertices = 5) out; in int number[]; out int own[]; out int next[]; patch out int size;"
                       "void main() {"
                       "    own[gl_InvocationID] = number[gl_InvocationID % 3] + 10000 * gl_InvocationID;"
                       "    barrier();"
                       "    next[gl_InvocationID] = own[(gl_InvocationID + 1) % 5];"
                       "    size = gl_PatchVerticesIn;"
                       "    gl_TessLevelOuter[0] = gl_PrimitiveID % 2;"
                       "    gl_TessLevelOuter[1] = 1;"
                       "}",
               VERSION "layout(isolines, point_mode) in; in int next[]; patch in int size;"
                       "layout(xfb_offset = 0) out ivec2 result;"
                       "void main() { result = ivec2(next[int(gl_TessCoord.x) * 3], size + 10 * gl_PrimitiveID); }",
               NULL, NULL);
    GLuint record = bind_record(0, (size_t)2 * PATCHES);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_PATCHES, 0, 3 * PATCHES);
    glEndTransformFeedback();
    for (int patch = 1; patch < PATCHES; patch += 2) {
        size_t first = (size_t)2 * (patch - 1);
        assert_int_equal(word_of(record, first), 3 * patch + 1 + 10000);
        assert_int_equal(word_of(record, first + 1), 3 + 10 * patch);
        assert_int_equal(word_of(record, first + 2), 3 * patch + 1 + 40000);
    }
}

static void later_stages_see_the_patch_id(UNUSED void **state)
{
    static const char halves[] = VERSION
        "layout(quads) in;"
        "void main() { gl_Position = vec4(gl_TessCoord.x + gl_PrimitiveID - 1, gl_TessCoord.y * 2 - 1, 0, 1); }";
    static const char passing[] = VERSION "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;"
                                          "void main() { for (int i = 0; i < 3; i++) {"
                                          "    gl_Position = gl_in[i].gl_Position;"
                                          "    gl_PrimitiveID = gl_PrimitiveIDIn;"
                                          "    EmitVertex(); } }";
    static const char by_id[] =
        VERSION "out vec4 color; void main() { color = vec4(gl_PrimitiveID == 0, gl_PrimitiveID == 1, 0, 1); }";
    for (int has_geometry_shader = 0; has_geometry_shader < 2; has_geometry_shader++) {
        use_stages(numbered_vertices, NULL, halves, has_geometry_shader ? passing : NULL, by_id);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_PATCHES, 0, 6);
        assert_int_equal(fixture_pixel(1, 30), RED);
        assert_int_equal(fixture_pixel(30, 1), GREEN);
    }
}

static void streams_fill_and_overflow_apart(UNUSED void **state)
{
    use_stages(numbered_vertices, NULL, NULL,
               VERSION "layout(points, invocations = 3) in; layout(points, max_vertices = 2) out; in int number[];"
                       "layout(stream = 0, xfb_buffer = 0, xfb_offset = 0) out int first;"
                       "layout(stream = 2, xfb_buffer = 1, xfb_offset = 0) out int second;"
                       "void main() {"
                       "    second = -number[0]; EmitStreamVertex(2);"
                       "    if (gl_InvocationID > 0) { first = 10 * number[0] + gl_InvocationID; EmitStreamVertex(0); }"
                       "}",
               NULL);
    GLuint records[2] = {bind_record(0, 8), bind_record(1, 7)};
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED, 2);
    GLuint written = begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 2);
    GLuint overflows[2] = {begin_query(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, 0),
                           begin_query(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, 2)};
    GLuint invocations = begin_query(GL_GEOMETRY_SHADER_INVOCATIONS, 0);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 1, 4);
    glEndTransformFeedback();

    assert_int_equal(end_query(GL_PRIMITIVES_GENERATED, 2, generated), 12);
    assert_int_equal(end_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 2, written), 7);
    assert_false(end_query(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, 0, overflows[0]));
    assert_true(end_query(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, 2, overflows[1]));
    assert_int_equal(end_query(GL_GEOMETRY_SHADER_INVOCATIONS, 0, invocations), 12);
    for (int i = 0; i < 7; i++) {
        assert_int_equal(word_of(records[0], i), 10 * (1 + i / 2) + 1 + i % 2);
        assert_int_equal(word_of(records[1], i), -(1 + i / 3));
    }
}

static void lanes_that_pad_a_vector_are_in_no_subgroup(UNUSED void **state)
{
    use_stages(VERSION "#extension GL_ARB_shader_ballot : require\n"
                       "#extension GL_ARB_gpu_shader_int64 : require\n"
                       "layout(xfb_offset = 0) out int lanes; void main() { lanes = int(ballotARB(true)); }",
               NULL, NULL, NULL, NULL);
    GLuint record = bind_record(0, 11);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 11);
    glEndTransformFeedback();
    assert_int_equal(word_of(record, 7), 0xff);
    assert_int_equal(word_of(record, 10), 0x7);
}

static void a_demoted_fragment_helps_through_a_loop_and_writes_nothing(UNUSED void **state)
{
    fixture_program(VERSION "in vec4 position; void main() { gl_Position = position; }",
                    VERSION "#extension GL_EXT_demote_to_helper_invocation : require\n"
                            "uniform int steps; out vec4 color;"
                            "void main() {"
                            "    if (int(gl_FragCoord.x) % 2 == 1) demote;"
                            "    float sum = helperInvocationEXT() ? 100.0 : 0.0;"
                            "    for (int i = 0; i < steps; i++) sum += gl_FragCoord.x;"
                            "    color = vec4(0, dFdxFine(sum) == 103.0, 0, 1);"
                            "}");
    glUniform1i(0, 3);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    assert_int_equal(fixture_pixel(4, 20), GREEN);
    assert_int_equal(fixture_pixel(5, 20), BLACK);
}

static unsigned collatz_steps(unsigned number, unsigned limit)
{
    unsigned steps = 0;
    for (; number != 1 && steps < limit; steps++)
        number = number % 2 ? 3 * number + 1 : number / 2;
    return steps;
}

/* The triangle's spans have odd and even numbers of vectors, and blending shows one that is shaded twice. */
static void each_pixel_leaves_a_loop_with_its_own_values(UNUSED void **state)
{
    fixture_program(VERSION
                    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 1 : -1, gl_VertexID == 2 ? 1 : -1, 0, 1); }",
                    VERSION "uniform uint limit; out vec4 color;"
                            "void main() {"
                            "    uint number = 1 + uint(gl_FragCoord.x) + 32 * uint(gl_FragCoord.y), steps = 0;"
                            "    for (; number != 1; steps++) {"
                            "        if (steps == limit) break;"
                            "        number = (number & 1u) == 1 ? 3 * number + 1 : number >> 1;"
                            "    }"
                            "    color = vec4(0, 0, 0, steps / 255.0);"
                            "}");
    glUniform1ui(0, 60);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    for (int y = 0; y < FIXTURE_SIZE; y++) {
        for (int x = 0; x + y < FIXTURE_SIZE - 1; x++)
            assert_int_equal(fixture_pixel(x, y), collatz_steps(1 + x + 32 * y, 60));
    }
}

static void indices_of_two_distant_rows_reach_their_own_vertices(UNUSED void **state)
{
    enum {
        CELLS = 45,
        COUNT = 6 * CELLS
    };
    const GLuint row = 70000;
    GLuint indices[COUNT];
    for (GLuint i = 0; i < COUNT; i++)
        indices[i] = 9 + i / 6 + (GLuint[]){0, 1, row, row, 1, row + 1}[i % 6];
    use_stages(VERSION "layout(xfb_offset = 0) out int number; void main() { number = gl_VertexID; }", NULL, NULL, NULL,
               NULL);
    GLuint record = bind_record(0, COUNT);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawElements(GL_TRIANGLES, COUNT, GL_UNSIGNED_INT, indices);
    glEndTransformFeedback();
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(word_of(record, i), indices[i]);
}

static void a_cull_distance_drops_whole_primitives(UNUSED void **state)
{
    fixture_program(VERSION "in vec4 position; uniform float edge; out float gl_CullDistance[1];"
                            "void main() { gl_Position = position; gl_CullDistance[0] = position.x - edge; }",
                    green_fragments);
    glUniform1f(0, 2);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    assert_int_equal(fixture_pixel(30, 16), BLACK);
    glUniform1f(0, 0.5f);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    assert_int_equal(fixture_pixel(1, 16), GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(the_largest_patch_covers_each_pixel_once, compatibility),
        gl_test(control_invocations_read_each_other_after_a_barrier, compatibility),
        gl_test(later_stages_see_the_patch_id, compatibility),
        gl_test(streams_fill_and_overflow_apart, compatibility),
        gl_test(lanes_that_pad_a_vector_are_in_no_subgroup, compatibility),
        gl_test(a_demoted_fragment_helps_through_a_loop_and_writes_nothing, compatibility),
        gl_test(each_pixel_leaves_a_loop_with_its_own_values, compatibility),
        gl_test(indices_of_two_distant_rows_reach_their_own_vertices, compatibility),
        gl_test(a_cull_distance_drops_whole_primitives, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
