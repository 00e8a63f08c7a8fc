/*
 * Many programs leave blending on for opaque objects, and discard by an opacity that is a uniform. What uniforms alone
 * decide is known before a draw, which can then test early, skip blending and hide what is behind it. No pixel changes.
 */
#pragma once

#include "compiler/nir/nir.h"

#define MAX_UNIFORM_DISCARDS 4

/* The values of a fragment shader that depend on uniforms alone. They live in its arena, whatever becomes of its code.
 */
typedef struct uniform_questions {
    /* Of all its discards; none, unless all are such values. */
    const nir_value *discard_conditions[MAX_UNIFORM_DISCARDS];
    unsigned discard_count;
    /* Of its first colour; or NULL. */
    const nir_value *alpha;
} uniform_questions;

typedef enum uniform_fact {
    FACT_NEVER_DISCARDS = BIT(0),
    /* The first colour's alpha is 1 or more. */
    FACT_IS_OPAQUE = BIT(1),
} uniform_fact;

uniform_questions find_uniform_questions(nir_shader *shader);

/* Returns the facts that hold. Uniforms beyond `size` bytes are zero. */
unsigned answer_uniform_questions(const uniform_questions *questions, const void *uniforms, uint32_t size);
