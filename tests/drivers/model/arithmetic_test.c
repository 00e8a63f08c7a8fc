/* The same GLSL ES on the default device and on the models, from source to pixel. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "drivers/cpu/cpu_screen.h"
#include "drivers/model/model.h"
#include "gl/embed.h"
#include "gl/entry_names.h"

#define PROGRAM_COUNT 200
#define STATEMENT_COUNT 16
#define VARIABLE_COUNT 4
/* Every value of a random program stays below this, well within the 23 bits of an integer as a float. */
#define VALUE_LIMIT (1 << 20)

typedef struct device {
    pipe_screen *screen;
    gl_context *ctx;
    gl_drawable *drawable;
} device;

static device open_device(const char *model)
{
    static const gl_visual visual = {.color = FORMAT_R8G8B8A8_UNORM, .samples = 1};
    pipe_screen *screen = model ? model_screen_create(cpu_screen_create(), model) : cpu_screen_create();
    assert_non_null(screen);
    device opened = {
        .screen = screen,
        .ctx = gl_context_create(screen, &(gl_context_config){.api = GL_API_ES2}, NULL),
        .drawable = gl_drawable_create(screen, &visual, 1, 1, NULL, NULL),
    };
    assert_true(gl_make_current(opened.ctx, opened.drawable, opened.drawable));
    return opened;
}

static void close_device(const device *opened)
{
    gl_make_current(NULL, NULL, NULL);
    gl_context_destroy(opened->ctx);
    gl_drawable_release(opened->drawable);
    opened->screen->destroy(opened->screen);
}

static GLuint use_program(const char *fragment_source)
{
    const char *sources[] = {"attribute vec4 place; void main() { gl_Position = place; gl_PointSize = 1.0; }",
                             fragment_source};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

/* Red, green and blue as one number, red lowest. */
static int draw_pixel(void)
{
    uint8_t pixel[4];
    glDrawArrays(GL_POINTS, 0, 1);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return pixel[0] | pixel[1] << 8 | pixel[2] << 16;
}

static int random_below(unsigned *seed, int limit)
{
    return rand_r(seed) % limit;
}

/* Writes a statement that sets one variable, and does the same to `values`, unless the result would be too large. */
static void write_statement(FILE *source, unsigned *seed, int values[VARIABLE_COUNT])
{
    int target = random_below(seed, VARIABLE_COUNT);
    int i = random_below(seed, VARIABLE_COUNT);
    int j = random_below(seed, VARIABLE_COUNT);
    int64_t a = values[i];
    int64_t b = values[j];
    int small = 1 + random_below(seed, 9);
    const struct {
        const char *format;
        int64_t result;
    } choices[] = {
        {"v[%1$d] = v[%2$d] + v[%3$d] + %4$d;\n", a + b + small},
        {"v[%1$d] = v[%2$d] - v[%3$d] * %4$d;\n", a - b * small},
        {"v[%1$d] = v[%2$d] * v[%3$d] / %4$d;\n", llabs(a * b) < VALUE_LIMIT ? a * b / small : VALUE_LIMIT},
        {"v[%1$d] = v[%2$d] / v[%3$d] + %4$d;\n", b ? a / b + small : VALUE_LIMIT},
        {"v[%1$d] = v[%2$d] < v[%3$d] ? %4$d : -v[%2$d];\n", a < b ? small : -a},
        {"v[%1$d] = int(v[%2$d] == v[%3$d] || !bool(v[%2$d])) + %4$d;\n", (a == b || !a) + small},
        {"v[%1$d] = int(float(v[%2$d] + v[%3$d]) * 0.25) - %4$d;\n", (a + b) / 4 - small},
        {"t = v[%2$d]; for (int k = 0; k < %4$d; k++) t += v[%3$d] - k; v[%1$d] = t;\n",
         a + small * b - small * (small - 1) / 2},
    };
    int choice = random_below(seed, ARRAY_SIZE(choices));
    if (llabs(choices[choice].result) >= VALUE_LIMIT / 16)
        return;
    fprintf(source, choices[choice].format, target, i, j, small);
    values[target] = (int)choices[choice].result;
}

static void check_random_program(unsigned seed)
{
    int inputs[VARIABLE_COUNT];
    int values[VARIABLE_COUNT];
    for (int i = 0; i < VARIABLE_COUNT; i++)
        inputs[i] = values[i] = random_below(&seed, 2001) - 1000;

    char text[4096];
    FILE *source = fmemopen(text, sizeof(text), "w");
    fputs("precision highp float; precision highp int; uniform ivec4 inputs;\nvoid main() { ivec4 v = inputs; int t;\n",
          source);
    for (int i = 0; i < STATEMENT_COUNT; i++)
        write_statement(source, &seed, values);
    fprintf(source,
            "t = v.x + 2 * v.y + 3 * v.z + 4 * v.w + %d; ivec3 above = t / ivec3(1, 256, 65536);\n"
            "gl_FragColor = vec4(vec3(above - above / 256 * 256) / 255.0, 1.0); }\n",
            VALUE_LIMIT);
    fclose(source);

    glUniform4iv(glGetUniformLocation(use_program(text), "inputs"), 1, inputs);
    int expected = values[0] + 2 * values[1] + 3 * values[2] + 4 * values[3] + VALUE_LIMIT;
    int drawn = draw_pixel();
    if (drawn != expected)
        fail_msg("%s drew %d, not %d, for:\n%s", glGetString(GL_RENDERER), drawn, expected, text);
}

static const char *const models[] = {NULL, "gles2-float", "gles3-fp16"};

static void integer_programs_agree_on_every_device(UNUSED void **state)
{
    for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
        device opened = open_device(models[i]);
        for (unsigned seed = 1; seed <= PROGRAM_COUNT; seed++)
            check_random_program(seed);
        close_device(&opened);
    }
}

static void mediump_sum_overflows_only_on_the_models(UNUSED void **state)
{
    for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
        device opened = open_device(models[i]);
        GLuint program = use_program("precision mediump float; uniform vec2 terms;\n"
                                     "void main() { highp float sum = terms.x + terms.y;\n"
                                     "              gl_FragColor = vec4(sum > 1e6, sum == 80000.0, 0, 1); }\n");
        GLint location = glGetUniformLocation(program, "terms");
        glUniform2f(location, 40000.1f, 39999.9f);
        assert_int_equal(draw_pixel(), models[i] ? 0x0000ff : 0x00ff00);

        float terms[2];
        glGetUniformfv(program, location, terms);
        assert_true(terms[0] == 40000.1f);
        close_device(&opened);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_programs_agree_on_every_device),
        cmocka_unit_test(mediump_sum_overflows_only_on_the_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
