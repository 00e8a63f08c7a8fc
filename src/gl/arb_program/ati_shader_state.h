/* A context's ATI_fragment_shader, as the rest of the GL layer sees it. Enums are kept as GL gives them. */
#pragma once

#include "gl/types.h"
#include "util/macros.h"

#define ATI_REGISTERS 6
#define ATI_CONSTANTS 8
#define ATI_PASSES 2
#define ATI_PAIRS_PER_PASS 8
#define ATI_MAX_ARGUMENTS 3

/* What a register holds when a pass begins. */
typedef struct gl_ati_route {
    /* A texture coordinate or a register; or 0 for nothing. */
    uint16_t source;
    uint16_t swizzle;
    /* The register's texture unit is sampled there. */
    uint16_t samples;
} gl_ati_route;

typedef struct gl_ati_argument {
    uint16_t source;
    uint16_t replication;
    uint16_t modifiers;
} gl_ati_argument;

typedef struct gl_ati_operation {
    /* 0 for none. */
    uint16_t op;
    uint16_t destination;
    /* A bit for each of the four components. */
    uint16_t write_mask;
    uint16_t modifiers;
    gl_ati_argument arguments[ATI_MAX_ARGUMENTS];
} gl_ati_operation;

/* The two run at once. */
typedef struct gl_ati_pair {
    gl_ati_operation color;
    gl_ati_operation alpha;
} gl_ati_pair;

typedef struct gl_ati_pass {
    gl_ati_route routes[ATI_REGISTERS];
    uint16_t pair_count;
    gl_ati_pair pairs[ATI_PAIRS_PER_PASS];
} gl_ati_pass;

/* It is hashed as bytes, so it has no padding. */
typedef struct gl_ati_code {
    gl_ati_pass passes[ATI_PASSES];
    uint16_t pass_count;
    /* A bit for each texture coordinate that is read with its r, and with its q. */
    uint16_t str_coordinates;
    uint16_t stq_coordinates;
    uint16_t sampled_units;
    /* A bit for each pass that reads the primary or the secondary colour. */
    uint16_t color_passes;
    /* Those that the definition set, which hide the context's. */
    uint16_t own_constants;
    float constants[ATI_CONSTANTS][4];
} gl_ati_code;

typedef struct gl_ati_shader gl_ati_shader;

typedef struct gl_ati_shader_state {
    bool enabled;
    bool is_defining;
    /* Each holds a reference, and is NULL until it is needed. The default shader stands for name 0. */
    gl_ati_shader *bound;
    gl_ati_shader *default_shader;
    /* The definition so far; or else the bound shader's, as of this context's last bind. */
    gl_ati_code code;
    /* Of `code`, or 0 while that is not a valid shader. */
    uint64_t hash;
    float constants[ATI_CONSTANTS][4];
} gl_ati_shader_state;

/* What replaces the texture environments, or NULL. */
static inline const gl_ati_code *gl_ati_running_code(const gl_ati_shader_state *state)
{
    return state->enabled && state->hash ? &state->code : NULL;
}
