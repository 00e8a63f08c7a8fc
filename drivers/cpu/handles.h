/* A context's table of resident textures and images, and how scenes come to hold it. */
#pragma once

#include "drivers/cpu/context.h"
#include "drivers/cpu/shader/handle_lookup.h"

/* pipe_context's set_handle. */
bool cpu_set_handle(pipe_context *pipe, uint32_t index, pipe_view *view, pipe_sampler *sampler, bool is_written);

/* For a stage that uses handles: gives its kernel the table, and the open scene all that is in it. */
bool snapshot_handles(cpu_context *ctx, shader_stage stage, kernel_resources *resources);

/* Waits for the work that writes anything resident. */
void wait_for_handles(cpu_context *ctx);
