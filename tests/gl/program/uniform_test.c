#include "support.h"

#define MIXED_SHADER                                                                                                   \
    "#version 130\nuniform vec2 pair; uniform int count; uniform uint mask; uniform bvec2 flags; uniform mat2x3 m;"    \
    "uniform float w[4]; uniform sampler2D image; void main() { gl_FragColor = texture(image, pair) +"                 \
    "vec4(count, mask, flags) + m[1].xyzz * w[count]; }"

/* One of each kind that has a format of its own. All three show in the colour. */
#define FORMATS_SHADER                                                                                                 \
    "precision mediump float; uniform vec3 shade[2]; uniform int count; uniform bool flag;"                            \
    "void main() { gl_FragColor = vec4(shade[1].z, float(count + 4), flag, 1); }"

static const gl_executable *current_executable(void **state)
{
    return ((fixture *)*state)->ctx->program.executable;
}

static void queries_convert_the_exact_value(void **state UNUSED)
{
    GLuint program = use_fragment_shader(MIXED_SHADER);
    glUniform2f(locate("pair"), 1.75f, -1e-40f);
    glUniform1ui(locate("mask"), 4000000000u);
    glUniform2f(locate("flags"), -0.0f, 0.25f);

    float floats[2];
    GLint integers[2];
    GLuint mask;
    glGetUniformfv(program, locate("pair"), floats);
    assert_memory_equal(floats, ((float[]){1.75f, -1e-40f}), sizeof(floats));
    glGetUniformiv(program, locate("pair"), integers);
    assert_memory_equal(integers, ((GLint[]){2, 0}), sizeof(integers));
    glGetUniformfv(program, locate("flags"), floats);
    assert_memory_equal(floats, ((float[]){0, 1}), sizeof(floats));
    glGetUniformuiv(program, locate("mask"), &mask);
    assert_int_equal(mask, 4000000000u);
}

static void transposes_matrices(void **state UNUSED)
{
    GLuint program = use_fragment_shader(MIXED_SHADER);
    glUniformMatrix2x3fv(locate("m"), 1, GL_TRUE, (float[]){1, 4, 2, 5, 3, 6});
    float columns[6];
    glGetUniformfv(program, locate("m"), columns);
    assert_memory_equal(columns, ((float[]){1, 2, 3, 4, 5, 6}), sizeof(columns));
}

static void ignores_values_beyond_an_array(void **state UNUSED)
{
    GLuint program = use_fragment_shader(MIXED_SHADER);
    glUniform1fv(locate("w[2]"), 1000, (float[]){7, 8});
    float value;
    glGetUniformfv(program, locate("w") + 3, &value);
    assert_true(value == 8);
    glGetUniformfv(program, locate("w[1]"), &value);
    assert_true(value == 0);
    glGetUniformfv(program, locate("image"), &value);
    assert_true(value == 0);
}

static void a_change_within_an_array_reaches_the_stage(void **state)
{
    use_fragment_shader(MIXED_SHADER);
    const gl_executable *executable = current_executable(state);
    const uniform_association *association = executable->linked->locations.items[locate("w")].uniform->associations;
    static const float steps[][4] = {{1, 2, 3, 4}, {1, 5, 6, 4}, {7, 5, 6, 4}, {7, 5, 6, 8}};
    for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
        glUniform1fv(locate("w"), 4, steps[i]);
        assert_memory_equal(executable->stages[STAGE_FRAGMENT].constants + association->offset, steps[i],
                            sizeof(steps[i]));
    }
}

static void finds_locations_only_for_proper_names(void **state UNUSED)
{
    use_fragment_shader(MIXED_SHADER);
    assert_int_equal(locate("w"), locate("w[0]"));
    static const char *const improper[] = {"w[4]", "w[01]",         "w[ 1]",    "w[-1]", "w[]",
                                           "w[1",  "w[4294967297]", "count[0]", ""};
    for (size_t i = 0; i < ARRAY_SIZE(improper); i++)
        assert_int_equal(locate(improper[i]), -1);
}

static void bad_calls_change_nothing(void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, glUniform1f(-1, 1));
    use_fragment_shader(MIXED_SHADER);
    assert_gl_error(GL_NO_ERROR, glUniform1f(-1, 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1f(-2, 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1f(1000, 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1f(locate("count"), 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1i(locate("mask"), 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform3f(locate("pair"), 1, 1, 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1f(locate("image"), 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniformMatrix3x2fv(locate("m"), 1, GL_FALSE, (float[6]){1}));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1iv(locate("count"), 2, (GLint[]){1, 1}));
    assert_gl_error(GL_INVALID_VALUE, glUniform1fv(locate("w"), -1, (float[]){1}));
    assert_gl_error(GL_INVALID_VALUE, glUniform1i(locate("image"), GL_TEXTURE0));
    assert_gl_error(GL_INVALID_VALUE, glUniform1i(locate("image"), -1));

    const gl_executable *executable = current_executable(state);
    for (uint32_t i = 0; i < executable->linked->word_count; i++)
        assert_int_equal(executable->words[i], 0);
}

static void lists_active_uniforms(void **state UNUSED)
{
    GLuint program = use_fragment_shader("struct S { ivec2 a[3]; }; uniform S s; uniform float unused;"
                                         "void main() { gl_FragColor = vec4(s.a[0].x); }");
    GLint value;
    glGetProgramiv(program, GL_ACTIVE_UNIFORM_MAX_LENGTH, &value);
    assert_int_equal(value, sizeof("s.a[0]"));

    char name[6];
    GLsizei length;
    GLenum type;
    glGetActiveUniform(program, 0, sizeof(name), &length, &value, &type, name);
    assert_string_equal(name, "s.a[0");
    assert_int_equal(length, 5);
    assert_int_equal(value, 3);
    assert_int_equal(type, GL_INT_VEC2);
    assert_gl_error(GL_INVALID_VALUE, glGetActiveUniform(program, 1, sizeof(name), &length, &value, &type, name));
}

static void only_a_change_reaches_a_stage(void **state)
{
    use_fragment_shader(FORMATS_SHADER);
    const gl_executable *executable = current_executable(state);
    glUniform1i(locate("flag"), 1);
    unsigned fragment_version = gl_executable_constants_version(executable, STAGE_FRAGMENT);
    glUniform1f(locate("flag"), 2);
    assert_int_equal(gl_executable_constants_version(executable, STAGE_FRAGMENT), fragment_version);
    glUniform1i(locate("flag"), 0);
    assert_int_not_equal(gl_executable_constants_version(executable, STAGE_FRAGMENT), fragment_version);
    assert_int_equal(gl_executable_constants_version(executable, STAGE_VERTEX), 0);
}

/* The first word, or half word, of the fragment stage's copy. */
static uint32_t stage_copy(void **state, const char *name)
{
    const gl_executable *executable = current_executable(state);
    const uniform_association *association = executable->linked->locations.items[locate(name)].uniform->associations;
    uint32_t bits = 0;
    memcpy(&bits, executable->stages[STAGE_FRAGMENT].constants + association->offset,
           association->format == UNIFORM_FORMAT_PACKED_16 ? 2 : 4);
    return bits;
}

/* Whatever the device keeps, the picture and the queries are the same. */
static void check_formats(void **state, uint32_t tenth, uint32_t minus_three, uint32_t truth)
{
    GLuint program = use_fragment_shader(FORMATS_SHADER);
    glUniform3fv(locate("shade"), 2, (float[]){0.1f, 0, 0, 0, 0, 1});
    glUniform1i(locate("count"), -3);
    glUniform1i(locate("flag"), 42);
    assert_int_equal(stage_copy(state, "shade"), tenth);
    assert_int_equal(stage_copy(state, "count"), minus_three);
    assert_int_equal(stage_copy(state, "flag"), truth);
    assert_int_equal(draw(), WHITE);

    float values[3];
    glGetUniformfv(program, locate("shade"), values);
    assert_true(values[0] == 0.1f);
    glGetUniformfv(program, locate("count"), values);
    assert_true(values[0] == -3);
    glGetUniformfv(program, locate("flag"), values);
    assert_true(values[0] == 1);
}

static void spells_true_as_the_device_does(void **state)
{
    static const uint32_t spellings[] = {
        [PIPE_TRUE_IS_ONE] = 1, [PIPE_TRUE_IS_ALL_ONES] = UINT32_MAX, [PIPE_TRUE_IS_FLOAT_ONE] = 0x3f800000};
    for (pipe_true_value spelling = 0; spelling < ARRAY_SIZE(spellings); spelling++) {
        ((fixture *)*state)->screen->caps.true_value = spelling;
        check_formats(state, float_to_bits(0.1f), -3, spellings[spelling]);
    }
}

static void stores_integers_as_floats(void **state)
{
    remove_integers(state);
    check_formats(state, float_to_bits(0.1f), float_to_bits(-3.0f), float_to_bits(1.0f));
}

static void packs_mediump_into_16_bits(void **state)
{
    add_16_bit_numbers(state);
    ((fixture *)*state)->screen->caps.true_value = PIPE_TRUE_IS_ONE;
    check_formats(state, 0x2e66, 0xfffd, 1);
}

static void a_shared_context_sees_a_change(void **state)
{
    fixture *test = *state;
    GLuint program = use_fragment_shader("uniform vec4 tint; void main() { gl_FragColor = tint; }");
    assert_int_equal(draw(), BLACK);

    gl_context *other = gl_context_create(test->screen, &(gl_context_config){.api = GL_API_COMPATIBILITY}, test->ctx);
    assert_true(gl_make_current(other, NULL, NULL));
    glUseProgram(program);
    glUniform4f(locate("tint"), 0, 0, 1, 1);
    assert_true(gl_make_current(test->ctx, test->drawable, test->drawable));
    gl_context_destroy(other);
    assert_int_equal(draw(), BLUE);
}

static void blocks_read_the_buffer_of_their_binding_point(void **state UNUSED)
{
    GLuint program = use_fragment_shader("#version 140\nlayout(std140) uniform Paint { float unused; vec4 tint; };"
                                         "out vec4 result; void main() { result = tint; }");
    GLuint index;
    GLint offset;
    glGetUniformIndices(program, 1, (const char *[]){"tint"}, &index);
    glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &offset);
    assert_int_equal(offset, 16);
    assert_int_equal(locate("tint"), -1);

    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, buffer);
    glBufferData(GL_UNIFORM_BUFFER, 32, (float[]){0, 0, 0, 0, 0, 1, 0, 1}, GL_STATIC_DRAW);
    assert_int_equal(draw(), BLACK);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Paint"), 3);
    assert_int_equal(draw(), GREEN);
    assert_gl_error(GL_INVALID_VALUE, glUniformBlockBinding(program, 1, 0));
}

static void keeps_all_64_bits(void **state UNUSED)
{
    GLuint program = fixture_program(
        "#version 150\n#extension GL_ARB_gpu_shader_fp64 : require\n"
        "in vec4 position; uniform float one; uniform dmat2 m; flat out float narrow; flat out dvec3 wide;"
        "void main() { gl_Position = position; narrow = one; wide = dvec3(m[0], m[1].x); }",
        "#version 150\n#extension GL_ARB_gpu_shader_fp64 : require\n"
        "flat in float narrow; flat in dvec3 wide; out vec4 result;"
        "void main() { result = vec4(wide.x == 2.0lf, wide.y > 1.0lf, wide.z == 3.0lf, narrow); }");
    glUniform1f(locate("one"), 1);
    glUniformMatrix2dv(locate("m"), 1, GL_TRUE, (double[]){2, 3, 1 + 1e-15, 4});
    assert_int_equal(draw(), WHITE);

    double exact[4];
    glGetUniformdv(program, locate("m"), exact);
    assert_memory_equal(exact, ((double[]){2, 1 + 1e-15, 3, 4}), sizeof(exact));
    float rounded[4];
    glGetUniformfv(program, locate("m"), rounded);
    assert_memory_equal(rounded, ((float[]){2, 1, 3, 4}), sizeof(rounded));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1d(locate("one"), 1));
}

static void a_shader_may_choose_locations(void **state UNUSED)
{
    use_fragment_shader("#version 330\n#extension GL_ARB_explicit_uniform_location : require\n"
                        "uniform vec4 pair[2]; layout(location = 1) uniform vec4 tint;"
                        "layout(location = 7) uniform float idle; out vec4 result;"
                        "void main() { result = tint + pair[1]; }");
    assert_int_equal(locate("pair"), 2);
    glUniform4f(1, 0, 1, 0, 1);
    assert_int_equal(draw(), GREEN);
    assert_gl_error(GL_NO_ERROR, glUniform1f(7, 1));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1f(6, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(queries_convert_the_exact_value, compatibility),
        gl_test(transposes_matrices, compatibility),
        gl_test(keeps_all_64_bits, core),
        gl_test(a_shader_may_choose_locations, core),
        gl_test(ignores_values_beyond_an_array, compatibility),
        gl_test(a_change_within_an_array_reaches_the_stage, compatibility),
        gl_test(finds_locations_only_for_proper_names, compatibility),
        gl_test(bad_calls_change_nothing, compatibility),
        gl_test(lists_active_uniforms, compatibility),
        gl_test(only_a_change_reaches_a_stage, es2),
        gl_test(spells_true_as_the_device_does, es2),
        gl_test(stores_integers_as_floats, es2),
        gl_test(packs_mediump_into_16_bits, es2),
        gl_test(a_shared_context_sees_a_change, compatibility),
        gl_test(blocks_read_the_buffer_of_their_binding_point, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
