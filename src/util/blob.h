/*
 * Writes values as bytes, and reads them back.
 *
 * Both run under arena_guard(). A reader checks every bound, and fails the guard with BLOB_DAMAGED. A record is kept
 * as it lies in memory, so only the build that wrote a blob may read it: whoever stores one adds the build's identity
 * and a checksum.
 */
#pragma once

#include "util/text.h"

extern const char BLOB_DAMAGED[];

/* Start one with `blob_writer blob = {.bytes.pool = pool}`. The result is `bytes.data` and `bytes.length`. */
typedef struct blob_writer {
    text_buffer bytes;
} blob_writer;

/* Small numbers take one byte. */
void blob_write_uint(blob_writer *blob, uint64_t value);
/* The string may be NULL. */
void blob_write_string(blob_writer *blob, const char *string);
/* Any memory whose size the reader knows, such as a struct with its pointers cleared. Zeros take little room. */
void blob_write_record(blob_writer *blob, const void *record, size_t size);
/* Memory that the reader allocates, or NULL. */
void blob_write_array(blob_writer *blob, const void *items, size_t count, size_t item_size);

typedef struct blob_reader {
    /* Where strings and arrays go. */
    arena *pool;
    const uint8_t *next;
    const uint8_t *end;
} blob_reader;

static inline blob_reader blob_reader_create(arena *pool, const void *data, size_t size)
{
    return (blob_reader){.pool = pool, .next = data, .end = (const uint8_t *)data + size};
}

static inline void blob_require(bool condition)
{
    if (UNLIKELY(!condition))
        arena_fail(BLOB_DAMAGED);
}

/* A record's `bool` may not be read until it is known to be 0 or 1. This takes the addresses of any number. */
#define BLOB_ARE_FLAGS(...) blob_are_flags((const bool *const[]){__VA_ARGS__, NULL})
bool blob_are_flags(const bool *const *flags);

uint64_t blob_read_uint(blob_reader *blob);
/* A number that must be below `limit`: an index, or an enum. */
uint32_t blob_read_below(blob_reader *blob, uint32_t limit);
/* The number of things that follow, each of at least a byte. So it is safe to allocate that many. */
uint32_t blob_read_count(blob_reader *blob);
const char *blob_read_string(blob_reader *blob);
void blob_read_record(blob_reader *blob, void *record, size_t size);
/* The count and size must be the writer's. */
void *blob_read_array(blob_reader *blob, size_t count, size_t item_size);
