/*
 * A context notes what is bound, and holds a reference to each such thing. A draw or a dispatch then turns what has
 * changed into commands. The files of draw/ each own one member of it.
 */
#pragma once

#include "drivers/vulkan/draw/condition.h"
#include "drivers/vulkan/draw/conversions.h"
#include "drivers/vulkan/draw/descriptors.h"
#include "drivers/vulkan/draw/program.h"
#include "drivers/vulkan/draw/query.h"
#include "drivers/vulkan/draw/stream_output.h"
#include "drivers/vulkan/draw/texture_unit.h"
#include "drivers/vulkan/draw/vertices.h"
#include "drivers/vulkan/recorder.h"
#include "pipe/state_objects.h"
#include "pipe/upload.h"

/* What the next draw must work out, or record, again. */
typedef enum vulkan_stale {
    VULKAN_STALE_PROGRAM = BIT(0),
    VULKAN_STALE_PIPELINE = BIT(1),
    VULKAN_STALE_RASTERIZER = BIT(2),
    VULKAN_STALE_DEPTH_STENCIL = BIT(3),
    VULKAN_STALE_VIEWPORTS = BIT(4),
    VULKAN_STALE_BLEND_COLOR = BIT(5),
    VULKAN_STALE_ALL = BIT(6) - 1,
} vulkan_stale;

typedef struct vulkan_constants {
    const void *data;
    uint32_t size;
} vulkan_constants;

typedef struct vulkan_stage_resources {
    vulkan_texture_unit textures[PIPE_MAX_SAMPLERS];
    pipe_view *images[PIPE_MAX_IMAGES];
    /* A range lies within its buffer, and has no buffer if it is empty. */
    pipe_buffer_range constant_buffers[PIPE_MAX_CONSTANT_BUFFERS];
    pipe_buffer_range storage_buffers[PIPE_MAX_STORAGE_BUFFERS];
} vulkan_stage_resources;

/* The bound state that the driver's own draws replace. */
typedef struct vulkan_draw_state {
    pipe_blend *blend;
    pipe_depth_stencil *depth_stencil;
    pipe_rasterizer *rasterizer;
    pipe_vertex_layout *vertex_layout;
    pipe_shader *shaders[STAGE_COUNT];
    vulkan_constants constants[STAGE_COUNT];
    pipe_framebuffer framebuffer;
    pipe_viewport viewports[PIPE_MAX_VIEWPORTS];
    pipe_rect scissors[PIPE_MAX_VIEWPORTS];
    pipe_dynamic_state dynamic;
} vulkan_draw_state;

/* How a draw's primitives are assembled and rasterised, as far as that chooses shaders and pipelines. */
typedef struct vulkan_primitive_setup {
    /* The list of the kind of primitive that the draw takes. */
    uint8_t topology; /* VkPrimitiveTopology */
    uint8_t patch_vertices;
    uint8_t fill_mode; /* pipe_fill_mode */
    /* What reaches the rasteriser, before the fill mode applies: points, lines or triangles. */
    uint8_t rasterized; /* primitive_mode */
    /* See draw/polygon_shaders.h. */
    bool restores_polygons;
    /* The bit of the one sample that is drawn, or 0 for all. See draw/runs.h. */
    uint8_t only_sample;
} vulkan_primitive_setup;

/* What the open batch's commands have set for draws. It is all zeros in a new batch. */
typedef struct vulkan_recorded_state {
    VkPipeline pipeline;
    /* One more than the VkPrimitiveTopology. */
    uint32_t topology;
    bool restarts;
    /* A bit for each pipe_face. */
    uint8_t cull_faces;
    unsigned viewport_count;
    vulkan_vertex_bindings vertices;
    bool has_push_constants;
    vk_push_constants push_constants;
    /* All draws of a render pass have one provoking vertex, as not every device can change it within one. */
    bool pass_has_draws;
    bool provoking_first;
} vulkan_recorded_state;

typedef struct vulkan_context {
    pipe_context base;
    vulkan_recorder recorder;
    vulkan_screen *screen;
    /* Counts from 1. What was made for another batch than the open one is gone. */
    uint64_t batch_number;
    uint32_t stale;
    /* The driver's own draws are under way, which queries and transform feedback do not see. */
    bool is_internal;

    vulkan_draw_state bound;
    vulkan_stage_resources resources[STAGE_COUNT];
    pipe_vertex_buffer vertex_buffers[PIPE_MAX_VERTEX_BUFFERS];
    unsigned vertex_buffer_count;
    /* Of the copies that shaders read the framebuffer from. Each is made when it is first needed. */
    pipe_view *target_views[PIPE_MAX_COLOR_TARGETS];

    /* Of the last draw. */
    vulkan_primitive_setup primitive;
    vulkan_vertex_formats vertex_formats;
    vulkan_program *program;
    /* The program's last stage before the rasteriser. */
    const pipe_shader *last_vertex_shader;
    VkPipeline pipeline;
    vulkan_recorded_state recorded;

    vulkan_program_table programs;
    vulkan_descriptor_state descriptors;
    vulkan_span_source spans;
    vulkan_query_state queries;
    vulkan_condition condition;
    vulkan_stream_state streams;
    /* For indices and vertices that the device cannot take as they are. */
    pipe_uploader uploader;
    vulkan_conversion_cache conversions;
    /* The vertex and the fragment shader of masked clears, or NULL. */
    pipe_shader *clear_shaders[2];
} vulkan_context;

static inline vulkan_context *vulkan_context_of(pipe_context *pipe)
{
    return CONTAINER_OF(pipe, vulkan_context, base);
}

/* Whether the device takes flat inputs from a primitive's first vertex, as it must without VK_EXT_provoking_vertex. */
static inline bool vulkan_provokes_first(const vulkan_context *ctx)
{
    return ctx->bound.rasterizer->desc.provoking_first || !ctx->screen->features.provoking_vertex.provokingVertexLast;
}

static inline bool vulkan_shaders_make_primitives(const vulkan_context *ctx)
{
    return ctx->bound.shaders[STAGE_GEOMETRY] || ctx->bound.shaders[STAGE_TESS_EVALUATION];
}

static inline bool vulkan_fragments_read_primitive_id(const vulkan_context *ctx)
{
    const pipe_shader *fragment = ctx->bound.shaders[STAGE_FRAGMENT];
    return fragment && fragment->nir->usage.input_slots & BIT64(VARYING_PRIMITIVE_ID);
}

pipe_context *vulkan_context_create(pipe_screen *screen);

/* Sets the functions that bind state. */
void vulkan_init_binding_functions(pipe_context *pipe);
/* Lets go of all that is bound. */
void vulkan_unbind_all(pipe_context *pipe);

typedef struct vulkan_saved_state {
    vulkan_draw_state state;
    pipe_view *view;
    pipe_sampler *sampler;
    bool was_internal;
} vulkan_saved_state;

/*
 * Between these two, the driver may draw through the pipe's functions. They keep vulkan_draw_state and the fragment
 * stage's texture unit 0. Saving unbinds the tessellation and geometry shaders.
 */
void vulkan_save_state(pipe_context *pipe, vulkan_saved_state *saved);
void vulkan_restore_state(pipe_context *pipe, vulkan_saved_state *saved);
