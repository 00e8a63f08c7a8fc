/* Votes, ballots and reads of other invocations (GLSL 4.60, 8.18; ARB_shader_ballot; KHR_shader_subgroup). */
#include "compiler/nir/nir_library.h"

#define WORD_BITS 32

nir_value *nir_subgroup_invocation(nir_builder *b)
{
    return nir_load_system_value(b, SYSTEM_SUBGROUP_INVOCATION, 0);
}

static nir_value *as_word(nir_builder *b, nir_value *value)
{
    if (value->bits == 1)
        return nir_b2i(b, value, WORD_BITS);
    return value->bits == WORD_BITS ? value : nir_u2u(b, value, WORD_BITS);
}

static nir_value *from_word(nir_builder *b, nir_value *word, unsigned bits)
{
    if (bits == 1)
        return nir_ine(b, word, nir_imm_int(b, 0));
    return bits == WORD_BITS ? word : nir_u2u(b, word, bits);
}

/* Reads the first active invocation if `invocation` is NULL. */
static nir_value *read_other(nir_builder *b, nir_value *value, nir_value *invocation)
{
    if (value->bits == 64) {
        nir_value *low = read_other(b, nir_unpack_64_low(b, value), invocation);
        return nir_pack_64(b, low, read_other(b, nir_unpack_64_high(b, value), invocation));
    }
    nir_value *word = as_word(b, value);
    return from_word(b, invocation ? nir_shuffle(b, word, invocation) : nir_read_first_lane(b, word), value->bits);
}

nir_value *nir_subgroup_shuffle(nir_builder *b, nir_value *value, nir_value *invocation)
{
    return read_other(b, value, as_word(b, invocation));
}

nir_value *nir_ballot_has(nir_builder *b, nir_value *ballot, nir_value *invocation)
{
    nir_value *shifted = nir_ushr(b, ballot, invocation);
    return from_word(b, nir_iand(b, shifted, nir_imm_int(b, 1)), 1);
}

nir_value *nir_subgroup_combine(nir_builder *b, nir_value *value, type_kind kind, nir_combination combination,
                                nir_scan scan, uint32_t cluster_size)
{
    static const struct {
        nir_op of_floats, of_signed, of_unsigned;
    } opcodes[] = {
        [NIR_COMBINE_ADD] = {NIR_OP_FADD, NIR_OP_IADD, NIR_OP_IADD},
        [NIR_COMBINE_MUL] = {NIR_OP_FMUL, NIR_OP_IMUL, NIR_OP_IMUL},
        [NIR_COMBINE_MIN] = {NIR_OP_FMIN, NIR_OP_IMIN, NIR_OP_UMIN},
        [NIR_COMBINE_MAX] = {NIR_OP_FMAX, NIR_OP_IMAX, NIR_OP_UMAX},
        [NIR_COMBINE_AND] = {NIR_OP_IAND, NIR_OP_IAND, NIR_OP_IAND},
        [NIR_COMBINE_OR] = {NIR_OP_IOR, NIR_OP_IOR, NIR_OP_IOR},
        [NIR_COMBINE_XOR] = {NIR_OP_IXOR, NIR_OP_IXOR, NIR_OP_IXOR},
    };
    nir_op op = kind == TYPE_KIND_FLOAT    ? opcodes[combination].of_floats
                : kind == TYPE_KIND_SIGNED ? opcodes[combination].of_signed
                                           : opcodes[combination].of_unsigned;
    if (value->bits > 1)
        return nir_subgroup_reduce(b, value, op, scan, cluster_size);
    return from_word(b, nir_subgroup_reduce(b, as_word(b, value), op, scan, cluster_size), 1);
}

nir_value *nir_build_vote_any(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *voters = nir_ballot(b, x[0]);
    return nir_ine(b, voters, nir_imm_int(b, 0));
}

nir_value *nir_build_vote_all(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *objectors = nir_ballot(b, nir_inot(b, x[0]));
    return nir_ieq(b, objectors, nir_imm_int(b, 0));
}

nir_value *nir_build_vote_equal(nir_builder *b, nir_scalars x, type_kind kind)
{
    nir_value *none = nir_inot(b, nir_build_vote_any(b, x, kind));
    return nir_ior(b, none, nir_build_vote_all(b, x, kind));
}

nir_value *nir_build_ballot_64(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *voters = nir_ballot(b, x[0]);
    return nir_pack_64(b, voters, nir_imm_int(b, 0));
}

nir_value *nir_build_read_invocation(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_subgroup_shuffle(b, x[0], x[1]);
}

nir_value *nir_build_read_first_invocation(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return read_other(b, x[0], NULL);
}

static nir_value *read_relative(nir_builder *b, nir_value *value, nir_op op, nir_value *distance)
{
    nir_value *own = nir_subgroup_invocation(b);
    return read_other(b, value, nir_alu(b, op, (nir_value *[]){own, as_word(b, distance)}, 0));
}

nir_value *nir_build_shuffle_xor(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return read_relative(b, x[0], NIR_OP_IXOR, x[1]);
}

nir_value *nir_build_shuffle_up(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return read_relative(b, x[0], NIR_OP_ISUB, x[1]);
}

nir_value *nir_build_shuffle_down(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return read_relative(b, x[0], NIR_OP_IADD, x[1]);
}

nir_value *nir_build_quad_broadcast(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *own = nir_subgroup_invocation(b);
    nir_value *first = nir_iand(b, own, nir_imm_int(b, -NIR_QUAD_SIZE));
    return read_other(b, x[0], nir_iadd(b, first, as_word(b, x[1])));
}

nir_value *nir_build_quad_swap_horizontal(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return read_relative(b, x[0], NIR_OP_IXOR, nir_imm_int(b, 1));
}

nir_value *nir_build_quad_swap_vertical(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return read_relative(b, x[0], NIR_OP_IXOR, nir_imm_int(b, 2));
}

nir_value *nir_build_quad_swap_diagonal(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return read_relative(b, x[0], NIR_OP_IXOR, nir_imm_int(b, 3));
}

void nir_build_elect(nir_library_call *call)
{
    nir_value *own = nir_subgroup_invocation(call->b);
    call->result[0] = nir_ieq(call->b, own, nir_read_first_lane(call->b, own));
}

void nir_build_all_equal(nir_library_call *call)
{
    nir_builder *b = call->b;
    const shader_type *type = call->argument_types[0];
    nir_value *is_equal = nir_imm_bool(b, true);
    for (unsigned i = 0; i < type->scalar_count; i++) {
        nir_value *own = call->arguments[0][i];
        nir_value *first = read_other(b, own, NULL);
        is_equal = nir_iand(b, is_equal,
                            type_kind_of(type) == TYPE_KIND_FLOAT ? nir_feq(b, own, first) : nir_ieq(b, own, first));
    }
    call->result[0] = nir_build_vote_all(b, &is_equal, TYPE_KIND_BOOL);
}

void nir_build_ballot(nir_library_call *call)
{
    call->result[0] = nir_ballot(call->b, call->arguments[0][0]);
    for (unsigned i = 1; i < call->type->rows; i++)
        call->result[i] = nir_imm_int(call->b, 0);
}

void nir_build_inverse_ballot(nir_library_call *call)
{
    call->result[0] = nir_ballot_has(call->b, call->arguments[0][0], nir_subgroup_invocation(call->b));
}

void nir_build_ballot_bit_extract(nir_library_call *call)
{
    nir_builder *b = call->b;
    nir_value *index = as_word(b, call->arguments[1][0]);
    nir_value *word_index = nir_udiv(b, index, nir_imm_int(b, WORD_BITS));
    nir_value *word = call->arguments[0][0];
    for (unsigned i = 1; i < call->argument_types[0]->rows; i++)
        word = nir_select(b, nir_ieq(b, word_index, nir_imm_int(b, i)), call->arguments[0][i], word);
    call->result[0] = nir_ballot_has(b, word, index);
}

/* Applies an opcode to those bits of a ballot that are in a mask; or, for SYSTEM_SUBGROUP_SIZE, in the subgroup. */
static void search_ballot(nir_library_call *call, nir_op op, system_value mask)
{
    nir_builder *b = call->b;
    nir_value *bits = nir_read_system_value(b, mask, 0, WORD_BITS);
    if (mask == SYSTEM_SUBGROUP_SIZE) {
        nir_value *spare_bits = nir_isub(b, nir_imm_int(b, WORD_BITS), bits);
        bits = nir_ushr(b, nir_imm_int(b, -1), spare_bits);
    }
    bits = nir_iand(b, bits, call->arguments[0][0]);
    nir_value *found = nir_alu(b, op, &bits, 0);
    call->result[0] = type_bits(call->type) == WORD_BITS ? found : nir_i2i(b, found, type_bits(call->type));
}

void nir_build_ballot_bit_count(nir_library_call *call)
{
    search_ballot(call, NIR_OP_BIT_COUNT, SYSTEM_SUBGROUP_SIZE);
}

void nir_build_ballot_inclusive_bit_count(nir_library_call *call)
{
    search_ballot(call, NIR_OP_BIT_COUNT, SYSTEM_SUBGROUP_LE_MASK);
}

void nir_build_ballot_exclusive_bit_count(nir_library_call *call)
{
    search_ballot(call, NIR_OP_BIT_COUNT, SYSTEM_SUBGROUP_LT_MASK);
}

void nir_build_ballot_find_lsb(nir_library_call *call)
{
    search_ballot(call, NIR_OP_FIND_LSB, SYSTEM_SUBGROUP_SIZE);
}

void nir_build_ballot_find_msb(nir_library_call *call)
{
    search_ballot(call, NIR_OP_UFIND_MSB, SYSTEM_SUBGROUP_SIZE);
}
