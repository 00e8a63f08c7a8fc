/* A shader that comes through SPIR-V computes what it does through the GLSL front end. */
#include "compiler/glsl/glsl.h"
#include "tests/compiler/spirv/harness.h"

#define LOWEST_INPUT (-3)
#define HIGHEST_INPUT 12

static void assert_same_as_glsl(const char *functions)
{
    const char *source =
        arena_printf(&test_pool, "layout(location = 0) in int x; layout(location = 0) out int result;\n%s", functions);
    glsl_options options = glsl_default_options(GLSL_API_CORE);
    const char *whole = arena_printf(&test_pool, "#version 450\n%s", source);
    glsl_result direct = glsl_compile(&test_pool, STAGE_VERTEX, whole, strlen(whole), &options);
    if (!direct.shader)
        fail_msg("%s", direct.log);
    for (int optimized = 0; optimized < 2; optimized++) {
        spirv_request module = module_from_glsl(STAGE_VERTEX, source, optimized);
        const nir_shader *shader = assert_read(&module);
        for (int32_t x = LOWEST_INPUT; x <= HIGHEST_INPUT; x++)
            assert_int_equal(run_with(shader, x), run_with(direct.shader, x));
    }
}

static void loops_break_and_continue(UNUSED void **state)
{
    assert_same_as_glsl("void main() { int sum = 0, a = 1, b = 2;"
                        "  for (int i = 0; i < 9; i++) {"
                        "    if (i == x) continue;"
                        "    int j = 0;"
                        "    do { if (j == 1 && i > 3) continue; if (j > x) break; sum += i * j; } while (++j < i);"
                        "    int t = a; a = b; b = t;"
                        "    if (sum > 60 + x) break;"
                        "    sum += j; }"
                        "  result = sum * 10 + a; }");
}

static void switches_fall_through_and_leave_loops(UNUSED void **state)
{
    assert_same_as_glsl("int pick(int n) { int sum = 0;"
                        "  for (int i = 0; i < 4; i++) {"
                        "    switch (n + i) {"
                        "    case 0: sum += 1;"
                        "    case 1: case 7: sum += 20; if (i == 1) break; sum += 300;"
                        "    default: sum += 4000; break;"
                        "    case 3: if (i > 1) continue; sum *= 2;"
                        "    case 4: switch (i) { case 0: continue; case 2: return -sum; } sum += 5; break;"
                        "    case 9: break; }"
                        "    sum += 50000; }"
                        "  return sum; }"
                        "void main() { result = pick(x) + pick(x - 2); }");
}

static void functions_pass_aggregates_both_ways(UNUSED void **state)
{
    assert_same_as_glsl("struct S { ivec2 a[2]; bool b; }; int total = 7;"
                        "const int table[4] = int[](3, 1, 4, 15);"
                        "S turn(S s, inout int n, out mat2 m) { m = mat2(n, 1, 2, 3); n++; s.a[n & 1].yx = s.a[0];"
                        "  if (s.b || ++total > 7) return s; s.b = true; return s; }"
                        "void main() { int n = x; mat2 m; S s = S(ivec2[](ivec2(1, x), ivec2(3)), x > 2);"
                        "  s = turn(turn(s, n, m), n, m); ivec4 v = ivec4(s.a[0], s.a[1]); v[x & 3] += table[n & 3];"
                        "  result = v.x + 7 * v.y + 50 * v.z + 400 * v[3] + int(m[0][0]) * total; }");
}

static void integer_instructions_agree(UNUSED void **state)
{
    assert_same_as_glsl(
        "void main() { uint u = uint(x) * 0x9e3779b9u, carry, high, low; int sh, sl;"
        "  uint sum = uaddCarry(u, 0xc0000000u, carry); umulExtended(u, sum, high, low);"
        "  imulExtended(int(u), x, sh, sl); sum += usubBorrow(u, sum, low);"
        "  ivec2 f = bitfieldExtract(ivec2(u, sum), 3, 9) + findMSB(x) + findLSB(u) + bitCount(u);"
        "  result = int(sum + carry + high + low + bitfieldInsert(u, 5u, 4, 3) + u % 7u + (u >> 3))"
        "    + sh + sl + f.x * f.y + abs(x) % 5 + sign(x) + clamp(x, -1, 4) + (x >> 1) + x / 3"
        "    + int(any(lessThan(uvec2(u, 3u), uvec2(x)))) + 2 * int(all(greaterThanEqual(f, ivec2(x)))); }");
}

static void float_instructions_give_equal_bits(UNUSED void **state)
{
    assert_same_as_glsl(
        "int h = 0; void add(vec4 v) { ivec4 b = floatBitsToInt(v); h = h * 31 + b.x + 3 * b.y + 5 * b.z + 7 * b.w; }"
        "void main() { float f = float(x) * 0.375; vec4 v = vec4(f, f + 1.0, 0.25, -f), w = v.wxyz + 2.0, whole;"
        "  ivec4 e; add(modf(v, whole)); add(whole); add(frexp(w, e)); add(ldexp(v, e));"
        "  add(sin(v) + atan(v, w)); add(tanh(v)); add(exp(v)); add(mod(v, 0.75)); add(smoothstep(-w * w - 9.0, w, v));"
        "  add(mix(v, w, 0.25)); add(mix(v, w, greaterThan(v, w))); add(step(v, w)); add(min(v, w));"
        "  add(normalize(w)); add(refract(v, w, 0.5)); add(vec4(cross(v.xyz, w.xyz), distance(v, w)));"
        "  mat3x4 m = outerProduct(v, w.xyz); mat3 q = mat3(transpose(m) * m) + mat3(2.0);"
        "  add(m * v.xyz); add(vec4(w * m, determinant(q))); add(vec4((inverse(q) * f)[1], 0));"
        "  add(unpackUnorm4x8(packSnorm4x8(v))); add(unpackHalf2x16(packHalf2x16(v.xy)).xyxy);"
        "  double d = sqrt(double(w.z) * 3.0 + 9.0); add(vec4(unpackDouble2x32(d), d, fma(d, d, d))); result = h; }");
}

static void assert_body_gives(const char *declarations, const char *body, const int32_t expected[4])
{
    spirv_request module = module_from_body("", declarations, body);
    const nir_shader *shader = assert_read(&module);
    for (int32_t x = 0; x < 4; x++)
        assert_int_equal(run_with(shader, x), expected[x]);
}

/* The continue construct is emitted twice, and %next is read after the loop. */
static void a_value_outlives_its_loop(UNUSED void **state)
{
    assert_body_gives("",
                      "OpBranch %header\n"
                      "%header = OpLabel\n %i = OpPhi %int %v %entry %next %latch\n"
                      "OpLoopMerge %after %latch None\n OpBranch %test\n"
                      "%test = OpLabel\n %is_zero = OpIEqual %bool %i %c0\n"
                      "OpBranchConditional %is_zero %latch %rest\n"
                      "%rest = OpLabel\n OpBranch %latch\n"
                      "%latch = OpLabel\n %step = OpPhi %int %c3 %test %c1 %rest\n %next = OpIAdd %int %i %step\n"
                      "%again = OpSLessThan %bool %next %c3\n OpBranchConditional %again %header %after\n"
                      "%after = OpLabel\n %sum = OpIMul %int %next %step\n OpStore %result %sum\n OpReturn",
                      (const int32_t[]){9, 3, 3, 4});
}

static void a_selection_is_left_from_within_another(UNUSED void **state)
{
    assert_body_gives("",
                      "%a = OpSGreaterThan %bool %v %c0\n OpSelectionMerge %end None\n"
                      "OpBranchConditional %a %outer %end\n"
                      "%outer = OpLabel\n %b = OpIEqual %bool %v %c1\n OpSelectionMerge %inner_end None\n"
                      "OpBranchConditional %b %end %inner_end\n"
                      "%inner_end = OpLabel\n %c = OpIEqual %bool %v %c2\n OpBranchConditional %c %end %last\n"
                      "%last = OpLabel\n OpBranch %end\n"
                      "%end = OpLabel\n %r = OpPhi %int %c3 %entry %c2 %outer %c1 %inner_end %c0 %last\n"
                      "OpStore %result %r\n OpReturn",
                      (const int32_t[]){3, 2, 1, 0});
}

static void a_modulo_has_the_sign_of_its_divisor(UNUSED void **state)
{
    assert_body_gives("%minus3 = OpConstant %int -3", "%r = OpSMod %int %v %minus3\n OpStore %result %r\n OpReturn",
                      (const int32_t[]){0, -2, -1, 0});
}

/* The quotient is NaN for 0, and else 1. */
static void a_nan_makes_unordered_comparisons_true(UNUSED void **state)
{
    assert_body_gives("%half = OpConstant %float 0.5",
                      "%f = OpConvertSToF %float %v\n %q = OpFDiv %float %f %f\n"
                      "%less = OpFUnordLessThan %bool %q %half\n %differs = OpFOrdNotEqual %bool %q %half\n"
                      "%a = OpSelect %int %less %c1 %c0\n %b = OpSelect %int %differs %c2 %c0\n"
                      "%r = OpIAdd %int %a %b\n OpStore %result %r\n OpReturn",
                      (const int32_t[]){1, 2, 2, 2});
}

static void constants_are_specialised_and_folded(UNUSED void **state)
{
    spirv_request module =
        module_from_glsl(STAGE_VERTEX,
                         "layout(location = 0) in int x; layout(location = 0) out int result;"
                         "layout(constant_id = 4) const int n = 2; layout(constant_id = 9) const bool is_on = false;"
                         "const ivec2 pair = ivec2(n * 3, is_on ? 100 : 0); int cells[n + 1];"
                         "void main() { cells[n] = x; result = cells.length() + pair.x + pair.y + cells[n]; }",
                         false);
    assert_int_equal(run_with(assert_read(&module), 1000), 1009);
    module.constant_count = 2;
    module.constant_ids = (const uint32_t[]){9, 4};
    module.constant_values = (const uint32_t[]){2, 5};
    assert_int_equal(run_with(assert_read(&module), 1000), 1121);
    module.constant_ids = (const uint32_t[]){9, 5};
    assert_refused(&module, SPIRV_NO_SUCH_CONSTANT, "constant 5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPIRV_TEST(loops_break_and_continue),
        SPIRV_TEST(switches_fall_through_and_leave_loops),
        SPIRV_TEST(functions_pass_aggregates_both_ways),
        SPIRV_TEST(integer_instructions_agree),
        SPIRV_TEST(float_instructions_give_equal_bits),
        SPIRV_TEST(a_value_outlives_its_loop),
        SPIRV_TEST(a_selection_is_left_from_within_another),
        SPIRV_TEST(a_modulo_has_the_sign_of_its_divisor),
        SPIRV_TEST(a_nan_makes_unordered_comparisons_true),
        SPIRV_TEST(constants_are_specialised_and_folded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
