/* The qualifiers that a declaration was written with (GLSL 4.60, 4.3 to 4.11). */
#pragma once

#include "compiler/glsl/tree.h"

typedef enum glsl_qualifier {
    QUALIFIER_CONST,
    QUALIFIER_ATTRIBUTE,
    QUALIFIER_VARYING,
    QUALIFIER_UNIFORM,
    QUALIFIER_IN,
    QUALIFIER_OUT,
    QUALIFIER_INOUT,
    QUALIFIER_BUFFER,
    QUALIFIER_SHARED,
    QUALIFIER_CENTROID,
    QUALIFIER_SAMPLE,
    QUALIFIER_PATCH,
    QUALIFIER_SMOOTH,
    QUALIFIER_FLAT,
    QUALIFIER_NOPERSPECTIVE,
    QUALIFIER_INVARIANT,
    QUALIFIER_PRECISE,
    QUALIFIER_LOWP,
    QUALIFIER_MEDIUMP,
    QUALIFIER_HIGHP,
    QUALIFIER_COHERENT,
    QUALIFIER_VOLATILE,
    QUALIFIER_RESTRICT,
    QUALIFIER_READONLY,
    QUALIFIER_WRITEONLY,
    QUALIFIER_SUBROUTINE,
    QUALIFIER_LAYOUT,
    QUALIFIER_COUNT,
} glsl_qualifier;

enum {
    DIRECTION_QUALIFIERS = BIT(QUALIFIER_IN) | BIT(QUALIFIER_OUT) | BIT(QUALIFIER_INOUT),
    STORAGE_QUALIFIERS = DIRECTION_QUALIFIERS | BIT(QUALIFIER_ATTRIBUTE) | BIT(QUALIFIER_VARYING) |
                         BIT(QUALIFIER_UNIFORM) | BIT(QUALIFIER_BUFFER) | BIT(QUALIFIER_SHARED),
    AUXILIARY_QUALIFIERS = BIT(QUALIFIER_CENTROID) | BIT(QUALIFIER_SAMPLE) | BIT(QUALIFIER_PATCH),
    INTERPOLATION_QUALIFIERS = BIT(QUALIFIER_SMOOTH) | BIT(QUALIFIER_FLAT) | BIT(QUALIFIER_NOPERSPECTIVE),
    PRECISION_QUALIFIERS = BIT(QUALIFIER_LOWP) | BIT(QUALIFIER_MEDIUMP) | BIT(QUALIFIER_HIGHP),
    /* What only a variable that passes between stages can have. */
    VARYING_QUALIFIERS = INTERPOLATION_QUALIFIERS | AUXILIARY_QUALIFIERS,
    MEMORY_QUALIFIERS = BIT(QUALIFIER_COHERENT) | BIT(QUALIFIER_VOLATILE) | BIT(QUALIFIER_RESTRICT) |
                        BIT(QUALIFIER_READONLY) | BIT(QUALIFIER_WRITEONLY),
    /* What says how a value is computed, which almost any declaration can. */
    ARITHMETIC_QUALIFIERS = PRECISION_QUALIFIERS | BIT(QUALIFIER_PRECISE),
};

/* Names that exclude each other, such as std140 and packed, are values of one of these. */
typedef enum glsl_layout {
    LAYOUT_LOCATION,
    LAYOUT_COMPONENT,
    LAYOUT_INDEX,
    LAYOUT_BINDING,
    LAYOUT_OFFSET,
    LAYOUT_ALIGN,
    LAYOUT_FORMAT,
    LAYOUT_PACKING,
    LAYOUT_ROW_MAJOR,
    LAYOUT_ORIGIN_UPPER_LEFT,
    LAYOUT_PIXEL_CENTER_INTEGER,
    LAYOUT_DEPTH,
    LAYOUT_NONCOHERENT,
    /* Its values are bits, which add up. */
    LAYOUT_BLEND_SUPPORT,
    /* So are these. */
    LAYOUT_HANDLES,
    LAYOUT_PRIMITIVE,
    LAYOUT_MAX_VERTICES,
    LAYOUT_INVOCATIONS,
    LAYOUT_STREAM,
    LAYOUT_XFB_BUFFER,
    LAYOUT_XFB_OFFSET,
    LAYOUT_XFB_STRIDE,
    LAYOUT_VERTICES,
    LAYOUT_DOMAIN,
    LAYOUT_SPACING,
    LAYOUT_CLOCKWISE,
    LAYOUT_POINT_MODE,
    LAYOUT_EARLY_FRAGMENT_TESTS,
    LAYOUT_POST_DEPTH_COVERAGE,
    LAYOUT_LOCAL_SIZE_X,
    LAYOUT_LOCAL_SIZE_Y,
    LAYOUT_LOCAL_SIZE_Z,
    LAYOUT_COUNT,
} glsl_layout;

_Static_assert(QUALIFIER_COUNT <= 32 && LAYOUT_COUNT <= 32, "each needs a bit of a mask");

/* Each pair is in the order of nir_stage_layout's `bindless_defaults`. */
enum {
    HANDLES_BINDLESS_SAMPLER = BIT(0),
    HANDLES_BINDLESS_IMAGE = BIT(1),
    HANDLES_BINDLESS = HANDLES_BINDLESS_SAMPLER | HANDLES_BINDLESS_IMAGE,
    HANDLES_BOUND_SHIFT = 2,
    HANDLES_BOUND_SAMPLER = HANDLES_BINDLESS_SAMPLER << HANDLES_BOUND_SHIFT,
    HANDLES_BOUND_IMAGE = HANDLES_BINDLESS_IMAGE << HANDLES_BOUND_SHIFT,
};

/* What sends an output to a stream or a buffer. */
#define GLSL_CAPTURE_LAYOUTS                                                                                           \
    (BIT(LAYOUT_STREAM) | BIT(LAYOUT_XFB_BUFFER) | BIT(LAYOUT_XFB_OFFSET) | BIT(LAYOUT_XFB_STRIDE))

typedef struct glsl_qualifiers {
    source_position position;
    /* A bit for each glsl_qualifier, and for each glsl_layout. */
    uint32_t mask;
    uint32_t layout_mask;
    shader_precision precision;
    interpolation_mode interpolation;
    /* A mask of memory_access. */
    uint8_t access;
    int32_t layouts[LAYOUT_COUNT];
    /* Those in the parentheses after `subroutine'. */
    ARRAY_OF(glsl_function *) subroutine_types;
} glsl_qualifiers;

static inline bool glsl_is_qualified(const glsl_qualifiers *qualifiers, glsl_qualifier qualifier)
{
    return qualifiers->mask & BIT(qualifier);
}

static inline bool glsl_has_layout(const glsl_qualifiers *qualifiers, glsl_layout layout)
{
    return qualifiers->layout_mask & BIT(layout);
}

static inline int32_t glsl_layout_or(const glsl_qualifiers *qualifiers, glsl_layout layout, int32_t fallback)
{
    return glsl_has_layout(qualifiers, layout) ? qualifiers->layouts[layout] : fallback;
}

static inline interpolation_point glsl_interpolation_point(const glsl_qualifiers *qualifiers)
{
    if (glsl_is_qualified(qualifiers, QUALIFIER_SAMPLE))
        return INTERPOLATE_AT_SAMPLE;
    return glsl_is_qualified(qualifiers, QUALIFIER_CENTROID) ? INTERPOLATE_AT_CENTROID : INTERPOLATE_AT_CENTER;
}

/* There may be none. */
void glsl_parse_qualifiers(glsl_compiler *c, glsl_qualifiers *qualifiers);

/* Fails if there are any but these. `subject` says what was declared, as in "a parameter". */
void glsl_limit_qualifiers(glsl_compiler *c, const glsl_qualifiers *qualifiers, uint32_t allowed,
                           uint32_t allowed_layouts, const char *subject);

/* From the "(" after `layout'. */
void glsl_parse_layouts(glsl_compiler *c, glsl_qualifiers *qualifiers);
/* How the source spells a layout that is among the qualifiers. */
const char *glsl_layout_name(const glsl_qualifiers *qualifiers, glsl_layout layout);
