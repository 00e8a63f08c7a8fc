/* Turns outputs into locals, whose live scalars are stored at the shader's end, or before each vertex is emitted. */
#include "compiler/link/interface.h"

/* An access counts for its whole vector, and one with a variable index for its whole array. */
void link_note_output_access(link_stage *stage, const nir_instr *access)
{
    interface_variable *output = interface_of_deref(stage, access->sources[0]);
    const shader_type *type = output->type;
    uint64_t first = 0;
    deref_path path = deref_path_of(&stage->linker->scratch, access->sources[0]);
    for (uint32_t i = output->is_per_vertex; i < path.count && !type_is_vector(type); i++) {
        const nir_instr *step = path.items[i];
        if (step->op == NIR_OP_DEREF_FIELD)
            first += type_scalars_before_field(type, step->deref.field);
        else if (nir_is_constant(step->sources[1]))
            first += nir_constant_uint(step->sources[1]) * step->deref.type->scalar_count;
        else
            break;
        type = step->deref.type;
    }
    for (uint64_t i = first; i < MIN(first + type->scalar_count, output->type->scalar_count); i++) {
        if (access->op == NIR_OP_STORE_DEREF)
            output->scalars[i].is_written = true;
        else if (stage->stage == STAGE_TESS_CONTROL)
            output->scalars[i].is_read_back = true;
    }
}

static bool any_is_live(const interface_scalar *scalars, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (scalars[i].is_live)
            return true;
    }
    return false;
}

static void store_scalar(nir_builder *b, nir_value *value, const interface_scalar *scalar)
{
    nir_io io = scalar->io;
    if (value->bits != 64) {
        nir_store_output(b, scalar_resize(b, scalar, value, 32), io);
        return;
    }
    nir_store_output(b, nir_unpack_64_low(b, value), io);
    io.component++;
    nir_store_output(b, nir_unpack_64_high(b, value), io);
}

static void store_live_scalars(nir_builder *b, nir_value *deref, const interface_scalar *scalars)
{
    const shader_type *type = link_value_type(deref->instr->deref.type);
    if (type->columns == 1) {
        nir_value *components[4];
        nir_load_deref(b, deref, components);
        for (unsigned i = 0; i < type->rows; i++) {
            if (scalars[i].is_live)
                store_scalar(b, components[i], &scalars[i]);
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

static void store_outputs(nir_builder *b, const output_lowering *lowering, unsigned stream)
{
    for (uint32_t i = 0; i < lowering->stage->outputs.count; i++) {
        const interface_variable *output = lowering->stage->outputs.items[i];
        if (output->scalars->stream != stream || !any_is_live(output->scalars, output->type->scalar_count))
            continue;
        b->exact = output->variable->invariant;
        b->precision = output->variable->precision;
        store_live_scalars(b, nir_deref_variable(b, lowering->variables[i]), output->scalars);
    }
}

static bool store_before_emit(nir_builder *b, nir_instr *instr, void *data)
{
    const output_lowering *lowering = data;
    if (instr->op != NIR_OP_EMIT_VERTEX && instr->op != NIR_OP_END_PRIMITIVE)
        return false;
    /* GLSL 4.60, 8.13. */
    unsigned stream = instr->immediates[0];
    if (stream >= SHADER_MAX_STREAMS)
        link_error(lowering->stage->linker, "the geometry shader uses stream %d, but there are %d", (int)stream,
                   SHADER_MAX_STREAMS);
    if (stream && b->shader->layout.output_primitive != PRIMITIVE_POINTS)
        link_error(lowering->stage->linker, "the geometry shader uses stream %u, so it must emit points", stream);
    if (instr->op == NIR_OP_EMIT_VERTEX)
        store_outputs(b, lowering, stream);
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
            nir_value *held = nir_load_system_value(b, SYSTEM_TARGET_COLOR, 4 * target + io.component);
            components[i] = scalar_resize(b, &output->scalars[first + i], held, type_bits(vector));
        }
        nir_value *place = nir_deref_variable(b, variable);
        if (vector != output->type)
            place = nir_deref_element(b, place, nir_imm_int(b, first / vector->rows));
        nir_store_deref(b, place, components);
    }
}

void link_lower_outputs(link_stage *stage, nir_shader *shader)
{
    if (stage->stage == STAGE_TESS_CONTROL) {
        link_lower_control_outputs(stage, shader);
        return;
    }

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
        store_outputs(&b, &lowering, 0);
    }
}
