/* Types of 8 and 16 bits, handles and cooperative matrices: their literals, conversions and rules. */
#include "tests/compiler/glsl/harness.h"

#define WITH(extension) "#version 460\n#extension GL_" #extension " : require\n"
#define EXPLICIT WITH(EXT_shader_explicit_arithmetic_types)
#define HANDLES WITH(ARB_bindless_texture)
#define COOPERATIVE                                                                                                    \
    WITH(KHR_cooperative_matrix)                                                                                       \
    "#define M(rows, columns, use) coopmat<float, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>\n"

static void small_constants_have_their_bits(UNUSED void **state)
{
    static const struct {
        const char *type;
        const char *value;
        uint64_t bits;
    } cases[] = {
        {"float16_t", "1.5hf", 0x3e00},
        /* Just above a tie, which rounding to a float first would make exact. */
        {"float16_t", "1.00048828126HF", 0x3c01},
        {"float16_t", "3s * 0.5hf", 0x3e00},
        {"float32_t", "0.5hf * 3", 0x3fc00000},
        {"uint16_t", "0xffffus + 2us", 1},
        {"int32_t", "int8_t(-2) + uint8_t(1)", 255},
        {"int32_t", "int16_t(-8) >> 1s", 0xfffffffc},
        {"int64_t", "4000000000u", 4000000000},
        {"int", "max(7us, -1)", 7},
        {"int", "int[3s](4, 5, 6)[uint8_t(2)]", 6},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        nir_shader *shader =
            assert_compiles(STAGE_VERTEX, format_text(EXPLICIT "uniform %s u = %s;", cases[i].type, cases[i].value));
        assert_int_equal(find_variable(shader, "u")->initializer[0], cases[i].bits);
    }
}

static void small_members_are_captured_closely(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(
        STAGE_VERTEX, EXPLICIT "layout(xfb_offset = 2, xfb_stride = 10) out B { f16vec3 a; int16_t b; } block;");
    assert_int_equal(find_variable(shader, "block")->type->fields[1].xfb_offset, 8);
}

static void layouts_choose_between_units_and_handles(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_FRAGMENT, HANDLES
                                         "uniform sampler2D before; layout(bindless_sampler) uniform;\n"
                                         "uniform sampler2D after; layout(bound_sampler) uniform sampler2D own;\n"
                                         "writeonly uniform image2D image;");
    assert_false(find_variable(shader, "before")->is_bindless);
    assert_true(find_variable(shader, "after")->is_bindless);
    assert_false(find_variable(shader, "own")->is_bindless);
    assert_false(find_variable(shader, "image")->is_bindless);
}

static void a_constructed_sampler_is_given_a_place(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_FRAGMENT, HANDLES
                                         "uniform uvec2 bits; void main() { texture(sampler2D(bits), vec2(0)); }");
    const nir_instr *place = nir_tex_sources(find_instr(shader, NIR_OP_TEX)).sampler->instr;
    assert_int_equal(place->deref.variable->mode, NIR_MODE_LOCAL);
    assert_int_equal(find_instr(shader, NIR_OP_STORE_DEREF)->sources[1]->bits, 64);
}

static void cooperative_matrices_work_element_by_element(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(
        STAGE_COMPUTE, COOPERATIVE "buffer B { vec4 data[]; };\n"
                                   "const M(16, 8, Accumulator) start = -(M(16, 8, Accumulator)(3) * 2);\n"
                                   "void main() { M(16, 8, A) a; M(8, 8, B) b[2]; M(16, 8, Accumulator) sum = start;\n"
                                   "coopMatLoad(a, data, 0, 2, gl_CooperativeMatrixLayoutRowMajor); a += a;\n"
                                   "for (int i = 0; i < b[1].length(); i++) b[1][i] = i;\n"
                                   "coopMatStore(coopMatMulAdd(a, b[1], sum), data, 64, 4, 1); }");
    const nir_variable *start = find_variable(shader, "start");
    for (uint32_t i = 0; i < start->type->length; i++)
        assert_int_equal(start->initializer[i], float_to_bits(-6));
}

static void atomics_take_scopes(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(
        STAGE_COMPUTE, WITH(KHR_memory_scope_semantics) "shared int i;\n"
                                                        "void main() { atomicMax(i, 1, gl_ScopeWorkgroup, "
                                                        "gl_StorageSemanticsShared, 0); }");
    assert_int_equal(find_instr(shader, NIR_OP_DEREF_ATOMIC)->immediates[0], NIR_ATOMIC_IMAX);
    assert_compiles(
        STAGE_COMPUTE,
        WITH(KHR_memory_scope_semantics) "buffer B { readonly int from; writeonly int to; };\n"
                                         "void main() { atomicStore(to, atomicLoad(from, 1, 0, 0), 1, 0, 0); }");
}

static void demote_is_not_discard(UNUSED void **state)
{
    nir_shader *shader =
        assert_compiles(STAGE_FRAGMENT, WITH(EXT_demote_to_helper_invocation) "void main() { demote; }");
    assert_non_null(find_instr(shader, NIR_OP_DEMOTE_IF));
}

static const struct {
    const char *source;
    const char *log;
} errors[] = {
    {"#version 460\nfloat f = 1.0hf;", "a 16-bit float needs"},
    {EXPLICIT "float16_t f = 1.0;", "is float, where float16_t is needed"},
    {EXPLICIT "int16_t i = 1us;", "is uint16_t, where int16_t is needed"},
    {EXPLICIT "int i = 65536s;", "does not fit in 16 bits"},
    {HANDLES "void main() { sampler2D a, b; a == b; }", "cannot compare"},
    {HANDLES "layout(bindless_image) uniform sampler2D s;", "cannot have layout(bindless_image)"},
    {HANDLES "struct S { image2D i; };", "needs a format"},
    {WITH(KHR_shader_subgroup_clustered) "void main() { subgroupClusteredAdd(1, 3); }", "a power of two"},
    {COOPERATIVE "uniform M(8, 8, A) m;", "cannot be a uniform"},
    {COOPERATIVE "struct S { M(8, 8, A) m; }; shared S s[2];", "cannot be a uniform or shared"},
    {COOPERATIVE "buffer B { M(8, 8, A) m; };", "a block cannot hold"},
    {COOPERATIVE "M(8, 8, A) m; bool same = m == m;", "cannot compare"},
    {COOPERATIVE "M(8, 8, A) a; M(8, 8, B) b = a;", "is needed"},
    {COOPERATIVE "M(8, 8, A) a; void main() { a + 1.0; }", "cannot take"},
    {COOPERATIVE "M(8, 7, A) a;", "multiples of 8"},
    {COOPERATIVE "M(8, 16, A) a; M(8, 8, B) b; M(8, 8, Accumulator) c = coopMatMulAdd(a, b, M(8, 8, Accumulator)(0));",
     "8x16 times 8x8"},
    {COOPERATIVE "M(8, 8, A) a; float local[64]; void main() { coopMatLoad(a, local, 0, 8, 0); }",
     "buffer or shared array"},
};

static void misuse_is_refused(UNUSED void **state)
{
    for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
        assert_rejected(STAGE_COMPUTE, errors[i].source, errors[i].log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(small_constants_have_their_bits),
        GLSL_TEST(small_members_are_captured_closely),
        GLSL_TEST(layouts_choose_between_units_and_handles),
        GLSL_TEST(a_constructed_sampler_is_given_a_place),
        GLSL_TEST(cooperative_matrices_work_element_by_element),
        GLSL_TEST(atomics_take_scopes),
        GLSL_TEST(demote_is_not_discard),
        GLSL_TEST(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
