/* A draw as a scene keeps it. All of this is immutable, lives in the scene's memory, and is shared between draws. */
#pragma once

#include "drivers/cpu/shader/shader.h"
#include "pipe/primitive.h"

#define NO_VARYING (-1)

/* Polygon offset (GL 4.6, 14.6.5). */
typedef struct depth_offset {
    float factor;
    float units;
    float clamp;
    /* The size of a unit; or 0 for a buffer of floats, in which it depends on the polygon. */
    float resolution;
} depth_offset;

typedef struct raw_stage {
    /* NULL if the draw lacks the stage. */
    const nir_stage_layout *layout;
    /* NULL then too, and for an evaluation shader that feeds the rasteriser itself. */
    const jit_kernel *kernel;
    /* Of the raw vertices that it makes, or passes on. */
    uint32_t vertex_size;
} raw_stage;

/* What comes before the rasteriser with tessellation, a geometry shader, transform feedback, or vertices that store. */
typedef struct raw_path {
    raw_stage stages[STAGE_FRAGMENT];
    /* The invocations of a control shader with barriers have a workspace each, this far apart. Otherwise 0. */
    size_t control_workspace_stride;
    /* For patches that have no control shader. */
    float outer_levels[4];
    float inner_levels[2];
    /* Where an evaluation shader's raw vertex has its patch's ID. */
    uint32_t patch_id_offset;
    /* Whether the vertex shader stores, and so must not run for vertices that the draw lacks. */
    bool shades_exactly;
    /* NULL unless transform feedback records. It is the context's own, which waits for the draw. */
    stream_output *stream;
    const stream_copies *copies;
    /* Of the active queries, by pipe_query_type; NULL if there are none. */
    atomic_uint_fast64_t *const *counters;
} raw_path;

typedef struct geometry_state {
    /* It makes shaded vertices: from attributes, or else from the raw path's. */
    const jit_kernel *kernel;
    /* NULL for most draws. */
    const raw_path *raw;
    kernel_viewport viewport;
    pipe_rasterizer_desc raster;
    depth_offset offset;
    /* The pixels that the draw may touch. */
    pipe_rect bounds;
    /* How far from its pixel's centre a sample may be, in subpixels. */
    int32_t sample_reach;
    uint32_t layer_count;
    /* NULL when no fragment shader runs. */
    const pipe_shader *fragment_shader;
    uint32_t varying_count;
    uint32_t vertex_size;
    /* The varyings that the rasteriser supplies, or NO_VARYING. */
    int32_t point_coord[2];
    int32_t primitive_id;
    /* Which of the vertex_extras are there. */
    uint8_t clip_distances;
    bool has_point_size;
    bool has_edge_flags;
    bool has_layers;
    bool has_viewports;
    /* Whether the draw is of filled polygons that can go to the bins just as they were shaded. */
    bool is_plain;
} geometry_state;

/* The rasteriser has a loop for each of these. */
typedef enum depth_mode {
    /* No test and no counting. */
    DEPTH_OFF,
    /* Just a depth test of less or greater, with or without equal. */
    DEPTH_NEARER,
    DEPTH_GENERAL,
} depth_mode;

typedef struct depth_range {
    float min;
    float max;
    /* The buffer's greatest value; 0 for a buffer of floats. */
    float scale;
} depth_range;

typedef struct depth_stencil_state {
    /* Without the tests that the framebuffer has no buffer for. */
    pipe_depth_stencil_desc desc;
    uint8_t stencil_reference[PIPE_FACE_COUNT];
    depth_range range;
    /* NULL unless a query counts them. */
    atomic_uint_fast64_t *samples_passed;
} depth_stencil_state;

typedef struct fragment_state {
    /* NULL when nothing is shaded. */
    const shader_variant *variant;
    uint32_t varying_count;
    pipe_rect bounds;
    depth_mode mode;
    /* Before shading; and after it, for a shader that decides coverage or depth. */
    depth_stencil_state early;
    depth_stencil_state late;
    /* Of the shader's outputs. */
    bool writes_depth;
    bool writes_stencil_reference;
    /* NULL unless a query counts them. */
    atomic_uint_fast64_t *invocations;
    /* Whether a kernel_triangle needs its depth plane, and its facing. */
    bool reads_depth;
    bool reads_facing;
    bool has_offset;
    depth_offset offset;
    /* The colour targets that it writes. */
    uint8_t targets;
    /* The words of the depth-stencil attachment that it reads, and whether it may change them. */
    uint8_t depth_stencil_words;
    bool writes_depth_stencil;
    /* Whether a fragment replaces every channel of every target, so that only the last one at a pixel counts. */
    bool is_opaque;
    /* Whether its shading can wait until its visible samples are known. */
    bool can_defer;
    bool multisample;
    bool shades_samples;
    uint32_t sample_mask;
    float blend_color[4];
} fragment_state;

/* If its shaders choose a viewport, it is the first of an array, with one for each. */
typedef struct recorded_draw {
    const geometry_state *geometry;
    const kernel_attribute *attributes;
    kernel_inputs vertex_inputs;
    /* By stage, for a draw with a raw_path. */
    const kernel_inputs *raw_inputs;
    const fragment_state *fragment;
    kernel_inputs fragment_inputs;
    /* NULL to draw consecutive vertices. */
    const uint8_t *indices;
    uint8_t index_size;
    uint8_t mode; /* primitive_mode */
    /* False if it runs only for transform feedback, a query, or what its shaders store. */
    bool is_visible;
    primitive_shape shape;
    /* Added to each index, or to each vertex's number. */
    uint32_t first_vertex;
    draw_parameters parameters;
} recorded_draw;

/* Some primitives of one run of a draw's elements. A primitive restart begins a new run. */
typedef struct draw_segment {
    const recorded_draw *draw;
    uint32_t run_start;
    uint32_t run_length;
    uint32_t first_primitive;
    uint32_t primitive_count;
    uint32_t first_instance;
    uint32_t instance_count;
    /* Of the run's first primitive. */
    uint32_t primitive_id;
    /* Its first vertex in transform feedback's targets, unless a later stage decides the primitives. */
    uint32_t first_recorded;
} draw_segment;

/* The distance to the next float. */
static inline float float_step_at(float value)
{
    const uint32_t exponent_bits = 0x7f800000;
    return bits_to_float(float_to_bits(value) & exponent_bits) * 0x1p-23f;
}

/*
 * The offset for a polygon whose depth changes by `slope` in a pixel. Its unit is at least `least_resolution`, which
 * is what survives the rounding as the polygon's depths are computed.
 */
static inline float depth_offset_for(const depth_offset *offset, float slope, float greatest_depth,
                                     float least_resolution)
{
    float resolution = offset->resolution != 0 ? offset->resolution : float_step_at(greatest_depth);
    float amount = slope * offset->factor + MAX(resolution, least_resolution) * offset->units;
    if (offset->clamp > 0)
        return MIN(amount, offset->clamp);
    return offset->clamp < 0 ? MAX(amount, offset->clamp) : amount;
}
