/* Where vertices come from. Each test draws points, and looks at their pixels. */
#include "tests/gl/fixture.h"

/* The centre of a pixel, in clip coordinates. */
#define AT(pixel) (((pixel) + 0.5f) * 2 / FIXTURE_SIZE - 1)

typedef struct vertex {
    float position[2];
    uint8_t color[4];
} vertex;

static const vertex vertices[] = {
    {{AT(0), AT(0)}, {255, 0, 0, 255}},
    {{AT(1), AT(0)}, {0, 255, 0, 255}},
    {{AT(2), AT(0)}, {0, 0, 255, 255}},
    {{AT(3), AT(0)}, {255, 255, 255, 255}},
};

#define assert_row(first, second, third, fourth)                                                                       \
    do {                                                                                                               \
        assert_int_equal(fixture_pixel(0, 0), first);                                                                  \
        assert_int_equal(fixture_pixel(1, 0), second);                                                                 \
        assert_int_equal(fixture_pixel(2, 0), third);                                                                  \
        assert_int_equal(fixture_pixel(3, 0), fourth);                                                                 \
        glClear(GL_COLOR_BUFFER_BIT);                                                                                  \
    } while (0)

/* `base` is an address, or 0 for the bound buffer. */
static void use_vertices(uintptr_t base)
{
    fixture_color_program();
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(vertex), (const void *)base);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex),
                          (const void *)(base + offsetof(vertex, color)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static GLuint make_buffer(GLenum target, const void *data, GLsizeiptr size)
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return name;
}

static void client_arrays_are_read_during_the_call(UNUSED void **state)
{
    vertex copy[ARRAY_SIZE(vertices)];
    memcpy(copy, vertices, sizeof(copy));
    use_vertices((uintptr_t)copy);
    glDrawArrays(GL_POINTS, 1, 2);
    memset(copy[1].color, 0xFF, sizeof(copy[1].color));
    assert_row(BLACK, GREEN, BLUE, BLACK);
    glDrawArrays(GL_POINTS, 1, 2);
    assert_row(BLACK, WHITE, BLUE, BLACK);
}

static void indices_of_each_size_and_place(UNUSED void **state)
{
    use_vertices((uintptr_t)vertices);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_BYTE, (uint8_t[]){3, 1});
    assert_row(BLACK, GREEN, BLACK, WHITE);
    glDrawElementsBaseVertex(GL_POINTS, 2, GL_UNSIGNED_INT, (uint32_t[]){1000000, 1000002}, -1000000);
    assert_row(RED, BLACK, BLUE, BLACK);

    make_buffer(GL_ELEMENT_ARRAY_BUFFER, (uint16_t[]){0, 2, UINT16_MAX, 3}, 8);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(UINT16_MAX);
    glDrawElements(GL_POINTS, 100, GL_UNSIGNED_SHORT, (const void *)2);
    assert_row(BLACK, BLACK, BLUE, WHITE);
}

static void a_disabled_array_gives_the_current_value(UNUSED void **state)
{
    use_vertices((uintptr_t)vertices);
    glDisableVertexAttribArray(1);
    glVertexAttrib3f(1, 0, 0, 1);
    glDrawArrays(GL_POINTS, 0, 2);
    glVertexAttrib3f(1, 0, 1, 0);
    glDrawArrays(GL_POINTS, 2, 1);
    glEnableVertexAttribArray(1);
    glDrawArrays(GL_POINTS, 3, 1);
    assert_row(BLUE, BLUE, GREEN, WHITE);
}

static void earlier_draws_keep_a_buffers_old_bytes(UNUSED void **state)
{
    make_buffer(GL_ARRAY_BUFFER, &vertices[0], sizeof(vertex));
    use_vertices(0);
    glDrawArrays(GL_POINTS, 0, 1);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(vertex), &vertices[1]);
    glDrawArrays(GL_POINTS, 0, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof(vertices), vertices, GL_STREAM_DRAW);
    glMultiDrawArrays(GL_POINTS, (GLint[]){2, 0, 3}, (GLsizei[]){1, 0, 1}, 3);
    assert_row(RED, GREEN, BLUE, WHITE);
}

static void streaming_by_orphaning_and_appending(UNUSED void **state)
{
    make_buffer(GL_ARRAY_BUFFER, NULL, 2 * sizeof(vertex));
    use_vertices(0);
    for (int i = 0; i < 4; i++) {
        if (i == 2)
            glBufferData(GL_ARRAY_BUFFER, 2 * sizeof(vertex), NULL, GL_STREAM_DRAW);
        GLbitfield access = GL_MAP_WRITE_BIT | (i == 2 ? GL_MAP_UNSYNCHRONIZED_BIT : 0);
        *(vertex *)glMapBufferRange(GL_ARRAY_BUFFER, i % 2 * (GLintptr)sizeof(vertex), sizeof(vertex), access) =
            vertices[i];
        glUnmapBuffer(GL_ARRAY_BUFFER);
        glDrawArrays(GL_POINTS, i % 2, 1);
    }
    assert_row(RED, GREEN, BLUE, WHITE);
}

static void a_deleted_buffers_offset_is_no_address(UNUSED void **state)
{
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, vertices, sizeof(vertices));
    use_vertices(0);
    glDeleteBuffers(1, &buffer);
    glDrawArrays(GL_POINTS, 0, 4);
    assert_row(BLACK, BLACK, BLACK, BLACK);
}

static void instances_advance_by_their_divisor(UNUSED void **state)
{
    use_vertices((uintptr_t)vertices);
    glVertexAttribDivisor(0, 1);
    glVertexAttribDivisor(1, 2);
    glDrawArraysInstanced(GL_POINTS, 0, 1, 4);
    assert_row(RED, RED, GREEN, GREEN);
}

static void the_position_is_generic_attribute_zero(UNUSED void **state)
{
    use_vertices((uintptr_t)vertices);
    glDisableVertexAttribArray(0);
    glVertexPointer(2, GL_FLOAT, sizeof(vertex), &vertices[2]);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_row(BLACK, BLACK, RED, BLACK);

    glUseProgram(0);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_row(WHITE, BLACK, BLACK, BLACK);
}

static void interleaved_arrays(UNUSED void **state)
{
    const struct {
        uint8_t color[4];
        float position[2];
    } packed[] = {{{0, 255, 0, 255}, {AT(0), AT(0)}}, {{0, 0, 255, 255}, {AT(3), AT(0)}}};
    glInterleavedArrays(GL_C4UB_V2F, 0, packed);
    glDrawArrays(GL_POINTS, 0, 2);
    assert_row(GREEN, BLACK, BLACK, BLUE);
}

static void the_core_profile_needs_a_vertex_array_object(UNUSED void **state)
{
    make_buffer(GL_ARRAY_BUFFER, vertices, sizeof(vertices));
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));

    GLuint arrays[2];
    glGenVertexArrays(2, arrays);
    glBindVertexArray(arrays[0]);
    use_vertices(0);
    glBindVertexArray(arrays[1]);
    use_vertices(2 * sizeof(vertex));
    glDrawArrays(GL_POINTS, 0, 1);
    glBindVertexArray(arrays[0]);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_row(RED, BLACK, BLUE, BLACK);
}

static void attributes_share_a_binding(UNUSED void **state)
{
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, vertices, sizeof(vertices));
    use_vertices(0);
    glVertexAttribFormat(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(vertex, color));
    glVertexAttribBinding(0, 5);
    glVertexAttribBinding(1, 5);
    glBindVertexBuffers(5, 1, &buffer, (GLintptr[]){sizeof(vertex)}, (GLsizei[]){2 * sizeof(vertex)});
    assert_gl_error(GL_INVALID_VALUE, glBindVertexBuffer(5, buffer, -1, 0));
    glDrawArrays(GL_POINTS, 0, 2);
    assert_row(BLACK, GREEN, BLACK, WHITE);
}

static void indirect_draws_read_their_records(UNUSED void **state)
{
    const GLuint records[][5] = {{1, 1, 1, 0, 0}, {1, 1, 0, 1, 0}, {4, 1, 0, 0, 0}};
    use_vertices((uintptr_t)vertices);
    make_buffer(GL_DRAW_INDIRECT_BUFFER, records, sizeof(records));
    glMultiDrawArraysIndirect(GL_POINTS, NULL, 2, sizeof(records[0]));
    assert_gl_error(GL_INVALID_OPERATION, glMultiDrawArraysIndirect(GL_POINTS, NULL, 4, sizeof(records[0])));
    assert_row(RED, GREEN, BLACK, BLACK);

    make_buffer(GL_ELEMENT_ARRAY_BUFFER, (uint16_t[]){2, 0, 1, 3}, 8);
    make_buffer(GL_PARAMETER_BUFFER, (GLuint[]){2}, sizeof(GLuint));
    glMultiDrawElementsIndirectCount(GL_POINTS, GL_UNSIGNED_SHORT, NULL, 0, 3, 0);
    assert_row(RED, BLACK, BLACK, WHITE);
}

static void clears_obey_masks_and_the_scissor_box(UNUSED void **state)
{
    glClearColor(1, 1, 1, 1);
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 0, 2, 1);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT);
    glScissor(2, 0, 2, 1);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 1, 1});
    assert_row(BLACK, GREEN, BLUE, BLUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(client_arrays_are_read_during_the_call, compatibility),
        gl_test(indices_of_each_size_and_place, compatibility),
        gl_test(a_disabled_array_gives_the_current_value, compatibility),
        gl_test(earlier_draws_keep_a_buffers_old_bytes, compatibility),
        gl_test(streaming_by_orphaning_and_appending, compatibility),
        gl_test(a_deleted_buffers_offset_is_no_address, compatibility),
        gl_test(instances_advance_by_their_divisor, compatibility),
        gl_test(the_position_is_generic_attribute_zero, compatibility),
        gl_test(interleaved_arrays, compatibility),
        gl_test(the_core_profile_needs_a_vertex_array_object, core),
        gl_test(attributes_share_a_binding, compatibility),
        gl_test(indirect_draws_read_their_records, compatibility),
        gl_test(clears_obey_masks_and_the_scissor_box, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
