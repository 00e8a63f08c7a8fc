/* Fences (EGL 1.5, 3.8.1). */
#include <stdlib.h>

#include "winsys/egl/egl.h"

/* A thread that waits for one is an owner, so another may destroy it meanwhile. */
typedef struct egl_sync {
    egl_handle handle;
    refcount references;
    pipe_screen *screen;
    pipe_fence *fence;
} egl_sync;

static void release_sync(void *object)
{
    egl_sync *sync = object;
    if (!refcount_release(&sync->references))
        return;
    sync->screen->destroy_fence(sync->screen, sync->fence);
    free(sync);
}

static EGLSync create_sync(EGLDisplay handle, EGLenum type, egl_attributes attributes, EGLint bad_type_error)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(handle);
    if (!display)
        return EGL_NO_SYNC;

    EGLAttrib name;
    EGLAttrib value;
    const egl_context *context = context_current(WINSYS_EGL);
    if (type != EGL_SYNC_FENCE)
        return egl_no_object(bad_type_error);
    if (egl_next_attribute(&attributes, &name, &value))
        return egl_no_object(EGL_BAD_ATTRIBUTE);
    if (!context || context->display != display)
        return egl_no_object(EGL_BAD_MATCH);

    egl_sync *sync = calloc(1, sizeof(*sync));
    if (sync)
        gl_context_flush(context->base.gl, &sync->fence);
    if (!sync || !sync->fence) {
        free(sync);
        return egl_no_object(EGL_BAD_ALLOC);
    }
    sync->screen = display->screen;
    refcount_init(&sync->references);
    return egl_add_object(display, &sync->handle, EGL_OBJECT_SYNC, sync, release_sync);
}

EGLSync eglCreateSync(EGLDisplay display, EGLenum type, const EGLAttrib *attributes)
{
    return create_sync(display, type, (egl_attributes){.wide = attributes}, EGL_BAD_PARAMETER);
}

EGLSyncKHR eglCreateSyncKHR(EGLDisplay display, EGLenum type, const EGLint *attributes)
{
    return create_sync(display, type, (egl_attributes){.narrow = attributes}, EGL_BAD_ATTRIBUTE);
}

EGLBoolean eglDestroySync(EGLDisplay display, EGLSync sync)
{
    return egl_destroy_object(display, EGL_OBJECT_SYNC, sync);
}

static egl_sync *acquire_sync(EGLDisplay display, EGLSync handle)
{
    WINSYS_LOCK_SCOPE();
    egl_sync *sync = egl_find_object(egl_find_display(display), EGL_OBJECT_SYNC, handle);
    if (sync)
        refcount_acquire(&sync->references);
    return sync;
}

/* A fence was flushed when it was made, so EGL_SYNC_FLUSH_COMMANDS_BIT has nothing left to do. */
EGLint eglClientWaitSync(EGLDisplay display, EGLSync handle, UNUSED EGLint flags, EGLTime timeout)
{
    egl_sync *sync = acquire_sync(display, handle);
    if (!sync)
        return EGL_FALSE;

    bool signalled = sync->screen->wait_fence(sync->screen, sync->fence, timeout);
    release_sync(sync);
    egl_result(EGL_SUCCESS);
    return signalled ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

/* Drivers order a context's work after all that other contexts flushed, so there is nothing to wait for. */
EGLBoolean eglWaitSync(EGLDisplay display, EGLSync handle, EGLint flags)
{
    WINSYS_LOCK_SCOPE();
    if (!egl_find_object(egl_find_display(display), EGL_OBJECT_SYNC, handle))
        return EGL_FALSE;
    if (flags)
        return egl_result(EGL_BAD_PARAMETER);
    return egl_result(context_current(WINSYS_EGL) ? EGL_SUCCESS : EGL_BAD_MATCH);
}

EGLBoolean eglGetSyncAttribKHR(EGLDisplay display, EGLSyncKHR handle, EGLint attribute, EGLint *value)
{
    EGLint status = eglClientWaitSync(display, handle, 0, 0);
    if (!status)
        return EGL_FALSE;
    if (!value)
        return egl_result(EGL_BAD_PARAMETER);

    const int values[][2] = {
        {EGL_SYNC_TYPE, EGL_SYNC_FENCE},
        {EGL_SYNC_STATUS, status == EGL_CONDITION_SATISFIED ? EGL_SIGNALED : EGL_UNSIGNALED},
        {EGL_SYNC_CONDITION, EGL_SYNC_PRIOR_COMMANDS_COMPLETE},
    };
    return egl_result(config_find_value(values, ARRAY_SIZE(values), attribute, value) ? EGL_SUCCESS
                                                                                      : EGL_BAD_ATTRIBUTE);
}

EGLBoolean eglGetSyncAttrib(EGLDisplay display, EGLSync handle, EGLint attribute, EGLAttrib *value)
{
    EGLint narrow = 0;
    if (!eglGetSyncAttribKHR(display, handle, attribute, value ? &narrow : NULL))
        return EGL_FALSE;
    *value = narrow;
    return EGL_TRUE;
}
