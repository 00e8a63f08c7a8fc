/*
 * A pipe context records work for a device. One thread calls it at a time, under Eka's floating-point mode.
 *
 * Work is asynchronous, yet behaves as if it ran in order: the driver tracks hazards, but for those that `barrier`
 * names. Another context sees it once it was flushed. A call that returns false ran out of memory, and the context
 * stays usable. Pointers to plain data are read before the call returns. Boxes lie within their resources.
 */
#pragma once

#include "pipe/screen.h"

typedef struct pipe_query pipe_query;

typedef struct pipe_draw {
    primitive_mode mode;
    /* 1, 2 or 4 bytes; or 0, to draw consecutive vertices. Indices beyond the buffer are not drawn. */
    uint32_t index_size;
    pipe_resource *index_buffer;
    uint32_t index_offset;
    /* The first vertex, when there are no indices. */
    uint32_t first;
    uint32_t count;
    /* Added to each index. */
    int32_t base_vertex;
    uint32_t base_instance;
    uint32_t instance_count;
    bool primitive_restart;
    uint32_t restart_index;
    /* For PRIMITIVE_PATCHES, the one mode that tessellation shaders take: from 1 to PIPE_MAX_PATCH_VERTICES. */
    uint32_t patch_vertices;
    /* What shaders read as gl_DrawID. They read `base_vertex` as gl_BaseVertex, or 0 without indices. */
    uint32_t draw_id;
} pipe_draw;

/* Where the device finds the parameters of draws. Offsets and the stride are multiples of 4. */
typedef struct pipe_indirect {
    /* Records as GL lays them out (GL 4.6, 10.4), which lie within the buffer. */
    pipe_resource *buffer;
    uint32_t offset;
    uint32_t stride;
    uint32_t draw_count;
    /* If it is not NULL, a word in this is the number of draws, which `draw_count` limits. */
    pipe_resource *count_buffer;
    uint32_t count_offset;
    /* If it is not 0, `buffer` has no record, but one of the counters of a pipe_stream_progress. */
    uint32_t vertex_size;
} pipe_indirect;

/* Clears every layer and sample of the bound framebuffer, within `rect`. Bound state has no effect on it. */
typedef struct pipe_clear {
    pipe_rect rect;
    /* For each target, the channels to clear, with red as bit 0. */
    uint8_t color_masks[PIPE_MAX_COLOR_TARGETS];
    color_value color;
    bool clears_depth;
    float depth;
    /* The bits to clear. */
    uint8_t stencil_mask;
    uint8_t stencil;
} pipe_clear;

typedef enum pipe_aspect {
    PIPE_ASPECT_COLOR = BIT(0),
    PIPE_ASPECT_DEPTH = BIT(1),
    PIPE_ASPECT_STENCIL = BIT(2),
} pipe_aspect;

/* Scales, converts and resolves from one layer to another. A rectangle whose ends are swapped mirrors. */
typedef struct pipe_blit {
    pipe_surface source;
    pipe_surface destination;
    /* These may reach outside their surfaces. Only pixels within `scissor` and the destination are written. */
    pipe_rect source_rect;
    pipe_rect destination_rect;
    pipe_rect scissor;
    uint32_t aspects;
    pipe_filter filter;
} pipe_blit;

typedef enum pipe_map_flags {
    PIPE_MAP_READ = BIT(0),
    PIPE_MAP_WRITE = BIT(1),
    /* What the box held may be lost; or what the whole resource held. */
    PIPE_MAP_DISCARD_BOX = BIT(2),
    PIPE_MAP_DISCARD_ALL = BIT(3),
    /* The caller sees to it that no pending work uses the bytes that it touches. */
    PIPE_MAP_UNSYNCHRONIZED = BIT(4),
} pipe_map_flags;

/* The caller sets the first four members, and keeps the struct until it unmaps. Textures have one sample. */
typedef struct pipe_mapping {
    pipe_resource *resource;
    uint32_t level;
    pipe_box box;
    uint32_t flags;
    /* The box's first block. */
    void *data;
    size_t row_stride;
    size_t layer_stride;
    /* The driver's. */
    struct pipe_staging *staging;
} pipe_mapping;

typedef enum pipe_query_type {
    PIPE_QUERY_SAMPLES_PASSED,
    /* These three are of stream 0, and each is followed by one for each other stream. */
    PIPE_QUERY_PRIMITIVES_GENERATED,
    PIPE_QUERY_PRIMITIVES_WRITTEN = PIPE_QUERY_PRIMITIVES_GENERATED + PIPE_MAX_STREAMS,
    /* Not 0 if transform feedback had no room for a primitive. */
    PIPE_QUERY_STREAM_OVERFLOW = PIPE_QUERY_PRIMITIVES_WRITTEN + PIPE_MAX_STREAMS,
    PIPE_QUERY_ANY_STREAM_OVERFLOW = PIPE_QUERY_STREAM_OVERFLOW + PIPE_MAX_STREAMS,
    /* Pipeline statistics (GL 4.6, 4.2). */
    PIPE_QUERY_VERTICES_SUBMITTED,
    PIPE_QUERY_PRIMITIVES_SUBMITTED,
    PIPE_QUERY_VERTEX_INVOCATIONS,
    PIPE_QUERY_TESS_CONTROL_PATCHES,
    PIPE_QUERY_TESS_EVALUATION_INVOCATIONS,
    PIPE_QUERY_GEOMETRY_INVOCATIONS,
    PIPE_QUERY_GEOMETRY_PRIMITIVES,
    PIPE_QUERY_CLIPPING_INPUTS,
    PIPE_QUERY_CLIPPING_OUTPUTS,
    PIPE_QUERY_FRAGMENT_INVOCATIONS,
    PIPE_QUERY_COMPUTE_INVOCATIONS,
    /* In nanoseconds of CLOCK_MONOTONIC. A timestamp is only ended. */
    PIPE_QUERY_TIME_ELAPSED,
    PIPE_QUERY_TIMESTAMP,
    PIPE_QUERY_TYPE_COUNT,
} pipe_query_type;

/* What later work must see of earlier work. */
typedef enum pipe_barrier {
    /* What shaders wrote to storage buffers and images; and their later writes follow all earlier reads. */
    PIPE_BARRIER_SHADER_WRITES = BIT(0),
    /* What was drawn to the bound framebuffer, through a view of the same texture. */
    PIPE_BARRIER_FRAMEBUFFER_WRITES = BIT(1),
} pipe_barrier;

struct pipe_context {
    pipe_screen *screen;

    /* Finishes all work first. */
    void (*destroy)(pipe_context *pipe);

    /*
     * A draw needs all of these, and a vertex shader. Without a fragment shader, it writes no colour. A tessellation
     * control shader needs an evaluation shader, which can do without one.
     */
    void (*bind_blend)(pipe_context *pipe, pipe_blend *blend);
    void (*bind_depth_stencil)(pipe_context *pipe, pipe_depth_stencil *depth_stencil);
    void (*bind_rasterizer)(pipe_context *pipe, pipe_rasterizer *rasterizer);
    void (*bind_vertex_layout)(pipe_context *pipe, pipe_vertex_layout *layout);
    void (*bind_shader)(pipe_context *pipe, shader_stage stage, pipe_shader *shader);

    /* A unit without a view reads as (0, 0, 0, 1). */
    void (*bind_texture)(pipe_context *pipe, shader_stage stage, unsigned unit, pipe_view *view, pipe_sampler *sampler);
    /*
     * The view has no swizzle, and a shader that names no level reaches its first. Its format is the image unit's. One
     * of PIPE_TARGET_2D may show a layer of any texture, or a slice of a 3D one. A unit without a view reads as zeros,
     * and is not written.
     */
    void (*bind_image)(pipe_context *pipe, shader_stage stage, unsigned unit, pipe_view *view);
    /*
     * With the cap texture_handles: sets what the shaders of all stages reach by a handle. An image has no sampler, and
     * may be written if `is_written`. A NULL view removes the entry. A handle without one reads as a unit without does.
     */
    bool (*set_handle)(pipe_context *pipe, uint32_t handle, pipe_view *view, pipe_sampler *sampler, bool is_written);
    /* Constant buffer 0. Unlike other data, this is read by later draws: call again when it changes, moves or goes. */
    void (*set_constants)(pipe_context *pipe, shader_stage stage, const void *data, uint32_t size);
    /* Constant buffers 1 and up. */
    void (*set_constant_buffer)(pipe_context *pipe, shader_stage stage, unsigned index, const pipe_buffer_range *range);
    /* The range's offset is a multiple of 4. */
    void (*set_storage_buffer)(pipe_context *pipe, shader_stage stage, unsigned index, const pipe_buffer_range *range);
    /* Unbinds those from `count` on. */
    void (*set_vertex_buffers)(pipe_context *pipe, const pipe_vertex_buffer *buffers, unsigned count);
    void (*set_framebuffer)(pipe_context *pipe, const pipe_framebuffer *framebuffer);
    void (*set_viewport)(pipe_context *pipe, unsigned index, const pipe_viewport *viewport, const pipe_rect *scissor);
    void (*set_dynamic_state)(pipe_context *pipe, const pipe_dynamic_state *state);
    /*
     * Transform feedback records into these, and each stream goes on from its vertex in `start`, or from 0 if that is
     * NULL. A count of 0 stops it. Returns how far the targets which it replaces had come; the caller releases the
     * `counters` of that.
     */
    pipe_stream_progress (*bind_stream_targets)(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                                const pipe_stream_progress *start);

    bool (*draw)(pipe_context *pipe, const pipe_draw *draw);
    /* Runs the compute shader, which is all the state that it needs. Each count is below 2^16. */
    bool (*dispatch)(pipe_context *pipe, const uint32_t group_counts[3]);
    /* Takes pipe_barrier bits. */
    void (*barrier)(pipe_context *pipe, uint32_t kinds);
    bool (*clear)(pipe_context *pipe, const pipe_clear *clear);
    bool (*blit)(pipe_context *pipe, const pipe_blit *blit);
    /* Copies blocks as they are, between two buffers, or two textures of equal block size and sample count. */
    bool (*copy)(pipe_context *pipe, pipe_resource *destination, unsigned destination_level,
                 const int32_t destination_origin[3], pipe_resource *source, unsigned source_level,
                 const pipe_box *source_box);
    /*
     * Fills each level after the surface's, up to `last_level`, from the one before it. That is done in the surface's
     * format, and for its layers, which are all the slices if the texture is 3D.
     */
    bool (*generate_mipmaps)(pipe_context *pipe, const pipe_surface *base, unsigned last_level);

    bool (*map)(pipe_context *pipe, pipe_mapping *mapping);
    /* The mapping ends even if this fails, but what was written is then lost. One that only reads cannot fail. */
    bool (*unmap)(pipe_context *pipe, pipe_mapping *mapping);
    /* Reads a surface's first layer into the caller's memory, converting it, and resolving its samples. */
    bool (*read_pixels)(pipe_context *pipe, const pipe_surface *surface, const pipe_rect *rect,
                        const pixel_rows *destination);

    /* At most one query of each type is active. */
    pipe_query *(*create_query)(pipe_context *pipe, pipe_query_type type);
    void (*destroy_query)(pipe_context *pipe, pipe_query *query);
    void (*begin_query)(pipe_context *pipe, pipe_query *query);
    void (*end_query)(pipe_context *pipe, pipe_query *query);
    /* Returns whether the result was ready. Asking again and again makes it so. */
    bool (*get_query_result)(pipe_context *pipe, pipe_query *query, bool wait, uint64_t *result);

    /*
     * These four spare the host a wait for the device, and a driver may leave them NULL. One that returns false has
     * done nothing: the caller then reads the buffer or the result, and uses the calls above.
     *
     * Of `draw`, the counts, firsts and bases do not apply, but for the instances of a draw from a counter.
     */
    bool (*draw_indirect)(pipe_context *pipe, const pipe_draw *draw, const pipe_indirect *indirect);
    bool (*dispatch_indirect)(pipe_context *pipe, pipe_resource *buffer, uint32_t offset);
    /* Draws do nothing if the result is 0; or with `is_inverted`, if it is not. A NULL query ends that. */
    bool (*set_condition)(pipe_context *pipe, pipe_query *query, bool is_inverted);
    /* Writes the result once it is ready, into a range of 4 or 8 bytes. */
    bool (*store_query_result)(pipe_context *pipe, pipe_query *query, const pipe_buffer_range *range);

    /* Starts all recorded work. Where `fence` is not NULL, it gets a fence behind that work, or NULL on failure. */
    void (*flush)(pipe_context *pipe, pipe_fence **fence);
    /* Returns when all recorded work is done. */
    void (*finish)(pipe_context *pipe);

    /*
     * From now on, a shader that runs for about this long without ending resets the context. That cuts all of its work
     * short, then and later, so waits return, and what the work should have written is undefined.
     */
    bool (*limit_time)(pipe_context *pipe, uint64_t nanoseconds);
    /* Whether that has happened. It does not wait. */
    bool (*was_reset)(pipe_context *pipe);
};
