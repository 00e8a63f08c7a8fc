#include <stdlib.h>

#include "gl/context.h"
#include "gl/legacy/attrib_stack.h"
#include "gl/legacy/commands.h"

/* It holds references to all that it points to. */
typedef struct gl_saved_client_attribs {
    GLbitfield groups;
    gl_pixel_store pack;
    gl_pixel_store unpack;
    gl_buffer *buffers[BUFFER_TARGET_COUNT];
    gl_array_state arrays;
    /* What the bound vertex array object held. */
    gl_vertex_array *contents;
} gl_saved_client_attribs;

static const struct {
    gl_buffer_target target;
    GLbitfield group;
} buffer_groups[] = {
    {BUFFER_PIXEL_PACK, GL_CLIENT_PIXEL_STORE_BIT},
    {BUFFER_PIXEL_UNPACK, GL_CLIENT_PIXEL_STORE_BIT},
    {BUFFER_ARRAY, GL_CLIENT_VERTEX_ARRAY_BIT},
};

static void free_saved(gl_context *ctx, gl_saved_client_attribs *saved)
{
    for (unsigned target = 0; target < BUFFER_TARGET_COUNT; target++)
        gl_object_release(ctx, saved->buffers[target]);
    gl_object_release(ctx, saved->arrays.bound);
    gl_object_release(ctx, saved->contents);
    free(saved);
}

void gl_push_client_attrib(gl_context *ctx, GLbitfield groups)
{
    gl_legacy_state *legacy = &ctx->legacy;
    if (legacy->client_attrib_depth == GL_LEGACY_ATTRIB_STACK_DEPTH) {
        gl_error(ctx, GL_STACK_OVERFLOW, "the stack already holds %d sets", GL_LEGACY_ATTRIB_STACK_DEPTH);
        return;
    }
    gl_saved_client_attribs *saved = malloc(sizeof(*saved));
    if (!saved) {
        gl_error_out_of_memory(ctx);
        return;
    }
    *saved = (gl_saved_client_attribs){
        .groups = groups,
        .pack = ctx->pixel.pack,
        .unpack = ctx->pixel.unpack,
        .arrays = ctx->arrays,
    };
    gl_object_acquire(saved->arrays.bound);
    if (groups & GL_CLIENT_VERTEX_ARRAY_BIT) {
        saved->contents = gl_object_create(ctx, &gl_vertex_array_class, 0);
        if (!saved->contents) {
            free_saved(ctx, saved);
            return;
        }
        gl_vertex_array_copy(ctx, saved->contents, ctx->arrays.bound);
    }
    for (size_t i = 0; i < ARRAY_SIZE(buffer_groups); i++)
        saved->buffers[buffer_groups[i].target] = gl_object_acquire(ctx->buffers.bound[buffer_groups[i].target]);
    legacy->client_attrib_stack[legacy->client_attrib_depth++] = saved;
}

static void restore_arrays(gl_context *ctx, const gl_saved_client_attribs *saved)
{
    gl_vertex_array *bound = ctx->arrays.bound;
    ctx->arrays = saved->arrays;
    ctx->arrays.bound = bound;
    if (saved->arrays.bound->object.is_deleted)
        return;
    gl_object_assign(ctx, &ctx->arrays.bound, saved->arrays.bound);
    gl_vertex_array_copy(ctx, ctx->arrays.bound, saved->contents);
    ctx->dirty |= DIRTY_VERTEX_LAYOUT | DIRTY_VERTEX_BUFFERS;
}

void gl_pop_client_attrib(gl_context *ctx)
{
    gl_legacy_state *legacy = &ctx->legacy;
    if (legacy->client_attrib_depth == 0) {
        gl_error(ctx, GL_STACK_UNDERFLOW, "the stack is empty");
        return;
    }
    gl_saved_client_attribs *saved = legacy->client_attrib_stack[--legacy->client_attrib_depth];
    if (saved->groups & GL_CLIENT_PIXEL_STORE_BIT) {
        ctx->pixel.pack = saved->pack;
        ctx->pixel.unpack = saved->unpack;
    }
    if (saved->groups & GL_CLIENT_VERTEX_ARRAY_BIT)
        restore_arrays(ctx, saved);
    for (size_t i = 0; i < ARRAY_SIZE(buffer_groups); i++) {
        gl_buffer *buffer = saved->buffers[buffer_groups[i].target];
        if (saved->groups & buffer_groups[i].group)
            gl_object_assign(ctx, &ctx->buffers.bound[buffer_groups[i].target],
                             buffer && !buffer->object.is_deleted ? buffer : NULL);
    }
    free_saved(ctx, saved);
}

void gl_client_attrib_stack_free(gl_context *ctx)
{
    while (ctx->legacy.client_attrib_depth)
        free_saved(ctx, ctx->legacy.client_attrib_stack[--ctx->legacy.client_attrib_depth]);
}
