/* The values of uniforms as text, for the trace and for `eka uniforms`. It is the same in every locale. */
#pragma once

#include <stdio.h>

#include "gl/program/scalar.h"
#include "util/float_text.h"

/* Scalars as a uniform's exact value has them. People read them in groups: a vector, or a matrix's column. */
typedef struct scalar_list {
    type_base base;
    const uint32_t *words;
    uint32_t count;
    uint32_t group_size;
} scalar_list;

typedef struct scalar_text {
    char text[FLOAT_TEXT_SIZE];
} scalar_text;

/* Of `count` values of a basic type, whose scalars follow each other. */
scalar_list scalar_list_of(const shader_type *type, const uint32_t *words, uint32_t count);
/* The same for elements of a uniform, which may also be units, handles or counters. */
scalar_list scalar_list_of_uniform(const linked_uniform *uniform, const uint32_t *words, uint32_t count);

/* A float gets the fewest digits that read back as the same float. */
scalar_text scalar_to_text(type_base base, uint64_t bits);

/* As in "(1, 0) (0, 1)". */
void print_scalars(FILE *stream, const scalar_list *scalars);
/* As one flat JSON array, with strings for NaN and the infinities. */
void print_scalars_as_json(FILE *stream, const scalar_list *scalars);
