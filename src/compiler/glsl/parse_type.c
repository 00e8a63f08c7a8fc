/* Types: their names, array sizes and structures (GLSL 4.60, 4.1.8 and 4.1.9). */
#include "compiler/glsl/builtin_variables.h"
#include "compiler/glsl/check.h"
#include "compiler/glsl/parser.h"

/* Members are found by searching, so their number is bounded. */
#define MAX_MEMBERS 16384

bool glsl_at_type(glsl_compiler *c)
{
    if (c->token.kind != TOKEN_IDENTIFIER)
        return c->token.kind == TOKEN_TYPE || c->token.kind == TOKEN_STRUCT || c->token.kind == TOKEN_COOPMAT;
    glsl_name *name = glsl_token_name(&c->token);
    if (!name->symbol && glsl_name_starts_with(name, "gl_"))
        name->symbol = glsl_create_builtin_struct(c, name);
    const glsl_symbol *symbol = name->symbol;
    return symbol && symbol->kind == SYMBOL_STRUCT;
}

static uint32_t parse_array_size(glsl_compiler *c)
{
    if (c->token.kind == ']')
        return 0;
    glsl_expression *expression = glsl_parse_conditional(c);
    int64_t size = glsl_constant_integer(c, expression, "an array's size");
    if (size <= 0)
        glsl_error(c, expression->position, "an array's size must be above zero, and not %lld", (long long)size);
    return (uint32_t)size;
}

const shader_type *glsl_parse_array_sizes(glsl_compiler *c, const shader_type *element)
{
    source_position position = c->token.position;
    if (!glsl_accept(c, '['))
        return element;
    glsl_descend(c, position);
    uint32_t size = parse_array_size(c);
    glsl_expect(c, ']');
    element = glsl_parse_array_sizes(c, element);
    glsl_ascend(c);

    if (element->base == TYPE_VOID)
        glsl_error(c, position, "there are no arrays of void");
    if (glsl_is_array(element))
        glsl_require(c, position, FEATURE_ARRAY_OF_ARRAYS);
    return glsl_array_type(c, position, element, size);
}

void glsl_parse_members(glsl_compiler *c, glsl_field_list *fields, type_field like)
{
    const shader_type *base = like.type;
    do {
        source_position position = c->token.position;
        like.name = glsl_expect_name(c)->text;
        like.type = glsl_parse_array_sizes(c, base);
        if (like.type->base == TYPE_VOID)
            glsl_error(c, position, "the member `%s' cannot be void", like.name);
        if (fields->count == MAX_MEMBERS)
            glsl_error(c, position, "there can be at most %d members", MAX_MEMBERS);
        array_foreach (earlier, fields) {
            if (earlier->name == like.name)
                glsl_error(c, position, "there are two members named `%s'", like.name);
        }
        array_push(c->pool, fields, like);
    } while (glsl_accept(c, ','));
    glsl_expect(c, ';');
}

static void parse_struct_members(glsl_compiler *c, glsl_field_list *fields)
{
    glsl_qualifiers qualifiers;
    glsl_parse_qualifiers(c, &qualifiers);
    if (c->token.kind == TOKEN_STRUCT && c->version != 110)
        glsl_error(c, c->token.position, "only GLSL 1.10 lets one structure be defined inside another");

    type_field like = type_plain_field(NULL, glsl_parse_type(c));
    type_base base = type_without_arrays(like.type)->base;
    glsl_take_handle_qualifiers(c, &qualifiers, like.type, true);
    glsl_limit_qualifiers(c, &qualifiers, ARITHMETIC_QUALIFIERS | (base == TYPE_IMAGE ? MEMORY_QUALIFIERS : 0), 0,
                          "a member of a structure");
    if (base == TYPE_ATOMIC_COUNTER)
        glsl_error(c, qualifiers.position, "a structure cannot hold an atomic counter");
    like.precise = glsl_is_qualified(&qualifiers, QUALIFIER_PRECISE);
    like.access = qualifiers.access;
    like.precision = glsl_resolve_precision(c, like.type, qualifiers.precision, qualifiers.position);
    uint32_t first = fields->count;
    glsl_parse_members(c, fields, like);
    for (const type_field *field = fields->items + first; field < fields->items + fields->count; field++) {
        glsl_check_new_name(c, CONTAINER_OF(field->name, glsl_name, text), qualifiers.position);
        if (!glsl_is_complete(field->type))
            glsl_error(c, qualifiers.position, "the member `%s' needs a size", field->name);
    }
}

static const shader_type *parse_struct(glsl_compiler *c)
{
    source_position position = c->token.position;
    glsl_name *name = c->token.kind == '{' ? NULL : glsl_expect_name(c);
    glsl_field_list fields = {0};
    glsl_expect(c, '{');
    glsl_descend(c, position);
    do
        parse_struct_members(c, &fields);
    while (!glsl_accept(c, '}'));
    glsl_ascend(c);

    const shader_type *type =
        type_struct(&c->shader->types, name ? name->text : "(unnamed)", fields.items, fields.count);
    glsl_check_value_size(c, position, type);
    if (name)
        glsl_add_symbol(c, glsl_symbol_create(c, SYMBOL_STRUCT, name, type, position));
    return type;
}

static uint32_t parse_shape_argument(glsl_compiler *c, const char *subject)
{
    glsl_expect(c, ',');
    return (uint32_t)glsl_constant_integer(c, glsl_parse_type_argument(c), subject);
}

/* From the "<" after `coopmat'. */
static const shader_type *parse_cooperative_matrix(glsl_compiler *c)
{
    source_position position = c->token.position;
    glsl_require(c, position, FEATURE_COOPERATIVE_MATRICES);
    glsl_expect(c, '<');
    if (c->token.kind != TOKEN_TYPE || !type_is_scalar(glsl_decode_type(c->token.value)))
        glsl_fail_expected(c, &c->token, "a scalar type");
    type_base element = glsl_decode_type(c->token.value)->base;
    glsl_advance(c);
    uint32_t scope = parse_shape_argument(c, "a matrix's scope");
    uint32_t rows = parse_shape_argument(c, "a matrix's rows");
    uint32_t columns = parse_shape_argument(c, "a matrix's columns");
    uint32_t use = parse_shape_argument(c, "a matrix's use");
    glsl_expect(c, '>');

    const shader_type *type =
        type_cooperative_matrix(&c->shader->types, element, scope, rows, columns, use, c->options->subgroup_size);
    if (!type)
        glsl_error(c, position,
                   "a cooperative matrix needs float or float16_t, gl_ScopeSubgroup, sides that are multiples of %d "
                   "up to %d, and a gl_MatrixUse constant",
                   COOPERATIVE_MIN_SIDE, COOPERATIVE_MAX_SIDE);
    return type;
}

const shader_type *glsl_parse_type(glsl_compiler *c)
{
    if (!glsl_at_type(c)) {
        if (c->token.kind == TOKEN_IDENTIFIER)
            glsl_fail_unknown_name(c, c->token.position, glsl_token_name(&c->token), "a type");
        glsl_fail_expected(c, &c->token, "a type");
    }

    const shader_type *type;
    if (glsl_accept(c, TOKEN_STRUCT)) {
        type = parse_struct(c);
    } else if (glsl_accept(c, TOKEN_COOPMAT)) {
        type = parse_cooperative_matrix(c);
    } else {
        type =
            c->token.kind == TOKEN_TYPE ? glsl_decode_type(c->token.value) : glsl_token_name(&c->token)->symbol->type;
        glsl_advance(c);
    }
    if (c->token.kind == '[')
        glsl_require(c, c->token.position, FEATURE_ARRAY_TYPE_SYNTAX);
    return glsl_parse_array_sizes(c, type);
}
