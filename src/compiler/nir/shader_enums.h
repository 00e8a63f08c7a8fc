/* Names that the front ends, the linker, the state tracker and the drivers share. */
#pragma once

typedef enum shader_stage {
    STAGE_VERTEX,
    STAGE_TESS_CONTROL,
    STAGE_TESS_EVALUATION,
    STAGE_GEOMETRY,
    STAGE_FRAGMENT,
    STAGE_COMPUTE,
    STAGE_COUNT,
} shader_stage;

/* "vertex", "fragment" and so on. */
const char *shader_stage_name(shader_stage stage);

typedef enum primitive_mode {
    PRIMITIVE_POINTS,
    PRIMITIVE_LINES,
    PRIMITIVE_LINE_LOOP,
    PRIMITIVE_LINE_STRIP,
    PRIMITIVE_TRIANGLES,
    PRIMITIVE_TRIANGLE_STRIP,
    PRIMITIVE_TRIANGLE_FAN,
    PRIMITIVE_QUADS,
    PRIMITIVE_QUAD_STRIP,
    PRIMITIVE_POLYGON,
    PRIMITIVE_LINES_ADJACENCY,
    PRIMITIVE_LINE_STRIP_ADJACENCY,
    PRIMITIVE_TRIANGLES_ADJACENCY,
    PRIMITIVE_TRIANGLE_STRIP_ADJACENCY,
    PRIMITIVE_PATCHES,
    PRIMITIVE_MODE_COUNT,
} primitive_mode;

/* Every input and output has a slot of four 32-bit components. The four enums below name them. */
#define SHADER_MAX_SLOTS 64

/* The inputs of a vertex shader. */
typedef enum attribute_slot {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_COLOR0,
    ATTRIBUTE_COLOR1,
    ATTRIBUTE_FOG,
    ATTRIBUTE_COLOR_INDEX,
    ATTRIBUTE_EDGE_FLAG,
    ATTRIBUTE_POINT_SIZE,
    ATTRIBUTE_TEXCOORD0,
    ATTRIBUTE_GENERIC0 = ATTRIBUTE_TEXCOORD0 + 8,
    ATTRIBUTE_SLOT_COUNT = ATTRIBUTE_GENERIC0 + 16,
} attribute_slot;

/* What passes between stages. Clip and cull distances are packed four to a slot. */
typedef enum varying_slot {
    VARYING_POSITION,
    VARYING_POINT_SIZE,
    VARYING_CLIP_VERTEX,
    VARYING_CLIP_DISTANCE0,
    VARYING_CULL_DISTANCE0 = VARYING_CLIP_DISTANCE0 + 2,
    VARYING_EDGE_FLAG = VARYING_CULL_DISTANCE0 + 2,
    VARYING_PRIMITIVE_ID,
    VARYING_LAYER,
    VARYING_VIEWPORT,
    /* The rasteriser gives this to the fragment shader. */
    VARYING_POINT_COORD,
    VARYING_COLOR0,
    VARYING_COLOR1,
    VARYING_BACK_COLOR0,
    VARYING_BACK_COLOR1,
    VARYING_FOG,
    VARYING_TEXCOORD0,
    VARYING_GENERIC0 = 32,
    VARYING_SLOT_COUNT = VARYING_GENERIC0 + 32,
} varying_slot;

/* What passes between the tessellation stages once for each patch. The levels are components of their slots. */
typedef enum patch_slot {
    PATCH_TESS_LEVEL_OUTER,
    PATCH_TESS_LEVEL_INNER,
    /* Two slots. It is a hint, which a driver may ignore. */
    PATCH_BOUNDING_BOX0,
    PATCH_GENERIC0 = VARYING_GENERIC0,
    PATCH_SLOT_COUNT = VARYING_SLOT_COUNT,
} patch_slot;

typedef enum tess_spacing {
    TESS_SPACING_EQUAL,
    TESS_SPACING_FRACTIONAL_EVEN,
    TESS_SPACING_FRACTIONAL_ODD,
} tess_spacing;

/* Of vertex streams, and of transform feedback buffers. */
#define SHADER_MAX_STREAMS 4
#define SHADER_MAX_XFB_BUFFERS 4

/* The outputs of a fragment shader. */
typedef enum fragment_result_slot {
    FRAGMENT_RESULT_DEPTH,
    FRAGMENT_RESULT_STENCIL,
    FRAGMENT_RESULT_SAMPLE_MASK,
    /* gl_FragColor: one colour for every target. */
    FRAGMENT_RESULT_COLOR,
    /* The second source of dual-source blending. */
    FRAGMENT_RESULT_SECOND_COLOR,
    FRAGMENT_RESULT_DATA0,
    FRAGMENT_RESULT_SLOT_COUNT = FRAGMENT_RESULT_DATA0 + 8,
} fragment_result_slot;

/* Inputs that the pipeline makes. */
typedef enum system_value {
    /* Includes the base vertex. */
    SYSTEM_VERTEX_ID,
    /* Does not include the base instance. */
    SYSTEM_INSTANCE_ID,
    /* An input of tessellation and geometry shaders. A fragment shader reads VARYING_PRIMITIVE_ID. */
    SYSTEM_PRIMITIVE_ID,
    SYSTEM_INVOCATION_ID,
    /* Row 0 is the first row of the target, and pixel centres are at halves. */
    SYSTEM_FRAG_COORD,
    SYSTEM_FRONT_FACING,
    SYSTEM_SAMPLE_ID,
    SYSTEM_SAMPLE_POSITION,
    SYSTEM_SAMPLE_MASK,
    SYSTEM_HELPER_INVOCATION,
    /* What the framebuffer holds, after all earlier fragments. The components run on, four for each target. */
    SYSTEM_TARGET_COLOR,
    /* These have three components. */
    SYSTEM_LOCAL_INVOCATION_ID,
    SYSTEM_WORKGROUP_ID,
    SYSTEM_WORKGROUP_COUNT,
    /* A driver sees it only in a shader with `has_variable_local_size`. */
    SYSTEM_WORKGROUP_SIZE,
    SYSTEM_TESS_COORD,
    /* How many vertices the input patch has. */
    SYSTEM_PATCH_VERTICES,
    /* 0 in a draw without indices. */
    SYSTEM_BASE_VERTEX,
    SYSTEM_BASE_INSTANCE,
    SYSTEM_DRAW_ID,
    /* A subgroup is the invocations, at most 32, that `ballot` sees. */
    SYSTEM_SUBGROUP_INVOCATION,
    SYSTEM_SUBGROUP_SIZE,
    /* Which subgroup of its workgroup this is. */
    SYSTEM_SUBGROUP_ID,
    /* No driver sees the rest: nir_read_system_value() computes them. A mask has four components, the lowest first. */
    SYSTEM_GLOBAL_INVOCATION_ID,
    SYSTEM_LOCAL_INVOCATION_INDEX,
    SYSTEM_SUBGROUP_COUNT,
    SYSTEM_SUBGROUP_EQ_MASK,
    SYSTEM_SUBGROUP_GE_MASK,
    SYSTEM_SUBGROUP_GT_MASK,
    SYSTEM_SUBGROUP_LE_MASK,
    SYSTEM_SUBGROUP_LT_MASK,
    SYSTEM_VALUE_COUNT,
} system_value;
