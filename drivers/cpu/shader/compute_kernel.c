/* Runs eight consecutive invocations of one workgroup. A barrier stays as it is: the JIT suspends the kernel there. */
#include "drivers/cpu/shader/kernel.h"

static nir_value *local_id(nir_builder *b, nir_value *invocation, unsigned axis)
{
    const uint32_t *size = b->shader->layout.local_size;
    uint32_t stride = 1;
    for (unsigned earlier = 0; earlier < axis; earlier++)
        stride *= size[earlier];
    nir_value *steps = nir_udiv(b, invocation, nir_imm_int(b, stride));
    return nir_urem(b, steps, nir_imm_int(b, size[axis]));
}

static bool lower_system_value(nir_builder *b, nir_instr *instr, void *invocation)
{
    if (instr->op != NIR_OP_LOAD_SYSTEM_VALUE)
        return false;

    unsigned axis = instr->io.component;
    nir_value *value;
    if (instr->io.slot == SYSTEM_LOCAL_INVOCATION_ID) {
        value = local_id(b, invocation, axis);
    } else {
        size_t member = instr->io.slot == SYSTEM_WORKGROUP_ID ? offsetof(compute_work, group)
                                                              : offsetof(compute_work, group_counts);
        value = emit_member(b, nir_kernel_argument(b, KERNEL_WORK), member + axis * sizeof(uint32_t));
    }
    nir_replace_instr(instr, &value);
    return true;
}

nir_shader *build_compute_kernel(arena *pool, const kernel_source *source, const sampler_key *samplers)
{
    kernel_builder *kernel = ARENA_NEW(pool, kernel_builder);
    nir_builder *b = &kernel->b;
    kernel_begin(kernel, pool, source, samplers);

    nir_value *first = EMIT_WORK_MEMBER(b, compute_work, first_invocation);
    nir_value *invocation = nir_iadd(b, first, nir_lane_index(b));
    uint32_t count = workgroup_size(source->nir);
    nir_instr *branch = count % JIT_LANES ? nir_push_if(b, nir_ult(b, invocation, nir_imm_int(b, count))) : NULL;
    kernel_place_body(kernel);
    if (branch)
        nir_pop_if(b, branch);

    kernel_lower_body(kernel, lower_system_value, invocation);
    return kernel_finish(kernel);
}
