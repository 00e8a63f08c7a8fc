/* Macro expansion, by the rules of C++. */
#include "compiler/glsl/compiler.h"

/* Macros that double their text reach any size in a few lines. This bounds time and memory. */
#define MAX_EXPANDED_TOKENS 2000000

typedef struct argument {
    glsl_token_list written;
    glsl_token_list expanded;
    bool is_expanded;
} argument;

static void spend(glsl_compiler *c, source_position position, size_t token_count)
{
    c->preprocessor.expanded_token_count += token_count;
    if (c->preprocessor.expanded_token_count > MAX_EXPANDED_TOKENS)
        glsl_error(c, position, "macros expand to more than %d tokens", MAX_EXPANDED_TOKENS);
}

static void read_unexpanded(glsl_compiler *c, glsl_token *token)
{
    glsl_preprocessor *pp = &c->preprocessor;
    if (UNLIKELY(pp->has_pushed_back)) {
        pp->has_pushed_back = false;
        *token = pp->pushed_back;
        return;
    }
    for (; pp->expansions.count; pp->expansions.count--) {
        glsl_expansion *expansion = &pp->expansions.items[pp->expansions.count - 1];
        if (expansion->next != expansion->end) {
            *token = *expansion->next++;
            if (expansion->macro)
                token->position = expansion->position;
            const glsl_macro *named = token->kind == TOKEN_IDENTIFIER ? glsl_token_name(token)->macro : NULL;
            if (named && named->is_expanding)
                token->flags |= TOKEN_NEVER_EXPANDS;
            return;
        }
        if (!expansion->macro) {
            *token = (glsl_token){.kind = TOKEN_END, .position = expansion->position};
            return;
        }
        expansion->macro->is_expanding = false;
    }
    glsl_read_source(c, token);
}

/* Reads what follows a macro's "(". */
static argument *read_arguments(glsl_compiler *c, const glsl_token *name, const glsl_macro *macro)
{
    uint32_t expected = macro->parameters.count;
    argument *arguments = ARENA_NEW_ARRAY(c->pool, argument, expected + 1);
    size_t index = 0;
    for (size_t depth = 0;;) {
        glsl_token token;
        read_unexpanded(c, &token);
        spend(c, name->position, 1);
        if (token.kind == TOKEN_END)
            glsl_error(c, name->position, "the arguments of the macro `%s' have no end", name->text);
        if (depth == 0 && token.kind == ')')
            break;
        depth += token.kind == '(';
        depth -= token.kind == ')';
        if (depth == 0 && token.kind == ',')
            index++;
        else
            array_push(c->pool, &arguments[MIN(index, expected)].written, token);
    }

    size_t count = index == 0 && expected == 0 && arguments[0].written.count == 0 ? 0 : index + 1;
    if (count != expected)
        glsl_error(c, name->position, "the macro `%s' takes %u arguments, not %zu", name->text, expected, count);
    return arguments;
}

static glsl_token paste(glsl_compiler *c, source_position position, const glsl_token *left, const glsl_token *right)
{
    spend(c, position, left->length + right->length);
    const char *text =
        arena_printf(c->pool, "%.*s%.*s", (int)left->length, left->text, (int)right->length, right->text);
    const char *no_joins = NULL;
    glsl_lexer lexer = {.next = text, .line_start = text, .joins = &no_joins, .line = position.line};
    glsl_token token;
    glsl_lex(c, &lexer, &token);
    if (token.length != left->length + right->length)
        glsl_error(c, position, "pasting `%.*s' and `%.*s' does not give one token", GLSL_SPELLING(left),
                   GLSL_SPELLING(right));
    return token;
}

/* What stands for one token of a body. The operands of "##" are not expanded first. */
static glsl_token_list replacement_of(glsl_compiler *c, glsl_token *token, argument *arguments, bool is_pasted)
{
    if (token->kind != TOKEN_PARAMETER || !arguments)
        return (glsl_token_list){.items = token, .count = 1};
    argument *given = &arguments[token->value];
    if (is_pasted)
        return given->written;
    if (!given->is_expanded)
        given->expanded = glsl_expand_tokens(c, given->written.items, given->written.count);
    given->is_expanded = true;
    return given->expanded;
}

static glsl_token_list substitute(glsl_compiler *c, source_position position, const glsl_macro *macro,
                                  argument *arguments)
{
    glsl_token_list result = {0};
    /* Where the current run of pasted operands began. All of them may be empty. */
    uint32_t run_start = 0;
    for (uint32_t i = 0; i < macro->body.count; i++) {
        glsl_token *token = &macro->body.items[i];
        if (token->kind == TOKEN_PASTE)
            continue;
        bool follows_paste = i > 0 && token[-1].kind == TOKEN_PASTE;
        bool precedes_paste = i + 1 < macro->body.count && token[1].kind == TOKEN_PASTE;
        if (!follows_paste)
            run_start = result.count;

        glsl_token_list tokens = replacement_of(c, token, arguments, follows_paste || precedes_paste);
        spend(c, position, tokens.count);
        for (uint32_t j = 0; j < tokens.count; j++) {
            if (j == 0 && result.count > run_start)
                result.items[result.count - 1] = paste(c, position, &result.items[result.count - 1], &tokens.items[0]);
            else
                array_push(c->pool, &result, tokens.items[j]);
        }
    }
    return result;
}

static void push_expansion(glsl_compiler *c, const glsl_token *tokens, size_t count, glsl_macro *macro,
                           source_position position)
{
    spend(c, position, count + 1);
    glsl_expansion expansion = {tokens, count ? tokens + count : tokens, macro, position};
    array_push(c->pool, &c->preprocessor.expansions, expansion);
    if (macro)
        macro->is_expanding = true;
}

static void become_number(glsl_compiler *c, glsl_token *token, unsigned value)
{
    source_position position = token->position;
    *token = glsl_number_token(c, value);
    token->position = position;
}

/* Returns false if `name` is to be passed on, as it now stands. */
static bool begin_expansion(glsl_compiler *c, glsl_token *name, glsl_macro *macro)
{
    if (macro->kind == MACRO_LINE || macro->kind == MACRO_FILE) {
        become_number(c, name, macro->kind == MACRO_LINE ? name->position.line : name->position.string);
        return false;
    }

    argument *arguments = NULL;
    if (macro->kind == MACRO_FUNCTION) {
        glsl_token following;
        read_unexpanded(c, &following);
        if (following.kind != '(') {
            c->preprocessor.pushed_back = following;
            c->preprocessor.has_pushed_back = true;
            return false;
        }
        arguments = read_arguments(c, name, macro);
    }
    glsl_token_list body =
        arguments || macro->has_paste ? substitute(c, name->position, macro, arguments) : macro->body;
    push_expansion(c, body.items, body.count, macro, name->position);
    return true;
}

static void apply_defined(glsl_compiler *c, glsl_token *token)
{
    glsl_token operand;
    read_unexpanded(c, &operand);
    bool has_parentheses = operand.kind == '(';
    if (has_parentheses)
        read_unexpanded(c, &operand);
    if (operand.kind != TOKEN_IDENTIFIER)
        glsl_fail_expected(c, &operand, "a macro's name after `defined'");
    become_number(c, token, glsl_find_macro(c, glsl_token_name(&operand)) != NULL);
    if (has_parentheses) {
        read_unexpanded(c, &operand);
        if (operand.kind != ')')
            glsl_fail_expected(c, &operand, "`)'");
    }
}

void glsl_preprocess(glsl_compiler *c, glsl_token *token)
{
    for (;;) {
        read_unexpanded(c, token);
        if (token->kind != TOKEN_IDENTIFIER)
            return;
        glsl_name *name = glsl_token_name(token);
        if (UNLIKELY(c->preprocessor.in_condition) && glsl_name_is(name, "defined")) {
            apply_defined(c, token);
            return;
        }
        if (LIKELY(!name->macro && !name->may_be_predefined_macro) || (token->flags & TOKEN_NEVER_EXPANDS))
            return;
        glsl_macro *macro = glsl_find_macro(c, name);
        if (!macro || !begin_expansion(c, token, macro))
            return;
    }
}

glsl_token_list glsl_expand_tokens(glsl_compiler *c, const glsl_token *tokens, size_t count)
{
    glsl_token_list result = {0};
    if (!count)
        return result;
    glsl_descend(c, tokens->position);
    push_expansion(c, tokens, count, NULL, tokens->position);
    for (;;) {
        glsl_token token;
        glsl_preprocess(c, &token);
        if (token.kind == TOKEN_END)
            break;
        array_push(c->pool, &result, token);
    }
    c->preprocessor.expansions.count--;
    glsl_ascend(c);
    return result;
}
