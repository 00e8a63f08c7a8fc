/* Viewports, depth ranges and scissor boxes (GL 4.6, 13.8.1 and 14.9.2). */
#include "gl/framebuffer/framebuffer.h"
#include "gl/state/commands.h"
#include "gl/state/setters.h"

static bool check_size(gl_context *ctx, GLsizei width, GLsizei height)
{
    return gl_check_not_negative(ctx, width, "the width") && gl_check_not_negative(ctx, height, "the height");
}

static bool check_range(gl_context *ctx, GLuint first, GLsizei count)
{
    if (!gl_check_not_negative(ctx, count, "the count"))
        return false;
    if ((uint64_t)first + count <= gl_viewport_count(ctx))
        return true;
    gl_error(ctx, GL_INVALID_VALUE, "%d viewports from number %u do not exist: there are %u", count, first,
             gl_viewport_count(ctx));
    return false;
}

/* A NaN gives `low`. */
static float clamp_float(float value, float low, float high)
{
    return value > low ? MIN(value, high) : low;
}

static void set_viewport(gl_context *ctx, unsigned index, const float rect[4])
{
    float *stored = ctx->viewport.rects[index];
    /* A context that has no bounds to tell of must return any origin as it was given. */
    bool has_bounds = gl_knows_enum(ctx, GL_VIEWPORT_BOUNDS_RANGE);
    for (unsigned axis = 0; axis < 2; axis++) {
        float origin = has_bounds ? clamp_float(rect[axis], MIN_VIEWPORT_ORIGIN, MAX_VIEWPORT_ORIGIN) : rect[axis];
        gl_update(ctx, stored[axis], origin, DIRTY_VIEWPORT);
        gl_update(ctx, stored[2 + axis], clamp_float(rect[2 + axis], 0, (float)ctx->caps->max_texture_size),
                  DIRTY_VIEWPORT);
    }
}

static void set_viewports(gl_context *ctx, GLint x, GLint y, uint32_t width, uint32_t height)
{
    const float rect[4] = {(float)x, (float)y, (float)width, (float)height};
    for (unsigned i = 0; i < gl_viewport_count(ctx); i++)
        set_viewport(ctx, i, rect);
}

void gl_viewport(gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    if (!check_size(ctx, width, height))
        return;
    set_viewports(ctx, x, y, width, height);
    gl_framebuffer_check_size(ctx);
}

void gl_viewport_arrayv(gl_context *ctx, GLuint first, GLsizei count, const GLfloat *values)
{
    const GLfloat(*rects)[4] = (const GLfloat(*)[4])values;
    if (!check_range(ctx, first, count))
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (rects[i][2] < 0 || rects[i][3] < 0) {
            gl_error(ctx, GL_INVALID_VALUE, "the width or the height of viewport %u is negative", first + i);
            return;
        }
    }
    for (GLsizei i = 0; i < count; i++)
        set_viewport(ctx, first + i, rects[i]);
    gl_framebuffer_check_size(ctx);
}

void gl_viewport_indexedf(gl_context *ctx, GLuint index, GLfloat x, GLfloat y, GLfloat width, GLfloat height)
{
    gl_viewport_arrayv(ctx, index, 1, (GLfloat[]){x, y, width, height});
}

static void set_scissor(gl_context *ctx, unsigned index, const GLint rect[4])
{
    for (unsigned item = 0; item < 4; item++)
        gl_update(ctx, ctx->scissor.rects[index][item], rect[item], DIRTY_VIEWPORT);
}

void gl_scissor(gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    if (!check_size(ctx, width, height))
        return;
    for (unsigned i = 0; i < gl_viewport_count(ctx); i++)
        set_scissor(ctx, i, (GLint[]){x, y, width, height});
}

void gl_scissor_arrayv(gl_context *ctx, GLuint first, GLsizei count, const GLint *values)
{
    const GLint(*rects)[4] = (const GLint(*)[4])values;
    if (!check_range(ctx, first, count))
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (!check_size(ctx, rects[i][2], rects[i][3]))
            return;
    }
    for (GLsizei i = 0; i < count; i++)
        set_scissor(ctx, first + i, rects[i]);
}

void gl_scissor_indexed(gl_context *ctx, GLuint index, GLint x, GLint y, GLsizei width, GLsizei height)
{
    gl_scissor_arrayv(ctx, index, 1, (GLint[]){x, y, width, height});
}

static void set_depth_range(gl_context *ctx, unsigned index, GLdouble near, GLdouble far)
{
    gl_update(ctx, ctx->viewport.depth_ranges[index][0], gl_saturate(near), DIRTY_VIEWPORT | DIRTY_STATE_UNIFORMS);
    gl_update(ctx, ctx->viewport.depth_ranges[index][1], gl_saturate(far), DIRTY_VIEWPORT | DIRTY_STATE_UNIFORMS);
}

void gl_depth_range(gl_context *ctx, GLdouble near, GLdouble far)
{
    for (unsigned i = 0; i < gl_viewport_count(ctx); i++)
        set_depth_range(ctx, i, near, far);
}

void gl_depth_range_arrayv(gl_context *ctx, GLuint first, GLsizei count, const GLdouble *values)
{
    const GLdouble(*ranges)[2] = (const GLdouble(*)[2])values;
    if (!check_range(ctx, first, count))
        return;
    for (GLsizei i = 0; i < count; i++)
        set_depth_range(ctx, first + i, ranges[i][0], ranges[i][1]);
}

void gl_depth_range_arrayfv_oes(gl_context *ctx, GLuint first, GLsizei count, const GLfloat *values)
{
    const GLfloat(*ranges)[2] = (const GLfloat(*)[2])values;
    if (!check_range(ctx, first, count))
        return;
    for (GLsizei i = 0; i < count; i++)
        set_depth_range(ctx, first + i, ranges[i][0], ranges[i][1]);
}

void gl_depth_range_indexed(gl_context *ctx, GLuint index, GLdouble near, GLdouble far)
{
    if (check_range(ctx, index, 1))
        set_depth_range(ctx, index, near, far);
}

void gl_viewport_adopt_size(gl_context *ctx, unsigned width, unsigned height)
{
    if (ctx->viewport.is_sized)
        return;
    ctx->viewport.is_sized = true;
    set_viewports(ctx, 0, 0, width, height);
    gl_scissor(ctx, 0, 0, (GLsizei)width, (GLsizei)height);
}
