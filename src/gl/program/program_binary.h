/* The form of a program binary (GL 4.6, 7.5): a header, then the linked program, deflated. */
#pragma once

#include "gl/types.h"

typedef struct program_binary_header {
    /* Of all that follows it. */
    uint64_t checksum;
    uint64_t build;
    uint64_t device;
    uint64_t inflated_size;
} program_binary_header;

struct gl_program_binary {
    size_t size;
    /* The binary starts here. */
    program_binary_header header;
    uint8_t deflated[];
};

uint64_t gl_program_binary_checksum(const void *binary, size_t size);

/* Makes a binary of what link_serialize() wrote, at one of zlib's levels. The caller frees it. NULL without memory. */
struct gl_program_binary *gl_seal_program_binary(const gl_context *ctx, const void *bytes, size_t size, int level);
