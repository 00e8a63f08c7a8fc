/*
 * Eka's GBM back end, as EGL and the back end's library see it. Only the back end that made a gbm_surface can fill it,
 * so EGL's GBM platform needs this one. Programs reach it through the system's libgbm.
 */
#pragma once

#include "winsys/drm/device.h"
#include "winsys/presenter.h"

struct gbm_backend;
struct gbm_device;
struct gbm_surface;

extern const struct gbm_backend drm_gbm_backend;

/* Whether Eka's back end made a GBM device. */
bool drm_owns_gbm_device(const struct gbm_device *device);

/* NULL if the file that it was made from is no DRM node, or another back end made it. */
const drm_device *drm_device_of_gbm(const struct gbm_device *device);

/* 0 for a format that GBM buffers cannot have. */
uint32_t drm_fourcc_of_format(pixel_format format);

typedef enum drm_surface_fit {
    DRM_SURFACE_FITS,
    /* Another back end made it. */
    DRM_SURFACE_IS_FOREIGN,
    /* It is not for rendering, or has other colours. */
    DRM_SURFACE_DIFFERS,
} drm_surface_fit;

drm_surface_fit drm_check_surface(const struct gbm_surface *surface, pixel_format format);

/* For a surface that fits. The program may destroy that before the presenter. NULL when out of memory. */
presenter *drm_create_presenter(struct gbm_surface *surface);
