/* What a driver keeps of the resources that are bound. Each `held` has a reference to all that it names. */
#pragma once

#include "pipe/context.h"

/* The bytes of a range that lie within its buffer. */
static inline uint32_t pipe_range_size(const pipe_buffer_range *range)
{
    if (!range->buffer || range->offset >= range->buffer->desc.width)
        return 0;
    return MIN(range->size, range->buffer->desc.width - range->offset);
}

/* A NULL range unbinds. */
static inline void pipe_range_assign(pipe_buffer_range *held, const pipe_buffer_range *range)
{
    pipe_buffer_range wanted = range ? *range : (pipe_buffer_range){0};
    pipe_resource_assign(&held->buffer, wanted.buffer);
    *held = wanted;
}

static inline void pipe_framebuffer_assign(pipe_framebuffer *held, const pipe_framebuffer *framebuffer)
{
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++)
        pipe_resource_assign(&held->colors[i].texture, framebuffer->colors[i].texture);
    pipe_resource_assign(&held->depth_stencil.texture, framebuffer->depth_stencil.texture);
    *held = *framebuffer;
}
