/*
 * The state that a pipe context takes. Descriptions are hashed and compared as bytes, so they have no implicit padding.
 *
 * Row 0 of a resource is window y = 0. No layer flips an image until it is shown.
 */
#pragma once

#include "compiler/nir/shader_enums.h"
#include "format/format.h"
#include "pipe/resource.h"

#define PIPE_MAX_COLOR_TARGETS 8
/* One for each attribute_slot. */
#define PIPE_MAX_VERTEX_ELEMENTS ATTRIBUTE_SLOT_COUNT
#define PIPE_MAX_VERTEX_BUFFERS 32
#define PIPE_MAX_SAMPLERS 32
#define PIPE_MAX_IMAGES 32
/* Buffer 0, then the uniform blocks. */
#define PIPE_MAX_CONSTANT_BUFFERS 16
/* Buffers of atomic counters are among these. */
#define PIPE_MAX_STORAGE_BUFFERS 32
#define PIPE_MAX_VIEWPORTS 16
#define PIPE_MAX_STREAM_TARGETS 4
#define PIPE_MAX_STREAM_OUTPUTS 256
#define PIPE_MAX_STREAMS 4
#define PIPE_MAX_PATCH_VERTICES 32

/* Bit 0 passes less, bit 1 equal, and bit 2 greater. */
typedef enum pipe_compare {
    PIPE_COMPARE_NEVER,
    PIPE_COMPARE_LESS,
    PIPE_COMPARE_EQUAL,
    PIPE_COMPARE_LESS_EQUAL,
    PIPE_COMPARE_GREATER,
    PIPE_COMPARE_NOT_EQUAL,
    PIPE_COMPARE_GREATER_EQUAL,
    PIPE_COMPARE_ALWAYS,
} pipe_compare;

/* Each odd factor is one minus the even one before it. */
typedef enum pipe_blend_factor {
    PIPE_FACTOR_ZERO,
    PIPE_FACTOR_ONE,
    PIPE_FACTOR_SOURCE_COLOR,
    PIPE_FACTOR_ONE_MINUS_SOURCE_COLOR,
    PIPE_FACTOR_SOURCE_ALPHA,
    PIPE_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    PIPE_FACTOR_TARGET_COLOR,
    PIPE_FACTOR_ONE_MINUS_TARGET_COLOR,
    PIPE_FACTOR_TARGET_ALPHA,
    PIPE_FACTOR_ONE_MINUS_TARGET_ALPHA,
    PIPE_FACTOR_CONSTANT_COLOR,
    PIPE_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    PIPE_FACTOR_CONSTANT_ALPHA,
    PIPE_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    PIPE_FACTOR_SECOND_COLOR,
    PIPE_FACTOR_ONE_MINUS_SECOND_COLOR,
    PIPE_FACTOR_SECOND_ALPHA,
    PIPE_FACTOR_ONE_MINUS_SECOND_ALPHA,
    PIPE_FACTOR_SOURCE_ALPHA_SATURATE,
} pipe_blend_factor;

typedef enum pipe_blend_op {
    PIPE_BLEND_ADD,
    PIPE_BLEND_SUBTRACT,
    PIPE_BLEND_REVERSE_SUBTRACT,
    PIPE_BLEND_MIN,
    PIPE_BLEND_MAX,
    /* Those of KHR_blend_equation_advanced, in its order. The colour's op blends alpha too, and there are no factors.
     */
    PIPE_BLEND_MULTIPLY,
    PIPE_BLEND_SCREEN,
    PIPE_BLEND_OVERLAY,
    PIPE_BLEND_DARKEN,
    PIPE_BLEND_LIGHTEN,
    PIPE_BLEND_COLOR_DODGE,
    PIPE_BLEND_COLOR_BURN,
    PIPE_BLEND_HARD_LIGHT,
    PIPE_BLEND_SOFT_LIGHT,
    PIPE_BLEND_DIFFERENCE,
    PIPE_BLEND_EXCLUSION,
    PIPE_BLEND_HUE,
    PIPE_BLEND_SATURATION,
    PIPE_BLEND_COLOR,
    PIPE_BLEND_LUMINOSITY,
} pipe_blend_op;

#define PIPE_ADVANCED_BLEND_COUNT (PIPE_BLEND_LUMINOSITY - PIPE_BLEND_MULTIPLY + 1)

typedef struct pipe_blend_equation {
    uint8_t op;            /* pipe_blend_op */
    uint8_t source_factor; /* pipe_blend_factor */
    uint8_t target_factor;
} pipe_blend_equation;

typedef struct pipe_target_blend {
    bool enabled;
    pipe_blend_equation color;
    pipe_blend_equation alpha;
    /* Red is bit 0. */
    uint8_t write_mask;
} pipe_target_blend;

/* A logic op is a truth table, with a bit for each pair of a source bit and a target bit. */
typedef enum pipe_logic_term {
    PIPE_LOGIC_BOTH = BIT(0),
    PIPE_LOGIC_SOURCE_ONLY = BIT(1),
    PIPE_LOGIC_TARGET_ONLY = BIT(2),
    PIPE_LOGIC_NEITHER = BIT(3),
} pipe_logic_term;

typedef struct pipe_blend_desc {
    pipe_target_blend targets[PIPE_MAX_COLOR_TARGETS];
    bool logic_op_enabled;
    uint8_t logic_op;
    bool alpha_to_coverage;
    bool alpha_to_one;
} pipe_blend_desc;

typedef enum pipe_stencil_op {
    PIPE_STENCIL_KEEP,
    PIPE_STENCIL_ZERO,
    PIPE_STENCIL_REPLACE,
    PIPE_STENCIL_INCREMENT,
    PIPE_STENCIL_DECREMENT,
    PIPE_STENCIL_INVERT,
    PIPE_STENCIL_INCREMENT_WRAP,
    PIPE_STENCIL_DECREMENT_WRAP,
} pipe_stencil_op;

typedef enum pipe_face {
    PIPE_FACE_FRONT,
    PIPE_FACE_BACK,
    PIPE_FACE_COUNT,
} pipe_face;

typedef struct pipe_stencil_face {
    uint8_t compare; /* pipe_compare */
    uint8_t fail_op; /* pipe_stencil_op */
    uint8_t depth_fail_op;
    uint8_t pass_op;
    uint8_t compare_mask;
    uint8_t write_mask;
} pipe_stencil_face;

/* A test of a buffer that the framebuffer lacks passes. */
typedef struct pipe_depth_stencil_desc {
    /* Without the test, depth is not written either. */
    bool depth_test;
    bool depth_write;
    uint8_t depth_compare; /* pipe_compare */
    bool stencil_test;
    pipe_stencil_face stencil[PIPE_FACE_COUNT];
} pipe_depth_stencil_desc;

typedef enum pipe_fill_mode {
    PIPE_FILL_SOLID,
    PIPE_FILL_LINES,
    PIPE_FILL_POINTS,
} pipe_fill_mode;

typedef struct pipe_rasterizer_desc {
    /* Unless point_size_from_shader is set. */
    float point_size;
    float line_width;
    float offset_units;
    float offset_factor;
    /* 0 does not clamp. */
    float offset_clamp;
    uint16_t line_stipple_pattern;
    /* 0 does not stipple. */
    uint16_t line_stipple_factor;
    /* A bit for each pipe_face. */
    uint8_t cull_faces;
    uint8_t fill_modes[PIPE_FACE_COUNT]; /* pipe_fill_mode */
    /* A bit for each pipe_fill_mode of polygons. */
    uint8_t offset_modes;
    /* The clip distances that clip, of those that the shader writes. */
    uint8_t clip_distances;
    /* In window coordinates, with y up. */
    bool front_is_clockwise;
    /* Flat inputs come from a primitive's first vertex, not its last. Quads follow this too. */
    bool provoking_first;
    bool scissor_test;
    bool point_size_from_shader;
    /* A sprite is a square of its exact size. Other points are rounded, as GL 2.1 (3.3.1) says. */
    bool point_sprite;
    /* VARYING_POINT_COORD's t is 0 at the greatest window y, not at the least. */
    bool point_coord_from_top;
    /* Off, every sample of a pixel is covered when its centre is. */
    bool multisample;
    /* With `multisample`: shades each sample, as is always done for a shader that asks which sample it has. */
    bool sample_shading;
    /* Clamps depth to the viewport's range, in place of clipping at the near and far planes. */
    bool depth_clamp;
    /* Clip space z runs from 0 to w, not from -w. */
    bool depth_zero_to_one;
    bool discard_all;
    /*
     * A line is a rectangle, one pixel wider than its width. VARYING_POINT_COORD's s is the signed distance from its
     * middle, in pixels, and t is that of its sides.
     */
    bool line_smooth;
    /* Points and lines are cut to the viewport pixel by pixel, as filled polygons are, and not clipped to its sides. */
    bool cuts_to_viewport;
    uint8_t reserved[3];
} pipe_rasterizer_desc;

typedef enum pipe_wrap {
    PIPE_WRAP_REPEAT,
    PIPE_WRAP_MIRRORED_REPEAT,
    PIPE_WRAP_CLAMP_TO_EDGE,
    PIPE_WRAP_CLAMP_TO_BORDER,
    /* The coordinate is clamped to [0, 1], so a linear filter mixes in the border at the edge. */
    PIPE_WRAP_CLAMP,
    PIPE_WRAP_MIRROR_CLAMP_TO_EDGE,
    /* As PIPE_WRAP_CLAMP and PIPE_WRAP_CLAMP_TO_BORDER, of the coordinate's absolute value. */
    PIPE_WRAP_MIRROR_CLAMP,
    PIPE_WRAP_MIRROR_CLAMP_TO_BORDER,
} pipe_wrap;

/* How a filter combines its texels. */
typedef enum pipe_reduction {
    PIPE_REDUCE_AVERAGE,
    PIPE_REDUCE_MIN,
    PIPE_REDUCE_MAX,
} pipe_reduction;

typedef enum pipe_filter {
    PIPE_FILTER_NEAREST,
    PIPE_FILTER_LINEAR,
    /* For mip_filter only: use the view's first level. */
    PIPE_FILTER_NONE,
} pipe_filter;

typedef struct pipe_sampler_desc {
    /* Converted as a texel of the view's format is, then swizzled by the view. */
    color_value border;
    float lod_bias;
    float min_lod;
    float max_lod;
    uint8_t wrap[3];    /* pipe_wrap */
    uint8_t min_filter; /* pipe_filter */
    uint8_t mag_filter;
    uint8_t mip_filter;
    /* Applies to shadow lookups. */
    bool compare_enabled;
    uint8_t compare; /* pipe_compare */
    bool seamless_cube;
    uint8_t max_anisotropy;
    uint8_t reduction; /* pipe_reduction */
    uint8_t reserved;
} pipe_sampler_desc;

/* How a shader sees a texture. */
typedef struct pipe_view_desc {
    /* Of a buffer, in bytes. */
    uint32_t offset;
    uint32_t size;
    /* A pixel_format of the resource's block size. */
    uint16_t format;
    uint16_t first_layer;
    uint16_t layer_count;
    uint8_t target; /* pipe_target */
    uint8_t first_level;
    uint8_t level_count;
    /* Reads stencil, not depth. Either arrives as (value, 0, 0, 1), as does the result of a comparison. */
    bool reads_stencil;
    uint8_t swizzle[4];
    uint8_t reserved[2];
} pipe_view_desc;

typedef struct pipe_vertex_element {
    /* Added to the buffer's offset. */
    uint32_t offset;
    /* 0 advances with each vertex. */
    uint32_t instance_divisor;
    uint16_t format; /* pixel_format */
    uint8_t slot;    /* attribute_slot */
    uint8_t buffer;
} pipe_vertex_element;

/*
 * An input without an element, or beyond its buffer, reads as zeros. Missing components are (0, 0, 0, 1).
 * Shaders take 64-bit attributes as pairs of words, so their elements have formats of 32-bit unsigned integers.
 */
typedef struct pipe_vertex_layout_desc {
    uint32_t count;
    pipe_vertex_element elements[PIPE_MAX_VERTEX_ELEMENTS];
} pipe_vertex_layout_desc;

typedef struct pipe_vertex_buffer {
    pipe_resource *buffer;
    /* Where vertex 0 would be. It is negative when only later vertices were uploaded. */
    int64_t offset;
    /* 0 gives every vertex the same value. */
    uint32_t stride;
} pipe_vertex_buffer;

typedef struct pipe_buffer_range {
    pipe_resource *buffer;
    uint32_t offset;
    uint32_t size;
} pipe_buffer_range;

/* window = device coordinates * scale + translate. */
typedef struct pipe_viewport {
    float scale[3];
    float translate[3];
} pipe_viewport;

/* From (x0, y0) up to, and without, (x1, y1). */
typedef struct pipe_rect {
    int32_t x0;
    int32_t y0;
    int32_t x1;
    int32_t y1;
} pipe_rect;

/* Layers of one level of a texture. A cube's faces and a 3D texture's slices are layers. */
typedef struct pipe_surface {
    /* NULL for none. */
    pipe_resource *texture;
    pixel_format format;
    uint32_t level;
    uint32_t first_layer;
    uint32_t layer_count;
} pipe_surface;

typedef struct pipe_framebuffer {
    uint32_t width;
    uint32_t height;
    /* Both at least 1. */
    uint32_t layers;
    uint32_t samples;
    pipe_surface colors[PIPE_MAX_COLOR_TARGETS];
    pipe_surface depth_stencil;
} pipe_framebuffer;

/* Values that change too often to live in an object. */
typedef struct pipe_dynamic_state {
    float blend_color[4];
    /* The levels of each patch, where there is no tessellation control shader. */
    float outer_tess_levels[4];
    float inner_tess_levels[2];
    uint32_t sample_mask;
    uint8_t stencil_reference[PIPE_FACE_COUNT];
} pipe_dynamic_state;

/* One 32-bit component that transform feedback records. */
typedef struct pipe_stream_output {
    /* In words, from the start of the vertex. */
    uint16_t offset;
    uint8_t target;
    uint8_t slot; /* varying_slot */
    uint8_t component;
    /* All outputs of a target have the same. */
    uint8_t stream;
} pipe_stream_output;

typedef struct pipe_stream_layout {
    uint32_t count;
    /* In words. */
    uint16_t strides[PIPE_MAX_STREAM_TARGETS];
    pipe_stream_output outputs[PIPE_MAX_STREAM_OUTPUTS];
} pipe_stream_layout;

/* The vertices that each stream has recorded. All of a stream's targets hold that many. */
typedef struct pipe_stream_progress {
    uint32_t vertices[PIPE_MAX_STREAMS];
    /* Or NULL. The device counts further vertices here: for each stream that has a vertex size, as a word of bytes. */
    pipe_resource *counters;
    uint16_t counter_offsets[PIPE_MAX_STREAMS];
    uint16_t vertex_sizes[PIPE_MAX_STREAMS];
} pipe_stream_progress;

/* Each driver defines these for itself, or takes them from state_objects.h. All are immutable. */
typedef struct pipe_blend pipe_blend;
typedef struct pipe_depth_stencil pipe_depth_stencil;
typedef struct pipe_rasterizer pipe_rasterizer;
typedef struct pipe_sampler pipe_sampler;
typedef struct pipe_view pipe_view;
typedef struct pipe_vertex_layout pipe_vertex_layout;
typedef struct pipe_shader pipe_shader;
