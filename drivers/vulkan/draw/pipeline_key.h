/* The state that Vulkan 1.3 compiles into a graphics pipeline, besides its shaders. Keys are compared as bytes. */
#pragma once

#include "drivers/vulkan/context.h"

typedef struct vulkan_pipeline_key {
    vulkan_vertex_formats vertices;
    VkPrimitiveTopology topology;
    uint32_t patch_vertices;

    bool discards;
    bool clamps_depth;
    bool depth_from_minus_one;
    bool provoking_last;
    VkPolygonMode polygon_mode;
    VkLineRasterizationModeEXT line_mode;
    /* A factor of 0 does not stipple. */
    uint16_t stipple_factor;
    uint16_t stipple_pattern;

    VkSampleCountFlagBits samples;
    VkSampleMask sample_mask;
    bool shades_samples;
    bool alpha_to_coverage;
    bool alpha_to_one;
    bool has_logic_op;
    VkLogicOp logic_op;

    uint32_t color_count;
    VkFormat color_formats[PIPE_MAX_COLOR_TARGETS];
    VkPipelineColorBlendAttachmentState blends[PIPE_MAX_COLOR_TARGETS];
    VkFormat depth_format;
    VkFormat stencil_format;
} vulkan_pipeline_key;

/* For the context's `program`. */
void vulkan_make_pipeline_key(const vulkan_context *ctx, vulkan_pipeline_key *key);
