/* For lowering the interpolate_at opcodes, whose first source is a load of an input or a select among such loads. */
#pragma once

#include "compiler/nir/nir_builder.h"

/* Returns what takes the place of one load_input. */
typedef nir_value *nir_input_mapper(nir_builder *b, nir_instr *load, const void *data);

/* Builds the same selects among the mapped inputs. Any other value comes back as it is. */
nir_value *nir_map_selected_inputs(nir_builder *b, nir_value *value, nir_input_mapper *map, const void *data);
