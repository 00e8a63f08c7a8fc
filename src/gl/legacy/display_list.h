/*
 * Display lists (GL 2.1, 5.4). A list is a run of calls, each a function and its arguments. Vertices are recorded as
 * steps, and turned into meshes when another call or the list's end follows them. A finished list never changes, so
 * the contexts that share it may run it at once.
 *
 * Whatever fails here for lack of memory raises GL_OUT_OF_MEMORY, and makes glEndList keep the earlier list.
 */
#pragma once

#include "gl/legacy/immediate.h"

typedef void gl_list_replay(gl_context *ctx, const void *arguments);

typedef enum gl_vertex_step_kind {
    /* The operand is a gl_current_value, as gl_set_slot() takes it. */
    STEP_VALUE,
    /* The operand is the mode, which may be a bad one. */
    STEP_BEGIN,
    STEP_END,
} gl_vertex_step_kind;

typedef struct gl_vertex_step {
    gl_vec4 components __attribute__((packed));
    gl_vertex_step_kind kind;
    uint32_t operand;
} gl_vertex_step;

typedef struct gl_list_recorder {
    struct gl_display_list *list;
    size_t capacity;
    bool has_failed;

    /* Those since the last call. */
    gl_vertex_step *steps;
    size_t step_count;
    size_t step_capacity;
    bool is_in_primitive;
} gl_list_recorder;

static inline bool gl_is_recording(const gl_context *ctx)
{
    return ctx->detours & DETOUR_RECORDING;
}

static inline bool gl_executes_while_recording(const gl_context *ctx)
{
    return ctx->legacy.lists.open_mode == GL_COMPILE_AND_EXECUTE;
}

/* Ends each gl_record function: whether the command is also to run now. */
static inline bool gl_list_should_execute(gl_context *ctx)
{
    return (!gl_is_recording(ctx) || gl_executes_while_recording(ctx)) && gl_legacy_interrupt(ctx);
}

/* Raises an error now, or when the open list runs, or both, as the list's mode says. The sentence is a literal. */
void gl_listable_error(gl_context *ctx, GLenum error, const char *sentence);

/* For a command that sees to lists itself: records the call, or makes it, or both. What it then does is not recorded.
 */
void gl_list_submit(gl_context *ctx, gl_list_replay *replay, const void *arguments, size_t size);

/* The rest need an open list. This copies the arguments. */
void gl_list_add_call(gl_context *ctx, gl_list_replay *replay, const void *arguments, size_t size);
/* A copy that lasts as long as the list; NULL if `data` is NULL or `size` is negative. */
const void *gl_list_copy(gl_context *ctx, const void *data, int64_t size);
/* Makes the list call `destroy` on something when it goes. Returns it; or NULL, having destroyed it, or if given NULL.
 */
void *gl_list_adopt(gl_context *ctx, void *owned, void (*destroy)(void *owned));
void gl_list_fail(gl_context *ctx);

void gl_list_add_step(gl_context *ctx, const gl_vertex_step *step);
/* Turns the steps into calls. */
void gl_list_compile_steps(gl_context *ctx);

static inline bool gl_list_is_in_primitive(const gl_context *ctx)
{
    return ctx->legacy.lists.recorder->is_in_primitive;
}

void gl_lists_free(gl_context *ctx);
