/* glBlitFramebuffer (GL 4.6, 18.3.1). */
#include <stdlib.h>

#include "gl/framebuffer/attachment.h"
#include "gl/state_tracker/images.h"

#define ALL_BUFFERS (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)

static bool refuse(gl_context *ctx, const char *reason)
{
    gl_error(ctx, GL_INVALID_OPERATION, "%s", reason);
    return false;
}

static int64_t extent(int32_t start, int32_t end)
{
    return llabs((int64_t)end - start);
}

static bool check_samples(gl_context *ctx, const gl_framebuffer_setup *read, const gl_framebuffer_setup *draw,
                          const pipe_blit *blit)
{
    const pipe_rect *from = &blit->source_rect;
    const pipe_rect *to = &blit->destination_rect;
    if (draw->samples && (gl_is_es(ctx) || (read->samples && read->samples != draw->samples)))
        return refuse(ctx, "the destination's samples do not suit the source");
    if (read->samples && gl_is_es(ctx) && memcmp(from, to, sizeof(*from)) != 0)
        return refuse(ctx, "a resolve must have the same rectangle on both sides");
    bool scales =
        extent(from->x0, from->x1) != extent(to->x0, to->x1) || extent(from->y0, from->y1) != extent(to->y0, to->y1);
    return !scales || !(read->samples || draw->samples) || refuse(ctx, "multisampled images cannot be scaled");
}

/* EXT_framebuffer_multisample_blit_scaled. */
static bool check_scaled_resolve(gl_context *ctx, const gl_framebuffer_setup *read, const gl_framebuffer_setup *draw)
{
    return (read->samples && !draw->samples) || refuse(ctx, "this filter is only for resolving samples");
}

static bool is_same_image(const gl_surface *a, const gl_surface *b)
{
    return a->pipe.texture == b->pipe.texture && a->pipe.level == b->pipe.level &&
           a->pipe.first_layer == b->pipe.first_layer;
}

static bool check_colors(gl_context *ctx, const gl_surface *from, const gl_surface *to, pipe_filter filter)
{
    const format_info *source = format_describe(from->pipe.format);
    const format_info *destination = format_describe(to->pipe.format);
    if ((source->is_integer || destination->is_integer) && source->channels[0].type != destination->channels[0].type)
        return refuse(ctx, "integer colours only go to integers of the same sign");
    if (source->is_integer && filter == PIPE_FILTER_LINEAR)
        return refuse(ctx, "integer colours cannot be filtered");
    if (!gl_is_es(ctx))
        return true;
    bool is_alike = source->channels[0].type == destination->channels[0].type &&
                    source->channels[0].bits == destination->channels[0].bits &&
                    from->format->base == to->format->base &&
                    (from->format == to->format || !((from->format->flags | to->format->flags) & INTERNAL_WIDENED));
    if (from->pipe.texture->desc.samples > 1 && !is_alike)
        return refuse(ctx, "a resolve cannot change the format");
    return !is_same_image(from, to) || refuse(ctx, "the source is also the destination");
}

static bool check_depth_stencil(gl_context *ctx, const gl_surface *from, const gl_surface *to)
{
    pixel_format source = from->pipe.format;
    pixel_format destination = to->pipe.format;
    unsigned source_bits = gl_component_bits(source, GL_DEPTH_STENCIL, COMPONENT_DEPTH);
    unsigned destination_bits = gl_component_bits(destination, GL_DEPTH_STENCIL, COMPONENT_DEPTH);
    if (source_bits && destination_bits && source_bits != destination_bits)
        return refuse(ctx, "the depth formats differ");
    return !gl_is_es(ctx) || !is_same_image(from, to) || refuse(ctx, "the source is also the destination");
}

static pipe_surface blit_surface(const gl_context *ctx, const gl_surface *surface)
{
    pipe_surface layer = surface->pipe;
    layer.layer_count = 1;
    if (!ctx->framebuffers.encodes_srgb)
        layer.format = format_linear(layer.format);
    return layer;
}

static bool blit_aspects(gl_context *ctx, pipe_blit blit, const gl_surface *from, const gl_surface *to,
                         uint32_t aspects)
{
    blit.source = blit_surface(ctx, from);
    blit.destination = blit_surface(ctx, to);
    blit.aspects = aspects;
    return st_blit(ctx, &blit);
}

static void blit_buffers(gl_context *ctx, const gl_framebuffer_setup *read, const gl_framebuffer_setup *draw,
                         const pipe_blit *blit, GLbitfield mask)
{
    /* A buffer that either side lacks is left out, without an error. */
    uint32_t colors = mask & GL_COLOR_BUFFER_BIT && read->read_color.format ? draw->color_mask : 0;
    bool has_depth = mask & GL_DEPTH_BUFFER_BIT && read->depth_bits && draw->depth_bits;
    bool has_stencil = mask & GL_STENCIL_BUFFER_BIT && read->stencil_bits && draw->stencil_bits;
    const gl_surface *from = has_depth ? &read->depth : &read->stencil;
    const gl_surface *to = has_depth ? &draw->depth : &draw->stencil;
    uint32_t aspects = (has_depth ? PIPE_ASPECT_DEPTH : 0) | (has_stencil ? PIPE_ASPECT_STENCIL : 0);
    bits_foreach (i, colors) {
        if (!check_colors(ctx, &read->read_color, &draw->colors[i], blit->filter))
            return;
    }
    if ((aspects && !check_depth_stencil(ctx, from, to)) || gl_condition_discards(ctx))
        return;

    bits_foreach (i, colors) {
        if (!blit_aspects(ctx, *blit, &read->read_color, &draw->colors[i], PIPE_ASPECT_COLOR))
            return;
    }
    if (aspects)
        blit_aspects(ctx, *blit, from, to, aspects);
}

void gl_blit_rect(gl_context *ctx, const pipe_rect *source, const pipe_rect *destination, GLbitfield mask,
                  GLenum filter)
{
    if (!gl_check_draw_framebuffer(ctx))
        return;
    pipe_blit blit = {
        .source_rect = *source,
        .destination_rect = *destination,
        .scissor = gl_draw_bounds(ctx),
        .filter = filter == GL_NEAREST ? PIPE_FILTER_NEAREST : PIPE_FILTER_LINEAR,
    };
    const gl_framebuffer_setup *read = gl_check_read_complete(ctx);
    const gl_framebuffer_setup *draw = &ctx->framebuffers.draw->setup;
    if (!read)
        return;
    bool is_scaled_resolve = (filter == GL_SCALED_RESOLVE_FASTEST_EXT || filter == GL_SCALED_RESOLVE_NICEST_EXT) &&
                             gl_knows_enum(ctx, filter);
    if (filter != GL_NEAREST && filter != GL_LINEAR && !is_scaled_resolve)
        gl_error_enum(ctx, filter, "a filter");
    else if (mask & ~ALL_BUFFERS)
        gl_error(ctx, GL_INVALID_VALUE, "mask 0x%x has bits that are no buffer's", mask);
    else if (mask & ~GL_COLOR_BUFFER_BIT && filter != GL_NEAREST)
        refuse(ctx, "depth and stencil cannot be filtered");
    else if (is_scaled_resolve ? check_scaled_resolve(ctx, read, draw) : check_samples(ctx, read, draw, &blit))
        blit_buffers(ctx, read, draw, &blit, mask);
}
