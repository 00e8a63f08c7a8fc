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
    return gl_has(ctx, ARB_viewport_array) ? ctx->caps->max_viewports : 1;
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
