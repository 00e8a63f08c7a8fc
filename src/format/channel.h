/* The bits of one channel along a row of plain pixels. Private to this folder. */
#pragma once

#include "format/format.h"

/* Rows are converted this many pixels at a time, in arrays on the stack. */
#define SPAN_PIXELS 64

static inline uint32_t channel_maximum(const format_channel *channel)
{
    bool is_signed =
        channel->type == CHANNEL_SNORM || channel->type == CHANNEL_SINT || channel->type == CHANNEL_SSCALED;
    return low_bits(channel->bits - is_signed);
}

/* The channel has at most 32 bits. Writing leaves the rest of each pixel as it is. */
void channel_read(const format_info *info, const format_channel *channel, uint32_t *values, const void *pixels,
                  size_t count);
void channel_write(const format_info *info, const format_channel *channel, void *pixels, const uint32_t *values,
                   size_t count);
