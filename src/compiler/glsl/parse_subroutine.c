/*
 * Subroutines (GLSL 4.60, 6.1.2). A subroutine type has a dispatcher: a function without a body, which takes the
 * uniform after the type's own parameters. The linker writes that body.
 */
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"
#include "compiler/glsl/parser.h"

static glsl_function *parse_type_name(glsl_compiler *c)
{
    source_position position = c->token.position;
    const glsl_name *name = glsl_expect_name(c);
    if (!name->symbol || name->symbol->kind != SYMBOL_SUBROUTINE_TYPE)
        glsl_fail_unknown_name(c, position, name, "a subroutine type");
    return name->symbol->dispatcher;
}

void glsl_parse_subroutine_types(glsl_compiler *c, glsl_qualifiers *qualifiers)
{
    glsl_expect(c, '(');
    do {
        glsl_function *dispatcher = parse_type_name(c);
        array_push(c->pool, &qualifiers->subroutine_types, dispatcher);
    } while (glsl_accept(c, ','));
    glsl_expect(c, ')');
}

static void parse_type_declaration(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_SUBROUTINE) | ARITHMETIC_QUALIFIERS, 0, "a subroutine type");
    const shader_type *return_type = glsl_parse_type(c);
    source_position position = c->token.position;
    glsl_name *name = glsl_expect_name(c);
    glsl_function *dispatcher = glsl_parse_prototype(c, qualifiers, return_type, name, position);
    glsl_leave_scope(c);
    glsl_expect(c, ';');

    dispatcher->dispatches = type_subroutine(&c->shader->types, name->text);
    glsl_symbol *chooser = glsl_symbol_create(c, SYMBOL_VARIABLE, NULL, dispatcher->dispatches, position);
    chooser->mode = NIR_MODE_PARAMETER;
    chooser->is_in = true;
    glsl_symbol **parameters = ARENA_NEW_ARRAY(c->pool, glsl_symbol *, dispatcher->parameter_count + 1);
    for (uint32_t i = 0; i < dispatcher->parameter_count; i++)
        parameters[i] = dispatcher->parameters[i];
    parameters[dispatcher->parameter_count++] = chooser;
    dispatcher->parameters = parameters;
    array_push(c->pool, &c->functions, dispatcher);

    glsl_symbol *symbol = glsl_symbol_create(c, SYMBOL_SUBROUTINE_TYPE, name, dispatcher->dispatches, position);
    symbol->dispatcher = dispatcher;
    glsl_add_symbol(c, symbol);
}

static void parse_uniforms(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_SUBROUTINE) | BIT(QUALIFIER_UNIFORM), BIT(LAYOUT_LOCATION),
                          "a subroutine uniform");
    glsl_function *dispatcher = parse_type_name(c);
    const shader_type *shared_type = glsl_parse_array_sizes(c, dispatcher->dispatches);
    do {
        source_position position = c->token.position;
        glsl_name *name = glsl_expect_name(c);
        glsl_symbol *symbol =
            glsl_symbol_create(c, SYMBOL_VARIABLE, name, glsl_parse_array_sizes(c, shared_type), position);
        if (!glsl_is_complete(symbol->type))
            glsl_error(c, position, "an array of subroutine uniforms needs a size");
        glsl_check_value_size(c, position, symbol->type);
        symbol->dispatcher = dispatcher;
        glsl_add_symbol(c, symbol);
        glsl_apply_uniform_location(c, qualifiers, glsl_make_global(c, symbol, NIR_MODE_UNIFORM),
                                    c->options->limits.max_subroutine_uniform_locations);
    } while (glsl_accept(c, ','));
    glsl_expect(c, ';');
}

void glsl_parse_subroutine_declaration(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    if (c->function)
        glsl_error(c, qualifiers->position, "`subroutine' can stand only at global scope");
    if (glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM))
        parse_uniforms(c, qualifiers);
    else
        parse_type_declaration(c, qualifiers);
}

static bool fits_type(const glsl_function *function, const glsl_function *dispatcher)
{
    if (function->return_type != dispatcher->return_type ||
        function->parameter_count + 1 != dispatcher->parameter_count)
        return false;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const glsl_symbol *own = function->parameters[i];
        const glsl_symbol *wanted = dispatcher->parameters[i];
        if (own->type != wanted->type || own->is_in != wanted->is_in || own->is_out != wanted->is_out)
            return false;
    }
    return true;
}

/* The linker finds two subroutines with one index. */
void glsl_declare_subroutine(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_function *function)
{
    array_foreach (listed, &qualifiers->subroutine_types) {
        glsl_function *dispatcher = *listed;
        if (!fits_type(function, dispatcher))
            glsl_error(c, function->position, "%s() does not have the parameters and result of the subroutine type %s",
                       function->name->text, dispatcher->name->text);
        array_push(c->pool, &function->subroutine_types, dispatcher->dispatches);
        glsl_record_call(c, dispatcher, function);
    }
    if (!glsl_has_layout(qualifiers, LAYOUT_INDEX))
        return;
    glsl_require(c, qualifiers->position, FEATURE_SUBROUTINE_INDICES);
    function->subroutine_index = qualifiers->layouts[LAYOUT_INDEX];
    if (function->subroutine_index >= c->options->limits.max_subroutines)
        glsl_error(c, qualifiers->position, "a subroutine's index must be below %d",
                   c->options->limits.max_subroutines);
}
