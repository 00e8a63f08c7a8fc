#include "tests/gl/fixture.h"

#include <stdlib.h>

#include "drivers/cpu/cpu_screen.h"
#include "drivers/vulkan/vulkan_screen.h"

#define LOG_CAPACITY 4096

fixture *fixture_open(pipe_screen *screen, gl_api api)
{
    fixture *test = calloc(1, sizeof(*test));
    assert_non_null(test);
    test->screen = screen;

    const gl_visual visual = {.color = FORMAT_R8G8B8A8_UNORM,
                              .depth_stencil = FORMAT_Z24_UNORM_S8_UINT,
                              .samples = 1,
                              .double_buffered = true};
    const gl_drawable_hooks hooks = {0};
    test->drawable = gl_drawable_create(test->screen, &visual, FIXTURE_SIZE, FIXTURE_SIZE, &hooks, NULL);
    test->ctx = gl_context_create(test->screen, &(gl_context_config){.api = api, .double_buffered = true}, NULL);
    assert_non_null(test->drawable);
    assert_non_null(test->ctx);
    assert_true(gl_make_current(test->ctx, test->drawable, test->drawable));
    assert_memory_equal(glGetString(GL_RENDERER), "Eka ", 4);
    return test;
}

GLenum fixture_close(fixture *test)
{
    GLenum error = glGetError();
    gl_make_current(NULL, NULL, NULL);
    gl_context_destroy(test->ctx);
    gl_drawable_release(test->drawable);
    free(test);
    return error;
}

/* `es_version` lowers the highest version of ES, unless it is 0. */
static int set_up(void **state, gl_api api, unsigned es_version)
{
    setenv("EKA_DEBUG", "unfinished", false);
    setenv("EKA_CACHE", "0", false);

    pipe_screen *screen = getenv("EKA_TEST_VULKAN") ? vulkan_screen_create() : cpu_screen_create();
    assert_non_null(screen);
    if (es_version)
        screen->caps.max_es_version = es_version;
    *state = fixture_open(screen, api);
    return 0;
}

int fixture_set_up_compatibility(void **state)
{
    return set_up(state, GL_API_COMPATIBILITY, 0);
}

int fixture_set_up_core(void **state)
{
    return set_up(state, GL_API_CORE, 0);
}

int fixture_set_up_es1(void **state)
{
    return set_up(state, GL_API_ES1, 0);
}

int fixture_set_up_es2(void **state)
{
    return set_up(state, GL_API_ES2, 0);
}

int fixture_set_up_es30(void **state)
{
    return set_up(state, GL_API_ES2, 30);
}

int fixture_tear_down(void **state)
{
    pipe_screen *screen = ((fixture *)*state)->screen;
    GLenum error = fixture_close(*state);
    screen->destroy(screen);
    assert_int_equal(error, GL_NO_ERROR);
    return 0;
}

void fixture_attach(GLuint program, GLenum type, const char *source)
{
    if (!source)
        return;
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);

    GLint compiled = GL_FALSE;
    char log[LOG_CAPACITY] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof(log), NULL, log);
    if (!compiled)
        fail_msg("%s", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint fixture_compile(const char *vertex_source, const char *fragment_source)
{
    GLuint program = glCreateProgram();
    fixture_attach(program, GL_VERTEX_SHADER, vertex_source);
    fixture_attach(program, GL_FRAGMENT_SHADER, fragment_source);
    return program;
}

void fixture_link(GLuint program)
{
    glBindAttribLocation(program, 0, "position");
    glBindAttribLocation(program, 1, "color");
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    char log[LOG_CAPACITY] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof(log), NULL, log);
    if (!linked)
        fail_msg("%s", log);
    glUseProgram(program);
}

GLuint fixture_program(const char *vertex_source, const char *fragment_source)
{
    GLuint program = fixture_compile(vertex_source, fragment_source);
    fixture_link(program);
    return program;
}

GLuint fixture_color_program(void)
{
    return fixture_program("attribute vec4 position, color; varying vec4 shade;\n"
                           "void main() { gl_Position = position; shade = color; }\n",
                           "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
                           "varying vec4 shade;\n"
                           "void main() { gl_FragColor = shade; }\n");
}

void fixture_draw_rect(float x0, float y0, float x1, float y1, float z)
{
    const float corners[4][3] = {{x0, y0, z}, {x1, y0, z}, {x0, y1, z}, {x1, y1, z}};
    GLuint array = 0;
    GLuint buffer = 0;
    GLint previous_array = fixture_integer(GL_VERTEX_ARRAY_BINDING);
    GLint previous_buffer = fixture_integer(GL_ARRAY_BUFFER_BINDING);
    glGenVertexArrays(1, &array);
    glGenBuffers(1, &buffer);

    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof(corners), corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    glBindVertexArray(previous_array);
    glBindBuffer(GL_ARRAY_BUFFER, previous_buffer);
    glDeleteVertexArrays(1, &array);
    glDeleteBuffers(1, &buffer);
}

uint32_t fixture_pixel(int x, int y)
{
    uint8_t bytes[4] = {0};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

GLuint fixture_buffer(GLenum target, size_t size, const void *data)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_COPY);
    return buffer;
}

GLint fixture_integer(GLenum name)
{
    GLint values[16] = {0};
    glGetIntegerv(name, values);
    return values[0];
}
