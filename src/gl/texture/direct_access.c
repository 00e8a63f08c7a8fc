/* ARB_direct_state_access for textures. These find the object, and call what the bound forms call. */
#include "gl/texture/commands.h"
#include "gl/texture/image_calls.h"

void gl_create_textures(gl_context *ctx, GLenum target, GLsizei n, GLuint *textures)
{
    gl_texture_target found = gl_texture_target_find(ctx, target);
    if (found == TEXTURE_TARGET_COUNT) {
        gl_error_enum(ctx, target, "a texture target");
        return;
    }
    if (!gl_objects_create(ctx, &gl_texture_class, n, textures))
        return;
    for (GLsizei i = 0; i < n; i++)
        gl_texture_adopt_target(ctx, gl_object_find(ctx, &gl_texture_class, textures[i]), found);
}

gl_texture *gl_texture_lookup(gl_context *ctx, GLuint name)
{
    gl_texture *texture = gl_object_lookup(ctx, &gl_texture_class, name);
    if (!texture || texture->images)
        return texture;
    gl_error(ctx, GL_INVALID_OPERATION, "texture %u has no target", name);
    return NULL;
}

gl_texture *gl_texture_lookup_with_parameters(gl_context *ctx, GLuint name)
{
    gl_texture *texture = gl_texture_lookup(ctx, name);
    if (!texture || texture->target != TEXTURE_BUFFER)
        return texture;
    gl_error(ctx, GL_INVALID_OPERATION, "a buffer texture has no parameters");
    return NULL;
}

bool gl_name_image_call(gl_context *ctx, GLuint name, gl_image_call *call)
{
    call->texture = gl_texture_lookup(ctx, name);
    if (!call->texture)
        return false;
    call->target = gl_texture_targets[call->texture->target].name;
    return true;
}
