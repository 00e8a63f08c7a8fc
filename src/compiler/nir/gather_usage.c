/* Notes what a linked shader reads, writes and needs, so that drivers need not walk it. */
#include "compiler/nir/nir_builder.h"

static void note_slot(uint8_t *components, uint64_t *slots, nir_io io)
{
    components[io.slot] |= BIT(io.component);
    *slots |= BIT64(io.slot);
}

static void note_storage(const nir_shader *shader, nir_usage *usage, const nir_instr *instr)
{
    const nir_value *buffer = instr->sources[0];
    if (nir_is_shared_memory(shader, buffer))
        return;
    bool is_known = nir_is_constant(buffer) && nir_constant_uint(buffer) < 32;
    usage->storage_buffers |= is_known ? BIT(nir_constant_uint(buffer)) : UINT32_MAX;
    usage->has_side_effects |= !nir_op_infos[instr->op].is_removable;
}

static bool note_instr(nir_builder *b, nir_instr *instr, void *data)
{
    nir_usage *usage = data;
    usage->instr_count += instr->op != NIR_OP_CONSTANT;
    switch (instr->op) {
    case NIR_OP_LOAD_INPUT:
    case NIR_OP_LOAD_VERTEX_INPUT:
        note_slot(usage->inputs, &usage->input_slots, instr->io);
        break;
    case NIR_OP_STORE_OUTPUT:
        note_slot(usage->outputs, &usage->output_slots, instr->io);
        break;
    case NIR_OP_LOAD_SYSTEM_VALUE:
        usage->system_values |= BIT(instr->io.slot);
        break;
    case NIR_OP_LOAD_CONSTANT:
        usage->constant_buffers |= (uint32_t)BIT64(instr->immediates[0] % 64);
        break;
    case NIR_OP_TEX:
        usage->texture_units |= (uint32_t)BIT64(instr->tex.unit % 64);
        usage->has_derivatives |= b->shader->stage == STAGE_FRAGMENT &&
                                  (instr->tex.op == NIR_TEX_SAMPLE || instr->tex.op == NIR_TEX_QUERY_LOD);
        break;
    case NIR_OP_DDX:
    case NIR_OP_DDY:
    case NIR_OP_DDX_COARSE:
    case NIR_OP_DDY_COARSE:
        usage->has_derivatives = true;
        break;
    case NIR_OP_DISCARD_IF:
        usage->discards = true;
        break;
    case NIR_OP_LOOP:
        usage->has_loops = true;
        break;
    case NIR_OP_LOAD_STORAGE:
    case NIR_OP_STORE_STORAGE:
    case NIR_OP_STORAGE_ATOMIC:
    case NIR_OP_STORAGE_SIZE:
        note_storage(b->shader, usage, instr);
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
