/* What the parts of the ARB compiler share. Programs have no control flow, so registers hold SSA values as it reads. */
#pragma once

#include "compiler/arb/arb.h"
#include "compiler/nir/nir_builder.h"

#define VERTEX_ONLY BIT(STAGE_VERTEX)
#define FRAGMENT_ONLY BIT(STAGE_FRAGMENT)
#define BOTH_STAGES (VERTEX_ONLY | FRAGMENT_ONLY)

typedef enum arb_token_kind {
    ARB_TOKEN_WORD,
    ARB_TOKEN_INTEGER,
    ARB_TOKEN_FLOAT,
    ARB_TOKEN_MARK,
    ARB_TOKEN_END_OF_TEXT,
} arb_token_kind;

typedef struct arb_token {
    arb_token_kind kind;
    uint32_t position;
    const char *text;
} arb_token;

typedef enum arb_option {
    OPTION_POSITION_INVARIANT = BIT(0),
    OPTION_FASTEST = BIT(1),
    OPTION_NICEST = BIT(2),
    OPTION_FOG_LINEAR = BIT(3),
    OPTION_FOG_EXP = BIT(4),
    OPTION_FOG_EXP2 = BIT(5),
    OPTION_SHADOW = BIT(6),
    OPTION_DRAW_BUFFERS = BIT(7),
    OPTION_ORIGIN_UPPER_LEFT = BIT(8),
    OPTION_PIXEL_CENTER_INTEGER = BIT(9),
} arb_option;

#define FOG_OPTIONS (OPTION_FOG_LINEAR | OPTION_FOG_EXP | OPTION_FOG_EXP2)

typedef struct arb_vector {
    nir_value *c[4];
} arb_vector;

/* One vector of constants or GL state. Equal ones are the same object. */
typedef struct arb_parameter {
    /* For each component, the state that starts there, or NULL. What no state covers is a constant. */
    const char *state[4];
    float constants[4];
    bool is_constant;
    /* Its first place in the constant buffer, in vectors; -1 before it has one. */
    int32_t slot;
    bool is_in_indexed_array;
} arb_parameter;

typedef ARRAY_OF(arb_parameter *) arb_parameters;

typedef enum arb_register_kind {
    REGISTER_ATTRIBUTE,
    REGISTER_PARAMETER,
    REGISTER_PARAMETER_ARRAY,
    REGISTER_TEMPORARY,
    REGISTER_ADDRESS,
    REGISTER_OUTPUT,
} arb_register_kind;

typedef struct arb_register {
    arb_register_kind kind;
    /* Components that were never written are NULL. */
    arb_vector value;
    arb_parameters parameters;
    /* Of an array that an address register indexes; -1 before it has one. */
    int32_t first_slot;
    /* The last phase of texture indirection that wrote it, and that used it in arithmetic. They count from 1. */
    uint32_t written_phase;
    uint32_t arithmetic_phase;
} arb_register;

typedef struct arb_compiler {
    /* The result's arena, and one for all else. */
    arena *pool;
    arena scratch;
    shader_stage stage;
    const char *text;
    size_t length;
    const arb_token *token;
    uint32_t options;
    nir_builder b;
    hash_map registers;
    hash_map parameters;
    /* The generic attributes that are bound, and those whose conventional twins are. */
    uint32_t generic_attributes;
    uint32_t conventional_attributes;
    arb_register outputs[SHADER_MAX_SLOTS];
    arb_program program;
} arb_compiler;

/* tokens.c */
void arb_read_tokens(arb_compiler *c);
noreturn void arb_fail_at(arb_compiler *c, uint32_t position, const char *format, ...) PRINTF_LIKE(3, 4);
#define arb_fail(c, token, ...) arb_fail_at(c, (token)->position, __VA_ARGS__)
/* Fails with "expected `what`" about the next token. */
noreturn void arb_fail_expected(arb_compiler *c, const char *what);
bool arb_accept(arb_compiler *c, const char *text);
void arb_expect(arb_compiler *c, const char *text);
const arb_token *arb_expect_word(arb_compiler *c, const char *what);
/* An integer below `limit`. */
uint32_t arb_parse_integer(arb_compiler *c, uint32_t limit);
/* Takes a sign, if there is one, and returns whether it is a minus. */
bool arb_parse_sign(arb_compiler *c);

static inline bool arb_token_is(const arb_token *token, const char *text)
{
    return strcmp(token->text, text) == 0;
}

/*
 * paths.c. A path such as "state.light[].spot.direction" is the first member of each row of a table. "[?]" is an index
 * that may be left out, and ".?" a face that may.
 */
typedef struct arb_path {
    const char *pattern;
    uint8_t stages;
    uint16_t index_limit;
} arb_path;

typedef struct arb_path_match {
    const void *row;
    uint32_t index;
    bool is_back_face;
} arb_path_match;

/* Takes the longest path of the table that the next tokens spell. */
arb_path_match arb_parse_path(arb_compiler *c, const void *rows, size_t row_count, size_t row_size);
#define ARB_PARSE_PATH(c, rows) arb_parse_path(c, rows, ARRAY_SIZE(rows), sizeof((rows)[0]))

/* interface.c */
arb_vector arb_parse_attribute(arb_compiler *c);
arb_register *arb_parse_result(arb_compiler *c);
/* Applies the options that change results, and stores them. */
void arb_store_results(arb_compiler *c);

/* parameters.c. Appends the vectors of one binding, which may be several only in an array. */
void arb_parse_parameters(arb_compiler *c, arb_parameters *list, bool is_in_array);
arb_vector arb_load_parameter(arb_compiler *c, arb_parameter *parameter);
arb_vector arb_load_indexed(arb_compiler *c, arb_register *array, nir_value *index, const arb_token *name);
arb_vector arb_load_state(arb_compiler *c, const char *name);
arb_vector arb_load_matrix_row(arb_compiler *c, arb_matrix matrix, unsigned row);

/* operations.c */
typedef enum arb_operands {
    OPERANDS_VECTORS,
    OPERANDS_SCALARS,
    OPERANDS_ADDRESS,
    OPERANDS_EXTENDED_SWIZZLE,
    OPERANDS_TEXTURE,
    OPERANDS_KILL,
} arb_operands;

typedef struct arb_operation arb_operation;
typedef arb_vector arb_emitter(nir_builder *b, const arb_operation *operation, const arb_vector *sources);

struct arb_operation {
    const char *name;
    uint8_t stages;
    arb_operands operands;
    uint8_t source_count;
    /* For a texture instruction, it prepares the coordinates. */
    arb_emitter *emit;
    /* For the emitter: a nir_op, or a count. */
    unsigned argument;
};

/* Returns NULL for a word that is no instruction of the stage. */
const arb_operation *arb_find_operation(shader_stage stage, const char *word, bool *saturates);
nir_value *arb_dot(nir_builder *b, arb_vector x, arb_vector y, unsigned count);

/* instructions.c */
void arb_parse_instruction(arb_compiler *c);
arb_register *arb_parse_register_name(arb_compiler *c);
