/* Emits what involves other invocations: derivatives, subgroup operations and barriers. And the clock. */
#include "drivers/vulkan/spirv/emitter.h"

static void emit_derivative(spv_emitter *e, const nir_instr *instr, SpvOp op)
{
    spv_capability(&e->module, SpvCapabilityDerivativeControl);
    spv_id value = spv_get(e, instr->sources[0], KIND_FLOAT);
    spv_set(e, instr->results, KIND_FLOAT,
            spv_compute(&e->module, op, spv_vector_type(e, KIND_FLOAT, 1), WORDS(value)));
}

static void emit_ballot(spv_emitter *e, const nir_instr *instr)
{
    spv_capability(&e->module, SpvCapabilityGroupNonUniformBallot);
    spv_id words = spv_compute(&e->module, SpvOpGroupNonUniformBallot, spv_vector_type(e, KIND_UINT, 4),
                               WORDS(spv_uint(e, SpvScopeSubgroup), spv_get(e, instr->sources[0], KIND_UINT)));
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
        spv_id last = spv_uint(e, e->features->subgroup_size - 1);
        spv_id lane = spv_compute(m, SpvOpBitwiseAnd, type, WORDS(spv_get(e, instr->sources[1], KIND_UINT), last));
        value = spv_compute(m, SpvOpGroupNonUniformShuffle, type, WORDS(scope, value, lane));
    }
    spv_set(e, instr->results, KIND_UINT, value);
}

/* Lowering has left no clusters. */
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
    value = spv_compute(&e->module, opcodes[op], spv_scalar_type(e, kind, instr->results->bits),
                        WORDS(spv_uint(e, SpvScopeSubgroup), scans[instr->immediates[1]], value));
    spv_set(e, instr->results, kind, value);
}

static spv_id barrier_semantics(spv_emitter *e)
{
    uint32_t memory = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if (e->shader->stage == STAGE_COMPUTE)
        memory |= SpvMemorySemanticsWorkgroupMemoryMask;
    return spv_uint(e, SpvMemorySemanticsAcquireReleaseMask | memory);
}

/* In a control shader the barrier itself makes outputs visible. */
static void emit_control_barrier(spv_emitter *e)
{
    spv_id workgroup = spv_uint(e, SpvScopeWorkgroup);
    bool is_compute = e->shader->stage == STAGE_COMPUTE;
    spv_id scope = is_compute ? workgroup : spv_uint(e, SpvScopeInvocation);
    spv_id semantics = is_compute ? barrier_semantics(e) : spv_uint(e, SpvMemorySemanticsMaskNone);
    spv_do(&e->module, SpvOpControlBarrier, WORDS(workgroup, scope, semantics));
}

/* An invocation that is alone in its subgroup has none to wait for. */
static void emit_memory_barrier(spv_emitter *e, bool waits_for_subgroup)
{
    spv_id device = spv_uint(e, SpvScopeDevice);
    if (waits_for_subgroup && e->features->subgroup_stages & BIT(e->shader->stage))
        spv_do(&e->module, SpvOpControlBarrier, WORDS(spv_uint(e, SpvScopeSubgroup), device, barrier_semantics(e)));
    else
        spv_do(&e->module, SpvOpMemoryBarrier, WORDS(device, barrier_semantics(e)));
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
