#include "compiler/glsl/compiler.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MARK_LENGTH (sizeof(BYTE_ORDER_MARK) - 1)

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    char lower = (char)(character | 0x20);
    return (lower >= 'a' && lower <= 'z') || character == '_';
}

/* A line ends in a carriage return, a line feed, or both (GLSL 4.60, 3.1). */
static unsigned newline_length(const char *text)
{
    if (text[0] == '\r')
        return text[1] == '\n' ? 2 : 1;
    return text[0] == '\n';
}

/* Versions before 4.20 have no line continuation on paper, but shaders rely on it everywhere. */
static const char **join_lines(glsl_compiler *c, char *text)
{
    ARRAY_OF(const char *) joins = {0};
    char *write = strchr(text, '\\');
    for (const char *read = write; read && *read;) {
        if (read[0] == '\\' && newline_length(read + 1)) {
            read += 1 + newline_length(read + 1);
            array_push(c->pool, &joins, write);
        } else {
            *write++ = *read++;
        }
    }
    if (write)
        *write = '\0';
    array_push(c->pool, &joins, NULL);
    return joins.items;
}

void glsl_lexer_start(glsl_compiler *c, glsl_lexer *lexer, const char *source, size_t length)
{
    char *text = arena_strndup(c->pool, source, length);
    *lexer = (glsl_lexer){
        .next = text,
        .line_start = text,
        .joins = join_lines(c, text),
        .line = 1,
        .at_line_start = true,
    };
}

static source_position position_of(glsl_lexer *lexer, const char *place)
{
    while (UNLIKELY(*lexer->joins && *lexer->joins <= place)) {
        lexer->line++;
        lexer->line_start = MAX(lexer->line_start, *lexer->joins);
        lexer->joins++;
    }
    size_t column = (size_t)(place - lexer->line_start) + 1;
    return (source_position){.line = lexer->line, .column = MIN(column, UINT16_MAX), .string = lexer->string};
}

static const char *pass_newline(glsl_lexer *lexer, const char *newline)
{
    lexer->line++;
    lexer->line_start = newline + newline_length(newline);
    return lexer->line_start;
}

static const char *skip_block_comment(glsl_compiler *c, glsl_lexer *lexer, const char *next)
{
    source_position start = position_of(lexer, next);
    for (next += 2;;) {
        next += strcspn(next, "*\r\n");
        if (!*next)
            glsl_error(c, start, "this comment has no end");
        if (*next != '*')
            next = pass_newline(lexer, next);
        else if (*++next == '/')
            return next + 1;
    }
}

static const char *skip_space(glsl_compiler *c, glsl_lexer *lexer, const char *next)
{
    for (;;) {
        switch (*next) {
        case ' ':
        case '\t':
        case '\v':
        case '\f':
            next++;
            break;
        case '\n':
        case '\r':
            if (lexer->in_directive)
                return next;
            next = pass_newline(lexer, next);
            lexer->at_line_start = true;
            break;
        case '/':
            if (next[1] == '/')
                next += strcspn(next, "\r\n");
            else if (next[1] == '*')
                next = skip_block_comment(c, lexer, next);
            else
                return next;
            break;
        default:
            /* Programs put their own lines before a file's text, so its mark may stand anywhere. */
            if (LIKELY(*next != BYTE_ORDER_MARK[0]) || strncmp(next, BYTE_ORDER_MARK, MARK_LENGTH) != 0)
                return next;
            if (lexer->line_start == next)
                lexer->line_start += MARK_LENGTH;
            next += MARK_LENGTH;
        }
    }
}

static const char *scan_identifier(glsl_compiler *c, const char *start, glsl_token *token)
{
    const char *end = start;
    uint32_t hash = GLSL_HASH_START;
    while (is_letter(*end) || is_digit(*end))
        hash = glsl_hash_step(hash, *end++);
    token->kind = TOKEN_IDENTIFIER;
    token->text = glsl_intern(&c->names, start, (uint32_t)(end - start), hash)->text;
    return end;
}

static const char *skip_digits(const char *next)
{
    while (is_digit(*next))
        next++;
    return next;
}

/* Takes in any letters that follow, so that a bad suffix is reported as part of its number. */
static const char *scan_number(const char *next, glsl_token *token)
{
    next = skip_digits(next);
    if (*next == '.')
        next = skip_digits(next + 1);
    if ((next[0] == 'e' || next[0] == 'E') && (next[1] == '+' || next[1] == '-') && is_digit(next[2]))
        next += 2;
    while (is_letter(*next) || is_digit(*next))
        next++;
    token->kind = TOKEN_NUMBER;
    return next;
}

static const struct {
    bool exists;
    /* The kinds that it makes when it is doubled, and when "=" follows it. */
    uint8_t doubled;
    uint8_t with_equals;
} punctuation[128] = {
    ['+'] = {true, TOKEN_INCREMENT, TOKEN_COMPOUND_ASSIGN},
    ['-'] = {true, TOKEN_DECREMENT, TOKEN_COMPOUND_ASSIGN},
    ['*'] = {true, 0, TOKEN_COMPOUND_ASSIGN},
    ['/'] = {true, 0, TOKEN_COMPOUND_ASSIGN},
    ['%'] = {true, 0, TOKEN_COMPOUND_ASSIGN},
    ['&'] = {true, TOKEN_AND, TOKEN_COMPOUND_ASSIGN},
    ['|'] = {true, TOKEN_OR, TOKEN_COMPOUND_ASSIGN},
    ['^'] = {true, TOKEN_XOR, TOKEN_COMPOUND_ASSIGN},
    ['<'] = {true, TOKEN_SHIFT_LEFT, TOKEN_LESS_EQUAL},
    ['>'] = {true, TOKEN_SHIFT_RIGHT, TOKEN_GREATER_EQUAL},
    ['='] = {true, 0, TOKEN_EQUAL},
    ['!'] = {true, 0, TOKEN_NOT_EQUAL},
    ['#'] = {true, TOKEN_PASTE, 0},
    ['('] = {.exists = true},
    [')'] = {.exists = true},
    ['['] = {.exists = true},
    [']'] = {.exists = true},
    ['{'] = {.exists = true},
    ['}'] = {.exists = true},
    ['.'] = {.exists = true},
    [','] = {.exists = true},
    [':'] = {.exists = true},
    [';'] = {.exists = true},
    ['?'] = {.exists = true},
    ['~'] = {.exists = true},
};

static const char *scan_punctuation(const char *next, glsl_token *token)
{
    uint8_t first = (uint8_t)*next++;
    if (first >= ARRAY_SIZE(punctuation) || !punctuation[first].exists) {
        token->kind = TOKEN_INVALID;
        return next;
    }
    token->kind = first;
    if (*next == '=' && punctuation[first].with_equals) {
        token->kind = punctuation[first].with_equals;
        token->value = first;
        return next + 1;
    }
    if (*next != (char)first || !punctuation[first].doubled)
        return next;

    token->kind = punctuation[first].doubled;
    if (next[1] == '=' && (token->kind == TOKEN_SHIFT_LEFT || token->kind == TOKEN_SHIFT_RIGHT)) {
        token->value = token->kind;
        token->kind = TOKEN_COMPOUND_ASSIGN;
        next++;
    }
    return next + 1;
}

static const char *scan_path(const char *start, glsl_token *token)
{
    const char *end = start + 1 + strcspn(start + 1, *start == '<' ? ">\r\n" : "\"\r\n");
    if (*end != '>' && *end != '"')
        return scan_punctuation(start, token);
    token->kind = TOKEN_PATH;
    return end + 1;
}

void glsl_lex(glsl_compiler *c, glsl_lexer *lexer, glsl_token *token)
{
    const char *start = skip_space(c, lexer, lexer->next);
    token->flags = (lexer->at_line_start ? TOKEN_STARTS_LINE : 0) | (start != lexer->next ? TOKEN_FOLLOWS_SPACE : 0);
    token->position = position_of(lexer, start);
    token->text = start;
    token->value = 0;
    lexer->at_line_start = false;

    const char *end = start;
    if (is_letter(*start))
        end = scan_identifier(c, start, token);
    else if (is_digit(*start) || (*start == '.' && is_digit(start[1])))
        end = scan_number(start, token);
    else if (!*start || *start == '\n' || *start == '\r')
        token->kind = lexer->in_directive ? TOKEN_NEWLINE : TOKEN_END;
    else if (UNLIKELY(lexer->in_directive) && (*start == '"' || (*start == '<' && lexer->in_include)))
        end = scan_path(start, token);
    else
        end = scan_punctuation(start, token);
    token->length = (uint32_t)(end - start);
    lexer->next = end;
}
