/*
 * EGL_EXT_device_base, EGL_EXT_device_drm and EGL_EXT_device_drm_render_node. The first device stands for whatever the
 * settings choose, and is there on every machine. The DRM devices follow, and their handles are their addresses.
 */
#include "winsys/egl/egl.h"

/* libglvnd reads a word through a native display, to guess its platform. */
static void *first_device;

EGLDeviceEXT egl_device_handle(const drm_device *device)
{
    return device ? (EGLDeviceEXT)device : &first_device;
}

bool egl_is_device(const void *handle)
{
    return handle == &first_device || drm_is_device(handle);
}

static const drm_device *find_device(void *handle)
{
    return drm_is_device(handle) ? handle : NULL;
}

const egl_platform egl_device_platform = {.find_device = find_device};

EGLBoolean eglQueryDevicesEXT(EGLint capacity, EGLDeviceEXT *devices, EGLint *count)
{
    if (!count || (devices && capacity <= 0))
        return egl_result(EGL_BAD_PARAMETER);

    const drm_device *drm_devices;
    *count = 1 + (EGLint)drm_list_devices(&drm_devices);
    if (devices) {
        *count = MIN(*count, capacity);
        for (EGLint i = 0; i < *count; i++)
            devices[i] = egl_device_handle(i == 0 ? NULL : &drm_devices[i - 1]);
    }
    return egl_result(EGL_SUCCESS);
}

EGLBoolean eglQueryDeviceAttribEXT(EGLDeviceEXT handle, UNUSED EGLint attribute, UNUSED EGLAttrib *value)
{
    return egl_result(egl_is_device(handle) ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
}

static const char *list_extensions(const drm_device *device)
{
    if (device)
        return "EGL_EXT_device_drm EGL_EXT_device_drm_render_node EGL_EXT_device_query_name";
    return target_uses_gpus() ? "EGL_EXT_device_query_name" : "EGL_EXT_device_query_name EGL_MESA_device_software";
}

const char *eglQueryDeviceStringEXT(EGLDeviceEXT handle, EGLint name)
{
    if (!egl_is_device(handle))
        return egl_no_object(EGL_BAD_DEVICE_EXT);

    const drm_device *device = find_device(handle);
    egl_result(EGL_SUCCESS);
    switch (name) {
    case EGL_EXTENSIONS:
        return list_extensions(device);
    case EGL_VENDOR:
    case EGL_RENDERER_EXT:
        return "Eka";
    case EGL_DRM_DEVICE_FILE_EXT:
        return device ? device->primary.path : egl_no_object(EGL_BAD_PARAMETER);
    case EGL_DRM_RENDER_NODE_FILE_EXT:
        return device ? device->render.path : egl_no_object(EGL_BAD_PARAMETER);
    default:
        return egl_no_object(EGL_BAD_PARAMETER);
    }
}
