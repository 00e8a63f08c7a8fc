/*
 * Transform feedback. The pipe interface wants to know at once how far the targets have come, so the host keeps that
 * count, and each draw records into the rest of the targets.
 */
#pragma once

#include "drivers/vulkan/draw/span.h"

typedef struct vulkan_stream_state {
    pipe_buffer_range targets[PIPE_MAX_STREAM_TARGETS];
    unsigned target_count;
    pipe_stream_progress progress;
} vulkan_stream_state;

/* What one draw records. */
typedef struct vulkan_capture {
    /* A bit for each stream, and for each target. */
    uint32_t streams;
    uint32_t targets;
    /* In vertices. */
    uint32_t room[PIPE_MAX_STREAMS];
    VkBuffer buffers[PIPE_MAX_STREAM_TARGETS];
    VkDeviceSize offsets[PIPE_MAX_STREAM_TARGETS];
    VkDeviceSize sizes[PIPE_MAX_STREAM_TARGETS];
    /* The caller sets these three. Only the device can count what a geometry or tessellation shader makes. */
    unsigned corners;
    bool is_counted_by_device;
    uint64_t primitive_count;
    vulkan_span spans[PIPE_MAX_STREAMS];
} vulkan_capture;

pipe_stream_progress vulkan_bind_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                                const pipe_stream_progress *start);

/* Follows vulkan_begin_command(), and declares the targets. `layout` may be NULL. False when out of memory. */
bool vulkan_plan_capture(vulkan_context *ctx, const pipe_stream_layout *layout, vulkan_capture *capture);

/* These stand right before and after the draw. Ending waits for the draw, if the device has to count. */
void vulkan_begin_capture(vulkan_context *ctx, vulkan_capture *capture);
void vulkan_end_capture(vulkan_context *ctx, vulkan_capture *capture);
