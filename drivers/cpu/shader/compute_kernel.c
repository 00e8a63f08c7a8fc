/*
 * Runs a workgroup's invocations, eight consecutive ones at a time. A kernel with barriers runs one such vector, and
 * the JIT suspends it at each barrier. Any other loops over them all.
 */
#include "drivers/cpu/shader/kernel.h"

/* `first` is the first lane's invocation. What is equal in all lanes is kept so, which storage.c can then exploit. */
static nir_value *local_id(nir_builder *b, nir_value *first, unsigned axis)
{
    const uint32_t *size = b->shader->layout.local_size;
    uint32_t stride = 1;
    for (unsigned earlier = 0; earlier < axis; earlier++)
        stride *= size[earlier];
    if (size[axis] == 1)
        return nir_imm_int(b, 0);

    bool is_outermost = stride * size[axis] == workgroup_size(b->shader);
    bool is_in_one_row = axis == 0 ? size[0] % JIT_LANES == 0 : stride % JIT_LANES == 0;
    nir_value *lane = nir_lane_index(b);
    nir_value *id = is_in_one_row ? first : nir_iadd(b, first, lane);
    id = is_power_of_two(stride) ? emit_ushr_imm(b, id, floor_log2(stride)) : nir_udiv(b, id, nir_imm_int(b, stride));
    if (!is_outermost)
        id = is_power_of_two(size[axis]) ? emit_iand_imm(b, id, size[axis] - 1)
                                         : nir_urem(b, id, nir_imm_int(b, size[axis]));
    return is_in_one_row && axis == 0 ? nir_iadd(b, id, lane) : id;
}

static nir_value *system_value_of(nir_builder *b, nir_value *first, nir_io io)
{
    nir_value *work = nir_kernel_argument(b, KERNEL_WORK);
    switch (io.slot) {
    case SYSTEM_LOCAL_INVOCATION_ID:
        return local_id(b, first, io.component);
    case SYSTEM_SUBGROUP_ID:
        return emit_ushr_imm(b, first, floor_log2(JIT_LANES));
    case SYSTEM_WORKGROUP_ID:
        return emit_member(b, work, offsetof(compute_work, group) + io.component * sizeof(uint32_t));
    case SYSTEM_WORKGROUP_COUNT:
        return emit_member(b, work, offsetof(compute_work, group_counts) + io.component * sizeof(uint32_t));
    default:
        arena_fail("a compute shader has no such system value");
    }
}

static bool lower_compute_instr(nir_builder *b, nir_instr *instr, void *first)
{
    if (instr->op == NIR_OP_CONTROL_BARRIER && !suspends_at_barriers(b->shader)) {
        nir_instr_remove(instr);
        return true;
    }
    if (instr->op != NIR_OP_LOAD_SYSTEM_VALUE)
        return false;
    nir_value *value = system_value_of(b, first, instr->io);
    nir_replace_instr(instr, &value);
    return true;
}

nir_shader *build_compute_kernel(arena *pool, const kernel_source *source, const sampler_key *samplers)
{
    kernel_builder *kernel = ARENA_NEW(pool, kernel_builder);
    nir_builder *b = &kernel->b;
    kernel_begin(kernel, pool, source, samplers);

    nir_value *count = nir_imm_int(b, workgroup_size(source->nir));
    nir_instr *loop = suspends_at_barriers(source->nir) ? NULL : emit_begin_count(b, nir_imm_int(b, 0));
    nir_value *first =
        loop ? &loop->parameters[0] : emit_imul_imm(b, EMIT_WORK_MEMBER(b, compute_work, vector), JIT_LANES);
    nir_instr *branch = NULL;
    if (workgroup_size(source->nir) % JIT_LANES)
        branch = nir_push_if(b, nir_ult(b, nir_iadd(b, first, nir_lane_index(b)), count));
    kernel_place_body(kernel);
    if (branch)
        nir_pop_if(b, branch);
    if (loop)
        emit_end_count(b, loop, JIT_LANES, count);

    kernel_lower_body(kernel, lower_compute_instr, first);
    return kernel_finish(kernel);
}
