/* What BC6H and BC7 share (ARB_texture_compression_bptc). Private to this folder. */
#pragma once

#include "format/block_bits.h"
#include "format/codec.h"
#include "format/line_fit.h"

#define BPTC_MAX_SUBSETS 3

/* How a block's texels are divided among its pairs of endpoints. */
typedef struct bptc_partition {
    /* Two bits for each texel. */
    uint32_t subsets;
    /* A bit for the texel of each subset whose index lacks its top bit. */
    uint16_t anchors;
} bptc_partition;

bptc_partition bptc_find_partition(unsigned subset_count, unsigned number);

static inline unsigned bptc_subset(bptc_partition partition, unsigned texel)
{
    return (partition.subsets >> (2 * texel)) & 3;
}

/* Takes one index for each texel, and gives the weights of the second endpoint, in 64ths. */
void bptc_take_weights(block_bits *bits, bptc_partition partition, unsigned index_bits, uint8_t weights[BLOCK_TEXELS]);

static inline int32_t bptc_interpolate(int32_t first, int32_t second, int32_t weight)
{
    return (first * (64 - weight) + second * weight + 32) >> 6;
}

/* The indices of a block that is one subset, at four bits each. The first must be made to fit three. */
typedef struct bptc_indices {
    uint8_t values[BLOCK_TEXELS];
    /* They count from the second endpoint, so the endpoints must be written in the other order. */
    bool are_reversed;
} bptc_indices;

bptc_indices bptc_choose_indices(const color_point texels[BLOCK_TEXELS], const color_point ends[2]);
void bptc_put_indices(block_writer *writer, const bptc_indices *indices);
