/* A program's mappings of buffers (GL 4.6, 6.3). Every mapping is coherent, so flushing one only checks its range. */
#include "gl/buffer/storage.h"
#include "gl/context.h"

#define INVALIDATE_BITS (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT)
#define LASTING_BITS (GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT)
/* A mapping may have only those of these that the storage has. */
#define GRANTED_BITS (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | LASTING_BITS)
#define ACCESS_BITS (GRANTED_BITS | INVALIDATE_BITS | GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_UNSYNCHRONIZED_BIT)

static uint32_t map_flags(GLbitfield access, bool is_whole)
{
    bool discards_all = access & GL_MAP_INVALIDATE_BUFFER_BIT || (access & GL_MAP_INVALIDATE_RANGE_BIT && is_whole);
    uint32_t flags = (access & GL_MAP_READ_BIT ? PIPE_MAP_READ : 0) | (access & GL_MAP_WRITE_BIT ? PIPE_MAP_WRITE : 0);
    if (discards_all)
        return flags | PIPE_MAP_DISCARD_ALL;
    return flags | (access & GL_MAP_INVALIDATE_RANGE_BIT ? PIPE_MAP_DISCARD_BOX : 0) |
           (access & GL_MAP_UNSYNCHRONIZED_BIT ? PIPE_MAP_UNSYNCHRONIZED : 0);
}

static const char *find_mapping_fault(const gl_buffer *buffer, GLsizeiptr size, GLbitfield access)
{
    if (buffer->access)
        return "the buffer is already mapped";
    if (size == 0)
        return "there are no bytes to map";
    if (!(access & (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT)))
        return "a mapping must be for reading or writing";
    if (access & GL_MAP_READ_BIT && access & (INVALIDATE_BITS | GL_MAP_UNSYNCHRONIZED_BIT))
        return "a mapping for reading can neither invalidate nor be unsynchronised";
    if (access & GL_MAP_FLUSH_EXPLICIT_BIT && !(access & GL_MAP_WRITE_BIT))
        return "only a mapping for writing can be flushed";
    if (access & GRANTED_BITS & ~buffer->storage_flags)
        return "the buffer's storage flags do not allow this access";
    return NULL;
}

void *gl_buffer_map_range(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    if (!buffer || !gl_check_byte_range(ctx, offset, size, buffer->size))
        return NULL;
    if (access & ~ACCESS_BITS || (access & LASTING_BITS && !gl_knows_enum(ctx, GL_BUFFER_STORAGE_FLAGS))) {
        gl_error(ctx, GL_INVALID_VALUE, "the access 0x%X has unknown bits", access);
        return NULL;
    }
    const char *fault = find_mapping_fault(buffer, size, access);
    if (fault) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
        return NULL;
    }

    pipe_mapping *mapping = &buffer->mapping;
    if (!gl_buffer_map(ctx, buffer, offset, size, map_flags(access, size == buffer->size), mapping)) {
        *mapping = (pipe_mapping){0};
        return NULL;
    }
    buffer->access = access;
    if (gl_buffer_is_busy(buffer))
        atomic_fetch_add(&ctx->shared->busy_buffer_count, 1);
    return mapping->data;
}

void *gl_buffer_map_whole(gl_context *ctx, gl_buffer *buffer, GLenum access)
{
    static const GLbitfield bits[] = {GL_MAP_READ_BIT, GL_MAP_WRITE_BIT, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT};
    if (access < GL_READ_ONLY || access > GL_READ_WRITE || (gl_is_es(ctx) && access != GL_WRITE_ONLY)) {
        gl_error_enum(ctx, access, "a kind of access");
        return NULL;
    }
    return buffer ? gl_buffer_map_range(ctx, buffer, 0, buffer->size, bits[access - GL_READ_ONLY]) : NULL;
}

void gl_buffer_flush_range(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size)
{
    if (!buffer || !gl_check_byte_range(ctx, offset, size, PTRDIFF_MAX))
        return;
    if (!(buffer->access & GL_MAP_FLUSH_EXPLICIT_BIT))
        gl_error(ctx, GL_INVALID_OPERATION, "the buffer is not mapped with GL_MAP_FLUSH_EXPLICIT_BIT");
    else
        gl_check_byte_range(ctx, offset, size, buffer->mapping.box.width);
}

void gl_buffer_drop_mapping(gl_context *ctx, gl_buffer *buffer)
{
    if (!buffer->access)
        return;
    if (gl_buffer_is_busy(buffer))
        atomic_fetch_sub(&ctx->shared->busy_buffer_count, 1);
    gl_buffer_unmap(ctx, &buffer->mapping);
    buffer->mapping = (pipe_mapping){0};
    buffer->access = 0;
}

GLboolean gl_buffer_end_mapping(gl_context *ctx, gl_buffer *buffer)
{
    if (!buffer)
        return GL_FALSE;
    if (!buffer->access) {
        gl_error(ctx, GL_INVALID_OPERATION, "buffer %u is not mapped", buffer->object.name);
        return GL_FALSE;
    }
    gl_buffer_drop_mapping(ctx, buffer);
    return GL_TRUE;
}

void gl_buffer_get_pointer(gl_context *ctx, const gl_buffer *buffer, GLenum name, void **result)
{
    if (name != GL_BUFFER_MAP_POINTER)
        gl_error_enum(ctx, name, "GL_BUFFER_MAP_POINTER");
    else if (buffer && result)
        *result = buffer->mapping.data;
}
