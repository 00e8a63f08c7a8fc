/* The built-in variables, uniforms and constants of every version (GLSL 4.60, chapter 7). */
#include "compiler/glsl/builtin_variables.h"

#define VERTEX BIT(STAGE_VERTEX)
#define CONTROL BIT(STAGE_TESS_CONTROL)
#define EVALUATION BIT(STAGE_TESS_EVALUATION)
#define GEOMETRY BIT(STAGE_GEOMETRY)
#define FRAGMENT BIT(STAGE_FRAGMENT)
#define COMPUTE BIT(STAGE_COMPUTE)
#define VERTEX_STAGES (VERTEX | CONTROL | EVALUATION | GEOMETRY)
#define ANY_STAGE 0xff

static const glsl_condition always = {110, .es = 100};
static const glsl_condition desktop = {.desktop = 110};
static const glsl_condition compatibility = {110, .core_removed = 140};
static const glsl_condition fixed_outputs = {110, 100, .core_removed = 420, .es_removed = 300};
static const glsl_condition desktop_130 = {.desktop = 130};
static const glsl_condition desktop_150 = {.desktop = 150};
static const glsl_condition geometry = {150, 320, .extensions = {GLSL_OES_geometry_shader}};
static const glsl_condition vertex_id = {130, 300, .extensions = {GLSL_EXT_gpu_shader4}};
static const glsl_condition primitive_id = {150, 320, .extensions = {GLSL_OES_geometry_shader, GLSL_EXT_gpu_shader4}};
static const glsl_condition invocations = {400, 320, .extensions = {GLSL_ARB_gpu_shader5, GLSL_OES_geometry_shader}};
static const glsl_condition geometry_point_size = {110, .extensions = {GLSL_OES_geometry_point_size}};
static const glsl_condition tessellation = {400, 320,
                                            .extensions = {GLSL_ARB_tessellation_shader, GLSL_OES_tessellation_shader}};
static const glsl_condition tessellation_point_size = {110, .extensions = {GLSL_OES_tessellation_point_size}};
static const glsl_condition bounding_box = {.es = 320, .extensions = {GLSL_ARB_ES3_2_compatibility}};
static const glsl_condition oes_bounding_box = {.extensions = {GLSL_OES_primitive_bounding_box}};
static const glsl_condition ext_bounding_box = {.extensions = {GLSL_EXT_primitive_bounding_box}};
static const glsl_condition compute = {430, 310, .extensions = {GLSL_ARB_compute_shader}};
static const glsl_condition clip_distance = {130, .extensions = {GLSL_EXT_clip_cull_distance}};
static const glsl_condition cull_distance = {450, .extensions = {GLSL_ARB_cull_distance, GLSL_EXT_clip_cull_distance}};
static const glsl_condition draw_parameters = {.desktop = 460};
static const glsl_condition arb_draw_parameters = {.extensions = {GLSL_ARB_shader_draw_parameters}};
static const glsl_condition helper_invocation = {450, 310, .extensions = {GLSL_ARB_ES3_1_compatibility}};
static const glsl_condition arb_stencil_export = {.extensions = {GLSL_ARB_shader_stencil_export}};
static const glsl_condition amd_stencil_export = {.extensions = {GLSL_AMD_shader_stencil_export}};
static const glsl_condition ballot = {.extensions = {GLSL_ARB_shader_ballot}};
static const glsl_condition subgroups = {.extensions = {GLSL_KHR_shader_subgroup_basic}};
static const glsl_condition subgroup_ballot = {.extensions = {GLSL_KHR_shader_subgroup_ballot}};
static const glsl_condition scopes = {.extensions = {GLSL_KHR_memory_scope_semantics}};
static const glsl_condition cooperative = {.extensions = {GLSL_KHR_cooperative_matrix}};
static const glsl_condition images = {420, 310, .extensions = {GLSL_ARB_shader_image_load_store}};
static const glsl_condition desktop_images = {420, .extensions = {GLSL_ARB_shader_image_load_store}};
static const glsl_condition output_resources = {430, 310, .extensions = {GLSL_ARB_ES3_1_compatibility}};
static const glsl_condition counters = {420, 310, .extensions = {GLSL_ARB_shader_atomic_counters}};
static const glsl_condition geometry_images = {
    420, 320, .extensions = {GLSL_ARB_shader_image_load_store, GLSL_OES_geometry_shader}};
static const glsl_condition geometry_counters = {
    420, 320, .extensions = {GLSL_ARB_shader_atomic_counters, GLSL_OES_geometry_shader}};
static const glsl_condition tessellation_images = {
    420, 320, .extensions = {GLSL_ARB_shader_image_load_store, GLSL_OES_tessellation_shader}};
static const glsl_condition tessellation_counters = {
    420, 320, .extensions = {GLSL_ARB_shader_atomic_counters, GLSL_OES_tessellation_shader}};
static const glsl_condition feedback_layouts = {440, .extensions = {GLSL_ARB_enhanced_layouts}};
static const glsl_condition streams = {400, .extensions = {GLSL_ARB_gpu_shader5}};
static const glsl_condition max_samples = {450, 320,
                                           .extensions = {GLSL_ARB_ES3_1_compatibility, GLSL_OES_sample_variables}};
static const glsl_condition texel_offsets = {130, 300, .extensions = {GLSL_EXT_gpu_shader4}};
static const glsl_condition frag_depth = {110, .es = 300};
static const glsl_condition es_vectors = {410, .es = 100};
static const glsl_condition es_varying_vectors = {410, 100, .es_removed = 300};
static const glsl_condition es_300 = {.es = 300};
static const glsl_condition instance_id = {140, 300, .extensions = {GLSL_ARB_draw_instanced, GLSL_EXT_gpu_shader4}};
static const glsl_condition arb_instanced = {.extensions = {GLSL_ARB_draw_instanced}};
static const glsl_condition ext_instanced = {.extensions = {GLSL_EXT_draw_instanced}};
static const glsl_condition ext_frag_depth = {.extensions = {GLSL_EXT_frag_depth}};
static const glsl_condition vertex_layer = {
    .extensions = {GLSL_AMD_vertex_shader_layer, GLSL_ARB_shader_viewport_layer_array}};
static const glsl_condition viewport_layer_array = {.extensions = {GLSL_ARB_shader_viewport_layer_array}};
static const glsl_condition viewport_array = {410, .extensions = {GLSL_ARB_viewport_array, GLSL_OES_viewport_array}};
static const glsl_condition vertex_viewport = {
    .extensions = {GLSL_AMD_vertex_shader_viewport_index, GLSL_ARB_shader_viewport_layer_array}};
static const glsl_condition fragment_layer = {
    430, 320, .extensions = {GLSL_ARB_fragment_layer_viewport, GLSL_OES_geometry_shader}};
static const glsl_condition fragment_viewport = {
    430, .extensions = {GLSL_ARB_fragment_layer_viewport, GLSL_OES_viewport_array}};
static const glsl_condition sample_shading = {400, 320,
                                              .extensions = {GLSL_ARB_sample_shading, GLSL_OES_sample_variables}};
static const glsl_condition sample_mask_in = {400, 320,
                                              .extensions = {GLSL_ARB_gpu_shader5, GLSL_OES_sample_variables}};
static const glsl_condition last_frag_data = {
    .extensions = {GLSL_EXT_shader_framebuffer_fetch, GLSL_EXT_shader_framebuffer_fetch_non_coherent},
    .core_removed = 130,
    .es_removed = 300,
};
static const glsl_condition dual_source = {.extensions = {GLSL_EXT_blend_func_extended}};
static const glsl_condition dual_source_100 = {.extensions = {GLSL_EXT_blend_func_extended}, .es_removed = 300};

#define ATTRIBUTE(name, type, slot)                                                                                    \
    {                                                                                                                  \
        name, type, &compatibility, VERTEX, NIR_MODE_INPUT, .location = (slot)                                         \
    }
#define INPUT(name, type, condition, stages, slot, ...)                                                                \
    {                                                                                                                  \
        name, type, &(condition), stages, NIR_MODE_INPUT, .location = (slot), __VA_ARGS__                              \
    }
#define OUTPUT(name, type, condition, stages, slot, ...)                                                               \
    {                                                                                                                  \
        name, type, &(condition), stages, NIR_MODE_OUTPUT, .location = (slot), __VA_ARGS__                             \
    }
#define SYSTEM(name, type, condition, stages, value, ...)                                                              \
    {                                                                                                                  \
        name, type, &(condition), stages, NIR_MODE_SYSTEM_VALUE, .location = (value), __VA_ARGS__                      \
    }
#define STATE_ARRAY(name, type, limit)                                                                                 \
    {                                                                                                                  \
        name, type, &compatibility, ANY_STAGE, NIR_MODE_UNIFORM, -1, .length = (limit)                                 \
    }
#define STATE(name, type) STATE_ARRAY(name, type, 0)
#define MATRICES(name, limit)                                                                                          \
    STATE_ARRAY(name, "mat4", limit), STATE_ARRAY(name "Inverse", "mat4", limit),                                      \
        STATE_ARRAY(name "Transpose", "mat4", limit), STATE_ARRAY(name "InverseTranspose", "mat4", limit)

#define HIGH .precision = PRECISION_HIGH
#define MEDIUM .precision = PRECISION_MEDIUM
#define LOW .precision = PRECISION_LOW
#define SAMPLE_MASK_WORDS .flags = BUILTIN_REDECLARABLE, .length = GLSL_LIMIT(max_sample_mask_words)
#define PATCH HIGH, .flags = BUILTIN_PATCH
#define SELECTOR HIGH, .flags = BUILTIN_FLAT | BUILTIN_JOINS_BLOCK
#define COLOR .flags = BUILTIN_IN_BLOCK | BUILTIN_COLOR
#define UNSIZED(limit) .flags = BUILTIN_IN_BLOCK | BUILTIN_UNSIZED, .length = GLSL_LIMIT(limit)

const glsl_builtin_variable glsl_builtin_variables[] = {
    OUTPUT("gl_Position", "vec4", always, VERTEX_STAGES, VARYING_POSITION, HIGH, .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_PointSize", "float", always, VERTEX, VARYING_POINT_SIZE, MEDIUM,
           .flags = BUILTIN_IN_BLOCK | BUILTIN_HIGH_SINCE_300),
    OUTPUT("gl_PointSize", "float", tessellation_point_size, CONTROL | EVALUATION, VARYING_POINT_SIZE, HIGH,
           .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_PointSize", "float", geometry_point_size, GEOMETRY, VARYING_POINT_SIZE, HIGH, .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_ClipDistance", "float", clip_distance, VERTEX_STAGES, VARYING_CLIP_DISTANCE0, HIGH,
           UNSIZED(max_clip_planes)),
    OUTPUT("gl_CullDistance", "float", cull_distance, VERTEX_STAGES, VARYING_CULL_DISTANCE0, HIGH,
           UNSIZED(max_cull_distances)),
    OUTPUT("gl_ClipVertex", "vec4", compatibility, VERTEX_STAGES, VARYING_CLIP_VERTEX, .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_FrontColor", "vec4", compatibility, VERTEX_STAGES, VARYING_COLOR0, COLOR),
    OUTPUT("gl_BackColor", "vec4", compatibility, VERTEX_STAGES, VARYING_BACK_COLOR0, COLOR),
    OUTPUT("gl_FrontSecondaryColor", "vec4", compatibility, VERTEX_STAGES, VARYING_COLOR1, COLOR),
    OUTPUT("gl_BackSecondaryColor", "vec4", compatibility, VERTEX_STAGES, VARYING_BACK_COLOR1, COLOR),
    OUTPUT("gl_TexCoord", "vec4", compatibility, VERTEX_STAGES, VARYING_TEXCOORD0, UNSIZED(max_texture_coords)),
    OUTPUT("gl_FogFragCoord", "float", compatibility, VERTEX_STAGES, VARYING_FOG, .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_PrimitiveID", "int", geometry, GEOMETRY, VARYING_PRIMITIVE_ID, HIGH, .flags = BUILTIN_FLAT),
    OUTPUT("gl_Layer", "int", geometry, GEOMETRY, VARYING_LAYER, SELECTOR),
    OUTPUT("gl_Layer", "int", vertex_layer, VERTEX, VARYING_LAYER, SELECTOR),
    OUTPUT("gl_Layer", "int", viewport_layer_array, EVALUATION, VARYING_LAYER, SELECTOR),
    OUTPUT("gl_ViewportIndex", "int", viewport_array, GEOMETRY, VARYING_VIEWPORT, SELECTOR),
    OUTPUT("gl_ViewportIndex", "int", vertex_viewport, VERTEX, VARYING_VIEWPORT, SELECTOR),
    OUTPUT("gl_ViewportIndex", "int", viewport_layer_array, EVALUATION, VARYING_VIEWPORT, SELECTOR),

    OUTPUT("gl_TessLevelOuter", "float[4]", tessellation, CONTROL, PATCH_TESS_LEVEL_OUTER, PATCH),
    OUTPUT("gl_TessLevelInner", "float[2]", tessellation, CONTROL, PATCH_TESS_LEVEL_INNER, PATCH),
    OUTPUT("gl_BoundingBox", "vec4[2]", bounding_box, CONTROL, PATCH_BOUNDING_BOX0, PATCH),
    OUTPUT("gl_BoundingBoxOES", "vec4[2]", oes_bounding_box, CONTROL, PATCH_BOUNDING_BOX0, PATCH),
    OUTPUT("gl_BoundingBoxEXT", "vec4[2]", ext_bounding_box, CONTROL, PATCH_BOUNDING_BOX0, PATCH),
    INPUT("gl_TessLevelOuter", "float[4]", tessellation, EVALUATION, PATCH_TESS_LEVEL_OUTER, PATCH),
    INPUT("gl_TessLevelInner", "float[2]", tessellation, EVALUATION, PATCH_TESS_LEVEL_INNER, PATCH),

    OUTPUT("gl_FragStencilRefARB", "int", arb_stencil_export, FRAGMENT, FRAGMENT_RESULT_STENCIL, HIGH,
           .flags = BUILTIN_REDECLARABLE),
    OUTPUT("gl_FragStencilRefAMD", "int", amd_stencil_export, FRAGMENT, FRAGMENT_RESULT_STENCIL, HIGH,
           .flags = BUILTIN_REDECLARABLE),
    OUTPUT("gl_FragColor", "vec4", fixed_outputs, FRAGMENT, FRAGMENT_RESULT_COLOR, MEDIUM),
    OUTPUT("gl_FragData", "vec4", fixed_outputs, FRAGMENT, FRAGMENT_RESULT_DATA0, MEDIUM,
           .length = GLSL_LIMIT(max_draw_buffers)),
    OUTPUT("gl_FragDepth", "float", frag_depth, FRAGMENT, FRAGMENT_RESULT_DEPTH, HIGH),
    OUTPUT("gl_FragDepthEXT", "float", ext_frag_depth, FRAGMENT, FRAGMENT_RESULT_DEPTH, HIGH),
    OUTPUT("gl_SampleMask", "int", sample_shading, FRAGMENT, FRAGMENT_RESULT_SAMPLE_MASK, HIGH, SAMPLE_MASK_WORDS),
    OUTPUT("gl_SecondaryFragColorEXT", "vec4", dual_source_100, FRAGMENT, FRAGMENT_RESULT_SECOND_COLOR, MEDIUM),
    OUTPUT("gl_SecondaryFragDataEXT", "vec4", dual_source_100, FRAGMENT, FRAGMENT_RESULT_SECOND_COLOR, MEDIUM,
           .length = GLSL_LIMIT(max_dual_source_draw_buffers)),

    SYSTEM("gl_FragCoord", "vec4", always, FRAGMENT, SYSTEM_FRAG_COORD, MEDIUM, .flags = BUILTIN_HIGH_SINCE_300),
    SYSTEM("gl_LastFragData", "vec4", last_frag_data, FRAGMENT, SYSTEM_TARGET_COLOR, MEDIUM,
           .length = GLSL_LIMIT(max_draw_buffers)),
    SYSTEM("gl_FrontFacing", "bool", always, FRAGMENT, SYSTEM_FRONT_FACING, .precision = PRECISION_NONE),
    SYSTEM("gl_SampleID", "int", sample_shading, FRAGMENT, SYSTEM_SAMPLE_ID, LOW),
    SYSTEM("gl_SamplePosition", "vec2", sample_shading, FRAGMENT, SYSTEM_SAMPLE_POSITION, MEDIUM),
    SYSTEM("gl_SampleMaskIn", "int", sample_mask_in, FRAGMENT, SYSTEM_SAMPLE_MASK, HIGH, SAMPLE_MASK_WORDS),
    SYSTEM("gl_VertexID", "int", vertex_id, VERTEX, SYSTEM_VERTEX_ID, HIGH),
    SYSTEM("gl_InstanceID", "int", instance_id, VERTEX, SYSTEM_INSTANCE_ID, HIGH),
    SYSTEM("gl_InstanceIDARB", "int", arb_instanced, VERTEX, SYSTEM_INSTANCE_ID, HIGH),
    SYSTEM("gl_InstanceIDEXT", "int", ext_instanced, VERTEX, SYSTEM_INSTANCE_ID, HIGH),
    SYSTEM("gl_PrimitiveIDIn", "int", geometry, GEOMETRY, SYSTEM_PRIMITIVE_ID, HIGH),
    SYSTEM("gl_HelperInvocation", "bool", helper_invocation, FRAGMENT, SYSTEM_HELPER_INVOCATION,
           .precision = PRECISION_NONE),
    SYSTEM("gl_InvocationID", "int", invocations, GEOMETRY, SYSTEM_INVOCATION_ID, HIGH),
    SYSTEM("gl_InvocationID", "int", tessellation, CONTROL, SYSTEM_INVOCATION_ID, HIGH),
    SYSTEM("gl_PrimitiveID", "int", tessellation, CONTROL | EVALUATION, SYSTEM_PRIMITIVE_ID, HIGH),
    SYSTEM("gl_PatchVerticesIn", "int", tessellation, CONTROL | EVALUATION, SYSTEM_PATCH_VERTICES, HIGH),
    SYSTEM("gl_TessCoord", "vec3", tessellation, EVALUATION, SYSTEM_TESS_COORD, HIGH),
    SYSTEM("gl_BaseVertex", "int", draw_parameters, VERTEX, SYSTEM_BASE_VERTEX, HIGH),
    SYSTEM("gl_BaseVertexARB", "int", arb_draw_parameters, VERTEX, SYSTEM_BASE_VERTEX, HIGH),
    SYSTEM("gl_BaseInstance", "int", draw_parameters, VERTEX, SYSTEM_BASE_INSTANCE, HIGH),
    SYSTEM("gl_BaseInstanceARB", "int", arb_draw_parameters, VERTEX, SYSTEM_BASE_INSTANCE, HIGH),
    SYSTEM("gl_DrawID", "int", draw_parameters, VERTEX, SYSTEM_DRAW_ID, HIGH),
    SYSTEM("gl_DrawIDARB", "int", arb_draw_parameters, VERTEX, SYSTEM_DRAW_ID, HIGH),
    SYSTEM("gl_NumWorkGroups", "uvec3", compute, COMPUTE, SYSTEM_WORKGROUP_COUNT, HIGH),
    SYSTEM("gl_WorkGroupID", "uvec3", compute, COMPUTE, SYSTEM_WORKGROUP_ID, HIGH),
    SYSTEM("gl_LocalInvocationID", "uvec3", compute, COMPUTE, SYSTEM_LOCAL_INVOCATION_ID, HIGH),
    SYSTEM("gl_GlobalInvocationID", "uvec3", compute, COMPUTE, SYSTEM_GLOBAL_INVOCATION_ID, HIGH),
    SYSTEM("gl_LocalInvocationIndex", "uint", compute, COMPUTE, SYSTEM_LOCAL_INVOCATION_INDEX, HIGH),
    SYSTEM("gl_SubGroupSizeARB", "uint", ballot, ANY_STAGE, SYSTEM_SUBGROUP_SIZE, HIGH),
    SYSTEM("gl_SubGroupInvocationARB", "uint", ballot, ANY_STAGE, SYSTEM_SUBGROUP_INVOCATION, HIGH),
    SYSTEM("gl_SubGroupEqMaskARB", "uint64_t", ballot, ANY_STAGE, SYSTEM_SUBGROUP_EQ_MASK, HIGH),
    SYSTEM("gl_SubGroupGeMaskARB", "uint64_t", ballot, ANY_STAGE, SYSTEM_SUBGROUP_GE_MASK, HIGH),
    SYSTEM("gl_SubGroupGtMaskARB", "uint64_t", ballot, ANY_STAGE, SYSTEM_SUBGROUP_GT_MASK, HIGH),
    SYSTEM("gl_SubGroupLeMaskARB", "uint64_t", ballot, ANY_STAGE, SYSTEM_SUBGROUP_LE_MASK, HIGH),
    SYSTEM("gl_SubGroupLtMaskARB", "uint64_t", ballot, ANY_STAGE, SYSTEM_SUBGROUP_LT_MASK, HIGH),
    SYSTEM("gl_SubgroupSize", "uint", subgroups, ANY_STAGE, SYSTEM_SUBGROUP_SIZE, MEDIUM),
    SYSTEM("gl_SubgroupInvocationID", "uint", subgroups, ANY_STAGE, SYSTEM_SUBGROUP_INVOCATION, MEDIUM),
    SYSTEM("gl_SubgroupID", "uint", subgroups, COMPUTE, SYSTEM_SUBGROUP_ID, HIGH),
    SYSTEM("gl_NumSubgroups", "uint", subgroups, COMPUTE, SYSTEM_SUBGROUP_COUNT, HIGH),
    SYSTEM("gl_SubgroupEqMask", "uvec4", subgroup_ballot, ANY_STAGE, SYSTEM_SUBGROUP_EQ_MASK, HIGH),
    SYSTEM("gl_SubgroupGeMask", "uvec4", subgroup_ballot, ANY_STAGE, SYSTEM_SUBGROUP_GE_MASK, HIGH),
    SYSTEM("gl_SubgroupGtMask", "uvec4", subgroup_ballot, ANY_STAGE, SYSTEM_SUBGROUP_GT_MASK, HIGH),
    SYSTEM("gl_SubgroupLeMask", "uvec4", subgroup_ballot, ANY_STAGE, SYSTEM_SUBGROUP_LE_MASK, HIGH),
    SYSTEM("gl_SubgroupLtMask", "uvec4", subgroup_ballot, ANY_STAGE, SYSTEM_SUBGROUP_LT_MASK, HIGH),

    INPUT("gl_PointCoord", "vec2", always, FRAGMENT, VARYING_POINT_COORD, MEDIUM),
    INPUT("gl_PrimitiveID", "int", primitive_id, FRAGMENT, VARYING_PRIMITIVE_ID, HIGH, .flags = BUILTIN_FLAT),
    INPUT("gl_Layer", "int", fragment_layer, FRAGMENT, VARYING_LAYER, SELECTOR),
    INPUT("gl_ViewportIndex", "int", fragment_viewport, FRAGMENT, VARYING_VIEWPORT, SELECTOR),
    INPUT("gl_ClipDistance", "float", clip_distance, FRAGMENT, VARYING_CLIP_DISTANCE0, HIGH, .flags = BUILTIN_UNSIZED,
          .length = GLSL_LIMIT(max_clip_planes)),
    INPUT("gl_CullDistance", "float", cull_distance, FRAGMENT, VARYING_CULL_DISTANCE0, HIGH, .flags = BUILTIN_UNSIZED,
          .length = GLSL_LIMIT(max_cull_distances)),
    INPUT("gl_Color", "vec4", compatibility, FRAGMENT, VARYING_COLOR0, COLOR),
    INPUT("gl_SecondaryColor", "vec4", compatibility, FRAGMENT, VARYING_COLOR1, COLOR),
    INPUT("gl_TexCoord", "vec4", compatibility, FRAGMENT, VARYING_TEXCOORD0, UNSIZED(max_texture_coords)),
    INPUT("gl_FogFragCoord", "float", compatibility, FRAGMENT, VARYING_FOG, .flags = BUILTIN_IN_BLOCK),

    ATTRIBUTE("gl_Vertex", "vec4", ATTRIBUTE_POSITION),
    ATTRIBUTE("gl_Normal", "vec3", ATTRIBUTE_NORMAL),
    ATTRIBUTE("gl_Color", "vec4", ATTRIBUTE_COLOR0),
    ATTRIBUTE("gl_SecondaryColor", "vec4", ATTRIBUTE_COLOR1),
    ATTRIBUTE("gl_FogCoord", "float", ATTRIBUTE_FOG),
    ATTRIBUTE("gl_MultiTexCoord0", "vec4", ATTRIBUTE_TEXCOORD0),
    ATTRIBUTE("gl_MultiTexCoord1", "vec4", ATTRIBUTE_TEXCOORD0 + 1),
    ATTRIBUTE("gl_MultiTexCoord2", "vec4", ATTRIBUTE_TEXCOORD0 + 2),
    ATTRIBUTE("gl_MultiTexCoord3", "vec4", ATTRIBUTE_TEXCOORD0 + 3),
    ATTRIBUTE("gl_MultiTexCoord4", "vec4", ATTRIBUTE_TEXCOORD0 + 4),
    ATTRIBUTE("gl_MultiTexCoord5", "vec4", ATTRIBUTE_TEXCOORD0 + 5),
    ATTRIBUTE("gl_MultiTexCoord6", "vec4", ATTRIBUTE_TEXCOORD0 + 6),
    ATTRIBUTE("gl_MultiTexCoord7", "vec4", ATTRIBUTE_TEXCOORD0 + 7),

    {"gl_DepthRange", "gl_DepthRangeParameters", &always, ANY_STAGE, NIR_MODE_UNIFORM, .location = -1},
    {"gl_NumSamples", "int", &sample_shading, ANY_STAGE, NIR_MODE_UNIFORM, .location = -1, LOW},
    MATRICES("gl_ModelViewProjectionMatrix", 0),
    MATRICES("gl_ModelViewMatrix", 0),
    MATRICES("gl_ProjectionMatrix", 0),
    MATRICES("gl_TextureMatrix", GLSL_LIMIT(max_texture_coords)),
    STATE("gl_NormalMatrix", "mat3"),
    STATE("gl_NormalScale", "float"),
    STATE("gl_Point", "gl_PointParameters"),
    STATE("gl_Fog", "gl_FogParameters"),
    STATE("gl_FrontMaterial", "gl_MaterialParameters"),
    STATE("gl_BackMaterial", "gl_MaterialParameters"),
    STATE("gl_LightModel", "gl_LightModelParameters"),
    STATE("gl_FrontLightModelProduct", "gl_LightModelProducts"),
    STATE("gl_BackLightModelProduct", "gl_LightModelProducts"),
    STATE_ARRAY("gl_LightSource", "gl_LightSourceParameters", GLSL_LIMIT(max_lights)),
    STATE_ARRAY("gl_FrontLightProduct", "gl_LightProducts", GLSL_LIMIT(max_lights)),
    STATE_ARRAY("gl_BackLightProduct", "gl_LightProducts", GLSL_LIMIT(max_lights)),
    STATE_ARRAY("gl_ClipPlane", "vec4", GLSL_LIMIT(max_clip_planes)),
    STATE_ARRAY("gl_TextureEnvColor", "vec4", GLSL_LIMIT(max_texture_units)),
    STATE_ARRAY("gl_EyePlaneS", "vec4", GLSL_LIMIT(max_texture_coords)),
    STATE_ARRAY("gl_EyePlaneT", "vec4", GLSL_LIMIT(max_texture_coords)),
    STATE_ARRAY("gl_EyePlaneR", "vec4", GLSL_LIMIT(max_texture_coords)),
    STATE_ARRAY("gl_EyePlaneQ", "vec4", GLSL_LIMIT(max_texture_coords)),
    STATE_ARRAY("gl_ObjectPlaneS", "vec4", GLSL_LIMIT(max_texture_coords)),
    STATE_ARRAY("gl_ObjectPlaneT", "vec4", GLSL_LIMIT(max_texture_coords)),
    STATE_ARRAY("gl_ObjectPlaneR", "vec4", GLSL_LIMIT(max_texture_coords)),
    STATE_ARRAY("gl_ObjectPlaneQ", "vec4", GLSL_LIMIT(max_texture_coords)),
    {0},
};

const glsl_builtin_struct glsl_builtin_structs[] = {
    {"gl_DepthRangeParameters", "float near float far float diff"},
    {"gl_PointParameters", "float size float sizeMin float sizeMax float fadeThresholdSize "
                           "float distanceConstantAttenuation float distanceLinearAttenuation "
                           "float distanceQuadraticAttenuation"},
    {"gl_MaterialParameters", "vec4 emission vec4 ambient vec4 diffuse vec4 specular float shininess"},
    {"gl_LightSourceParameters", "vec4 ambient vec4 diffuse vec4 specular vec4 position vec4 halfVector "
                                 "vec3 spotDirection float spotExponent float spotCutoff float spotCosCutoff "
                                 "float constantAttenuation float linearAttenuation float quadraticAttenuation"},
    {"gl_LightModelParameters", "vec4 ambient"},
    {"gl_LightModelProducts", "vec4 sceneColor"},
    {"gl_LightProducts", "vec4 ambient vec4 diffuse vec4 specular"},
    {"gl_FogParameters", "vec4 color float density float start float end float scale"},
    {0},
};

#define STAGE_LIMIT(stage, member) GLSL_LIMIT(stages[STAGE_##stage].member)

const glsl_builtin_constant glsl_builtin_constants[] = {
    {"gl_MaxLights", &compatibility, GLSL_LIMIT(max_lights), .divisor = 1},
    {"gl_MaxClipPlanes", &compatibility, GLSL_LIMIT(max_clip_planes), .divisor = 1},
    {"gl_MaxTextureUnits", &compatibility, GLSL_LIMIT(max_texture_units), .divisor = 1},
    {"gl_MaxTextureCoords", &compatibility, GLSL_LIMIT(max_texture_coords), .divisor = 1},
    {"gl_MaxClipDistances", &clip_distance, GLSL_LIMIT(max_clip_planes), .divisor = 1},
    {"gl_MaxVertexAttribs", &always, GLSL_LIMIT(max_vertex_attribs), .divisor = 1},
    {"gl_MaxVaryingFloats", &desktop, GLSL_LIMIT(max_varying_components), .divisor = 1},
    {"gl_MaxVaryingComponents", &desktop_130, GLSL_LIMIT(max_varying_components), .divisor = 1},
    {"gl_MaxVaryingVectors", &es_varying_vectors, GLSL_LIMIT(max_varying_components), .divisor = 4},
    {"gl_MaxCombinedTextureImageUnits", &always, GLSL_LIMIT(max_combined_texture_image_units), .divisor = 1},
    {"gl_MaxDrawBuffers", &always, GLSL_LIMIT(max_draw_buffers), .divisor = 1},
    {"gl_MaxDualSourceDrawBuffersEXT", &dual_source, GLSL_LIMIT(max_dual_source_draw_buffers), .divisor = 1},
    {"gl_MaxViewports", &viewport_array, GLSL_LIMIT(max_viewports), .divisor = 1},
    {"gl_MinProgramTexelOffset", &texel_offsets, GLSL_LIMIT(min_program_texel_offset), .divisor = 1},
    {"gl_MaxProgramTexelOffset", &texel_offsets, GLSL_LIMIT(max_program_texel_offset), .divisor = 1},

    {"gl_MaxVertexUniformComponents", &desktop, STAGE_LIMIT(VERTEX, max_uniform_components), .divisor = 1},
    {"gl_MaxVertexUniformVectors", &es_vectors, STAGE_LIMIT(VERTEX, max_uniform_components), .divisor = 4},
    {"gl_MaxVertexTextureImageUnits", &always, STAGE_LIMIT(VERTEX, max_texture_image_units), .divisor = 1},
    {"gl_MaxVertexOutputComponents", &desktop_150, STAGE_LIMIT(VERTEX, max_output_components), .divisor = 1},
    {"gl_MaxVertexOutputVectors", &es_300, STAGE_LIMIT(VERTEX, max_output_components), .divisor = 4},

    {"gl_MaxGeometryUniformComponents", &geometry, STAGE_LIMIT(GEOMETRY, max_uniform_components), .divisor = 1},
    {"gl_MaxGeometryTextureImageUnits", &geometry, STAGE_LIMIT(GEOMETRY, max_texture_image_units), .divisor = 1},
    {"gl_MaxGeometryInputComponents", &geometry, STAGE_LIMIT(GEOMETRY, max_input_components), .divisor = 1},
    {"gl_MaxGeometryOutputComponents", &geometry, STAGE_LIMIT(GEOMETRY, max_output_components), .divisor = 1},
    {"gl_MaxGeometryVaryingComponents", &desktop_150, STAGE_LIMIT(GEOMETRY, max_output_components), .divisor = 1},
    {"gl_MaxGeometryOutputVertices", &geometry, GLSL_LIMIT(max_geometry_output_vertices), .divisor = 1},
    {"gl_MaxGeometryTotalOutputComponents", &geometry, GLSL_LIMIT(max_geometry_total_output_components), .divisor = 1},

    {"gl_MaxFragmentUniformComponents", &desktop, STAGE_LIMIT(FRAGMENT, max_uniform_components), .divisor = 1},
    {"gl_MaxFragmentUniformVectors", &es_vectors, STAGE_LIMIT(FRAGMENT, max_uniform_components), .divisor = 4},
    {"gl_MaxTextureImageUnits", &always, STAGE_LIMIT(FRAGMENT, max_texture_image_units), .divisor = 1},
    {"gl_MaxFragmentInputComponents", &desktop_150, STAGE_LIMIT(FRAGMENT, max_input_components), .divisor = 1},
    {"gl_MaxFragmentInputVectors", &es_300, STAGE_LIMIT(FRAGMENT, max_input_components), .divisor = 4},

    {"gl_MaxCullDistances", &cull_distance, GLSL_LIMIT(max_cull_distances), .divisor = 1},
    {"gl_MaxCombinedClipAndCullDistances", &cull_distance, GLSL_LIMIT(max_combined_clip_and_cull_distances),
     .divisor = 1},
    {"gl_MaxSamples", &max_samples, GLSL_LIMIT(max_samples), .divisor = 1},
    {"gl_MaxVertexStreams", &streams, GLSL_LIMIT(max_vertex_streams), .divisor = 1},
    {"gl_MaxTransformFeedbackBuffers", &feedback_layouts, GLSL_LIMIT(max_transform_feedback_buffers), .divisor = 1},
    {"gl_MaxTransformFeedbackInterleavedComponents", &feedback_layouts,
     GLSL_LIMIT(max_transform_feedback_interleaved_components), .divisor = 1},

    {"gl_MaxPatchVertices", &tessellation, GLSL_LIMIT(max_patch_vertices), .divisor = 1},
    {"gl_MaxTessGenLevel", &tessellation, GLSL_LIMIT(max_tess_gen_level), .divisor = 1},
    {"gl_MaxTessPatchComponents", &tessellation, GLSL_LIMIT(max_tess_patch_components), .divisor = 1},
    {"gl_MaxTessControlTotalOutputComponents", &tessellation, GLSL_LIMIT(max_tess_control_total_output_components),
     .divisor = 1},
    {"gl_MaxTessControlInputComponents", &tessellation, STAGE_LIMIT(TESS_CONTROL, max_input_components), .divisor = 1},
    {"gl_MaxTessControlOutputComponents", &tessellation, STAGE_LIMIT(TESS_CONTROL, max_output_components),
     .divisor = 1},
    {"gl_MaxTessControlTextureImageUnits", &tessellation, STAGE_LIMIT(TESS_CONTROL, max_texture_image_units),
     .divisor = 1},
    {"gl_MaxTessControlUniformComponents", &tessellation, STAGE_LIMIT(TESS_CONTROL, max_uniform_components),
     .divisor = 1},
    {"gl_MaxTessEvaluationInputComponents", &tessellation, STAGE_LIMIT(TESS_EVALUATION, max_input_components),
     .divisor = 1},
    {"gl_MaxTessEvaluationOutputComponents", &tessellation, STAGE_LIMIT(TESS_EVALUATION, max_output_components),
     .divisor = 1},
    {"gl_MaxTessEvaluationTextureImageUnits", &tessellation, STAGE_LIMIT(TESS_EVALUATION, max_texture_image_units),
     .divisor = 1},
    {"gl_MaxTessEvaluationUniformComponents", &tessellation, STAGE_LIMIT(TESS_EVALUATION, max_uniform_components),
     .divisor = 1},

    {"gl_MaxComputeUniformComponents", &compute, STAGE_LIMIT(COMPUTE, max_uniform_components), .divisor = 1},
    {"gl_MaxComputeTextureImageUnits", &compute, STAGE_LIMIT(COMPUTE, max_texture_image_units), .divisor = 1},
    {"gl_MaxComputeWorkGroupCount", &compute, GLSL_LIMIT(max_compute_work_group_count), .divisor = 1,
     .is_vector = true},
    {"gl_MaxComputeWorkGroupSize", &compute, GLSL_LIMIT(max_compute_work_group_size), .divisor = 1, .is_vector = true},

    {"gl_MaxImageUnits", &images, GLSL_LIMIT(max_image_units), .divisor = 1},
    {"gl_MaxImageSamples", &desktop_images, GLSL_LIMIT(max_image_samples), .divisor = 1},
    {"gl_MaxCombinedImageUniforms", &images, GLSL_LIMIT(max_combined_image_uniforms), .divisor = 1},
    {"gl_MaxCombinedImageUnitsAndFragmentOutputs", &desktop_images, GLSL_LIMIT(max_combined_shader_output_resources),
     .divisor = 1},
    {"gl_MaxCombinedShaderOutputResources", &output_resources, GLSL_LIMIT(max_combined_shader_output_resources),
     .divisor = 1},
    {"gl_MaxVertexImageUniforms", &images, STAGE_LIMIT(VERTEX, max_image_uniforms), .divisor = 1},
    {"gl_MaxTessControlImageUniforms", &tessellation_images, STAGE_LIMIT(TESS_CONTROL, max_image_uniforms),
     .divisor = 1},
    {"gl_MaxTessEvaluationImageUniforms", &tessellation_images, STAGE_LIMIT(TESS_EVALUATION, max_image_uniforms),
     .divisor = 1},
    {"gl_MaxGeometryImageUniforms", &geometry_images, STAGE_LIMIT(GEOMETRY, max_image_uniforms), .divisor = 1},
    {"gl_MaxFragmentImageUniforms", &images, STAGE_LIMIT(FRAGMENT, max_image_uniforms), .divisor = 1},
    {"gl_MaxComputeImageUniforms", &compute, STAGE_LIMIT(COMPUTE, max_image_uniforms), .divisor = 1},

    {"gl_MaxAtomicCounterBindings", &counters, GLSL_LIMIT(max_atomic_counter_bindings), .divisor = 1},
    {"gl_MaxAtomicCounterBufferSize", &counters, GLSL_LIMIT(max_atomic_counter_buffer_size), .divisor = 1},
    {"gl_MaxCombinedAtomicCounters", &counters, GLSL_LIMIT(max_combined_atomic_counters), .divisor = 1},
    {"gl_MaxCombinedAtomicCounterBuffers", &counters, GLSL_LIMIT(max_combined_atomic_counter_buffers), .divisor = 1},
    {"gl_MaxVertexAtomicCounters", &counters, STAGE_LIMIT(VERTEX, max_atomic_counters), .divisor = 1},
    {"gl_MaxTessControlAtomicCounters", &tessellation_counters, STAGE_LIMIT(TESS_CONTROL, max_atomic_counters),
     .divisor = 1},
    {"gl_MaxTessEvaluationAtomicCounters", &tessellation_counters, STAGE_LIMIT(TESS_EVALUATION, max_atomic_counters),
     .divisor = 1},
    {"gl_MaxGeometryAtomicCounters", &geometry_counters, STAGE_LIMIT(GEOMETRY, max_atomic_counters), .divisor = 1},
    {"gl_MaxFragmentAtomicCounters", &counters, STAGE_LIMIT(FRAGMENT, max_atomic_counters), .divisor = 1},
    {"gl_MaxComputeAtomicCounters", &compute, STAGE_LIMIT(COMPUTE, max_atomic_counters), .divisor = 1},
    {"gl_MaxVertexAtomicCounterBuffers", &counters, STAGE_LIMIT(VERTEX, max_atomic_counter_buffers), .divisor = 1},
    {"gl_MaxTessControlAtomicCounterBuffers", &tessellation_counters,
     STAGE_LIMIT(TESS_CONTROL, max_atomic_counter_buffers), .divisor = 1},
    {"gl_MaxTessEvaluationAtomicCounterBuffers", &tessellation_counters,
     STAGE_LIMIT(TESS_EVALUATION, max_atomic_counter_buffers), .divisor = 1},
    {"gl_MaxGeometryAtomicCounterBuffers", &geometry_counters, STAGE_LIMIT(GEOMETRY, max_atomic_counter_buffers),
     .divisor = 1},
    {"gl_MaxFragmentAtomicCounterBuffers", &counters, STAGE_LIMIT(FRAGMENT, max_atomic_counter_buffers), .divisor = 1},
    {"gl_MaxComputeAtomicCounterBuffers", &compute, STAGE_LIMIT(COMPUTE, max_atomic_counter_buffers), .divisor = 1},

    {"gl_ScopeDevice", &scopes, .value = 1},
    {"gl_ScopeWorkgroup", &scopes, .value = SCOPE_WORKGROUP},
    {"gl_ScopeSubgroup", &scopes, .value = SCOPE_SUBGROUP},
    {"gl_ScopeInvocation", &scopes, .value = 4},
    {"gl_ScopeQueueFamily", &scopes, .value = 5},
    {"gl_SemanticsRelaxed", &scopes, .value = 0},
    {"gl_SemanticsAcquire", &scopes, .value = 0x2},
    {"gl_SemanticsRelease", &scopes, .value = 0x4},
    {"gl_SemanticsAcquireRelease", &scopes, .value = 0x8},
    {"gl_SemanticsMakeAvailable", &scopes, .value = 0x2000},
    {"gl_SemanticsMakeVisible", &scopes, .value = 0x4000},
    {"gl_SemanticsVolatile", &scopes, .value = 0x8000},
    {"gl_StorageSemanticsNone", &scopes, .value = 0},
    {"gl_StorageSemanticsBuffer", &scopes, .value = 0x40},
    {"gl_StorageSemanticsShared", &scopes, .value = 0x100},
    {"gl_StorageSemanticsImage", &scopes, .value = 0x800},
    {"gl_StorageSemanticsOutput", &scopes, .value = 0x1000},
    {"gl_MatrixUseA", &cooperative, .value = COOPERATIVE_USE_A},
    {"gl_MatrixUseB", &cooperative, .value = COOPERATIVE_USE_B},
    {"gl_MatrixUseAccumulator", &cooperative, .value = COOPERATIVE_USE_ACCUMULATOR},
    {"gl_CooperativeMatrixLayoutRowMajor", &cooperative, .value = 0},
    {"gl_CooperativeMatrixLayoutColumnMajor", &cooperative, .value = 1},
    {"gl_MatrixOperandsSaturatingAccumulation", &cooperative, .value = 0x10},
    {0},
};
