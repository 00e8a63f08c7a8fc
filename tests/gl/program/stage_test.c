/* Fixed function around tessellation, and what a program says of its stages. */
#include <eka/glext.h>
#include <stdio.h>

#include "support.h"

#define START "#version 430 compatibility\n"
#define VERTEX_SHADER START "void main() { gl_Position = gl_Vertex; }"
/* One patch covers the framebuffer. */
#define EVALUATION_SHADER(color)                                                                                       \
    START "layout(quads, fractional_odd_spacing, cw) in; void main() {"                                                \
          "gl_Position = gl_ClipVertex = vec4(gl_TessCoord.xy * 2 - 1, 0, 1); gl_FrontColor = " color "; }"

static GLuint use_evaluation_shader(const char *source, const char *fragment)
{
    GLuint program = fixture_compile(VERTEX_SHADER, fragment);
    fixture_attach(program, GL_TESS_EVALUATION_SHADER, source);
    fixture_link(program);
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    return program;
}

static void draw_patch(void)
{
    glBegin(GL_PATCHES);
    glVertex2f(0, 0);
    glEnd();
}

static void planes_clip_what_the_evaluation_shader_makes(void **state UNUSED)
{
    use_evaluation_shader(EVALUATION_SHADER("vec4(0, 1, 0, 1)"), NULL);
    glClipPlane(GL_CLIP_PLANE0, (double[]){1, 0, 0, 0});
    glEnable(GL_CLIP_PLANE0);
    draw_patch();
    assert_int_equal(fixture_pixel(1, 1), BLACK);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, 1), GREEN);
}

static void its_colors_are_clamped(void **state UNUSED)
{
    use_evaluation_shader(EVALUATION_SHADER("vec4(2, 1, 1, 1)"),
                          START "void main() { gl_FragColor = vec4(gl_Color.r - 1, 0, 1, 1); }");
    draw_patch();
    assert_int_equal(fixture_pixel(1, 1), BLUE);
    glClampColor(GL_CLAMP_VERTEX_COLOR, GL_FALSE);
    draw_patch();
    assert_int_equal(fixture_pixel(1, 1), RED | BLUE);
}

static void feedback_gets_all_of_a_fine_patch(void **state UNUSED)
{
    enum {
        LEVEL = 21,
        TRIANGLES = 2 * LEVEL * LEVEL,
        FLOATS_PER_TRIANGLE = 2 + 3 * 2
    };
    static float values[2 * TRIANGLES * FLOATS_PER_TRIANGLE];
    use_evaluation_shader(EVALUATION_SHADER("vec4(1)"), NULL);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (float[]){LEVEL, LEVEL, LEVEL, LEVEL});
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, (float[]){LEVEL, LEVEL});
    glFeedbackBuffer(ARRAY_SIZE(values), GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    draw_patch();
    assert_int_equal(glRenderMode(GL_RENDER), TRIANGLES * FLOATS_PER_TRIANGLE);
}

static void a_program_tells_the_layouts_of_its_own_stages(void **state UNUSED)
{
    GLuint program = use_evaluation_shader(EVALUATION_SHADER("vec4(1)"), NULL);
    assert_int_equal(program_parameter(program, GL_TESS_GEN_MODE), GL_QUADS);
    assert_int_equal(program_parameter(program, GL_TESS_GEN_SPACING), GL_FRACTIONAL_ODD);
    assert_int_equal(program_parameter(program, GL_TESS_GEN_VERTEX_ORDER), GL_CW);
    assert_gl_error(GL_INVALID_OPERATION, program_parameter(program, GL_TESS_CONTROL_OUTPUT_VERTICES));

    const char *source = "#version 430\nlayout(local_size_x = 3, local_size_z = 5) in; void main() {}";
    GLint size[3];
    glGetProgramiv(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source), GL_COMPUTE_WORK_GROUP_SIZE, size);
    assert_memory_equal(size, ((GLint[]){3, 1, 5}), sizeof(size));
}

static void each_listed_language_compiles(void **state UNUSED)
{
    GLint count = fixture_integer(GL_NUM_SHADING_LANGUAGE_VERSIONS);
    assert_string_equal(glGetStringi(GL_SHADING_LANGUAGE_VERSION, 0), "460 core");
    for (GLint i = 0; i < count; i++) {
        const char *version = (const char *)glGetStringi(GL_SHADING_LANGUAGE_VERSION, i);
        const char *parts[] = {*version ? "#version " : "", version, "\nvoid main() { gl_Position = vec4(0); }"};
        GLuint program = glCreateShaderProgramv(GL_VERTEX_SHADER, ARRAY_SIZE(parts), parts);
        assert_true(program_parameter(program, GL_LINK_STATUS));
    }
    assert_gl_error(GL_INVALID_VALUE, glGetStringi(GL_SHADING_LANGUAGE_VERSION, count));
}

static void each_listed_matrix_shape_compiles(void **state UNUSED)
{
    GLint count = fixture_integer(GL_NUM_COOPERATIVE_MATRIX_SHAPES_EKA);
    assert_true(count > 0);
    GLint shape[GL_COOPERATIVE_MATRIX_FIELDS_EKA];
    for (GLint i = 0; i < count; i++) {
        glGetIntegeri_v(GL_COOPERATIVE_MATRIX_SHAPE_EKA, i, shape);
        char source[1024];
        snprintf(
            source, sizeof(source),
            "#version 450\n#extension GL_KHR_cooperative_matrix : require\n"
            "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
            "#define MATRIX(T, rows, columns, use) coopmat<T, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>(1)\n"
            "#define FACTOR %s\n#define RESULT %s\nconst int M = %d, N = %d, K = %d;"
            "layout(local_size_x = %d) in; buffer Out { float sum; }; void main() { sum = coopMatMulAdd("
            "MATRIX(FACTOR, M, K, A), MATRIX(FACTOR, K, N, B), MATRIX(RESULT, M, N, Accumulator))[0]; }",
            shape[GL_COOPERATIVE_MATRIX_FACTOR_TYPE_EKA] == GL_FLOAT ? "float" : "float16_t",
            shape[GL_COOPERATIVE_MATRIX_RESULT_TYPE_EKA] == GL_FLOAT ? "float" : "float16_t",
            shape[GL_COOPERATIVE_MATRIX_M_EKA], shape[GL_COOPERATIVE_MATRIX_N_EKA], shape[GL_COOPERATIVE_MATRIX_K_EKA],
            fixture_integer(GL_SUBGROUP_SIZE_KHR));
        GLuint program = glCreateProgram();
        fixture_attach(program, GL_COMPUTE_SHADER, source);
        fixture_link(program);
    }
    assert_gl_error(GL_INVALID_VALUE, glGetIntegeri_v(GL_COOPERATIVE_MATRIX_SHAPE_EKA, count, shape));
}

static void the_matrix_shapes_of_the_device_come_first_and_once(void **state)
{
    GLint common_count = fixture_integer(GL_NUM_COOPERATIVE_MATRIX_SHAPES_EKA);
    const fixture *test = *state;
    test->screen->caps.matrix_products = (matrix_products){2, {{32, 8, 16, 16, 32}, {16, 16, 16, 16, 16}}};
    assert_int_equal(fixture_integer(GL_NUM_COOPERATIVE_MATRIX_SHAPES_EKA), common_count + 1);
    GLint shape[GL_COOPERATIVE_MATRIX_FIELDS_EKA];
    glGetIntegeri_v(GL_COOPERATIVE_MATRIX_SHAPE_EKA, 0, shape);
    assert_memory_equal(shape, ((GLint[]){32, 8, 16, GL_FLOAT16_NV, GL_FLOAT}), sizeof(shape));
}

static void only_stages_with_subgroups_are_listed(void **state)
{
    const fixture *test = *state;
    assert_true(fixture_integer(GL_SUBGROUP_SUPPORTED_STAGES_KHR) & GL_VERTEX_SHADER_BIT);
    test->screen->caps.subgroup_stages = BIT(STAGE_FRAGMENT) | BIT(STAGE_COMPUTE);
    assert_int_equal(fixture_integer(GL_SUBGROUP_SUPPORTED_STAGES_KHR), GL_FRAGMENT_SHADER_BIT | GL_COMPUTE_SHADER_BIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(planes_clip_what_the_evaluation_shader_makes, compatibility),
        gl_test(its_colors_are_clamped, compatibility),
        gl_test(feedback_gets_all_of_a_fine_patch, compatibility),
        gl_test(a_program_tells_the_layouts_of_its_own_stages, compatibility),
        gl_test(each_listed_language_compiles, compatibility),
        gl_test(each_listed_language_compiles, core),
        gl_test(each_listed_matrix_shape_compiles, core),
        gl_test(the_matrix_shapes_of_the_device_come_first_and_once, core),
        gl_test(only_stages_with_subgroups_are_listed, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
