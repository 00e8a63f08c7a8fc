/* Vulkan's functions, without their prefix. Eka does not link with libvulkan, so all are found at run time. */
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "drivers/vulkan/cooperative_matrix_khr.h"

// clang-format off
#define VULKAN_INSTANCE_FUNCTIONS(X) \
    X(CreateDevice) X(DestroyInstance) X(EnumerateDeviceExtensionProperties) X(EnumeratePhysicalDevices) \
    X(GetDeviceProcAddr) X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceFormatProperties) \
    X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceCooperativeMatrixPropertiesKHR) X(GetPhysicalDeviceCalibrateableTimeDomainsEXT)

/* Those of an extension that the device lacks are NULL. */
#define VULKAN_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(DeviceWaitIdle) X(GetDeviceQueue) X(QueueSubmit) \
    X(CreateSemaphore) X(DestroySemaphore) X(GetSemaphoreCounterValue) X(WaitSemaphores) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) X(InvalidateMappedMemoryRanges) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements2) X(BindImageMemory) \
    X(CreateBufferView) X(DestroyBufferView) X(CreateImageView) X(DestroyImageView) \
    X(CreateSampler) X(DestroySampler) X(CreateShaderModule) X(DestroyShaderModule) \
    X(CreatePipelineCache) X(DestroyPipelineCache) X(GetPipelineCacheData) \
    X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(CreateGraphicsPipelines) X(CreateComputePipelines) X(DestroyPipeline) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) \
    X(CreateDescriptorPool) X(ResetDescriptorPool) X(DestroyDescriptorPool) \
    X(AllocateDescriptorSets) X(UpdateDescriptorSets) \
    X(CreateQueryPool) X(ResetQueryPool) X(GetQueryPoolResults) X(DestroyQueryPool) \
    X(CreateCommandPool) X(ResetCommandPool) X(DestroyCommandPool) \
    X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) \
    X(CmdPipelineBarrier) X(CmdBeginRendering) X(CmdEndRendering) \
    X(CmdCopyBuffer) X(CmdCopyImage) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdFillBuffer) \
    X(CmdBlitImage) X(CmdResolveImage) X(CmdClearColorImage) X(CmdClearDepthStencilImage) X(CmdClearAttachments) \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushDescriptorSetKHR) X(CmdPushConstants) \
    X(CmdBindVertexBuffers2) X(CmdBindIndexBuffer) X(CmdSetVertexInputEXT) \
    X(CmdDraw) X(CmdDrawIndexed) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdDrawIndirectByteCountEXT) \
    X(CmdDrawIndirect) X(CmdDrawIndexedIndirect) X(CmdDrawIndirectCount) X(CmdDrawIndexedIndirectCount) \
    X(CmdBeginConditionalRenderingEXT) X(CmdEndConditionalRenderingEXT) X(CmdCopyQueryPoolResults) \
    X(CmdSetViewportWithCount) X(CmdSetScissorWithCount) X(CmdSetLineWidth) X(CmdSetLineStippleEXT) \
    X(CmdSetDepthBias) X(CmdSetDepthBiasEnable) X(CmdSetBlendConstants) X(CmdSetCullMode) X(CmdSetFrontFace) \
    X(CmdSetPrimitiveTopology) X(CmdSetPrimitiveRestartEnable) X(CmdSetRasterizerDiscardEnable) \
    X(CmdSetDepthTestEnable) X(CmdSetDepthWriteEnable) X(CmdSetDepthCompareOp) X(CmdSetStencilTestEnable) \
    X(CmdSetStencilOp) X(CmdSetStencilCompareMask) X(CmdSetStencilWriteMask) X(CmdSetStencilReference) \
    X(CmdBeginQuery) X(CmdEndQuery) X(CmdBeginQueryIndexedEXT) X(CmdEndQueryIndexedEXT) \
    X(CmdResetQueryPool) X(CmdWriteTimestamp) X(GetCalibratedTimestampsEXT) \
    X(CmdBindTransformFeedbackBuffersEXT) X(CmdBeginTransformFeedbackEXT) X(CmdEndTransformFeedbackEXT)
// clang-format on

#define VULKAN_FUNCTION_POINTER(name) PFN_vk##name name;

typedef struct vulkan_functions {
    VULKAN_INSTANCE_FUNCTIONS(VULKAN_FUNCTION_POINTER)
    VULKAN_DEVICE_FUNCTIONS(VULKAN_FUNCTION_POINTER)
} vulkan_functions;

/* Puts the struct `extension` into the chain of `info`. */
#define VULKAN_CHAIN(info, extension) ((extension).pNext = (info).pNext, (info).pNext = &(extension))
