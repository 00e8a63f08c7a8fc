/*
 * Transform feedback. Each draw records into the rest of the targets. The host counts how far they have come for as
 * long as it can tell. From the first draw that only the device can count, the device's counters go on from there,
 * which takes a barrier between draws, and no wait.
 */
#pragma once

#include "drivers/vulkan/draw/span.h"

typedef struct vulkan_stream_state {
    pipe_buffer_range targets[PIPE_MAX_STREAM_TARGETS];
    unsigned target_count;
    pipe_stream_progress progress;
    /* A draw has recorded since they were bound. Until then, they may overlap what the render pass has recorded. */
    bool has_recorded;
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
    /* The caller sets these three. Planning may find that the device must count after all. */
    unsigned corners;
    bool is_counted_by_device;
    uint64_t primitive_count;
    /* By target, where the device counts. */
    VkBuffer counters[PIPE_MAX_STREAM_TARGETS];
    /* A bit for each pipe_query_type of generated primitives that this counts, since the device has no better way. */
    uint32_t generated_types;
    /* A bit for each stream that needs a span, for its queries. */
    uint32_t watched_streams;
    vulkan_span spans[PIPE_MAX_STREAMS];
} vulkan_capture;

pipe_stream_progress vulkan_bind_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                                const pipe_stream_progress *start);

/* Follows vulkan_begin_command(), and declares the targets. `layout` may be NULL. False when out of memory. */
bool vulkan_plan_capture(vulkan_context *ctx, const pipe_stream_layout *layout, vulkan_capture *capture);

/* These stand right before and after the draw. False when out of memory. */
void vulkan_begin_capture(vulkan_context *ctx, vulkan_capture *capture);
bool vulkan_end_capture(vulkan_context *ctx, vulkan_capture *capture);
