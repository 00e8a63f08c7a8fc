/* Fills a buffer with one value (GL 4.6, 6.2.1). */
#include "gl/buffer/storage.h"
#include "gl/context.h"
#include "gl/pixel/client_format.h"

/* False comes with an error. */
static bool pack_texel(gl_context *ctx, const gl_internal_format *stored, GLenum format, GLenum type, const void *data,
                       void *texel)
{
    gl_client_format client;
    if (gl_client_format_find(ctx, format, type, &client) != GL_NO_ERROR ||
        (client.kind != PIXELS_COLOR && client.kind != PIXELS_INTEGER)) {
        gl_error(ctx, GL_INVALID_VALUE, "format 0x%04X and type 0x%04X describe no colour", format, type);
        return false;
    }
    bool is_integer = client.kind == PIXELS_INTEGER;
    if (is_integer != format_describe(stored->format)->is_integer) {
        gl_error(ctx, GL_INVALID_OPERATION, "only one of the two formats is an integer one");
        return false;
    }
    if (!data)
        return true;

    color_value given;
    format_unpack_colors(client.memory, &given, data, 1);
    const uint32_t sources[] = {given.u[0], given.u[1], given.u[2], given.u[3], 0, is_integer ? 1 : float_to_bits(1)};
    color_value color;
    for (unsigned i = 0; i < 4; i++)
        color.u[i] = sources[client.to_rgba[i]];
    format_pack_colors(stored->format, texel, &color, 1);
    return true;
}

/* Each copy doubles what is filled. */
static void repeat_texel(char *bytes, size_t size, const void *texel, size_t texel_size)
{
    memcpy(bytes, texel, texel_size);
    for (size_t filled = texel_size; filled < size; filled *= 2)
        memcpy(bytes + filled, bytes, MIN(filled, size - filled));
}

void gl_buffer_fill(gl_context *ctx, gl_buffer *buffer, GLenum internal_format, GLintptr offset, const GLsizeiptr *size,
                    GLenum format, GLenum type, const void *data)
{
    GLsizeiptr byte_count = size ? *size : buffer ? buffer->size : 0;
    if (!gl_check_usable_range(ctx, buffer, offset, byte_count))
        return;
    const gl_internal_format *stored = gl_internal_format_find(ctx, internal_format);
    if (!stored || !(stored->flags & INTERNAL_BUFFER_TEXTURE)) {
        gl_error_enum(ctx, internal_format, "a format of buffer textures");
        return;
    }
    color_value texel = {0};
    if (!pack_texel(ctx, stored, format, type, data, &texel))
        return;

    /* A texel of three channels has no padding in a buffer. */
    const format_info *info = format_describe(stored->format);
    unsigned texel_size = stored->base == GL_RGB ? 3 * info->channels[0].bits / 8 : info->block_bytes;
    if (offset % texel_size || byte_count % texel_size) {
        gl_error(ctx, GL_INVALID_VALUE, "the offset and the size must be multiples of %u", texel_size);
        return;
    }
    pipe_mapping mapping;
    char *bytes = byte_count
                      ? gl_buffer_map(ctx, buffer, offset, byte_count, PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX, &mapping)
                      : NULL;
    if (!bytes)
        return;
    repeat_texel(bytes, byte_count, &texel, texel_size);
    gl_buffer_unmap(ctx, &mapping);
}
