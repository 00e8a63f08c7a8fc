/*
 * A scene is the work recorded for one framebuffer between two flushes.
 *
 * Its draws are cut into chunks, which any thread turns into bins as soon as each is full. Once the scene is submitted,
 * its chunks are binned and the scene before it is done, threads take its tiles, and each reads the bins in order.
 * One context records a scene. After submission it belongs to the pool's threads, the last of which frees it.
 */
#pragma once

#include "drivers/cpu/bin_memory.h"
#include "drivers/cpu/recorded_draw.h"
#include "drivers/cpu/resource.h"
#include "pipe/rect.h"
#include "util/settings.h"
#include "util/thread_pool.h"

/* With more threads than this, several start in each band of tiles. */
#define SCENE_MAX_BANDS 16u

#define DEPTH_STENCIL_ATTACHMENT PIPE_MAX_COLOR_TARGETS
#define ATTACHMENT_COUNT (PIPE_MAX_COLOR_TARGETS + 1)
/* After those that draws reach, one that a colour target may be resolved to as the scene ends. */
#define RESOLVED_ATTACHMENT ATTACHMENT_COUNT
/* A tile keeps depth and stencil apart, whatever their format. */
#define DEPTH_WORD 0
#define STENCIL_WORD 1
#define DEPTH_STENCIL_WORDS 2

#define CHUNK_MAX_SEGMENTS 256
/* Tens of microseconds of work, beside which handing out a chunk costs little. */
#define CHUNK_COST 8192
#define PRIMITIVE_COST 4
/* The segments of a chunk can share vertices, so a large indexed mesh has up to this many triangles in each. */
#define MESH_CHUNK_TRIANGLES CHUNK_COST
/* What one segment may hold, so that it fits a thread's memory. */
#define SEGMENT_MAX_TRIANGLES 1024
#define SEGMENT_MAX_ELEMENTS (3 * SEGMENT_MAX_TRIANGLES)
#define SEGMENT_MAX_PATCHES 64
#define SEGMENT_MAX_VERTEX_BYTES (160 << 10)

typedef struct cpu_screen cpu_screen;

/* How the bytes of a pixel in memory become its words in a tile. */
typedef enum pixel_layout {
    LAYOUT_8,
    LAYOUT_16,
    LAYOUT_32,
    LAYOUT_64,
    LAYOUT_128,
    LAYOUT_DEPTH24_STENCIL8,
    LAYOUT_STENCIL8,
} pixel_layout;

typedef struct scene_attachment {
    /* NULL for none. */
    uint8_t *data;
    uint32_t row_pitch;
    uint32_t sample_pitch;
    uint32_t width;
    uint32_t height;
    pixel_layout layout;
    uint8_t pixel_bytes;
    uint8_t samples;
    /* A bit for each word that it has. */
    uint8_t words;
    uint16_t first_plane;
    uint8_t planes_per_sample;
    /* Of the first layer, or NULL. */
    tile_memo *memos;
} scene_attachment;

typedef struct scene_framebuffer {
    scene_attachment attachments[ATTACHMENT_COUNT + 1];
    uint32_t attachment_mask;
    /* The target that is resolved, and its pixels, which are whole tiles of the result. They are none as a rule. */
    uint32_t resolved_target;
    pipe_rect resolved_rect;
    uint32_t samples;
    uint32_t layers;
    uint32_t plane_count;
} scene_framebuffer;

typedef struct scene_clear {
    pipe_rect rect;
    uint32_t values[ATTACHMENT_COUNT][PIXEL_MAX_WORDS];
    uint32_t masks[ATTACHMENT_COUNT][PIXEL_MAX_WORDS];
} scene_clear;

/* Both ends are included. */
typedef struct tile_rect {
    uint8_t x0;
    uint8_t y0;
    uint8_t x1;
    uint8_t y1;
} tile_rect;

typedef enum triangle_flag {
    TRIANGLE_BACK_FACING = BIT(0),
    /* Half of a point or a line: it is not culled, and has no polygon offset. */
    TRIANGLE_EXPANDED = BIT(1),
} triangle_flag;

/* Vertices are found in these steps from the start of a set's. */
#define VERTEX_UNIT 16

/* Counter-clockwise from the provoking vertex, and with some area. */
typedef struct bin_triangle {
    uint16_t vertices[3];
    uint8_t segment;
    uint8_t flags;
} bin_triangle;

/* A triangle that reaches so many tiles that it is listed once, and not in each of their bins. */
typedef struct wide_triangle {
    tile_rect tiles;
    uint32_t triangle;
} wide_triangle;

#define ALL_LAYERS UINT32_MAX

/* A clear, or some triangles of one chunk sorted by tile. */
typedef struct bin_set {
    struct bin_set *next;
    tile_rect tiles;
    uint32_t layer;
    /* Which of a segment's recorded draws applies. */
    uint32_t viewport;
    const scene_clear *clear;
    const draw_segment *segments;
    /* Where vertex 0 would be. Those before the first that is used were not kept. */
    uintptr_t vertices;
    const bin_triangle *triangles;
    /* Tile n of `tiles`, by rows, has the entries from `starts[n]` up to `starts[n + 1]`. Each is a triangle's number.
     */
    const uint32_t *starts;
    const uint16_t *entries;
    const wide_triangle *wide;
    uint32_t wide_count;
} bin_set;

typedef struct scene_chunk {
    pool_task task;
    struct cpu_scene *scene;
    struct scene_chunk *next;
    const draw_segment *segments;
    uint32_t segment_count;
    size_t workspace_size;
    bin_set *sets;
} scene_chunk;

typedef enum scene_access {
    SCENE_KEEPS = BIT(0),
    /* The rest are for storages. */
    SCENE_READS = BIT(1),
    SCENE_WRITES = BIT(2),
    /* With both of those: a fragment shader stores to it. */
    SCENE_STORES = BIT(3),
} scene_access;

typedef struct scene_reference {
    pipe_object *object;
    uint32_t access;
} scene_reference;

typedef struct cpu_scene {
    cpu_screen *screen;
    /* Its context's, or NULL. */
    struct watchdog *watchdog;
    scene_framebuffer framebuffer;
    /* The most that any of its draws needs. */
    size_t workspace_size;
    uint32_t triangle_size;

    bin_heap heap;
    /* The recording thread's share of it. */
    bin_memory memory;
    /* A hash set of all that it keeps alive. */
    scene_reference *references;
    uint32_t reference_count;
    uint32_t reference_capacity;
    scene_chunk *chunks;
    scene_chunk **chunks_end;
    draw_segment open_segments[CHUNK_MAX_SEGMENTS];
    uint32_t open_segment_count;
    uint32_t open_cost;
    uint32_t draw_count;
    /* An estimate that depends on the draws alone. */
    size_t bytes_used;
    /* Of the storages that it is the first to read. Their owners may be gone, and only its end would free them. */
    size_t new_storage_bytes;
    /* The most that its tessellated patches can have taken, of those that `bytes_used` does not count yet. */
    size_t unmeasured_bytes;

    /* Scenes are numbered as they are submitted, and finish in that order. */
    uint64_t number;
    struct cpu_scene *successor;
    /* What its tiles wait for: its submission, its unbinned chunks and its predecessor. */
    _Alignas(CACHE_LINE) atomic_uint blockers;
    /* What its binned chunks took. */
    atomic_size_t binned_bytes;
    pool_task raster_task;
    /* All its sets in order; and their tiles, which every tile scans, padded by a vector. */
    const bin_set **sets;
    tile_rect *set_tiles;
    uint32_t set_count;
    tile_rect tiles;
    struct {
        _Alignas(CACHE_LINE) atomic_uint taken_tiles;
    } bands[SCENE_MAX_BANDS];
    atomic_uint unfinished_runs;
    bin_memory slot_memory[SETTINGS_MAX_THREADS];
} cpu_scene;

/* Recording. What allocates returns NULL or false when memory runs out. */
cpu_scene *scene_create(cpu_screen *screen, const pipe_framebuffer *framebuffer);
void *scene_alloc(cpu_scene *scene, size_t size);
/* `object` is any struct that starts with a pipe_object. */
bool scene_hold(cpu_scene *scene, void *object, scene_access access);
/* How the scene uses an object; 0 if not at all. */
uint32_t scene_access_of(const cpu_scene *scene, const void *object);
/* `primitive_cost` is the share of a CHUNK_COST that each of its primitives takes. */
bool scene_add_segment(cpu_scene *scene, const draw_segment *segment, uint32_t primitive_cost);
bool scene_add_clear(cpu_scene *scene, const scene_clear *clear);
/* Has the scene end by resolving a target whose pixels are four bytes, each a fraction. Submit it next. */
bool scene_add_resolve(cpu_scene *scene, unsigned target, const pipe_surface *destination, pipe_rect rect);
/* Whether it has reached its budget of memory, and should be submitted. */
bool scene_is_full(const cpu_scene *scene);
/* Allows for work whose memory is known only afterwards. When that may be too much, it waits to find out. */
bool scene_allow_for(cpu_scene *scene, size_t most_bytes);
/* Hands the open segments to the pool. */
bool scene_close_chunk(cpu_scene *scene);
void scene_destroy(cpu_scene *scene);

/* The plane of a colour target's first word. */
unsigned first_plane_of_target(const pipe_framebuffer *framebuffer, unsigned target);

static inline bool tile_rect_contains(tile_rect rect, unsigned x, unsigned y)
{
    return (x - rect.x0 <= (unsigned)rect.x1 - rect.x0) & (y - rect.y0 <= (unsigned)rect.y1 - rect.y0);
}

static inline tile_rect tile_rect_union(tile_rect a, tile_rect b)
{
    return (tile_rect){MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1)};
}
