/* Moves data between resources, and between them and the host. */
#pragma once

#include "drivers/vulkan/recorder.h"

/* Sets map, unmap, read_pixels, copy, blit, generate_mipmaps, barrier, flush, finish, limit_time and was_reset. */
void vulkan_init_transfer_functions(pipe_context *pipe);

/* Frees what blits have made. The context still works. */
void vulkan_finish_blits(pipe_context *pipe);
