/* Checks the instructions of an ATI fragment shader as they come, and adds them to its code. */
#include "gl/arb_program/ati_shader.h"
#include "gl/state/lookup.h"

#define COLOR_COMPONENTS (GL_RED_BIT_ATI | GL_GREEN_BIT_ATI | GL_BLUE_BIT_ATI)
#define ALPHA_COMPONENT BIT(3)
#define ARGUMENT_MODIFIERS (GL_2X_BIT_ATI | GL_COMP_BIT_ATI | GL_NEGATE_BIT_ATI | GL_BIAS_BIT_ATI)

static bool is_register(GLuint name)
{
    return name - GL_REG_0_ATI < ATI_REGISTERS;
}

static bool is_constant(GLuint name)
{
    return name - GL_CON_0_ATI < ATI_CONSTANTS;
}

static bool is_color(GLuint name)
{
    return name == GL_PRIMARY_COLOR || name == GL_SECONDARY_INTERPOLATOR_ATI;
}

static bool check_enum(gl_context *ctx, bool is_valid, GLuint value, const char *what)
{
    if (!is_valid)
        gl_error_enum(ctx, value, what);
    return is_valid;
}

static bool reads_q(GLenum swizzle)
{
    return swizzle == GL_SWIZZLE_STQ_ATI || swizzle == GL_SWIZZLE_STQ_DQ_ATI;
}

static const char *find_route_fault(const gl_ati_code *code, unsigned pass, unsigned index, gl_ati_route route)
{
    if (pass == ATI_PASSES)
        return "a shader has at most two passes";
    if (code->passes[pass].routes[index].source)
        return "this pass has set up the register already";
    if (is_register(route.source) && pass == 0)
        return "the first pass cannot begin with a register";
    if (is_register(route.source))
        return reads_q(route.swizzle) ? "a register has no q" : NULL;
    unsigned read_otherwise = reads_q(route.swizzle) ? code->str_coordinates : code->stq_coordinates;
    return read_otherwise & BIT(route.source - GL_TEXTURE0) ? "a shader cannot read both r and q of a coordinate"
                                                            : NULL;
}

void gl_ati_add_route(gl_context *ctx, bool samples, GLuint destination, GLuint source, GLenum swizzle)
{
    if (!gl_ati_check_defining(ctx, true) || !check_enum(ctx, is_register(destination), destination, "a register") ||
        !check_enum(ctx, is_register(source) || source - GL_TEXTURE0 < GL_LEGACY_TEXTURE_UNITS, source,
                    "a texture coordinate or a register") ||
        !check_enum(ctx, swizzle >= GL_SWIZZLE_STR_ATI && swizzle <= GL_SWIZZLE_STQ_DQ_ATI, swizzle, "a swizzle"))
        return;

    /* The first one after an instruction begins a pass. */
    gl_ati_code *code = &ctx->arb.ati.code;
    unsigned pass = code->pass_count - (code->passes[code->pass_count - 1].pair_count == 0);
    unsigned index = destination - GL_REG_0_ATI;
    gl_ati_route route = {.source = source, .swizzle = swizzle, .samples = samples};
    const char *fault = find_route_fault(code, pass, index, route);
    if (fault) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
        return;
    }
    code->pass_count = pass + 1;
    code->passes[pass].routes[index] = route;
    if (samples)
        code->sampled_units |= BIT(index);
    if (!is_register(source))
        *(reads_q(swizzle) ? &code->stq_coordinates : &code->str_coordinates) |= BIT(source - GL_TEXTURE0);
}

/* 0 if there is no such operation. */
static unsigned argument_count_of(GLenum op)
{
    if (op == GL_MOV_ATI)
        return 1;
    if (op >= GL_ADD_ATI && op <= GL_DOT4_ATI)
        return 2;
    return op >= GL_MAD_ATI && op <= GL_DOT2_ADD_ATI ? 3 : 0;
}

static bool check_argument_enums(gl_context *ctx, gl_ati_given_argument argument)
{
    GLuint source = argument.source;
    bool is_source = is_register(source) || is_constant(source) || is_color(source) || source <= GL_ONE;
    bool is_replication = !argument.replication || (argument.replication >= GL_RED && argument.replication <= GL_ALPHA);
    return check_enum(ctx, is_source, source, "a source") &&
           check_enum(ctx, is_replication, argument.replication, "a component") &&
           check_enum(ctx, !(argument.modifiers & ~ARGUMENT_MODIFIERS), argument.modifiers, "a set of modifiers");
}

static bool check_operation_enums(gl_context *ctx, const gl_ati_given_operation *given)
{
    GLuint scale = given->modifiers & ~GL_SATURATE_BIT_ATI;
    bool is_scale = !scale || (is_power_of_two(scale) && scale <= GL_EIGHTH_BIT_ATI);
    bool is_valid = check_enum(ctx, argument_count_of(given->op) == given->argument_count, given->op,
                               "an operation of this many arguments") &&
                    check_enum(ctx, is_register(given->destination), given->destination, "a register") &&
                    check_enum(ctx, !(given->mask & ~COLOR_COMPONENTS), given->mask, "a mask of colours") &&
                    check_enum(ctx, is_scale, given->modifiers, "one scale, with or without saturation");
    for (unsigned i = 0; is_valid && i < given->argument_count; i++)
        is_valid = check_argument_enums(ctx, given->arguments[i]);
    return is_valid;
}

static const char *find_argument_fault(const gl_ati_given_operation *given)
{
    bool reads_own_alpha = given->is_alpha || given->op == GL_DOT4_ATI;
    uint32_t constants = 0;
    for (unsigned i = 0; i < given->argument_count; i++) {
        gl_ati_given_argument argument = given->arguments[i];
        if (argument.source == GL_SECONDARY_INTERPOLATOR_ATI &&
            (argument.replication == GL_ALPHA || (!argument.replication && reads_own_alpha)))
            return "the secondary colour has no alpha";
        if (is_constant(argument.source))
            constants |= BIT(argument.source - GL_CON_0_ATI);
    }
    return __builtin_popcount(constants) == ATI_MAX_ARGUMENTS ? "an instruction can read only two constants" : NULL;
}

/* `color_op` is that of the pair that an alpha operation joins, or 0. */
static const char *find_pairing_fault(GLenum alpha_op, GLenum color_op)
{
    bool is_dot = alpha_op == GL_DOT3_ATI || alpha_op == GL_DOT4_ATI || alpha_op == GL_DOT2_ADD_ATI;
    if ((is_dot || color_op == GL_DOT4_ATI) && alpha_op != color_op)
        return "a dot product needs the same operation for colour and alpha";
    return NULL;
}

static gl_ati_operation encode(const gl_ati_given_operation *given)
{
    gl_ati_operation operation = {.op = given->op, .destination = given->destination, .modifiers = given->modifiers};
    operation.write_mask = given->is_alpha ? ALPHA_COMPONENT : given->mask ? given->mask : COLOR_COMPONENTS;
    for (unsigned i = 0; i < given->argument_count; i++) {
        gl_ati_given_argument argument = given->arguments[i];
        operation.arguments[i] = (gl_ati_argument){argument.source, argument.replication, argument.modifiers};
    }
    return operation;
}

void gl_ati_add_operation(gl_context *ctx, const gl_ati_given_operation *given)
{
    if (!gl_ati_check_defining(ctx, true) || !check_operation_enums(ctx, given))
        return;
    gl_ati_code *code = &ctx->arb.ati.code;
    gl_ati_pass *pass = &code->passes[code->pass_count - 1];
    bool joins_last = given->is_alpha && pass->pair_count && !pass->pairs[pass->pair_count - 1].alpha.op;
    unsigned index = pass->pair_count - joins_last;
    const char *fault =
        index == ATI_PAIRS_PER_PASS ? "a pass has at most eight instructions" : find_argument_fault(given);
    if (!fault && given->is_alpha)
        fault = find_pairing_fault(given->op, pass->pairs[index].color.op);
    if (fault) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
        return;
    }
    pass->pair_count = index + 1;
    *(given->is_alpha ? &pass->pairs[index].alpha : &pass->pairs[index].color) = encode(given);
    for (unsigned i = 0; i < given->argument_count; i++) {
        if (is_color(given->arguments[i].source))
            code->color_passes |= BIT(code->pass_count - 1);
    }
}
