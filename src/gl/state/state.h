/* The plain state of rasterisation and of per-fragment operations. It holds no pointers, so it may be copied. */
#pragma once

#include "gl/limits.h"
#include "gl/types.h"

typedef struct gl_blend_function {
    GLenum equation;
    GLenum source;
    GLenum destination;
} gl_blend_function;

typedef struct gl_target_blend {
    gl_blend_function color;
    gl_blend_function alpha;
    bool write_mask[4];
} gl_target_blend;

typedef struct gl_blend_state {
    /* A bit for each draw buffer. */
    uint32_t enabled;
    gl_target_blend targets[MAX_DRAW_BUFFERS];
    float color[4];
    bool logic_op_enabled;
    bool index_logic_op_enabled;
    GLenum logic_op;
    bool dither;
    /* Only for its query: blending is always coherent. */
    bool advanced_coherent;
} gl_blend_state;

typedef struct gl_depth_state {
    bool test;
    bool write;
    GLenum function;
} gl_depth_state;

typedef struct gl_stencil_face {
    GLenum function;
    GLint reference;
    GLuint value_mask;
    GLuint write_mask;
    GLenum fail;
    GLenum depth_fail;
    GLenum pass;
} gl_stencil_face;

/* EXT_stencil_two_side has a back face of its own, after the two that pipe_face numbers. */
enum {
    STENCIL_TWO_SIDE_BACK = PIPE_FACE_COUNT,
    STENCIL_FACE_COUNT
};

typedef struct gl_stencil_state {
    bool test;
    /* Of EXT_stencil_two_side: whether its back face is in use, and whether glStencilFunc and its kin set that. */
    bool two_side;
    bool sets_two_side_back;
    gl_stencil_face faces[STENCIL_FACE_COUNT];
} gl_stencil_state;

typedef struct gl_point_state {
    float size;
    float fade_threshold;
    GLenum sprite_origin;
    bool smooth;
    bool sprite;
    bool size_from_program;
} gl_point_state;

typedef struct gl_line_state {
    float width;
    GLint stipple_factor;
    GLushort stipple_pattern;
    bool stipple;
    bool smooth;
} gl_line_state;

typedef struct gl_polygon_state {
    bool cull;
    GLenum cull_face;
    GLenum front_face;
    GLenum modes[PIPE_FACE_COUNT];
    bool smooth;
    /* By pipe_fill_mode. */
    bool offset_enabled[3];
    float offset_factor;
    float offset_units;
    float offset_clamp;
} gl_polygon_state;

typedef struct gl_raster_state {
    gl_point_state point;
    gl_line_state line;
    gl_polygon_state polygon;
    GLenum provoking_vertex;
    GLenum clip_origin;
    GLenum clip_depth_mode;
    bool depth_clamp;
    bool discard;
} gl_raster_state;

typedef struct gl_multisample_state {
    bool enabled;
    bool alpha_to_coverage;
    bool alpha_to_one;
    bool coverage_enabled;
    bool coverage_inverted;
    float coverage;
    bool mask_enabled;
    GLbitfield mask;
    bool sample_shading;
    /* The share of a pixel's samples that must then be shaded. */
    float min_shaded;
} gl_multisample_state;

/* Rectangles are x, y, width and height. */
typedef struct gl_viewport_state {
    float rects[MAX_VIEWPORTS][4];
    double depth_ranges[MAX_VIEWPORTS][2];
    /* A drawable has been bound, and gave the viewport and the scissor box their first size. */
    bool is_sized;
} gl_viewport_state;

typedef struct gl_scissor_state {
    /* A bit for each viewport. */
    uint32_t enabled;
    GLint rects[MAX_VIEWPORTS][4];
} gl_scissor_state;

typedef struct gl_patch_state {
    GLint vertex_count;
    /* The tessellation levels of a program without a control shader. */
    float outer_levels[4];
    float inner_levels[2];
    /* Only for its query: the least corner, then the greatest. */
    float bounding_box[8];
} gl_patch_state;

typedef struct gl_clear_state {
    float color[4];
    double depth;
    GLint stencil;
} gl_clear_state;

typedef struct gl_hint_state {
    GLenum perspective_correction;
    GLenum point_smooth;
    GLenum line_smooth;
    GLenum polygon_smooth;
    GLenum fog;
    GLenum generate_mipmap;
    GLenum texture_compression;
    GLenum fragment_shader_derivative;
} gl_hint_state;

bool gl_state_init(gl_context *ctx);

/* Called when a drawable is bound. The first one sizes the viewport and the scissor box. */
void gl_viewport_adopt_size(gl_context *ctx, unsigned width, unsigned height);

static inline bool gl_is_compare_function(GLenum function)
{
    return function >= GL_NEVER && function <= GL_ALWAYS;
}

/* GL lists its comparisons in the pipe's order. */
static inline pipe_compare gl_compare_to_pipe(GLenum function)
{
    return (pipe_compare)(function - GL_NEVER);
}
