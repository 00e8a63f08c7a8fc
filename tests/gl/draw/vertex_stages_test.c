/* What a draw hands to the stages before the rasteriser, as transform feedback and queries see it. */
#include "tests/gl/fixture.h"

#define VERSION "#version 460\n"
#define EMPTY_VERTEX_SHADER VERSION "void main() {}\n"
#define RECORD_SIZE 256

static void bind_new_vertex_array(void)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
}

/* `type` and `source` are those of a second shader, if there is one. */
static void use_recording_program(const char *vertex_source, GLenum type, const char *source)
{
    GLuint program = fixture_compile(vertex_source, NULL);
    fixture_attach(program, type, source);
    fixture_link(program);
    bind_new_vertex_array();
    for (GLuint index = 2; index-- > 0;)
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index, fixture_buffer(GL_COPY_READ_BUFFER, RECORD_SIZE, NULL));
    glEnable(GL_RASTERIZER_DISCARD);
}

static void assert_recorded(const void *expected, size_t size)
{
    char recorded[RECORD_SIZE];
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)size, recorded);
    assert_memory_equal(recorded, expected, size);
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
    GLuint result = UINT32_MAX;
    glEndQueryIndexed(target, index);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

static void shaders_read_the_parameters_of_each_draw(UNUSED void **state)
{
    use_recording_program(VERSION "layout(xfb_offset = 0) out ivec3 seen;\n"
                                  "void main() { seen = ivec3(gl_DrawID, gl_BaseVertex, gl_BaseInstance); }\n",
                          GL_NONE, NULL);
    /* The count, instances, first index, base vertex and base instance of two draws. */
    static const GLuint records[] = {1, 1, 0, 7, 3, 1, 1, 0, 9, 4};
    fixture_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof(records), records);
    fixture_buffer(GL_ELEMENT_ARRAY_BUFFER, 1, "");
    glBeginTransformFeedback(GL_POINTS);
    glMultiDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_BYTE, NULL, 2, 0);
    glMultiDrawArrays(GL_POINTS, (GLint[]){5, 6}, (GLsizei[]){0, 1}, 2);
    static const GLint expected[] = {0, 7, 3, 1, 9, 4, 1, 0, 0};
    assert_recorded(expected, sizeof(expected));
}

static void doubles_arrive_whole(UNUSED void **state)
{
    use_recording_program(VERSION "layout(location = 2) in dvec4 given;\n"
                                  "layout(xfb_offset = 0) out dvec4 seen;\n"
                                  "void main() { seen = given; }\n",
                          GL_NONE, NULL);
    static const double values[3][4] = {{0.1, 0.2, 0.3, 1e300}, {0.5, 0.6, 0.7, -1e-300}, {1.1, 1.2, 1.3, 1.4}};
    fixture_buffer(GL_ARRAY_BUFFER, sizeof(values), values);
    glVertexAttribLPointer(2, 4, GL_DOUBLE, 0, NULL);
    glEnableVertexAttribArray(2);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 2);
    glDisableVertexAttribArray(2);
    glVertexAttribL4dv(2, values[2]);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_recorded(values, sizeof(values));

    double current[4];
    glGetVertexAttribLdv(2, GL_CURRENT_VERTEX_ATTRIB, current);
    assert_memory_equal(current, values[2], sizeof(current));
    assert_gl_error(GL_INVALID_ENUM, glVertexAttribLPointer(2, 4, GL_FLOAT, 0, NULL));
}

static void patches_take_the_default_levels(UNUSED void **state)
{
    bind_new_vertex_array();
    fixture_color_program();
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_PATCHES, 0, 3));
    assert_gl_error(GL_INVALID_VALUE, glPatchParameteri(GL_PATCH_VERTICES, 0));

    use_recording_program(EMPTY_VERTEX_SHADER, GL_TESS_EVALUATION_SHADER,
                          VERSION "layout(isolines) in;\n"
                                  "layout(xfb_offset = 0) out float seen;\n"
                                  "void main() { seen = gl_TessCoord.x; }\n");
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_LINES, 0, 2));
    glPatchParameteri(GL_PATCH_VERTICES, 2);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (GLfloat[]){3, 4, 1, 1});
    GLuint query = begin_query(GL_PRIMITIVES_GENERATED, 0);
    glDrawArrays(GL_PATCHES, 0, 5);
    assert_int_equal(end_query(GL_PRIMITIVES_GENERATED, 0, query), 2 * 3 * 4);

    glBeginTransformFeedback(GL_TRIANGLES);
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_PATCHES, 0, 2));
    glEndTransformFeedback();
}

static void each_stream_is_counted_apart(UNUSED void **state)
{
    use_recording_program(EMPTY_VERTEX_SHADER, GL_GEOMETRY_SHADER,
                          VERSION "layout(points) in;\n"
                                  "layout(points, max_vertices = 3) out;\n"
                                  "layout(stream = 0, xfb_buffer = 0, xfb_offset = 0) out float first;\n"
                                  "layout(stream = 1, xfb_buffer = 1, xfb_offset = 0) out vec4 second;\n"
                                  "void main() { first = 1.0; EmitStreamVertex(0);\n"
                                  "    for (int i = 0; i < 2; i++) { second = vec4(2); EmitStreamVertex(1); } }\n");
    enum {
        POINT_COUNT = 10,
        SECOND_CAPACITY = RECORD_SIZE / (4 * sizeof(GLfloat))
    };
    GLuint written = begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 0);
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED, 1);
    GLuint first_overflow = begin_query(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, 0);
    GLuint any_overflow = begin_query(GL_TRANSFORM_FEEDBACK_OVERFLOW, 0);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, POINT_COUNT);
    glEndTransformFeedback();
    assert_int_equal(end_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 0, written), POINT_COUNT);
    assert_int_equal(end_query(GL_PRIMITIVES_GENERATED, 1, generated), 2 * POINT_COUNT);
    assert_int_equal(end_query(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, 0, first_overflow), GL_FALSE);
    assert_int_equal(end_query(GL_TRANSFORM_FEEDBACK_OVERFLOW, 0, any_overflow), GL_TRUE);

    GLuint submitted = begin_query(GL_VERTICES_SUBMITTED, 0);
    glDrawTransformFeedbackStream(GL_POINTS, 0, 1);
    assert_int_equal(end_query(GL_VERTICES_SUBMITTED, 0, submitted), SECOND_CAPACITY);
    assert_gl_error(GL_INVALID_VALUE, glBeginQueryIndexed(GL_SAMPLES_PASSED, 1, written));
}

static void es_draws_indirectly_only_from_buffers(UNUSED void **state)
{
    fixture_color_program();
    fixture_buffer(GL_DRAW_INDIRECT_BUFFER, 4 * sizeof(GLuint), (GLuint[]){3, 1, 0, 0});
    assert_gl_error(GL_INVALID_OPERATION, glDrawArraysIndirect(GL_TRIANGLES, NULL));
    assert_gl_error(GL_INVALID_OPERATION, glVertexAttribBinding(0, 1));
    bind_new_vertex_array();
    assert_gl_error(GL_NO_ERROR, glDrawArraysIndirect(GL_TRIANGLES, NULL));
    glEnableVertexAttribArray(0);
    assert_gl_error(GL_INVALID_OPERATION, glDrawArraysIndirect(GL_TRIANGLES, NULL));
}

static void misaligned_indices_are_not_drawn(UNUSED void **state)
{
    static const float positions[2][4];
    fixture_color_program();
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, positions);
    glEnableVertexAttribArray(0);
    fixture_buffer(GL_ELEMENT_ARRAY_BUFFER, 2 * sizeof(GLuint), (GLuint[]){1, 1});
    GLuint query = begin_query(GL_PRIMITIVES_GENERATED, 0);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, (void *)1);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, (void *)sizeof(GLuint));
    assert_int_equal(end_query(GL_PRIMITIVES_GENERATED, 0, query), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(shaders_read_the_parameters_of_each_draw, core),
        gl_test(doubles_arrive_whole, core),
        gl_test(doubles_arrive_whole, compatibility),
        gl_test(patches_take_the_default_levels, core),
        gl_test(each_stream_is_counted_apart, core),
        gl_test(es_draws_indirectly_only_from_buffers, es2),
        gl_test(misaligned_indices_are_not_drawn, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
