/* KHR_debug's message stream. gl/error.h has the calls that feed it. */
#pragma once

#include "gl/types.h"

#define DEBUG_MAX_MESSAGE_LENGTH 4096
#define DEBUG_MAX_LOGGED_MESSAGES 64
#define DEBUG_MAX_GROUP_DEPTH 64

typedef struct gl_debug_message {
    GLenum source;
    GLenum type;
    GLuint id;
    GLenum severity;
    char *text;
} gl_debug_message;

typedef struct gl_debug_rule gl_debug_rule;

typedef struct gl_debug_group {
    gl_debug_message message;
    /* The glDebugMessageControl calls that apply in this group and were made in it, newest first. */
    gl_debug_rule *rules;
} gl_debug_group;

typedef struct gl_debug_state {
    bool output;
    bool synchronous;
    GLDEBUGPROC callback;
    const void *callback_data;
    /* Oldest first. */
    gl_debug_message log[DEBUG_MAX_LOGGED_MESSAGES];
    unsigned log_count;
    gl_debug_group groups[DEBUG_MAX_GROUP_DEPTH];
    unsigned top_group;
} gl_debug_state;

bool gl_debug_init(gl_context *ctx);
void gl_debug_free(gl_context *ctx);

/* Copies a program's text, which is terminated if `length` is negative. NULL comes with an error. */
char *gl_debug_copy_text(gl_context *ctx, const GLchar *text, GLsizei length, size_t limit);
