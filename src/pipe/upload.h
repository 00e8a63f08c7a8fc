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
