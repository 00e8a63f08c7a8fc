#include <stdlib.h>

#include "compiler/arb/compiler.h"

#define DIGITS "0123456789"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$" DIGITS

void arb_fail_at(arb_compiler *c, uint32_t position, const char *format, ...)
{
    unsigned line = 1;
    unsigned column = 1;
    for (uint32_t i = 0; i < position; i++) {
        line += c->text[i] == '\n';
        column = c->text[i] == '\n' ? 1 : column + 1;
    }
    text_buffer message = {.pool = c->pool};
    text_printf(&message, "line %u, column %u: ", line, column);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    c->program.error_position = position;
    arena_fail(text_string(&message));
}

void arb_fail_expected(arb_compiler *c, const char *what)
{
    if (c->token->kind == ARB_TOKEN_END_OF_TEXT)
        arb_fail(c, c->token, "expected %s, but the text ends", what);
    arb_fail(c, c->token, "expected %s, but found `%s'", what, c->token->text);
}

static size_t number_length(const char *text, arb_token_kind *kind)
{
    size_t length = strspn(text, DIGITS);
    *kind = ARB_TOKEN_INTEGER;
    /* The points of "0..3" are a mark of their own. */
    if (text[length] == '.' && text[length + 1] != '.') {
        length += 1 + strspn(text + length + 1, DIGITS);
        *kind = ARB_TOKEN_FLOAT;
    }
    if (text[length] == 'e' || text[length] == 'E') {
        size_t before_digits = length + 1 + (text[length + 1] == '+' || text[length + 1] == '-');
        size_t digits = strspn(text + before_digits, DIGITS);
        if (digits) {
            length = before_digits + digits;
            *kind = ARB_TOKEN_FLOAT;
        }
    }
    return length;
}

static size_t token_length(const char *text, arb_token_kind *kind)
{
    bool is_texture_target = strspn(text, "123") == 1 && text[1] == 'D';
    if (!is_texture_target && strspn(text + (*text == '.'), DIGITS))
        return number_length(text, kind);
    size_t length = strspn(text, WORD_CHARACTERS);
    *kind = length ? ARB_TOKEN_WORD : ARB_TOKEN_MARK;
    return length ? length : text[0] == '.' && text[1] == '.' ? 2 : 1;
}

void arb_read_tokens(arb_compiler *c)
{
    const char *header = c->stage == STAGE_VERTEX ? "!!ARBvp1.0" : "!!ARBfp1.0";
    const char *byte_order_mark = "\xef\xbb\xbf";
    const char *next = c->text + (strncmp(c->text, byte_order_mark, 3) == 0 ? 3 : 0);
    if (strncmp(next, header, strlen(header)) != 0)
        arb_fail_at(c, 0, "a %s program must begin with %s", shader_stage_name(c->stage), header);
    next += strlen(header);

    ARRAY_OF(arb_token) tokens = {0};
    /* Whatever follows END is ignored. */
    while (!tokens.count || !arb_token_is(&tokens.items[tokens.count - 1], "END")) {
        next += strspn(next, " \t\r\n");
        if (*next == '#') {
            next += strcspn(next, "\r\n");
            continue;
        }
        if (!*next)
            break;
        arb_token token = {.position = next - c->text};
        size_t length = token_length(next, &token.kind);
        token.text = arena_strndup(&c->scratch, next, length);
        array_push(&c->scratch, &tokens, token);
        next += length;
    }
    array_push(&c->scratch, &tokens, (arb_token){ARB_TOKEN_END_OF_TEXT, next - c->text, ""});
    c->token = tokens.items;
}

bool arb_accept(arb_compiler *c, const char *text)
{
    bool matches = arb_token_is(c->token, text);
    c->token += matches;
    return matches;
}

void arb_expect(arb_compiler *c, const char *text)
{
    if (!arb_accept(c, text))
        arb_fail_expected(c, arena_printf(&c->scratch, "`%s'", text));
}

const arb_token *arb_expect_word(arb_compiler *c, const char *what)
{
    if (c->token->kind != ARB_TOKEN_WORD)
        arb_fail_expected(c, what);
    return c->token++;
}

uint32_t arb_parse_integer(arb_compiler *c, uint32_t limit)
{
    if (c->token->kind != ARB_TOKEN_INTEGER)
        arb_fail_expected(c, "an integer");
    unsigned long long value = strtoull(c->token->text, NULL, 10);
    if (value >= limit)
        arb_fail(c, c->token, "%s is out of range: the highest here is %u", c->token->text, limit - 1);
    c->token++;
    return value;
}

bool arb_parse_sign(arb_compiler *c)
{
    return !arb_accept(c, "+") && arb_accept(c, "-");
}
