/*
 * Pixel formats: one table that describes them, and conversion to and from plain values.
 *
 * A name lists channels from the lowest bit of a little-endian pixel up: FORMAT_B8G8R8A8_UNORM has blue in its first
 * byte, and FORMAT_B5G6R5_UNORM has blue in its five lowest bits. Vertex attributes use the same formats.
 * Everything here is constant, and safe from any thread.
 */
#pragma once

#include "format/format_names.h"
#include "util/macros.h"

typedef enum channel_type {
    /* Padding, or a channel that the format lacks. */
    CHANNEL_NONE,
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_UINT,
    CHANNEL_SINT,
    /* Integers that are read as floats, unscaled. Only vertex attributes have these, and 16.16 fixed point. */
    CHANNEL_USCALED,
    CHANNEL_SSCALED,
    CHANNEL_FIXED,
    /* 16, 32 or 64 bits; or 10 or 11, without a sign. */
    CHANNEL_FLOAT,
} channel_type;

typedef enum swizzle {
    SWIZZLE_X,
    SWIZZLE_Y,
    SWIZZLE_Z,
    SWIZZLE_W,
    SWIZZLE_ZERO,
    SWIZZLE_ONE,
} swizzle;

#define SWIZZLES_IDENTITY ((const uint8_t[4]){SWIZZLE_X, SWIZZLE_Y, SWIZZLE_Z, SWIZZLE_W})

typedef enum format_layout {
    /* The channels say it all. */
    FORMAT_LAYOUT_PLAIN,
    FORMAT_LAYOUT_SHARED_EXPONENT,
    FORMAT_LAYOUT_COMPRESSED,
} format_layout;

typedef struct format_channel {
    uint8_t type; /* channel_type */
    uint8_t bits;
    /* From the pixel's lowest bit. No channel of up to 32 bits crosses a 32-bit word. */
    uint8_t shift;
} format_channel;

typedef struct format_info {
    const char *name;
    format_layout layout;
    /* A block is one pixel, unless the format is compressed. */
    uint8_t block_width;
    uint8_t block_height;
    uint8_t block_bytes;
    uint8_t channel_count;
    /* In memory order. A compressed format has those of its decoded one. */
    format_channel channels[4];
    /* Where red, green, blue and alpha come from; or depth, then stencil. */
    uint8_t swizzle[4];
    bool is_srgb;
    bool is_integer;
    bool has_depth;
    bool has_stencil;
    /* For a compressed format: a plain one that holds its decoded texels exactly. */
    pixel_format decoded;
    /* The format with the same bits and the other colour encoding, if there is one. */
    pixel_format srgb_twin;
} format_info;

/* Floats, unless the format is an integer one. */
typedef union color_value {
    float f[4];
    int32_t i[4];
    uint32_t u[4];
} color_value;

extern const format_info format_table[FORMAT_COUNT];

static inline const format_info *format_describe(pixel_format format)
{
    return &format_table[format];
}

/* The same bits without sRGB encoding; any other format is returned as it is. */
static inline pixel_format format_linear(pixel_format format)
{
    return format_table[format].is_srgb ? format_table[format].srgb_twin : format;
}

/* The same bits with sRGB encoding, or FORMAT_NONE. */
static inline pixel_format format_srgb(pixel_format format)
{
    return format_table[format].is_srgb ? format : format_table[format].srgb_twin;
}

_Static_assert(FORMAT_COUNT <= 256, "format_array_table holds formats in bytes");
extern const uint8_t format_array_table[CHANNEL_FLOAT + 1][4][4];

/* The format of 1 to 4 equal channels of 8, 16, 32 or 64 bits, from red on; or FORMAT_NONE. */
static inline pixel_format format_find_array(channel_type type, unsigned bits, unsigned count)
{
    return format_array_table[type][floor_log2(bits / 8)][count - 1];
}

/* The bytes of a row of blocks that is `width` pixels wide. */
static inline size_t format_row_bytes(pixel_format format, unsigned width)
{
    const format_info *info = format_describe(format);
    return DIVIDE_ROUND_UP((size_t)width, info->block_width) * info->block_bytes;
}

/* The rows of blocks in `height` rows of pixels. */
static inline unsigned format_row_count(pixel_format format, unsigned height)
{
    return DIVIDE_ROUND_UP(height, format_table[format].block_height);
}

/*
 * Rows of colour pixels. Packing clamps, turns NaN into 0, rounds `value * maximum` to nearest even, and writes ones to
 * padding. Unpacking multiplies by the float nearest to `1 / maximum`. sRGB is encoded and decoded.
 */
void format_unpack_colors(pixel_format format, color_value *colors, const void *pixels, size_t count);
void format_pack_colors(pixel_format format, void *pixels, const color_value *colors, size_t count);

/* Rows of depth or stencil. Packing one leaves the other as it is. */
void format_unpack_depth(pixel_format format, float *depths, const void *pixels, size_t count);
void format_pack_depth(pixel_format format, void *pixels, const float *depths, size_t count);
void format_unpack_stencil(pixel_format format, uint8_t *stencils, const void *pixels, size_t count);
void format_pack_stencil(pixel_format format, void *pixels, const uint8_t *stencils, size_t count);

/* An image in memory. A negative stride walks up. */
typedef struct pixel_rows {
    pixel_format format;
    void *data;
    ptrdiff_t stride;
} pixel_rows;

/* The same image from pixel (x, y) on, which is the corner of a block. */
static inline pixel_rows pixel_rows_offset(const pixel_rows *rows, unsigned x, unsigned y)
{
    ptrdiff_t offset = format_row_count(rows->format, y) * rows->stride + (ptrdiff_t)format_row_bytes(rows->format, x);
    return (pixel_rows){rows->format, (char *)rows->data + offset, rows->stride};
}

/* Whether format_convert() can compress to this format. */
bool format_can_encode(pixel_format format);

/*
 * Converts between formats of one sort (colours, integer colours, or depth and stencil), as unpacking then packing
 * would. Of depth and stencil, what either format lacks is left as it is. The source may be compressed.
 */
void format_convert(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height);

/* The same for colours, where `swizzles` says what of the source the destination's red, green, blue and alpha get. */
void format_convert_swizzled(const pixel_rows *destination, const pixel_rows *source, unsigned width, unsigned height,
                             const uint8_t swizzles[4]);

/* The same for depth and stencil, but it changes only those that are chosen. */
void format_convert_depth_stencil(const pixel_rows *destination, const pixel_rows *source, unsigned width,
                                  unsigned height, bool depth, bool stencil);

void format_swizzle_colors(color_value *colors, size_t count, const uint8_t swizzles[4], bool is_integer);
