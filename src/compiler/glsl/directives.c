/* The preprocessor's directives, and the groups of lines that they skip. */
#include "compiler/glsl/compiler.h"

typedef struct directive {
    source_position position;
    /* What follows the directive's name. The last is TOKEN_NEWLINE. */
    const glsl_token *tokens;
    size_t count;
} directive;

static bool is_word(const glsl_token *token, const char *word)
{
    return token->kind == TOKEN_IDENTIFIER && strcmp(token->text, word) == 0;
}

/* Reads the rest of the line after a "#". Returns its first token. */
static const glsl_token *read_line(glsl_compiler *c)
{
    glsl_preprocessor *pp = &c->preprocessor;
    glsl_token token;
    pp->line.count = 0;
    pp->lexer.in_directive = true;
    do {
        glsl_lex(c, &pp->lexer, &token);
        pp->lexer.in_include = !pp->line.count && is_word(&token, "include");
        array_push(c->pool, &pp->line, token);
    } while (token.kind != TOKEN_NEWLINE);
    pp->lexer.in_directive = false;
    return pp->line.items;
}

static directive current_directive(const glsl_compiler *c)
{
    const glsl_token_list *line = &c->preprocessor.line;
    return (directive){line->items[0].position, line->items + 1, line->count - 1};
}

static void expect_line_end(glsl_compiler *c, const glsl_token *token)
{
    if (token->kind != TOKEN_NEWLINE)
        glsl_fail_expected(c, token, "the end of the directive");
}

static const char *expect_word(glsl_compiler *c, const glsl_token *token, const char *what)
{
    if (token->kind != TOKEN_IDENTIFIER)
        glsl_fail_expected(c, token, what);
    return token->text;
}

static bool evaluate_condition(glsl_compiler *c, directive line)
{
    c->preprocessor.in_condition = true;
    const glsl_token *next = glsl_expand_tokens(c, line.tokens, line.count).items;
    c->preprocessor.in_condition = false;
    int64_t value = glsl_evaluate_directive(c, &next);
    expect_line_end(c, next);
    return value != 0;
}

static glsl_conditional *open_conditional(glsl_compiler *c, source_position position, const char *name)
{
    glsl_preprocessor *pp = &c->preprocessor;
    if (!pp->conditionals.count)
        glsl_error(c, position, "#%s without #if", name);
    return &pp->conditionals.items[pp->conditionals.count - 1];
}

/* Obeys #else or #elif. Returns whether the group after it is compiled. */
static bool enter_alternative(glsl_compiler *c, directive line, bool is_else)
{
    const char *name = is_else ? "else" : "elif";
    glsl_conditional *conditional = open_conditional(c, line.position, name);
    if (conditional->has_else)
        glsl_error(c, line.position, "#%s after #else", name);
    conditional->has_else = is_else;
    if (is_else)
        expect_line_end(c, line.tokens);
    if (conditional->was_taken)
        return false;
    conditional->was_taken = is_else || evaluate_condition(c, line);
    return conditional->was_taken;
}

static void obey_endif(glsl_compiler *c, directive line)
{
    open_conditional(c, line.position, "endif");
    expect_line_end(c, line.tokens);
    c->preprocessor.conditionals.count--;
}

/* Skips to the group of the innermost conditional that is compiled, or past its end. */
static void skip_groups(glsl_compiler *c)
{
    for (size_t depth = 0;;) {
        glsl_token token;
        glsl_lex(c, &c->preprocessor.lexer, &token);
        if (token.kind == TOKEN_END)
            return;
        if (token.kind != '#' || !(token.flags & TOKEN_STARTS_LINE))
            continue;

        const glsl_token *name = read_line(c);
        if (is_word(name, "if") || is_word(name, "ifdef") || is_word(name, "ifndef")) {
            depth++;
        } else if (depth) {
            depth -= is_word(name, "endif");
        } else if (is_word(name, "endif")) {
            obey_endif(c, current_directive(c));
            return;
        } else if (is_word(name, "else") || is_word(name, "elif")) {
            if (enter_alternative(c, current_directive(c), is_word(name, "else")))
                return;
        }
    }
}

static void begin_conditional(glsl_compiler *c, source_position position, bool is_taken)
{
    array_push(c->pool, &c->preprocessor.conditionals, (glsl_conditional){.position = position, .was_taken = is_taken});
    if (!is_taken)
        skip_groups(c);
}

static bool names_macro(glsl_compiler *c, directive line)
{
    expect_word(c, &line.tokens[0], "a macro's name");
    expect_line_end(c, &line.tokens[1]);
    return glsl_find_macro(c, glsl_token_name(&line.tokens[0]));
}

static void obey_if(glsl_compiler *c, directive line)
{
    begin_conditional(c, line.position, evaluate_condition(c, line));
}

static void obey_ifdef(glsl_compiler *c, directive line)
{
    begin_conditional(c, line.position, names_macro(c, line));
}

static void obey_ifndef(glsl_compiler *c, directive line)
{
    begin_conditional(c, line.position, !names_macro(c, line));
}

static void obey_else(glsl_compiler *c, directive line)
{
    if (!enter_alternative(c, line, true))
        skip_groups(c);
}

static void obey_elif(glsl_compiler *c, directive line)
{
    if (!enter_alternative(c, line, false))
        skip_groups(c);
}

static void obey_define(glsl_compiler *c, directive line)
{
    expect_word(c, &line.tokens[0], "a macro's name");
    glsl_define_macro(c, line.tokens);
}

static void obey_undef(glsl_compiler *c, directive line)
{
    names_macro(c, line);
    glsl_undefine_macro(c, &line.tokens[0]);
}

static void obey_error(glsl_compiler *c, directive line)
{
    text_buffer message = {.pool = c->pool};
    for (const glsl_token *token = line.tokens; token->kind != TOKEN_NEWLINE; token++) {
        if (token->flags & TOKEN_FOLLOWS_SPACE)
            text_append(&message, " ", 1);
        text_append(&message, token->text, token->length);
    }
    glsl_error(c, line.position, "#error%s", text_string(&message));
}

/* Only "STDGL invariant(all)" means anything here (GLSL 4.60, 4.8.1). */
static void obey_pragma(glsl_compiler *c, directive line)
{
    const glsl_token *tokens = line.tokens;
    if (c->function && (is_word(&tokens[0], "debug") || is_word(&tokens[0], "optimize")))
        glsl_error(c, line.position, "#pragma %s cannot stand inside a function", tokens[0].text);
    if (!is_word(&tokens[0], "STDGL") || !is_word(&tokens[1], "invariant") || tokens[2].kind != '(' ||
        !is_word(&tokens[3], "all") || tokens[4].kind != ')')
        return;
    if (c->stage == STAGE_FRAGMENT && glsl_version_reaches(c, 120, 300))
        glsl_error(c, line.position, "a fragment shader cannot use #pragma STDGL invariant(all)");
    c->shader->invariant_all = glsl_version_reaches(c, 120, 100);
}

static void obey_extension(glsl_compiler *c, directive line)
{
    const char *name = expect_word(c, &line.tokens[0], "an extension's name");
    if (line.tokens[1].kind != ':')
        glsl_fail_expected(c, &line.tokens[1], "`:'");
    const char *behavior = expect_word(c, &line.tokens[2], "require, enable, warn or disable");
    expect_line_end(c, &line.tokens[3]);
    /* Desktop GLSL has this rule too, but drivers do not apply it, and programs have come to depend on that. */
    if (c->preprocessor.has_code && glsl_version_reaches(c, 0, 300))
        glsl_error(c, line.position, "#extension must come before all declarations");
    glsl_set_extension_behavior(c, line.position, name, behavior);
}

static void obey_version(glsl_compiler *c, directive line)
{
    if (c->version)
        glsl_error(c, line.position, "#version must come before all but comments and white space");
    const glsl_token *next = line.tokens;
    if (next->kind != TOKEN_NUMBER || next->text[0] == '0')
        glsl_fail_expected(c, next, "a version number");
    uint64_t version = glsl_integer_value(c, next++);
    const char *profile = next->kind == TOKEN_IDENTIFIER ? (next++)->text : NULL;
    expect_line_end(c, next);
    glsl_set_version(c, line.position, version, profile);
}

static void obey_line(glsl_compiler *c, directive line)
{
    glsl_lexer *lexer = &c->preprocessor.lexer;
    const glsl_token *next = glsl_expand_tokens(c, line.tokens, line.count).items;
    int64_t number = glsl_evaluate_directive(c, &next);
    if (next->kind == TOKEN_PATH && next->text[0] == '"')
        lexer->string = glsl_number_for_path(c, next++);
    else if (next->kind != TOKEN_NEWLINE)
        lexer->string = (uint16_t)glsl_evaluate_directive(c, &next);
    expect_line_end(c, next);
    /* Before GLSL 3.30 the number is that of the directive's own line. The lexer has yet to pass the line's end. */
    lexer->line = (uint32_t)number - glsl_version_reaches(c, 330, 100);
}

static void obey_include(glsl_compiler *c, directive line)
{
    glsl_require(c, line.position, FEATURE_INCLUDE);
    const glsl_token *path = glsl_expand_tokens(c, line.tokens, line.count).items;
    if (path->kind != TOKEN_PATH)
        glsl_fail_expected(c, path, "a path in quotes or angle brackets");
    expect_line_end(c, path + 1);
    glsl_begin_include(c, path);
}

static const struct {
    const char *name;
    void (*obey)(glsl_compiler *c, directive line);
} directives[] = {
    {"define", obey_define}, {"endif", obey_endif},         {"ifdef", obey_ifdef},     {"if", obey_if},
    {"else", obey_else},     {"ifndef", obey_ifndef},       {"elif", obey_elif},       {"undef", obey_undef},
    {"line", obey_line},     {"extension", obey_extension}, {"version", obey_version}, {"pragma", obey_pragma},
    {"error", obey_error},   {"include", obey_include},
};

static void obey_directive(glsl_compiler *c)
{
    const glsl_token *name = read_line(c);
    if (!c->version && !is_word(name, "version"))
        glsl_set_default_version(c);
    if (name->kind == TOKEN_NEWLINE)
        return;
    for (size_t i = 0; i < ARRAY_SIZE(directives); i++) {
        if (is_word(name, directives[i].name)) {
            directives[i].obey(c, current_directive(c));
            return;
        }
    }
    glsl_error(c, name->position, "#%.*s is not a directive", GLSL_SPELLING(name));
}

void glsl_read_source(glsl_compiler *c, glsl_token *token)
{
    glsl_preprocessor *pp = &c->preprocessor;
    for (;;) {
        glsl_lex(c, &pp->lexer, token);
        if (UNLIKELY(token->kind == '#') && (token->flags & TOKEN_STARTS_LINE))
            obey_directive(c);
        else if (UNLIKELY(token->kind == TOKEN_END) && pp->includers.count)
            glsl_end_include(c);
        else
            break;
    }
    if (UNLIKELY(!c->version))
        glsl_set_default_version(c);
    pp->has_code = true;
    if (UNLIKELY(token->kind == TOKEN_END) && pp->conditionals.count)
        glsl_error(c, pp->conditionals.items[pp->conditionals.count - 1].position, "this conditional has no #endif");
}
