/* Builds blending and logic operations as NIR, for drivers that do them in shaders. */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "pipe/state.h"

/* What a blend factor can be made from. */
typedef enum pipe_blend_operand {
    PIPE_OPERAND_ZERO,
    PIPE_OPERAND_SOURCE,
    PIPE_OPERAND_TARGET,
    PIPE_OPERAND_CONSTANT,
    PIPE_OPERAND_SECOND,
    PIPE_OPERAND_COUNT,
} pipe_blend_operand;

typedef struct pipe_factor_parts {
    pipe_blend_operand operand;
    bool is_alpha;
    bool is_inverted;
} pipe_factor_parts;

/* For all factors but PIPE_FACTOR_SOURCE_ALPHA_SATURATE. After zero and one, each operand has four in a row. */
static inline pipe_factor_parts pipe_split_factor(pipe_blend_factor factor)
{
    unsigned number = factor + 2;
    return (pipe_factor_parts){.operand = number / 4, .is_alpha = number & 2, .is_inverted = number & 1};
}

/* For any equation. It takes the floats of each operand but zero, and may replace them. */
void pipe_build_blend(nir_builder *b, const pipe_target_blend *blend, pixel_format format,
                      nir_value *operands[PIPE_OPERAND_COUNT][4], nir_value *blended[4]);

/* GL 4.6, 17.3.9: a logic op has no effect on floats, nor where sRGB is encoded. */
static inline bool pipe_takes_logic_op(pixel_format format)
{
    const format_info *info = format_describe(format);
    return info->channels[0].type != CHANNEL_FLOAT && !info->is_srgb;
}

/* On 32-bit words. The table has pipe_logic_term bits. */
nir_value *pipe_build_logic_op(nir_builder *b, unsigned truth_table, nir_value *source, nir_value *target);
