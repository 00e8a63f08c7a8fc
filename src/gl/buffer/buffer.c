/* Buffer objects and their binding points (GL 4.6, 6.1). */
#include "gl/buffer/commands.h"
#include "gl/buffer/storage.h"
#include "gl/context.h"

static void init_buffer(UNUSED gl_context *ctx, gl_object *object)
{
    ((gl_buffer *)object)->usage = GL_STATIC_DRAW;
}

static void unbind_from(gl_context *ctx, gl_buffer_binding *bindings, unsigned count, const gl_buffer *buffer)
{
    for (unsigned i = 0; i < count; i++) {
        if (bindings[i].buffer && (!buffer || bindings[i].buffer == buffer)) {
            gl_object_release(ctx, bindings[i].buffer);
            bindings[i] = (gl_buffer_binding){0};
            ctx->dirty |= DIRTY_UNIFORM_BUFFERS;
        }
    }
}

static void unbind_buffer(gl_context *ctx, gl_object *object)
{
    gl_buffer *buffer = (gl_buffer *)object;
    gl_buffer_drop_mapping(ctx, buffer);
    for (unsigned i = 0; i < BUFFER_TARGET_COUNT; i++) {
        if (ctx->buffers.bound[i] == buffer)
            gl_object_assign(ctx, &ctx->buffers.bound[i], NULL);
    }
    unbind_from(ctx, ctx->buffers.uniform, MAX_UNIFORM_BUFFER_BINDINGS, buffer);
    unbind_from(ctx, ctx->transform_feedback.bound->bindings, MAX_FEEDBACK_BUFFERS, buffer);
    gl_arrays_unbind_buffer(ctx, buffer);
}

static void destroy_buffer(gl_context *ctx, gl_object *object)
{
    gl_buffer *buffer = (gl_buffer *)object;
    gl_buffer_drop_mapping(ctx, buffer);
    pipe_resource_release(buffer->resource);
}

const gl_object_class gl_buffer_class = {
    .noun = "buffer",
    .identifier = GL_BUFFER,
    .names = NAMES_BUFFER,
    .size = sizeof(gl_buffer),
    .init = init_buffer,
    .unbind = unbind_buffer,
    .destroy = destroy_buffer,
};

void gl_buffers_free(gl_context *ctx)
{
    for (unsigned i = 0; i < BUFFER_TARGET_COUNT; i++)
        gl_object_release(ctx, ctx->buffers.bound[i]);
    unbind_from(ctx, ctx->buffers.uniform, MAX_UNIFORM_BUFFER_BINDINGS, NULL);
}

static gl_buffer **find_binding_point(gl_context *ctx, GLenum target)
{
    static const GLenum targets[BUFFER_TARGET_COUNT] = {
        [BUFFER_ARRAY] = GL_ARRAY_BUFFER,
        [BUFFER_PIXEL_PACK] = GL_PIXEL_PACK_BUFFER,
        [BUFFER_PIXEL_UNPACK] = GL_PIXEL_UNPACK_BUFFER,
        [BUFFER_COPY_READ] = GL_COPY_READ_BUFFER,
        [BUFFER_COPY_WRITE] = GL_COPY_WRITE_BUFFER,
        [BUFFER_UNIFORM] = GL_UNIFORM_BUFFER,
        [BUFFER_TEXTURE] = GL_TEXTURE_BUFFER,
        [BUFFER_TRANSFORM_FEEDBACK] = GL_TRANSFORM_FEEDBACK_BUFFER,
        [BUFFER_DRAW_INDIRECT] = GL_DRAW_INDIRECT_BUFFER,
    };
    if (target == GL_ELEMENT_ARRAY_BUFFER)
        return &ctx->arrays.bound->element_buffer;
    for (unsigned i = 0; i < BUFFER_TARGET_COUNT; i++) {
        if (targets[i] == target && gl_knows_enum(ctx, target))
            return &ctx->buffers.bound[i];
    }
    gl_error_enum(ctx, target, "a buffer target");
    return NULL;
}

gl_buffer *gl_buffer_of_target(gl_context *ctx, GLenum target)
{
    gl_buffer **point = find_binding_point(ctx, target);
    if (point && !*point)
        gl_error(ctx, GL_INVALID_OPERATION, "no buffer is bound to the target 0x%04X", target);
    return point ? *point : NULL;
}

/* The name 0 gives NULL. False comes with an error. */
static bool find_for_binding(gl_context *ctx, GLuint name, gl_buffer **buffer)
{
    *buffer = name ? gl_object_find_or_create(ctx, &gl_buffer_class, name, ctx->api == GL_API_CORE) : NULL;
    return *buffer || !name;
}

void gl_bind_buffer(gl_context *ctx, GLenum target, GLuint name)
{
    gl_buffer **point = find_binding_point(ctx, target);
    gl_buffer *buffer;
    if (point && find_for_binding(ctx, name, &buffer))
        gl_object_assign(ctx, point, buffer);
}

/* The bindings of a target that has indices. */
typedef struct indexed_target {
    gl_buffer_target general;
    gl_buffer_binding *bindings;
    unsigned count;
    unsigned offset_alignment;
    unsigned size_alignment;
    gl_dirty dirty;
} indexed_target;

static bool find_indexed_target(gl_context *ctx, GLenum target, indexed_target *found)
{
    if (target == GL_UNIFORM_BUFFER && gl_knows_enum(ctx, target)) {
        *found = (indexed_target){.general = BUFFER_UNIFORM,
                                  .bindings = ctx->buffers.uniform,
                                  .count = MAX_UNIFORM_BUFFER_BINDINGS,
                                  .offset_alignment = UNIFORM_BUFFER_ALIGNMENT,
                                  .size_alignment = 1,
                                  .dirty = DIRTY_UNIFORM_BUFFERS};
        return true;
    }
    if (target != GL_TRANSFORM_FEEDBACK_BUFFER || !gl_knows_enum(ctx, target)) {
        gl_error_enum(ctx, target, "an indexed buffer target");
        return false;
    }
    if (ctx->transform_feedback.bound->is_active) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is active");
        return false;
    }
    *found = (indexed_target){.general = BUFFER_TRANSFORM_FEEDBACK,
                              .bindings = ctx->transform_feedback.bound->bindings,
                              .count = MAX_FEEDBACK_BUFFERS,
                              .offset_alignment = sizeof(uint32_t),
                              .size_alignment = sizeof(uint32_t)};
    return true;
}

/* A size of 0 reaches to the buffer's end. */
static void bind_indexed(gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    indexed_target found;
    if (!find_indexed_target(ctx, target, &found) || !gl_check_index(ctx, index, found.count, "binding point"))
        return;
    if (name && (offset < 0 || offset & (found.offset_alignment - 1) || size & (found.size_alignment - 1))) {
        gl_error(ctx, GL_INVALID_VALUE, "the offset must be a multiple of %u from 0 up, and the size a multiple of %u",
                 found.offset_alignment, found.size_alignment);
        return;
    }
    gl_buffer *buffer;
    if (!find_for_binding(ctx, name, &buffer))
        return;

    gl_buffer_binding *binding = &found.bindings[index];
    gl_object_assign(ctx, &ctx->buffers.bound[found.general], buffer);
    gl_object_assign(ctx, &binding->buffer, buffer);
    binding->offset = buffer ? offset : 0;
    binding->size = buffer ? size : 0;
    ctx->dirty |= found.dirty;
}

void gl_bind_buffer_base(gl_context *ctx, GLenum target, GLuint index, GLuint name)
{
    bind_indexed(ctx, target, index, name, 0, 0);
}

void gl_bind_buffer_offset_ext(gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset)
{
    if (target != GL_TRANSFORM_FEEDBACK_BUFFER)
        gl_error_enum(ctx, target, "GL_TRANSFORM_FEEDBACK_BUFFER");
    else
        bind_indexed(ctx, target, index, name, offset, 0);
}

void gl_bind_buffer_range(gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    if (name && size <= 0)
        gl_error(ctx, GL_INVALID_VALUE, "the size must be above 0");
    else
        bind_indexed(ctx, target, index, name, offset, size);
}

pipe_buffer_range gl_buffer_binding_range(const gl_buffer_binding *binding)
{
    const gl_buffer *buffer = binding->buffer;
    if (!buffer || binding->offset >= buffer->size)
        return (pipe_buffer_range){0};
    GLsizeiptr rest = buffer->size - binding->offset;
    return (pipe_buffer_range){
        .buffer = buffer->resource,
        .offset = binding->offset,
        .size = binding->size ? MIN(binding->size, rest) : rest,
    };
}
