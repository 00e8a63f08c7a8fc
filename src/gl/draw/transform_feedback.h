/* Transform feedback objects. */
#pragma once

#include "gl/buffer/buffer.h"

typedef struct gl_transform_feedback {
    gl_object object;
    gl_buffer_binding bindings[MAX_FEEDBACK_BUFFERS];
    bool is_active;
    bool is_paused;
    bool has_ended;
    /* While active: GL_POINTS, GL_LINES or GL_TRIANGLES, and a reference to what was in use when it began. */
    GLenum mode;
    struct gl_executable *executable;
    /* The vertices that had been recorded at the last pause, and at the last end. */
    pipe_stream_progress paused;
    pipe_stream_progress ended;
    /* ES 3.0 refuses a draw that would overflow the buffers. */
    uint64_t vertices_left;
} gl_transform_feedback;

extern const gl_object_class gl_transform_feedback_class;

typedef struct gl_transform_feedback_state {
    /* Never NULL. */
    gl_transform_feedback *bound;
    gl_transform_feedback *default_object;
} gl_transform_feedback_state;

bool gl_transform_feedback_init(gl_context *ctx);
void gl_transform_feedback_free(gl_context *ctx);

/* While this holds, the program in use may not change. */
static inline bool gl_transform_feedback_is_recording(const gl_transform_feedback_state *state)
{
    return state->bound->is_active && !state->bound->is_paused;
}

/* ES 3.0 records only unindexed draws of the very mode that it began with, and only those that fit. */
bool gl_transform_feedback_is_strict(const gl_context *ctx);

/* Counts a draw against the room that is left, where that is an error to lack. False comes with the error. */
bool gl_transform_feedback_reserve(gl_context *ctx, const pipe_draw *draw);

/* Whether an active object, paused or not, began with this. Its program then may not be linked again. */
bool gl_transform_feedback_uses(gl_context *ctx, const struct gl_executable *executable);

/* The name 0 gives the default object. NULL comes with an error. */
gl_transform_feedback *gl_named_transform_feedback(gl_context *ctx, GLuint name);
