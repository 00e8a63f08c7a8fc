/* Query objects and conditional rendering. */
#pragma once

#include "gl/buffer/buffer.h"
#include "util/list.h"

typedef struct gl_query gl_query;

extern const gl_object_class gl_query_class;

typedef struct gl_query_state {
    gl_query *active[PIPE_QUERY_TYPE_COUNT];
    /* The queries that have ended and lack their result, oldest first. */
    list_link pending[PIPE_QUERY_TYPE_COUNT];
    /* Between glBeginConditionalRender and glEndConditionalRender. */
    gl_query *condition;
    bool condition_is_inverted;
    /* The driver applies it to draws, which spares a wait for the result. */
    bool condition_is_deferred;
    /* The result is known, and says not to draw. Only what draws through the driver may go by this alone. */
    bool condition_discards;
} gl_query_state;

bool gl_queries_init(gl_context *ctx);
void gl_queries_free(gl_context *ctx);

/* Takes a deferred condition back from the driver, and waits for its result. */
void gl_settle_condition(gl_context *ctx);
/* Whether conditional rendering drops a command now. It settles the condition. */
bool gl_condition_discards(gl_context *ctx);

/* For glGetQueryObject. `type` is the result's. */
void gl_get_query_object(gl_context *ctx, GLuint name, GLenum parameter, GLenum type, void *result);
/* The same, into a buffer; which is NULL if its look-up failed. */
void gl_store_query_object(gl_context *ctx, GLuint name, GLenum parameter, GLenum type, gl_buffer *buffer,
                           GLintptr offset);
