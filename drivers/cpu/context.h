/*
 * The CPU driver's context: the bound state (context.c), what of it the open scene has a copy of (snapshot.c,
 * vertex_snapshot.c and fragment_snapshot.c), and the calls that add to that scene or wait for it (draw.c, dispatch.c,
 * clear.c, transfer.c, query.c).
 */
#pragma once

#include "drivers/cpu/screen.h"
#include "drivers/cpu/view.h"
#include "pipe/state_objects.h"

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

/* The stages that decide how many primitives a draw has. */
#define AMPLIFYING_STAGES (BIT(STAGE_TESS_CONTROL) | BIT(STAGE_TESS_EVALUATION) | BIT(STAGE_GEOMETRY))
/* The queries that count vertices, patches or primitives. */
#define PRIMITIVE_QUERIES (BIT(PIPE_QUERY_FRAGMENT_INVOCATIONS) - BIT(PIPE_QUERY_PRIMITIVES_GENERATED))

typedef struct stage_bindings {
    pipe_shader *shader;
    const void *constants;
    uint32_t constants_size;
    pipe_buffer_range buffers[PIPE_MAX_CONSTANT_BUFFERS];
    pipe_buffer_range storage[PIPE_MAX_STORAGE_BUFFERS];
    pipe_view *views[PIPE_MAX_SAMPLERS];
    pipe_sampler *samplers[PIPE_MAX_SAMPLERS];
    sampler_key sampler_keys[PIPE_MAX_SAMPLERS];
    pipe_view *images[PIPE_MAX_IMAGES];
    sampler_key image_keys[PIPE_MAX_IMAGES];
} stage_bindings;

/* What a query adds up. Scenes hold it while they may still add to it. */
typedef struct query_counter {
    pipe_object object;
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
    /* A bit for each stage that has a shader, and for each whose shader stores. */
    uint32_t bound_stages;
    uint32_t storing_stages;
    pipe_vertex_buffer vertex_buffers[PIPE_MAX_VERTEX_BUFFERS];
    uint32_t vertex_buffer_count;
    /* A bit for each buffer whose stride is 0. */
    uint32_t constant_vertex_buffers;
    pipe_framebuffer framebuffer;
    pipe_viewport viewports[PIPE_MAX_VIEWPORTS];
    pipe_rect scissors[PIPE_MAX_VIEWPORTS];
    pipe_dynamic_state dynamic;
    stream_output stream;
    /* NULL until a handle is set. */
    struct handle_table *handles;
    /* NULL unless the time of its shaders is limited. */
    watchdog *watchdog;
    /* Of the active queries; and a bit for each that is there. */
    query_counter *counters[PIPE_QUERY_TYPE_COUNT];
    uint32_t active_queries;
    /* Whether a fragment shader that stores may still have to run. */
    bool has_pending_stores;

    /* NULL until something is drawn or cleared. */
    cpu_scene *scene;
    /* NULL, or one that was recorded before that and may be taken up again (framebuffer.c). */
    cpu_scene *parked_scene;
    pipe_framebuffer parked_framebuffer;
    uint32_t stale;

    /* Of the latest draw. */
    bool draws_polygons;
    uint32_t patch_vertices;
    /* The one that makes shaded vertices; and by stage, those before it on a raw_path, or NULL. */
    const shader_variant *vertex_variant;
    const shader_variant *raw_variants[STAGE_FRAGMENT];
    /* NULL when no fragment needs shading. The key is valid even so. */
    const shader_variant *fragment_variant;
    unsigned uniform_facts;
    fragment_key fragment_key;
    /* The last draw, whose parts the next one shares unless they are stale. */
    recorded_draw recorded;
    kernel_inputs raw_inputs[STAGE_FRAGMENT];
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
void cpu_set_framebuffer(pipe_context *pipe, const pipe_framebuffer *framebuffer);
/* Hands the parked scene over. */
cpu_scene *cpu_unpark_scene(cpu_context *ctx);

static inline bool same_surface(const pipe_surface *a, const pipe_surface *b)
{
    return a->texture == b->texture &&
           (!a->texture || (a->format == b->format && a->level == b->level && a->first_layer == b->first_layer));
}

/* How the scenes that cpu_submit_scene() would submit use an object. */
static inline uint32_t unsubmitted_access(const cpu_context *ctx, const void *object)
{
    return (ctx->scene ? scene_access_of(ctx->scene, object) : 0) |
           (ctx->parked_scene ? scene_access_of(ctx->parked_scene, object) : 0);
}

/* Opens a scene, and brings ctx->recorded up to date in it. Returns false without memory. */
bool snapshot_state(cpu_context *ctx);
/* Opens a scene, and copies what the compute shader reads into it. Returns false without memory. */
bool snapshot_compute_inputs(cpu_context *ctx, kernel_inputs *inputs);
/* Orders the stage's stores after the earlier work that uses the same buffers and images. */
void prepare_for_stores(cpu_context *ctx, shader_stage stage);
bool choose_vertex_variant(cpu_context *ctx);
bool snapshot_geometry_state(cpu_context *ctx);
bool choose_fragment_variant(cpu_context *ctx);
bool snapshot_fragment_state(cpu_context *ctx);
depth_offset depth_offset_of(const cpu_context *ctx);
/* The pixels that a draw may touch through one viewport. */
pipe_rect draw_bounds(const cpu_context *ctx, unsigned viewport);

/* Fills in as many of a key's samplers as the stage's shader has. */
static inline void copy_sampler_keys(const stage_bindings *bindings, sampler_key *keys)
{
    const pipe_shader *shader = bindings->shader;
    const nir_usage *usage = cpu_shader_usage(shader);
    for (unsigned unit = 0; unit < shader->source.first_image_slot; unit++)
        *keys++ = usage->texture_units & BIT(unit) ? bindings->sampler_keys[unit] : (sampler_key){0};
    for (unsigned unit = 0; unit < shader->texture_slot_count - shader->source.first_image_slot; unit++)
        *keys++ = usage->image_units & BIT(unit) ? bindings->image_keys[unit] : (sampler_key){0};
}

/* The last stage before `stage` that has a shader. */
static inline shader_stage previous_stage(const cpu_context *ctx, shader_stage stage)
{
    return floor_log2(ctx->bound_stages & low_bits(stage));
}

static inline pipe_shader *last_vertex_shader(const cpu_context *ctx)
{
    return ctx->stages[previous_stage(ctx, STAGE_FRAGMENT)].shader;
}

/* How many a draw may use. It has a recorded_draw, a geometry_state and a fragment_state for each. */
static inline unsigned viewport_count(const cpu_context *ctx)
{
    return cpu_shader_usage(last_vertex_shader(ctx))->output_slots & BIT(VARYING_VIEWPORT) ? PIPE_MAX_VIEWPORTS : 1;
}

static inline bool has_side_effects(const cpu_context *ctx, shader_stage stage)
{
    return ctx->storing_stages & BIT(stage);
}

static inline void add_to_counter(const cpu_context *ctx, pipe_query_type type, uint64_t amount)
{
    if (ctx->counters[type])
        atomic_fetch_add_explicit(&ctx->counters[type]->value, amount, memory_order_relaxed);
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
