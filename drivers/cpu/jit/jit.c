/* The pipeline. docs/jit.md explains each phase. */
#include "drivers/cpu/jit/jit.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/nir/nir_passes.h"
#include "drivers/cpu/jit/code_memory.h"
#include "drivers/cpu/jit/divergence.h"
#include "drivers/cpu/jit/fission/fission.h"
#include "drivers/cpu/jit/interpret.h"
#include "drivers/cpu/jit/lower/lower.h"
#include "drivers/cpu/jit/sink.h"
#include "drivers/cpu/jit/x86/x86.h"
#include "util/settings.h"

_Static_assert(JIT_LANES == LIR_LANES && JIT_WORKSPACE_ALIGNMENT == LIR_VECTOR_SIZE, "a kernel's lanes are LIR's");

typedef struct compiled_kernel {
    jit_kernel base;
    /* One of these is set. */
    code_memory memory;
    interpreted_code *interpreted;
} compiled_kernel;

static bool is_cpu_targeted;
static bool has_fast_gathers;
/* Set once the host has refused executable memory. */
static atomic_bool is_execution_refused;

static void detect_cpu(void)
{
    is_cpu_targeted = x86_is_supported() && !debug_enabled(DEBUG_INTERP);
    has_fast_gathers = x86_has_fast_gathers();
}

static bool can_run_machine_code(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, detect_cpu);
    return is_cpu_targeted && !is_execution_refused;
}

const char *jit_target_name(void)
{
    return can_run_machine_code() ? X86_TARGET_NAME : "interpreter";
}

static void check_and_print(const lir_function *function, const char *name)
{
    if (debug_enabled(DEBUG_LIR)) {
        text_buffer text = {.pool = function->pool};
        text_printf(&text, "kernel %s\n", name);
        lir_print(function, &text);
        fputs(text_string(&text), stderr);
    }
#ifndef NDEBUG
    const char *problem = lir_validate(function);
    if (problem)
        arena_fail(problem);
#endif
}

static bool load_machine_code(compiled_kernel *kernel, const machine_code *code, const char *name)
{
    code_memory_status status = code_memory_create(&kernel->memory, code);
    if (status == CODE_MEMORY_REFUSED)
        is_execution_refused = true;
    if (status != CODE_MEMORY_READY)
        return false;

    if (debug_enabled(DEBUG_PERF))
        code_memory_announce(&kernel->memory, name);
    kernel->base.entry = (jit_entry *)kernel->memory.entry;
    kernel->base.workspace_size = code->workspace_size - offsetof(jit_workspace, memory);
    return true;
}

static void interpret(const jit_kernel *kernel, jit_workspace *workspace, const void *first, const void *second,
                      const void *third)
{
    interpreter_run(((const compiled_kernel *)kernel)->interpreted, workspace, first, second, third);
}

static bool load_into_interpreter(compiled_kernel *kernel, const lir_function *function)
{
    kernel->interpreted = interpreter_load(function);
    if (!kernel->interpreted)
        return false;
    kernel->base.entry = interpret;
    kernel->base.workspace_size = interpreter_workspace_size(kernel->interpreted) - offsetof(jit_workspace, memory);
    return true;
}

jit_kernel *jit_compile(nir_shader *shader, const jit_options *options)
{
    const char *name = options->name ? options->name : "kernel";
    nir_lower_transcendentals(shader);
    nir_lower_bit_operations(shader);
    nir_lower_exponents(shader);
    uint32_t instr_count = sink_to_first_use(shader);
    const uint8_t *spreads = find_divergence(shader);
    if (options->has_independent_rounds && cut_into_slices(shader, spreads, options->most_inner_rounds)) {
        spreads = find_divergence(shader);
        instr_count *= 2;
    }

    lir_function function;
    lir_init(&function, shader->pool, instr_count + instr_count / 2 + 32);
    lower_to_lir(shader, spreads, &function);
    lir_liveness liveness = lir_find_liveness(&function);
    check_and_print(&function, name);

    machine_code code = {0};
    if (!options->interpret && can_run_machine_code()) {
        bool gathers_natively = has_fast_gathers != options->uses_slower_gathers;
        code = x86_generate(&function, &liveness, options->register_limit, gathers_natively);
    }

    /* Nothing from here on allocates from the arena, so a failure cannot leak the kernel. */
    compiled_kernel *kernel = calloc(1, sizeof(*kernel));
    if (kernel &&
        ((code.instructions && load_machine_code(kernel, &code, name)) || load_into_interpreter(kernel, &function)))
        return &kernel->base;
    free(kernel);
    arena_fail(ARENA_OUT_OF_MEMORY);
}

void jit_kernel_destroy(jit_kernel *kernel)
{
    compiled_kernel *compiled = (compiled_kernel *)kernel;
    if (compiled && compiled->memory.pages)
        code_memory_destroy(&compiled->memory);
    if (compiled)
        free(compiled->interpreted);
    free(compiled);
}
