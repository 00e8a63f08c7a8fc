/* Turns the reads of inputs, and the writes of outputs, into loads and stores by slot and component. */
#include "compiler/link/linker.h"

static uint32_t field_first_scalar(const shader_type *type, uint32_t field)
{
    uint32_t first = 0;
    for (uint32_t i = 0; i < field; i++)
        first += type->fields[i].type->scalar_count;
    return first;
}

static nir_value *load_component(nir_builder *b, const interface_variable *input, nir_value *vertex, nir_io io)
{
    return input->is_per_vertex ? nir_load_vertex_input(b, vertex, io) : nir_load_input(b, io);
}

static nir_value *load_scalar(nir_builder *b, const pending_region *region, uint32_t position, nir_value *vertex,
                              unsigned bits)
{
    const interface_variable *input = region->owner;
    nir_io io = input->scalars[position].io;
    if (input->variable->mode == NIR_MODE_SYSTEM_VALUE)
        return nir_load_system_value(b, input->variable->location, position);

    if (input->source) {
        const interface_scalar *source = &input->source->scalars[position];
        if (source->constant) {
            region->stage->has_new_constants = true;
            return nir_imm(b, source->constant->instr->constant, bits);
        }
        io.slot = source->io.slot;
        io.component = source->io.component;
    } else if (!input->variable->is_builtin && region->stage->stage != STAGE_VERTEX) {
        /* A fixed-function vertex stage has no output that could feed it. */
        return nir_imm(b, 0, bits);
    }

    nir_value *low = load_component(b, input, vertex, io);
    io.component++;
    return bits == 64 ? nir_pack_64(b, low, load_component(b, input, vertex, io)) : low;
}

/* Slots cannot be indexed, so a variable index selects among all that it could name. */
static nir_value *place_input(nir_builder *b, const pending_region *region, const pending_address *address,
                              unsigned bits)
{
    nir_value *value = NULL;
    pending_foreach_position (position, address, region->size) {
        nir_value *candidate = load_scalar(b, region, position, address->selector, bits);
        if (value) {
            nir_value *is_named = nir_ieq(b, address->index, nir_imm_int(b, position - address->first));
            candidate = nir_select(b, is_named, candidate, value);
        }
        value = candidate;
    }
    return value ? value : nir_imm(b, 0, bits);
}

bool link_lower_input_load(link_stage *stage, nir_builder *b, nir_instr *load)
{
    interface_variable *input = stage->roles[load->sources[0]->instr->deref.variable->index].interface;
    if (!input->region)
        input->region = pending_region_create(stage, input->type->scalar_count, place_input, input);

    deref_path path = deref_path_of(&stage->linker->scratch, load->sources[0]);
    pending_address address = {0};
    for (uint32_t i = 0; i < path.count; i++) {
        const nir_instr *step = path.items[i];
        if (i == 0 && input->is_per_vertex)
            address.selector = step->sources[1];
        else if (step->op == NIR_OP_DEREF_FIELD)
            address.first += field_first_scalar(deref_parent_type(step), step->deref.field);
        else
            pending_address_add(b, &address, step, step->deref.type->scalar_count);
    }
    pending_replace_load(b, load, input->region, address, 1);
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

/* A write counts for its whole vector, and one with a variable index for its whole array. */
void link_note_output_store(link_stage *stage, const nir_instr *store)
{
    const nir_variable *variable = store->sources[0]->instr->deref.variable;
    if (variable->mode != NIR_MODE_OUTPUT)
        return;

    interface_variable *output = stage->roles[variable->index].interface;
    const shader_type *type = output->type;
    uint64_t first = 0;
    deref_path path = deref_path_of(&stage->linker->scratch, store->sources[0]);
    for (uint32_t i = 0; i < path.count && !type_is_vector(type); i++) {
        const nir_instr *step = path.items[i];
        if (step->op == NIR_OP_DEREF_FIELD)
            first += field_first_scalar(type, step->deref.field);
        else if (nir_is_constant(step->sources[1]))
            first += nir_constant_uint(step->sources[1]) * step->deref.type->scalar_count;
        else
            break;
        type = step->deref.type;
    }
    for (uint64_t i = first; i < MIN(first + type->scalar_count, output->type->scalar_count); i++)
        output->scalars[i].is_written = true;
}

static bool any_is_live(const interface_scalar *scalars, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (scalars[i].is_live)
            return true;
    }
    return false;
}

static void store_scalar(nir_builder *b, nir_value *value, nir_io io)
{
    if (value->bits != 64) {
        nir_store_output(b, value, io);
        return;
    }
    nir_store_output(b, nir_unpack_64_low(b, value), io);
    io.component++;
    nir_store_output(b, nir_unpack_64_high(b, value), io);
}

static void store_live_scalars(nir_builder *b, nir_value *deref, const interface_scalar *scalars)
{
    const shader_type *type = deref->instr->deref.type;
    if (type->columns == 1) {
        nir_value *components[4];
        nir_load_deref(b, deref, components);
        for (unsigned i = 0; i < type->rows; i++) {
            if (scalars[i].is_live)
                store_scalar(b, components[i], scalars[i].io);
        }
        return;
    }

    uint32_t part_count = type_is_matrix(type) ? type->columns : type->length;
    for (uint32_t i = 0; i < part_count; i++) {
        uint32_t count = type_has_fields(type) ? type->fields[i].type->scalar_count : type->scalar_count / part_count;
        if (any_is_live(scalars, count)) {
            nir_value *part =
                type_has_fields(type) ? nir_deref_field(b, deref, i) : nir_deref_element(b, deref, nir_imm_int(b, i));
            store_live_scalars(b, part, scalars);
        }
        scalars += count;
    }
}

typedef struct output_lowering {
    const link_stage *stage;
    /* The shader's own variable for each of the stage's outputs. */
    nir_variable **variables;
} output_lowering;

static void store_outputs(nir_builder *b, const output_lowering *lowering)
{
    for (uint32_t i = 0; i < lowering->stage->outputs.count; i++) {
        const interface_variable *output = lowering->stage->outputs.items[i];
        if (!any_is_live(output->scalars, output->type->scalar_count))
            continue;
        b->exact = output->variable->invariant;
        b->precision = output->variable->precision;
        store_live_scalars(b, nir_deref_variable(b, lowering->variables[i]), output->scalars);
    }
}

static bool store_before_emit(nir_builder *b, nir_instr *instr, void *lowering)
{
    if (instr->op != NIR_OP_EMIT_VERTEX)
        return false;
    store_outputs(b, lowering);
    return true;
}

/* Gives an `inout` output, a vector or an array of them, what the framebuffer holds. */
static void fetch_output(nir_builder *b, const interface_variable *output, nir_variable *variable)
{
    const shader_type *vector = type_without_arrays(output->type);
    for (uint32_t first = 0; first < output->type->scalar_count; first += vector->rows) {
        nir_value *components[4];
        for (unsigned i = 0; i < vector->rows; i++) {
            nir_io io = output->scalars[first + i].io;
            unsigned target = io.slot >= FRAGMENT_RESULT_DATA0 ? io.slot - FRAGMENT_RESULT_DATA0 : 0;
            components[i] = nir_load_system_value(b, SYSTEM_TARGET_COLOR, 4 * target + io.component);
        }
        nir_value *place = nir_deref_variable(b, variable);
        if (vector != output->type)
            place = nir_deref_element(b, place, nir_imm_int(b, first / vector->rows));
        nir_store_deref(b, place, components);
    }
}

void link_lower_outputs(link_stage *stage, nir_shader *shader)
{
    output_lowering lowering = {
        .stage = stage,
        .variables = ARENA_NEW_ARRAY(&stage->linker->scratch, nir_variable *, stage->outputs.count),
    };
    uint32_t count = 0;
    nir_foreach_variable (variable, &shader->variables) {
        if (variable->mode != NIR_MODE_OUTPUT)
            continue;
        variable->mode = NIR_MODE_LOCAL;
        list_remove(&variable->link);
        list_append(&shader->entry->locals, &variable->link);
        if (variable->is_fetched) {
            nir_builder start = nir_builder_at_start(shader, shader->entry);
            fetch_output(&start, stage->outputs.items[count], variable);
        }
        lowering.variables[count++] = variable;
    }

    if (stage->stage == STAGE_GEOMETRY) {
        nir_visit_instrs(shader, store_before_emit, &lowering);
    } else {
        nir_builder b = nir_builder_at_end(shader, shader->entry);
        store_outputs(&b, &lowering);
    }
}
