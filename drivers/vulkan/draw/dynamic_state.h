/* The state that commands set, so that changing it needs no other pipeline. */
#pragma once

#include "drivers/vulkan/context.h"

/* Records what is stale, for a draw of the context's `program`. `cull_faces` has a bit for each pipe_face. */
void vulkan_record_dynamic_state(vulkan_context *ctx, VkPrimitiveTopology topology, bool restarts, unsigned cull_faces);
