/*
 * 3DFX_texture_compression_FXT1. A block is two squares side by side, each with a palette. The encoder gives opaque
 * blocks a line for each square, and others the two lines that meet in one colour.
 */
#include "format/block_bits.h"
#include "format/codec.h"
#include "format/line_fit.h"

#define WIDTH (2 * BLOCK_SIDE)
#define ALPHA 3
#define CHANNEL_BITS 5
#define COLOR_BITS (3 * CHANNEL_BITS)
#define MAX_PALETTE 8
/* Where the fields start. */
#define HIGH_COLORS_BIT 96
#define COLORS_BIT 64
#define ALPHAS_BIT 109
#define VARIANT_BIT 124
#define MODE_BIT 125
/* The top three bits. Lower values are the mode of seven steps, and higher ones the mixed mode. */
#define MODE_CHROMA 2
#define MODE_ALPHA 3
#define MODE_MIXED 4

static int32_t widen(block_bits bits, unsigned first)
{
    return (int32_t)replicate_bits(block_field(bits, first, CHANNEL_BITS), CHANNEL_BITS, 8);
}

static color_point read_color(block_bits bits, unsigned first_bit, unsigned index)
{
    unsigned blue = first_bit + index * COLOR_BITS;
    return (color_point){
        {widen(bits, blue + 2 * CHANNEL_BITS), widen(bits, blue + CHANNEL_BITS), widen(bits, blue), UINT8_MAX}};
}

static color_point read_color_with_alpha(block_bits bits, unsigned index)
{
    color_point color = read_color(bits, COLORS_BIT, index);
    color.channels[ALPHA] = widen(bits, ALPHAS_BIT + index * CHANNEL_BITS);
    return color;
}

static void add_green_bit(color_point *color, unsigned bit)
{
    color->channels[1] = (int32_t)replicate_bits((color->channels[1] >> 3) << 1 | bit, 6, 8);
}

static void fill_line(color_point *palette, color_point first, color_point last, int32_t steps)
{
    int32_t rounding = steps == 2 ? 0 : steps / 2;
    for (int32_t i = 0; i <= steps; i++) {
        for (unsigned c = 0; c < 4; c++)
            palette[i].channels[c] = ((steps - i) * first.channels[c] + i * last.channels[c] + rounding) / steps;
    }
}

static void build_mixed_palette(color_point *palette, block_bits bits, unsigned square)
{
    color_point first = read_color(bits, COLORS_BIT, 2 * square);
    color_point last = read_color(bits, COLORS_BIT, 2 * square + 1);
    unsigned green_bit = block_field(bits, MODE_BIT + square, 1);
    bool has_clear = block_field(bits, VARIANT_BIT, 1);
    add_green_bit(&last, green_bit);
    if (!has_clear)
        add_green_bit(&first, green_bit ^ block_field(bits, 2 * BLOCK_TEXELS * square + 1, 1));
    fill_line(palette, first, last, has_clear ? 2 : 3);
}

/* What a mode leaves out of the palette is clear black. Returns the bits of an index. */
static unsigned build_palette(color_point palette[MAX_PALETTE], block_bits bits, unsigned square)
{
    unsigned mode = block_field(bits, MODE_BIT, 3);
    memset(palette, 0, MAX_PALETTE * sizeof(*palette));
    if (mode < MODE_CHROMA) {
        fill_line(palette, read_color(bits, HIGH_COLORS_BIT, 0), read_color(bits, HIGH_COLORS_BIT, 1), 6);
        return 3;
    }
    if (mode >= MODE_MIXED) {
        build_mixed_palette(palette, bits, square);
    } else if (mode == MODE_CHROMA) {
        for (unsigned i = 0; i < 4; i++)
            palette[i] = read_color(bits, COLORS_BIT, i);
    } else if (block_field(bits, VARIANT_BIT, 1)) {
        fill_line(palette, read_color_with_alpha(bits, 2 * square), read_color_with_alpha(bits, 1), 3);
    } else {
        for (unsigned i = 0; i < 3; i++)
            palette[i] = read_color_with_alpha(bits, i);
    }
    return 2;
}

static size_t texel_offset(unsigned square, unsigned index)
{
    return (size_t)4 * (index / BLOCK_SIDE * WIDTH + square * BLOCK_SIDE + index % BLOCK_SIDE);
}

void fxt1_decode(uint8_t *texels, const uint8_t *block)
{
    block_bits bits = block_load(block);
    block_bits indices = bits;
    for (unsigned square = 0; square < 2; square++) {
        color_point palette[MAX_PALETTE];
        unsigned index_bits = build_palette(palette, bits, square);
        for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
            const color_point *color = &palette[block_take(&indices, index_bits)];
            for (unsigned c = 0; c < 4; c++)
                texels[texel_offset(square, i) + c] = color->channels[c];
        }
    }
}

static uint32_t narrow(int32_t channel, unsigned bits)
{
    return (channel * low_bits(bits) + UINT8_MAX / 2) / UINT8_MAX;
}

static void put_color(block_writer *writer, const color_point *color)
{
    block_put(writer, narrow(color->channels[2], CHANNEL_BITS), CHANNEL_BITS);
    block_put(writer, narrow(color->channels[1], CHANNEL_BITS + 1) >> 1, CHANNEL_BITS);
    block_put(writer, narrow(color->channels[0], CHANNEL_BITS), CHANNEL_BITS);
}

static unsigned green_bit(const color_point *color)
{
    return narrow(color->channels[1], CHANNEL_BITS + 1) & 1;
}

static uint32_t choose_indices(const color_point *points, const color_point ends[2])
{
    color_point palette[4];
    fill_line(palette, ends[0], ends[1], 3);
    uint32_t indices = 0;
    for (unsigned i = 0; i < BLOCK_TEXELS; i++)
        indices |= find_nearest_point(palette, ARRAY_SIZE(palette), &points[i]) << (2 * i);
    return indices;
}

static void swap_ends(color_point ends[2])
{
    color_point first = ends[0];
    ends[0] = ends[1];
    ends[1] = first;
}

static void encode_opaque(block_writer *writer, color_point points[2][BLOCK_TEXELS], color_point ends[2][2])
{
    for (unsigned square = 0; square < 2; square++) {
        uint32_t indices = choose_indices(points[square], ends[square]);
        /* The top bit of the first index is also the difference between the ends' lowest bits of green. */
        if (((indices >> 1) & 1) != (green_bit(&ends[square][0]) ^ green_bit(&ends[square][1]))) {
            swap_ends(ends[square]);
            indices = ~indices;
        }
        block_put(writer, indices, 2 * BLOCK_TEXELS);
    }
    for (unsigned i = 0; i < 4; i++)
        put_color(writer, &ends[i / 2][i % 2]);
    block_put(writer, false, 1);
    block_put(writer, MODE_MIXED | green_bit(&ends[1][1]) << 1 | green_bit(&ends[0][1]), 3);
}

/* Turns both lines so that they end near each other, and makes them meet there. */
static void join_lines(color_point ends[2][2])
{
    color_point gaps[4];
    for (unsigned i = 0; i < 4; i++) {
        for (unsigned c = 0; c < 4; c++)
            gaps[i].channels[c] = ends[0][i % 2].channels[c] - ends[1][i / 2].channels[c];
    }
    unsigned nearest = find_nearest_point(gaps, ARRAY_SIZE(gaps), &(color_point){0});
    for (unsigned square = 0; square < 2; square++) {
        if (!(nearest & BIT(square)))
            swap_ends(ends[square]);
    }
    for (unsigned c = 0; c < 4; c++)
        ends[0][1].channels[c] = ends[1][1].channels[c] = (ends[0][1].channels[c] + ends[1][1].channels[c]) / 2;
}

static void encode_translucent(block_writer *writer, color_point points[2][BLOCK_TEXELS], color_point ends[2][2])
{
    join_lines(ends);
    for (unsigned square = 0; square < 2; square++)
        block_put(writer, choose_indices(points[square], ends[square]), 2 * BLOCK_TEXELS);
    const color_point colors[3] = {ends[0][0], ends[0][1], ends[1][0]};
    for (unsigned i = 0; i < 3; i++)
        put_color(writer, &colors[i]);
    for (unsigned i = 0; i < 3; i++)
        block_put(writer, narrow(colors[i].channels[ALPHA], CHANNEL_BITS), CHANNEL_BITS);
    block_put(writer, true, 1);
    block_put(writer, MODE_ALPHA, 3);
}

static void encode(uint8_t *block, const uint8_t *texels, bool has_alpha)
{
    color_point points[2][BLOCK_TEXELS];
    color_point ends[2][2];
    bool is_opaque = true;
    for (unsigned square = 0; square < 2; square++) {
        for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
            const uint8_t *texel = texels + texel_offset(square, i);
            points[square][i] = (color_point){{texel[0], texel[1], texel[2], has_alpha ? texel[ALPHA] : UINT8_MAX}};
            is_opaque &= points[square][i].channels[ALPHA] == UINT8_MAX;
        }
        find_line_ends(points[square], BLOCK_TEXELS, ends[square]);
    }
    block_writer writer = {0};
    (is_opaque ? encode_opaque : encode_translucent)(&writer, points, ends);
    memcpy(block, &writer.bits, sizeof(writer.bits));
}

void fxt1_rgb_encode(uint8_t *block, const uint8_t *texels)
{
    encode(block, texels, false);
}

void fxt1_rgba_encode(uint8_t *block, const uint8_t *texels)
{
    encode(block, texels, true);
}
