/*
 * Changes the framebuffer, which as a rule ends the open scene.
 *
 * Programs often interrupt a picture to draw a shadow map. Ending the picture's scene there would store all its tiles,
 * only to load them again. So it is parked instead, and the scenes of depth alone go ahead of it if their order does
 * not matter. Whatever else submits the open scene submits the parked one first.
 */
#include "drivers/cpu/context.h"
#include "drivers/cpu/scheduler.h"
#include "pipe/bindings.h"

static bool same_framebuffer(const pipe_framebuffer *a, const pipe_framebuffer *b)
{
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        if (!same_surface(&a->colors[i], &b->colors[i]))
            return false;
    }
    return same_surface(&a->depth_stencil, &b->depth_stencil) && a->width == b->width && a->height == b->height &&
           a->layers == b->layers && a->samples == b->samples;
}

static bool has_depth_alone(const pipe_framebuffer *framebuffer)
{
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        if (framebuffer->colors[i].texture)
            return false;
    }
    return framebuffer->depth_stencil.texture;
}

/* Whether either scene writes something that the other uses. */
static bool order_matters(const cpu_scene *scene, const cpu_scene *other)
{
    for (uint32_t i = 0; i < scene->reference_capacity; i++) {
        const scene_reference *reference = &scene->references[i];
        uint32_t other_access = reference->object ? scene_access_of(other, reference->object) : 0;
        if (other_access && ((reference->access | other_access) & SCENE_WRITES))
            return true;
    }
    return false;
}

cpu_scene *cpu_unpark_scene(cpu_context *ctx)
{
    cpu_scene *scene = ctx->parked_scene;
    ctx->parked_scene = NULL;
    pipe_framebuffer_assign(&ctx->parked_framebuffer, &(pipe_framebuffer){0});
    return scene;
}

static void leave_framebuffer(cpu_context *ctx, const pipe_framebuffer *next)
{
    bool resumes = ctx->parked_scene && same_framebuffer(&ctx->parked_framebuffer, next);
    bool keeps_parked = ctx->parked_scene && (resumes || has_depth_alone(next)) &&
                        !(ctx->scene && order_matters(ctx->scene, ctx->parked_scene));
    bool parks = ctx->scene && !ctx->parked_scene && !has_depth_alone(&ctx->framebuffer) && has_depth_alone(next);
    if (keeps_parked) {
        if (ctx->scene)
            scheduler_submit(ctx->scene);
        ctx->scene = resumes ? cpu_unpark_scene(ctx) : NULL;
    } else if (parks) {
        pipe_framebuffer_assign(&ctx->parked_framebuffer, &ctx->framebuffer);
        ctx->parked_scene = ctx->scene;
        ctx->scene = NULL;
    } else {
        cpu_submit_scene(ctx);
    }
    ctx->stale |= STALE_IN_NEW_SCENE;
}

void cpu_set_framebuffer(pipe_context *pipe, const pipe_framebuffer *framebuffer)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if (same_framebuffer(&ctx->framebuffer, framebuffer))
        return;

    leave_framebuffer(ctx, framebuffer);
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++)
        cpu_resource_use(pipe, framebuffer->colors[i].texture);
    cpu_resource_use(pipe, framebuffer->depth_stencil.texture);
    pipe_framebuffer_assign(&ctx->framebuffer, framebuffer);
    ctx->stale |= STALE_FRAGMENT_VARIANT;
}
