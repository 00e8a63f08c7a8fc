/* Operators (GLSL 4.60, 5.8 to 5.10). */
#include "compiler/glsl/check.h"
#include "compiler/glsl/operators.h"

glsl_expression *glsl_check_condition(glsl_compiler *c, glsl_expression *condition)
{
    if (condition->type != type_scalar(TYPE_BOOL))
        glsl_error(c, condition->position, "a condition must be bool, and not %s", condition->type->name);
    return condition;
}

glsl_expression *glsl_check_unary(glsl_compiler *c, source_position position, unsigned sign, glsl_expression *operand)
{
    const shader_type *type = operand->type;
    if (sign == '~')
        glsl_require(c, position, FEATURE_BIT_OPERATORS);
    bool fits = sign == '!'   ? type == type_scalar(TYPE_BOOL)
                : sign == '~' ? glsl_is_integer(type)
                              : glsl_is_numeric(type) || type_is_cooperative_matrix(type);
    if (!fits)
        glsl_error(c, position, "the operator `%c' cannot take %s", sign, type->name);
    glsl_expression *node = glsl_expression_create(c, EXPRESSION_UNARY, position, type, &operand, 1);
    node->sign = sign;
    return node;
}

/* A 16-bit float and a 32-bit integer meet at float, since neither converts to the other. */
static type_base common_base(glsl_compiler *c, type_base left, type_base right)
{
    if (glsl_base_converts(c, right, left))
        return left;
    return glsl_base_converts(c, left, right) ? right : TYPE_FLOAT;
}

/* Converts the operands, if that gives the two one base type. */
static void unify_bases(glsl_compiler *c, glsl_expression *operands[2])
{
    type_base left = operands[0]->type->base;
    type_base right = operands[1]->type->base;
    type_base common = common_base(c, left, right);
    bool meet = common == left || common == right || left == TYPE_FLOAT16 || right == TYPE_FLOAT16;
    if (!meet || !glsl_base_converts(c, left, common) || !glsl_base_converts(c, right, common))
        return;
    for (unsigned i = 0; i < 2; i++) {
        const shader_type *from = operands[i]->type;
        if (from->base != common)
            operands[i] = glsl_convert(c, operands[i], type_matrix(common, from->columns, from->rows), "the operand");
    }
}

/* A scalar goes with any shape. */
static const shader_type *componentwise_type(const shader_type *left, const shader_type *right)
{
    if (left->base != right->base)
        return NULL;
    if (type_is_scalar(left))
        return right;
    return type_is_scalar(right) || left == right ? left : NULL;
}

static const shader_type *linear_product_type(const shader_type *left, const shader_type *right)
{
    if (left->base != right->base)
        return NULL;
    if (type_is_vector(left))
        return left->rows == right->rows ? type_vector(left->base, right->columns) : NULL;
    return left->columns == right->rows ? type_matrix(left->base, right->columns, left->rows) : NULL;
}

/* Returns NULL if the operator cannot take these. */
static const shader_type *result_type(unsigned sign, const shader_type *left, const shader_type *right)
{
    const shader_type *boolean = type_scalar(TYPE_BOOL);
    switch ((glsl_operator_class)glsl_operators[sign].group) {
    case OPERATOR_ARITHMETIC:
        if (!glsl_is_numeric(left))
            return NULL;
        return glsl_is_linear_product(sign, left, right) ? linear_product_type(left, right)
                                                         : componentwise_type(left, right);
    case OPERATOR_REMAINDER:
    case OPERATOR_BITWISE:
        return glsl_is_integer(left) ? componentwise_type(left, right) : NULL;
    case OPERATOR_SHIFT:
        return glsl_is_integer(left) && glsl_is_integer(right) && (right->rows == 1 || right->rows == left->rows)
                   ? left
                   : NULL;
    case OPERATOR_ORDERING:
        return left == right && glsl_is_numeric(left) && type_is_scalar(left) ? boolean : NULL;
    case OPERATOR_EQUALITY:
        return left == right ? boolean : NULL;
    case OPERATOR_LOGICAL:
        return left == boolean && right == boolean ? boolean : NULL;
    default:
        return right;
    }
}

static void check_comparable(glsl_compiler *c, const glsl_expression *value)
{
    glsl_check_whole_value(c, value, "compare");
    if (type_contains_kind(value->type, TYPE_KIND_OPAQUE) || type_contains_cooperative_matrix(value->type))
        glsl_error(c, value->position, "cannot compare a value of type %s", value->type->name);
}

/* Converts the operands as the operator needs, and returns the type of its result. */
static const shader_type *check_operands(glsl_compiler *c, source_position position, unsigned sign,
                                         glsl_expression *operands[2])
{
    glsl_operator_class group = glsl_operators[sign].group;
    const char *left_name = operands[0]->type->name;
    const char *right_name = operands[1]->type->name;
    if (group == OPERATOR_REMAINDER)
        glsl_require(c, position, FEATURE_REMAINDER);
    if (group == OPERATOR_BITWISE || group == OPERATOR_SHIFT)
        glsl_require(c, position, FEATURE_BIT_OPERATORS);
    if (group == OPERATOR_EQUALITY)
        check_comparable(c, operands[0]);
    if (group == OPERATOR_SHIFT && glsl_is_integer(operands[1]->type) && type_bits(operands[1]->type) != 32) {
        const shader_type *count = type_vector(TYPE_UINT, operands[1]->type->rows);
        operands[1] = glsl_expression_create(c, EXPRESSION_CONSTRUCT, position, count, &operands[1], 1);
    }
    if (group != OPERATOR_SHIFT && group != OPERATOR_SEQUENCE)
        unify_bases(c, operands);

    bool is_cooperative = group == OPERATOR_ARITHMETIC && (type_is_cooperative_matrix(operands[0]->type) ||
                                                           type_is_cooperative_matrix(operands[1]->type));
    const shader_type *type = is_cooperative ? glsl_cooperative_result(c, sign, operands)
                                             : result_type(sign, operands[0]->type, operands[1]->type);
    if (!type)
        glsl_error(c, position, "the operator `%s' cannot take %s and %s", glsl_operators[sign].spelling, left_name,
                   right_name);
    return type;
}

glsl_expression *glsl_check_binary(glsl_compiler *c, source_position position, unsigned sign, glsl_expression *left,
                                   glsl_expression *right)
{
    glsl_expression *operands[2] = {left, right};
    const shader_type *type = check_operands(c, position, sign, operands);
    glsl_expression *node = glsl_expression_create(c, EXPRESSION_BINARY, position, type, operands, 2);
    node->sign = sign;
    if (glsl_operators[sign].group == OPERATOR_SHIFT)
        node->precision = left->precision;
    if (sign == ',') {
        if (glsl_is_array(type))
            glsl_check_whole_value(c, right, "end a sequence with");
        node->precision = right->precision;
        node->is_constant &= !glsl_version_reaches(c, 430, 300);
    }
    return node;
}

static glsl_expression *assignment_node(glsl_compiler *c, source_position position, unsigned sign,
                                        glsl_expression *target, glsl_expression *value)
{
    glsl_check_writable(c, target);
    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_ASSIGN, position, target->type, (glsl_expression *[]){target, value}, 2);
    node->sign = sign;
    node->has_effects = true;
    if (sign == '=')
        node->precision = target->precision;
    return node;
}

glsl_expression *glsl_check_assignment(glsl_compiler *c, source_position position, unsigned sign,
                                       glsl_expression *target, glsl_expression *value)
{
    if (sign == '=') {
        glsl_check_whole_value(c, target, "assign");
        return assignment_node(c, position, sign, target, glsl_convert(c, value, target->type, "the assigned value"));
    }
    glsl_expression *operands[2] = {target, value};
    const shader_type *type = check_operands(c, position, sign, operands);
    if (type != target->type)
        glsl_error(c, position, "`%s=' gives %s, which cannot be assigned to %s", glsl_operators[sign].spelling,
                   type->name, target->type->name);
    return assignment_node(c, position, sign, target, operands[1]);
}

glsl_expression *glsl_check_increment(glsl_compiler *c, source_position position, unsigned sign,
                                      glsl_expression *target, bool is_postfix)
{
    if (!glsl_is_numeric(target->type))
        glsl_error(c, position, "the operator `%s' cannot take %s", sign == TOKEN_INCREMENT ? "++" : "--",
                   target->type->name);
    glsl_expression *one = glsl_scalar_constant(c, position, TYPE_INT, 1);
    one = glsl_expression_create(c, EXPRESSION_CONSTRUCT, position, type_scalar(target->type->base), &one, 1);
    glsl_expression *node = assignment_node(c, position, sign == TOKEN_INCREMENT ? '+' : '-', target, one);
    node->gives_old_value = is_postfix;
    return node;
}

glsl_expression *glsl_check_conditional(glsl_compiler *c, source_position position, glsl_expression *condition,
                                        glsl_expression *if_true, glsl_expression *if_false)
{
    glsl_expression *operands[3] = {glsl_check_condition(c, condition), if_true, if_false};
    unify_bases(c, operands + 1);
    const shader_type *type = operands[1]->type;
    if (type != operands[2]->type)
        glsl_error(c, position, "the two sides of `?:' must have one type, but are %s and %s", if_true->type->name,
                   if_false->type->name);
    if (type->base != TYPE_VOID)
        glsl_check_whole_value(c, if_true, "choose");
    return glsl_expression_create(c, EXPRESSION_CONDITIONAL, position, type, operands, 3);
}
