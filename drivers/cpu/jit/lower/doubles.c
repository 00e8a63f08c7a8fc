/*
 * on_halves. The halves are interleaved into two vectors of four doubles, and the results are taken apart again.
 * Where one operation feeds another the two steps cancel, so a chain of them shuffles only at its ends.
 */
#include "drivers/cpu/jit/lower/lowering.h"

static const direct_op double_ops[NIR_OP_COUNT] = {
    [NIR_OP_FADD] = {.op = LIR_DADD},
    [NIR_OP_FSUB] = {.op = LIR_DSUB},
    [NIR_OP_FMUL] = {.op = LIR_DMUL},
    [NIR_OP_FFMA] = {.op = LIR_DFMA},
    [NIR_OP_FDIV] = {.op = LIR_DDIV},
    [NIR_OP_FMIN] = {.op = LIR_DMIN},
    [NIR_OP_FMAX] = {.op = LIR_DMAX},
    [NIR_OP_FFLOOR] = {LIR_DROUND, LIR_ROUND_DOWN},
    [NIR_OP_FCEIL] = {LIR_DROUND, LIR_ROUND_UP},
    [NIR_OP_FTRUNC] = {LIR_DROUND, LIR_ROUND_TO_ZERO},
    [NIR_OP_FROUND_EVEN] = {LIR_DROUND, LIR_ROUND_EVEN},
    [NIR_OP_FSQRT] = {.op = LIR_DSQRT},
    [NIR_OP_FLT] = {.op = LIR_DLT},
    [NIR_OP_FGE] = {.op = LIR_DGE},
    [NIR_OP_FEQ] = {.op = LIR_DEQ},
    [NIR_OP_FNE] = {.op = LIR_DNE},
    [NIR_OP_F2F] = {.op = LIR_DOUBLE_TO_FLOAT},
};

/* If the value is one half of what two vectors hold, returns those; else NULL. */
static const lir_ref *doubles_behind(const lir_builder *b, lir_ref value, int32_t half)
{
    const lir_instr *instr = lir_at(b->function, value);
    return instr->op == LIR_DEINTERLEAVE && instr->immediate == half ? lir_sources(b->function, instr) : NULL;
}

static lir_ref interleave(lir_builder *b, lir_ref low, lir_ref high, int32_t part)
{
    const lir_ref *behind_low = doubles_behind(b, low, 0);
    const lir_ref *behind_high = doubles_behind(b, high, 1);
    if (behind_low && behind_high && behind_low[part] == behind_high[part])
        return behind_low[part];
    return lir_build(b, (lir_instr){.op = LIR_INTERLEAVE, .immediate = part}, (lir_ref[]){low, high});
}

void lower_on_halves(lowering *l, const nir_instr *instr)
{
    /* The only operation on one word is the conversion from a float, which stands in both halves. */
    bool widens = instr->source_count == 1;
    direct_op direct = widens ? (direct_op){.op = LIR_FLOAT_TO_DOUBLE} : double_ops[instr->immediates[0]];
    if (!direct.op)
        fail_on_instr(l, instr);

    lir_ref parts[2];
    for (int32_t part = 0; part < 2; part++) {
        lir_ref sources[NIR_MAX_FIXED_SOURCES];
        for (uint32_t i = 0; i < instr->source_count; i += 2) {
            lir_ref low = as_vector(l, instr->sources[i]);
            sources[i / 2] = interleave(&l->b, low, widens ? low : as_vector(l, instr->sources[i + 1]), part);
        }
        parts[part] = lir_build(&l->b, (lir_instr){.op = direct.op, .immediate = direct.immediate}, sources);
    }
    for (uint32_t half = 0; half < instr->result_count; half++) {
        lir_instr deinterleave = {.op = LIR_DEINTERLEAVE, .immediate = (int32_t)half};
        define_value(l, &instr->results[half], lir_build(&l->b, deinterleave, parts));
    }
}
