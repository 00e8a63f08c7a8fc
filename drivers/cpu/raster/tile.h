/*
 * Renders one tile at a time, in memory of the thread's own.
 *
 * tile.c walks the bins. triangle.c and walk.h find the samples that a triangle covers and that pass their tests. Those
 * are either queued for the shader at once (shading.c), or noted as winners and shaded when nothing can cover them any
 * more (visibility.c). attachment.c moves pixels between the tile and its targets.
 */
#pragma once

#include "drivers/cpu/screen.h"
#include "drivers/cpu/simd.h"

#define begin_attachments SIMD_NAME(begin_attachments)
#define load_attachment SIMD_NAME(load_attachment)
#define clear_attachments SIMD_NAME(clear_attachments)
#define store_attachments SIMD_NAME(store_attachments)
#define draw_triangles SIMD_NAME(draw_triangles)
#define build_kernel_triangles SIMD_NAME(build_kernel_triangles)
#define prepare_targets SIMD_NAME(prepare_targets)
#define shade_quads SIMD_NAME(shade_quads)
#define shade_spans SIMD_NAME(shade_spans)
#define flush_quad_queue SIMD_NAME(flush_quad_queue)
#define queue_coverage SIMD_NAME(queue_coverage)
#define run_late_test SIMD_NAME(run_late_test)
#define shade_winners SIMD_NAME(shade_winners)

/* A vector is two quads side by side, 4x2 pixels. A tile has this many columns and rows of them. */
#define VECTOR_WIDTH 4
#define VECTOR_HEIGHT 2
#define VECTOR_BYTES (2 * QUAD_BYTES)
#define TILE_COLUMNS (TILE_SIZE / VECTOR_WIDTH)
#define TILE_ROWS (TILE_SIZE / VECTOR_HEIGHT)
#define VECTOR_X ((i32x8){0, 1, 0, 1, 2, 3, 2, 3})
#define VECTOR_Y ((i32x8){0, 0, 1, 1, 0, 0, 1, 1})
/* Large triangles are walked in square blocks of this many pixels a side. */
#define BLOCK_SIZE 8
#define BLOCK_COLUMNS (BLOCK_SIZE / VECTOR_WIDTH)
#define BLOCK_ROWS (BLOCK_SIZE / VECTOR_HEIGHT)
#define TILE_BLOCKS (TILE_SIZE / BLOCK_SIZE)
/* A triangle is small if its box has at most this many vectors, and its edges fit 16 bits. */
#define MAX_SMALL_VECTORS 48
#define QUAD_COVERED 0xfu
#define VECTOR_COVERED 0xffu

/* The queue is shaded when it passes either, so that what it refers to is still in the first-level cache. */
#define QUEUE_FLUSH_QUADS 256
#define QUEUE_FLUSH_TRIANGLES 64
#define MAX_PENDING_TRIANGLES 8192
#define MAX_PENDING_DRAWS 256
/* The limit is checked before each group, and a group may be written whole. */
#define PENDING_CAPACITY (MAX_PENDING_TRIANGLES + 3 * SIMD_LANES)
/* Each sample may have a winner of its own, and each draw's quads are padded to a pair. */
#define MAX_TILE_QUADS (TILE_PIXELS * CPU_MAX_SAMPLES + MAX_PENDING_DRAWS + 2)
#define MAX_TILE_SPANS (TILE_COLUMNS * TILE_ROWS)

typedef struct tile_attachment {
    uint8_t *memory;
    tile_memo *memo;
    /* The part of the tile that the surface has. */
    int32_t width;
    int32_t height;
    /* Each word is in the tile's planes, or the same everywhere, or else only in memory. */
    uint32_t resident_words;
    uint32_t constant_words;
    uint32_t constants[PIXEL_MAX_WORDS];
    bool is_changed;
} tile_attachment;

/* All that it takes to shade a triangle. */
typedef struct tile_triangle {
    uintptr_t vertices;
    bin_triangle record;
} tile_triangle;

/* A draw whose fragments are noted, and not yet shaded. */
typedef struct pending_draw {
    const recorded_draw *draw;
    uint32_t first_triangle;
} pending_draw;

/* What becomes of the fragments that pass. */
typedef enum fragment_sink {
    SINK_NOTHING,
    SINK_WINNERS,
    SINK_QUEUE,
} fragment_sink;

typedef struct raster_tile {
    fragment_work work;
    const scene_framebuffer *framebuffer;
    jit_workspace *workspace;
    /* Its first pixel. */
    int32_t x;
    int32_t y;
    tile_attachment attachments[ATTACHMENT_COUNT];
    /* The planes of the first sample's depth and stencil. */
    uint8_t *depth_stencil;
    /* All ones if greater depths are nearer, and otherwise 0. An exclusive or with it makes the nearer the less. */
    int32_t depth_reversal;
    /* See coarse_depth.h. */
    bool has_depth_summary;
    uint32_t work_since_summary;
    i32x8 farthest_depths[TILE_BLOCKS];

    /* The draw in hand. */
    const recorded_draw *draw;
    const fragment_state *state;
    fragment_sink sink;
    depth_mode mode;
    /* Its bounds within the tile. */
    pipe_rect bounds;
    uint64_t samples_passed;

    /* The triangles that passed their tests and wait to be shaded, from number 1 on. They have one sink. */
    uint32_t pending_end;
    uint8_t *kernel_triangles;
    uint32_t quad_count;

    /* Constant: each pixel's x in a low half and its y in a high half; and the vectors of a box of each width. */
    i32x8 column_halves[TILE_COLUMNS];
    i32x8 row_halves[TILE_ROWS];
    uint16_t box_offsets[TILE_COLUMNS][MAX_SMALL_VECTORS];
    /* Of one large triangle: a bit for each pixel of each vector. It is all zeros between triangles. */
    _Alignas(32) uint8_t coverage[TILE_ROWS][TILE_COLUMNS];
    kernel_item spans[MAX_TILE_SPANS];
    kernel_item quads[MAX_TILE_QUADS];
    tile_triangle pending[PENDING_CAPACITY];

    uint32_t pending_draw_count;
    pending_draw pending_draws[MAX_PENDING_DRAWS + 1];
    uint8_t draw_of_pending[PENDING_CAPACITY];
    /* For each sample, the number of the last pending triangle that passed there, or 0. */
    _Alignas(64) uint8_t winners[CPU_MAX_SAMPLES][PLANE_BYTES];
    /* visibility.c's working memory. */
    uint8_t is_visible[PENDING_CAPACITY];
    uint16_t visible_numbers[PENDING_CAPACITY];
    kernel_item sorted_items[MAX_TILE_QUADS + MAX_TILE_SPANS];
} raster_tile;

static inline const shaded_vertex *triangle_vertex(const tile_triangle *triangle, unsigned corner)
{
    return (const shaded_vertex *)(triangle->vertices + (uintptr_t)triangle->record.vertices[corner] * VERTEX_UNIT);
}

static inline pipe_rect rect_within_tile(const raster_tile *tile, pipe_rect rect)
{
    pipe_rect moved = {rect.x0 - tile->x, rect.y0 - tile->y, rect.x1 - tile->x, rect.y1 - tile->y};
    return rect_intersection(moved, (pipe_rect){0, 0, TILE_SIZE, TILE_SIZE});
}

static inline uint32_t vector_offset(unsigned column, unsigned row)
{
    return row * QUAD_ROW_BYTES + column * VECTOR_BYTES;
}

/* Writes a quad after `count` others, and returns the new count: the old one if it covers nothing. */
static ALWAYS_INLINE uint32_t append_quad(kernel_item *quads, uint32_t count, uint32_t offset, uint32_t triangle,
                                          uint32_t coverage)
{
    uint64_t item = offset | triangle << 16 | (uint64_t)coverage << 32;
    memcpy(&quads[count], &item, sizeof(kernel_item));
    return count + (coverage != 0);
}

/* Adds a vector's two quads. The second one's coverage is above the first one's. */
static ALWAYS_INLINE uint32_t append_quads(kernel_item *quads, uint32_t count, uint32_t offset, uint32_t triangle,
                                           uint64_t coverage, bool is_multisampled)
{
    unsigned quad_bits = is_multisampled ? 32 : 4;
    count = append_quad(quads, count, offset, triangle, coverage & low_bits(quad_bits));
    return append_quad(quads, count, offset + QUAD_BYTES, triangle, coverage >> quad_bits);
}

/* The coverage of a quad whose samples are all covered. */
static inline uint32_t whole_quad_coverage(const raster_tile *tile)
{
    unsigned samples = tile->framebuffer->samples;
    return samples > 1 ? low_bits(samples) * 0x01010101 : QUAD_COVERED;
}

static ALWAYS_INLINE void note_winners(raster_tile *tile, unsigned sample, uint32_t offset, i32x8 passes,
                                       uint32_t triangle)
{
    uint8_t *winners = &tile->winners[sample][offset];
    simd_store(winners, simd_select(passes, simd_splat((int32_t)triangle), simd_load(winners)));
}

void begin_attachments(raster_tile *tile, uint32_t layer);
/* Brings these words of an attachment into the tile's planes. */
void load_attachment(raster_tile *tile, unsigned index, uint32_t words);
void clear_attachments(raster_tile *tile, const scene_clear *clear);
void store_attachments(raster_tile *tile);

/* Draws up to eight triangles of the draw in hand. All eight must be valid. */
void draw_triangles(raster_tile *tile, const tile_triangle triangles[SIMD_LANES], unsigned count);

/* Makes them the kernel triangles from `first_number` on. Up to seven more are overwritten. */
void build_kernel_triangles(raster_tile *tile, const fragment_state *state, const tile_triangle *triangles,
                            uint32_t count, uint32_t first_number);
/* Gets a draw's colour targets ready for its shader. */
void prepare_targets(raster_tile *tile, const fragment_state *state);
/* There must be room for one more quad after these. */
void shade_quads(raster_tile *tile, const recorded_draw *draw, kernel_item *quads, uint32_t count);
void shade_spans(raster_tile *tile, const recorded_draw *draw, const kernel_item *spans, uint32_t count);
void flush_quad_queue(raster_tile *tile);
/* Shades or queues tile->coverage within some rows, for the last pending triangle. */
void queue_coverage(raster_tile *tile, int32_t first_row, int32_t last_row);
void run_late_test(const void *work, uint32_t values[][JIT_LANES]);

/* Shades the pending draws, and leaves none. */
void shade_winners(raster_tile *tile);
