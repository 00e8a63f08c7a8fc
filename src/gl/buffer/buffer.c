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
            ctx->dirty |= DIRTY_UNIFORM_BUFFERS | DIRTY_STORAGE_BUFFERS;
        }
    }
}

/* NULL stands for every buffer. */
static void unbind_from_shaders(gl_context *ctx, const gl_buffer *buffer)
{
    unbind_from(ctx, ctx->buffers.uniform, MAX_UNIFORM_BUFFER_BINDINGS, buffer);
    unbind_from(ctx, ctx->buffers.storage, MAX_STORAGE_BUFFER_BINDINGS, buffer);
    unbind_from(ctx, ctx->buffers.atomic_counter, MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, buffer);
}

static void unbind_buffer(gl_context *ctx, gl_object *object)
{
    gl_buffer *buffer = (gl_buffer *)object;
    gl_buffer_drop_mapping(ctx, buffer);
    for (unsigned i = 0; i < BUFFER_TARGET_COUNT; i++) {
        if (ctx->buffers.bound[i] == buffer)
            gl_object_assign(ctx, &ctx->buffers.bound[i], NULL);
    }
    unbind_from_shaders(ctx, buffer);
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
    unbind_from_shaders(ctx, NULL);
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
        [BUFFER_PARAMETER] = GL_PARAMETER_BUFFER,
        [BUFFER_QUERY] = GL_QUERY_BUFFER,
        [BUFFER_SHADER_STORAGE] = GL_SHADER_STORAGE_BUFFER,
        [BUFFER_ATOMIC_COUNTER] = GL_ATOMIC_COUNTER_BUFFER,
        [BUFFER_DISPATCH_INDIRECT] = GL_DISPATCH_INDIRECT_BUFFER,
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

gl_buffer *gl_buffer_of_target(gl_context *ctx, GLenum target, GLenum error_if_none)
{
    gl_buffer **point = find_binding_point(ctx, target);
    if (point && !*point)
        gl_error(ctx, error_if_none, "no buffer is bound to the target 0x%04X", target);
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

static bool find_feedback_target(gl_context *ctx, gl_transform_feedback *feedback, indexed_target *found)
{
    if (feedback->is_active) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is active");
        return false;
    }
    *found = (indexed_target){.general = BUFFER_TRANSFORM_FEEDBACK,
                              .bindings = feedback->bindings,
                              .count = MAX_FEEDBACK_BUFFERS,
                              .offset_alignment = sizeof(uint32_t),
                              .size_alignment = sizeof(uint32_t)};
    return true;
}

static bool find_indexed_target(gl_context *ctx, GLenum target, indexed_target *found)
{
    switch (gl_knows_enum(ctx, target) ? target : GL_NONE) {
    case GL_UNIFORM_BUFFER:
        *found = (indexed_target){.general = BUFFER_UNIFORM,
                                  .bindings = ctx->buffers.uniform,
                                  .count = MAX_UNIFORM_BUFFER_BINDINGS,
                                  .offset_alignment = ctx->caps->buffer_alignment,
                                  .size_alignment = 1,
                                  .dirty = DIRTY_UNIFORM_BUFFERS};
        return true;
    case GL_SHADER_STORAGE_BUFFER:
        *found = (indexed_target){.general = BUFFER_SHADER_STORAGE,
                                  .bindings = ctx->buffers.storage,
                                  .count = MAX_STORAGE_BUFFER_BINDINGS,
                                  .offset_alignment = ctx->caps->buffer_alignment,
                                  .size_alignment = 1,
                                  .dirty = DIRTY_STORAGE_BUFFERS};
        return true;
    case GL_ATOMIC_COUNTER_BUFFER:
        *found = (indexed_target){.general = BUFFER_ATOMIC_COUNTER,
                                  .bindings = ctx->buffers.atomic_counter,
                                  .count = MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
                                  .offset_alignment = sizeof(uint32_t),
                                  .size_alignment = 1,
                                  .dirty = DIRTY_STORAGE_BUFFERS};
        return true;
    case GL_TRANSFORM_FEEDBACK_BUFFER:
        return find_feedback_target(ctx, ctx->transform_feedback.bound, found);
    default:
        gl_error_enum(ctx, target, "an indexed buffer target");
        return false;
    }
}

static bool check_alignment(gl_context *ctx, const indexed_target *target, GLintptr offset, GLsizeiptr size)
{
    if (offset >= 0 && !(offset & (target->offset_alignment - 1)) && !(size & (target->size_alignment - 1)))
        return true;
    gl_error(ctx, GL_INVALID_VALUE, "the offset must be a multiple of %u from 0 up, and the size a multiple of %u",
             target->offset_alignment, target->size_alignment);
    return false;
}

static bool check_positive_size(gl_context *ctx, GLsizeiptr size)
{
    if (size <= 0)
        gl_error(ctx, GL_INVALID_VALUE, "the size must be above 0");
    return size > 0;
}

/* A size of 0 reaches to the buffer's end. */
static void set_binding(gl_context *ctx, const indexed_target *target, GLuint index, gl_buffer_binding value)
{
    gl_buffer_binding *binding = &target->bindings[index];
    gl_object_assign(ctx, &binding->buffer, value.buffer);
    *binding = value.buffer ? value : (gl_buffer_binding){0};
    if (value.buffer && target->general != BUFFER_UNIFORM)
        gl_buffer_note_device_write(value.buffer);
    ctx->dirty |= target->dirty;
}

static void bind_indexed(gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    indexed_target found;
    gl_buffer *buffer;
    /* ARB_shader_storage_buffer_object makes no exception for unbinding. */
    bool must_be_aligned = name || target == GL_SHADER_STORAGE_BUFFER;
    if (!find_indexed_target(ctx, target, &found) || !gl_check_index(ctx, index, found.count, "binding point") ||
        (must_be_aligned && !check_alignment(ctx, &found, offset, size)) || !find_for_binding(ctx, name, &buffer))
        return;
    gl_object_assign(ctx, &ctx->buffers.bound[found.general], buffer);
    set_binding(ctx, &found, index, (gl_buffer_binding){.buffer = buffer, .offset = offset, .size = size});
}

/* Binds an existing buffer or none, and leaves the general binding point alone. `size` is NULL for all of it. */
static void bind_existing(gl_context *ctx, const indexed_target *target, GLuint index, GLuint name, GLintptr offset,
                          const GLsizeiptr *size)
{
    gl_buffer_binding value = {.offset = offset, .size = size ? *size : 0};
    if (name) {
        value.buffer = gl_object_lookup(ctx, &gl_buffer_class, name);
        if (!value.buffer || (size && !check_positive_size(ctx, *size)) ||
            !check_alignment(ctx, target, offset, value.size))
            return;
    }
    set_binding(ctx, target, index, value);
}

/* A bad entry raises its error, and the others are still bound (GL 4.6, 2.3.1). */
void gl_bind_buffers_range(gl_context *ctx, GLenum target, GLuint first, GLsizei count, const GLuint *names,
                           const GLintptr *offsets, const GLsizeiptr *sizes)
{
    indexed_target found;
    if (!find_indexed_target(ctx, target, &found) || !gl_check_binding_run(ctx, first, count, found.count))
        return;
    for (GLsizei i = 0; i < count; i++) {
        bool has_range = names && offsets && sizes;
        bind_existing(ctx, &found, first + i, names ? names[i] : 0, has_range ? offsets[i] : 0,
                      has_range ? &sizes[i] : NULL);
    }
}

void gl_bind_feedback_buffer(gl_context *ctx, gl_transform_feedback *feedback, GLuint index, GLuint name,
                             GLintptr offset, const GLsizeiptr *size)
{
    indexed_target found;
    if (!feedback || !find_feedback_target(ctx, feedback, &found) ||
        !gl_check_index(ctx, index, found.count, "binding point"))
        return;
    if (name && !gl_object_find(ctx, &gl_buffer_class, name))
        gl_error(ctx, GL_INVALID_VALUE, "buffer %u does not exist", name);
    else
        bind_existing(ctx, &found, index, name, offset, size);
}

bool gl_check_binding_run(gl_context *ctx, GLuint first, GLsizei count, unsigned limit)
{
    if (!gl_check_not_negative(ctx, count, "the count"))
        return false;
    if ((uint64_t)first + count <= limit)
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "%d bindings from %u on reach beyond the %u that there are", count, first,
             limit);
    return false;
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
    if (!name || check_positive_size(ctx, size))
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
