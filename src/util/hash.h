/* Hashes of bytes. They are equal on every machine. */
#pragma once

#include "util/macros.h"

uint64_t hash_bytes(const void *data, size_t size);

/* Wide enough to stand for the bytes themselves. */
typedef struct wide_hash {
    uint64_t halves[2];
} wide_hash;

wide_hash hash_bytes_widely(const void *data, size_t size);
