/*
 * A screen is one device of one driver. Any thread may call it. Whatever is created may fail for lack of memory, and
 * is then NULL. A screen outlives all that was made from it.
 *
 * State objects belong to the screen, so contexts share them. One may be destroyed at any time: the driver keeps it
 * for as long as it is bound or in use.
 */
#pragma once

#include "compiler/nir/nir.h"
#include "pipe/caps.h"
#include "pipe/state.h"

#define PIPE_WAIT_FOREVER UINT64_MAX

typedef struct pipe_context pipe_context;
typedef struct pipe_fence pipe_fence;

struct pipe_screen {
    /* As GL_RENDERER shows it after "Eka", such as "CPU (x86-64 AVX2)". */
    const char *name;
    pipe_caps caps;
    /* The threads that render, the caller's included. */
    unsigned thread_count;

    void (*destroy)(pipe_screen *screen);

    /* Whether the format serves every pipe_usage in `usage`, at that sample count. */
    bool (*supports_format)(pipe_screen *screen, pixel_format format, uint32_t usage, unsigned samples);
    /* Within a pixel, from 0 to 1. */
    void (*get_sample_position)(pipe_screen *screen, unsigned samples, unsigned index, float position[2]);

    /* A new resource holds zeros. Only pipe_resource_release() destroys one. */
    pipe_resource *(*create_resource)(pipe_screen *screen, const pipe_resource_desc *desc);
    void (*destroy_resource)(pipe_screen *screen, pipe_resource *resource);

    pipe_context *(*create_context)(pipe_screen *screen);

    pipe_blend *(*create_blend)(pipe_screen *screen, const pipe_blend_desc *desc);
    void (*destroy_blend)(pipe_screen *screen, pipe_blend *blend);
    pipe_depth_stencil *(*create_depth_stencil)(pipe_screen *screen, const pipe_depth_stencil_desc *desc);
    void (*destroy_depth_stencil)(pipe_screen *screen, pipe_depth_stencil *depth_stencil);
    pipe_rasterizer *(*create_rasterizer)(pipe_screen *screen, const pipe_rasterizer_desc *desc);
    void (*destroy_rasterizer)(pipe_screen *screen, pipe_rasterizer *rasterizer);
    pipe_sampler *(*create_sampler)(pipe_screen *screen, const pipe_sampler_desc *desc);
    void (*destroy_sampler)(pipe_screen *screen, pipe_sampler *sampler);
    pipe_vertex_layout *(*create_vertex_layout)(pipe_screen *screen, const pipe_vertex_layout_desc *desc);
    void (*destroy_vertex_layout)(pipe_screen *screen, pipe_vertex_layout *layout);
    /* A view holds a reference to its resource. */
    pipe_view *(*create_view)(pipe_screen *screen, pipe_resource *resource, const pipe_view_desc *desc);
    void (*destroy_view)(pipe_screen *screen, pipe_view *view);

    /*
     * Copies a linked shader: one function, whose only variables are locals, and which meets this screen's caps.
     * Stages meet by slot and component; an input that no stage wrote is (0, 0, 0, 1). INTERPOLATE_DEFAULT is smooth.
     * A tessellation evaluation shader's layout holds the domain, spacing, order and point mode.
     * `stream_layout` is NULL unless transform feedback records this stage.
     */
    pipe_shader *(*create_shader)(pipe_screen *screen, const nir_shader *shader,
                                  const pipe_stream_layout *stream_layout);
    void (*destroy_shader)(pipe_screen *screen, pipe_shader *shader);

    /* Returns whether the work before the fence is done. */
    bool (*wait_fence)(pipe_screen *screen, pipe_fence *fence, uint64_t timeout_nanoseconds);
    void (*destroy_fence)(pipe_screen *screen, pipe_fence *fence);
};
