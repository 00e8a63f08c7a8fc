/* What each pass makes of a small shader, and what it must leave alone. */
#include "harness.h"

static void locals_gain_results_and_parameters(arena *pool)
{
    assert_pass_gives(pool, nir_lower_locals_to_ssa,
                      "local vec2 @v = 1.0, 2.0\n"
                      "%v = deref_variable @v\n %less = flt %a, %b\n"
                      "loop {\n"
                      "    %x, %y = load_deref %v\n %sum = fadd %x, %y\n store_deref %v, %sum write_mask=1\n"
                      "    if %less { break }\n"
                      "}\n"
                      "%p, %q = load_deref %v\n store_output %p\n store_output %q slot=1",
                      "%less = flt %a, %b\n"
                      "%p = loop %x = 1.0 {\n %sum = fadd %x, 2.0\n if %less { break %sum }\n continue %sum\n }\n"
                      "store_output %p\n store_output 2.0 slot=1");
}

static void a_variable_index_keeps_a_large_local_in_memory(arena *pool)
{
    const char *text = "local float[40] @v\n"
                       "%v = deref_variable @v\n %to = deref_element %v, %a\n store_deref %to, %c write_mask=1\n"
                       "%from = deref_element %v, %b\n %x = load_deref %from\n store_output %x";
    assert_pass_keeps(pool, nir_optimize, text);
    nir_shader *shader = parse_shader(pool, text);
    assert_true(nir_lower_locals_to_scratch(shader));
    assert_int_equal(shader->scratch_words, 40);
    assert_int_equal(run_shader(shader, (uint32_t[RUN_INPUTS]){1000, 39, 7}).outputs[0], 7);
}

static bool dirty_scratch(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    if (&instr->link != b->function->body->instrs.next)
        return false;
    for (uint32_t word = 0; word < b->shader->scratch_words; word++)
        nir_store_scratch(b, nir_imm_int(b, word), nir_imm_int(b, -1), 0, b->shader->scratch_words);
    return true;
}

static void unwritten_elements_read_zero_whatever_scratch_held(arena *pool)
{
    for (unsigned length = 20; length <= 200; length *= 10) {
        const char *format = "local int[%u] @v\n %%v = deref_variable @v\n %%to = deref_element %%v, 3\n"
                             "store_deref %%to, %%c write_mask=1\n"
                             "%%from = deref_element %%v, %%a\n %%x = load_deref %%from\n store_output %%x";
        nir_shader *shader = parse_shader(pool, arena_printf(pool, format, length));
        nir_lower_locals_to_scratch(shader);
        assert_true(nir_visit_instrs(shader, dirty_scratch, NULL));
        for (uint32_t index = 0; index < length; index++)
            assert_int_equal(run_shader(shader, (uint32_t[RUN_INPUTS]){index, 0, 7}).outputs[0], index == 3 ? 7 : 0);
    }
}

static const char *nested_ifs(arena *pool, unsigned depth)
{
    const char *text = "discard_if true";
    for (unsigned i = 0; i < depth; i++)
        text = arena_printf(pool, "if true { %s }", text);
    return text;
}

static void inlining_leaves_drivers_room_to_nest(arena *pool)
{
    assert_null(failure_of(pool, nir_inline_functions, nested_ifs(pool, NIR_MAX_SOURCE_NESTING)));
    assert_string_equal(failure_of(pool, nir_inline_functions, nested_ifs(pool, NIR_MAX_SOURCE_NESTING + 1)),
                        "control flow is nested too deeply");
}

static void an_array_of_constants_becomes_a_table(arena *pool)
{
    const char *format = "local ivec3 @v\n %%v = deref_variable @v\n store_deref %%v, 5, 6, 7 write_mask=7\n"
                         "%%e = deref_element %%v, %%a\n %%x = load_deref %%e\n store_output %%x\n"
                         "store_deref %%v, %d write_mask=2";
    assert_pass_gives(pool, nir_lower_locals_to_scratch, arena_printf(pool, format, 6),
                      "shader fragment table=5, 6, 7\n entry \"main\" {\n %a = load_input\n %scaled = imul %a, 1\n"
                      "%first = iadd 0, %scaled\n %word = iadd %first, 0\n %x = load_table %word count=3\n"
                      "store_output %x\n }");
    nir_shader *overwritten = parse_shader(pool, arena_printf(pool, format, 9));
    nir_lower_locals_to_scratch(overwritten);
    assert_int_equal(overwritten->table_words, 0);
}

static void a_variable_index_into_a_vector_selects(arena *pool)
{
    assert_pass_gives(pool, nir_optimize,
                      "local vec2 @v = 3.0, 4.0\n"
                      "%v = deref_variable @v\n %e = deref_element %v, %a\n %x = load_deref %e\n store_output %x",
                      "%first = ieq %a, 0\n %x = select %first, 3.0, 4.0\n store_output %x");
}

static void equal_computations_merge_only_where_visible(arena *pool)
{
    assert_pass_gives(pool, nir_clean_up, "%x = fmul %a, %b\n %y = fmul %b, %a\n %z = fadd %x, %y\n store_output %z",
                      "%x = fmul %a, %b\n %z = fadd %x, %x\n store_output %z");
    assert_pass_keeps(pool, nir_clean_up,
                      "%less = flt %a, %b\n if %less {\n %x = fmul %a, %b\n store_output %x\n }\n"
                      "%y = fmul %a, %b\n store_output %y slot=1");
}

static void only_fixed_loads_merge(arena *pool)
{
    const char *format = "%%p = kernel_argument\n %%x = load_lanes %%p, 0 size=4 is_fixed=%d\n"
                         "%%y = load_lanes %%p, 0 size=4 is_fixed=%d\n %%z = isub %%x, %%y\n store_output %%z";
    assert_pass_keeps(pool, nir_clean_up, arena_printf(pool, format, 0, 0));
    assert_pass_gives(pool, nir_clean_up, arena_printf(pool, format, 1, 1), "store_output 0");
}

static void constant_branches_go(arena *pool)
{
    assert_pass_gives(pool, nir_clean_up, "%x = if false { yield %a } else { yield %b }\n store_output %x",
                      "store_output %b");
    assert_pass_gives(pool, nir_clean_up, "loop {\n if true { break }\n store_output %a\n }\n store_output %b",
                      "store_output %b");
}

static void small_branches_become_selects(arena *pool)
{
    const char *text = "%less = flt %a, %b\n"
                       "%x = if %less {\n %y = fmul %a, %c\n discard_if true\n yield %y\n } else { yield %c }\n"
                       "store_output %x";
    assert_pass_gives(pool, nir_optimize, text,
                      "%less = flt %a, %b\n %y = fmul %a, %c\n discard_if %less\n %x = select %less, %y, %c\n"
                      "store_output %x");
    assert_pass_keeps(pool, nir_clean_up, text);
}

static void derivatives_stay_in_their_branch_and_loop(arena *pool)
{
    assert_pass_keeps(pool, nir_optimize,
                      "%less = flt %a, %b\n %x = if %less {\n %y = ddx %a\n yield %y\n } else { yield %c }\n"
                      "store_output %x");
    assert_pass_keeps(pool, nir_optimize,
                      "%r = loop %x = %a {\n %d = ddx %b\n %y = fadd %x, %d\n %done = flt %c, %y\n"
                      "if %done { break %y }\n continue %y\n }\n store_output %r");
}

static const char *counted_loop(arena *pool, unsigned count)
{
    return arena_printf(pool,
                        "%%r = loop %%i = 0, %%x = %%a {\n %%done = ige %%i, %u\n if %%done { break %%x }\n"
                        "%%y = fmul %%x, %%b\n %%next = iadd %%i, 1\n continue %%next, %%y\n }\n store_output %%r",
                        count);
}

static void only_small_counted_loops_unroll(arena *pool)
{
    assert_pass_gives(pool, nir_optimize, counted_loop(pool, 2),
                      "%x = fmul %a, %b\n %y = fmul %x, %b\n store_output %y");
    assert_pass_gives(pool, nir_optimize, counted_loop(pool, 0), "store_output %a");
    assert_pass_keeps(pool, nir_optimize, counted_loop(pool, 1000));
}

static void invariant_work_leaves_loops(arena *pool)
{
    const char *format = "%s %%r = loop %%x = %%a {\n %s %%y = fadd %%x, %%step\n %%done = flt %%c, %%y\n"
                         "if %%done { break %%y }\n continue %%y\n }\n store_output %%r";
    const char *step = "%step = fsqrt %b\n";
    assert_pass_gives(pool, nir_optimize, arena_printf(pool, format, "", step), arena_printf(pool, format, step, ""));
}

static void parameters_that_only_feed_themselves_die(arena *pool)
{
    nir_shader *shader = parse_shader(pool, "%r, %s = loop %x = %a, %unused = %b {\n"
                                            "%more = fadd %unused, 1.0\n %y = fadd %x, %x\n %done = flt %c, %y\n"
                                            "if %done { break %more, %y }\n continue %y, %more\n }\n store_output %s");
    assert_true(nir_remove_dead_code(shader));
    assert_false(nir_remove_dead_code(shader));
    assert_string_equal(print_shader(pool, shader), "shader fragment\n"
                                                    "entry \"main\" {\n"
                                                    "    %0 = load_input\n"
                                                    "    %1 = load_input slot=2\n"
                                                    "    %2 = loop %3 = %0 {\n"
                                                    "        %4 = fadd %3, %3\n"
                                                    "        %5 = flt %1, %4\n"
                                                    "        if %5 {\n"
                                                    "            break %4\n"
                                                    "        }\n"
                                                    "        continue %4\n"
                                                    "    }\n"
                                                    "    store_output %2\n"
                                                    "    return\n"
                                                    "}\n");
}

static void a_position_fuses_whoever_else_reads_the_product(arena *pool)
{
    const char *format = "shader %s\nentry \"main\" {\n %%a = load_input\n %%p = fmul %%a, 3.0\n %%s = %s\n"
                         "store_output %%s\n store_output %%p slot=1\n }";
    assert_pass_gives(pool, nir_fuse_multiply_add, arena_printf(pool, format, "vertex", "fsub %a, %p"),
                      arena_printf(pool, format, "vertex", "ffma %a, -3.0, %a"));
    assert_pass_keeps(pool, nir_fuse_multiply_add, arena_printf(pool, format, "fragment", "fsub %a, %p"));
    assert_pass_keeps(pool, nir_fuse_multiply_add,
                      "shader vertex\nentry \"main\" {\n %a = load_input\n %p = fmul %a, 3.0\n %s = fsub %a, %p\n"
                      "store_output %p\n store_output %s slot=32\n }");
    assert_pass_keeps(pool, nir_fuse_multiply_add, arena_printf(pool, format, "vertex", "fsub.exact %a, %p"));
}

static void a_sum_fuses_the_product_of_its_own_block(arena *pool)
{
    const char *format =
        "%%outer = fmul %%a, 3.0\n %%c = flt %%a, 0.0\n if %%c {\n %%inner = fmul %%a, 5.0\n %%s = %s\n"
        "store_output %%s\n }";
    assert_pass_gives(pool, nir_fuse_multiply_add, arena_printf(pool, format, "fadd %inner, %outer"),
                      arena_printf(pool, format, "ffma %a, 5.0, %outer"));
}

static void divisions_that_are_rounded_stay(arena *pool)
{
    assert_pass_gives(pool, nir_fuse_multiply_add, "%x = fdiv %a, 5.0\n store_output %x",
                      "%x = fmul %a, 0.2\n store_output %x");
    assert_pass_keeps(pool, nir_fuse_multiply_add, "%x = fdiv %a, 41.0\n %y = ffloor %x\n store_output %y");
    assert_pass_keeps(pool, nir_fuse_multiply_add, "%x = fdiv %a, %b\n store_output %x");
}

static void a_squared_length_that_was_normalised_needs_no_division(arena *pool)
{
    const char *format = "%%x = %s\n %%r = frsq %%x\n store_output %%r\n %s\n store_output %%y slot=1";
    const char *division = "%y = fdiv %b, %x";
    assert_pass_gives(pool, nir_fuse_multiply_add, arena_printf(pool, format, "fmul %a, %a", division),
                      arena_printf(pool, format, "fmul %a, %a", "%i = fmul %r, %r\n %y = fmul %b, %i"));
    assert_pass_keeps(pool, nir_fuse_multiply_add, arena_printf(pool, format, "fmul %a, %c", division));
}

static void uniform_factors_gather_unless_the_result_is_invariant(arena *pool)
{
    const char *format = "%%u = load_constant 0\n %%x = fmul %%a, %%u\n %%y = fmul %%x, 3.0\n store_output%s %%y";
    assert_pass_gives(pool, nir_fuse_multiply_add, arena_printf(pool, format, ""),
                      "%u = load_constant 0\n %x = fmul %u, 3.0\n %y = fmul %a, %x\n store_output %y");
    assert_pass_keeps(pool, nir_fuse_multiply_add, arena_printf(pool, format, ".exact"));
}

static void many_returns_do_not_nest(arena *pool)
{
    text_buffer text = {.pool = pool};
    for (unsigned i = 0; i < 2 * NIR_MAX_NESTING; i++)
        text_printf(&text, "%%t%u = ieq %%a, %u\n if %%t%u {\n store_output %u\n return\n }\n", i, i, i, 3 * i);
    nir_shader *shader = parse_shader(pool, text.data);
    nir_inline_functions(shader);
    nir_optimize(shader);
    assert_null(nir_validate(shader));
    assert_int_equal(run_shader(shader, (uint32_t[RUN_INPUTS]){333}).outputs[0], 999);
}

static void bad_call_graphs_are_refused(arena *pool)
{
    assert_string_equal(failure_of(pool, nir_inline_functions,
                                   "shader vertex\nfunction \"f\" { call \"f\" }\nentry \"main\" { return }"),
                        "function f is recursive");
    assert_string_equal(failure_of(pool, nir_inline_functions, "call \"g\""), "function g is called but not defined");

    text_buffer text = {.pool = pool};
    text_printf(&text, "shader vertex\nentry \"main\" { call \"f40\" }\nfunction \"f0\" { return }\n");
    for (unsigned i = 0; i < 40; i++)
        text_printf(&text, "function \"f%u\" {\n call \"f%u\"\n call \"f%u\"\n }\n", i + 1, i, i);
    assert_non_null(strstr(failure_of(pool, nir_inline_functions, text.data), "too large"));
}

static void bad_text_names_its_fault(arena *pool)
{
    static const char *const cases[][2] = {
        {"shader vertex\nentry \"main\" {\n frobnicate\n }", "line 3: unknown opcode"},
        {"%x = fadd %a, %nothing", "unknown name"},
        {"%x = fadd %a", "too few sources"},
        {"%x = fadd %a, 1.0:16", "fadd: a source has the wrong size"},
        {"if true { %x = fneg %a }\n store_output %x", "not visible"},
        {"break", "nothing for it to leave"},
        {"%x = if true { yield %a }", "wrong number of values"},
        {"return\n return", "only jump"},
        {"%x = load_scratch 0 count=4", "beyond the shader's scratch"},
        {"shader vertex\nentry \"main\" {", "unknown opcode"},
    };
    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        const char *failure = failure_of(pool, NULL, cases[i][0]);
        if (!failure || !strstr(failure, cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], failure);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(locals_gain_results_and_parameters),
        GUARDED_TEST(a_variable_index_keeps_a_large_local_in_memory),
        GUARDED_TEST(unwritten_elements_read_zero_whatever_scratch_held),
        GUARDED_TEST(inlining_leaves_drivers_room_to_nest),
        GUARDED_TEST(an_array_of_constants_becomes_a_table),
        GUARDED_TEST(a_variable_index_into_a_vector_selects),
        GUARDED_TEST(equal_computations_merge_only_where_visible),
        GUARDED_TEST(only_fixed_loads_merge),
        GUARDED_TEST(constant_branches_go),
        GUARDED_TEST(small_branches_become_selects),
        GUARDED_TEST(derivatives_stay_in_their_branch_and_loop),
        GUARDED_TEST(only_small_counted_loops_unroll),
        GUARDED_TEST(invariant_work_leaves_loops),
        GUARDED_TEST(parameters_that_only_feed_themselves_die),
        GUARDED_TEST(a_position_fuses_whoever_else_reads_the_product),
        GUARDED_TEST(a_sum_fuses_the_product_of_its_own_block),
        GUARDED_TEST(divisions_that_are_rounded_stay),
        GUARDED_TEST(a_squared_length_that_was_normalised_needs_no_division),
        GUARDED_TEST(uniform_factors_gather_unless_the_result_is_invariant),
        GUARDED_TEST(many_returns_do_not_nest),
        GUARDED_TEST(bad_call_graphs_are_refused),
        GUARDED_TEST(bad_text_names_its_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
