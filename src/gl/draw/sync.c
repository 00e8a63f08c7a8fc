/* GL 4.6, 4.1. */
#include "gl/draw/sync.h"

#include "gl/draw/commands.h"
#include "gl/state/lookup.h"
#include "gl/state_tracker/state_tracker.h"

typedef struct gl_sync {
    gl_object object;
    pipe_fence *fence;
} gl_sync;

static void destroy_sync(gl_context *ctx, gl_object *object)
{
    gl_sync *sync = (gl_sync *)object;
    if (sync->fence)
        ctx->screen->destroy_fence(ctx->screen, sync->fence);
}

static const gl_object_class sync_class = {
    .noun = "sync object",
    .names = NAMES_SYNC,
    .size = sizeof(gl_sync),
    .destroy = destroy_sync,
};

static gl_object *find_sync(gl_context *ctx, const void *handle)
{
    return (uintptr_t)handle <= UINT32_MAX ? gl_object_find(ctx, &sync_class, (uintptr_t)handle) : NULL;
}

static void refuse_handle(gl_context *ctx, const void *handle)
{
    gl_error(ctx, GL_INVALID_VALUE, "%p is not a sync object", handle);
}

gl_object *gl_sync_lookup(gl_context *ctx, const void *handle)
{
    gl_object *object = find_sync(ctx, handle);
    if (!object)
        refuse_handle(ctx, handle);
    return object;
}

/*
 * One thread may delete a sync object while another waits for it (GL 4.6, 4.1). So deleting one, and finding one to
 * take a reference, exclude each other. NULL comes with GL_INVALID_VALUE.
 */
static gl_object *acquire_sync(gl_context *ctx, GLsync handle)
{
    pthread_mutex_lock(&ctx->shared->lock);
    gl_object *object = gl_object_acquire(find_sync(ctx, handle));
    pthread_mutex_unlock(&ctx->shared->lock);
    if (!object)
        refuse_handle(ctx, handle);
    return object;
}

GLsync gl_fence_sync(gl_context *ctx, GLenum condition, GLbitfield flags)
{
    if (condition != GL_SYNC_GPU_COMMANDS_COMPLETE) {
        gl_error_enum(ctx, condition, "GL_SYNC_GPU_COMMANDS_COMPLETE");
        return NULL;
    }
    if (flags != 0) {
        gl_error(ctx, GL_INVALID_VALUE, "the flags must be 0");
        return NULL;
    }
    GLuint name = 0;
    gl_objects_generate(ctx, &sync_class, 1, &name);
    gl_sync *sync = name ? gl_object_create(ctx, &sync_class, name) : NULL;
    if (!sync) {
        gl_objects_delete(ctx, &sync_class, 1, &name);
        return NULL;
    }

    st_flush(ctx, &sync->fence);
    /* Without memory for a fence, the object is born signalled. */
    if (!sync->fence)
        st_finish(ctx);
    /* A reserved name has its slot, so this cannot fail. */
    gl_names_insert(ctx->names[NAMES_SYNC], name, &sync->object);
    return (GLsync)(uintptr_t)name;
}

GLboolean gl_is_sync(gl_context *ctx, GLsync handle)
{
    return find_sync(ctx, handle) != NULL;
}

void gl_delete_sync(gl_context *ctx, GLsync handle)
{
    gl_object *object = handle ? acquire_sync(ctx, handle) : NULL;
    if (!object)
        return;
    pthread_mutex_lock(&ctx->shared->lock);
    gl_objects_delete(ctx, &sync_class, 1, &object->name);
    pthread_mutex_unlock(&ctx->shared->lock);
    gl_object_release(ctx, object);
}

static bool wait_for(gl_context *ctx, const gl_object *object, uint64_t timeout)
{
    const gl_sync *sync = (const gl_sync *)object;
    return !sync->fence || ctx->screen->wait_fence(ctx->screen, sync->fence, timeout);
}

GLenum gl_client_wait_sync(gl_context *ctx, GLsync handle, GLbitfield flags, GLuint64 timeout)
{
    if (flags & ~GL_SYNC_FLUSH_COMMANDS_BIT) {
        gl_error(ctx, GL_INVALID_VALUE, "the flags 0x%X have unknown bits", flags);
        return GL_WAIT_FAILED;
    }
    gl_object *object = acquire_sync(ctx, handle);
    if (!object)
        return GL_WAIT_FAILED;
    GLenum result = GL_ALREADY_SIGNALED;
    if (!wait_for(ctx, object, 0))
        result = timeout > 0 && wait_for(ctx, object, timeout) ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
    gl_object_release(ctx, object);
    return result;
}

/* The fence's work was flushed, and the pipe puts flushed work before what any context records later. */
void gl_wait_sync(gl_context *ctx, GLsync handle, GLbitfield flags, GLuint64 timeout)
{
    if (gl_sync_lookup(ctx, handle) && (flags != 0 || timeout != GL_TIMEOUT_IGNORED))
        gl_error(ctx, GL_INVALID_VALUE, "the flags must be 0, and the timeout GL_TIMEOUT_IGNORED");
}

void gl_get_synciv(gl_context *ctx, GLsync handle, GLenum name, GLsizei capacity, GLsizei *length, GLint *result)
{
    gl_object *object = gl_check_not_negative(ctx, capacity, "the buffer's size") ? acquire_sync(ctx, handle) : NULL;
    if (!object)
        return;
    const gl_named_integer parameters[] = {
        {GL_OBJECT_TYPE, GL_SYNC_FENCE},
        {GL_SYNC_CONDITION, GL_SYNC_GPU_COMMANDS_COMPLETE},
        {GL_SYNC_FLAGS, 0},
        {GL_SYNC_STATUS, wait_for(ctx, object, 0) ? GL_SIGNALED : GL_UNSIGNALED},
    };
    gl_object_release(ctx, object);
    if (gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), name, GL_INT, capacity ? result : NULL) && length)
        *length = MIN(capacity, 1);
}
