/* Conversions that only move bytes about, such as RGB to RGBA or RGBA to BGRA. Private to this folder. */
#pragma once

#include "format/format.h"

/* Does what format_convert_swizzled() does if the conversion is of that kind, and returns whether it was. */
bool format_try_shuffle(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                        const uint8_t swizzles[4]);
