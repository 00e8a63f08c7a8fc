#include "support.h"

#include <stdio.h>

static GLuint compile(const char *fragment)
{
    int version_length = fragment[0] == '#' ? (int)strcspn(fragment, "\n") : 0;
    char vertex[256];
    snprintf(vertex, sizeof(vertex),
             "%.*s\n#if __VERSION__ > 120\n#define attribute in\n#endif\n"
             "attribute vec4 position; void main() { gl_Position = position; }",
             version_length, fragment);
    return fixture_compile(vertex, fragment);
}

GLuint use_fragment_shader(const char *source)
{
    GLuint program = compile(source);
    fixture_link(program);
    return program;
}

bool relink(GLuint program, const char *source)
{
    GLuint donor = compile(source);
    GLuint old_shaders[2];
    GLuint new_shaders[2];
    glGetAttachedShaders(program, 2, NULL, old_shaders);
    glGetAttachedShaders(donor, 2, NULL, new_shaders);
    for (unsigned i = 0; i < 2; i++) {
        glDetachShader(program, old_shaders[i]);
        glAttachShader(program, new_shaders[i]);
    }
    glDeleteProgram(donor);

    glLinkProgram(program);
    return program_parameter(program, GL_LINK_STATUS);
}

GLint program_parameter(GLuint program, GLenum parameter)
{
    GLint value = -1;
    glGetProgramiv(program, parameter, &value);
    return value;
}

GLint locate(const char *name)
{
    return glGetUniformLocation(fixture_integer(GL_CURRENT_PROGRAM), name);
}

uint32_t draw(void)
{
    fixture_draw_rect(-1, -1, 1, 1, 0);
    return fixture_pixel(1, 1);
}

static pipe_stage_caps *fragment_caps(void **state)
{
    return &((fixture *)*state)->screen->caps.stages[STAGE_FRAGMENT];
}

void remove_integers(void **state)
{
    fragment_caps(state)->native_integers = false;
}

void add_16_bit_numbers(void **state)
{
    pipe_stage_caps *caps = fragment_caps(state);
    caps->fp16 = true;
    caps->int16 = true;
    caps->constant_buffers_16bit = true;
}
