/* glGenerateMipmap and GL_GENERATE_MIPMAP (GL 4.6, 8.14.4). */
#include "gl/state_tracker/images.h"
#include "gl/texture/commands.h"
#include "gl/texture/handle.h"

static void generate_levels(gl_context *ctx, gl_texture *texture)
{
    unsigned base = gl_texture_base_level(texture);
    unsigned top = gl_texture_top_level(texture);
    bool adds_levels = !gl_texture_get_levels(texture)->is_mipmap_complete;
    if (top == base || (adds_levels && !gl_check_has_no_handles(ctx, &texture->object, &texture->handles)) ||
        !gl_texture_gather(ctx, texture, base, top))
        return;
    const gl_image *largest = gl_texture_image(texture, 0, base);
    const pipe_surface surface = {
        .texture = largest->resource,
        .format = gl_image_format(largest),
        .level = largest->level,
        .first_layer = largest->first_layer,
        .layer_count = largest->shape.depth * gl_texture_face_count(texture),
    };
    if (!st_generate_mipmaps(ctx, &surface, surface.level + top - base))
        return;
    for (unsigned level = base + 1; level <= top; level++) {
        for (unsigned face = 0; face < gl_texture_face_count(texture); face++) {
            gl_image *image = gl_texture_image(texture, face, level);
            pipe_box box = gl_shape_box(&image->shape);
            if (!gl_image_recompress(ctx, image, &box))
                return;
        }
    }
}

static bool can_generate(const gl_context *ctx, const gl_image_shape *shape)
{
    const format_info *info = format_describe(shape->format->format);
    if (info->is_integer || info->has_stencil || (info->decoded && !format_can_encode(shape->format->format)))
        return false;
    if (!gl_is_es(ctx))
        return true;
    /* ES 3.0, 3.8.10.5: unsized, or else both renderable and filterable. */
    bool is_unsized = shape->internal_format == shape->format->base;
    return !info->has_depth && (is_unsized || gl_format_is_renderable(ctx, shape->format));
}

void gl_texture_level_written(gl_context *ctx, gl_texture *texture, unsigned level)
{
    if (texture->parameters.generates_mipmaps && level == gl_texture_base_level(texture) &&
        gl_texture_get_levels(texture)->is_base_complete &&
        can_generate(ctx, &gl_texture_image(texture, 0, level)->shape))
        generate_levels(ctx, texture);
}

void gl_texture_generate_mipmaps(gl_context *ctx, gl_texture *texture)
{
    if (!texture)
        return;
    if (!gl_texture_targets[texture->target].has_mipmaps) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u cannot have mipmaps", texture->object.name);
        return;
    }
    const gl_texture_levels *levels = gl_texture_get_levels(texture);
    const gl_image_shape *shape =
        levels->first < PIPE_MAX_LEVELS ? &gl_texture_image(texture, 0, levels->first)->shape : NULL;
    if (shape && shape->format && !can_generate(ctx, shape))
        gl_error(ctx, GL_INVALID_OPERATION, "no mipmaps of format 0x%04x can be made", shape->internal_format);
    else if (levels->is_base_complete)
        generate_levels(ctx, texture);
    else if (texture->target == TEXTURE_CUBE || texture->target == TEXTURE_CUBE_ARRAY)
        gl_error(ctx, GL_INVALID_OPERATION, "the faces of the cube's base level are missing, or not all alike");
}

void gl_generate_mipmap(gl_context *ctx, GLenum target)
{
    gl_texture_target found = gl_texture_target_find(ctx, target);
    if (found == TEXTURE_TARGET_COUNT || !gl_texture_targets[found].has_mipmaps) {
        gl_error_enum(ctx, target, "a target that has mipmaps");
        return;
    }
    gl_texture_generate_mipmaps(ctx, gl_texture_bound(ctx, ctx->textures.active_unit, found));
}
