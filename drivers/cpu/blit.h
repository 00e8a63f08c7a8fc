/* The pipe context's calls that convert, scale or resolve pixels. Each is ordered after the work that it depends on. */
#pragma once

#include "pipe/context.h"

bool cpu_blit(pipe_context *pipe, const pipe_blit *blit);
/* If a blit resolves a target of the open scene, has its tiles do that while they are in hand, and returns true. */
bool try_to_resolve_in_scene(pipe_context *pipe, const pipe_blit *blit);
bool cpu_generate_mipmaps(pipe_context *pipe, const pipe_surface *base, unsigned last_level);
bool cpu_read_pixels(pipe_context *pipe, const pipe_surface *surface, const pipe_rect *rect,
                     const pixel_rows *destination);
