/* GLX_MESA_query_renderer. */
#include <stdio.h>
#include <unistd.h>

#include "winsys/glx/glx.h"

static Bool write_version(gl_api api, unsigned int *value)
{
    unsigned version = gl_highest_version(winsys_screen(), api);
    value[0] = version / 10;
    value[1] = version % 10;
    return True;
}

Bool glXQueryCurrentRendererIntegerMESA(int attribute, unsigned int *value)
{
    if (!winsys_screen())
        return False;

    switch (attribute) {
    case GLX_RENDERER_VENDOR_ID_MESA:
    case GLX_RENDERER_DEVICE_ID_MESA:
        /* What the extension asks of a renderer that is no PCI device. */
        *value = UINT32_MAX;
        return True;
    case GLX_RENDERER_VERSION_MESA:
        return sscanf(EKA_VERSION, "%u.%u.%u", &value[0], &value[1], &value[2]) == 3;
    case GLX_RENDERER_ACCELERATED_MESA:
        *value = False;
        return True;
    case GLX_RENDERER_VIDEO_MEMORY_MESA:
        *value = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
        return True;
    case GLX_RENDERER_UNIFIED_MEMORY_ARCHITECTURE_MESA:
        *value = True;
        return True;
    case GLX_RENDERER_PREFERRED_PROFILE_MESA:
        *value = gl_highest_version(winsys_screen(), GL_API_CORE) ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB
                                                                  : GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
        return True;
    case GLX_RENDERER_OPENGL_CORE_PROFILE_VERSION_MESA:
        return write_version(GL_API_CORE, value);
    case GLX_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION_MESA:
        return write_version(GL_API_COMPATIBILITY, value);
    case GLX_RENDERER_OPENGL_ES_PROFILE_VERSION_MESA:
        return write_version(GL_API_ES1, value);
    case GLX_RENDERER_OPENGL_ES2_PROFILE_VERSION_MESA:
        return write_version(GL_API_ES2, value);
    default:
        return False;
    }
}

const char *glXQueryCurrentRendererStringMESA(int attribute)
{
    static char renderer[128];

    WINSYS_LOCK_SCOPE();
    if (attribute == GLX_RENDERER_VENDOR_ID_MESA)
        return "Eka";
    if (attribute != GLX_RENDERER_DEVICE_ID_MESA || !winsys_screen())
        return NULL;
    if (!renderer[0])
        snprintf(renderer, sizeof(renderer), "Eka %s", winsys_screen()->name);
    return renderer;
}

static bool is_renderer(Display *native, int screen_number, int renderer)
{
    return native && screen_number >= 0 && screen_number < ScreenCount(native) && renderer == 0;
}

Bool glXQueryRendererIntegerMESA(Display *native, int screen_number, int renderer, int attribute, unsigned int *value)
{
    return is_renderer(native, screen_number, renderer) && glXQueryCurrentRendererIntegerMESA(attribute, value);
}

const char *glXQueryRendererStringMESA(Display *native, int screen_number, int renderer, int attribute)
{
    return is_renderer(native, screen_number, renderer) ? glXQueryCurrentRendererStringMESA(attribute) : NULL;
}
