/* Creates, writes, reads and copies a buffer's bytes (GL 4.6, 6.2 to 6.7). */
#include "gl/buffer/storage.h"

#include "gl/buffer/commands.h"
#include "gl/state/lookup.h"
#include "gl/state_tracker/state_tracker.h"

#define READ_WRITE_BITS (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT)
#define STORAGE_BITS                                                                                                   \
    (READ_WRITE_BITS | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_DYNAMIC_STORAGE_BIT | GL_CLIENT_STORAGE_BIT)

bool gl_check_byte_range(gl_context *ctx, GLintptr offset, GLsizeiptr size, GLsizeiptr limit)
{
    if (!gl_check_not_negative(ctx, offset, "the offset") || !gl_check_not_negative(ctx, size, "the size"))
        return false;
    if (size > limit - offset) {
        gl_error(ctx, GL_INVALID_VALUE, "%td bytes from offset %td reach beyond the %td that there are", size, offset,
                 limit);
        return false;
    }
    return true;
}

bool gl_check_usable_range(gl_context *ctx, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size)
{
    if (!buffer || !gl_check_byte_range(ctx, offset, size, buffer->size))
        return false;
    const pipe_box *mapped = &buffer->mapping.box;
    if (gl_buffer_is_busy(buffer) && offset < mapped->x + mapped->width && mapped->x < offset + size) {
        gl_error(ctx, GL_INVALID_OPERATION, "that part of buffer %u is mapped", buffer->object.name);
        return false;
    }
    return true;
}

void gl_buffer_store(gl_context *ctx, gl_buffer *buffer, size_t offset, size_t size, const void *data)
{
    if (size == 0 || !data)
        return;
    bool replaces_all = size == (size_t)buffer->size && !buffer->access;
    uint32_t flags = PIPE_MAP_WRITE | (replaces_all ? PIPE_MAP_DISCARD_ALL : PIPE_MAP_DISCARD_BOX);
    pipe_mapping mapping;
    void *bytes = gl_buffer_map(ctx, buffer, offset, size, flags, &mapping);
    if (!bytes)
        return;
    memcpy(bytes, data, size);
    gl_buffer_unmap(ctx, &mapping);
}

/*
 * Programs that stream give a buffer new data of the old size many times a frame. The resource then stays, and the
 * driver renames its memory if draws still need the old bytes.
 */
static bool replace_storage(gl_context *ctx, gl_buffer *buffer, GLsizeiptr size, const void *data, uint32_t usage)
{
    gl_buffer_drop_mapping(ctx, buffer);
    bool keeps_resource = size == buffer->size && !(usage & PIPE_USAGE_PERSISTENT);
    if (!keeps_resource) {
        pipe_resource *resource = size > 0 && size <= INT32_MAX ? pipe_buffer_create(ctx->screen, size, usage) : NULL;
        if (size > 0 && !resource) {
            gl_error_out_of_memory(ctx);
            return false;
        }
        pipe_resource_release(buffer->resource);
        buffer->resource = resource;
        buffer->size = size;
        buffer->written_end = 0;
        ctx->dirty |= DIRTY_VERTEX_BUFFERS | DIRTY_UNIFORM_BUFFERS | DIRTY_STORAGE_BUFFERS | buffer->users;
    }
    buffer->is_orphaned = keeps_resource;
    gl_buffer_store(ctx, buffer, 0, size, data);
    return true;
}

static bool check_mutable(gl_context *ctx, const gl_buffer *buffer)
{
    bool is_mutable = !buffer->is_immutable && !buffer->handle_count;
    if (!is_mutable)
        gl_error(ctx, GL_INVALID_OPERATION, "buffer %u has %s", buffer->object.name,
                 buffer->is_immutable ? "immutable storage" : "a texture with a handle");
    return is_mutable;
}

void gl_buffer_set_data(gl_context *ctx, gl_buffer *buffer, GLsizeiptr size, const void *data, GLenum usage)
{
    if (!buffer || !gl_check_not_negative(ctx, size, "the size"))
        return;
    if (usage < GL_STREAM_DRAW || usage > GL_DYNAMIC_COPY || !gl_knows_enum(ctx, usage)) {
        gl_error_enum(ctx, usage, "a buffer usage");
        return;
    }
    if (!check_mutable(ctx, buffer) || !replace_storage(ctx, buffer, size, data, PIPE_USAGE_VERTEX))
        return;
    buffer->usage = usage;
    buffer->storage_flags = READ_WRITE_BITS | GL_DYNAMIC_STORAGE_BIT;
}

static const char *find_storage_fault(GLsizeiptr size, GLbitfield flags)
{
    if (size <= 0)
        return "the size must be above 0";
    if (flags & ~STORAGE_BITS)
        return "the flags have unknown bits";
    if (flags & GL_MAP_PERSISTENT_BIT && !(flags & READ_WRITE_BITS))
        return "persistent storage must be readable or writable";
    if (flags & GL_MAP_COHERENT_BIT && !(flags & GL_MAP_PERSISTENT_BIT))
        return "coherent storage must be persistent";
    return NULL;
}

void gl_buffer_set_storage(gl_context *ctx, gl_buffer *buffer, GLsizeiptr size, const void *data, GLbitfield flags)
{
    if (!buffer)
        return;
    const char *fault = find_storage_fault(size, flags);
    if (fault) {
        gl_error(ctx, GL_INVALID_VALUE, "%s", fault);
        return;
    }
    uint32_t usage = PIPE_USAGE_VERTEX | (flags & GL_MAP_PERSISTENT_BIT ? PIPE_USAGE_PERSISTENT : 0);
    if (!check_mutable(ctx, buffer) || !replace_storage(ctx, buffer, size, data, usage))
        return;
    buffer->usage = GL_DYNAMIC_DRAW;
    buffer->storage_flags = flags;
    buffer->is_immutable = true;
}

void gl_buffer_write(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, const void *data)
{
    if (!gl_check_usable_range(ctx, buffer, offset, size))
        return;
    if (buffer->is_immutable && !(buffer->storage_flags & GL_DYNAMIC_STORAGE_BIT))
        gl_error(ctx, GL_INVALID_OPERATION, "buffer %u lacks GL_DYNAMIC_STORAGE_BIT", buffer->object.name);
    else
        gl_buffer_store(ctx, buffer, offset, size, data);
}

static bool check_unmapped(gl_context *ctx, const gl_buffer *buffer)
{
    if (gl_buffer_is_busy(buffer))
        gl_error(ctx, GL_INVALID_OPERATION, "buffer %u is mapped", buffer->object.name);
    return buffer && !gl_buffer_is_busy(buffer);
}

void gl_buffer_read(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, void *data)
{
    if (!gl_check_usable_range(ctx, buffer, offset, size) || !check_unmapped(ctx, buffer) || size == 0 || !data)
        return;
    pipe_mapping mapping;
    const void *bytes = gl_buffer_map(ctx, buffer, offset, size, PIPE_MAP_READ, &mapping);
    if (!bytes)
        return;
    memcpy(data, bytes, size);
    gl_buffer_unmap(ctx, &mapping);
}

void gl_buffer_copy(gl_context *ctx, gl_buffer *source, gl_buffer *destination, GLintptr source_offset,
                    GLintptr destination_offset, GLsizeiptr size)
{
    if (!check_unmapped(ctx, source) || !check_unmapped(ctx, destination) ||
        !gl_check_byte_range(ctx, source_offset, size, source->size) ||
        !gl_check_byte_range(ctx, destination_offset, size, destination->size))
        return;
    if (source == destination && source_offset < destination_offset + size &&
        destination_offset < source_offset + size) {
        gl_error(ctx, GL_INVALID_VALUE, "the two ranges overlap");
    } else if (size > 0) {
        gl_buffer_note_device_write(destination);
        st_copy_buffer(ctx, destination->resource, destination_offset, source->resource, source_offset, size);
    }
}

static const gl_buffer *lookup_invalidated(gl_context *ctx, GLuint name)
{
    const gl_buffer *buffer = gl_object_find(ctx, &gl_buffer_class, name);
    if (!buffer)
        gl_error(ctx, GL_INVALID_VALUE, "buffer %u does not exist", name);
    return buffer;
}

/* Keeping the bytes is one of the things that invalidating them may do. */
void gl_invalidate_buffer_data(gl_context *ctx, GLuint name)
{
    check_unmapped(ctx, lookup_invalidated(ctx, name));
}

void gl_invalidate_buffer_sub_data(gl_context *ctx, GLuint name, GLintptr offset, GLsizeiptr size)
{
    gl_check_usable_range(ctx, lookup_invalidated(ctx, name), offset, size);
}

static GLenum access_enum(const gl_context *ctx, GLbitfield access)
{
    if (gl_is_es(ctx) || (access & READ_WRITE_BITS) == GL_MAP_WRITE_BIT)
        return GL_WRITE_ONLY;
    return (access & READ_WRITE_BITS) == GL_MAP_READ_BIT ? GL_READ_ONLY : GL_READ_WRITE;
}

void gl_buffer_get_parameter(gl_context *ctx, const gl_buffer *buffer, GLenum name, GLenum type, void *result)
{
    if (!buffer)
        return;
    const gl_named_integer parameters[] = {
        {GL_BUFFER_SIZE, buffer->size},
        {GL_BUFFER_USAGE, buffer->usage},
        {GL_BUFFER_ACCESS, access_enum(ctx, buffer->access)},
        {GL_BUFFER_MAPPED, buffer->access != 0},
        {GL_BUFFER_ACCESS_FLAGS, buffer->access},
        {GL_BUFFER_MAP_OFFSET, buffer->mapping.box.x},
        {GL_BUFFER_MAP_LENGTH, buffer->mapping.box.width},
        {GL_BUFFER_IMMUTABLE_STORAGE, buffer->is_immutable},
        {GL_BUFFER_STORAGE_FLAGS, buffer->storage_flags},
    };
    gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), name, type, result);
}
