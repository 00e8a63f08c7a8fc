/*
 * The memory that compiled kernels share with the driver's C code.
 *
 * Every kernel takes the same three arguments: its stage's constants, its stage's resources, and the work to do.
 */
#pragma once

#include "drivers/cpu/jit/jit.h"
#include "drivers/cpu/shader/texture_abi.h"
#include "drivers/cpu/tile_size.h"
#include "pipe/state.h"

typedef enum kernel_argument {
    KERNEL_CONSTANTS,
    KERNEL_RESOURCES,
    KERNEL_WORK,
} kernel_argument;

/* Constant buffer 0. The preamble's results come first in `bytes`, then the uniforms, then a word of zeros. */
typedef struct kernel_constants {
    uint32_t uniforms_size;
    _Alignas(16) uint8_t bytes[];
} kernel_constants;

typedef struct kernel_buffer {
    /* Readable even when the size is 0. */
    const uint8_t *data;
    uint32_t size;
} kernel_buffer;

typedef struct kernel_resources {
    kernel_buffer buffers[PIPE_MAX_CONSTANT_BUFFERS];
    /* PIPE_MAX_STORAGE_BUFFERS of them, if the shader uses any. Kernels may write them. */
    const kernel_buffer *storage;
    /* If the shader uses handles. */
    const struct handle_table *handles;
    /* The shader's texture units, and then its image units. */
    kernel_texture textures[];
} kernel_resources;

/* What one stage of one draw reads. */
typedef struct kernel_inputs {
    const kernel_constants *constants;
    const kernel_resources *resources;
} kernel_inputs;

/* Element n is at `data + min(n - first, last) * stride`, which is within the buffer for any n. */
typedef struct kernel_attribute {
    const uint8_t *data;
    uint32_t stride;
    uint32_t first;
    uint32_t last;
    uint32_t divisor;
} kernel_attribute;

#define SUBPIXEL_BITS 8
#define SUBPIXEL_SCALE (1 << SUBPIXEL_BITS)

typedef struct kernel_viewport {
    /* To shaded_vertex's x, y and z. */
    float scale[3];
    float translate[3];
    /* A vertex needs no clipping while x / w and y / w are within these. */
    float guard_min[2];
    float guard_max[2];
} kernel_viewport;

/* A vertex has a bit for each plane that it is outside. */
typedef enum clip_plane {
    CLIP_MIN_X,
    CLIP_MAX_X,
    CLIP_MIN_Y,
    CLIP_MAX_Y,
    CLIP_NEAR,
    CLIP_FAR,
    /* Keeps w positive where the other planes do not. */
    CLIP_EYE,
    CLIP_USER0,
    CLIP_PLANE_COUNT = CLIP_USER0 + 8,
    /* Cull distances have bits too, and cut nothing. */
    CLIP_CULL0 = CLIP_PLANE_COUNT,
    CLIP_BIT_COUNT = CLIP_CULL0 + 8,
} clip_plane;

#define CLIP_MIN_W 1e-30f
/* The x of a vertex that is outside some plane. Its y then holds the planes' bits. */
#define VERTEX_OUTSIDE INT32_MIN
#define MAX_VARYING_COMPONENTS (4 * VARYING_SLOT_COUNT)

typedef struct shaded_vertex {
    /* In subpixels from the centre of pixel (0, 0). */
    int32_t x;
    int32_t y;
    float z;
    float inverse_w;
    /* Those that the fragment shader reads, by slot and component, padded to a multiple of four. */
    float varyings[];
} shaded_vertex;

/* What one run of a vertex kernel may have, with its padding. */
#define BATCH_MAX_VERTICES 6160

/* Only the clipper reads these, so they are kept in the form that is cheapest to write. */
typedef struct clip_positions {
    float xyzw[4][BATCH_MAX_VERTICES];
} clip_positions;

/* The outputs that few draws have. A kernel writes no member that its draw does not use. */
typedef struct vertex_extras {
    float clip_distances[8];
    float point_size;
    float edge_flag;
    uint32_t layer;
    uint32_t viewport;
} vertex_extras;

/* What the control shader leaves for the tessellator and the evaluation shader. */
typedef struct kernel_patch {
    float outer_levels[4];
    /* The first two count. */
    float inner_levels[4];
    float bounding_box[2][4];
    uint32_t varyings[PATCH_SLOT_COUNT - PATCH_GENERIC0][4];
    /* Raw vertices. */
    uint8_t vertices[];
} kernel_patch;

static inline uint32_t kernel_patch_size(uint32_t vertex_count, uint32_t vertex_size)
{
    return sizeof(kernel_patch) + vertex_count * vertex_size;
}

/* One invocation of each of eight patches. */
typedef struct tess_control_work {
    /* In bytes, from the first of the inputs: each patch's first vertex, then each patch's second, and so on. */
    uint32_t input_offsets[PIPE_MAX_PATCH_VERTICES][JIT_LANES];
    const uint8_t *inputs;
    uint32_t input_count;
    kernel_patch *patches;
    /* The other lanes are idle. */
    uint32_t patch_count;
    uint32_t first_id;
    uint32_t invocation;
} tess_control_work;

/* Consecutive vertices of a vertex_work, which are points of one patch. */
typedef struct patch_run {
    uint32_t first_vertex;
    uint32_t end_vertex;
    /* In bytes, from the first of the patches. */
    uint32_t patch_offset;
    uint32_t id;
} patch_run;

/* What an evaluation shader has in place of vertex IDs and attributes. */
typedef struct domain_points {
    /* The u and the v of each vertex. */
    const float *coordinates[2];
    const patch_run *runs;
    uint32_t run_count;
    const kernel_patch *patches;
} domain_points;

/* What a vertex shader can ask about its draw. */
typedef struct draw_parameters {
    uint32_t base_vertex;
    uint32_t base_instance;
    uint32_t draw_id;
} draw_parameters;

/* The arrays have room for a vector more. */
typedef struct vertex_work {
    const uint32_t *vertex_ids;
    uint32_t count;
    uint32_t instance;
    draw_parameters parameters;
    const domain_points *points;
    /* One for each input slot that the shader reads. */
    const kernel_attribute *attributes;
    const kernel_viewport *viewport;
    shaded_vertex *vertices;
    clip_positions *positions;
    vertex_extras *extras;
    /* The kernel sets this if it marked any vertex VERTEX_OUTSIDE. */
    uint32_t has_outside;
    /* VERTEX_TO_RAW writes these, and nothing else. VERTEX_FROM_RAW reads those that `vertex_ids` names. */
    uint8_t *raw_vertices;
} vertex_work;

typedef struct kernel_primitive {
    /* In bytes, from the first of the inputs. */
    uint32_t vertices[6];
    uint32_t id;
    uint32_t invocation;
} kernel_primitive;

/* Of a vertex that a geometry shader emitted. A kernel stores it as one word. */
typedef struct emitted_tag {
    /* How many vertices of its strip came before it. */
    uint16_t strip_position;
    uint16_t stream;
} emitted_tag;

/* The arrays are padded to whole vectors. Each primitive has emitted_vertex_places() of the outputs and tags. */
typedef struct geometry_shader_work {
    const kernel_primitive *primitives;
    uint32_t count;
    /* Raw vertices: those of the stage before, and the geometry shader's own. */
    const uint8_t *inputs;
    uint8_t *outputs;
    emitted_tag *tags;
    /* How many vertices each primitive emitted. */
    uint32_t *vertex_counts;
} geometry_shader_work;

/* The last place takes what a shader emits beyond its maximum. */
static inline uint32_t emitted_vertex_places(uint32_t max_vertices)
{
    return max_vertices + 1;
}

typedef struct compute_work {
    /* A kernel with barriers runs this vector of invocations. Any other runs the whole workgroup. */
    uint32_t vector;
    uint32_t group[3];
    uint32_t group_counts[3];
    /* It has a margin on each side. */
    uint8_t *shared;
} compute_work;

/* A kernel bounds only the variable part of an offset into shared memory. What it adds to that ends in a margin. */
static inline uint32_t shared_memory_margin(uint32_t shared_size)
{
    const uint32_t cache_line = 64;
    return ALIGN_UP(shared_size, cache_line) + cache_line;
}

static inline uint32_t workgroup_size(const nir_shader *shader)
{
    return shader->layout.local_size[0] * shader->layout.local_size[1] * shader->layout.local_size[2];
}

/* The lanes of one vector never need to wait for each other. */
static inline bool suspends_at_barriers(const nir_shader *compute_shader)
{
    return compute_shader->usage.has_barriers && workgroup_size(compute_shader) > JIT_LANES;
}

/*
 * A tile keeps each 32-bit word of each sample of each attachment in a plane of its own. A plane holds 2x2 quads by
 * rows, so eight lanes are two neighbouring quads. A spare quad after them takes the stores that must go nowhere.
 */
#define QUAD_BYTES 16
#define TILE_QUADS (TILE_SIZE / 2)
#define QUAD_ROW_BYTES (TILE_QUADS * QUAD_BYTES)
#define SPARE_QUAD_OFFSET (TILE_QUADS * QUAD_ROW_BYTES)
/* The padding also keeps the planes in different sets of the cache. */
#define PLANE_BYTES (SPARE_QUAD_OFFSET + 320)

/* The value at pixel (x, y) of the tile is `dx * x + (dy * y + origin)`. */
typedef struct kernel_plane {
    float dx;
    float dy;
    float origin;
    /* Rides along in the same load. */
    union {
        float vertex_w;
        uint32_t is_back_facing;
    };
} kernel_plane;

/* Four varyings: their values at the provoking vertex, and the differences to the other two. */
typedef struct kernel_varyings {
    float base[4];
    float deltas[2][4];
} kernel_varyings;

typedef struct kernel_triangle {
    /* The barycentric weights of the other two vertices, each divided by its vertex_w. */
    kernel_plane weights[2];
    /* Carries is_back_facing. */
    kernel_plane inverse_w;
    kernel_plane depth;
    kernel_varyings varyings[];
} kernel_triangle;

/* A quad to shade; or a span, which is a row of pairs of quads that one triangle covers wholly. */
typedef struct kernel_item {
    /* In bytes, within a plane. */
    uint16_t offset;
    uint16_t triangle;
    union {
        /* A bit for each pixel of a quad. With several samples, a byte for each pixel. */
        uint32_t coverage;
        uint32_t end_offset;
    };
} kernel_item;

/* The values that a kernel passes to `late_test`. It gets LATE_COVERAGE back. */
typedef enum late_value {
    /* A bit for each sample. */
    LATE_COVERAGE,
    LATE_DEPTH,
    LATE_STENCIL_REFERENCE,
    LATE_OFFSET,
    LATE_TRIANGLE,
    LATE_VALUE_COUNT,
} late_value;

typedef struct fragment_work {
    /* Quads come in pairs. The two of a pair may be at one position, unless the shader reads its targets. */
    const kernel_item *items;
    uint32_t item_count;
    /* The one to shade, for a kernel that shades each or reads its targets. */
    uint32_t sample;
    const kernel_triangle *triangles;
    uint8_t *planes;
    /* Tests and writes depth and stencil, for a shader that decides coverage or depth. */
    void (*late_test)(const void *work, uint32_t values[][JIT_LANES]);
    float blend_color[4];

    /* The window coordinates of the centre of the tile's first pixel. */
    float origin[2];
    /* The pixels of each column and each row of quads. */
    _Alignas(32) float quad_x[TILE_QUADS][4];
    float quad_y[TILE_QUADS][4];
} fragment_work;

static inline unsigned shaded_vertex_size(unsigned varying_count)
{
    return sizeof(shaded_vertex) + ALIGN_UP(varying_count, 4) * sizeof(float);
}

static inline unsigned kernel_triangle_size(unsigned varying_count)
{
    return sizeof(kernel_triangle) + DIVIDE_ROUND_UP(varying_count, 4) * sizeof(kernel_varyings);
}

/* The planes that one sample of a format takes. */
static inline unsigned pixel_word_count(pixel_format format)
{
    return DIVIDE_ROUND_UP(format_describe(format)->block_bytes, sizeof(uint32_t));
}
