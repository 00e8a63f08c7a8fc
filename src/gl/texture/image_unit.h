/* Image units, through which shaders load and store texels (GL 4.6, 8.26). */
#pragma once

#include "gl/texture/texture.h"

/* Table 8.27. */
typedef struct gl_image_unit_format {
    uint16_t name;
    /* Such as GL_IMAGE_CLASS_4_X_8. */
    uint16_t class;
    /* ES has it without NV_image_formats. */
    bool is_in_es;
} gl_image_unit_format;

/* NULL if the context's image units cannot have that format. */
const gl_image_unit_format *gl_image_unit_format_find(const gl_context *ctx, GLenum name);

/* Raises GL_INVALID_ENUM unless it is GL_READ_ONLY, GL_WRITE_ONLY or GL_READ_WRITE. */
bool gl_check_image_access(gl_context *ctx, GLenum access);

void gl_image_units_init(gl_context *ctx);

/* Returns the units that have this texture to their initial state; all of them if it is NULL. */
void gl_image_units_unbind(gl_context *ctx, const gl_texture *texture);

/* Whether shaders can reach the unit's image. If not, loads give zeros and stores do nothing. */
bool gl_image_unit_is_valid(const gl_context *ctx, const gl_image_unit *unit);

/* Of a unit with a texture: whether it shows one of several layers, and which that is. */
static inline bool gl_image_unit_selects_layer(const gl_image_unit *unit)
{
    return !unit->is_layered && gl_target_has_layers(unit->texture->target);
}

static inline uint32_t gl_image_unit_first_layer(const gl_image_unit *unit)
{
    return gl_image_unit_selects_layer(unit) ? unit->layer : 0;
}
