/*
 * Compiles a linked NIR shader to SPIR-V for Vulkan 1.3. It calls no Vulkan function and keeps no state, so any thread
 * may call it. The entry point is "main".
 *
 * Compile a pipeline's stages from the last to the first: each lays out its inputs, and the one before it writes
 * exactly those. Nothing is flipped: the viewport has a positive height, and the tessellation domain has Vulkan's own
 * origin.
 */
#pragma once

#include "compiler/nir/matrix_products.h"
#include "compiler/nir/nir.h"
#include "drivers/vulkan/spirv/key.h"

/* GL's range of the offsets of a gather. */
#define VK_MIN_GATHER_OFFSET (-32)
#define VK_MAX_GATHER_OFFSET 31

/* In components, of which a location has four. Where a stage has no such varyings, the limit is 0. */
typedef struct vk_stage_limits {
    /* Of each vertex, or of a fragment's inputs. */
    uint32_t input_components;
    uint32_t output_components;
    /* Of all that a control or a geometry shader writes. */
    uint32_t total_output_components;
} vk_stage_limits;

typedef struct vk_subgroup_features {
    /* A bit for each shader_stage that has subgroups. Elsewhere an invocation is alone in its own. */
    uint32_t stages;
    /* GL's size, and the device's own, which is a multiple of that. */
    uint32_t size;
    uint32_t device_size;
    /* A workgroup of at most so many of GL's subgroups can require that the device's have that size too. */
    uint32_t max_required_subgroups;
    /* VK_SUBGROUP_FEATURE_CLUSTERED_BIT */
    bool clusters;
} vk_subgroup_features;

/*
 * What the device offers, and was created with, where a shader can do without. Whatever the screen's caps promise is
 * taken for granted, as are shaderDemoteToHelperInvocation, maintenance4 and robust access to buffers and images.
 */
typedef struct vk_shader_features {
    vk_subgroup_features subgroups;
    /* Of VK_KHR_cooperative_matrix. They pass through shared memory, of which the device has so many bytes. */
    matrix_products matrix_products;
    uint32_t max_shared_size;
    vk_stage_limits stage_limits[STAGE_COUNT];
    uint32_t patch_components;
    /* Of each vertex that transform feedback records: in one buffer, and in all those of a stream. */
    uint32_t recorded_buffer_bytes;
    uint32_t recorded_stream_bytes;
    float min_interpolation_offset;
    float max_interpolation_offset;
    bool int64;
    bool int16;
    /* The sum of the sizes, of 16, 32 and 64, that have shaderSignedZeroInfNanPreserve. */
    uint8_t special_float_sizes;
    /* shaderImageFloat32Atomics; and shaderImageFloat32AtomicAdd. */
    bool image_float_exchange;
    bool image_float_add;
    /* shaderImageGatherExtended, with all of GL's range. */
    bool gather_offsets;
    /* shaderSubgroupClock */
    bool clock;
    /* VK_EXT_shader_stencil_export, VK_EXT_post_depth_coverage and VK_EXT_transform_feedback */
    bool stencil_export;
    bool post_depth_coverage;
    bool transform_feedback;
    /* shaderOutputLayer and shaderOutputViewportIndex, both. */
    bool vertex_layer;
    /* geometryShader, without which a fragment shader cannot know its primitive's number. */
    bool geometry;
} vk_shader_features;

/* Constant buffer 0 is a uniform buffer in this set, whose binding is the shader_stage. Round its range up to 16. */
#define VK_UNIFORMS_SET 1

/* A shader that the driver makes reads the push constants as this constant buffer, at constant offsets. */
#define VK_PUSH_CONSTANT_BUFFER PIPE_MAX_CONSTANT_BUFFERS

/* For what shaders do in place of the device's rasteriser and blender. */
typedef struct vk_raster_constants {
    /* Of viewport 0. */
    float viewport_scale[2];
    float viewport_translate[2];
    /* Added to x and y, in device coordinates. They are then scaled. */
    float position_shift[2];
    float position_scale;
    /* z gains depth_offset * max(depth_weights[0] * z + depth_weights[1] * w, 0), within the near and far planes. */
    float depth_offset;
    float depth_weights[2];
    /* Half the width that a smooth line is drawn with. */
    float line_reach;
    /* The pattern, from the provoking vertex on, and above its 16 bits the factor. */
    uint32_t line_stipple;
    float blend_color[4];
} vk_raster_constants;

/* One range of push constants, at offset 0, for all graphics stages. */
typedef struct vk_push_constants {
    /* 0 in a draw without indices. */
    int32_t base_vertex;
    /* Added to VertexIndex. A direct draw's firstInstance is always 0. */
    uint32_t vertex_shift;
    uint32_t base_instance;
    uint32_t draw_id;
    float point_size;
    float outer_tess_levels[4];
    float inner_tess_levels[2];
    /* For draw/polygon_shaders.c: how many triangles each polygon became, and its vulkan_polygon_flags. */
    uint32_t polygon_triangles;
    uint32_t polygon_flags;
    /* The number of the draw's first polygon. */
    uint32_t first_polygon;
    vk_raster_constants raster;
} vk_push_constants;

_Static_assert(sizeof(vk_push_constants) <= 128, "a device need not have more");

typedef enum vk_binding_kind {
    /* A uniform buffer, from unit 1 on. */
    VK_BINDING_CONSTANTS,
    VK_BINDING_STORAGE,
    /* A storage buffer that holds vk_shader_code's `table`. */
    VK_BINDING_TABLE,
    /* A combined image sampler, or a uniform texel buffer. */
    VK_BINDING_TEXTURE,
    VK_BINDING_TEXEL_BUFFER,
    /* A sampled image, without a sampler or a swizzle, for a unit that the shader filters. A cube is a 2D array. */
    VK_BINDING_TEXELS,
    /* A storage image, or a storage texel buffer, with the view's own type and format. */
    VK_BINDING_IMAGE,
    VK_BINDING_IMAGE_BUFFER,
    /* A sampled image, without a sampler: an array view of a copy of the colour target `unit`. */
    VK_BINDING_TARGET,
} vk_binding_kind;

/* One descriptor, never an array. Only units that the key shows as bound have any, and a texture may have several. */
typedef struct vk_binding {
    uint8_t kind; /* vk_binding_kind */
    uint8_t unit;
    /* Of a texture: its sampler must compare, and its view must have no swizzle. Otherwise it must not compare. */
    bool compares;
    bool is_written;
} vk_binding;

/* What a compute pipeline must require of its subgroups. */
typedef struct vk_subgroup_needs {
    /* 0 for the device's own. */
    uint32_t size;
    bool are_full;
} vk_subgroup_needs;

/* It is one allocation, which free() releases. */
typedef struct vk_shader_code {
    const uint32_t *words;
    uint32_t word_count;
    /* bindings[i] is binding `first_binding + i` of the key's set. */
    const vk_binding *bindings;
    uint32_t binding_count;
    /* For VK_BINDING_TABLE. */
    const uint32_t *table;
    uint32_t table_words;
    /* The `next` of the key of the stage before. */
    vk_interface inputs;
    /* Of a vertex shader: a bit for each attribute_slot that it fetches, from location 0 up. */
    uint32_t attributes;
    vk_subgroup_needs subgroups;
    /* Whether it reads constant buffer 0. */
    bool uses_uniforms;
    bool uses_push_constants;
    /* Of a fragment shader: whether it matters which vertex provokes. */
    bool has_flat_inputs;
} vk_shader_code;

/*
 * `shader` is what create_shader got, with its usage gathered, and `stream_layout` may be NULL. A NULL shader is the
 * tessellation control shader that passes each patch on as it is, with the levels of the push constants.
 * Returns NULL when out of memory, or, after saying so, for a shader that the device cannot run.
 */
vk_shader_code *vk_compile_shader(const vk_shader_features *features, const nir_shader *shader,
                                  const pipe_stream_layout *stream_layout, const vk_shader_key *key);
