/* Every step from a front end's NIR to a driver's must leave what a program computes as it was. */
#include "random_program.h"

#define PROGRAM_COUNT 400
#define INPUT_SETS 4

static void assert_same_results(arena *pool, const nir_shader *original, const nir_shader *changed, uint64_t seed)
{
    const char *fault = nir_validate(changed);
    if (fault)
        fail_msg("seed %u: %s\n%s", (unsigned)seed, fault, print_shader(pool, changed));
    uint64_t random = seed;
    for (unsigned set = 0; set < INPUT_SETS; set++) {
        uint32_t inputs[RUN_INPUTS];
        for (unsigned i = 0; i < RUN_INPUTS; i++)
            inputs[i] = next_random(&random, set ? 12 : UINT32_MAX) - 4;
        run_result expected = run_shader(original, inputs);
        run_result actual = run_shader(changed, inputs);
        if (expected.discarded != actual.discarded ||
            memcmp(expected.outputs, actual.outputs, sizeof(actual.outputs)) != 0)
            fail_msg("seed %u gives other results after\n%s", (unsigned)seed, print_shader(pool, changed));
    }
}

static void check_pipeline(shader_pass *const *passes)
{
    for (uint64_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        arena pool = {0};
        const nir_shader *original = random_program(&pool, seed, false);
        nir_shader *shader = nir_shader_clone(&pool, original);
        for (shader_pass *const *pass = passes; *pass; pass++) {
            (*pass)(shader);
            assert_same_results(&pool, original, shader, seed);
        }
        arena_release(&pool);
    }
}

static void the_linkers_order_keeps_results(UNUSED arena *pool)
{
    check_pipeline(
        (shader_pass *[]){nir_inline_functions, nir_optimize, nir_lower_locals_to_scratch, nir_clean_up, NULL});
}

static void optimizing_before_inlining_keeps_results(UNUSED arena *pool)
{
    check_pipeline((shader_pass *[]){nir_optimize, nir_inline_functions, nir_lower_locals_to_ssa, nir_clean_up,
                                     nir_optimize, NULL});
}

static void scratch_alone_keeps_results(UNUSED arena *pool)
{
    check_pipeline((shader_pass *[]){nir_inline_functions, nir_lower_locals_to_scratch, nir_optimize, NULL});
}

static void text_reads_back_the_same(arena *pool)
{
    for (uint64_t seed = 0; seed < PROGRAM_COUNT / 10; seed++) {
        nir_shader *shader = random_program(pool, seed, false);
        if (seed % 2)
            nir_optimize(shader);
        const char *text = print_shader(pool, shader);
        const nir_shader *parsed = nir_parse(pool, text);
        assert_string_equal(print_shader(pool, parsed), text);
        assert_same_results(pool, shader, parsed, seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(the_linkers_order_keeps_results),
        GUARDED_TEST(optimizing_before_inlining_keeps_results),
        GUARDED_TEST(scratch_alone_keeps_results),
        GUARDED_TEST(text_reads_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
