/* The keywords and the built-in functions' overloads: constant tables that generate_tables.py writes. */
#pragma once

#include "compiler/glsl/condition.h"

/* Names a built-in type in a table. */
typedef uint16_t glsl_type_code;

#define GLSL_SAMPLER_FLAG 0x8000
/* Turns a sampler's code into an image's. */
#define GLSL_IMAGE_FLAG 4
/* ivec2[4], the only array that a built-in function takes. */
#define GLSL_GATHER_OFFSETS_CODE 0x7f00
#define GLSL_TYPE_CODE(base, columns, rows) ((base) << 8 | (columns) << 4 | (rows))
#define GLSL_SAMPLER_CODE(dim, result, is_array, is_shadow)                                                            \
    (GLSL_SAMPLER_FLAG | (dim) << 8 | (result) << 4 | (is_array) << 1 | (is_shadow))

const shader_type *glsl_decode_type(glsl_type_code code);
/* Any other aggregate gets a code that no table holds. */
glsl_type_code glsl_encode_type(const shader_type *type);

typedef struct glsl_keyword {
    /* A glsl_token_kind, or 0 for a name that is never a keyword. */
    uint8_t token;
    /* Indices into glsl_conditions. */
    uint16_t condition;
    uint16_t reserved;
    /* A type's code, or a glsl_qualifier. */
    uint16_t value;
} glsl_keyword;

#define GLSL_MAX_BUILTIN_PARAMETERS 5

typedef struct glsl_overload {
    glsl_type_code result;
    glsl_type_code parameters[GLSL_MAX_BUILTIN_PARAMETERS];
    uint8_t parameter_count;
    /* The parameters that are `out`, and those that must be constant expressions. */
    uint8_t out_mask;
    uint8_t constant_mask;
    uint16_t condition;
    uint16_t recipe;
} glsl_overload;

typedef struct glsl_predefined {
    uint16_t text_offset;
    uint16_t length;
    uint16_t first_overload;
    uint16_t overload_count;
    glsl_keyword keyword;
} glsl_predefined;

#define GLSL_PREDEFINED_SLOTS 2048

extern const glsl_condition glsl_conditions[];
extern const glsl_overload glsl_overloads[];
extern const char glsl_predefined_text[];
/* The first row is empty: it stands for all other names. */
extern const glsl_predefined glsl_predefined_names[];
/* A hash table, with linear probing, of indices into glsl_predefined_names. */
extern const uint16_t glsl_predefined_slots[GLSL_PREDEFINED_SLOTS];
