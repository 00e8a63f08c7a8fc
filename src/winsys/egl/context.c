/* Contexts (EGL 1.5, 3.7). */
#include "winsys/egl/egl.h"

static EGLint read_boolean(EGLint value, bool *flag)
{
    *flag = value == EGL_TRUE;
    return value == EGL_TRUE || value == EGL_FALSE ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
}

static EGLint read_flags(EGLint flags, context_request *request)
{
    EGLint desktop_flags = EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
    EGLint known = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR | (request->is_es ? 0 : desktop_flags);
    request->config.debug |= (flags & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
    request->config.forward_compatible |= (flags & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) != 0;
    request->config.robust_access |= (flags & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
    return flags & ~known ? EGL_BAD_ATTRIBUTE : EGL_SUCCESS;
}

static EGLint read_attribute(EGLint name, EGLint value, context_request *request, EGLint *profile)
{
    gl_context_config *config = &request->config;
    switch (name) {
    case EGL_CONTEXT_MAJOR_VERSION:
        request->major = value;
        return EGL_SUCCESS;
    case EGL_CONTEXT_MINOR_VERSION:
        request->minor = value;
        return EGL_SUCCESS;
    case EGL_CONTEXT_OPENGL_PROFILE_MASK:
        *profile = value;
        return request->is_es ? EGL_BAD_ATTRIBUTE : EGL_SUCCESS;
    case EGL_CONTEXT_FLAGS_KHR:
        return read_flags(value, request);
    case EGL_CONTEXT_OPENGL_DEBUG:
        return read_boolean(value, &config->debug);
    case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE:
        return request->is_es ? EGL_BAD_ATTRIBUTE : read_boolean(value, &config->forward_compatible);
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS:
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT:
        return read_boolean(value, &config->robust_access);
    case EGL_CONTEXT_OPENGL_NO_ERROR_KHR:
        return read_boolean(value, &config->no_error);
    case EGL_CONTEXT_RELEASE_BEHAVIOR_KHR:
        config->skips_release_flush = value == EGL_CONTEXT_RELEASE_BEHAVIOR_NONE_KHR;
        return config->skips_release_flush || value == EGL_CONTEXT_RELEASE_BEHAVIOR_FLUSH_KHR ? EGL_SUCCESS
                                                                                              : EGL_BAD_ATTRIBUTE;
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
        config->lose_on_reset = value == EGL_LOSE_CONTEXT_ON_RESET;
        return config->lose_on_reset || value == EGL_NO_RESET_NOTIFICATION ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    default:
        return EGL_BAD_ATTRIBUTE;
    }
}

static EGLint read_request(const egl_display *display, const EGLint *attributes, const egl_context *share,
                           context_request *request)
{
    *request = (context_request){
        .is_es = egl_bound_api() == EGL_OPENGL_ES_API,
        .major = 1,
        .config = {.double_buffered = true, .find_image = egl_find_image},
    };
    EGLint profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    for (; attributes && attributes[0] != EGL_NONE; attributes += 2) {
        EGLint error = read_attribute(attributes[0], attributes[1], request, &profile);
        if (error != EGL_SUCCESS)
            return error;
    }

    request->core_profile = profile == EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    bool has_profiles = request->major > 3 || (request->major == 3 && request->minor >= 2);
    if (has_profiles && !request->core_profile && profile != EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT)
        return EGL_BAD_MATCH;
    request_status status = context_resolve(display->screen, request, share ? &share->base : NULL);
    return status == REQUEST_OK ? EGL_SUCCESS : EGL_BAD_MATCH;
}

static void release_context(void *context)
{
    context_release(context);
}

EGLContext eglCreateContext(EGLDisplay handle, EGLConfig config_handle, EGLContext share_handle,
                            const EGLint *attributes)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(handle);
    if (!display || (config_handle != EGL_NO_CONFIG_KHR && !egl_find_config(display, config_handle)) ||
        (share_handle != EGL_NO_CONTEXT && !egl_find_object(display, EGL_OBJECT_CONTEXT, share_handle)))
        return EGL_NO_CONTEXT;

    context_request request;
    EGLint error = read_request(display, attributes, share_handle, &request);
    if (error != EGL_SUCCESS)
        return egl_no_object(error);

    egl_context *context = context_create(sizeof(*context), WINSYS_EGL, display->screen, &request.config, share_handle);
    if (!context)
        return egl_no_object(EGL_BAD_ALLOC);
    context->display = display;
    context->api = egl_bound_api();
    context->client_version = request.major;
    if (config_handle)
        context->config = *(const egl_config *)config_handle;
    return egl_add_object(display, &context->handle, EGL_OBJECT_CONTEXT, context, release_context);
}

EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context)
{
    return egl_destroy_object(display, EGL_OBJECT_CONTEXT, context);
}

/* A context keeps nothing of its config's buffers, so only a colour buffer of another kind is refused (2.2). */
static bool have_equal_colors(const egl_config *first, const egl_config *second)
{
    return first->bits.color[0] == second->bits.color[0];
}

static bool check_surface(const egl_display *display, const egl_context *context, EGLSurface handle)
{
    egl_surface *surface = egl_find_object(display, EGL_OBJECT_SURFACE, handle);
    if (!surface)
        return false;
    if (context_is_surface_bound_elsewhere(&surface->base))
        return egl_result(EGL_BAD_ACCESS);
    /* EGL_KHR_no_config_context: a context without a config matches any surface. */
    if (context->config.id && !have_equal_colors(&context->config, &surface->config))
        return egl_result(EGL_BAD_MATCH);
    if (!surface->base.bindings && !surface_update_size(&surface->base) && surface->type == EGL_WINDOW_BIT)
        return egl_result(EGL_BAD_NATIVE_WINDOW);
    return true;
}

static EGLBoolean release_current(EGLDisplay handle, EGLSurface draw, EGLSurface read)
{
    /* 3.7.3: this one call is allowed on a display that is not initialised. */
    if (!egl_find_display(handle) && eglGetError() == EGL_BAD_DISPLAY)
        return egl_result(EGL_BAD_DISPLAY);
    if (draw != EGL_NO_SURFACE || read != EGL_NO_SURFACE)
        return egl_result(EGL_BAD_MATCH);
    if (context_current(WINSYS_EGL))
        context_make_current(NULL, NULL, NULL);
    return egl_result(EGL_SUCCESS);
}

EGLBoolean eglMakeCurrent(EGLDisplay handle, EGLSurface draw, EGLSurface read, EGLContext context_handle)
{
    if (context_current(WINSYS_EGL))
        context_prepare_release();
    WINSYS_LOCK_SCOPE();
    if (context_handle == EGL_NO_CONTEXT)
        return release_current(handle, draw, read);

    egl_display *display = egl_find_display(handle);
    egl_context *context = egl_find_object(display, EGL_OBJECT_CONTEXT, context_handle);
    if (!context)
        return EGL_FALSE;
    if ((draw == EGL_NO_SURFACE) != (read == EGL_NO_SURFACE))
        return egl_result(EGL_BAD_MATCH);
    if (draw && (!check_surface(display, context, draw) || (read != draw && !check_surface(display, context, read))))
        return EGL_FALSE;
    if (context_is_current_elsewhere(&context->base))
        return egl_result(EGL_BAD_ACCESS);
    return egl_result(context_make_current(&context->base, draw, read) ? EGL_SUCCESS : EGL_BAD_ALLOC);
}

EGLBoolean eglQueryContext(EGLDisplay handle, EGLContext context_handle, EGLint attribute, EGLint *value)
{
    WINSYS_LOCK_SCOPE();
    const egl_context *context = egl_find_object(egl_find_display(handle), EGL_OBJECT_CONTEXT, context_handle);
    if (!context)
        return EGL_FALSE;
    if (!value)
        return egl_result(EGL_BAD_PARAMETER);

    const egl_surface *draw = (const egl_surface *)context->base.draw;
    const int values[][2] = {
        {EGL_CONFIG_ID, context->config.id},
        {EGL_CONTEXT_CLIENT_TYPE, (int)context->api},
        {EGL_CONTEXT_CLIENT_VERSION, context->client_version},
        {EGL_RENDER_BUFFER, !draw                          ? EGL_NONE
                            : draw->type == EGL_PIXMAP_BIT ? EGL_SINGLE_BUFFER
                                                           : EGL_BACK_BUFFER},
    };
    return egl_result(config_find_value(values, ARRAY_SIZE(values), attribute, value) ? EGL_SUCCESS
                                                                                      : EGL_BAD_ATTRIBUTE);
}
