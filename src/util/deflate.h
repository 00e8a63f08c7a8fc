/* What readers of stored, deflated data share. */
#pragma once

#include "util/macros.h"

/* No stream of zlib's grows by more than this. */
#define MAX_DEFLATE_RATIO 1032

/* Ask before allocating the size that a stored header claims. */
static inline bool could_inflate_to(size_t deflated_size, uint64_t inflated_size)
{
    return inflated_size / MAX_DEFLATE_RATIO <= deflated_size;
}
