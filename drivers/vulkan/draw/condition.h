/* Conditional rendering: the device copies a query's result to a buffer, which each draw then depends on. */
#pragma once

#include "drivers/vulkan/recorder.h"

typedef struct vulkan_context vulkan_context;

typedef struct vulkan_condition {
    /* Made when it is first needed. */
    pipe_resource *result;
    bool is_set;
    bool is_inverted;
} vulkan_condition;

bool vulkan_set_condition(pipe_context *pipe, pipe_query *query, bool is_inverted);

/* Follows vulkan_begin_command(). Without a condition it is VK_NULL_HANDLE, and the others then do nothing. */
VkBuffer vulkan_declare_condition(vulkan_context *ctx);
/* These stand right before and after the draw. */
void vulkan_begin_condition(vulkan_context *ctx, VkBuffer condition);
void vulkan_end_condition(vulkan_context *ctx, VkBuffer condition);
