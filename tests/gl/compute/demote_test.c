/* A demoted fragment writes nothing, and goes on helping its neighbours. */
#include "tests/gl/compute/harness.h"

static const char vertex_source[] = "#version 450\n"
                                    "layout(location = 0) in vec4 position; void main() { gl_Position = position; }";

/* Odd columns are demoted before a loop, after which even ones differentiate what all computed. */
static const char fragment_source[] = "#version 450\n"
                                      "#extension GL_EXT_demote_to_helper_invocation : require\n"
                                      "layout(location = 0) out vec4 color;"
                                      "void main() { int x = int(gl_FragCoord.x);"
                                      "  if (x % 2 == 1) demote;"
                                      "  float sum = 0.0; for (int i = 0; i < x; i++) sum += 1.0;"
                                      "  float is_helper = float(helperInvocationEXT());"
                                      "  color = vec4(is_helper, dFdxFine(sum) * dFdxFine(is_helper), 0, 1); }";

static void demoted_fragments_help_through_loops(UNUSED void **state)
{
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    for (front_end from = 0; from < FRONT_END_COUNT; from++) {
        GLuint program = glCreateProgram();
        compute_attach(program, from, GL_VERTEX_SHADER, vertex_source);
        compute_attach(program, from, GL_FRAGMENT_SHADER, fragment_source);
        fixture_link(program);
        glClear(GL_COLOR_BUFFER_BIT);
        fixture_draw_rect(-1, -1, 1, 1, 0);
        assert_int_equal(fixture_pixel(6, 20), GREEN);
        assert_int_equal(fixture_pixel(7, 20), BLACK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        compute_test(demoted_fragments_help_through_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
