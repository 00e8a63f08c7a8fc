/* ARB_invalidate_subdata's calls for textures. They allow texels to be lost, and keeping them is as fast. */
#include "gl/texture/commands.h"
#include "gl/texture/target.h"

static const gl_texture *check_texture_level(gl_context *ctx, GLuint name, GLint level)
{
    const gl_texture *texture = gl_object_find(ctx, &gl_texture_class, name);
    if (!texture || !texture->images) {
        gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", name);
        return NULL;
    }
    return gl_check_level(ctx, texture->target, level) ? texture : NULL;
}

void gl_invalidate_tex_image(gl_context *ctx, GLuint texture, GLint level)
{
    check_texture_level(ctx, texture, level);
}

void gl_invalidate_tex_sub_image(gl_context *ctx, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                                 GLint zoffset, GLsizei width, GLsizei height, GLsizei depth)
{
    const gl_texture *object = check_texture_level(ctx, texture, level);
    pipe_box box = {xoffset, yoffset, zoffset, width, height, depth};
    if (!object || !gl_check_box_size(ctx, &box))
        return;
    pipe_box whole = gl_box_with_border(object->target, &gl_texture_image(object, 0, level)->shape);
    whole.depth *= (int32_t)gl_texture_face_count(object);
    box = gl_box_from_api(object->target, &box);
    gl_check_box_within(ctx, &box, &whole);
}
