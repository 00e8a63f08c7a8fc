/* A headless ES 3 context, for the clients that need no more of EGL than that. */
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include "tests/integration/client.h"

#define PBUFFER_WIDTH 24
#define PBUFFER_HEIGHT 16

typedef struct pbuffer {
    EGLDisplay display;
    EGLSurface surface;
    EGLContext context;
} pbuffer;

/* Makes it current. `attributes` are the context's; NULL asks for plain ES 3. */
static inline pbuffer pbuffer_open(EGLContext share, const EGLint *attributes)
{
    static const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    static const EGLint size[] = {EGL_WIDTH, PBUFFER_WIDTH, EGL_HEIGHT, PBUFFER_HEIGHT, EGL_NONE};
    static const EGLint plain[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    pbuffer opened = {.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)};
    EGLConfig config;
    EGLint count = 0;
    assert_true(eglInitialize(opened.display, NULL, NULL));
    assert_true(eglChooseConfig(opened.display, wanted, &config, 1, &count) && count == 1);
    opened.surface = eglCreatePbufferSurface(opened.display, config, size);
    opened.context = eglCreateContext(opened.display, config, share, attributes ? attributes : plain);
    assert_true(eglMakeCurrent(opened.display, opened.surface, opened.surface, opened.context));
    assert_eka_is_current();
    return opened;
}

static inline void pbuffer_close(const pbuffer *opened)
{
    assert_true(eglMakeCurrent(opened->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    assert_true(eglDestroyContext(opened->display, opened->context));
    assert_true(eglDestroySurface(opened->display, opened->surface));
}
