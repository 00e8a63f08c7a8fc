/* Cuts source text into the preprocessor's tokens, and gives numbers their values. */
#pragma once

#include "compiler/glsl/token.h"

typedef struct glsl_lexer {
    /* The text is terminated, and its continued lines are joined. */
    const char *next;
    const char *line_start;
    /* Where lines were joined, in order, and then NULL. Positions count the lines as the author sees them. */
    const char **joins;
    uint32_t line;
    uint16_t string;
    bool at_line_start;
    /* The end of the line is a token. */
    bool in_directive;
    /* "<" begins a path. */
    bool in_include;
} glsl_lexer;

void glsl_lexer_start(glsl_compiler *c, glsl_lexer *lexer, const char *source, size_t length);
void glsl_lex(glsl_compiler *c, glsl_lexer *lexer, glsl_token *token);

typedef struct glsl_number {
    type_base base;
    uint64_t bits;
} glsl_number;

/* A malformed number, or one that this version does not have, fails the compile. */
glsl_number glsl_number_value(glsl_compiler *c, const glsl_token *token);
/* For the preprocessor, which has only integers. */
uint64_t glsl_integer_value(glsl_compiler *c, const glsl_token *token);
