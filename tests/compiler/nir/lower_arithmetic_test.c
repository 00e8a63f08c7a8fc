#include <float.h>
#include <math.h>

#include "harness.h"

#define SAMPLES 4000

static void bit_operations_fold_as_glsl_defines(UNUSED arena *pool)
{
    static const struct {
        nir_op op;
        uint32_t expected;
        uint64_t sources[NIR_MAX_FIXED_SOURCES];
    } cases[] = {
        {NIR_OP_UMUL_HIGH, 0xfffffffe, {0xffffffff, 0xffffffff}},
        {NIR_OP_IMUL_HIGH, 0xffffffff, {0xffffffff, 2}},
        {NIR_OP_UADD_CARRY, 1, {0xffffffff, 1}},
        {NIR_OP_USUB_BORROW, 1, {1, 2}},
        {NIR_OP_UBITFIELD_EXTRACT, 0xb, {0xabc, 4, 4}},
        {NIR_OP_UBITFIELD_EXTRACT, 0x80000001, {0x80000001, 0, 32}},
        {NIR_OP_IBITFIELD_EXTRACT, 0xfffffffb, {0xabc, 4, 4}},
        {NIR_OP_IBITFIELD_EXTRACT, 0, {0xffffffff, 32, 0}},
        {NIR_OP_BITFIELD_INSERT, 0xa5c, {0xabc, 0xf5, 4, 4}},
        {NIR_OP_BITFIELD_INSERT, 7, {0xabc, 7, 0, 32}},
        {NIR_OP_BITFIELD_REVERSE, 0xb0000000, {0xd}},
        {NIR_OP_BIT_COUNT, 32, {0xffffffff}},
        {NIR_OP_FIND_LSB, 3, {0x18}},
        {NIR_OP_FIND_LSB, 0xffffffff, {0}},
        {NIR_OP_UFIND_MSB, 31, {0xffffffff}},
        {NIR_OP_IFIND_MSB, 0xffffffff, {0xffffffff}},
        {NIR_OP_IFIND_MSB, 30, {0x80000000}},
    };
    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++)
        assert_int_equal(nir_fold(cases[i].op, cases[i].sources, 32, 32), cases[i].expected);
}

static double folded_ldexp(double value, int32_t exponent, unsigned bits)
{
    const uint64_t sources[] = {nir_float_to_bits(value, bits), (uint32_t)exponent};
    return nir_bits_to_float(nir_fold(NIR_OP_LDEXP, sources, bits, bits), bits);
}

static void exponents_fold_as_glsl_defines(UNUSED arena *pool)
{
    for (unsigned bits = 32; bits <= 64; bits *= 2) {
        const uint64_t number = nir_float_to_bits(-24, bits);
        const uint64_t zero = 0;
        assert_int_equal(nir_fold(NIR_OP_FREXP_EXPONENT, &number, bits, 32), 5);
        assert_int_equal(nir_fold(NIR_OP_FREXP_SIGNIFICAND, &number, bits, bits), nir_float_to_bits(-0.75, bits));
        assert_int_equal(nir_fold(NIR_OP_FREXP_EXPONENT, &zero, bits, 32), 0);
        assert_true(folded_ldexp(0.75, 5, bits) == 24);
        assert_true(folded_ldexp(1, INT32_MAX, bits) == INFINITY && folded_ldexp(1, INT32_MIN, bits) == 0);
    }
    assert_true(folded_ldexp(FLT_MIN, 253, 32) == 0x1p127 && folded_ldexp(FLT_MIN, -1, 32) == 0);
}

/* Small numbers, runs of ones and single bits are where the corners are. */
static uint32_t random_word(uint64_t *random)
{
    uint32_t word = next_random(random, UINT32_MAX);
    const uint32_t kinds[] = {word, word % 34, word % 600 - 300, low_bits(word % 33), BIT(word % 32)};
    return kinds[next_random(random, ARRAY_SIZE(kinds))];
}

static bool is_nan(uint64_t value, unsigned bits)
{
    return isnan(nir_bits_to_float(value, bits));
}

/* The text defines %r. Which NaN a result of `float_bits` is stays open. */
static void assert_lowering_is_exact(arena *pool, shader_pass *pass, const char *text, unsigned float_bits)
{
    const char *body = arena_printf(pool, "%%d = load_input slot=3\n %s\n store_output %%r", text);
    const nir_shader *original = parse_shader(pool, body);
    nir_shader *lowered = parse_shader(pool, body);
    assert_true(pass(lowered));
    assert_false(pass(lowered));
    uint64_t random = 1;
    for (unsigned i = 0; i < SAMPLES; i++) {
        uint32_t inputs[RUN_INPUTS];
        for (unsigned input = 0; input < RUN_INPUTS; input++)
            inputs[input] = random_word(&random);
        uint64_t expected = run_shader(original, inputs).outputs[0];
        uint64_t actual = run_shader(lowered, inputs).outputs[0];
        if (float_bits && is_nan(expected, float_bits))
            assert_true(is_nan(actual, float_bits));
        else
            assert_int_equal(actual, expected);
    }
}

static void lowered_bit_operations_give_the_folders_bits(arena *pool)
{
    static const char *const texts[] = {
        "%r = umul_high %a, %b",
        "%r = imul_high %a, %b",
        "%r = uadd_carry %a, %b",
        "%r = usub_borrow %a, %b",
        "%r = ubitfield_extract %a, %b, %c",
        "%r = ibitfield_extract %a, %b, %c",
        "%r = bitfield_insert %a, %b, %c, %d",
        "%r = bitfield_reverse %a",
        "%r = bit_count %a",
        "%r = find_lsb %a",
        "%r = ufind_msb %a",
        "%r = ifind_msb %a",
    };
    for (unsigned i = 0; i < ARRAY_SIZE(texts); i++)
        assert_lowering_is_exact(pool, nir_lower_bit_operations, texts[i], 0);
}

static void lowered_exponents_give_the_folders_bits(arena *pool)
{
    assert_lowering_is_exact(pool, nir_lower_exponents, "%r = ldexp %a, %b", 32);
    assert_lowering_is_exact(pool, nir_lower_exponents, "%r = frexp_significand %a", 32);
    assert_lowering_is_exact(pool, nir_lower_exponents, "%r = frexp_exponent %a", 0);
    assert_lowering_is_exact(pool, nir_lower_exponents, "%x = pack_64 %a, %b\n %r = ldexp %x, %c", 64);
    assert_lowering_is_exact(pool, nir_lower_exponents, "%x = pack_64 %a, %b\n %r = frexp_significand %x", 64);
    assert_lowering_is_exact(pool, nir_lower_exponents, "%x = pack_64 %a, %b\n %r = frexp_exponent %x", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(bit_operations_fold_as_glsl_defines),
        GUARDED_TEST(exponents_fold_as_glsl_defines),
        GUARDED_TEST(lowered_bit_operations_give_the_folders_bits),
        GUARDED_TEST(lowered_exponents_give_the_folders_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
