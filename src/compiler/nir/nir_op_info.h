/* What the opcode tables say about each opcode, and the one meaning of arithmetic. */
#pragma once

#include "compiler/nir/nir_opcodes.h"
#include "util/macros.h"

/* The sources that a row may name, and the constants. */
#define NIR_MAX_FIXED_SOURCES 4
#define NIR_MAX_IMMEDIATES 4

typedef enum nir_operand_kind {
    NIR_OPERAND_ANY,
    NIR_OPERAND_BOOL,
    NIR_OPERAND_SIGNED,
    NIR_OPERAND_UNSIGNED,
    NIR_OPERAND_FLOAT,
} nir_operand_kind;

typedef struct nir_operand {
    uint8_t kind; /* nir_operand_kind */
    /* 0 for the size that the operands share, or for a result with its own. */
    uint8_t bits;
} nir_operand;

typedef struct nir_op_info {
    const char *name;
    /* These count what the row names, without its "...". */
    uint8_t source_count;
    uint8_t result_count;
    uint8_t immediate_count;
    /* A source that has the shared size, if any has. */
    uint8_t sizing_source;
    nir_operand sources[NIR_MAX_FIXED_SOURCES];
    nir_operand result;
    bool has_more_sources;
    bool has_many_results;
    bool result_has_own_size;
    /* nir_fold() can evaluate it. */
    bool is_alu;
    /* The first two sources may change places. */
    bool is_commutative;
    /* Equal sources give equal results. See also nir_instr_is_pure(). */
    bool is_pure;
    /* It may go if nothing reads its results. */
    bool is_removable;
    /* It reads other lanes, so it never moves into or out of control flow. */
    bool is_convergent;
    bool is_jump;
    /* Its `io` names an input or an output of a linked shader. */
    bool reaches_varying;
    /* Its first source is a storage buffer's index, or NIR_SHARED_MEMORY. */
    bool reaches_storage;
    /* It has an `is_fixed` immediate, and which one that is. */
    bool can_be_fixed;
    uint8_t fixed_immediate;
    const char *immediates[NIR_MAX_IMMEDIATES];
} nir_op_info;

extern const nir_op_info nir_op_infos[NIR_OP_COUNT];

/*
 * Evaluates an arithmetic opcode, under Eka's floating-point mode. Sources and result are zero-extended bits.
 * `bits` is the size of the opcode's sizing_source.
 */
uint64_t nir_fold(nir_op op, const uint64_t *sources, unsigned bits, unsigned result_bits);

/* Between numbers and the bits of a float of 16, 32 or 64 bits. */
uint64_t nir_float_to_bits(double value, unsigned bits);
double nir_bits_to_float(uint64_t value, unsigned bits);

static inline int64_t nir_sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}
