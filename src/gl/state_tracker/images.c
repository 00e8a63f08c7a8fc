#include "gl/state_tracker/images.h"

#include "gl/framebuffer/framebuffer.h"
#include "gl/state_tracker/state_tracker.h"
#include "util/stats.h"

bool st_image_map(gl_context *ctx, const gl_image *image, const pipe_box *box, uint32_t flags, pipe_mapping *mapping)
{
    pipe_context *pipe = ctx->st->pipe;
    *mapping = (pipe_mapping){.resource = image->resource, .level = image->level, .box = *box, .flags = flags};
    mapping->box.z += (int32_t)image->first_layer;

    /* A driver need not wait for earlier draws if nothing that they read has to stay. */
    pipe_box whole = pipe_level_box(image->resource, 0);
    if (flags & PIPE_MAP_DISCARD_BOX && image->resource->desc.levels == 1 &&
        memcmp(&mapping->box, &whole, sizeof(whole)) == 0)
        mapping->flags |= PIPE_MAP_DISCARD_ALL;
    return st_check_memory(ctx, pipe->map(pipe, mapping));
}

void st_image_unmap(gl_context *ctx, pipe_mapping *mapping)
{
    st_check_memory(ctx, ctx->st->pipe->unmap(ctx->st->pipe, mapping));
}

bool st_image_copy(gl_context *ctx, const gl_image *destination, const pipe_box *destination_box,
                   const gl_image *source, const pipe_box *source_box)
{
    pipe_context *pipe = ctx->st->pipe;
    pipe_box box = *source_box;
    box.z += (int32_t)source->first_layer;
    const int32_t origin[3] = {destination_box->x, destination_box->y,
                               destination_box->z + (int32_t)destination->first_layer};
    return st_check_memory(ctx, pipe->copy(pipe, destination->resource, destination->level, origin, source->resource,
                                           source->level, &box));
}

bool st_image_move(gl_context *ctx, gl_image *image, pipe_resource *resource, unsigned level, unsigned first_layer)
{
    pipe_context *pipe = ctx->st->pipe;
    pipe_box box = gl_shape_box(&image->shape);
    if (!st_image_copy(ctx, &(gl_image){.resource = resource, .level = level, .first_layer = first_layer}, &box, image,
                       &box))
        return false;
    /* Other contexts that share the texture did nothing that would make them wait for this copy. */
    if (atomic_load(&ctx->shared->contexts.owners) > 1)
        pipe->flush(pipe, NULL);

    pipe_resource_assign(&image->resource, resource);
    image->level = level;
    image->first_layer = first_layer;
    image->is_shared = false;
    gl_images_changed();
    return true;
}

bool st_copy_overlap(gl_context *ctx, pipe_resource *destination, pipe_resource *source)
{
    pipe_box box = pipe_level_box(source, 0);
    box.width = MIN(box.width, (int32_t)destination->desc.width);
    box.height = MIN(box.height, (int32_t)destination->desc.height);
    return st_check_memory(ctx, ctx->st->pipe->copy(ctx->st->pipe, destination, 0, (int32_t[3]){0}, source, 0, &box));
}

bool st_blit(gl_context *ctx, const pipe_blit *blit)
{
    return st_check_memory(ctx, ctx->st->pipe->blit(ctx->st->pipe, blit));
}

bool st_generate_mipmaps(gl_context *ctx, const pipe_surface *base, unsigned last_level)
{
    return st_check_memory(ctx, ctx->st->pipe->generate_mipmaps(ctx->st->pipe, base, last_level));
}

bool st_read_pixels(gl_context *ctx, const pipe_surface *surface, const pipe_rect *rect, const pixel_rows *destination)
{
    pipe_surface linear = *surface;
    linear.format = format_linear(surface->format);
    bool is_read = ctx->st->pipe->read_pixels(ctx->st->pipe, &linear, rect, destination);
    stats_note_finish();
    return st_check_memory(ctx, is_read);
}

static void bind_framebuffer(st_context *st, const pipe_framebuffer *framebuffer)
{
    /* The driver holds what is bound, so an equal pointer is the same resource. */
    if (memcmp(framebuffer, &st->framebuffer, sizeof(*framebuffer)) == 0)
        return;
    st->framebuffer = *framebuffer;
    st->pipe->set_framebuffer(st->pipe, framebuffer);
}

/* The layers of a surface from `first` on, or no surface. */
static pipe_surface later_layers(const pipe_surface *surface, uint32_t first, uint32_t *layers)
{
    if (surface->layer_count <= first)
        return (pipe_surface){0};
    pipe_surface rest = *surface;
    rest.first_layer += first;
    rest.layer_count -= first;
    *layers = MIN(*layers, rest.layer_count);
    return rest;
}

bool st_clear_extra_layers(gl_context *ctx, const pipe_clear *clear)
{
    const pipe_framebuffer bound = ctx->st->framebuffer;
    pipe_framebuffer rest = bound;
    bool succeeded = true;
    while (succeeded && gl_draw_setup(ctx)->layers) {
        uint32_t cleared = rest.layers;
        rest.layers = UINT32_MAX;
        for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++)
            rest.colors[i] = later_layers(&rest.colors[i], cleared, &rest.layers);
        rest.depth_stencil = later_layers(&rest.depth_stencil, cleared, &rest.layers);
        if (rest.layers == UINT32_MAX)
            break;
        bind_framebuffer(ctx->st, &rest);
        succeeded = ctx->st->pipe->clear(ctx->st->pipe, clear);
    }
    bind_framebuffer(ctx->st, &bound);
    return succeeded;
}

void st_update_framebuffer(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    pipe_framebuffer framebuffer = {
        .width = setup->width,
        .height = setup->height,
        .layers = MAX(setup->layers, 1),
        .samples = MAX(setup->samples, 1),
        .depth_stencil = setup->depth_bits ? setup->depth.pipe : setup->stencil.pipe,
    };
    bits_foreach (i, setup->color_mask) {
        framebuffer.colors[i] = setup->colors[i].pipe;
        if (!ctx->framebuffers.encodes_srgb)
            framebuffer.colors[i].format = format_linear(framebuffer.colors[i].format);
    }
    bind_framebuffer(ctx->st, &framebuffer);
}
