/* Small facts about the plain state, for its setters, its queries and the state tracker. */
#pragma once

#include "gl/context.h"
#include "gl/state/lookup.h"

/* Stores a value, and marks its groups dirty only if that changed it. Programs set most state to what it was. */
#define gl_update(ctx, place, value, groups)                                                                           \
    do {                                                                                                               \
        __typeof__(place) updated = (value);                                                                           \
        if ((place) != updated) {                                                                                      \
            (place) = updated;                                                                                         \
            (ctx)->dirty |= (groups);                                                                                  \
        }                                                                                                              \
    } while (0)

/* Twice the largest viewport, each way (GL 4.6, 13.8.1). */
#define MIN_VIEWPORT_ORIGIN (-32768.0f)
#define MAX_VIEWPORT_ORIGIN 32767.0f

static inline unsigned gl_viewport_count(const gl_context *ctx)
{
    return gl_knows_enum(ctx, GL_MAX_VIEWPORTS) ? ctx->caps->max_viewports : 1;
}

static inline bool gl_has_indexed_blend_functions(const gl_context *ctx)
{
    return !ctx->lacks_command[COMMAND_glBlendFunci];
}

/* With red as bit 0. */
static inline uint8_t gl_write_mask_bits(const gl_target_blend *target)
{
    const bool *mask = target->write_mask;
    return mask[0] | mask[1] << 1 | mask[2] << 2 | mask[3] << 3;
}

/* Every stencil buffer has eight bits. */
static inline uint8_t gl_stencil_reference(const gl_stencil_face *face)
{
    return CLAMP(face->reference, 0, UINT8_MAX);
}

/* The state that tests a face. */
static inline const gl_stencil_face *gl_stencil_face_in_use(const gl_stencil_state *stencil, pipe_face face)
{
    return &stencil->faces[face == PIPE_FACE_BACK && stencil->two_side ? STENCIL_TWO_SIDE_BACK : face];
}

/* The state that queries of the front face read. */
static inline const gl_stencil_face *gl_active_stencil_face(const gl_stencil_state *stencil)
{
    return &stencil->faces[stencil->sets_two_side_back ? STENCIL_TWO_SIDE_BACK : PIPE_FACE_FRONT];
}

/* A bit for each face that glStencilFunc, glStencilOp and glStencilMask set. */
static inline unsigned gl_active_stencil_faces(const gl_context *ctx)
{
    return ctx->stencil.sets_two_side_back ? BIT(STENCIL_TWO_SIDE_BACK) : low_bits(PIPE_FACE_COUNT);
}

/* These take a bit for each face, or 0 after an error about the faces. */
void gl_set_stencil_function(gl_context *ctx, unsigned faces, GLenum function, GLint reference, GLuint mask);
void gl_set_stencil_operations(gl_context *ctx, unsigned faces, GLenum fail, GLenum depth_fail, GLenum pass);
void gl_set_stencil_write_mask(gl_context *ctx, unsigned faces, GLuint mask);

/* A bit for each pipe_face that GL_FRONT, GL_BACK or GL_FRONT_AND_BACK names; else 0. */
static inline unsigned gl_face_mask(GLenum face)
{
    return (face == GL_FRONT || face == GL_FRONT_AND_BACK ? BIT(PIPE_FACE_FRONT) : 0) |
           (face == GL_BACK || face == GL_FRONT_AND_BACK ? BIT(PIPE_FACE_BACK) : 0);
}

/* The same, but 0 comes with GL_INVALID_ENUM. */
unsigned gl_check_faces(gl_context *ctx, GLenum face);

/* These give -1 for an enum that has no such meaning. */
int gl_blend_factor_to_pipe(GLenum factor);
int gl_blend_equation_to_pipe(GLenum equation);
int gl_stencil_op_to_pipe(GLenum operation);

/* Stores a blend or clear colour, clamped unless the context has floating-point colour buffers. */
void gl_store_color(const gl_context *ctx, float destination[4], const float color[4]);
/* Reads one for a query, clamped if fragment colours are. */
void gl_value_add_color(gl_context *ctx, gl_value *value, const float color[4]);

GLbitfield gl_context_flags(const gl_context *ctx);
