#include "support.h"

#define GREEN_SHADER "void main() { gl_FragColor = vec4(0, 1, 0, 1); }"
#define UNIFORM_SHADER "uniform vec4 tint; void main() { gl_FragColor = tint; }"
#define UNLINKABLE_SHADER "vec4 missing(); void main() { gl_FragColor = missing(); }"

static void keeps_deleted_objects_while_they_are_used(void **state UNUSED)
{
    GLuint program = use_fragment_shader(GREEN_SHADER);
    GLuint shader;
    glGetAttachedShaders(program, 1, NULL, &shader);
    glDeleteProgram(program);
    glDeleteProgram(program);
    assert_true(program_parameter(program, GL_DELETE_STATUS));
    assert_true(glIsShader(shader));
    assert_int_equal(draw(), GREEN);

    glUseProgram(0);
    assert_false(glIsProgram(program));
    assert_false(glIsShader(shader));
}

static void tells_shaders_from_programs(void **state UNUSED)
{
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    GLuint program = glCreateProgram();
    assert_gl_error(GL_INVALID_OPERATION, glLinkProgram(shader));
    assert_gl_error(GL_INVALID_OPERATION, glCompileShader(program));
    assert_gl_error(GL_INVALID_VALUE, glUseProgram(program + shader));
    assert_gl_error(GL_INVALID_OPERATION, glUseProgram(program));
    assert_gl_error(GL_INVALID_OPERATION, glDetachShader(program, shader));
    assert_gl_error(GL_INVALID_ENUM, glCreateShader(GL_TEXTURE_2D));
    glAttachShader(program, shader);
    assert_gl_error(GL_INVALID_OPERATION, glAttachShader(program, shader));
}

static void joins_source_strings_and_logs_errors(void **state UNUSED)
{
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 2, (const char *[]){"void main()ignored", " { oops; }"}, (GLint[]){11, -1});
    char text[128];
    glGetShaderSource(shader, sizeof(text), NULL, text);
    assert_string_equal(text, "void main() { oops; }");

    glCompileShader(shader);
    glGetShaderInfoLog(shader, sizeof(text), NULL, text);
    assert_non_null(strstr(text, "oops"));

    GLuint program = glCreateProgram();
    glAttachShader(program, shader);
    glLinkProgram(program);
    assert_false(program_parameter(program, GL_LINK_STATUS));
    assert_true(program_parameter(program, GL_INFO_LOG_LENGTH) > 0);
}

static void relinking_takes_effect_only_when_it_succeeds(void **state UNUSED)
{
    GLuint program = use_fragment_shader(UNIFORM_SHADER);
    glUniform4f(locate("tint"), 1, 0, 0, 1);
    assert_false(relink(program, UNLINKABLE_SHADER));
    assert_int_equal(draw(), RED);
    assert_int_equal(program_parameter(program, GL_ACTIVE_UNIFORMS), 0);

    assert_true(relink(program, UNIFORM_SHADER));
    assert_int_equal(draw(), BLACK);
}

static void binds_attributes_at_the_next_link(void **state UNUSED)
{
    GLuint program = use_fragment_shader(GREEN_SHADER);
    glBindAttribLocation(program, 5, "position");
    assert_int_equal(glGetAttribLocation(program, "position"), 0);
    glLinkProgram(program);
    assert_int_equal(glGetAttribLocation(program, "position"), 5);
    assert_gl_error(GL_INVALID_OPERATION, glBindAttribLocation(program, 1, "gl_Vertex"));
    assert_gl_error(GL_INVALID_VALUE, glBindAttribLocation(program, 16, "position"));
}

static void validation_finds_samplers_that_share_a_unit(void **state UNUSED)
{
    GLuint program = use_fragment_shader("uniform sampler2D flat_one; uniform samplerCube cube; void main() {"
                                         "gl_FragColor = texture2D(flat_one, vec2(0)) + textureCube(cube, vec3(1)); }");
    glValidateProgram(program);
    assert_false(program_parameter(program, GL_VALIDATE_STATUS));
    assert_gl_error(GL_INVALID_OPERATION, draw());

    glUniform1i(locate("cube"), 1);
    glValidateProgram(program);
    assert_true(program_parameter(program, GL_VALIDATE_STATUS));
    assert_gl_error(GL_NO_ERROR, draw());
}

static void reports_the_precision_of_the_device(void **state)
{
    GLint range[2];
    GLint precision;
    glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_MEDIUM_FLOAT, range, &precision);
    assert_int_equal(precision, 23);

    add_16_bit_numbers(state);
    glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_MEDIUM_FLOAT, range, &precision);
    assert_int_equal(precision, 10);
    glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_LOW_INT, range, &precision);
    assert_memory_equal(range, ((GLint[]){15, 14}), sizeof(range));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(keeps_deleted_objects_while_they_are_used, compatibility),
        gl_test(tells_shaders_from_programs, compatibility),
        gl_test(joins_source_strings_and_logs_errors, compatibility),
        gl_test(relinking_takes_effect_only_when_it_succeeds, compatibility),
        gl_test(binds_attributes_at_the_next_link, es2),
        gl_test(validation_finds_samplers_that_share_a_unit, compatibility),
        gl_test(reports_the_precision_of_the_device, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
