/* BPTC's format of half floats. The encoder uses mode 3 alone, which has one pair of plain 10-bit endpoints. */
#include "format/bptc.h"

#define HALF_ONE 0x3c00
#define HALF_SIGN 0x8000
#define HALF_MAX 0x7bff
#define PARTITION_BITS 5
#define MAX_RUNS 24
#define ENCODED_MODE 3
#define ENCODED_BITS 10

/* The channels of the four endpoints. */
typedef enum endpoint_field {
    NO_FIELD,
    R0,
    G0,
    B0,
    R1,
    G1,
    B1,
    R2,
    G2,
    B2,
    R3,
    G3,
    B3,
    FIELD_COUNT
} endpoint_field;

/* The block's next bits go to a field's bits from `from` to `to`, which may be downwards. */
typedef struct bit_run {
    uint8_t field;
    uint8_t to;
    uint8_t from;
} bit_run;

typedef struct bc6h_mode {
    /* The other endpoints are differences from the first. */
    bool has_deltas;
    /* 0 in a reserved mode. */
    uint8_t subsets;
    uint8_t endpoint_bits;
    uint8_t delta_bits[3];
    bit_run runs[MAX_RUNS];
} bc6h_mode;

/* Tables MF and F. */
static const bc6h_mode modes[32] = {
    [0] = {true,
           2,
           10,
           {5, 5, 5},
           {{G2, 4, 4},
            {B2, 4, 4},
            {B3, 4, 4},
            {R0, 9, 0},
            {G0, 9, 0},
            {B0, 9, 0},
            {R1, 4, 0},
            {G3, 4, 4},
            {G2, 3, 0},
            {G1, 4, 0},
            {B3, 0, 0},
            {G3, 3, 0},
            {B1, 4, 0},
            {B3, 1, 1},
            {B2, 3, 0},
            {R2, 4, 0},
            {B3, 2, 2},
            {R3, 4, 0},
            {B3, 3, 3}}},
    [1] = {true, 2, 7, {6, 6, 6}, {{G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 6, 0}, {B3, 0, 0}, {B3, 1, 1},
                                   {B2, 4, 4}, {G0, 6, 0}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 6, 0},
                                   {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0},
                                   {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [2] = {true,
           2,
           11,
           {5, 4, 4},
           {{R0, 9, 0},
            {G0, 9, 0},
            {B0, 9, 0},
            {R1, 4, 0},
            {R0, 10, 10},
            {G2, 3, 0},
            {G1, 3, 0},
            {G0, 10, 10},
            {B3, 0, 0},
            {G3, 3, 0},
            {B1, 3, 0},
            {B0, 10, 10},
            {B3, 1, 1},
            {B2, 3, 0},
            {R2, 4, 0},
            {B3, 2, 2},
            {R3, 4, 0},
            {B3, 3, 3}}},
    [6] = {true, 2, 11, {4, 5, 4}, {{R0, 9, 0}, {G0, 9, 0},   {B0, 9, 0}, {R1, 3, 0},   {R0, 10, 10},
                                    {G3, 4, 4}, {G2, 3, 0},   {G1, 4, 0}, {G0, 10, 10}, {G3, 3, 0},
                                    {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0},   {R2, 3, 0},
                                    {B3, 0, 0}, {B3, 2, 2},   {R3, 3, 0}, {G2, 4, 4},   {B3, 3, 3}}},
    [10] = {true, 2, 11, {4, 4, 5}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0},   {R1, 3, 0},   {R0, 10, 10},
                                     {B2, 4, 4}, {G2, 3, 0}, {G1, 3, 0},   {G0, 10, 10}, {B3, 0, 0},
                                     {G3, 3, 0}, {B1, 4, 0}, {B0, 10, 10}, {B2, 3, 0},   {R2, 3, 0},
                                     {B3, 1, 1}, {B3, 2, 2}, {R3, 3, 0},   {B3, 4, 4},   {B3, 3, 3}}},
    [14] = {true,
            2,
            9,
            {5, 5, 5},
            {{R0, 8, 0},
             {B2, 4, 4},
             {G0, 8, 0},
             {G2, 4, 4},
             {B0, 8, 0},
             {B3, 4, 4},
             {R1, 4, 0},
             {G3, 4, 4},
             {G2, 3, 0},
             {G1, 4, 0},
             {B3, 0, 0},
             {G3, 3, 0},
             {B1, 4, 0},
             {B3, 1, 1},
             {B2, 3, 0},
             {R2, 4, 0},
             {B3, 2, 2},
             {R3, 4, 0},
             {B3, 3, 3}}},
    [18] = {true,
            2,
            8,
            {6, 5, 5},
            {{R0, 7, 0},
             {G3, 4, 4},
             {B2, 4, 4},
             {G0, 7, 0},
             {B3, 2, 2},
             {G2, 4, 4},
             {B0, 7, 0},
             {B3, 3, 3},
             {B3, 4, 4},
             {R1, 5, 0},
             {G2, 3, 0},
             {G1, 4, 0},
             {B3, 0, 0},
             {G3, 3, 0},
             {B1, 4, 0},
             {B3, 1, 1},
             {B2, 3, 0},
             {R2, 5, 0},
             {R3, 5, 0}}},
    [22] = {true, 2, 8, {5, 6, 5}, {{R0, 7, 0}, {B3, 0, 0}, {B2, 4, 4}, {G0, 7, 0}, {G2, 5, 5}, {G2, 4, 4},
                                    {B0, 7, 0}, {G3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0},
                                    {G1, 5, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0},
                                    {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [26] = {true, 2, 8, {5, 5, 6}, {{R0, 7, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 7, 0}, {B2, 5, 5}, {G2, 4, 4},
                                    {B0, 7, 0}, {B3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0},
                                    {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 4, 0},
                                    {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [30] = {false, 2, 6, {6, 6, 6}, {{R0, 5, 0}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 5, 0},
                                     {G2, 5, 5}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 5, 0}, {G3, 5, 5},
                                     {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0},
                                     {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [3] = {false, 1, 10, {10, 10, 10}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 9, 0}, {G1, 9, 0}, {B1, 9, 0}}},
    [7] = {true,
           1,
           11,
           {9, 9, 9},
           {{R0, 9, 0},
            {G0, 9, 0},
            {B0, 9, 0},
            {R1, 8, 0},
            {R0, 10, 10},
            {G1, 8, 0},
            {G0, 10, 10},
            {B1, 8, 0},
            {B0, 10, 10}}},
    [11] = {true,
            1,
            12,
            {8, 8, 8},
            {{R0, 9, 0},
             {G0, 9, 0},
             {B0, 9, 0},
             {R1, 7, 0},
             {R0, 10, 11},
             {G1, 7, 0},
             {G0, 10, 11},
             {B1, 7, 0},
             {B0, 10, 11}}},
    [15] = {true,
            1,
            16,
            {4, 4, 4},
            {{R0, 9, 0},
             {G0, 9, 0},
             {B0, 9, 0},
             {R1, 3, 0},
             {R0, 10, 15},
             {G1, 3, 0},
             {G0, 10, 15},
             {B1, 3, 0},
             {B0, 10, 15}}},
};

static int32_t extend_sign(int32_t value, unsigned bits)
{
    return (int32_t)((uint32_t)value << (32 - bits)) >> (32 - bits);
}

/* To the 16 bits in which endpoints are interpolated. */
static int32_t unquantize(int32_t value, unsigned bits, bool is_signed)
{
    if (bits == 16 || value == 0)
        return value;
    int32_t magnitude = value < 0 ? -value : value;
    if (magnitude >= (int32_t)low_bits(bits - is_signed))
        magnitude = (int32_t)low_bits(16 - is_signed);
    else
        magnitude = ((magnitude << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -magnitude : magnitude;
}

/* Those 16 bits span the finite halves, which take 31 of the 32 exponents. */
static uint16_t to_half(int32_t value, bool is_signed)
{
    if (!is_signed)
        return value * 31 >> 6;
    return value < 0 ? HALF_SIGN | -value * 31 >> 5 : value * 31 >> 5;
}

static void take_fields(block_bits *bits, const bc6h_mode *mode, int32_t fields[FIELD_COUNT])
{
    for (const bit_run *run = mode->runs; run->field; run++) {
        if (run->to >= run->from) {
            fields[run->field] |= (int32_t)block_take(bits, run->to - run->from + 1) << run->from;
            continue;
        }
        for (unsigned bit = run->from; bit >= run->to; bit--)
            fields[run->field] |= (int32_t)block_take(bits, 1) << bit;
    }
}

static void take_endpoints(block_bits *bits, const bc6h_mode *mode, bool is_signed, int32_t endpoints[4][3])
{
    int32_t fields[FIELD_COUNT] = {0};
    take_fields(bits, mode, fields);
    for (unsigned i = 0; i < 2u * mode->subsets; i++) {
        for (unsigned c = 0; c < 3; c++) {
            int32_t value = fields[R0 + 3 * i + c];
            if (i > 0 && mode->has_deltas)
                value =
                    (fields[R0 + c] + extend_sign(value, mode->delta_bits[c])) & (int32_t)low_bits(mode->endpoint_bits);
            if (is_signed)
                value = extend_sign(value, mode->endpoint_bits);
            endpoints[i][c] = unquantize(value, mode->endpoint_bits, is_signed);
        }
    }
}

static void decode(uint8_t *texels, const uint8_t *block, bool is_signed)
{
    block_bits bits = block_load(block);
    const bc6h_mode *mode = &modes[block_take(&bits, block[0] & BIT(1) ? 5 : 2)];
    int32_t endpoints[4][3] = {0};
    uint8_t weights[BLOCK_TEXELS] = {0};
    bptc_partition partition = {0};
    if (mode->subsets) {
        bool is_split = mode->subsets == 2;
        take_endpoints(&bits, mode, is_signed, endpoints);
        partition = bptc_find_partition(mode->subsets, block_take(&bits, is_split ? PARTITION_BITS : 0));
        bptc_take_weights(&bits, partition, is_split ? 3 : 4, weights);
    }
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        unsigned first = 2 * bptc_subset(partition, i);
        uint16_t texel[4] = {[3] = HALF_ONE};
        for (unsigned c = 0; c < 3; c++)
            texel[c] = to_half(bptc_interpolate(endpoints[first][c], endpoints[first + 1][c], weights[i]), is_signed);
        memcpy(texels + i * sizeof(texel), texel, sizeof(texel));
    }
}

static int32_t from_half(uint16_t half, bool is_signed)
{
    int32_t magnitude = DIVIDE_ROUND_UP(MIN(half & ~HALF_SIGN, HALF_MAX) * (is_signed ? 32 : 64), 31);
    if (half & HALF_SIGN)
        return is_signed ? -magnitude : 0;
    return magnitude;
}

static void encode(uint8_t *block, const uint8_t *texels, bool is_signed)
{
    color_point points[BLOCK_TEXELS] = {0};
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        uint16_t texel[4];
        memcpy(texel, texels + i * sizeof(texel), sizeof(texel));
        for (unsigned c = 0; c < 3; c++)
            points[i].channels[c] = from_half(texel[c], is_signed);
    }
    color_point ends[2];
    int32_t stored[2][3];
    find_line_ends(points, BLOCK_TEXELS, ends);
    for (unsigned i = 0; i < 2; i++) {
        for (unsigned c = 0; c < 3; c++) {
            stored[i][c] = ends[i].channels[c] / (1 << (16 - ENCODED_BITS));
            ends[i].channels[c] = unquantize(stored[i][c], ENCODED_BITS, is_signed);
        }
    }
    bptc_indices indices = bptc_choose_indices(points, ends);

    block_writer writer = {0};
    block_put(&writer, ENCODED_MODE, 5);
    for (unsigned i = 0; i < 2; i++) {
        for (unsigned c = 0; c < 3; c++)
            block_put(&writer, stored[i ^ indices.are_reversed][c], ENCODED_BITS);
    }
    bptc_put_indices(&writer, &indices);
    memcpy(block, &writer.bits, sizeof(writer.bits));
}

void bc6h_decode(uint8_t *texels, const uint8_t *block)
{
    decode(texels, block, false);
}

void bc6h_encode(uint8_t *block, const uint8_t *texels)
{
    encode(block, texels, false);
}

void bc6h_signed_decode(uint8_t *texels, const uint8_t *block)
{
    decode(texels, block, true);
}

void bc6h_signed_encode(uint8_t *block, const uint8_t *texels)
{
    encode(block, texels, true);
}
