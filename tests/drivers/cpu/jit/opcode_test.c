/* The kernel opcodes that random kernels leave out, because lanes see each other or share memory. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "tests/drivers/cpu/jit/run_kernel.h"

#define ROWS 8

typedef struct buffer {
    uint32_t rows[ROWS][JIT_LANES];
} buffer;

static const buffer counting = {{{10, 11, 12, 13, 14, 15, 16, 17}, {0x04030201, 0x08070605, 0x0c0b0a09, 0x100f0e0d}}};

static void expect_output(kernel_source *source, const void *data, const void *input, const buffer *expected)
{
    for (run_mode mode = 0; mode < RUN_MODE_COUNT; mode++) {
        buffer output = {0};
        run_kernel(source, data, mode, input, &output);
        assert_memory_equal(&output, expected, sizeof(output));
    }
}

static nir_value *is_lane_below(nir_builder *b, unsigned limit)
{
    return nir_ult(b, nir_lane_index(b), nir_imm_int(b, limit));
}

static nir_value *load_word(nir_builder *b, nir_value *base, unsigned displacement)
{
    nir_value *word;
    nir_load_memory(b, base, nir_imm_int(b, 0), displacement, 4, true, &word, 1);
    return word;
}

static void build_lane_moves(nir_builder *b, UNUSED const void *data)
{
    nir_value *row = load_row(b, 0);
    store_row(b, 0, nir_quad_swizzle(b, row, 0x1b));
    store_row(b, 1, nir_read_lane(b, row, 2));
    store_row(b, 2, nir_read_lane(b, row, 7));
    store_row(b, 3, nir_iadd(b, nir_read_lane(b, row, 5), nir_read_lane(b, row, 0)));
    store_row(b, 4, nir_b2i(b, nir_lane_bit(b, nir_imm_int(b, 0x1c5)), 32));

    nir_value *square = nir_i2f(b, nir_imul(b, row, row), 32);
    store_row(b, 5, nir_f2i(b, nir_ddx(b, square), 32));
    store_row(b, 6, nir_f2i(b, nir_ddy(b, square), 32));
}

static void values_move_between_lanes(UNUSED void **state)
{
    const buffer expected = {{
        {13, 12, 11, 10, 17, 16, 15, 14},
        {12, 12, 12, 12, 12, 12, 12, 12},
        {17, 17, 17, 17, 17, 17, 17, 17},
        {25, 25, 25, 25, 25, 25, 25, 25},
        {1, 0, 1, 0, 0, 0, 1, 1},
        {21, 21, 25, 25, 29, 29, 33, 33},
        {44, 48, 44, 48, 60, 64, 60, 64},
    }};
    expect_output(build_lane_moves, NULL, &counting, &expected);
}

static void build_ballots(nir_builder *b, UNUSED const void *data)
{
    nir_value *is_odd = nir_lane_bit(b, nir_imm_int(b, 0xaa));
    store_row(b, 0, nir_ballot(b, is_odd));
    nir_instr *branch = nir_push_if(b, is_lane_below(b, 3));
    store_row(b, 1, nir_ballot(b, is_odd));
    nir_push_else(b, branch);
    store_row(b, 1, nir_ballot(b, nir_inot(b, is_odd)));
    nir_pop_if(b, branch);
}

static void a_ballot_counts_only_active_lanes(UNUSED void **state)
{
    const buffer expected = {
        {{0xaa, 0xaa, 0xaa, 0xaa, 0xaa, 0xaa, 0xaa, 0xaa}, {2, 2, 2, 0x50, 0x50, 0x50, 0x50, 0x50}}};
    expect_output(build_ballots, NULL, &counting, &expected);
}

static void build_narrow_loads(nir_builder *b, UNUSED const void *data)
{
    nir_value *input = input_address(b);
    /* 10, but not known to the compiler. */
    nir_value *ten = load_word(b, input, 0);
    nir_value *two = nir_isub(b, ten, nir_imm_int(b, 8));
    nir_value *back = nir_ineg(b, two);
    store_row(b, 0, nir_load_lanes(b, input, two, 32, 1, true));
    store_row(b, 1, nir_load_lanes(b, input, back, 34, 2, false));
    store_row(b, 2, nir_load_quads(b, input, ten, back, 34, 1, true));
    store_row(b, 3, nir_load_quads(b, input, two, nir_imm_int(b, 0), 32, 2, true));
    store_row(b, 4, nir_load_quads(b, input, ten, back, 6, 4, true));
    store_row(b, 5, nir_load_quads(b, input, two, two, 2, 4, true));
}

static void lanes_and_quads_load_each_size(UNUSED void **state)
{
    const buffer expected = {{
        {3, 4, 5, 6, 7, 8, 9, 10},
        {0x0201, 0x0403, 0x0605, 0x0807, 0x0a09, 0x0c0b, 0x0e0d, 0x100f},
        {13, 14, 15, 16, 1, 2, 3, 4},
        {0x0403, 0x0605, 0x0807, 0x0a09, 0x0201, 0x0403, 0x0605, 0x0807},
        {14, 15, 16, 17, 11, 12, 13, 14},
        {11, 12, 13, 14, 11, 12, 13, 14},
    }};
    expect_output(build_narrow_loads, NULL, &counting, &expected);
}

static void build_narrow_stores(nir_builder *b, UNUSED const void *data)
{
    nir_value *output = output_address(b);
    nir_value *value = nir_iadd(b, nir_lane_index(b), nir_imm_int(b, 0x7766ff01));
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *sixteen = nir_iadd(b, load_word(b, input_address(b), 0), nir_imm_int(b, 6));
    nir_store_lanes(b, output, zero, value, 0, 1);
    nir_store_lanes(b, output, sixteen, value, 0, 2);
    nir_store_lanes(b, output, sixteen, value, 16, 4);
    nir_store_quads(b, output, sixteen, zero, value, 64, 1);
    nir_store_quads(b, output, sixteen, zero, value, 96, 2);
    nir_store_quads(b, output, sixteen, zero, value, 128, 4);
    nir_store_quads(b, output, sixteen, sixteen, value, 160, 1);
}

static void lanes_and_quads_store_each_size(UNUSED void **state)
{
    const buffer expected = {{
        {0x04030201, 0x08070605, 0, 0, 0xff02ff01, 0xff04ff03, 0xff06ff05, 0xff08ff07},
        {0x7766ff01, 0x7766ff02, 0x7766ff03, 0x7766ff04, 0x7766ff05, 0x7766ff06, 0x7766ff07, 0x7766ff08},
        {0x08070605, 0, 0, 0, 0x04030201},
        {0xff06ff05, 0xff08ff07, 0, 0, 0xff02ff01, 0xff04ff03},
        {0x7766ff05, 0x7766ff06, 0x7766ff07, 0x7766ff08, 0x7766ff01, 0x7766ff02, 0x7766ff03, 0x7766ff04},
        {0, 0, 0, 0, 0x08070605},
    }};
    expect_output(build_narrow_stores, NULL, &counting, &expected);
}

static void build_unmasked_stores(nir_builder *b, UNUSED const void *data)
{
    nir_value *output = output_address(b);
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *words[] = {nir_imm_int(b, 0x1234), load_word(b, input_address(b), 4)};
    for (unsigned active_count = 0; active_count < 2; active_count++) {
        nir_instr *branch = nir_push_if(b, is_lane_below(b, active_count));
        nir_store_lanes(b, output, zero, load_row(b, 0), active_count * 64, 4);
        for (unsigned size = 1; size <= 4; size *= 2)
            nir_store_memory(b, output, zero, words, 2, active_count * 64 + 28 + size * 4, size);
        nir_pop_if(b, branch);
    }
}

static void stores_that_ignore_the_mask_need_one_active_lane(UNUSED void **state)
{
    const buffer expected = {{{0}, {0}, {10, 11, 12, 13, 14, 15, 16, 17}, {0x0b34, 0x000b1234, 0, 0x1234, 11}}};
    expect_output(build_unmasked_stores, NULL, &counting, &expected);
}

static void build_pointer_choice(nir_builder *b, UNUSED const void *data)
{
    nir_value *first = nir_load_address(b, input_address(b), nir_imm_int(b, 0), 0);
    nir_value *second = nir_load_address(b, input_address(b), nir_imm_int(b, 4), 4);
    nir_value *before = nir_address_add(b, first, nir_ineg(b, load_word(b, first, 0)));
    store_row(b, 0, load_word(b, before, 14));
    store_row(b, 1, load_word(b, nir_select(b, nir_ieq(b, first, second), first, second), 0));
}

static void addresses_are_loaded_moved_and_chosen(UNUSED void **state)
{
    const void *pointers[] = {&counting.rows[0][0], &counting.rows[0][5]};
    const buffer expected = {{{11, 11, 11, 11, 11, 11, 11, 11}, {15, 15, 15, 15, 15, 15, 15, 15}}};
    expect_output(build_pointer_choice, NULL, pointers, &expected);
}

typedef struct load_shape {
    unsigned size;
    unsigned count;
} load_shape;

/* Every lane reads the bytes just before the input. */
static void build_load_at_end(nir_builder *b, const void *data)
{
    const load_shape *shape = data;
    nir_value *offset = nir_iadd(b, nir_ushr(b, nir_lane_index(b), nir_imm_int(b, 3)), nir_imm_int(b, -100));
    nir_value *results[NIR_MAX_COMPONENTS];
    unsigned displacement = 100 - shape->size * shape->count;
    nir_load_memory(b, input_address(b), offset, displacement, shape->size, false, results, shape->count);
    for (unsigned i = 0; i < shape->count; i++)
        store_row(b, i, results[i]);
}

static void loads_read_nothing_beyond_their_elements(UNUSED void **state)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(pages, MAP_FAILED);
    memset(pages, 0xff, page_size);
    assert_int_equal(mprotect(pages + page_size, page_size, PROT_NONE), 0);
    for (load_shape shape = {.size = 1}; shape.size <= 4; shape.size *= 2) {
        buffer expected = {0};
        for (shape.count = 1; shape.count <= NIR_MAX_COMPONENTS; shape.count++) {
            for (unsigned lane = 0; lane < JIT_LANES; lane++)
                expected.rows[shape.count - 1][lane] = low_bits(8 * shape.size);
            expect_output(build_load_at_end, &shape, pages + page_size, &expected);
        }
    }
    munmap(pages, 2 * page_size);
}

static void count_and_cancel(const void *data, uint32_t values[][JIT_LANES])
{
    if (++values[0][0] == 5)
        atomic_store(&((jit_workspace *)data)->cancel, 1);
}

static void build_endless_loop(nir_builder *b, UNUSED const void *data)
{
    nir_value *count = nir_imm_int(b, 0);
    nir_instr *loop = nir_push_loop(b, &count, 1);
    count = &loop->parameters[0];
    nir_call_routine(b, nir_imm(b, (uintptr_t)count_and_cancel, 64), nir_kernel_argument(b, 2), &count, 1, &count, 1);
    store_row(b, 0, count);
    nir_continue(b, &count, 1);
    nir_pop_loop(b, loop);
}

static void cancelling_ends_an_endless_loop(UNUSED void **state)
{
    for (run_mode mode = 0; mode < RUN_MODE_COUNT; mode++) {
        jit_kernel *kernel = compile_kernel(build_endless_loop, NULL, mode);
        jit_workspace *workspace = create_workspace(kernel);
        buffer output = {0};
        jit_run(kernel, workspace, NULL, &output, workspace);
        assert_int_equal(output.rows[0][0], 5);
        free(workspace);
        jit_kernel_destroy(kernel);
    }
}

/* The inner loop never ends, and no lane reaches it. */
static void build_unreached_loop(nir_builder *b, UNUSED const void *data)
{
    nir_instr *outer = nir_push_loop(b, NULL, 0);
    nir_instr *branch = nir_push_if(b, is_lane_below(b, 4));
    nir_break_if(b, is_lane_below(b, 6), NULL, 0);
    nir_pop_loop(b, nir_push_loop(b, NULL, 0));
    nir_pop_if(b, branch);
    store_row(b, 0, nir_imm_int(b, 1));
    nir_break(b, NULL, 0);
    nir_pop_loop(b, outer);
}

static void a_loop_with_no_active_lane_does_not_run(UNUSED void **state)
{
    const buffer expected = {{{0, 0, 0, 0, 1, 1, 1, 1}}};
    expect_output(build_unreached_loop, NULL, &counting, &expected);
}

static void compile_discard(void *pool)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_FRAGMENT);
    nir_discard_if(&b, is_lane_below(&b, 2));
    jit_compile(b.shader, &(jit_options){0});
}

static void an_opcode_that_was_not_lowered_is_named(UNUSED void **state)
{
    arena pool = {0};
    const char *problem = arena_guard(compile_discard, &pool);
    assert_non_null(problem);
    assert_non_null(strstr(problem, "discard_if"));
    arena_release(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_move_between_lanes),
        cmocka_unit_test(a_ballot_counts_only_active_lanes),
        cmocka_unit_test(lanes_and_quads_load_each_size),
        cmocka_unit_test(lanes_and_quads_store_each_size),
        cmocka_unit_test(stores_that_ignore_the_mask_need_one_active_lane),
        cmocka_unit_test(addresses_are_loaded_moved_and_chosen),
        cmocka_unit_test(loads_read_nothing_beyond_their_elements),
        cmocka_unit_test(cancelling_ends_an_endless_loop),
        cmocka_unit_test(a_loop_with_no_active_lane_does_not_run),
        cmocka_unit_test(an_opcode_that_was_not_lowered_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
