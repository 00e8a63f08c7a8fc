/* ATI_fragment_shader as NIR. It replaces only the texture environments, so it is a part of fixed function. */
#include "gl/state_tracker/shader_builder.h"

typedef struct machine {
    st_builder *builder;
    nir_builder *b;
    const st_fixed_fragment_key *key;
    const gl_ati_code *code;
    st_vector registers[ATI_REGISTERS];
} machine;

static st_vector constant_vector(nir_builder *b, float value)
{
    return st_splat(nir_imm_float(b, value));
}

/* Table 3.20. A unit without a texture reads as black. */
static st_vector follow_route(const machine *m, unsigned unit, gl_ati_route route)
{
    nir_builder *b = m->b;
    unsigned source_register = route.source - GL_REG_0_ATI;
    st_vector value = source_register < ATI_REGISTERS
                          ? m->registers[source_register]
                          : st_load_inputs(b, VARYING_TEXCOORD0 + route.source - GL_TEXTURE0);
    if (route.swizzle == GL_SWIZZLE_STQ_ATI || route.swizzle == GL_SWIZZLE_STQ_DQ_ATI)
        value.c[2] = value.c[3];
    nir_value *one = nir_imm_float(b, 1);
    if (route.swizzle == GL_SWIZZLE_STR_DR_ATI || route.swizzle == GL_SWIZZLE_STQ_DQ_ATI) {
        nir_value *reciprocal = nir_fdiv(b, one, value.c[2]);
        value = st_scale(b, value, reciprocal);
        value.c[2] = reciprocal;
    }
    if (route.samples && m->key->units & BIT(unit))
        return st_sample_unit(b, m->key, unit, value);
    if (route.samples)
        value = constant_vector(b, 0);
    value.c[3] = one;
    return value;
}

static st_vector read_constant(const machine *m, unsigned index)
{
    if (!(m->code->own_constants & BIT(index)))
        return st_load_state(m->builder, "eka_AtiConstant[]", index);
    st_vector value;
    for (unsigned i = 0; i < ARRAY_SIZE(value.c); i++)
        value.c[i] = nir_imm_float(m->b, m->code->constants[index][i]);
    return value;
}

static st_vector read_source(const machine *m, GLenum source)
{
    if (source - GL_REG_0_ATI < ATI_REGISTERS)
        return m->registers[source - GL_REG_0_ATI];
    if (source - GL_CON_0_ATI < ATI_CONSTANTS)
        return read_constant(m, source - GL_CON_0_ATI);
    if (source <= GL_ONE)
        return constant_vector(m->b, (float)source);
    return st_load_inputs(m->b, source == GL_PRIMARY_COLOR ? VARYING_COLOR0 : VARYING_COLOR1);
}

/* Tables 3.23 and 3.24. */
static st_vector read_argument(const machine *m, gl_ati_argument argument)
{
    nir_builder *b = m->b;
    st_vector value = read_source(m, argument.source);
    if (argument.replication)
        value = st_splat(value.c[argument.replication - GL_RED]);
    if (argument.modifiers & GL_COMP_BIT_ATI)
        value = st_subtract(b, constant_vector(b, 1), value);
    if (argument.modifiers & GL_BIAS_BIT_ATI)
        value = st_subtract(b, value, constant_vector(b, 0.5f));
    if (argument.modifiers & GL_2X_BIT_ATI)
        value = st_add(b, value, value);
    if (argument.modifiers & GL_NEGATE_BIT_ATI)
        value = st_scale(b, value, nir_imm_float(b, -1));
    return value;
}

static st_vector choose(nir_builder *b, GLenum op, const st_vector *x)
{
    st_vector chosen;
    for (unsigned i = 0; i < ARRAY_SIZE(chosen.c); i++) {
        nir_value *condition = op == GL_CND_ATI ? nir_flt(b, nir_imm_float(b, 0.5f), x[2].c[i])
                                                : nir_fge(b, x[2].c[i], nir_imm_float(b, 0));
        chosen.c[i] = nir_select(b, condition, x[0].c[i], x[1].c[i]);
    }
    return chosen;
}

/* Table 3.21. */
static st_vector compute(const machine *m, const gl_ati_operation *operation)
{
    nir_builder *b = m->b;
    st_vector x[ATI_MAX_ARGUMENTS];
    for (unsigned i = 0; i < ATI_MAX_ARGUMENTS; i++)
        x[i] = read_argument(m, operation->arguments[i]);
    switch (operation->op) {
    case GL_ADD_ATI:
        return st_add(b, x[0], x[1]);
    case GL_SUB_ATI:
        return st_subtract(b, x[0], x[1]);
    case GL_MUL_ATI:
        return st_multiply(b, x[0], x[1]);
    case GL_MAD_ATI:
        return st_add(b, st_multiply(b, x[0], x[1]), x[2]);
    case GL_LERP_ATI:
        return st_mix(b, x[2], x[1], x[0]);
    case GL_CND_ATI:
    case GL_CND0_ATI:
        return choose(b, operation->op, x);
    case GL_DOT2_ADD_ATI:
        return st_splat(nir_fadd(b, st_dot(b, (st_vector){{x[0].c[0], x[0].c[1]}}, x[1]), x[2].c[2]));
    case GL_DOT3_ATI:
        return st_splat(st_dot(b, st_xyz(x[0]), x[1]));
    case GL_DOT4_ATI:
        return st_splat(st_dot(b, x[0], x[1]));
    default:
        return x[0];
    }
}

/* Table 3.22. */
static void write_result(machine *m, const gl_ati_operation *operation, st_vector result)
{
    static const float scales[] = {2, 4, 8, 0.5f, 0.25f, 0.125f};
    unsigned scale = operation->modifiers & ~GL_SATURATE_BIT_ATI;
    if (scale)
        result = st_scale(m->b, result, nir_imm_float(m->b, scales[floor_log2(scale)]));
    if (operation->modifiers & GL_SATURATE_BIT_ATI)
        result = st_saturate(m->b, result);
    bits_foreach (component, operation->write_mask)
        m->registers[operation->destination - GL_REG_0_ATI].c[component] = result.c[component];
}

/* An alpha dot product is the colour's, whatever its own arguments. A missing operation writes nothing. */
static void run_pair(machine *m, const gl_ati_pair *pair)
{
    GLenum op = pair->alpha.op;
    bool shares_result = op == GL_DOT2_ADD_ATI || op == GL_DOT3_ATI || op == GL_DOT4_ATI;
    st_vector color = compute(m, &pair->color);
    st_vector alpha = shares_result ? color : compute(m, &pair->alpha);
    write_result(m, &pair->color, color);
    write_result(m, &pair->alpha, alpha);
}

static void run_pass(machine *m, const gl_ati_pass *pass)
{
    st_vector routed[ATI_REGISTERS];
    for (unsigned i = 0; i < ATI_REGISTERS; i++)
        routed[i] = pass->routes[i].source ? follow_route(m, i, pass->routes[i]) : m->registers[i];
    memcpy(m->registers, routed, sizeof(routed));
    for (unsigned i = 0; i < pass->pair_count; i++)
        run_pair(m, &pass->pairs[i]);
}

st_vector st_build_ati_shader(st_builder *builder, const st_fixed_fragment_key *key, const gl_ati_code *code)
{
    machine m = {.builder = builder, .b = builder->b, .key = key, .code = code};
    for (unsigned i = 0; i < ATI_REGISTERS; i++)
        m.registers[i] = constant_vector(m.b, 0);
    for (unsigned i = 0; i < code->pass_count; i++)
        run_pass(&m, &code->passes[i]);
    return m.registers[0];
}
