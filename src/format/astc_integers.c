#include "format/astc_integers.h"

#define TRITS_IN_GROUP 5
#define QUINTS_IN_GROUP 3

/* A value is a digit of some base, above some plain bits. */
typedef struct range_info {
    uint8_t base;
    uint8_t bits;
    /* Tables C.2.16 and C.2.26: what one step of the digit adds to an endpoint, and to a weight. */
    uint8_t endpoint_step;
    uint8_t weight_step;
} range_info;

static const range_info ranges[ASTC_RANGE_COUNT] = {
    {1, 1, 0, 0},   {3, 0, 0, 0},  {1, 2, 0, 0},   {5, 0, 0, 0},   {3, 1, 204, 50}, {1, 3, 0, 0},  {5, 1, 113, 28},
    {3, 2, 93, 23}, {1, 4, 0, 0},  {5, 2, 54, 13}, {3, 3, 44, 11}, {1, 5, 0, 0},    {5, 3, 26, 0}, {3, 4, 22, 0},
    {1, 6, 0, 0},   {5, 4, 13, 0}, {3, 5, 11, 0},  {1, 7, 0, 0},   {5, 5, 6, 0},    {3, 6, 5, 0},  {1, 8, 0, 0},
};

unsigned astc_sequence_bits(unsigned range, unsigned count)
{
    unsigned plain = count * ranges[range].bits;
    if (ranges[range].base == 3)
        return plain + DIVIDE_ROUND_UP(8 * count, TRITS_IN_GROUP);
    return plain + (ranges[range].base == 5 ? DIVIDE_ROUND_UP(7 * count, QUINTS_IN_GROUP) : 0);
}

static unsigned field(unsigned value, unsigned first, unsigned count)
{
    return (value >> first) & low_bits(count);
}

/* Two bits, of which 3 counts as 2. */
static unsigned trit_at(unsigned value, unsigned first)
{
    return MIN(field(value, first, 2), 2);
}

/* C.2.12. */
static void unpack_trits(unsigned packed, uint8_t *digits)
{
    unsigned rest = field(packed, 0, 5);
    if (field(packed, 2, 3) == 7) {
        rest = field(packed, 5, 3) << 2 | field(packed, 0, 2);
        digits[4] = digits[3] = 2;
    } else if (field(packed, 5, 2) == 3) {
        digits[4] = 2;
        digits[3] = field(packed, 7, 1);
    } else {
        digits[4] = field(packed, 7, 1);
        digits[3] = field(packed, 5, 2);
    }
    if (field(rest, 0, 2) == 3) {
        digits[2] = 2;
        digits[1] = field(rest, 4, 1);
        digits[0] = trit_at(rest, 2);
    } else {
        digits[2] = field(rest, 2, 2) == 3 ? 2 : field(rest, 4, 1);
        digits[1] = trit_at(rest, 2);
        digits[0] = field(rest, 0, 2);
    }
}

static void unpack_quints(unsigned packed, uint8_t *digits)
{
    bool is_escaped = field(packed, 1, 2) == 3;
    if (is_escaped && field(packed, 5, 2) == 0) {
        digits[2] = field(packed, 0, 1) ? 4 : field(packed, 3, 2);
        digits[1] = digits[0] = 4;
        return;
    }
    unsigned low = is_escaped ? field(~packed, 5, 2) << 1 | field(packed, 0, 1) : field(packed, 0, 3);
    digits[2] = is_escaped ? 4 : field(packed, 5, 2);
    digits[1] = low == 5 ? 4 : field(packed, 3, 2);
    digits[0] = low == 5 ? field(packed, 3, 2) : low;
}

/* One group of values. The bits of their packed digits are spread among them. */
typedef struct value_group {
    unsigned count;
    uint8_t digits[TRITS_IN_GROUP];
    uint8_t plain[TRITS_IN_GROUP];
} value_group;

static value_group take_group(block_bits *bits, const range_info *range)
{
    static const uint8_t digit_bits[][TRITS_IN_GROUP] = {[3] = {2, 2, 1, 2, 1}, [5] = {3, 2, 2}};
    value_group group = {.count = range->base == 5 ? QUINTS_IN_GROUP : TRITS_IN_GROUP};
    unsigned packed = 0;
    for (unsigned i = 0, length = 0; i < group.count; length += digit_bits[range->base][i++]) {
        group.plain[i] = block_take(bits, range->bits);
        packed |= block_take(bits, digit_bits[range->base][i]) << length;
    }
    if (range->base > 1)
        (range->base == 3 ? unpack_trits : unpack_quints)(packed, group.digits);
    return group;
}

/* C.2.13 and C.2.17, for results of 8 or 6 bits. */
static unsigned unquantize(const range_info *range, unsigned step, unsigned digit, unsigned plain, unsigned result_bits)
{
    if (range->base == 1)
        return replicate_bits(plain, range->bits, result_bits);

    /* Column B of the tables repeats the upper plain bits, which is to multiply them by these sixteenths. */
    static const uint16_t endpoint_spreads[][7] = {
        [3] = {[2] = 0x1160, 0x850, 0x410, 0x204, 0x101}, [5] = {[2] = 0x10c0, 0x828, 0x408, 0x202}};
    static const uint16_t weight_spreads[][7] = {[3] = {[2] = 0x450, 0x210}, [5] = {[2] = 0x420}};
    unsigned spread = (result_bits == 8 ? endpoint_spreads : weight_spreads)[range->base][range->bits];
    unsigned sum = digit * step + ((plain >> 1) * spread >> 4);

    /* The lowest bit mirrors the value into the upper half of the range. */
    unsigned mirror = plain & 1 ? low_bits(result_bits + 1) : 0;
    return (mirror & BIT(result_bits - 1)) | (sum ^ mirror) >> 2;
}

static unsigned scale_endpoint(const range_info *range, unsigned digit, unsigned plain)
{
    return unquantize(range, range->endpoint_step, digit, plain, 8);
}

static unsigned scale_weight(const range_info *range, unsigned digit, unsigned plain)
{
    if (!range->bits)
        return digit * 64 / (range->base - 1);
    unsigned weight = unquantize(range, range->weight_step, digit, plain, 6);
    return weight + (weight > 32);
}

static inline void read_sequence(block_bits bits, unsigned range, unsigned count, uint8_t *values,
                                 unsigned (*scale)(const range_info *range, unsigned digit, unsigned plain))
{
    /* A group that the sequence does not fill ends in zeros. */
    bits &= ((block_bits)1 << astc_sequence_bits(range, count)) - 1;
    for (unsigned done = 0; done < count;) {
        value_group group = take_group(&bits, &ranges[range]);
        for (unsigned i = 0; i < group.count && done < count; i++)
            values[done++] = scale(&ranges[range], group.digits[i], group.plain[i]);
    }
}

void astc_read_endpoint_values(block_bits bits, unsigned range, unsigned count, uint8_t *values)
{
    read_sequence(bits, range, count, values, scale_endpoint);
}

void astc_read_weights(block_bits bits, unsigned range, unsigned count, uint8_t *weights)
{
    read_sequence(bits, range, count, weights, scale_weight);
}
