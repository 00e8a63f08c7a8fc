/* Rows of colours, to and from any plain format. Each loop takes one channel, so none of them branches on the format.
 */
#include "format/channel.h"
#include "format/small_float.h"
#include "format/srgb.h"
#include "util/half.h"

#include <math.h>

#define ALPHA 3
#define FIXED_ONE 65536.0

static int32_t sign_extend(uint32_t value, unsigned bits)
{
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

static uint32_t unpack_float(uint32_t value, unsigned bits)
{
    if (bits == 32)
        return value;
    return float_to_bits(bits == 16 ? half_to_float(value) : small_float_unpack(value, bits));
}

static uint32_t pack_float(uint32_t value, unsigned bits)
{
    if (bits == 32)
        return value;
    return bits == 16 ? float_to_half(bits_to_float(value)) : small_float_pack(bits_to_float(value), bits);
}

static void unpack_component(const format_channel *channel, bool is_srgb, color_value *colors, unsigned component,
                             const uint32_t *values, size_t count)
{
    unsigned bits = channel->bits;
    bool is_normalized = channel->type == CHANNEL_UNORM || channel->type == CHANNEL_SNORM;
    float scale = is_normalized ? (float)(1.0 / channel_maximum(channel)) : 1;
    if (is_srgb) {
        for (size_t i = 0; i < count; i++)
            colors[i].f[component] = srgb_decode_table[values[i]];
        return;
    }
    switch (channel->type) {
    case CHANNEL_UNORM:
    case CHANNEL_USCALED:
        for (size_t i = 0; i < count; i++)
            colors[i].f[component] = (float)values[i] * scale;
        break;
    case CHANNEL_SNORM:
        for (size_t i = 0; i < count; i++)
            colors[i].f[component] = MAX((float)sign_extend(values[i], bits) * scale, -1.0f);
        break;
    case CHANNEL_FIXED:
        scale = (float)(1 / FIXED_ONE);
        /* fall through */
    case CHANNEL_SSCALED:
        for (size_t i = 0; i < count; i++)
            colors[i].f[component] = (float)sign_extend(values[i], bits) * scale;
        break;
    case CHANNEL_UINT:
        for (size_t i = 0; i < count; i++)
            colors[i].u[component] = values[i];
        break;
    case CHANNEL_SINT:
        for (size_t i = 0; i < count; i++)
            colors[i].i[component] = sign_extend(values[i], bits);
        break;
    default:
        for (size_t i = 0; i < count; i++)
            colors[i].u[component] = unpack_float(values[i], bits);
    }
}

static float clamp_unsigned(float value)
{
    return value > 0 ? MIN(value, 1.0f) : 0;
}

static float clamp_signed(float value)
{
    return isnan(value) ? 0 : CLAMP(value, -1.0f, 1.0f);
}

/* Any channel that holds a float as an integer, in the precision that 32 bits need. */
static uint32_t pack_wide(const format_channel *channel, float value)
{
    double maximum = channel->type == CHANNEL_FIXED ? INT32_MAX : channel_maximum(channel);
    double scaled = isnan(value) ? 0 : value;
    if (channel->type == CHANNEL_FIXED)
        scaled *= FIXED_ONE;
    else if (channel->type == CHANNEL_UNORM || channel->type == CHANNEL_SNORM)
        scaled *= maximum;

    double minimum = -maximum - (channel->type != CHANNEL_SNORM);
    if (channel->type == CHANNEL_UNORM || channel->type == CHANNEL_USCALED)
        minimum = 0;
    return (uint32_t)llrint(CLAMP(scaled, minimum, maximum));
}

static void pack_component(const format_channel *channel, bool is_srgb, uint32_t *values, const color_value *colors,
                           unsigned component, size_t count)
{
    uint32_t maximum = channel_maximum(channel);
    if (is_srgb) {
        for (size_t i = 0; i < count; i++)
            values[i] = srgb_encode(colors[i].f[component]);
    } else if (channel->type == CHANNEL_UNORM && channel->bits < 32) {
        for (size_t i = 0; i < count; i++)
            values[i] = lrintf(clamp_unsigned(colors[i].f[component]) * (float)maximum);
    } else if (channel->type == CHANNEL_SNORM && channel->bits < 32) {
        for (size_t i = 0; i < count; i++)
            values[i] = lrintf(clamp_signed(colors[i].f[component]) * (float)maximum);
    } else if (channel->type == CHANNEL_UINT) {
        for (size_t i = 0; i < count; i++)
            values[i] = MIN(colors[i].u[component], maximum);
    } else if (channel->type == CHANNEL_SINT) {
        for (size_t i = 0; i < count; i++)
            values[i] = CLAMP(colors[i].i[component], -(int32_t)maximum - 1, (int32_t)maximum);
    } else if (channel->type == CHANNEL_FLOAT) {
        for (size_t i = 0; i < count; i++)
            values[i] = pack_float(colors[i].u[component], channel->bits);
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = pack_wide(channel, colors[i].f[component]);
    }
}

static uint32_t constant_bits(unsigned constant, bool is_integer)
{
    if (constant == SWIZZLE_ZERO)
        return 0;
    return is_integer ? 1 : float_to_bits(1);
}

static void unpack_doubles(const format_info *info, color_value *colors, unsigned component, const uint8_t *pixels,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value;
        memcpy(&value, pixels + i * info->block_bytes + component * sizeof(value), sizeof(value));
        colors[i].f[component] = (float)value;
    }
}

static void pack_doubles(const format_info *info, uint8_t *pixels, const color_value *colors, unsigned component,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value = colors[i].f[component];
        memcpy(pixels + i * info->block_bytes + component * sizeof(value), &value, sizeof(value));
    }
}

static void unpack_span(const format_info *info, color_value *colors, const uint8_t *pixels, size_t count)
{
    uint32_t values[SPAN_PIXELS];
    if (info->layout == FORMAT_LAYOUT_SHARED_EXPONENT) {
        memcpy(values, pixels, count * sizeof(*values));
        for (size_t i = 0; i < count; i++) {
            shared_exponent_unpack(values[i], colors[i].f);
            colors[i].f[ALPHA] = 1;
        }
        return;
    }
    for (unsigned component = 0; component < 4; component++) {
        unsigned source = info->swizzle[component];
        if (source > SWIZZLE_W) {
            uint32_t constant = constant_bits(source, info->is_integer);
            for (size_t i = 0; i < count; i++)
                colors[i].u[component] = constant;
        } else if (info->channels[source].bits == 64) {
            unpack_doubles(info, colors, component, pixels, count);
        } else {
            const format_channel *channel = &info->channels[source];
            channel_read(info, channel, values, pixels, count);
            unpack_component(channel, info->is_srgb && component != ALPHA, colors, component, values, count);
        }
    }
}

static void pack_span(const format_info *info, uint8_t *pixels, const color_value *colors, size_t count)
{
    uint32_t values[SPAN_PIXELS];
    if (info->layout == FORMAT_LAYOUT_SHARED_EXPONENT) {
        for (size_t i = 0; i < count; i++)
            values[i] = shared_exponent_pack(colors[i].f);
        memcpy(pixels, values, count * sizeof(*values));
        return;
    }
    memset(pixels, 0xff, count * info->block_bytes);
    for (unsigned component = 0; component < 4; component++) {
        unsigned source = info->swizzle[component];
        if (source > SWIZZLE_W)
            continue;
        const format_channel *channel = &info->channels[source];
        if (channel->bits == 64) {
            pack_doubles(info, pixels, colors, component, count);
            continue;
        }
        pack_component(channel, info->is_srgb && component != ALPHA, values, colors, component, count);
        channel_write(info, channel, pixels, values, count);
    }
}

void format_unpack_colors(pixel_format format, color_value *colors, const void *pixels, size_t count)
{
    const format_info *info = format_describe(format);
    for (size_t x = 0; x < count; x += SPAN_PIXELS)
        unpack_span(info, colors + x, (const uint8_t *)pixels + x * info->block_bytes, MIN(count - x, SPAN_PIXELS));
}

void format_pack_colors(pixel_format format, void *pixels, const color_value *colors, size_t count)
{
    const format_info *info = format_describe(format);
    for (size_t x = 0; x < count; x += SPAN_PIXELS)
        pack_span(info, (uint8_t *)pixels + x * info->block_bytes, colors + x, MIN(count - x, SPAN_PIXELS));
}

void format_swizzle_colors(color_value *colors, size_t count, const uint8_t swizzles[4], bool is_integer)
{
    if (memcmp(swizzles, SWIZZLES_IDENTITY, 4) == 0)
        return;
    uint32_t choices[SWIZZLE_ONE + 1] = {[SWIZZLE_ONE] = constant_bits(SWIZZLE_ONE, is_integer)};
    for (size_t i = 0; i < count; i++) {
        memcpy(choices, &colors[i], sizeof(colors[i]));
        for (unsigned component = 0; component < 4; component++)
            colors[i].u[component] = choices[swizzles[component]];
    }
}
