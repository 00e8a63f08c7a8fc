/*
 * Makes buffers arrays of 32-bit integers. Values of other sizes become parts of words, and atomics on floats become
 * loops that compare and exchange, so no device needs a feature for either.
 */
#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_portable.h"

#define WORD_BYTES 4
#define QUIET_BIT BIT(22)

static nir_value *word_offset(nir_builder *b, nir_value *offset)
{
    return nir_iand(b, offset, nir_imm_int(b, -WORD_BYTES));
}

static nir_value *shift_within_word(nir_builder *b, nir_value *offset)
{
    return nir_imul(b, nir_iand(b, offset, nir_imm_int(b, WORD_BYTES - 1)), nir_imm_int(b, 8));
}

static nir_value *part_of_word(nir_builder *b, nir_value *word, nir_value *offset, unsigned bits)
{
    return nir_u2u(b, nir_ushr(b, word, shift_within_word(b, offset)), bits);
}

static nir_value *load_constant_by_words(nir_builder *b, const nir_instr *load)
{
    nir_value *offset = load->sources[0];
    uint32_t buffer = load->immediates[0];
    if (load->results->bits < 32)
        return part_of_word(b, nir_load_constant(b, word_offset(b, offset), buffer, 32), offset, load->results->bits);
    nir_value *low = nir_load_constant(b, offset, buffer, 32);
    return nir_pack_64(b, low, nir_load_constant(b, nir_iadd(b, offset, nir_imm_int(b, WORD_BYTES)), buffer, 32));
}

/* Other invocations may be writing the rest of the word. */
static void store_part_of_word(nir_builder *b, const nir_instr *store)
{
    nir_value *buffer = store->sources[0];
    nir_value *offset = word_offset(b, store->sources[1]);
    nir_value *shift = shift_within_word(b, store->sources[1]);
    nir_value *value = store->sources[2];
    nir_value *others = nir_inot(b, nir_ishl(b, nir_imm(b, low_bits(value->bits), 32), shift));
    nir_value *placed = nir_ishl(b, nir_u2u(b, value, 32), shift);
    nir_storage_atomic(b, buffer, offset, others, others, NIR_ATOMIC_AND);
    nir_storage_atomic(b, buffer, offset, placed, placed, NIR_ATOMIC_OR);
}

static nir_value *is_signalling_nan(nir_builder *b, nir_value *value)
{
    nir_value *is_loud = nir_ieq(b, nir_iand(b, value, nir_imm_int(b, QUIET_BIT)), nir_imm_int(b, 0));
    return nir_iand(b, nir_fne(b, value, value), is_loud);
}

/* INTEL_shader_atomic_float_minmax: a signalling NaN wins, and a quiet one loses to a number. */
static nir_value *choose_float(nir_builder *b, nir_value *old, nir_value *operand, nir_value *is_beyond)
{
    nir_value *wins = nir_ior(b, is_beyond, nir_ior(b, is_signalling_nan(b, operand), nir_fne(b, old, old)));
    return nir_select(b, nir_iand(b, wins, nir_inot(b, is_signalling_nan(b, old))), operand, old);
}

/* As nir_atomic_result(). */
static nir_value *float_atomic_result(nir_builder *b, const nir_instr *atomic, nir_value *old)
{
    nir_value *operand = atomic->sources[2];
    switch (atomic->immediates[0]) {
    case NIR_ATOMIC_FADD:
        return nir_fadd(b, old, operand);
    case NIR_ATOMIC_FMIN:
        return choose_float(b, old, operand, nir_flt(b, operand, old));
    case NIR_ATOMIC_FMAX:
        return choose_float(b, old, operand, nir_flt(b, old, operand));
    default:
        return nir_select(b, nir_feq(b, old, atomic->sources[3]), operand, old);
    }
}

static nir_value *loop_until_exchanged(nir_builder *b, const nir_instr *atomic)
{
    nir_value *buffer = atomic->sources[0];
    nir_value *offset = atomic->sources[1];
    nir_value *first_guess = nir_load_storage(b, buffer, offset);
    nir_instr *loop = nir_push_loop(b, &first_guess, 1);
    nir_value *guess = loop->parameters;
    b->exact = true;
    nir_value *wanted = float_atomic_result(b, atomic, guess);
    nir_value *found = nir_storage_atomic(b, buffer, offset, wanted, guess, NIR_ATOMIC_COMPARE_EXCHANGE);
    nir_value *is_done = nir_ieq(b, found, guess);
    /* What an atomic gives a helper is undefined. */
    if (b->shader->stage == STAGE_FRAGMENT)
        is_done = nir_ior(b, is_done, nir_is_helper_invocation(b));
    nir_break_if(b, is_done, &found, 1);
    nir_continue(b, &found, 1);
    nir_pop_loop(b, loop);
    return loop->results;
}

static bool lower_access(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    nir_value *value = NULL;
    if (instr->op == NIR_OP_LOAD_CONSTANT && instr->results->bits != 32) {
        value = load_constant_by_words(b, instr);
    } else if (instr->op == NIR_OP_LOAD_NARROW_STORAGE) {
        nir_value *word = nir_load_storage(b, instr->sources[0], word_offset(b, instr->sources[1]));
        value = part_of_word(b, word, instr->sources[1], instr->results->bits);
    } else if (instr->op == NIR_OP_STORE_NARROW_STORAGE) {
        store_part_of_word(b, instr);
    } else if (instr->op == NIR_OP_STORAGE_ATOMIC && instr->immediates[0] >= NIR_ATOMIC_FADD) {
        value = loop_until_exchanged(b, instr);
    } else {
        return false;
    }
    nir_replace_instr(instr, &value);
    return true;
}

bool nir_lower_memory_to_words(nir_shader *shader)
{
    return nir_visit_instrs(shader, lower_access, NULL);
}
