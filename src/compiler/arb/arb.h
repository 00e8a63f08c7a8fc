/*
 * Compiles the assembly programs of ARB_vertex_program and ARB_fragment_program, with the options of
 * ARB_fragment_program_shadow, ARB_draw_buffers and ARB_fragment_coord_conventions.
 *
 * These programs need no linker: the result is already in the linked form of opcode_table.py.
 */
#pragma once

#include "compiler/nir/nir.h"
#include "util/array.h"

#define ARB_MAX_INSTRUCTIONS 16384
#define ARB_MAX_TEMPORARIES 4096
#define ARB_MAX_PARAMETERS 4096
#define ARB_MAX_ENV_PARAMETERS 256
#define ARB_MAX_LOCAL_PARAMETERS 4096
#define ARB_MAX_ADDRESS_REGISTERS 1
#define ARB_MAX_ATTRIBUTES 16
#define ARB_MAX_TEXTURE_UNITS 32
/* Of each: texture coordinates and environments, lights, clip planes, program matrices and draw buffers. */
#define ARB_FIXED_UNITS 8

/* The index of "eka_MatrixRow[]" is (matrix * 4 + modifier) * 4 + row. */
typedef enum arb_matrix {
    ARB_MATRIX_MODELVIEW,
    ARB_MATRIX_PROJECTION,
    ARB_MATRIX_TEXTURE0,
    ARB_MATRIX_PROGRAM0 = ARB_MATRIX_TEXTURE0 + ARB_FIXED_UNITS,
    ARB_MATRIX_MODELVIEW_PROJECTION = ARB_MATRIX_PROGRAM0 + ARB_FIXED_UNITS,
    ARB_MATRIX_COUNT,
} arb_matrix;

#define ARB_MATRIX_INVERTED BIT(0)
#define ARB_MATRIX_TRANSPOSED BIT(1)

/* What glGetProgramivARB counts. */
typedef enum arb_resource {
    ARB_INSTRUCTIONS,
    ARB_ALU_INSTRUCTIONS,
    ARB_TEX_INSTRUCTIONS,
    ARB_TEX_INDIRECTIONS,
    ARB_TEMPORARIES,
    ARB_PARAMETERS,
    ARB_ATTRIBUTES,
    ARB_ADDRESS_REGISTERS,
    ARB_RESOURCE_COUNT,
} arb_resource;

uint32_t arb_resource_limit(shader_stage stage, arb_resource resource);

/* GL state, by the name that GLSL or the GL layer gives it, and the byte of constant buffer 0 where it goes. */
typedef struct arb_state_read {
    const char *name;
    uint32_t offset;
} arb_state_read;

typedef struct arb_sampler {
    sampler_shape shape;
    uint8_t texture_unit;
} arb_sampler;

typedef struct arb_program {
    /* NULL if the text has an error. */
    const nir_shader *shader;
    /* ARENA_OUT_OF_MEMORY, or a sentence that begins with the line and column. The position is in bytes. */
    const char *error;
    uint32_t error_position;

    /* Constant buffer 0, before the state is written over parts of it. */
    ARRAY_OF(float) constants;
    ARRAY_OF(arb_state_read) state;
    /* By the unit that `tex` names. */
    ARRAY_OF(arb_sampler) samplers;
    uint32_t counts[ARB_RESOURCE_COUNT];
} arb_program;

/* Call it under Eka's floating-point mode. It needs no guard, and all of the result lives in `pool`. */
arb_program arb_compile(arena *pool, shader_stage stage, const char *text, size_t length);
