/*
 * The state that a shader is compiled for. Keys are compared as bytes: start from zeros, and set only what belongs to
 * the stage and to the units and slots that the shader's usage names.
 */
#pragma once

#include "compiler/types/type.h"
#include "pipe/state.h"

#define VK_MAX_LOCATIONS 32

/* Where a stage takes its inputs. It is all zeros for none. */
typedef struct vk_interface {
    /* Of an evaluation shader: a bit for each generic patch_slot. */
    uint32_t patch_slots;
    /* A bit for each location that holds floats. The others hold unsigned integers. */
    uint32_t interpolated_locations;
    /* For each component of each location: its varying_slot * 4 + its component; or 0, since a position has none. */
    uint8_t varyings[VK_MAX_LOCATIONS][4];
    bool reads_position;
    uint8_t reserved[3];
} vk_interface;

typedef struct vk_texture_key {
    bool is_bound;
    bool is_multisampled;
    /* The type_base of its texels. GL leaves a lookup of another type undefined, and Vulkan forbids it. */
    uint8_t result;
    bool compares;
    /* Of a comparison with fixed-point depths, which the device may store as floats. */
    bool clamps_reference;
    /* A bit for each axis whose coordinate the shader clamps, for PIPE_WRAP_CLAMP. */
    uint8_t clamped_axes;
    /* With `clamped_axes`: whether the level of detail makes any difference. */
    bool needs_lod;
    /* The unit has no sampler of the device's. See filter.c. */
    bool filters_in_shader;
    /* Only where the shader applies it: where it compares or filters, and of a buffer, whose view has none. */
    uint8_t swizzle[4];
    /* Only where the shader filters. Its border is a texel. */
    pipe_sampler_desc sampler;
} vk_texture_key;

typedef struct vk_image_key {
    /* FORMAT_NONE for a unit without a view. */
    uint8_t format;
    uint8_t target; /* pipe_target */
    bool is_multisampled;
    uint8_t reserved;
} vk_image_key;

/* TYPE_FLOAT, TYPE_INT or TYPE_UINT: of a colour format, and of what any view shows. */
type_base vk_texel_type(pixel_format format);
type_base vk_texel_type_of_view(const pipe_view_desc *view);

/* Of a unit that has a view. A buffer needs no sampler. Each shader then takes vk_texture_key_for_lookups() of it. */
vk_texture_key vk_texture_key_of(const pipe_resource_desc *resource, const pipe_view_desc *view,
                                 const pipe_sampler_desc *sampler);
/* Changes a key, for a sampler that the device cannot make. */
void vk_filter_in_shader(vk_texture_key *key, const pipe_view_desc *view, const pipe_sampler_desc *sampler);
/* `has_offsets` is whether any of the shader's lookups on the unit has a texel offset. */
vk_texture_key vk_texture_key_for_lookups(const vk_texture_key *unit, bool has_offsets);

bool vk_is_cube(const pipe_view_desc *view);
/* Whether the filter within a level is ever linear. */
bool vk_mixes_texels(const pipe_sampler_desc *sampler);
/* The mode that the device's sampler must have along an axis. It is one of those that Vulkan has. */
pipe_wrap vk_native_wrap(const pipe_sampler_desc *sampler, unsigned axis);
bool vk_reaches_border(const pipe_view_desc *view, const pipe_sampler_desc *sampler);
/* Devices need not clamp a border to the format's range, so it takes the way of a texel. It is not swizzled. */
color_value vk_border_texel(const pipe_view_desc *view, const pipe_sampler_desc *sampler);

/* Whether the device reads a draw's parameters from a buffer, so that they are not among the push constants. */
typedef enum vk_indirection {
    VK_DRAWN_DIRECTLY,
    VK_DRAWN_INDIRECTLY,
    VK_DRAWN_INDIRECTLY_WITH_INDICES,
} vk_indirection;

/* The system values that depend on it. */
#define VK_DRAW_PARAMETERS                                                                                             \
    (BIT(SYSTEM_INSTANCE_ID) | BIT(SYSTEM_BASE_VERTEX) | BIT(SYSTEM_BASE_INSTANCE) | BIT(SYSTEM_DRAW_ID))

typedef struct vk_vertex_key {
    /* The pixel_format of each attribute_slot's element. FORMAT_NONE is not fetched. */
    uint8_t formats[ATTRIBUTE_SLOT_COUNT];
    uint32_t indirection; /* vk_indirection */
} vk_vertex_key;

typedef enum vk_point_size {
    /* For a pipeline that draws no points. */
    VK_POINT_SIZE_NONE,
    VK_POINT_SIZE_PUSHED,
    /* The pushed one, if the shader writes none. */
    VK_POINT_SIZE_FROM_SHADER,
} vk_point_size;

/* Of the last stage before the rasteriser. */
typedef struct vk_raster_key {
    bool is_last;
    /* Maps clip space z from [-w, w] to [0, w]. Leave it off where VK_EXT_depth_clip_control does that. */
    bool halves_depth;
    uint8_t clip_distances;
    uint8_t point_size; /* vk_point_size */
    /* Rounds the size to whole pixels, for points that are not sprites. */
    bool rounds_point_size;
    /* Writes gl_Layer as 0, for a framebuffer of one layer. */
    bool ignores_layer;
    /* Moves the position as vk_raster_constants says, and passes it to a fragment shader that draws lines itself. */
    bool adjusts_position;
    /* With that: pipe_rasterizer_desc's. */
    bool depth_zero_to_one;
} vk_raster_key;

typedef enum vk_point_coord {
    /* For lines and polygons. Without `smooths_lines`, a smooth line has full coverage, and the device smooths it. */
    VK_POINT_COORD_NONE,
    VK_POINT_COORD_FROM_BOTTOM,
    VK_POINT_COORD_FROM_TOP,
} vk_point_coord;

/* The part of pipe_blend_desc that the shader does, and that the device must not. The write masks are not used. */
typedef pipe_blend_desc vk_blend_key;

typedef struct vk_fragment_key {
    /* The pixel_format of each colour target, or FORMAT_NONE. vk_output_format() makes fewer variants. */
    uint8_t targets[PIPE_MAX_COLOR_TARGETS];
    /* Of the framebuffer. */
    uint8_t samples;
    /* pipe_rasterizer_desc's, where there are several samples. */
    bool multisample;
    bool sample_shading;
    /* Multisampling is off, and the draw is shifted so that the one sample that is shaded stands for the centre. */
    bool samples_center;
    /* The device blends target 0 with the second colour. */
    bool dual_source;
    /* The device does alpha to coverage, which needs an output 0, even if there is no such target. */
    bool alpha_to_coverage;
    vk_blend_key blend;
    /* A bit for each target that is read as a 1D array, not a 2D one. */
    uint8_t row_targets;
    /* Targets are read at the fragment's layer and sample, not at 0. */
    bool reads_own_layer;
    bool reads_own_sample;
    /* For a device that cannot. */
    bool stipples_lines;
    bool smooths_lines;
    uint8_t point_coord; /* vk_point_coord */
    /* A geometry or an evaluation shader comes before it, so gl_PrimitiveID is one of its outputs. */
    bool follows_geometry;
    uint8_t reserved[1];
} vk_fragment_key;

/* One format for all that take the same type of output. Give the real one if the shader reads the target. */
pixel_format vk_output_format(pixel_format format);

typedef struct vk_shader_key {
    /* Where its descriptors go. */
    uint16_t set;
    uint16_t first_binding;
    /* A bit for each that is bound. The others read as zeros, and get no descriptor. Buffer 0 always is. */
    uint32_t constant_buffers;
    uint32_t storage_buffers;
    /* The words by which each storage buffer's descriptor starts early, to be aligned as the device needs. */
    uint8_t storage_skews[PIPE_MAX_STORAGE_BUFFERS];
    /* Of the default tessellation control shader. */
    uint16_t patch_vertices;
    /* Of a geometry shader that reads gl_PrimitiveIDIn. */
    bool follows_tessellation;
    uint8_t reserved;
    vk_vertex_key vertex;
    vk_raster_key raster;
    vk_fragment_key fragment;
    /* The inputs of the next stage, or zeros. */
    vk_interface next;
    vk_texture_key textures[PIPE_MAX_SAMPLERS];
    vk_image_key images[PIPE_MAX_IMAGES];
} vk_shader_key;
