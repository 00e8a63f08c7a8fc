#include "format/bptc.h"

#define PARTITION_COUNT 64
#define FINE_INDEX_BITS 4

/* Tables P2 and P3. */
static const uint32_t two_subsets[PARTITION_COUNT] = {
    0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040, 0x54504000,
    0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000, 0x55555500, 0x55000000,
    0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050, 0x15050100, 0x05010000, 0x40505054,
    0x00404050, 0x05010100, 0x14141414, 0x05141450, 0x01155440, 0x00555500, 0x15014054, 0x05414150,
    0x44444444, 0x55005500, 0x11441144, 0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144,
    0x15055054, 0x01055040, 0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400,
    0x00041504, 0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
    0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010, 0x54540404,
};
static const uint32_t three_subsets[PARTITION_COUNT] = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254,
};

/* Tables A2, A3a and A3b. */
static const uint8_t second_of_two_anchors[PARTITION_COUNT] = {
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2,  2, 8,
    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8,  2, 2,
    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15,
};
static const uint8_t second_of_three_anchors[PARTITION_COUNT] = {
    3, 3,  15, 15, 8, 3,  15, 15, 8,  8, 6,  6, 6,  5,  3,  3,  3, 3,  8, 15, 3, 3, 6, 10, 5, 8,  8, 6,  8,  5,  15, 15,
    8, 15, 3,  5,  6, 10, 8,  15, 15, 3, 15, 5, 15, 15, 15, 15, 3, 15, 5, 5,  5, 8, 5, 10, 5, 10, 8, 13, 15, 12, 3,  3,
};
static const uint8_t third_of_three_anchors[PARTITION_COUNT] = {
    15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
    15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
    3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8,
};

/* By the bits of an index. */
static const uint8_t index_weights[FINE_INDEX_BITS + 1][BIT(FINE_INDEX_BITS)] = {
    [2] = {0, 21, 43, 64},
    [3] = {0, 9, 18, 27, 37, 46, 55, 64},
    [4] = {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
};

bptc_partition bptc_find_partition(unsigned subset_count, unsigned number)
{
    if (subset_count == 1)
        return (bptc_partition){0, BIT(0)};
    if (subset_count == 2)
        return (bptc_partition){two_subsets[number], BIT(0) | BIT(second_of_two_anchors[number])};
    return (bptc_partition){three_subsets[number],
                            BIT(0) | BIT(second_of_three_anchors[number]) | BIT(third_of_three_anchors[number])};
}

void bptc_take_weights(block_bits *bits, bptc_partition partition, unsigned index_bits, uint8_t weights[BLOCK_TEXELS])
{
    for (unsigned i = 0; i < BLOCK_TEXELS; i++)
        weights[i] = index_weights[index_bits][block_take(bits, index_bits - ((partition.anchors >> i) & 1))];
}

bptc_indices bptc_choose_indices(const color_point texels[BLOCK_TEXELS], const color_point ends[2])
{
    color_point palette[BIT(FINE_INDEX_BITS)];
    for (unsigned i = 0; i < ARRAY_SIZE(palette); i++) {
        for (unsigned c = 0; c < 4; c++)
            palette[i].channels[c] =
                bptc_interpolate(ends[0].channels[c], ends[1].channels[c], index_weights[FINE_INDEX_BITS][i]);
    }
    bptc_indices indices;
    for (unsigned i = 0; i < BLOCK_TEXELS; i++)
        indices.values[i] = find_nearest_point(palette, ARRAY_SIZE(palette), &texels[i]);

    indices.are_reversed = indices.values[0] >= ARRAY_SIZE(palette) / 2;
    for (unsigned i = 0; indices.are_reversed && i < BLOCK_TEXELS; i++)
        indices.values[i] = ARRAY_SIZE(palette) - 1 - indices.values[i];
    return indices;
}

void bptc_put_indices(block_writer *writer, const bptc_indices *indices)
{
    for (unsigned i = 0; i < BLOCK_TEXELS; i++)
        block_put(writer, indices->values[i], FINE_INDEX_BITS - (i == 0));
}
