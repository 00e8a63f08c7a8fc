/* Instruction selection for x86-64: what each LIR opcode becomes, once its operands have places. */
#pragma once

#include "drivers/cpu/jit/allocate/target.h"
#include "drivers/cpu/jit/jit.h"
#include "drivers/cpu/jit/x86/encode.h"

/* Never allocated, so any instruction may use it in passing. */
#define SCRATCH RAX
#define WORKSPACE RSI
#define FRAME RBX

/* Vectors of the workspace through which an instruction may take another vector apart. */
enum {
    STAGED_OFFSETS,
    STAGED_MASK,
    STAGED_COUNT
};

typedef struct x86_generator {
    jit_target target;
    x86_assembler as;
    const lir_function *function;
    bool gathers_natively;
    int32_t staging_offset;
    int32_t slots_offset;
    uint32_t exit_label;
    /* By the immediate of a suspend. */
    uint32_t *resume_labels;
} x86_generator;

typedef struct x86_form x86_form;

struct x86_form {
    void (*emit)(x86_generator *g, const placed_instr *placed, const x86_form *form);
    operand_rules rules;
    /* For an `emit` that serves several opcodes. */
    x86_opcode opcode;
    uint8_t detail;
};

/* Each table is indexed by LIR opcode, and has rows for one group of them. */
extern const x86_form x86_scalar_forms[LIR_OP_COUNT];
extern const x86_form x86_vector_forms[LIR_OP_COUNT];
extern const x86_form x86_memory_forms[LIR_OP_COUNT];

static inline unsigned hardware_register(unsigned reg)
{
    return reg % FIRST_VECTOR_REGISTER;
}

static inline unsigned source_register(const placed_instr *placed, unsigned index)
{
    return hardware_register(placed->sources[index].number);
}

static inline unsigned result_register(const placed_instr *placed, unsigned index)
{
    return hardware_register(placed->results[index]);
}

static inline unsigned temporary_register(const placed_instr *placed, unsigned index)
{
    return hardware_register(placed->temporaries[index]);
}

/* Any location but a scalar constant. */
static inline x86_operand operand_at(x86_generator *g, location where)
{
    if (where.kind == LOCATION_REGISTER)
        return x86_reg(hardware_register(where.number));
    if (where.kind == LOCATION_SLOT)
        return x86_memory(WORKSPACE, X86_NO_REGISTER, g->slots_offset + (int32_t)where.number * LIR_VECTOR_SIZE);
    if (where.kind == LOCATION_FRAME)
        return x86_memory(FRAME, X86_NO_REGISTER, (int32_t)where.number);
    return x86_splat(&g->as, where.number);
}

static inline x86_operand resume_point_operand(void)
{
    return x86_memory(WORKSPACE, X86_NO_REGISTER, offsetof(jit_workspace, resume_point));
}

void x86_load_scalar(x86_generator *g, unsigned reg, location from);
/* Compares the first two sources. Returns the condition that holds if the instruction's does. */
x86_condition x86_compare(x86_generator *g, const placed_instr *placed);
