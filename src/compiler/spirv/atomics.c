/* Atomic instructions and barriers (3.49.18 and 3.49.20). */
#include "compiler/spirv/reader.h"

#define ORDERINGS                                                                                                      \
    (SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask |            \
     SpvMemorySemanticsSequentiallyConsistentMask)
#define DEVICE_MEMORY                                                                                                  \
    (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask |                                         \
     SpvMemorySemanticsAtomicCounterMemoryMask)

/* Where an instruction's operand comes from. */
typedef enum operand_source {
    OPERAND_GIVEN,
    OPERAND_NEGATED,
    OPERAND_ONE,
    OPERAND_MINUS_ONE,
    OPERAND_ZERO,
} operand_source;

static uint32_t read_constant(spirv_reader *r)
{
    return spirv_constant_integer(r, spirv_read_word(r));
}

static nir_value *read_operand(spirv_reader *r, operand_source source)
{
    if (source != OPERAND_GIVEN && source != OPERAND_NEGATED)
        return nir_imm_int(&r->b, source == OPERAND_ONE ? 1 : source == OPERAND_MINUS_ONE ? -1 : 0);
    nir_value *given = spirv_read_vector(r, 1, 32)[0];
    return source == OPERAND_NEGATED ? nir_ineg(&r->b, given) : given;
}

static nir_value *emit_atomic(spirv_reader *r, const spirv_place *place, nir_atomic_op op, nir_value *operand,
                              nir_value *expected)
{
    if (place->coordinate_id)
        return spirv_texel_atomic(r, place, op, operand, expected);
    const shader_type *type = place->type->bare;
    spirv_require(r, type && type_is_scalar(type) && type_bits(type) == 32, "the place is not a 32-bit scalar");
    SpvStorageClass storage = place->variable->storage;
    nir_value *deref = spirv_deref_to_read(r, place);
    if (storage == SpvStorageClassAtomicCounter && r->instruction.op == SpvOpAtomicLoad)
        return nir_load_counter(&r->b, deref);
    if (storage != SpvStorageClassAtomicCounter) {
        spirv_require(r,
                      storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
                          storage == SpvStorageClassWorkgroup,
                      "the place is not in memory that invocations share");
        deref = spirv_deref_to_write(r, place);
    }
    return nir_deref_atomic(&r->b, deref, operand, expected ? expected : nir_imm_int(&r->b, 0), op);
}

/* The row's `detail` is a nir_atomic_op, and its `second_detail` an operand_source. */
static void read_atomic(spirv_reader *r)
{
    const spirv_opcode *row = r->instruction.row;
    bool compares = row->detail == NIR_ATOMIC_COMPARE_EXCHANGE;
    const spirv_place *place = spirv_read_pointer(r);
    read_constant(r);
    bool is_ordered = read_constant(r) & ORDERINGS;
    if (compares)
        read_constant(r);
    nir_value *operand = read_operand(r, row->second_detail);
    nir_value *expected = compares ? read_operand(r, OPERAND_GIVEN) : NULL;

    if (is_ordered)
        nir_memory_barrier(&r->b);
    nir_value *old = emit_atomic(r, place, row->detail, operand, expected);
    if (is_ordered)
        nir_memory_barrier(&r->b);
    if (row->flags & SPIRV_HAS_RESULT)
        spirv_define_result(r, &old, 1);
}

static void read_memory_barrier(spirv_reader *r)
{
    nir_memory_barrier(&r->b);
}

/* Only two stages have anything larger than a subgroup to wait for. */
static void read_control_barrier(spirv_reader *r)
{
    shader_stage stage = r->shader->stage;
    bool waits = read_constant(r) == SpvScopeWorkgroup && (stage == STAGE_COMPUTE || stage == STAGE_TESS_CONTROL);
    read_constant(r);
    uint32_t semantics = read_constant(r);
    if (!waits) {
        nir_subgroup_barrier(&r->b);
        return;
    }
    if (semantics & DEVICE_MEMORY)
        nir_memory_barrier(&r->b);
    nir_control_barrier(&r->b);
}

#define ATOMIC(name, op, source)                                                                                       \
    SPIRV_ROW(Atomic##name, read_atomic, SPIRV_COMPUTES, .detail = NIR_ATOMIC_##op, .second_detail = OPERAND_##source)

const spirv_opcode spirv_atomic_opcodes[] = {
    ATOMIC(Load, OR, ZERO),
    SPIRV_ROW(AtomicStore, read_atomic, SPIRV_IN_BLOCK, .detail = NIR_ATOMIC_EXCHANGE),
    ATOMIC(Exchange, EXCHANGE, GIVEN),
    ATOMIC(CompareExchange, COMPARE_EXCHANGE, GIVEN),
    ATOMIC(IIncrement, ADD, ONE),
    ATOMIC(IDecrement, ADD, MINUS_ONE),
    ATOMIC(IAdd, ADD, GIVEN),
    ATOMIC(ISub, ADD, NEGATED),
    ATOMIC(SMin, IMIN, GIVEN),
    ATOMIC(UMin, UMIN, GIVEN),
    ATOMIC(SMax, IMAX, GIVEN),
    ATOMIC(UMax, UMAX, GIVEN),
    ATOMIC(And, AND, GIVEN),
    ATOMIC(Or, OR, GIVEN),
    ATOMIC(Xor, XOR, GIVEN),
    SPIRV_ROW(MemoryBarrier, read_memory_barrier, SPIRV_IN_BLOCK),
    SPIRV_ROW(ControlBarrier, read_control_barrier, SPIRV_IN_BLOCK),
    {0},
};
