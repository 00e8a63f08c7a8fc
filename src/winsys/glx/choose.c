/* Choosing configs and visuals (GLX 1.4, 3.3.3 and 3.4.1). */
#include <stdlib.h>

#include "winsys/glx/glx.h"

/* Table 3.4. */
static const config_query default_query = {
    .get_attribute = glx_get_config_attribute,
    .criteria =
        {
            {GLX_RED_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_GREEN_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_BLUE_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_ALPHA_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_BUFFER_SIZE, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {GLX_DOUBLEBUFFER, CONFIG_DONT_CARE, MATCH_EXACT, SORT_SMALLER},
            {GLX_SAMPLE_BUFFERS, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {GLX_SAMPLES, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {GLX_DEPTH_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_IF_WANTED},
            {GLX_STENCIL_SIZE, 0, MATCH_AT_LEAST, SORT_SMALLER},
            {GLX_ACCUM_RED_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_ACCUM_GREEN_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_ACCUM_BLUE_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_ACCUM_ALPHA_SIZE, 0, MATCH_AT_LEAST, SORT_LARGER_SUM},
            {GLX_FBCONFIG_ID, CONFIG_DONT_CARE, MATCH_EXACT, SORT_SMALLER},
            {GLX_AUX_BUFFERS, 0, MATCH_AT_LEAST, SORT_NONE},
            {GLX_CONFIG_CAVEAT, CONFIG_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT, MATCH_MASK, SORT_NONE},
            /* Programs pass False to mean that they do not need it. */
            {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, False, MATCH_AT_LEAST, SORT_NONE},
            {GLX_LEVEL, 0, MATCH_EXACT, SORT_NONE},
            {GLX_RENDER_TYPE, GLX_RGBA_BIT, MATCH_MASK, SORT_NONE},
            {GLX_STEREO, False, MATCH_EXACT, SORT_NONE},
            {GLX_TRANSPARENT_TYPE, GLX_NONE, MATCH_EXACT, SORT_NONE},
            {GLX_X_RENDERABLE, CONFIG_DONT_CARE, MATCH_EXACT, SORT_NONE},
            {GLX_X_VISUAL_TYPE, CONFIG_DONT_CARE, MATCH_EXACT, SORT_NONE},
        },
};

/* Programs pass attributes of extensions that they never checked for, so those are passed over. */
static void set_wanted(config_query *query, int attribute, int value)
{
    config_criterion *criterion = config_query_find(query, attribute);
    if (criterion)
        criterion->wanted = value;
}

/* The program frees the result with XFree. Without a query, it lists every config. */
static GLXFBConfig *select_configs(Display *native, int screen_number, const config_query *query, int *count)
{
    *count = 0;
    glx_screen *screen = glx_get_screen(native, screen_number);
    void **configs = screen && screen->config_count ? malloc(screen->config_count * sizeof(*configs)) : NULL;
    if (!configs)
        return NULL;

    for (unsigned i = 0; i < screen->config_count; i++)
        configs[i] = &screen->configs[i];
    *count = (int)(query ? config_query_select(query, configs, screen->config_count) : screen->config_count);
    if (*count)
        return (GLXFBConfig *)configs;
    free(configs);
    return NULL;
}

GLXFBConfig *glXGetFBConfigs(Display *native, int screen_number, int *count)
{
    GLX_LOCK_SCOPE(native);
    return select_configs(native, screen_number, NULL, count);
}

GLXFBConfig *glXChooseFBConfig(Display *native, int screen_number, const int *attributes, int *count)
{
    GLX_LOCK_SCOPE(native);
    config_query query = default_query;
    for (const int *pair = attributes; pair && pair[0] != None; pair += 2) {
        /* Programs that began with glXChooseVisual still pass GLX_RGBA, alone. */
        if (pair[0] == GLX_RGBA && pair[1] != True)
            pair--;
        else
            set_wanted(&query, pair[0], pair[1]);
    }
    config_query_prefer_id(&query, GLX_FBCONFIG_ID);
    return select_configs(native, screen_number, attributes ? &query : NULL, count);
}

XVisualInfo *glXChooseVisual(Display *native, int screen_number, int *attributes)
{
    GLX_LOCK_SCOPE(native);
    config_query query = default_query;
    set_wanted(&query, GLX_DOUBLEBUFFER, False);
    set_wanted(&query, GLX_RENDER_TYPE, GLX_COLOR_INDEX_BIT);
    for (const int *next = attributes; next && *next != None;) {
        int attribute = *next++;
        if (attribute == GLX_RGBA)
            set_wanted(&query, GLX_RENDER_TYPE, GLX_RGBA_BIT);
        else if (attribute == GLX_USE_GL || attribute == GLX_DOUBLEBUFFER || attribute == GLX_STEREO)
            set_wanted(&query, attribute, True);
        else
            set_wanted(&query, attribute, *next++);
    }

    int count;
    GLXFBConfig *configs = select_configs(native, screen_number, &query, &count);
    XVisualInfo *visual = configs ? glXGetVisualFromFBConfig(native, configs[0]) : NULL;
    free(configs);
    return visual;
}
