#include "drivers/vulkan/transfer.h"

#include <stdlib.h>

#include "drivers/vulkan/transfer/blit.h"
#include "drivers/vulkan/transfer/copy.h"
#include "drivers/vulkan/transfer/mapping.h"

/* The recorder already orders all that shaders and render passes write. */
static void barrier(UNUSED pipe_context *pipe, UNUSED uint32_t kinds)
{
}

static void flush(pipe_context *pipe, pipe_fence **fence)
{
    vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    vulkan_submit(recorder);
    if (!fence)
        return;
    *fence = malloc(sizeof(**fence));
    if (*fence)
        (*fence)->serial = recorder->last_serial;
}

static void finish(pipe_context *pipe)
{
    vulkan_wait_for_all(vulkan_recorder_of(pipe));
}

/* A GPU's kernel driver has a limit of its own, and the device is lost when that is reached. */
static bool limit_time(UNUSED pipe_context *pipe, UNUSED uint64_t nanoseconds)
{
    return true;
}

static bool was_reset(pipe_context *pipe)
{
    vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    vulkan_queue_wait(recorder->screen, recorder->last_serial, 0);
    return vulkan_is_lost(recorder->screen);
}

void vulkan_init_transfer_functions(pipe_context *pipe)
{
    pipe->map = vulkan_map;
    pipe->unmap = vulkan_unmap;
    pipe->copy = vulkan_copy;
    pipe->blit = vulkan_blit;
    pipe->read_pixels = vulkan_read_pixels;
    pipe->generate_mipmaps = vulkan_generate_mipmaps;
    pipe->barrier = barrier;
    pipe->flush = flush;
    pipe->finish = finish;
    pipe->limit_time = limit_time;
    pipe->was_reset = was_reset;
}
