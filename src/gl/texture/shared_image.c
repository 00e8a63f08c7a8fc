/* Images that share one resource are siblings. One that is specified again leaves the others (EGL 1.5, 2.5). */
#include "gl/texture/shared_image.h"

#include "gl/framebuffer/drawable.h"
#include "gl/texture/handle.h"
#include "util/float_mode.h"

static gl_share_status share(gl_image *image, uint32_t layer, gl_shared_image *shared)
{
    if (!image->resource || image->shape.samples || image->blocks || layer >= (uint32_t)image->shape.depth)
        return GL_SHARE_BAD_OBJECT;
    if (image->is_shared && image->shape.depth == 1)
        return GL_SHARE_ALREADY_SHARED;

    image->is_shared = true;
    *shared = (gl_shared_image){
        .level = image->level,
        .layer = image->first_layer + layer,
        .internal_format = image->shape.format->name,
    };
    pipe_resource_assign(&shared->resource, image->resource);
    return GL_SHARE_DONE;
}

static gl_share_status share_texture(gl_context *ctx, gl_texture *texture, uint32_t level, uint32_t layer,
                                     gl_shared_image *shared)
{
    if (level >= PIPE_MAX_LEVELS)
        return GL_SHARE_BAD_LEVEL;
    const gl_texture_levels *levels = gl_texture_get_levels(texture);
    if (!levels->is_base_complete)
        return GL_SHARE_BAD_OBJECT;
    if (level < levels->first || level > levels->last)
        return levels->is_mipmap_complete ? GL_SHARE_BAD_LEVEL : GL_SHARE_BAD_OBJECT;

    /* A later draw would otherwise move the image, away from its siblings. */
    if (!gl_texture_gather(ctx, texture, levels->first, levels->last))
        return GL_SHARE_NO_MEMORY;
    bool is_cube = texture->target == TEXTURE_CUBE;
    return share(gl_texture_image(texture, is_cube ? layer : 0, level), is_cube ? 0 : layer, shared);
}

gl_share_status gl_context_share_image(gl_context *ctx, gl_image_source source, uint32_t name, uint32_t level,
                                       uint32_t layer, gl_shared_image *image)
{
    static const gl_texture_target targets[] = {
        [GL_SOURCE_TEXTURE_2D] = TEXTURE_2D,
        [GL_SOURCE_TEXTURE_3D] = TEXTURE_3D,
        [GL_SOURCE_TEXTURE_CUBE] = TEXTURE_CUBE,
    };

    if (source == GL_SOURCE_RENDERBUFFER) {
        gl_renderbuffer *renderbuffer = gl_object_find(ctx, &gl_renderbuffer_class, name);
        return renderbuffer ? share(&renderbuffer->image, 0, image) : GL_SHARE_BAD_OBJECT;
    }

    gl_texture *texture = gl_object_find(ctx, &gl_texture_class, name);
    if (!texture || !texture->images || texture->target != targets[source])
        return GL_SHARE_BAD_OBJECT;
    float_mode saved_mode = float_mode_enter();
    gl_share_status status = share_texture(ctx, texture, level, layer, image);
    float_mode_leave(saved_mode);
    return status;
}

static bool become_sibling(gl_context *ctx, gl_image *image, const gl_shared_image *shared)
{
    pipe_box box = pipe_level_box(shared->resource, shared->level);
    const gl_image_shape shape = {
        .format = gl_internal_format_named(shared->internal_format),
        .internal_format = shared->internal_format,
        .width = box.width,
        .height = box.height,
        .depth = 1,
    };
    bool defined = gl_image_define(ctx, image, &shape, shared->resource, shared->level, shared->layer);
    image->is_shared |= defined;
    return defined;
}

static void replace_images(gl_context *ctx, gl_texture *texture, const gl_shared_image *shared)
{
    if (texture->immutable_levels) {
        gl_error(ctx, GL_INVALID_OPERATION, "the texture is immutable");
        return;
    }
    if (!gl_check_has_no_handles(ctx, &texture->object, &texture->handles) ||
        !become_sibling(ctx, gl_texture_image(texture, 0, 0), shared))
        return;

    for (unsigned level = 1; level < PIPE_MAX_LEVELS; level++)
        gl_image_reset(gl_texture_image(texture, 0, level));
    pipe_resource_assign(&texture->resource, shared->resource);
    /* The resource may begin at a level before the texture's first. Differences of levels wrap to the right value. */
    texture->resource_level = -shared->level;
    gl_texture_changed(ctx, texture);
}

static bool find_egl_image(gl_context *ctx, void *handle, gl_shared_image *shared)
{
    bool found = ctx->config.find_image && ctx->config.find_image(handle, shared);
    if (!found)
        gl_error(ctx, GL_INVALID_VALUE, "%p is not an EGL image of the context's display", handle);
    return found;
}

gl_texture *gl_egl_texture_of_target(gl_context *ctx, GLenum target)
{
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_EXTERNAL_OES)
        return gl_texture_of_target(ctx, target);
    gl_error_enum(ctx, target, "a target of EGL images");
    return NULL;
}

void gl_texture_use_egl_image(gl_context *ctx, gl_texture *texture, void *handle)
{
    gl_shared_image shared;
    if (texture && find_egl_image(ctx, handle, &shared)) {
        replace_images(ctx, texture, &shared);
        pipe_resource_release(shared.resource);
    }
}

void gl_renderbuffer_use_egl_image(gl_context *ctx, GLenum target, void *handle)
{
    gl_shared_image shared;
    gl_renderbuffer *renderbuffer = gl_renderbuffer_of_target(ctx, target);
    if (renderbuffer && find_egl_image(ctx, handle, &shared)) {
        become_sibling(ctx, &renderbuffer->image, &shared);
        pipe_resource_release(shared.resource);
    }
}

uint32_t gl_drawable_bind_to_texture(gl_context *ctx, gl_drawable *drawable)
{
    gl_context_flush(ctx, NULL);
    gl_texture *texture = gl_texture_bound(ctx, ctx->textures.active_unit, TEXTURE_2D);
    gl_surface buffer = {0};
    if (gl_drawable_hold_buffer(drawable, GL_DRAWABLE_BACK, &buffer)) {
        replace_images(ctx, texture,
                       &(gl_shared_image){.resource = buffer.pipe.texture, .internal_format = buffer.format->name});
    } else {
        gl_error_out_of_memory(ctx);
    }
    pipe_resource_release(buffer.pipe.texture);
    return gl_object_name(texture);
}

void gl_drawable_release_texture(gl_context *ctx, gl_drawable *drawable, uint32_t name)
{
    gl_context_flush(ctx, NULL);
    gl_texture *texture = name ? gl_object_find(ctx, &gl_texture_class, name) : ctx->textures.defaults[TEXTURE_2D];
    gl_surface buffer = {0};
    if (texture && gl_drawable_hold_buffer(drawable, GL_DRAWABLE_BACK, &buffer) &&
        texture->resource == buffer.pipe.texture)
        gl_texture_define_image(ctx, texture, 0, 0, &(gl_image_shape){0});
    pipe_resource_release(buffer.pipe.texture);
}
