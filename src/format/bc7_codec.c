/* BPTC's 8-bit format. The encoder uses mode 6 alone, which fits one line through all four channels. */
#include "format/bptc.h"

#define ALPHA 3
#define ENCODED_MODE 6

/* Table M. */
typedef struct bc7_mode {
    uint8_t subsets;
    uint8_t partition_bits;
    uint8_t rotation_bits;
    uint8_t selection_bits;
    uint8_t color_bits;
    uint8_t alpha_bits;
    /* One more bit below all channels: of each endpoint, or of each pair. */
    bool has_endpoint_bits;
    bool has_shared_bits;
    uint8_t index_bits[2];
} bc7_mode;

static const bc7_mode modes[] = {
    {3, 4, 0, 0, 4, 0, true, false, {3, 0}},  {2, 6, 0, 0, 6, 0, false, true, {3, 0}},
    {3, 6, 0, 0, 5, 0, false, false, {2, 0}}, {2, 6, 0, 0, 7, 0, true, false, {2, 0}},
    {1, 0, 2, 1, 5, 6, false, false, {2, 3}}, {1, 0, 2, 0, 7, 8, false, false, {2, 2}},
    {1, 0, 0, 0, 7, 7, true, false, {4, 0}},  {2, 6, 0, 0, 5, 5, true, false, {2, 0}},
};

static void take_endpoints(block_bits *bits, const bc7_mode *mode, uint8_t endpoints[][4])
{
    unsigned count = 2 * mode->subsets;
    for (unsigned c = 0; c < 4; c++) {
        for (unsigned i = 0; i < count; i++)
            endpoints[i][c] = block_take(bits, c == ALPHA ? mode->alpha_bits : mode->color_bits);
    }
    unsigned extra_bits = mode->has_endpoint_bits || mode->has_shared_bits;
    unsigned extra = 0;
    for (unsigned i = 0; i < count; i++) {
        if (mode->has_endpoint_bits || i % 2 == 0)
            extra = block_take(bits, extra_bits);
        for (unsigned c = 0; c < 4; c++) {
            unsigned stored_bits = c == ALPHA ? mode->alpha_bits : mode->color_bits;
            unsigned value = endpoints[i][c] << extra_bits | extra;
            endpoints[i][c] = stored_bits ? replicate_bits(value, stored_bits + extra_bits, 8) : UINT8_MAX;
        }
    }
}

void bc7_decode(uint8_t *texels, const uint8_t *block)
{
    if (!block[0]) {
        memset(texels, 0, (size_t)BLOCK_TEXELS * 4);
        return;
    }
    unsigned number = __builtin_ctz(block[0]);
    const bc7_mode *mode = &modes[number];
    block_bits bits = block_load(block) >> (number + 1);
    bptc_partition partition = bptc_find_partition(mode->subsets, block_take(&bits, mode->partition_bits));
    unsigned rotation = block_take(&bits, mode->rotation_bits);
    unsigned color_set = block_take(&bits, mode->selection_bits);
    unsigned alpha_set = mode->index_bits[1] && !color_set;

    uint8_t endpoints[2 * BPTC_MAX_SUBSETS][4];
    take_endpoints(&bits, mode, endpoints);
    uint8_t weights[2][BLOCK_TEXELS];
    for (unsigned set = 0; set < 2 && mode->index_bits[set]; set++)
        bptc_take_weights(&bits, partition, mode->index_bits[set], weights[set]);

    /* A rotation exchanges alpha with one of the colours. */
    unsigned places[4] = {0, 1, 2, ALPHA};
    if (rotation) {
        places[rotation - 1] = ALPHA;
        places[ALPHA] = rotation - 1;
    }
    for (unsigned i = 0; i < BLOCK_TEXELS; i++, texels += 4) {
        unsigned first = 2 * bptc_subset(partition, i);
        for (unsigned c = 0; c < 4; c++)
            texels[places[c]] = bptc_interpolate(endpoints[first][c], endpoints[first + 1][c],
                                                 weights[c == ALPHA ? alpha_set : color_set][i]);
    }
}

/* Its channels share their lowest bit. Alpha decides that if it is opaque or clear, and otherwise the majority. */
static void round_endpoint(color_point *end)
{
    int32_t *channels = end->channels;
    int32_t odd_count = channels[0] % 2 + channels[1] % 2 + channels[2] % 2 + channels[ALPHA] % 2;
    int32_t lowest = channels[ALPHA] % UINT8_MAX == 0 ? channels[ALPHA] % 2 : odd_count > 2;
    for (unsigned c = 0; c < 4; c++)
        channels[c] = (channels[c] & ~1) | lowest;
}

void bc7_encode(uint8_t *block, const uint8_t *texels)
{
    color_point points[BLOCK_TEXELS];
    for (unsigned i = 0; i < BLOCK_TEXELS; i++, texels += 4)
        points[i] = (color_point){{texels[0], texels[1], texels[2], texels[ALPHA]}};
    color_point ends[2];
    find_line_ends(points, BLOCK_TEXELS, ends);
    round_endpoint(&ends[0]);
    round_endpoint(&ends[1]);
    bptc_indices indices = bptc_choose_indices(points, ends);

    block_writer writer = {0};
    block_put(&writer, BIT(ENCODED_MODE), ENCODED_MODE + 1);
    for (unsigned c = 0; c < 4; c++) {
        for (unsigned i = 0; i < 2; i++)
            block_put(&writer, ends[i ^ indices.are_reversed].channels[c] >> 1, modes[ENCODED_MODE].color_bits);
    }
    for (unsigned i = 0; i < 2; i++)
        block_put(&writer, ends[i ^ indices.are_reversed].channels[0], 1);
    bptc_put_indices(&writer, &indices);
    memcpy(block, &writer.bits, sizeof(writer.bits));
}
