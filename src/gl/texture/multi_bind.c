/* Binds several textures or samplers at once (GL 4.6, 8.1 and 8.2). A bad name does not stop the others. */
#include "gl/buffer/storage.h"
#include "gl/texture/commands.h"
#include "gl/texture/texture.h"

static void bind_unit(gl_context *ctx, GLuint unit, GLuint name)
{
    gl_texture *texture = name ? gl_texture_lookup(ctx, name) : NULL;
    if (texture)
        gl_texture_bind(ctx, unit, texture->target, texture);
    for (unsigned target = 0; !name && target < TEXTURE_TARGET_COUNT; target++)
        gl_texture_bind(ctx, unit, target, NULL);
}

void gl_bind_texture_unit(gl_context *ctx, GLuint unit, GLuint texture)
{
    if (gl_check_index(ctx, unit, gl_texture_unit_count(ctx), "texture unit"))
        bind_unit(ctx, unit, texture);
}

void gl_bind_textures(gl_context *ctx, GLuint first, GLsizei count, const GLuint *names)
{
    if (!gl_check_binding_run(ctx, first, count, gl_texture_unit_count(ctx)))
        return;
    for (GLsizei i = 0; i < count; i++)
        bind_unit(ctx, first + i, names ? names[i] : 0);
}

void gl_bind_samplers(gl_context *ctx, GLuint first, GLsizei count, const GLuint *names)
{
    if (!gl_check_binding_run(ctx, first, count, gl_texture_unit_count(ctx)))
        return;
    for (GLsizei i = 0; i < count; i++)
        gl_bind_sampler(ctx, first + i, names ? names[i] : 0);
}
