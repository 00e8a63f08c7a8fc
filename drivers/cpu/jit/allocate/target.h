/*
 * What the register allocator asks of a CPU.
 *
 * The allocator walks the function once, and has the target emit each instruction as soon as its operands have places.
 */
#pragma once

#include "drivers/cpu/jit/lir/lir.h"

/* Registers below this number are scalar, and the rest are vectors. */
#define FIRST_VECTOR_REGISTER 32
#define REGISTER_COUNT 64
#define MAX_TEMPORARIES 3

typedef uint64_t register_set;

typedef enum location_kind {
    LOCATION_NONE,
    LOCATION_REGISTER,
    /* LIR_VECTOR_SIZE aligned bytes of the workspace. */
    LOCATION_SLOT,
    LOCATION_CONSTANT,
    /* A vector of the current frame. Like a constant, it is only ever read. */
    LOCATION_FRAME,
} location_kind;

typedef struct location {
    uint8_t kind; /* location_kind */
    bool is_vector;
    /* The register, the slot, the constant's bits, or the offset in the frame. */
    uint32_t number;
} location;

/* How a target wants an instruction's operands. */
typedef struct operand_rules {
    /* A bit for each source that may stay in a slot, or stay a constant. */
    uint8_t foldable;
    /* Whether all of those may at once, and not only one. */
    bool folds_all;
    /* Results are written before all sources are read, so they need registers of their own. */
    bool writes_early;
    /* Vector registers to work in, apart from all sources and results. */
    uint8_t temporaries;
} operand_rules;

typedef struct placed_instr {
    const lir_instr *instr;
    location sources[LIR_MAX_SOURCES];
    uint8_t results[LIR_MAX_RESULTS];
    uint8_t temporaries[MAX_TEMPORARIES];
} placed_instr;

typedef struct jit_target jit_target;

/* A target's code generator for one function, which begins with this. Labels are the target's own, and never 0. */
struct jit_target {
    register_set allocatable;
    /* Where the arguments stay. Calls preserve these, and may change all other registers. */
    uint8_t argument_registers[LIR_ARGUMENT_COUNT];
    /* Holds the frame, in a function that has frames. Calls preserve it too. */
    uint8_t frame_register;

    operand_rules (*rules)(const lir_instr *instr);
    /* Anything but labels, jumps and branches. */
    void (*emit)(jit_target *target, const placed_instr *placed);
    /* A vector is moved to or from a register. */
    void (*move)(jit_target *target, location to, location from);
    uint32_t (*new_label)(jit_target *target);
    void (*bind)(jit_target *target, uint32_t label, bool is_loop);
    /* A jump that polls returns instead, if the cancel flag is set. */
    void (*jump)(jit_target *target, uint32_t label, bool polls);
    void (*branch)(jit_target *target, const placed_instr *placed, uint32_t label);
};

/* What a target makes of a function. */
typedef struct machine_code {
    /* Constants, which the instructions expect just before themselves. A multiple of LIR_VECTOR_SIZE. */
    const void *data;
    size_t data_size;
    const void *instructions;
    size_t instructions_size;
    /* From the workspace's own address. */
    size_t workspace_size;
} machine_code;
