/* Configs (EGL 1.5, 3.4). */
#include "winsys/egl/egl.h"

static EGLint renderable_types(const pipe_screen *screen)
{
    unsigned es_version = gl_highest_version(screen, GL_API_ES2);
    return (gl_highest_version(screen, GL_API_COMPATIBILITY) ? EGL_OPENGL_BIT : 0) |
           (gl_highest_version(screen, GL_API_ES1) ? EGL_OPENGL_ES_BIT : 0) |
           (es_version >= 20 ? EGL_OPENGL_ES2_BIT : 0) | (es_version >= 30 ? EGL_OPENGL_ES3_BIT : 0);
}

egl_config *egl_add_config(egl_display *display, const gl_visual *visual)
{
    egl_config *config = &display->configs[display->config_count++];
    *config = (egl_config){
        .visual = *visual,
        .bits = config_measure(visual),
        .max_size = (EGLint)display->screen->caps.max_texture_size,
        .id = (EGLint)display->config_count,
        .surface_types = EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT,
        .renderable_types =
            config == display->configs ? renderable_types(display->screen) : config[-1].renderable_types,
        .native_visual_type = EGL_NONE,
    };
    return config;
}

const egl_config *egl_find_config(const egl_display *display, EGLConfig handle)
{
    if (!display)
        return NULL;
    for (unsigned i = 0; i < display->config_count; i++) {
        if (&display->configs[i] == handle)
            return handle;
    }
    return egl_no_object(EGL_BAD_CONFIG);
}

/* A pbuffer is stored as its texture is, so an RGB one must have no alpha to lose. */
bool egl_binds_to_texture(const egl_config *config, EGLint format)
{
    return !config->bits.samples && config->bits.color[0] == 8 &&
           (format == EGL_TEXTURE_RGBA || !config->bits.color[3]);
}

static bool get_attribute(const void *handle, int attribute, int *value)
{
    const egl_config *config = handle;
    const config_bits *bits = &config->bits;
    const int values[][2] = {
        {EGL_RED_SIZE, bits->color[0]},
        {EGL_GREEN_SIZE, bits->color[1]},
        {EGL_BLUE_SIZE, bits->color[2]},
        {EGL_ALPHA_SIZE, bits->color[3]},
        {EGL_BUFFER_SIZE, bits->buffer},
        {EGL_DEPTH_SIZE, bits->depth},
        {EGL_STENCIL_SIZE, bits->stencil},
        {EGL_SAMPLES, bits->samples},
        {EGL_SAMPLE_BUFFERS, bits->samples > 0},
        {EGL_CONFIG_ID, config->id},
        {EGL_SURFACE_TYPE, config->surface_types},
        {EGL_RENDERABLE_TYPE, config->renderable_types},
        {EGL_CONFORMANT, config->renderable_types},
        {EGL_NATIVE_RENDERABLE, config->native_visual != 0},
        {EGL_NATIVE_VISUAL_ID, config->native_visual},
        {EGL_NATIVE_VISUAL_TYPE, config->native_visual_type},
        {EGL_MAX_PBUFFER_WIDTH, config->max_size},
        {EGL_MAX_PBUFFER_HEIGHT, config->max_size},
        {EGL_MAX_PBUFFER_PIXELS, config->max_size * config->max_size},
        {EGL_MIN_SWAP_INTERVAL, 0},
        {EGL_MAX_SWAP_INTERVAL, 1},
        {EGL_BIND_TO_TEXTURE_RGB, egl_binds_to_texture(config, EGL_TEXTURE_RGB)},
        {EGL_BIND_TO_TEXTURE_RGBA, egl_binds_to_texture(config, EGL_TEXTURE_RGBA)},
        {EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER},
        {EGL_CONFIG_CAVEAT, EGL_NONE},
        {EGL_ALPHA_MASK_SIZE, 0},
        {EGL_LUMINANCE_SIZE, 0},
        {EGL_LEVEL, 0},
        {EGL_TRANSPARENT_TYPE, EGL_NONE},
        {EGL_TRANSPARENT_RED_VALUE, 0},
        {EGL_TRANSPARENT_GREEN_VALUE, 0},
        {EGL_TRANSPARENT_BLUE_VALUE, 0},
    };
    return config_find_value(values, ARRAY_SIZE(values), attribute, value);
}

/* Table 3.4. */
static const config_query default_query = {
    .get_attribute = get_attribute,
    .criteria =
        {
            {EGL_RED_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {EGL_GREEN_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {EGL_BLUE_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {EGL_ALPHA_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {EGL_BUFFER_SIZE, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {EGL_SAMPLE_BUFFERS, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {EGL_SAMPLES, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {EGL_DEPTH_SIZE, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {EGL_STENCIL_SIZE, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {EGL_CONFIG_ID, EGL_DONT_CARE, MATCH_EXACT, SORT_SMALLER},
            {EGL_ALPHA_MASK_SIZE, 0, MATCH_AT_LEAST, SORT_NONE},
            {EGL_BIND_TO_TEXTURE_RGB, EGL_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {EGL_BIND_TO_TEXTURE_RGBA, EGL_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER, MATCH_EXACT, SORT_NONE},
            {EGL_CONFIG_CAVEAT, EGL_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {EGL_CONFORMANT, 0, MATCH_MASK, SORT_NONE},
            {EGL_LEVEL, 0, MATCH_EXACT, SORT_NONE},
            {EGL_LUMINANCE_SIZE, 0, MATCH_AT_LEAST, SORT_NONE},
            {EGL_MATCH_NATIVE_PIXMAP, EGL_NONE, MATCH_ANY, SORT_NONE},
            {EGL_MAX_PBUFFER_WIDTH, 0, MATCH_ANY, SORT_NONE},
            {EGL_MAX_PBUFFER_HEIGHT, 0, MATCH_ANY, SORT_NONE},
            {EGL_MAX_PBUFFER_PIXELS, 0, MATCH_ANY, SORT_NONE},
            {EGL_MAX_SWAP_INTERVAL, EGL_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {EGL_MIN_SWAP_INTERVAL, EGL_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {EGL_NATIVE_RENDERABLE, EGL_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {EGL_NATIVE_VISUAL_ID, 0, MATCH_ANY, SORT_NONE},
            {EGL_NATIVE_VISUAL_TYPE, EGL_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT, MATCH_MASK, SORT_NONE},
            {EGL_SURFACE_TYPE, EGL_WINDOW_BIT, MATCH_MASK, SORT_NONE},
            {EGL_TRANSPARENT_TYPE, EGL_NONE, MATCH_EXACT, SORT_NONE},
            {EGL_TRANSPARENT_RED_VALUE, 0, MATCH_ANY, SORT_NONE},
            {EGL_TRANSPARENT_GREEN_VALUE, 0, MATCH_ANY, SORT_NONE},
            {EGL_TRANSPARENT_BLUE_VALUE, 0, MATCH_ANY, SORT_NONE},
        },
};

static bool is_valid_request(const config_criterion *criterion, EGLint value)
{
    if (value == EGL_DONT_CARE)
        return criterion->attribute != EGL_LEVEL && criterion->attribute != EGL_MATCH_NATIVE_PIXMAP;

    switch (criterion->attribute) {
    case EGL_BIND_TO_TEXTURE_RGB:
    case EGL_BIND_TO_TEXTURE_RGBA:
    case EGL_NATIVE_RENDERABLE:
        return value == EGL_TRUE || value == EGL_FALSE;
    case EGL_COLOR_BUFFER_TYPE:
        return value == EGL_RGB_BUFFER || value == EGL_LUMINANCE_BUFFER;
    case EGL_CONFIG_CAVEAT:
        return value == EGL_NONE || value == EGL_SLOW_CONFIG || value == EGL_NON_CONFORMANT_CONFIG;
    case EGL_TRANSPARENT_TYPE:
        return value == EGL_NONE || value == EGL_TRANSPARENT_RGB;
    default:
        return criterion->match != MATCH_AT_LEAST || value >= 0;
    }
}

static EGLBoolean select_configs(egl_display *display, const config_query *query, EGLConfig *configs, EGLint capacity,
                                 EGLint *count)
{
    if (!count)
        return egl_result(EGL_BAD_PARAMETER);

    void *selected[CONFIG_MAX_COUNT];
    for (unsigned i = 0; i < display->config_count; i++)
        selected[i] = &display->configs[i];
    *count = (EGLint)(query ? config_query_select(query, selected, display->config_count) : display->config_count);
    if (configs) {
        *count = CLAMP(capacity, 0, *count);
        memcpy(configs, selected, *count * sizeof(*configs));
    }
    return egl_result(EGL_SUCCESS);
}

EGLBoolean eglGetConfigs(EGLDisplay handle, EGLConfig *configs, EGLint capacity, EGLint *count)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(handle);
    return display && select_configs(display, NULL, configs, capacity, count);
}

EGLBoolean eglChooseConfig(EGLDisplay handle, const EGLint *attributes, EGLConfig *configs, EGLint capacity,
                           EGLint *count)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = egl_find_display(handle);
    if (!display)
        return EGL_FALSE;

    /* The defaults ask for windows and ES 1. Where no config has them, a program that left them alone wants neither. */
    config_query query = default_query;
    if (!display->platform->open_native)
        config_query_find(&query, EGL_SURFACE_TYPE)->wanted = 0;
    if (!gl_highest_version(display->screen, GL_API_ES1))
        config_query_find(&query, EGL_RENDERABLE_TYPE)->wanted = 0;

    for (; attributes && attributes[0] != EGL_NONE; attributes += 2) {
        config_criterion *criterion = config_query_find(&query, attributes[0]);
        if (!criterion || !is_valid_request(criterion, attributes[1]))
            return egl_result(EGL_BAD_ATTRIBUTE);
        criterion->wanted = attributes[1];
    }
    if (config_query_find(&query, EGL_MATCH_NATIVE_PIXMAP)->wanted != EGL_NONE)
        config_query_find(&query, EGL_SURFACE_TYPE)->wanted |= EGL_PIXMAP_BIT;
    config_query_prefer_id(&query, EGL_CONFIG_ID);
    return select_configs(display, &query, configs, capacity, count);
}

EGLBoolean eglGetConfigAttrib(EGLDisplay handle, EGLConfig config, EGLint attribute, EGLint *value)
{
    WINSYS_LOCK_SCOPE();
    if (!egl_find_config(egl_find_display(handle), config))
        return EGL_FALSE;
    if (!value)
        return egl_result(EGL_BAD_PARAMETER);
    return egl_result(get_attribute(config, attribute, value) ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE);
}
