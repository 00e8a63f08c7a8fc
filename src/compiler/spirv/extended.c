/* Extended instructions: those of GLSL.std.450 and of AMD. */
#include <spirv/unified1/AMD_shader_trinary_minmax.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/reader.h"

/* NIR interpolates in 32 bits. */
static void read_interpolation(spirv_reader *r)
{
    nir_builder *b = &r->b;
    nir_op op = r->instruction.row->detail;
    const spirv_place *place = spirv_read_pointer(r);
    spirv_require(r, r->shader->stage == STAGE_FRAGMENT && place->variable->storage == SpvStorageClassInput,
                  "only a fragment shader's input can be interpolated");
    spirv_value input = spirv_load(r, place);
    const shader_type *type = input.type->bare;
    spirv_require(r, (type->base == TYPE_FLOAT || type->base == TYPE_FLOAT16) && type->columns == 1,
                  "the input is neither a float nor a vector of them");
    nir_value *where[2] = {0};
    if (op == NIR_OP_INTERPOLATE_AT_SAMPLE) {
        where[0] = spirv_index_of(r, spirv_read_word(r));
    } else if (op == NIR_OP_INTERPOLATE_AT_OFFSET) {
        spirv_value offset = spirv_read_value(r);
        spirv_require(r, offset.type->bare->scalar_count == 2 && spirv_can_be_kind(offset.type->bare, TYPE_KIND_FLOAT),
                      "the offset is not two floats");
        for (unsigned i = 0; i < ARRAY_SIZE(where); i++)
            where[i] = nir_resize_float(b, offset.scalars[i], 32);
    }
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < type->rows; i++) {
        nir_value *value = nir_resize_float(b, input.scalars[i], 32);
        value = where[1]   ? nir_interpolate_at_offset(b, value, where[0], where[1])
                : where[0] ? nir_interpolate_at_sample(b, value, where[0])
                           : nir_interpolate_at_centroid(b, value);
        components[i] = nir_resize_float(b, value, type_bits(type));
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
    nir_value *eta = nir_resize_float(call->b, call->arguments[2][0], type_bits(call->type));
    nir_library_call converted = *call;
    converted.arguments[2] = &eta;
    nir_build_refract(&converted);
}

/* clang-format off */
#define ROW(spelling, handler, ...) \
    {.opcode = GLSLstd450##spelling, .name = #spelling, .read = (handler), __VA_ARGS__}
#define TRINARY(spelling, builder, kind) \
    {AMD_shader_trinary_minmax##spelling##AMD, #spelling "AMD", spirv_read_each, .each = (builder), .detail = 3, \
     .second_detail = TYPE_KIND_##kind}
/* clang-format on */
#define ALU(name, op) ROW(name, spirv_read_alu, .detail = NIR_OP_##op)
#define EACH(name, builder, count, kind)                                                                               \
    ROW(name, spirv_read_each, .each = (builder), .detail = (count), .second_detail = TYPE_KIND_##kind)
#define UNARY(name, builder) EACH(name, builder, 1, FLOAT)
#define WHOLE(name, builder, letters) ROW(name, spirv_read_library_call, .whole = (builder), .signature = (letters))
#define MODF(name) ROW(name, spirv_read_pair, .each = nir_build_fraction, .second_detail = NIR_OP_FTRUNC)
#define FREXP(name)                                                                                                    \
    ROW(name, spirv_read_pair, .detail = NIR_OP_FREXP_SIGNIFICAND, .second_detail = NIR_OP_FREXP_EXPONENT)

static const spirv_opcode glsl_instructions[] = {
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
    WHOLE(PackDouble2x32, nir_build_pack_bits, "dh"),
    WHOLE(UnpackSnorm4x8, nir_build_unpack_snorm, "4i"),
    WHOLE(UnpackUnorm4x8, nir_build_unpack_unorm, "4i"),
    WHOLE(UnpackSnorm2x16, nir_build_unpack_snorm, "2i"),
    WHOLE(UnpackUnorm2x16, nir_build_unpack_unorm, "2i"),
    WHOLE(UnpackHalf2x16, nir_build_unpack_half, "2i"),
    WHOLE(UnpackDouble2x32, nir_build_unpack_bits, "hd"),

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
    {0},
};

static const spirv_opcode trinary_instructions[] = {
    TRINARY(FMin3, nir_build_min3, FLOAT),    TRINARY(UMin3, nir_build_min3, UNSIGNED),
    TRINARY(SMin3, nir_build_min3, SIGNED),   TRINARY(FMax3, nir_build_max3, FLOAT),
    TRINARY(UMax3, nir_build_max3, UNSIGNED), TRINARY(SMax3, nir_build_max3, SIGNED),
    TRINARY(FMid3, nir_build_mid3, FLOAT),    TRINARY(UMid3, nir_build_mid3, UNSIGNED),
    TRINARY(SMid3, nir_build_mid3, SIGNED),   {0},
};

static void read_import(spirv_reader *r)
{
    static const struct {
        const char *name;
        const spirv_opcode *instructions;
    } sets[] = {
        {"GLSL.std.450", glsl_instructions},
        {"SPV_AMD_shader_ballot", spirv_amd_ballot_instructions},
        {"SPV_AMD_shader_trinary_minmax", trinary_instructions},
    };
    static const char ignored_prefix[] = "NonSemantic.";
    spirv_id *entry = spirv_define(r, spirv_read_word(r), SPIRV_ID_INSTRUCTION_SET);
    const char *name = spirv_read_string(r);
    for (size_t i = 0; i < ARRAY_SIZE(sets); i++) {
        if (strcmp(name, sets[i].name) == 0)
            entry->instruction_set = sets[i].instructions;
    }
    if (!entry->instruction_set && strncmp(name, ignored_prefix, strlen(ignored_prefix)) != 0)
        spirv_fail(r, "the instructions of %s are not supported", name);
}

/* Angles, powers and logarithms have no form for doubles. */
static bool lacks_doubles(const spirv_opcode *set, uint32_t number)
{
    return set == glsl_instructions && number >= GLSLstd450Radians && number <= GLSLstd450Log2;
}

static void read_extended(spirv_reader *r)
{
    const spirv_opcode *set = spirv_lookup(r, spirv_read_word(r), SPIRV_ID_INSTRUCTION_SET)->instruction_set;
    if (!set)
        return;
    spirv_require(r, r->function, "it is outside any function");
    uint32_t number = spirv_read_word(r);
    const spirv_opcode *row = set;
    while (row->read && row->opcode != number)
        row++;
    if (!row->read)
        spirv_fail(r, "the set has no instruction %u", number);
    r->instruction.row = row;
    spirv_require_features(r, row->features);
    const shader_type *type = r->instruction.result_type->bare;
    spirv_require(r, type && !(lacks_doubles(set, number) && type->base == TYPE_DOUBLE), "the result's type is wrong");
    row->read(r);
}

const spirv_opcode spirv_extended_opcodes[] = {
    SPIRV_ROW(ExtInstImport, read_import, SPIRV_IN_MODULE),
    SPIRV_ROW(ExtInst, read_extended, SPIRV_COMPUTES | SPIRV_IN_MODULE),
    {0},
};
