/* Program interface queries, and the bindings and subroutines that they describe. */
#include "support.h"

#define RESOURCE_SHADER                                                                                                \
    "#version 430\nstruct Item { vec3 place; float weights[2]; };"                                                     \
    "layout(std430, binding = 3) buffer Store { vec4 paint; Item items[]; };"                                          \
    "layout(binding = 2, offset = 8) uniform atomic_uint hits;"                                                        \
    "layout(r32ui, binding = 5) uniform uimage2D marks; layout(location = 1) out vec4 colors[2];"                      \
    "void main() { colors[0] = paint + items[1].weights[1];"                                                           \
    "colors[1] = vec4(atomicCounter(hits) + imageLoad(marks, ivec2(0))); }"
#define SUBROUTINE_SHADER                                                                                              \
    "#version 430\nsubroutine vec4 Paint(); subroutine float Other(); subroutine uniform Paint paint; out vec4 color;" \
    "layout(index = 0) subroutine(Paint) vec4 red() { return vec4(1, 0, 0, 1); }"                                      \
    "layout(index = 1) subroutine(Other) float one() { return 1; }"                                                    \
    "layout(index = 2) subroutine(Paint) vec4 green() { return vec4(0, 1, 0, 1); }"                                    \
    "void main() { color = paint(); }"

static GLint property(GLuint program, GLenum interface, const char *name, GLenum wanted)
{
    GLint value = INT32_MIN;
    GLuint index = glGetProgramResourceIndex(program, interface, name);
    glGetProgramResourceiv(program, interface, index, 1, &wanted, 1, NULL, &value);
    return value;
}

static void describes_storage_blocks(void **state UNUSED)
{
    GLuint program = use_fragment_shader(RESOURCE_SHADER);
    assert_int_equal(property(program, GL_SHADER_STORAGE_BLOCK, "Store", GL_BUFFER_BINDING), 3);
    assert_int_equal(property(program, GL_SHADER_STORAGE_BLOCK, "Store", GL_BUFFER_DATA_SIZE), 48);
    assert_int_equal(property(program, GL_SHADER_STORAGE_BLOCK, "Store", GL_REFERENCED_BY_VERTEX_SHADER), 0);
    assert_int_equal(property(program, GL_BUFFER_VARIABLE, "items[0].weights", GL_OFFSET), 28);
    assert_int_equal(property(program, GL_BUFFER_VARIABLE, "items[0].weights[0]", GL_TOP_LEVEL_ARRAY_STRIDE), 32);
    assert_int_equal(property(program, GL_BUFFER_VARIABLE, "items[0].weights[0]", GL_TOP_LEVEL_ARRAY_SIZE), 0);
    assert_int_equal(glGetProgramResourceIndex(program, GL_BUFFER_VARIABLE, "items[0].weights[1]"), GL_INVALID_INDEX);
}

static void describes_counters_and_images(void **state UNUSED)
{
    GLuint program = use_fragment_shader(RESOURCE_SHADER);
    assert_int_equal(property(program, GL_UNIFORM, "hits", GL_TYPE), GL_UNSIGNED_INT_ATOMIC_COUNTER);
    assert_int_equal(property(program, GL_UNIFORM, "hits", GL_OFFSET), 8);
    assert_int_equal(locate("hits"), -1);
    GLint value;
    glGetActiveAtomicCounterBufferiv(program, 0, GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES, &value);
    assert_int_equal(value, glGetProgramResourceIndex(program, GL_UNIFORM, "hits"));

    assert_int_equal(property(program, GL_UNIFORM, "marks", GL_TYPE), GL_UNSIGNED_INT_IMAGE_2D);
    glGetUniformiv(program, locate("marks"), &value);
    assert_int_equal(value, 5);
    assert_gl_error(GL_INVALID_VALUE, glUniform1i(locate("marks"), fixture_integer(GL_MAX_IMAGE_UNITS)));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1ui(locate("marks"), 1));
}

static void locates_elements_and_cuts_names(void **state UNUSED)
{
    GLuint program = use_fragment_shader(RESOURCE_SHADER);
    assert_int_equal(glGetProgramResourceLocation(program, GL_PROGRAM_OUTPUT, "colors[1]"), 2);
    assert_int_equal(glGetProgramResourceLocation(program, GL_PROGRAM_OUTPUT, "colors[2]"), -1);
    assert_int_equal(glGetProgramResourceLocation(program, GL_PROGRAM_OUTPUT, "colors[01]"), -1);
    char name[9];
    GLsizei length;
    glGetProgramResourceName(program, GL_PROGRAM_OUTPUT, 0, sizeof(name), &length, name);
    assert_string_equal(name, "colors[0");
    assert_int_equal(length, 8);
}

static void refuses_what_an_interface_lacks(void **state UNUSED)
{
    GLuint program = use_fragment_shader(RESOURCE_SHADER);
    GLint value;
    assert_gl_error(GL_INVALID_OPERATION, property(program, GL_PROGRAM_OUTPUT, "colors", GL_OFFSET));
    assert_gl_error(GL_INVALID_ENUM, property(program, GL_PROGRAM_OUTPUT, "colors", GL_TEXTURE_2D));
    assert_gl_error(GL_INVALID_VALUE, property(program, GL_PROGRAM_OUTPUT, "nothing", GL_TYPE));
    assert_gl_error(GL_INVALID_ENUM, glGetProgramResourceIndex(program, GL_ATOMIC_COUNTER_BUFFER, "hits"));
    assert_gl_error(GL_INVALID_OPERATION,
                    glGetProgramInterfaceiv(program, GL_ATOMIC_COUNTER_BUFFER, GL_MAX_NAME_LENGTH, &value));
}

static void a_storage_block_follows_its_binding(void **state UNUSED)
{
    GLuint program = use_fragment_shader("#version 430\nbuffer Store { vec4 paint; }; out vec4 color;"
                                         "void main() { color = paint; }");
    static const float colors[][4] = {{1, 0, 0, 1}, {0, 1, 0, 1}};
    for (unsigned i = 0; i < ARRAY_SIZE(colors); i++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, fixture_buffer(GL_COPY_READ_BUFFER, sizeof(*colors), colors[i]));
    assert_int_equal(draw(), RED);
    glShaderStorageBlockBinding(program, 0, 1);
    assert_int_equal(draw(), GREEN);
    assert_gl_error(GL_INVALID_VALUE, glShaderStorageBlockBinding(program, 1, 0));
}

static void subroutines_last_until_the_program_is_used_again(void **state UNUSED)
{
    GLuint program = use_fragment_shader(SUBROUTINE_SHADER);
    assert_int_equal(draw(), RED);
    GLuint choice = glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "green");
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &choice);
    assert_int_equal(draw(), GREEN);
    glGetUniformSubroutineuiv(GL_FRAGMENT_SHADER, 0, &choice);
    assert_int_equal(choice, 2);
    glUseProgram(program);
    assert_int_equal(draw(), RED);
}

static void refuses_a_wrong_subroutine(void **state UNUSED)
{
    GLuint program = use_fragment_shader(SUBROUTINE_SHADER);
    assert_int_equal(property(program, GL_FRAGMENT_SUBROUTINE_UNIFORM, "paint", GL_NUM_COMPATIBLE_SUBROUTINES), 2);
    assert_gl_error(GL_INVALID_OPERATION, glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, (GLuint[]){1}));
    assert_gl_error(GL_INVALID_VALUE, glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, (GLuint[]){3}));
    assert_gl_error(GL_INVALID_VALUE, glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 2, (GLuint[]){0, 0}));
    assert_gl_error(GL_INVALID_OPERATION, glUniformSubroutinesuiv(GL_GEOMETRY_SHADER, 0, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(describes_storage_blocks, core),
        gl_test(describes_counters_and_images, core),
        gl_test(locates_elements_and_cuts_names, core),
        gl_test(refuses_what_an_interface_lacks, core),
        gl_test(a_storage_block_follows_its_binding, core),
        gl_test(subroutines_last_until_the_program_is_used_again, core),
        gl_test(refuses_a_wrong_subroutine, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
