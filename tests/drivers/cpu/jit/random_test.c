/* Machine code, with and without spilling, and the interpreter must all give the bits of NIR's one-lane evaluator. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "compiler/nir/nir_evaluate.h"
#include "drivers/cpu/jit/split/split.h"
#include "tests/drivers/cpu/jit/random_kernel.h"
#include "util/float_mode.h"

#define STEP_LIMIT 100000000

/* `random_test FIRST COUNT` tries other seeds. */
static uint32_t first_seed = 0;
static uint32_t seed_count = 1500;

typedef struct prediction {
    arena pool;
    uint32_t seed;
    unsigned lane;
    uint32_t input[RANDOM_INPUT_WORDS];
    uint32_t output[JIT_LANES][RANDOM_RECORD_WORDS];
} prediction;

static char *element_address(const nir_instr *instr, const uint64_t *sources, size_t element)
{
    char *base = (char *)(uintptr_t)sources[0];
    return base + (int32_t)sources[1] + (int32_t)instr->immediates[0] + element * instr->immediates[1];
}

static void evaluate_kernel_opcode(void *data, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    prediction *p = data;
    uint32_t values[2];
    switch (instr->op) {
    case NIR_OP_KERNEL_ARGUMENT:
        results[0] = instr->immediates[0] ? (uintptr_t)p->output : (uintptr_t)p->input;
        break;
    case NIR_OP_LANE_INDEX:
        results[0] = p->lane;
        break;
    case NIR_OP_LANE_BIT:
        results[0] = sources[0] >> p->lane & 1;
        break;
    case NIR_OP_ADDRESS_ADD:
        results[0] = sources[0] + (uint64_t)(int32_t)sources[1];
        break;
    case NIR_OP_LOAD_LANES:
        memcpy(results, element_address(instr, sources, p->lane), instr->immediates[1]);
        break;
    case NIR_OP_LOAD_MEMORY:
        for (uint32_t i = 0; i < instr->result_count; i++)
            memcpy(&results[i], element_address(instr, sources, i), instr->immediates[1]);
        break;
    case NIR_OP_STORE_MEMORY:
        for (uint32_t i = 2; i < instr->source_count; i++)
            memcpy(element_address(instr, sources, i - 2), &sources[i], instr->immediates[1]);
        break;
    case NIR_OP_CONTROL_BARRIER:
        break;
    case NIR_OP_CALL_ROUTINE:
        values[0] = sources[2];
        values[1] = sources[3];
        random_routine_lane(&values[0], &values[1]);
        results[0] = values[0];
        results[1] = values[1];
        break;
    default:
        arena_fail(nir_op_infos[instr->op].name);
    }
}

static void predict(void *data)
{
    prediction *p = data;
    nir_builder b = nir_builder_new_shader(&p->pool, STAGE_FRAGMENT);
    build_random_kernel(&b, &p->seed);
    nir_end_function(&b);
    for (p->lane = 0; p->lane < JIT_LANES; p->lane++) {
        if (!nir_evaluate(&p->pool, b.shader, evaluate_kernel_opcode, p, STEP_LIMIT))
            arena_fail("the kernel does not end");
    }
}

static void build_for_the_jit(nir_builder *b, const void *seed)
{
    build_random_kernel(b, seed);
    if (random_kernel_has_wide_values(*(const uint32_t *)seed))
        split_wide_values(b->shader);
}

static void check_mode(const prediction *p, run_mode mode)
{
    uint32_t output[JIT_LANES][RANDOM_RECORD_WORDS] = {0};
    run_kernel(build_for_the_jit, &p->seed, mode, p->input, output);
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        for (unsigned word = 0; word < RANDOM_RECORD_WORDS; word++) {
            if (output[lane][word] != p->output[lane][word])
                fail_msg("seed %u, %s: word %u of lane %u is %#x, not %#x", p->seed, run_mode_names[mode], word, lane,
                         output[lane][word], p->output[lane][word]);
        }
    }
}

static void random_kernels_give_the_evaluators_bits(UNUSED void **state)
{
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        prediction p = {.seed = seed};
        fill_random_input(seed, p.input);
        float_mode saved = float_mode_enter();
        const char *problem = arena_guard(predict, &p);
        float_mode_leave(saved);
        if (problem)
            fail_msg("seed %u: %s", seed, problem);
        arena_release(&p.pool);

        /* The interpreter goes first: if it fails too, the fault is in lowering. */
        check_mode(&p, RUN_INTERPRETED);
        check_mode(&p, RUN_COMPILED);
        check_mode(&p, RUN_WITH_FEW_REGISTERS);
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count == 3) {
        first_seed = strtoul(arguments[1], NULL, 10);
        seed_count = strtoul(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels_give_the_evaluators_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
