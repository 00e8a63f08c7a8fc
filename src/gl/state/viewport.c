/* Viewports, depth ranges and scissor boxes (GL 4.6, 13.8.1 and 14.9.2). */
#include "gl/framebuffer/framebuffer.h"
#include "gl/state/commands.h"
#include "gl/state/setters.h"

static bool check_size(gl_context *ctx, GLsizei width, GLsizei height)
{
    return gl_check_not_negative(ctx, width, "the width") && gl_check_not_negative(ctx, height, "the height");
}

static void set_viewports(gl_context *ctx, GLint x, GLint y, uint32_t width, uint32_t height)
{
    uint32_t limit = ctx->caps->max_texture_size;
    const float rect[4] = {(float)x, (float)y, (float)MIN(width, limit), (float)MIN(height, limit)};
    for (unsigned i = 0; i < gl_viewport_count(ctx); i++) {
        for (unsigned item = 0; item < 4; item++)
            gl_update(ctx, ctx->viewport.rects[i][item], rect[item], DIRTY_VIEWPORT);
    }
}

void gl_viewport(gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    if (!check_size(ctx, width, height))
        return;
    set_viewports(ctx, x, y, width, height);
    gl_framebuffer_check_size(ctx);
}

void gl_scissor(gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    if (!check_size(ctx, width, height))
        return;
    const GLint rect[4] = {x, y, width, height};
    for (unsigned i = 0; i < gl_viewport_count(ctx); i++) {
        for (unsigned item = 0; item < 4; item++)
            gl_update(ctx, ctx->scissor.rects[i][item], rect[item], DIRTY_VIEWPORT);
    }
}

void gl_depth_range(gl_context *ctx, GLdouble near, GLdouble far)
{
    for (unsigned i = 0; i < gl_viewport_count(ctx); i++) {
        gl_update(ctx, ctx->viewport.depth_ranges[i][0], gl_saturate(near), DIRTY_VIEWPORT | DIRTY_STATE_UNIFORMS);
        gl_update(ctx, ctx->viewport.depth_ranges[i][1], gl_saturate(far), DIRTY_VIEWPORT | DIRTY_STATE_UNIFORMS);
    }
}

void gl_viewport_adopt_size(gl_context *ctx, unsigned width, unsigned height)
{
    if (ctx->viewport.is_sized)
        return;
    ctx->viewport.is_sized = true;
    set_viewports(ctx, 0, 0, width, height);
    gl_scissor(ctx, 0, 0, (GLsizei)width, (GLsizei)height);
}
