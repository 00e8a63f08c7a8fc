/* The state that a kernel is specialised for. Keys are compared as bytes, so what does not matter in one is zero. */
#pragma once

#include "drivers/cpu/shader/texture_abi.h"
#include "pipe/state.h"

/* A key has a sampler_key for each texture unit up to the last that its shader uses, and likewise for image units. */
#define MAX_TEXTURE_SLOTS (PIPE_MAX_SAMPLERS + PIPE_MAX_IMAGES)

typedef enum attribute_rate {
    RATE_PER_VERTEX,
    RATE_PER_INSTANCE,
    RATE_CONSTANT,
} attribute_rate;

typedef struct attribute_key {
    /* FORMAT_NONE reads zeros. */
    uint8_t format;
    uint8_t rate; /* attribute_rate */
} attribute_key;

/* A raw vertex holds all of a shader's outputs, by slot and component, padded to a multiple of four. */
typedef enum vertex_role {
    /* A vertex or evaluation shader that feeds the rasteriser. */
    VERTEX_TO_WINDOW,
    /* Any shader that feeds something else. */
    VERTEX_TO_RAW,
    /* It runs no shader, and readies the shader's raw vertices for the rasteriser. */
    VERTEX_FROM_RAW,
} vertex_role;

typedef struct vertex_key {
    uint8_t role; /* vertex_role */
    union {
        attribute_key attributes[ATTRIBUTE_SLOT_COUNT];
        /* After the vertex shader: the components of each slot that the incoming raw vertices hold. */
        uint8_t inputs[VARYING_SLOT_COUNT];
    };
    /* The components of each slot that the fragment shader reads. */
    uint8_t varyings[VARYING_SLOT_COUNT];
    /* Of the patches that an evaluation shader reads. */
    uint8_t patch_vertices;
    uint8_t clip_distances;
    bool depth_clamp;
    bool depth_zero_to_one;
    /* Last, so that a key can end after the last unit that its shader uses. */
    sampler_key samplers[MAX_TEXTURE_SLOTS];
} vertex_key;

typedef struct target_key {
    /* FORMAT_NONE for a target that is not written. */
    uint8_t format;
    /* The plane of its first sample's first word. */
    uint8_t first_plane;
    pipe_target_blend blend;
} target_key;

typedef struct fragment_key {
    target_key targets[PIPE_MAX_COLOR_TARGETS];
    uint8_t samples;
    /* Whether samples are apart, so that coverage can differ among them. */
    bool multisample;
    /* Whether the kernel runs once for each sample, and shades only that one. */
    bool shades_samples;
    bool logic_op_enabled;
    uint8_t logic_op;
    bool alpha_to_coverage;
    bool alpha_to_one;
    /* The shader has discards, but the draw's uniforms rule them out. */
    bool never_discards;
    /* Whether the kernel calls late_test: after the shader, or, with several samples, before one that asks for early
     * tests. */
    bool tests_late;
    sampler_key samplers[MAX_TEXTURE_SLOTS];
} fragment_key;

/* The place of a component among a shaded_vertex's varyings. With the slot count, it gives their number. */
static inline unsigned varying_index(const uint8_t *components, unsigned slot, unsigned component)
{
    unsigned index = component ? __builtin_popcount(components[slot] & low_bits(component)) : 0;
    for (unsigned earlier = 0; earlier < slot; earlier++) {
        if (components[earlier])
            index += __builtin_popcount(components[earlier]);
    }
    return index;
}

static inline unsigned raw_vertex_size(const uint8_t *outputs)
{
    unsigned count = varying_index(outputs, VARYING_SLOT_COUNT, 0);
    return ALIGN_UP(MAX(count, 1), 4) * sizeof(uint32_t);
}
