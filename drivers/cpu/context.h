/*
 * The CPU driver's context: the bound state (context.c), what of it the open scene has a copy of (snapshot.c and
 * fragment_snapshot.c), and the calls that add to that scene or wait for it (draw.c, dispatch.c, clear.c, transfer.c,
 * query.c).
 */
#pragma once

#include "drivers/cpu/screen.h"
#include "drivers/cpu/state_objects.h"

/* The parts of a recorded_draw that must be made anew. */
typedef enum stale_part {
    STALE_VERTEX_VARIANT = BIT(0),
    STALE_FRAGMENT_VARIANT = BIT(1),
    STALE_GEOMETRY_STATE = BIT(2),
    STALE_FRAGMENT_STATE = BIT(3),
    STALE_ATTRIBUTES = BIT(4),
    /* These two are followed by a bit for each later stage. */
    STALE_CONSTANTS = BIT(5),
    STALE_RESOURCES = STALE_CONSTANTS << STAGE_COUNT,
} stale_part;

#define STALE_ALL_RESOURCES (STALE_RESOURCES * (BIT(STAGE_COUNT) - 1))
#define STALE_EVERYTHING ((STALE_RESOURCES << STAGE_COUNT) - 1)
/* Variants outlive a scene. */
#define STALE_IN_NEW_SCENE (STALE_EVERYTHING & ~(STALE_VERTEX_VARIANT | STALE_FRAGMENT_VARIANT))

typedef struct stage_bindings {
    pipe_shader *shader;
    const void *constants;
    uint32_t constants_size;
    pipe_buffer_range buffers[PIPE_MAX_CONSTANT_BUFFERS];
    pipe_buffer_range storage[PIPE_MAX_STORAGE_BUFFERS];
    pipe_view *views[PIPE_MAX_SAMPLERS];
    pipe_sampler *samplers[PIPE_MAX_SAMPLERS];
    sampler_key sampler_keys[PIPE_MAX_SAMPLERS];
} stage_bindings;

/* What a query adds up. Scenes hold it while they may still add to it. */
typedef struct query_counter {
    cpu_object object;
    atomic_uint_fast64_t value;
} query_counter;

typedef struct cpu_context {
    pipe_context base;
    cpu_screen *screen;

    pipe_blend *blend;
    pipe_depth_stencil *depth_stencil;
    pipe_rasterizer *rasterizer;
    pipe_vertex_layout *vertex_layout;
    stage_bindings stages[STAGE_COUNT];
    pipe_vertex_buffer vertex_buffers[PIPE_MAX_VERTEX_BUFFERS];
    uint32_t vertex_buffer_count;
    /* A bit for each buffer whose stride is 0. */
    uint32_t constant_vertex_buffers;
    pipe_framebuffer framebuffer;
    pipe_viewport viewports[PIPE_MAX_VIEWPORTS];
    pipe_rect scissors[PIPE_MAX_VIEWPORTS];
    pipe_dynamic_state dynamic;
    stream_output stream;
    /* Of the active queries. */
    query_counter *counters[PIPE_QUERY_TYPE_COUNT];

    /* NULL until something is drawn or cleared. */
    cpu_scene *scene;
    uint32_t stale;

    bool draws_polygons;
    /* The one that makes shaded vertices; and those before it on a raw_path, or NULL. */
    const shader_variant *vertex_variant;
    const shader_variant *raw_vertex_variant;
    const shader_variant *geometry_variant;
    /* NULL when no fragment needs shading. The key is valid even so. */
    const shader_variant *fragment_variant;
    fragment_key fragment_key;
    /* The last draw, whose parts the next one shares unless they are stale. */
    recorded_draw recorded;
    /* For preambles. */
    work_area jit_area;
} cpu_context;

static inline cpu_context *cpu_context_of(pipe_context *pipe)
{
    return (cpu_context *)pipe;
}

pipe_context *cpu_context_create(pipe_screen *screen);

/* Returns the open scene, opening one if need be; or NULL without memory. */
cpu_scene *cpu_open_scene(cpu_context *ctx);
void cpu_submit_scene(cpu_context *ctx);
void cpu_finish(pipe_context *pipe);

/* Opens a scene, and brings ctx->recorded up to date in it. Returns false without memory. */
bool snapshot_state(cpu_context *ctx);
/* Opens a scene, and copies what the compute shader reads into it. Returns false without memory. */
bool snapshot_compute_inputs(cpu_context *ctx, kernel_inputs *inputs);
/*
 * Waits for the work that reads the storage buffers which the stage may write. The caller finishes the stage's own
 * work before it returns, so no later work has to wait for it.
 */
void wait_for_written_storage(cpu_context *ctx, shader_stage stage);
bool choose_fragment_variant(cpu_context *ctx);
bool snapshot_fragment_state(cpu_context *ctx);
depth_offset depth_offset_of(const cpu_context *ctx);
/* The pixels that a draw may touch through one viewport. */
pipe_rect draw_bounds(const cpu_context *ctx, unsigned viewport);

/* Fills in as many of a key's samplers as the stage's shader has. */
static inline void copy_sampler_keys(const stage_bindings *bindings, sampler_key *keys)
{
    uint32_t units = cpu_shader_usage(bindings->shader)->texture_units;
    for (unsigned unit = 0; unit < bindings->shader->sampler_count; unit++)
        keys[unit] = units & BIT(unit) ? bindings->sampler_keys[unit] : (sampler_key){0};
}

/* The geometry shader, or else the vertex shader. */
static inline pipe_shader *last_vertex_shader(const cpu_context *ctx)
{
    pipe_shader *geometry = ctx->stages[STAGE_GEOMETRY].shader;
    return geometry ? geometry : ctx->stages[STAGE_VERTEX].shader;
}

/* How many a draw may use. It has a recorded_draw, a geometry_state and a fragment_state for each. */
static inline unsigned viewport_count(const cpu_context *ctx)
{
    return cpu_shader_usage(last_vertex_shader(ctx))->output_slots & BIT(VARYING_VIEWPORT) ? PIPE_MAX_VIEWPORTS : 1;
}

static inline bool has_side_effects(const cpu_context *ctx, shader_stage stage)
{
    const pipe_shader *shader = ctx->stages[stage].shader;
    return shader && cpu_shader_usage(shader)->has_side_effects;
}

static inline bool is_recording(const cpu_context *ctx)
{
    return ctx->stream.target_count && last_vertex_shader(ctx)->stream_copies;
}

static inline bool is_multisampled(const cpu_context *ctx)
{
    return ctx->framebuffer.samples > 1 && ctx->rasterizer->desc.multisample;
}

bool cpu_draw(pipe_context *pipe, const pipe_draw *draw);
bool cpu_dispatch(pipe_context *pipe, const uint32_t group_counts[3]);
bool cpu_clear(pipe_context *pipe, const pipe_clear *clear);
void cpu_init_transfer_functions(pipe_context *pipe);
void cpu_init_query_functions(pipe_context *pipe);

struct pipe_fence {
    uint64_t scene_number;
};
