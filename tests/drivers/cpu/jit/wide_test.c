/* Every arithmetic opcode, at every mix of sizes that has 64 bits in it, must give the folder's bits. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "drivers/cpu/jit/split/split.h"
#include "tests/drivers/cpu/jit/run_kernel.h"
#include "util/float_mode.h"

#define ROUNDS 300

typedef struct operation {
    nir_op op;
    unsigned bits;
    unsigned result_bits;
} operation;

/* The low words of eight lanes, then the high words. */
typedef uint32_t wide_row[2][JIT_LANES];

static unsigned source_bits(const operation *o, unsigned index)
{
    unsigned fixed = nir_op_infos[o->op].sources[index].bits;
    return fixed ? fixed : o->bits;
}

static void build_operation(nir_builder *b, const void *data)
{
    const operation *o = data;
    nir_value *sources[NIR_MAX_FIXED_SOURCES];
    for (unsigned i = 0; i < nir_op_infos[o->op].source_count; i++) {
        nir_value *low = load_row(b, 2 * i);
        if (source_bits(o, i) == 1)
            sources[i] = nir_ine(b, low, nir_imm_int(b, 0));
        else
            sources[i] = nir_u2u(b, nir_pack_64(b, low, load_row(b, 2 * i + 1)), source_bits(o, i));
    }
    nir_value *result = nir_alu(b, o->op, sources, o->result_bits);
    result = o->result_bits == 1 ? nir_b2i(b, result, 64) : nir_u2u(b, result, 64);
    store_row(b, 0, nir_unpack_64_low(b, result));
    store_row(b, 1, nir_unpack_64_high(b, result));
    split_wide_values(b->shader);
}

static uint64_t random_bits(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

/* Often a power of two or a tie between two floats, give or take a little. */
static uint64_t random_integer(uint64_t *state)
{
    uint64_t choice = random_bits(state);
    unsigned shift = choice >> 8 & 63;
    uint64_t nearby = (choice >> 16) % 3 - 1;
    uint64_t tie = (BIT64(63) | BIT64(39)) >> shift;
    uint64_t magnitudes[] = {BIT64(shift) + nearby, tie + nearby, random_bits(state) >> shift, choice >> 62};
    return choice & 4 ? -magnitudes[choice & 3] : magnitudes[choice & 3];
}

static uint64_t random_float(uint64_t *state, unsigned bits)
{
    static const double special[] = {
        0,       0.5,    1,      2.5,       INFINITY,  NAN,     0x1p-1022, 0x1p-126, 0x1.fffffep-127,
        0x1p128, 0x1p63, 0x1p64, 0x1.002p0, 0x1.006p0, 0x1p-25, 65520};
    uint64_t choice = random_bits(state);
    uint64_t sign = (choice >> 2 & 1) << (bits - 1);
    uint64_t nearby = (choice >> 16) % 3 - 1;
    switch (choice & 3) {
    case 0:
        return (nir_float_to_bits(special[(choice >> 32) % ARRAY_SIZE(special)], bits) + nearby) ^ sign;
    case 1:
        return nir_float_to_bits((double)random_integer(state), bits) ^ sign;
    case 2:
        return nir_float_to_bits((double)(int64_t)random_integer(state) / 4, bits);
    default:
        return random_bits(state);
    }
}

static uint64_t get_lane(wide_row row, unsigned lane)
{
    return (uint64_t)row[1][lane] << 32 | row[0][lane];
}

static void fill_sources(const operation *o, wide_row *rows, uint64_t *state)
{
    const nir_op_info *info = &nir_op_infos[o->op];
    for (unsigned i = 0; i < info->source_count; i++) {
        for (unsigned lane = 0; lane < JIT_LANES; lane++) {
            bool is_float = info->sources[i].kind == NIR_OPERAND_FLOAT;
            uint64_t value = is_float ? random_float(state, source_bits(o, i)) : random_integer(state);
            value &= low_bits(source_bits(o, i));
            rows[i][0][lane] = (uint32_t)value;
            rows[i][1][lane] = value >> 32;
        }
    }
}

/* Which NaN an operation gives is left open. */
static bool agree(const operation *o, uint64_t first, uint64_t second)
{
    return first == second ||
           (nir_op_infos[o->op].result.kind == NIR_OPERAND_FLOAT && isnan(nir_bits_to_float(first, o->result_bits)) &&
            isnan(nir_bits_to_float(second, o->result_bits)));
}

static void check_operation(const operation *o, run_mode mode)
{
    jit_kernel *kernel = compile_kernel(build_operation, o, mode);
    jit_workspace *workspace = create_workspace(kernel);
    uint64_t state = UINT64_C(0x9e3779b97f4a7c15) + mode;
    float_mode saved = float_mode_enter();
    for (unsigned round = 0; round < ROUNDS; round++) {
        wide_row input[NIR_MAX_FIXED_SOURCES] = {0};
        wide_row output;
        fill_sources(o, input, &state);
        jit_run(kernel, workspace, input, output, NULL);
        for (unsigned lane = 0; lane < JIT_LANES; lane++) {
            uint64_t sources[NIR_MAX_FIXED_SOURCES];
            for (unsigned i = 0; i < NIR_MAX_FIXED_SOURCES; i++)
                sources[i] = get_lane(input[i], lane);
            uint64_t expected =
                nir_fold(o->op, sources, source_bits(o, nir_op_infos[o->op].sizing_source), o->result_bits);
            if (!agree(o, get_lane(output, lane), expected))
                fail_msg("%s from %u to %u bits, %s: %#jx and %#jx give %#jx, not %#jx", nir_op_infos[o->op].name,
                         o->bits, o->result_bits, run_mode_names[mode], (uintmax_t)sources[0], (uintmax_t)sources[1],
                         (uintmax_t)get_lane(output, lane), (uintmax_t)expected);
        }
    }
    float_mode_leave(saved);
    free(workspace);
    jit_kernel_destroy(kernel);
}

static bool is_wide_form(const operation *o)
{
    const nir_op_info *info = &nir_op_infos[o->op];
    unsigned sizing_bits = source_bits(o, info->sizing_source);
    unsigned implied_bits = info->result.bits ? info->result.bits : sizing_bits;
    return info->is_alu && (info->result_has_own_size ? o->result_bits > 1 : o->result_bits == implied_bits) &&
           o->bits == MAX(sizing_bits, 16) && (sizing_bits == 64 || o->result_bits == 64);
}

static void every_opcode_gives_the_folders_bits(UNUSED void **state)
{
    static const unsigned result_sizes[] = {1, 16, 32, 64};
    for (nir_op op = 0; op < NIR_OP_COUNT; op++) {
        for (unsigned bits = 16; bits <= 64; bits *= 2) {
            for (size_t i = 0; i < ARRAY_SIZE(result_sizes); i++) {
                operation o = {op, bits, result_sizes[i]};
                for (run_mode mode = 0; mode < RUN_MODE_COUNT && is_wide_form(&o); mode++)
                    check_operation(&o, mode);
            }
        }
    }
}

static void a_double_is_rounded_before_it_is_flushed(UNUSED void **state)
{
    uint64_t tie = nir_float_to_bits(-0x1.fffffep-127, 64);
    float_mode saved = float_mode_enter();
    assert_int_equal(nir_fold(NIR_OP_F2F, &tie, 64, 32), float_to_bits(-0x1p-126f));
    assert_int_equal(nir_fold(NIR_OP_F2F, &(uint64_t){tie - 1}, 64, 32), float_to_bits(-0.0f));
    float_mode_leave(saved);
}

/* Each lies just off the tie between two halves, which a float would round it to. */
static void a_double_is_rounded_once_to_a_half(UNUSED void **state)
{
    assert_int_equal(nir_fold(NIR_OP_F2F, &(uint64_t){nir_float_to_bits(0x1.002p0, 64) + 1}, 64, 16), 0x3c01);
    assert_int_equal(nir_fold(NIR_OP_F2F, &(uint64_t){nir_float_to_bits(0x1.006p0, 64) - 1}, 64, 16), 0x3c01);
    assert_int_equal(nir_fold(NIR_OP_F2F, &(uint64_t){nir_float_to_bits(0x1p-25, 64) + 1}, 64, 16), 0x0001);
    assert_int_equal(nir_fold(NIR_OP_F2F, &(uint64_t){nir_float_to_bits(65520, 64) - 1}, 64, 16), 0x7bff);
}

static void split_derivative(void *pool)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_FRAGMENT);
    nir_ddx(&b, nir_f2f(&b, load_row(&b, 0), 64));
    split_wide_values(b.shader);
}

static void an_opcode_without_a_wide_form_is_named(UNUSED void **state)
{
    arena pool = {0};
    assert_string_equal(arena_guard(split_derivative, &pool), "`ddx` cannot work on 64 bits");
    arena_release(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_opcode_gives_the_folders_bits),
        cmocka_unit_test(a_double_is_rounded_before_it_is_flushed),
        cmocka_unit_test(a_double_is_rounded_once_to_a_half),
        cmocka_unit_test(an_opcode_without_a_wide_form_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
