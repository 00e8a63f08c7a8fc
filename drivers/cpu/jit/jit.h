/*
 * Compiles a kernel: NIR that runs eight lanes at once, on raw memory (see opcode_table_kernel.py).
 *
 * A kernel has one function and no variables. Beside the kernel opcodes it may use constants, arithmetic, `if`, loops,
 * derivatives, subgroup opcodes, scratch and control_barrier. Values are 1, 16 or 32 bits wide, addresses aside. The
 * result is machine code where Eka targets the CPU and the host allows executable memory; elsewhere it is interpreted,
 * and gives the same bits.
 *
 * Any thread may compile, and any number may run one kernel at once, under Eka's floating-point mode.
 */
#pragma once

#include <stdatomic.h>

#include "compiler/nir/nir.h"

#define JIT_LANES 8
#define QUAD_LANES 4
#define JIT_WORKSPACE_ALIGNMENT 32

typedef struct jit_options {
    /* For debugging output. */
    const char *name;
    bool interpret;
    /*
     * Lets the rounds of the kernel's outer loop overlap. Its stores, and its loads of memory that changes, all keep
     * their order. A call keeps its order among the effects of its round, and among its own repeats, but may come
     * before the other effects of earlier rounds. The loop must hold no barrier.
     */
    bool has_independent_rounds;
    /* If not 0, those rounds belong to a loop within the outer one, which never has more than this many at a time. */
    unsigned most_inner_rounds;
    /* For tests, to force spilling: use only this many registers of each class. 0 uses all. */
    unsigned register_limit;
    /* For tests: takes the kind of gather that is slower on this CPU, so that every CPU checks both. */
    bool uses_slower_gathers;
} jit_options;

/* What one running kernel may use. Kernels keep spills and scratch here, so they need little stack. */
typedef struct jit_workspace {
    /* Once this is set, the kernel returns at the next back edge of any loop. */
    _Alignas(JIT_WORKSPACE_ALIGNMENT) atomic_uint cancel;
    /*
     * Starts as 0. A kernel that reaches a control_barrier sets it and returns, and goes on from there when it is next
     * run with this workspace and the same arguments. It is 0 again once the kernel has ended.
     */
    uint32_t resume_point;
    /* As many bytes as the kernel's workspace_size. */
    _Alignas(JIT_WORKSPACE_ALIGNMENT) uint8_t memory[];
} jit_workspace;

typedef struct jit_kernel jit_kernel;

/* The last three are kernel_argument 0, 1 and 2. */
typedef void jit_entry(const jit_kernel *kernel, jit_workspace *workspace, const void *first, const void *second,
                       const void *third);

struct jit_kernel {
    jit_entry *entry;
    size_t workspace_size;
};

/* Runs under arena_guard(), in the shader's arena, and changes the shader. The result does not need that arena. */
jit_kernel *jit_compile(nir_shader *shader, const jit_options *options);
void jit_kernel_destroy(jit_kernel *kernel);

/* What kernels run on in this process: "x86-64 AVX2" or "interpreter". */
const char *jit_target_name(void);

static inline void jit_run(const jit_kernel *kernel, jit_workspace *workspace, const void *first, const void *second,
                           const void *third)
{
    kernel->entry(kernel, workspace, first, second, third);
}
