/* Arithmetic, control flow, memory and subgroups become valid SPIR-V that asks for no feature that the device lacks. */
#include "modules.h"

#include "compiler/nir/nir_library.h"

#define LAST_PORTABLE_ALU_OP NIR_OP_UNPACK_64_HIGH

static nir_builder new_compute_shader(arena *pool)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_COMPUTE);
    for (unsigned axis = 0; axis < 3; axis++)
        b.shader->layout.local_size[axis] = 4;
    return b;
}

static nir_value *unknown_value(nir_builder *b, unsigned index, unsigned bits)
{
    nir_value *value = nir_load_constant(b, nir_imm(b, index * sizeof(uint64_t), 32), 0, bits == 1 ? 32 : bits);
    return bits == 1 ? nir_ine(b, value, nir_imm_int(b, 0)) : value;
}

static void keep_value(nir_builder *b, nir_value *value)
{
    if (value->bits != 32)
        value = value->bits == 1 ? nir_b2i(b, value, 32) : nir_u2u(b, value, 32);
    nir_store_storage(b, nir_imm_int(b, 0), nir_imm(b, b->shader->value_count * sizeof(uint32_t), 32), value);
}

static bool operand_has_size(nir_op op, nir_operand_kind kind, unsigned bits)
{
    bool is_transcendental = op >= NIR_OP_FEXP2 && op <= NIR_OP_FCOS;
    if (kind == NIR_OPERAND_FLOAT)
        return bits >= 16 && !(bits == 64 && is_transcendental);
    return bits > 1 || kind == NIR_OPERAND_ANY || kind == NIR_OPERAND_BOOL;
}

static void every_arithmetic_opcode_at_every_size(arena *pool)
{
    static const unsigned sizes[] = {1, 8, 16, 32, 64};
    nir_builder b = new_compute_shader(pool);
    b.exact = true;
    for (nir_op op = NIR_OP_FADD; op <= LAST_PORTABLE_ALU_OP; op++) {
        const nir_op_info *info = &nir_op_infos[op];
        for (size_t i = 0; i < ARRAY_SIZE(sizes) * ARRAY_SIZE(sizes); i++) {
            unsigned bits = sizes[i / ARRAY_SIZE(sizes)];
            unsigned result_bits = sizes[i % ARRAY_SIZE(sizes)];
            bool has_result_size =
                info->result_has_own_size ? operand_has_size(op, info->result.kind, result_bits) : bits == result_bits;
            if (!has_result_size || !operand_has_size(op, info->sources[info->sizing_source].kind, bits))
                continue;
            nir_value *sources[NIR_MAX_FIXED_SOURCES];
            for (unsigned s = 0; s < info->source_count; s++)
                sources[s] = unknown_value(&b, s, info->sources[s].bits ? info->sources[s].bits : bits);
            keep_value(&b, nir_alu(&b, op, sources, result_bits));
        }
    }
    const vk_shader_code *code = compile_valid(pool, b.shader);
    assert_true(count_decorated(code, SpvDecorationNoContraction, ANY_OPERAND) > 0);
    assert_true(code->uses_uniforms);
    assert_int_equal(count_op(code, SpvOpSRem), 0);
    for (unsigned bits = 16; bits <= 64; bits *= 2)
        assert_true(has_mode(code, SpvExecutionModeSignedZeroInfNanPreserve, bits));
}

static void only_an_unknown_divisor_is_guarded(arena *pool)
{
    nir_builder b = new_compute_shader(pool);
    keep_value(&b, nir_idiv(&b, unknown_value(&b, 0, 32), nir_imm_int(&b, 7)));
    assert_int_equal(count_op(compile_valid(pool, b.shader), SpvOpSelect), 0);
    keep_value(&b, nir_udiv(&b, unknown_value(&b, 0, 32), unknown_value(&b, 1, 32)));
    assert_int_equal(count_op(compile_valid(pool, b.shader), SpvOpSelect), 2);
}

static void a_power_of_zero_is_one_whatever_the_base(arena *pool)
{
    nir_builder b = new_compute_shader(pool);
    keep_value(&b, nir_fpow(&b, unknown_value(&b, 0, 32), unknown_value(&b, 1, 32)));
    assert_int_equal(count_op(compile_valid(pool, b.shader), SpvOpSelect), 1);
}

static void only_a_load_that_may_poll_is_volatile(arena *pool)
{
    const char *body = "%place = load_constant 0\n"
                       "%last = loop %i = 0 {\n"
                       "  %near = iadd %place, 4\n %flag = load_storage 0, %near\n %item = load_storage 1, %i\n"
                       "  %done = ieq %flag, %item\n if %done { break %i }\n"
                       "  %next = iadd %i, 4\n continue %next\n"
                       "}\n"
                       "%x = load_storage 0, 0\n store_storage 0, %last, %x";
    assert_int_equal(count_volatile_loads(compile_valid(pool, parse_body(pool, "fragment", body))), 1);
}

static void a_long_table_is_a_buffer(arena *pool)
{
    static const uint32_t table[1000] = {[999] = 7};
    nir_builder b = new_compute_shader(pool);
    b.shader->table = table;
    b.shader->table_words = ARRAY_SIZE(table);
    keep_value(&b, nir_load_table(&b, unknown_value(&b, 0, 32), 0, ARRAY_SIZE(table)));
    const vk_shader_code *code = compile_valid(pool, b.shader);
    assert_int_equal(code->bindings[0].kind, VK_BINDING_TABLE);
    assert_int_equal(code->table_words, ARRAY_SIZE(table));
}

static void packing_halves_needs_no_small_types(arena *pool)
{
    features.int16 = false;
    nir_builder b = new_compute_shader(pool);
    keep_value(&b, nir_f2f(&b, unknown_value(&b, 0, 32), 16));
    keep_value(&b, nir_f2f(&b, nir_u2u(&b, unknown_value(&b, 1, 32), 16), 32));
    const vk_shader_code *code = compile_valid(pool, b.shader);
    assert_false(has_capability(code, SpvCapabilityInt16));
    assert_false(has_capability(code, SpvCapabilityFloat16));
}

static void values_pass_through_loops_and_branches(arena *pool)
{
    const char *body = "%a = load_input slot=32\n"
                       "%sum = loop %i = 0, %total = %a {\n"
                       "  %done = flt 8.0, %total\n"
                       "  if %done { break %total }\n"
                       "  %odd = iand %i, 1\n %skip = ieq %odd, 0\n %next = iadd %i, 1\n"
                       "  discard_if %skip\n"
                       "  %more = if %skip { continue %next, %total } else {\n %x = fadd %total, %a\n yield %x }\n"
                       "  continue %next, %more\n"
                       "}\n"
                       "store_output %sum slot=3";
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", body));
    assert_int_equal(count_op(code, SpvOpLoopMerge), 1);
    /* Two for the branches, one for the discard, and one by which a discarded fragment leaves the loop. */
    assert_int_equal(count_op(code, SpvOpBranchConditional), 4);
    assert_int_equal(count_op(code, SpvOpKill), 0);
}

static void a_discard_outside_loops_keeps_derivatives(arena *pool)
{
    const char *body = "%a = load_input slot=32\n %low = flt %a, 0.5\n discard_if %low\n"
                       "%d = ddx %a\n store_output %d slot=3";
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", body));
    assert_int_equal(count_op(code, SpvOpDemoteToHelperInvocation), 1);
    assert_int_equal(count_op(code, SpvOpKill), 0);
}

static void every_atomic_works_on_integers_alone(arena *pool)
{
    nir_builder b = new_compute_shader(pool);
    b.shader->shared_size = 64;
    nir_value *buffers[] = {nir_imm_int(&b, 1), nir_imm(&b, NIR_SHARED_MEMORY, 32)};
    nir_value *x = unknown_value(&b, 0, 32);
    for (size_t i = 0; i < ARRAY_SIZE(buffers); i++) {
        for (nir_atomic_op op = 0; op <= NIR_ATOMIC_FCOMPARE_EXCHANGE; op++)
            keep_value(&b, nir_storage_atomic(&b, buffers[i], x, x, x, op));
        nir_store_narrow_storage(&b, buffers[i], x, nir_load_narrow_storage(&b, buffers[i], nir_ineg(&b, x), 8));
        nir_control_barrier(&b);
        nir_memory_barrier(&b);
    }
    const vk_shader_code *code = compile_valid(pool, b.shader);
    assert_false(has_capability(code, SpvCapabilityAtomicFloat32AddEXT));
    assert_false(has_capability(code, SpvCapabilityStorageBuffer8BitAccess));
    assert_int_equal(count_op(code, SpvOpLoopMerge), 8);
}

static void only_bound_buffers_get_descriptors(arena *pool)
{
    key.constant_buffers = BIT(2);
    key.storage_buffers = BIT(1) | BIT(4);
    key.storage_skews[4] = 3;
    key.first_binding = 7;
    const char *body = "%i = load_constant 16 buffer=2\n %j = load_constant 16 buffer=3\n"
                       "%x = load_storage %i, %j\n %size = storage_size 4\n %y = load_storage 9, 0\n"
                       "%sum = iadd %x, %y\n store_storage 1, %size, %sum";
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", body));
    static const vk_binding expected[] = {
        {.kind = VK_BINDING_CONSTANTS, .unit = 2},
        {.kind = VK_BINDING_STORAGE, .unit = 1, .is_written = true},
        {.kind = VK_BINDING_STORAGE, .unit = 4},
    };
    assert_int_equal(code->binding_count, ARRAY_SIZE(expected));
    assert_memory_equal(code->bindings, expected, sizeof(expected));
    assert_int_equal(count_decorated(code, SpvDecorationBinding, 9), 1);
    assert_false(code->uses_uniforms);
}

static void scratch_and_the_table_are_arrays(arena *pool)
{
    static const uint32_t table[] = {3, 1, 4, 1, 5};
    nir_builder b = new_compute_shader(pool);
    b.shader->table = table;
    b.shader->table_words = ARRAY_SIZE(table);
    b.shader->scratch_words = 8;
    nir_value *index = unknown_value(&b, 0, 32);
    nir_store_scratch(&b, index, nir_load_table(&b, index, 1, 4), 2, 6);
    keep_value(&b, nir_load_scratch(&b, unknown_value(&b, 1, 32), 2, 6));
    assert_int_equal(count_op(compile_valid(pool, b.shader), SpvOpConstantComposite), 1);
}

static const vk_shader_code *compile_subgroup_ops(arena *pool)
{
    nir_builder b = new_compute_shader(pool);
    nir_value *x = nir_iadd(&b, unknown_value(&b, 0, 32), nir_subgroup_invocation(&b));
    keep_value(&b, nir_ballot(&b, unknown_value(&b, 1, 1)));
    keep_value(&b, nir_shuffle(&b, x, nir_read_first_lane(&b, x)));
    for (nir_scan scan = 0; scan <= NIR_SCAN_EXCLUSIVE; scan++)
        keep_value(&b, nir_subgroup_reduce(&b, x, NIR_OP_FMAX, scan, 0));
    keep_value(&b, nir_subgroup_reduce(&b, x, NIR_OP_IADD, NIR_SCAN_ALL, 4));
    return compile_valid(pool, b.shader);
}

static void subgroups_use_what_the_stage_has(arena *pool)
{
    const vk_shader_code *code = compile_subgroup_ops(pool);
    assert_int_equal(count_op(code, SpvOpGroupNonUniformIAdd), 2);
    assert_false(has_capability(code, SpvCapabilityGroupNonUniformClustered));

    features.subgroups.stages = BIT(STAGE_FRAGMENT);
    code = compile_subgroup_ops(pool);
    assert_false(has_capability(code, SpvCapabilityGroupNonUniform));
    assert_false(has_capability(code, SpvCapabilityGroupNonUniformBallot));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MODULE_TEST(every_arithmetic_opcode_at_every_size),    MODULE_TEST(packing_halves_needs_no_small_types),
        MODULE_TEST(a_power_of_zero_is_one_whatever_the_base), MODULE_TEST(only_a_load_that_may_poll_is_volatile),
        MODULE_TEST(only_an_unknown_divisor_is_guarded),       MODULE_TEST(a_long_table_is_a_buffer),
        MODULE_TEST(values_pass_through_loops_and_branches),   MODULE_TEST(a_discard_outside_loops_keeps_derivatives),
        MODULE_TEST(every_atomic_works_on_integers_alone),     MODULE_TEST(only_bound_buffers_get_descriptors),
        MODULE_TEST(scratch_and_the_table_are_arrays),         MODULE_TEST(subgroups_use_what_the_stage_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
