/*
 * Vertex fetch. Each attribute has a binding of its own, which leaves offsets and strides out of pipelines. An array
 * that the device cannot fetch, for its format, alignment, stride or divisor, is converted by the host.
 */
#pragma once

#include "drivers/vulkan/recorder.h"

typedef struct vulkan_context vulkan_context;

/* The part of vertex fetch that shaders and pipelines are made for, by attribute_slot. */
typedef struct vulkan_vertex_formats {
    /* FORMAT_NONE for an attribute that is not fetched. */
    uint8_t formats[ATTRIBUTE_SLOT_COUNT];
    uint32_t divisors[ATTRIBUTE_SLOT_COUNT];
    /* A vk_indirection, if the vertex shader can tell. */
    uint32_t indirection;
} vulkan_vertex_formats;

typedef struct vulkan_vertex_fetch {
    /* By attribute_slot. The offsets are those of the draw's first instance, and of vertex `shift`. */
    pipe_vertex_buffer arrays[ATTRIBUTE_SLOT_COUNT];
    VkBuffer buffers[ATTRIBUTE_SLOT_COUNT];
    /* A bit for each array that was converted, and holds a reference. */
    uint32_t converted;
    /* Vulkan has no negative offsets, so the draw must take this from the number of each vertex. */
    uint32_t shift;
    bool is_indirect;
} vulkan_vertex_fetch;

/* What commands have bound, by binding. */
typedef struct vulkan_vertex_bindings {
    uint32_t count;
    VkBuffer buffers[ATTRIBUTE_SLOT_COUNT];
    VkDeviceSize offsets[ATTRIBUTE_SLOT_COUNT];
    VkDeviceSize strides[ATTRIBUTE_SLOT_COUNT];
} vulkan_vertex_bindings;

/* Four 32-bit channels of the type that a shader gets from this format. */
pixel_format vulkan_wide_vertex_format(pixel_format format);

/*
 * Sets the context's vertex_formats. It may wait for the device. With an `indirect`, it fails if the host would have to
 * convert or shift. Whatever it returns, release `fetch` afterwards.
 */
bool vulkan_plan_vertex_fetch(vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect,
                              vulkan_vertex_fetch *fetch);
void vulkan_release_vertex_fetch(vulkan_vertex_fetch *fetch);

/* These follow vulkan_begin_command() and vulkan_order_command(). `attributes` are the vertex variant's. */
void vulkan_declare_vertex_buffers(vulkan_context *ctx, vulkan_vertex_fetch *fetch, uint32_t attributes);
void vulkan_bind_vertex_buffers(vulkan_context *ctx, const vulkan_vertex_fetch *fetch, uint32_t attributes);
