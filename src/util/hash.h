/* Hashes of bytes. They are equal on every machine. */
#pragma once

#include "util/macros.h"

uint64_t hash_bytes(const void *data, size_t size);
