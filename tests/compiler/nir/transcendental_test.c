#include "compiler/nir/transcendental.h"

#include <float.h>
#include <math.h>

#include "harness.h"

#define SAMPLES 200000

static double ulps(float actual, double exact)
{
    return fabs(actual - exact) / ldexp(1, ilogb(exact) - (FLT_MANT_DIG - 1));
}

static float between(double low, double high, unsigned sample)
{
    return (float)(low + (high - low) * sample / SAMPLES);
}

/* The bounds are those of GLSL 4.60, 4.7.1, or tighter. */
static void precision_meets_glsl(UNUSED arena *pool)
{
    for (unsigned i = 0; i < SAMPLES; i++) {
        float x = between(-125, 127, i);
        assert_true(ulps(nir_exp2(x), exp2(x)) <= 3);
        x = between(0.5, 2, i);
        assert_true(fabs(nir_log2(x) - log2(x)) < 0x1p-21);
        x = exp2f(between(1, 8, i) * (i % 2 ? 1.0f : -15.0f));
        assert_true(ulps(nir_log2(x), log2(x)) <= 3);
        x = between(-10000, 10000, i);
        assert_true(fabs(nir_sin(x) - sin(x)) < 0x1p-21 && fabs(nir_cos(x) - cos(x)) < 0x1p-21);
    }
}

static void special_values_are_exact(UNUSED arena *pool)
{
    for (int power = -126; power < 128; power++) {
        assert_true(nir_exp2((float)power) == ldexpf(1, power));
        assert_true(nir_log2(ldexpf(1, power)) == (float)power);
    }
    assert_true(nir_exp2(1000) == INFINITY && nir_exp2(-1000) == 0 && nir_exp2(NAN) == 0);
    assert_true(nir_log2(0) == -INFINITY);
    assert_true(nir_pow(0, 0.01f) == 0 && nir_pow(0, 50) == 0 && nir_pow(0, 0) == 1 && nir_pow(1, 99) == 1);
    assert_true(nir_sin(0) == 0 && nir_cos(0) == 1 && nir_cos((float)M_PI) == -1 && nir_sin((float)M_PI_2) == 1);
    assert_true(fabsf(nir_sin(1e30f)) <= 1 && fabsf(nir_cos(INFINITY)) <= 1);
}

static void lowering_gives_the_folders_bits(arena *pool)
{
    const char *text = "%0 = fexp2 %a\n %1 = flog2 %a\n %2 = fpow %a, %b\n %3 = fsin %a\n %4 = fcos %a\n"
                       "store_output %0\n store_output %1 slot=1\n store_output %2 slot=2\n store_output %3 slot=3\n"
                       "store_output %4 slot=4\n %h:16 = f2f %a\n %5 = fsin %h\n store_output %5 slot=5";
    const nir_shader *original = parse_shader(pool, text);
    nir_shader *lowered = parse_shader(pool, text);
    assert_true(nir_lower_transcendentals(lowered));
    assert_false(nir_lower_transcendentals(lowered));
    nir_clean_up(lowered);
    uint64_t random = 1;
    for (unsigned i = 0; i < SAMPLES / 10; i++) {
        uint32_t inputs[RUN_INPUTS] = {0};
        for (unsigned input = 0; input < 2; input++) {
            uint32_t bits = next_random(&random, UINT32_MAX);
            inputs[input] = i % 2 ? bits : float_to_bits((float)(int32_t)bits * 0x1p-27f);
        }
        run_result expected = run_shader(original, inputs);
        run_result actual = run_shader(lowered, inputs);
        if (!isnan(bits_to_float(inputs[0])))
            assert_memory_equal(actual.outputs, expected.outputs, sizeof(actual.outputs));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(precision_meets_glsl),
        GUARDED_TEST(special_values_are_exact),
        GUARDED_TEST(lowering_gives_the_folders_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
