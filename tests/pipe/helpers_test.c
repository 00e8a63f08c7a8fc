/* The rules that drivers share. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "pipe/bindings.h"
#include "pipe/indices.h"
#include "pipe/primitive.h"
#include "pipe/rect.h"

static void restarts_split_runs_and_fetch_nothing(UNUSED void **state)
{
    static const uint16_t indices[] = {9, 4, 1, 7, 1, 1};
    pipe_draw draw = {.index_size = 2, .count = 6, .base_vertex = -2, .primitive_restart = true, .restart_index = 1};
    assert_int_equal(pipe_run_length(&draw, (const uint8_t *)indices, 0, draw.count), 2);
    assert_int_equal(pipe_run_length(&draw, (const uint8_t *)indices, 3, draw.count), 1);
    assert_int_equal(pipe_run_length(&draw, (const uint8_t *)indices, 5, draw.count), 0);

    pipe_vertex_range range;
    assert_true(pipe_find_vertex_range(NULL, &draw, indices, &range));
    assert_int_equal(range.lowest, 2);
    assert_int_equal(range.highest, 7);
    draw.count = 2;
    assert_true(pipe_find_vertex_range(NULL, &draw, &indices[4], &range));
    assert_true(range.lowest > range.highest);

    /* No 16-bit index equals this, though its low bits do. */
    draw.restart_index = 0x10001;
    draw.base_vertex = 0;
    assert_true(pipe_find_vertex_range(NULL, &draw, &indices[3], &range));
    assert_int_equal(range.lowest, 1);
}

static void buffers_bound_their_indices_and_ranges(UNUSED void **state)
{
    pipe_resource buffer = {.desc.width = 18};
    pipe_draw draw = {.index_size = 4, .index_buffer = &buffer, .index_offset = 4, .count = 100};
    assert_int_equal(pipe_element_count(&draw), 3);
    draw.index_offset = 20;
    assert_int_equal(pipe_element_count(&draw), 0);
    pipe_vertex_range range;
    assert_true(pipe_find_vertex_range(NULL, &draw, NULL, &range));
    assert_true(range.lowest > range.highest);

    assert_int_equal(pipe_range_size(&(pipe_buffer_range){&buffer, 16, 8}), 2);
    assert_int_equal(pipe_range_size(&(pipe_buffer_range){&buffer, 20, 8}), 0);
    assert_int_equal(pipe_range_size(&(pipe_buffer_range){NULL, 0, 8}), 0);
}

static void seven_elements_make_these_primitives(UNUSED void **state)
{
    static const uint32_t counts[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_POINTS] = 7,
        [PRIMITIVE_LINES] = 3,
        [PRIMITIVE_LINE_LOOP] = 7,
        [PRIMITIVE_LINE_STRIP] = 6,
        [PRIMITIVE_TRIANGLES] = 2,
        [PRIMITIVE_TRIANGLE_STRIP] = 5,
        [PRIMITIVE_TRIANGLE_FAN] = 5,
        [PRIMITIVE_QUADS] = 1,
        [PRIMITIVE_QUAD_STRIP] = 2,
        [PRIMITIVE_POLYGON] = 5,
        [PRIMITIVE_LINES_ADJACENCY] = 1,
        [PRIMITIVE_LINE_STRIP_ADJACENCY] = 4,
        [PRIMITIVE_TRIANGLES_ADJACENCY] = 1,
        [PRIMITIVE_TRIANGLE_STRIP_ADJACENCY] = 1,
        [PRIMITIVE_PATCHES] = 3,
    };
    for (primitive_mode mode = 0; mode < PRIMITIVE_MODE_COUNT; mode++)
        assert_int_equal(primitive_count_of(draw_shape(mode, 2), 7), counts[mode]);
}

static void a_blit_writes_only_pixels_that_have_a_source(UNUSED void **state)
{
    pipe_resource texture = {.desc = {.target = PIPE_TARGET_2D, .width = 8, .height = 8, .depth = 1}};
    /* It is doubled in x, and mirrored in y. */
    const pipe_blit blit = {
        .source.texture = &texture,
        .destination.texture = &texture,
        .source_rect = {-1, 10, 3, 2},
        .destination_rect = {0, 0, 8, 8},
        .scissor = {-5, -5, 7, 100},
    };
    blit_axis x;
    blit_axis y;
    blit_map_axes(&blit, &x, &y);
    assert_memory_equal(((int32_t[]){x.first, x.end, y.first, y.end}), ((int32_t[]){2, 7, 2, 8}), 4 * sizeof(int32_t));
    assert_true(blit_source_position(&x, 2) == 0.25);
    assert_true(blit_source_position(&y, 2) == 7.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restarts_split_runs_and_fetch_nothing),
        cmocka_unit_test(buffers_bound_their_indices_and_ranges),
        cmocka_unit_test(seven_elements_make_these_primitives),
        cmocka_unit_test(a_blit_writes_only_pixels_that_have_a_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
