/* The commands of ATI_fragment_shader. */
#pragma once

#include "gl/context.h"

/* An argument as the program gave it. */
typedef struct gl_ati_given_argument {
    GLuint source;
    GLuint replication;
    GLuint modifiers;
} gl_ati_given_argument;

typedef struct gl_ati_given_operation {
    bool is_alpha;
    GLenum op;
    GLuint destination;
    GLuint mask;
    GLuint modifiers;
    unsigned argument_count;
    gl_ati_given_argument arguments[ATI_MAX_ARGUMENTS];
} gl_ati_given_operation;

/* ati_shader.c */
GLuint gl_ati_generate(gl_context *ctx, GLuint range);
void gl_ati_bind(gl_context *ctx, GLuint name);
void gl_ati_delete(gl_context *ctx, GLuint name);
void gl_ati_begin(gl_context *ctx);
void gl_ati_end(gl_context *ctx);
void gl_ati_set_constant(gl_context *ctx, GLuint constant, const float *value);
void gl_ati_shaders_free(gl_context *ctx);
/* Raises the error unless a shader is being defined, or unless none is. */
bool gl_ati_check_defining(gl_context *ctx, bool must_be_defining);

/* ati_definition.c */
void gl_ati_add_route(gl_context *ctx, bool samples, GLuint destination, GLuint source, GLenum swizzle);
void gl_ati_add_operation(gl_context *ctx, const gl_ati_given_operation *given);
