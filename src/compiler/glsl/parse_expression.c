#include "compiler/glsl/check.h"
#include "compiler/glsl/operators.h"
#include "compiler/glsl/parser.h"

/* From "(" to ")". */
static glsl_expression_list parse_arguments(glsl_compiler *c)
{
    glsl_expression_list arguments = {0};
    glsl_expect(c, '(');
    if (c->token.kind == TOKEN_TYPE && glsl_decode_type(c->token.value)->base == TYPE_VOID)
        glsl_advance(c);
    else if (c->token.kind != ')') {
        do {
            glsl_expression *argument = glsl_parse_assignment(c);
            array_push(c->pool, &arguments, argument);
        } while (glsl_accept(c, ','));
    }
    glsl_expect(c, ')');
    return arguments;
}

static glsl_expression *parse_constructor(glsl_compiler *c, const shader_type *type, source_position position)
{
    glsl_expression_list arguments = parse_arguments(c);
    return glsl_check_constructor(c, position, type, arguments.items, arguments.count);
}

static glsl_expression *parse_name(glsl_compiler *c)
{
    source_position position = c->token.position;
    glsl_name *name = glsl_expect_name(c);
    if (c->token.kind != '(' || (name->symbol && name->symbol->dispatcher))
        return glsl_check_variable(c, position, name);
    glsl_expression_list arguments = parse_arguments(c);
    return glsl_check_call(c, position, name, arguments.items, arguments.count);
}

static glsl_expression *parse_literal(glsl_compiler *c)
{
    glsl_number number = {TYPE_BOOL, c->token.kind == TOKEN_TRUE};
    if (c->token.kind == TOKEN_NUMBER)
        number = glsl_number_value(c, &c->token);
    glsl_expression *literal = glsl_scalar_constant(c, c->token.position, number.base, number.bits);
    glsl_advance(c);
    return literal;
}

static glsl_expression *parse_primary(glsl_compiler *c)
{
    source_position position = c->token.position;
    if (c->pending_constructor) {
        const shader_type *type = c->pending_constructor;
        c->pending_constructor = NULL;
        return parse_constructor(c, type, c->pending_position);
    }
    if (glsl_at_type(c) && c->token.kind != TOKEN_STRUCT)
        return parse_constructor(c, glsl_parse_type(c), position);
    if (c->token.kind == TOKEN_IDENTIFIER)
        return parse_name(c);
    if (c->token.kind == TOKEN_NUMBER || c->token.kind == TOKEN_TRUE || c->token.kind == TOKEN_FALSE)
        return parse_literal(c);
    if (!glsl_accept(c, '('))
        glsl_fail_expected(c, &c->token, "an expression");
    glsl_expression *inner = glsl_parse_expression(c);
    glsl_expect(c, ')');
    return inner;
}

/* What follows a ".". */
static glsl_expression *parse_selection(glsl_compiler *c, glsl_expression *operand)
{
    source_position position = c->token.position;
    glsl_name *name = glsl_expect_name(c);
    if (c->token.kind != '(')
        return glsl_check_field(c, position, operand, name);
    if (!glsl_name_is(name, "length"))
        glsl_error(c, position, "`%s' is not a method: the only one is length()", name->text);
    if (parse_arguments(c).count)
        glsl_error(c, position, "length() takes no arguments");
    return glsl_check_length(c, position, operand);
}

static glsl_expression *parse_postfix(glsl_compiler *c)
{
    glsl_expression *operand = parse_primary(c);
    for (;;) {
        source_position position = c->token.position;
        unsigned kind = c->token.kind;
        if (glsl_accept(c, '.')) {
            operand = parse_selection(c, operand);
        } else if (glsl_accept(c, '[')) {
            operand = glsl_check_index(c, position, operand, glsl_parse_expression(c));
            glsl_expect(c, ']');
        } else if (glsl_accept(c, TOKEN_INCREMENT) || glsl_accept(c, TOKEN_DECREMENT)) {
            operand = glsl_check_increment(c, position, kind, operand, true);
        } else if (kind == '(' && operand->type->base == TYPE_SUBROUTINE) {
            glsl_expression_list arguments = parse_arguments(c);
            array_push(c->pool, &arguments, operand);
            operand = glsl_check_subroutine_call(c, position, arguments.items, arguments.count);
        } else {
            return operand;
        }
    }
}

static glsl_expression *parse_unary(glsl_compiler *c)
{
    unsigned sign = c->token.kind;
    bool is_increment = sign == TOKEN_INCREMENT || sign == TOKEN_DECREMENT;
    if (!is_increment && sign != '-' && sign != '+' && sign != '!' && sign != '~')
        return parse_postfix(c);

    source_position position = c->token.position;
    glsl_advance(c);
    glsl_descend(c, position);
    glsl_expression *operand = parse_unary(c);
    glsl_ascend(c);
    return is_increment ? glsl_check_increment(c, position, sign, operand, false)
                        : glsl_check_unary(c, position, sign, operand);
}

static glsl_expression *parse_binary(glsl_compiler *c, unsigned lowest_precedence)
{
    glsl_descend(c, c->token.position);
    glsl_expression *left = parse_unary(c);
    while (glsl_operators[c->token.kind].precedence >= lowest_precedence) {
        source_position position = c->token.position;
        unsigned sign = c->token.kind;
        glsl_advance(c);
        left = glsl_check_binary(c, position, sign, left, parse_binary(c, glsl_operators[sign].precedence + 1u));
    }
    glsl_ascend(c);
    return left;
}

glsl_expression *glsl_parse_type_argument(glsl_compiler *c)
{
    return parse_binary(c, glsl_operators['>'].precedence + 1u);
}

glsl_expression *glsl_parse_conditional(glsl_compiler *c)
{
    glsl_expression *condition = parse_binary(c, 1);
    source_position position = c->token.position;
    if (!glsl_accept(c, '?'))
        return condition;
    glsl_descend(c, position);
    glsl_expression *if_true = glsl_parse_expression(c);
    glsl_expect(c, ':');
    glsl_expression *if_false = glsl_parse_assignment(c);
    glsl_ascend(c);
    return glsl_check_conditional(c, position, condition, if_true, if_false);
}

glsl_expression *glsl_parse_assignment(glsl_compiler *c)
{
    glsl_expression *target = glsl_parse_conditional(c);
    if (c->token.kind != '=' && c->token.kind != TOKEN_COMPOUND_ASSIGN)
        return target;
    source_position position = c->token.position;
    unsigned sign = c->token.kind == '=' ? '=' : c->token.value;
    glsl_advance(c);
    glsl_descend(c, position);
    glsl_expression *value = glsl_parse_assignment(c);
    glsl_ascend(c);
    return glsl_check_assignment(c, position, sign, target, value);
}

glsl_expression *glsl_parse_expression(glsl_compiler *c)
{
    glsl_expression *left = glsl_parse_assignment(c);
    while (c->token.kind == ',') {
        source_position position = c->token.position;
        glsl_advance(c);
        left = glsl_check_binary(c, position, ',', left, glsl_parse_assignment(c));
    }
    return left;
}

static const shader_type *listed_part(glsl_compiler *c, const shader_type *type, uint32_t index)
{
    if (!type_has_fields(type))
        return type_indexed(&c->shader->types, type);
    if (index >= type->length)
        glsl_error(c, c->token.position, "the list has more values than %s has members", type->name);
    return type->fields[index].type;
}

glsl_expression *glsl_parse_initializer(glsl_compiler *c, const shader_type *type)
{
    source_position position = c->token.position;
    if (!glsl_accept(c, '{'))
        return glsl_parse_assignment(c);
    glsl_require(c, position, FEATURE_INITIALIZER_LISTS);
    if (!glsl_is_array(type) && !type_has_fields(type) && type->rows < 2)
        glsl_error(c, position, "a list in braces cannot initialise %s", type->name);

    glsl_expression_list values = {0};
    do {
        const shader_type *part = listed_part(c, type, values.count);
        glsl_expression *value = glsl_parse_initializer(c, part);
        value = glsl_convert(c, value, glsl_complete_type(part, value->type), "the list's value");
        array_push(c->pool, &values, value);
    } while (glsl_accept(c, ',') && c->token.kind != '}');
    glsl_expect(c, '}');
    if (glsl_is_basic(type) && values.count != type_index_count(type))
        glsl_error(c, position, "%s needs %u values, not %u", type->name, type_index_count(type), values.count);
    return glsl_check_constructor(c, position, type, values.items, values.count);
}
