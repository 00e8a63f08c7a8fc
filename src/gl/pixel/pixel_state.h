/* How pixels lie in the program's memory, and what happens to them on the way. It holds no pointers. */
#pragma once

#include "gl/types.h"

#define MAX_PIXEL_MAP_SIZE 256
/* From GL_PIXEL_MAP_I_TO_I to GL_PIXEL_MAP_A_TO_A. */
#define PIXEL_MAP_COUNT 10

typedef struct gl_pixel_store {
    GLint alignment;
    GLint row_length;
    GLint image_height;
    GLint skip_pixels;
    GLint skip_rows;
    GLint skip_images;
    /* The other modes apply to compressed images only once these describe their blocks. */
    GLint compressed_block_width;
    GLint compressed_block_height;
    GLint compressed_block_depth;
    GLint compressed_block_size;
    bool swap_bytes;
    bool lsb_first;
    /* MESA_pack_invert: the top row comes first. */
    bool invert;
} gl_pixel_store;

/* With the read buffer, this is what GL_PIXEL_MODE_BIT saves. */
typedef struct gl_pixel_transfer {
    float color_scale[4];
    float color_bias[4];
    float depth_scale;
    float depth_bias;
    GLint index_shift;
    GLint index_offset;
    bool maps_color;
    bool maps_stencil;
    float zoom[2];
} gl_pixel_transfer;

typedef struct gl_pixel_map {
    GLint size;
    float values[MAX_PIXEL_MAP_SIZE];
} gl_pixel_map;

typedef struct gl_pixel_state {
    gl_pixel_store pack;
    gl_pixel_store unpack;
    gl_pixel_transfer transfer;
    /* GL_TRUE, GL_FALSE or GL_FIXED_ONLY. */
    GLenum clamp_read_color;
    gl_pixel_map maps[PIXEL_MAP_COUNT];
} gl_pixel_state;

/* No padding, no skipping and no swapping. */
#define PIXEL_STORE_TIGHT ((gl_pixel_store){.alignment = 1})

#define PIXEL_TRANSFER_NONE ((gl_pixel_transfer){.color_scale = {1, 1, 1, 1}, .depth_scale = 1, .zoom = {1, 1}})

bool gl_pixels_init(gl_context *ctx);
