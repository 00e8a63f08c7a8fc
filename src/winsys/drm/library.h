/* libdrm, which is loaded on first use. Only this folder is compiled with its headers. */
#pragma once

#include <xf86drm.h>

#include "util/library.h"

#define DRM_SYMBOLS(SYMBOL) SYMBOL(drmGetDevices2) SYMBOL(drmIoctl) SYMBOL(drmPrimeHandleToFD)

extern struct drm_library {
    DRM_SYMBOLS(LIBRARY_POINTER)
} drm;

/* Says what is missing, once, if it fails. */
bool drm_load(void);
