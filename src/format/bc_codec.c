/*
 * S3TC (EXT_texture_compression_s3tc) and RGTC (ARB_texture_compression_rgtc). A block is two endpoints, and for each
 * texel an index into a palette between them. The encoders take the extreme texels as endpoints: programs that care
 * about quality compress beforehand.
 */
#include "format/codec.h"

#include <limits.h>
#include <stdlib.h>

#define RGBA_BYTES 4
#define ALPHA 3
#define HALF_BLOCK_BYTES 8
#define OPAQUE 255
#define TRANSPARENT_INDEX 3
#define AXIS_REFINEMENTS 3

typedef struct color_block {
    uint16_t endpoints[2];
    uint32_t indices;
} color_block;

/* What a colour block means when its first endpoint is not the greater. */
typedef enum color_mode {
    COLORS_ALWAYS_FOUR,
    COLORS_THREE_AND_BLACK,
    COLORS_THREE_AND_TRANSPARENT,
} color_mode;

static void build_color_palette(uint8_t palette[4][RGBA_BYTES], const uint16_t endpoints[2], color_mode mode)
{
    for (unsigned i = 0; i < 2; i++) {
        unsigned red = endpoints[i] >> 11;
        unsigned green = (endpoints[i] >> 5) & 63;
        unsigned blue = endpoints[i] & 31;
        palette[i][0] = red << 3 | red >> 2;
        palette[i][1] = green << 2 | green >> 4;
        palette[i][2] = blue << 3 | blue >> 2;
    }
    bool has_four = mode == COLORS_ALWAYS_FOUR || endpoints[0] > endpoints[1];
    for (unsigned c = 0; c < ALPHA; c++) {
        unsigned first = palette[0][c];
        unsigned second = palette[1][c];
        palette[2][c] = has_four ? (2 * first + second + 1) / 3 : (first + second) / 2;
        palette[3][c] = has_four ? (first + 2 * second + 1) / 3 : 0;
    }
    for (unsigned i = 0; i < 4; i++)
        palette[i][ALPHA] = OPAQUE;
    if (!has_four && mode == COLORS_THREE_AND_TRANSPARENT)
        palette[TRANSPARENT_INDEX][ALPHA] = 0;
}

static void decode_colors(uint8_t *texels, const uint8_t *bytes, color_mode mode)
{
    color_block block;
    uint8_t palette[4][RGBA_BYTES];
    memcpy(&block, bytes, sizeof(block));
    build_color_palette(palette, block.endpoints, mode);
    for (size_t i = 0; i < BLOCK_TEXELS; i++)
        memcpy(texels + i * RGBA_BYTES, palette[(block.indices >> (2 * i)) & 3], RGBA_BYTES);
}

static int dot(const uint8_t *color, const int axis[3])
{
    return color[0] * axis[0] + color[1] * axis[1] + color[2] * axis[2];
}

/* Finds two texels that are far apart, by going back and forth along the line between them. */
static void find_extremes(const uint8_t *texels, unsigned visible, const uint8_t *extremes[2])
{
    const uint8_t *first = texels + (size_t)__builtin_ctz(visible) * RGBA_BYTES;
    extremes[0] = extremes[1] = first;
    int axis[3] = {0};
    bits_foreach (i, visible) {
        const uint8_t *texel = texels + i * RGBA_BYTES;
        int offset[3] = {texel[0] - first[0], texel[1] - first[1], texel[2] - first[2]};
        if (abs(offset[0]) + abs(offset[1]) + abs(offset[2]) > abs(axis[0]) + abs(axis[1]) + abs(axis[2]))
            memcpy(axis, offset, sizeof(axis));
    }
    for (unsigned round = 0; round < AXIS_REFINEMENTS; round++) {
        bits_foreach (i, visible) {
            const uint8_t *texel = texels + i * RGBA_BYTES;
            if (dot(texel, axis) < dot(extremes[0], axis))
                extremes[0] = texel;
            if (dot(texel, axis) > dot(extremes[1], axis))
                extremes[1] = texel;
        }
        for (unsigned c = 0; c < 3; c++)
            axis[c] = extremes[1][c] - extremes[0][c];
    }
}

static uint16_t pack_565(const uint8_t *color)
{
    return (color[0] * 31 + 127) / 255 << 11 | (color[1] * 63 + 127) / 255 << 5 | (color[2] * 31 + 127) / 255;
}

static unsigned nearest_opaque_color(uint8_t palette[4][RGBA_BYTES], const uint8_t *texel)
{
    unsigned best = 0;
    int best_error = INT_MAX;
    for (unsigned i = 0; i < 4 && palette[i][ALPHA] == OPAQUE; i++) {
        int error = 0;
        for (unsigned c = 0; c < ALPHA; c++)
            error += (palette[i][c] - texel[c]) * (palette[i][c] - texel[c]);
        if (error < best_error) {
            best = i;
            best_error = error;
        }
    }
    return best;
}

static void encode_colors(uint8_t *bytes, const uint8_t *texels, color_mode mode)
{
    unsigned visible = 0;
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        if (mode != COLORS_THREE_AND_TRANSPARENT || texels[i * RGBA_BYTES + ALPHA] > OPAQUE / 2)
            visible |= BIT(i);
    }
    color_block block = {0};
    if (visible) {
        const uint8_t *extremes[2];
        find_extremes(texels, visible, extremes);
        uint16_t ends[2] = {pack_565(extremes[0]), pack_565(extremes[1])};
        bool swaps = (ends[0] > ends[1]) != (visible == low_bits(BLOCK_TEXELS));
        block.endpoints[0] = ends[swaps];
        block.endpoints[1] = ends[!swaps];
    }
    uint8_t palette[4][RGBA_BYTES];
    build_color_palette(palette, block.endpoints, mode);
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        uint32_t index = visible & BIT(i) ? nearest_opaque_color(palette, texels + i * RGBA_BYTES) : TRANSPARENT_INDEX;
        block.indices |= index << (2 * i);
    }
    memcpy(bytes, &block, sizeof(block));
}

static int scalar_value(uint8_t byte, bool is_signed)
{
    return is_signed ? MAX((int8_t)byte, -INT8_MAX) : byte;
}

static void build_scalar_palette(int palette[8], const uint8_t endpoints[2], bool is_signed)
{
    palette[0] = scalar_value(endpoints[0], is_signed);
    palette[1] = scalar_value(endpoints[1], is_signed);
    palette[6] = is_signed ? -INT8_MAX : 0;
    palette[7] = is_signed ? INT8_MAX : UINT8_MAX;
    bool descends = is_signed ? (int8_t)endpoints[0] > (int8_t)endpoints[1] : endpoints[0] > endpoints[1];
    int steps = descends ? 7 : 5;
    for (int i = 1; i < steps; i++) {
        int sum = (steps - i) * palette[0] + i * palette[1];
        palette[1 + i] = (sum + (sum < 0 ? -steps : steps) / 2) / steps;
    }
}

/* One channel, whose values are `stride` bytes apart. */
static void decode_scalars(uint8_t *values, size_t stride, const uint8_t *block, bool is_signed)
{
    int palette[8];
    uint64_t indices = 0;
    build_scalar_palette(palette, block, is_signed);
    memcpy(&indices, block + 2, HALF_BLOCK_BYTES - 2);
    for (size_t i = 0; i < BLOCK_TEXELS; i++)
        values[i * stride] = palette[(indices >> (3 * i)) & 7];
}

static void encode_scalars(uint8_t *block, const uint8_t *values, size_t stride, bool is_signed)
{
    int least = INT_MAX;
    int greatest = INT_MIN;
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        least = MIN(least, scalar_value(values[i * stride], is_signed));
        greatest = MAX(greatest, scalar_value(values[i * stride], is_signed));
    }
    block[0] = greatest;
    block[1] = least;

    int palette[8];
    uint64_t indices = 0;
    build_scalar_palette(palette, block, is_signed);
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        int value = scalar_value(values[i * stride], is_signed);
        uint64_t best = 0;
        for (unsigned index = 1; index < ARRAY_SIZE(palette); index++) {
            if (abs(palette[index] - value) < abs(palette[best] - value))
                best = index;
        }
        indices |= best << (3 * i);
    }
    memcpy(block + 2, &indices, HALF_BLOCK_BYTES - 2);
}

void bc1_rgb_decode(uint8_t *texels, const uint8_t *block)
{
    decode_colors(texels, block, COLORS_THREE_AND_BLACK);
}

void bc1_rgb_encode(uint8_t *block, const uint8_t *texels)
{
    encode_colors(block, texels, COLORS_THREE_AND_BLACK);
}

void bc1_rgba_decode(uint8_t *texels, const uint8_t *block)
{
    decode_colors(texels, block, COLORS_THREE_AND_TRANSPARENT);
}

void bc1_rgba_encode(uint8_t *block, const uint8_t *texels)
{
    encode_colors(block, texels, COLORS_THREE_AND_TRANSPARENT);
}

void bc2_decode(uint8_t *texels, const uint8_t *block)
{
    decode_colors(texels, block + HALF_BLOCK_BYTES, COLORS_ALWAYS_FOUR);
    for (size_t i = 0; i < BLOCK_TEXELS; i++)
        texels[i * RGBA_BYTES + ALPHA] = ((block[i / 2] >> (i % 2 * 4)) & 15) * 17;
}

void bc2_encode(uint8_t *block, const uint8_t *texels)
{
    memset(block, 0, HALF_BLOCK_BYTES);
    for (size_t i = 0; i < BLOCK_TEXELS; i++)
        block[i / 2] |= (texels[i * RGBA_BYTES + ALPHA] + 8) / 17 << (i % 2 * 4);
    encode_colors(block + HALF_BLOCK_BYTES, texels, COLORS_ALWAYS_FOUR);
}

void bc3_decode(uint8_t *texels, const uint8_t *block)
{
    decode_colors(texels, block + HALF_BLOCK_BYTES, COLORS_ALWAYS_FOUR);
    decode_scalars(texels + ALPHA, RGBA_BYTES, block, false);
}

void bc3_encode(uint8_t *block, const uint8_t *texels)
{
    encode_scalars(block, texels + ALPHA, RGBA_BYTES, false);
    encode_colors(block + HALF_BLOCK_BYTES, texels, COLORS_ALWAYS_FOUR);
}

void bc4_decode(uint8_t *texels, const uint8_t *block)
{
    decode_scalars(texels, 1, block, false);
}

void bc4_encode(uint8_t *block, const uint8_t *texels)
{
    encode_scalars(block, texels, 1, false);
}

void bc4_signed_decode(uint8_t *texels, const uint8_t *block)
{
    decode_scalars(texels, 1, block, true);
}

void bc4_signed_encode(uint8_t *block, const uint8_t *texels)
{
    encode_scalars(block, texels, 1, true);
}

void bc5_decode(uint8_t *texels, const uint8_t *block)
{
    decode_scalars(texels, 2, block, false);
    decode_scalars(texels + 1, 2, block + HALF_BLOCK_BYTES, false);
}

void bc5_encode(uint8_t *block, const uint8_t *texels)
{
    encode_scalars(block, texels, 2, false);
    encode_scalars(block + HALF_BLOCK_BYTES, texels + 1, 2, false);
}

void bc5_signed_decode(uint8_t *texels, const uint8_t *block)
{
    decode_scalars(texels, 2, block, true);
    decode_scalars(texels + 1, 2, block + HALF_BLOCK_BYTES, true);
}

void bc5_signed_encode(uint8_t *block, const uint8_t *texels)
{
    encode_scalars(block, texels, 2, true);
    encode_scalars(block + HALF_BLOCK_BYTES, texels + 1, 2, true);
}
