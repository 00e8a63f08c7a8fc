/* The pairs of a format and a type that describe pixels in the program's memory (GL 4.6, 8.4.4). */
#pragma once

#include "format/format.h"
#include "gl/texture/internal_format.h"

typedef enum gl_pixel_kind {
    PIXELS_COLOR,
    PIXELS_INTEGER,
    PIXELS_COLOR_INDEX,
    PIXELS_DEPTH,
    PIXELS_STENCIL,
    PIXELS_DEPTH_STENCIL,
} gl_pixel_kind;

typedef struct gl_client_format {
    gl_pixel_kind kind;
    /* Its red, green, blue and alpha are the components in the order that the format lists them. None for GL_BITMAP. */
    pixel_format memory;
    /* One that describes the pixels with no swizzle, or FORMAT_NONE. */
    pixel_format direct;
    /* What red, green, blue and alpha get of `memory`; and the reverse. */
    uint8_t to_rgba[4];
    uint8_t from_rgba[4];
    /* The unit of byte swapping and of a buffer offset. */
    uint8_t element_bytes;
    bool is_luminance;
} gl_client_format;

/* Returns GL_NO_ERROR, or the error for a pair that the context lacks. */
GLenum gl_client_format_find(const gl_context *ctx, GLenum format, GLenum type, gl_client_format *found);

/* The same, but it raises the error. */
bool gl_check_client_format(gl_context *ctx, GLenum format, GLenum type, gl_client_format *found);

typedef struct gl_pixel_pair {
    GLenum format;
    GLenum type;
} gl_pixel_pair;

/* The pair of the core profile that holds an internal format's values with the least conversion. */
gl_pixel_pair gl_natural_pixel_pair(const gl_internal_format *format);

/* Pixels that are laid out as a plain pixel format. */
gl_client_format gl_client_format_of(pixel_format format);

/*
 * ES allows few combinations, and lets the type size an unsized internal format (ES 3.0, tables 3.2 and 3.3).
 * Returns the format that stores such an image, or NULL if the combination is not allowed.
 */
const gl_internal_format *gl_es_effective_format(GLenum internal_format, GLenum format, GLenum type);
