/* Turns the reads of inputs and system values into loads by slot and component. */
#include "compiler/link/interface.h"

static nir_value *load_word(nir_builder *b, const interface_variable *input, nir_value *vertex, nir_io io)
{
    if (input->is_patch)
        return nir_load_patch_input(b, io);
    return input->is_per_vertex ? nir_load_vertex_input(b, vertex, io) : nir_load_input(b, io);
}

static nir_value *load_scalar(nir_builder *b, const pending_region *region, uint32_t position, nir_value *vertex,
                              unsigned bits)
{
    const interface_variable *input = region->owner;
    if (input->variable->mode == NIR_MODE_SYSTEM_VALUE)
        return nir_read_system_value(b, input->variable->location, position, bits);

    const interface_scalar *scalar = &input->scalars[position];
    nir_io io = scalar->io;
    if (scalar->source && scalar->source->constant) {
        region->stage->has_new_constants = true;
        return nir_imm(b, scalar->source->constant->instr->constant, bits);
    }
    if (scalar->source) {
        io.slot = scalar->source->io.slot;
        io.component = scalar->source->io.component;
    } else if (!input->variable->is_builtin && region->stage->stage != STAGE_VERTEX &&
               !link_inputs_are_open(region->stage)) {
        /* No output feeds it, as when the vertex stage is fixed function. */
        return nir_imm(b, 0, bits);
    }

    nir_value *low = load_word(b, input, vertex, io);
    io.component++;
    return bits == 64 ? nir_pack_64(b, low, load_word(b, input, vertex, io)) : low;
}

/* Packed scalars cannot be indexed, so a variable index selects among all that it could name. */
static nir_value *place_input(nir_builder *b, const pending_region *region, const pending_address *address,
                              unsigned bits)
{
    const interface_variable *input = region->owner;
    nir_value *value = NULL;
    pending_foreach_position (position, address, region->size) {
        if (input->scalars[position].is_wide != (bits == 64))
            continue;
        nir_value *candidate = load_scalar(b, region, position, address->selector, bits);
        if (value) {
            nir_value *is_named = nir_ieq(b, address->index, nir_imm_int(b, position - address->first));
            candidate = nir_select(b, is_named, candidate, value);
        }
        value = candidate;
    }
    return value ? value : nir_imm(b, 0, bits);
}

pending_address link_interface_address(link_stage *stage, nir_builder *b, const nir_value *deref)
{
    deref_path path = deref_path_of(&stage->linker->scratch, deref);
    pending_address address = {0};
    for (uint32_t i = 0; i < path.count; i++) {
        const nir_instr *step = path.items[i];
        if (i == 0 && interface_of_deref(stage, deref)->is_per_vertex)
            address.selector = step->sources[1];
        else if (step->op == NIR_OP_DEREF_FIELD)
            address.first += type_scalars_before_field(deref_parent_type(step), step->deref.field);
        else
            pending_address_add(b, &address, step, step->deref.type->scalar_count);
    }
    return address;
}

bool link_lower_input_load(link_stage *stage, nir_builder *b, nir_instr *load)
{
    interface_variable *input = interface_of_deref(stage, load->sources[0]);
    if (!input->region)
        input->region = pending_region_create(stage, input->type->scalar_count, place_input, input);
    pending_address address = link_interface_address(stage, b, load->sources[0]);
    unsigned bits = load->results->bits;
    if (bits == 1 || bits >= 32) {
        pending_replace_load(b, load, input->region, address, 1);
        return true;
    }

    const interface_scalar like = {.base = load->sources[0]->instr->deref.type->base};
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < load->result_count; i++, address.first++)
        components[i] = scalar_resize(b, &like, pending_load(b, input->region, &address), bits);
    nir_replace_instr(load, components);
    return true;
}

bool link_widen_interpolant(nir_instr *interpolation)
{
    nir_value *value = interpolation->sources[0];
    while (value->instr->op == NIR_OP_F2F)
        value = nir_resolve(value->instr->sources[0]);
    if (value->instr->op != NIR_OP_LOAD_PENDING || value->bits != 32)
        return false;
    interpolation->sources[0] = value;
    return true;
}

void link_note_live_inputs(link_stage *stage)
{
    array_foreach (item, &stage->inputs) {
        const pending_region *region = (*item)->region;
        for (uint32_t i = 0; region && i < region->size; i++)
            (*item)->scalars[i].is_live = region->is_read[i];
    }
}
