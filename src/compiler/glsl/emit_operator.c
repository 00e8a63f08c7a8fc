/* Operators and assignments. Operands are evaluated from left to right. */
#include "compiler/glsl/emit.h"
#include "compiler/glsl/operators.h"
#include "compiler/nir/nir_library.h"

/* Below this cost, computing a side that may not be needed is cheaper than a branch. */
#define BRANCH_COST 12

glsl_scalars glsl_emit_unary(glsl_emitter *e, const glsl_expression *expression)
{
    const shader_type *type = expression->type;
    glsl_scalars operand = glsl_emit_scalars(e, expression->operands[0]);
    if (expression->sign == '+')
        return operand;
    nir_op negate = type_bases[glsl_scalar_base(type)].kind == TYPE_KIND_FLOAT ? NIR_OP_FNEG : NIR_OP_INEG;
    nir_value **result = glsl_new_scalars(e, type->scalar_count);
    glsl_attribute_to(e, expression);
    for (uint32_t i = 0; i < type->scalar_count; i++)
        result[i] = nir_alu(&e->b, expression->sign == '-' ? negate : NIR_OP_INOT, &operand[i], 0);
    return result;
}

static nir_value *apply_to_scalars(nir_builder *b, unsigned sign, type_base base, nir_value *left, nir_value *right)
{
    const glsl_operator *row = &glsl_operators[sign];
    type_kind kind = type_bases[base].kind;
    nir_op op = kind == TYPE_KIND_FLOAT    ? row->for_float
                : kind == TYPE_KIND_SIGNED ? row->for_signed
                                           : row->for_unsigned;
    nir_value *sources[] = {row->is_swapped ? right : left, row->is_swapped ? left : right};
    return nir_alu(b, op, sources, 0);
}

static nir_value *compare_whole(nir_builder *b, unsigned sign, const shader_type *type, glsl_scalars left,
                                glsl_scalars right)
{
    nir_value *result = NULL;
    for (uint32_t i = 0; i < type->scalar_count; i++) {
        nir_value *part = apply_to_scalars(b, sign, type_base_of_scalar(type, i), left[i], right[i]);
        result = !result ? part : sign == TOKEN_EQUAL ? nir_iand(b, result, part) : nir_ior(b, result, part);
    }
    return result;
}

/* A vector on the left is a row. */
static void multiply_linearly(nir_builder *b, const shader_type *left_type, glsl_scalars left,
                              const shader_type *right_type, glsl_scalars right, nir_value **result)
{
    unsigned rows = type_is_vector(left_type) ? 1 : left_type->rows;
    for (size_t column = 0; column < right_type->columns; column++) {
        for (unsigned row = 0; row < rows; row++)
            *result++ = nir_sum_of_products(b, left + row, rows, right + column * right_type->rows, right_type->rows);
    }
}

/* Applies the operator of a binary expression or a compound assignment. */
static glsl_scalars apply(glsl_emitter *e, const glsl_expression *expression, glsl_scalars left, glsl_scalars right)
{
    unsigned sign = expression->sign;
    const shader_type *left_type = expression->operands[0]->type;
    const shader_type *right_type = expression->operands[1]->type;
    nir_value **result = glsl_new_scalars(e, expression->type->scalar_count);
    glsl_attribute_to(e, expression);
    if (glsl_operators[sign].group == OPERATOR_EQUALITY) {
        result[0] = compare_whole(&e->b, sign, left_type, left, right);
    } else if (glsl_is_linear_product(sign, left_type, right_type)) {
        multiply_linearly(&e->b, left_type, left, right_type, right, result);
    } else {
        size_t left_step = !type_is_scalar(left_type);
        size_t right_step = !type_is_scalar(right_type);
        for (uint32_t i = 0; i < expression->type->scalar_count; i++)
            result[i] =
                apply_to_scalars(&e->b, sign, glsl_scalar_base(left_type), left[i * left_step], right[i * right_step]);
    }
    return result;
}

static bool needs_branch(const glsl_expression *side)
{
    return !side->is_constant && (side->has_effects || side->cost >= BRANCH_COST || !glsl_is_basic(side->type));
}

static glsl_scalars short_circuit(glsl_emitter *e, const glsl_expression *expression, glsl_scalars left)
{
    nir_builder *b = &e->b;
    nir_instr *branch = nir_push_if(b, expression->sign == TOKEN_AND ? left[0] : nir_inot(b, left[0]));
    nir_yield(b, glsl_emit_scalars(e, expression->operands[1]), 1);
    nir_push_else(b, branch);
    nir_yield(b, left, 1);
    nir_pop_if(b, branch);

    nir_value **result = glsl_new_scalars(e, 1);
    result[0] = branch->results;
    return result;
}

static glsl_value finish_binary(glsl_emitter *e, const glsl_expression *expression, glsl_value left_value)
{
    const glsl_expression *right = expression->operands[1];
    if (expression->sign == ',')
        return glsl_emit(e, right);
    glsl_attribute_to(e, expression->operands[0]);
    glsl_scalars left = glsl_load(e, left_value, expression->operands[0]->type);
    if ((expression->sign == TOKEN_AND || expression->sign == TOKEN_OR) && needs_branch(right))
        return (glsl_value){.scalars = short_circuit(e, expression, left)};
    return (glsl_value){.scalars = apply(e, expression, left, glsl_emit_scalars(e, right))};
}

/* Generated shaders have sums of thousands of terms, so the chain of left operands is not walked by recursion. */
glsl_value glsl_emit_binary(glsl_emitter *e, const glsl_expression *expression)
{
    size_t length = 1;
    const glsl_expression *first = expression->operands[0];
    for (; first->kind == EXPRESSION_BINARY; first = first->operands[0])
        length++;
    const glsl_expression **chain = ARENA_NEW_ARRAY(e->compiler->pool, const glsl_expression *, length);
    for (size_t i = length; i-- > 0; expression = expression->operands[0])
        chain[i] = expression;

    glsl_value value = glsl_emit(e, first);
    for (size_t i = 0; i < length; i++)
        value = finish_binary(e, chain[i], value);
    return value;
}

glsl_value glsl_emit_assignment(glsl_emitter *e, const glsl_expression *expression)
{
    const shader_type *type = expression->type;
    glsl_target target = glsl_emit_target(e, expression->operands[0]);
    glsl_value value = glsl_is_basic(type) || expression->sign != '='
                           ? (glsl_value){.scalars = glsl_emit_scalars(e, expression->operands[1])}
                           : glsl_emit(e, expression->operands[1]);
    glsl_scalars old = NULL;
    if (expression->sign != '=') {
        glsl_attribute_to(e, expression->operands[0]);
        old = glsl_load(e, glsl_read_target(e, &target), type);
        value.scalars = apply(e, expression, old, value.scalars);
    }
    glsl_attribute_to(e, expression);
    glsl_write_target(e, &target, value);
    if (value.deref)
        return (glsl_value){.deref = target.deref};
    return expression->gives_old_value ? (glsl_value){.scalars = old} : value;
}

glsl_scalars glsl_emit_conditional(glsl_emitter *e, const glsl_expression *expression)
{
    nir_builder *b = &e->b;
    uint32_t count = expression->type->scalar_count;
    nir_value *condition = glsl_emit_scalars(e, expression->operands[0])[0];
    nir_value **result = glsl_new_scalars(e, count);
    if (needs_branch(expression->operands[1]) || needs_branch(expression->operands[2])) {
        glsl_attribute_to(e, expression);
        nir_instr *branch = nir_push_if(b, condition);
        nir_yield(b, glsl_emit_scalars(e, expression->operands[1]), count);
        nir_push_else(b, branch);
        nir_yield(b, glsl_emit_scalars(e, expression->operands[2]), count);
        nir_pop_if(b, branch);
        for (uint32_t i = 0; i < count; i++)
            result[i] = &branch->results[i];
        return result;
    }

    glsl_scalars if_true = glsl_emit_scalars(e, expression->operands[1]);
    glsl_scalars if_false = glsl_emit_scalars(e, expression->operands[2]);
    glsl_attribute_to(e, expression);
    for (uint32_t i = 0; i < count; i++)
        result[i] = nir_select(b, condition, if_true[i], if_false[i]);
    return result;
}
