/* Whole images, from one format to another: by copying, by shuffling bytes, or by unpacking and packing. */
#include "format/channel.h"
#include "format/codec.h"
#include "format/shuffle.h"
#include "util/float_mode.h"

typedef struct codec {
    block_decoder *decode;
    block_encoder *encode;
} codec;

/* By linear format. ASTC has no rows, since its decoder needs to know the format. */
static const codec codecs[FORMAT_COUNT] = {
    [FORMAT_BC1_RGB_UNORM] = {bc1_rgb_decode, bc1_rgb_encode},
    [FORMAT_BC1_RGBA_UNORM] = {bc1_rgba_decode, bc1_rgba_encode},
    [FORMAT_BC2_UNORM] = {bc2_decode, bc2_encode},
    [FORMAT_BC3_UNORM] = {bc3_decode, bc3_encode},
    [FORMAT_BC4_UNORM] = {bc4_decode, bc4_encode},
    [FORMAT_BC4_SNORM] = {bc4_signed_decode, bc4_signed_encode},
    [FORMAT_BC5_UNORM] = {bc5_decode, bc5_encode},
    [FORMAT_BC5_SNORM] = {bc5_signed_decode, bc5_signed_encode},
    [FORMAT_BC5_RA_UNORM] = {bc5_decode, bc5_encode},
    [FORMAT_BC5_RA_SNORM] = {bc5_signed_decode, bc5_signed_encode},
    [FORMAT_BC6H_UFLOAT] = {bc6h_decode, bc6h_encode},
    [FORMAT_BC6H_SFLOAT] = {bc6h_signed_decode, bc6h_signed_encode},
    [FORMAT_BC7_UNORM] = {bc7_decode, bc7_encode},
    [FORMAT_FXT1_RGB_UNORM] = {fxt1_decode, fxt1_rgb_encode},
    [FORMAT_FXT1_RGBA_UNORM] = {fxt1_decode, fxt1_rgba_encode},
    [FORMAT_ETC2_RGB_UNORM] = {etc2_rgb_decode, NULL},
    [FORMAT_ETC2_RGB_A1_UNORM] = {etc2_rgb_a1_decode, NULL},
    [FORMAT_ETC2_RGBA_UNORM] = {etc2_rgba_decode, NULL},
    [FORMAT_EAC_R_UNORM] = {eac_r_decode, NULL},
    [FORMAT_EAC_R_SNORM] = {eac_r_signed_decode, NULL},
    [FORMAT_EAC_RG_UNORM] = {eac_rg_decode, NULL},
    [FORMAT_EAC_RG_SNORM] = {eac_rg_signed_decode, NULL},
};

/* A row of blocks is coded a strip at a time. */
#define STRIP_BYTES 8192

bool format_can_encode(pixel_format format)
{
    return codecs[format_linear(format)].encode != NULL;
}

static void copy_rows(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height)
{
    size_t bytes = format_row_bytes(source->format, width);
    unsigned rows = format_row_count(source->format, height);
    for (unsigned y = 0; y < rows; y++)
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
    const format_info *info = format_describe(blocks->format);
    const uint8_t *block = blocks->data;
    uint8_t *corner = strip->data;
    size_t row_bytes = format_row_bytes(strip->format, info->block_width);
    block_decoder *decode = codecs[format_linear(blocks->format)].decode;
    for (size_t x = 0; x < width; x += info->block_width, block += info->block_bytes, corner += row_bytes) {
        uint8_t texels[MAX_DECODED_BYTES];
        if (decode)
            decode(texels, block);
        else
            astc_decode(texels, block, info);
        /* The usual size is worth a copy of its own, which needs no call. */
        for (unsigned y = 0; y < info->block_height; y++) {
            if (row_bytes == sizeof(color_value))
                memcpy(corner + y * strip->stride, texels + y * row_bytes, sizeof(color_value));
            else
                memcpy(corner + y * strip->stride, texels + y * row_bytes, row_bytes);
        }
    }
}

/* A block that the image does not fill repeats the last row and column. */
static void encode_strip(const pixel_rows *blocks, const pixel_rows *strip, unsigned width, unsigned height)
{
    const format_info *info = format_describe(blocks->format);
    uint8_t *block = blocks->data;
    size_t texel_bytes = format_describe(strip->format)->block_bytes;
    for (unsigned left = 0; left < width; left += info->block_width, block += info->block_bytes) {
        uint8_t texels[MAX_DECODED_BYTES];
        uint8_t *texel = texels;
        for (unsigned y = 0; y < info->block_height; y++) {
            for (unsigned x = left; x < left + info->block_width; x++, texel += texel_bytes)
                memcpy(texel, pixel_rows_offset(strip, MIN(x, width - 1), MIN(y, height - 1)).data, texel_bytes);
        }
        codecs[format_linear(blocks->format)].encode(block, texels);
    }
}

/* One row of blocks of a format, as plain texels. */
static pixel_rows decoded_strip(const format_info *info, void *bytes)
{
    return (pixel_rows){info->decoded, bytes, (ptrdiff_t)(STRIP_BYTES / info->block_height / 8) * 8};
}

/* One side is compressed, and the other is not. */
static void convert_compressed(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                               const uint8_t swizzles[4])
{
    bool decodes = format_describe(source->format)->decoded;
    const format_info *info = format_describe(decodes ? source->format : destination->format);
    _Alignas(16) uint8_t bytes[STRIP_BYTES];
    pixel_rows strip = decoded_strip(info, bytes);
    unsigned strip_width = strip.stride / format_row_bytes(strip.format, info->block_width) * info->block_width;
    for (unsigned y = 0; y < height; y += info->block_height) {
        for (unsigned x = 0; x < width; x += strip_width) {
            pixel_rows to = pixel_rows_offset(destination, x, y);
            pixel_rows from = pixel_rows_offset(source, x, y);
            unsigned columns = MIN(width - x, strip_width);
            unsigned rows = MIN(height - y, info->block_height);
            if (decodes)
                decode_strip(&strip, &from, columns);
            convert_plain(decodes ? &to : &strip, decodes ? &strip : &from, columns, rows, swizzles);
            if (!decodes)
                encode_strip(&to, &strip, columns, rows);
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
