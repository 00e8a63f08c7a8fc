/*
 * Large draws take ways of their own to the bins: shared vertices, clipping among plain triangles, and vertices that
 * are picked out. Each must give the picture of the same triangles drawn one by one. Blending makes their order count.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/gl/rendering/canvas.h"
#include "util/macros.h"

#define COLUMNS 40
#define ROWS 70
#define VERTICES ((COLUMNS + 1) * (ROWS + 1))
#define INDICES (COLUMNS * ROWS * 6)
#define RESTART 0xffffu

static canvas_vertex vertices[VERTICES];
static GLuint indices[INDICES];
static canvas_image expected;
static canvas_image actual;

/* A crumpled grid, whose triangles overlap and face both ways. Depths beyond 1 need clipping. */
static void prepare_mesh(float depth_reach)
{
    uint32_t seed = 1;
    GLuint *index = indices;
    for (GLuint i = 0; i < VERTICES; i++) {
        GLuint column = i % (COLUMNS + 1);
        GLuint row = i / (COLUMNS + 1);
        vertices[i] = (canvas_vertex){
            .x = (float)column * 5.3f + canvas_random(&seed) * 9 - 8,
            .y = (float)row * 2.1f + canvas_random(&seed) * 9 - 8,
            .z = (canvas_random(&seed) * 2 - 1) * depth_reach,
            .color = {canvas_random(&seed), canvas_random(&seed), canvas_random(&seed), 0.5f},
        };
        const GLuint corners[6] = {i, i + 1, i + COLUMNS + 1, i + COLUMNS + 1, i + 1, i + COLUMNS + 2};
        for (unsigned corner = 0; column < COLUMNS && row < ROWS && corner < 6; corner++)
            *index++ = corners[corner];
    }
    canvas_bind();
    canvas_program("gl_FragColor = shade;");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw_one_by_one(const GLuint *list, size_t count)
{
    for (size_t i = 0; i < count; i += 3) {
        canvas_draw(GL_TRIANGLES, (canvas_vertex[]){vertices[list[i]], vertices[list[i + 1]], vertices[list[i + 2]]},
                    3);
        /* So that no two share a set. */
        glFlush();
    }
    canvas_read(&expected);
    assert_memory_not_equal(expected.pixels[CANVAS_HEIGHT / 2], &(canvas_image){0}, sizeof(expected.pixels[0]));
    glClear(GL_COLOR_BUFFER_BIT);
    canvas_draw(GL_TRIANGLES, vertices, 0);
}

static void check_and_clear(void)
{
    canvas_read(&actual);
    assert_true(memcmp(&actual, &expected, sizeof(actual)) == 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void shares_vertices_with_any_indices(UNUSED void **state)
{
    prepare_mesh(0.9f);
    draw_one_by_one(indices, INDICES);
    glDrawElements(GL_TRIANGLES, INDICES, GL_UNSIGNED_INT, indices);
    check_and_clear();

    const GLint base = 1000;
    static GLushort short_indices[INDICES];
    for (size_t i = 0; i < INDICES; i++)
        short_indices[i] = indices[i] + base;
    glDrawElementsBaseVertex(GL_TRIANGLES, INDICES, GL_UNSIGNED_SHORT, short_indices, -base);
    check_and_clear();
}

static void keeps_instances_and_restarts_apart(UNUSED void **state)
{
    static GLuint twice[2 * INDICES];
    prepare_mesh(0.9f);
    memcpy(twice, indices, sizeof(indices));
    memcpy(twice + INDICES, indices, sizeof(indices));
    draw_one_by_one(twice, ARRAY_SIZE(twice));
    glDrawElementsInstanced(GL_TRIANGLES, INDICES, GL_UNSIGNED_INT, indices, 2);
    check_and_clear();

    static GLuint restarted[2 * INDICES + 2];
    memcpy(restarted, indices, sizeof(indices));
    restarted[INDICES + 1] = RESTART;
    memcpy(restarted + INDICES + 2, indices, sizeof(indices));
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(RESTART);
    glDrawElements(GL_TRIANGLES, ARRAY_SIZE(restarted), GL_UNSIGNED_INT, restarted);
    check_and_clear();
}

/* Most of a very large mesh is degenerate here, which keeps the picture quick to check. */
static void shares_vertices_across_large_chunks(UNUSED void **state)
{
    const size_t spacing = 32;
    prepare_mesh(1.1f);
    draw_one_by_one(indices, INDICES);
    GLuint *padded = malloc(spacing * sizeof(indices));
    assert_non_null(padded);
    for (size_t i = 0; i < spacing * INDICES; i++) {
        size_t triangle = i / 3 / spacing;
        padded[i] = indices[3 * triangle + (i / 3 % spacing ? 0 : i % 3)];
    }
    glDrawElements(GL_TRIANGLES, (GLsizei)spacing * INDICES, GL_UNSIGNED_INT, padded);
    free(padded);
    check_and_clear();
}

static void clips_in_order_among_plain_triangles(UNUSED void **state)
{
    prepare_mesh(1.6f);
    draw_one_by_one(indices, INDICES);
    glDrawElements(GL_TRIANGLES, INDICES, GL_UNSIGNED_INT, indices);
    check_and_clear();
}

static void keeps_only_the_vertices_of_survivors(UNUSED void **state)
{
    static canvas_vertex separate[INDICES];
    prepare_mesh(1.05f);
    glEnable(GL_CULL_FACE);
    draw_one_by_one(indices, INDICES);
    for (size_t i = 0; i < INDICES; i++)
        separate[i] = vertices[indices[i]];
    canvas_draw(GL_TRIANGLES, separate, INDICES);
    check_and_clear();
}

/* Triangles are culled eight at a time, and one long edge changes how all their areas are found. */
static void keeps_tiny_triangles_beside_huge_ones(UNUSED void **state)
{
    prepare_mesh(0.9f);
    for (GLuint i = 0; i < VERTICES; i++) {
        GLuint triangle = i / 3;
        float size = triangle % 7 ? 0.25f : 30;
        vertices[i].x = (float)(triangle * 7 % CANVAS_WIDTH) + vertices[i].color[0] * size * 6;
        vertices[i].y = (float)(triangle % CANVAS_HEIGHT) + vertices[i].color[1] * 1.5f;
        indices[i] = i;
    }
    draw_one_by_one(indices, VERTICES - VERTICES % 3);
    glDrawArrays(GL_TRIANGLES, 0, VERTICES);
    check_and_clear();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(shares_vertices_with_any_indices, compatibility),
        gl_test(keeps_instances_and_restarts_apart, compatibility),
        gl_test(shares_vertices_across_large_chunks, compatibility),
        gl_test(clips_in_order_among_plain_triangles, compatibility),
        gl_test(keeps_only_the_vertices_of_survivors, compatibility),
        gl_test(keeps_tiny_triangles_beside_huge_ones, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
