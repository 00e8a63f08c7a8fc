/*
 * Fetches the memory that a tile will be stored to, a little at a time while the tile is drawn. A store of the whole
 * tile would otherwise wait for one cache miss after another, and so would a burst of prefetches.
 */
#pragma once

#include "util/macros.h"

#define PREFETCH_LINE_BYTES 64
#define PREFETCH_PIECE_BYTES 256
/* The third argument of __builtin_prefetch(). */
#define PREFETCH_TO_SECOND_LEVEL 2
#define MAX_PREFETCH_PIECES 1024

typedef struct store_prefetch {
    uint32_t next;
    uint32_t end;
    const uint8_t *pieces[MAX_PREFETCH_PIECES];
} store_prefetch;

static ALWAYS_INLINE void prefetch_piece(store_prefetch *prefetch)
{
    if (prefetch->next == prefetch->end)
        return;
    const uint8_t *piece = prefetch->pieces[prefetch->next++];
#pragma GCC unroll 4
    for (unsigned line = 0; line < PREFETCH_PIECE_BYTES; line += PREFETCH_LINE_BYTES)
        __builtin_prefetch(piece + line, 1);
}

static ALWAYS_INLINE void prefetch_pieces(store_prefetch *prefetch, unsigned count)
{
    for (count = MIN(count, prefetch->end - prefetch->next); count > 0; count--)
        prefetch_piece(prefetch);
}
