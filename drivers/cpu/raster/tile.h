/*
 * Renders one tile at a time, in memory of the thread's own.
 *
 * tile.c walks the bins. triangle.c finds the samples that a triangle covers and that pass their tests. Those are
 * either queued for the shader at once (shading.c), or noted as winners and shaded when nothing can cover them any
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
#define draw_multisampled_triangle SIMD_NAME(draw_multisampled_triangle)
#define build_kernel_triangle SIMD_NAME(build_kernel_triangle)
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
#define QUAD_COVERED 0xfu
#define VECTOR_COVERED 0xffu

/* The queue is shaded when it passes either, so that what it refers to is still in the first-level cache. */
#define QUEUE_FLUSH_QUADS 256
#define QUEUE_FLUSH_TRIANGLES 64
#define MAX_PENDING_TRIANGLES 8192
#define MAX_PENDING_DRAWS 256
/* Each pixel may have a winner of its own, and each draw's quads are padded to a pair. */
#define MAX_TILE_QUADS (TILE_PIXELS + MAX_PENDING_DRAWS + 2)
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
    float depth_dx;
    float depth_dy;
    float depth_origin;
    /* Among the pending draws. */
    uint32_t draw;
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

/* The columns and rows of vectors, both ends included. */
typedef struct vector_rect {
    int32_t x0;
    int32_t y0;
    int32_t x1;
    int32_t y1;
} vector_rect;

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

    /* The draw in hand. */
    const recorded_draw *draw;
    const fragment_state *state;
    fragment_sink sink;
    depth_mode mode;
    /* Its bounds within the tile. */
    pipe_rect bounds;
    uint64_t samples_passed;

    /* The quad queue. Its items name triangles in `kernel_triangles`. */
    uint8_t *kernel_triangles;
    uint32_t triangle_size;
    uint32_t triangle_count;
    uint32_t quad_count;
    kernel_item quads[MAX_TILE_QUADS];
    kernel_item spans[MAX_TILE_SPANS];
    /* Of one large triangle: a bit for each pixel of each vector. It is all zeros between triangles. */
    _Alignas(32) uint8_t coverage[TILE_ROWS][TILE_COLUMNS];

    /* For each pixel, the number in `pending` of the last triangle that passed there, or 0. */
    _Alignas(64) uint8_t winners[PLANE_BYTES];
    uint32_t pending_draw_count;
    uint32_t pending_end;
    pending_draw pending_draws[MAX_PENDING_DRAWS + 1];
    tile_triangle pending[MAX_PENDING_TRIANGLES + 2 * SIMD_LANES];
    /* visibility.c's working memory. */
    uint8_t is_visible[MAX_PENDING_TRIANGLES + 2 * SIMD_LANES];
    uint16_t visible_numbers[MAX_PENDING_TRIANGLES + 2 * SIMD_LANES];
    uint16_t visible[TILE_PIXELS + 1];
    kernel_item sorted_items[MAX_TILE_QUADS + MAX_TILE_SPANS];
} raster_tile;

static inline const shaded_vertex *triangle_vertex(uintptr_t vertices, bin_triangle record, unsigned corner)
{
    return (const shaded_vertex *)(vertices + (uintptr_t)record.vertices[corner] * VERTEX_UNIT);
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

/* Adds a vector's two quads, each only if it has some coverage, with no branch. Returns the new count. */
static ALWAYS_INLINE uint32_t append_quads(kernel_item *quads, uint32_t count, uint32_t offset, uint32_t triangle,
                                           unsigned coverage)
{
    quads[count] = (kernel_item){.offset = offset, .triangle = triangle, .coverage = coverage & QUAD_COVERED};
    count += (coverage & QUAD_COVERED) != 0;
    quads[count] = (kernel_item){.offset = offset + QUAD_BYTES, .triangle = triangle, .coverage = coverage >> 4};
    return count + (coverage > QUAD_COVERED);
}

void begin_attachments(raster_tile *tile, uint32_t layer);
/* Brings these words of an attachment into the tile's planes. */
void load_attachment(raster_tile *tile, unsigned index, uint32_t words);
void clear_attachments(raster_tile *tile, const scene_clear *clear);
void store_attachments(raster_tile *tile);

/* Draws up to eight triangles of the draw in hand. All eight records must be valid. */
void draw_triangles(raster_tile *tile, uintptr_t vertices, const bin_triangle records[SIMD_LANES], unsigned count);
/* Returns whether it queued any quads. */
bool draw_multisampled_triangle(raster_tile *tile, const tile_triangle *triangle, vector_rect box);

void build_kernel_triangle(const raster_tile *tile, const tile_triangle *triangle, unsigned varying_count,
                           kernel_triangle *result);
/* Gets a draw's colour targets ready for its shader. */
void prepare_targets(raster_tile *tile, const fragment_state *state);
/* There must be room for one more quad after these. */
void shade_quads(raster_tile *tile, const recorded_draw *draw, kernel_item *quads, uint32_t count);
void shade_spans(raster_tile *tile, const recorded_draw *draw, const kernel_item *spans, uint32_t count);
void flush_quad_queue(raster_tile *tile);
/* Shades or queues tile->coverage within some rows, for the newest of the kernel triangles. */
void queue_coverage(raster_tile *tile, int32_t first_row, int32_t last_row);
void run_late_test(const void *work, uint32_t values[][JIT_LANES]);

/* Shades the pending draws, and leaves none. */
void shade_winners(raster_tile *tile);
