/* Instructions that reach beyond one invocation: to a geometry shader's primitives, and to the subgroup. */
#include "compiler/spirv/reader.h"

/* The row's `detail` says whether a stream is given. */
static uint32_t read_stream(spirv_reader *r)
{
    uint32_t stream = r->instruction.row->detail ? spirv_constant_integer(r, spirv_read_word(r)) : 0;
    spirv_require(r, stream < SHADER_MAX_STREAMS, "there is no such stream");
    return stream;
}

static void read_emit_vertex(spirv_reader *r)
{
    nir_emit_vertex(&r->b, read_stream(r));
}

static void read_end_primitive(spirv_reader *r)
{
    nir_end_primitive(&r->b, read_stream(r));
}

static void read_vote(spirv_reader *r)
{
    nir_value *result = r->instruction.row->each(&r->b, spirv_read_vector(r, 1, 1), TYPE_KIND_BOOL);
    spirv_define_result(r, &result, 1);
}

/* A subgroup fits in the first word. */
static void read_ballot(spirv_reader *r)
{
    nir_value *zero = nir_imm_int(&r->b, 0);
    nir_value *words[] = {nir_ballot(&r->b, spirv_read_vector(r, 1, 1)[0]), zero, zero, zero};
    spirv_define_result(r, words, ARRAY_SIZE(words));
}

/* The row's `detail` says whether an invocation is given. */
static void read_broadcast(spirv_reader *r)
{
    const spirv_opcode *row = r->instruction.row;
    spirv_value value = spirv_read_value(r);
    const shader_type *type = value.type->bare;
    spirv_require(r, type->columns == 1 && type_bits(type) == 32, "the value is not a 32-bit scalar or vector");
    nir_value *invocation = row->detail ? spirv_index_of(r, spirv_read_word(r)) : NULL;
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < type->rows; i++)
        components[i] = row->each(&r->b, (nir_value *[]){value.scalars[i], invocation}, type_kind_of(type));
    spirv_define_result(r, components, type->rows);
}

const spirv_opcode spirv_invocation_opcodes[] = {
    SPIRV_ROW(EmitVertex, read_emit_vertex, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY)),
    SPIRV_ROW(EndPrimitive, read_end_primitive, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY)),
    SPIRV_ROW(EmitStreamVertex, read_emit_vertex, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY), .detail = true),
    SPIRV_ROW(EndStreamPrimitive, read_end_primitive, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY), .detail = true),
    SPIRV_ROW(SubgroupAnyKHR, read_vote, SPIRV_COMPUTES, .each = nir_build_vote_any),
    SPIRV_ROW(SubgroupAllKHR, read_vote, SPIRV_COMPUTES, .each = nir_build_vote_all),
    SPIRV_ROW(SubgroupAllEqualKHR, read_vote, SPIRV_COMPUTES, .each = nir_build_vote_equal),
    SPIRV_ROW(SubgroupBallotKHR, read_ballot, SPIRV_COMPUTES),
    SPIRV_ROW(SubgroupFirstInvocationKHR, read_broadcast, SPIRV_COMPUTES, .each = nir_build_read_first_invocation),
    SPIRV_ROW(SubgroupReadInvocationKHR, read_broadcast, SPIRV_COMPUTES, .each = nir_build_read_invocation,
              .detail = true),
    {0},
};
