/* ASTC's LDR profile. Section numbers are those of KHR_texture_compression_astc_hdr. */
#include "format/astc_integers.h"
#include "format/codec.h"

#define ALPHA 3
#define MAX_PARTITIONS 4
#define MAX_WEIGHTS 64
#define MIN_WEIGHT_BITS 24
#define MAX_WEIGHT_BITS 96
#define MAX_ENDPOINT_VALUES 18
#define VOID_EXTENT_MODE 0x1fc
#define EXTENT_BITS 13
#define SMALL_BLOCK_TEXELS 31
#define HDR_ENDPOINT_MODES (BIT(2) | BIT(3) | BIT(7) | BIT(11) | BIT(14) | BIT(15))

static const uint8_t error_color[4] = {UINT8_MAX, 0, UINT8_MAX, UINT8_MAX};

typedef struct weight_grid {
    unsigned width;
    unsigned height;
    unsigned planes;
    unsigned range;
    /* The planes are interleaved. Infill reads up to a row beyond the grid, with no weight. */
    uint8_t weights[MAX_WEIGHTS + 2 * (MAX_BLOCK_SIDE + 1)];
} weight_grid;

typedef struct endpoint_pair {
    int32_t colors[2][4];
} endpoint_pair;

typedef struct astc_block {
    weight_grid grid;
    unsigned partition_count;
    unsigned partition_seed;
    /* The channel that the second plane weights; 4 without one. */
    unsigned second_plane_channel;
    uint8_t endpoint_modes[MAX_PARTITIONS];
    endpoint_pair endpoints[MAX_PARTITIONS];
} astc_block;

static void set_grid_size(weight_grid *grid, unsigned width, unsigned height)
{
    grid->width = width;
    grid->height = height;
}

/* The upper five rows of table C.2.8. */
static void read_small_grid_size(weight_grid *grid, unsigned layout, unsigned a, unsigned b)
{
    if (layout < 2)
        set_grid_size(grid, b + 4 + 4 * layout, a + 2);
    else if (layout == 2)
        set_grid_size(grid, a + 2, b + 8);
    else if (b < 2)
        set_grid_size(grid, a + 2, b + 6);
    else
        set_grid_size(grid, b, a + 2);
}

/* C.2.10. Returns false for a reserved mode. */
static bool read_block_mode(weight_grid *grid, block_bits bits)
{
    unsigned a = block_field(bits, 5, 2);
    unsigned b = block_field(bits, 7, 2);
    unsigned flags = block_field(bits, 9, 2);
    unsigned upper_range = block_field(bits, 0, 2);
    if (upper_range) {
        read_small_grid_size(grid, block_field(bits, 2, 2), a, b);
    } else {
        upper_range = block_field(bits, 2, 2);
        if (!upper_range || (b == 3 && a > 1))
            return false;
        const uint8_t sizes[][2] = {{12, a + 2}, {a + 2, 12}, {a + 6, flags + 6}, {a ? 10 : 6, a ? 6 : 10}};
        set_grid_size(grid, sizes[b][0], sizes[b][1]);
        flags = b == 2 ? 0 : flags;
    }
    grid->planes = 1 + (flags >> 1);
    grid->range = 2 * (upper_range - 1) + block_field(bits, 4, 1) + (flags & 1 ? 6 : 0);
    return true;
}

static uint64_t reverse_word(uint64_t word)
{
    word = (word & 0x5555555555555555) << 1 | ((word >> 1) & 0x5555555555555555);
    word = (word & 0x3333333333333333) << 2 | ((word >> 2) & 0x3333333333333333);
    word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | ((word >> 4) & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(word);
}

/* C.2.16. Returns the bits that the weights take, from the top of the block down; or 0 if they are illegal. */
static unsigned read_weights(weight_grid *grid, block_bits bits)
{
    unsigned count = grid->width * grid->height * grid->planes;
    unsigned length = astc_sequence_bits(grid->range, count);
    if (count > MAX_WEIGHTS || length < MIN_WEIGHT_BITS || length > MAX_WEIGHT_BITS)
        return 0;
    block_bits reversed = (block_bits)reverse_word((uint64_t)bits) << 64 | reverse_word((uint64_t)(bits >> 64));
    astc_read_weights(reversed, grid->range, count, grid->weights);
    return length;
}

/* C.2.11. Some of their bits may lie below `*end`, which moves down past them. Returns where the values start. */
static unsigned read_endpoint_modes(astc_block *block, block_bits bits, unsigned *end)
{
    unsigned count = block->partition_count;
    if (count == 1) {
        block->endpoint_modes[0] = block_field(bits, 13, 4);
        return 17;
    }
    block->partition_seed = block_field(bits, 13, 10);
    unsigned selector = block_field(bits, 23, 2);
    unsigned choices = block_field(bits, 25, 4);
    memset(block->endpoint_modes, (int)choices, count);
    if (selector) {
        *end -= 3 * count - 4;
        choices |= block_field(bits, *end, 3 * count - 4) << 4;
        for (unsigned i = 0; i < count; i++)
            block->endpoint_modes[i] = (selector - 1 + ((choices >> i) & 1)) << 2 | ((choices >> (count + 2 * i)) & 3);
    }
    return 29;
}

static unsigned value_count(unsigned endpoint_mode)
{
    return 2 * (endpoint_mode / 4 + 1);
}

static void set_color(int32_t color[4], int32_t red, int32_t green, int32_t blue, int32_t alpha)
{
    color[0] = red;
    color[1] = green;
    color[2] = blue;
    color[ALPHA] = alpha;
}

/* The second value is a signed offset, which has lent its top bit to the first. */
static void resolve_offset(int32_t pair[2])
{
    int32_t offset = (int8_t)(pair[1] << 1) >> 2;
    pair[0] = pair[0] >> 1 | (pair[1] & 0x80);
    pair[1] = pair[0] + offset;
}

/* `values` has a pair for each channel. A pair of colours that is stored darker last is also drawn towards blue. */
static endpoint_pair order_colors(const int32_t values[8])
{
    bool contracts = values[1] + values[3] + values[5] < values[0] + values[2] + values[4];
    endpoint_pair pair;
    for (unsigned i = 0; i < 2; i++) {
        int32_t *color = pair.colors[i ^ contracts];
        set_color(color, values[i], values[2 + i], values[4 + i], values[6 + i]);
        for (unsigned c = 0; contracts && c < 2; c++)
            color[c] = (color[c] + color[2]) >> 1;
    }
    return pair;
}

/* C.2.14. */
static endpoint_pair decode_endpoints(unsigned mode, const uint8_t *stored)
{
    int32_t values[8];
    for (unsigned i = 0; i < ARRAY_SIZE(values); i++)
        values[i] = i < value_count(mode) ? stored[i] : UINT8_MAX;
    if (mode == 1) {
        values[0] = stored[0] >> 2 | (stored[1] & 0xc0);
        values[1] = values[0] + (stored[1] & 0x3f);
    }
    for (unsigned i = 0; mode > 1 && mode % 4 == 1 && i < value_count(mode); i += 2)
        resolve_offset(&values[i]);

    endpoint_pair pair;
    if (mode == 6 || mode == 10) {
        int32_t scale = values[3];
        set_color(pair.colors[0], values[0] * scale >> 8, values[1] * scale >> 8, values[2] * scale >> 8, values[4]);
        set_color(pair.colors[1], values[0], values[1], values[2], values[5]);
    } else if (mode >= 8) {
        pair = order_colors(values);
    } else {
        for (unsigned i = 0; i < 2; i++)
            set_color(pair.colors[i], values[i], values[i], values[i], values[2 + i]);
    }
    for (unsigned i = 0; i < 2; i++) {
        for (unsigned c = 0; c < 4; c++)
            pair.colors[i][c] =
                BIT(mode) & HDR_ENDPOINT_MODES ? error_color[c] : CLAMP(pair.colors[i][c], 0, UINT8_MAX);
    }
    return pair;
}

/* C.2.22: the values have the finest range that fits between two bits. */
static bool read_endpoints(astc_block *block, block_bits bits, unsigned start, unsigned end)
{
    unsigned count = 0;
    for (unsigned i = 0; i < block->partition_count; i++)
        count += value_count(block->endpoint_modes[i]);
    if (count > MAX_ENDPOINT_VALUES || start + astc_sequence_bits(ASTC_FIRST_ENDPOINT_RANGE, count) > end)
        return false;
    unsigned range = ASTC_RANGE_COUNT - 1;
    while (start + astc_sequence_bits(range, count) > end)
        range--;

    uint8_t values[MAX_ENDPOINT_VALUES];
    astc_read_endpoint_values(bits >> start, range, count, values);
    for (unsigned i = 0, first = 0; i < block->partition_count; first += value_count(block->endpoint_modes[i++]))
        block->endpoints[i] = decode_endpoints(block->endpoint_modes[i], &values[first]);
    return true;
}

/* Returns false for an illegal block (C.2.24). */
static bool read_block(astc_block *block, block_bits bits, const format_info *info)
{
    weight_grid *grid = &block->grid;
    if (!read_block_mode(grid, bits) || grid->width > info->block_width || grid->height > info->block_height)
        return false;
    block->partition_count = block_field(bits, 11, 2) + 1;
    unsigned end = BLOCK_BITS - read_weights(grid, bits);
    if (end == BLOCK_BITS || (grid->planes == 2 && block->partition_count == MAX_PARTITIONS))
        return false;

    unsigned start = read_endpoint_modes(block, bits, &end);
    block->second_plane_channel = 4;
    if (grid->planes == 2) {
        end -= 2;
        block->second_plane_channel = block_field(bits, end, 2);
    }
    return read_endpoints(block, bits, start, end);
}

/* C.2.21: each partition has a sawtooth over the block, and a texel belongs to the highest. */
typedef struct sawtooth {
    unsigned slopes[2];
    unsigned start;
} sawtooth;

static uint32_t scramble(uint32_t value)
{
    value ^= value >> 15;
    value -= value << 17;
    value += value << 7;
    value += value << 4;
    value ^= value >> 5;
    value += value << 16;
    value ^= value >> 7;
    value ^= value >> 3;
    value ^= value << 6;
    return value ^ value >> 17;
}

static void find_sawteeth(const astc_block *block, const format_info *info, sawtooth teeth[MAX_PARTITIONS])
{
    unsigned seed = block->partition_seed;
    uint32_t random = scramble(seed + 1024 * (block->partition_count - 1));
    unsigned shifts[2];
    shifts[!(seed & 1)] = seed & 2 ? 4 : 5;
    shifts[seed & 1] = block->partition_count == 3 ? 6 : 5;
    bool is_small = info->block_width * info->block_height < SMALL_BLOCK_TEXELS;
    for (unsigned i = 0; i < block->partition_count; i++) {
        teeth[i].start = random >> (14 - 4 * i);
        for (unsigned axis = 0; axis < 2; axis++) {
            unsigned root = (random >> (8 * i + 4 * axis)) & 15;
            teeth[i].slopes[axis] = (root * root >> shifts[axis]) << is_small;
        }
    }
}

static unsigned find_partition(const sawtooth *teeth, unsigned count, unsigned x, unsigned y)
{
    unsigned partition = 0;
    unsigned highest = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned height = (teeth[i].slopes[0] * x + teeth[i].slopes[1] * y + teeth[i].start) % 64;
        if (height > highest) {
            partition = i;
            highest = height;
        }
    }
    return partition;
}

/* C.2.18, in sixteenths of the grid's spacing. */
static void find_grid_positions(unsigned block_size, unsigned grid_size, uint8_t *positions)
{
    unsigned step = (1024 + block_size / 2) / (block_size - 1);
    for (unsigned i = 0; i < block_size; i++)
        positions[i] = (step * i * (grid_size - 1) + 32) >> 6;
}

static int32_t infill_weight(const weight_grid *grid, unsigned plane, unsigned x, unsigned y)
{
    size_t right = grid->planes;
    size_t up = right * grid->width;
    const uint8_t *corner = &grid->weights[y / 16 * up + x / 16 * right + plane];
    int32_t across = (int32_t)x % 16;
    int32_t along = (int32_t)y % 16;
    int32_t both = (across * along + 8) / 16;
    return (corner[0] * (16 - across - along + both) + corner[right] * (across - both) + corner[up] * (along - both) +
            corner[up + right] * both + 8) /
           16;
}

/* C.2.19. Eka keeps the top 8 of the result's 16 bits. */
static uint8_t interpolate(int32_t first, int32_t second, int32_t weight, bool is_srgb)
{
    int32_t sum = first * (64 - weight) + second * weight;
    return ((sum << 8) + (is_srgb ? 0x80 * 64 : sum) + 32) >> 14;
}

static void decode_texels(uint8_t *texels, const astc_block *block, const format_info *info)
{
    sawtooth teeth[MAX_PARTITIONS];
    uint8_t columns[MAX_BLOCK_SIDE];
    uint8_t rows[MAX_BLOCK_SIDE];
    find_sawteeth(block, info, teeth);
    find_grid_positions(info->block_width, block->grid.width, columns);
    find_grid_positions(info->block_height, block->grid.height, rows);
    for (unsigned y = 0; y < info->block_height; y++) {
        for (unsigned x = 0; x < info->block_width; x++, texels += 4) {
            const endpoint_pair *pair = &block->endpoints[find_partition(teeth, block->partition_count, x, y)];
            int32_t weights[2] = {0};
            for (unsigned plane = 0; plane < block->grid.planes; plane++)
                weights[plane] = infill_weight(&block->grid, plane, columns[x], rows[y]);
            for (unsigned c = 0; c < 4; c++)
                texels[c] = interpolate(pair->colors[0][c], pair->colors[1][c],
                                        weights[c == block->second_plane_channel], info->is_srgb && c != ALPHA);
        }
    }
}

/* C.2.23. */
static bool is_legal_void_extent(block_bits bits)
{
    unsigned extent[4];
    for (unsigned i = 0; i < 4; i++)
        extent[i] = block_field(bits, 12 + i * EXTENT_BITS, EXTENT_BITS);
    bool has_no_extent = (extent[0] & extent[1] & extent[2] & extent[3]) == low_bits(EXTENT_BITS);
    bool is_hdr = block_field(bits, 9, 1);
    return !is_hdr && block_field(bits, 10, 2) == 3 &&
           (has_no_extent || (extent[0] < extent[1] && extent[2] < extent[3]));
}

static void fill_texels(uint8_t *texels, const uint8_t color[4], const format_info *info)
{
    for (size_t i = 0; i < (size_t)info->block_width * info->block_height; i++)
        memcpy(texels + 4 * i, color, 4);
}

void astc_decode(uint8_t *texels, const uint8_t *block, const format_info *info)
{
    block_bits bits = block_load(block);
    astc_block parsed = {0};
    if (block_field(bits, 0, 9) == VOID_EXTENT_MODE) {
        const uint8_t color[4] = {block[9], block[11], block[13], block[15]};
        fill_texels(texels, is_legal_void_extent(bits) ? color : error_color, info);
    } else if (read_block(&parsed, bits, info)) {
        decode_texels(texels, &parsed, info);
    } else {
        fill_texels(texels, error_color, info);
    }
}
