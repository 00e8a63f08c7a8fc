/* For drivers that hand shaders to a GPU's own compiler, whose operations are fewer than NIR's, and less defined. */
#pragma once

#include "compiler/nir/nir.h"

/* Guards divisions, powers and narrowed doubles, and leaves no remainders, and only derivatives of 32 bits. */
bool nir_guard_arithmetic(nir_shader *shader);

/* Leaves only loads and stores of whole words in buffers and shared memory, and only atomics on integers there. */
bool nir_lower_memory_to_words(nir_shader *shader);
