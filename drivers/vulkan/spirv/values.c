/* Gives NIR's untyped scalars the types that their users want. */
#include "drivers/vulkan/spirv/emitter.h"

spv_id spv_scalar_type(spv_emitter *e, spv_kind kind, unsigned bits)
{
    spv_module *m = &e->module;
    if (bits == 1)
        return spv_type(m, SpvOpTypeBool, NO_WORDS);
    if (kind == KIND_FLOAT) {
        e->float_sizes |= bits;
        if (bits != WORD_BITS)
            spv_capability(m, bits == 64 ? SpvCapabilityFloat64 : SpvCapabilityFloat16);
        return spv_type(m, SpvOpTypeFloat, WORDS(bits));
    }
    /* Without such integers, only packHalf2x16() and its inverse have 16-bit values. A word holds them. */
    if (bits == 16 && !e->features->int16)
        bits = WORD_BITS;
    if (bits != WORD_BITS)
        spv_capability(m, bits == 64 ? SpvCapabilityInt64 : bits == 16 ? SpvCapabilityInt16 : SpvCapabilityInt8);
    return spv_type(m, SpvOpTypeInt, WORDS(bits, kind == KIND_INT));
}

spv_id spv_vector_type(spv_emitter *e, spv_kind kind, unsigned count)
{
    spv_id scalar = spv_scalar_type(e, kind, WORD_BITS);
    return count == 1 ? scalar : spv_type(&e->module, SpvOpTypeVector, WORDS(scalar, count));
}

spv_id spv_array_type(spv_emitter *e, spv_id element, uint32_t length)
{
    return spv_type(&e->module, SpvOpTypeArray, WORDS(element, spv_uint(e, length)));
}

spv_id spv_literal(spv_emitter *e, spv_kind kind, unsigned bits, uint64_t value)
{
    spv_id type = spv_scalar_type(e, kind, bits);
    if (bits == 1)
        return spv_constant(&e->module, value ? SpvOpConstantTrue : SpvOpConstantFalse, type, NO_WORDS);
    const uint32_t words[2] = {(uint32_t)value, (uint32_t)(value >> WORD_BITS)};
    return spv_constant(&e->module, SpvOpConstant, type, (spv_words){words, bits == 64 ? 2 : 1});
}

spv_id spv_uint(spv_emitter *e, uint32_t value)
{
    return spv_literal(e, KIND_UINT, WORD_BITS, value);
}

spv_id spv_float(spv_emitter *e, float value)
{
    return spv_literal(e, KIND_FLOAT, WORD_BITS, float_to_bits(value));
}

spv_kind spv_plain_kind(const spv_emitter *e, unsigned bits)
{
    return bits == 64 && !e->features->int64 ? KIND_FLOAT : KIND_UINT;
}

spv_kind spv_kind_of_type(type_base type)
{
    if (type == TYPE_FLOAT)
        return KIND_FLOAT;
    return type == TYPE_INT ? KIND_INT : KIND_UINT;
}

spv_kind spv_kind_of_format(pixel_format format)
{
    return spv_kind_of_type(vk_texel_type(format));
}

spv_id spv_get(spv_emitter *e, const nir_value *value, spv_kind kind)
{
    if (nir_is_constant(value))
        return spv_literal(e, kind, value->bits, value->instr->constant);
    const spv_value *known = &e->values[value->index];
    if (known->kind == kind || value->bits == 1)
        return known->id;
    return spv_compute(&e->module, SpvOpBitcast, spv_scalar_type(e, kind, value->bits), WORDS(known->id));
}

void spv_set(spv_emitter *e, const nir_value *value, spv_kind kind, spv_id id)
{
    e->values[value->index].id = id;
    e->values[value->index].kind = kind;
}

spv_id spv_join(spv_emitter *e, spv_kind kind, const spv_id *components, unsigned count)
{
    if (count == 1)
        return components[0];
    return spv_compute(&e->module, SpvOpCompositeConstruct, spv_vector_type(e, kind, count),
                       (spv_words){components, count});
}

spv_id spv_get_vector(spv_emitter *e, nir_value *const *values, unsigned count, spv_kind kind)
{
    spv_id components[NIR_MAX_COMPONENTS] = {0};
    bool is_constant = true;
    for (unsigned i = 0; i < count; i++) {
        components[i] = values[i] ? spv_get(e, values[i], kind) : spv_literal(e, kind, WORD_BITS, 0);
        is_constant &= !values[i] || nir_is_constant(values[i]);
    }
    if (!is_constant || count == 1)
        return spv_join(e, kind, components, count);
    return spv_constant(&e->module, SpvOpConstantComposite, spv_vector_type(e, kind, count),
                        (spv_words){components, count});
}

void spv_set_results(spv_emitter *e, const nir_instr *instr, spv_kind kind, spv_id vector, unsigned count)
{
    for (uint32_t i = 0; i < instr->result_count; i++) {
        spv_id component = vector;
        if (i >= count)
            component = spv_literal(e, kind, WORD_BITS, 0);
        else if (count > 1)
            component = spv_compute(&e->module, SpvOpCompositeExtract, spv_vector_type(e, kind, 1), WORDS(vector, i));
        spv_set(e, &instr->results[i], kind, component);
    }
}

spv_id spv_get_index(spv_emitter *e, const nir_value *index, uint32_t last)
{
    if (nir_is_constant(index))
        return spv_uint(e, MIN(nir_constant_uint(index), last));
    return spv_compute_glsl(&e->module, GLSLstd450UMin, spv_vector_type(e, KIND_UINT, 1),
                            WORDS(spv_get(e, index, KIND_UINT), spv_uint(e, last)));
}

spv_id spv_part(spv_emitter *e, SpvStorageClass storage, spv_id part_type, spv_words path)
{
    if (path.count == 1)
        return path.items[0];
    spv_id pointer = spv_type(&e->module, SpvOpTypePointer, WORDS(storage, part_type));
    return spv_compute(&e->module, SpvOpAccessChain, pointer, path);
}

spv_id spv_load_part(spv_emitter *e, SpvStorageClass storage, spv_kind kind, spv_words path)
{
    spv_id type = spv_vector_type(e, kind, 1);
    return spv_compute(&e->module, SpvOpLoad, type, WORDS(spv_part(e, storage, type, path)));
}
