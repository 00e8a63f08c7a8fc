/* Geometry shaders and transform feedback, on draws that are cut into several segments. */
#include "tests/gl/rendering/canvas.h"

#define RECORD_WORDS 65536

static GLint records[RECORD_WORDS];

static const char numbering_shader[] = "#version 150\nflat out int number;\n"
                                       "void main() { number = gl_InstanceID * 100000 + gl_VertexID; }";

static void attach_geometry_shader(GLuint program, const char *source)
{
    GLuint shader = glCreateShader(GL_GEOMETRY_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* Records the geometry shader's `result`, or without one the vertex shader's `number`. */
static void begin_recording(const char *geometry_source, GLenum mode, GLsizeiptr word_count, GLuint queries[2])
{
    GLuint program = fixture_compile(numbering_shader, NULL);
    const char *name = geometry_source ? "result" : "number";
    if (geometry_source)
        attach_geometry_shader(program, geometry_source);
    glTransformFeedbackVaryings(program, 1, &name, GL_INTERLEAVED_ATTRIBS);
    fixture_link(program);

    GLuint array;
    GLuint buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, buffer);
    memset(records, -1, sizeof(records));
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof(records), records, GL_STREAM_READ);
    glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer, 0, word_count * (GLsizeiptr)sizeof(GLint));

    glEnable(GL_RASTERIZER_DISCARD);
    glGenQueries(2, queries);
    glBeginQuery(GL_PRIMITIVES_GENERATED, queries[0]);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, queries[1]);
    glBeginTransformFeedback(mode);
}

static void end_recording(const GLuint queries[2], GLuint generated, GLuint written)
{
    glEndTransformFeedback();
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    GLuint count;
    glGetQueryObjectuiv(queries[0], GL_QUERY_RESULT, &count);
    assert_int_equal(count, generated);
    glGetQueryObjectuiv(queries[1], GL_QUERY_RESULT, &count);
    assert_int_equal(count, written);
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof(records), records);
}

static void records_whole_primitives_in_order_until_the_buffer_is_full(UNUSED void **state)
{
    enum {
        TRIANGLES = 4001,
        INSTANCES = 3,
        ROOM = 10000
    };
    GLuint queries[2];
    begin_recording(NULL, GL_TRIANGLES, 3 * ROOM + 2, queries);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, TRIANGLES + 2, INSTANCES);
    end_recording(queries, TRIANGLES * INSTANCES, ROOM);

    const GLint *record = records;
    for (int i = 0; i < ROOM; i++) {
        int first = i / TRIANGLES * 100000 + i % TRIANGLES;
        int is_odd = i % TRIANGLES % 2;
        assert_int_equal(*record++, first + is_odd);
        assert_int_equal(*record++, first + 1 - is_odd);
        assert_int_equal(*record++, first + 2);
    }
    assert_int_equal(*record, -1);
}

static void lanes_emit_different_amounts_in_order(UNUSED void **state)
{
    enum {
        POINTS = 6000
    };
    GLuint queries[2];
    /* Each emits a lone vertex, which makes no line, and then a strip of 0 to 5, of which at most 4 count. */
    begin_recording("#version 150\nlayout(points) in; layout(line_strip, max_vertices = 5) out;\n"
                    "flat in int number[]; flat out int result;\n"
                    "void main() { result = 0; EmitVertex(); EndPrimitive();\n"
                    "for (int i = 0; i < number[0] % 6; i++) { result = gl_PrimitiveIDIn * 10 + i; EmitVertex(); } }",
                    GL_LINES, RECORD_WORDS, queries);
    glDrawArrays(GL_POINTS, 0, POINTS);
    end_recording(queries, POINTS / 6 * 9, POINTS / 6 * 9);

    const GLint *record = records;
    for (int point = 0; point < POINTS; point++) {
        for (int i = 1; i < MIN(point % 6, 4); i++) {
            assert_int_equal(*record++, point * 10 + i - 1);
            assert_int_equal(*record++, point * 10 + i);
        }
    }
}

/* GL 4.6, table 10.1. */
static void a_strip_sees_its_neighbours_in_other_segments(UNUSED void **state)
{
    enum {
        TRIANGLES = 2500
    };
    GLuint queries[2];
    begin_recording("#version 150\nlayout(triangles_adjacency) in; layout(points, max_vertices = 6) out;\n"
                    "flat in int number[]; flat out int result;\n"
                    "void main() { for (int i = 0; i < 6; i++) { result = number[i]; EmitVertex(); } }",
                    GL_POINTS, RECORD_WORDS, queries);
    glDrawArrays(GL_TRIANGLE_STRIP_ADJACENCY, 0, 2 * TRIANGLES + 4);
    end_recording(queries, 6 * TRIANGLES, 6 * TRIANGLES);

    for (int i = 0; i < TRIANGLES; i++) {
        int previous = i == 0 ? 1 : -2;
        int next = i == TRIANGLES - 1 ? 5 : 6;
        const int offsets[2][6] = {{0, previous, 2, next, 4, 3}, {2, previous, 0, 3, 4, next}};
        for (int corner = 0; corner < 6; corner++)
            assert_int_equal(records[6 * i + corner], 2 * i + offsets[i % 2][corner]);
    }
}

static void draw_random_triangles(const char *geometry_source, canvas_image *image)
{
    static canvas_vertex vertices[9000];
    uint32_t seed = 1;
    for (canvas_vertex *vertex = vertices; vertex < vertices + ARRAY_SIZE(vertices); vertex++) {
        vertex->x = 2.2f * canvas_random(&seed) - 1.1f;
        vertex->y = 2.2f * canvas_random(&seed) - 1.1f;
        vertex->z = 2.2f * canvas_random(&seed) - 1.1f;
        for (unsigned i = 0; i < 4; i++)
            vertex->color[i] = canvas_random(&seed);
    }

    GLuint program = fixture_compile("#version 150\nin vec4 position, color; out Vertex { vec4 shade; };\n"
                                     "void main() { gl_Position = position; shade = color; }",
                                     "#version 150\nin Vertex { vec4 shade; }; void main() { gl_FragColor = shade; }");
    if (geometry_source)
        attach_geometry_shader(program, geometry_source);
    fixture_link(program);
    canvas_bind();
    glEnable(GL_DEPTH_TEST);
    canvas_draw(GL_TRIANGLES, vertices, ARRAY_SIZE(vertices));
    canvas_read(image);
}

static void a_shader_that_only_copies_changes_no_pixel(UNUSED void **state)
{
    static canvas_image direct;
    static canvas_image copied;
    draw_random_triangles(NULL, &direct);
    draw_random_triangles("#version 150\nlayout(triangles) in; layout(triangle_strip, max_vertices = 3) out;\n"
                          "in Vertex { vec4 shade; } corners[]; out Vertex { vec4 shade; };\n"
                          "void main() { for (int i = 0; i < 3; i++) {\n"
                          "gl_Position = gl_in[i].gl_Position; shade = corners[i].shade; EmitVertex(); } }",
                          &copied);
    assert_int_not_equal(fixture_pixel(100, 100), BLACK);
    assert_memory_equal(&direct, &copied, sizeof(direct));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(records_whole_primitives_in_order_until_the_buffer_is_full, core),
        gl_test(lanes_emit_different_amounts_in_order, core),
        gl_test(a_strip_sees_its_neighbours_in_other_segments, core),
        gl_test(a_shader_that_only_copies_changes_no_pixel, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
