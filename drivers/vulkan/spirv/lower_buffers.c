/* Fits the accesses of buffers to what is bound, and to arrays of words. */
#include "compiler/nir/nir_portable.h"
#include "drivers/vulkan/spirv/lower.h"

void vk_replace_with_zeros(nir_builder *b, nir_instr *instr)
{
    nir_value *zeros[NIR_MAX_COMPONENTS];
    for (uint32_t i = 0; i < instr->result_count; i++)
        zeros[i] = nir_imm(b, 0, instr->results[i].bits);
    nir_replace_instr(instr, zeros);
}

static bool is_unbound(const nir_shader *shader, const vk_shader_key *key, const nir_instr *instr)
{
    if (instr->op == NIR_OP_LOAD_CONSTANT) {
        uint32_t buffer = instr->immediates[0];
        return buffer != 0 && buffer != VK_PUSH_CONSTANT_BUFFER && !(key->constant_buffers & BIT(buffer));
    }
    if (!nir_op_infos[instr->op].reaches_storage || nir_is_shared_memory(shader, instr->sources[0]))
        return false;
    uint64_t buffer = nir_constant_uint(instr->sources[0]);
    return buffer >= PIPE_MAX_STORAGE_BUFFERS || !(key->storage_buffers & BIT(buffer));
}

static bool drop_unbound_access(nir_builder *b, nir_instr *instr, void *data)
{
    const vk_lowering *lowering = data;
    if (!is_unbound(b->shader, lowering->key, instr))
        return false;
    vk_replace_with_zeros(b, instr);
    return true;
}

static bool skip_skew(nir_builder *b, nir_instr *instr, void *data)
{
    const vk_lowering *lowering = data;
    if (!nir_op_infos[instr->op].reaches_storage || nir_is_shared_memory(b->shader, instr->sources[0]))
        return false;
    uint32_t bytes = lowering->key->storage_skews[nir_constant_uint(instr->sources[0])] * sizeof(uint32_t);
    if (!bytes)
        return false;
    nir_value *skew = nir_imm_int(b, bytes);
    if (instr->op == NIR_OP_STORAGE_SIZE) {
        nir_value *size = nir_isub(b, nir_storage_size(b, instr->sources[0]), skew);
        nir_replace_instr(instr, &size);
    } else {
        /* An offset that is out of range must not wrap around into it. */
        nir_value *offset = nir_umin(b, instr->sources[1], nir_imm(b, UINT32_MAX - bytes, 32));
        instr->sources[1] = nir_iadd(b, offset, skew);
    }
    return true;
}

void vk_lower_buffers(nir_shader *shader, vk_lowering *lowering)
{
    nir_visit_instrs(shader, drop_unbound_access, lowering);
    nir_lower_memory_to_words(shader);
    nir_visit_instrs(shader, skip_skew, lowering);
}
