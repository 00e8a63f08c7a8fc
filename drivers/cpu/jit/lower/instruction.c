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

/* In all lanes; 0 if none is active. */
static lir_ref first_active_lane(lowering *l)
{
    /* The exponent of the mask's lowest bit, as a float, is that bit's number. */
    const uint32_t mantissa_bits = 23;
    const uint32_t exponent_bias = 127;
    lir_builder *b = &l->b;
    lir_ref mask = lir_unary(b, LIR_BROADCAST, lir_unary(b, LIR_SIGN_BITS, l->active, 0), 0);
    mask = lir_or(b, mask, lir_splat(b, BIT(LIR_LANES)));
    lir_ref lowest = lir_and(b, mask, lir_binary(b, LIR_ISUB, lir_splat(b, 0), mask));
    lir_ref exponent = lir_with_constant(b, LIR_SHR, lir_unary(b, LIR_I2F, lowest, 0), mantissa_bits);
    return lir_with_constant(b, LIR_ISUB, exponent, exponent_bias);
}

/* A mask that is known to be full stays known through a ballot and back. */
static lir_ref lower_ballot(lowering *l, const nir_instr *instr)
{
    lir_ref lanes = lir_and(&l->b, l->active, as_vector(l, instr->sources[0]));
    if (lir_is_constant(&l->b, lanes, LIR_TRUE))
        return lir_constant(&l->b, low_bits(LIR_LANES), false);
    return lir_unary(&l->b, LIR_SIGN_BITS, lanes, 0);
}

static lir_ref lower_lane_bit(lowering *l, const nir_instr *instr)
{
    const nir_value *bits = instr->sources[0];
    if (bits->instr->op == NIR_OP_BALLOT) {
        const lir_instr *ballot = lir_at(l->b.function, as_scalar(l, bits));
        return ballot->op == LIR_SIGN_BITS ? lir_sources(l->b.function, ballot)[0] : lir_splat(&l->b, LIR_TRUE);
    }
    return lir_unary(&l->b, LIR_LANE_BIT, as_vector(l, bits), 0);
}

/* Only fission names the workspace: first in a loop, to step to the next frame. Those offsets are never negative. */
static lir_ref lower_address_add(lowering *l, const nir_instr *instr)
{
    lir_ref base = as_scalar(l, instr->sources[0]);
    if (base != l->arguments[LIR_WORKSPACE_ARGUMENT])
        return lir_scalar(&l->b, LIR_S_ADD, 8, base, as_index(l, instr->sources[1]));
    l->b.function->has_frames = true;
    l->frame_label = l->last_label;
    return lir_scalar(&l->b, LIR_FRAME, 8, base, as_scalar(l, instr->sources[1]));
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
        return instr->immediates[0] < LIR_ARGUMENT_COUNT ? l->arguments[instr->immediates[0]] : LIR_NONE;
    case NIR_OP_ADDRESS_ADD:
        return lower_address_add(l, instr);
    case NIR_OP_LANE_INDEX:
        return lir_build(b, (lir_instr){.op = LIR_LANE_INDEX}, NULL);
    case NIR_OP_LANE_BIT:
        return lower_lane_bit(l, instr);
    case NIR_OP_QUAD_SWIZZLE:
        return lir_unary(b, LIR_QUAD_SWIZZLE, as_vector(l, instr->sources[0]), (uint8_t)instr->immediates[0]);
    case NIR_OP_BALLOT:
        return lower_ballot(l, instr);
    case NIR_OP_READ_FIRST_LANE:
    case NIR_OP_SHUFFLE: {
        lir_ref lanes = instr->op == NIR_OP_SHUFFLE ? as_vector(l, instr->sources[1]) : first_active_lane(l);
        return lir_binary(b, LIR_SHUFFLE, lanes, as_vector(l, instr->sources[0]));
    }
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

    if (!result) {
        lower_memory_access(l, instr);
        return;
    }
    define_value(l, instr->results, result);
    /* Otherwise a loop would broadcast it in each round. If none needs the vector, that is dead code. */
    if (!l->loop && instr->results->bits == 32 && !lir_at(l->b.function, result)->is_vector)
        define_value(l, instr->results, lir_unary(&l->b, LIR_BROADCAST, result, 0));
}
