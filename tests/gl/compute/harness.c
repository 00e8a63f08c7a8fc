#include "tests/gl/compute/harness.h"

#include "tests/spirv_tools.h"

static arena pool;

const char *front_end_name(front_end from)
{
    return from == FROM_GLSL ? "GLSL" : "SPIR-V";
}

int compute_tear_down(void **state)
{
    arena_release(&pool);
    return fixture_tear_down(state);
}

const char *compute_text(const char *format, ...)
{
    text_buffer text = {.pool = &pool};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

static void attach_module(GLuint program, GLenum type, const char *command, const char *text)
{
    text_buffer module = make_spirv_module(&pool, command, text);
    GLuint shader = glCreateShader(type);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.data, (GLsizei)module.length);
    glSpecializeShader(shader, "main", 0, NULL, NULL);
    GLint is_compiled = GL_FALSE;
    char log[1024] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof(log), NULL, log);
    if (!is_compiled)
        fail_msg("%s\ngives, as SPIR-V: %s", text, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static const char *stage_option(GLenum type)
{
    switch (type) {
    case GL_VERTEX_SHADER:
        return "vert";
    case GL_TESS_CONTROL_SHADER:
        return "tesc";
    case GL_TESS_EVALUATION_SHADER:
        return "tese";
    case GL_GEOMETRY_SHADER:
        return "geom";
    case GL_FRAGMENT_SHADER:
        return "frag";
    default:
        return "comp";
    }
}

void compute_attach(GLuint program, front_end from, GLenum type, const char *source)
{
    const char *command = compute_text(GLSLANG_COMMAND " --target-env spirv1.3 -S %s", stage_option(type));
    if (from == FROM_GLSL)
        fixture_attach(program, type, source);
    else
        attach_module(program, type, command, source);
}

GLuint compute_program(front_end from, const char *source)
{
    GLuint program = glCreateProgram();
    compute_attach(program, from, GL_COMPUTE_SHADER, source);
    fixture_link(program);
    return program;
}

GLuint compute_program_from_assembly(const char *text)
{
    GLuint program = glCreateProgram();
    attach_module(program, GL_COMPUTE_SHADER, ASSEMBLER_COMMAND, text);
    fixture_link(program);
    return program;
}

void compute_run(unsigned group_count, const void *input, size_t input_size, void *output, size_t output_size)
{
    GLuint buffers[2];
    buffers[0] = fixture_buffer(GL_SHADER_STORAGE_BUFFER, input_size, input);
    buffers[1] = fixture_buffer(GL_SHADER_STORAGE_BUFFER, output_size, output);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[0]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffers[0]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffers[1]);
    glDispatchCompute(group_count, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)output_size, output);
    glDeleteBuffers(ARRAY_SIZE(buffers), buffers);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

uint32_t compute_random(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *seed >> 32;
}
