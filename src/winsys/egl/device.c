/* EGL_EXT_device_base. There is one device, whichever driver is behind it. */
#include "winsys/egl/egl.h"

EGLDeviceEXT egl_device(void)
{
    /* libglvnd reads a word through a native display, to guess its platform. */
    static void *device;
    return &device;
}

EGLBoolean eglQueryDevicesEXT(EGLint capacity, EGLDeviceEXT *devices, EGLint *count)
{
    if (!count || (devices && capacity <= 0))
        return egl_result(EGL_BAD_PARAMETER);
    if (devices)
        devices[0] = egl_device();
    *count = 1;
    return egl_result(EGL_SUCCESS);
}

EGLBoolean eglQueryDeviceAttribEXT(EGLDeviceEXT device, UNUSED EGLint attribute, UNUSED EGLAttrib *value)
{
    return egl_result(device == egl_device() ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
}

const char *eglQueryDeviceStringEXT(EGLDeviceEXT device, EGLint name)
{
    if (device != egl_device())
        return egl_no_object(EGL_BAD_DEVICE_EXT);

    egl_result(EGL_SUCCESS);
    switch (name) {
    case EGL_EXTENSIONS:
        return "EGL_EXT_device_query_name EGL_MESA_device_software";
    case EGL_VENDOR:
    case EGL_RENDERER_EXT:
        return "Eka";
    default:
        return egl_no_object(EGL_BAD_PARAMETER);
    }
}
