/* What all expressions share: making nodes, constants, conversions, and the sizes of types. */
#include "compiler/glsl/check.h"
#include "compiler/glsl/emit.h"

glsl_expression *glsl_expression_create(glsl_compiler *c, glsl_expression_kind kind, source_position position,
                                        const shader_type *type, glsl_expression *const *operands, uint32_t count)
{
    glsl_expression *node = arena_alloc(c->pool, sizeof(glsl_expression) + count * sizeof(glsl_expression *));
    node->kind = kind;
    node->position = position;
    node->type = type;
    node->operand_count = count;
    node->is_constant = true;

    bool only_moves = kind <= EXPRESSION_SWIZZLE || kind == EXPRESSION_CONSTRUCT;
    unsigned cost = only_moves ? 0 : 1;
    for (uint32_t i = 0; i < count; i++) {
        const glsl_expression *operand = operands[i];
        node->operands[i] = operands[i];
        node->is_constant &= operand->is_constant;
        node->has_effects |= operand->has_effects;
        /* An operation has the highest precision of its operands (GLSL ES 3.00, 4.5.2). A boolean has none. */
        if (operand->type->base != TYPE_BOOL)
            node->precision = MAX(node->precision, operand->precision);
        /* A chain such as a + b + c is emitted in a loop. */
        bool is_chained = i == 0 && kind == EXPRESSION_BINARY && operand->kind == EXPRESSION_BINARY;
        node->height = MAX(node->height, operand->height + !is_chained);
        cost = MIN(cost + operand->cost, UINT8_MAX);
    }
    node->cost = node->is_constant ? 0 : cost;
    if (node->height > GLSL_MAX_DEPTH)
        glsl_error(c, position, "the expression nests more than %d levels deep", GLSL_MAX_DEPTH);
    return node;
}

glsl_expression *glsl_scalar_constant(glsl_compiler *c, source_position position, type_base base, uint64_t bits)
{
    glsl_expression *node = glsl_expression_create(c, EXPRESSION_CONSTANT, position, type_scalar(base), NULL, 0);
    uint64_t *value = ARENA_NEW(c->pool, uint64_t);
    *value = bits;
    node->bits = value;
    return node;
}

glsl_expression *glsl_fold(glsl_compiler *c, glsl_expression *expression)
{
    if (expression->kind == EXPRESSION_CONSTANT)
        return expression;
    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_CONSTANT, expression->position, expression->type, NULL, 0);
    node->precision = expression->precision;
    node->bits = glsl_evaluate(c, expression);
    return node;
}

int64_t glsl_constant_integer(glsl_compiler *c, glsl_expression *expression, const char *subject)
{
    expression = glsl_promote(c, expression);
    const shader_type *type = expression->type;
    if (!glsl_is_index(type))
        glsl_error(c, expression->position, "%s must be an integer, and not %s", subject, type->name);
    bool is_sequence = expression->kind == EXPRESSION_BINARY && expression->sign == ',';
    if (!expression->is_constant || (is_sequence && !c->is_es))
        glsl_error(c, expression->position, "%s must be a constant expression", subject);
    uint64_t bits = glsl_fold(c, expression)->bits[0];
    return type->base == TYPE_INT ? (int32_t)bits : (int64_t)bits;
}

/* To a wider type of its kind, from signed to unsigned, or from an integer to a float that is as wide. */
static bool is_widening(const type_base_info *from, const type_base_info *to)
{
    /* Booleans have one bit, and what is not a scalar has none. */
    if (from->bits <= 1 || to->bits < from->bits)
        return false;
    if (from->kind == TYPE_KIND_FLOAT || to->kind == TYPE_KIND_FLOAT)
        return to->kind == TYPE_KIND_FLOAT;
    return to->bits > from->bits || to->kind == TYPE_KIND_UNSIGNED;
}

bool glsl_base_converts(glsl_compiler *c, type_base from, type_base to)
{
    if (from == to)
        return true;
    if (!is_widening(&type_bases[from], &type_bases[to]))
        return false;
    if (type_bases[from].bits < 32 || glsl_has(c, FEATURE_EXPLICIT_TYPES))
        return true;
    /* ARB_gpu_shader_int64 leaves this one out. */
    if (from == TYPE_UINT && to == TYPE_INT64)
        return false;
    return glsl_has(c, to == TYPE_UINT ? FEATURE_IMPLICIT_UNSIGNED : FEATURE_IMPLICIT_CONVERSIONS);
}

glsl_expression *glsl_promote(glsl_compiler *c, glsl_expression *value)
{
    const shader_type *type = value->type;
    if (!glsl_is_integer(type) || type_bits(type) >= 32)
        return value;
    type_base base = type_kind_of(type) == TYPE_KIND_SIGNED ? TYPE_INT : TYPE_UINT;
    return glsl_convert(c, value, type_vector(base, type->rows), "the value");
}

bool glsl_converts(glsl_compiler *c, const shader_type *from, const shader_type *to)
{
    return from == to || (glsl_is_basic(from) && from->rows == to->rows && from->columns == to->columns &&
                          glsl_base_converts(c, from->base, to->base));
}

glsl_expression *glsl_convert(glsl_compiler *c, glsl_expression *value, const shader_type *type, const char *subject)
{
    if (value->type == type)
        return value;
    if (!glsl_converts(c, value->type, type))
        glsl_error(c, value->position, "%s is %s, where %s is needed", subject, value->type->name, type->name);
    return glsl_expression_create(c, EXPRESSION_CONSTRUCT, value->position, type, &value, 1);
}

bool glsl_is_opaque(glsl_compiler *c, const shader_type *type)
{
    if (!type_contains_kind(type, TYPE_KIND_OPAQUE))
        return false;
    return type_contains_base(type, TYPE_ATOMIC_COUNTER) || type_contains_base(type, TYPE_SUBROUTINE) ||
           !glsl_has(c, FEATURE_HANDLES);
}

void glsl_check_whole_value(glsl_compiler *c, const glsl_expression *value, const char *verb)
{
    const shader_type *type = value->type;
    if (glsl_is_basic(type))
        return;
    if (type->base == TYPE_VOID || glsl_is_opaque(c, type) || glsl_is_unsized(type) ||
        type_without_arrays(type)->base == TYPE_BLOCK)
        glsl_error(c, value->position, "cannot %s a value of type %s", verb, type->name);
    glsl_check_value_size(c, value->position, type);
    /* GLSL ES 1.00, 5.7, extends the rule to structures that hold arrays. */
    if (glsl_is_array(type) || (c->version == 100 && type_contains_base(type, TYPE_ARRAY)))
        glsl_require(c, value->position, FEATURE_ARRAY_VALUES);
}

static void check_size(glsl_compiler *c, source_position position, const shader_type *type, uint32_t limit)
{
    if (type->scalar_count > limit)
        glsl_error(c, position, "%s is too large: it can hold at most %u scalars", type->name, limit);
}

void glsl_check_type_size(glsl_compiler *c, source_position position, const shader_type *type)
{
    check_size(c, position, type, GLSL_MAX_TYPE_SCALARS);
}

void glsl_check_value_size(glsl_compiler *c, source_position position, const shader_type *type)
{
    check_size(c, position, type, GLSL_MAX_SCALARS);
}

int64_t glsl_element_count(const shader_type *type)
{
    int64_t count = 1;
    for (; glsl_is_array(type); type = type->element)
        count = MIN(count * MAX(type->length, 1), INT32_MAX);
    return count;
}

const shader_type *glsl_array_type(glsl_compiler *c, source_position position, const shader_type *element,
                                   uint32_t length)
{
    const shader_type *type = type_array(&c->shader->types, element, length);
    glsl_check_type_size(c, position, type);
    return type;
}

bool glsl_is_complete(const shader_type *type)
{
    while (glsl_is_array(type) && type->length)
        type = type->element;
    return !glsl_is_array(type);
}

const shader_type *glsl_complete_type(const shader_type *type, const shader_type *model)
{
    const shader_type *pattern = type;
    const shader_type *part = model;
    while (glsl_is_array(pattern) && glsl_is_array(part) && (!pattern->length || pattern->length == part->length)) {
        pattern = pattern->element;
        part = part->element;
    }
    return pattern == part ? model : type;
}
