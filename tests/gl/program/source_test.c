/* Where programs come from, besides glShaderSource: program binaries, SPIR-V modules and named strings. */
#include "support.h"
#include "util/hash.h"

#define TINT_SHADER "#version 330\nuniform vec4 tint = vec4(0, 1, 0, 1); out vec4 color; void main() { color = tint; }"

typedef struct saved_program {
    GLenum format;
    GLsizei size;
    uint8_t bytes[4096];
} saved_program;

static saved_program save(GLuint program)
{
    saved_program saved;
    glGetProgramBinary(program, sizeof(saved.bytes), &saved.size, &saved.format, saved.bytes);
    assert_int_equal(saved.size, program_parameter(program, GL_PROGRAM_BINARY_LENGTH));
    assert_int_equal(saved.format, fixture_integer(GL_PROGRAM_BINARY_FORMATS));
    return saved;
}

static void assert_refused(GLuint program, const saved_program *saved, const char *cause)
{
    assert_gl_error(GL_NO_ERROR, glProgramBinary(program, saved->format, saved->bytes, saved->size));
    assert_false(program_parameter(program, GL_LINK_STATUS));
    char log[256];
    glGetProgramInfoLog(program, sizeof(log), NULL, log);
    assert_non_null(strstr(log, cause));
}

static void a_binary_starts_with_the_initial_uniforms(void **state UNUSED)
{
    GLuint original = use_fragment_shader(TINT_SHADER);
    glUniform4f(locate("tint"), 1, 0, 0, 1);
    saved_program saved = save(original);
    glDeleteProgram(original);

    GLuint loaded = glCreateProgram();
    glProgramBinary(loaded, saved.format, saved.bytes, saved.size);
    glUseProgram(loaded);
    assert_int_equal(draw(), GREEN);
    glUniform4f(locate("tint"), 0, 0, 1, 1);
    assert_int_equal(draw(), BLUE);
    assert_gl_error(GL_INVALID_OPERATION, glGetProgramBinary(loaded, 8, NULL, &saved.format, saved.bytes));
}

static void a_damaged_binary_is_refused(void **state UNUSED)
{
    GLuint program = use_fragment_shader(TINT_SHADER);
    const saved_program saved = save(program);
    for (GLsizei i = 0; i < saved.size; i++) {
        saved_program damaged = saved;
        damaged.bytes[i] ^= 1;
        assert_refused(program, &damaged, "damaged");
        damaged = saved;
        damaged.size = i;
        assert_refused(program, &damaged, "damaged");
    }
    assert_int_equal(draw(), GREEN);
}

static void a_binary_of_another_build_or_device_is_refused(void **state)
{
    GLuint program = use_fragment_shader(TINT_SHADER);
    const saved_program saved = save(program);
    /* The checksum comes first, and the build after it. */
    saved_program foreign = saved;
    uint64_t checksum;
    foreign.bytes[sizeof(checksum)] ^= 1;
    checksum = hash_bytes(&foreign.bytes[sizeof(checksum)], foreign.size - sizeof(checksum));
    memcpy(foreign.bytes, &checksum, sizeof(checksum));
    assert_refused(program, &foreign, "another build");

    remove_integers(state);
    assert_refused(program, &saved, "another device");
}

static GLint shader_parameter(GLuint shader, GLenum parameter)
{
    GLint value = -1;
    glGetShaderiv(shader, parameter, &value);
    return value;
}

static void a_module_is_specialised_once(void **state UNUSED)
{
    /* clang-format off */
    static const uint32_t module[] = {
        0x07230203, 0x10000, 0, 5, 0,
        2 << 16 | 17, 1,                   /* OpCapability Shader */
        3 << 16 | 14, 0, 1,                /* OpMemoryModel Logical GLSL450 */
        4 << 16 | 15, 0, 1, 'g' | 'o' << 8, /* OpEntryPoint Vertex %1 "go" */
        2 << 16 | 19, 2,                   /* %2 = OpTypeVoid */
        3 << 16 | 33, 3, 2,                /* %3 = OpTypeFunction %2 */
        5 << 16 | 54, 2, 1, 0, 3,          /* %1 = OpFunction %2 None %3 */
        2 << 16 | 248, 4,                  /* %4 = OpLabel */
        1 << 16 | 253,                     /* OpReturn */
        1 << 16 | 56,                      /* OpFunctionEnd */
    };
    /* clang-format on */
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    assert_gl_error(GL_INVALID_OPERATION, glSpecializeShader(shader, "go", 0, NULL, NULL));
    assert_gl_error(GL_INVALID_VALUE, glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, &module[1], 32));
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module, sizeof(module));
    assert_true(shader_parameter(shader, GL_SPIR_V_BINARY));
    assert_gl_error(GL_INVALID_OPERATION, glCompileShader(shader));
    assert_gl_error(GL_INVALID_VALUE, glSpecializeShader(shader, "main", 0, NULL, NULL));
    assert_gl_error(GL_INVALID_VALUE, glSpecializeShader(shader, "go", 1, (GLuint[]){7}, (GLuint[]){0}));
    assert_false(shader_parameter(shader, GL_COMPILE_STATUS));
    glSpecializeShader(shader, "go", 0, NULL, NULL);
    assert_true(shader_parameter(shader, GL_COMPILE_STATUS));
    assert_gl_error(GL_INVALID_OPERATION, glSpecializeShader(shader, "go", 0, NULL, NULL));

    GLuint mixed = fixture_compile(NULL, TINT_SHADER);
    glAttachShader(mixed, shader);
    glLinkProgram(mixed);
    assert_false(program_parameter(mixed, GL_LINK_STATUS));
}

static void names_of_one_place_name_one_string(void **state UNUSED)
{
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, "/lib/./old/../a.glsl", -1, "first");
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, 11, "/lib/a.glsl and more", 3, "second");
    char text[8];
    glGetNamedStringARB(-1, "/lib/a.glsl", sizeof(text), NULL, text);
    assert_string_equal(text, "sec");
    glDeleteNamedStringARB(-1, "/x/../lib/a.glsl");
    assert_false(glIsNamedStringARB(-1, "/lib/a.glsl"));
    assert_gl_error(GL_INVALID_OPERATION, glDeleteNamedStringARB(-1, "/lib/a.glsl"));

    static const char *const bad_names[] = {"", "/", "relative", "/folder/", "/a//b", "/a\"b"};
    for (size_t i = 0; i < ARRAY_SIZE(bad_names); i++)
        assert_gl_error(GL_INVALID_VALUE, glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, bad_names[i], -1, ""));
}

static void a_shader_includes_from_its_search_paths(void **state UNUSED)
{
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, "/lib/main.glsl", -1, "void main() {}\n");
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    const char *source = "#version 330\n#extension GL_ARB_shading_language_include : require\n#include <main.glsl>\n";
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    assert_false(shader_parameter(shader, GL_COMPILE_STATUS));
    glCompileShaderIncludeARB(shader, 2, (const char *[]){"/", "/lib"}, NULL);
    assert_true(shader_parameter(shader, GL_COMPILE_STATUS));
    assert_gl_error(GL_INVALID_VALUE, glCompileShaderIncludeARB(shader, 1, (const char *[]){"lib"}, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(a_binary_starts_with_the_initial_uniforms, core),
        gl_test(a_damaged_binary_is_refused, core),
        gl_test(a_binary_of_another_build_or_device_is_refused, core),
        gl_test(a_module_is_specialised_once, core),
        gl_test(names_of_one_place_name_one_string, core),
        gl_test(a_shader_includes_from_its_search_paths, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
