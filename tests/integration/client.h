/* What the clients share. Each includes its API's headers first, and runs under `eka run`. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define RED 0xff0000
#define GREEN 0x00ff00
#define BLUE 0x0000ff

static inline void assert_eka_is_current(void)
{
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    assert_non_null(renderer);
    assert_memory_equal(renderer, "Eka ", 4);
}

static inline void clear_to(uint32_t color)
{
    glClearColor((float)(color >> 16) / 255, (float)(color >> 8 & 255) / 255, (float)(color & 255) / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

/* Green, with a red square of 8 pixels in the bottom left corner, so that a flipped picture shows. */
static inline void draw_corner(void)
{
    clear_to(GREEN);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 8, 8);
    clear_to(RED);
    glDisable(GL_SCISSOR_TEST);
}

static inline uint32_t read_color(int x, int y)
{
    uint8_t pixel[4] = {0};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}
