/* The binary operators (GLSL 4.60, 5.1 and 5.9), by the kind of their token. */
#pragma once

#include "compiler/glsl/token.h"

typedef enum glsl_operator_class {
    OPERATOR_NONE,
    OPERATOR_ARITHMETIC,
    OPERATOR_REMAINDER,
    OPERATOR_BITWISE,
    OPERATOR_SHIFT,
    OPERATOR_ORDERING,
    OPERATOR_EQUALITY,
    OPERATOR_LOGICAL,
    OPERATOR_SEQUENCE,
} glsl_operator_class;

typedef struct glsl_operator {
    char spelling[3];
    /* Higher binds tighter. 0 for what precedence climbing does not take. */
    uint8_t precedence;
    uint8_t group; /* glsl_operator_class */
    /* The opcodes for each kind of operand. Booleans take the unsigned one. */
    uint16_t for_float;
    uint16_t for_signed;
    uint16_t for_unsigned;
    /* The opcode takes the right operand first. */
    bool is_swapped;
} glsl_operator;

extern const glsl_operator glsl_operators[TOKEN_KIND_COUNT];

/* Whether it multiplies as linear algebra does, and not component by component. */
static inline bool glsl_is_linear_product(unsigned sign, const shader_type *left, const shader_type *right)
{
    return sign == '*' && left->rows > 1 && right->rows > 1 && (type_is_matrix(left) || type_is_matrix(right));
}
