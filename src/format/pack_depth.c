/* Rows of depth and stencil. */
#include "format/channel.h"
#include "util/float_mode.h"

#include <math.h>

/* Floats hold every integer of this many bits. */
#define FLOAT_EXACT_BITS 24

static const format_channel *depth_channel(const format_info *info)
{
    return &info->channels[info->swizzle[0]];
}

static const format_channel *stencil_channel(const format_info *info)
{
    return &info->channels[info->swizzle[1]];
}

static void unpack_depth_span(const format_info *info, float *depths, const uint8_t *pixels, size_t count)
{
    const format_channel *channel = depth_channel(info);
    uint32_t values[SPAN_PIXELS];
    channel_read(info, channel, values, pixels, count);
    if (channel->type == CHANNEL_FLOAT) {
        memcpy(depths, values, count * sizeof(*depths));
        return;
    }
    float scale = (float)(1.0 / channel_maximum(channel));
    for (size_t i = 0; i < count; i++)
        depths[i] = (float)values[i] * scale;
}

static void pack_depth_span(const format_info *info, uint8_t *pixels, const float *depths, size_t count)
{
    const format_channel *channel = depth_channel(info);
    uint32_t maximum = channel_maximum(channel);
    uint32_t values[SPAN_PIXELS];
    for (size_t i = 0; i < count; i++) {
        float clamped = depths[i] > 0 ? MIN(depths[i], 1.0f) : 0;
        if (channel->type == CHANNEL_FLOAT)
            values[i] = float_to_bits(depths[i]);
        else if (channel->bits <= FLOAT_EXACT_BITS)
            values[i] = lrintf(clamped * (float)maximum);
        else
            values[i] = llrint((double)clamped * maximum);
    }
    channel_write(info, channel, pixels, values, count);
}

void format_unpack_depth(pixel_format format, float *depths, const void *pixels, size_t count)
{
    const format_info *info = format_describe(format);
    const uint8_t *bytes = pixels;
    for (size_t x = 0; x < count; x += SPAN_PIXELS)
        unpack_depth_span(info, depths + x, bytes + x * info->block_bytes, MIN(count - x, SPAN_PIXELS));
}

void format_pack_depth(pixel_format format, void *pixels, const float *depths, size_t count)
{
    const format_info *info = format_describe(format);
    uint8_t *bytes = pixels;
    for (size_t x = 0; x < count; x += SPAN_PIXELS)
        pack_depth_span(info, bytes + x * info->block_bytes, depths + x, MIN(count - x, SPAN_PIXELS));
}

void format_unpack_stencil(pixel_format format, uint8_t *stencils, const void *pixels, size_t count)
{
    const format_info *info = format_describe(format);
    const uint8_t *first = (const uint8_t *)pixels + stencil_channel(info)->shift / 8;
    for (size_t i = 0; i < count; i++)
        stencils[i] = first[i * info->block_bytes];
}

void format_pack_stencil(pixel_format format, void *pixels, const uint8_t *stencils, size_t count)
{
    const format_info *info = format_describe(format);
    uint8_t *first = (uint8_t *)pixels + stencil_channel(info)->shift / 8;
    for (size_t i = 0; i < count; i++)
        first[i * info->block_bytes] = stencils[i];
}

/* Fixed point goes to fixed point without passing through a float, which would lose the lowest of 24 bits. */
static void convert_depth_span(const format_info *to, uint8_t *destination, const format_info *from,
                               const uint8_t *source, size_t count)
{
    if (depth_channel(to)->type == CHANNEL_FLOAT || depth_channel(from)->type == CHANNEL_FLOAT) {
        float depths[SPAN_PIXELS];
        unpack_depth_span(from, depths, source, count);
        pack_depth_span(to, destination, depths, count);
        return;
    }
    uint32_t values[SPAN_PIXELS];
    double scale = (double)channel_maximum(depth_channel(to)) / channel_maximum(depth_channel(from));
    channel_read(from, depth_channel(from), values, source, count);
    for (size_t i = 0; i < count; i++)
        values[i] = llrint(values[i] * scale);
    channel_write(to, depth_channel(to), destination, values, count);
}

void format_convert_depth_stencil(const pixel_rows *destination, const pixel_rows *source, unsigned width,
                                  unsigned height, bool depth, bool stencil)
{
    const format_info *to = format_describe(destination->format);
    const format_info *from = format_describe(source->format);
    depth = depth && to->has_depth && from->has_depth;
    stencil = stencil && to->has_stencil && from->has_stencil;
    bool is_copy = to == from && depth == to->has_depth && stencil == to->has_stencil;

    float_mode mode = float_mode_enter();
    for (unsigned y = 0; y < height; y++) {
        uint8_t *to_row = (uint8_t *)destination->data + y * destination->stride;
        const uint8_t *from_row = (const uint8_t *)source->data + y * source->stride;
        if (is_copy) {
            memmove(to_row, from_row, (size_t)width * to->block_bytes);
            continue;
        }
        for (size_t x = 0; x < width; x += SPAN_PIXELS) {
            size_t count = MIN(width - x, SPAN_PIXELS);
            uint8_t stencils[SPAN_PIXELS];
            if (depth)
                convert_depth_span(to, to_row + x * to->block_bytes, from, from_row + x * from->block_bytes, count);
            if (stencil) {
                format_unpack_stencil(source->format, stencils, from_row + x * from->block_bytes, count);
                format_pack_stencil(destination->format, to_row + x * to->block_bytes, stencils, count);
            }
        }
    }
    float_mode_leave(mode);
}
