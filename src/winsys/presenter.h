/* A presenter puts pictures on one native window, pixmap or block of memory. One thread calls it at a time. */
#pragma once

#include "format/format.h"

typedef struct presenter presenter;

struct presenter {
    /* Gets the native size. Returns false if the native object has gone. */
    bool (*measure)(presenter *self, unsigned *width, unsigned *height);
    /* Gives memory for the next picture, bottom row first. The driver converts straight into it. */
    bool (*begin)(presenter *self, unsigned width, unsigned height, pixel_rows *rows);
    /* Shows what was written there. */
    bool (*show)(presenter *self);
    /* Like `begin`, with the memory holding what the native object holds. NULL where that cannot be read. */
    bool (*fetch)(presenter *self, unsigned width, unsigned height, pixel_rows *rows);
    void (*destroy)(presenter *self);
    /* Above 0, a presenter that can tell waits until the display has taken the frame before. */
    int swap_interval;
};

/* Memory that a display server can map too. Returns its descriptor, which the caller closes, or -1. */
int presenter_map_shared(size_t size, void **memory);
