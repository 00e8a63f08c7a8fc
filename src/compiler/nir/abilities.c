#include "compiler/nir/nir_abilities.h"

bool nir_lower_to_abilities(nir_shader *shader, const nir_abilities *abilities)
{
    bool changed = nir_lower_precision(shader, abilities);
    return (!abilities->native_integers && nir_lower_int_to_float(shader)) || changed;
}

bool nir_source_is_address(const nir_instr *instr, uint32_t source)
{
    if (instr->op == NIR_OP_TEX)
        return nir_tex_member(instr, source) == NIR_TEX_MEMBER(unit_offset);
    return source == 0 && (instr->op == NIR_OP_LOAD_CONSTANT || instr->op == NIR_OP_LOAD_VERTEX_INPUT ||
                           instr->op == NIR_OP_LOAD_SCRATCH || instr->op == NIR_OP_STORE_SCRATCH);
}

static bool is_integer(nir_operand operand)
{
    return operand.kind == NIR_OPERAND_SIGNED || operand.kind == NIR_OPERAND_UNSIGNED;
}

/* f2i loads the address register, and a comparison sets the condition that a branch or a select tests. */
static bool needs_integers(const nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const nir_value *source = nir_resolve(instr->sources[i]);
        bool is_condition = i < info->source_count && info->sources[i].kind == NIR_OPERAND_BOOL;
        if ((source->bits == 1 && !is_condition) ||
            (source->instr->op == NIR_OP_F2I && !nir_source_is_address(instr, i)))
            return true;
    }
    if (!info->is_alu || instr->op == NIR_OP_SELECT)
        return false;
    if (instr->op == NIR_OP_I2F)
        return nir_resolve(instr->sources[0])->instr->op != NIR_OP_LOAD_SYSTEM_VALUE;
    nir_operand source = info->sources[0];
    return source.kind == NIR_OPERAND_ANY || is_integer(source) ||
           (is_integer(info->result) && instr->op != NIR_OP_F2I);
}

static bool allows_16_bits(const nir_instr *instr, nir_operand operand, const nir_abilities *abilities)
{
    if (instr->op == NIR_OP_LOAD_CONSTANT)
        return abilities->constant_buffers_16bit;
    if (nir_op_infos[instr->op].is_convergent && operand.kind == NIR_OPERAND_FLOAT)
        return abilities->fp16_derivatives;
    /* Packed uniforms are widened even where nothing is computed in 16 bits. */
    if (instr->op == NIR_OP_F2F && nir_resolve(instr->sources[0])->instr->op == NIR_OP_LOAD_CONSTANT &&
        instr->results->bits == 32)
        return true;
    if (operand.kind == NIR_OPERAND_ANY)
        return abilities->fp16 || abilities->int16;
    return is_integer(operand) ? abilities->int16 : abilities->fp16;
}

static bool is_beyond(const nir_instr *instr, const nir_abilities *abilities)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    if (instr->op == NIR_OP_CONSTANT)
        return false;
    if (!abilities->native_integers && needs_integers(instr))
        return true;
    for (uint32_t i = 0; i < info->source_count; i++) {
        if (instr->sources[i]->bits == 16 && !allows_16_bits(instr, info->sources[i], abilities))
            return true;
    }
    return instr->result_count && instr->results->bits == 16 && !allows_16_bits(instr, info->result, abilities);
}

static const nir_instr *find_in_block(const nir_block *block, const nir_abilities *abilities)
{
    nir_foreach_instr (instr, block) {
        const nir_instr *found = is_beyond(instr, abilities) ? instr : NULL;
        if (!found && (instr->op == NIR_OP_IF || instr->op == NIR_OP_LOOP))
            found = find_in_block(instr->op == NIR_OP_IF ? instr->then_block : instr->body, abilities);
        if (!found && instr->op == NIR_OP_IF)
            found = find_in_block(instr->else_block, abilities);
        if (found)
            return found;
    }
    return NULL;
}

const nir_instr *nir_find_beyond_abilities(const nir_shader *shader, const nir_abilities *abilities)
{
    return find_in_block(shader->entry->body, abilities);
}
