/*
 * A GBM surface is a few buffers. A swap converts the frame into a free one, which becomes the front buffer. The
 * program locks that for as long as the display shows it, and may do so from another thread.
 */
#pragma once

#include "winsys/drm/gbm_abi.h"

/* Fills in the device's functions for surfaces. */
void drm_init_surface_functions(struct gbm_device *device);
