#include "compiler/nir/nir_selected_inputs.h"

/* The linker turns a variable index into a chain of selects, with at most one for each component of the inputs. */
#define MAX_DEPTH (VARYING_SLOT_COUNT * NIR_MAX_COMPONENTS)

static nir_value *map_at_depth(nir_builder *b, nir_value *value, nir_input_mapper *map, const void *data,
                               unsigned depth)
{
    nir_instr *instr = value->instr;
    if (instr->op == NIR_OP_LOAD_INPUT)
        return map(b, instr, data);
    if (instr->op != NIR_OP_SELECT || depth == MAX_DEPTH)
        return value;
    nir_value *if_true = map_at_depth(b, instr->sources[1], map, data, depth + 1);
    nir_value *if_false = map_at_depth(b, instr->sources[2], map, data, depth + 1);
    return nir_select(b, instr->sources[0], if_true, if_false);
}

nir_value *nir_map_selected_inputs(nir_builder *b, nir_value *value, nir_input_mapper *map, const void *data)
{
    return map_at_depth(b, value, map, data, 0);
}
