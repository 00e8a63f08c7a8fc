/* A target of several tiles, whose sides are not multiples of a block, and a program that draws in its pixels. */
#pragma once

#include "tests/gl/fixture.h"

#define CANVAS_WIDTH 203
#define CANVAS_HEIGHT 141
/* The viewport is a power of two, so that window coordinates reach the rasteriser exactly. */
#define CANVAS_VIEWPORT 256

typedef struct canvas_image {
    uint8_t pixels[CANVAS_HEIGHT][CANVAS_WIDTH][4];
} canvas_image;

typedef struct canvas_vertex {
    float x;
    float y;
    float z;
    float color[4];
} canvas_vertex;

/* Binds a cleared RGBA8 framebuffer with depth and stencil. Returns its colour texture. */
GLuint canvas_bind(void);
/* `body` is that of main(), and may read `shade`, the vertex colour, and `image`, a 2D sampler. */
GLuint canvas_program(const char *body);
void canvas_draw(GLenum mode, const canvas_vertex *vertices, GLsizei count);
/* The whole canvas, in one colour. */
void canvas_fill(const float color[4]);
void canvas_read(canvas_image *image);

/* A seeded sequence from 0 up to 1. */
float canvas_random(uint32_t *seed);
