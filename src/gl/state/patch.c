/* The size of patches (GL 4.6, 10.1.15), their default levels (11.2.2) and the bounding box (ES 3.2, 13.2). */
#include "gl/state/commands.h"
#include "gl/state/setters.h"

void gl_patch_parameteri(gl_context *ctx, GLenum name, GLint value)
{
    if (name != GL_PATCH_VERTICES)
        gl_error_enum(ctx, name, "GL_PATCH_VERTICES");
    else if (value < 1 || value > MAX_PATCH_VERTICES)
        gl_error(ctx, GL_INVALID_VALUE, "a patch has from 1 to %d vertices, not %d", MAX_PATCH_VERTICES, value);
    else
        ctx->patch.vertex_count = value;
}

void gl_patch_parameterfv(gl_context *ctx, GLenum name, const GLfloat *values)
{
    if (name == GL_PATCH_DEFAULT_OUTER_LEVEL) {
        memcpy(ctx->patch.outer_levels, values, sizeof(ctx->patch.outer_levels));
    } else if (name == GL_PATCH_DEFAULT_INNER_LEVEL) {
        memcpy(ctx->patch.inner_levels, values, sizeof(ctx->patch.inner_levels));
    } else {
        gl_error_enum(ctx, name, "the default outer or inner level");
        return;
    }
    ctx->dirty |= DIRTY_DYNAMIC;
}

void gl_primitive_bounding_box(gl_context *ctx, GLfloat min_x, GLfloat min_y, GLfloat min_z, GLfloat min_w,
                               GLfloat max_x, GLfloat max_y, GLfloat max_z, GLfloat max_w)
{
    const float box[] = {min_x, min_y, min_z, min_w, max_x, max_y, max_z, max_w};
    memcpy(ctx->patch.bounding_box, box, sizeof(box));
}
