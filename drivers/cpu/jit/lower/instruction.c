/* Sends each instruction to the file that lowers its kind, and lowers those that move values between lanes. */
#include "drivers/cpu/jit/lower/lowering.h"

static bool is_scalar_arithmetic(const lowering *l, const nir_instr *instr)
{
    return !needs_vector(l, &instr->results[0]) || instr->sources[0]->bits == 64;
}

/* Makes both forms. The one that nothing uses is dead code. */
static void lower_read_lane(lowering *l, const nir_instr *instr)
{
    lir_ref source = as_vector(l, instr->sources[0]);
    int32_t lane = (int32_t)(instr->immediates[0] % LIR_LANES);
    define_value(l, instr->results, lir_unary(&l->b, LIR_EXTRACT, source, lane));
    define_value(l, instr->results, lir_unary(&l->b, LIR_BROADCAST_LANE, source, lane));
}

/* Returns the one result, or LIR_NONE if the instruction is of another kind. */
static lir_ref lower_simple(lowering *l, const nir_instr *instr)
{
    lir_builder *b = &l->b;
    switch (instr->op) {
    case NIR_OP_DDX:
    case NIR_OP_DDY:
    case NIR_OP_DDX_COARSE:
    case NIR_OP_DDY_COARSE:
        return lower_vector_arithmetic(l, instr);
    case NIR_OP_KERNEL_ARGUMENT:
        return instr->immediates[0] < LIR_WORKSPACE_ARGUMENT ? l->arguments[instr->immediates[0]] : LIR_NONE;
    case NIR_OP_ADDRESS_ADD: {
        lir_ref base = as_scalar(l, instr->sources[0]);
        return lir_scalar(b, LIR_S_ADD, 8, base, as_index(l, instr->sources[1]));
    }
    case NIR_OP_LANE_INDEX:
        return lir_build(b, (lir_instr){.op = LIR_LANE_INDEX}, NULL);
    case NIR_OP_LANE_BIT:
        return lir_unary(b, LIR_LANE_BIT, as_vector(l, instr->sources[0]), 0);
    case NIR_OP_QUAD_SWIZZLE:
        return lir_unary(b, LIR_QUAD_SWIZZLE, as_vector(l, instr->sources[0]), (uint8_t)instr->immediates[0]);
    case NIR_OP_BALLOT:
        return lir_unary(b, LIR_SIGN_BITS, lir_and(b, l->active, as_vector(l, instr->sources[0])), 0);
    default:
        return LIR_NONE;
    }
}

void lower_instruction(lowering *l, const nir_instr *instr)
{
    if (instr->op == NIR_OP_CONSTANT)
        return;
    if (instr->op == NIR_OP_READ_LANE) {
        lower_read_lane(l, instr);
        return;
    }
    if (instr->op == NIR_OP_ON_HALVES) {
        lower_on_halves(l, instr);
        return;
    }

    lir_ref result;
    if (!nir_op_infos[instr->op].is_alu)
        result = lower_simple(l, instr);
    else if (is_scalar_arithmetic(l, instr))
        result = lower_scalar_arithmetic(l, instr);
    else
        result = lower_vector_arithmetic(l, instr);

    if (result)
        define_value(l, instr->results, result);
    else
        lower_memory_access(l, instr);
}
