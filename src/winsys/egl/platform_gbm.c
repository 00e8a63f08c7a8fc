/* EGL_KHR_platform_gbm and EGL_MESA_platform_gbm. */
#include "util/log.h"
#include "winsys/drm/backend.h"
#include "winsys/egl/egl.h"

static const drm_device *find_device(void *native)
{
    return drm_device_of_gbm(native);
}

/* Pbuffers and contexts need nothing of the GBM device, so they work whichever back end made it. */
static bool connect(egl_display *display)
{
    gl_visual visuals[CONFIG_MAX_COUNT];
    unsigned count = config_list_visuals(display->screen, visuals);
    for (unsigned i = 0; i < count; i++) {
        egl_config *config = egl_add_config(display, &visuals[i]);
        config->surface_types |= EGL_WINDOW_BIT;
        config->native_visual = (EGLint)drm_fourcc_of_format(visuals[i].color);
    }
    return true;
}

static EGLint open_native(UNUSED egl_display *display, const egl_config *config, UNUSED EGLint type, uintptr_t handle,
                          egl_native *native)
{
    struct gbm_surface *surface = (struct gbm_surface *)handle;
    drm_surface_fit fit = drm_check_surface(surface, config->visual.color);
    if (fit == DRM_SURFACE_IS_FOREIGN) {
        log_message("cannot draw to a surface of another GBM back end; `eka run` selects Eka's");
        return EGL_BAD_NATIVE_WINDOW;
    }
    if (fit == DRM_SURFACE_DIFFERS)
        return EGL_BAD_MATCH;

    native->output = drm_create_presenter(surface);
    if (!native->output)
        return EGL_BAD_ALLOC;
    native->output->measure(native->output, &native->width, &native->height);
    return EGL_SUCCESS;
}

const egl_platform egl_gbm_platform = {
    .find_device = find_device,
    .connect = connect,
    .open_native = open_native,
};
