/* Conversion of large images on the thread pool. It waits, so a task of the pool must not call it. */
#pragma once

#include "format/format.h"

/* format_convert_swizzled(), for images that do not overlap. */
void format_convert_in_parallel(const pixel_rows *destination, const pixel_rows *source, unsigned width,
                                unsigned height, const uint8_t swizzles[4]);
