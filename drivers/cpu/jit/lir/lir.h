/*
 * LIR, the JIT's low-level IR: one array of instructions in SSA form, with labels that take parameters.
 *
 * A value is a scalar of up to 64 bits or a vector of eight 32-bit lanes, and is named by the index of the instruction
 * that makes it. An instruction with several results is followed by a `result` entry for each but the first. There are
 * no execution masks: every instruction works on all lanes. True is all ones.
 *
 * Code never falls into a label, and only loop labels are jumped to from behind. Constants may stand anywhere;
 * every other value is defined on all paths to its uses.
 */
#pragma once

#include "util/array.h"
#include "util/text.h"

#define LIR_LANES 8
#define LIR_VECTOR_SIZE 32
/* kernel_argument 0 to 2, then the workspace. */
#define LIR_ARGUMENT_COUNT 4
#define LIR_WORKSPACE_ARGUMENT 3
/* Of anything but a jump or a branch. */
#define LIR_MAX_SOURCES 7
#define LIR_MAX_RESULTS 4
/* A branch's sources are the two that it compares, then its arguments. */
#define LIR_BRANCH_OPERANDS 2

typedef uint32_t lir_ref;

/* An absent operand, or the argument for a parameter that nothing reads. */
#define LIR_NONE 0

enum {
    /* Stays even if no result is used. */
    LIR_EFFECT = BIT(0),
    /* The first two sources may be exchanged. */
    LIR_COMMUTES = BIT(1),
};

/*
 * Name, sources, result, flags. `s` is a scalar and `v` a vector; in capitals they may be absent. `*` is any number of
 * either. Memory is reached at base + index + immediate. Scalar operations work on `size` bytes, 4 or 8, and
 * clear the bits above them. DADD and its kind take a vector as four doubles.
 */
#define LIR_OPS(OP)                                                                                                    \
    OP(NOP, "", ' ', 0)                                                                                                \
    OP(RESULT, "", '*', 0)   /* The immediate counts back to its instruction. */                                       \
    OP(CONSTANT, "", '*', 0) /* The immediate: in every lane, or sign-extended. */                                     \
    OP(ARGUMENT, "", 's', 0)                                                                                           \
    OP(LABEL, "", '*', LIR_EFFECT)                                                                                     \
    OP(LOOP, "", '*', LIR_EFFECT)                                                                                      \
    OP(JUMP, "*", ' ', LIR_EFFECT) /* To the label that the immediate names. */                                        \
    OP(BRANCH, "ss*", ' ', LIR_EFFECT)                                                                                 \
    OP(RETURN, "", ' ', LIR_EFFECT)                                                                                    \
    OP(CALL, "ss", ' ', LIR_EFFECT)  /* routine(data, workspace + immediate) */                                        \
    OP(SUSPEND, "", ' ', LIR_EFFECT) /* Returns, to go on here in the next run. The immediate counts these from 1. */  \
    OP(FRAME, "ss", 's', 0)          /* The sum of the workspace and an index. The frame before it must be dead. */    \
    OP(S_ADD, "ss", 's', LIR_COMMUTES)                                                                                 \
    OP(S_SUB, "ss", 's', 0)                                                                                            \
    OP(S_MUL, "ss", 's', LIR_COMMUTES)                                                                                 \
    OP(S_AND, "ss", 's', LIR_COMMUTES)                                                                                 \
    OP(S_OR, "ss", 's', LIR_COMMUTES)                                                                                  \
    OP(S_XOR, "ss", 's', LIR_COMMUTES)                                                                                 \
    OP(S_SHL, "ss", 's', 0) /* Scalar shift counts wrap. */                                                            \
    OP(S_SHR, "ss", 's', 0)                                                                                            \
    OP(S_SAR, "ss", 's', 0)                                                                                            \
    OP(S_SELECT, "ssss", 's', 0) /* Compares the first two, as a branch does. Moves all 64 bits. */                    \
    OP(S_EXTEND, "s", 's', 0)    /* From 32 bits, with the sign. */                                                    \
    OP(S_PAIR, "ss", 's', 0)     /* Two constants: the low and the high word. */                                       \
    OP(S_LOAD, "sS", 's', 0)                                                                                           \
    OP(S_STORE, "sSs", ' ', LIR_EFFECT)                                                                                \
    OP(EXTRACT, "v", 's', 0)   /* The lane that the immediate names. */                                                \
    OP(SIGN_BITS, "v", 's', 0) /* Bit n is the highest bit of lane n. */                                               \
    OP(BROADCAST, "s", 'v', 0)                                                                                         \
    OP(BROADCAST_LANE, "v", 'v', 0)                                                                                    \
    OP(SHUFFLE, "vv", 'v', 0) /* The lanes of the second source that the first names, modulo eight. */                 \
    OP(QUAD_SWIZZLE, "v", 'v', 0)                                                                                      \
    OP(PERMUTE_BYTES, "v", 'v', 0)                                                                                     \
    OP(LANE_INDEX, "", 'v', 0)                                                                                         \
    OP(LANE_BIT, "v", 'v', 0) /* Whether bit n of lane n is set. */                                                    \
    OP(FADD, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(FSUB, "vv", 'v', 0)                                                                                             \
    OP(FMUL, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(FDIV, "vv", 'v', 0)                                                                                             \
    OP(FMIN, "vv", 'v', 0)                                                                                             \
    OP(FMAX, "vv", 'v', 0)                                                                                             \
    OP(FFMA, "vvv", 'v', LIR_COMMUTES) /* The immediate holds lir_negation flags. */                                   \
    OP(FSQRT, "v", 'v', 0)                                                                                             \
    OP(FROUND, "v", 'v', 0) /* The immediate is a lir_rounding. */                                                     \
    OP(FLT, "vv", 'v', 0)                                                                                              \
    OP(FGE, "vv", 'v', 0)                                                                                              \
    OP(FEQ, "vv", 'v', LIR_COMMUTES)                                                                                   \
    OP(FNE, "vv", 'v', LIR_COMMUTES)                                                                                   \
    OP(F2I, "v", 'v', 0)                                                                                               \
    OP(F2I_ROUND, "v", 'v', 0)                                                                                         \
    OP(I2F, "v", 'v', 0)                                                                                               \
    OP(FLOAT_TO_HALF, "v", 'v', 0)                                                                                     \
    OP(HALF_TO_FLOAT, "v", 'v', 0) /* The upper half of each lane must be zero. */                                     \
    OP(INTERLEAVE, "vv", 'v', 0)   /* Joins halves: of each quad, lanes 0 and 1, or with immediate 1 lanes 2 and 3. */ \
    OP(DEINTERLEAVE, "vv", 'v', 0) /* Undoes that: the low halves, or with immediate 1 the high ones. */               \
    OP(DADD, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(DSUB, "vv", 'v', 0)                                                                                             \
    OP(DMUL, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(DDIV, "vv", 'v', 0)                                                                                             \
    OP(DMIN, "vv", 'v', 0)                                                                                             \
    OP(DMAX, "vv", 'v', 0)                                                                                             \
    OP(DFMA, "vvv", 'v', LIR_COMMUTES)                                                                                 \
    OP(DSQRT, "v", 'v', 0)                                                                                             \
    OP(DROUND, "v", 'v', 0)                                                                                            \
    OP(DLT, "vv", 'v', 0)                                                                                              \
    OP(DGE, "vv", 'v', 0)                                                                                              \
    OP(DEQ, "vv", 'v', LIR_COMMUTES)                                                                                   \
    OP(DNE, "vv", 'v', LIR_COMMUTES)                                                                                   \
    OP(FLOAT_TO_DOUBLE, "v", 'v', 0) /* In these two, the floats are the low halves. */                                \
    OP(DOUBLE_TO_FLOAT, "v", 'v', 0)                                                                                   \
    OP(IADD, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(ISUB, "vv", 'v', 0)                                                                                             \
    OP(IMUL, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(IDIV, "vv", 'v', 0) /* Overflow and division by zero give the most negative integer. */                         \
    OP(IABS, "v", 'v', 0)                                                                                              \
    OP(IMIN, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(IMAX, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(UMIN, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(UMAX, "vv", 'v', LIR_COMMUTES)                                                                                  \
    OP(SHL, "vv", 'v', 0) /* Vector shift counts must be below 32. */                                                  \
    OP(SHR, "vv", 'v', 0)                                                                                              \
    OP(SAR, "vv", 'v', 0)                                                                                              \
    OP(IEQ, "vv", 'v', LIR_COMMUTES)                                                                                   \
    OP(IGT, "vv", 'v', 0)                                                                                              \
    OP(AND, "vv", 'v', LIR_COMMUTES)                                                                                   \
    OP(AND_NOT, "vv", 'v', 0) /* The first source is the inverted one. */                                              \
    OP(OR, "vv", 'v', LIR_COMMUTES)                                                                                    \
    OP(XOR, "vv", 'v', LIR_COMMUTES)                                                                                   \
    OP(SELECT, "vvv", 'v', 0)                                                                                          \
    OP(IADD_2X16, "vv", 'v', LIR_COMMUTES)                                                                             \
    OP(ISUB_2X16, "vv", 'v', 0)                                                                                        \
    OP(IMUL_2X16, "vv", 'v', LIR_COMMUTES)                                                                             \
    OP(UMUL_HIGH_2X16, "vv", 'v', LIR_COMMUTES)                                                                        \
    OP(IMUL_ROUND_2X16, "vv", 'v', LIR_COMMUTES)                                                                       \
    OP(UADD_SAT_4X8, "vv", 'v', LIR_COMMUTES)                                                                          \
    OP(USUB_SAT_4X8, "vv", 'v', 0)                                                                                     \
    OP(LOAD_BROADCAST, "sS", 'v', 0)                                                                                   \
    OP(LOAD_LANES, "sS", 'v', 0)                                                                                       \
    OP(LOAD_FRAME, "s", 'v', 0) /* That memory stays as it is while the result is live, so any use may read it. */     \
    OP(STORE_LANES, "sSv", ' ', LIR_EFFECT)                                                                            \
    OP(LOAD_QUADS, "sSS", 'v', 0)                                                                                      \
    OP(STORE_QUADS, "sSSv", ' ', LIR_EFFECT)                                                                           \
    OP(GATHER, "sv", 'v', 0)             /* One element of 1 or 2 bytes, or up to four of 4 bytes. */                  \
    OP(SCATTER, "svV*", ' ', LIR_EFFECT) /* Likewise, under a mask. Lanes store in the order 0, 4, 1, 5... */

typedef enum lir_op {
#define LIR_ENUMERATOR(name, sources, result, flags) LIR_##name,
    LIR_OPS(LIR_ENUMERATOR)
#undef LIR_ENUMERATOR
    LIR_OP_COUNT
} lir_op;

typedef struct lir_op_info {
    const char *name;
    const char *sources;
    /* Where that is fixed. */
    uint8_t source_count;
    char result;
    uint8_t flags;
} lir_op_info;

extern const lir_op_info lir_ops[LIR_OP_COUNT];

/* Flipping the lowest bit negates a condition. */
typedef enum lir_condition {
    LIR_EQUAL,
    LIR_NOT_EQUAL,
    LIR_LESS,
    LIR_NOT_LESS,
    LIR_BELOW,
    LIR_NOT_BELOW,
} lir_condition;

typedef enum lir_rounding {
    LIR_ROUND_EVEN,
    LIR_ROUND_DOWN,
    LIR_ROUND_UP,
    LIR_ROUND_TO_ZERO,
} lir_rounding;

typedef enum lir_negation {
    LIR_NEGATE_ADDEND = BIT(0),
    LIR_NEGATE_PRODUCT = BIT(1),
} lir_negation;

typedef struct lir_instr {
    uint8_t op; /* lir_op */
    /* Bytes of a scalar operation, or of an element in memory. */
    uint8_t size;
    uint8_t condition; /* lir_condition */
    /* Of the first result. */
    bool is_vector : 1;
    /* Of a jump or a branch: other ways to its label matter more. */
    bool is_unlikely : 1;
    /* Of a jump backwards: its loop soon ends in any case, so it need not poll the cancel flag. */
    bool is_bounded : 1;
    uint16_t source_count;
    uint16_t result_count;
    uint32_t first_source;
    int32_t immediate;
} lir_instr;

typedef struct lir_function {
    arena *pool;
    /* Entry 0 is unused. */
    ARRAY_OF(lir_instr) instrs;
    ARRAY_OF(lir_ref) sources;
    /* The bytes of the workspace that the code names itself, from the workspace's own address. */
    uint32_t workspace_size;
    uint32_t suspend_count;
    bool has_frames;
} lir_function;

/* The pointers are valid until the function grows. */
static inline lir_instr *lir_at(const lir_function *function, lir_ref ref)
{
    return &function->instrs.items[ref];
}

static inline lir_ref *lir_sources(const lir_function *function, const lir_instr *instr)
{
    return &function->sources.items[instr->first_source];
}

/* Whether nothing happens at the instruction's position. */
static inline bool lir_is_inert(const lir_instr *instr)
{
    return instr->op == LIR_NOP || instr->op == LIR_RESULT || instr->op == LIR_CONSTANT;
}

/* Whether its value is in memory from the start, so that losing its register never costs a store. */
static inline bool lir_has_own_home(const lir_instr *instr)
{
    return instr->op == LIR_CONSTANT || instr->op == LIR_LOAD_FRAME;
}

static inline bool lir_is_label(const lir_instr *instr)
{
    return instr->op == LIR_LABEL || instr->op == LIR_LOOP;
}

static inline bool lir_is_edge(const lir_instr *instr)
{
    return instr->op == LIR_JUMP || instr->op == LIR_BRANCH;
}

/* Where the arguments of a jump or a branch start among its sources. */
static inline unsigned lir_first_argument(const lir_instr *edge)
{
    return edge->op == LIR_BRANCH ? LIR_BRANCH_OPERANDS : 0;
}

static inline unsigned lir_scatter_lane(unsigned turn)
{
    return turn / 2 + turn % 2 * (LIR_LANES / 2);
}

void lir_init(lir_function *function, arena *pool, uint32_t expected_instrs);

/* Appends the instruction, with `source_count` sources, and entries for its further results. */
lir_ref lir_append(lir_function *function, lir_instr instr, const lir_ref *sources);

/* Gives a jump or a branch that has no arguments yet its label and its arguments. */
void lir_connect(lir_function *function, lir_ref edge, lir_ref label, const lir_ref *arguments);

/* Returns NULL, or what is wrong. */
const char *lir_validate(const lir_function *function);
void lir_print(const lir_function *function, text_buffer *text);
