/* Tokens, as the lexer, the preprocessor and the parser pass them on. */
#pragma once

#include "compiler/glsl/names.h"

/* The kind of a token of one punctuation character is that character. */
typedef enum glsl_token_kind {
    TOKEN_END,
    /* Only a directive ends in one. */
    TOKEN_NEWLINE,
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,
    /* A character that GLSL does not have. It is an error only if it reaches the parser. */
    TOKEN_INVALID,
    /* In a macro's body. */
    TOKEN_PARAMETER,
    /* In a directive: a named string's path, with its quotes or angle brackets. */
    TOKEN_PATH,

    TOKEN_INCREMENT = 128,
    TOKEN_DECREMENT,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_XOR,
    TOKEN_PASTE,
    /* "+=" and its kin. The token's value is the kind of the operator alone. */
    TOKEN_COMPOUND_ASSIGN,

    /* The parser makes these of identifiers. */
    TOKEN_TYPE,
    TOKEN_QUALIFIER,
    TOKEN_BREAK,
    TOKEN_CASE,
    TOKEN_CONTINUE,
    TOKEN_COOPMAT,
    TOKEN_DEFAULT,
    TOKEN_DEMOTE,
    TOKEN_DISCARD,
    TOKEN_DO,
    TOKEN_ELSE,
    TOKEN_FALSE,
    TOKEN_FOR,
    TOKEN_IF,
    TOKEN_PRECISION,
    TOKEN_RETURN,
    TOKEN_STRUCT,
    TOKEN_SWITCH,
    TOKEN_TRUE,
    TOKEN_UNSIGNED,
    TOKEN_WHILE,
    TOKEN_KIND_COUNT,
} glsl_token_kind;

enum {
    TOKEN_STARTS_LINE = BIT(0),
    TOKEN_FOLLOWS_SPACE = BIT(1),
    /* It names a macro, and was met within that macro's own expansion. */
    TOKEN_NEVER_EXPANDS = BIT(2),
};

typedef struct glsl_token {
    uint8_t kind;
    uint8_t flags;
    /* A keyword's value, a parameter's index, or a compound assignment's operator. */
    uint16_t value;
    uint32_t length;
    source_position position;
    /* Not terminated. An identifier's or keyword's lies within its glsl_name. */
    const char *text;
} glsl_token;

static inline glsl_name *glsl_token_name(const glsl_token *token)
{
    return CONTAINER_OF(token->text, glsl_name, text);
}

/* The arguments for "%.*s". */
#define GLSL_SPELLING(token) (int)MIN((token)->length, 80), (token)->text
