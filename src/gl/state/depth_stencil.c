/* The depth and stencil tests (GL 4.6, 17.3.3 and 17.3.4). */
#include "gl/state/commands.h"
#include "gl/state/setters.h"

static bool check_function(gl_context *ctx, GLenum function)
{
    if (!gl_is_compare_function(function))
        gl_error_enum(ctx, function, "a comparison");
    return gl_is_compare_function(function);
}

void gl_depth_func(gl_context *ctx, GLenum function)
{
    if (check_function(ctx, function))
        gl_update(ctx, ctx->depth.function, function, DIRTY_DEPTH_STENCIL);
}

void gl_depth_mask(gl_context *ctx, GLboolean write)
{
    gl_update(ctx, ctx->depth.write, write, DIRTY_DEPTH_STENCIL);
}

void gl_set_stencil_function(gl_context *ctx, unsigned faces, GLenum function, GLint reference, GLuint mask)
{
    if (!faces || !check_function(ctx, function))
        return;
    bits_foreach (i, faces) {
        gl_update(ctx, ctx->stencil.faces[i].function, function, DIRTY_DEPTH_STENCIL);
        gl_update(ctx, ctx->stencil.faces[i].value_mask, mask, DIRTY_DEPTH_STENCIL);
        gl_update(ctx, ctx->stencil.faces[i].reference, reference, DIRTY_DYNAMIC);
    }
}

void gl_stencil_func_separate_ati(gl_context *ctx, GLenum front, GLenum back, GLint reference, GLuint mask)
{
    if (!check_function(ctx, front) || !check_function(ctx, back))
        return;
    gl_set_stencil_function(ctx, BIT(PIPE_FACE_FRONT), front, reference, mask);
    gl_set_stencil_function(ctx, BIT(PIPE_FACE_BACK), back, reference, mask);
}

int gl_stencil_op_to_pipe(GLenum operation)
{
    static const GLenum operations[] = {
        [PIPE_STENCIL_KEEP] = GL_KEEP,
        [PIPE_STENCIL_ZERO] = GL_ZERO,
        [PIPE_STENCIL_REPLACE] = GL_REPLACE,
        [PIPE_STENCIL_INCREMENT] = GL_INCR,
        [PIPE_STENCIL_DECREMENT] = GL_DECR,
        [PIPE_STENCIL_INVERT] = GL_INVERT,
        [PIPE_STENCIL_INCREMENT_WRAP] = GL_INCR_WRAP,
        [PIPE_STENCIL_DECREMENT_WRAP] = GL_DECR_WRAP,
    };
    for (int i = 0; i < (int)ARRAY_SIZE(operations); i++) {
        if (operations[i] == operation)
            return i;
    }
    return -1;
}

static bool check_operation(gl_context *ctx, GLenum operation)
{
    bool is_valid = gl_stencil_op_to_pipe(operation) >= 0 && gl_knows_enum(ctx, operation);
    if (!is_valid)
        gl_error_enum(ctx, operation, "a stencil operation");
    return is_valid;
}

void gl_set_stencil_operations(gl_context *ctx, unsigned faces, GLenum fail, GLenum depth_fail, GLenum pass)
{
    if (!faces || !check_operation(ctx, fail) || !check_operation(ctx, depth_fail) || !check_operation(ctx, pass))
        return;
    bits_foreach (i, faces) {
        gl_update(ctx, ctx->stencil.faces[i].fail, fail, DIRTY_DEPTH_STENCIL);
        gl_update(ctx, ctx->stencil.faces[i].depth_fail, depth_fail, DIRTY_DEPTH_STENCIL);
        gl_update(ctx, ctx->stencil.faces[i].pass, pass, DIRTY_DEPTH_STENCIL);
    }
}

void gl_set_stencil_write_mask(gl_context *ctx, unsigned faces, GLuint mask)
{
    bits_foreach (i, faces)
        gl_update(ctx, ctx->stencil.faces[i].write_mask, mask, DIRTY_DEPTH_STENCIL);
}

void gl_active_stencil_face_ext(gl_context *ctx, GLenum face)
{
    if (face != GL_FRONT && face != GL_BACK)
        gl_error_enum(ctx, face, "GL_FRONT or GL_BACK");
    else
        ctx->stencil.sets_two_side_back = face == GL_BACK;
}
