/* Emits what involves other invocations: derivatives, subgroup operations and barriers. And the clock. */
#include "drivers/vulkan/spirv/emitter.h"

static void emit_derivative(spv_emitter *e, const nir_instr *instr, SpvOp op)
{
    spv_capability(&e->module, SpvCapabilityDerivativeControl);
    spv_id value = spv_get(e, instr->sources[0], KIND_FLOAT);
    spv_set(e, instr->results, KIND_FLOAT,
            spv_compute(&e->module, op, spv_vector_type(e, KIND_FLOAT, 1), WORDS(value)));
}

spv_id spv_load_subgroup_value(spv_emitter *e, SpvBuiltIn builtin)
{
    spv_capability(&e->module, SpvCapabilityGroupNonUniform);
    spv_id variable = spv_builtin(e, SpvStorageClassInput, builtin, spv_vector_type(e, KIND_UINT, 1));
    return spv_load_part(e, SpvStorageClassInput, KIND_UINT, WORDS(variable));
}

static spv_id with_constant(spv_emitter *e, SpvOp op, spv_id word, uint32_t constant)
{
    spv_id type = spv_vector_type(e, KIND_UINT, 1);
    return spv_compute(&e->module, op, type, WORDS(word, spv_uint(e, constant)));
}

/* Whether the device's subgroup holds several of GL's. */
static bool is_split(const spv_emitter *e)
{
    return vk_device_subgroup_size(&e->features->subgroups, e->shader) > e->features->subgroups.size;
}

/* Where the invocation's subgroup starts in the device's. */
static spv_id first_lane(spv_emitter *e)
{
    spv_id lane = spv_load_subgroup_value(e, SpvBuiltInSubgroupLocalInvocationId);
    return with_constant(e, SpvOpBitwiseAnd, lane, -e->features->subgroups.size);
}

static spv_id own_part_of_ballot(spv_emitter *e, spv_id words)
{
    spv_module *m = &e->module;
    spv_id type = spv_vector_type(e, KIND_UINT, 1);
    spv_id first = first_lane(e);
    spv_id index = with_constant(e, SpvOpUDiv, first, WORD_BITS);
    spv_id shift = with_constant(e, SpvOpUMod, first, WORD_BITS);
    spv_id word = spv_compute(m, SpvOpVectorExtractDynamic, type, WORDS(words, index));
    word = spv_compute(m, SpvOpShiftRightLogical, type, WORDS(word, shift));
    return with_constant(e, SpvOpBitwiseAnd, word, (uint32_t)low_bits(e->features->subgroups.size));
}

static void emit_ballot(spv_emitter *e, const nir_instr *instr)
{
    spv_capability(&e->module, SpvCapabilityGroupNonUniformBallot);
    spv_id words = spv_compute(&e->module, SpvOpGroupNonUniformBallot, spv_vector_type(e, KIND_UINT, 4),
                               WORDS(spv_uint(e, SpvScopeSubgroup), spv_get(e, instr->sources[0], KIND_UINT)));
    if (is_split(e))
        spv_set(e, instr->results, KIND_UINT, own_part_of_ballot(e, words));
    else
        spv_set_results(e, instr, KIND_UINT, words, 4);
}

static void emit_read_of_lane(spv_emitter *e, const nir_instr *instr)
{
    spv_module *m = &e->module;
    spv_id type = spv_vector_type(e, KIND_UINT, 1);
    spv_id scope = spv_uint(e, SpvScopeSubgroup);
    spv_id value = spv_get(e, instr->sources[0], KIND_UINT);
    if (instr->op == NIR_OP_READ_FIRST_LANE) {
        spv_capability(m, SpvCapabilityGroupNonUniformBallot);
        value = spv_compute(m, SpvOpGroupNonUniformBroadcastFirst, type, WORDS(scope, value));
    } else {
        spv_capability(m, SpvCapabilityGroupNonUniformShuffle);
        spv_id lane = spv_get(e, instr->sources[1], KIND_UINT);
        lane = with_constant(e, SpvOpBitwiseAnd, lane, e->features->subgroups.size - 1);
        if (is_split(e))
            lane = spv_compute(m, SpvOpBitwiseOr, type, WORDS(lane, first_lane(e)));
        value = spv_compute(m, SpvOpGroupNonUniformShuffle, type, WORDS(scope, value, lane));
    }
    spv_set(e, instr->results, KIND_UINT, value);
}

/* Lowering has left only the clusters that the device has. */
static void emit_reduction(spv_emitter *e, const nir_instr *instr)
{
    static const SpvOp opcodes[NIR_OP_COUNT] = {
        [NIR_OP_FADD] = SpvOpGroupNonUniformFAdd,       [NIR_OP_IADD] = SpvOpGroupNonUniformIAdd,
        [NIR_OP_FMUL] = SpvOpGroupNonUniformFMul,       [NIR_OP_IMUL] = SpvOpGroupNonUniformIMul,
        [NIR_OP_FMIN] = SpvOpGroupNonUniformFMin,       [NIR_OP_FMAX] = SpvOpGroupNonUniformFMax,
        [NIR_OP_IMIN] = SpvOpGroupNonUniformSMin,       [NIR_OP_IMAX] = SpvOpGroupNonUniformSMax,
        [NIR_OP_UMIN] = SpvOpGroupNonUniformUMin,       [NIR_OP_UMAX] = SpvOpGroupNonUniformUMax,
        [NIR_OP_IAND] = SpvOpGroupNonUniformBitwiseAnd, [NIR_OP_IOR] = SpvOpGroupNonUniformBitwiseOr,
        [NIR_OP_IXOR] = SpvOpGroupNonUniformBitwiseXor,
    };
    static const SpvGroupOperation scans[] = {
        [NIR_SCAN_ALL] = SpvGroupOperationReduce,
        [NIR_SCAN_INCLUSIVE] = SpvGroupOperationInclusiveScan,
        [NIR_SCAN_EXCLUSIVE] = SpvGroupOperationExclusiveScan,
    };
    nir_op op = instr->immediates[0];
    spv_kind kind = nir_op_infos[op].result.kind == NIR_OPERAND_FLOAT ? KIND_FLOAT : KIND_UINT;
    spv_capability(&e->module, SpvCapabilityGroupNonUniformArithmetic);
    spv_id value = spv_get(e, instr->sources[0], kind);
    spv_id type = spv_scalar_type(e, kind, instr->results->bits);
    spv_id scope = spv_uint(e, SpvScopeSubgroup);
    uint32_t cluster_size = instr->immediates[2];
    if (cluster_size) {
        spv_capability(&e->module, SpvCapabilityGroupNonUniformClustered);
        value = spv_compute(&e->module, opcodes[op], type,
                            WORDS(scope, SpvGroupOperationClusteredReduce, value, spv_uint(e, cluster_size)));
    } else {
        value = spv_compute(&e->module, opcodes[op], type, WORDS(scope, scans[instr->immediates[1]], value));
    }
    spv_set(e, instr->results, kind, value);
}

spv_id spv_barrier_semantics(spv_emitter *e, uint32_t memory)
{
    uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | memory;
    if (spv_has_vulkan_memory_model(e))
        semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    return spv_uint(e, semantics);
}

static spv_id all_memory_semantics(spv_emitter *e)
{
    uint32_t memory = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if (e->shader->stage == STAGE_COMPUTE)
        memory |= SpvMemorySemanticsWorkgroupMemoryMask;
    return spv_barrier_semantics(e, memory);
}

/* In a control shader the barrier itself makes outputs visible. */
static void emit_control_barrier(spv_emitter *e)
{
    spv_id workgroup = spv_uint(e, SpvScopeWorkgroup);
    bool is_compute = e->shader->stage == STAGE_COMPUTE;
    spv_id scope = is_compute ? workgroup : spv_uint(e, SpvScopeInvocation);
    spv_id semantics = is_compute ? all_memory_semantics(e) : spv_uint(e, SpvMemorySemanticsMaskNone);
    spv_do(&e->module, SpvOpControlBarrier, WORDS(workgroup, scope, semantics));
}

/* An invocation that is alone in its subgroup has none to wait for. */
static void emit_memory_barrier(spv_emitter *e, bool waits_for_subgroup)
{
    spv_id device = spv_uint(e, SpvScopeDevice);
    if (waits_for_subgroup && e->features->subgroups.stages & BIT(e->shader->stage))
        spv_do(&e->module, SpvOpControlBarrier, WORDS(spv_uint(e, SpvScopeSubgroup), device, all_memory_semantics(e)));
    else
        spv_do(&e->module, SpvOpMemoryBarrier, WORDS(device, all_memory_semantics(e)));
}

static void emit_clock(spv_emitter *e, const nir_instr *instr)
{
    if (!e->features->clock)
        arena_fail("the device has no clock");
    spv_extension(&e->module, "SPV_KHR_shader_clock", SpvCapabilityShaderClockKHR);
    spv_id time = spv_compute(&e->module, SpvOpReadClockKHR, spv_vector_type(e, KIND_UINT, 2),
                              WORDS(spv_uint(e, SpvScopeSubgroup)));
    spv_set_results(e, instr, KIND_UINT, time, 2);
}

static void emit_helper_query(spv_emitter *e, const nir_instr *instr)
{
    spv_extension(&e->module, "SPV_EXT_demote_to_helper_invocation", SpvCapabilityDemoteToHelperInvocation);
    spv_id type = spv_scalar_type(e, KIND_UINT, 1);
    spv_set(e, instr->results, KIND_UINT, spv_compute(&e->module, SpvOpIsHelperInvocationEXT, type, NO_WORDS));
}

bool spv_emit_invocation_op(spv_emitter *e, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_DDX:
        emit_derivative(e, instr, SpvOpDPdxFine);
        return true;
    case NIR_OP_DDY:
        emit_derivative(e, instr, SpvOpDPdyFine);
        return true;
    case NIR_OP_DDX_COARSE:
        emit_derivative(e, instr, SpvOpDPdxCoarse);
        return true;
    case NIR_OP_DDY_COARSE:
        emit_derivative(e, instr, SpvOpDPdyCoarse);
        return true;
    case NIR_OP_BALLOT:
        emit_ballot(e, instr);
        return true;
    case NIR_OP_READ_FIRST_LANE:
    case NIR_OP_SHUFFLE:
        emit_read_of_lane(e, instr);
        return true;
    case NIR_OP_SUBGROUP_REDUCE:
        emit_reduction(e, instr);
        return true;
    case NIR_OP_MATRIX_PRODUCT:
        spv_emit_matrix_product(e, instr);
        return true;
    case NIR_OP_CONTROL_BARRIER:
        emit_control_barrier(e);
        return true;
    case NIR_OP_MEMORY_BARRIER:
    case NIR_OP_SUBGROUP_BARRIER:
        emit_memory_barrier(e, instr->op == NIR_OP_SUBGROUP_BARRIER);
        return true;
    case NIR_OP_CLOCK:
        emit_clock(e, instr);
        return true;
    case NIR_OP_IS_HELPER_INVOCATION:
        emit_helper_query(e, instr);
        return true;
    default:
        return false;
    }
}
