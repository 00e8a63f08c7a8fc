/*
 * A GBM buffer is linear, has one plane, and stays mapped. It is a dumb buffer, which a display can scan out. On a node
 * that has none, such as a render node, it is plain memory without a handle. A function that fails has set errno.
 */
#pragma once

#include "format/format.h"
#include "winsys/drm/gbm_abi.h"

typedef struct drm_buffer {
    struct gbm_bo base;
    char *memory;
    size_t size;
} drm_buffer;

/* Turns the two values of enum gbm_bo_format into their codes. */
uint32_t drm_canonical_fourcc(uint32_t fourcc);
/* FORMAT_NONE for a code that Eka lacks. */
pixel_format drm_format_of_fourcc(uint32_t fourcc);

/* Whether such a buffer can be made. An empty list of modifiers leaves the layout to Eka. */
bool drm_buffer_is_possible(uint32_t width, uint32_t height, uint32_t fourcc, uint32_t usage, const uint64_t *modifiers,
                            unsigned modifier_count);

/* For arguments that are possible. */
drm_buffer *drm_buffer_create(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t fourcc);
/* Gives the handle back, so that the device may go. The memory stays. */
void drm_buffer_close(drm_buffer *buffer);
/* Takes a closed buffer, or NULL. */
void drm_buffer_free(drm_buffer *buffer);

/* Fills in the device's functions for formats and buffers. */
void drm_init_buffer_functions(struct gbm_device *device);
