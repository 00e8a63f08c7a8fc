/* The parser's view of the tokens: here identifiers become keywords. */
#include "compiler/glsl/parser.h"

/* EXT_gpu_shader4 spells uint in two words. */
static void read_unsigned_int(glsl_compiler *c, glsl_token *token)
{
    glsl_preprocess(c, token);
    if (token->kind != TOKEN_IDENTIFIER || !glsl_name_is(glsl_token_name(token), "int"))
        glsl_fail_expected(c, token, "`int' after `unsigned'");
    token->kind = TOKEN_TYPE;
    token->value = glsl_encode_type(type_scalar(TYPE_UINT));
}

static void read_token(glsl_compiler *c, glsl_token *token)
{
    glsl_preprocess(c, token);
    if (token->kind != TOKEN_IDENTIFIER)
        return;
    const glsl_keyword *keyword = &glsl_token_name(token)->predefined->keyword;
    if (!keyword->token)
        return;
    if (glsl_allows(c, &glsl_conditions[keyword->condition])) {
        token->kind = keyword->token;
        token->value = keyword->value;
        if (token->kind == TOKEN_UNSIGNED)
            read_unsigned_int(c, token);
    } else if (glsl_allows(c, &glsl_conditions[keyword->reserved])) {
        glsl_fail_condition(c, token->position, arena_printf(c->pool, "the reserved word `%s'", token->text),
                            &glsl_conditions[keyword->condition]);
    }
}

void glsl_advance(glsl_compiler *c)
{
    if (c->has_following)
        c->token = c->following;
    else
        read_token(c, &c->token);
    c->has_following = false;
}

const glsl_token *glsl_peek(glsl_compiler *c)
{
    if (!c->has_following)
        read_token(c, &c->following);
    c->has_following = true;
    return &c->following;
}

void glsl_expect(glsl_compiler *c, char kind)
{
    if (!glsl_accept(c, (unsigned)kind))
        glsl_fail_expected(c, &c->token, arena_printf(c->pool, "`%c'", kind));
}

glsl_name *glsl_expect_name(glsl_compiler *c)
{
    if (c->token.kind != TOKEN_IDENTIFIER)
        glsl_fail_expected(c, &c->token, "a name");
    glsl_name *name = glsl_token_name(&c->token);
    glsl_advance(c);
    return name;
}

void glsl_parse_shader(glsl_compiler *c)
{
    glsl_advance(c);
    while (c->token.kind != TOKEN_END) {
        /* Only GLSL 4.60 allows a stray semicolon, but shaders of all versions have them after functions. */
        if (!glsl_accept(c, ';'))
            glsl_parse_declaration(c, NULL);
    }
}
