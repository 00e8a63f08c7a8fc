/* What a host program may do around Eka: fork, exit, use threads, and keep its own floating-point mode and locale. */
#include "tests/integration/pbuffer.h"

#include <dirent.h>
#include <fenv.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/float_controls.h"
#include "tests/resource_limits.h"

#define THREAD_COUNT 8
#define SMALL_STACK_SIZE (128 << 10)
/* A child that hangs is ended after this many seconds. */
#define CHILD_PATIENCE 120

typedef struct picture {
    uint8_t bytes[PBUFFER_HEIGHT][PBUFFER_WIDTH][4];
} picture;

static pbuffer target;
static GLuint program;
/* As drawn by an ordinary caller. */
static picture expected;

static GLuint build_program(void)
{
    static const char *const sources[] = {
        "#version 300 es\n"
        "uniform float scale;\n"
        "out vec2 place;\n"
        "void main() { place = vec2(gl_VertexID & 1, gl_VertexID >> 1) / 3.0 * scale;\n"
        "    gl_Position = vec4(place * 17.3 - 1.1, 0.1, 1.0 / 1.1); }\n",
        "#version 300 es\n"
        "precision highp float;\n"
        "in vec2 place;\n"
        "out vec4 color;\n"
        "void main() { color = vec4(fract(place * 1234.56789012 * 3.14159265), fract(sin(place.x + 1e-3) * 4e4 + "
        "exp(0.7)), 1.0); }\n",
    };
    GLuint built = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(built, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(built);
    glProgramUniform1f(built, glGetUniformLocation(built, "scale"), 0.9f);
    return built;
}

/* Leaves the work in flight. */
static void draw(GLuint used)
{
    glClearColor(0.1f, 0.3f, 0.7f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(used);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFlush();
}

static picture read_picture(void)
{
    picture result = {0};
    glReadPixels(0, 0, PBUFFER_WIDTH, PBUFFER_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, result.bytes);
    return result;
}

static bool draws_right(GLuint used)
{
    draw(used);
    picture drawn = read_picture();
    return glGetError() == GL_NO_ERROR && memcmp(&drawn, &expected, sizeof(drawn)) == 0;
}

static bool builds_and_draws_right(void)
{
    GLuint built = build_program();
    bool is_right = draws_right(built);
    glUseProgram(0);
    glDeleteProgram(built);
    return is_right;
}

static int set_up(void **state)
{
    (void)state;
    target = pbuffer_open(EGL_NO_CONTEXT, NULL);
    program = build_program();
    draw(program);
    expected = read_picture();
    assert_int_not_equal(read_color(1, 1), read_color(2, 2));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    pbuffer_close(&target);
    return !eglTerminate(target.display);
}

/* The child's exit runs the handlers of the C library. */
static void assert_in_child(bool (*succeeds)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* A failed assert must not jump back into the runner. */
        setenv("CMOCKA_TEST_ABORT", "1", true);
        alarm(CHILD_PATIENCE);
        exit(!succeeds());
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool draws_in_both_contexts(void)
{
    bool inherited_is_right = draws_right(program) && builds_and_draws_right();
    pbuffer_open(EGL_NO_CONTEXT, NULL);
    return inherited_is_right && builds_and_draws_right();
}

static bool leaves_work_in_flight(void)
{
    glUseProgram(program);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 20000);
    glFlush();
    return true;
}

static void host_a_forked_child_draws(void **state)
{
    (void)state;
    leaves_work_in_flight();
    assert_in_child(draws_in_both_contexts);
    assert_true(draws_right(program));
}

static atomic_bool keeps_drawing;

static void *draw_until_stopped(void *unused)
{
    pbuffer own = pbuffer_open(EGL_NO_CONTEXT, NULL);
    GLuint built = build_program();
    while (keeps_drawing)
        draw(built);
    pbuffer_close(&own);
    return unused;
}

static void host_forks_while_another_thread_draws(void **state)
{
    (void)state;
    /* A sanitizer's own locks do not survive that. */
    if (IS_SANITIZED)
        skip();
    pthread_t thread;
    keeps_drawing = true;
    assert_int_equal(pthread_create(&thread, NULL, draw_until_stopped, NULL), 0);
    for (int round = 0; round < 50; round++)
        assert_in_child(draws_in_both_contexts);
    keeps_drawing = false;
    pthread_join(thread, NULL);
}

static void host_exit_with_work_in_flight(void **state)
{
    (void)state;
    assert_in_child(leaves_work_in_flight);
}

static void host_terminate_and_start_again(void **state)
{
    for (int round = 0; round < 3; round++) {
        draw(program);
        tear_down(state);
        target = pbuffer_open(EGL_NO_CONTEXT, NULL);
        program = build_program();
        assert_true(draws_right(program));
    }
}

static void *draw_in_shared_context(void *is_right)
{
    pbuffer own = pbuffer_open(target.context, NULL);
    *(bool *)is_right = true;
    for (int round = 0; round < 10; round++)
        *(bool *)is_right &= draws_right(program) && builds_and_draws_right();
    pbuffer_close(&own);
    return NULL;
}

static void host_threads_with_small_stacks_share_a_program(void **state)
{
    (void)state;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK_SIZE), 0);
    pthread_t threads[THREAD_COUNT];
    bool are_right[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, draw_in_shared_context, &are_right[i]), 0);
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_true(are_right[i]);
}

static void host_any_rounding_mode(void **state)
{
    (void)state;
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < sizeof(modes) / sizeof(modes[0]); i++) {
        fesetround(modes[i]);
        uint64_t controls = float_controls();
        bool is_right = builds_and_draws_right();
        uint64_t kept = float_controls();
        fesetround(FE_TONEAREST);
        assert_true(is_right);
        assert_int_equal(kept, controls);
    }
}

static bool draws_with_traps_unmasked(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    flush_denormals();
    uint64_t controls = float_controls();
    return draws_in_both_contexts() && float_controls() == controls;
}

static void host_unmasked_traps(void **state)
{
    (void)state;
    assert_in_child(draws_with_traps_unmasked);
}

/* The test that runs this client gives it a locale that writes a half as 0,5. */
static void host_a_locale_with_a_decimal_comma(void **state)
{
    (void)state;
    assert_non_null(setlocale(LC_NUMERIC, ""));
    assert_string_equal(localeconv()->decimal_point, ",");
    bool is_right = builds_and_draws_right();
    setlocale(LC_NUMERIC, "C");
    assert_true(is_right);
}

static bool runs_away_and_is_reset(void)
{
    glDispatchCompute(1, 1, 1);
    glFinish();
    glFlush();
    return glGetError() == GL_CONTEXT_LOST && glGetGraphicsResetStatus() == GL_GUILTY_CONTEXT_RESET;
}

static void host_a_runaway_shader_resets_its_share_group(void **state)
{
    (void)state;
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                        EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
    static const char *const source = "#version 310 es\n"
                                      "layout(local_size_x = 1) in;\n"
                                      "buffer Result { uint value; };\n"
                                      "void main() { uint x = value; while (x != 1u) x += 2u; value = x; }\n";
    pbuffer bystander = pbuffer_open(EGL_NO_CONTEXT, attributes);
    pbuffer culprit = pbuffer_open(bystander.context, attributes);
    assert_true(builds_and_draws_right());
    assert_int_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);

    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    if (!IS_SANITIZED)
        assert_in_child(runs_away_and_is_reset);
    assert_true(runs_away_and_is_reset());
    assert_int_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);
    pbuffer_close(&culprit);

    assert_true(eglMakeCurrent(bystander.display, bystander.surface, bystander.surface, bystander.context));
    assert_int_equal(glGetGraphicsResetStatus(), GL_INNOCENT_CONTEXT_RESET);
    pbuffer_close(&bystander);
    assert_true(eglMakeCurrent(target.display, target.surface, target.surface, target.context));
    assert_true(draws_right(program));
}

static size_t count_files(const char *path)
{
    size_t count = 0;
    DIR *folder = opendir(path);
    assert_non_null(folder);
    for (const struct dirent *item; (item = readdir(folder));)
        count += item->d_name[0] != '.';
    closedir(folder);
    return count;
}

static void one_core_needs_no_thread(void **state)
{
    (void)state;
    assert_true(leaves_work_in_flight() && builds_and_draws_right());
    assert_int_equal(count_files("/proc/self/task"), 1);
}

typedef struct footprint {
    size_t heap_bytes;
    /* This counts code pages, and all else that bypasses the allocator. */
    size_t mapped_bytes;
    size_t open_files;
} footprint;

static footprint measure_footprint(void)
{
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_true(file && fgets(pages, sizeof(pages), file));
    fclose(file);
    struct mallinfo2 heap = mallinfo2();
    return (footprint){heap.uordblks + heap.hblkhd, strtoul(pages, NULL, 10) * getpagesize(),
                       count_files("/proc/self/fd")};
}

static void assert_leaves_memory_flat(void (*cycle)(void))
{
    /* The allocator counts what its per-thread caches hold as in use. The slack is under 2 bytes a cycle. */
    enum {
        WARM_UP = 100,
        CYCLES = IS_SANITIZED ? 100 : 10000,
        HEAP_SLACK = 16 << 10,
        MAPPED_SLACK = 1 << 20
    };
    for (int i = 0; i < WARM_UP; i++)
        cycle();
    footprint before = measure_footprint();
    for (int i = 0; i < CYCLES; i++)
        cycle();
    footprint after = measure_footprint();
    print_message("in %d cycles, the heap grew by %zd bytes, and the mappings by %zd\n", CYCLES,
                  after.heap_bytes - before.heap_bytes, after.mapped_bytes - before.mapped_bytes);
    assert_in_range(after.heap_bytes, 0, before.heap_bytes + HEAP_SLACK);
    assert_true(IS_SANITIZED || after.mapped_bytes <= before.mapped_bytes + MAPPED_SLACK);
    assert_int_equal(after.open_files, before.open_files);
}

/* The program and its shaders are left for the context to destroy. */
static void cycle_context(void)
{
    pbuffer own = pbuffer_open(EGL_NO_CONTEXT, NULL);
    assert_true(draws_right(build_program()));
    pbuffer_close(&own);
}

static void cycle_program(void)
{
    assert_true(builds_and_draws_right());
}

static void cycles_of_contexts(void **state)
{
    (void)state;
    assert_leaves_memory_flat(cycle_context);
}

static void cycles_of_programs(void **state)
{
    (void)state;
    assert_leaves_memory_flat(cycle_program);
}

#define host_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

/* The argument is a pattern of the cases to run. */
int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        host_test(host_a_forked_child_draws),
        host_test(host_forks_while_another_thread_draws),
        host_test(host_exit_with_work_in_flight),
        host_test(host_terminate_and_start_again),
        host_test(host_threads_with_small_stacks_share_a_program),
        host_test(host_any_rounding_mode),
        host_test(host_unmasked_traps),
        host_test(host_a_locale_with_a_decimal_comma),
        host_test(host_a_runaway_shader_resets_its_share_group),
        host_test(one_core_needs_no_thread),
        host_test(cycles_of_contexts),
        host_test(cycles_of_programs),
    };
    /* A slow machine may need longer for its cycles. */
    if (count != 2 || (!strstr(arguments[1], "cycles") && !limit_resources()))
        return EXIT_FAILURE;
    cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
