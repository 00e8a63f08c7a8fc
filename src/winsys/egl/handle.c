/* Handles and attribute lists, which every EGL object has. */
#include "winsys/egl/egl.h"

bool egl_next_attribute(egl_attributes *list, EGLAttrib *name, EGLAttrib *value)
{
    if (list->narrow && list->narrow[0] != EGL_NONE) {
        *name = *list->narrow++;
        *value = *list->narrow++;
        return true;
    }
    if (list->wide && list->wide[0] != EGL_NONE) {
        *name = *list->wide++;
        *value = *list->wide++;
        return true;
    }
    return false;
}

void *egl_add_object(egl_display *display, egl_handle *handle, egl_object_kind kind, void *object,
                     void (*release)(void *object))
{
    *handle = (egl_handle){.kind = kind, .object = object, .release = release};
    list_append(&display->handles, &handle->link);
    egl_result(EGL_SUCCESS);
    return object;
}

static egl_handle *find_handle(const egl_display *display, egl_object_kind kind, const void *object)
{
    static const EGLint errors[] = {
        [EGL_OBJECT_CONTEXT] = EGL_BAD_CONTEXT,
        [EGL_OBJECT_SURFACE] = EGL_BAD_SURFACE,
        [EGL_OBJECT_SYNC] = EGL_BAD_PARAMETER,
        [EGL_OBJECT_IMAGE] = EGL_BAD_PARAMETER,
    };

    if (!display)
        return NULL;
    list_foreach (egl_handle, handle, &display->handles, link) {
        if (handle->object == object && handle->kind == kind)
            return handle;
    }
    return egl_no_object(errors[kind]);
}

void *egl_find_object(const egl_display *display, egl_object_kind kind, const void *object)
{
    const egl_handle *handle = find_handle(display, kind, object);
    return handle ? handle->object : NULL;
}

EGLBoolean egl_destroy_object(EGLDisplay display_handle, egl_object_kind kind, const void *object)
{
    WINSYS_LOCK_SCOPE();
    egl_handle *handle = find_handle(egl_find_display(display_handle), kind, object);
    if (!handle)
        return EGL_FALSE;

    list_remove(&handle->link);
    handle->release(handle->object);
    return egl_result(EGL_SUCCESS);
}
