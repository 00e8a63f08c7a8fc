/* Notes what a linked shader reads, writes and needs, so that drivers need not walk it. */
#include "compiler/nir/nir_builder.h"

static void note_slot(uint8_t *components, uint64_t *slots, nir_io io)
{
    if (io.slot >= SHADER_MAX_SLOTS)
        return;
    components[io.slot] |= BIT(io.component);
    *slots |= BIT64(io.slot);
}

static bool has_handle(const nir_instr *instr)
{
    return instr->tex.present & BIT(NIR_TEX_MEMBER(handle));
}

static uint32_t units_of(const nir_instr *instr)
{
    if (has_handle(instr))
        return 0;
    return (uint32_t)(low_bits(CLAMP(instr->tex.unit_count, 1, 32)) << instr->tex.unit % 64);
}

static void note_storage(const nir_shader *shader, nir_usage *usage, const nir_instr *instr)
{
    const nir_value *buffer = instr->sources[0];
    if (nir_is_shared_memory(shader, buffer))
        return;
    bool is_known = nir_is_constant(buffer) && nir_constant_uint(buffer) < 32;
    uint32_t buffers = is_known ? BIT(nir_constant_uint(buffer)) : UINT32_MAX;
    usage->storage_buffers |= buffers;
    if (!nir_op_infos[instr->op].is_removable) {
        usage->written_storage_buffers |= buffers;
        usage->has_side_effects = true;
    }
}

static bool note_instr(nir_builder *b, nir_instr *instr, void *data)
{
    nir_usage *usage = data;
    usage->instr_count += instr->op != NIR_OP_CONSTANT;
    usage->uses_handles |= nir_has_tex_info(instr) && has_handle(instr);
    if (nir_op_infos[instr->op].reaches_storage)
        note_storage(b->shader, usage, instr);
    switch (instr->op) {
    case NIR_OP_LOAD_INPUT:
    case NIR_OP_LOAD_VERTEX_INPUT:
        note_slot(usage->inputs, &usage->input_slots, instr->io);
        break;
    case NIR_OP_LOAD_PATCH_INPUT:
        note_slot(usage->patch_inputs, &usage->patch_input_slots, instr->io);
        break;
    case NIR_OP_LOAD_PATCH_OUTPUT:
    case NIR_OP_STORE_PATCH_OUTPUT:
        note_slot(usage->patch_outputs, &usage->patch_output_slots, instr->io);
        break;
    case NIR_OP_STORE_OUTPUT:
    case NIR_OP_LOAD_VERTEX_OUTPUT:
    case NIR_OP_STORE_VERTEX_OUTPUT:
        note_slot(usage->outputs, &usage->output_slots, instr->io);
        break;
    case NIR_OP_LOAD_SYSTEM_VALUE:
        usage->system_values |= BIT(instr->io.slot);
        break;
    case NIR_OP_LOAD_CONSTANT:
        usage->constant_buffers |= (uint32_t)BIT64(instr->immediates[0] % 64);
        break;
    case NIR_OP_TEX:
        usage->texture_units |= units_of(instr);
        usage->fetched_texture_units |= instr->tex.op == NIR_TEX_FETCH ? units_of(instr) : 0;
        break;
    case NIR_OP_IMAGE_LOAD:
    case NIR_OP_IMAGE_QUERY:
        usage->image_units |= units_of(instr);
        break;
    case NIR_OP_IMAGE_STORE:
    case NIR_OP_IMAGE_ATOMIC:
        usage->image_units |= units_of(instr);
        usage->written_image_units |= units_of(instr);
        usage->writes_handles |= has_handle(instr);
        usage->has_side_effects = true;
        break;
    case NIR_OP_BALLOT:
    case NIR_OP_READ_FIRST_LANE:
    case NIR_OP_SHUFFLE:
    case NIR_OP_SUBGROUP_REDUCE:
    case NIR_OP_MATRIX_PRODUCT:
        usage->has_subgroup_ops = true;
        break;
    case NIR_OP_EMIT_VERTEX:
        usage->streams |= BIT(instr->immediates[0] % SHADER_MAX_STREAMS);
        break;
    case NIR_OP_DISCARD_IF:
    case NIR_OP_DEMOTE_IF:
        usage->discards = true;
        break;
    case NIR_OP_LOOP:
        usage->has_loops = true;
        break;
    case NIR_OP_IS_HELPER_INVOCATION:
        usage->system_values |= BIT(SYSTEM_HELPER_INVOCATION);
        break;
    case NIR_OP_CONTROL_BARRIER:
        usage->has_barriers = true;
        break;
    case NIR_OP_STORE_MEMORY:
        usage->has_side_effects = true;
        break;
    default:
        break;
    }
    return false;
}

void nir_gather_usage(nir_shader *shader)
{
    shader->usage = (nir_usage){0};
    nir_visit_instrs(shader, note_instr, &shader->usage);
}
