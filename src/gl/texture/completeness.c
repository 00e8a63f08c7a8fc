/* Whether a texture can be sampled (GL 4.6, 8.17). What depends on the images alone is worked out once. */
#include "gl/texture/texture.h"

unsigned gl_texture_base_level(const gl_texture *texture)
{
    unsigned base = texture->parameters.base_level;
    return texture->immutable_levels ? MIN(base, texture->immutable_levels - 1) : base;
}

gl_image_shape gl_texture_minify(const gl_texture *texture, const gl_image_shape *shape, unsigned steps)
{
    gl_image_shape smaller = *shape;
    smaller.width = (int32_t)pipe_minify(shape->width, steps);
    smaller.height = (int32_t)pipe_minify(shape->height, steps);
    if (texture->target == TEXTURE_3D)
        smaller.depth = (int32_t)pipe_minify(shape->depth, steps);
    return smaller;
}

unsigned gl_texture_chain_length(gl_texture_target target, const gl_image_shape *shape)
{
    int32_t size = MAX(shape->width, shape->height);
    if (target == TEXTURE_3D)
        size = MAX(size, shape->depth);
    return gl_texture_targets[target].has_mipmaps ? floor_log2(size) + 1 : 1;
}

unsigned gl_texture_top_level(const gl_texture *texture)
{
    unsigned base = gl_texture_base_level(texture);
    unsigned top = base + gl_texture_chain_length(texture->target, &gl_texture_image(texture, 0, base)->shape) - 1;
    unsigned limit = texture->immutable_levels ? texture->immutable_levels - 1 : PIPE_MAX_LEVELS - 1;
    limit = MIN(limit, MAX((unsigned)texture->parameters.max_level, base));
    return MIN(top, limit);
}

static bool level_has_shape(const gl_texture *texture, unsigned level, const gl_image_shape *shape)
{
    for (unsigned face = 0; face < gl_texture_face_count(texture); face++) {
        if (!gl_shapes_equal(&gl_texture_image(texture, face, level)->shape, shape))
            return false;
    }
    return true;
}

bool gl_texture_level_is_uniform(const gl_texture *texture, unsigned level)
{
    return level_has_shape(texture, level, &gl_texture_image(texture, 0, level)->shape);
}

static gl_texture_levels find_levels(const gl_texture *texture)
{
    unsigned base = gl_texture_base_level(texture);
    gl_texture_levels levels = {.first = base, .last = base};
    if (texture->target == TEXTURE_BUFFER)
        return (gl_texture_levels){.is_base_complete = true, .is_mipmap_complete = true};
    if (base >= PIPE_MAX_LEVELS)
        return levels;
    const gl_image_shape *shape = &gl_texture_image(texture, 0, base)->shape;
    levels.is_base_complete = !gl_shape_is_empty(shape) && gl_texture_level_is_uniform(texture, base);
    if (!levels.is_base_complete || (texture->parameters.max_level < (GLint)base && !texture->immutable_levels))
        return levels;

    unsigned top = gl_texture_top_level(texture);
    for (unsigned level = base + 1; level <= top; level++) {
        gl_image_shape expected = gl_texture_minify(texture, shape, level - base);
        if (!level_has_shape(texture, level, &expected))
            return levels;
    }
    levels.last = top;
    levels.is_mipmap_complete = true;
    return levels;
}

const gl_texture_levels *gl_texture_get_levels(gl_texture *texture)
{
    if (LIKELY(atomic_load_explicit(&texture->are_levels_known, memory_order_acquire)))
        return &texture->levels;
    pthread_mutex_lock(&texture->lock);
    if (!atomic_load_explicit(&texture->are_levels_known, memory_order_relaxed))
        texture->levels = find_levels(texture);
    atomic_store_explicit(&texture->are_levels_known, true, memory_order_release);
    pthread_mutex_unlock(&texture->lock);
    return &texture->levels;
}

static const gl_image_shape *base_shape(const gl_texture *texture)
{
    return &gl_texture_image(texture, 0, texture->levels.first)->shape;
}

bool gl_texture_reads_stencil(const gl_texture *texture)
{
    GLenum base = base_shape(texture)->format->base;
    return base == GL_STENCIL_INDEX ||
           (base == GL_DEPTH_STENCIL && texture->parameters.depth_stencil_mode == GL_STENCIL_INDEX);
}

static bool is_filterable(const gl_context *ctx, const gl_texture *texture, const gl_sampling *sampling)
{
    const gl_image_shape *shape = base_shape(texture);
    const format_info *info = format_describe(shape->format->format);
    if (info->is_integer || gl_texture_reads_stencil(texture))
        return false;
    /* ES 3.0, 3.8.13. */
    bool is_sized_depth = info->has_depth && shape->internal_format != shape->format->base;
    return !(is_sized_depth && gl_version_at_least(ctx, NO_VERSION, 30) && sampling->compare_mode == GL_NONE);
}

bool gl_texture_is_complete(const gl_context *ctx, gl_texture *texture, const gl_sampling *sampling)
{
    const gl_texture_levels *levels = gl_texture_get_levels(texture);
    if (!levels->is_base_complete)
        return false;
    if (texture->target == TEXTURE_BUFFER || gl_texture_targets[texture->target].is_multisample)
        return true;
    if (gl_sampling_uses_mipmaps(sampling) && !levels->is_mipmap_complete)
        return false;
    bool filters = sampling->mag_filter != GL_NEAREST ||
                   (sampling->min_filter != GL_NEAREST && sampling->min_filter != GL_NEAREST_MIPMAP_NEAREST);
    return !filters || is_filterable(ctx, texture, sampling);
}

gl_texture *gl_texture_sampled(const gl_context *ctx, unsigned unit, gl_texture_target target)
{
    gl_texture *texture = gl_texture_bound(ctx, unit, target);
    return gl_texture_is_complete(ctx, texture, gl_texture_sampling(ctx, unit, texture)) ? texture : NULL;
}

GLenum gl_texture_sampled_base(const gl_texture *texture)
{
    const gl_image_shape *shape = base_shape(texture);
    if (gl_base_is_color(shape->format->base))
        return shape->format->base;
    if (gl_texture_reads_stencil(texture))
        return GL_RED;
    if (texture->parameters.depth_mode)
        return texture->parameters.depth_mode;
    return shape->internal_format == shape->format->base ? GL_LUMINANCE : GL_RED;
}

bool gl_sampling_compares(const gl_sampling *sampling, const gl_texture *texture)
{
    return sampling->compare_mode != GL_NONE && format_describe(base_shape(texture)->format->format)->has_depth &&
           !gl_texture_reads_stencil(texture);
}

bool gl_texture_compares(const gl_context *ctx, unsigned unit, const gl_texture *texture)
{
    return gl_sampling_compares(gl_texture_sampling(ctx, unit, texture), texture);
}
