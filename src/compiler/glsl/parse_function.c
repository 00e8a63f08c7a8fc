/* Prototypes and definitions of functions (GLSL 4.60, 6.1). */
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"
#include "compiler/glsl/parser.h"

#define MAX_PARAMETERS 1024

static void check_parameter(glsl_compiler *c, const glsl_symbol *parameter)
{
    const shader_type *type = parameter->type;
    source_position position = parameter->position;
    if (type->base == TYPE_VOID)
        glsl_error(c, position, "a parameter cannot be void");
    if (!glsl_is_complete(type))
        glsl_error(c, position, "a parameter that is an array needs a size");
    glsl_check_value_size(c, position, type);
    if (parameter->is_out && glsl_is_array(type) && !c->is_es)
        glsl_require(c, position, FEATURE_ARRAY_VALUES);
    if (parameter->is_out && parameter->is_const)
        glsl_error(c, position, "an `out' or `inout' parameter cannot be const");
    if (parameter->is_out && glsl_is_opaque(c, type))
        glsl_error(c, position, "an opaque type cannot be an `out' or `inout' parameter");
}

static glsl_symbol *parse_parameter(glsl_compiler *c)
{
    glsl_qualifiers qualifiers;
    glsl_parse_qualifiers(c, &qualifiers);
    source_position position = c->token.position;
    if (c->token.kind == TOKEN_STRUCT && c->is_es)
        glsl_error(c, position, "a parameter cannot define a structure");
    const shader_type *type = glsl_parse_type(c);
    glsl_name *name = NULL;
    if (c->token.kind == TOKEN_IDENTIFIER) {
        position = c->token.position;
        name = glsl_expect_name(c);
        type = glsl_parse_array_sizes(c, type);
    }
    glsl_take_handle_qualifiers(c, &qualifiers, type, false);
    uint32_t memory = type_contains_base(type, TYPE_IMAGE) ? MEMORY_QUALIFIERS : 0;
    glsl_limit_qualifiers(c, &qualifiers, BIT(QUALIFIER_CONST) | DIRECTION_QUALIFIERS | ARITHMETIC_QUALIFIERS | memory,
                          0, "this parameter");

    glsl_symbol *parameter = glsl_symbol_create(c, SYMBOL_VARIABLE, name, type, position);
    parameter->mode = NIR_MODE_PARAMETER;
    parameter->precision = glsl_resolve_precision(c, type, qualifiers.precision, position);
    parameter->is_const = glsl_is_qualified(&qualifiers, QUALIFIER_CONST);
    parameter->is_in = !glsl_is_qualified(&qualifiers, QUALIFIER_OUT);
    parameter->is_out = qualifiers.mask & (BIT(QUALIFIER_OUT) | BIT(QUALIFIER_INOUT));
    parameter->is_precise = glsl_is_qualified(&qualifiers, QUALIFIER_PRECISE);
    parameter->access = qualifiers.access;
    check_parameter(c, parameter);
    if (name)
        glsl_add_symbol(c, parameter);
    return parameter;
}

static void parse_parameters(glsl_compiler *c, glsl_function *function)
{
    ARRAY_OF(glsl_symbol *) parameters = {0};
    glsl_expect(c, '(');
    if (c->token.kind == TOKEN_TYPE && glsl_decode_type(c->token.value)->base == TYPE_VOID && glsl_peek(c)->kind == ')')
        glsl_advance(c);
    else if (c->token.kind != ')') {
        do {
            if (parameters.count == MAX_PARAMETERS)
                glsl_error(c, c->token.position, "a function can have at most %d parameters", MAX_PARAMETERS);
            glsl_symbol *parameter = parse_parameter(c);
            array_push(c->pool, &parameters, parameter);
        } while (glsl_accept(c, ','));
    }
    glsl_expect(c, ')');
    function->parameters = parameters.items;
    function->parameter_count = parameters.count;
}

static void check_head(glsl_compiler *c, const glsl_function *function)
{
    const glsl_name *name = function->name;
    const shader_type *type = function->return_type;
    glsl_check_new_name(c, name, function->position);
    if (c->function && glsl_version_reaches(c, 120, 100))
        glsl_error(c, function->position, "a function cannot be declared inside another");
    const glsl_symbol *rival = name->symbol;
    if (rival && rival->scope == c->scopes.depth && (glsl_names_type(rival) || !glsl_functions_have_own_names(c)))
        glsl_error(c, function->position, "`%s' is already declared, on line %u", name->text, rival->position.line);

    if (name->block_modes)
        glsl_error(c, function->position, "`%s' is already the name of a block", name->text);

    if (glsl_is_array(type) || (c->version == 100 && type_contains_base(type, TYPE_ARRAY)))
        glsl_require(c, function->position, FEATURE_ARRAY_VALUES);
    if (!glsl_is_complete(type))
        glsl_error(c, function->position, "the array that %s() returns needs a size", name->text);
    if (glsl_is_opaque(c, type))
        glsl_error(c, function->position, "%s() cannot return an opaque type", name->text);
    glsl_check_value_size(c, function->position, type);
}

static bool has_parameter_types(const glsl_function *function, const glsl_function *like)
{
    if (function->parameter_count != like->parameter_count)
        return false;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i]->type != like->parameters[i]->type)
            return false;
    }
    return true;
}

static void check_redeclaration(glsl_compiler *c, const glsl_function *earlier, const glsl_function *later,
                                bool is_definition)
{
    const char *name = later->name->text;
    unsigned line = earlier->position.line;
    if (earlier->return_type != later->return_type || earlier->return_precision != later->return_precision)
        glsl_error(c, later->position, "%s() has another return type on line %u", name, line);
    for (uint32_t i = 0; i < later->parameter_count; i++) {
        const glsl_symbol *a = earlier->parameters[i];
        const glsl_symbol *b = later->parameters[i];
        if (a->is_in != b->is_in || a->is_out != b->is_out || a->is_const != b->is_const ||
            a->precision != b->precision || a->is_precise != b->is_precise || a->access != b->access)
            glsl_error(c, b->position, "parameter %u of %s() has other qualifiers on line %u", i + 1, name, line);
    }
    if (earlier->is_defined && is_definition)
        glsl_error(c, later->position, "%s() is already defined, on line %u", name, line);
    /* GLSL ES 1.00, 4.2.7. */
    if (!is_definition && !earlier->is_defined && c->version == 100)
        glsl_error(c, later->position, "%s() already has a prototype, on line %u", name, line);
}

/* GLSL ES 1.00 lets a shader overload a built-in function, and GLSL ES 3.00 does not (section 6.1 of each). */
static void check_against_builtins(glsl_compiler *c, const glsl_function *function)
{
    const glsl_predefined *predefined = function->name->predefined;
    for (unsigned i = 0; c->is_es && i < predefined->overload_count; i++) {
        const glsl_overload *overload = &glsl_overloads[predefined->first_overload + i];
        bool is_same = overload->parameter_count == function->parameter_count;
        for (unsigned j = 0; is_same && j < overload->parameter_count; j++)
            is_same = overload->parameters[j] == glsl_encode_type(function->parameters[j]->type);
        if ((is_same || c->version >= 300) && glsl_allows(c, &glsl_conditions[overload->condition]))
            glsl_error(c, function->position, "%s() is built in, and GLSL ES cannot declare it again",
                       function->name->text);
    }
}

/* Returns the one record of the function, which may be an earlier one. */
static glsl_function *declare_function(glsl_compiler *c, glsl_function *function, bool is_definition)
{
    glsl_name *name = function->name;
    if (glsl_name_is(name, "main") && (function->parameter_count || function->return_type->base != TYPE_VOID))
        glsl_error(c, function->position, "main() must be void, and take no parameters");
    check_against_builtins(c, function);

    for (glsl_function *earlier = name->functions; earlier; earlier = earlier->next_overload) {
        if (!has_parameter_types(earlier, function))
            continue;
        check_redeclaration(c, earlier, function, is_definition);
        if (is_definition) {
            earlier->parameters = function->parameters;
            earlier->position = function->position;
            earlier->returns_precise |= function->returns_precise;
        }
        return earlier;
    }
    function->next_overload = name->functions;
    name->functions = function;
    array_push(c->pool, &c->functions, function);
    return function;
}

static void parse_body(glsl_compiler *c, glsl_function *function)
{
    if (c->function)
        glsl_error(c, function->position, "a function cannot be defined inside another");
    for (uint32_t i = 0; i < function->parameter_count && !glsl_version_reaches(c, 0, 300); i++) {
        if (!function->parameters[i]->name)
            glsl_error(c, function->parameters[i]->position, "a parameter of a definition needs a name");
    }
    function->is_defined = true;
    c->function = function;
    /* The parameters and the body are one scope, except in GLSL ES 1.00 (4.2.2). */
    if (c->version == 100)
        glsl_enter_scope(c);
    glsl_parse_braces(c, &function->body);
    if (c->version == 100)
        glsl_leave_scope(c);
    c->function = NULL;
    if (function->return_type->base != TYPE_VOID && !function->has_return)
        glsl_error(c, function->position, "%s() must return %s, and has no return statement", function->name->text,
                   function->return_type->name);
    glsl_advance(c);
}

glsl_function *glsl_parse_prototype(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *return_type,
                                    glsl_name *name, source_position position)
{
    glsl_function *function = ARENA_NEW(c->pool, glsl_function);
    function->name = name;
    function->position = position;
    function->return_type = return_type;
    function->return_precision = glsl_resolve_precision(c, return_type, qualifiers->precision, position);
    function->returns_precise = glsl_is_qualified(qualifiers, QUALIFIER_PRECISE);
    function->subroutine_index = -1;
    check_head(c, function);

    glsl_enter_scope(c);
    parse_parameters(c, function);
    return function;
}

void glsl_parse_function(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *return_type,
                         glsl_name *name, source_position position)
{
    bool is_subroutine = glsl_is_qualified(qualifiers, QUALIFIER_SUBROUTINE);
    glsl_limit_qualifiers(c, qualifiers, ARITHMETIC_QUALIFIERS | BIT(QUALIFIER_SUBROUTINE),
                          is_subroutine ? BIT(LAYOUT_INDEX) : 0, "a function");
    glsl_function *function = glsl_parse_prototype(c, qualifiers, return_type, name, position);
    bool is_definition = c->token.kind == '{';
    function = declare_function(c, function, is_definition);
    if (is_subroutine && !is_definition)
        glsl_error(c, position, "the subroutine %s() needs a body", name->text);
    if (is_subroutine)
        glsl_declare_subroutine(c, qualifiers, function);
    const glsl_function *overload = name->functions->next_overload;
    if (overload && (is_subroutine || overload->subroutine_types.count))
        glsl_error(c, position, "the subroutine %s() cannot be overloaded", name->text);

    if (is_definition)
        parse_body(c, function);
    else
        glsl_expect(c, ';');
    glsl_leave_scope(c);
}
