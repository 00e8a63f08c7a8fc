/* Buffer textures (GL 4.6, 8.9). */
#include "gl/texture/handle.h"

bool gl_format_suits_buffers(const gl_context *ctx, const gl_internal_format *format)
{
    if (gl_is_es(ctx) && gl_base_is_legacy(format->base))
        return false;
    return format->flags & INTERNAL_BUFFER_TEXTURE &&
           (format->base != GL_RGB || gl_is_es(ctx) || gl_has(ctx, ARB_texture_buffer_object_rgb32));
}

/* Unlike other images, these have no padding. */
pixel_format gl_texture_buffer_format(const gl_texture *texture)
{
    const gl_internal_format *format = texture->images->shape.format;
    const format_channel *red = &format_describe(format->format)->channels[0];
    return format->base == GL_RGB ? format_find_array(red->type, red->bits, 3) : format->format;
}

uint32_t gl_texture_buffer_texels(const gl_context *ctx, const gl_texture *texture)
{
    size_t texel_bytes = format_row_bytes(gl_texture_buffer_format(texture), 1);
    return MIN(gl_buffer_binding_range(&texture->buffer).size / texel_bytes, ctx->caps->max_texel_buffer_elements);
}

static bool check_range(gl_context *ctx, const gl_buffer_binding *range)
{
    if (range->offset >= 0 && range->offset % ctx->caps->buffer_alignment == 0 && range->size > 0 &&
        range->size <= range->buffer->size - range->offset)
        return true;
    gl_error(ctx, GL_INVALID_VALUE, "%lld bytes at offset %lld are not an aligned range of buffer %u",
             (long long)range->size, (long long)range->offset, range->buffer->object.name);
    return false;
}

gl_texture *gl_buffer_texture_of_target(gl_context *ctx, GLenum target)
{
    if (target == GL_TEXTURE_BUFFER)
        return gl_texture_bound(ctx, ctx->textures.active_unit, TEXTURE_BUFFER);
    gl_error_enum(ctx, target, "GL_TEXTURE_BUFFER");
    return NULL;
}

void gl_texture_attach_buffer(gl_context *ctx, gl_texture *texture, GLenum internal_format, GLuint buffer,
                              GLintptr offset, const GLsizeiptr *size)
{
    const gl_internal_format *format = gl_internal_format_find(ctx, internal_format);
    if (!texture || !gl_check_has_no_handles(ctx, &texture->object, &texture->handles))
        return;
    if (texture->target != TEXTURE_BUFFER) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u is not a buffer texture", texture->object.name);
        return;
    }
    if (!format || !gl_format_suits_buffers(ctx, format)) {
        gl_error_enum(ctx, internal_format, "a format of buffer textures");
        return;
    }
    gl_buffer_binding range = {buffer ? gl_object_lookup(ctx, &gl_buffer_class, buffer) : NULL, offset,
                               size ? *size : 0};
    if (buffer && (!range.buffer || (size && !check_range(ctx, &range))))
        return;

    gl_object_assign(ctx, &texture->buffer.buffer, range.buffer);
    texture->buffer = buffer ? range : (gl_buffer_binding){0};
    texture->images->shape = (gl_image_shape){.format = format, .internal_format = internal_format};
    if (buffer)
        range.buffer->users |= DIRTY_TEXTURES;
    gl_texture_changed(ctx, texture);
}
