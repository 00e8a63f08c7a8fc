/* Images (EGL 1.5, 3.9). No target is offered. */
#include "winsys/egl/egl.h"

EGLImage eglCreateImage(EGLDisplay display, UNUSED EGLContext context, UNUSED EGLenum target,
                        UNUSED EGLClientBuffer buffer, UNUSED const EGLAttrib *attributes)
{
    WINSYS_LOCK_SCOPE();
    return egl_find_display(display) ? egl_no_object(EGL_BAD_PARAMETER) : EGL_NO_IMAGE;
}

EGLBoolean eglDestroyImage(EGLDisplay display, EGLImage image)
{
    return egl_destroy_object(display, EGL_OBJECT_IMAGE, image);
}
