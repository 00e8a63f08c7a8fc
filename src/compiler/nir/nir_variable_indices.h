/* For drivers whose resources cannot be indexed. */
#pragma once

#include "compiler/nir/nir.h"

/*
 * Turns each variable offset among texture or image units, and each variable index of a storage buffer, into a branch
 * for every value that it can have. An index that is not in `storage_buffers` reads as zero.
 */
bool nir_lower_variable_indices(nir_shader *shader, uint32_t storage_buffers);
