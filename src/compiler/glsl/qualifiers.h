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
    QUALIFIER_CENTROID,
    QUALIFIER_SMOOTH,
    QUALIFIER_FLAT,
    QUALIFIER_NOPERSPECTIVE,
    QUALIFIER_INVARIANT,
    QUALIFIER_LOWP,
    QUALIFIER_MEDIUMP,
    QUALIFIER_HIGHP,
    QUALIFIER_LAYOUT,
    QUALIFIER_COUNT,
} glsl_qualifier;

enum {
    DIRECTION_QUALIFIERS = BIT(QUALIFIER_IN) | BIT(QUALIFIER_OUT) | BIT(QUALIFIER_INOUT),
    STORAGE_QUALIFIERS =
        DIRECTION_QUALIFIERS | BIT(QUALIFIER_ATTRIBUTE) | BIT(QUALIFIER_VARYING) | BIT(QUALIFIER_UNIFORM),
    INTERPOLATION_QUALIFIERS = BIT(QUALIFIER_SMOOTH) | BIT(QUALIFIER_FLAT) | BIT(QUALIFIER_NOPERSPECTIVE),
    PRECISION_QUALIFIERS = BIT(QUALIFIER_LOWP) | BIT(QUALIFIER_MEDIUMP) | BIT(QUALIFIER_HIGHP),
    /* What only a variable that passes between stages can have. */
    VARYING_QUALIFIERS = INTERPOLATION_QUALIFIERS | BIT(QUALIFIER_CENTROID),
};

/* Names that exclude each other, such as std140 and packed, are values of one of these. */
typedef enum glsl_layout {
    LAYOUT_LOCATION,
    LAYOUT_INDEX,
    LAYOUT_BINDING,
    LAYOUT_PACKING,
    LAYOUT_ROW_MAJOR,
    LAYOUT_ORIGIN_UPPER_LEFT,
    LAYOUT_PIXEL_CENTER_INTEGER,
    LAYOUT_DEPTH,
    LAYOUT_NONCOHERENT,
    /* Its values are bits, which add up. */
    LAYOUT_BLEND_SUPPORT,
    LAYOUT_PRIMITIVE,
    LAYOUT_MAX_VERTICES,
    LAYOUT_COUNT,
} glsl_layout;

typedef struct glsl_qualifiers {
    source_position position;
    /* A bit for each glsl_qualifier, and for each glsl_layout. */
    uint32_t mask;
    uint32_t layout_mask;
    shader_precision precision;
    interpolation_mode interpolation;
    int32_t layouts[LAYOUT_COUNT];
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
    return glsl_is_qualified(qualifiers, QUALIFIER_CENTROID) ? INTERPOLATE_AT_CENTROID : INTERPOLATE_AT_CENTER;
}

/* There may be none. */
void glsl_parse_qualifiers(glsl_compiler *c, glsl_qualifiers *qualifiers);

/* Fails if there are any but these. `subject` says what was declared, as in "a parameter". */
void glsl_limit_qualifiers(glsl_compiler *c, const glsl_qualifiers *qualifiers, uint32_t allowed,
                           uint32_t allowed_layouts, const char *subject);
