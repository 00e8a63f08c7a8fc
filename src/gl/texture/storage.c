/* Decides which resource each image of a texture lives in. texture.h explains the scheme. */
#include "gl/state_tracker/images.h"
#include "gl/texture/texture.h"

static bool fits_resource(const gl_texture *texture, unsigned level, const gl_image_shape *shape)
{
    const pipe_resource *resource = texture->resource;
    if (!resource || level - texture->resource_level >= resource->desc.levels)
        return false;
    pipe_box box = pipe_level_box(resource, level - texture->resource_level);
    /* An EGL image may be one layer of many. */
    if (!gl_target_has_layers(texture->target) && texture->images->is_shared && level == 0)
        box.depth = 1;
    return resource->desc.format == gl_format_storage(shape->format) &&
           resource->desc.samples == MAX(shape->samples, 1u) && box.width == shape->width &&
           box.height == shape->height && box.depth == shape->depth * (int32_t)gl_texture_face_count(texture);
}

/* Images that lie in the old resource keep it alive. */
static bool replace_resource(gl_context *ctx, gl_texture *texture, unsigned level, const gl_image_shape *shape,
                             unsigned levels)
{
    pipe_resource *resource = gl_image_create_resource(ctx, shape, gl_texture_targets[texture->target].resource_target,
                                                       shape->depth * gl_texture_face_count(texture), levels);
    if (!resource)
        return false;
    pipe_resource_release(texture->resource);
    texture->resource = resource;
    texture->resource_level = level;
    return true;
}

static unsigned full_chain(const gl_texture *texture, unsigned level, const gl_image_shape *shape)
{
    return MIN(gl_texture_chain_length(texture->target, shape), PIPE_MAX_LEVELS - level);
}

static unsigned guess_level_count(const gl_texture *texture, unsigned level, const gl_image_shape *shape)
{
    const gl_texture_parameters *parameters = &texture->parameters;
    bool expects_mipmaps = gl_sampling_uses_mipmaps(&parameters->sampling) || parameters->generates_mipmaps;
    return expects_mipmaps && parameters->max_level > (GLint)level ? full_chain(texture, level, shape) : 1;
}

static bool define_in_texture(gl_context *ctx, gl_texture *texture, unsigned face, unsigned level,
                              const gl_image_shape *shape)
{
    return gl_image_define(ctx, gl_texture_image(texture, face, level), shape, texture->resource,
                           level - texture->resource_level, face);
}

static bool define_apart(gl_context *ctx, gl_texture *texture, gl_image *image, const gl_image_shape *shape)
{
    pipe_target target =
        gl_texture_targets[texture->target == TEXTURE_CUBE ? TEXTURE_2D : texture->target].resource_target;
    pipe_resource *resource = gl_image_create_resource(ctx, shape, target, shape->depth, 1);
    bool succeeded = resource && gl_image_define(ctx, image, shape, resource, 0, 0);
    pipe_resource_release(resource);
    return succeeded;
}

bool gl_texture_define_image(gl_context *ctx, gl_texture *texture, unsigned face, unsigned level,
                             const gl_image_shape *shape)
{
    gl_image *image = gl_texture_image(texture, face, level);
    /* Video players specify the same image for every frame. */
    if (gl_shapes_equal(&image->shape, shape) && image->shape.internal_format == shape->internal_format &&
        !image->is_shared)
        return true;

    gl_texture_changed(ctx, texture);
    if (image->is_shared)
        pipe_resource_assign(&texture->resource, NULL);
    if (gl_shape_is_empty(shape)) {
        if (level == texture->resource_level)
            pipe_resource_assign(&texture->resource, NULL);
        return gl_image_define(ctx, image, shape, NULL, 0, 0);
    }
    if (fits_resource(texture, level, shape))
        return define_in_texture(ctx, texture, face, level, shape);
    if (level != gl_texture_base_level(texture))
        return define_apart(ctx, texture, image, shape);
    return replace_resource(ctx, texture, level, shape, guess_level_count(texture, level, shape)) &&
           define_in_texture(ctx, texture, face, level, shape);
}

bool gl_texture_define_storage(gl_context *ctx, gl_texture *texture, const gl_image_shape *shape, unsigned levels,
                               bool is_proxy)
{
    if (!is_proxy && !replace_resource(ctx, texture, 0, shape, levels))
        return false;
    gl_texture_changed(ctx, texture);
    for (unsigned face = 0; face < gl_texture_face_count(texture); face++) {
        for (unsigned level = 0; level < PIPE_MAX_LEVELS; level++) {
            gl_image_shape smaller = gl_texture_minify(texture, shape, level);
            if (level >= levels)
                gl_image_reset(gl_texture_image(texture, face, level));
            else if (!define_in_texture(ctx, texture, face, level, &smaller))
                return false;
        }
    }
    return true;
}

static bool gather_image(gl_context *ctx, gl_texture *texture, unsigned face, unsigned level,
                         const gl_image_shape *shape)
{
    gl_image *image = gl_texture_image(texture, face, level);
    if (!gl_shapes_equal(&image->shape, shape)) {
        gl_texture_changed(ctx, texture);
        return define_in_texture(ctx, texture, face, level, shape);
    }
    return image->resource == texture->resource ||
           st_image_move(ctx, image, texture->resource, level - texture->resource_level, face);
}

bool gl_texture_gather_locked(gl_context *ctx, gl_texture *texture, unsigned first, unsigned last)
{
    gl_image_shape shape = gl_texture_image(texture, 0, first)->shape;
    if (texture->immutable_levels)
        return true;
    if (!fits_resource(texture, first, &shape) || last - texture->resource_level >= texture->resource->desc.levels) {
        if (!replace_resource(ctx, texture, first, &shape, first == last ? 1 : full_chain(texture, first, &shape)))
            return false;
        /* A view of the old resource may be bound. */
        texture->stamp = gl_texture_new_stamp();
        texture->is_gathered = false;
        ctx->dirty |= DIRTY_TEXTURES;
    }
    for (unsigned level = first; level <= last; level++) {
        gl_image_shape smaller = gl_texture_minify(texture, &shape, level - first);
        for (unsigned face = 0; face < gl_texture_face_count(texture); face++) {
            if (!gather_image(ctx, texture, face, level, &smaller))
                return false;
        }
    }
    return true;
}

bool gl_texture_gather(gl_context *ctx, gl_texture *texture, unsigned first, unsigned last)
{
    pthread_mutex_lock(&texture->lock);
    bool succeeded = gl_texture_gather_locked(ctx, texture, first, last);
    pthread_mutex_unlock(&texture->lock);
    return succeeded;
}
