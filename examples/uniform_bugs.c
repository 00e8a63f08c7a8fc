/*
 * Three common mistakes with uniforms, for docs/uniform-debugging.md. Each should draw a green pixel.
 *
 * Usage: uniform_bugs typo|relink|clock [fixed]
 */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_context(void)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    static const EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

static GLuint program;
static GLuint vertex_shader;
static GLuint fragment_shader;

static void compile(GLuint shader, const char *source)
{
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
}

static void make_program(void)
{
    program = glCreateProgram();
    vertex_shader = glCreateShader(GL_VERTEX_SHADER);
    fragment_shader = glCreateShader(GL_FRAGMENT_SHADER);
    glAttachShader(program, vertex_shader);
    glAttachShader(program, fragment_shader);
    compile(vertex_shader, "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }\n");
}

static void load_fragment_shader(const char *source)
{
    compile(fragment_shader, source);
    glLinkProgram(program);
    glUseProgram(program);
}

/* A name that is spelt wrong gives location -1, which glUniform ignores without an error. */
static void draw_with_typo(bool fixed)
{
    load_fragment_shader("struct Light { mediump vec3 color; };\n"
                         "uniform Light light;\n"
                         "void main() { gl_FragColor = vec4(light.color, 1); }\n");
    glUniform3f(glGetUniformLocation(program, fixed ? "light.color" : "light.colour"), 0, 1, 0);
    glDrawArrays(GL_POINTS, 0, 1);
}

/* A shader is reloaded, and the application keeps a location from before. */
static void draw_after_relink(bool fixed)
{
    load_fragment_shader("uniform mediump vec4 paint;\n"
                         "void main() { gl_FragColor = paint; }\n");
    GLint paint = glGetUniformLocation(program, "paint");

    load_fragment_shader("uniform mediump vec4 shadow, paint;\n"
                         "void main() { gl_FragColor = paint - shadow; }\n");
    if (fixed) {
        paint = glGetUniformLocation(program, "paint");
        glUniform4f(glGetUniformLocation(program, "shadow"), 0, 0, 0, 0);
    }
    glUniform4f(paint, 0, 1, 0, 1);
    glDrawArrays(GL_POINTS, 0, 1);
}

/* A light blinks once a second. After an hour, mediump has no digits left for the half seconds. */
static void draw_with_clock(bool fixed)
{
    load_fragment_shader("uniform mediump float seconds;\n"
                         "void main() { gl_FragColor = vec4(0, step(0.5, fract(seconds)), 0, 1); }\n");
    float seconds = 3600.75f;
    glUniform1f(glGetUniformLocation(program, "seconds"), fixed ? seconds - (float)(int)seconds : seconds);
    glDrawArrays(GL_POINTS, 0, 1);
}

int main(int count, char **arguments)
{
    const char *bug = count > 1 ? arguments[1] : "";
    bool fixed = count > 2 && strcmp(arguments[2], "fixed") == 0;
    if (!make_context()) {
        fputs("uniform_bugs: there is no OpenGL ES 2.0 context\n", stderr);
        return EXIT_FAILURE;
    }

    make_program();
    if (strcmp(bug, "typo") == 0) {
        draw_with_typo(fixed);
    } else if (strcmp(bug, "relink") == 0) {
        draw_after_relink(fixed);
    } else if (strcmp(bug, "clock") == 0) {
        draw_with_clock(fixed);
    } else {
        fputs("Usage: uniform_bugs typo|relink|clock [fixed]\n", stderr);
        return EXIT_FAILURE;
    }

    unsigned char pixel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("the pixel is %s\n", pixel[1] == 255 ? "green" : "black");
    return EXIT_SUCCESS;
}
