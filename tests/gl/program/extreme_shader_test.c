/* Shaders far beyond ordinary ones give the right value or a log, and leave the context usable. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/gl/fixture.h"
#include "tests/resource_limits.h"
#include "util/macros.h"

#define DOUBLINGS 40

static char *source;
static size_t source_size;

/* `one` is 1, which the compiler cannot know. */
static FILE *begin_shader(void)
{
    FILE *text = open_memstream(&source, &source_size);
    assert_non_null(text);
    fputs("#version 330\nuniform int one = 1;\nout vec4 result;\n", text);
    return text;
}

/* Returns whether the program is in use. If not, it has a log. */
static bool build(void)
{
    GLuint program = fixture_compile("attribute vec4 position; void main() { gl_Position = position; }", NULL);
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, (const char **)&source, NULL);
    free(source);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);

    GLint is_linked = GL_FALSE;
    GLint log_length = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked) {
        glUseProgram(program);
        return true;
    }
    glGetProgramiv(program, GL_INFO_LOG_LENGTH, &log_length);
    assert_true(log_length > 1);
    return false;
}

/* Ends the shader with a `main` that runs the statements, and draws green if the condition then holds. */
static void check_shader(FILE *text, const char *statements, const char *condition, bool may_be_refused)
{
    fprintf(text, "void main() { %s result = %s ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }\n", statements, condition);
    assert_int_equal(fclose(text), 0);
    if (!build()) {
        assert_true(may_be_refused);
        fixture_color_program();
        glVertexAttrib4f(1, 0, 1, 0, 1);
    }
    fixture_draw_rect(-1, -1, -1 + 2.0f / FIXTURE_SIZE, -1 + 2.0f / FIXTURE_SIZE, 0);
    assert_int_equal(fixture_pixel(0, 0), GREEN);
}

static void a_division_that_overflows(UNUSED void **state)
{
    check_shader(begin_shader(), "const int folded = (1 << 31) / -1;", "folded == (one << 31) / -one", false);
}

static void a_macro_that_doubles(UNUSED void **state)
{
    FILE *text = begin_shader();
    fputs("#define M0 one\n", text);
    for (int i = 1; i <= DOUBLINGS; i++)
        fprintf(text, "#define M%d (M%d & M%d)\n", i, i - 1, i - 1);
    check_shader(text, "", "M40 == 1", true);
}

static void functions_that_double(UNUSED void **state)
{
    FILE *text = begin_shader();
    fputs("int f0(int x) { return x * 3 + one; }\n", text);
    for (int i = 1; i <= DOUBLINGS; i++)
        fprintf(text, "int f%d(int x) { return f%d(f%d(x)); }\n", i, i - 1, i - 1);
    /* The step's period, modulo 2^32, divides 2^40. */
    check_shader(text, "", "f40(one) == 1", true);
}

static void a_vast_local_array(UNUSED void **state)
{
    check_shader(begin_shader(), "float[1 << 30] items; items[one] = 2.0;", "items[one * one] == 2.0", true);
}

static void twenty_thousand_statements(UNUSED void **state)
{
    FILE *text = begin_shader();
    uint32_t expected = 1;
    fputs("uint chain(uint x) {\n", text);
    for (uint32_t i = 0; i < 20000; i++) {
        fprintf(text, "x = x * 3u ^ %uu;\n", i);
        expected = expected * 3 ^ i;
    }
    fprintf(text, "return x; }\nconst uint expected = %uu;\n", expected);
    check_shader(text, "", "chain(uint(one)) == expected", false);
}

static void a_million_iterations(UNUSED void **state)
{
    check_shader(begin_shader(), "int sum = 0; for (int i = 0; i < 1000000; i++) sum += one + (i & 1);",
                 "sum == 1500000", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(a_division_that_overflows, compatibility),  gl_test(a_macro_that_doubles, compatibility),
        gl_test(functions_that_double, compatibility),      gl_test(a_vast_local_array, compatibility),
        gl_test(twenty_thousand_statements, compatibility), gl_test(a_million_iterations, compatibility),
    };
    return !limit_resources() || cmocka_run_group_tests(tests, NULL, NULL);
}
