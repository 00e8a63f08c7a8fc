/* Compressed blocks. Their texels are in the format's decoded format, row by row. Private to this folder. */
#pragma once

#include "format/format.h"

/* Of all formats but ASTC and FXT1. */
#define BLOCK_SIDE 4
#define BLOCK_TEXELS 16
#define MAX_BLOCK_SIDE 12
/* The most bytes that one block decodes to. */
#define MAX_DECODED_BYTES (MAX_BLOCK_SIDE * MAX_BLOCK_SIDE * 4)

typedef void block_decoder(uint8_t *texels, const uint8_t *block);
typedef void block_encoder(uint8_t *block, const uint8_t *texels);

/* S3TC and RGTC. */
block_decoder bc1_rgb_decode, bc1_rgba_decode, bc2_decode, bc3_decode;
block_decoder bc4_decode, bc4_signed_decode, bc5_decode, bc5_signed_decode;
block_encoder bc1_rgb_encode, bc1_rgba_encode, bc2_encode, bc3_encode;
block_encoder bc4_encode, bc4_signed_encode, bc5_encode, bc5_signed_encode;

/* ETC2, which includes ETC1, and EAC. */
block_decoder etc2_rgb_decode, etc2_rgb_a1_decode, etc2_rgba_decode;
block_decoder eac_r_decode, eac_r_signed_decode, eac_rg_decode, eac_rg_signed_decode;

/* BPTC. */
block_decoder bc6h_decode, bc6h_signed_decode, bc7_decode;
block_encoder bc6h_encode, bc6h_signed_encode, bc7_encode;

block_decoder fxt1_decode;
block_encoder fxt1_rgb_encode, fxt1_rgba_encode;

/* For every size of block, and both colour encodings. */
void astc_decode(uint8_t *texels, const uint8_t *block, const format_info *info);
