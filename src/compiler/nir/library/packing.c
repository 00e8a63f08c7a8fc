/* The functions that pack a vector into one word, first component lowest, and unpack it (GLSL 4.60, 8.4). */
#include "compiler/nir/nir_library.h"

#define WORD_BITS 32

/* These go between a float and a field of `bits` bits, which is in the low bits of a word. */
typedef nir_value *field_converter(nir_builder *b, nir_value *value, unsigned bits);

static void pack(nir_library_call *call, field_converter *encode)
{
    nir_builder *b = call->b;
    unsigned count = call->argument_types[0]->rows;
    unsigned bits = WORD_BITS / count;
    nir_value *word = encode(b, call->arguments[0][0], bits);
    for (unsigned i = 1; i < count; i++) {
        nir_value *field = encode(b, call->arguments[0][i], bits);
        word = nir_ior(b, word, nir_ishl(b, field, nir_imm_int(b, (int64_t)i * bits)));
    }
    call->result[0] = word;
}

/* `decode` gets the higher fields too. */
static void unpack(nir_library_call *call, field_converter *decode)
{
    nir_builder *b = call->b;
    unsigned bits = WORD_BITS / call->type->rows;
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = decode(b, nir_ushr(b, call->arguments[0][0], nir_imm_int(b, (int64_t)i * bits)), bits);
}

static nir_value *largest(nir_builder *b, unsigned bits)
{
    return nir_imm_float(b, (float)low_bits(bits));
}

static nir_value *keep_low_bits(nir_builder *b, nir_value *value, unsigned bits)
{
    return nir_iand(b, value, nir_imm(b, low_bits(bits), WORD_BITS));
}

static nir_value *encode_unorm(nir_builder *b, nir_value *value, unsigned bits)
{
    value = nir_fsat(b, value);
    return nir_f2i_round(b, nir_fmul(b, value, largest(b, bits)), WORD_BITS);
}

static nir_value *decode_unorm(nir_builder *b, nir_value *value, unsigned bits)
{
    value = nir_i2f(b, keep_low_bits(b, value, bits), WORD_BITS);
    return nir_fdiv(b, value, largest(b, bits));
}

static nir_value *encode_snorm(nir_builder *b, nir_value *value, unsigned bits)
{
    value = nir_fmax(b, value, nir_imm_float(b, -1));
    value = nir_fmin(b, value, nir_imm_float(b, 1));
    return keep_low_bits(b, nir_f2i_round(b, nir_fmul(b, value, largest(b, bits - 1)), WORD_BITS), bits);
}

static nir_value *decode_snorm(nir_builder *b, nir_value *value, unsigned bits)
{
    nir_value *shift = nir_imm_int(b, WORD_BITS - bits);
    value = nir_i2f(b, nir_ishr(b, nir_ishl(b, value, shift), shift), WORD_BITS);
    value = nir_fdiv(b, value, largest(b, bits - 1));
    return nir_fmax(b, value, nir_imm_float(b, -1));
}

static nir_value *encode_half(nir_builder *b, nir_value *value, unsigned bits)
{
    return nir_u2u(b, nir_f2f(b, value, bits), WORD_BITS);
}

static nir_value *decode_half(nir_builder *b, nir_value *value, unsigned bits)
{
    return nir_f2f(b, nir_u2u(b, value, bits), WORD_BITS);
}

void nir_build_pack_unorm(nir_library_call *call)
{
    pack(call, encode_unorm);
}

void nir_build_pack_snorm(nir_library_call *call)
{
    pack(call, encode_snorm);
}

void nir_build_pack_half(nir_library_call *call)
{
    pack(call, encode_half);
}

void nir_build_unpack_unorm(nir_library_call *call)
{
    unpack(call, decode_unorm);
}

void nir_build_unpack_snorm(nir_library_call *call)
{
    unpack(call, decode_snorm);
}

void nir_build_unpack_half(nir_library_call *call)
{
    unpack(call, decode_half);
}

static nir_value *join_fields(nir_builder *b, nir_scalars fields, unsigned count)
{
    unsigned bits = count * fields[0]->bits;
    if (count == 1)
        return fields[0];
    nir_value *low = join_fields(b, fields, count / 2);
    nir_value *high = join_fields(b, fields + count / 2, count / 2);
    if (bits == 64)
        return nir_pack_64(b, low, high);
    low = nir_resize_uint(b, low, bits);
    high = nir_resize_uint(b, high, bits);
    return nir_ior(b, low, nir_ishl(b, high, nir_imm_int(b, bits / 2)));
}

void nir_build_pack_bits(nir_library_call *call)
{
    call->result[0] = join_fields(call->b, call->arguments[0], call->argument_types[0]->rows);
}

void nir_build_unpack_bits(nir_library_call *call)
{
    nir_builder *b = call->b;
    unsigned bits = type_bits(call->type);
    for (unsigned i = 0; i < call->type->rows; i++) {
        nir_value *word = call->arguments[0][0];
        if (word->bits == 64)
            word = i * bits < WORD_BITS ? nir_unpack_64_low(b, word) : nir_unpack_64_high(b, word);
        call->result[i] = nir_resize_uint(b, nir_ushr(b, word, nir_imm_int(b, i * bits % WORD_BITS)), bits);
    }
}
