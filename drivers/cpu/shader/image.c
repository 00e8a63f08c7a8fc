/* A texel outside the image, like any texel of a unit without a view, reads as zeros and is not written. */
#include "drivers/cpu/shader/image.h"

#include <stdatomic.h>

#include "drivers/cpu/shader/pixel.h"
#include "drivers/cpu/shader/texture.h"

/* The values that a kernel passes to update_texels(). It gets the old words back as the first. */
typedef enum atomic_value {
    ATOMIC_OPERAND,
    ATOMIC_EXPECTED,
    ATOMIC_OFFSET,
    /* These two are equal in all lanes. */
    ATOMIC_OPERATION,
    ATOMIC_WRITING_LANES,
    ATOMIC_VALUE_COUNT,
} atomic_value;

/* A lane that may not write still reads, so that a loop which waits for a texel to change ends in it too. */
static void update_texels(const void *data, uint32_t values[][JIT_LANES])
{
    nir_atomic_op op = values[ATOMIC_OPERATION][0];
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        _Atomic uint32_t *word = (_Atomic uint32_t *)((const uint8_t *)data + values[ATOMIC_OFFSET][lane]);
        uint32_t old = atomic_load(word);
        bool is_done = !(values[ATOMIC_WRITING_LANES][0] & BIT(lane));
        while (!is_done) {
            uint32_t result = nir_atomic_result(op, old, values[ATOMIC_OPERAND][lane], values[ATOMIC_EXPECTED][lane]);
            is_done = atomic_compare_exchange_weak(word, &old, result);
        }
        values[ATOMIC_OPERAND][lane] = old;
    }
}

static nir_value *image_data(const texture_lookup *lookup)
{
    return texture_pointer(lookup, offsetof(kernel_texture, data));
}

static void emit_image_load(texture_lookup *lookup, nir_value *results[4])
{
    nir_builder *b = lookup->b;
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *words[PIXEL_MAX_WORDS] = {zero, zero, zero, zero};
    pixel_format format = lookup->key->format;
    if (format == FORMAT_NONE) {
        if (lookup->info.format != FORMAT_NONE)
            emit_unpack_pixel(b, lookup->info.format, words, results);
        return;
    }

    texel_place place = texture_locate(lookup);
    unsigned size = MIN(format_describe(format)->block_bytes, sizeof(uint32_t));
    nir_load_memory(b, image_data(lookup), place.offset, 0, size, MEMORY_CHANGES, words, pixel_word_count(format));
    for (unsigned i = 0; i < pixel_word_count(format); i++)
        words[i] = nir_select(b, place.is_inside, words[i], zero);
    emit_unpack_pixel(b, format, words, results);
}

static nir_value *data_of(const texture_lookup *lookup, unsigned index)
{
    return lookup->args.data[index] ? lookup->args.data[index] : nir_imm_int(lookup->b, 0);
}

static void emit_image_store(texture_lookup *lookup)
{
    nir_builder *b = lookup->b;
    pixel_format format = lookup->key->format;
    if (format == FORMAT_NONE)
        return;

    texel_place place = texture_locate(lookup);
    nir_value *channels[4];
    for (unsigned i = 0; i < 4; i++)
        channels[i] = data_of(lookup, i);
    nir_value *words[PIXEL_MAX_WORDS];
    emit_pack_pixel(b, format, channels, words);

    unsigned size = MIN(format_describe(format)->block_bytes, sizeof(uint32_t));
    nir_instr *branch = nir_push_if(b, nir_iand(b, place.is_inside, lookup->may_write));
    nir_store_memory(b, image_data(lookup), place.offset, words, pixel_word_count(format), 0, size);
    nir_pop_if(b, branch);
}

static void emit_image_atomic(texture_lookup *lookup, nir_value *results[4])
{
    nir_builder *b = lookup->b;
    if (format_describe(lookup->key->format)->block_bytes != sizeof(uint32_t))
        return;

    texel_place place = texture_locate(lookup);
    nir_value *values[ATOMIC_VALUE_COUNT];
    values[ATOMIC_OPERAND] = data_of(lookup, 0);
    values[ATOMIC_EXPECTED] = data_of(lookup, 1);
    values[ATOMIC_OFFSET] = place.offset;
    values[ATOMIC_OPERATION] = nir_imm_int(b, lookup->info.atomic_op);
    values[ATOMIC_WRITING_LANES] = nir_ballot(b, nir_iand(b, place.is_inside, lookup->may_write));
    nir_value *routine = emit_address(b, (uintptr_t)update_texels);
    nir_value *old;
    nir_call_routine(b, routine, image_data(lookup), values, ATOMIC_VALUE_COUNT, &old, 1);
    results[0] = nir_select(b, place.is_inside, old, results[0]);
}

void emit_image_work(texture_lookup *lookup, nir_value *results[4])
{
    if (lookup->op == NIR_OP_IMAGE_LOAD)
        emit_image_load(lookup, results);
    else if (lookup->op == NIR_OP_IMAGE_STORE)
        emit_image_store(lookup);
    else if (lookup->op == NIR_OP_IMAGE_ATOMIC)
        emit_image_atomic(lookup, results);
    else
        emit_texture_work(lookup, results);
}

void emit_image_op(nir_builder *b, nir_instr *instr, const sampler_key *keys, unsigned first_slot, nir_value *may_write)
{
    replace_with_lookup((texture_lookup){.b = b, .may_write = may_write}, instr, keys, first_slot + instr->tex.unit);
}
