/* Contexts (GLX 1.4, 3.3.7 and 3.3.9; GLX_ARB_create_context). */
#include "winsys/glx/glx.h"

/* One list serves all displays: a context may be used through any connection to its server. */
static list_link contexts = {&contexts, &contexts};

static glx_context *find_context(Display *native, GLXContext handle, int request)
{
    /* A destroyed context lasts while it is current. */
    if (handle && handle == context_current(WINSYS_GLX))
        return handle;
    list_foreach (glx_context, context, &contexts, link) {
        if (context == handle)
            return context;
    }
    glx_raise_error(native, GLXBadContext, request, None);
    return NULL;
}

static void destroy_context(glx_context *context)
{
    if (list_is_empty(&context->link))
        return;
    list_remove(&context->link);
    list_init(&context->link);
    context_release(&context->base);
}

void glx_destroy_contexts(const glx_display *display)
{
    const glx_context *current = context_current(WINSYS_GLX);
    if (current && current->display == display->native)
        context_make_current(NULL, NULL, NULL);
    list_foreach (glx_context, context, &contexts, link) {
        if (context->creator == display->native)
            destroy_context(context);
    }
}

static GLXContext create_context(Display *native, const glx_config *config, GLXContext share, context_request *wanted,
                                 int request)
{
    if (share && !find_context(native, share, request))
        return NULL;

    wanted->config.double_buffered = !config->id || config->visual.double_buffered;
    request_status status = context_resolve(winsys_screen(), wanted, share ? &share->base : NULL);
    if (status == REQUEST_UNDEFINED && !wanted->is_es)
        glx_raise_x_error(native, BadMatch, request, None);
    else if (status != REQUEST_OK)
        glx_raise_error(native, status == REQUEST_UNDEFINED ? GLXBadProfileARB : GLXBadFBConfig, request, None);
    if (status != REQUEST_OK)
        return NULL;

    glx_context *context =
        context_create(sizeof(*context), WINSYS_GLX, winsys_screen(), &wanted->config, share ? &share->base : NULL);
    if (!context) {
        glx_raise_x_error(native, BadAlloc, request, None);
        return NULL;
    }
    context->creator = native;
    context->config = *config;
    list_append(&contexts, &context->link);
    return context;
}

static GLXContext create_plain_context(Display *native, const glx_config *config, GLXContext share, int request)
{
    context_request wanted = {.major = 1};
    if (share && !find_context(native, share, request))
        return NULL;
    if (share) {
        wanted.config.no_error = share->base.config.no_error;
        wanted.config.lose_on_reset = share->base.config.lose_on_reset;
    }
    return create_context(native, config, share, &wanted, request);
}

GLXContext glXCreateContext(Display *native, XVisualInfo *info, GLXContext share, UNUSED Bool direct)
{
    GLX_LOCK_SCOPE(native);
    const glx_visual *visual = info ? glx_find_visual(native, info->screen, info->visualid) : NULL;
    if (visual)
        return create_plain_context(native, visual->config, share, X_GLXCreateContext);
    glx_raise_x_error(native, BadValue, X_GLXCreateContext, info ? info->visualid : None);
    return NULL;
}

GLXContext glXCreateNewContext(Display *native, GLXFBConfig config, int render_type, GLXContext share,
                               UNUSED Bool direct)
{
    GLX_LOCK_SCOPE(native);
    if (!glx_find_config(native, config))
        glx_raise_error(native, GLXBadFBConfig, X_GLXCreateNewContext, None);
    else if (render_type != GLX_RGBA_TYPE)
        glx_raise_x_error(native, BadValue, X_GLXCreateNewContext, render_type);
    else
        return create_plain_context(native, config, share, X_GLXCreateNewContext);
    return NULL;
}

typedef struct context_attributes {
    context_request wanted;
    int profile;
    int screen_number;
    bool names_render_type;
} context_attributes;

/* Returns an X error, or Success. */
static int read_attribute(int name, int value, context_attributes *attributes)
{
    gl_context_config *config = &attributes->wanted.config;
    const int known_flags =
        GLX_CONTEXT_DEBUG_BIT_ARB | GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB | GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
    switch (name) {
    case GLX_CONTEXT_MAJOR_VERSION_ARB:
        attributes->wanted.major = value;
        return Success;
    case GLX_CONTEXT_MINOR_VERSION_ARB:
        attributes->wanted.minor = value;
        return Success;
    case GLX_CONTEXT_PROFILE_MASK_ARB:
        attributes->profile = value;
        return Success;
    case GLX_SCREEN:
        attributes->screen_number = value;
        return Success;
    case GLX_CONTEXT_FLAGS_ARB:
        config->debug = value & GLX_CONTEXT_DEBUG_BIT_ARB;
        config->forward_compatible = value & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB;
        config->robust_access = value & GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
        return value & ~known_flags ? BadValue : Success;
    case GLX_CONTEXT_OPENGL_NO_ERROR_ARB:
        config->no_error = value;
        return Success;
    case GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB:
        config->lose_on_reset = value == GLX_LOSE_CONTEXT_ON_RESET_ARB;
        return config->lose_on_reset || value == GLX_NO_RESET_NOTIFICATION_ARB ? Success : BadMatch;
    case GLX_CONTEXT_RELEASE_BEHAVIOR_ARB:
        config->skips_release_flush = value == GLX_CONTEXT_RELEASE_BEHAVIOR_NONE_ARB;
        return config->skips_release_flush || value == GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB ? Success : BadValue;
    case GLX_RENDER_TYPE:
        attributes->names_render_type = true;
        if (value == GLX_COLOR_INDEX_TYPE)
            return BadMatch;
        return value == GLX_RGBA_TYPE ? Success : BadValue;
    default:
        return BadValue;
    }
}

static bool read_attributes(Display *native, const int *list, context_attributes *attributes)
{
    const int request = X_GLXCreateContextAttribsARB;
    *attributes = (context_attributes){
        .wanted.major = 1,
        .profile = GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
        .screen_number = -1,
    };
    for (; list && list[0] != None; list += 2) {
        int error = read_attribute(list[0], list[1], attributes);
        if (error != Success)
            return glx_raise_x_error(native, error, request, list[0]);
    }

    context_request *wanted = &attributes->wanted;
    wanted->is_es = attributes->profile == GLX_CONTEXT_ES_PROFILE_BIT_EXT;
    wanted->core_profile = attributes->profile == GLX_CONTEXT_CORE_PROFILE_BIT_ARB;
    if (!wanted->is_es && !wanted->core_profile && attributes->profile != GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB)
        return glx_raise_error(native, GLXBadProfileARB, request, None);
    return true;
}

GLXContext glXCreateContextAttribsARB(Display *native, GLXFBConfig config, GLXContext share, UNUSED Bool direct,
                                      const int *list)
{
    GLX_LOCK_SCOPE(native);
    const int request = X_GLXCreateContextAttribsARB;
    context_attributes attributes;
    if (!read_attributes(native, list, &attributes))
        return NULL;

    const glx_config no_config = {.screen_number = attributes.screen_number};
    if (config && !glx_find_config(native, config))
        glx_raise_error(native, GLXBadFBConfig, request, None);
    else if (!config && (attributes.names_render_type || !glx_get_screen(native, attributes.screen_number)))
        glx_raise_x_error(native, BadValue, request, None);
    else
        return create_context(native, config ? config : &no_config, share, &attributes.wanted, request);
    return NULL;
}

void glXDestroyContext(Display *native, GLXContext context)
{
    GLX_LOCK_SCOPE(native);
    if (context && find_context(native, context, X_GLXDestroyContext))
        destroy_context(context);
}

static bool make_current(Display *native, GLXDrawable draw_id, GLXDrawable read_id, GLXContext context, int request)
{
    if (context_current(WINSYS_GLX))
        context_prepare_release();
    GLX_LOCK_SCOPE(native);
    if ((draw_id == None) != (read_id == None) || (!context && draw_id != None))
        return glx_raise_x_error(native, BadMatch, request, None);
    if (!context)
        return !context_current(WINSYS_GLX) || context_make_current(NULL, NULL, NULL);
    if (!find_context(native, context, request))
        return false;
    if (context_is_current_elsewhere(&context->base))
        return glx_raise_x_error(native, BadAccess, request, None);

    const GLXDrawable ids[2] = {draw_id, read_id};
    winsys_surface *surfaces[2] = {NULL, NULL};
    for (size_t i = 0; draw_id != None && i < ARRAY_SIZE(ids); i++) {
        glx_drawable *drawable =
            glx_get_drawable(native, ids[i], context->config.id ? &context->config : NULL, request);
        if (!drawable)
            return false;
        surfaces[i] = &drawable->base;
    }
    if (surfaces[0] && !surfaces[0]->bindings)
        surface_update_size(surfaces[0]);
    if (surfaces[1] != surfaces[0] && !surfaces[1]->bindings)
        surface_update_size(surfaces[1]);

    if (!context_make_current(&context->base, surfaces[0], surfaces[1]))
        return glx_raise_x_error(native, BadAlloc, request, None);
    context->display = native;
    context->draw_id = draw_id;
    context->read_id = read_id;
    return true;
}

Bool glXMakeCurrent(Display *native, GLXDrawable drawable, GLXContext context)
{
    return make_current(native, drawable, drawable, context, X_GLXMakeCurrent);
}

Bool glXMakeContextCurrent(Display *native, GLXDrawable draw, GLXDrawable read, GLXContext context)
{
    return make_current(native, draw, read, context, X_GLXMakeContextCurrent);
}

/* 3.3.7 leaves state in another address space alone, and each direct context counts as having its own. */
void glXCopyContext(Display *native, GLXContext source, GLXContext destination, UNUSED unsigned long mask)
{
    GLX_LOCK_SCOPE(native);
    if (find_context(native, source, X_GLXCopyContext) && find_context(native, destination, X_GLXCopyContext))
        glx_raise_x_error(native, destination->base.is_current ? BadAccess : BadMatch, X_GLXCopyContext, None);
}

Bool glXIsDirect(Display *native, GLXContext context)
{
    GLX_LOCK_SCOPE(native);
    return find_context(native, context, X_GLXIsDirect) != NULL;
}

int glXQueryContext(Display *native, GLXContext context, int attribute, int *value)
{
    GLX_LOCK_SCOPE(native);
    if (!find_context(native, context, X_GLXQueryContext))
        return GLX_BAD_CONTEXT;

    const int values[][2] = {
        {GLX_FBCONFIG_ID, context->config.id},
        {GLX_RENDER_TYPE, context->config.id ? GLX_RGBA_TYPE : CONFIG_DONT_CARE},
        {GLX_SCREEN, context->config.screen_number},
        {GLX_VISUAL_ID, (int)context->config.native_visual},
    };
    return config_find_value(values, ARRAY_SIZE(values), attribute, value) ? Success : GLX_BAD_ATTRIBUTE;
}

GLXContext glXGetCurrentContext(void)
{
    return context_current(WINSYS_GLX);
}

Display *glXGetCurrentDisplay(void)
{
    const glx_context *context = glXGetCurrentContext();
    return context ? context->display : NULL;
}

GLXDrawable glXGetCurrentDrawable(void)
{
    const glx_context *context = glXGetCurrentContext();
    return context ? context->draw_id : None;
}

GLXDrawable glXGetCurrentReadDrawable(void)
{
    const glx_context *context = glXGetCurrentContext();
    return context ? context->read_id : None;
}

void glXWaitGL(void)
{
    const glx_context *context = glXGetCurrentContext();
    if (context)
        gl_context_finish(context->base.gl);
}

void glXWaitX(void)
{
    const glx_context *context = glXGetCurrentContext();
    if (context && context->base.draw)
        surface_update_size(context->base.draw);
    if (context)
        context_fetch_surfaces();
}
