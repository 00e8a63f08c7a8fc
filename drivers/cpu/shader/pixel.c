#include "drivers/cpu/shader/pixel.h"

#include "format/srgb.h"

#define ALPHA 3
#define HALF_MAGNITUDE_BITS 15
#define FLOAT_MANTISSA_BITS 23
#define FLOAT_BIAS 127
#define CANONICAL_NAN 0x7fc00000u
/* In instructions. It bounds recursion. */
#define SCALING_BUDGET 64

/* The colour component that a channel of the format holds, or -1. */
static int component_of_channel(const format_info *info, unsigned channel)
{
    for (int component = 0; component < 4; component++) {
        if (info->swizzle[component] == channel)
            return component;
    }
    return -1;
}

static bool is_srgb_channel(const format_info *info, unsigned channel)
{
    return info->is_srgb && info->swizzle[ALPHA] != channel;
}

static bool is_signed_channel(format_channel channel)
{
    return channel.type == CHANNEL_SNORM || channel.type == CHANNEL_SINT || channel.type == CHANNEL_SSCALED;
}

static nir_value *extract_bits(nir_builder *b, nir_value *word, unsigned shift, unsigned bits, bool is_signed)
{
    if (bits == 32)
        return word;
    if (is_signed)
        return nir_ishr(b, emit_ishl_imm(b, word, 32 - shift - bits), nir_imm_int(b, 32 - bits));
    if (shift + bits == 32)
        return emit_ushr_imm(b, word, shift);
    if (bits == 8 && shift % 8 == 0 && shift)
        return emit_permute(b, word, BYTE_ORDER4(shift / 8, NO_BYTE, NO_BYTE, NO_BYTE));
    return emit_iand_imm(b, emit_ushr_imm(b, word, shift), low_bits(bits));
}

/* Kernels have no doubles, so this rounds by hand. What is too small becomes zero, and too large, infinity. */
static nir_value *double_to_float(nir_builder *b, nir_value *low, nir_value *high)
{
    enum {
        HIGH_MANTISSA_BITS = 20,
        GAINED_BITS = FLOAT_MANTISSA_BITS - HIGH_MANTISSA_BITS,
        DOUBLE_BIAS = 1023
    };
    nir_value *rebiased =
        emit_iadd_imm(b, emit_iand_imm(b, high, INT32_MAX), -((DOUBLE_BIAS - FLOAT_BIAS) << HIGH_MANTISSA_BITS));
    nir_value *clamped = emit_iclamp(b, rebiased, nir_imm_int(b, 0), nir_imm_int(b, 255 << HIGH_MANTISSA_BITS));
    nir_value *rest = emit_ushr_imm(b, emit_iadd_imm(b, emit_ushr_imm(b, low, 31 - GAINED_BITS), 1), 1);
    rest = nir_select(b, nir_ieq(b, clamped, rebiased), rest, nir_imm_int(b, 0));
    nir_value *magnitude = nir_iadd(b, emit_ishl_imm(b, clamped, GAINED_BITS), rest);
    return nir_ior(b, magnitude, emit_iand_imm(b, high, BIT(31)));
}

nir_value *emit_unorm8_to_float(nir_builder *b, nir_value *word, unsigned byte)
{
    return emit_fmul_imm(b, nir_i2f(b, extract_bits(b, word, 8 * byte, 8, false), 32), 1.0f / UINT8_MAX);
}

static nir_value *unpack_channel(nir_builder *b, const format_info *info, unsigned index, nir_value *const *words)
{
    format_channel channel = info->channels[index];
    words += channel.shift / 32;
    if (channel.bits == 64)
        return double_to_float(b, words[0], words[1]);

    nir_value *value = extract_bits(b, words[0], channel.shift % 32, channel.bits, is_signed_channel(channel));
    if (is_srgb_channel(info, index)) {
        nir_value *table = emit_address(b, (uintptr_t)srgb_decode_table);
        return emit_load(b, table, emit_imul_imm(b, value, sizeof(float)), 0, sizeof(float));
    }

    switch (channel.type) {
    case CHANNEL_UNORM:
        value = channel.bits == 32 ? nir_u2f(b, value, 32) : nir_i2f(b, value, 32);
        return emit_fmul_imm(b, value, (float)(1.0 / (double)low_bits(channel.bits)));
    case CHANNEL_SNORM:
        value = emit_fmul_imm(b, nir_i2f(b, value, 32), (float)(1.0 / (double)low_bits(channel.bits - 1)));
        return nir_fmax(b, value, nir_imm_float(b, -1));
    case CHANNEL_USCALED:
        return channel.bits == 32 ? nir_u2f(b, value, 32) : nir_i2f(b, value, 32);
    case CHANNEL_SSCALED:
        return nir_i2f(b, value, 32);
    case CHANNEL_FIXED:
        return emit_fmul_imm(b, nir_i2f(b, value, 32), 0x1p-16f);
    case CHANNEL_FLOAT:
        if (channel.bits == 32)
            return value;
        /* The unsigned floats are halves with fewer bits of mantissa. */
        if (channel.bits < 16)
            value = emit_ishl_imm(b, value, HALF_MAGNITUDE_BITS - channel.bits);
        return nir_f2f(b, nir_u2u(b, value, 16), 32);
    default:
        return value;
    }
}

/* GL 4.6, 8.25. */
static void unpack_shared_exponent(nir_builder *b, nir_value *word, nir_value *channels[4])
{
    enum {
        MANTISSA_BITS = 9,
        BIAS = 15
    };
    nir_value *exponent =
        emit_iadd_imm(b, emit_ushr_imm(b, word, 3 * MANTISSA_BITS), FLOAT_BIAS - BIAS - MANTISSA_BITS);
    nir_value *scale = emit_ishl_imm(b, exponent, FLOAT_MANTISSA_BITS);
    for (unsigned i = 0; i < 3; i++)
        channels[i] =
            nir_fmul(b, nir_i2f(b, extract_bits(b, word, i * MANTISSA_BITS, MANTISSA_BITS, false), 32), scale);
    channels[ALPHA] = nir_imm_float(b, 1);
}

void emit_swizzle(nir_builder *b, const uint8_t swizzle[4], bool is_integer, nir_value *const from[4], nir_value *to[4])
{
    for (unsigned i = 0; i < 4; i++) {
        if (swizzle[i] == SWIZZLE_ONE)
            to[i] = is_integer ? nir_imm_int(b, 1) : nir_imm_float(b, 1);
        else
            to[i] = swizzle[i] == SWIZZLE_ZERO ? nir_imm_int(b, 0) : from[swizzle[i]];
    }
}

void emit_unpack_pixel(nir_builder *b, pixel_format format, nir_value *const *words, nir_value *channels[4])
{
    const format_info *info = format_describe(format);
    if (info->layout == FORMAT_LAYOUT_SHARED_EXPONENT) {
        unpack_shared_exponent(b, words[0], channels);
        return;
    }

    nir_value *stored[4] = {0};
    for (unsigned i = 0; i < info->channel_count; i++) {
        if (info->channels[i].type != CHANNEL_NONE)
            stored[i] = unpack_channel(b, info, i, words);
    }
    emit_swizzle(b, info->swizzle, info->is_integer, stored, channels);
}

static bool is_op_with(const nir_value *value, nir_op op, uint32_t constant)
{
    const nir_instr *instr = value->instr;
    return instr->op == op && nir_is_constant(instr->sources[1]) && nir_constant_uint(instr->sources[1]) == constant;
}

/* A byte of a word. */
typedef struct byte_source {
    /* NULL for none. */
    nir_value *word;
    unsigned byte;
} byte_source;

/* What emit_unorm8_to_float() made this value from. */
static byte_source find_unorm8(nir_value *value)
{
    if (!is_op_with(value, NIR_OP_FMUL, float_to_bits(1.0f / UINT8_MAX)) ||
        value->instr->sources[0]->instr->op != NIR_OP_I2F)
        return (byte_source){0};
    nir_value *integer = value->instr->sources[0]->instr->sources[0];
    if (is_op_with(integer, NIR_OP_IAND, UINT8_MAX))
        return (byte_source){integer->instr->sources[0], 0};
    if (is_op_with(integer, NIR_OP_USHR, 24))
        return (byte_source){integer->instr->sources[0], 3};
    for (unsigned byte = 1; byte < 3; byte++) {
        if (is_op_with(integer, NIR_OP_PERMUTE_BYTES, BYTE_ORDER4(byte, NO_BYTE, NO_BYTE, NO_BYTE)))
            return (byte_source){integer->instr->sources[0], byte};
    }
    return (byte_source){0};
}

/*
 * Whether the value is linear in bytes that became floats, as a modulated or a blurred texel is. Then 255 times it
 * takes less work than it does itself. Each instruction that is looked at spends some of the budget.
 */
static bool is_scalable(nir_value *value, unsigned *budget)
{
    if (find_unorm8(value).word)
        return true;
    nir_instr *instr = value->instr;
    bool is_product = instr->op == NIR_OP_FMUL || instr->op == NIR_OP_FFMA;
    bool is_sum = instr->op == NIR_OP_FADD || instr->op == NIR_OP_FSUB || instr->op == NIR_OP_FFMA;
    if (*budget == 0 || instr->exact || !(is_product || is_sum || instr->op == NIR_OP_FSAT))
        return false;
    --*budget;
    nir_resolve_sources(instr);
    if (is_sum && !is_scalable(instr->sources[instr->source_count - 1], budget))
        return false;
    return is_scalable(instr->sources[0], budget) || (is_product && is_scalable(instr->sources[1], budget));
}

/* 255 times a value that is scalable. It is computed where the value was, so that no texel lives any longer. */
static nir_value *scale_to_byte(const nir_builder *b, nir_value *value)
{
    nir_instr *instr = value->instr;
    if (find_unorm8(value).word)
        return instr->sources[0];

    nir_builder there = *b;
    there.cursor = &instr->link;
    unsigned budget = SCALING_BUDGET;
    nir_value *sources[NIR_MAX_FIXED_SOURCES];
    memcpy(sources, instr->sources, instr->source_count * sizeof(nir_value *));
    bool is_product = instr->op == NIR_OP_FMUL || instr->op == NIR_OP_FFMA;
    unsigned scaled = is_product && !is_scalable(sources[0], &budget);
    sources[scaled] = scale_to_byte(b, sources[scaled]);
    if (instr->op == NIR_OP_FSAT)
        return emit_fclamp_imm(&there, sources[0], 0, UINT8_MAX);
    if (instr->op != NIR_OP_FMUL)
        sources[instr->source_count - 1] = scale_to_byte(b, sources[instr->source_count - 1]);
    return nir_alu(&there, instr->op, sources, 32);
}

nir_value *emit_float_to_unorm(nir_builder *b, nir_value *value, unsigned bits)
{
    byte_source source = bits == 8 ? find_unorm8(value) : (byte_source){0};
    if (source.word)
        return extract_bits(b, source.word, 8 * source.byte, 8, false);

    nir_value *clamped = value->instr->op == NIR_OP_FSAT ? value : nir_fsat(b, value);
    unsigned budget = bits == 8 ? SCALING_BUDGET : 0;
    bool skips_scaling = is_scalable(clamped, &budget) && budget > 0;
    return nir_f2i_round(
        b, skips_scaling ? scale_to_byte(b, clamped) : emit_fmul_imm(b, clamped, (float)low_bits(bits)), 32);
}

/* The steps of srgb_encode(). */
static nir_value *pack_srgb(nir_builder *b, nir_value *value)
{
    nir_value *clamped = emit_fclamp_imm(b, value, bits_to_float(SRGB_FIRST_BUCKET_BITS), 1);
    nir_value *offset = emit_iadd_imm(b, clamped, -(int64_t)SRGB_FIRST_BUCKET_BITS);
    nir_value *bucket = emit_imul_imm(b, emit_ushr_imm(b, offset, SRGB_BUCKET_SHIFT), sizeof(uint32_t));
    nir_value *entry = emit_load(b, emit_address(b, (uintptr_t)srgb_encode_table), bucket, 0, sizeof(uint32_t));
    nir_value *within_bucket = emit_iand_imm(b, offset, low_bits(SRGB_BUCKET_SHIFT));
    return emit_ushr_imm(b, nir_iadd(b, entry, within_bucket), SRGB_BUCKET_SHIFT);
}

static nir_value *pack_float(nir_builder *b, nir_value *value, unsigned bits)
{
    /* CPUs differ in the NaNs that they compute. */
    value = nir_select(b, nir_feq(b, value, value), value, nir_imm_int(b, CANONICAL_NAN));
    if (bits == 32)
        return value;
    if (bits == 16)
        return nir_u2u(b, nir_f2f(b, value, 16), 32);

    /* GL 4.6, 2.3.4.3: what is negative becomes zero, and what is finite stays so. */
    unsigned dropped_bits = HALF_MAGNITUDE_BITS - bits;
    float largest = 65536.0f - (float)(32u << dropped_bits);
    nir_value *is_finite_or_negative = nir_flt(b, value, nir_imm_float(b, __builtin_inff()));
    value = nir_select(b, is_finite_or_negative, emit_fclamp_imm(b, value, 0, largest), value);
    nir_value *half = nir_u2u(b, nir_f2f(b, value, 16), 32);
    return emit_ushr_imm(b, emit_iadd_imm(b, half, BIT(dropped_bits - 1)), dropped_bits);
}

static nir_value *pack_channel(nir_builder *b, const format_info *info, unsigned index, nir_value *value)
{
    format_channel channel = info->channels[index];
    int64_t most_signed = (int64_t)low_bits(channel.bits - 1);
    switch (channel.type) {
    case CHANNEL_UNORM:
        return is_srgb_channel(info, index) ? pack_srgb(b, value) : emit_float_to_unorm(b, value, channel.bits);
    case CHANNEL_SNORM:
        value = nir_select(b, nir_feq(b, value, value), emit_fclamp_imm(b, value, -1, 1), nir_imm_float(b, 0));
        value = nir_f2i_round(b, emit_fmul_imm(b, value, (float)most_signed), 32);
        return emit_iand_imm(b, value, low_bits(channel.bits));
    case CHANNEL_UINT:
        return nir_umin(b, value, nir_imm_int(b, (int64_t)low_bits(channel.bits)));
    case CHANNEL_SINT:
        value = emit_iclamp(b, value, nir_imm_int(b, -most_signed - 1), nir_imm_int(b, most_signed));
        return emit_iand_imm(b, value, low_bits(channel.bits));
    default:
        return pack_float(b, value, channel.bits);
    }
}

/* Puts the channels that are still bytes in place, by one shuffle for each word that they lie in. Returns which. */
static unsigned move_bytes(nir_builder *b, const format_info *info, nir_value *const channels[4], nir_value **word)
{
    byte_source sources[4] = {0};
    for (unsigned i = 0; i < info->channel_count; i++) {
        int component = component_of_channel(info, i);
        if (component >= 0)
            sources[i] = find_unorm8(nir_resolve(channels[component]));
    }
    unsigned moved = 0;
    for (unsigned first = 0; first < 4; first++) {
        if (!sources[first].word || moved & BIT(first))
            continue;
        uint32_t order = 0;
        for (unsigned i = 0; i < 4; i++) {
            bool is_alike = sources[i].word == sources[first].word;
            order |= (is_alike ? sources[i].byte : NO_BYTE) << 8 * i;
            moved |= (unsigned)is_alike << i;
        }
        nir_value *bytes = emit_permute(b, sources[first].word, order);
        *word = *word ? nir_ior(b, *word, bytes) : bytes;
    }
    return moved;
}

void emit_pack_pixel(nir_builder *b, pixel_format format, nir_value *const channels[4], nir_value **words)
{
    const format_info *info = format_describe(format);
    for (unsigned word = 0; word < pixel_word_count(format); word++)
        words[word] = NULL;

    unsigned moved = is_unorm8_format(format) ? move_bytes(b, info, channels, words) : 0;
    bits_foreach (i, low_bits(info->channel_count) & ~moved) {
        format_channel channel = info->channels[i];
        int component = component_of_channel(info, i);
        nir_value *bits = component < 0 ? nir_imm_int(b, (int64_t)low_bits(channel.bits))
                                        : pack_channel(b, info, i, nir_resolve(channels[component]));
        bits = emit_ishl_imm(b, bits, channel.shift % 32);
        nir_value **word = &words[channel.shift / 32];
        *word = *word ? nir_ior(b, *word, bits) : bits;
    }
}

bool is_unorm8_format(pixel_format format)
{
    const format_info *info = format_describe(format);
    for (unsigned i = 0; i < info->channel_count; i++) {
        format_channel channel = info->channels[i];
        if (channel.bits != 8 || (channel.type != CHANNEL_UNORM && channel.type != CHANNEL_NONE))
            return false;
    }
    return info->layout == FORMAT_LAYOUT_PLAIN && !info->is_srgb;
}

void pixel_bits_of_components(pixel_format format, unsigned mask, uint32_t bits[PIXEL_MAX_WORDS])
{
    /* Bits that hold no component go with any mask, so that a whole pixel is all ones. */
    const format_info *info = format_describe(format);
    memset(bits, 0xff, PIXEL_MAX_WORDS * sizeof(uint32_t));
    for (unsigned i = 0; i < info->channel_count; i++) {
        format_channel channel = info->channels[i];
        int component = component_of_channel(info, i);
        if (component >= 0 && !(mask & BIT(component)))
            bits[channel.shift / 32] &= ~(low_bits(channel.bits) << channel.shift % 32);
    }
}
