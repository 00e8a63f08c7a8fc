/* A thread's EGL state, and the calls that act on it alone. */
#include "winsys/egl/egl.h"

static _Thread_local EGLint last_error = EGL_SUCCESS;
static _Thread_local EGLenum bound_api = EGL_OPENGL_ES_API;

EGLBoolean egl_result(EGLint error)
{
    last_error = error;
    return error == EGL_SUCCESS;
}

void *egl_no_object(EGLint error)
{
    last_error = error;
    return NULL;
}

EGLenum egl_bound_api(void)
{
    return bound_api;
}

EGLint eglGetError(void)
{
    EGLint error = last_error;
    last_error = EGL_SUCCESS;
    return error;
}

EGLBoolean eglBindAPI(EGLenum api)
{
    if (api != EGL_OPENGL_API && api != EGL_OPENGL_ES_API)
        return egl_result(EGL_BAD_PARAMETER);
    bound_api = api;
    return egl_result(EGL_SUCCESS);
}

EGLenum eglQueryAPI(void)
{
    egl_result(EGL_SUCCESS);
    return bound_api;
}

EGLBoolean eglReleaseThread(void)
{
    WINSYS_LOCK_SCOPE();
    if (context_current(WINSYS_EGL))
        context_make_current(NULL, NULL, NULL);
    bound_api = EGL_OPENGL_ES_API;
    return egl_result(EGL_SUCCESS);
}

EGLContext eglGetCurrentContext(void)
{
    egl_result(EGL_SUCCESS);
    return context_current(WINSYS_EGL);
}

EGLDisplay eglGetCurrentDisplay(void)
{
    const egl_context *context = eglGetCurrentContext();
    return context ? context->display : EGL_NO_DISPLAY;
}

EGLSurface eglGetCurrentSurface(EGLint which)
{
    if (which != EGL_DRAW && which != EGL_READ)
        return egl_no_object(EGL_BAD_PARAMETER);

    const winsys_context *context = eglGetCurrentContext();
    if (!context)
        return EGL_NO_SURFACE;
    return which == EGL_DRAW ? context->draw : context->read;
}

EGLBoolean eglWaitClient(void)
{
    const winsys_context *context = eglGetCurrentContext();
    if (context)
        gl_context_finish(context->gl);
    return EGL_TRUE;
}

EGLBoolean eglWaitNative(EGLint engine)
{
    if (engine != EGL_CORE_NATIVE_ENGINE)
        return egl_result(EGL_BAD_PARAMETER);

    WINSYS_LOCK_SCOPE();
    const egl_context *context = eglGetCurrentContext();
    if (context && context->base.draw && !surface_update_size(context->base.draw))
        return egl_result(EGL_BAD_CURRENT_SURFACE);
    if (context)
        context_fetch_surfaces();
    return EGL_TRUE;
}
