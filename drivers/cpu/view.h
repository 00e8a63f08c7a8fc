/* Views and samplers, through which kernels reach textures and images. Both are immutable. */
#pragma once

#include "drivers/cpu/resource.h"
#include "drivers/cpu/shader/texture_abi.h"

struct pipe_view {
    pipe_object object;
    pipe_resource *resource;
    pipe_view_desc desc;
    /* Where its first level starts in the resource. The levels' offsets count from there. */
    size_t offset;
    kernel_level first_level;
    /* One, if it has more levels. */
    kernel_levels levels[];
};

struct pipe_sampler {
    pipe_object object;
    pipe_sampler_desc desc;
};

/* NULL without memory. */
pipe_sampler *cpu_sampler_create(pipe_screen *screen, const pipe_sampler_desc *desc);
pipe_view *cpu_view_create(pipe_screen *screen, pipe_resource *resource, const pipe_view_desc *desc);

/* What a kernel is compiled for, and what it reads, for a view through a sampler. An image has no sampler. */
sampler_key make_sampler_key(const pipe_view *view, const pipe_sampler *sampler);
void describe_texture(const pipe_view *view, const pipe_sampler *sampler, kernel_texture *texture);
