/* #define, #undef, and the macros that are predefined. */
#include "compiler/glsl/compiler.h"

#define MAX_MACRO_PARAMETERS 256

glsl_token glsl_number_token(glsl_compiler *c, unsigned value)
{
    const char *text = arena_printf(c->pool, "%u", value);
    return (glsl_token){.kind = TOKEN_NUMBER, .text = text, .length = (uint32_t)strlen(text)};
}

static bool is_predefined_as_one(const glsl_compiler *c, const glsl_name *name)
{
    if (glsl_name_is(name, "GL_ES"))
        return c->is_es;
    if (glsl_name_is(name, "GL_FRAGMENT_PRECISION_HIGH"))
        return glsl_version_reaches(c, 130, 100);
    if (glsl_name_is(name, "GL_es_profile"))
        return c->is_es && c->options->api != GLSL_API_ES;
    if (glsl_name_is(name, "GL_core_profile"))
        return glsl_version_reaches(c, 150, 0) && !c->is_compatibility;
    if (glsl_name_is(name, "GL_compatibility_profile"))
        return glsl_version_reaches(c, 150, 0) && c->is_compatibility;
    return glsl_find_extension(c, name->text) != GLSL_NO_EXTENSION;
}

static glsl_macro *make_predefined_macro(glsl_compiler *c, const glsl_name *name)
{
    glsl_macro macro = {.is_predefined = true};
    if (glsl_name_is(name, "__LINE__"))
        macro.kind = MACRO_LINE;
    else if (glsl_name_is(name, "__FILE__"))
        macro.kind = MACRO_FILE;
    else if (glsl_name_is(name, "__VERSION__"))
        array_push(c->pool, &macro.body, glsl_number_token(c, c->version));
    else if (is_predefined_as_one(c, name))
        array_push(c->pool, &macro.body, glsl_number_token(c, 1));
    else
        return NULL;
    return arena_copy(c->pool, &macro, sizeof(macro));
}

glsl_macro *glsl_find_macro(glsl_compiler *c, glsl_name *name)
{
    if (name->may_be_predefined_macro) {
        name->may_be_predefined_macro = false;
        name->macro = make_predefined_macro(c, name);
    }
    return name->macro;
}

static int find_parameter(const glsl_macro *macro, const glsl_token *token)
{
    for (uint32_t i = 0; i < macro->parameters.count; i++) {
        if (macro->parameters.items[i].text == token->text)
            return (int)i;
    }
    return -1;
}

/* Takes the token after "(", and returns the one after ")". */
static const glsl_token *read_parameters(glsl_compiler *c, glsl_macro *macro, const glsl_token *next)
{
    if (next->kind == ')')
        return next + 1;
    for (;; next += 2) {
        if (next->kind != TOKEN_IDENTIFIER)
            glsl_fail_expected(c, next, "a parameter's name");
        if (find_parameter(macro, next) >= 0)
            glsl_error(c, next->position, "the macro has two parameters named `%s'", next->text);
        if (macro->parameters.count == MAX_MACRO_PARAMETERS)
            glsl_error(c, next->position, "a macro can have at most %d parameters", MAX_MACRO_PARAMETERS);
        array_push(c->pool, &macro->parameters, *next);
        if (next[1].kind == ')')
            return next + 2;
        if (next[1].kind != ',')
            glsl_fail_expected(c, &next[1], "`,' or `)'");
    }
}

static void read_body(glsl_compiler *c, glsl_macro *macro, const glsl_token *first)
{
    uint32_t count = 0;
    while (first[count].kind != TOKEN_NEWLINE)
        count++;
    macro->body.items = arena_copy(c->pool, first, count * sizeof(glsl_token));
    macro->body.count = count;

    for (uint32_t i = 0; i < count; i++) {
        glsl_token *token = &macro->body.items[i];
        int parameter = find_parameter(macro, token);
        if (parameter >= 0) {
            token->kind = TOKEN_PARAMETER;
            token->value = (uint16_t)parameter;
        }
        if (token->kind == '#')
            glsl_error(c, token->position, "GLSL has no strings, so a macro cannot use `#'");
        if (token->kind == TOKEN_PASTE && (i == 0 || i == count - 1))
            glsl_error(c, token->position, "`##' cannot stand at either end of a macro");
        macro->has_paste |= token->kind == TOKEN_PASTE;
    }
}

static bool lists_match(const glsl_token_list *a, const glsl_token_list *b, bool spacing_counts)
{
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        bool spacing_differs = (a->items[i].flags ^ b->items[i].flags) & TOKEN_FOLLOWS_SPACE;
        if ((spacing_counts && i > 0 && spacing_differs) || a->items[i].length != b->items[i].length ||
            memcmp(a->items[i].text, b->items[i].text, a->items[i].length) != 0)
            return false;
    }
    return true;
}

static void check_name(glsl_compiler *c, const glsl_token *token)
{
    glsl_name *name = glsl_token_name(token);
    const glsl_macro *macro = glsl_find_macro(c, name);
    if (glsl_name_starts_with(name, "GL_"))
        glsl_error(c, token->position, "`%s': macro names that begin with GL_ are reserved", name->text);
    if ((macro && macro->is_predefined) || glsl_name_is(name, "defined"))
        glsl_error(c, token->position, "`%s' is predefined, and cannot be changed", name->text);
}

void glsl_define_macro(glsl_compiler *c, const glsl_token *tokens)
{
    check_name(c, &tokens[0]);
    glsl_macro *macro = ARENA_NEW(c->pool, glsl_macro);
    const glsl_token *body = tokens + 1;
    if (body->kind == '(' && !(body->flags & TOKEN_FOLLOWS_SPACE)) {
        macro->kind = MACRO_FUNCTION;
        body = read_parameters(c, macro, body + 1);
    }
    read_body(c, macro, body);

    glsl_name *name = glsl_token_name(&tokens[0]);
    const glsl_macro *old = name->macro;
    if (old && (old->kind != macro->kind || !lists_match(&old->parameters, &macro->parameters, false) ||
                !lists_match(&old->body, &macro->body, true)))
        glsl_error(c, tokens[0].position, "the macro `%s' is already defined differently", name->text);
    name->macro = macro;
}

void glsl_undefine_macro(glsl_compiler *c, const glsl_token *token)
{
    glsl_name *name = glsl_token_name(token);
    /* Desktop GLSL protects only its profile's macro. Programs hide an extension from their own shaders in this way. */
    if (c->is_es || glsl_name_is(name, "GL_core_profile") || glsl_name_is(name, "GL_compatibility_profile") ||
        glsl_name_is(name, "defined"))
        check_name(c, token);
    name->may_be_predefined_macro = false;
    name->macro = NULL;
}
