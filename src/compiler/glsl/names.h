/* Identifiers are interned. All that a name means hangs from its record, so nothing looks one up twice. */
#pragma once

#include "compiler/glsl/predefined.h"

typedef struct glsl_name {
    struct glsl_name *next_in_bucket;
    const glsl_predefined *predefined;
    struct glsl_macro *macro;
    /* The innermost variable or structure of this name. */
    struct glsl_symbol *symbol;
    /* The shader's own overloads. */
    struct glsl_function *functions;
    uint32_t hash;
    uint32_t length;
    /* It begins with "GL_" or "__", and nobody has yet asked whether it is a predefined macro. */
    bool may_be_predefined_macro;
    /* A bit for each nir_variable_mode in which a block has this name. */
    uint16_t block_modes;
    char text[];
} glsl_name;

typedef struct glsl_name_table {
    arena *pool;
    glsl_name **buckets;
    uint32_t bucket_count;
    uint32_t count;
} glsl_name_table;

/* FNV-1a, which the lexer computes as it scans. */
#define GLSL_HASH_START 2166136261u

static inline uint32_t glsl_hash_step(uint32_t hash, char character)
{
    return (hash ^ (uint8_t)character) * 16777619u;
}

glsl_name *glsl_intern(glsl_name_table *table, const char *text, uint32_t length, uint32_t hash);
/* For text that did not come through the lexer. */
glsl_name *glsl_intern_text(glsl_name_table *table, const char *text, size_t length);

static inline bool glsl_name_is(const glsl_name *name, const char *text)
{
    return strcmp(name->text, text) == 0;
}

static inline bool glsl_name_starts_with(const glsl_name *name, const char *prefix)
{
    return strncmp(name->text, prefix, strlen(prefix)) == 0;
}
