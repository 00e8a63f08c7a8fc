/*
 * The invocations of a tessellation control shader share their outputs (GL 4.6, 11.2.1.2), so these cannot become
 * locals. Each load and store stays where it is, and names a slot. A variable index chooses among all that it could
 * name.
 */
#include "compiler/link/interface.h"
#include "compiler/nir/nir_passes.h"

static nir_value *load_word(nir_builder *b, const interface_variable *output, nir_value *vertex, nir_io io)
{
    return output->is_patch ? nir_load_patch_output(b, io) : nir_load_vertex_output(b, vertex, io);
}

static nir_value *load_scalar(nir_builder *b, const interface_variable *output, nir_value *vertex, uint32_t position)
{
    const interface_scalar *scalar = &output->scalars[position];
    nir_io io = scalar->io;
    nir_value *low = load_word(b, output, vertex, io);
    io.component++;
    if (scalar->is_wide)
        return nir_pack_64(b, low, load_word(b, output, vertex, io));
    return scalar_resize(b, scalar, low, type_bases[scalar->base].bits);
}

static nir_value *names_position(nir_builder *b, const pending_address *address, uint64_t position)
{
    return nir_ieq(b, address->index, nir_imm_int(b, position - address->first));
}

static void lower_load(nir_builder *b, nir_instr *load, const interface_variable *output, pending_address address)
{
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < load->result_count; i++, address.first++) {
        components[i] = nir_imm(b, 0, load->results[i].bits);
        pending_foreach_position (position, &address, output->type->scalar_count) {
            const interface_scalar *scalar = &output->scalars[position];
            if (!scalar->is_live || type_bases[scalar->base].bits != components[i]->bits)
                continue;
            nir_value *value = load_scalar(b, output, address.selector, position);
            components[i] =
                address.index ? nir_select(b, names_position(b, &address, position), value, components[i]) : value;
        }
    }
    nir_replace_instr(load, components);
}

static void store_word(nir_builder *b, const interface_variable *output, nir_value *vertex, nir_value *word, nir_io io)
{
    if (output->is_patch)
        nir_store_patch_output(b, word, io);
    else
        nir_store_vertex_output(b, word, vertex, io);
}

static void store_vector(nir_builder *b, const nir_instr *store, const interface_variable *output, nir_value *vertex,
                         uint64_t first)
{
    nir_value *const *next = &store->sources[1];
    bits_foreach (component, store->immediates[0]) {
        nir_value *value = *next++;
        if (first + component >= output->type->scalar_count || !output->scalars[first + component].is_live)
            continue;
        nir_io io = output->scalars[first + component].io;
        if (value->bits == 64) {
            store_word(b, output, vertex, nir_unpack_64_low(b, value), io);
            value = nir_unpack_64_high(b, value);
            io.component++;
        }
        store_word(b, output, vertex, scalar_resize(b, &output->scalars[first + component], value, 32), io);
    }
}

static void lower_store(nir_builder *b, nir_instr *store, const interface_variable *output, pending_address address)
{
    b->exact |= output->variable->invariant;
    pending_foreach_position (position, &address, output->type->scalar_count) {
        nir_instr *branch = address.index ? nir_push_if(b, names_position(b, &address, position)) : NULL;
        store_vector(b, store, output, address.selector, position);
        if (branch)
            nir_pop_if(b, branch);
    }
    nir_instr_remove(store);
}

static bool lower_access(nir_builder *b, nir_instr *instr, void *stage)
{
    if ((instr->op != NIR_OP_LOAD_DEREF && instr->op != NIR_OP_STORE_DEREF) ||
        instr->sources[0]->instr->deref.variable->mode != NIR_MODE_OUTPUT)
        return false;

    const interface_variable *output = interface_of_deref(stage, instr->sources[0]);
    pending_address address = link_interface_address(stage, b, instr->sources[0]);
    if (!address.selector)
        address.selector = nir_imm_int(b, 0);
    if (instr->op == NIR_OP_LOAD_DEREF)
        lower_load(b, instr, output, address);
    else
        lower_store(b, instr, output, address);
    return true;
}

void link_lower_control_outputs(link_stage *stage, nir_shader *shader)
{
    /* A loop over an array is worth unrolling, but too large for that once each of its indices is a choice. */
    nir_optimize(shader);
    nir_visit_instrs(shader, lower_access, stage);
}
