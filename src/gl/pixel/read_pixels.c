/* glReadPixels (GL 4.6, 18.2). */
#include "gl/pixel/pixel.h"
#include "gl/state_tracker/images.h"

const gl_surface *gl_check_read_surface(gl_context *ctx, const gl_framebuffer_setup *setup, gl_pixel_kind kind)
{
    const gl_surface *surface = &setup->read_color;
    const char *what = "colour buffer to read";
    if (kind == PIXELS_DEPTH) {
        surface = &setup->depth;
        what = "depth buffer";
    } else if (kind == PIXELS_STENCIL || kind == PIXELS_DEPTH_STENCIL) {
        surface = kind == PIXELS_STENCIL || setup->depth_bits ? &setup->stencil : &setup->depth;
        what = surface == &setup->depth ? "depth buffer" : "stencil buffer";
    }
    if (!surface->format || kind == PIXELS_COLOR_INDEX) {
        gl_error(ctx, GL_INVALID_OPERATION, "the framebuffer has no %s", surface->format ? "colour indices" : what);
        return NULL;
    }
    if (format_describe(surface->pipe.format)->is_integer != (kind == PIXELS_INTEGER)) {
        gl_error(ctx, GL_INVALID_OPERATION, "integer colours and other colours do not convert into each other");
        return NULL;
    }
    return surface;
}

static bool clip_span(int32_t *start, int32_t *length, uint32_t limit)
{
    int64_t end = MIN((int64_t)*start + *length, (int64_t)limit);
    *start = MAX(*start, 0);
    *length = (int32_t)MAX(end - *start, 0);
    return *length > 0;
}

bool gl_clip_to_framebuffer(const gl_framebuffer_setup *setup, pipe_box *box)
{
    return clip_span(&box->x, &box->width, setup->width) && clip_span(&box->y, &box->height, setup->height);
}

static pipe_rect box_rect(const pipe_box *box)
{
    return (pipe_rect){box->x, box->y, box->x + box->width, box->y + box->height};
}

bool gl_read_surface(gl_context *ctx, const gl_surface *surface, const pipe_box *box, gl_client_image *image)
{
    pixel_format format = format_linear(surface->pipe.format);
    if (!gl_client_image_allocate(ctx, image, format, box->width, box->height))
        return false;
    pixel_rows rows = gl_client_rows(image, format, 0, 0, 0);
    pipe_rect rect = box_rect(box);
    if (st_read_pixels(ctx, &surface->pipe, &rect, &rows))
        return true;
    gl_client_image_close(ctx, image);
    return false;
}

/* The pairs that need no conversion, beyond dropping padding. */
static gl_pixel_pair matching_read_format(const gl_context *ctx, const gl_surface *surface)
{
    static const GLenum formats[][2] = {{GL_RED, GL_RED_INTEGER},
                                        {GL_RG, GL_RG_INTEGER},
                                        {GL_RGB, GL_RGB_INTEGER},
                                        {GL_RGBA, GL_RGBA_INTEGER},
                                        {GL_BGRA, GL_BGRA_INTEGER}};
    static const GLenum types[] = {GL_UNSIGNED_BYTE,
                                   GL_BYTE,
                                   GL_UNSIGNED_SHORT,
                                   GL_SHORT,
                                   GL_UNSIGNED_INT,
                                   GL_INT,
                                   GL_FLOAT,
                                   GL_HALF_FLOAT,
                                   GL_HALF_FLOAT_OES,
                                   GL_UNSIGNED_SHORT_5_6_5,
                                   GL_UNSIGNED_INT_2_10_10_10_REV,
                                   GL_UNSIGNED_INT_10F_11F_11F_REV};
    pixel_format stored = format_linear(surface->pipe.format);
    const format_info *info = format_describe(stored);
    for (size_t i = 0; i < ARRAY_SIZE(formats) * ARRAY_SIZE(types); i++) {
        gl_pixel_pair pair = {formats[i / ARRAY_SIZE(types)][info->is_integer], types[i % ARRAY_SIZE(types)]};
        gl_client_format found;
        if (!gl_client_format_find(ctx, pair.format, pair.type, &found) && found.direct == stored)
            return pair;
    }
    if (info->is_integer)
        return (gl_pixel_pair){GL_RGBA_INTEGER, info->channels[0].type == CHANNEL_SINT ? GL_INT : GL_UNSIGNED_INT};
    return (gl_pixel_pair){GL_RGBA, info->channels[0].type == CHANNEL_FLOAT ? GL_FLOAT : GL_UNSIGNED_BYTE};
}

gl_pixel_pair gl_preferred_read_format(gl_context *ctx)
{
    const gl_surface *surface = &gl_framebuffer_get_setup(ctx, ctx->framebuffers.read)->read_color;
    return surface->format ? matching_read_format(ctx, surface) : (gl_pixel_pair){GL_NONE, GL_NONE};
}

static bool es_can_read_depth_stencil(const gl_context *ctx, const gl_surface *surface, GLenum format, GLenum type)
{
    bool is_float = format_describe(surface->pipe.format)->channels[0].type == CHANNEL_FLOAT;
    if (format == GL_STENCIL_INDEX)
        return gl_has(ctx, NV_read_stencil) && type == GL_UNSIGNED_BYTE;
    if (format == GL_DEPTH_STENCIL)
        return gl_has(ctx, NV_read_depth_stencil) && is_float == (type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV);
    return gl_has(ctx, NV_read_depth) &&
           (is_float ? type == GL_FLOAT : type == GL_UNSIGNED_SHORT || type == GL_UNSIGNED_INT);
}

/* ES 3.0, 4.3.2: one fixed pair for each kind of buffer, and one that the implementation chooses. */
static bool es_can_read(const gl_context *ctx, const gl_surface *surface, GLenum format, GLenum type)
{
    if (!gl_base_is_color(surface->format->base))
        return es_can_read_depth_stencil(ctx, surface, format, type);
    gl_pixel_pair preferred = matching_read_format(ctx, surface);
    if (format == preferred.format && type == preferred.type)
        return true;
    const format_channel *red = &format_describe(surface->pipe.format)->channels[0];
    switch (red->type) {
    case CHANNEL_SNORM:
        return format == GL_RGBA && type == (red->bits == 16 ? GL_SHORT : GL_BYTE);
    case CHANNEL_UINT:
        return format == GL_RGBA_INTEGER && type == GL_UNSIGNED_INT;
    case CHANNEL_SINT:
        return format == GL_RGBA_INTEGER && type == GL_INT;
    case CHANNEL_FLOAT:
        return format == GL_RGBA && (type == GL_FLOAT || type == GL_HALF_FLOAT_OES);
    default:
        if (format == GL_BGRA)
            return type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_SHORT_4_4_4_4_REV ||
                   type == GL_UNSIGNED_SHORT_1_5_5_5_REV;
        return format == GL_RGBA && (type == GL_UNSIGNED_BYTE || (type == GL_UNSIGNED_SHORT && red->bits == 16));
    }
}

static unsigned pack_flags(const gl_context *ctx, const gl_surface *surface)
{
    bool is_float = format_describe(surface->pipe.format)->channels[0].type == CHANNEL_FLOAT;
    GLenum clamp = ctx->pixel.clamp_read_color;
    bool clamps = !gl_is_es(ctx) && (clamp == GL_TRUE || (clamp == GL_FIXED_ONLY && !is_float));
    return PACK_FROM_FRAMEBUFFER | (clamps ? PACK_CLAMPED : 0);
}

/* `box` is within the surface, and goes to (x, y) of the image. */
static void read_into(gl_context *ctx, const gl_surface *surface, const pipe_box *box, const gl_client_image *image,
                      int32_t x, int32_t y)
{
    unsigned flags = pack_flags(ctx, surface);
    const gl_client_format *format = &image->format;
    if (format->direct && !image->swaps_bytes && !gl_pack_changes_values(ctx, format, surface->pipe.format, flags)) {
        pixel_rows rows = gl_client_rows(image, format->direct, x, y, 0);
        pipe_rect rect = box_rect(box);
        st_read_pixels(ctx, &surface->pipe, &rect, &rows);
        return;
    }
    gl_client_image stored;
    if (!gl_read_surface(ctx, surface, box, &stored))
        return;
    pixel_rows rows = gl_client_rows(&stored, stored.format.memory, 0, 0, 0);
    gl_pack_rows(ctx, image, &(pipe_box){x, y, 0, box->width, box->height, 1}, &rows, flags);
    gl_client_image_close(ctx, &stored);
}

void gl_read_framebuffer(gl_context *ctx, const pipe_box *box, GLenum format, GLenum type, int64_t capacity,
                         void *pixels)
{
    gl_client_format layout;
    if (!gl_check_not_negative(ctx, MIN(box->width, box->height), "the size"))
        return;
    /* NV_read_depth leaves the lowest byte undefined. */
    if (gl_is_es(ctx) && format == GL_DEPTH_COMPONENT && type == GL_UNSIGNED_INT_24_8)
        type = GL_UNSIGNED_INT;
    const gl_framebuffer_setup *setup = gl_check_read_framebuffer(ctx);
    if (!setup || !gl_check_client_format(ctx, format, type, &layout))
        return;
    const gl_surface *surface = gl_check_read_surface(ctx, setup, layout.kind);
    if (!surface)
        return;
    if (gl_is_es(ctx) && !es_can_read(ctx, surface, format, type)) {
        gl_error(ctx, GL_INVALID_OPERATION, "this buffer cannot be read as format 0x%04x and type 0x%04x", format,
                 type);
        return;
    }
    gl_client_image image = gl_client_image_lay_out(&ctx->pixel.pack, &layout, 2, box);
    if (!gl_client_image_open_destination(ctx, &image, pixels, capacity))
        return;

    pipe_box visible = *box;
    if (image.data && gl_clip_to_framebuffer(setup, &visible)) {
        if (ctx->pixel.pack.invert) {
            image.data += (image.height - 1) * image.row_stride;
            image.row_stride = -image.row_stride;
        }
        read_into(ctx, surface, &visible, &image, visible.x - box->x, visible.y - box->y);
    }
    gl_client_image_close(ctx, &image);
}
