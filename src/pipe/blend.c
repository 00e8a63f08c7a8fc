#include "pipe/blend.h"

#include "pipe/advanced_blend.h"

#define ALPHA 3

/* `value` times the factor. */
static nir_value *weigh_float(nir_builder *b, nir_value *value, pipe_blend_factor factor, unsigned component,
                              nir_value *operands[PIPE_OPERAND_COUNT][4])
{
    nir_value *one = nir_imm_float(b, 1);
    if (factor == PIPE_FACTOR_ZERO)
        return nir_imm_float(b, 0);
    if (factor == PIPE_FACTOR_ONE || (factor == PIPE_FACTOR_SOURCE_ALPHA_SATURATE && component == ALPHA))
        return value;
    if (factor == PIPE_FACTOR_SOURCE_ALPHA_SATURATE) {
        nir_value *room = nir_fsub(b, one, operands[PIPE_OPERAND_TARGET][ALPHA]);
        return nir_fmul(b, value, nir_fmin(b, operands[PIPE_OPERAND_SOURCE][ALPHA], room));
    }

    pipe_factor_parts parts = pipe_split_factor(factor);
    nir_value *weight = operands[parts.operand][parts.is_alpha ? ALPHA : component];
    return nir_fmul(b, value, parts.is_inverted ? nir_fsub(b, one, weight) : weight);
}

static nir_value *blend_component(nir_builder *b, pipe_blend_equation equation, unsigned component,
                                  nir_value *operands[PIPE_OPERAND_COUNT][4])
{
    nir_value *source = operands[PIPE_OPERAND_SOURCE][component];
    nir_value *target = operands[PIPE_OPERAND_TARGET][component];
    if (equation.op == PIPE_BLEND_MIN)
        return nir_fmin(b, source, target);
    if (equation.op == PIPE_BLEND_MAX)
        return nir_fmax(b, source, target);

    source = weigh_float(b, source, equation.source_factor, component, operands);
    target = weigh_float(b, target, equation.target_factor, component, operands);
    if (equation.op == PIPE_BLEND_ADD)
        return nir_fadd(b, source, target);
    return equation.op == PIPE_BLEND_SUBTRACT ? nir_fsub(b, source, target) : nir_fsub(b, target, source);
}

/* GL 4.6, 17.3.6: a fixed-point target clamps the operands to its range. */
static void clamp_operands(nir_builder *b, channel_type type, nir_value *operands[PIPE_OPERAND_COUNT][4])
{
    bits_foreach (operand, BIT(PIPE_OPERAND_SOURCE) | BIT(PIPE_OPERAND_CONSTANT) | BIT(PIPE_OPERAND_SECOND)) {
        for (unsigned i = 0; i < 4; i++) {
            nir_value *raised = nir_fmax(b, operands[operand][i], nir_imm_float(b, type == CHANNEL_SNORM ? -1 : 0));
            operands[operand][i] = nir_fmin(b, raised, nir_imm_float(b, 1));
        }
    }
}

void pipe_build_blend(nir_builder *b, const pipe_target_blend *blend, pixel_format format,
                      nir_value *operands[PIPE_OPERAND_COUNT][4], nir_value *blended[4])
{
    channel_type type = format_describe(format)->channels[0].type;
    if (type != CHANNEL_FLOAT)
        clamp_operands(b, type, operands);
    if (blend->color.op >= PIPE_BLEND_MULTIPLY) {
        pipe_build_advanced_blend(b, blend->color.op, operands[PIPE_OPERAND_SOURCE], operands[PIPE_OPERAND_TARGET],
                                  blended);
        return;
    }
    for (unsigned i = 0; i < 4; i++)
        blended[i] = blend_component(b, i == ALPHA ? blend->alpha : blend->color, i, operands);
}

nir_value *pipe_build_logic_op(nir_builder *b, unsigned truth_table, nir_value *source, nir_value *target)
{
    nir_value *result = nir_imm_int(b, 0);
    bits_foreach (term, truth_table) {
        bool has_source = BIT(term) & (PIPE_LOGIC_BOTH | PIPE_LOGIC_SOURCE_ONLY);
        bool has_target = BIT(term) & (PIPE_LOGIC_BOTH | PIPE_LOGIC_TARGET_ONLY);
        nir_value *bits =
            nir_iand(b, has_source ? source : nir_inot(b, source), has_target ? target : nir_inot(b, target));
        result = nir_ior(b, result, bits);
    }
    return result;
}
