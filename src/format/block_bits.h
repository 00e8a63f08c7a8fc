/* The bits of a compressed block of 16 bytes, counted from the lowest of its first byte. Private to this folder. */
#pragma once

#include "util/macros.h"

#define BLOCK_BITS 128

typedef unsigned __int128 block_bits;

static inline block_bits block_load(const uint8_t *block)
{
    block_bits bits;
    memcpy(&bits, block, sizeof(bits));
    return bits;
}

static inline uint32_t block_field(block_bits bits, unsigned first, unsigned count)
{
    return (uint32_t)(bits >> first) & low_bits(count);
}

/* Removes the lowest bits, and returns them. */
static inline uint32_t block_take(block_bits *bits, unsigned count)
{
    uint32_t taken = block_field(*bits, 0, count);
    *bits >>= count;
    return taken;
}

typedef struct block_writer {
    block_bits bits;
    unsigned length;
} block_writer;

static inline void block_put(block_writer *writer, uint32_t value, unsigned count)
{
    writer->bits |= (block_bits)(value & low_bits(count)) << writer->length;
    writer->length += count;
}

/* Widens a value by repeating its bits below it. */
static inline unsigned replicate_bits(unsigned value, unsigned bits, unsigned wider_bits)
{
    unsigned wide = value << (wider_bits - bits);
    for (unsigned filled = bits; filled < wider_bits; filled *= 2)
        wide |= wide >> filled;
    return wide;
}
