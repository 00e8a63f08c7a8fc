/* Instructions that work component by component: conversions, arithmetic, bits and comparisons (3.49.11 to 3.49.16). */
#include "compiler/spirv/reader.h"

#define SMALLEST_NORMAL_HALF 0x1p-14

typedef struct operand_list {
    unsigned count;
    spirv_value values[NIR_MAX_FIXED_SOURCES];
} operand_list;

/* NIR's values have no types, so only their sizes can be wrong. */
static bool is_right_size(nir_operand operand, unsigned bits, unsigned shared_bits)
{
    static const uint8_t fewest_bits[] = {
        [NIR_OPERAND_SIGNED] = 8, [NIR_OPERAND_UNSIGNED] = 8, [NIR_OPERAND_FLOAT] = 16};
    return bits == (operand.bits ? operand.bits : shared_bits) && bits >= fewest_bits[operand.kind];
}

nir_value *spirv_alu(spirv_reader *r, nir_op op, nir_value *const *sources, unsigned result_bits)
{
    const nir_op_info *info = &nir_op_infos[op];
    for (unsigned i = 0; i < info->source_count; i++) {
        spirv_require(r, is_right_size(info->sources[i], sources[i]->bits, sources[info->sizing_source]->bits),
                      "an operand has the wrong type");
    }
    spirv_require(r, !info->result_has_own_size || is_right_size(info->result, result_bits, result_bits),
                  "the result's type is wrong");
    return nir_alu(&r->b, op, sources, result_bits);
}

static const shader_type *componentwise_type(spirv_reader *r, const spirv_type *type)
{
    spirv_require(r, type->bare && (type->bare->columns == 1 || type_is_cooperative_matrix(type->bare)),
                  "a type is not a scalar, a vector or a cooperative matrix");
    return type->bare;
}

static unsigned component_bits(const shader_type *type)
{
    return type_bits(type_without_arrays(type));
}

static operand_list read_operands(spirv_reader *r, unsigned count, unsigned components)
{
    uint16_t flags = r->instruction.row->flags;
    operand_list operands = {.count = count};
    for (unsigned i = 0; i < count; i++) {
        spirv_value value = spirv_read_value(r);
        unsigned size = componentwise_type(r, value.type)->scalar_count;
        spirv_require(r, size == components || (size == 1 && flags & SPIRV_SPREADS), "the operands differ in size");
        operands.values[flags & SPIRV_SWAPS ? 1 - i : i] = value;
    }
    r->b.exact |= (flags & SPIRV_EXACT) != 0;
    return operands;
}

static void take_component(const operand_list *operands, unsigned component, nir_value **x)
{
    for (unsigned i = 0; i < operands->count; i++) {
        spirv_value value = operands->values[i];
        x[i] = value.scalars[type_is_scalar(value.type->bare) ? 0 : component];
    }
}

static void define_components(spirv_reader *r, nir_value **components, unsigned count)
{
    for (unsigned i = 0; i < count && r->instruction.row->flags & SPIRV_INVERTS; i++)
        components[i] = nir_inot(&r->b, components[i]);
    spirv_define_result(r, components, count);
}

/* A count of bits or an exponent may have any size, and NIR's have 32 bits. */
static nir_value *apply(spirv_reader *r, nir_op op, const operand_list *operands, unsigned component, unsigned bits)
{
    const nir_op_info *info = &nir_op_infos[op];
    nir_value *x[NIR_MAX_FIXED_SOURCES] = {0};
    take_component(operands, component, x);
    for (unsigned i = 1; i < operands->count; i++) {
        if (info->sources[i].bits == 32 && x[i]->bits != 32 && x[i]->bits > 1)
            x[i] = nir_i2i(&r->b, x[i], 32);
    }
    return spirv_alu(r, op, x, bits);
}

void spirv_read_alu(spirv_reader *r)
{
    nir_op op = r->instruction.row->detail;
    const shader_type *type = componentwise_type(r, r->instruction.result_type);
    operand_list operands = read_operands(r, nir_op_infos[op].source_count, type->scalar_count);
    nir_value **components = spirv_new_scalars(r, r->instruction.result_type);
    for (unsigned i = 0; i < type->scalar_count; i++)
        components[i] = apply(r, op, &operands, i, component_bits(type));
    define_components(r, components, type->scalar_count);
}

void spirv_read_each(spirv_reader *r)
{
    const spirv_opcode *row = r->instruction.row;
    const shader_type *type = componentwise_type(r, r->instruction.result_type);
    operand_list operands = read_operands(r, row->detail, type->scalar_count);
    unsigned bits = component_bits(operands.values[0].type->bare);
    for (unsigned i = 0; i < operands.count; i++) {
        const shader_type *given = operands.values[i].type->bare;
        spirv_require(r, component_bits(given) == bits && spirv_can_be_kind(given, row->second_detail),
                      "an operand has the wrong type");
    }
    spirv_spend(r, SPIRV_LIBRARY_WORK * (uint64_t)type->scalar_count);
    nir_value **components = spirv_new_scalars(r, r->instruction.result_type);
    for (unsigned i = 0; i < type->scalar_count; i++) {
        nir_value *x[NIR_MAX_FIXED_SOURCES] = {0};
        take_component(&operands, i, x);
        components[i] = row->each(&r->b, x, row->second_detail);
    }
    define_components(r, components, type->scalar_count);
}

void spirv_read_pair(spirv_reader *r)
{
    const spirv_opcode *row = r->instruction.row;
    const spirv_type *type = r->instruction.result_type;
    bool is_struct = type->op == SpvOpTypeStruct;
    const shader_type *first = componentwise_type(r, is_struct ? type->members[0] : type);
    unsigned size = first->rows;
    operand_list operands = read_operands(r, nir_op_infos[row->second_detail].source_count, size);
    const spirv_place *place = is_struct ? NULL : spirv_read_pointer(r);
    const spirv_type *second = is_struct ? spirv_part_type(r, type, 1) : place->type;
    spirv_require(r, size && componentwise_type(r, second)->rows == size, "the two results differ in size");

    nir_value *components[2 * NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < size; i++) {
        nir_value **extra = &components[size + i];
        *extra = apply(r, row->second_detail, &operands, i, 0);
        if (row->second_detail == NIR_OP_FREXP_EXPONENT && type_bits(second->bare) != (*extra)->bits)
            *extra = spirv_alu(r, NIR_OP_I2I, extra, type_bits(second->bare));
        components[i] = row->each ? row->each(&r->b, &operands.values[0].scalars[i], TYPE_KIND_FLOAT)
                                  : apply(r, row->detail, &operands, i, 0);
    }
    if (place)
        spirv_store(r, place, (spirv_value){.type = second, .scalars = components + size});
    spirv_define_result(r, components, is_struct ? 2 * size : size);
}

/* The call that makes one component of `wide` from several of `narrow`, or the reverse. */
static nir_library_call regrouping(spirv_reader *r, const shader_type *narrow, const shader_type *wide, bool packs)
{
    const shader_type *parts = type_vector(narrow->base, narrow->rows / wide->rows);
    const shader_type *whole = type_scalar(wide->base);
    return (nir_library_call){.b = &r->b, .argument_types = {packs ? parts : whole}, .type = packs ? whole : parts};
}

/* Components keep their order, the lowest bits first. */
static void read_bitcast(spirv_reader *r)
{
    const shader_type *to = componentwise_type(r, r->instruction.result_type);
    spirv_value value = spirv_read_value(r);
    const shader_type *from = componentwise_type(r, value.type);
    if (from->scalar_count == to->scalar_count) {
        spirv_define_result(r, value.scalars, to->scalar_count);
        return;
    }
    spirv_require(r, from->rows && type_bits(from) * from->rows == type_bits(to) * to->rows,
                  "the two types differ in size");
    bool packs = from->rows > to->rows;
    nir_library_call call = packs ? regrouping(r, from, to, true) : regrouping(r, to, from, false);
    nir_value *components[NIR_MAX_COMPONENTS];
    for (size_t i = 0; i < MIN(from->rows, to->rows); i++) {
        call.arguments[0] = value.scalars + i * call.argument_types[0]->rows;
        call.result = components + i * call.type->rows;
        (packs ? nir_build_pack_bits : nir_build_unpack_bits)(&call);
    }
    spirv_define_result(r, components, to->rows);
}

/* The remainder has the sign of the divisor. */
static nir_value *build_signed_modulo(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *zero = nir_imm(b, 0, x[0]->bits);
    nir_value *remainder = nir_irem(b, x[0], x[1]);
    nir_value *signs_differ = nir_ilt(b, nir_ixor(b, remainder, x[1]), zero);
    nir_value *is_off = nir_iand(b, signs_differ, nir_ine(b, remainder, zero));
    return nir_select(b, is_off, nir_iadd(b, remainder, x[1]), remainder);
}

static nir_value *build_float_remainder(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_fsub(b, x[0], nir_fmul(b, x[1], nir_ftrunc(b, nir_fdiv(b, x[0], x[1]))));
}

static nir_value *build_less_or_greater(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *is_less = nir_flt(b, x[0], x[1]);
    return nir_ior(b, is_less, nir_flt(b, x[1], x[0]));
}

/* What would be a denormal half becomes zero. */
static nir_value *build_quantize(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *rounded = nir_f2f(b, nir_f2f(b, x[0], 16), x[0]->bits);
    nir_value *size = nir_fabs(b, x[0]);
    nir_value *is_tiny = nir_flt(b, size, nir_imm_float_like(b, SMALLEST_NORMAL_HALF, size));
    return nir_select(b, is_tiny, nir_iand(b, x[0], nir_imm(b, BIT64(size->bits - 1), size->bits)), rounded);
}

#define ALU(name, op, flags) SPIRV_ROW(name, spirv_read_alu, flags, .detail = NIR_OP_##op)
#define EACH(name, builder, count, kind, ...)                                                                          \
    SPIRV_ROW(name, spirv_read_each, __VA_ARGS__, .each = (builder), .detail = (count),                                \
              .second_detail = TYPE_KIND_##kind)
#define PAIR(name, first, second)                                                                                      \
    SPIRV_ROW(name, spirv_read_pair, SPIRV_COMPUTES, .detail = NIR_OP_##first, .second_detail = NIR_OP_##second)
#define DERIVATIVE(name, builder) EACH(name, builder, 1, FLOAT, SPIRV_COMPUTES, .stages = BIT(STAGE_FRAGMENT))
/* A comparison that a NaN makes true is the inverse of one that it makes false. */
#define UNORDERED (SPIRV_COMPUTES | SPIRV_INVERTS | SPIRV_EXACT)

const spirv_opcode spirv_arithmetic_opcodes[] = {
    ALU(ConvertFToU, F2U, SPIRV_FOLDS),
    ALU(ConvertFToS, F2I, SPIRV_FOLDS),
    ALU(ConvertSToF, I2F, SPIRV_FOLDS),
    ALU(ConvertUToF, U2F, SPIRV_FOLDS),
    ALU(UConvert, U2U, SPIRV_FOLDS),
    ALU(SConvert, I2I, SPIRV_FOLDS),
    ALU(FConvert, F2F, SPIRV_FOLDS),
    EACH(QuantizeToF16, build_quantize, 1, FLOAT, SPIRV_FOLDS | SPIRV_EXACT),
    SPIRV_ROW(Bitcast, read_bitcast, SPIRV_FOLDS),

    ALU(SNegate, INEG, SPIRV_FOLDS),
    ALU(IAdd, IADD, SPIRV_FOLDS),
    ALU(ISub, ISUB, SPIRV_FOLDS),
    ALU(IMul, IMUL, SPIRV_FOLDS),
    ALU(UDiv, UDIV, SPIRV_FOLDS),
    ALU(SDiv, IDIV, SPIRV_FOLDS),
    ALU(UMod, UREM, SPIRV_FOLDS),
    ALU(SRem, IREM, SPIRV_FOLDS),
    EACH(SMod, build_signed_modulo, 2, SIGNED, SPIRV_FOLDS),
    PAIR(IAddCarry, IADD, UADD_CARRY),
    PAIR(ISubBorrow, ISUB, USUB_BORROW),
    PAIR(UMulExtended, IMUL, UMUL_HIGH),
    PAIR(SMulExtended, IMUL, IMUL_HIGH),

    ALU(FNegate, FNEG, SPIRV_FOLDS),
    ALU(FAdd, FADD, SPIRV_FOLDS),
    ALU(FSub, FSUB, SPIRV_FOLDS),
    ALU(FMul, FMUL, SPIRV_FOLDS),
    ALU(FDiv, FDIV, SPIRV_FOLDS),
    EACH(FRem, build_float_remainder, 2, FLOAT, SPIRV_FOLDS),
    EACH(FMod, nir_build_mod, 2, FLOAT, SPIRV_FOLDS),
    ALU(VectorTimesScalar, FMUL, SPIRV_COMPUTES | SPIRV_SPREADS),

    ALU(ShiftRightLogical, USHR, SPIRV_FOLDS),
    ALU(ShiftRightArithmetic, ISHR, SPIRV_FOLDS),
    ALU(ShiftLeftLogical, ISHL, SPIRV_FOLDS),
    ALU(BitwiseOr, IOR, SPIRV_FOLDS),
    ALU(BitwiseXor, IXOR, SPIRV_FOLDS),
    ALU(BitwiseAnd, IAND, SPIRV_FOLDS),
    ALU(Not, INOT, SPIRV_FOLDS),
    ALU(BitFieldInsert, BITFIELD_INSERT, SPIRV_COMPUTES | SPIRV_SPREADS),
    ALU(BitFieldSExtract, IBITFIELD_EXTRACT, SPIRV_COMPUTES | SPIRV_SPREADS),
    ALU(BitFieldUExtract, UBITFIELD_EXTRACT, SPIRV_COMPUTES | SPIRV_SPREADS),
    ALU(BitReverse, BITFIELD_REVERSE, SPIRV_COMPUTES),
    ALU(BitCount, BIT_COUNT, SPIRV_COMPUTES),

    ALU(LogicalEqual, IEQ, SPIRV_FOLDS),
    ALU(LogicalNotEqual, INE, SPIRV_FOLDS),
    ALU(LogicalOr, IOR, SPIRV_FOLDS),
    ALU(LogicalAnd, IAND, SPIRV_FOLDS),
    ALU(LogicalNot, INOT, SPIRV_FOLDS),
    ALU(IEqual, IEQ, SPIRV_FOLDS),
    ALU(INotEqual, INE, SPIRV_FOLDS),
    ALU(ULessThan, ULT, SPIRV_FOLDS),
    ALU(SLessThan, ILT, SPIRV_FOLDS),
    ALU(UGreaterThan, ULT, SPIRV_FOLDS | SPIRV_SWAPS),
    ALU(SGreaterThan, ILT, SPIRV_FOLDS | SPIRV_SWAPS),
    ALU(UGreaterThanEqual, UGE, SPIRV_FOLDS),
    ALU(SGreaterThanEqual, IGE, SPIRV_FOLDS),
    ALU(ULessThanEqual, UGE, SPIRV_FOLDS | SPIRV_SWAPS),
    ALU(SLessThanEqual, IGE, SPIRV_FOLDS | SPIRV_SWAPS),

    EACH(IsNan, nir_build_isnan, 1, FLOAT, SPIRV_COMPUTES | SPIRV_EXACT),
    EACH(IsInf, nir_build_isinf, 1, FLOAT, SPIRV_COMPUTES | SPIRV_EXACT),
    ALU(FOrdEqual, FEQ, SPIRV_COMPUTES),
    ALU(FUnordNotEqual, FNE, SPIRV_COMPUTES | SPIRV_EXACT),
    EACH(FOrdNotEqual, build_less_or_greater, 2, FLOAT, SPIRV_COMPUTES | SPIRV_EXACT),
    EACH(FUnordEqual, build_less_or_greater, 2, FLOAT, UNORDERED),
    ALU(FOrdLessThan, FLT, SPIRV_COMPUTES),
    ALU(FOrdGreaterThan, FLT, SPIRV_COMPUTES | SPIRV_SWAPS),
    ALU(FOrdGreaterThanEqual, FGE, SPIRV_COMPUTES),
    ALU(FOrdLessThanEqual, FGE, SPIRV_COMPUTES | SPIRV_SWAPS),
    ALU(FUnordGreaterThanEqual, FLT, UNORDERED),
    ALU(FUnordLessThanEqual, FLT, UNORDERED | SPIRV_SWAPS),
    ALU(FUnordLessThan, FGE, UNORDERED),
    ALU(FUnordGreaterThan, FGE, UNORDERED | SPIRV_SWAPS),

    DERIVATIVE(DPdx, nir_build_ddx),
    DERIVATIVE(DPdy, nir_build_ddy),
    DERIVATIVE(Fwidth, nir_build_fwidth),
    DERIVATIVE(DPdxFine, nir_build_ddx),
    DERIVATIVE(DPdyFine, nir_build_ddy),
    DERIVATIVE(FwidthFine, nir_build_fwidth),
    DERIVATIVE(DPdxCoarse, nir_build_ddx_coarse),
    DERIVATIVE(DPdyCoarse, nir_build_ddy_coarse),
    DERIVATIVE(FwidthCoarse, nir_build_fwidth_coarse),
    {0},
};
