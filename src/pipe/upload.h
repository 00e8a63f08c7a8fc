/* Streams short-lived data, such as vertices in the program's memory, into buffers that draws can read. */
#pragma once

#include "pipe/context.h"

/* Start one with `pipe_uploader uploader = {.pipe = pipe}`. It serves that context alone. */
typedef struct pipe_uploader {
    pipe_context *pipe;
    /* Of the buffer being filled, which stays mapped. */
    pipe_mapping mapping;
    uint32_t used;
} pipe_uploader;

void pipe_uploader_free(pipe_uploader *uploader);

/*
 * Returns `size` bytes for the caller to fill, aligned to 16, or NULL when out of memory. `range` says where they lie.
 * It holds no reference: bind it, or take one, before the next call.
 */
void *pipe_upload_reserve(pipe_uploader *uploader, size_t size, pipe_buffer_range *range);

bool pipe_upload(pipe_uploader *uploader, const void *data, size_t size, pipe_buffer_range *range);

/* A buffer of 1 to INT32_MAX bytes, or NULL. */
static inline pipe_resource *pipe_buffer_create(pipe_screen *screen, size_t size, uint32_t usage)
{
    pipe_resource_desc desc = {.target = PIPE_TARGET_BUFFER,
                               .width = size,
                               .height = 1,
                               .depth = 1,
                               .levels = 1,
                               .samples = 1,
                               .usage = usage};
    return screen->create_resource(screen, &desc);
}

static inline pipe_box pipe_buffer_box(size_t offset, size_t size)
{
    return (pipe_box){.x = (int32_t)offset, .width = (int32_t)size, .height = 1, .depth = 1};
}

/* A request to map part of a buffer. */
static inline pipe_mapping pipe_buffer_mapping(pipe_resource *buffer, size_t offset, size_t size, uint32_t flags)
{
    return (pipe_mapping){.resource = buffer, .box = pipe_buffer_box(offset, size), .flags = flags};
}
