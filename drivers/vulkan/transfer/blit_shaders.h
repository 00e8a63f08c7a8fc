/* The shaders of blits that are drawn. */
#pragma once

#include "pipe/screen.h"

typedef enum blit_output {
    BLIT_OUTPUT_COLOR,
    BLIT_OUTPUT_DEPTH,
    BLIT_OUTPUT_STENCIL,
    /* For a device whose shaders cannot write stencil: discards the fragments that lack one bit. */
    BLIT_OUTPUT_STENCIL_BIT,
} blit_output;

/* It is compared as bytes. */
typedef struct blit_key {
    uint8_t output; /* blit_output */
    uint8_t dim;    /* sampler_dim */
    /* TYPE_FLOAT, TYPE_INT or TYPE_UINT. */
    uint8_t source_type;
    uint8_t destination_type;
    /* How many of the source's first samples are averaged; or 0, for each sample to take the one of its own number. */
    uint8_t averaged_samples;
    /* The sampler filters; or the shader does, where the device cannot. */
    bool filters;
    bool interpolates;
} blit_key;

/* A pixel at p takes the source at `(p - origin) * scale + source_origin`. The fragment shader's constant buffer. */
typedef struct blit_constants {
    float origin[2];
    float scale[2];
    float source_origin[2];
    float source_size[3];
    /* Where a 3D source is read, along z. */
    float slice;
    /* 0 discards nothing. */
    uint32_t stencil_bit;
    uint32_t reserved;
} blit_constants;

/* Both return NULL when out of memory. A strip of four vertices without attributes fills the viewport. */
pipe_shader *vulkan_create_blit_vertex_shader(pipe_screen *screen);
pipe_shader *vulkan_create_blit_fragment_shader(pipe_screen *screen, const blit_key *key);
