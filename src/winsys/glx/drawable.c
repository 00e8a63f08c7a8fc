/* Windows, pixmaps and pbuffers (GLX 1.4, 3.3.4 to 3.3.6), and swapping (3.3.10). */
#include "winsys/glx/glx.h"

static glx_drawable *find_drawable(const glx_display *display, GLXDrawable id)
{
    /* A window that has a GLXWindow is that same drawable. */
    list_foreach (glx_drawable, drawable, &display->drawables, link) {
        if (drawable->id == id || (drawable->kind == GLX_DRAWABLE_WINDOW && drawable->native == id))
            return drawable;
    }
    return NULL;
}

static void destroy_drawable(glx_drawable *drawable)
{
    list_remove(&drawable->link);
    surface_disconnect(&drawable->base);
    surface_release(&drawable->base);
}

void glx_destroy_drawables(glx_display *display)
{
    list_foreach (glx_drawable, drawable, &display->drawables, link)
        destroy_drawable(drawable);
}

/* Nothing tells GLX that a plain window has been destroyed, so each new window is an occasion to ask. */
static void forget_destroyed_windows(glx_display *display)
{
    list_foreach (glx_drawable, drawable, &display->drawables, link) {
        if (drawable->kind == GLX_DRAWABLE_PLAIN_WINDOW && !drawable->base.bindings &&
            !surface_update_size(&drawable->base))
            destroy_drawable(drawable);
    }
}

/* For a pbuffer, `native` holds only a size. */
static glx_drawable *add_drawable(glx_display *display, glx_drawable_kind kind, const glx_config *config,
                                  const x11_drawable *native, int request)
{
    presenter *output = native->id ? x11_create_presenter(native) : NULL;
    glx_drawable *drawable = NULL;
    if (output || !native->id)
        drawable =
            surface_create(sizeof(*drawable), winsys_screen(), &config->visual, native->width, native->height, output);
    if (!drawable) {
        glx_raise_x_error(display->native, BadAlloc, request, native->id);
        return NULL;
    }

    drawable->base.mirrors_native = kind == GLX_DRAWABLE_PIXMAP;
    drawable->kind = kind;
    drawable->id = kind == GLX_DRAWABLE_PLAIN_WINDOW ? native->id : xcb.xcb_generate_id(display->connection);
    drawable->native = native->id;
    drawable->config = *config;
    drawable->preserved_contents = true;
    list_append(&display->drawables, &drawable->link);
    return drawable;
}

glx_drawable *glx_get_drawable(Display *native, GLXDrawable id, const glx_config *config, int request)
{
    glx_display *display = glx_get_display(native);
    if (!display)
        return NULL;
    glx_drawable *drawable = find_drawable(display, id);
    if (drawable)
        return drawable;

    x11_drawable window;
    if (!x11_describe_drawable(display->connection, id, &window) || window.visual == XCB_NONE) {
        glx_raise_error(native, GLXBadDrawable, request, id);
        return NULL;
    }
    const glx_visual *visual = glx_find_visual(native, window.screen_number, window.visual);
    if (!config && !visual) {
        glx_raise_x_error(native, BadMatch, request, id);
        return NULL;
    }
    forget_destroyed_windows(display);
    return add_drawable(display, GLX_DRAWABLE_PLAIN_WINDOW, config ? config : visual->config, &window, request);
}

static GLXDrawable wrap_native(Display *native, glx_drawable_kind kind, GLXFBConfig config, Drawable id, int request)
{
    GLX_LOCK_SCOPE(native);
    if (!glx_find_config(native, config))
        return glx_raise_error(native, GLXBadFBConfig, request, None);

    glx_display *display = glx_get_display(native);
    bool is_window = kind == GLX_DRAWABLE_WINDOW;
    x11_drawable description;
    if (!x11_describe_drawable(display->connection, id, &description) || (description.visual != XCB_NONE) != is_window)
        return glx_raise_x_error(native, is_window ? BadWindow : BadPixmap, request, id);
    if (x11_image_format(display->connection, description.screen, description.depth) == FORMAT_NONE)
        return glx_raise_x_error(native, BadMatch, request, id);

    glx_drawable *earlier = is_window ? find_drawable(display, id) : NULL;
    if (earlier && earlier->kind == GLX_DRAWABLE_WINDOW)
        return glx_raise_x_error(native, BadAlloc, request, id);
    if (earlier)
        destroy_drawable(earlier);

    const glx_drawable *drawable = add_drawable(display, kind, config, &description, request);
    return drawable ? drawable->id : None;
}

GLXWindow glXCreateWindow(Display *native, GLXFBConfig config, Window window, UNUSED const int *attributes)
{
    return wrap_native(native, GLX_DRAWABLE_WINDOW, config, window, X_GLXCreateWindow);
}

GLXPixmap glXCreatePixmap(Display *native, GLXFBConfig config, Pixmap pixmap, UNUSED const int *attributes)
{
    return wrap_native(native, GLX_DRAWABLE_PIXMAP, config, pixmap, X_GLXCreatePixmap);
}

GLXPixmap glXCreateGLXPixmap(Display *native, XVisualInfo *info, Pixmap pixmap)
{
    GLX_LOCK_SCOPE(native);
    const glx_visual *visual = info ? glx_find_visual(native, info->screen, info->visualid) : NULL;
    if (!visual)
        return glx_raise_x_error(native, BadValue, X_GLXCreateGLXPixmap, None);
    return wrap_native(native, GLX_DRAWABLE_PIXMAP, (GLXFBConfig)visual->config, pixmap, X_GLXCreateGLXPixmap);
}

static int find_attribute(const int *attributes, int name, int fallback)
{
    for (; attributes && attributes[0] != None; attributes += 2) {
        if (attributes[0] == name)
            return attributes[1];
    }
    return fallback;
}

GLXPbuffer glXCreatePbuffer(Display *native, GLXFBConfig config, const int *attributes)
{
    GLX_LOCK_SCOPE(native);
    if (!glx_find_config(native, config))
        return glx_raise_error(native, GLXBadFBConfig, X_GLXCreatePbuffer, None);

    const x11_drawable size = {
        .width = find_attribute(attributes, GLX_PBUFFER_WIDTH, 0),
        .height = find_attribute(attributes, GLX_PBUFFER_HEIGHT, 0),
    };
    bool takes_largest = find_attribute(attributes, GLX_LARGEST_PBUFFER, False);
    if (!takes_largest && MAX(size.width, size.height) > winsys_screen()->caps.max_texture_size)
        return glx_raise_x_error(native, BadAlloc, X_GLXCreatePbuffer, None);

    glx_drawable *drawable =
        add_drawable(glx_get_display(native), GLX_DRAWABLE_PBUFFER, config, &size, X_GLXCreatePbuffer);
    if (!drawable)
        return None;
    drawable->largest_pbuffer = takes_largest;
    drawable->preserved_contents = find_attribute(attributes, GLX_PRESERVED_CONTENTS, True);
    return drawable->id;
}

static void destroy_by_id(Display *native, GLXDrawable id, glx_drawable_kind kind, int error, int request)
{
    GLX_LOCK_SCOPE(native);
    const glx_display *display = glx_get_display(native);
    glx_drawable *drawable = display ? find_drawable(display, id) : NULL;
    bool is_known = drawable && drawable->kind == kind;
    /* A GLXWindow went when its window did. */
    bool exists = is_known && (kind != GLX_DRAWABLE_WINDOW || surface_update_size(&drawable->base));
    if (is_known)
        destroy_drawable(drawable);
    if (!exists && id != None)
        glx_raise_error(native, error, request, id);
}

void glXDestroyWindow(Display *native, GLXWindow window)
{
    destroy_by_id(native, window, GLX_DRAWABLE_WINDOW, GLXBadWindow, X_GLXDestroyWindow);
}

void glXDestroyPixmap(Display *native, GLXPixmap pixmap)
{
    destroy_by_id(native, pixmap, GLX_DRAWABLE_PIXMAP, GLXBadPixmap, X_GLXDestroyPixmap);
}

void glXDestroyPbuffer(Display *native, GLXPbuffer pbuffer)
{
    destroy_by_id(native, pbuffer, GLX_DRAWABLE_PBUFFER, GLXBadPbuffer, X_GLXDestroyPbuffer);
}

void glXQueryDrawable(Display *native, GLXDrawable id, int attribute, unsigned int *value)
{
    GLX_LOCK_SCOPE(native);
    glx_drawable *drawable = glx_get_drawable(native, id, NULL, X_GLXGetDrawableAttributes);
    if (!drawable)
        return;
    bool follows_size = attribute == GLX_WIDTH || attribute == GLX_HEIGHT || attribute == GLX_BACK_BUFFER_AGE_EXT;
    if (follows_size && !context_is_surface_bound_elsewhere(&drawable->base))
        surface_update_size(&drawable->base);

    const int values[][2] = {
        {GLX_WIDTH, (int)drawable->base.width},
        {GLX_HEIGHT, (int)drawable->base.height},
        {GLX_BACK_BUFFER_AGE_EXT, drawable->base.buffer_age},
        {GLX_FBCONFIG_ID, drawable->config.id},
        {GLX_SCREEN, drawable->config.screen_number},
        {GLX_EVENT_MASK, (int)drawable->event_mask},
        {GLX_PRESERVED_CONTENTS, drawable->preserved_contents},
        {GLX_LARGEST_PBUFFER, drawable->largest_pbuffer},
        {GLX_SWAP_INTERVAL_EXT, drawable->swap_interval},
        {GLX_MAX_SWAP_INTERVAL_EXT, INT32_MAX},
    };
    config_find_value(values, ARRAY_SIZE(values), attribute, (int *)value);
}

/* The only event is for a pbuffer that lost its contents, which never happens here. */
void glXSelectEvent(Display *native, GLXDrawable id, unsigned long mask)
{
    GLX_LOCK_SCOPE(native);
    glx_drawable *drawable = glx_get_drawable(native, id, NULL, X_GLXChangeDrawableAttributes);
    if (drawable)
        drawable->event_mask = mask;
}

void glXGetSelectedEvent(Display *native, GLXDrawable id, unsigned long *mask)
{
    GLX_LOCK_SCOPE(native);
    const glx_drawable *drawable = glx_get_drawable(native, id, NULL, X_GLXGetDrawableAttributes);
    if (drawable)
        *mask = drawable->event_mask;
}

static glx_drawable *acquire_drawable(Display *native, GLXDrawable id, int request)
{
    GLX_LOCK_SCOPE(native);
    glx_drawable *drawable = glx_get_drawable(native, id, NULL, request);
    if (drawable)
        refcount_acquire(&drawable->base.references);
    return drawable;
}

void glXSwapBuffers(Display *native, GLXDrawable id)
{
    glx_drawable *drawable = acquire_drawable(native, id, X_GLXSwapBuffers);
    if (!drawable)
        return;

    if (drawable->base.visual.double_buffered && drawable->kind != GLX_DRAWABLE_PIXMAP)
        surface_swap(&drawable->base);
    else if (context_current(WINSYS_GLX))
        surface_end_frame(&drawable->base);
    surface_release(&drawable->base);
}

void glXCopySubBufferMESA(Display *native, GLXDrawable id, int x, int y, int width, int height)
{
    glx_drawable *drawable = acquire_drawable(native, id, X_GLXVendorPrivate);
    if (!drawable)
        return;

    winsys_surface *surface = &drawable->base;
    pipe_rect rect = {MAX(x, 0), MAX(y, 0), (int32_t)CLAMP((int64_t)x + width, 0, (int64_t)surface->width),
                      (int32_t)CLAMP((int64_t)y + height, 0, (int64_t)surface->height)};
    if (context_current(WINSYS_GLX) && surface->visual.double_buffered && rect.x0 < rect.x1 && rect.y0 < rect.y1 &&
        gl_drawable_copy_to_front(context_current_gl(), surface->drawable, &rect))
        surface_show_front(surface);
    surface_release(surface);
}

/* A frame goes to the server as an image, which has no vertical blank to wait for. The interval is only kept. */
void glXSwapIntervalEXT(Display *native, GLXDrawable id, int interval)
{
    GLX_LOCK_SCOPE(native);
    glx_drawable *drawable = glx_get_drawable(native, id, NULL, X_GLXVendorPrivate);
    if (interval < 0)
        glx_raise_x_error(native, BadValue, X_GLXVendorPrivate, interval);
    else if (drawable)
        drawable->swap_interval = interval;
}

static glx_drawable *current_drawable(void)
{
    const winsys_context *context = context_current(WINSYS_GLX);
    return context ? (glx_drawable *)context->draw : NULL;
}

int glXSwapIntervalMESA(unsigned int interval)
{
    WINSYS_LOCK_SCOPE();
    glx_drawable *drawable = current_drawable();
    if (!drawable || interval > INT32_MAX)
        return drawable ? GLX_BAD_VALUE : GLX_BAD_CONTEXT;
    drawable->swap_interval = (int)interval;
    return 0;
}

int glXSwapIntervalSGI(int interval)
{
    return interval > 0 ? glXSwapIntervalMESA(interval) : GLX_BAD_VALUE;
}

int glXGetSwapIntervalMESA(void)
{
    WINSYS_LOCK_SCOPE();
    const glx_drawable *drawable = current_drawable();
    return drawable ? drawable->swap_interval : 0;
}
