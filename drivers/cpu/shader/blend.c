#include "drivers/cpu/shader/blend.h"

#include "drivers/cpu/shader/pixel.h"
#include "pipe/blend.h"

#define ALPHA 3
#define ALPHA_BYTE 0xff000000u

static void load_blend_color(nir_builder *b, nir_value *color[4])
{
    nir_value *work = nir_kernel_argument(b, KERNEL_WORK);
    for (unsigned i = 0; i < 4; i++)
        color[i] = emit_member(b, work, offsetof(fragment_work, blend_color) + i * sizeof(float));
}

static void blend_floats(nir_builder *b, const target_key *target, const fragment_color *source,
                         nir_value *const *old_words, nir_value **words)
{
    nir_value *operands[PIPE_OPERAND_COUNT][4];
    memcpy(operands[PIPE_OPERAND_SOURCE], source->color, sizeof(source->color));
    memcpy(operands[PIPE_OPERAND_SECOND], source->second, sizeof(source->second));
    load_blend_color(b, operands[PIPE_OPERAND_CONSTANT]);
    emit_unpack_pixel(b, target->format, old_words, operands[PIPE_OPERAND_TARGET]);

    nir_value *blended[4];
    pipe_build_blend(b, &target->blend, target->format, operands, blended);
    emit_pack_pixel(b, target->format, blended, words);
}

/* The format with the same colour bytes, and alpha in the last; or FORMAT_NONE. */
static pixel_format byte_blending_format(pixel_format format)
{
    const format_info *info = format_describe(format);
    if (!is_unorm8_format(format) || info->block_bytes != 4 || info->swizzle[1] != SWIZZLE_Y)
        return FORMAT_NONE;
    if (info->swizzle[0] == SWIZZLE_X && info->swizzle[2] == SWIZZLE_Z)
        return FORMAT_R8G8B8A8_UNORM;
    return info->swizzle[0] == SWIZZLE_Z && info->swizzle[2] == SWIZZLE_X ? FORMAT_B8G8R8A8_UNORM : FORMAT_NONE;
}

static bool can_blend_bytes(const target_key *target)
{
    const pipe_target_blend *blend = &target->blend;
    bool saturates = blend->color.source_factor == PIPE_FACTOR_SOURCE_ALPHA_SATURATE ||
                     blend->color.target_factor == PIPE_FACTOR_SOURCE_ALPHA_SATURATE ||
                     blend->alpha.source_factor == PIPE_FACTOR_SOURCE_ALPHA_SATURATE ||
                     blend->alpha.target_factor == PIPE_FACTOR_SOURCE_ALPHA_SATURATE;
    return byte_blending_format(target->format) != FORMAT_NONE && !saturates && blend->color.op == blend->alpha.op &&
           blend->color.op < PIPE_BLEND_MIN;
}

/* An operand as a word of bytes; and its bytes 0 and 2, 1 and 3, and its alpha twice, each in two halves. */
typedef struct byte_color {
    nir_value *word;
    nir_value *pairs[2];
    nir_value *alphas;
} byte_color;

static byte_color color_of_word(nir_builder *b, nir_value *word)
{
    return (byte_color){
        .word = word,
        .pairs = {emit_byte_pair(b, word, 0), emit_byte_pair(b, word, 1)},
        .alphas = emit_permute(b, word, BYTE_ORDER4(3, NO_BYTE, 3, NO_BYTE)),
    };
}

static byte_color color_of_channels(nir_builder *b, pixel_format format, nir_value *const channels[4])
{
    nir_value *word;
    emit_pack_pixel(b, format, channels, &word);
    return color_of_word(b, word);
}

/* For a colour that is needed only in halves. It has no word. */
static byte_color halves_of_channels(nir_builder *b, pixel_format format, nir_value *const channels[4])
{
    byte_color color = {0};
    nir_value *zero = nir_imm_float(b, 0);
    emit_pack_pixel(b, format, (nir_value *[]){channels[0], zero, channels[2], zero}, &color.pairs[0]);
    emit_pack_pixel(b, FORMAT_R8G8B8A8_UNORM, (nir_value *[]){channels[1], zero, channels[ALPHA], zero},
                    &color.pairs[1]);
    color.alphas = emit_permute(b, color.pairs[1], BYTE_ORDER4(2, NO_BYTE, 2, NO_BYTE));
    return color;
}

/* The factor of bytes 0 and 2, or of 1 and 3, in two halves. */
static nir_value *factor_halves(nir_builder *b, pipe_blend_factor factor, unsigned pair, const byte_color *operands)
{
    pipe_factor_parts parts = pipe_split_factor(factor);
    nir_value *halves = parts.is_alpha ? operands[parts.operand].alphas : operands[parts.operand].pairs[pair];
    return parts.is_inverted ? nir_ixor(b, halves, nir_imm_int(b, 0x00ff00ff)) : halves;
}

/* Two bytes of an operand, each times its factor. */
static nir_value *weigh_halves(nir_builder *b, pipe_blend_operand operand, unsigned pair,
                               pipe_blend_factor color_factor, pipe_blend_factor alpha_factor,
                               const byte_color *operands)
{
    nir_value *factor = factor_halves(b, color_factor, pair, operands);
    if (pair == 1 && alpha_factor != color_factor) {
        nir_value *of_alpha = emit_iand_imm(b, factor_halves(b, alpha_factor, pair, operands), 0xffff0000);
        factor = nir_ior(b, emit_iand_imm(b, factor, 0x0000ffff), of_alpha);
    }
    return nir_imul_2x16(b, operands[operand].pairs[pair], factor);
}

/* Divides four products by 255, to the nearest, and puts the bytes back in their places. */
static nir_value *narrow_products(nir_builder *b, nir_value *const products[2])
{
    nir_value *quotients[2];
    for (unsigned pair = 0; pair < 2; pair++) {
        nir_value *rounded = nir_iadd_2x16(b, products[pair], nir_imm_int(b, 0x00800080));
        quotients[pair] = nir_umul_high_2x16(b, rounded, nir_imm_int(b, 0x01010101));
    }
    return nir_ior(b, quotients[0], emit_ishl_imm(b, quotients[1], 8));
}

static nir_value *weigh_bytes(nir_builder *b, pipe_blend_operand operand, pipe_blend_factor color_factor,
                              pipe_blend_factor alpha_factor, const byte_color *operands)
{
    if (color_factor == alpha_factor && color_factor <= PIPE_FACTOR_ONE)
        return color_factor == PIPE_FACTOR_ONE ? operands[operand].word : nir_imm_int(b, 0);
    nir_value *products[2];
    for (unsigned pair = 0; pair < 2; pair++)
        products[pair] = weigh_halves(b, operand, pair, color_factor, alpha_factor, operands);
    return narrow_products(b, products);
}

/* Whether the two factors add up to one, so that the sum of the products fits 16 bits and can be rounded once. */
static bool is_weighted_mean(pipe_blend_equation equation)
{
    return equation.op == PIPE_BLEND_ADD && (equation.source_factor ^ 1) == equation.target_factor;
}

static nir_value *mean_of_bytes(nir_builder *b, pipe_blend_equation color, pipe_blend_equation alpha,
                                const byte_color *operands)
{
    nir_value *sums[2];
    for (unsigned pair = 0; pair < 2; pair++) {
        nir_value *from_source =
            weigh_halves(b, PIPE_OPERAND_SOURCE, pair, color.source_factor, alpha.source_factor, operands);
        nir_value *from_target =
            weigh_halves(b, PIPE_OPERAND_TARGET, pair, color.target_factor, alpha.target_factor, operands);
        sums[pair] = nir_iadd_2x16(b, from_source, from_target);
    }
    return narrow_products(b, sums);
}

static nir_value *sum_of_bytes(nir_builder *b, pipe_blend_equation color, pipe_blend_equation alpha,
                               const byte_color *operands)
{
    nir_value *from_source = weigh_bytes(b, PIPE_OPERAND_SOURCE, color.source_factor, alpha.source_factor, operands);
    nir_value *from_target = weigh_bytes(b, PIPE_OPERAND_TARGET, color.target_factor, alpha.target_factor, operands);
    if (color.op == PIPE_BLEND_ADD)
        return nir_uadd_sat_4x8(b, from_source, from_target);
    return color.op == PIPE_BLEND_SUBTRACT ? nir_usub_sat_4x8(b, from_source, from_target)
                                           : nir_usub_sat_4x8(b, from_target, from_source);
}

static nir_value *blend_bytes(nir_builder *b, const target_key *target, const fragment_color *source, nir_value *old)
{
    pixel_format format = byte_blending_format(target->format);
    bool has_alpha = format == target->format;
    pipe_blend_equation color = target->blend.color;
    pipe_blend_equation alpha = has_alpha ? target->blend.alpha : color;
    bool is_mean = is_weighted_mean(color) && is_weighted_mean(alpha);
    bool adds_whole_source =
        !is_mean && color.source_factor == PIPE_FACTOR_ONE && alpha.source_factor == PIPE_FACTOR_ONE;

    nir_value *constant[4];
    load_blend_color(b, constant);
    byte_color operands[PIPE_OPERAND_COUNT];
    operands[PIPE_OPERAND_ZERO] = color_of_word(b, nir_imm_int(b, 0));
    operands[PIPE_OPERAND_SOURCE] =
        (adds_whole_source ? color_of_channels : halves_of_channels)(b, format, source->color);
    operands[PIPE_OPERAND_TARGET] = color_of_word(b, has_alpha ? old : nir_ior(b, old, nir_imm_int(b, ALPHA_BYTE)));
    operands[PIPE_OPERAND_CONSTANT] = color_of_channels(b, format, constant);
    operands[PIPE_OPERAND_SECOND] = color_of_channels(b, format, source->second);

    nir_value *blended = (is_mean ? mean_of_bytes : sum_of_bytes)(b, color, alpha, operands);
    return has_alpha ? blended : nir_ior(b, blended, nir_imm_int(b, ALPHA_BYTE));
}

void emit_new_pixel(nir_builder *b, const fragment_key *key, const target_key *target, const fragment_color *source,
                    nir_value *const *old_words, nir_value **words)
{
    if (!target->blend.enabled)
        emit_pack_pixel(b, target->format, source->color, words);
    else if (can_blend_bytes(target))
        words[0] = blend_bytes(b, target, source, old_words[0]);
    else
        blend_floats(b, target, source, old_words, words);

    bool has_logic_op = key->logic_op_enabled && pipe_takes_logic_op(target->format);
    uint32_t written_bits[PIXEL_MAX_WORDS];
    pixel_bits_of_components(target->format, target->blend.write_mask, written_bits);
    for (unsigned i = 0; i < pixel_word_count(target->format); i++) {
        if (has_logic_op)
            words[i] = pipe_build_logic_op(b, key->logic_op, words[i], old_words[i]);
        if (written_bits[i] != UINT32_MAX)
            words[i] = nir_ior(b, emit_iand_imm(b, words[i], written_bits[i]),
                               emit_iand_imm(b, old_words[i], ~written_bits[i]));
    }
}
