/* Clearing the draw framebuffer (GL 4.6, 17.4.3). */
#include "gl/draw/clear.h"

#include "gl/draw/commands.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/state/setters.h"
#include "gl/state_tracker/state_tracker.h"
#include "pipe/rect.h"

#define ALL_DRAW_BUFFERS UINT32_MAX

void gl_clear_color(gl_context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    gl_store_color(ctx, ctx->clear.color, (float[]){red, green, blue, alpha});
}

void gl_set_integer_clear_color(gl_context *ctx, const GLint color[4])
{
    memcpy(ctx->clear.color, color, sizeof(ctx->clear.color));
}

void gl_clear_depth(gl_context *ctx, GLdouble depth)
{
    ctx->clear.depth = gl_saturate(depth);
}

void gl_clear_stencil(gl_context *ctx, GLint stencil)
{
    ctx->clear.stencil = stencil;
}

/* `clear` has the values. Returns whether clears have any effect at the moment. */
static bool clear_buffers(gl_context *ctx, GLbitfield buffers, uint32_t draw_buffers, pipe_clear clear)
{
    if (!gl_check_draw_framebuffer(ctx) || ctx->raster.discard || gl_condition_discards(ctx) ||
        (gl_has_fixed_function(ctx) && ctx->legacy.feedback.render_mode != GL_RENDER))
        return false;

    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    bool clears_color = false;
    bits_foreach (target, buffers & GL_COLOR_BUFFER_BIT ? setup->color_mask : 0) {
        unsigned draw_buffer = setup->is_front_and_back ? 0 : target;
        if (draw_buffers & BIT(draw_buffer))
            clear.color_masks[target] = gl_write_mask_bits(&ctx->blend.targets[draw_buffer]);
        clears_color |= clear.color_masks[target] != 0;
    }
    clear.clears_depth = buffers & GL_DEPTH_BUFFER_BIT && setup->depth_bits && ctx->depth.write;
    if (buffers & GL_STENCIL_BUFFER_BIT && setup->stencil_bits)
        clear.stencil_mask = (uint8_t)ctx->stencil.faces[PIPE_FACE_FRONT].write_mask;

    clear.rect = gl_draw_bounds(ctx);
    if (!rect_is_empty(clear.rect) && (clears_color || clear.clears_depth || clear.stencil_mask))
        st_clear(ctx, &clear);
    return true;
}

void gl_clear(gl_context *ctx, GLbitfield buffers)
{
    GLbitfield known = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    if (ctx->api == GL_API_COMPATIBILITY)
        known |= GL_ACCUM_BUFFER_BIT;
    if (buffers & ~known) {
        gl_error(ctx, GL_INVALID_VALUE, "the mask 0x%X has unknown bits", buffers);
        return;
    }

    pipe_clear clear = {.depth = (float)ctx->clear.depth, .stencil = (uint8_t)ctx->clear.stencil};
    memcpy(clear.color.f, ctx->clear.color, sizeof(clear.color.f));
    if (clear_buffers(ctx, buffers, ALL_DRAW_BUFFERS, clear) && buffers & GL_ACCUM_BUFFER_BIT)
        gl_clear_accumulation(ctx);
}

void gl_clear_buffer(gl_context *ctx, GLenum buffer, GLint index, GLenum type, const void *values)
{
    if (buffer != GL_COLOR && !(buffer == GL_DEPTH && type == GL_FLOAT) && !(buffer == GL_STENCIL && type == GL_INT)) {
        gl_error_enum(ctx, buffer, "a buffer that takes values of this type");
        return;
    }
    if (!gl_check_index(ctx, index, buffer == GL_COLOR ? ctx->caps->max_color_targets : 1, "draw buffer"))
        return;

    pipe_clear clear = {0};
    if (buffer == GL_COLOR) {
        memcpy(&clear.color, values, sizeof(clear.color));
        clear_buffers(ctx, GL_COLOR_BUFFER_BIT, BIT(index), clear);
    } else if (buffer == GL_DEPTH) {
        clear.depth = (float)gl_saturate(*(const GLfloat *)values);
        clear_buffers(ctx, GL_DEPTH_BUFFER_BIT, 0, clear);
    } else {
        clear.stencil = (uint8_t)(*(const GLint *)values);
        clear_buffers(ctx, GL_STENCIL_BUFFER_BIT, 0, clear);
    }
}

void gl_clear_bufferfi(gl_context *ctx, GLenum buffer, GLint index, GLfloat depth, GLint stencil)
{
    pipe_clear clear = {.depth = (float)gl_saturate(depth), .stencil = (uint8_t)stencil};
    if (buffer != GL_DEPTH_STENCIL)
        gl_error_enum(ctx, buffer, "GL_DEPTH_STENCIL");
    else if (gl_check_index(ctx, index, 1, "draw buffer"))
        clear_buffers(ctx, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, 0, clear);
}
