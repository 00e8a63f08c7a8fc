/* Which pixels primitives cover. Each fragment adds one to red, so the picture counts them. */
#include <math.h>

#include "tests/gl/rendering/canvas.h"

#define SUBPIXELS 256

static canvas_image image;

static void count_fragments(void)
{
    canvas_bind();
    canvas_program("gl_FragColor = vec4(1.0 / 255.0);");
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

/* The fill rule, written out: a centre on an edge belongs to the triangle to its right, or above a level edge. */
static bool covers(const canvas_vertex *corners, int x, int y)
{
    double area = ((double)corners[1].x - corners[0].x) * ((double)corners[2].y - corners[0].y) -
                  ((double)corners[2].x - corners[0].x) * ((double)corners[1].y - corners[0].y);
    for (unsigned i = 0; i < 3; i++) {
        const canvas_vertex *from = &corners[area > 0 ? i : (i + 1) % 3];
        const canvas_vertex *to = &corners[area > 0 ? (i + 1) % 3 : i];
        double run = (double)to->x - from->x;
        double rise = (double)to->y - from->y;
        double side = run * (y + 0.5 - from->y) - rise * (x + 0.5 - from->x);
        if (side < 0 || (side == 0 && !(rise < 0 || (rise == 0 && run > 0))))
            return false;
    }
    return area != 0;
}

/* Corners lie on a grid of `step`. A coarse one puts many pixel centres on edges. */
static void check_random_triangles(unsigned count, float size, float step)
{
    static canvas_vertex corners[3 * 3000];
    uint32_t seed = count;
    for (size_t i = 0; i < count; i++) {
        float x = canvas_random(&seed) * CANVAS_WIDTH;
        float y = canvas_random(&seed) * CANVAS_HEIGHT;
        for (unsigned corner = 0; corner < 3; corner++) {
            corners[3 * i + corner].x = step * floorf((x + (canvas_random(&seed) - 0.5f) * size) / step);
            corners[3 * i + corner].y = step * floorf((y + (canvas_random(&seed) - 0.5f) * size) / step);
        }
    }
    glClear(GL_COLOR_BUFFER_BIT);
    canvas_draw(GL_TRIANGLES, corners, (GLsizei)(3 * count));
    canvas_read(&image);

    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            unsigned expected = 0;
            for (size_t i = 0; i < count; i++)
                expected += fabsf(corners[3 * i].x - (float)x) <= size + 2 && covers(&corners[3 * i], x, y);
            assert_int_equal(image.pixels[y][x][0], expected);
        }
    }
}

static void follows_the_fill_rule_at_every_size(UNUSED void **state)
{
    count_fragments();
    check_random_triangles(3000, 2, 1.0f / SUBPIXELS);
    check_random_triangles(2999, 4, 0.5f);
    check_random_triangles(500, 30, 0.5f);
    check_random_triangles(100, 300, 1.0f / SUBPIXELS);
    check_random_triangles(40, 12000, 0.5f);
}

static void assert_all_covered_once(void)
{
    canvas_read(&image);
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++)
            assert_int_equal(image.pixels[y][x][0], 1);
    }
}

/* The fan is longer than a segment, and its rim is far outside the guard band. */
static void leaves_no_crack_where_it_clips(UNUSED void **state)
{
    enum {
        SPOKES = 1500
    };
    static canvas_vertex fan[SPOKES + 2] = {{.x = 97.3f, .y = 61.7f}};
    for (unsigned i = 0; i <= SPOKES; i++) {
        double angle = 2 * M_PI * (i % SPOKES) / SPOKES;
        fan[i + 1] = (canvas_vertex){.x = (float)(1e6 * cos(angle)), .y = (float)(1e6 * sin(angle))};
    }
    count_fragments();
    canvas_draw(GL_TRIANGLE_FAN, fan, SPOKES + 2);
    assert_all_covered_once();
}

static void drops_triangles_that_are_not_finite(UNUSED void **state)
{
    const canvas_vertex corners[] = {{.x = 0}, {.x = 90}, {.x = NAN, .y = 90}, {.x = 0}, {.x = 90}, {.y = INFINITY}};
    count_fragments();
    canvas_draw(GL_TRIANGLES, corners, ARRAY_SIZE(corners));
    canvas_fill((float[4]){0});
    assert_all_covered_once();
}

static void joins_the_lines_of_a_loop_without_gap_or_overlap(UNUSED void **state)
{
    const canvas_vertex corners[] = {
        {.x = 10.5f, .y = 20.5f}, {.x = 150.5f, .y = 20.5f}, {.x = 150.5f, .y = 100.5f}, {.x = 10.5f, .y = 100.5f}};
    count_fragments();
    canvas_draw(GL_LINE_LOOP, corners, ARRAY_SIZE(corners));
    canvas_read(&image);
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            bool is_within = x >= 10 && x <= 150 && y >= 20 && y <= 100;
            assert_int_equal(image.pixels[y][x][0], is_within && (x == 10 || x == 150 || y == 20 || y == 100));
        }
    }
}

static void counts_only_samples_within_the_scissor(UNUSED void **state)
{
    GLuint query;
    glGenQueries(1, &query);
    count_fragments();
    glEnable(GL_SCISSOR_TEST);
    glScissor(61, 3, 71, 67);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    canvas_fill((float[4]){0});
    glEndQuery(GL_SAMPLES_PASSED);
    GLuint samples;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    assert_int_equal(samples, 71 * 67);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(follows_the_fill_rule_at_every_size, compatibility),
        gl_test(leaves_no_crack_where_it_clips, compatibility),
        gl_test(drops_triangles_that_are_not_finite, compatibility),
        gl_test(joins_the_lines_of_a_loop_without_gap_or_overlap, compatibility),
        gl_test(counts_only_samples_within_the_scissor, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
