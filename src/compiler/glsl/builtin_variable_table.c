/* The built-in variables, uniforms and constants of every version (GLSL 4.60, chapter 7). */
#include "compiler/glsl/builtin_variables.h"

#define VERTEX BIT(STAGE_VERTEX)
#define GEOMETRY BIT(STAGE_GEOMETRY)
#define FRAGMENT BIT(STAGE_FRAGMENT)
#define ANY_STAGE 0xff

static const glsl_condition always = {110, .es = 100};
static const glsl_condition desktop = {.desktop = 110};
static const glsl_condition compatibility = {110, .core_removed = 140};
static const glsl_condition fixed_outputs = {110, 100, .core_removed = 420, .es_removed = 300};
static const glsl_condition since_130 = {130, .es = 300};
static const glsl_condition desktop_130 = {.desktop = 130};
static const glsl_condition desktop_150 = {.desktop = 150};
static const glsl_condition geometry = {150, .es = 320};
static const glsl_condition frag_depth = {110, .es = 300};
static const glsl_condition es_vectors = {410, .es = 100};
static const glsl_condition es_varying_vectors = {410, 100, .es_removed = 300};
static const glsl_condition es_300 = {.es = 300};
static const glsl_condition instance_id = {140, 300, .extensions = {GLSL_ARB_draw_instanced}};
static const glsl_condition arb_instanced = {.extensions = {GLSL_ARB_draw_instanced}};
static const glsl_condition ext_instanced = {.extensions = {GLSL_EXT_draw_instanced}};
static const glsl_condition ext_frag_depth = {.extensions = {GLSL_EXT_frag_depth}};
static const glsl_condition vertex_layer = {.extensions = {GLSL_AMD_vertex_shader_layer}};
static const glsl_condition viewport_array = {410, .extensions = {GLSL_ARB_viewport_array}};
static const glsl_condition vertex_viewport = {.extensions = {GLSL_AMD_vertex_shader_viewport_index}};
static const glsl_condition fragment_layer = {430, 320, .extensions = {GLSL_ARB_fragment_layer_viewport}};
static const glsl_condition fragment_viewport = {430, .extensions = {GLSL_ARB_fragment_layer_viewport}};
static const glsl_condition sample_shading = {400, 320, .extensions = {GLSL_ARB_sample_shading}};
static const glsl_condition sample_mask_in = {400, .es = 320};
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
#define SAMPLE_MASK_WORDS .length = GLSL_LIMIT(max_sample_mask_words)
#define COLOR .flags = BUILTIN_IN_BLOCK | BUILTIN_COLOR
#define UNSIZED(limit) .flags = BUILTIN_IN_BLOCK | BUILTIN_UNSIZED, .length = GLSL_LIMIT(limit)

const glsl_builtin_variable glsl_builtin_variables[] = {
    OUTPUT("gl_Position", "vec4", always, VERTEX | GEOMETRY, VARYING_POSITION, HIGH, .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_PointSize", "float", always, VERTEX | GEOMETRY, VARYING_POINT_SIZE, MEDIUM,
           .flags = BUILTIN_IN_BLOCK | BUILTIN_HIGH_SINCE_300),
    OUTPUT("gl_ClipDistance", "float", desktop_130, VERTEX | GEOMETRY, VARYING_CLIP_DISTANCE0,
           UNSIZED(max_clip_planes)),
    OUTPUT("gl_ClipVertex", "vec4", compatibility, VERTEX | GEOMETRY, VARYING_CLIP_VERTEX, .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_FrontColor", "vec4", compatibility, VERTEX | GEOMETRY, VARYING_COLOR0, COLOR),
    OUTPUT("gl_BackColor", "vec4", compatibility, VERTEX | GEOMETRY, VARYING_BACK_COLOR0, COLOR),
    OUTPUT("gl_FrontSecondaryColor", "vec4", compatibility, VERTEX | GEOMETRY, VARYING_COLOR1, COLOR),
    OUTPUT("gl_BackSecondaryColor", "vec4", compatibility, VERTEX | GEOMETRY, VARYING_BACK_COLOR1, COLOR),
    OUTPUT("gl_TexCoord", "vec4", compatibility, VERTEX | GEOMETRY, VARYING_TEXCOORD0, UNSIZED(max_texture_coords)),
    OUTPUT("gl_FogFragCoord", "float", compatibility, VERTEX | GEOMETRY, VARYING_FOG, .flags = BUILTIN_IN_BLOCK),
    OUTPUT("gl_PrimitiveID", "int", geometry, GEOMETRY, VARYING_PRIMITIVE_ID, HIGH, .flags = BUILTIN_FLAT),
    OUTPUT("gl_Layer", "int", geometry, GEOMETRY, VARYING_LAYER, HIGH, .flags = BUILTIN_FLAT),
    OUTPUT("gl_Layer", "int", vertex_layer, VERTEX, VARYING_LAYER, HIGH, .flags = BUILTIN_FLAT),
    OUTPUT("gl_ViewportIndex", "int", viewport_array, GEOMETRY, VARYING_VIEWPORT, HIGH, .flags = BUILTIN_FLAT),
    OUTPUT("gl_ViewportIndex", "int", vertex_viewport, VERTEX, VARYING_VIEWPORT, HIGH, .flags = BUILTIN_FLAT),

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
    SYSTEM("gl_VertexID", "int", since_130, VERTEX, SYSTEM_VERTEX_ID, HIGH),
    SYSTEM("gl_InstanceID", "int", instance_id, VERTEX, SYSTEM_INSTANCE_ID, HIGH),
    SYSTEM("gl_InstanceIDARB", "int", arb_instanced, VERTEX, SYSTEM_INSTANCE_ID, HIGH),
    SYSTEM("gl_InstanceIDEXT", "int", ext_instanced, VERTEX, SYSTEM_INSTANCE_ID, HIGH),
    SYSTEM("gl_PrimitiveIDIn", "int", geometry, GEOMETRY, SYSTEM_PRIMITIVE_ID, HIGH),

    INPUT("gl_PointCoord", "vec2", always, FRAGMENT, VARYING_POINT_COORD, MEDIUM),
    INPUT("gl_PrimitiveID", "int", geometry, FRAGMENT, VARYING_PRIMITIVE_ID, HIGH, .flags = BUILTIN_FLAT),
    INPUT("gl_Layer", "int", fragment_layer, FRAGMENT, VARYING_LAYER, HIGH, .flags = BUILTIN_FLAT),
    INPUT("gl_ViewportIndex", "int", fragment_viewport, FRAGMENT, VARYING_VIEWPORT, HIGH, .flags = BUILTIN_FLAT),
    INPUT("gl_ClipDistance", "float", desktop_130, FRAGMENT, VARYING_CLIP_DISTANCE0, .flags = BUILTIN_UNSIZED,
          .length = GLSL_LIMIT(max_clip_planes)),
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
    {"gl_MaxLights", &compatibility, GLSL_LIMIT(max_lights), 1},
    {"gl_MaxClipPlanes", &compatibility, GLSL_LIMIT(max_clip_planes), 1},
    {"gl_MaxTextureUnits", &compatibility, GLSL_LIMIT(max_texture_units), 1},
    {"gl_MaxTextureCoords", &compatibility, GLSL_LIMIT(max_texture_coords), 1},
    {"gl_MaxClipDistances", &desktop_130, GLSL_LIMIT(max_clip_planes), 1},
    {"gl_MaxVertexAttribs", &always, GLSL_LIMIT(max_vertex_attribs), 1},
    {"gl_MaxVaryingFloats", &desktop, GLSL_LIMIT(max_varying_components), 1},
    {"gl_MaxVaryingComponents", &desktop_130, GLSL_LIMIT(max_varying_components), 1},
    {"gl_MaxVaryingVectors", &es_varying_vectors, GLSL_LIMIT(max_varying_components), 4},
    {"gl_MaxCombinedTextureImageUnits", &always, GLSL_LIMIT(max_combined_texture_image_units), 1},
    {"gl_MaxDrawBuffers", &always, GLSL_LIMIT(max_draw_buffers), 1},
    {"gl_MaxDualSourceDrawBuffersEXT", &dual_source, GLSL_LIMIT(max_dual_source_draw_buffers), 1},
    {"gl_MaxViewports", &viewport_array, GLSL_LIMIT(max_viewports), 1},
    {"gl_MinProgramTexelOffset", &since_130, GLSL_LIMIT(min_program_texel_offset), 1},
    {"gl_MaxProgramTexelOffset", &since_130, GLSL_LIMIT(max_program_texel_offset), 1},

    {"gl_MaxVertexUniformComponents", &desktop, STAGE_LIMIT(VERTEX, max_uniform_components), 1},
    {"gl_MaxVertexUniformVectors", &es_vectors, STAGE_LIMIT(VERTEX, max_uniform_components), 4},
    {"gl_MaxVertexTextureImageUnits", &always, STAGE_LIMIT(VERTEX, max_texture_image_units), 1},
    {"gl_MaxVertexOutputComponents", &desktop_150, STAGE_LIMIT(VERTEX, max_output_components), 1},
    {"gl_MaxVertexOutputVectors", &es_300, STAGE_LIMIT(VERTEX, max_output_components), 4},

    {"gl_MaxGeometryUniformComponents", &geometry, STAGE_LIMIT(GEOMETRY, max_uniform_components), 1},
    {"gl_MaxGeometryTextureImageUnits", &geometry, STAGE_LIMIT(GEOMETRY, max_texture_image_units), 1},
    {"gl_MaxGeometryInputComponents", &geometry, STAGE_LIMIT(GEOMETRY, max_input_components), 1},
    {"gl_MaxGeometryOutputComponents", &geometry, STAGE_LIMIT(GEOMETRY, max_output_components), 1},
    {"gl_MaxGeometryVaryingComponents", &desktop_150, STAGE_LIMIT(GEOMETRY, max_output_components), 1},
    {"gl_MaxGeometryOutputVertices", &geometry, GLSL_LIMIT(max_geometry_output_vertices), 1},
    {"gl_MaxGeometryTotalOutputComponents", &geometry, GLSL_LIMIT(max_geometry_total_output_components), 1},

    {"gl_MaxFragmentUniformComponents", &desktop, STAGE_LIMIT(FRAGMENT, max_uniform_components), 1},
    {"gl_MaxFragmentUniformVectors", &es_vectors, STAGE_LIMIT(FRAGMENT, max_uniform_components), 4},
    {"gl_MaxTextureImageUnits", &always, STAGE_LIMIT(FRAGMENT, max_texture_image_units), 1},
    {"gl_MaxFragmentInputComponents", &desktop_150, STAGE_LIMIT(FRAGMENT, max_input_components), 1},
    {"gl_MaxFragmentInputVectors", &es_300, STAGE_LIMIT(FRAGMENT, max_input_components), 4},
    {0},
};
