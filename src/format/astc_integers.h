/* ASTC's sequences of integers whose range need not be a power of two. Private to this folder. */
#pragma once

#include "format/block_bits.h"

/* A range is an index into the 21 of KHR_texture_compression_astc_hdr, from 0..1 up to 0..255. */
#define ASTC_RANGE_COUNT 21
/* The least range of endpoints: 0..5. */
#define ASTC_FIRST_ENDPOINT_RANGE 4

unsigned astc_sequence_bits(unsigned range, unsigned count);

/* These read a sequence from the lowest bit up. Endpoints are scaled to 0..255, and weights to 0..64. */
void astc_read_endpoint_values(block_bits bits, unsigned range, unsigned count, uint8_t *values);
void astc_read_weights(block_bits bits, unsigned range, unsigned count, uint8_t *weights);
