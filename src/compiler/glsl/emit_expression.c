/* Expressions in general, constructors and conversions, and the evaluation of constants. */
#include "compiler/glsl/emit.h"
#include "compiler/nir/nir_library.h"

void glsl_attribute_to(glsl_emitter *e, const glsl_expression *expression)
{
    e->b.position = expression->position;
    e->b.precision = expression->precision;
}

/* GLSL 4.60, 5.4.1. */
nir_value *glsl_convert_scalar(nir_builder *b, nir_value *value, type_base from, type_base to)
{
    static const nir_op opcodes[][TYPE_KIND_FLOAT + 1] = {
        [TYPE_KIND_BOOL] = {[TYPE_KIND_SIGNED] = NIR_OP_B2I, NIR_OP_B2I, NIR_OP_B2F},
        [TYPE_KIND_SIGNED] = {[TYPE_KIND_SIGNED] = NIR_OP_I2I, NIR_OP_I2I, NIR_OP_I2F},
        [TYPE_KIND_UNSIGNED] = {[TYPE_KIND_SIGNED] = NIR_OP_U2U, NIR_OP_U2U, NIR_OP_U2F},
        [TYPE_KIND_FLOAT] = {[TYPE_KIND_SIGNED] = NIR_OP_F2I, NIR_OP_F2U, NIR_OP_F2F},
    };
    const type_base_info *source = &type_bases[from];
    const type_base_info *target = &type_bases[to];
    if (source->bits == target->bits && (source->kind == TYPE_KIND_FLOAT) == (target->kind == TYPE_KIND_FLOAT))
        return value;
    if (target->kind != TYPE_KIND_BOOL)
        return nir_alu(b, opcodes[source->kind][target->kind], &value, target->bits);
    nir_value *zero = nir_imm(b, 0, value->bits);
    return source->kind == TYPE_KIND_FLOAT ? nir_fne(b, value, zero) : nir_ine(b, value, zero);
}

/* What the argument does not cover comes from the identity matrix, or from a diagonal of the one scalar. */
static void construct_matrix(glsl_emitter *e, const glsl_expression *expression, nir_value **result)
{
    nir_builder *b = &e->b;
    const shader_type *type = expression->type;
    const shader_type *given = expression->operands[0]->type;
    glsl_scalars scalars = glsl_emit_scalars(e, expression->operands[0]);
    glsl_attribute_to(e, expression);

    bool is_scalar = type_is_scalar(given);
    nir_value *zero = nir_imm(b, 0, type_bits(type));
    nir_value *diagonal =
        is_scalar ? glsl_convert_scalar(b, scalars[0], given->base, type->base) : nir_imm_float_like(b, 1, zero);
    for (unsigned column = 0; column < type->columns; column++) {
        for (unsigned row = 0; row < type->rows; row++) {
            nir_value *value = column == row ? diagonal : zero;
            if (!is_scalar && column < given->columns && row < given->rows)
                value = glsl_convert_scalar(b, scalars[column * given->rows + row], given->base, type->base);
            result[column * type->rows + row] = value;
        }
    }
}

/* Between a sampler or an image, which is one value of 64 bits, and a uvec2 or a 64-bit integer. */
static void convert_handle(glsl_emitter *e, const glsl_expression *expression, nir_value **result)
{
    const shader_type *given = expression->operands[0]->type;
    nir_library_call call = {
        .b = &e->b,
        .argument_types = {type_is_handle(given) ? type_scalar(TYPE_UINT64) : given},
        .arguments = {glsl_emit_scalars(e, expression->operands[0])},
        .type = type_is_handle(expression->type) ? type_scalar(TYPE_UINT64) : expression->type,
        .result = result,
    };
    if (type_is_vector(given))
        nir_build_pack_bits(&call);
    else if (type_is_vector(expression->type))
        nir_build_unpack_bits(&call);
    else
        result[0] = call.arguments[0][0];
}

/* Inlined, its locals would be on the stack at each level of every expression. */
static NEVER_INLINE glsl_scalars emit_constructor(glsl_emitter *e, const glsl_expression *expression)
{
    const shader_type *type = expression->type;
    nir_value **result = glsl_new_scalars(e, type->scalar_count);
    if (type_is_matrix(type) && expression->operand_count == 1 && !type_is_vector(expression->operands[0]->type)) {
        construct_matrix(e, expression, result);
        return result;
    }
    if (type_is_handle(type) || (glsl_is_basic(type) && type_is_handle(expression->operands[0]->type))) {
        convert_handle(e, expression, result);
        return result;
    }

    type_base to = glsl_scalar_base(type);
    uint32_t count = 0;
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        const shader_type *given = expression->operands[i]->type;
        glsl_scalars scalars = glsl_emit_scalars(e, expression->operands[i]);
        type_base from = glsl_scalar_base(given);
        bool converts = from != to && (glsl_is_basic(type) || type_is_cooperative_matrix(type));
        glsl_attribute_to(e, expression);
        for (uint32_t j = 0; j < given->scalar_count && count < type->scalar_count; j++)
            result[count++] = converts ? glsl_convert_scalar(&e->b, scalars[j], from, to) : scalars[j];
    }
    /* One scalar fills a vector, or a cooperative matrix. */
    while (count < type->scalar_count)
        result[count++] = result[0];
    return result;
}

glsl_value glsl_emit(glsl_emitter *e, const glsl_expression *expression)
{
    switch ((glsl_expression_kind)expression->kind) {
    case EXPRESSION_CONSTANT:
        return (glsl_value){.bits = expression->bits};
    case EXPRESSION_UNARY:
        return (glsl_value){.scalars = glsl_emit_unary(e, expression)};
    case EXPRESSION_BINARY:
        return glsl_emit_binary(e, expression);
    case EXPRESSION_ASSIGN:
        return glsl_emit_assignment(e, expression);
    case EXPRESSION_CONDITIONAL:
        return (glsl_value){.scalars = glsl_emit_conditional(e, expression)};
    case EXPRESSION_CONSTRUCT:
        return (glsl_value){.scalars = emit_constructor(e, expression)};
    case EXPRESSION_LENGTH:
        return (glsl_value){.scalars = glsl_emit_length(e, expression)};
    case EXPRESSION_CALL:
        return glsl_emit_call(e, expression);
    case EXPRESSION_BUILTIN_CALL:
        return (glsl_value){.scalars = glsl_emit_builtin_call(e, expression)};
    case EXPRESSION_COOPERATIVE_LOAD:
        glsl_emit_cooperative_load(e, expression);
        return (glsl_value){0};
    case EXPRESSION_COOPERATIVE_STORE:
        glsl_emit_cooperative_store(e, expression);
        return (glsl_value){0};
    case EXPRESSION_COOPERATIVE_PRODUCT:
        return (glsl_value){.scalars = glsl_emit_cooperative_product(e, expression)};
    default:
        return glsl_emit_access(e, expression);
    }
}

glsl_scalars glsl_emit_scalars(glsl_emitter *e, const glsl_expression *expression)
{
    glsl_value value = glsl_emit(e, expression);
    e->b.precision = expression->precision;
    return glsl_load(e, value, expression->type);
}

const uint64_t *glsl_evaluate(glsl_compiler *c, const glsl_expression *expression)
{
    if (!c->scratch_function) {
        c->scratch_function = nir_function_create(c->shader, "constants", 0);
        nir_function_define(c->shader, c->scratch_function);
        list_remove(&c->scratch_function->link);
    }
    glsl_emitter e = {.compiler = c, .b = nir_builder_at_end(c->shader, c->scratch_function)};
    e.b.position = expression->position;
    glsl_value value = glsl_emit(&e, expression);
    if (value.bits)
        return value.bits;

    uint64_t *bits = ARENA_NEW_ARRAY(c->pool, uint64_t, expression->type->scalar_count);
    for (uint32_t i = 0; i < expression->type->scalar_count; i++) {
        if (!nir_is_constant(value.scalars[i]))
            glsl_error(c, expression->position, "this constant expression cannot be evaluated");
        bits[i] = value.scalars[i]->instr->constant;
    }
    return bits;
}
