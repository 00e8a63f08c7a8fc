#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"

void fail(const char *reason)
{
    fprintf(stderr, "bench: %s\n", reason);
    exit(EXIT_FAILURE);
}

void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        fail("out of memory");
    return memory;
}

float next_random(void)
{
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (float)(state >> 8) / (float)(1 << 24);
}

static void attach_shader(GLuint program, GLenum stage, const char *version, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){version, source}, NULL);
    glCompileShader(shader);

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024] = "";
        glGetShaderInfoLog(shader, sizeof(log), NULL, log);
        fail(log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_and_use(GLuint program)
{
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof(log), NULL, log);
        fail(log);
    }
    glUseProgram(program);
    return program;
}

GLuint use_program(const char *vertex_source, const char *fragment_source)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, "#version 120\n", vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, "#version 120\n", fragment_source);
    glBindAttribLocation(program, 0, "position");
    return link_and_use(program);
}

GLuint use_compute_program(const char *source)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_COMPUTE_SHADER, "#version 450\n", source);
    return link_and_use(program);
}

static void attach_renderbuffer(GLenum attachment, GLenum format, int samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target.width, target.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

GLuint create_framebuffer(int samples)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
    return framebuffer;
}

GLuint create_pattern_texture(int width, int height)
{
    uint8_t(*texels)[4] = allocate(sizeof(*texels) * width * height);
    for (int i = 0; i < width * height; i++) {
        int x = i % width;
        int y = i / width;
        texels[i][0] = x ^ y;
        texels[i][1] = x / 2;
        texels[i][2] = y / 2;
        texels[i][3] = (x / 32 + y / 32) % 2 ? 200 : 70;
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    free(texels);
    return texture;
}

void set_positions(const float *positions, size_t vertex_count, int components)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * components * sizeof(float)), positions, GL_STATIC_DRAW);
    glVertexAttribPointer(0, components, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

const sphere_mesh *get_sphere(void)
{
    static sphere_mesh mesh;
    if (mesh.indices[1])
        return &mesh;

    GLushort *index = mesh.indices;
    for (int ring = 0; ring <= SPHERE_RINGS; ring++) {
        for (int segment = 0; segment <= SPHERE_SEGMENTS; segment++) {
            double latitude = M_PI * ring / SPHERE_RINGS;
            double longitude = 2 * M_PI * segment / SPHERE_SEGMENTS;
            int vertex = ring * (SPHERE_SEGMENTS + 1) + segment;
            mesh.positions[vertex][0] = (float)(sin(latitude) * cos(longitude));
            mesh.positions[vertex][1] = (float)cos(latitude);
            mesh.positions[vertex][2] = (float)(sin(latitude) * sin(longitude));
            if (ring == SPHERE_RINGS || segment == SPHERE_SEGMENTS)
                continue;

            int below = vertex + SPHERE_SEGMENTS + 1;
            const int corners[6] = {vertex, vertex + 1, below, below, vertex + 1, below + 1};
            for (int i = 0; i < 6; i++)
                *index++ = corners[i];
        }
    }
    return &mesh;
}

void prepare_spheres(void)
{
    const sphere_mesh *sphere = get_sphere();
    set_positions(sphere->positions[0], (size_t)SPHERE_VERTICES, 3);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof(sphere->indices), sphere->indices, GL_STATIC_DRAW);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}
