/*
 * Renders a lit torus to a PNG file, with no window system: EGL's default display, a pbuffer and OpenGL ES 2.0.
 *
 *     cc torus.c -o torus -lEGL -lGLESv2 -lpng && eka run ./torus torus.png
 */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 640,
    HEIGHT = 480,
    /* The mesh is one triangle strip, which winds round the torus once for each ring. */
    RINGS = 48,
    SEGMENTS = 128,
    VERTICES = RINGS * (SEGMENTS + 1) * 2,
};

static const char vertex_source[] = "attribute vec2 place;\n"
                                    "varying vec2 pattern;\n"
                                    "varying vec3 normal;\n"
                                    "void main() {\n"
                                    "    vec2 angles = place * 6.2831853;\n"
                                    "    vec3 outward = vec3(cos(angles.x), sin(angles.x), 0.0);\n"
                                    "    mat3 tilt = mat3(0.96, 0.28, 0.0, -0.168, 0.576, -0.8, -0.224, 0.768, 0.6);\n"
                                    "    normal = tilt * (outward * cos(angles.y) + vec3(0.0, 0.0, sin(angles.y)));\n"
                                    "    vec3 position = tilt * outward + 0.42 * normal;\n"
                                    "    pattern = place * vec2(12.0, 4.0);\n"
                                    "    gl_Position = vec4(position * vec3(2.25, 3.0, -1.0), 4.2 - position.z);\n"
                                    "}\n";

static const char fragment_source[] =
    "precision mediump float;\n"
    "uniform vec3 light;\n"
    "varying vec2 pattern;\n"
    "varying vec3 normal;\n"
    "void main() {\n"
    "    float stripe = smoothstep(0.23, 0.27, abs(fract(pattern.x + pattern.y) - 0.5));\n"
    "    vec3 paint = mix(vec3(0.95, 0.45, 0.1), vec3(0.1, 0.4, 0.7), stripe);\n"
    "    vec3 n = normalize(normal);\n"
    "    float gloss = pow(max(dot(n, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0), 60.0);\n"
    "    gl_FragColor = vec4(paint * (0.2 + 0.8 * max(dot(n, light), 0.0)) + 0.6 * gloss, 1.0);\n"
    "}\n";

static void require(int condition, const char *failure)
{
    if (condition)
        return;
    fprintf(stderr, "torus: %s\n", failure);
    exit(EXIT_FAILURE);
}

static void open_context(void)
{
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    require(eglInitialize(display, NULL, NULL), "there is no EGL display");

    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 16,
        EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    require(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1, "there is no suitable config");

    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    require(surface && context && eglMakeCurrent(display, surface, surface, context), "there is no context");
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void draw(void)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, 0, "place");
    glLinkProgram(program);
    glUseProgram(program);
    glUniform3f(glGetUniformLocation(program, "light"), -0.36f, 0.48f, 0.8f);

    static GLfloat places[VERTICES][2];
    for (int i = 0; i < VERTICES; i++) {
        int segment = i / 2 % (SEGMENTS + 1);
        int ring = i / 2 / (SEGMENTS + 1) + i % 2;
        places[i][0] = (GLfloat)segment / SEGMENTS;
        places[i][1] = (GLfloat)ring / RINGS;
    }
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, places);
    glEnableVertexAttribArray(0);

    glEnable(GL_DEPTH_TEST);
    glClearColor(0.08f, 0.09f, 0.11f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, VERTICES);
}

static void save(const char *path)
{
    static GLubyte pixels[HEIGHT][WIDTH][4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(glGetError() == GL_NO_ERROR, "a GL call failed");

    /* A negative stride says that the bottom row comes first. */
    png_image image = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    require(png_image_write_to_file(&image, path, 0, pixels, -WIDTH * 4, NULL), image.message);
}

int main(int count, char **arguments)
{
    const char *path = count > 1 ? arguments[1] : "torus.png";
    open_context();
    draw();
    save(path);
    printf("%s drew %s\n", (const char *)glGetString(GL_RENDERER), path);
    return EXIT_SUCCESS;
}
