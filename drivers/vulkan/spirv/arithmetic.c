/* Emits the opcodes whose result has the size of their sources, or is a boolean. Most are one instruction. */
#include "drivers/vulkan/spirv/emitter.h"

/* One of the first two is set. */
typedef struct translation {
    SpvOp core;
    enum GLSLstd450 extended;
    /* In place of `core`, for booleans. */
    SpvOp logical;
    /* The instruction gives a pair, whose second member is the result. */
    bool takes_second;
} translation;

static const translation translations[NIR_OP_COUNT] = {
    [NIR_OP_FADD] = {.core = SpvOpFAdd},
    [NIR_OP_FSUB] = {.core = SpvOpFSub},
    [NIR_OP_FMUL] = {.core = SpvOpFMul},
    [NIR_OP_FFMA] = {.extended = GLSLstd450Fma},
    [NIR_OP_FDIV] = {.core = SpvOpFDiv},
    [NIR_OP_FNEG] = {.core = SpvOpFNegate},
    [NIR_OP_FABS] = {.extended = GLSLstd450FAbs},
    [NIR_OP_FMIN] = {.extended = GLSLstd450NMin},
    [NIR_OP_FMAX] = {.extended = GLSLstd450NMax},
    [NIR_OP_FSAT] = {.extended = GLSLstd450NClamp},
    [NIR_OP_FSIGN] = {.extended = GLSLstd450FSign},
    [NIR_OP_FFLOOR] = {.extended = GLSLstd450Floor},
    [NIR_OP_FCEIL] = {.extended = GLSLstd450Ceil},
    [NIR_OP_FTRUNC] = {.extended = GLSLstd450Trunc},
    [NIR_OP_FROUND_EVEN] = {.extended = GLSLstd450RoundEven},
    [NIR_OP_FFRACT] = {.extended = GLSLstd450Fract},
    [NIR_OP_FSQRT] = {.extended = GLSLstd450Sqrt},
    [NIR_OP_FRSQ] = {.extended = GLSLstd450InverseSqrt},
    [NIR_OP_FEXP2] = {.extended = GLSLstd450Exp2},
    [NIR_OP_FLOG2] = {.extended = GLSLstd450Log2},
    [NIR_OP_FPOW] = {.extended = GLSLstd450Pow},
    [NIR_OP_FSIN] = {.extended = GLSLstd450Sin},
    [NIR_OP_FCOS] = {.extended = GLSLstd450Cos},
    [NIR_OP_FLT] = {.core = SpvOpFOrdLessThan},
    [NIR_OP_FGE] = {.core = SpvOpFOrdGreaterThanEqual},
    [NIR_OP_FEQ] = {.core = SpvOpFOrdEqual},
    [NIR_OP_FNE] = {.core = SpvOpFUnordNotEqual},

    [NIR_OP_IADD] = {.core = SpvOpIAdd},
    [NIR_OP_ISUB] = {.core = SpvOpISub},
    [NIR_OP_IMUL] = {.core = SpvOpIMul},
    [NIR_OP_IDIV] = {.core = SpvOpSDiv},
    [NIR_OP_UDIV] = {.core = SpvOpUDiv},
    [NIR_OP_INEG] = {.core = SpvOpSNegate},
    [NIR_OP_IABS] = {.extended = GLSLstd450SAbs},
    [NIR_OP_ISIGN] = {.extended = GLSLstd450SSign},
    [NIR_OP_IMIN] = {.extended = GLSLstd450SMin},
    [NIR_OP_IMAX] = {.extended = GLSLstd450SMax},
    [NIR_OP_UMIN] = {.extended = GLSLstd450UMin},
    [NIR_OP_UMAX] = {.extended = GLSLstd450UMax},
    [NIR_OP_ISHL] = {.core = SpvOpShiftLeftLogical},
    [NIR_OP_ISHR] = {.core = SpvOpShiftRightArithmetic},
    [NIR_OP_USHR] = {.core = SpvOpShiftRightLogical},
    [NIR_OP_ILT] = {.core = SpvOpSLessThan},
    [NIR_OP_IGE] = {.core = SpvOpSGreaterThanEqual},
    [NIR_OP_ULT] = {.core = SpvOpULessThan},
    [NIR_OP_UGE] = {.core = SpvOpUGreaterThanEqual},
    [NIR_OP_UMUL_HIGH] = {.core = SpvOpUMulExtended, .takes_second = true},
    [NIR_OP_IMUL_HIGH] = {.core = SpvOpSMulExtended, .takes_second = true},
    [NIR_OP_UADD_CARRY] = {.core = SpvOpIAddCarry, .takes_second = true},
    [NIR_OP_USUB_BORROW] = {.core = SpvOpISubBorrow, .takes_second = true},

    [NIR_OP_UBITFIELD_EXTRACT] = {.core = SpvOpBitFieldUExtract},
    [NIR_OP_IBITFIELD_EXTRACT] = {.core = SpvOpBitFieldSExtract},
    [NIR_OP_BITFIELD_INSERT] = {.core = SpvOpBitFieldInsert},
    [NIR_OP_BITFIELD_REVERSE] = {.core = SpvOpBitReverse},
    [NIR_OP_BIT_COUNT] = {.core = SpvOpBitCount},
    [NIR_OP_FIND_LSB] = {.extended = GLSLstd450FindILsb},
    [NIR_OP_UFIND_MSB] = {.extended = GLSLstd450FindUMsb},
    [NIR_OP_IFIND_MSB] = {.extended = GLSLstd450FindSMsb},

    [NIR_OP_IEQ] = {.core = SpvOpIEqual, .logical = SpvOpLogicalEqual},
    [NIR_OP_INE] = {.core = SpvOpINotEqual, .logical = SpvOpLogicalNotEqual},
    [NIR_OP_IAND] = {.core = SpvOpBitwiseAnd, .logical = SpvOpLogicalAnd},
    [NIR_OP_IOR] = {.core = SpvOpBitwiseOr, .logical = SpvOpLogicalOr},
    [NIR_OP_IXOR] = {.core = SpvOpBitwiseXor, .logical = SpvOpLogicalNotEqual},
    [NIR_OP_INOT] = {.core = SpvOpNot, .logical = SpvOpLogicalNot},
    [NIR_OP_SELECT] = {.core = SpvOpSelect},
};

/* A select must keep every bit, which a device need not do for floats. */
static spv_kind operand_kind(const spv_emitter *e, const nir_instr *instr)
{
    if (instr->op == NIR_OP_SELECT)
        return spv_plain_kind(e, instr->results->bits);
    return nir_op_infos[instr->op].sources[0].kind == NIR_OPERAND_FLOAT ? KIND_FLOAT : KIND_UINT;
}

/* NIR's shifts count modulo the size. */
static spv_id shift_count(spv_emitter *e, const nir_instr *shift)
{
    const nir_value *count = shift->sources[1];
    uint32_t mask = shift->results->bits - 1;
    if (nir_is_constant(count))
        return spv_uint(e, nir_constant_uint(count) & mask);
    return spv_compute(&e->module, SpvOpBitwiseAnd, spv_vector_type(e, KIND_UINT, 1),
                       WORDS(spv_get(e, count, KIND_UINT), spv_uint(e, mask)));
}

static uint32_t get_operands(spv_emitter *e, const nir_instr *instr, spv_kind kind,
                             spv_id operands[NIR_MAX_FIXED_SOURCES])
{
    bool is_shift = instr->op == NIR_OP_ISHL || instr->op == NIR_OP_ISHR || instr->op == NIR_OP_USHR;
    uint32_t count = instr->source_count;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = is_shift && i == 1 ? shift_count(e, instr) : spv_get(e, instr->sources[i], kind);
    if (instr->op == NIR_OP_FSAT) {
        unsigned bits = instr->results->bits;
        operands[count++] = spv_literal(e, kind, bits, 0);
        operands[count++] = spv_literal(e, kind, bits, nir_float_to_bits(1, bits));
    }
    return count;
}

static bool may_contract(nir_op op)
{
    return op == NIR_OP_FADD || op == NIR_OP_FSUB || op == NIR_OP_FMUL || op == NIR_OP_FDIV || op == NIR_OP_FFMA;
}

bool spv_emit_arithmetic(spv_emitter *e, const nir_instr *instr)
{
    const translation *how = &translations[instr->op];
    if (!how->core && !how->extended)
        return false;

    spv_module *m = &e->module;
    spv_kind kind = operand_kind(e, instr);
    spv_id ids[NIR_MAX_FIXED_SOURCES];
    spv_words operands = {ids, get_operands(e, instr, kind, ids)};
    spv_id type = spv_scalar_type(e, kind, instr->results->bits);
    spv_id result;
    if (how->extended) {
        result = spv_compute_glsl(m, how->extended, type, operands);
    } else if (how->takes_second) {
        spv_id pair = spv_compute(m, how->core, spv_type(m, SpvOpTypeStruct, WORDS(type, type)), operands);
        result = spv_compute(m, SpvOpCompositeExtract, type, WORDS(pair, 1));
    } else {
        result =
            spv_compute(m, how->logical && instr->sources[0]->bits == 1 ? how->logical : how->core, type, operands);
    }
    if (instr->exact && may_contract(instr->op))
        spv_decorate(m, result, SpvDecorationNoContraction, NO_WORDS);
    spv_set(e, instr->results, kind, result);
    return true;
}
