/* ETC2 and EAC (ES 3.0, C.1). A block is a big-endian 64-bit word, whose texels run down each column in turn. */
#include "format/codec.h"

#include <stdlib.h>

#define RGBA_BYTES 4
#define ALPHA 3
#define HALF_BLOCK_BYTES 8
#define FLIP_BIT 32
/* In a block with one-bit alpha, this bit says that all of it is opaque. */
#define DIFFERENTIAL_BIT 33
#define TRANSPARENT_INDEX 2

typedef uint8_t etc_palette[4][RGBA_BYTES];

static const int intensity_modifiers[8][2] = {
    {2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183},
};

static const int distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

/* For the first four indices. The other four mirror them: -1 - modifier. */
static const int eac_modifiers[16][4] = {
    {-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13}, {-3, -6, -8, -12}, {-3, -7, -9, -11},
    {-4, -7, -8, -11}, {-3, -5, -8, -11},  {-2, -6, -8, -10}, {-2, -5, -8, -10}, {-2, -4, -8, -10}, {-2, -5, -7, -10},
    {-3, -4, -7, -10}, {-1, -2, -3, -10},  {-4, -6, -8, -9},  {-3, -5, -7, -9},
};

static uint64_t load_block(const uint8_t *bytes)
{
    uint64_t block;
    memcpy(&block, bytes, sizeof(block));
    return __builtin_bswap64(block);
}

/* Bits `high` down to `low`. */
static int field(uint64_t block, unsigned high, unsigned low)
{
    return (int)((block >> low) & low_bits(high - low + 1));
}

/* Widens to 8 bits by repeating the highest. */
static int widen(int value, unsigned bits)
{
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static void set_color(uint8_t *color, const int base[3], unsigned bits, int modifier)
{
    for (unsigned c = 0; c < 3; c++)
        color[c] = CLAMP(widen(base[c], bits) + modifier, 0, UINT8_MAX);
    color[ALPHA] = UINT8_MAX;
}

static void build_half_palette(etc_palette palette, const int base[3], unsigned bits, int table, bool is_opaque)
{
    for (unsigned index = 0; index < 4; index++) {
        int modifier = is_opaque || index & 1 ? intensity_modifiers[table][index & 1] : 0;
        set_color(palette[index], base, bits, index & 2 ? -modifier : modifier);
    }
}

static void build_t_palette(etc_palette palette, uint64_t block)
{
    int lone[3] = {field(block, 60, 59) << 2 | field(block, 57, 56), field(block, 55, 52), field(block, 51, 48)};
    int middle[3] = {field(block, 47, 44), field(block, 43, 40), field(block, 39, 36)};
    int distance = distances[field(block, 35, 34) << 1 | field(block, 32, 32)];
    set_color(palette[0], lone, 4, 0);
    set_color(palette[1], middle, 4, distance);
    set_color(palette[2], middle, 4, 0);
    set_color(palette[3], middle, 4, -distance);
}

static void build_h_palette(etc_palette palette, uint64_t block)
{
    int first[3] = {field(block, 62, 59), field(block, 58, 56) << 1 | field(block, 52, 52),
                    field(block, 51, 51) << 3 | field(block, 49, 47)};
    int second[3] = {field(block, 46, 43), field(block, 42, 39), field(block, 38, 35)};
    int is_descending = (first[0] << 8 | first[1] << 4 | first[2]) >= (second[0] << 8 | second[1] << 4 | second[2]);
    int distance = distances[field(block, 34, 34) << 2 | field(block, 32, 32) << 1 | is_descending];
    set_color(palette[0], first, 4, distance);
    set_color(palette[1], first, 4, -distance);
    set_color(palette[2], second, 4, distance);
    set_color(palette[3], second, 4, -distance);
}

static void decode_planar(uint8_t *texels, uint64_t block)
{
    int origin[3] = {field(block, 62, 57), field(block, 56, 56) << 6 | field(block, 54, 49),
                     field(block, 48, 48) << 5 | field(block, 44, 43) << 3 | field(block, 41, 39)};
    int right[3] = {field(block, 38, 34) << 1 | field(block, 32, 32), field(block, 31, 25), field(block, 24, 19)};
    int below[3] = {field(block, 18, 13), field(block, 12, 6), field(block, 5, 0)};
    memset(texels, UINT8_MAX, (size_t)BLOCK_TEXELS * RGBA_BYTES);
    for (int c = 0; c < 3; c++) {
        unsigned bits = c == 1 ? 7 : 6;
        int start = widen(origin[c], bits);
        int x_step = widen(right[c], bits) - start;
        int y_step = widen(below[c], bits) - start;
        for (int i = 0; i < BLOCK_TEXELS; i++) {
            int value = (i % BLOCK_SIDE * x_step + i / BLOCK_SIDE * y_step + 4 * start + 2) >> 2;
            texels[i * RGBA_BYTES + c] = CLAMP(value, 0, UINT8_MAX);
        }
    }
}

/* Returns the first channel whose second base colour overflows, which selects another mode; or 3. */
static unsigned read_base_colors(int bases[2][3], uint64_t block, bool is_differential)
{
    for (unsigned c = 0; c < 3; c++) {
        int byte = field(block, 63 - 8 * c, 56 - 8 * c);
        bases[0][c] = byte >> (is_differential ? 3 : 4);
        bases[1][c] = is_differential ? bases[0][c] + (byte & 3) - (byte & 4) : byte & 15;
        if (bases[1][c] < 0 || bases[1][c] > 31)
            return c;
    }
    return 3;
}

static void decode_colors(uint8_t *texels, uint64_t block, bool has_alpha_bit)
{
    bool is_opaque = !has_alpha_bit || block & BIT64(DIFFERENTIAL_BIT);
    bool is_differential = has_alpha_bit || block & BIT64(DIFFERENTIAL_BIT);
    int bases[2][3];
    etc_palette palettes[2];
    unsigned overflow = read_base_colors(bases, block, is_differential);
    if (overflow == 0) {
        build_t_palette(palettes[0], block);
    } else if (overflow == 1) {
        build_h_palette(palettes[0], block);
    } else if (overflow == 2) {
        decode_planar(texels, block);
        return;
    } else {
        build_half_palette(palettes[0], bases[0], is_differential ? 5 : 4, field(block, 39, 37), is_opaque);
        build_half_palette(palettes[1], bases[1], is_differential ? 5 : 4, field(block, 36, 34), is_opaque);
    }
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        size_t x = i / BLOCK_SIDE;
        size_t y = i % BLOCK_SIDE;
        bool is_second_half = overflow == 3 && (block & BIT64(FLIP_BIT) ? y : x) >= BLOCK_SIDE / 2;
        int index = field(block, 16 + i, 16 + i) << 1 | field(block, i, i);
        uint8_t *texel = texels + (y * BLOCK_SIDE + x) * RGBA_BYTES;
        if (!is_opaque && index == TRANSPARENT_INDEX)
            memset(texel, 0, RGBA_BYTES);
        else
            memcpy(texel, palettes[is_second_half][index], RGBA_BYTES);
    }
}

/* The modifier of a texel, which is numbered row by row. */
static int eac_modifier(uint64_t block, unsigned texel)
{
    unsigned low = 45 - 3 * (texel % BLOCK_SIDE * BLOCK_SIDE + texel / BLOCK_SIDE);
    int index = field(block, low + 2, low);
    int modifier = eac_modifiers[field(block, 51, 48)][index & 3];
    return index & 4 ? -1 - modifier : modifier;
}

/* One channel of 11 bits, widened to 16, whose values are `stride` bytes apart. */
static void decode_eac(uint8_t *values, size_t stride, const uint8_t *bytes, bool is_signed)
{
    uint64_t block = load_block(bytes);
    int base = is_signed ? MAX((int8_t)bytes[0], -INT8_MAX) * 8 : bytes[0] * 8 + 4;
    int multiplier = MAX(field(block, 55, 52) * 8, 1);
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        int value = base + eac_modifier(block, i) * multiplier;
        uint16_t wide;
        if (is_signed) {
            int magnitude = MIN(abs(value), 1023);
            wide = (value < 0 ? -1 : 1) * (magnitude << 5 | magnitude >> 5);
        } else {
            value = CLAMP(value, 0, 2047);
            wide = value << 5 | value >> 6;
        }
        memcpy(values + i * stride, &wide, sizeof(wide));
    }
}

void etc2_rgb_decode(uint8_t *texels, const uint8_t *block)
{
    decode_colors(texels, load_block(block), false);
}

void etc2_rgb_a1_decode(uint8_t *texels, const uint8_t *block)
{
    decode_colors(texels, load_block(block), true);
}

void etc2_rgba_decode(uint8_t *texels, const uint8_t *block)
{
    decode_colors(texels, load_block(block + HALF_BLOCK_BYTES), false);
    uint64_t alphas = load_block(block);
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        int alpha = block[0] + eac_modifier(alphas, i) * field(alphas, 55, 52);
        texels[i * RGBA_BYTES + ALPHA] = CLAMP(alpha, 0, UINT8_MAX);
    }
}

void eac_r_decode(uint8_t *texels, const uint8_t *block)
{
    decode_eac(texels, 2, block, false);
}

void eac_r_signed_decode(uint8_t *texels, const uint8_t *block)
{
    decode_eac(texels, 2, block, true);
}

void eac_rg_decode(uint8_t *texels, const uint8_t *block)
{
    decode_eac(texels, 4, block, false);
    decode_eac(texels + 2, 4, block + HALF_BLOCK_BYTES, false);
}

void eac_rg_signed_decode(uint8_t *texels, const uint8_t *block)
{
    decode_eac(texels, 4, block, true);
    decode_eac(texels + 2, 4, block + HALF_BLOCK_BYTES, true);
}
