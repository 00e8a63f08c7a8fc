/* Lowered products of cooperative matrices, run by a whole subgroup of each size, against plain C. */
#include "harness.h"

#include "compiler/nir/nir_cooperative.h"
#include "compiler/nir/nir_library.h"

#define OPERANDS 3
#define MAX_ELEMENTS (COOPERATIVE_MAX_SIDE * COOPERATIVE_MAX_SIDE)

/* Small and whole, so that nothing rounds. `number` counts a matrix's elements row after row. */
static int element(unsigned operand, unsigned number)
{
    uint64_t state = operand * MAX_ELEMENTS + number;
    next_random(&state, 1);
    return (int)next_random(&state, 9) - 4;
}

/* Segment n of an operand is a constant buffer's value at offset n, and that of the result is stored at offset n. */
static nir_shader *build_product(arena *pool, matrix_product shape, unsigned lanes)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_COMPUTE);
    const unsigned sides[OPERANDS][2] = {
        {shape.rows, shape.depth}, {shape.depth, shape.columns}, {shape.rows, shape.columns}};
    nir_library_call call = {.b = &b, .result = ARENA_NEW_ARRAY(pool, nir_value *, MAX_ELEMENTS)};
    for (unsigned operand = 0; operand < OPERANDS; operand++) {
        unsigned bits = operand == COOPERATIVE_USE_ACCUMULATOR ? shape.sum_bits : shape.factor_bits;
        call.type = type_cooperative_matrix(&b.shader->types, bits == 16 ? TYPE_FLOAT16 : TYPE_FLOAT, SCOPE_SUBGROUP,
                                            sides[operand][0], sides[operand][1], operand, lanes);
        nir_value **segments = ARENA_NEW_ARRAY(pool, nir_value *, call.type->length);
        for (uint32_t i = 0; i < call.type->length; i++)
            segments[i] = nir_load_constant(&b, nir_imm_int(&b, i), operand, bits);
        call.argument_types[operand] = call.type;
        call.arguments[operand] = segments;
    }
    nir_build_cooperative_multiply_add(&call);
    nir_value *buffer = nir_imm_int(&b, 0);
    for (uint32_t i = 0; i < call.type->length; i++) {
        nir_value *wide = nir_resize_float(&b, call.result[i], 32);
        nir_store_storage(&b, buffer, nir_imm_int(&b, i), wide);
    }
    return b.shader;
}

typedef uint64_t lane_values[COOPERATIVE_MAX_LANES];

static uint64_t evaluate(const nir_instr *instr, lane_values *values, unsigned lane, unsigned lanes)
{
    uint64_t sources[NIR_MAX_FIXED_SOURCES] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = values[instr->sources[i]->index][lane];
    switch (instr->op) {
    case NIR_OP_CONSTANT:
        return instr->constant;
    case NIR_OP_LOAD_SYSTEM_VALUE:
        return lane;
    case NIR_OP_LOAD_CONSTANT:
        return nir_float_to_bits(element(instr->immediates[0], sources[0] * lanes + lane), instr->results->bits);
    case NIR_OP_SHUFFLE:
        return values[instr->sources[0]->index][sources[1] % lanes];
    default:
        assert_true(nir_op_infos[instr->op].is_alu);
        return nir_fold(instr->op, sources, instr->sources[nir_op_infos[instr->op].sizing_source]->bits,
                        instr->results->bits);
    }
}

static void run_subgroup(const nir_shader *shader, unsigned lanes, float *result)
{
    lane_values *values = ARENA_NEW_ARRAY(shader->pool, lane_values, shader->value_count);
    nir_foreach_instr (instr, shader->entry->body) {
        for (unsigned lane = 0; lane < lanes; lane++) {
            if (instr->op == NIR_OP_STORE_STORAGE)
                result[nir_constant_uint(instr->sources[1]) * lanes + lane] =
                    (float)nir_bits_to_float(values[instr->sources[2]->index][lane], 32);
            else if (instr->result_count)
                values[instr->results->index][lane] = evaluate(instr, values, lane, lanes);
        }
    }
}

static void check_product(arena *pool, matrix_product shape, unsigned lanes)
{
    nir_shader *shader = build_product(pool, shape, lanes);
    assert_null(nir_validate(shader));
    assert_true(nir_lower_matrix_products(shader, &(matrix_products){0}));
    assert_null(nir_validate(shader));
    float result[MAX_ELEMENTS] = {0};
    run_subgroup(shader, lanes, result);
    for (unsigned i = 0; i < (unsigned)shape.rows * shape.columns; i++) {
        int expected = element(COOPERATIVE_USE_ACCUMULATOR, i);
        for (unsigned k = 0; k < shape.depth; k++) {
            expected += element(COOPERATIVE_USE_A, i / shape.columns * shape.depth + k) *
                        element(COOPERATIVE_USE_B, k * shape.columns + i % shape.columns);
        }
        if (result[i] != (float)expected)
            fail_msg("%ux%ux%u over %u gives %g at %u, not %d", shape.rows, shape.columns, shape.depth, lanes,
                     result[i], i, expected);
    }
}

static void products_are_right_in_subgroups_of_every_size(arena *pool)
{
    static const matrix_product shapes[] = {
        {8, 8, 8, 32, 32}, {16, 16, 16, 16, 32}, {16, 8, 24, 16, 16}, {24, 24, 8, 32, 16}, {8, 32, 24, 32, 32}};
    for (unsigned lanes = COOPERATIVE_MIN_LANES; lanes <= COOPERATIVE_MAX_LANES; lanes *= 2) {
        for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
            check_product(pool, shapes[i], lanes);
    }
}

static void only_what_the_device_tiles_is_kept(arena *pool)
{
    const matrix_products device = {2, {{16, 8, 8, 16, 32}, {16, 16, 16, 16, 32}}};
    assert_ptr_equal(nir_find_matrix_tile(&device, (matrix_product){32, 16, 32, 16, 32}), &device.items[1]);
    assert_ptr_equal(nir_find_matrix_tile(&device, (matrix_product){16, 24, 16, 16, 32}), &device.items[0]);
    assert_false(nir_lower_matrix_products(build_product(pool, device.items[1], 32), &device));
    assert_true(nir_lower_matrix_products(build_product(pool, (matrix_product){8, 8, 8, 16, 32}, 32), &device));
    assert_true(nir_lower_matrix_products(build_product(pool, (matrix_product){16, 16, 16, 16, 16}, 32), &device));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(products_are_right_in_subgroups_of_every_size),
        GUARDED_TEST(only_what_the_device_tiles_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
