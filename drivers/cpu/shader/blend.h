/* Builds what happens between a shader's colour and the words of a target: blending, logic ops and write masks. */
#pragma once

#include "drivers/cpu/shader/emit.h"
#include "drivers/cpu/shader/keys.h"

typedef struct fragment_color {
    nir_value *color[4];
    /* Of dual-source blending. */
    nir_value *second[4];
} fragment_color;

/* Gives the words that replace `old_words` in a covered sample. */
void emit_new_pixel(nir_builder *b, const fragment_key *key, const target_key *target, const fragment_color *source,
                    nir_value *const *old_words, nir_value **words);
