/* What kernels call for the accesses to storage that they do not make themselves. */
#pragma once

#include "drivers/cpu/shader/abi.h"

/* The values that a kernel passes. It gets what was read as the first. */
typedef enum access_value {
    ACCESS_DATA,
    /* For an atomic. A load or a store has up to four elements of data. */
    ACCESS_COMPARAND,
    ACCESS_BUFFER = ACCESS_DATA + NIR_MAX_COMPONENTS,
    ACCESS_OFFSET,
    /* An access_control, equal in all lanes. */
    ACCESS_CONTROL,
    ACCESS_VALUE_COUNT,
} access_value;

typedef struct access_control {
    /* A bit for each. The others still read, so that a loop which waits for a word to change ends in them too. */
    uint8_t writing_lanes;
    /* Of a load or a store: its elements, and the bytes of each. */
    uint8_t count;
    uint8_t size;
    uint8_t atomic_op; /* nir_atomic_op */
} access_control;

/* These take an array of kernel_buffers. Each element is checked against its buffer's size. */
void load_storage_elements(const void *buffers, uint32_t values[][JIT_LANES]);
void store_storage_elements(const void *buffers, uint32_t values[][JIT_LANES]);
void update_storage_words(const void *buffers, uint32_t values[][JIT_LANES]);

/* An atomic on shared memory, which only one thread sees. The offsets must be in bounds. */
void update_shared_words(const void *memory, uint32_t values[][JIT_LANES]);
