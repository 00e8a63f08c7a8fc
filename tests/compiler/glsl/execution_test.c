/* What the emitted NIR computes. */
#include <math.h>
#include <stdlib.h>

#include "tests/compiler/glsl/harness.h"

static int run_main(const char *globals, const char *body)
{
    return (int)run_shader(format_text("#version 330\nint result;\n%s\nvoid main() { %s }", globals, body));
}

static float float_value(const char *expression)
{
    return bits_to_float(run_shader(format_text("#version 330\n#extension GL_ARB_shading_language_packing : require\n"
                                                "float result; void main() { result = float(%s); }",
                                                expression)));
}

static void literals_are_correctly_rounded(UNUSED void **state)
{
    static const char *const literals[] = {"0.1",        "1.",       ".5e1",     "3.14159265358979",
                                           "16777217.0", "1e-10",    "1E10",     "0.00000000001",
                                           "1e39",       "123456.7", "0.3333333"};
    for (size_t i = 0; i < ARRAY_SIZE(literals); i++)
        assert_int_equal(float_to_bits(float_value(literals[i])), float_to_bits(strtof(literals[i], NULL)));
    assert_int_equal(run_main("", "result = 0x1E+1 + 010 + int(7u);"), 46);
}

static void operands_are_evaluated_once_from_the_left(UNUSED void **state)
{
    const char *log = "int note(int digit) { result = result * 10 + digit; return digit; }";
    assert_int_equal(run_main(log, "int sum = note(1) + note(2) * note(3);"), 123);
    assert_int_equal(run_main(log, "bool b = note(1) == 0 && note(2) == 0 || note(3) == 3 || note(4) == 4;"), 13);
    assert_int_equal(run_main(log, "int x = note(1) > 1 ? note(2) : note(3);"), 13);
    assert_int_equal(run_main(log, "int a[3] = int[](0, 0, 0); a[note(1)] += note(2); a[note(1)]++;"), 121);
    assert_int_equal(run_main("", "int i = 1; result = i + (i = 10) + i++ + i;"), 32);
}

static void parts_of_vectors_and_matrices_are_written(UNUSED void **state)
{
    assert_int_equal(run_main("", "ivec3 v = ivec3(1, 2, 3); v.zx = v.xz; result = v.x * 100 + v.y * 10 + v.z;"), 321);
    assert_int_equal(run_main("", "ivec3 v = ivec3(1, 2, 3); int i = 0; v.zy[i++] += 4; result = v.z * 10 + v[i];"),
                     72);
    assert_int_equal(run_main("", "mat2 m = mat2(1); int i = 1; m[i][0] = 5.; result = int((m * vec2(1, 2)).x);"), 11);
    assert_int_equal(run_main("", "mat3x2 m = mat3x2(1, 2, 3, 4, 5, 6); result = int((vec2(1, 10) * m).z);"), 65);
}

static void aggregates_are_values(UNUSED void **state)
{
    const char *pair = "struct Pair { int a; int b[2]; }; Pair make(int x) { return Pair(x, int[](x + 1, x + 2)); }";
    assert_int_equal(run_main(pair, "Pair p = make(1); p = Pair(p.b[1], int[](p.a, 0)); result = p.a * 10 + p.b[0];"),
                     31);
    assert_int_equal(run_main(pair, "result = int(make(1) == make(1)) + 2 * int(make(1) != make(2));"), 3);
    assert_int_equal(run_main(pair, "int i = 1; i *= 1; result = (i > 0 ? make(5) : make(7)).b[i];"), 7);
    assert_int_equal(run_main("", "const int t[] = int[](4, 5, 6); for (int i = 0; i < 3; i++) result += t[i];"), 15);
}

static void arguments_are_copied_in_and_out(UNUSED void **state)
{
    const char *functions = "void twice(int x, out int y, inout int z) { x *= 2; y = x; z += result; }";
    assert_int_equal(run_main(functions, "int a = 2; float b; result = 1; twice(a, b, result); result += a + int(b);"),
                     8);
    assert_int_equal(
        run_main("int first = 0; int next() { return ++result; } int second = next() * 10;", "result += second;"), 11);
}

static void continue_runs_the_step_or_the_test(UNUSED void **state)
{
    assert_int_equal(
        run_main("", "for (int i = 0; i < 9; i++) { if (i == 1) continue; if (i == 4) break; result += i; }"), 5);
    assert_int_equal(run_main("", "do { result++; continue; } while (result < 3);"), 3);
    assert_int_equal(run_main("", "while (bool more = result < 4) result += int(more);"), 4);
}

static void switches_fall_through_and_break(UNUSED void **state)
{
    const char *loop = "for (int i = 0; i < 4; i++) { switch (i) { %s } result = result * 10 + 9; }";
    assert_int_equal(run_main("", format_text(loop, "case 0: result = 1; default: result++; break; case 2: continue;")),
                     3109);
    assert_int_equal(run_main("", format_text(loop, "case 1: if (i > 0) break; result = 7; case 2: continue;")), 999);
    assert_int_equal(run_main("", "switch (1) { case 0: int x = 5; case 1: x = 6; result = x; }"), 6);
}

static void long_chains_do_not_nest(UNUSED void **state)
{
    const char *chain = repeat_text("if (++result == 700) result += 5000; else ", 1000);
    assert_int_equal(run_main("", format_text("%s result = -1;", chain)), 5700);
    assert_int_equal(run_main("", format_text("int one = 1; result = 0 %s;", repeat_text("+ one", 20000))), 20000);
}

static void inverse_functions_are_accurate(UNUSED void **state)
{
    for (int step = -20; step <= 20; step++) {
        double x = step / 20.0;
        assert_true(fabs(float_value(format_text("asin(%f)", x)) - asin(x)) < 1e-6);
        assert_true(fabs(float_value(format_text("acos(%f)", x)) - acos(x)) < 1e-6);
        assert_true(fabs(float_value(format_text("atan(%f)", x * 9)) - atan(x * 9)) < 1e-6);
        assert_true(fabs(float_value(format_text("atan(%f, -0.3)", x)) - atan2(x, -0.3)) < 1e-6);
        assert_true(fabs(float_value(format_text("tanh(%f)", x * 200)) - tanh(x * 200)) < 1e-6);
    }
    assert_true(float_value("atan(0.0, 0.0)") == 0);
}

static void min_and_max_ignore_a_nan(UNUSED void **state)
{
    assert_int_equal(run_main("float zero, two;",
                              "two = 2.; float nan = zero / zero;"
                              "result = int(max(nan, two) + max(two, nan) + min(3., nan) + min(nan, 4.));"),
                     11);
}

static bool holds(const char *statements, const char *condition)
{
    return run_shader(format_text("#version 330\n#extension GL_ARB_gpu_shader_fp64 : require\n"
                                  "#extension GL_ARB_gpu_shader_int64 : require\n"
                                  "#extension GL_MESA_shader_integer_functions : require\n"
                                  "int pick(float x) { return 1; } int pick(double x) { return 2; }\n"
                                  "bool result; void main() { %s; result = %s; }",
                                  statements, condition));
}

static void wide_values_keep_all_of_their_bits(UNUSED void **state)
{
    assert_true(holds("", "unpackDouble2x32(0.1lf) == uvec2(0x9999999au, 0x3fb99999u)"));
    assert_true(holds("double x = 16777217", "x - 16777216.0 == 1"));
    assert_true(holds("uint64_t x = 3ul << 40l", "x / 0x100000000UL == 768 && min(-1l, 5) == -1"));
    assert_true(holds("", "pick(1) == 1 && pick(1.0) == 1 && pick(1l) == 2"));
}

static void second_results_reach_their_parameters(UNUSED void **state)
{
    assert_true(holds("int high, low; imulExtended(-2, 0x40000001, high, low)", "high == -1 && low == 0x7ffffffe"));
    assert_true(holds("uint carry", "uaddCarry(0xffffffffu, 2u, carry) == 1u && carry == 1u"));
    assert_true(holds("int exponent", "frexp(12.0lf, exponent) == 0.75 && exponent == 4"));
}

static void matrices_invert(UNUSED void **state)
{
    const char *matrix = "mat4(2, 0, 1, 0, 1, 1, 0, 3, 0, 4, 1, 0, 1, 0, 0, 1)";
    assert_true(float_value(format_text("determinant(%s)", matrix)) == -6);
    assert_true(fabsf(float_value(format_text("(inverse(%s) * (%s * vec4(1, 2, 3, 4))).z", matrix, matrix)) - 3) <
                1e-5f);
}

static void vectors_pack_with_the_first_component_lowest(UNUSED void **state)
{
    assert_true(float_value("packUnorm4x8(vec4(1, 0.5, -1, 0)) == 0x000080ffu") == 1);
    assert_true(float_value("packSnorm2x16(vec2(-1, 1)) == 0x7fff8001u") == 1);
    assert_true(float_value("packHalf2x16(vec2(1, -2)) == 0xc0003c00u") == 1);
    assert_true(float_value("unpackSnorm4x8(0x807f0000u).wz == vec2(-1, 1)") == 1);
    assert_true(float_value("unpackHalf2x16(0xc0003c00u).y") == -2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(literals_are_correctly_rounded),
        GLSL_TEST(operands_are_evaluated_once_from_the_left),
        GLSL_TEST(parts_of_vectors_and_matrices_are_written),
        GLSL_TEST(aggregates_are_values),
        GLSL_TEST(arguments_are_copied_in_and_out),
        GLSL_TEST(continue_runs_the_step_or_the_test),
        GLSL_TEST(switches_fall_through_and_break),
        GLSL_TEST(long_chains_do_not_nest),
        GLSL_TEST(inverse_functions_are_accurate),
        GLSL_TEST(min_and_max_ignore_a_nan),
        GLSL_TEST(wide_values_keep_all_of_their_bits),
        GLSL_TEST(second_results_reach_their_parameters),
        GLSL_TEST(matrices_invert),
        GLSL_TEST(vectors_pack_with_the_first_component_lowest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
