/*
 * The benchmark's workloads. All but the compute shaders use only OpenGL 2.1 and framebuffer objects. They draw through
 * the system's libEGL, so one program times any implementation. Every frame of a workload draws the same picture.
 */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <stddef.h>

typedef struct workload {
    const char *name;
    void (*prepare)(void);
    void (*draw)(void);
} workload;

extern const workload blend_workload;
extern const workload texture_workload;
extern const workload loop_workload;
extern const workload triangles_workload;
extern const workload draws_workload;
extern const workload triangles_10x_workload;
extern const workload draws_10x_workload;
extern const workload idle_workload;
extern const workload pbr_workload;
extern const workload compile_workload;
extern const workload trilinear_workload;
extern const workload pbr_msaa_workload;
extern const workload shadow_workload;
extern const workload compute_workload;
extern const workload upload_workload;
extern const workload readback_workload;
extern const workload compile_small_workload;
extern const workload compile_200_workload;
extern const workload compile_2000_workload;
extern const workload product_naive_workload;
extern const workload product_cooperative_workload;
extern const workload startup_workload;
extern const workload immediate_workload;
extern const workload lists_workload;

/* Makes the pixels that readback_workload has read the picture. */
void show_what_was_read(void);

/* What a workload draws to, and finds bound. */
typedef struct bench_target {
    GLuint framebuffer;
    int width;
    int height;
} bench_target;

extern bench_target target;

/* Makes and binds a framebuffer of the target's size, with colour and depth. */
GLuint create_framebuffer(int samples);
/* Makes and binds a texture with a pattern, in its first level only. */
GLuint create_pattern_texture(int width, int height);

_Noreturn void fail(const char *reason);
void *allocate(size_t size);

/* The next of a fixed sequence, from 0 to 1. */
float next_random(void);

/* Links and uses a GLSL 1.20 program, whose attribute 0 is `position`. */
GLuint use_program(const char *vertex_source, const char *fragment_source);
GLuint use_compute_program(const char *source);
/* Feeds attribute 0 from a new buffer. */
void set_positions(const float *positions, size_t vertex_count, int components);

/* A unit sphere, as indexed triangles. */
#define SPHERE_RINGS 16
#define SPHERE_SEGMENTS 32
#define SPHERE_VERTICES ((SPHERE_RINGS + 1) * (SPHERE_SEGMENTS + 1))
#define SPHERE_INDICES (SPHERE_RINGS * SPHERE_SEGMENTS * 6)

typedef struct sphere_mesh {
    float positions[SPHERE_VERTICES][3];
    GLushort indices[SPHERE_INDICES];
} sphere_mesh;

const sphere_mesh *get_sphere(void);
/* Makes the sphere the source of vertices, and enables depth testing and culling. */
void prepare_spheres(void);
