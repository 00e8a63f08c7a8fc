/* Lights and materials (GL 2.1, 2.14). */
#pragma once

#include "gl/context.h"
#include "gl/legacy/parameter.h"

/* The cutoff of a light that is no spotlight. */
#define UNIFORM_LIGHT_CUTOFF 180.0f

void gl_lighting_init(gl_context *ctx);

void gl_set_light(gl_context *ctx, GLenum light, GLenum name, gl_arguments arguments);
void gl_get_light(gl_context *ctx, GLenum light, GLenum name, GLenum type, void *destination);
void gl_set_light_model(gl_context *ctx, GLenum name, gl_arguments arguments);
void gl_set_material(gl_context *ctx, GLenum face, GLenum name, gl_arguments arguments);
void gl_get_material(gl_context *ctx, GLenum face, GLenum name, GLenum type, void *destination);

/* The materials that follow the current colour, by MATERIAL_INDEX. */
uint32_t gl_tracked_materials(const gl_context *ctx);
/* glColor does not write to those. This does, and is called before they may stop following it. */
void gl_latch_tracked_materials(gl_context *ctx);

static inline const float *gl_material_value(const gl_context *ctx, unsigned index)
{
    bool is_tracked = gl_tracked_materials(ctx) & BIT(index);
    return ctx->legacy.current[is_tracked ? ATTRIBUTE_COLOR0 : CURRENT_MATERIAL0 + index].f;
}

/* What glEnable and glDisable change for GL_COLOR_MATERIAL. */
static inline bool *gl_color_material_switch(gl_context *ctx)
{
    gl_latch_tracked_materials(ctx);
    return &ctx->legacy.lighting.color_material;
}
