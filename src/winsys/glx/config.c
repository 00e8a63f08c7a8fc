/* The configs and visuals of a screen, and their attributes (GLX 1.4, 3.3.3 and 3.4.1). */
#include <stdlib.h>

#include "winsys/glx/glx.h"

/* Each visual of the common list comes single- and double-buffered, and with sRGB or an accumulation buffer. */
#define MAX_CONFIGS (4 * CONFIG_MAX_COUNT)
#define MAX_VISUALS MAX_CONFIGS

static void add_config(glx_screen *screen, const gl_visual *visual, int screen_number)
{
    if (screen->config_count == MAX_CONFIGS)
        return;
    screen->configs[screen->config_count] = (glx_config){
        .visual = *visual,
        .bits = config_measure(visual),
        .id = screen_number * MAX_CONFIGS + (int)screen->config_count + 1,
        .screen_number = screen_number,
    };
    screen->config_count++;
}

static void add_variants(glx_screen *screen, gl_visual visual, int screen_number, bool is_argb)
{
    add_config(screen, &visual, screen_number);
    gl_visual encoded = visual;
    encoded.color = config_srgb_format(winsys_screen(), &visual);
    if (encoded.color != FORMAT_NONE && !is_argb)
        add_config(screen, &encoded, screen_number);
    if (visual.samples == 1 && !is_argb) {
        visual.accumulation = FORMAT_R16G16B16A16_SNORM;
        add_config(screen, &visual, screen_number);
    }
}

/* A program that takes the root's visual asked for nothing, and may need anything. */
static bool suits_root_visual(const glx_config *config)
{
    return config->visual.double_buffered && config->bits.stencil && config->bits.accumulation[0];
}

/* Deals visuals out to the configs from `first` on. Where a server has few visuals, configs share them. */
static void assign_visuals(glx_screen *screen, unsigned first, const xcb_visualtype_t **natives, unsigned native_count)
{
    glx_config *configs = &screen->configs[first];
    unsigned count = screen->config_count - first;
    unsigned start = 0;
    while (start < count && !suits_root_visual(&configs[start]))
        start++;

    for (unsigned i = 0; i < count; i++)
        configs[(start + i) % count].native_visual = natives[i % native_count]->visual_id;
    for (unsigned i = 0; count && i < native_count; i++)
        screen->visuals[screen->visual_count++] = (glx_visual){natives[i]->visual_id, &configs[(start + i) % count]};
}

bool glx_screen_init(glx_screen *screen, xcb_connection_t *connection, int screen_number)
{
    const xcb_screen_t *native = x11_find_screen(connection, screen_number);
    const unsigned depths[] = {native->root_depth, X11_ARGB_DEPTH};
    const xcb_visualtype_t **natives = malloc(MAX_VISUALS * sizeof(const xcb_visualtype_t *));
    screen->configs = malloc(MAX_CONFIGS * sizeof(*screen->configs));
    screen->visuals = malloc(ARRAY_SIZE(depths) * MAX_VISUALS * sizeof(*screen->visuals));
    if (!natives || !screen->configs || !screen->visuals) {
        free(natives);
        free(screen->configs);
        free(screen->visuals);
        *screen = (glx_screen){0};
        return false;
    }

    gl_visual visuals[CONFIG_MAX_COUNT];
    unsigned count = config_list_visuals(winsys_screen(), visuals);
    /* Configs for the ARGB visual come last, since a compositor makes their windows translucent. */
    for (size_t d = 0; d < ARRAY_SIZE(depths); d++) {
        if (x11_image_format(connection, native, depths[d]) == FORMAT_NONE)
            continue;
        unsigned first = screen->config_count;
        for (unsigned i = 0; i < 2 * count; i++) {
            gl_visual visual = visuals[i % count];
            visual.double_buffered = i < count;
            if (x11_depth_suits(depths[d], config_measure(&visual).color))
                add_variants(screen, visual, screen_number, d > 0);
        }
        assign_visuals(screen, first, natives, x11_list_visuals(native, depths[d], natives, MAX_VISUALS));
    }
    free(natives);
    return true;
}

const glx_config *glx_find_config(Display *native, GLXFBConfig handle)
{
    const glx_display *display = glx_get_display(native);
    for (int i = 0; display && i < ScreenCount(native); i++) {
        const glx_screen *screen = &display->screens[i];
        uintptr_t offset = (uintptr_t)handle - (uintptr_t)screen->configs;
        if (offset < screen->config_count * sizeof(glx_config) && offset % sizeof(glx_config) == 0)
            return handle;
    }
    return NULL;
}

glx_visual *glx_find_visual(Display *native, int screen_number, VisualID id)
{
    glx_screen *screen = glx_get_screen(native, screen_number);
    for (unsigned i = 0; screen && i < screen->visual_count; i++) {
        if (screen->visuals[i].id == id)
            return &screen->visuals[i];
    }
    return NULL;
}

bool glx_get_config_attribute(const void *handle, int attribute, int *value)
{
    const glx_config *config = handle;
    const config_bits *bits = &config->bits;
    const int max_size = (int)winsys_screen()->caps.max_texture_size;
    const int values[][2] = {
        {GLX_RED_SIZE, bits->color[0]},
        {GLX_GREEN_SIZE, bits->color[1]},
        {GLX_BLUE_SIZE, bits->color[2]},
        {GLX_ALPHA_SIZE, bits->color[3]},
        {GLX_BUFFER_SIZE, bits->buffer},
        {GLX_DOUBLEBUFFER, config->visual.double_buffered},
        {GLX_DEPTH_SIZE, bits->depth},
        {GLX_STENCIL_SIZE, bits->stencil},
        {GLX_SAMPLES, bits->samples},
        {GLX_SAMPLE_BUFFERS, bits->samples > 0},
        {GLX_ACCUM_RED_SIZE, bits->accumulation[0]},
        {GLX_ACCUM_GREEN_SIZE, bits->accumulation[1]},
        {GLX_ACCUM_BLUE_SIZE, bits->accumulation[2]},
        {GLX_ACCUM_ALPHA_SIZE, bits->accumulation[3]},
        {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, format_describe(config->visual.color)->is_srgb},
        {GLX_FBCONFIG_ID, config->id},
        {GLX_SCREEN, config->screen_number},
        {GLX_VISUAL_ID, (int)config->native_visual},
        {GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT},
        {GLX_MAX_PBUFFER_WIDTH, max_size},
        {GLX_MAX_PBUFFER_HEIGHT, max_size},
        {GLX_MAX_PBUFFER_PIXELS, max_size * max_size},
        {GLX_USE_GL, True},
        {GLX_RGBA, True},
        {GLX_RENDER_TYPE, GLX_RGBA_BIT},
        {GLX_X_RENDERABLE, True},
        {GLX_X_VISUAL_TYPE, GLX_TRUE_COLOR},
        {GLX_CONFIG_CAVEAT, GLX_NONE},
        {GLX_LEVEL, 0},
        {GLX_STEREO, False},
        {GLX_AUX_BUFFERS, 0},
        {GLX_TRANSPARENT_TYPE, GLX_NONE},
        {GLX_TRANSPARENT_INDEX_VALUE, 0},
        {GLX_TRANSPARENT_RED_VALUE, 0},
        {GLX_TRANSPARENT_GREEN_VALUE, 0},
        {GLX_TRANSPARENT_BLUE_VALUE, 0},
        {GLX_TRANSPARENT_ALPHA_VALUE, 0},
    };
    return config_find_value(values, ARRAY_SIZE(values), attribute, value);
}

int glXGetFBConfigAttrib(Display *native, GLXFBConfig config, int attribute, int *value)
{
    GLX_LOCK_SCOPE(native);
    if (!glx_find_config(native, config))
        return GLXBadFBConfig;
    return glx_get_config_attribute(config, attribute, value) ? Success : GLX_BAD_ATTRIBUTE;
}

int glXGetConfig(Display *native, XVisualInfo *info, int attribute, int *value)
{
    GLX_LOCK_SCOPE(native);
    if (!info || !glx_get_screen(native, info->screen))
        return info ? GLX_BAD_SCREEN : GLX_BAD_VISUAL;

    const glx_visual *visual = glx_find_visual(native, info->screen, info->visualid);
    if (attribute == GLX_USE_GL) {
        *value = visual != NULL;
        return Success;
    }
    if (!visual)
        return GLX_BAD_VISUAL;
    return glx_get_config_attribute(visual->config, attribute, value) ? Success : GLX_BAD_ATTRIBUTE;
}

XVisualInfo *glXGetVisualFromFBConfig(Display *native, GLXFBConfig config)
{
    GLX_LOCK_SCOPE(native);
    if (!glx_find_config(native, config))
        return NULL;

    /* Where configs share a visual, it stands for the one that the program last took it from. */
    glx_find_visual(native, config->screen_number, config->native_visual)->config = config;
    XVisualInfo wanted = {.visualid = config->native_visual, .screen = config->screen_number};
    int count;
    return xlib.XGetVisualInfo(native, VisualIDMask | VisualScreenMask, &wanted, &count);
}
