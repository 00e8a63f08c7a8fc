/*
 * All the GL state that decides what code a stage runs. Keys are hashed and compared as bytes, so they have no implicit
 * padding, and state that does not matter to a draw is left zero.
 */
#pragma once

#include "gl/legacy/state.h"

typedef enum st_texgen_mode {
    TEXGEN_OFF,
    TEXGEN_OBJECT_LINEAR,
    TEXGEN_EYE_LINEAR,
    TEXGEN_SPHERE_MAP,
    TEXGEN_REFLECTION_MAP,
    TEXGEN_NORMAL_MAP,
} st_texgen_mode;

typedef enum st_fog_source {
    FOG_SOURCE_NONE,
    FOG_SOURCE_ATTRIBUTE,
    FOG_SOURCE_EYE_PLANE,
    FOG_SOURCE_EYE_PLANE_ABSOLUTE,
    FOG_SOURCE_EYE_RADIAL,
} st_fog_source;

typedef struct st_lighting_key {
    /* By MATERIAL_INDEX: those that follow the colour, and those that each vertex has of its own. */
    uint16_t tracked_materials;
    uint16_t vertex_materials;
    /* A bit for each light. */
    uint8_t lights;
    uint8_t positional;
    uint8_t spot;
    uint8_t attenuated;
    uint8_t specular;
    bool enabled;
    bool two_side;
    bool local_viewer;
    bool separate_specular;
    uint8_t reserved;
} st_lighting_key;

typedef struct st_fixed_vertex_key {
    st_lighting_key lighting;
    /* What later stages read: a bit for each of the two colours, and for each unit. */
    uint8_t colors;
    uint8_t texcoords;
    uint8_t transformed_texcoords;
    uint8_t fog_source; /* st_fog_source */
    bool normalize;
    bool rescale_normal;
    bool clip_vertex;
    bool point_size_attenuated;
    bool point_size_from_array;
    uint8_t reserved;
    uint8_t texgen[GL_LEGACY_TEXTURE_UNITS][4]; /* st_texgen_mode */
} st_fixed_vertex_key;

typedef enum st_combine_function {
    COMBINE_REPLACE,
    COMBINE_MODULATE,
    COMBINE_ADD,
    COMBINE_ADD_SIGNED,
    COMBINE_INTERPOLATE,
    COMBINE_SUBTRACT,
    COMBINE_DOT3,
    /* Of the colour half, and replaces the alpha half too. */
    COMBINE_DOT3_RGBA,
    COMBINE_MODULATE_ADD,
    COMBINE_MODULATE_SIGNED_ADD,
    COMBINE_MODULATE_SUBTRACT,
    COMBINE_ADD_PRODUCTS,
    COMBINE_ADD_PRODUCTS_SIGNED,
    COMBINE_FUNCTION_COUNT,
} st_combine_function;

/* An argument of a combiner is a source, and flags for its operand. */
typedef enum st_combine_argument {
    COMBINE_ZERO,
    COMBINE_PREVIOUS,
    COMBINE_PRIMARY,
    COMBINE_CONSTANT,
    COMBINE_TEXTURE0,
    COMBINE_SOURCE_MASK = 0x0f,
    COMBINE_ALPHA_OF = BIT(4),
    COMBINE_ONE_MINUS = BIT(5),
} st_combine_argument;

typedef struct st_combiner_key {
    uint8_t function; /* st_combine_function */
    /* The result is scaled by two to this power. */
    uint8_t shift;
    uint8_t arguments[GL_LEGACY_COMBINER_ARGUMENTS];
} st_combiner_key;

/* Every texture function is given as the combiners that equal it. */
typedef struct st_texture_unit_key {
    st_combiner_key color;
    st_combiner_key alpha;
    uint8_t dim; /* sampler_dim */
    bool is_shadow;
} st_texture_unit_key;

typedef struct st_fixed_fragment_key {
    /* A bit for each unit that has a complete, enabled texture, and for those whose q may not be 1. */
    uint8_t units;
    uint8_t projective_units;
    bool color_sum;
    bool clamps_colors;
    /* Of the ATI fragment shader that replaces the environments; else zero. */
    uint8_t shader_hash[8];
    st_texture_unit_key unit[GL_LEGACY_TEXTURE_UNITS];
} st_fixed_fragment_key;

typedef enum st_fog_mode {
    FOG_OFF,
    FOG_LINEAR,
    FOG_EXP,
    FOG_EXP2,
} st_fog_mode;

typedef enum st_smoothing {
    SMOOTH_NOTHING,
    SMOOTH_POINTS,
    SMOOTH_LINES,
} st_smoothing;

typedef enum st_variant_purpose {
    VARIANT_DRAWS,
    /* See capture.h for these two. */
    VARIANT_CAPTURES,
    VARIANT_IS_EVALUATED,
} st_variant_purpose;

/* What is added to a shader, be it a program's or a generated one. */
typedef struct st_variant_key {
    /* For the last stage before the rasteriser. */
    uint8_t purpose; /* st_variant_purpose */
    uint8_t clip_planes;
    bool passes_edge_flag;

    /* For that stage, and for the fragment stage. */
    bool clamps_colors;

    /* For the fragment stage. A bit for each of the two colours, and for each unit. */
    uint8_t two_sided_colors;
    uint8_t replaced_texcoords;
    bool flat_colors;
    uint8_t fog_mode; /* st_fog_mode */
    bool fog_coordinate_is_signed;
    uint8_t smoothing; /* st_smoothing */
    bool polygon_stipple;
    bool alpha_test;
    uint8_t alpha_compare; /* pipe_compare */
    /* Both sides are rounded as for an 8-bit buffer (GL 2.1, 4.1.4). */
    bool alpha_is_fixed_point;
    /* For glDrawPixels: what comes from its image, and through which sampler. */
    uint8_t pixel_source; /* st_pixel_source */
    uint8_t pixel_sampler;
} st_variant_key;

typedef struct st_shader_key {
    st_variant_key variant;
    /* Zero for a program's shader. */
    union {
        st_fixed_vertex_key vertex;
        st_fixed_fragment_key fragment;
    };
} st_shader_key;

/* The bits of st_variant_key's and st_fixed_vertex_key's colour masks. */
#define ST_PRIMARY_COLOR BIT(0)
#define ST_SECONDARY_COLOR BIT(1)
