/* Copies and initialisers name whole aggregates. The passes that place variables want loads and stores of vectors. */
#include "compiler/nir/passes/pass.h"

void nir_emit_copy(nir_builder *b, nir_value *destination, nir_value *source)
{
    const shader_type *type = nir_loaded_type(destination->instr);
    if (type->columns == 1) {
        nir_value *components[NIR_MAX_COMPONENTS];
        nir_load_deref(b, source, components);
        nir_store_deref(b, destination, components);
        return;
    }
    for (uint32_t part = 0; part < type_part_count(type); part++) {
        nir_value *destination_part = nir_deref_part(b, destination, part);
        nir_emit_copy(b, destination_part, nir_deref_part(b, source, part));
    }
}

static void store_constants(nir_builder *b, nir_value *deref, const uint64_t *scalars)
{
    const shader_type *type = nir_loaded_type(deref->instr);
    if (type->columns == 1) {
        nir_value *components[NIR_MAX_COMPONENTS];
        for (unsigned i = 0; i < type->rows; i++)
            components[i] = nir_imm(b, scalars[i], type_bits(type));
        nir_store_deref(b, deref, components);
        return;
    }
    for (uint32_t part = 0; part < type_part_count(type); part++) {
        nir_value *inner = nir_deref_part(b, deref, part);
        store_constants(b, inner, scalars);
        scalars += inner->instr->deref.type->scalar_count;
    }
}

void nir_emit_initializer(nir_builder *b, nir_variable *variable)
{
    store_constants(b, nir_deref_variable(b, variable), variable->initializer);
}

static bool lower_copy(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    if (instr->op != NIR_OP_COPY_DEREF)
        return false;
    nir_emit_copy(b, instr->sources[0], instr->sources[1]);
    nir_instr_remove(instr);
    return true;
}

bool nir_lower_copies(nir_shader *shader)
{
    return nir_visit_instrs(shader, lower_copy, NULL);
}
