#include "tests/compiler/glsl/harness.h"

/* The value of an integer expression after some directives. */
static int value_after(const char *directives, const char *expression)
{
    return (int)run_shader(format_text("%s\nint result; void main() { result = %s; }", directives, expression));
}

static void macros_expand_and_rescan(UNUSED void **state)
{
    assert_int_equal(value_after("#define A 2\n#define TWICE(x) ((x) * A)", "TWICE(TWICE(1 + 2))"), 12);
    assert_int_equal(value_after("#define F(x) x + 1\n#define G F", "G\n(4)"), 5);
    assert_int_equal(value_after("#define SECOND(a, b) b", "SECOND((1, 2), 3)"), 3);
    assert_int_equal(value_after("#define NONE() 7\n#define EMPTY", "EMPTY NONE( ) EMPTY"), 7);
}

static void a_macro_does_not_expand_within_itself(UNUSED void **state)
{
    assert_int_equal(value_after("const int x = 3;\n#define x (x + 1)\n#define SAME(a) a", "SAME(SAME(x))"), 4);
    assert_int_equal(value_after("const int f = 5;\n#define f(a) a", "f"), 5);
}

static void pasting_joins_unexpanded_operands(UNUSED void **state)
{
    const char *macros = "#define JOIN(a, b) a##b\n#define LATE(a, b) JOIN(a, b)\n#define N 4\n#define NN 9";
    assert_int_equal(value_after(macros, "JOIN(1, 2)"), 12);
    assert_int_equal(value_after(macros, "JOIN(N, N)"), 9);
    assert_int_equal(value_after(macros, "LATE(N, N)"), 44);
    assert_int_equal(value_after(macros, "1 + JOIN(, 2) + JOIN(3, )"), 6);
    assert_rejected(STAGE_VERTEX, "#define JOIN(a, b) a##b\nJOIN(x, +)", "does not give one token");
}

static void conditionals_choose_one_group(UNUSED void **state)
{
    assert_int_equal(value_after("#if 0\n#if 1\n#error no\n#endif\n' $ \"\n#elif defined(X) || 1 << 2 == 4\n"
                                 "#define V 1\n#elif 1 / 0\n#else\n#define V 2\n#endif",
                                 "V"),
                     1);
    assert_int_equal(value_after("#if UNKNOWN || (0 && 1 / 0)\n#else\n#define V 3\n#endif", "V"), 3);
    assert_rejected(STAGE_VERTEX, "#version 100\n#if UNKNOWN\n#endif", "0:2(5): error: `UNKNOWN' is not a macro");
    assert_rejected(STAGE_VERTEX, "\n#ifdef X\n", "0:2(2): error: this conditional has no #endif");
    assert_rejected(STAGE_VERTEX, "#if 1\n#else\n#else\n#endif", "#else after #else");
}

static void predefined_macros_follow_the_version(UNUSED void **state)
{
    assert_int_equal(value_after("", "__VERSION__"), 110);
    assert_int_equal(value_after("#version 300 es", "__VERSION__ + GL_ES"), 301);
    assert_int_equal(value_after("#version 150", "GL_core_profile + GL_ARB_texture_rectangle"), 2);
    assert_rejected(STAGE_VERTEX, "#define GL_MINE 1", "reserved");
}

static void line_numbers_change_their_meaning_in_330(UNUSED void **state)
{
    assert_int_equal(value_after("#line 20 3", "__LINE__ * 10 + __FILE__"), 213);
    assert_int_equal(value_after("#version 330\n#line 20", "__LINE__"), 20);
    assert_rejected(STAGE_VERTEX, "#version 330\n#line 7 2\n  oops x;", "2:7(3): error: `oops' is not declared");
}

static void files_work_as_editors_save_them(UNUSED void **state)
{
    assert_int_equal(value_after("\xef\xbb\xbf#version 120\r\n// caf\xc3\xa9\r\n#define A \\\r\n 5\r", "A + __LINE__"),
                     10);
    assert_int_equal(value_after("#version 120\n\xef\xbb\xbf#define A /* two\nlines */ 1", "A + __LINE__"), 5);
    assert_compiles(STAGE_VERTEX, "#if 1\nvoid main() {}\n#endif");
    assert_compiles(STAGE_VERTEX, "void main() {} // no newline");
    assert_rejected(STAGE_VERTEX, "float caf\xc3\xa9;", "0:1(10): error: the byte 0xc3 can stand only in a comment");
    assert_rejected(STAGE_VERTEX, "/* open", "0:1(1): error: this comment has no end");
}

static void versions_are_those_of_the_context(UNUSED void **state)
{
    glsl_options options = glsl_default_options(GLSL_API_COMPATIBILITY);
    options.max_desktop_version = 120;
    options.max_es_version = 100;
    assert_string_equal(compile_with(STAGE_VERTEX, "#version 130\n", &options).log,
                        "0:1(2): error: #version 130 is not supported; this context has 110, 120, 100\n");
    options = glsl_default_options(GLSL_API_ES);
    assert_true(compile_with(STAGE_VERTEX, "void main() {}", &options).shader->is_es);
    assert_rejected(STAGE_VERTEX, "int x;\n#version 120\n", "#version must come before");
}

static void extensions_are_those_of_the_context(UNUSED void **state)
{
    const char *source = "#extension GL_OES_standard_derivatives : %s\n"
                         "void main() { gl_FragColor = dFdx(gl_FragCoord); }";
    glsl_options options = glsl_default_options(GLSL_API_ES);
    assert_string_equal(compile_with(STAGE_FRAGMENT, format_text(source, "enable"), &options).log, "");
    assert_non_null(strstr(compile_with(STAGE_FRAGMENT, format_text(source, "warn"), &options).log, "warning"));
    assert_non_null(strstr(compile_with(STAGE_FRAGMENT, format_text(source, "disable"), &options).log,
                           "needs GLSL ES 3.00 or #extension GL_OES_standard_derivatives"));
    options.extensions[GLSL_OES_standard_derivatives] = false;
    assert_non_null(
        strstr(compile_with(STAGE_FRAGMENT, format_text(source, "require"), &options).log, "not supported"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(macros_expand_and_rescan),
        GLSL_TEST(a_macro_does_not_expand_within_itself),
        GLSL_TEST(pasting_joins_unexpanded_operands),
        GLSL_TEST(conditionals_choose_one_group),
        GLSL_TEST(predefined_macros_follow_the_version),
        GLSL_TEST(line_numbers_change_their_meaning_in_330),
        GLSL_TEST(files_work_as_editors_save_them),
        GLSL_TEST(versions_are_those_of_the_context),
        GLSL_TEST(extensions_are_those_of_the_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
