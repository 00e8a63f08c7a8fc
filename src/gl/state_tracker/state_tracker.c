/* The pipe context's life, and those of its calls that need no GL state. */
#include "gl/state_tracker/state_tracker.h"

#include <stdlib.h>

#include "util/stats.h"

bool st_init(gl_context *ctx)
{
    st_context *st = calloc(1, sizeof(*st));
    pipe_context *pipe = st ? ctx->screen->create_context(ctx->screen) : NULL;
    if (!pipe) {
        free(st);
        return false;
    }
    st->pipe = pipe;
    st->cache.screen = ctx->screen;
    st->uploader.pipe = pipe;
    ctx->st = st;
    return true;
}

void st_free(gl_context *ctx)
{
    st_context *st = ctx->st;
    if (!st)
        return;
    st_free_shaders(ctx);
    st_free_pixel_state(ctx);
    pipe_resource_release(st->vertices.current.buffer);
    pipe_uploader_free(&st->uploader);
    st->pipe->destroy(st->pipe);
    pipe_state_cache_free(&st->cache);
    free(st);
}

/* Programs stream by orphaning a buffer and appending to it between draws. Neither need wait, or copy. */
static uint32_t note_write(gl_buffer *buffer, GLintptr offset, GLsizeiptr size, uint32_t flags)
{
    if (buffer->is_written_by_device)
        return flags;
    if (buffer->is_orphaned || flags & PIPE_MAP_DISCARD_ALL) {
        flags = (flags & ~PIPE_MAP_UNSYNCHRONIZED) | PIPE_MAP_DISCARD_ALL;
        buffer->written_end = 0;
        buffer->is_orphaned = false;
    } else if (offset >= buffer->written_end) {
        flags |= PIPE_MAP_UNSYNCHRONIZED;
    }
    buffer->written_end = MAX(buffer->written_end, offset + size);
    return flags;
}

void *gl_buffer_map(gl_context *ctx, gl_buffer *buffer, size_t offset, size_t size, uint32_t flags,
                    pipe_mapping *mapping)
{
    if (flags & PIPE_MAP_WRITE)
        flags = note_write(buffer, (GLintptr)offset, (GLsizeiptr)size, flags);
    *mapping = pipe_buffer_mapping(buffer->resource, offset, size, flags);
    if (ctx->st->pipe->map(ctx->st->pipe, mapping))
        return mapping->data;
    gl_error_out_of_memory(ctx);
    return NULL;
}

void gl_buffer_unmap(gl_context *ctx, pipe_mapping *mapping)
{
    st_check_memory(ctx, ctx->st->pipe->unmap(ctx->st->pipe, mapping));
}

void st_copy_buffer(gl_context *ctx, pipe_resource *destination, size_t destination_offset, pipe_resource *source,
                    size_t source_offset, size_t size)
{
    const int32_t origin[3] = {(int32_t)destination_offset, 0, 0};
    pipe_box box = pipe_buffer_box(source_offset, size);
    if (!ctx->st->pipe->copy(ctx->st->pipe, destination, 0, origin, source, 0, &box))
        gl_error_out_of_memory(ctx);
}

pipe_stream_progress st_bind_stream_targets(gl_context *ctx, const pipe_buffer_range *targets, unsigned count,
                                            const pipe_stream_progress *start)
{
    return ctx->st->pipe->bind_stream_targets(ctx->st->pipe, targets, count, start);
}

uint32_t st_recorded_vertices(gl_context *ctx, const pipe_stream_progress *progress, unsigned stream)
{
    pipe_context *pipe = ctx->st->pipe;
    uint32_t bytes;
    pipe_mapping mapping =
        pipe_buffer_mapping(progress->counters, progress->counter_offsets[stream], sizeof(bytes), PIPE_MAP_READ);
    if (!progress->vertex_sizes[stream] || !st_check_memory(ctx, pipe->map(pipe, &mapping)))
        return progress->vertices[stream];
    memcpy(&bytes, mapping.data, sizeof(bytes));
    pipe->unmap(pipe, &mapping);
    return progress->vertices[stream] + bytes / progress->vertex_sizes[stream];
}

void st_barrier(gl_context *ctx, uint32_t kinds)
{
    ctx->st->pipe->barrier(ctx->st->pipe, kinds);
}

pipe_query *st_create_query(gl_context *ctx, pipe_query_type type)
{
    return ctx->st->pipe->create_query(ctx->st->pipe, type);
}

void st_destroy_query(gl_context *ctx, pipe_query *query)
{
    ctx->st->pipe->destroy_query(ctx->st->pipe, query);
}

void st_begin_query(gl_context *ctx, pipe_query *query)
{
    ctx->st->pipe->begin_query(ctx->st->pipe, query);
}

void st_end_query(gl_context *ctx, pipe_query *query)
{
    ctx->st->pipe->end_query(ctx->st->pipe, query);
}

bool st_get_query_result(gl_context *ctx, pipe_query *query, bool wait, uint64_t *result)
{
    return ctx->st->pipe->get_query_result(ctx->st->pipe, query, wait, result);
}

bool st_set_condition(gl_context *ctx, pipe_query *query, bool is_inverted)
{
    pipe_context *pipe = ctx->st->pipe;
    return pipe->set_condition && pipe->set_condition(pipe, query, is_inverted);
}

bool st_store_query_result(gl_context *ctx, pipe_query *query, const pipe_buffer_range *range)
{
    pipe_context *pipe = ctx->st->pipe;
    return pipe->store_query_result && pipe->store_query_result(pipe, query, range);
}

bool st_limit_time(gl_context *ctx, uint64_t nanoseconds)
{
    return ctx->st->pipe->limit_time(ctx->st->pipe, nanoseconds);
}

bool st_was_reset(gl_context *ctx)
{
    return ctx->st->pipe->was_reset(ctx->st->pipe);
}

void st_flush(gl_context *ctx, pipe_fence **fence)
{
    ctx->st->pipe->flush(ctx->st->pipe, fence);
}

void st_finish(gl_context *ctx)
{
    ctx->st->pipe->finish(ctx->st->pipe);
    stats_note_finish();
}
