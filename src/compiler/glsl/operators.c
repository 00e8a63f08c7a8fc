#include "compiler/glsl/operators.h"

const glsl_operator glsl_operators[TOKEN_KIND_COUNT] = {
    ['*'] = {"*", 11, OPERATOR_ARITHMETIC, NIR_OP_FMUL, NIR_OP_IMUL, NIR_OP_IMUL, false},
    ['/'] = {"/", 11, OPERATOR_ARITHMETIC, NIR_OP_FDIV, NIR_OP_IDIV, NIR_OP_UDIV, false},
    ['%'] = {"%", 11, OPERATOR_REMAINDER, 0, NIR_OP_IREM, NIR_OP_UREM, false},
    ['+'] = {"+", 10, OPERATOR_ARITHMETIC, NIR_OP_FADD, NIR_OP_IADD, NIR_OP_IADD, false},
    ['-'] = {"-", 10, OPERATOR_ARITHMETIC, NIR_OP_FSUB, NIR_OP_ISUB, NIR_OP_ISUB, false},
    [TOKEN_SHIFT_LEFT] = {"<<", 9, OPERATOR_SHIFT, 0, NIR_OP_ISHL, NIR_OP_ISHL, false},
    [TOKEN_SHIFT_RIGHT] = {">>", 9, OPERATOR_SHIFT, 0, NIR_OP_ISHR, NIR_OP_USHR, false},
    ['<'] = {"<", 8, OPERATOR_ORDERING, NIR_OP_FLT, NIR_OP_ILT, NIR_OP_ULT, false},
    ['>'] = {">", 8, OPERATOR_ORDERING, NIR_OP_FLT, NIR_OP_ILT, NIR_OP_ULT, true},
    [TOKEN_LESS_EQUAL] = {"<=", 8, OPERATOR_ORDERING, NIR_OP_FGE, NIR_OP_IGE, NIR_OP_UGE, true},
    [TOKEN_GREATER_EQUAL] = {">=", 8, OPERATOR_ORDERING, NIR_OP_FGE, NIR_OP_IGE, NIR_OP_UGE, false},
    [TOKEN_EQUAL] = {"==", 7, OPERATOR_EQUALITY, NIR_OP_FEQ, NIR_OP_IEQ, NIR_OP_IEQ, false},
    [TOKEN_NOT_EQUAL] = {"!=", 7, OPERATOR_EQUALITY, NIR_OP_FNE, NIR_OP_INE, NIR_OP_INE, false},
    ['&'] = {"&", 6, OPERATOR_BITWISE, 0, NIR_OP_IAND, NIR_OP_IAND, false},
    ['^'] = {"^", 5, OPERATOR_BITWISE, 0, NIR_OP_IXOR, NIR_OP_IXOR, false},
    ['|'] = {"|", 4, OPERATOR_BITWISE, 0, NIR_OP_IOR, NIR_OP_IOR, false},
    [TOKEN_AND] = {"&&", 3, OPERATOR_LOGICAL, 0, 0, NIR_OP_IAND, false},
    [TOKEN_XOR] = {"^^", 2, OPERATOR_LOGICAL, 0, 0, NIR_OP_IXOR, false},
    [TOKEN_OR] = {"||", 1, OPERATOR_LOGICAL, 0, 0, NIR_OP_IOR, false},
    [','] = {",", 0, OPERATOR_SEQUENCE, 0, 0, 0, false},
};
