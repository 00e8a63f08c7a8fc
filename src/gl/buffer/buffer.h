/* Buffer objects and their binding points. Contexts share them. */
#pragma once

#include "gl/dirty.h"
#include "gl/limits.h"
#include "gl/object.h"
#include "pipe/context.h"

typedef struct gl_buffer {
    gl_object object;
    /* NULL while the size is 0. glBufferData may replace it. */
    pipe_resource *resource;
    GLsizeiptr size;
    /* Nothing has written to the bytes from here on since they became undefined, so no pending work needs them. */
    GLsizeiptr written_end;
    /* All bytes have become undefined, but pending work may need them. The next write discards them. */
    bool is_orphaned;
    /* The device may write to it at any time, so the two members above say nothing. */
    bool is_written_by_device;
    GLenum usage;
    GLbitfield storage_flags;
    bool is_immutable;
    /* The bindless handles of textures that show it. While there are any, its storage may not be replaced. */
    atomic_uint handle_count;
    /* The state groups that must be translated again when the resource is replaced. Whoever binds it adds theirs. */
    gl_dirty users;
    /* The program's mapping. `access` is 0 while there is none. */
    GLbitfield access;
    pipe_mapping mapping;
} gl_buffer;

extern const gl_object_class gl_buffer_class;

/* The element array's binding is part of the vertex array object. */
typedef enum gl_buffer_target {
    BUFFER_ARRAY,
    BUFFER_PIXEL_PACK,
    BUFFER_PIXEL_UNPACK,
    BUFFER_COPY_READ,
    BUFFER_COPY_WRITE,
    BUFFER_UNIFORM,
    BUFFER_TEXTURE,
    BUFFER_TRANSFORM_FEEDBACK,
    BUFFER_DRAW_INDIRECT,
    BUFFER_PARAMETER,
    BUFFER_QUERY,
    BUFFER_SHADER_STORAGE,
    BUFFER_ATOMIC_COUNTER,
    BUFFER_DISPATCH_INDIRECT,
    BUFFER_TARGET_COUNT,
} gl_buffer_target;

/* An indexed binding point. */
typedef struct gl_buffer_binding {
    gl_buffer *buffer;
    GLintptr offset;
    /* 0 reaches to the buffer's end, wherever that is when it is used. */
    GLsizeiptr size;
} gl_buffer_binding;

typedef struct gl_buffer_state {
    gl_buffer *bound[BUFFER_TARGET_COUNT];
    gl_buffer_binding uniform[MAX_UNIFORM_BUFFER_BINDINGS];
    gl_buffer_binding storage[MAX_STORAGE_BUFFER_BINDINGS];
    gl_buffer_binding atomic_counter[MAX_ATOMIC_COUNTER_BUFFER_BINDINGS];
} gl_buffer_state;

void gl_buffers_free(gl_context *ctx);

/* Whether the program has it mapped in a way that forbids GL to use it. Takes NULL too. */
static inline bool gl_buffer_is_busy(const gl_buffer *buffer)
{
    return buffer && buffer->access && !(buffer->access & GL_MAP_PERSISTENT_BIT);
}

/* To be called before the device first writes to a buffer, or when it is bound where shaders may. */
static inline void gl_buffer_note_device_write(gl_buffer *buffer)
{
    buffer->is_written_by_device = true;
}

/* The part of a binding that lies within its buffer. It has no resource when that is nothing. */
pipe_buffer_range gl_buffer_binding_range(const gl_buffer_binding *binding);

/*
 * Maps a range for Eka's own use, with pipe_map_flags, and returns its first byte. The range is not empty and lies
 * within the buffer. NULL comes with GL_OUT_OF_MEMORY. The caller keeps `mapping` until it unmaps.
 */
void *gl_buffer_map(gl_context *ctx, gl_buffer *buffer, size_t offset, size_t size, uint32_t flags,
                    pipe_mapping *mapping);
void gl_buffer_unmap(gl_context *ctx, pipe_mapping *mapping);
