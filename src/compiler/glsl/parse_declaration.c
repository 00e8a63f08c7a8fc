/* Tells the kinds of declaration apart, and reads those of variables (GLSL 4.60, chapter 4). */
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"
#include "compiler/glsl/parser.h"

static void parse_precision_statement(glsl_compiler *c)
{
    glsl_qualifiers qualifiers;
    glsl_parse_qualifiers(c, &qualifiers);
    glsl_limit_qualifiers(c, &qualifiers, PRECISION_QUALIFIERS, 0, "a default precision");
    if (!qualifiers.precision)
        glsl_fail_expected(c, &c->token, "lowp, mediump or highp");
    glsl_set_default_precision(c, glsl_parse_type(c), qualifiers.precision, qualifiers.position);
    glsl_expect(c, ';');
}

/* "invariant a, b;" and "precise c;" */
static void parse_qualified_names(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    do {
        source_position position = c->token.position;
        glsl_qualify_existing(c, qualifiers, glsl_expect_name(c), position);
    } while (glsl_accept(c, ','));
    glsl_expect(c, ';');
}

/* From after the name. A name's scope begins after its initialiser. */
static void parse_declarator(glsl_compiler *c, glsl_statement_list *list, glsl_declaration declaration)
{
    declaration.type = glsl_parse_array_sizes(c, declaration.type);
    if (glsl_accept(c, '='))
        declaration.initializer = glsl_parse_initializer(c, declaration.type);
    glsl_declare_variable(c, list, &declaration);
}

/* If the type turns out to be a constructor's, this leaves it for the expression, and returns NULL. */
static const shader_type *parse_type_or_constructor(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    bool may_construct = c->function && !qualifiers->mask && c->token.kind != TOKEN_STRUCT;
    const shader_type *type = glsl_parse_type(c);
    if (!may_construct || c->token.kind != '(')
        return type;
    c->pending_constructor = type;
    c->pending_position = qualifiers->position;
    return NULL;
}

static void parse_typed_declaration(glsl_compiler *c, glsl_statement_list *list, glsl_qualifiers *qualifiers)
{
    bool defines_struct = c->token.kind == TOKEN_STRUCT;
    glsl_declaration declaration = {.qualifiers = qualifiers, .type = parse_type_or_constructor(c, qualifiers)};
    if (!declaration.type)
        return;
    /* The counters that follow, in this declaration too, count on from its offset. */
    if (type_without_arrays(declaration.type)->base == TYPE_ATOMIC_COUNTER &&
        glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM))
        glsl_declare_counter_default(c, qualifiers);
    if (glsl_accept(c, ';')) {
        glsl_declare_nothing(c, qualifiers, declaration.type);
        return;
    }
    /* The grammar lets the first declarator be empty, as in "float, x;". */
    bool may_be_function = !glsl_accept(c, ',');

    declaration.position = c->token.position;
    declaration.name = glsl_expect_name(c);
    if (!glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM))
        glsl_take_handle_qualifiers(c, qualifiers, declaration.type, false);
    if (may_be_function && c->token.kind == '(') {
        if (defines_struct && glsl_version_reaches(c, 0, 300))
            glsl_error(c, declaration.position, "a function's return type cannot define a structure");
        glsl_parse_function(c, qualifiers, declaration.type, declaration.name, declaration.position);
        return;
    }
    parse_declarator(c, list, declaration);
    while (glsl_accept(c, ',')) {
        declaration.position = c->token.position;
        declaration.name = glsl_expect_name(c);
        parse_declarator(c, list, declaration);
    }
    glsl_expect(c, ';');
}

void glsl_parse_declaration(glsl_compiler *c, glsl_statement_list *list)
{
    if (glsl_accept(c, TOKEN_PRECISION)) {
        parse_precision_statement(c);
        return;
    }

    glsl_qualifiers qualifiers;
    glsl_parse_qualifiers(c, &qualifiers);
    bool at_name = qualifiers.mask && c->token.kind == TOKEN_IDENTIFIER;
    if (glsl_is_qualified(&qualifiers, QUALIFIER_SUBROUTINE) && !qualifiers.subroutine_types.count)
        glsl_parse_subroutine_declaration(c, &qualifiers);
    else if (qualifiers.mask && glsl_accept(c, ';'))
        glsl_declare_defaults(c, &qualifiers);
    else if (at_name && glsl_peek(c)->kind == '{')
        glsl_parse_block(c, &qualifiers);
    else if (at_name && !(qualifiers.mask & ~(BIT(QUALIFIER_INVARIANT) | BIT(QUALIFIER_PRECISE))) && !glsl_at_type(c))
        parse_qualified_names(c, &qualifiers);
    else
        parse_typed_declaration(c, list, &qualifiers);
}

glsl_expression *glsl_parse_condition_declaration(glsl_compiler *c, glsl_statement_list *list)
{
    glsl_qualifiers qualifiers;
    glsl_parse_qualifiers(c, &qualifiers);
    glsl_declaration declaration = {.qualifiers = &qualifiers, .type = parse_type_or_constructor(c, &qualifiers)};
    if (!declaration.type)
        return NULL;
    declaration.position = c->token.position;
    declaration.name = glsl_expect_name(c);
    if (c->token.kind != '=')
        glsl_fail_expected(c, &c->token, "`='");
    parse_declarator(c, list, declaration);
    return glsl_check_variable(c, declaration.position, declaration.name);
}
