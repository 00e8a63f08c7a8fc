/* Surfaces (EGL 1.5, 3.5), and posting them (3.10). */
#include "winsys/egl/egl.h"

/* The attributes that a program may give, and which surfaces take them. Without `choices`, any value is valid. */
static const struct {
    EGLint name;
    EGLint surface_types;
    size_t offset;
    EGLint choices[3];
} creation_attributes[] = {
    {EGL_GL_COLORSPACE, ~0, offsetof(egl_surface, colorspace), {EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB}},
    {EGL_RENDER_BUFFER, EGL_WINDOW_BIT, offsetof(egl_surface, render_buffer), {EGL_BACK_BUFFER, EGL_SINGLE_BUFFER}},
    {EGL_WIDTH, EGL_PBUFFER_BIT, offsetof(egl_surface, base.width), {0}},
    {EGL_HEIGHT, EGL_PBUFFER_BIT, offsetof(egl_surface, base.height), {0}},
    {EGL_LARGEST_PBUFFER, EGL_PBUFFER_BIT, offsetof(egl_surface, largest_pbuffer), {0}},
    {EGL_MIPMAP_TEXTURE, EGL_PBUFFER_BIT, offsetof(egl_surface, mipmap_texture), {0}},
    {EGL_TEXTURE_FORMAT,
     EGL_PBUFFER_BIT,
     offsetof(egl_surface, texture_format),
     {EGL_NO_TEXTURE, EGL_TEXTURE_RGB, EGL_TEXTURE_RGBA}},
    {EGL_TEXTURE_TARGET, EGL_PBUFFER_BIT, offsetof(egl_surface, texture_target), {EGL_NO_TEXTURE, EGL_TEXTURE_2D}},
};

static EGLint read_attribute(egl_surface *wanted, EGLAttrib name, EGLint value)
{
    /* No config has the bits that the other values of OpenVG's attributes need. */
    if (name == EGL_VG_COLORSPACE)
        return value == EGL_VG_COLORSPACE_sRGB ? EGL_SUCCESS : EGL_BAD_MATCH;
    if (name == EGL_VG_ALPHA_FORMAT)
        return value == EGL_VG_ALPHA_FORMAT_NONPRE ? EGL_SUCCESS : EGL_BAD_MATCH;
    if ((name == EGL_WIDTH || name == EGL_HEIGHT) && value < 0)
        return EGL_BAD_PARAMETER;

    for (size_t i = 0; i < ARRAY_SIZE(creation_attributes); i++) {
        if (creation_attributes[i].name != name || !(creation_attributes[i].surface_types & wanted->type))
            continue;
        const EGLint *choices = creation_attributes[i].choices;
        if (choices[0] && (!value || (value != choices[0] && value != choices[1] && value != choices[2])))
            return EGL_BAD_ATTRIBUTE;
        memcpy((char *)wanted + creation_attributes[i].offset, &value, sizeof(value));
        return EGL_SUCCESS;
    }
    return EGL_BAD_ATTRIBUTE;
}

/* Fills in what a surface of that type would be, had it been created. */
static EGLint describe_surface(const egl_display *display, const egl_config *config, EGLint type,
                               egl_attributes attributes, egl_surface *wanted)
{
    *wanted = (egl_surface){
        .base.visual = config->visual,
        .config = *config,
        .type = type,
        .render_buffer = type == EGL_PIXMAP_BIT ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER,
        .colorspace = EGL_GL_COLORSPACE_LINEAR,
        .swap_behavior = EGL_BUFFER_DESTROYED,
        .texture_format = EGL_NO_TEXTURE,
        .texture_target = EGL_NO_TEXTURE,
    };
    for (EGLAttrib name, value; egl_next_attribute(&attributes, &name, &value);) {
        EGLint error = read_attribute(wanted, name, (EGLint)value);
        if (error != EGL_SUCCESS)
            return error;
    }

    gl_visual *visual = &wanted->base.visual;
    visual->double_buffered = type != EGL_PIXMAP_BIT;
    if (wanted->colorspace == EGL_GL_COLORSPACE_SRGB)
        visual->color = config_srgb_format(display->screen, visual);
    if (!(config->surface_types & type) || visual->color == FORMAT_NONE ||
        (wanted->texture_format == EGL_NO_TEXTURE) != (wanted->texture_target == EGL_NO_TEXTURE))
        return EGL_BAD_MATCH;
    if (wanted->texture_format == EGL_NO_TEXTURE)
        return EGL_SUCCESS;

    if (!egl_binds_to_texture(config, wanted->texture_format) || wanted->colorspace != EGL_GL_COLORSPACE_LINEAR)
        return EGL_BAD_ATTRIBUTE;
    visual->color = wanted->texture_format == EGL_TEXTURE_RGB ? FORMAT_R8G8B8X8_UNORM : FORMAT_R8G8B8A8_UNORM;
    return EGL_SUCCESS;
}

static void release_surface(void *surface)
{
    /* The program may now destroy the window, or close its connection, though the surface is still current. */
    surface_disconnect(surface);
    surface_release(surface);
}

static EGLSurface add_surface(egl_display *display, egl_surface *wanted, const egl_native *native)
{
    egl_surface *surface = surface_create(sizeof(*surface), display->screen, &wanted->base.visual, native->width,
                                          native->height, native->output);
    if (!surface)
        return egl_no_object(EGL_BAD_ALLOC);

    surface->base.mirrors_native = wanted->type == EGL_PIXMAP_BIT;
    size_t start = sizeof(surface->base);
    memcpy((char *)surface + start, (char *)wanted + start, sizeof(*surface) - start);
    return egl_add_object(display, &surface->handle, EGL_OBJECT_SURFACE, surface, release_surface);
}

EGLSurface eglCreatePbufferSurface(EGLDisplay handle, EGLConfig config, const EGLint *attributes)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(handle);
    if (!egl_find_config(display, config))
        return EGL_NO_SURFACE;

    egl_surface wanted;
    EGLint error = describe_surface(display, config, EGL_PBUFFER_BIT, (egl_attributes){.narrow = attributes}, &wanted);
    if (error != EGL_SUCCESS)
        return egl_no_object(error);

    egl_native size = {.width = wanted.base.width, .height = wanted.base.height};
    if (!wanted.largest_pbuffer && MAX(size.width, size.height) > display->screen->caps.max_texture_size)
        return egl_no_object(EGL_BAD_ALLOC);
    return add_surface(display, &wanted, &size);
}

EGLSurface eglCreatePbufferFromClientBuffer(EGLDisplay handle, UNUSED EGLenum type, UNUSED EGLClientBuffer buffer,
                                            EGLConfig config, UNUSED const EGLint *attributes)
{
    WINSYS_LOCK_SCOPE();
    /* The only type of buffer is OpenVG's. */
    return egl_find_config(egl_find_display(handle), config) ? egl_no_object(EGL_BAD_PARAMETER) : EGL_NO_SURFACE;
}

static bool has_surface(const egl_display *display, uintptr_t native)
{
    list_foreach (egl_handle, handle, &display->handles, link) {
        if (handle->kind == EGL_OBJECT_SURFACE && ((const egl_surface *)handle->object)->native == native)
            return true;
    }
    return false;
}

/* A native object comes as its `id`, or through a `pointer`, as the platform calls take it. */
static EGLSurface create_native_surface(EGLDisplay handle, EGLConfig config, EGLint type, uintptr_t id,
                                        const void *pointer, egl_attributes attributes)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(handle);
    if (!display)
        return EGL_NO_SURFACE;

    const egl_platform *platform = display->platform;
    if (pointer)
        id = platform->unwrap_handle ? platform->unwrap_handle(pointer) : (uintptr_t)pointer;
    if (!id || !platform->open_native)
        return egl_no_object(type == EGL_WINDOW_BIT ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP);
    if (type == EGL_PIXMAP_BIT && !platform->has_pixmaps)
        return egl_no_object(EGL_BAD_PARAMETER);
    if (!egl_find_config(display, config))
        return EGL_NO_SURFACE;
    if (has_surface(display, id))
        return egl_no_object(EGL_BAD_ALLOC);

    egl_surface wanted;
    egl_native native;
    EGLint error = describe_surface(display, config, type, attributes, &wanted);
    if (error == EGL_SUCCESS)
        error = platform->open_native(display, config, type, id, &native);
    if (error != EGL_SUCCESS)
        return egl_no_object(error);
    wanted.native = id;
    return add_surface(display, &wanted, &native);
}

EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                                  const EGLint *attributes)
{
    return create_native_surface(display, config, EGL_WINDOW_BIT, window, NULL, (egl_attributes){.narrow = attributes});
}

EGLSurface eglCreatePixmapSurface(EGLDisplay display, EGLConfig config, EGLNativePixmapType pixmap,
                                  const EGLint *attributes)
{
    return create_native_surface(display, config, EGL_PIXMAP_BIT, pixmap, NULL, (egl_attributes){.narrow = attributes});
}

EGLSurface eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config, void *window,
                                          const EGLAttrib *attributes)
{
    return create_native_surface(display, config, EGL_WINDOW_BIT, 0, window, (egl_attributes){.wide = attributes});
}

EGLSurface eglCreatePlatformPixmapSurface(EGLDisplay display, EGLConfig config, void *pixmap,
                                          const EGLAttrib *attributes)
{
    return create_native_surface(display, config, EGL_PIXMAP_BIT, 0, pixmap, (egl_attributes){.wide = attributes});
}

EGLSurface eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config, void *window,
                                             const EGLint *attributes)
{
    return create_native_surface(display, config, EGL_WINDOW_BIT, 0, window, (egl_attributes){.narrow = attributes});
}

EGLSurface eglCreatePlatformPixmapSurfaceEXT(EGLDisplay display, EGLConfig config, void *pixmap,
                                             const EGLint *attributes)
{
    return create_native_surface(display, config, EGL_PIXMAP_BIT, 0, pixmap, (egl_attributes){.narrow = attributes});
}

EGLBoolean eglDestroySurface(EGLDisplay display, EGLSurface surface)
{
    return egl_destroy_object(display, EGL_OBJECT_SURFACE, surface);
}

static egl_surface *find_surface(EGLDisplay display, EGLSurface surface)
{
    return egl_find_object(egl_find_display(display), EGL_OBJECT_SURFACE, surface);
}

EGLBoolean eglQuerySurface(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint *value)
{
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_surface(display, handle);
    if (!surface)
        return EGL_FALSE;
    if (!value)
        return egl_result(EGL_BAD_PARAMETER);
    bool follows_size = attribute == EGL_WIDTH || attribute == EGL_HEIGHT || attribute == EGL_BUFFER_AGE_EXT;
    if (follows_size && !context_is_surface_bound_elsewhere(&surface->base))
        surface_update_size(&surface->base);

    /* 3.5.6: asking another surface about a pbuffer's attribute leaves the value as it is. */
    bool is_pbuffer = surface->type == EGL_PBUFFER_BIT;
    const int values[][2] = {
        {EGL_WIDTH, (int)surface->base.width},
        {EGL_HEIGHT, (int)surface->base.height},
        {EGL_BUFFER_AGE_EXT, surface->base.buffer_age},
        {EGL_CONFIG_ID, surface->config.id},
        {EGL_GL_COLORSPACE, surface->colorspace},
        {EGL_RENDER_BUFFER, surface->render_buffer},
        {EGL_SWAP_BEHAVIOR, surface->swap_behavior},
        {EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT},
        {EGL_HORIZONTAL_RESOLUTION, EGL_UNKNOWN},
        {EGL_VERTICAL_RESOLUTION, EGL_UNKNOWN},
        {EGL_PIXEL_ASPECT_RATIO, EGL_UNKNOWN},
        {EGL_VG_ALPHA_FORMAT, EGL_VG_ALPHA_FORMAT_NONPRE},
        {EGL_VG_COLORSPACE, EGL_VG_COLORSPACE_sRGB},
        {EGL_LARGEST_PBUFFER, is_pbuffer ? surface->largest_pbuffer : *value},
        {EGL_TEXTURE_FORMAT, is_pbuffer ? surface->texture_format : *value},
        {EGL_TEXTURE_TARGET, is_pbuffer ? surface->texture_target : *value},
        {EGL_MIPMAP_TEXTURE, is_pbuffer ? surface->mipmap_texture : *value},
        {EGL_MIPMAP_LEVEL, is_pbuffer ? surface->mipmap_level : *value},
    };
    return egl_result(config_find_value(values, ARRAY_SIZE(values), attribute, value) ? EGL_SUCCESS
                                                                                      : EGL_BAD_ATTRIBUTE);
}

static EGLint set_attribute(egl_surface *surface, EGLint attribute, EGLint value)
{
    switch (attribute) {
    case EGL_MIPMAP_LEVEL:
        surface->mipmap_level = value;
        return EGL_SUCCESS;
    case EGL_MULTISAMPLE_RESOLVE:
        if (value == EGL_MULTISAMPLE_RESOLVE_BOX)
            return EGL_BAD_MATCH;
        return value == EGL_MULTISAMPLE_RESOLVE_DEFAULT ? EGL_SUCCESS : EGL_BAD_PARAMETER;
    case EGL_SWAP_BEHAVIOR:
        /* A swap always leaves the back buffer as it was. */
        if (value != EGL_BUFFER_PRESERVED && value != EGL_BUFFER_DESTROYED)
            return EGL_BAD_PARAMETER;
        surface->swap_behavior = value;
        return EGL_SUCCESS;
    default:
        return EGL_BAD_ATTRIBUTE;
    }
}

EGLBoolean eglSurfaceAttrib(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint value)
{
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_surface(display, handle);
    return surface && egl_result(set_attribute(surface, attribute, value));
}

static egl_surface *find_texture_surface(EGLDisplay display, EGLSurface handle, EGLint buffer)
{
    egl_surface *surface = find_surface(display, handle);
    if (surface && buffer != EGL_BACK_BUFFER)
        return egl_no_object(EGL_BAD_PARAMETER);
    if (surface && surface->texture_format == EGL_NO_TEXTURE)
        return egl_no_object(surface->type == EGL_PBUFFER_BIT ? EGL_BAD_MATCH : EGL_BAD_SURFACE);
    return surface;
}

EGLBoolean eglBindTexImage(EGLDisplay display, EGLSurface handle, EGLint buffer)
{
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_texture_surface(display, handle, buffer);
    if (!surface)
        return EGL_FALSE;
    if (surface->is_bound_to_texture)
        return egl_result(EGL_BAD_ACCESS);
    const egl_context *context = context_current(WINSYS_EGL);
    if (context && context->display->screen != surface->base.screen)
        return egl_result(EGL_BAD_MATCH);
    surface->is_bound_to_texture = context != NULL;
    if (surface->is_bound_to_texture)
        surface->bound_texture = gl_drawable_bind_to_texture(context_current_gl(), surface->base.drawable);
    return egl_result(EGL_SUCCESS);
}

EGLBoolean eglReleaseTexImage(EGLDisplay display, EGLSurface handle, EGLint buffer)
{
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_texture_surface(display, handle, buffer);
    if (!surface)
        return EGL_FALSE;
    const egl_context *context = context_current(WINSYS_EGL);
    if (context && context->display->screen == surface->base.screen)
        gl_drawable_release_texture(context_current_gl(), surface->base.drawable, surface->bound_texture);
    surface->is_bound_to_texture = false;
    return egl_result(EGL_SUCCESS);
}

/* The calling thread's binding keeps the result alive, without the lock. */
static egl_surface *find_current_surface(EGLDisplay display, EGLSurface handle)
{
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_surface(display, handle);
    const winsys_context *context = context_current(WINSYS_EGL);
    return surface && (!context || context->draw != &surface->base) ? egl_no_object(EGL_BAD_SURFACE) : surface;
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface handle)
{
    egl_surface *surface = find_current_surface(display, handle);
    if (!surface)
        return EGL_FALSE;
    if (surface->type == EGL_WINDOW_BIT)
        return egl_result(surface_swap(&surface->base) ? EGL_SUCCESS : EGL_BAD_NATIVE_WINDOW);

    surface_end_frame(&surface->base);
    return egl_result(EGL_SUCCESS);
}

EGLBoolean eglCopyBuffers(EGLDisplay handle, EGLSurface surface_handle, EGLNativePixmapType pixmap)
{
    WINSYS_LOCK_SCOPE();
    egl_surface *surface = find_current_surface(handle, surface_handle);
    if (!surface)
        return EGL_FALSE;

    egl_display *display = handle;
    if (!display->platform->has_pixmaps)
        return egl_result(EGL_BAD_NATIVE_PIXMAP);

    egl_native native;
    EGLint error = display->platform->open_native(display, &surface->config, EGL_PIXMAP_BIT, pixmap, &native);
    if (error != EGL_SUCCESS)
        return egl_result(error);

    gl_drawable_buffer buffer = surface->base.visual.double_buffered ? GL_DRAWABLE_BACK : GL_DRAWABLE_FRONT;
    bool is_empty = !surface->base.width || !surface->base.height;
    bool copied = is_empty || surface_copy_to(&surface->base, buffer, native.output);
    native.output->destroy(native.output);
    return egl_result(copied ? EGL_SUCCESS : EGL_BAD_ALLOC);
}

EGLBoolean eglSwapInterval(EGLDisplay handle, EGLint interval)
{
    WINSYS_LOCK_SCOPE();
    if (!egl_find_display(handle))
        return EGL_FALSE;

    const egl_context *context = context_current(WINSYS_EGL);
    if (!context || context->display != handle)
        return egl_result(EGL_BAD_CONTEXT);
    if (!context->base.draw)
        return egl_result(EGL_BAD_SURFACE);
    surface_set_swap_interval(context->base.draw, interval);
    return egl_result(EGL_SUCCESS);
}
