#include "compiler/nir/nir_abilities.h"

#include <math.h>

#include "random_program.h"

#define PROGRAM_COUNT 400

static const nir_abilities FLOATS_ONLY = {0};
static const nir_abilities FULL_WIDTH = {.native_integers = true};
static const nir_abilities HALF_ARITHMETIC = {.native_integers = true, .fp16 = true};
static const nir_abilities ALL_16_BITS = {
    .native_integers = true, .fp16 = true, .int16 = true, .fp16_derivatives = true};

static bool to_half_arithmetic(nir_shader *shader)
{
    return nir_lower_to_abilities(shader, &HALF_ARITHMETIC);
}

static bool to_all_16_bits(nir_shader *shader)
{
    return nir_lower_to_abilities(shader, &ALL_16_BITS);
}

static void integer_programs_give_the_same_as_floats(UNUSED arena *unused)
{
    for (uint64_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        arena pool = {0};
        const nir_shader *original = random_program(&pool, seed, true);
        nir_shader *lowered = nir_shader_clone(&pool, original);
        lowered->lacks_integers = true;
        nir_inline_functions(lowered);
        nir_optimize(lowered);
        nir_lower_locals_to_scratch(lowered);
        nir_clean_up(lowered);
        nir_lower_to_abilities(lowered, &FLOATS_ONLY);
        nir_fuse_multiply_add(lowered);
        assert_null(nir_validate(lowered));
        assert_null(nir_find_beyond_abilities(lowered, &FLOATS_ONLY));

        uint64_t random = seed;
        uint32_t integers[RUN_INPUTS];
        uint32_t floats[RUN_INPUTS];
        for (unsigned i = 0; i < RUN_INPUTS; i++) {
            int32_t input = seed % 2 ? (int)next_random(&random, 1000) - 500 : (int)next_random(&random, 12) - 4;
            integers[i] = input;
            floats[i] = float_to_bits((float)input);
        }
        run_result expected = run_shader(original, integers);
        run_result actual = run_shader(lowered, floats);
        assert_int_equal(actual.discarded, expected.discarded);
        for (unsigned slot = 0; slot < RUN_OUTPUTS; slot++) {
            if (actual.outputs[slot] != expected.outputs[slot])
                fail_msg("seed %u, slot %u\n%s", (unsigned)seed, slot, print_shader(&pool, lowered));
        }
        arena_release(&pool);
    }
}

static void conditions_and_addresses_are_made_on_the_spot(arena *pool)
{
    assert_pass_gives(pool, nir_lower_int_to_float,
                      "%less = ilt %a, 3\n %x = select %less, 4, 8\n %y = load_constant %x\n store_output %y",
                      "%less = flt.exact %a, 3.0\n %x = select %less, 4.0, 8.0\n %address = f2i.exact %x\n"
                      "%y = load_constant %address\n store_output %y");
}

static void denormals_and_nans_are_not_taken_for_integers(arena *pool)
{
    const char *format = "%%less = flt%s %%a, %%b\n %%x = select %%less, 0x6ce3ee, 0xffc00000\n store_output %%x\n"
                         "store_output 0x6ce3ee slot=1";
    assert_pass_gives(pool, nir_lower_int_to_float, arena_printf(pool, format, ""),
                      arena_printf(pool, format, ".exact"));
}

static void operations_on_bits_are_refused(arena *pool)
{
    const char *failure = failure_of(pool, nir_lower_int_to_float, "%x = iand %a, %b\n store_output %x");
    assert_non_null(strstr(failure, "an operation on bits, but the device has no integers"));
}

static void conversions_cancel_in_pairs(arena *pool)
{
    assert_pass_gives(pool, to_half_arithmetic,
                      "%x = fmul.mediump %a, %b\n %y = fadd.mediump %x, 1.0\n %z = fmul %y, %c\n store_output %z",
                      "%ha:16 = f2f.mediump %a\n %hb:16 = f2f.mediump %b\n %x = fmul.mediump %ha, %hb\n"
                      "%y = fadd.mediump %x, 1.0:16\n %wide = f2f.mediump %y\n %z = fmul %wide, %c\n store_output %z");
}

static void a_mediump_sum_overflows_only_in_16_bits(arena *pool)
{
    const char *text = "%x = fadd.mediump %a, %a\n store_output %x\n"
                       "%y = iadd.mediump %b, %b\n %z = i2f %y\n store_output %z slot=1";
    const uint32_t inputs[RUN_INPUTS] = {float_to_bits(40000), 20000};
    nir_shader *shader = parse_shader(pool, text);
    assert_false(nir_lower_to_abilities(shader, &FULL_WIDTH));
    assert_true(bits_to_float(run_shader(shader, inputs).outputs[0]) == 80000);
    assert_true(to_all_16_bits(shader));
    assert_true(bits_to_float(run_shader(shader, inputs).outputs[0]) == INFINITY);
    assert_true(bits_to_float(run_shader(shader, inputs).outputs[1]) == 40000 - 65536);
    assert_null(nir_find_beyond_abilities(shader, &ALL_16_BITS));
    assert_int_equal(nir_find_beyond_abilities(shader, &HALF_ARITHMETIC)->op, NIR_OP_I2I);
    assert_int_equal(nir_find_beyond_abilities(shader, &FULL_WIDTH)->op, NIR_OP_F2F);
}

static void integers_of_unknown_sign_stay_wide(arena *pool)
{
    assert_pass_keeps(pool, to_all_16_bits, "%x = iadd.mediump %a, %b\n store_output %x");
    assert_pass_keeps(pool, to_all_16_bits, "%x = imul.mediump %a, 48\n %y = load_constant %x\n store_output %y");
    assert_pass_keeps(pool, to_all_16_bits, "%x = load_constant 0\n %y = ine.mediump %x, 0\n discard_if %y");
}

static void derivatives_follow_their_own_ability(arena *pool)
{
    const char *text = "%x = ddx.mediump %a\n store_output %x";
    assert_pass_keeps(pool, to_half_arithmetic, text);
    const char *narrowed = "%h:16 = f2f.mediump %a\n %x = ddx.mediump %h\n %y = f2f.mediump %x\n store_output %y";
    assert_pass_gives(pool, to_all_16_bits, text, narrowed);
    assert_int_equal(nir_find_beyond_abilities(parse_shader(pool, narrowed), &HALF_ARITHMETIC)->op, NIR_OP_DDX);
}

static void texels_follow_the_samplers_precision(arena *pool)
{
    assert_pass_keeps(pool, to_half_arithmetic,
                      "%0, %1, %2, %3 = tex s: %a, t: %b dim=d2 result=float\n store_output %0");
    assert_pass_gives(pool, to_half_arithmetic,
                      "%0, %1, %2, %3 = tex.lowp s: %a, t: %b dim=d2 result=float\n store_output %0",
                      "%0, %1, %2, %3 = tex.lowp s: %a, t: %b dim=d2 result=float\n"
                      "%h:16 = f2f.lowp %0\n %w = f2f.lowp %h\n store_output %w");
}

static void the_check_finds_integers_and_stored_booleans(arena *pool)
{
    static const char *const refused[] = {
        "%x = iadd %a, 1\n store_output %x",
        "%x = f2i %a\n store_output %x",
        "%x = flt %a, %b\n %y = inot %x\n discard_if %y",
        "%x = flt %a, %b\n if %x { loop %y = %x { break } }",
    };
    for (unsigned i = 0; i < ARRAY_SIZE(refused); i++) {
        const nir_shader *shader = parse_shader(pool, refused[i]);
        assert_non_null(nir_find_beyond_abilities(shader, &FLOATS_ONLY));
        assert_null(nir_find_beyond_abilities(shader, &FULL_WIDTH));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(integer_programs_give_the_same_as_floats),
        GUARDED_TEST(conditions_and_addresses_are_made_on_the_spot),
        GUARDED_TEST(denormals_and_nans_are_not_taken_for_integers),
        GUARDED_TEST(operations_on_bits_are_refused),
        GUARDED_TEST(conversions_cancel_in_pairs),
        GUARDED_TEST(a_mediump_sum_overflows_only_in_16_bits),
        GUARDED_TEST(integers_of_unknown_sign_stay_wide),
        GUARDED_TEST(derivatives_follow_their_own_ability),
        GUARDED_TEST(texels_follow_the_samplers_precision),
        GUARDED_TEST(the_check_finds_integers_and_stored_booleans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
