/* How points, lines and polygons are rasterised (GL 4.6, chapter 14). */
#include "gl/state/commands.h"
#include "gl/state/setters.h"

#define MAX_STIPPLE_FACTOR 256

unsigned gl_check_faces(gl_context *ctx, GLenum face)
{
    if (!gl_face_mask(face))
        gl_error_enum(ctx, face, "GL_FRONT, GL_BACK or GL_FRONT_AND_BACK");
    return gl_face_mask(face);
}

void gl_point_size(gl_context *ctx, GLfloat size)
{
    if (!(size > 0))
        gl_error(ctx, GL_INVALID_VALUE, "the size must be above 0");
    else
        gl_update(ctx, ctx->raster.point.size, size, DIRTY_RASTERIZER | DIRTY_STATE_UNIFORMS);
}

void gl_line_width(gl_context *ctx, GLfloat width)
{
    if (!(width > 0))
        gl_error(ctx, GL_INVALID_VALUE, "the width must be above 0");
    else if (width > 1 && ctx->api == GL_API_CORE && ctx->config.forward_compatible)
        gl_error(ctx, GL_INVALID_VALUE, "a forward-compatible context has no wide lines");
    else
        gl_update(ctx, ctx->raster.line.width, width, DIRTY_RASTERIZER);
}

void gl_line_stipple(gl_context *ctx, GLint factor, GLushort pattern)
{
    gl_update(ctx, ctx->raster.line.stipple_factor, CLAMP(factor, 1, MAX_STIPPLE_FACTOR), DIRTY_RASTERIZER);
    gl_update(ctx, ctx->raster.line.stipple_pattern, pattern, DIRTY_RASTERIZER);
}

void gl_cull_face(gl_context *ctx, GLenum face)
{
    if (gl_check_faces(ctx, face))
        gl_update(ctx, ctx->raster.polygon.cull_face, face, DIRTY_RASTERIZER);
}

void gl_front_face(gl_context *ctx, GLenum winding)
{
    if (winding != GL_CW && winding != GL_CCW)
        gl_error_enum(ctx, winding, "GL_CW or GL_CCW");
    else
        gl_update(ctx, ctx->raster.polygon.front_face, winding, DIRTY_RASTERIZER);
}

void gl_polygon_mode(gl_context *ctx, GLenum face, GLenum mode)
{
    if (mode != GL_POINT && mode != GL_LINE && mode != GL_FILL) {
        gl_error_enum(ctx, mode, "GL_POINT, GL_LINE or GL_FILL");
        return;
    }
    if (face != GL_FRONT_AND_BACK && ctx->api != GL_API_COMPATIBILITY) {
        gl_error_enum(ctx, face, "GL_FRONT_AND_BACK, the only face that this profile takes");
        return;
    }
    bits_foreach (i, gl_check_faces(ctx, face))
        gl_update(ctx, ctx->raster.polygon.modes[i], mode, DIRTY_RASTERIZER);
}

void gl_polygon_offset_clamp(gl_context *ctx, GLfloat factor, GLfloat units, GLfloat clamp)
{
    gl_update(ctx, ctx->raster.polygon.offset_factor, factor, DIRTY_RASTERIZER);
    gl_update(ctx, ctx->raster.polygon.offset_units, units, DIRTY_RASTERIZER);
    gl_update(ctx, ctx->raster.polygon.offset_clamp, clamp, DIRTY_RASTERIZER);
}

void gl_provoking_vertex(gl_context *ctx, GLenum mode)
{
    if (mode != GL_FIRST_VERTEX_CONVENTION && mode != GL_LAST_VERTEX_CONVENTION)
        gl_error_enum(ctx, mode, "a provoking vertex convention");
    else
        gl_update(ctx, ctx->raster.provoking_vertex, mode, DIRTY_RASTERIZER);
}

void gl_clip_control(gl_context *ctx, GLenum origin, GLenum depth_mode)
{
    if (origin != GL_LOWER_LEFT && origin != GL_UPPER_LEFT) {
        gl_error_enum(ctx, origin, "GL_LOWER_LEFT or GL_UPPER_LEFT");
        return;
    }
    if (depth_mode != GL_NEGATIVE_ONE_TO_ONE && depth_mode != GL_ZERO_TO_ONE) {
        gl_error_enum(ctx, depth_mode, "GL_NEGATIVE_ONE_TO_ONE or GL_ZERO_TO_ONE");
        return;
    }
    gl_update(ctx, ctx->raster.clip_origin, origin, DIRTY_RASTERIZER | DIRTY_VIEWPORT);
    gl_update(ctx, ctx->raster.clip_depth_mode, depth_mode, DIRTY_RASTERIZER | DIRTY_VIEWPORT);
}
