#include "gl/legacy/list_arguments.h"

#include <stdlib.h>

#include "gl/pixel/client_image.h"
#include "gl/texture/texture.h"

unsigned gl_list_parameter_count(GLenum name)
{
    switch (name) {
    case GL_AMBIENT:
    case GL_DIFFUSE:
    case GL_SPECULAR:
    case GL_POSITION:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_FOG_COLOR:
    case GL_OBJECT_PLANE:
    case GL_EYE_PLANE:
    case GL_TEXTURE_ENV_COLOR:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA:
    case GL_PATCH_DEFAULT_OUTER_LEVEL:
        return 4;
    case GL_SPOT_DIRECTION:
    case GL_POINT_DISTANCE_ATTENUATION:
        return 3;
    case GL_PATCH_DEFAULT_INNER_LEVEL:
        return 2;
    default:
        return 1;
    }
}

bool gl_list_is_proxy_target(GLenum target)
{
    for (unsigned i = 0; target && i < TEXTURE_TARGET_COUNT; i++) {
        if (gl_texture_targets[i].proxy_name == target)
            return true;
    }
    return false;
}

const void *gl_list_copy_texel(gl_context *ctx, GLenum format, GLenum type, const void *texel)
{
    gl_client_format found;
    if (gl_client_format_find(ctx, format, type, &found) != GL_NO_ERROR || found.memory == FORMAT_NONE)
        return NULL;
    return gl_list_copy(ctx, texel, format_describe(found.memory)->block_bytes);
}

const void *gl_list_copy_image(gl_context *ctx, unsigned dimensions, pipe_box size, GLenum format, GLenum type,
                               const void *pixels)
{
    void *copy = NULL;
    gl_copy_client_image(ctx, dimensions, &size, format, type, pixels, &copy);
    return copy ? gl_list_adopt(ctx, copy, free) : NULL;
}

const void *gl_list_copy_unpacked(gl_context *ctx, const void *data, int64_t size)
{
    void *copy = NULL;
    gl_copy_client_bytes(ctx, size, data, &copy);
    return copy ? gl_list_adopt(ctx, copy, free) : NULL;
}

gl_unpack_state gl_list_unpack_copies(gl_context *ctx)
{
    gl_unpack_state saved = {.store = ctx->pixel.unpack, .buffer = ctx->buffers.bound[BUFFER_PIXEL_UNPACK]};
    gl_list_restore_unpack(ctx, &(gl_unpack_state){.store = PIXEL_STORE_TIGHT});
    return saved;
}

void gl_list_restore_unpack(gl_context *ctx, const gl_unpack_state *saved)
{
    ctx->pixel.unpack = saved->store;
    ctx->buffers.bound[BUFFER_PIXEL_UNPACK] = saved->buffer;
}
