/*
 * Current values, and glBegin and glEnd. Vertices gather in the context's batch, over any number of primitives, until
 * some other command calls gl_legacy_interrupt(). A value joins the batch's vertices when it first changes among them.
 */
#pragma once

#include "gl/context.h"

/* The bits of ctx->detours. */
typedef enum gl_detour {
    DETOUR_RECORDING = BIT(0),
    DETOUR_IN_PRIMITIVE = BIT(1),
    DETOUR_BATCHED = BIT(2),
} gl_detour;

void gl_set_detours(gl_context *ctx, unsigned detours);

/* What the inline functions below do when the quick way is shut. Materials always come here. */
void gl_set_watched_value(gl_context *ctx, unsigned value, gl_vec4 components);
void gl_emit_vertex_slowly(gl_context *ctx, gl_vec4 position);

void gl_set_texture_coordinate_error(gl_context *ctx);
void gl_set_attribute_slowly(gl_context *ctx, GLuint index, gl_vec4 components);
/* For glVertexAttribL3d and its kin. */
void gl_set_double_attribute(gl_context *ctx, GLuint index, unsigned size, const double *components);
/* For glVertexAttribs3hvNV and its kin. */
void gl_set_half_attributes(gl_context *ctx, GLuint first, GLsizei count, unsigned size, const uint16_t *halves);

/* For glVertexP3ui and its kin. `slot` may be ATTRIBUTE_POSITION, or past the last one for a bad index. */
void gl_set_packed(gl_context *ctx, uint64_t slot, unsigned size, GLenum type, bool normalized, GLuint packed);
void gl_set_packed_texture_coordinate(gl_context *ctx, GLenum unit, unsigned size, GLenum type, GLuint packed);

void gl_draw_rectangle(gl_context *ctx, float x1, float y1, float x2, float y2);

/* Takes four floats, or four integers whose bits are kept. */
static ALWAYS_INLINE gl_vec4 gl_vec4_load(const void *components)
{
    gl_vec4 vector;
    memcpy(&vector, components, sizeof(vector));
    return vector;
}

/* Built from scalars in registers, this spares a load that would stall behind their stores. */
static ALWAYS_INLINE gl_vec4 gl_vec4_of(const float components[4])
{
    return (gl_vec4){components[0], components[1], components[2], components[3]};
}

static ALWAYS_INLINE void gl_set_current(gl_context *ctx, unsigned slot, gl_vec4 components)
{
    if (UNLIKELY(ctx->legacy.immediate.watched_values & BIT64(slot))) {
        gl_set_watched_value(ctx, slot, components);
        return;
    }
    memcpy(&ctx->legacy.current[slot], &components, sizeof(components));
    ctx->dirty |= DIRTY_CURRENT_ATTRIBUTES;
}

static ALWAYS_INLINE void gl_emit_vertex(gl_context *ctx, gl_vec4 position)
{
    gl_immediate_state *immediate = &ctx->legacy.immediate;
    if (LIKELY((uintptr_t)immediate->batch.end < (uintptr_t)immediate->vertex_limit))
        batch_append(&immediate->batch, position, ctx->legacy.current);
    else
        gl_emit_vertex_slowly(ctx, position);
}

static ALWAYS_INLINE void gl_set_texture_coordinate(gl_context *ctx, GLenum unit, gl_vec4 components)
{
    if (LIKELY(unit - GL_TEXTURE0 < GL_LEGACY_TEXTURE_UNITS))
        gl_set_current(ctx, ATTRIBUTE_TEXCOORD0 + unit - GL_TEXTURE0, components);
    else
        gl_set_texture_coordinate_error(ctx);
}

static ALWAYS_INLINE void gl_set_attribute(gl_context *ctx, GLuint index, gl_vec4 components)
{
    if (LIKELY(index > 0 && index < MAX_VERTEX_ATTRIBUTES))
        gl_set_current(ctx, ATTRIBUTE_GENERIC0 + index, components);
    else
        gl_set_attribute_slowly(ctx, index, components);
}

/* Sets any attribute_slot. The position makes a vertex, and between glBegin and glEnd so does generic attribute 0. */
static inline void gl_set_slot(gl_context *ctx, unsigned slot, gl_vec4 components)
{
    if (slot == ATTRIBUTE_POSITION)
        gl_emit_vertex(ctx, components);
    else if (slot == ATTRIBUTE_GENERIC0)
        gl_set_attribute_slowly(ctx, 0, components);
    else
        gl_set_current(ctx, slot, components);
}
