#include "pipe/upload.h"

#define ALIGNMENT 16
/* Buffers start small, since most contexts stream little, and double up to the larger size. */
#define FIRST_BUFFER_SIZE (16u << 10)
#define USUAL_BUFFER_SIZE (512u << 10)

void pipe_uploader_free(pipe_uploader *uploader)
{
    pipe_resource *buffer = uploader->mapping.resource;
    if (buffer)
        uploader->pipe->unmap(uploader->pipe, &uploader->mapping);
    pipe_resource_release(buffer);
    *uploader = (pipe_uploader){.pipe = uploader->pipe};
}

/* No byte is written twice, so nothing ever waits. The driver keeps a full buffer for as long as draws need it. */
static bool start_buffer(pipe_uploader *uploader, size_t needed)
{
    size_t doubled = (size_t)uploader->mapping.box.width * 2;
    size_t size = MAX(CLAMP(doubled, FIRST_BUFFER_SIZE, USUAL_BUFFER_SIZE), ALIGN_UP(needed, ALIGNMENT));
    pipe_uploader_free(uploader);
    if (size < needed || size > INT32_MAX)
        return false;

    pipe_context *pipe = uploader->pipe;
    pipe_resource *buffer = pipe_buffer_create(pipe->screen, size, PIPE_USAGE_VERTEX | PIPE_USAGE_PERSISTENT);
    if (!buffer)
        return false;
    uploader->mapping = pipe_buffer_mapping(buffer, 0, size, PIPE_MAP_WRITE | PIPE_MAP_UNSYNCHRONIZED);
    if (pipe->map(pipe, &uploader->mapping))
        return true;
    pipe_resource_release(buffer);
    uploader->mapping = (pipe_mapping){0};
    return false;
}

void *pipe_upload_reserve(pipe_uploader *uploader, size_t size, pipe_buffer_range *range)
{
    bool fits = uploader->mapping.resource && size <= (uint32_t)uploader->mapping.box.width - uploader->used;
    if (!fits && !start_buffer(uploader, size))
        return NULL;
    *range = (pipe_buffer_range){.buffer = uploader->mapping.resource, .offset = uploader->used, .size = size};
    uploader->used += ALIGN_UP(size, ALIGNMENT);
    return (char *)uploader->mapping.data + range->offset;
}

bool pipe_upload(pipe_uploader *uploader, const void *data, size_t size, pipe_buffer_range *range)
{
    void *destination = pipe_upload_reserve(uploader, size, range);
    if (destination)
        memcpy(destination, data, size);
    return destination != NULL;
}
