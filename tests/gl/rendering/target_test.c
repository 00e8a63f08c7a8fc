/* What reaches a target's memory: across a change of framebuffer, and in images large enough for their own paths. */
#include <stdlib.h>

#include "tests/gl/rendering/canvas.h"

#define MAP_SIZE 64

typedef struct targets {
    GLuint picture;
    GLuint map;
} targets;

/* The picture is bound, and shows the depth map's value in red wherever it is drawn. */
static targets prepare_shadow_map(void)
{
    canvas_bind();
    targets made = {.picture = fixture_integer(GL_FRAMEBUFFER_BINDING)};
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, MAP_SIZE, MAP_SIZE, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glGenFramebuffers(1, &made.map);
    glBindFramebuffer(GL_FRAMEBUFFER, made.map);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, made.picture);
    canvas_program("gl_FragColor = vec4(texture2D(image, vec2(0.5)).r, 0, 0, 0);");
    return made;
}

static void fill_map(targets both, double depth)
{
    glBindFramebuffer(GL_FRAMEBUFFER, both.map);
    glClearDepth(depth);
    glClear(GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, both.picture);
}

static void draw_column(int x)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, 0, 1, 1);
    canvas_fill((float[4]){0});
    glDisable(GL_SCISSOR_TEST);
}

/* The first pass may go ahead of the picture's clear, but no later one ahead of a draw that reads the map. */
static void each_draw_sees_the_shadow_map_of_its_time(UNUSED void **state)
{
    targets both = prepare_shadow_map();
    for (int x = 0; x < 4; x++) {
        fill_map(both, (x + 1) / 5.0);
        draw_column(x);
    }
    for (int x = 0; x < 4; x++)
        assert_int_equal(fixture_pixel(x, 0) >> 24, (x + 1) * 51);
}

static void reads_a_picture_in_the_middle_of_a_shadow_pass(UNUSED void **state)
{
    targets both = prepare_shadow_map();
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, both.map);
    glClear(GL_DEPTH_BUFFER_BIT);
    assert_int_equal(fixture_pixel(5, 5), GREEN);
}

static void answers_a_query_in_the_middle_of_a_shadow_pass(UNUSED void **state)
{
    targets both = prepare_shadow_map();
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    canvas_fill((float[4]){0});
    glEndQuery(GL_SAMPLES_PASSED);
    glBindFramebuffer(GL_FRAMEBUFFER, both.map);
    glClear(GL_DEPTH_BUFFER_BIT);
    GLuint samples = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    assert_int_equal(samples, CANVAS_WIDTH * CANVAS_HEIGHT);
}

/* It is uploaded in bands and stored past the caches. Its last tiles are cut short. */
static void keeps_every_pixel_of_a_large_target(UNUSED void **state)
{
    enum {
        WIDTH = 2100,
        HEIGHT = 2001,
        CUT = 1000,
    };
    uint32_t(*pixels)[WIDTH] = malloc(HEIGHT * sizeof(*pixels));
    assert_non_null(pixels);
    for (uint32_t y = 0; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++)
            pixels[y][x] = x << 16 | y;
    }
    glBindTexture(GL_TEXTURE_2D, canvas_bind());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
    canvas_program("gl_FragColor = vec4(mod(floor(gl_FragCoord.yx), 256.0) / 255.0, 0, 0).zxyw;");
    glViewport(CUT, 0, WIDTH - CUT, HEIGHT);
    canvas_fill((float[4]){0});

    glReadPixels(0, 0, WIDTH, HEIGHT, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    size_t wrong = 0;
    for (uint32_t y = 0; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++)
            wrong += pixels[y][x] != (x < CUT ? x << 16 | y : y % 256 << 8 | x % 256);
    }
    free(pixels);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(each_draw_sees_the_shadow_map_of_its_time, compatibility),
        gl_test(reads_a_picture_in_the_middle_of_a_shadow_pass, compatibility),
        gl_test(answers_a_query_in_the_middle_of_a_shadow_pass, compatibility),
        gl_test(keeps_every_pixel_of_a_large_target, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
