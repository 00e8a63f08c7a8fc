/* Instructions among the invocations of a subgroup: those of 3.49.21 and 3.49.24, and the older KHR and AMD forms. */
#include <spirv/unified1/AMD_shader_ballot.h>

#include "compiler/spirv/reader.h"

#define BALLOT_BITS 32

/* The row says whether the first operand is a scope. */
static void read_scope(spirv_reader *r)
{
    if (r->instruction.row->flags & SPIRV_HAS_SCOPE)
        spirv_require(r, spirv_constant_integer(r, spirv_read_word(r)) == SpvScopeSubgroup,
                      "the scope must be Subgroup");
}

static void read_vote(spirv_reader *r)
{
    read_scope(r);
    nir_value *result = r->instruction.row->each(&r->b, spirv_read_vector(r, 1, 1), TYPE_KIND_BOOL);
    spirv_define_result(r, &result, 1);
}

static void read_whole(spirv_reader *r)
{
    read_scope(r);
    spirv_read_whole(r, r->instruction.row->whole);
}

static void read_bit_count(spirv_reader *r)
{
    static nir_call_builder *const builders[] = {
        [SpvGroupOperationReduce] = nir_build_ballot_bit_count,
        [SpvGroupOperationInclusiveScan] = nir_build_ballot_inclusive_bit_count,
        [SpvGroupOperationExclusiveScan] = nir_build_ballot_exclusive_bit_count,
    };
    read_scope(r);
    uint32_t operation = spirv_read_word(r);
    spirv_require(r, operation < ARRAY_SIZE(builders), "there is no such group operation");
    spirv_read_whole(r, builders[operation]);
}

/* The value may have any type. */
static void move_scalars(spirv_reader *r, spirv_value value, nir_component_builder *build, nir_value *operand)
{
    uint32_t count = value.type->bare->scalar_count;
    nir_value **moved = spirv_new_scalars(r, value.type);
    spirv_spend(r, SPIRV_LIBRARY_WORK * (uint64_t)count);
    for (uint32_t i = 0; i < count; i++)
        moved[i] = build(&r->b, (nir_value *[]){value.scalars[i], operand}, TYPE_KIND_UNSIGNED);
    spirv_define_result(r, moved, count);
}

/* The row's `detail` says whether an invocation, or a distance to one, is given. */
static void read_move(spirv_reader *r)
{
    const spirv_opcode *row = r->instruction.row;
    read_scope(r);
    spirv_value value = spirv_read_value(r);
    move_scalars(r, value, row->each, row->detail ? spirv_index_of(r, spirv_read_word(r)) : NULL);
}

/* Horizontal, vertical and diagonal are 0 to 2. */
static void read_quad_swap(spirv_reader *r)
{
    static nir_component_builder *const builders[] = {
        nir_build_quad_swap_horizontal,
        nir_build_quad_swap_vertical,
        nir_build_quad_swap_diagonal,
    };
    read_scope(r);
    spirv_value value = spirv_read_value(r);
    uint32_t direction = spirv_constant_integer(r, spirv_read_word(r));
    spirv_require(r, direction < ARRAY_SIZE(builders), "there is no such direction");
    move_scalars(r, value, builders[direction], NULL);
}

/* The row's `detail` is a nir_combination, and its `second_detail` the type_kind that it takes the value as. */
static void read_combination(spirv_reader *r)
{
    static const nir_scan scans[] = {
        [SpvGroupOperationReduce] = NIR_SCAN_ALL,
        [SpvGroupOperationInclusiveScan] = NIR_SCAN_INCLUSIVE,
        [SpvGroupOperationExclusiveScan] = NIR_SCAN_EXCLUSIVE,
        [SpvGroupOperationClusteredReduce] = NIR_SCAN_ALL,
    };
    const spirv_opcode *row = r->instruction.row;
    read_scope(r);
    uint32_t operation = spirv_read_word(r);
    spirv_require(r, operation < ARRAY_SIZE(scans), "there is no such group operation");
    spirv_value value = spirv_read_value(r);
    const shader_type *type = value.type->bare;
    spirv_require(r, type->columns == 1 && spirv_can_be_kind(type, row->second_detail), "the value has the wrong type");
    uint32_t cluster_size = 0;
    if (operation == SpvGroupOperationClusteredReduce) {
        cluster_size = spirv_constant_integer(r, spirv_read_word(r));
        spirv_require(r, is_power_of_two(cluster_size), "the cluster's size is not a power of two");
    }
    spirv_spend(r, SPIRV_LIBRARY_WORK * (uint64_t)type->rows);
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < type->rows; i++) {
        components[i] = nir_subgroup_combine(&r->b, value.scalars[i], row->second_detail, row->detail, scans[operation],
                                             cluster_size);
    }
    spirv_define_result(r, components, type->rows);
}

/* An invocation that is not active gives zero. */
static nir_value *build_read_or_zero(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *is_active = nir_ballot_has(b, nir_ballot(b, nir_imm_bool(b, true)), x[1]);
    nir_value *other = nir_subgroup_shuffle(b, x[0], x[1]);
    return nir_select(b, is_active, other, nir_imm(b, 0, other->bits));
}

static void read_swizzle(spirv_reader *r)
{
    nir_builder *b = &r->b;
    spirv_value value = spirv_read_value(r);
    nir_value **offsets = spirv_read_vector(r, NIR_QUAD_SIZE, 32);
    nir_value *own = nir_subgroup_invocation(b);
    nir_value *place = nir_iand(b, own, nir_imm_int(b, NIR_QUAD_SIZE - 1));
    nir_value *offset = offsets[0];
    for (unsigned i = 1; i < NIR_QUAD_SIZE; i++)
        offset = nir_select(b, nir_ieq(b, place, nir_imm_int(b, i)), offsets[i], offset);
    move_scalars(r, value, build_read_or_zero, nir_iadd(b, nir_isub(b, own, place), offset));
}

static void read_masked_swizzle(spirv_reader *r)
{
    nir_builder *b = &r->b;
    spirv_value value = spirv_read_value(r);
    nir_value **masks = spirv_read_vector(r, 3, 32);
    nir_value *source = nir_ixor(b, nir_ior(b, nir_iand(b, nir_subgroup_invocation(b), masks[0]), masks[1]), masks[2]);
    move_scalars(r, value, build_read_or_zero, source);
}

static void read_write_invocation(spirv_reader *r)
{
    spirv_value kept = spirv_read_value(r);
    const shader_type *type = kept.type->bare;
    spirv_require(r, type->columns == 1, "the value is neither a scalar nor a vector");
    nir_value **written = spirv_read_vector(r, type->rows, type_bits(type));
    nir_value *chosen = spirv_index_of(r, spirv_read_word(r));
    nir_value *is_chosen = nir_ieq(&r->b, nir_subgroup_invocation(&r->b), chosen);
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < type->rows; i++)
        components[i] = nir_select(&r->b, is_chosen, written[i], kept.scalars[i]);
    spirv_define_result(r, components, type->rows);
}

static void read_count_below(spirv_reader *r)
{
    nir_value *mask = spirv_index_of(r, spirv_read_word(r));
    nir_value *below = nir_read_system_value(&r->b, SYSTEM_SUBGROUP_LT_MASK, 0, BALLOT_BITS);
    nir_value *count = nir_bit_count(&r->b, nir_iand(&r->b, mask, below));
    spirv_define_result(r, &count, 1);
}

const spirv_opcode spirv_amd_ballot_instructions[] = {
    {AMD_shader_ballotSwizzleInvocationsAMD, "SwizzleInvocationsAMD", read_swizzle, .features = SPIRV_SUBGROUPS},
    {AMD_shader_ballotSwizzleInvocationsMaskedAMD, "SwizzleInvocationsMaskedAMD", read_masked_swizzle,
     .features = SPIRV_SUBGROUPS},
    {AMD_shader_ballotWriteInvocationAMD, "WriteInvocationAMD", read_write_invocation, .features = SPIRV_SUBGROUPS},
    {AMD_shader_ballotMbcntAMD, "MbcntAMD", read_count_below, .features = SPIRV_SUBGROUPS},
    {0},
};

#define UNSCOPED(name, handler, ...) SPIRV_ROW(name, handler, SPIRV_COMPUTES, .features = SPIRV_SUBGROUPS, __VA_ARGS__)
#define GROUP(name, handler, ...)                                                                                      \
    SPIRV_ROW(Group##name, handler, SPIRV_COMPUTES | SPIRV_HAS_SCOPE, .features = SPIRV_SUBGROUPS, __VA_ARGS__)
#define WHOLE(name, builder, letters) GROUP(NonUniform##name, read_whole, .whole = (builder), .signature = (letters))
#define MOVE(name, builder) GROUP(name, read_move, .each = (builder), .detail = true)
#define COMBINATION(name, combination, kind)                                                                           \
    GROUP(name, read_combination, .detail = NIR_COMBINE_##combination, .second_detail = TYPE_KIND_##kind)
/* An instruction for uniform control flow does what the other two do. */
#define THREE_FORMS(name, combination, kind)                                                                           \
    COMBINATION(name, combination, kind), COMBINATION(NonUniform##name, combination, kind),                            \
        COMBINATION(name##NonUniformAMD, combination, kind)

const spirv_opcode spirv_subgroup_opcodes[] = {
    UNSCOPED(SubgroupAnyKHR, read_vote, .each = nir_build_vote_any),
    UNSCOPED(SubgroupAllKHR, read_vote, .each = nir_build_vote_all),
    UNSCOPED(SubgroupAllEqualKHR, read_vote, .each = nir_build_vote_equal),
    UNSCOPED(SubgroupBallotKHR, read_whole, .whole = nir_build_ballot, .signature = "ub"),
    UNSCOPED(SubgroupFirstInvocationKHR, read_move, .each = nir_build_read_first_invocation),
    UNSCOPED(SubgroupReadInvocationKHR, read_move, .each = nir_build_read_invocation, .detail = true),

    GROUP(Any, read_vote, .each = nir_build_vote_any),
    GROUP(All, read_vote, .each = nir_build_vote_all),
    GROUP(NonUniformAny, read_vote, .each = nir_build_vote_any),
    GROUP(NonUniformAll, read_vote, .each = nir_build_vote_all),
    WHOLE(Elect, nir_build_elect, "b"),
    WHOLE(AllEqual, nir_build_all_equal, "bx"),

    WHOLE(Ballot, nir_build_ballot, "ub"),
    WHOLE(InverseBallot, nir_build_inverse_ballot, "bu"),
    WHOLE(BallotBitExtract, nir_build_ballot_bit_extract, "bun"),
    WHOLE(BallotFindLSB, nir_build_ballot_find_lsb, "nu"),
    WHOLE(BallotFindMSB, nir_build_ballot_find_msb, "nu"),
    GROUP(NonUniformBallotBitCount, read_bit_count, .signature = "nu"),

    GROUP(NonUniformBroadcastFirst, read_move, .each = nir_build_read_first_invocation),
    MOVE(Broadcast, nir_build_read_invocation),
    MOVE(NonUniformBroadcast, nir_build_read_invocation),
    MOVE(NonUniformShuffle, nir_build_read_invocation),
    MOVE(NonUniformShuffleXor, nir_build_shuffle_xor),
    MOVE(NonUniformShuffleUp, nir_build_shuffle_up),
    MOVE(NonUniformShuffleDown, nir_build_shuffle_down),
    MOVE(NonUniformQuadBroadcast, nir_build_quad_broadcast),
    GROUP(NonUniformQuadSwap, read_quad_swap, .each = NULL),

    THREE_FORMS(IAdd, ADD, UNSIGNED),
    THREE_FORMS(FAdd, ADD, FLOAT),
    THREE_FORMS(SMin, MIN, SIGNED),
    THREE_FORMS(UMin, MIN, UNSIGNED),
    THREE_FORMS(FMin, MIN, FLOAT),
    THREE_FORMS(SMax, MAX, SIGNED),
    THREE_FORMS(UMax, MAX, UNSIGNED),
    THREE_FORMS(FMax, MAX, FLOAT),
    COMBINATION(NonUniformIMul, MUL, UNSIGNED),
    COMBINATION(NonUniformFMul, MUL, FLOAT),
    COMBINATION(NonUniformBitwiseAnd, AND, UNSIGNED),
    COMBINATION(NonUniformBitwiseOr, OR, UNSIGNED),
    COMBINATION(NonUniformBitwiseXor, XOR, UNSIGNED),
    COMBINATION(NonUniformLogicalAnd, AND, BOOL),
    COMBINATION(NonUniformLogicalOr, OR, BOOL),
    COMBINATION(NonUniformLogicalXor, XOR, BOOL),
    {0},
};
