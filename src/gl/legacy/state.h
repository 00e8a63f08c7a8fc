/*
 * The state of the compatibility profile and of ES 1.1, as plain data within a context. Structs follow the groups of
 * glPushAttrib where they can. The current vertex attributes serve every API.
 */
#pragma once

#include "gl/legacy/matrix_math.h"
#include "gl/legacy/vertex_batch.h"
#include "gl/limits.h"
#include "gl/types.h"

#define GL_LEGACY_LIGHTS 8
/* Of a shininess and of a spot light. */
#define GL_LEGACY_MAX_EXPONENT 128
#define GL_LEGACY_CLIP_PLANES 8
/* Both coordinate sets and environments. */
#define GL_LEGACY_TEXTURE_UNITS MAX_TEXTURE_COORDINATE_SETS
#define GL_LEGACY_PROGRAM_MATRICES 8
#define GL_LEGACY_MATRIX_STACK_DEPTH 32
#define GL_LEGACY_ATTRIB_STACK_DEPTH 16
#define GL_LEGACY_LIST_NESTING 64
#define GL_LEGACY_NAME_STACK_DEPTH 64
#define GL_LEGACY_EVALUATOR_ORDER 30
#define GL_LEGACY_EVALUATOR_MAPS 9
#define GL_LEGACY_STIPPLE_SIZE 32
#define GL_LEGACY_COMBINER_ARGUMENTS 4

typedef enum gl_matrix_name {
    MATRIX_MODELVIEW,
    MATRIX_PROJECTION,
    MATRIX_TEXTURE0,
    MATRIX_PROGRAM0 = MATRIX_TEXTURE0 + GL_LEGACY_TEXTURE_UNITS,
    MATRIX_COUNT = MATRIX_PROGRAM0 + GL_LEGACY_PROGRAM_MATRICES,
} gl_matrix_name;

typedef struct gl_matrix_stack {
    gl_matrix top;
    /* The matrices below the top one. */
    uint32_t saved_count;
    gl_matrix saved[GL_LEGACY_MATRIX_STACK_DEPTH - 1];
} gl_matrix_stack;

typedef struct gl_transform_state {
    GLenum matrix_mode;
    /* In eye coordinates. */
    float clip_planes[GL_LEGACY_CLIP_PLANES][4];
    /* These are the clip distances of every API too. */
    uint32_t enabled_clip_planes;
    bool normalize;
    bool rescale_normal;
    bool unclipped_raster_position;
} gl_transform_state;

typedef struct gl_light {
    float ambient[4];
    float diffuse[4];
    float specular[4];
    /* Both in eye coordinates. */
    float position[4];
    float spot_direction[3];
    float spot_exponent;
    float spot_cutoff;
    float spot_cutoff_cosine;
    /* Constant, linear and quadratic. */
    float attenuation[3];
} gl_light;

/* The materials are among the current values, since they may change with each vertex. */
typedef struct gl_lighting_state {
    gl_light lights[GL_LEGACY_LIGHTS];
    uint32_t enabled_lights;
    float scene_ambient[4];
    GLenum color_control;
    GLenum shade_model;
    GLenum color_material_face;
    GLenum color_material_mode;
    GLenum clamp_vertex_color;
    bool enabled;
    bool color_material;
    bool local_viewer;
    bool two_side;
} gl_lighting_state;

typedef struct gl_fog_state {
    float color[4];
    float density;
    float start;
    float end;
    float index;
    GLenum mode;
    GLenum coordinate_source;
    GLenum distance_mode;
    bool enabled;
    bool color_sum;
} gl_fog_state;

/* One half, colour or alpha, of GL_COMBINE. */
typedef struct gl_combiner {
    GLenum function;
    GLenum sources[GL_LEGACY_COMBINER_ARGUMENTS];
    GLenum operands[GL_LEGACY_COMBINER_ARGUMENTS];
    float scale;
} gl_combiner;

typedef struct gl_legacy_texture_unit {
    /* A bit for each gl_texture_target. */
    uint32_t enabled_targets;
    GLenum environment_mode;
    float environment_color[4];
    gl_combiner color_combiner;
    gl_combiner alpha_combiner;
    bool coord_replace;

    /* For s, t, r and q. */
    uint32_t generated_coordinates;
    GLenum generation_modes[4];
    float object_planes[4][4];
    float eye_planes[4][4];
} gl_legacy_texture_unit;

typedef struct gl_legacy_point_state {
    float min_size;
    float max_size;
    float attenuation[3];
} gl_legacy_point_state;

typedef struct gl_alpha_test_state {
    GLenum function;
    float reference;
    bool enabled;
} gl_alpha_test_state;

/* No framebuffer has colour indices, so these are only kept for their queries. */
typedef struct gl_color_index_state {
    float clear_value;
    GLuint write_mask;
} gl_color_index_state;

typedef struct gl_raster_position {
    /* x, y and z in window coordinates, then clip w. */
    float window[4];
    float color[4];
    float secondary_color[4];
    float texcoords[GL_LEGACY_TEXTURE_UNITS][4];
    float distance;
    float index;
    bool valid;
} gl_raster_position;

typedef struct gl_evaluator_axis {
    int32_t count;
    float first;
    float last;
} gl_evaluator_axis;

typedef struct gl_evaluator_state {
    /* For one dimension, then two: a bit for each map, in the order of their enums. */
    uint32_t enabled_maps[2];
    gl_evaluator_axis line_grid;
    gl_evaluator_axis surface_grid[2];
    bool auto_normal;
} gl_evaluator_state;

/* Where glRenderMode sends primitives in place of the framebuffer. The buffers are the program's. */
typedef struct gl_feedback_state {
    GLenum render_mode;

    GLfloat *feedback_buffer;
    GLenum feedback_type;
    uint32_t feedback_size;
    GLuint *select_buffer;
    uint32_t select_size;
    /* Goes on counting when the buffer is full. */
    uint64_t written;

    GLuint names[GL_LEGACY_NAME_STACK_DEPTH];
    uint32_t name_count;
    uint32_t hit_count;
    bool hit;
    float hit_depths[2];
} gl_feedback_state;

typedef struct gl_list_state {
    GLuint base;
    /* Of the list that glNewList opened, else 0. */
    GLuint open_name;
    GLenum open_mode;
    struct gl_list_recorder *recorder;
    uint32_t nesting;
} gl_list_state;

typedef struct gl_immediate_state {
    gl_vertex_batch batch;
    /* glVertex appends at once while the batch's end is below this. NULL outside glBegin, and while recording. */
    const color_value *vertex_limit;
    /* The current values that cannot simply be stored. */
    uint64_t watched_values;
    /* By MATERIAL_INDEX. A vertex shader reads materials as uniforms, so those set within a primitive wait for glEnd.
     */
    uint32_t waiting_mask;
    color_value waiting_materials[CURRENT_VALUE_COUNT - CURRENT_MATERIAL0];
} gl_immediate_state;

typedef struct gl_legacy_state {
    /* By gl_current_value. Integer attributes keep their bits. */
    _Alignas(16) color_value current[CURRENT_VALUE_COUNT];
    gl_immediate_state immediate;
    gl_list_state lists;

    gl_transform_state transform;
    /* The units whose texture matrix is not the identity. */
    uint32_t transformed_texcoords;
    gl_lighting_state lighting;
    gl_fog_state fog;
    gl_legacy_texture_unit texture_units[GL_LEGACY_TEXTURE_UNITS];
    gl_legacy_point_state point;
    gl_alpha_test_state alpha_test;
    gl_color_index_state color_index;
    /* GL_TRUE, GL_FALSE or GL_FIXED_ONLY. */
    GLenum clamp_fragment_color;
    bool program_two_side;
    /* A word for each row, with the leftmost pixel in bit 0. */
    uint32_t polygon_stipple[GL_LEGACY_STIPPLE_SIZE];
    bool polygon_stipple_enabled;
    gl_raster_position raster;

    gl_evaluator_state evaluator;
    /* NULL while a map is as it began. */
    struct gl_evaluator_map *evaluator_maps[2][GL_LEGACY_EVALUATOR_MAPS];
    gl_feedback_state feedback;

    struct gl_saved_attribs *attrib_stack[GL_LEGACY_ATTRIB_STACK_DEPTH];
    uint32_t attrib_depth;
    struct gl_saved_client_attribs *client_attrib_stack[GL_LEGACY_ATTRIB_STACK_DEPTH];
    uint32_t client_attrib_depth;

    gl_matrix_stack matrices[MATRIX_COUNT];
} gl_legacy_state;

/* The state starts zeroed. */
bool gl_legacy_init(gl_context *ctx);
void gl_legacy_free(gl_context *ctx);
