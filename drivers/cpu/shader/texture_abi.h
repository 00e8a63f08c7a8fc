/* A texture or an image as a kernel knows it: the key that it is compiled for, and the memory that it reads. */
#pragma once

#include "drivers/cpu/tile_size.h"
#include "pipe/state.h"

/* Keys are compared as bytes, so what does not matter in one is zero. */
typedef struct sampler_key {
    /* FORMAT_NONE for a unit without a view. */
    uint8_t format;
    uint8_t samples;
    uint8_t swizzle[4];
    uint8_t wrap[3];
    uint8_t min_filter;
    uint8_t mag_filter;
    /* PIPE_FILTER_NONE also for a view of one level. */
    uint8_t mip_filter;
    bool has_levels;
    /* Whether the sampler's bias or range can change the level of detail. */
    bool adjusts_lod;
    bool compare_enabled;
    uint8_t compare;
    bool seamless_cube;
    bool reads_stencil;
    bool is_anisotropic;
    /* A 2D texture that a linear filter can treat as a line, as many tables of colours are. */
    bool is_one_row;
    uint8_t reduction; /* pipe_reduction */
} sampler_key;

static inline bool wrap_has_border(pipe_wrap wrap)
{
    return wrap == PIPE_WRAP_CLAMP || wrap == PIPE_WRAP_CLAMP_TO_BORDER || wrap == PIPE_WRAP_MIRROR_CLAMP ||
           wrap == PIPE_WRAP_MIRROR_CLAMP_TO_BORDER;
}

typedef struct kernel_level {
    int32_t width;
    int32_t height;
    int32_t row_pitch;
    /* Slices, or layers. */
    int32_t depth;
    int32_t layer_pitch;
    int32_t sample_pitch;
} kernel_level;

/* Two vectors of entries, from the first level on or from the second. */
#define LEVEL_TABLE_SIZE (PIPE_MAX_LEVELS + 2)
/* Coordinates and levels snap to this fraction, so that a lookup at a texel's centre gives just that texel. */
#define WEIGHT_BITS 8
#define WEIGHT_SCALE (1 << WEIGHT_BITS)

/* A table for each member, so that one shuffle gives each lane its own level's. Those after the last level repeat it.
 */
typedef struct kernel_levels {
    /* For each axis: the last texel, and the size times WEIGHT_SCALE. */
    int32_t last[3][LEVEL_TABLE_SIZE];
    float scale[3][LEVEL_TABLE_SIZE];
    int32_t row_pitch[LEVEL_TABLE_SIZE];
    int32_t layer_pitch[LEVEL_TABLE_SIZE];
    int32_t offset[LEVEL_TABLE_SIZE];
} kernel_levels;

typedef struct kernel_texture {
    const uint8_t *data;
    /* NULL for a view of one level. */
    const kernel_levels *levels;
    kernel_level first_level;
    int32_t last_level;
    float lod_bias;
    float min_lod;
    float max_lod;
    float max_anisotropy;
    /* A texel of the view's format. */
    uint32_t border[PIXEL_MAX_WORDS];
} kernel_texture;
