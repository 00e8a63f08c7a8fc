/* The extended instructions of GLSL.std.450. */
#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/reader.h"

static void read_interpolation(spirv_reader *r)
{
    nir_op op = r->instruction.row->detail;
    const spirv_place *place = spirv_read_pointer(r);
    spirv_require(r, r->shader->stage == STAGE_FRAGMENT && place->variable->storage == SpvStorageClassInput,
                  "only a fragment shader's input can be interpolated");
    spirv_value input = spirv_load(r, place);
    const shader_type *type = input.type->bare;
    spirv_require(r, type->base == TYPE_FLOAT && type->columns == 1,
                  "the input is neither a float nor a vector of them");
    nir_value **where = NULL;
    if (op != NIR_OP_INTERPOLATE_AT_CENTROID)
        where = spirv_read_vector(r, nir_op_infos[op].source_count - 1, 32);
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < type->rows; i++) {
        if (op == NIR_OP_INTERPOLATE_AT_CENTROID)
            components[i] = nir_interpolate_at_centroid(&r->b, input.scalars[i]);
        else if (op == NIR_OP_INTERPOLATE_AT_SAMPLE)
            components[i] = nir_interpolate_at_sample(&r->b, input.scalars[i], where[0]);
        else
            components[i] = nir_interpolate_at_offset(&r->b, input.scalars[i], where[0], where[1]);
    }
    spirv_define_result(r, components, type->rows);
}

/* A NaN in any operand is ignored. */
static nir_value *build_clamp_of_numbers(nir_builder *b, nir_scalars x, type_kind kind)
{
    nir_value *raised = nir_build_max(b, x, kind);
    return nir_build_min(b, (nir_value *[]){raised, x[2]}, kind);
}

/* The index of refraction may be a float where the vectors are doubles. */
static void build_refract(nir_library_call *call)
{
    nir_value *eta = call->arguments[2][0];
    if (eta->bits != type_bits(call->type))
        eta = nir_f2f(call->b, eta, type_bits(call->type));
    nir_library_call converted = *call;
    converted.arguments[2] = &eta;
    nir_build_refract(&converted);
}

/* clang-format off */
#define ROW(spelling, handler, ...) [GLSLstd450##spelling] = {.name = #spelling, .read = (handler), __VA_ARGS__}
/* clang-format on */
#define ALU(name, op) ROW(name, spirv_read_alu, .detail = NIR_OP_##op)
#define EACH(name, builder, count, kind)                                                                               \
    ROW(name, spirv_read_each, .each = (builder), .detail = (count), .second_detail = TYPE_KIND_##kind)
#define UNARY(name, builder) EACH(name, builder, 1, FLOAT)
#define WHOLE(name, builder, letters) ROW(name, spirv_read_whole, .whole = (builder), .signature = (letters))
#define MODF(name) ROW(name, spirv_read_pair, .each = nir_build_fraction, .second_detail = NIR_OP_FTRUNC)
#define FREXP(name)                                                                                                    \
    ROW(name, spirv_read_pair, .detail = NIR_OP_FREXP_SIGNIFICAND, .second_detail = NIR_OP_FREXP_EXPONENT)

static const spirv_opcode glsl_instructions[GLSLstd450Count] = {
    ALU(Round, FROUND_EVEN),
    ALU(RoundEven, FROUND_EVEN),
    ALU(Trunc, FTRUNC),
    ALU(FAbs, FABS),
    ALU(SAbs, IABS),
    ALU(FSign, FSIGN),
    ALU(SSign, ISIGN),
    ALU(Floor, FFLOOR),
    ALU(Ceil, FCEIL),
    ALU(Fract, FFRACT),

    UNARY(Radians, nir_build_radians),
    UNARY(Degrees, nir_build_degrees),
    ALU(Sin, FSIN),
    ALU(Cos, FCOS),
    UNARY(Tan, nir_build_tan),
    UNARY(Asin, nir_build_asin),
    UNARY(Acos, nir_build_acos),
    UNARY(Atan, nir_build_atan),
    UNARY(Sinh, nir_build_sinh),
    UNARY(Cosh, nir_build_cosh),
    UNARY(Tanh, nir_build_tanh),
    UNARY(Asinh, nir_build_asinh),
    UNARY(Acosh, nir_build_acosh),
    UNARY(Atanh, nir_build_atanh),
    EACH(Atan2, nir_build_atan2, 2, FLOAT),

    ALU(Pow, FPOW),
    UNARY(Exp, nir_build_exp),
    UNARY(Log, nir_build_log),
    ALU(Exp2, FEXP2),
    ALU(Log2, FLOG2),
    ALU(Sqrt, FSQRT),
    ALU(InverseSqrt, FRSQ),

    MODF(Modf),
    MODF(ModfStruct),
    FREXP(Frexp),
    FREXP(FrexpStruct),
    ALU(Ldexp, LDEXP),
    EACH(FMin, nir_build_min, 2, FLOAT),
    EACH(FMax, nir_build_max, 2, FLOAT),
    EACH(NMin, nir_build_min, 2, FLOAT),
    EACH(NMax, nir_build_max, 2, FLOAT),
    ALU(UMin, UMIN),
    ALU(SMin, IMIN),
    ALU(UMax, UMAX),
    ALU(SMax, IMAX),
    EACH(FClamp, nir_build_clamp, 3, FLOAT),
    EACH(NClamp, build_clamp_of_numbers, 3, FLOAT),
    EACH(UClamp, nir_build_clamp, 3, UNSIGNED),
    EACH(SClamp, nir_build_clamp, 3, SIGNED),
    EACH(FMix, nir_build_mix, 3, FLOAT),
    EACH(Step, nir_build_step, 2, FLOAT),
    EACH(SmoothStep, nir_build_smoothstep, 3, FLOAT),
    ALU(Fma, FFMA),

    WHOLE(PackSnorm4x8, nir_build_pack_snorm, "i4"),
    WHOLE(PackUnorm4x8, nir_build_pack_unorm, "i4"),
    WHOLE(PackSnorm2x16, nir_build_pack_snorm, "i2"),
    WHOLE(PackUnorm2x16, nir_build_pack_unorm, "i2"),
    WHOLE(PackHalf2x16, nir_build_pack_half, "i2"),
    WHOLE(PackDouble2x32, nir_build_pack_halves, "dh"),
    WHOLE(UnpackSnorm4x8, nir_build_unpack_snorm, "4i"),
    WHOLE(UnpackUnorm4x8, nir_build_unpack_unorm, "4i"),
    WHOLE(UnpackSnorm2x16, nir_build_unpack_snorm, "2i"),
    WHOLE(UnpackUnorm2x16, nir_build_unpack_unorm, "2i"),
    WHOLE(UnpackHalf2x16, nir_build_unpack_half, "2i"),
    WHOLE(UnpackDouble2x32, nir_build_unpack_halves, "hd"),

    WHOLE(Determinant, nir_build_determinant, "sq"),
    WHOLE(MatrixInverse, nir_build_inverse, "qq"),
    WHOLE(Length, nir_build_length, "sv"),
    WHOLE(Distance, nir_build_distance, "svv"),
    WHOLE(Cross, nir_build_cross, "333"),
    WHOLE(Normalize, nir_build_normalize, "vv"),
    WHOLE(FaceForward, nir_build_faceforward, "vvvv"),
    WHOLE(Reflect, nir_build_reflect, "vvv"),
    WHOLE(Refract, build_refract, "vvvf"),

    ALU(FindILsb, FIND_LSB),
    ALU(FindSMsb, IFIND_MSB),
    ALU(FindUMsb, UFIND_MSB),

    ROW(InterpolateAtCentroid, read_interpolation, .detail = NIR_OP_INTERPOLATE_AT_CENTROID),
    ROW(InterpolateAtSample, read_interpolation, .detail = NIR_OP_INTERPOLATE_AT_SAMPLE),
    ROW(InterpolateAtOffset, read_interpolation, .detail = NIR_OP_INTERPOLATE_AT_OFFSET),
};

/* Angles, powers and logarithms have no form for doubles. */
static bool is_only_for_floats(uint32_t number)
{
    return number >= GLSLstd450Radians && number <= GLSLstd450Log2;
}

static void read_extended(spirv_reader *r)
{
    uint32_t set = spirv_read_word(r);
    if (spirv_entry(r, set)->kind == SPIRV_ID_IGNORED_INSTRUCTIONS)
        return;
    spirv_lookup(r, set, SPIRV_ID_GLSL_INSTRUCTIONS);
    spirv_require(r, r->function, "it is outside any function");
    uint32_t number = spirv_read_word(r);
    if (number >= ARRAY_SIZE(glsl_instructions) || !glsl_instructions[number].read)
        spirv_fail(r, "GLSL.std.450 has no instruction %u", number);
    r->instruction.row = &glsl_instructions[number];
    const shader_type *type = r->instruction.result_type->bare;
    spirv_require(r, !is_only_for_floats(number) || (type && type->base == TYPE_FLOAT), "the result's type is wrong");
    r->instruction.row->read(r);
}

const spirv_opcode spirv_extended_opcodes[] = {
    SPIRV_ROW(ExtInst, read_extended, SPIRV_COMPUTES | SPIRV_IN_MODULE),
    {0},
};
