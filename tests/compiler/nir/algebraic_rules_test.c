/*
 * Rules match small shapes with particular constants, so many small random expressions over few values reach them.
 * Exact rules must keep the bits of every input. Loose ones must stay close on ordinary inputs.
 */
#include <math.h>

#include "harness.h"

#define EXPRESSION_COUNT 60000
#define INPUT_SETS 6

typedef struct generator {
    nir_builder b;
    uint64_t random;
    /* Of its numbers. */
    unsigned bits;
    /* Only operations that are continuous and defined for all ordinary inputs. */
    bool is_smooth;
} generator;

static const float FLOATS[] = {0, 1, -1, 2, 0.5f, 3, 4, -0.0f, 1e-40f, -1e-40f, 1e30f, INFINITY, -INFINITY, NAN};
#define FLOAT_CONSTANTS 8
static const int32_t INTEGERS[] = {0, 1, -1, 2, 8, 31, 255, -7, INT32_MIN, INT32_MAX};

static const nir_op FLOAT_OPS[] = {
    NIR_OP_FADD,   NIR_OP_FSUB,        NIR_OP_FMUL,  NIR_OP_FFMA,   NIR_OP_FNEG, NIR_OP_FABS,  NIR_OP_FMIN,
    NIR_OP_FMAX,   NIR_OP_FSAT,        NIR_OP_B2F,   NIR_OP_SELECT, NIR_OP_FDIV, NIR_OP_FSQRT, NIR_OP_FFLOOR,
    NIR_OP_FTRUNC, NIR_OP_FROUND_EVEN, NIR_OP_FSIGN, NIR_OP_I2F,    NIR_OP_U2F,  NIR_OP_FEXP2,
};
#define SMOOTH_OPS 11
static const nir_op INTEGER_OPS[] = {
    NIR_OP_IADD, NIR_OP_ISUB, NIR_OP_IMUL, NIR_OP_IDIV, NIR_OP_UDIV, NIR_OP_IREM, NIR_OP_UREM,   NIR_OP_INEG,
    NIR_OP_IABS, NIR_OP_IMIN, NIR_OP_IMAX, NIR_OP_UMIN, NIR_OP_UMAX, NIR_OP_ISHL, NIR_OP_ISHR,   NIR_OP_USHR,
    NIR_OP_IAND, NIR_OP_IOR,  NIR_OP_IXOR, NIR_OP_INOT, NIR_OP_B2I,  NIR_OP_F2I,  NIR_OP_SELECT, NIR_OP_F2U,
};
static const nir_op BOOL_OPS[] = {
    NIR_OP_FLT, NIR_OP_FGE, NIR_OP_FEQ,  NIR_OP_FNE, NIR_OP_ILT,  NIR_OP_IGE,  NIR_OP_ULT,    NIR_OP_UGE,
    NIR_OP_IEQ, NIR_OP_INE, NIR_OP_IAND, NIR_OP_IOR, NIR_OP_IXOR, NIR_OP_INOT, NIR_OP_SELECT,
};

static uint32_t choose(generator *g, uint32_t limit)
{
    return next_random(&g->random, limit);
}

/* Slots 0 and 1 hold floats, and 2 and 3 integers. */
static nir_value *random_leaf(generator *g, nir_operand_kind kind)
{
    nir_builder *b = &g->b;
    bool is_constant = !choose(g, kind == NIR_OPERAND_BOOL ? 4 : 2);
    if (kind == NIR_OPERAND_FLOAT && is_constant)
        return nir_imm_float_sized(b, FLOATS[choose(g, choose(g, 2) ? 3 : FLOAT_CONSTANTS)], g->bits);
    if (is_constant)
        return nir_imm(b, INTEGERS[choose(g, ARRAY_SIZE(INTEGERS))], kind == NIR_OPERAND_BOOL ? 1 : g->bits);
    nir_value *input = nir_load_input(b, (nir_io){.slot = choose(g, 2) + (kind == NIR_OPERAND_FLOAT ? 0 : 2)});
    if (kind == NIR_OPERAND_BOOL)
        return nir_ilt(b, input, nir_imm_int(b, 2));
    if (g->bits == 32)
        return input;
    return kind == NIR_OPERAND_FLOAT ? nir_f2f(b, input, g->bits) : nir_i2i(b, input, g->bits);
}

static nir_value *random_expression(generator *g, nir_operand_kind kind, unsigned depth)
{
    if (!depth || !choose(g, 4) || (g->is_smooth && kind != NIR_OPERAND_FLOAT))
        return random_leaf(g, kind);
    nir_op op = INTEGER_OPS[choose(g, ARRAY_SIZE(INTEGER_OPS))];
    if (kind == NIR_OPERAND_FLOAT)
        op = FLOAT_OPS[choose(g, g->is_smooth ? SMOOTH_OPS : ARRAY_SIZE(FLOAT_OPS))];
    if (kind == NIR_OPERAND_BOOL)
        op = BOOL_OPS[choose(g, ARRAY_SIZE(BOOL_OPS))];

    const nir_op_info *info = &nir_op_infos[op];
    nir_operand_kind any = info->result.kind == NIR_OPERAND_BOOL && choose(g, 2) ? NIR_OPERAND_SIGNED : kind;
    nir_value *sources[NIR_MAX_FIXED_SOURCES];
    for (unsigned i = 0; i < info->source_count; i++) {
        sources[i] = random_expression(g, info->sources[i].kind ? info->sources[i].kind : any, depth - 1);
        if (info->sources[i].bits && info->sources[i].bits != sources[i]->bits)
            sources[i] = nir_u2u(&g->b, sources[i], info->sources[i].bits);
    }
    return nir_alu(&g->b, op, sources, g->bits);
}

static bool agree(const generator *g, uint64_t expected, uint64_t actual, nir_operand_kind kind)
{
    double one = nir_bits_to_float(expected, g->bits);
    double other = nir_bits_to_float(actual, g->bits);
    if (g->is_smooth)
        return fabs(one - other) <= 1e-4 * (1 + fabs(one));
    return expected == actual || (kind == NIR_OPERAND_FLOAT && isnan(one) && isnan(other));
}

static void check_expression(uint64_t seed, nir_operand_kind kind, bool is_loose)
{
    arena pool = {0};
    generator g = {.b = nir_builder_new_shader(&pool, STAGE_FRAGMENT), .random = seed, .is_smooth = is_loose};
    g.bits = seed % 3 ? 32 : 64;
    nir_store_output(&g.b, random_expression(&g, kind, 2 + seed % 2), (nir_io){0});
    nir_shader *simplified = nir_shader_clone(&pool, g.b.shader);
    (is_loose ? nir_optimize : nir_clean_up)(simplified);
    if (is_loose)
        nir_fuse_multiply_add(simplified);
    for (unsigned set = 0; set < INPUT_SETS; set++) {
        uint32_t inputs[RUN_INPUTS];
        for (unsigned i = 0; i < 2; i++) {
            bool is_ordinary = is_loose || !choose(&g, 3);
            float number = is_ordinary ? (float)choose(&g, 600) / 100 - 3 : FLOATS[choose(&g, ARRAY_SIZE(FLOATS))];
            inputs[i] = float_to_bits(number);
            inputs[2 + i] = INTEGERS[choose(&g, ARRAY_SIZE(INTEGERS))];
        }
        if (!agree(&g, run_shader(g.b.shader, inputs).outputs[0], run_shader(simplified, inputs).outputs[0], kind))
            fail_msg("with %x %x %x %x\n%sdiffers from\n%s", inputs[0], inputs[1], inputs[2], inputs[3],
                     print_shader(&pool, g.b.shader), print_shader(&pool, simplified));
    }
    arena_release(&pool);
}

static void exact_rules_keep_every_bit(UNUSED arena *pool)
{
    for (uint64_t seed = 0; seed < EXPRESSION_COUNT; seed++) {
        check_expression(seed, NIR_OPERAND_FLOAT, false);
        check_expression(seed, NIR_OPERAND_SIGNED, false);
        check_expression(seed, NIR_OPERAND_BOOL, false);
    }
}

static void loose_rules_stay_close(UNUSED arena *pool)
{
    for (uint64_t seed = 0; seed < EXPRESSION_COUNT; seed++)
        check_expression(seed, NIR_OPERAND_FLOAT, true);
}

static void loose_rules_need_the_optimizer_and_no_exact(arena *pool)
{
    const char *times_zero = "%x = fmul %a, 0.0\n store_output %x";
    assert_pass_gives(pool, nir_optimize, times_zero, "store_output 0");
    assert_pass_keeps(pool, nir_clean_up, times_zero);
    assert_pass_keeps(pool, nir_optimize, "%x = fmul.exact %a, 0.0\n store_output %x");
    assert_pass_keeps(pool, nir_optimize, "%x = fmul.exact %a, 3.0\n %y = fmul %x, 5.0\n store_output %y");
}

static void idioms_that_depend_on_rounding_stay(arena *pool)
{
    assert_pass_keeps(pool, nir_optimize, "%x = fadd %a, 12582912.0\n %y = fadd %x, -12582912.0\n store_output %y");
    assert_pass_keeps(pool, nir_optimize, "%x = fabs %a\n %y = fmax %x, 0.0\n store_output %y");
    assert_pass_keeps(pool, nir_optimize, "%x = fne %a, %a\n discard_if %x");
}

static void constant_exponents_become_products(arena *pool)
{
    assert_pass_gives(pool, nir_optimize, "%x = fpow %a, 2.0\n store_output %x", "%x = fmul %a, %a\n store_output %x");
    assert_pass_gives(pool, nir_optimize, "%x = fpow %a, 5.0\n store_output %x",
                      "%x = fmax %a, 0.0\n %x2 = fmul %x, %x\n %x4 = fmul %x2, %x2\n %x5 = fmul %x4, %x\n"
                      "store_output %x5");
    assert_pass_keeps(pool, nir_optimize, "%x = fpow %a, 2.2\n store_output %x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(exact_rules_keep_every_bit),
        GUARDED_TEST(loose_rules_stay_close),
        GUARDED_TEST(loose_rules_need_the_optimizer_and_no_exact),
        GUARDED_TEST(idioms_that_depend_on_rounding_stay),
        GUARDED_TEST(constant_exponents_become_products),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
