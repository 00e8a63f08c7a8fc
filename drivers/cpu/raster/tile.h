/*
 * Renders one tile at a time, in memory of the thread's own.
 *
 * tile.c walks the bins. triangle.c sets triangles up, and small_triangles.c and large_triangle.c log the samples that
 * they cover and that pass their tests. visibility.c strikes out of that log what later fragments hide, shading.c
 * gathers the rest into batches, and batch.c runs the kernels. attachment.c and tile_copy.c move pixels between the
 * tile and its targets.
 */
#pragma once

#include "drivers/cpu/raster/depth_stencil.h"
#include "drivers/cpu/raster/fragment_log.h"
#include "drivers/cpu/raster/store_prefetch.h"
#include "drivers/cpu/screen.h"

#define begin_attachments SIMD_NAME(begin_attachments)
#define copy_attachment SIMD_NAME(copy_attachment)
#define load_attachment SIMD_NAME(load_attachment)
#define prefetch_attachment SIMD_NAME(prefetch_attachment)
#define make_word_constant SIMD_NAME(make_word_constant)
#define clear_attachments SIMD_NAME(clear_attachments)
#define store_attachments SIMD_NAME(store_attachments)
#define draw_triangles SIMD_NAME(draw_triangles)
#define build_kernel_triangles SIMD_NAME(build_kernel_triangles)
#define drop_hidden_fragments SIMD_NAME(drop_hidden_fragments)
#define shade_log SIMD_NAME(shade_log)
#define shade_batch SIMD_NAME(shade_batch)
#define run_late_test SIMD_NAME(run_late_test)

/* A batch is shaded when it reaches either, so that what it refers to is still in the first-level cache. */
#define BATCH_TRIANGLES 64
#define BATCH_ITEMS 256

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
    /* Whether its memory has been read, or is being prefetched. */
    bool is_fetched;
    /* Whether it will be stored past the caches. */
    bool is_streamed;
} tile_attachment;

/* Triangles of one state, and their items in their order. The arrays have room for one more map. */
typedef struct shading_batch {
    const fragment_state *state;
    uint32_t triangle_count;
    uint32_t quad_count;
    uint32_t span_count;
    /* Their numbers in the log. */
    uint32_t triangles[BATCH_TRIANGLES + SIMD_LANES];
    kernel_item quads[BATCH_ITEMS + 2 * TILE_VECTORS + 2];
    kernel_item spans[BATCH_ITEMS + TILE_VECTORS];
} shading_batch;

/* Those vectors of a run of the log's list that cover something. */
typedef struct visible_vectors {
    /* Each is a logged_vector. One spare word stands before the first. */
    uint32_t places[1 + LIST_CAPACITY];
    /* With one sample, its coverage; with more, its place in the log's list. */
    uint32_t details[LIST_CAPACITY];
} visible_vectors;

typedef struct raster_tile {
    fragment_work work;
    const scene_framebuffer *framebuffer;
    jit_workspace *workspace;
    /* Its first pixel. */
    int32_t x;
    int32_t y;
    uint32_t layer;
    tile_attachment attachments[ATTACHMENT_COUNT + 1];
    /* The planes of the first sample's depth and stencil. */
    uint8_t *depth_stencil;
    /* All ones if greater depths are nearer, and otherwise 0. An exclusive or with it makes the nearer the less. */
    int32_t depth_reversal;
    /* See coarse_depth.h. */
    bool has_depth_summary;
    uint32_t work_since_summary;
    i32x8 farthest_depths[TILE_BLOCKS];

    /* The state in hand, or NULL. Draws that differ only in what their shaders read share one. */
    const fragment_state *state;
    depth_mode mode;
    sample_tests early_tests;
    sample_tests late_tests;
    /* Whether what it needs of depth and stencil is in the planes yet. */
    bool has_depth_stencil;
    /* Its bounds within the tile, and the blocks that lie wholly inside them. */
    pipe_rect bounds;
    uint64_t inner_blocks;
    uint64_t samples_passed;

    /* Constant: each pixel's x in a low half and its y in a high half; and the vectors of a box of each width. */
    i32x8 column_halves[TILE_COLUMNS];
    i32x8 row_halves[TILE_ROWS];
    int32_t box_offsets[TILE_COLUMNS][MAX_SMALL_VECTORS];

    uint8_t *kernel_triangles;
    store_prefetch prefetch;
    shading_batch batch;
    fragment_log log;
    visible_vectors visible;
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

/* The coordinates of a vector's pixels within the tile. */
static ALWAYS_INLINE f32x8 column_x(const raster_tile *tile, size_t column)
{
    return (f32x8)simd_load(tile->work.quad_x[2 * column]);
}

static ALWAYS_INLINE f32x8 row_y(const raster_tile *tile, size_t row)
{
    return (f32x8)simd_load_twice(tile->work.quad_y[row]);
}

static inline uint8_t *plane_of(const raster_tile *tile, const scene_attachment *surface, unsigned sample,
                                unsigned word)
{
    return tile->work.planes +
           (size_t)(surface->first_plane + sample * surface->planes_per_sample + word) * PLANE_BYTES;
}

static inline uint8_t *depth_plane(const raster_tile *tile, size_t sample)
{
    return tile->depth_stencil + sample * DEPTH_STENCIL_WORDS * PLANE_BYTES;
}

/* Copies `words` from or to their planes. The other words are stored as their constants, or loaded to nowhere. */
void copy_attachment(raster_tile *tile, unsigned index, uint32_t words, bool is_store);
void begin_attachments(raster_tile *tile, uint32_t layer);
/* Brings these words of an attachment into the tile's planes. */
void load_attachment(raster_tile *tile, unsigned index, uint32_t words);
/* Has the memory of an attachment prefetched, since it will probably be stored. */
void prefetch_attachment(raster_tile *tile, unsigned index);
/* Gives one word of an attachment a value at every sample of the tile. */
void make_word_constant(raster_tile *tile, unsigned index, unsigned word, uint32_t value);
void clear_attachments(raster_tile *tile, const scene_clear *clear);
/* Its stores may be streamed, so a thread must fence them before it says that its tiles are done. */
void store_attachments(raster_tile *tile);

/* Draws up to eight triangles of the state in hand, which stand after the log's last. All eight must be valid. */
void draw_triangles(raster_tile *tile, unsigned count);

/* Returns whether opaque fragments cover every sample of the tile. */
bool drop_hidden_fragments(fragment_log *log, unsigned samples);
/* Shades the visible fragments of the log, and leaves it empty. */
void shade_log(raster_tile *tile);
/* Shades the batch, and leaves it empty. */
void shade_batch(raster_tile *tile);
/* Makes the batch's triangles the kernel triangles. It writes whole groups of eight. */
void build_kernel_triangles(raster_tile *tile);
void run_late_test(const void *work, uint32_t values[][JIT_LANES]);

/* Call this before the state in hand touches the planes of depth and stencil. */
static ALWAYS_INLINE void need_depth_stencil(raster_tile *tile)
{
    if (LIKELY(tile->has_depth_stencil))
        return;
    tile->has_depth_stencil = true;
    load_attachment(tile, DEPTH_STENCIL_ATTACHMENT, tile->state->depth_stencil_words);
    if (tile->state->writes_depth_stencil) {
        tile->attachments[DEPTH_STENCIL_ATTACHMENT].is_changed = true;
        prefetch_attachment(tile, DEPTH_STENCIL_ATTACHMENT);
    }
}
