/* A loop that is cut into slices must give the bits of the whole one, and keep its stores in order. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "tests/drivers/cpu/jit/random_kernel.h"
#include "util/float_mode.h"

#define SEED_COUNT 300
#define MOST_INNER_ROUNDS 7
#define ROW_BYTES (JIT_LANES * sizeof(uint32_t))

typedef struct loop_shape {
    uint32_t seed;
    unsigned rounds;
    bool is_nested;
} loop_shape;

typedef struct outcome {
    uint32_t rows[RANDOM_ROUND_RESULTS][JIT_LANES];
    size_t workspace_size;
} outcome;

static nir_instr *begin_count(nir_builder *b)
{
    nir_value *zero = nir_imm_int(b, 0);
    return nir_push_loop(b, &zero, 1);
}

static void end_count(nir_builder *b, nir_instr *loop, nir_value *end)
{
    nir_value *next = nir_iadd(b, loop->parameters, nir_imm_int(b, 1));
    nir_break_if(b, nir_ige(b, next, end), NULL, 0);
    nir_continue(b, &next, 1);
    nir_pop_loop(b, loop);
}

/* Each round hashes its results into the output, so a round that is lost, repeated or out of turn shows. */
static void build_loop(nir_builder *b, const void *data)
{
    const loop_shape *shape = data;
    nir_value *output = output_address(b);
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *rounds = nir_imm_int(b, shape->rounds);
    nir_instr *outer = begin_count(b);
    nir_value *scrambled = nir_imul(b, outer->parameters, nir_imm_int(b, 5));
    nir_value *inner_rounds = nir_iand(b, scrambled, nir_imm_int(b, MOST_INNER_ROUNDS));
    nir_instr *loop = shape->is_nested ? begin_count(b) : outer;

    nir_value *results[RANDOM_ROUND_RESULTS];
    build_random_round(b, shape->seed, (nir_value *[]){loop->parameters, scrambled}, results);
    for (unsigned i = 0; i < RANDOM_ROUND_RESULTS; i++) {
        nir_value *old = nir_load_lanes(b, output, zero, i * ROW_BYTES, sizeof(uint32_t), false);
        nir_value *hash = nir_iadd(b, nir_imul(b, old, nir_imm_int(b, 31)), results[i]);
        nir_store_lanes(b, output, zero, hash, i * ROW_BYTES, sizeof(uint32_t));
    }
    if (shape->is_nested)
        end_count(b, loop, inner_rounds);
    end_count(b, outer, rounds);
}

static outcome run_loop(const loop_shape *shape, run_mode mode, bool may_cut)
{
    jit_options options = {.has_independent_rounds = may_cut,
                           .most_inner_rounds = shape->is_nested ? MOST_INNER_ROUNDS : 0};
    jit_kernel *kernel = compile_kernel_with(build_loop, shape, mode, options);
    jit_workspace *workspace = create_workspace(kernel);
    uint32_t input[RANDOM_INPUT_WORDS];
    fill_random_input(shape->seed, input);
    outcome result = {.workspace_size = kernel->workspace_size};

    float_mode saved = float_mode_enter();
    jit_run(kernel, workspace, input, result.rows, NULL);
    float_mode_leave(saved);
    free(workspace);
    jit_kernel_destroy(kernel);
    return result;
}

static void check_loops(bool is_nested)
{
    unsigned cut_count = 0;
    for (uint32_t seed = 0; seed < SEED_COUNT; seed++) {
        loop_shape shape = {.seed = seed, .rounds = 1 + seed % 37, .is_nested = is_nested};
        outcome whole = run_loop(&shape, RUN_COMPILED, false);
        for (run_mode mode = 0; mode < RUN_MODE_COUNT; mode++) {
            outcome cut = run_loop(&shape, mode, true);
            if (memcmp(cut.rows, whole.rows, sizeof(cut.rows)) != 0)
                fail_msg("seed %u, %s: the results differ", seed, run_mode_names[mode]);
            cut_count += mode == RUN_COMPILED && cut.workspace_size != whole.workspace_size;
        }
    }
    assert_in_range(cut_count, SEED_COUNT / 2, SEED_COUNT);
}

static void slices_of_one_loop_keep_its_results(UNUSED void **state)
{
    check_loops(false);
}

static void slices_of_an_inner_loop_keep_its_results(UNUSED void **state)
{
    check_loops(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_of_one_loop_keep_its_results),
        cmocka_unit_test(slices_of_an_inner_loop_keep_its_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
