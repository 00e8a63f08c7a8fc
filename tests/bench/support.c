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

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){"#version 120\n", source}, NULL);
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

GLuint use_program(const char *vertex_source, const char *fragment_source)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, 0, "position");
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
