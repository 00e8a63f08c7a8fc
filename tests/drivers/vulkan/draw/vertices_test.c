/* Indices and vertices that the device cannot take as they are. */
#include "gl_rig.h"
#include "pipe/primitive.h"

#define ONE 0x10000
#define LEFT (FIXTURE_SIZE / 4)
#define RIGHT (3 * FIXTURE_SIZE / 4)
#define MIDDLE (FIXTURE_SIZE / 2)

/* Three rows of two, in fixed point: on the left edge, in the middle, and on the right edge. */
static const GLfixed grid[][2] = {{-ONE, -ONE}, {-ONE, ONE}, {0, -ONE}, {0, ONE}, {ONE, -ONE}, {ONE, ONE}};
static const GLubyte left_quad[] = {0, 2, 3, 1};
static const GLubyte right_quad[] = {2, 4, 5, 3};

static void bind_grid(void)
{
    fixture_buffer(GL_ARRAY_BUFFER, sizeof(grid), grid);
    glVertexAttribPointer(0, 2, GL_FIXED, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void draw_quad(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawElements(GL_QUADS, 4, GL_UNSIGNED_BYTE, NULL);
}

static void assert_halves(uint32_t left, uint32_t right)
{
    assert_int_equal(fixture_pixel(LEFT, MIDDLE), left);
    assert_int_equal(fixture_pixel(RIGHT, MIDDLE), right);
}

static void conversions_last_until_their_buffer_changes(void **state)
{
    fixture_color_program();
    glVertexAttrib4f(1, 0, 1, 0, 1);
    bind_grid();
    fixture_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof(left_quad), left_quad);
    draw_quad();
    assert_no_wait(state, draw_quad());
    assert_halves(GREEN, BLACK);

    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, sizeof(right_quad), right_quad);
    draw_quad();
    assert_halves(BLACK, GREEN);

    fixture_buffer(GL_COPY_READ_BUFFER, sizeof(left_quad), left_quad);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ELEMENT_ARRAY_BUFFER, 0, 0, sizeof(left_quad));
    glFinish();
    draw_quad();
    assert_halves(GREEN, BLACK);

    glBufferSubData(GL_ARRAY_BUFFER, 2 * sizeof(*grid), 2 * sizeof(*grid), grid + 4);
    draw_quad();
    assert_halves(GREEN, GREEN);
}

static void a_divisor_beyond_the_devices_is_converted(void **state)
{
    gl_rig_screen(state)->properties.divisor.maxVertexAttribDivisor = 2;
    fixture_program("#version 150 compatibility\nin vec4 position, color;\n"
                    "void main() { gl_Position = position + vec4(gl_InstanceID - 2, 0, 0, 0); gl_FrontColor = color; }",
                    NULL);
    bind_grid();
    fixture_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof(left_quad), left_quad);
    fixture_buffer(GL_ARRAY_BUFFER, 8, (GLubyte[]){255, 0, 0, 255, 0, 255, 0, 255});
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(1);
    glVertexAttribDivisor(1, 3);
    glDrawElementsInstanced(GL_QUADS, 4, GL_UNSIGNED_BYTE, NULL, 4);
    assert_halves(RED, GREEN);
}

static void too_many_attributes_fail_the_draw(void **state)
{
    gl_rig_screen(state)->properties.core.limits.maxVertexInputAttributes = 1;
    fixture_color_program();
    assert_gl_error(GL_OUT_OF_MEMORY, fixture_draw_rect(-1, -1, 1, 1, 0));
    assert_halves(BLACK, BLACK);
}

static void polygons_after_a_restart_have_their_own_number_and_outline(UNUSED void **state)
{
    fixture_program("#version 150\nin vec4 position; void main() { gl_Position = position * vec4(0.9, 0.9, 1, 1); }",
                    "#version 150\nout vec4 shade;\n"
                    "void main() { shade = vec4(gl_PrimitiveID == 0, gl_PrimitiveID == 1, 0, 1); }");
    bind_grid();
    const GLubyte indices[] = {0, 2, 3, 1, 9, 5, 9, 2, 4, 5, 3};
    fixture_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices), indices);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(9);
    glDrawElements(GL_POLYGON, sizeof(indices), GL_UNSIGNED_BYTE, NULL);
    assert_halves(RED, GREEN);

    glClear(GL_COLOR_BUFFER_BIT);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glDrawElements(GL_POLYGON, sizeof(indices), GL_UNSIGNED_BYTE, NULL);
    assert_int_equal(fixture_pixel(1, MIDDLE), RED);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 2, MIDDLE), GREEN);
    for (int x = 2; x < MIDDLE - 1; x++) {
        assert_int_equal(fixture_pixel(x, MIDDLE), BLACK);
        assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1 - x, MIDDLE), BLACK);
    }
}

static void primitives_count_once_under_two_fill_modes(UNUSED void **state)
{
    fixture_color_program();
    glPolygonMode(GL_BACK, GL_LINE);
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED);
    GLuint submitted = begin_query(GL_PRIMITIVES_SUBMITTED);
    GLuint samples = begin_query(GL_SAMPLES_PASSED);
    fixture_draw_rect(0.5f, -0.5f, -0.5f, 0.5f, 0);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glEndQuery(GL_PRIMITIVES_SUBMITTED);
    glEndQuery(GL_SAMPLES_PASSED);
    assert_int_equal(query_result(generated), 2);
    assert_int_equal(query_result(submitted), 2);
    assert_true(query_result(samples) > 0);
}

typedef struct picture {
    uint32_t pixels[FIXTURE_SIZE * FIXTURE_SIZE];
} picture;

/* Each vertex of a spiral has a colour of its own, which also tells the face. */
static void draw_flat_modes(picture pictures[GL_PATCHES])
{
    fixture_program("#version 150\nflat out float number;\n"
                    "void main() { number = gl_VertexID + 1;\n"
                    "    gl_Position = vec4(cos(number * 0.9), sin(number * 0.9), 0, 3.0 - number / 7.0); }",
                    "#version 150\nflat in float number; out vec4 shade;\n"
                    "void main() { shade = vec4(number / 16.0, gl_FrontFacing, 0, 1); }");
    for (GLenum mode = GL_POINTS; mode < GL_PATCHES; mode++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(mode, 1, 12);
        glReadPixels(0, 0, FIXTURE_SIZE, FIXTURE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, &pictures[mode]);
    }
}

static void flat_inputs_come_from_the_last_vertex_without_the_extension(void **state)
{
    static picture expected[GL_PATCHES];
    static picture reordered[GL_PATCHES];
    draw_flat_modes(expected);
    gl_rig_screen(state)->features.provoking_vertex.provokingVertexLast = false;
    draw_flat_modes(reordered);

    for (GLenum mode = GL_POINTS; mode < GL_PATCHES; mode++) {
        unsigned drawn = 0;
        unsigned same = 0;
        for (size_t i = 0; i < ARRAY_SIZE(expected->pixels); i++) {
            drawn += expected[mode].pixels[i] != 0;
            same += expected[mode].pixels[i] != 0 && expected[mode].pixels[i] == reordered[mode].pixels[i];
        }
        /* A line that is reversed leaves out its other end. */
        bool is_line = primitive_class(mode) == PRIMITIVE_LINES;
        assert_true(drawn > 0);
        assert_in_range(same, is_line ? drawn * 2 / 3 : drawn, drawn);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        vulkan_gl_test(conversions_last_until_their_buffer_changes),
        vulkan_gl_test(a_divisor_beyond_the_devices_is_converted),
        vulkan_gl_test(too_many_attributes_fail_the_draw),
        vulkan_gl_test(polygons_after_a_restart_have_their_own_number_and_outline),
        vulkan_gl_test(primitives_count_once_under_two_fill_modes),
        vulkan_gl_test(flat_inputs_come_from_the_last_vertex_without_the_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
