/* Copies parts of a shader, into another shader or within itself. The original is only read. */
#pragma once

#include "compiler/nir/nir.h"

typedef struct nir_cloner {
    nir_shader *destination;
    /*
     * What stands for each value and variable of the original, by index. The caller may fill in entries before it
     * clones their users. Within one shader, what has no entry stands for itself.
     */
    nir_value **values;
    nir_variable **variables;
    uint32_t value_count;
    uint32_t variable_count;
    bool is_within_shader;
    /* The destination's functions, by name. A callee that is missing is declared. */
    hash_map functions;
} nir_cloner;

nir_cloner nir_cloner_create(nir_shader *destination, const nir_shader *original);

/* Makes the copy, and enters it in the cloner. `function` owns a local, and is NULL otherwise. */
nir_variable *nir_clone_variable(nir_cloner *cloner, nir_function *function, const nir_variable *variable);

/* Returns a copy, with its blocks, that is in no block. */
nir_instr *nir_clone_instr(nir_cloner *cloner, const nir_instr *instr);

/* Copies all but the block's jump to stand before `cursor`. */
void nir_clone_block_before(nir_cloner *cloner, const nir_block *block, list_link *cursor);

static inline nir_value *nir_cloned_value(const nir_cloner *cloner, nir_value *value)
{
    value = nir_resolve(value);
    nir_value *copy = value->index < cloner->value_count ? cloner->values[value->index] : NULL;
    return copy ? copy : value;
}
