/*
 * The library's half of `eka run --screenshot`. It counts the process's frames, and writes the chosen one to the file
 * that the settings name. The command makes a PNG of that, so that programs need not load libpng.
 */
#pragma once

#include "winsys/surface.h"

/* The file holds this, then four bytes for each pixel: red, green, blue and alpha, with the bottom row first. */
typedef struct screenshot_header {
    uint32_t width;
    uint32_t height;
} screenshot_header;

#define SCREENSHOT_PIXEL_SIZE 4

/* A frame is complete in that buffer. The file appears whole or not at all. */
void screenshot_count_frame(winsys_surface *surface, gl_drawable_buffer buffer);
