/* The screen is rendered in square tiles, small enough that a tile's colour and depth stay in a core's own cache. */
#pragma once

#define TILE_SHIFT 6
#define TILE_SIZE (1 << TILE_SHIFT)
/* A pixel has at most this many 32-bit words. */
#define PIXEL_MAX_WORDS 4
#define CPU_MAX_SAMPLES 8
#define CACHE_LINE 64
