/*
 * The preprocessor (GLSL 4.60, 3.3). The parser pulls tokens from it one by one, so no preprocessed text exists, and
 * #extension takes effect where it stands.
 */
#pragma once

#include "compiler/glsl/lexer.h"
#include "util/array.h"

typedef ARRAY_OF(glsl_token) glsl_token_list;

typedef enum glsl_macro_kind {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LINE,
    MACRO_FILE,
} glsl_macro_kind;

typedef struct glsl_macro {
    glsl_macro_kind kind;
    glsl_token_list parameters;
    glsl_token_list body;
    bool is_predefined;
    bool has_paste;
    /* Its expansion is being read, so its name stands for itself. */
    bool is_expanding;
} glsl_macro;

/* Tokens that are read before the rest of the source. */
typedef struct glsl_expansion {
    const glsl_token *next;
    const glsl_token *end;
    /* NULL for a list that is expanded on its own, and whose end is TOKEN_END. */
    glsl_macro *macro;
    /* Of the macro's use, which its tokens take. */
    source_position position;
} glsl_expansion;

typedef struct glsl_conditional {
    source_position position;
    bool was_taken;
    bool has_else;
} glsl_conditional;

/* A string that waits for one that it included to end. */
typedef struct glsl_includer {
    glsl_lexer lexer;
    const char *included_path;
} glsl_includer;

typedef struct glsl_preprocessor {
    glsl_lexer lexer;
    ARRAY_OF(glsl_includer) includers;
    /* What the source-string numbers that stand for paths mean. */
    ARRAY_OF(const char *) paths;
    size_t included_bytes;
    ARRAY_OF(glsl_expansion) expansions;
    ARRAY_OF(glsl_conditional) conditionals;
    /* The current directive's tokens. */
    glsl_token_list line;
    /* What followed the name of a function-like macro, when it was not "(". */
    glsl_token pushed_back;
    bool has_pushed_back;
    /* `defined` is an operator. */
    bool in_condition;
    /* Something other than a directive has been read. */
    bool has_code;
    size_t expanded_token_count;
} glsl_preprocessor;

/* The next token, with directives obeyed and macros expanded. */
void glsl_preprocess(glsl_compiler *c, glsl_token *token);

/* The next token of the source that is not part of a directive or of a skipped group. */
void glsl_read_source(glsl_compiler *c, glsl_token *token);

glsl_macro *glsl_find_macro(glsl_compiler *c, glsl_name *name);
/* These take the tokens after the directive's name, which end in TOKEN_NEWLINE. */
void glsl_define_macro(glsl_compiler *c, const glsl_token *tokens);
void glsl_undefine_macro(glsl_compiler *c, const glsl_token *name);
glsl_token_list glsl_expand_tokens(glsl_compiler *c, const glsl_token *tokens, size_t count);

/* Evaluates the integer expression at `*next`, which is already expanded, and moves past it. */
int64_t glsl_evaluate_directive(glsl_compiler *c, const glsl_token **next);

/* The lexer goes on in the named string of a TOKEN_PATH. */
void glsl_begin_include(glsl_compiler *c, const glsl_token *path);
void glsl_end_include(glsl_compiler *c);
/* A source-string number that the log shows as the path of this TOKEN_PATH. */
uint16_t glsl_number_for_path(glsl_compiler *c, const glsl_token *path);
/* NULL for a number that stands for no path. */
const char *glsl_path_of_string(const glsl_compiler *c, uint16_t string);

glsl_token glsl_number_token(glsl_compiler *c, unsigned value);
