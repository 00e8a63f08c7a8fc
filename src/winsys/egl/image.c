/* Images (EGL 1.5, 3.9). */
#include <stdlib.h>

#include "winsys/egl/egl.h"

typedef struct egl_image {
    egl_handle handle;
    gl_shared_image shared;
} egl_image;

typedef struct image_request {
    gl_image_source source;
    uint32_t level;
    uint32_t layer;
} image_request;

static void release_image(void *object)
{
    egl_image *image = object;
    pipe_resource_release(image->shared.resource);
    free(image);
}

static bool read_request(EGLenum target, egl_attributes attributes, image_request *request)
{
    *request = (image_request){0};
    if (target == EGL_GL_TEXTURE_2D) {
        request->source = GL_SOURCE_TEXTURE_2D;
    } else if (target == EGL_GL_TEXTURE_3D) {
        request->source = GL_SOURCE_TEXTURE_3D;
    } else if (target >= EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z) {
        request->source = GL_SOURCE_TEXTURE_CUBE;
        request->layer = target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    } else if (target == EGL_GL_RENDERBUFFER) {
        request->source = GL_SOURCE_RENDERBUFFER;
    } else {
        return false;
    }

    for (EGLAttrib name, value; egl_next_attribute(&attributes, &name, &value);) {
        if (name == EGL_GL_TEXTURE_LEVEL)
            request->level = value;
        else if (name == EGL_GL_TEXTURE_ZOFFSET && target == EGL_GL_TEXTURE_3D)
            request->layer = value;
        else if (name != EGL_GL_TEXTURE_ZOFFSET && name != EGL_IMAGE_PRESERVED)
            return false;
    }
    return true;
}

static EGLImage create_image(EGLDisplay handle, EGLContext context_handle, EGLenum target, EGLClientBuffer buffer,
                             egl_attributes attributes)
{
    static const EGLint errors[] = {
        [GL_SHARE_BAD_OBJECT] = EGL_BAD_PARAMETER,
        [GL_SHARE_BAD_LEVEL] = EGL_BAD_MATCH,
        [GL_SHARE_ALREADY_SHARED] = EGL_BAD_ACCESS,
        [GL_SHARE_NO_MEMORY] = EGL_BAD_ALLOC,
    };

    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(handle);
    image_request request;
    if (display && !read_request(target, attributes, &request))
        return egl_no_object(EGL_BAD_PARAMETER);
    const winsys_context *context = egl_find_object(display, EGL_OBJECT_CONTEXT, context_handle);
    if (!display || !context)
        return EGL_NO_IMAGE;
    /* Finding the image may have to move it, through the context's own pipe. */
    if (context_is_current_elsewhere(context))
        return egl_no_object(EGL_BAD_ACCESS);

    egl_image *image = malloc(sizeof(*image));
    gl_share_status status = GL_SHARE_NO_MEMORY;
    if (image)
        status = gl_context_share_image(context->gl, request.source, (uintptr_t)buffer, request.level, request.layer,
                                        &image->shared);
    if (status == GL_SHARE_DONE)
        return egl_add_object(display, &image->handle, EGL_OBJECT_IMAGE, image, release_image);
    free(image);
    return egl_no_object(errors[status]);
}

EGLImage eglCreateImage(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                        const EGLAttrib *attributes)
{
    return create_image(display, context, target, buffer, (egl_attributes){.wide = attributes});
}

EGLImageKHR eglCreateImageKHR(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                              const EGLint *attributes)
{
    return create_image(display, context, target, buffer, (egl_attributes){.narrow = attributes});
}

EGLBoolean eglDestroyImage(EGLDisplay display, EGLImage image)
{
    return egl_destroy_object(display, EGL_OBJECT_IMAGE, image);
}

bool egl_find_image(void *handle, gl_shared_image *shared)
{
    WINSYS_LOCK_SCOPE();
    const egl_context *context = context_current(WINSYS_EGL);
    EGLint saved_error = eglGetError();
    const egl_image *image = egl_find_object(context->display, EGL_OBJECT_IMAGE, handle);
    egl_result(saved_error);
    if (!image)
        return false;

    *shared = image->shared;
    refcount_acquire(&shared->resource->references);
    return true;
}
