/* The life of a context, and which one each thread has. */
#include "gl/context.h"

#include <stdlib.h>

#include "gl/availability.h"
#include "gl/dispatch.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/program/named_string.h"
#include "gl/state_tracker/state_tracker.h"

/*
 * Set up in this order and freed in reverse. Either function may be NULL. `init` starts from zeroed state and returns
 * false when out of memory; `free` must then cope with what it left. Named objects are released after all but the
 * state tracker have been freed.
 */
static const struct {
    bool (*init)(gl_context *ctx);
    void (*free)(gl_context *ctx);
} modules[] = {
    {gl_availability_init, gl_availability_free},
    {gl_debug_init, gl_debug_free},
    {gl_reset_init, NULL},
    {gl_state_init, NULL},

    {NULL, gl_buffers_free},
    {gl_arrays_init, gl_arrays_free},
    {gl_queries_init, gl_queries_free},
    {gl_transform_feedback_init, gl_transform_feedback_free},

    {gl_program_state_init, gl_program_state_finish},
    {gl_arb_programs_init, gl_arb_programs_free},

    {gl_pixels_init, NULL},
    {gl_textures_init, gl_textures_free},
    {gl_framebuffers_init, gl_framebuffers_free},

    {gl_legacy_init, gl_legacy_free},
};

static bool join_share_group(gl_context *ctx, gl_context *share)
{
    if (share) {
        ctx->shared = share->shared;
        refcount_acquire(&ctx->shared->contexts);
    } else {
        ctx->shared = calloc(1, sizeof(*ctx->shared));
        if (!ctx->shared)
            return false;
        refcount_init(&ctx->shared->contexts);
        pthread_mutex_init(&ctx->shared->lock, NULL);
    }

    for (unsigned i = 0; i < NAMES_COUNT; i++) {
        bool is_shared = i < NAMES_SHARED_COUNT;
        ctx->names[i] = is_shared ? &ctx->shared->names[i] : &ctx->own_names[i - NAMES_SHARED_COUNT];
        if (!is_shared || !share)
            gl_names_init(ctx->names[i]);
    }
    return true;
}

/* An object's end may free other names, so no table goes until all are empty. */
static void release_names(gl_context *ctx, gl_namespace first, gl_namespace end)
{
    for (unsigned i = first; i < end; i++) {
        GLuint name = 0;
        while (gl_names_next(ctx->names[i], &name))
            gl_object_release(ctx, gl_names_remove(ctx->names[i], name));
    }
    for (unsigned i = first; i < end; i++)
        gl_names_free(ctx->names[i]);
}

static void leave_share_group(gl_context *ctx)
{
    release_names(ctx, NAMES_SHARED_COUNT, NAMES_COUNT);
    if (!refcount_release(&ctx->shared->contexts))
        return;
    release_names(ctx, 0, NAMES_SHARED_COUNT);
    gl_named_strings_free(ctx->shared->named_strings);
    pthread_mutex_destroy(&ctx->shared->lock);
    free(ctx->shared);
}

static void free_context(gl_context *ctx, size_t module_count)
{
    for (size_t i = module_count; i-- > 0;) {
        if (modules[i].free)
            modules[i].free(ctx);
    }
    if (ctx->shared)
        leave_share_group(ctx);
    st_free(ctx);
    free(ctx);
}

static bool set_up_context(gl_context *ctx, gl_context *share)
{
    if (!st_init(ctx) || !join_share_group(ctx, share)) {
        free_context(ctx, 0);
        return false;
    }
    for (size_t i = 0; i < ARRAY_SIZE(modules); i++) {
        if (modules[i].init && !modules[i].init(ctx)) {
            free_context(ctx, i + 1);
            return false;
        }
    }
    return true;
}

gl_context *gl_context_create(pipe_screen *screen, const gl_context_config *config, gl_context *share)
{
    unsigned version = gl_highest_version(screen, config->api);
    gl_context *ctx = version ? calloc(1, sizeof(*ctx)) : NULL;
    if (!ctx)
        return NULL;
    ctx->screen = screen;
    ctx->caps = &screen->caps;
    ctx->config = *config;
    ctx->api = config->api;
    ctx->version = version;
    ctx->dirty = DIRTY_ALL;

    float_mode saved_mode = float_mode_enter();
    bool succeeded = set_up_context(ctx, share);
    float_mode_leave(saved_mode);
    return succeeded ? ctx : NULL;
}

void gl_context_destroy(gl_context *ctx)
{
    float_mode saved_mode = float_mode_enter();
    free_context(ctx, ARRAY_SIZE(modules));
    float_mode_leave(saved_mode);
}

bool gl_make_current(gl_context *ctx, gl_drawable *draw, gl_drawable *read)
{
    gl_context *previous = gl_current_context;
    if (previous && !previous->config.skips_release_flush)
        gl_context_flush(previous, NULL);

    float_mode saved_mode = float_mode_enter();
    if (previous && previous->detours)
        gl_legacy_interrupt(previous);
    if (ctx)
        gl_bind_drawables(ctx, draw, read);
    if (previous && previous != ctx)
        gl_bind_drawables(previous, NULL, NULL);
    float_mode_leave(saved_mode);

    gl_current_context = ctx;
    return true;
}

void gl_context_flush(gl_context *ctx, pipe_fence **fence)
{
    float_mode saved_mode = float_mode_enter();
    if (ctx->detours)
        gl_legacy_interrupt(ctx);
    st_flush(ctx, fence);
    gl_framebuffer_flushed(ctx);
    float_mode_leave(saved_mode);
}

void gl_context_finish(gl_context *ctx)
{
    float_mode saved_mode = float_mode_enter();
    if (ctx->detours)
        gl_legacy_interrupt(ctx);
    st_finish(ctx);
    gl_notice_reset(ctx);
    gl_framebuffer_flushed(ctx);
    float_mode_leave(saved_mode);
}
