/* What each instruction computes (ARB_vertex_program, 2.14.5; ARB_fragment_program, 3.11.5). */
#include "compiler/arb/compiler.h"

#define SPECULAR_POWER_LIMIT 128.0f
#define MANTISSA_BITS 23

static arb_vector splat(nir_value *value)
{
    return (arb_vector){{value, value, value, value}};
}

static nir_value *one(nir_builder *b)
{
    return nir_imm_float(b, 1);
}

static nir_value *zero(nir_builder *b)
{
    return nir_imm_float(b, 0);
}

nir_value *arb_dot(nir_builder *b, arb_vector x, arb_vector y, unsigned count)
{
    nir_value *sum = nir_fmul(b, x.c[0], y.c[0]);
    for (unsigned i = 1; i < count; i++)
        sum = nir_fadd(b, sum, nir_fmul(b, x.c[i], y.c[i]));
    return sum;
}

static arb_vector emit_move(UNUSED nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    return sources[0];
}

static arb_vector emit_each(nir_builder *b, const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result;
    for (unsigned i = 0; i < 4; i++) {
        nir_value *value = nir_alu(b, operation->argument, (nir_value *[]){sources[0].c[i], sources[1].c[i]}, 32);
        result.c[i] = value->bits == 1 ? nir_b2f(b, value, 32) : value;
    }
    return result;
}

static arb_vector emit_multiply_add(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result;
    for (unsigned i = 0; i < 4; i++)
        result.c[i] = nir_fadd(b, sources[2].c[i], nir_fmul(b, sources[0].c[i], sources[1].c[i]));
    return result;
}

static arb_vector emit_compare(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result;
    for (unsigned i = 0; i < 4; i++)
        result.c[i] = nir_select(b, nir_flt(b, sources[0].c[i], zero(b)), sources[1].c[i], sources[2].c[i]);
    return result;
}

static arb_vector emit_interpolate(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result;
    for (unsigned i = 0; i < 4; i++) {
        nir_value *rest = nir_fmul(b, nir_fsub(b, one(b), sources[0].c[i]), sources[2].c[i]);
        result.c[i] = nir_fadd(b, rest, nir_fmul(b, sources[0].c[i], sources[1].c[i]));
    }
    return result;
}

static arb_vector emit_dot(nir_builder *b, const arb_operation *operation, const arb_vector *sources)
{
    return splat(arb_dot(b, sources[0], sources[1], operation->argument));
}

static arb_vector emit_homogeneous_dot(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    return splat(nir_fadd(b, arb_dot(b, sources[0], sources[1], 3), sources[1].c[3]));
}

static arb_vector emit_distance(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    nir_value *product = nir_fmul(b, sources[0].c[1], sources[1].c[1]);
    return (arb_vector){{one(b), product, sources[0].c[2], sources[1].c[3]}};
}

static arb_vector emit_cross(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result = splat(one(b));
    for (unsigned i = 0; i < 3; i++) {
        nir_value *forward = nir_fmul(b, sources[0].c[(i + 1) % 3], sources[1].c[(i + 2) % 3]);
        result.c[i] = nir_fsub(b, forward, nir_fmul(b, sources[0].c[(i + 2) % 3], sources[1].c[(i + 1) % 3]));
    }
    return result;
}

static arb_vector emit_lighting(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    nir_value *const *factors = sources[0].c;
    arb_vector result = splat(one(b));
    result.c[1] = nir_fmax(b, factors[0], zero(b));
    nir_value *power = nir_fmax(b, factors[3], nir_imm_float(b, -SPECULAR_POWER_LIMIT));
    power = nir_fmin(b, power, nir_imm_float(b, SPECULAR_POWER_LIMIT));
    nir_value *specular = nir_fpow(b, nir_fmax(b, factors[1], zero(b)), power);
    nir_value *none = zero(b);
    result.c[2] = nir_select(b, nir_flt(b, none, factors[0]), specular, none);
    return result;
}

static arb_vector emit_reciprocal(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    return splat(nir_fdiv(b, one(b), sources[0].c[0]));
}

static arb_vector emit_inverse_root(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    return splat(nir_frsq(b, nir_fabs(b, sources[0].c[0])));
}

static arb_vector emit_exponential(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result = splat(one(b));
    result.c[0] = nir_fexp2(b, nir_ffloor(b, sources[0].c[0]));
    result.c[1] = nir_ffract(b, sources[0].c[0]);
    result.c[2] = nir_fexp2(b, sources[0].c[0]);
    return result;
}

static arb_vector emit_logarithm(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result = splat(one(b));
    nir_value *size = nir_fabs(b, sources[0].c[0]);
    nir_value *unbiased = nir_isub(b, size, one(b));
    result.c[0] = nir_i2f(b, nir_ishr(b, unbiased, nir_imm_int(b, MANTISSA_BITS)), 32);
    nir_value *mantissa = nir_iand(b, size, nir_imm(b, low_bits(MANTISSA_BITS), 32));
    result.c[1] = nir_ior(b, mantissa, one(b));
    result.c[2] = nir_flog2(b, size);
    return result;
}

static arb_vector emit_cosine_sine(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    arb_vector result = splat(one(b));
    result.c[0] = nir_fcos(b, sources[0].c[0]);
    result.c[1] = nir_fsin(b, sources[0].c[0]);
    result.c[2] = zero(b);
    return result;
}

static arb_vector emit_address(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    return splat(nir_f2i(b, nir_ffloor(b, sources[0].c[0]), 32));
}

static arb_vector emit_kill(nir_builder *b, UNUSED const arb_operation *operation, const arb_vector *sources)
{
    nir_value *any_negative = nir_imm_bool(b, false);
    for (unsigned i = 0; i < 4; i++)
        any_negative = nir_ior(b, any_negative, nir_flt(b, sources[0].c[i], zero(b)));
    nir_discard_if(b, any_negative);
    return sources[0];
}

/* The fourth coordinate of a texture instruction is its bias, where it has one. */
static arb_vector emit_coordinates(nir_builder *b, const arb_operation *operation, const arb_vector *sources)
{
    bool projects = operation->argument;
    arb_vector result = {0};
    for (unsigned i = 0; i < 3; i++)
        result.c[i] = projects ? nir_fdiv(b, sources[0].c[i], sources[0].c[3]) : sources[0].c[i];
    return result;
}

static const arb_operation operations[] = {
    {"ABS", BOTH_STAGES, OPERANDS_VECTORS, 1, emit_each, NIR_OP_FABS},
    {"ADD", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_each, NIR_OP_FADD},
    {"ARL", VERTEX_ONLY, OPERANDS_ADDRESS, 1, emit_address, 0},
    {"CMP", FRAGMENT_ONLY, OPERANDS_VECTORS, 3, emit_compare, 0},
    {"COS", FRAGMENT_ONLY, OPERANDS_SCALARS, 1, emit_each, NIR_OP_FCOS},
    {"DP3", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_dot, 3},
    {"DP4", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_dot, 4},
    {"DPH", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_homogeneous_dot, 0},
    {"DST", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_distance, 0},
    {"EX2", BOTH_STAGES, OPERANDS_SCALARS, 1, emit_each, NIR_OP_FEXP2},
    {"EXP", VERTEX_ONLY, OPERANDS_SCALARS, 1, emit_exponential, 0},
    {"FLR", BOTH_STAGES, OPERANDS_VECTORS, 1, emit_each, NIR_OP_FFLOOR},
    {"FRC", BOTH_STAGES, OPERANDS_VECTORS, 1, emit_each, NIR_OP_FFRACT},
    {"KIL", FRAGMENT_ONLY, OPERANDS_KILL, 1, emit_kill, 0},
    {"LG2", BOTH_STAGES, OPERANDS_SCALARS, 1, emit_each, NIR_OP_FLOG2},
    {"LIT", BOTH_STAGES, OPERANDS_VECTORS, 1, emit_lighting, 0},
    {"LOG", VERTEX_ONLY, OPERANDS_SCALARS, 1, emit_logarithm, 0},
    {"LRP", FRAGMENT_ONLY, OPERANDS_VECTORS, 3, emit_interpolate, 0},
    {"MAD", BOTH_STAGES, OPERANDS_VECTORS, 3, emit_multiply_add, 0},
    {"MAX", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_each, NIR_OP_FMAX},
    {"MIN", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_each, NIR_OP_FMIN},
    {"MOV", BOTH_STAGES, OPERANDS_VECTORS, 1, emit_move, 0},
    {"MUL", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_each, NIR_OP_FMUL},
    {"POW", BOTH_STAGES, OPERANDS_SCALARS, 2, emit_each, NIR_OP_FPOW},
    {"RCP", BOTH_STAGES, OPERANDS_SCALARS, 1, emit_reciprocal, 0},
    {"RSQ", BOTH_STAGES, OPERANDS_SCALARS, 1, emit_inverse_root, 0},
    {"SCS", FRAGMENT_ONLY, OPERANDS_SCALARS, 1, emit_cosine_sine, 0},
    {"SGE", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_each, NIR_OP_FGE},
    {"SIN", FRAGMENT_ONLY, OPERANDS_SCALARS, 1, emit_each, NIR_OP_FSIN},
    {"SLT", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_each, NIR_OP_FLT},
    {"SUB", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_each, NIR_OP_FSUB},
    {"SWZ", BOTH_STAGES, OPERANDS_EXTENDED_SWIZZLE, 1, emit_move, 0},
    {"TEX", FRAGMENT_ONLY, OPERANDS_TEXTURE, 1, emit_coordinates, false},
    {"TXB", FRAGMENT_ONLY, OPERANDS_TEXTURE, 1, emit_move, 0},
    {"TXP", FRAGMENT_ONLY, OPERANDS_TEXTURE, 1, emit_coordinates, true},
    {"XPD", BOTH_STAGES, OPERANDS_VECTORS, 2, emit_cross, 0},
};

const arb_operation *arb_find_operation(shader_stage stage, const char *word, bool *saturates)
{
    for (const arb_operation *operation = operations; operation < operations + ARRAY_SIZE(operations); operation++) {
        size_t length = strlen(operation->name);
        if (!(operation->stages & BIT(stage)) || strncmp(word, operation->name, length) != 0)
            continue;
        *saturates =
            stage == STAGE_FRAGMENT && operation->operands != OPERANDS_KILL && strcmp(word + length, "_SAT") == 0;
        if (*saturates || !word[length])
            return operation;
    }
    return NULL;
}
