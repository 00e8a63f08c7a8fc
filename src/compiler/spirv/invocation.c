/* Instructions that reach the pipeline around an invocation: a geometry shader's primitives, and helper invocations. */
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

static void read_demote(spirv_reader *r)
{
    nir_demote_if(&r->b, nir_imm_bool(&r->b, true));
}

static void read_is_helper(spirv_reader *r)
{
    nir_value *is_helper = nir_is_helper_invocation(&r->b);
    spirv_define_result(r, &is_helper, 1);
}

const spirv_opcode spirv_invocation_opcodes[] = {
    SPIRV_ROW(EmitVertex, read_emit_vertex, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY)),
    SPIRV_ROW(EndPrimitive, read_end_primitive, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY)),
    SPIRV_ROW(EmitStreamVertex, read_emit_vertex, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY), .detail = true),
    SPIRV_ROW(EndStreamPrimitive, read_end_primitive, SPIRV_IN_BLOCK, .stages = BIT(STAGE_GEOMETRY), .detail = true),
    SPIRV_ROW(DemoteToHelperInvocation, read_demote, SPIRV_IN_BLOCK, .stages = BIT(STAGE_FRAGMENT),
              .features = SPIRV_DEMOTE),
    SPIRV_ROW(IsHelperInvocationEXT, read_is_helper, SPIRV_COMPUTES, .stages = BIT(STAGE_FRAGMENT),
              .features = SPIRV_DEMOTE),
    {0},
};
