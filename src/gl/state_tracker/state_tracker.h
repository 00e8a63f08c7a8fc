/*
 * The state tracker turns GL state into pipe state. Only the files of this folder call the pipe context, and only they
 * look inside st_context; the rest of the layer calls the functions. Callers hold Eka's floating-point mode.
 */
#pragma once

#include "gl/context.h"
#include "gl/state_tracker/pixel_draw.h"
#include "gl/state_tracker/shaders.h"
#include "gl/state_tracker/textures.h"
#include "gl/state_tracker/vertices.h"
#include "pipe/context.h"
#include "pipe/state_cache.h"
#include "pipe/upload.h"

struct st_context {
    pipe_context *pipe;
    pipe_state_cache cache;
    pipe_uploader uploader;

    /* Points, lines or triangles: of the draw being prepared, before any geometry shader or polygon mode. */
    primitive_mode primitive_class;
    /* st_update_framebuffer() leaves here what it bound. */
    pipe_framebuffer framebuffer;
    st_shader_state shaders;
    st_texture_state textures;
    st_pixel_state pixels;

    st_vertex_state vertices;
};

/*
 * Before a draw, st_prepare() runs those of these whose state is dirty, in this order, and then its own. Each may add
 * bits to ctx->dirty for the later ones, and returns false when out of memory.
 */
void st_update_framebuffer(gl_context *ctx);
/* Runs before every draw, since uniforms change without a dirty bit. Binds shaders and their constant buffers. */
bool st_update_shaders(gl_context *ctx, gl_dirty dirty);
/* For DIRTY_TEXTURES and DIRTY_SHADER_INTERFACE. */
bool st_update_textures(gl_context *ctx);

/*
 * Brings the pipe context up to date for a draw, all but its vertex input. False comes with GL_OUT_OF_MEMORY.
 * Whoever then binds pipe state of their own sets the dirty bits that will put GL's back.
 */
bool st_prepare(gl_context *ctx, primitive_mode mode);

/*
 * Prepares, then draws from the caller's buffer in place of the vertex arrays. Inputs that the layout lacks take the
 * current attributes. It makes no GL checks (see gl/draw/draw.h), but obeys conditional rendering.
 */
void st_draw_vertices(gl_context *ctx, const pipe_vertex_layout_desc *layout, const pipe_vertex_buffer *buffer,
                      const pipe_draw *draws, unsigned draw_count);

/* For a draw of the vertex arrays, whose indices are at `client_indices` if it has some and no buffer. */
void st_draw_arrays(gl_context *ctx, pipe_draw *draw, const void *client_indices);

/* These return false if the driver cannot, as the pipe context's calls of the same names do. Arrays lie in buffers. */
bool st_draw_indirect(gl_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect);
bool st_dispatch_indirect(gl_context *ctx, pipe_resource *buffer, uint32_t offset);
bool st_set_condition(gl_context *ctx, pipe_query *query, bool is_inverted);
bool st_store_query_result(gl_context *ctx, pipe_query *query, const pipe_buffer_range *range);

/* It waits for those that the device counted. */
uint32_t st_recorded_vertices(gl_context *ctx, const pipe_stream_progress *progress, unsigned stream);

/* These raise GL_OUT_OF_MEMORY when they fail. */
void st_dispatch(gl_context *ctx, const uint32_t group_counts[3]);
void st_clear(gl_context *ctx, const pipe_clear *clear);
void st_copy_buffer(gl_context *ctx, pipe_resource *destination, size_t destination_offset, pipe_resource *source,
                    size_t source_offset, size_t size);

/* These do what the pipe context's calls of the same names do. */
pipe_stream_progress st_bind_stream_targets(gl_context *ctx, const pipe_buffer_range *targets, unsigned count,
                                            const pipe_stream_progress *start);
void st_barrier(gl_context *ctx, uint32_t kinds);
pipe_query *st_create_query(gl_context *ctx, pipe_query_type type);
void st_destroy_query(gl_context *ctx, pipe_query *query);
void st_begin_query(gl_context *ctx, pipe_query *query);
void st_end_query(gl_context *ctx, pipe_query *query);
bool st_get_query_result(gl_context *ctx, pipe_query *query, bool wait, uint64_t *result);
bool st_limit_time(gl_context *ctx, uint64_t nanoseconds);
bool st_was_reset(gl_context *ctx);
void st_flush(gl_context *ctx, pipe_fence **fence);
void st_finish(gl_context *ctx);

/* Returns `succeeded`, and raises GL_OUT_OF_MEMORY if that is false. */
static inline bool st_check_memory(gl_context *ctx, bool succeeded)
{
    if (UNLIKELY(!succeeded))
        gl_error_out_of_memory(ctx);
    return succeeded;
}

bool st_init(gl_context *ctx);
void st_free(gl_context *ctx);
