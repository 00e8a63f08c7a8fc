/* Whole images, from one format to another: by copying, by shuffling bytes, or by unpacking and packing. */
#include "format/channel.h"
#include "format/codec.h"
#include "format/shuffle.h"
#include "util/float_mode.h"

typedef struct codec {
    block_decoder *decode;
    block_encoder *encode;
} codec;

/* By linear format. */
static const codec codecs[FORMAT_COUNT] = {
    [FORMAT_BC1_RGB_UNORM] = {bc1_rgb_decode, bc1_rgb_encode},
    [FORMAT_BC1_RGBA_UNORM] = {bc1_rgba_decode, bc1_rgba_encode},
    [FORMAT_BC2_UNORM] = {bc2_decode, bc2_encode},
    [FORMAT_BC3_UNORM] = {bc3_decode, bc3_encode},
    [FORMAT_BC4_UNORM] = {bc4_decode, bc4_encode},
    [FORMAT_BC4_SNORM] = {bc4_signed_decode, bc4_signed_encode},
    [FORMAT_BC5_UNORM] = {bc5_decode, bc5_encode},
    [FORMAT_BC5_SNORM] = {bc5_signed_decode, bc5_signed_encode},
    [FORMAT_ETC2_RGB_UNORM] = {etc2_rgb_decode, NULL},
    [FORMAT_ETC2_RGB_A1_UNORM] = {etc2_rgb_a1_decode, NULL},
    [FORMAT_ETC2_RGBA_UNORM] = {etc2_rgba_decode, NULL},
    [FORMAT_EAC_R_UNORM] = {eac_r_decode, NULL},
    [FORMAT_EAC_R_SNORM] = {eac_r_signed_decode, NULL},
    [FORMAT_EAC_RG_UNORM] = {eac_rg_decode, NULL},
    [FORMAT_EAC_RG_SNORM] = {eac_rg_signed_decode, NULL},
};

/* A row of blocks is coded a strip at a time. */
#define STRIP_PIXELS 256
#define STRIP_STRIDE (STRIP_PIXELS * MAX_DECODED_BYTES)

bool format_can_encode(pixel_format format)
{
    return codecs[format_linear(format)].encode != NULL;
}

static void copy_rows(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height)
{
    size_t bytes = format_row_bytes(source->format, width);
    for (unsigned y = 0; y < format_row_count(source->format, height); y++)
        memmove((char *)destination->data + y * destination->stride, (char *)source->data + y * source->stride, bytes);
}

static bool is_signed_integer(const format_info *info)
{
    return info->channels[0].type == CHANNEL_SINT;
}

/* Keeps what both signs can hold, so that packing reads the same value. */
static void clamp_across_signs(color_value *colors, size_t count, bool from_signed)
{
    for (size_t i = 0; i < count; i++) {
        for (unsigned component = 0; component < 4; component++) {
            if (colors[i].i[component] < 0)
                colors[i].i[component] = from_signed ? 0 : INT32_MAX;
        }
    }
}

static void convert_plain(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                          const uint8_t swizzles[4])
{
    if (format_try_shuffle(destination, source, width, height, swizzles))
        return;
    const format_info *to = format_describe(destination->format);
    const format_info *from = format_describe(source->format);
    for (unsigned y = 0; y < height; y++) {
        uint8_t *to_row = (uint8_t *)destination->data + y * destination->stride;
        const uint8_t *from_row = (const uint8_t *)source->data + y * source->stride;
        for (size_t x = 0; x < width; x += SPAN_PIXELS) {
            size_t count = MIN(width - x, SPAN_PIXELS);
            color_value colors[SPAN_PIXELS];
            format_unpack_colors(source->format, colors, from_row + x * from->block_bytes, count);
            format_swizzle_colors(colors, count, swizzles, from->is_integer);
            if (is_signed_integer(to) != is_signed_integer(from))
                clamp_across_signs(colors, count, is_signed_integer(from));
            format_pack_colors(destination->format, to_row + x * to->block_bytes, colors, count);
        }
    }
}

static void decode_strip(const pixel_rows *strip, const pixel_rows *blocks, unsigned width)
{
    const uint8_t *block = blocks->data;
    size_t texel_bytes = format_describe(strip->format)->block_bytes;
    block_decoder *decode = codecs[format_linear(blocks->format)].decode;
    for (size_t x = 0; x < width; x += BLOCK_SIDE) {
        uint8_t texels[BLOCK_TEXELS * MAX_DECODED_BYTES];
        decode(texels, block);
        /* A narrower texel's surplus bytes are overwritten by the next block, or never read. */
        for (unsigned y = 0; y < BLOCK_SIDE; y++)
            memcpy((uint8_t *)strip->data + y * strip->stride + x * texel_bytes, texels + y * BLOCK_SIDE * texel_bytes,
                   (size_t)BLOCK_SIDE * MAX_DECODED_BYTES);
        block += format_describe(blocks->format)->block_bytes;
    }
}

/* A block that the image does not fill repeats the last row and column. */
static void encode_strip(const pixel_rows *blocks, const pixel_rows *strip, unsigned width, unsigned height)
{
    uint8_t *block = blocks->data;
    size_t texel_bytes = format_describe(strip->format)->block_bytes;
    for (unsigned left = 0; left < width; left += BLOCK_SIDE) {
        uint8_t texels[BLOCK_TEXELS * MAX_DECODED_BYTES];
        for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
            unsigned x = MIN(left + i % BLOCK_SIDE, width - 1);
            unsigned y = MIN(i / BLOCK_SIDE, height - 1);
            memcpy(texels + i * texel_bytes, pixel_rows_offset(strip, x, y).data, texel_bytes);
        }
        codecs[format_linear(blocks->format)].encode(block, texels);
        block += format_describe(blocks->format)->block_bytes;
    }
}

static void convert_strip(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                          const uint8_t swizzles[4])
{
    uint8_t decoded_texels[BLOCK_SIDE * STRIP_STRIDE];
    pixel_rows decoded = {format_describe(source->format)->decoded, decoded_texels, STRIP_STRIDE};
    if (decoded.format) {
        decode_strip(&decoded, source, width);
        source = &decoded;
    }
    uint8_t unencoded_texels[BLOCK_SIDE * STRIP_STRIDE];
    pixel_rows unencoded = {format_describe(destination->format)->decoded, unencoded_texels, STRIP_STRIDE};
    convert_plain(unencoded.format ? &unencoded : destination, source, width, height, swizzles);
    if (unencoded.format)
        encode_strip(destination, &unencoded, width, height);
}

static void convert_compressed(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                               const uint8_t swizzles[4])
{
    for (unsigned y = 0; y < height; y += BLOCK_SIDE) {
        for (unsigned x = 0; x < width; x += STRIP_PIXELS) {
            pixel_rows to = pixel_rows_offset(destination, x, y);
            pixel_rows from = pixel_rows_offset(source, x, y);
            convert_strip(&to, &from, MIN(width - x, STRIP_PIXELS), MIN(height - y, BLOCK_SIDE), swizzles);
        }
    }
}

void format_convert_swizzled(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                             const uint8_t swizzles[4])
{
    if (destination->format == source->format && memcmp(swizzles, SWIZZLES_IDENTITY, 4) == 0) {
        copy_rows(destination, source, width, height);
        return;
    }
    float_mode mode = float_mode_enter();
    if (format_describe(destination->format)->decoded || format_describe(source->format)->decoded)
        convert_compressed(destination, source, width, height, swizzles);
    else
        convert_plain(destination, source, width, height, swizzles);
    float_mode_leave(mode);
}

void format_convert(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height)
{
    const format_info *from = format_describe(source->format);
    if (from->has_depth || from->has_stencil)
        format_convert_depth_stencil(destination, source, width, height, true, true);
    else
        format_convert_swizzled(destination, source, width, height, SWIZZLES_IDENTITY);
}
