/* Bad shaders get their line, column and cause, and no shader exhausts the stack or the memory. */
#include <pthread.h>

#include "tests/compiler/glsl/harness.h"

/* What musl gives a thread, which is the least that is common. The builds for debugging have much larger frames. */
#if !defined(NDEBUG) || !defined(__OPTIMIZE__)
#define SMALL_STACK (2 << 20)
#else
#define SMALL_STACK (128 << 10)
#endif

static const struct {
    shader_stage stage;
    const char *source;
    const char *log;
} errors[] = {
    {STAGE_VERTEX, "void main() {\n  float x = 1.0\n}", "0:3(1): error: expected `;', but found `}'"},
    {STAGE_VERTEX, "void main() { vec3 v = vec4(0.0); }", "0:1(24): error: the initialiser is vec4, where vec3 is"},
    {STAGE_VERTEX, "void main() { 1 + 1.0; }", "0:1(17): error: the operator `+' cannot take int and float"},
    {STAGE_VERTEX, "void main() { 1 & 2; }",
     "a bitwise operator needs GLSL 1.30 or #extension GL_EXT_gpu_shader4, and"},
    {STAGE_VERTEX, "void main() { uint x; }", "`uint' needs GLSL 1.30"},
    {STAGE_VERTEX, "void main() { dFdx(1.0); }", "dFdx(float) is not available in a vertex shader"},
    {STAGE_VERTEX, "void main() { cross(1.0); }", "cross(float) matches no overload; the function takes (vec3, vec3)"},
    {STAGE_VERTEX, "void main() { gl_Vertex.xg; }", "`xg' is not a swizzle"},
    {STAGE_VERTEX, "void main() { gl_Position.xx = vec2(0); }", "repeats a component"},
    {STAGE_VERTEX, "uniform float u; void main() { u++; }", "`u' is a uniform, and cannot be assigned to"},
    {STAGE_VERTEX, "float a[2]; void main() { a[1 + 1]; }", "the index 2 is outside float[2]"},
    {STAGE_VERTEX, "float a[]; void f() { a[3]; } float a[3];", "element 3 is already used"},
    {STAGE_VERTEX, "float x;\nint x;", "0:2(5): error: `x' is already declared, on line 1"},
    {STAGE_VERTEX, "void b();\nvoid a() { b(); }\nvoid b() { a(); }", "0:3(6): error: b() leads to a recursive call"},
    {STAGE_VERTEX, "float f() {}", "f() must return float, and has no return statement"},
    {STAGE_VERTEX, "#version 120\nvoid f(int a, float b); void f(float a, int b); void g() { f(1, 1); }", "ambiguous"},
    {STAGE_VERTEX, "#version 130\nvoid f() { switch (1) { case 1: case 2 - 1: break; } }", "already has this label"},
    {STAGE_VERTEX, "#version 150\nvoid main() { gl_Vertex; }", "gl_Vertex is not available in GLSL 1.50"},
    {STAGE_GEOMETRY, "#version 150\nin vec4 v[2]; layout(triangles) in;", "an earlier array has 2 elements"},
    {STAGE_FRAGMENT, "#version 100\nfloat x;", "add `precision mediump float;'"},
    {STAGE_FRAGMENT, "#version 130\nin int i;", "integers cannot be interpolated: add `flat'"},
    {STAGE_FRAGMENT, "void main() { gl_FragColor = gl_FragData[0] = vec4(0); }", "cannot write both"},
    {STAGE_VERTEX, "#define A 1 - 1\n#define A 1-1", "is already defined differently"},
    {STAGE_VERTEX, "#version 100\nstruct S { int a[2]; }; S f();", "using a whole array as a value"},
    {STAGE_GEOMETRY, "#version 150\nout int gl_Layer;", "cannot be declared again"},
    {STAGE_VERTEX, "float, x; int x;", "`x' is already declared"},
    {STAGE_VERTEX, "#version 330\n#undef __VERSION__\n#undef GL_core_profile", "0:3(8): error"},
    {STAGE_FRAGMENT, "#error two  words", "0:1(2): error: #error two words"},
};

static void errors_give_their_place_and_cause(UNUSED void **state)
{
    for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
        assert_rejected(errors[i].stage, errors[i].source, errors[i].log);
}

typedef struct compile_task {
    const char *source;
    glsl_result result;
} compile_task;

static void *compile_in_thread(void *data)
{
    compile_task *task = data;
    glsl_options options = glsl_default_options(GLSL_API_COMPATIBILITY);
    task->result = compile_with(STAGE_VERTEX, task->source, &options);
    return NULL;
}

static glsl_result compile_on_small_stack(const char *source)
{
    compile_task task = {.source = source};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
    assert_int_equal(pthread_create(&thread, &attributes, compile_in_thread, &task), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return task.result;
}

static void nesting_is_bounded(UNUSED void **state)
{
    static const struct {
        const char *before, *open, *middle, *close, *after;
    } nests[] = {
        {"x = ", "(", "x", ")", ";"},
        {"x = ", "sin(", "x", ")", ";"},
        {"x = ", "f(", "x", ")", ";"},
        {"x = ", "float(", "x", ")", ";"},
        {"x = ", "- ", "x", "", ";"},
        {"", "x = ", "x", "", ";"},
        {"x = ", "x > 0. ? x : ", "x", "", ";"},
        {"gl_Position", "", "", ".wzyx", ";"},
        {"", "{", "", "}", ""},
        {"", "if (x > 0.) ", "x++;", "", ""},
        {"", "for (;;) ", "x++;", "", ""},
        {"x = ", "SAME(", "x", ")", ";"},
        {"\n#if ", "(", "1", ")", "\n#endif\n"},
        {"", "struct { ", "int i; ", "} s; ", ""},
    };
    for (size_t i = 0; i < ARRAY_SIZE(nests); i++) {
        for (size_t depth = 50; depth <= 1000; depth += depth < 300 ? 25 : 700) {
            const char *body = format_text("%s%s%s%s%s", nests[i].before, repeat_text(nests[i].open, depth),
                                           nests[i].middle, repeat_text(nests[i].close, depth), nests[i].after);
            glsl_result result = compile_on_small_stack(
                format_text("#define SAME(a) a\nfloat x; float f(float y); void main() { %s }", body));
            if (depth == 50)
                assert_string_equal(result.log, "");
            if (depth == 1000)
                assert_non_null(strstr(result.log, "levels deep"));
        }
    }
}

static void sizes_are_bounded(UNUSED void **state)
{
    const char *doubling = format_text("#define D(x) x x\n%s;%s", repeat_text("D(", 40), repeat_text(")", 40));
    assert_rejected(STAGE_VERTEX, doubling, "macros expand to more than");
    assert_rejected(STAGE_VERTEX, "uniform mat4 m[2147483647];", "is too large");
    assert_rejected(STAGE_VERTEX, "float a[]; void main() { a[2000000000]; }", "is too high");
    assert_rejected(STAGE_VERTEX, "#version 120\nvec4 a[1000000]; void main() { a == a; }", "the shader is too large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(errors_give_their_place_and_cause),
        GLSL_TEST(nesting_is_bounded),
        GLSL_TEST(sizes_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
