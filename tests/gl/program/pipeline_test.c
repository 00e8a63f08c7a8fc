/* Separable programs, program pipelines, and glProgramUniform. */
#include "support.h"

#define VERTEX_SHADER                                                                                                  \
    "#version 410\nlayout(location = 0) in vec4 position; uniform vec4 tint; layout(location = 2) out vec4 shade;"     \
    "out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = position; shade = tint; }"
#define FRAGMENT_SHADER                                                                                                \
    "#version 410\nlayout(location = 2) in vec4 passed; uniform vec4 extra; out vec4 color;"                           \
    "void main() { color = passed + extra; }"
#define ES_START "#version 310 es\nprecision highp float;"

static GLuint separate_program(GLenum type, const char *source)
{
    GLuint program = glCreateShaderProgramv(type, 1, &source);
    assert_true(program_parameter(program, GL_LINK_STATUS));
    return program;
}

static GLuint bind_pipeline(GLuint vertex, GLuint fragment)
{
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    return pipeline;
}

static GLint pipeline_parameter(GLuint pipeline, GLenum parameter)
{
    GLint value = -1;
    glGetProgramPipelineiv(pipeline, parameter, &value);
    return value;
}

static void assert_invalid(GLuint pipeline, const char *cause)
{
    glValidateProgramPipeline(pipeline);
    assert_false(pipeline_parameter(pipeline, GL_VALIDATE_STATUS));
    char log[256];
    glGetProgramPipelineInfoLog(pipeline, sizeof(log), NULL, log);
    assert_non_null(strstr(log, cause));
    assert_gl_error(GL_INVALID_OPERATION, draw());
}

static void draws_with_stages_of_two_programs(void **state UNUSED)
{
    GLuint vertex = separate_program(GL_VERTEX_SHADER, VERTEX_SHADER);
    GLuint fragment = separate_program(GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    GLuint pipeline = bind_pipeline(vertex, fragment);
    glProgramUniform4f(vertex, glGetUniformLocation(vertex, "tint"), 0, 1, 0, 1);
    assert_int_equal(draw(), GREEN);

    GLint extra = glGetUniformLocation(fragment, "extra");
    assert_gl_error(GL_INVALID_OPERATION, glUniform4f(extra, 1, 0, 1, 0));
    glActiveShaderProgram(pipeline, fragment);
    glUniform4f(extra, 1, 0, 1, 0);
    assert_int_equal(draw(), WHITE);
    assert_int_equal(pipeline_parameter(pipeline, GL_ACTIVE_PROGRAM), fragment);
    assert_int_equal(pipeline_parameter(pipeline, GL_VERTEX_SHADER), vertex);
}

static void a_current_program_overrides_the_pipeline(void **state UNUSED)
{
    GLuint vertex = separate_program(GL_VERTEX_SHADER, VERTEX_SHADER);
    bind_pipeline(vertex, separate_program(GL_FRAGMENT_SHADER, FRAGMENT_SHADER));
    glProgramUniform4f(vertex, glGetUniformLocation(vertex, "tint"), 0, 0, 1, 1);
    use_fragment_shader("#version 330\nout vec4 color; void main() { color = vec4(1, 0, 0, 1); }");
    assert_int_equal(draw(), RED);
    glUseProgram(0);
    assert_int_equal(draw(), BLUE);
}

static void keeps_deleted_programs_until_the_pipeline_goes(void **state UNUSED)
{
    GLuint vertex = separate_program(GL_VERTEX_SHADER, VERTEX_SHADER);
    GLuint pipeline = bind_pipeline(vertex, 0);
    glDeleteProgram(vertex);
    assert_true(glIsProgram(vertex));
    glDeleteProgramPipelines(1, &pipeline);
    assert_false(glIsProgram(vertex));
    assert_int_equal(fixture_integer(GL_PROGRAM_PIPELINE_BINDING), 0);
    assert_gl_error(GL_INVALID_OPERATION, glBindProgramPipeline(pipeline));
}

static void follows_a_new_link_but_not_a_failed_one(void **state UNUSED)
{
    GLuint program = use_fragment_shader("#version 330\nout vec4 color; void main() { color = vec4(1, 0, 0, 1); }");
    glUseProgram(0);
    GLuint pipeline = bind_pipeline(0, 0);
    assert_gl_error(GL_INVALID_OPERATION, glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, program));
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glLinkProgram(program);
    glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, program);
    assert_int_equal(draw(), RED);

    assert_true(relink(program, "#version 330\nout vec4 color; void main() { color = vec4(0, 1, 0, 1); }"));
    assert_int_equal(draw(), GREEN);
    assert_false(relink(program, "#version 330\nout vec4 color; vec4 lost(); void main() { color = lost(); }"));
    assert_int_equal(draw(), GREEN);

    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, 0);
    assert_invalid(pipeline, "only some of the stages");
}

static void refuses_an_empty_pipeline_and_unknown_bits(void **state UNUSED)
{
    GLuint pipeline = bind_pipeline(0, 0);
    assert_invalid(pipeline, "empty");
    assert_gl_error(GL_INVALID_VALUE, glUseProgramStages(pipeline, 1 << 20, 0));
}

static void finds_samplers_of_two_programs_on_one_unit(void **state UNUSED)
{
    GLuint vertex =
        separate_program(GL_VERTEX_SHADER, ES_START "uniform samplerCube sky; in vec4 position;"
                                                    "void main() { gl_Position = texture(sky, position.xyz); }");
    GLuint fragment =
        separate_program(GL_FRAGMENT_SHADER, ES_START "uniform sampler2D ground; out vec4 color;"
                                                      "void main() { color = texture(ground, vec2(0)); }");
    assert_invalid(bind_pipeline(vertex, fragment), "texture unit 0");
    glProgramUniform1i(fragment, glGetUniformLocation(fragment, "ground"), 1);
    assert_gl_error(GL_NO_ERROR, draw());
}

static void es_wants_interfaces_to_match(void **state UNUSED)
{
    GLuint vertex = separate_program(GL_VERTEX_SHADER, ES_START "out vec3 shade; void main() { shade = vec3(1); }");
    GLuint fragment =
        separate_program(GL_FRAGMENT_SHADER, ES_START "in vec4 shade; out vec4 color; void main() { color = shade; }");
    assert_invalid(bind_pipeline(vertex, fragment), "shade");
}

static void a_shader_program_has_the_compilers_log(void **state UNUSED)
{
    GLuint program =
        glCreateShaderProgramv(GL_VERTEX_SHADER, 1, (const char *[]){"#version 410\nvoid main() { oops; }"});
    assert_false(program_parameter(program, GL_LINK_STATUS));
    assert_int_equal(program_parameter(program, GL_ATTACHED_SHADERS), 0);
    char log[256];
    glGetProgramInfoLog(program, sizeof(log), NULL, log);
    assert_non_null(strstr(log, "oops"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(draws_with_stages_of_two_programs, core),
        gl_test(a_current_program_overrides_the_pipeline, core),
        gl_test(keeps_deleted_programs_until_the_pipeline_goes, core),
        gl_test(follows_a_new_link_but_not_a_failed_one, core),
        gl_test(refuses_an_empty_pipeline_and_unknown_bits, core),
        gl_test(finds_samplers_of_two_programs_on_one_unit, es2),
        gl_test(es_wants_interfaces_to_match, es2),
        gl_test(a_shader_program_has_the_compilers_log, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
