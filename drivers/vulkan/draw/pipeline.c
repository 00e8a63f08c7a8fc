#include "drivers/vulkan/draw/pipeline.h"

#include <stdlib.h>

#include "drivers/vulkan/draw/shared.h"

typedef struct vulkan_pipeline {
    struct vulkan_pipeline *next;
    VkPipeline handle;
    vulkan_pipeline_key key;
} vulkan_pipeline;

/* All that Vulkan 1.3 lets commands set, and that Eka changes. See dynamic_state.c. */
static const VkDynamicState dynamic_states[] = {
    VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
    VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
    VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
    VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE,
    VK_DYNAMIC_STATE_CULL_MODE,
    VK_DYNAMIC_STATE_FRONT_FACE,
    VK_DYNAMIC_STATE_LINE_WIDTH,
    VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_BIAS,
    VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
    VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
    VK_DYNAMIC_STATE_STENCIL_OP,
    VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
    VK_DYNAMIC_STATE_STENCIL_REFERENCE,
    VK_DYNAMIC_STATE_BLEND_CONSTANTS,
    /* Last, as a pipeline without attributes leaves it out. */
    VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE,
};

typedef struct vertex_input {
    VkPipelineVertexInputStateCreateInfo info;
    VkPipelineVertexInputDivisorStateCreateInfoEXT divisor_info;
    VkVertexInputBindingDescription bindings[ATTRIBUTE_SLOT_COUNT];
    VkVertexInputAttributeDescription attributes[ATTRIBUTE_SLOT_COUNT];
    VkVertexInputBindingDivisorDescriptionEXT divisors[ATTRIBUTE_SLOT_COUNT];
} vertex_input;

static void describe_vertex_input(const vulkan_program *program, const vulkan_vertex_formats *vertices,
                                  vertex_input *input)
{
    uint32_t count = 0;
    uint32_t divisor_count = 0;
    bits_foreach (slot, program->stages[STAGE_VERTEX]->code->attributes) {
        uint32_t divisor = vertices->divisors[slot];
        input->bindings[count] = (VkVertexInputBindingDescription){
            .binding = count, .inputRate = divisor ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
        input->attributes[count] = (VkVertexInputAttributeDescription){
            .location = count,
            .binding = count,
            .format = program->screen->formats[vertices->formats[slot]].buffer_format,
        };
        if (divisor > 1)
            input->divisors[divisor_count++] = (VkVertexInputBindingDivisorDescriptionEXT){count, divisor};
        count++;
    }
    input->divisor_info = (VkPipelineVertexInputDivisorStateCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT,
        .vertexBindingDivisorCount = divisor_count,
        .pVertexBindingDivisors = input->divisors,
    };
    input->info = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .pNext = divisor_count ? &input->divisor_info : NULL,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = input->bindings,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = input->attributes,
    };
}

typedef struct rasterization {
    VkPipelineRasterizationStateCreateInfo info;
    VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking;
    VkPipelineRasterizationLineStateCreateInfoEXT lines;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineViewportDepthClipControlCreateInfoEXT depth_range;
    VkPipelineMultisampleStateCreateInfo multisample;
} rasterization;

static void describe_rasterization(const vulkan_pipeline_key *key, rasterization *state)
{
    *state = (rasterization){
        .info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                 .depthClampEnable = key->clamps_depth,
                 .rasterizerDiscardEnable = key->discards,
                 .polygonMode = key->polygon_mode,
                 .lineWidth = 1},
        .provoking = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
                      .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT},
        .lines = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
                  .lineRasterizationMode = key->line_mode,
                  .stippledLineEnable = key->stipple_factor != 0,
                  .lineStippleFactor = key->stipple_factor,
                  .lineStipplePattern = key->stipple_pattern},
        .viewport = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO},
        .depth_range = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
                        .negativeOneToOne = VK_TRUE},
        .multisample = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                        .rasterizationSamples = key->samples,
                        .sampleShadingEnable = key->shades_samples,
                        .minSampleShading = key->shades_samples,
                        .pSampleMask = &key->sample_mask,
                        .alphaToCoverageEnable = key->alpha_to_coverage,
                        .alphaToOneEnable = key->alpha_to_one},
    };
    if (key->provoking_last)
        VULKAN_CHAIN(state->info, state->provoking);
    if (key->line_mode != VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT)
        VULKAN_CHAIN(state->info, state->lines);
    if (key->depth_from_minus_one)
        VULKAN_CHAIN(state->viewport, state->depth_range);
}

static VkPipelineShaderStageCreateInfo describe_stage(const vulkan_program *program, shader_stage stage)
{
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = vulkan_stage_bit(stage),
        .module = program->stages[stage]->module,
        .pName = "main",
    };
}

static VkResult create_graphics_pipeline(const vulkan_program *program, const vulkan_pipeline_key *key,
                                         VkPipeline *pipeline)
{
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    uint32_t stage_count = 0;
    for (shader_stage stage = 0; stage < STAGE_COMPUTE; stage++) {
        if (program->stages[stage])
            stages[stage_count++] = describe_stage(program, stage);
    }
    vertex_input input;
    describe_vertex_input(program, &key->vertices, &input);
    rasterization raster;
    describe_rasterization(key, &raster);

    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = key->topology};
    VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = key->patch_vertices};
    VkPipelineDepthStencilStateCreateInfo depth_stencil = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .logicOpEnable = key->has_logic_op,
        .logicOp = key->logic_op,
        .attachmentCount = key->color_count,
        .pAttachments = key->blends,
    };
    VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = ARRAY_SIZE(dynamic_states) - (input.info.vertexBindingDescriptionCount == 0),
        .pDynamicStates = dynamic_states,
    };
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = key->color_count,
        .pColorAttachmentFormats = key->color_formats,
        .depthAttachmentFormat = key->depth_format,
        .stencilAttachmentFormat = key->stencil_format,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState = &input.info,
        .pInputAssemblyState = &assembly,
        .pTessellationState = key->patch_vertices ? &tessellation : NULL,
        .pViewportState = &raster.viewport,
        .pRasterizationState = &raster.info,
        .pMultisampleState = &raster.multisample,
        .pDepthStencilState = &depth_stencil,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = program->layout,
    };
    const vulkan_screen *screen = program->screen;
    return screen->vk.CreateGraphicsPipelines(screen->device, screen->draw_shared->pipeline_cache, 1, &info, NULL,
                                              pipeline);
}

static VkResult create_compute_pipeline(const vulkan_program *program, VkPipeline *pipeline)
{
    const vulkan_screen *screen = program->screen;
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = describe_stage(program, STAGE_COMPUTE),
        .layout = program->layout,
    };
    vk_subgroup_needs needs = program->stages[STAGE_COMPUTE]->code->subgroups;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = needs.size,
    };
    if (needs.size)
        info.stage.pNext = &size;
    if (needs.are_full)
        info.stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    return screen->vk.CreateComputePipelines(screen->device, screen->draw_shared->pipeline_cache, 1, &info, NULL,
                                             pipeline);
}

/* A compute pipeline has no key. */
static VkPipeline add_pipeline(vulkan_program *program, const vulkan_pipeline_key *key)
{
    vulkan_pipeline *pipeline = calloc(1, sizeof(*pipeline));
    if (!pipeline)
        return VK_NULL_HANDLE;
    VkResult result = key ? create_graphics_pipeline(program, key, &pipeline->handle)
                          : create_compute_pipeline(program, &pipeline->handle);
    if (!vulkan_check(program->screen, result)) {
        free(pipeline);
        return VK_NULL_HANDLE;
    }
    if (key)
        memcpy(&pipeline->key, key, sizeof(*key));
    pipeline->next = program->pipelines;
    program->pipelines = pipeline;
    return pipeline->handle;
}

VkPipeline vulkan_graphics_pipeline(vulkan_program *program, const vulkan_pipeline_key *key)
{
    for (vulkan_pipeline **link = &program->pipelines; *link; link = &(*link)->next) {
        vulkan_pipeline *pipeline = *link;
        if (memcmp(&pipeline->key, key, sizeof(*key)) != 0)
            continue;
        *link = pipeline->next;
        pipeline->next = program->pipelines;
        program->pipelines = pipeline;
        return pipeline->handle;
    }
    return add_pipeline(program, key);
}

VkPipeline vulkan_compute_pipeline(vulkan_program *program)
{
    return program->pipelines ? program->pipelines->handle : add_pipeline(program, NULL);
}

void vulkan_destroy_pipelines(vulkan_program *program)
{
    while (program->pipelines) {
        vulkan_pipeline *pipeline = program->pipelines;
        program->pipelines = pipeline->next;
        program->screen->vk.DestroyPipeline(program->screen->device, pipeline->handle, NULL);
        free(pipeline);
    }
}
