/* What fragment kernels leave out, or do another way, must not show. */
#include "tests/gl/rendering/canvas.h"

static canvas_image image;

static GLuint use_fragment_shader(const char *source)
{
    return fixture_program("#version 130\nin vec4 position; void main() { gl_Position = position; }", source);
}

static void each_draw_discards_and_blends_by_its_own_uniforms(UNUSED void **state)
{
    static const struct {
        float opacity;
        uint32_t color;
        float depth;
    } draws[] = {{1, RED, 0.5f}, {0, BLUE, 1}, {7, RED, 0.5f}, {0.2f, 0x3300CCFF, 0.5f}, {-1, BLUE, 1}, {1, RED, 0.5f}};
    GLuint program =
        use_fragment_shader("#version 130\nuniform float opacity; void main() {"
                            "gl_FragColor = vec4(1, 0, 0, opacity); if (gl_FragColor.a <= 0.0) discard; }");
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    /* Each has a stripe of four columns, and no other state changes between them. */
    for (unsigned i = 0; i < ARRAY_SIZE(draws); i++) {
        glUniform1f(glGetUniformLocation(program, "opacity"), draws[i].opacity);
        fixture_draw_rect((float)i / 4 - 1, -1, (float)(i + 1) / 4 - 1, 1, 0);
    }
    for (int i = 0; i < (int)ARRAY_SIZE(draws); i++) {
        float depth;
        glReadPixels(4 * i + 1, 9, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
        assert_int_equal(fixture_pixel(4 * i + 1, 9), draws[i].color);
        assert_float_equal(depth, draws[i].depth, 1e-6);
    }
}

static void a_uniform_discard_leaves_the_others_in_force(UNUSED void **state)
{
    use_fragment_shader("#version 130\nuniform bool hides; void main() {"
                        "if (hides) discard; gl_FragColor = vec4(1); if (gl_FragCoord.x < 13.0) discard; }");
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    fixture_draw_rect(-1, -9, 9, 2, 0);
    for (int x = 0; x < FIXTURE_SIZE; x++) {
        float depth;
        glReadPixels(x, 9, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
        assert_int_equal(fixture_pixel(x, 9), x < 13 ? BLACK : WHITE);
        assert_float_equal(depth, x < 13 ? 1 : 0.5f, 1e-6);
    }
}

/* Along a span, two vectors share this loop, and its counter is stepped and not selected. */
static void a_short_loop_gives_each_lane_its_own_count(UNUSED void **state)
{
    canvas_bind();
    use_fragment_shader("#version 130\nvoid main() {"
                        "int rest = int(gl_FragCoord.x) * 3 + int(gl_FragCoord.y); int i = 5;"
                        "for (; i < 200 && rest > 9; i += 3) rest -= 7;"
                        "gl_FragColor = vec4(i, rest & 255, 0, 0) / 255.0; }");
    fixture_draw_rect(-1, -1, 1, 1, 0);
    canvas_read(&image);
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            int rest = x * 3 + y;
            int count = 5;
            for (; count < 200 && rest > 9; count += 3)
                rest -= 7;
            assert_int_equal(image.pixels[y][x][0], count);
            assert_int_equal(image.pixels[y][x][1], rest & 255);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(each_draw_discards_and_blends_by_its_own_uniforms, compatibility),
        gl_test(a_uniform_discard_leaves_the_others_in_force, compatibility),
        gl_test(a_short_loop_gives_each_lane_its_own_count, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
