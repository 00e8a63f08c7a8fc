/*
 * Copies of what the host has staged. One that no command of the open batch depends on runs before all of them, so it
 * neither ends the render pass nor makes draws wait for each other.
 */
#pragma once

#include "drivers/vulkan/recorder.h"

typedef struct vulkan_upload {
    vulkan_storage *destination;
    /* The device has no writes to it under way. */
    vulkan_storage *staging;
    /* The part that is written, in units of any kind, so that parts that overlap have ranges that do. */
    uint64_t start;
    uint64_t end;
    /* No recorded command reads that part. */
    bool is_unsynchronized;
} vulkan_upload;

bool vulkan_can_upload_early(const vulkan_recorder *recorder, const vulkan_storage *destination,
                             bool is_unsynchronized);

/* Returns where to record the copy, or NULL when out of memory. */
VkCommandBuffer vulkan_begin_upload(vulkan_recorder *recorder, const vulkan_upload *upload);
