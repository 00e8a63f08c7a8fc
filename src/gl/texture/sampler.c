/* Sampler objects (GL 4.6, 8.2). */
#include "gl/texture/commands.h"
#include "gl/texture/handle.h"

static void init_sampler(UNUSED gl_context *ctx, gl_object *object)
{
    gl_sampler *sampler = (gl_sampler *)object;
    sampler->sampling = gl_initial_sampling;
    sampler->stamp = gl_texture_new_stamp();
}

static void bind_sampler(gl_context *ctx, unsigned unit, gl_sampler *sampler)
{
    gl_sampler **bound = &ctx->textures.units[unit].sampler;
    gl_texture_unit_rebound(ctx, unit, *bound != sampler);
    gl_object_assign(ctx, bound, sampler);
}

static void unbind_sampler(gl_context *ctx, gl_object *object)
{
    for (unsigned unit = 0; unit < ctx->textures.used_units; unit++) {
        if (ctx->textures.units[unit].sampler == (gl_sampler *)object)
            bind_sampler(ctx, unit, NULL);
    }
}

static void destroy_sampler(gl_context *ctx, gl_object *object)
{
    gl_handles_destroy(ctx, &((gl_sampler *)object)->handles);
}

const gl_object_class gl_sampler_class = {
    .noun = "sampler",
    .identifier = GL_SAMPLER,
    .names = NAMES_SAMPLER,
    .size = sizeof(gl_sampler),
    .init = init_sampler,
    .unbind = unbind_sampler,
    .destroy = destroy_sampler,
};

void gl_bind_sampler(gl_context *ctx, GLuint unit, GLuint sampler)
{
    if (!gl_check_index(ctx, unit, gl_texture_unit_count(ctx), "texture unit"))
        return;
    gl_sampler *object = sampler ? gl_object_lookup(ctx, &gl_sampler_class, sampler) : NULL;
    if (object || !sampler)
        bind_sampler(ctx, unit, object);
}
