/* Emits the opcodes that change a value's size or meaning. */
#include "drivers/vulkan/spirv/emitter.h"

#define HALF_BITS 16

static spv_id convert(spv_emitter *e, SpvOp op, spv_id value, spv_kind kind, unsigned bits)
{
    return spv_compute(&e->module, op, spv_scalar_type(e, kind, bits), WORDS(value));
}

static spv_id resize_integer(spv_emitter *e, SpvOp op, spv_id value, unsigned from_bits, unsigned bits)
{
    spv_id type = spv_scalar_type(e, KIND_UINT, bits);
    if (type != spv_scalar_type(e, KIND_UINT, from_bits))
        return convert(e, op, value, KIND_UINT, bits);
    if (bits >= from_bits)
        return value;
    /* The device holds 16 bits in a word. */
    return spv_compute(&e->module, SpvOpBitwiseAnd, type, WORDS(value, spv_uint(e, low_bits(bits))));
}

static spv_id resize_float(spv_emitter *e, spv_id value, unsigned from_bits, unsigned bits)
{
    return bits == from_bits ? value : convert(e, SpvOpFConvert, value, KIND_FLOAT, bits);
}

/* These two need no 16-bit floats of the device. */
static spv_id widen_half(spv_emitter *e, const nir_value *half)
{
    spv_module *m = &e->module;
    spv_id word = resize_integer(e, SpvOpUConvert, spv_get(e, half, KIND_UINT), HALF_BITS, WORD_BITS);
    spv_id pair = spv_compute_glsl(m, GLSLstd450UnpackHalf2x16, spv_vector_type(e, KIND_FLOAT, 2), WORDS(word));
    return spv_compute(m, SpvOpCompositeExtract, spv_vector_type(e, KIND_FLOAT, 1), WORDS(pair, 0));
}

static spv_id narrow_to_half(spv_emitter *e, spv_id single)
{
    spv_id pair = spv_join(e, KIND_FLOAT, (spv_id[]){single, spv_float(e, 0)}, 2);
    spv_id word = spv_compute_glsl(&e->module, GLSLstd450PackHalf2x16, spv_vector_type(e, KIND_UINT, 1), WORDS(pair));
    return resize_integer(e, SpvOpUConvert, word, WORD_BITS, HALF_BITS);
}

static void emit_float_to_float(spv_emitter *e, const nir_value *source, const nir_value *result)
{
    spv_id value = source->bits == HALF_BITS ? widen_half(e, source) : spv_get(e, source, KIND_FLOAT);
    value = resize_float(e, value, MAX(source->bits, WORD_BITS), MAX(result->bits, WORD_BITS));
    if (result->bits == HALF_BITS)
        spv_set(e, result, KIND_UINT, narrow_to_half(e, value));
    else
        spv_set(e, result, KIND_FLOAT, value);
}

static void emit_float_to_integer(spv_emitter *e, nir_op op, const nir_value *source, const nir_value *result)
{
    spv_id value = spv_get(e, source, KIND_FLOAT);
    if (op == NIR_OP_F2I_ROUND) {
        spv_id type = spv_scalar_type(e, KIND_FLOAT, source->bits);
        value = spv_compute_glsl(&e->module, GLSLstd450RoundEven, type, WORDS(value));
    }
    SpvOp conversion = op == NIR_OP_F2U ? SpvOpConvertFToU : SpvOpConvertFToS;
    spv_set(e, result, KIND_UINT, convert(e, conversion, value, KIND_UINT, result->bits));
}

static void emit_from_boolean(spv_emitter *e, spv_kind kind, const nir_value *source, const nir_value *result)
{
    unsigned bits = result->bits;
    spv_id one = spv_literal(e, kind, bits, kind == KIND_FLOAT ? nir_float_to_bits(1, bits) : 1);
    spv_id zero = spv_literal(e, kind, bits, 0);
    spv_id type = spv_scalar_type(e, kind, bits);
    spv_set(e, result, kind, spv_compute(&e->module, SpvOpSelect, type, WORDS(spv_get(e, source, kind), one, zero)));
}

static void emit_pack(spv_emitter *e, const nir_instr *pack)
{
    spv_kind kind = spv_plain_kind(e, 64);
    spv_set(e, pack->results, kind, convert(e, SpvOpBitcast, spv_get_vector(e, pack->sources, 2, KIND_UINT), kind, 64));
}

static void emit_unpack(spv_emitter *e, const nir_value *source, unsigned half, const nir_value *result)
{
    spv_module *m = &e->module;
    spv_id whole = spv_get(e, source, spv_plain_kind(e, 64));
    spv_id pair = spv_compute(m, SpvOpBitcast, spv_vector_type(e, KIND_UINT, 2), WORDS(whole));
    spv_id word = spv_compute(m, SpvOpCompositeExtract, spv_vector_type(e, KIND_UINT, 1), WORDS(pair, half));
    spv_set(e, result, KIND_UINT, word);
}

bool spv_emit_conversion(spv_emitter *e, const nir_instr *instr)
{
    if (!nir_op_infos[instr->op].is_alu)
        return false;
    const nir_value *source = instr->sources[0];
    const nir_value *result = instr->results;
    switch (instr->op) {
    case NIR_OP_F2I:
    case NIR_OP_F2I_ROUND:
    case NIR_OP_F2U:
        emit_float_to_integer(e, instr->op, source, result);
        return true;
    case NIR_OP_I2F:
    case NIR_OP_U2F: {
        SpvOp op = instr->op == NIR_OP_I2F ? SpvOpConvertSToF : SpvOpConvertUToF;
        spv_set(e, result, KIND_FLOAT, convert(e, op, spv_get(e, source, KIND_UINT), KIND_FLOAT, result->bits));
        return true;
    }
    case NIR_OP_F2F:
        emit_float_to_float(e, source, result);
        return true;
    case NIR_OP_I2I:
    case NIR_OP_U2U: {
        SpvOp op = instr->op == NIR_OP_I2I ? SpvOpSConvert : SpvOpUConvert;
        spv_set(e, result, KIND_UINT, resize_integer(e, op, spv_get(e, source, KIND_UINT), source->bits, result->bits));
        return true;
    }
    case NIR_OP_B2F:
    case NIR_OP_B2I:
        emit_from_boolean(e, instr->op == NIR_OP_B2F ? KIND_FLOAT : KIND_UINT, source, result);
        return true;
    case NIR_OP_PACK_64:
        emit_pack(e, instr);
        return true;
    case NIR_OP_UNPACK_64_LOW:
    case NIR_OP_UNPACK_64_HIGH:
        emit_unpack(e, source, instr->op == NIR_OP_UNPACK_64_HIGH, result);
        return true;
    default:
        return false;
    }
}
