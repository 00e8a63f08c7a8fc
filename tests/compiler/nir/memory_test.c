/* Memory, barriers, subgroups and `precise`: what the optimiser must keep, and what the linker and drivers are told. */
#include <math.h>

#include "compiler/nir/nir_evaluate.h"
#include "harness.h"

static void atomics_tell_signed_from_unsigned(UNUSED arena *pool)
{
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_IMIN, 1, UINT32_MAX, 0), UINT32_MAX);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_UMIN, 1, UINT32_MAX, 0), 1);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_IMAX, 1, UINT32_MAX, 0), 1);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_ADD, 2, UINT32_MAX, 0), 1);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_COMPARE_EXCHANGE, 5, 7, 5), 7);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_COMPARE_EXCHANGE, 5, 7, 6), 5);
}

static void float_atomics_compare_numbers(UNUSED arena *pool)
{
    const uint32_t one = float_to_bits(1);
    const uint32_t nan = float_to_bits(NAN);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_FADD, one, one, 0), float_to_bits(2));
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_FMIN, nan, one, 0), one);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_FMAX, one, nan, 0), one);
    const uint32_t signalling_nan = 0x7f800001;
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_FMIN, one, signalling_nan, 0), signalling_nan);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_FCOMPARE_EXCHANGE, float_to_bits(-0.0f), one, 0), one);
    assert_int_equal(nir_atomic_result(NIR_ATOMIC_FCOMPARE_EXCHANGE, nan, one, nan), nan);
}

static void loads_do_not_pass_stores(arena *pool)
{
    assert_pass_keeps(pool, nir_optimize,
                      "%p, %q, %r, %s = image_load s: %a, t: %b op=fetch dim=d2\n"
                      "image_store s: %c, t: %b, data_x: %p, data_y: %q, data_z: %r, data_w: %s op=fetch dim=d2\n"
                      "%w, %x, %y, %z = image_load s: %a, t: %b op=fetch dim=d2\n store_output %w");
    assert_pass_keeps(pool, nir_optimize,
                      "%x = load_vertex_output %a slot=32\n control_barrier\n"
                      "%y = load_vertex_output %a slot=32\n %sum = fadd %x, %y\n store_patch_output %sum");
}

static void equal_loads_merge_unless_a_loop_may_wait(arena *pool)
{
    assert_pass_gives(pool, nir_optimize,
                      "%x = load_storage 0, %a\n %y = load_storage 0, %a\n %sum = iadd %x, %y\n store_output %sum",
                      "%x = load_storage 0, %a\n %sum = iadd %x, %x\n store_output %sum");
    assert_pass_keeps(pool, nir_optimize,
                      "%x = load_storage 0, %a\n"
                      "%z = loop {\n %y = load_storage 0, %a\n %moved = ine %x, %y\n if %moved { break %y }\n }\n"
                      "store_output %z");
}

static void an_offset_keeps_its_constant_part_outermost(arena *pool)
{
    assert_pass_gives(pool, nir_optimize,
                      "%next = iadd %a, 1\n %row = imul %next, 12\n %offset = iadd %row, %b\n store_output %offset",
                      "%row = imul %a, 12\n %first = iadd %row, %b\n %offset = iadd %first, 12\n store_output %offset");
}

static void an_atomic_stays_though_nothing_reads_it(arena *pool)
{
    nir_shader *shader = parse_shader(pool, "%x = image_atomic s: %a, data_x: %b op=fetch unit=3\n"
                                            "%p, %q, %r, %s = image_load s: %a op=fetch unit=5");
    nir_optimize(shader);
    nir_gather_usage(shader);
    assert_int_equal(shader->usage.image_units, BIT(3));
    assert_int_equal(shader->usage.written_image_units, BIT(3));
    assert_true(shader->usage.has_side_effects);
}

static void reads_of_the_subgroup_stay_in_their_branch(arena *pool)
{
    assert_pass_keeps(pool, nir_optimize,
                      "%outer = read_first_lane %a\n store_output %outer\n %less = flt %b, %c\n"
                      "%x = if %less {\n %inner = read_first_lane %a\n yield %inner\n } else { yield %a }\n"
                      "store_output %x slot=1");
}

static void usage_counts_all_that_an_offset_may_reach(arena *pool)
{
    nir_shader *shader = parse_shader(pool, "%p, %q, %r, %s = tex unit_offset: %a, s: %b unit=2 units=3\n"
                                            "store_patch_output %p slot=33 component=1");
    nir_gather_usage(shader);
    assert_int_equal(shader->usage.texture_units, 0x1c);
    assert_int_equal(shader->usage.patch_output_slots, BIT64(33));
    assert_int_equal(shader->usage.patch_outputs[33], BIT(1));
}

static void precise_reaches_back_through_variables(arena *pool)
{
    const char *format = "local float @part\nlocal precise float @whole\n"
                         "%%part = deref_variable @part\n %%whole = deref_variable @whole\n"
                         "%%product = fmul%s %%a, %%b\n store_deref %%part, %%product write_mask=1\n"
                         "%%x = load_deref %%part\n %%sum = fadd%s %%x, %%c\n store_deref %%whole, %%sum write_mask=1\n"
                         "%%y = load_deref %%whole\n %%later = fadd %%y, %%a\n store_output %%later";
    assert_pass_gives(pool, nir_propagate_precise, arena_printf(pool, format, "", ""),
                      arena_printf(pool, format, ".exact", ".exact"));
}

static bool optimize_with_invariant_output(nir_shader *shader)
{
    nir_variable_create(shader, shader->entry, NIR_MODE_LOCAL, type_scalar(TYPE_FLOAT), "output")->invariant = true;
    return nir_optimize(shader);
}

static void unrolling_keeps_the_bits_of_an_invariant_output(arena *pool)
{
    assert_pass_gives(pool, optimize_with_invariant_output,
                      "%first = fmul %a, %b\n"
                      "%y = loop %i = 0, %x = %first {\n %done = ige %i, 2\n if %done { break %x }\n"
                      "%next = iadd %i, 1\n %scaled = fmul %x, 1.1\n continue %next, %scaled\n }\n"
                      "store_output.exact %y",
                      "%first = fmul %a, %b\n %x = fmul.exact %first, 1.1\n %y = fmul.exact %x, 1.1\n"
                      "store_output.exact %y");
}

static void a_narrow_input_is_interpolated_before_it_is_rounded(arena *pool)
{
    assert_pass_gives(pool, nir_clean_up,
                      "%half:16 = f2f %a\n %wide = f2f %half\n %x = interpolate_at_centroid %wide\n store_output %x",
                      "%x = interpolate_at_centroid %a\n store_output %x");
}

static void a_local_sampler_becomes_its_handle(arena *pool)
{
    nir_shader *shader = parse_shader(pool, "local sampler2D @s\n %s = deref_variable @s\n %handle = pack_64 7, 9\n"
                                            "store_deref %s, %handle write_mask=1\n"
                                            "%p, %q, %r, %t = tex sampler: %s, s: %a, t: %b dim=d2\n store_output %p");
    assert_true(nir_lower_handle_derefs(shader));
    nir_optimize(shader);
    assert_non_null(strstr(print_shader(pool, shader), "handle: 7"));
    nir_gather_usage(shader);
    assert_true(shader->usage.uses_handles);
    assert_int_equal(shader->usage.texture_units, 0);
}

/* Invocation 3 of a subgroup of 8, at (1, 2, 3) in workgroup (1, 2, 3). */
static void serve_system_value(void *data, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    if (instr->op == NIR_OP_STORE_OUTPUT)
        *(uint64_t *)data = sources[0];
    else if (instr->io.slot == SYSTEM_SUBGROUP_SIZE)
        results[0] = 8;
    else
        results[0] = instr->io.slot == SYSTEM_SUBGROUP_INVOCATION ? 3 : instr->io.component + 1;
}

static uint64_t read_system_value(arena *pool, system_value value, unsigned component, unsigned bits)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_COMPUTE);
    memcpy(b.shader->layout.local_size, (uint32_t[]){10, 20, 5}, sizeof(b.shader->layout.local_size));
    nir_store_output(&b, nir_read_system_value(&b, value, component, bits), (nir_io){0});
    uint64_t result = 0;
    assert_true(nir_evaluate(pool, b.shader, serve_system_value, &result, 100));
    return result;
}

static void system_values_follow_from_others(arena *pool)
{
    assert_int_equal(read_system_value(pool, SYSTEM_GLOBAL_INVOCATION_ID, 1, 32), 42);
    assert_int_equal(read_system_value(pool, SYSTEM_LOCAL_INVOCATION_INDEX, 0, 32), 621);
    assert_int_equal(read_system_value(pool, SYSTEM_SUBGROUP_EQ_MASK, 0, 64), 0x08);
    assert_int_equal(read_system_value(pool, SYSTEM_SUBGROUP_GE_MASK, 0, 64), 0xf8);
    assert_int_equal(read_system_value(pool, SYSTEM_SUBGROUP_GT_MASK, 0, 64), 0xf0);
    assert_int_equal(read_system_value(pool, SYSTEM_SUBGROUP_LE_MASK, 0, 64), 0x0f);
    assert_int_equal(read_system_value(pool, SYSTEM_SUBGROUP_LT_MASK, 0, 64), 0x07);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(atomics_tell_signed_from_unsigned),
        GUARDED_TEST(float_atomics_compare_numbers),
        GUARDED_TEST(loads_do_not_pass_stores),
        GUARDED_TEST(equal_loads_merge_unless_a_loop_may_wait),
        GUARDED_TEST(an_offset_keeps_its_constant_part_outermost),
        GUARDED_TEST(an_atomic_stays_though_nothing_reads_it),
        GUARDED_TEST(reads_of_the_subgroup_stay_in_their_branch),
        GUARDED_TEST(usage_counts_all_that_an_offset_may_reach),
        GUARDED_TEST(precise_reaches_back_through_variables),
        GUARDED_TEST(unrolling_keeps_the_bits_of_an_invariant_output),
        GUARDED_TEST(a_narrow_input_is_interpolated_before_it_is_rounded),
        GUARDED_TEST(a_local_sampler_becomes_its_handle),
        GUARDED_TEST(system_values_follow_from_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
