/* Assembly program objects. Each text that loads becomes an executable of one stage, which draws as GLSL's do. */
#pragma once

#include "gl/context.h"
#include "gl/state/lookup.h"

struct gl_arb_program {
    gl_object object;
    /* 0 until it is first bound. */
    GLenum target;
    /* NULL until a text has loaded. The text lives in its arena. */
    gl_executable *executable;
    const char *text;
    uint32_t length;
    uint32_t counts[ARB_RESOURCE_COUNT];
    /* Those beyond the count are zero. */
    float (*locals)[4];
    uint32_t local_count;
};

extern const gl_object_class gl_arb_program_class;

/* NULL comes with GL_INVALID_ENUM. */
gl_arb_stage *gl_arb_target(gl_context *ctx, GLenum target);

void gl_arb_bind(gl_context *ctx, GLenum target, GLuint name);
GLboolean gl_arb_is_program(gl_context *ctx, GLuint name);
void gl_arb_load(gl_context *ctx, GLenum target, GLenum format, GLsizei length, const void *text);

void gl_arb_get_program(gl_context *ctx, GLenum target, GLenum name, GLint *result);
void gl_arb_get_text(gl_context *ctx, GLenum target, GLenum name, void *text);

/* These take `count` vectors of four floats. The getters give GL_FLOAT or GL_DOUBLE. */
void gl_arb_set_env(gl_context *ctx, GLenum target, GLuint first, GLsizei count, const float *values);
void gl_arb_set_local(gl_context *ctx, GLenum target, GLuint first, GLsizei count, const float *values);
void gl_arb_get_env(gl_context *ctx, GLenum target, GLuint index, GLenum type, void *values);
void gl_arb_get_local(gl_context *ctx, GLenum target, GLuint index, GLenum type, void *values);

static inline shader_stage gl_arb_stage_of(GLenum target)
{
    return target == GL_VERTEX_PROGRAM_ARB ? STAGE_VERTEX : STAGE_FRAGMENT;
}
