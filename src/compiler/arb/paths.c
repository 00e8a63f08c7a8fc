/* Matches the dotted names of bindings against a table of them. */
#include "compiler/arb/compiler.h"

typedef struct attempt {
    /* The first token that it did not take. */
    const arb_token *token;
    const arb_token *index;
    bool is_back_face;
    bool is_complete;
} attempt;

static bool take_index(attempt *a, bool is_optional)
{
    if (!arb_token_is(a->token, "["))
        return is_optional;
    a->index = ++a->token;
    if (a->token->kind != ARB_TOKEN_INTEGER || !arb_token_is(++a->token, "]"))
        return false;
    a->token++;
    return true;
}

static void take_face(attempt *a)
{
    if (arb_token_is(a->token, ".") && (arb_token_is(a->token + 1, "front") || arb_token_is(a->token + 1, "back"))) {
        a->is_back_face = arb_token_is(a->token + 1, "back");
        a->token += 2;
    }
}

static attempt follow(const arb_token *first, const char *pattern)
{
    attempt a = {.token = first};
    while (*pattern) {
        size_t length = *pattern == '.' ? 1 : strcspn(pattern, ".[");
        if (*pattern == '[') {
            length = strcspn(pattern, "]") + 1;
            if (!take_index(&a, pattern[1] == '?'))
                return a;
        } else if (pattern[0] == '.' && pattern[1] == '?') {
            length = 2;
            take_face(&a);
        } else if (strncmp(a.token->text, pattern, length) == 0 && !a.token->text[length]) {
            a.token++;
        } else {
            return a;
        }
        pattern += length;
    }
    a.is_complete = true;
    return a;
}

arb_path_match arb_parse_path(arb_compiler *c, const void *rows, size_t row_count, size_t row_size)
{
    const arb_token *first = c->token;
    const arb_token *furthest = first;
    const arb_path *best_path = NULL;
    attempt best = {.token = first};
    for (size_t i = 0; i < row_count; i++) {
        const arb_path *path = (const arb_path *)((const char *)rows + i * row_size);
        if (!(path->stages & BIT(c->stage)))
            continue;
        attempt a = follow(first, path->pattern);
        furthest = MAX(furthest, a.token);
        if (a.is_complete && a.token > best.token) {
            best = a;
            best_path = path;
        }
    }
    if (!best_path) {
        c->token = furthest;
        arb_fail_expected(
            c, arena_printf(&c->scratch, "the name of a binding of a %s program", shader_stage_name(c->stage)));
    }
    arb_path_match match = {.row = best_path, .is_back_face = best.is_back_face};
    if (best.index) {
        c->token = best.index;
        match.index = arb_parse_integer(c, best_path->index_limit);
    }
    c->token = best.token;
    return match;
}
