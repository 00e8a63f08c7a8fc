/* GL's internal formats, and the pixel formats that store them. */
#pragma once

#include "format/format.h"
#include "gl/types.h"

typedef enum gl_format_flag {
    /* It leaves the sizes of its channels to Eka. */
    INTERNAL_UNSIZED = BIT(0),
    /* ES can render to it. Desktop GL renders to whatever the driver can. */
    INTERNAL_ES_RENDERABLE = BIT(1),
    /* It asks for any compression, and gets none. */
    INTERNAL_GENERIC_COMPRESSED = BIT(2),
    INTERNAL_BUFFER_TEXTURE = BIT(3),
    /* It is in a view class with the others that are stored in as many bits (GL 4.6, table 8.22). */
    INTERNAL_VIEWABLE = BIT(4),
    /* Desktop GL lists it among the compressed formats that suit any picture (GL 4.6, 8.5.3). ES lists them all. */
    INTERNAL_GENERAL_PURPOSE = BIT(5),
    /* Its blocks can be the slices of a 3D texture. */
    INTERNAL_COMPRESSED_3D = BIT(6),
    /* ES tells it from the format of more bits that it is stored as. */
    INTERNAL_WIDENED = BIT(7),
} gl_format_flag;

/* gl.xml lacks it. */
#define GL_COMPRESSED_LUMINANCE_ALPHA_3DC_ATI 0x8837

typedef struct gl_internal_format {
    uint16_t name;
    /* Such as GL_RGB or GL_DEPTH_STENCIL. Integer formats have the same bases as others. */
    uint16_t base;
    /* A pixel_format with just the base's channels. Luminance and intensity are red. */
    uint16_t format;
    uint16_t flags;
} gl_internal_format;

extern const gl_internal_format gl_internal_formats[];
extern const size_t gl_internal_format_count;

/* NULL if the context has no such format. */
const gl_internal_format *gl_internal_format_find(const gl_context *ctx, GLenum name);

/* The same, whether or not any context has it. */
const gl_internal_format *gl_internal_format_named(GLenum name);

/* The sized format that is most like a pixel format, whatever the order of its channels. */
const gl_internal_format *gl_internal_format_like(pixel_format format);

static inline bool gl_format_is_compressed(const gl_internal_format *format)
{
    return format_describe(format->format)->layout == FORMAT_LAYOUT_COMPRESSED;
}

/* What the driver holds: a compressed format is decoded for it. */
static inline pixel_format gl_format_storage(const gl_internal_format *format)
{
    return gl_format_is_compressed(format) ? format_describe(format->format)->decoded : (pixel_format)format->format;
}

static inline bool gl_base_is_color(GLenum base)
{
    return base != GL_DEPTH_COMPONENT && base != GL_DEPTH_STENCIL && base != GL_STENCIL_INDEX;
}

/* Alpha, luminance and intensity, which the core profile lacks. */
static inline bool gl_base_is_legacy(GLenum base)
{
    return base == GL_ALPHA || base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA || base == GL_INTENSITY;
}

/* How a shader sees a stored texel (GL 4.6, table 15.1). No swizzle is a constant. */
const uint8_t *gl_base_swizzles(GLenum base);

/* Whether one may be a view of the other. */
bool gl_formats_share_class(const gl_internal_format *a, const gl_internal_format *b);

/* Whether GL's rules let it be attached to a framebuffer. The driver may still refuse. */
bool gl_format_is_renderable(const gl_context *ctx, const gl_internal_format *format);

/* The pipe_usage of an attachment of this format. */
uint32_t gl_format_target_usage(pixel_format format);

/* The fewest samples above 1 that the driver has for a format and that are at least `wanted`; or 0. */
unsigned gl_format_choose_samples(const gl_context *ctx, pixel_format format, unsigned wanted);

typedef enum gl_component {
    COMPONENT_RED,
    COMPONENT_GREEN,
    COMPONENT_BLUE,
    COMPONENT_ALPHA,
    COMPONENT_LUMINANCE,
    COMPONENT_INTENSITY,
    COMPONENT_DEPTH,
    COMPONENT_STENCIL,
} gl_component;

/* These give 0 and GL_NONE for a component that is absent. A type is such as GL_UNSIGNED_NORMALIZED. */
unsigned gl_component_bits(pixel_format format, GLenum base, gl_component component);
GLenum gl_component_type(pixel_format format, GLenum base, gl_component component);

/* Adds GL_COMPRESSED_TEXTURE_FORMATS to `value`, unless that is NULL, and returns how many there are. */
struct gl_value;
unsigned gl_list_compressed_formats(const gl_context *ctx, struct gl_value *value);
