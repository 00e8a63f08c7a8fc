/* glDrawPixels, glCopyPixels and glBitmap (GL 2.1, 3.6.4, 3.7 and 4.3). */
#include <math.h>
#include <stdlib.h>

#include "gl/legacy/feedback.h"
#include "gl/pixel/commands.h"
#include "gl/pixel/pixel.h"
#include "gl/state_tracker/images.h"
#include "gl/state_tracker/pixel_draw.h"

/* An image is drawn in tiles of at most this many pixels each way, which every device's textures can hold. */
#define TILE_SIDE 1024
#define BITMAP_BATCH 256
/* A pixel centre on the edge between two image pixels belongs to the later one, however the arithmetic rounds. */
#define EDGE_BIAS (1.0 / 512)
/* Programs expect a raster position that a matrix took to 9.99999 to count as 10. */
#define BITMAP_BIAS 0.0001

/* Where a run of image pixels lands: `origin + zoom * i` is the edge before pixel i. */
typedef struct zoomed_axis {
    double origin;
    double zoom;
    int32_t length;
    /* The window pixels whose centres it covers. */
    int32_t first;
    int32_t end;
} zoomed_axis;

static int32_t first_center_from(double edge, int32_t low, int32_t high)
{
    double pixel = ceil(edge - 0.5);
    return pixel > low ? (int32_t)MIN(pixel, high) : low;
}

static zoomed_axis zoom_axis(const gl_context *ctx, unsigned axis, int64_t offset, int32_t length, int32_t low,
                             int32_t high)
{
    double zoom = ctx->pixel.transfer.zoom[axis];
    double origin = ctx->legacy.raster.window[axis] + zoom * (double)offset;
    double far_edge = origin + zoom * length;
    return (zoomed_axis){origin, zoom, length, first_center_from(MIN(origin, far_edge), low, high),
                         first_center_from(MAX(origin, far_edge), low, high)};
}

/* In image pixels. */
static double image_position(const zoomed_axis *axis, double window)
{
    return (window + EDGE_BIAS - axis->origin) / axis->zoom;
}

static unsigned nearest_pixel(const zoomed_axis *axis, int32_t window)
{
    double position = image_position(axis, window + 0.5);
    return position > 0 ? (unsigned)MIN(position, axis->length - 1) : 0;
}

/* Gives `image` a resource of its own, in any format. */
static bool create_scratch(gl_context *ctx, gl_image *image, pixel_format format, int32_t width, int32_t height)
{
    const gl_internal_format stored = {.format = format};
    *image = (gl_image){.shape = {.format = &stored, .width = width, .height = height, .depth = 1}};
    image->resource = gl_image_create_resource(ctx, &image->shape, PIPE_TARGET_2D, 1, 1);
    image->shape.format = NULL;
    return image->resource != NULL;
}

static pixel_format choose_tile_format(const gl_context *ctx, const gl_client_format *format)
{
    if (format->kind == PIXELS_DEPTH)
        return FORMAT_Z32_FLOAT;
    const format_channel *channel = &format_describe(format->memory)->channels[0];
    bool fits_bytes = channel->type == CHANNEL_UNORM && channel->bits == 8 && !gl_transfer_applies(ctx, format->kind);
    return fits_bytes ? FORMAT_R8G8B8A8_UNORM : FORMAT_R32G32B32A32_FLOAT;
}

static void draw_fragments(gl_context *ctx, const gl_client_image *image, const pipe_box *tile, const zoomed_axis *x,
                           const zoomed_axis *y)
{
    gl_image texture;
    pipe_mapping mapping;
    if (!create_scratch(ctx, &texture, choose_tile_format(ctx, &image->format), tile->width, tile->height))
        return;
    pipe_box whole = gl_shape_box(&texture.shape);
    if (st_image_map(ctx, &texture, &whole, PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX, &mapping)) {
        pixel_rows rows = st_mapped_rows(&texture, &mapping, 0);
        gl_unpack_rows(ctx, &rows, image, tile);
        st_image_unmap(ctx, &mapping);
        st_pixel_rect rect = {
            .window = {x->first, y->first, x->end, y->end},
            .coordinates = {(float)(image_position(x, x->first) / x->length),
                            (float)(image_position(y, y->first) / y->length),
                            (float)(image_position(x, x->end) / x->length),
                            (float)(image_position(y, y->end) / y->length)},
        };
        st_pixel_source source = image->format.kind == PIXELS_DEPTH ? PIXEL_SOURCE_DEPTH : PIXEL_SOURCE_COLOR;
        st_draw_pixel_rects(ctx, source, texture.resource, &rect, 1);
    }
    pipe_resource_release(texture.resource);
}

/* Zooms `pixels` onto `rows`, which have the same format, and keeps the stencil bits outside the mask. */
static void merge_zoomed(const pixel_rows *rows, const gl_client_image *pixels, const zoomed_axis *x,
                         const zoomed_axis *y, uint8_t stencil_mask)
{
    const format_info *info = format_describe(rows->format);
    size_t stencil_byte = info->channels[info->swizzle[1]].shift / 8;
    for (int32_t row = y->first; row < y->end; row++) {
        uint8_t *to = pixel_rows_offset(rows, 0, row - y->first).data;
        const uint8_t *from = gl_client_rows(pixels, rows->format, 0, (int32_t)nearest_pixel(y, row), 0).data;
        for (int32_t column = x->first; column < x->end; column++, to += info->block_bytes) {
            uint8_t kept = to[stencil_byte] & ~stencil_mask;
            memcpy(to, from + (size_t)nearest_pixel(x, column) * info->block_bytes, info->block_bytes);
            to[stencil_byte] = (to[stencil_byte] & stencil_mask) | kept;
        }
    }
}

static void write_zoomed(gl_context *ctx, const gl_client_image *pixels, const zoomed_axis *x, const zoomed_axis *y,
                         uint32_t aspects)
{
    gl_image merged;
    pipe_mapping mapping;
    if (!create_scratch(ctx, &merged, pixels->format.memory, x->end - x->first, y->end - y->first))
        return;
    pipe_box whole = gl_shape_box(&merged.shape);
    pipe_rect window = {x->first, y->first, x->end, y->end};
    pipe_blit blit = {
        .source = gl_image_surface(&merged, 0),
        .destination = ctx->framebuffers.draw->setup.stencil.pipe,
        .source_rect = {0, 0, whole.width, whole.height},
        .destination_rect = window,
        .scissor = window,
        .aspects = aspects,
    };
    if (st_image_map(ctx, &merged, &whole, PIPE_MAP_READ | PIPE_MAP_WRITE, &mapping)) {
        pixel_rows rows = st_mapped_rows(&merged, &mapping, 0);
        bool has_read = st_read_pixels(ctx, &blit.destination, &window, &rows);
        merge_zoomed(&rows, pixels, x, y, ctx->stencil.faces[PIPE_FACE_FRONT].write_mask);
        st_image_unmap(ctx, &mapping);
        if (has_read)
            st_blit(ctx, &blit);
    }
    pipe_resource_release(merged.resource);
}

/* Stencil indices make no fragments: only the scissor test and the write masks apply (GL 3.3, 4.3.1). */
static void write_stencil(gl_context *ctx, const gl_client_image *image, const pipe_box *tile, const zoomed_axis *x,
                          const zoomed_axis *y)
{
    pixel_format format = ctx->framebuffers.draw->setup.stencil.pipe.format;
    bool writes_depth = image->format.kind == PIXELS_DEPTH_STENCIL && ctx->depth.write;
    gl_client_image pixels;
    if (!gl_client_image_allocate(ctx, &pixels, format, tile->width, tile->height))
        return;
    pixel_rows rows = gl_client_rows(&pixels, format, 0, 0, 0);
    gl_unpack_rows(ctx, &rows, image, tile);
    write_zoomed(ctx, &pixels, x, y, PIPE_ASPECT_STENCIL | (writes_depth ? PIPE_ASPECT_DEPTH : 0));
    gl_client_image_close(ctx, &pixels);
}

/* The image's first pixel is the one at (left, bottom) of what the raster position places. */
static void draw_image(gl_context *ctx, const gl_client_image *image, int64_t left, int64_t bottom)
{
    pipe_rect bounds = gl_draw_bounds(ctx);
    bool has_stencil = image->format.kind == PIXELS_STENCIL || image->format.kind == PIXELS_DEPTH_STENCIL;
    for (int64_t row = 0; row < image->height; row += TILE_SIDE) {
        for (int64_t column = 0; column < image->width; column += TILE_SIDE) {
            pipe_box tile = {(int32_t)column,
                             (int32_t)row,
                             0,
                             (int32_t)MIN(image->width - column, TILE_SIDE),
                             (int32_t)MIN(image->height - row, TILE_SIDE),
                             1};
            zoomed_axis x = zoom_axis(ctx, 0, left + column, tile.width, bounds.x0, bounds.x1);
            zoomed_axis y = zoom_axis(ctx, 1, bottom + row, tile.height, bounds.y0, bounds.y1);
            if (x.first < x.end && y.first < y.end)
                (has_stencil ? write_stencil : draw_fragments)(ctx, image, &tile, &x, &y);
        }
    }
}

static bool check_can_draw(gl_context *ctx, gl_pixel_kind kind)
{
    const gl_framebuffer_setup *setup = &ctx->framebuffers.draw->setup;
    const char *problem = NULL;
    if (kind == PIXELS_INTEGER)
        problem = "integer colours cannot be drawn as pixels";
    else if ((kind == PIXELS_DEPTH || kind == PIXELS_DEPTH_STENCIL) && !setup->depth_bits)
        problem = "the framebuffer has no depth buffer";
    else if ((kind == PIXELS_STENCIL || kind == PIXELS_DEPTH_STENCIL) && !setup->stencil_bits)
        problem = "the framebuffer has no stencil buffer";
    if (problem)
        gl_error(ctx, GL_INVALID_OPERATION, "%s", problem);
    return !problem;
}

static bool check_call(gl_context *ctx, GLsizei width, GLsizei height)
{
    return gl_check_not_negative(ctx, MIN(width, height), "the size") && gl_check_draw_framebuffer(ctx);
}

static bool reaches_framebuffer(gl_context *ctx, GLenum feedback_token)
{
    return ctx->legacy.raster.valid && !ctx->raster.discard && gl_report_pixels(ctx, feedback_token) &&
           !gl_condition_discards(ctx);
}

void gl_draw_pixels(gl_context *ctx, GLsizei width, GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    gl_client_format layout;
    /* An integer format is refused whatever the type (GL 3.0, 3.7.4). */
    bool is_integer = !gl_client_format_find(ctx, format, GL_INT, &layout) && layout.kind == PIXELS_INTEGER;
    if (!check_call(ctx, width, height) || (!is_integer && !gl_check_client_format(ctx, format, type, &layout)) ||
        !check_can_draw(ctx, layout.kind))
        return;
    pipe_box size = {.width = width, .height = height, .depth = 1};
    gl_client_image image = gl_client_image_lay_out(&ctx->pixel.unpack, &layout, 2, &size);
    if (!gl_client_image_open_source(ctx, &image, pixels))
        return;
    if (reaches_framebuffer(ctx, GL_DRAW_PIXEL_TOKEN) && image.data)
        draw_image(ctx, &image, 0, 0);
    gl_client_image_close(ctx, &image);
}

/* NV_copy_depth_to_color: the bytes of GL_UNSIGNED_INT_24_8 become a colour of GL_UNSIGNED_INT_8_8_8_8. */
static void draw_depth_as_color(gl_context *ctx, const gl_client_image *image, GLenum format, int64_t left,
                                int64_t bottom)
{
    gl_client_image packed;
    if (!gl_client_image_allocate(ctx, &packed, FORMAT_S8_UINT_Z24_UNORM, image->width, image->height))
        return;
    pixel_rows rows = gl_client_rows(&packed, packed.format.memory, 0, 0, 0);
    gl_unpack_rows(ctx, &rows, image, &(pipe_box){.width = image->width, .height = image->height, .depth = 1});
    gl_client_format_find(ctx, format, GL_UNSIGNED_INT_8_8_8_8, &packed.format);
    draw_image(ctx, &packed, left, bottom);
    gl_client_image_close(ctx, &packed);
}

typedef struct copy_type {
    GLenum name;
    gl_pixel_kind kind;
    /* Unless the pixels are drawn as what they are. */
    GLenum color_format;
} copy_type;

static const copy_type *check_copy_type(gl_context *ctx, GLenum name)
{
    static const copy_type types[] = {
        {GL_COLOR, PIXELS_COLOR, GL_NONE},
        {GL_DEPTH, PIXELS_DEPTH, GL_NONE},
        {GL_STENCIL, PIXELS_STENCIL, GL_NONE},
        {GL_DEPTH_STENCIL, PIXELS_DEPTH_STENCIL, GL_NONE},
        {GL_DEPTH_STENCIL_TO_RGBA_NV, PIXELS_DEPTH_STENCIL, GL_RGBA},
        {GL_DEPTH_STENCIL_TO_BGRA_NV, PIXELS_DEPTH_STENCIL, GL_BGRA},
    };
    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        if (types[i].name == name && gl_knows_enum(ctx, name))
            return &types[i];
    }
    gl_error_enum(ctx, name, "a kind of buffer");
    return NULL;
}

void gl_copy_pixels(gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type)
{
    const copy_type *copy = check_copy_type(ctx, type);
    const gl_framebuffer_setup *setup = copy && check_call(ctx, width, height) ? gl_check_read_framebuffer(ctx) : NULL;
    const gl_surface *surface = setup ? gl_check_read_surface(ctx, setup, copy->kind) : NULL;
    pipe_box box = {x, y, 0, width, height, 1};
    gl_client_image image;
    if (!surface || !check_can_draw(ctx, copy->color_format ? PIXELS_COLOR : copy->kind) ||
        !reaches_framebuffer(ctx, GL_COPY_PIXEL_TOKEN) || !gl_clip_to_framebuffer(setup, &box) ||
        !gl_read_surface(ctx, surface, &box, &image))
        return;
    image.format.kind = copy->kind;
    if (copy->color_format)
        draw_depth_as_color(ctx, &image, copy->color_format, (int64_t)box.x - x, (int64_t)box.y - y);
    else
        draw_image(ctx, &image, (int64_t)box.x - x, (int64_t)box.y - y);
    gl_client_image_close(ctx, &image);
}

/* Glyphs are small and sparse, so each run of set bits is a rectangle, and no texture has to be made. */
static void draw_bitmap(gl_context *ctx, const gl_client_image *bitmap, double left, double bottom)
{
    pipe_rect bounds = gl_draw_bounds(ctx);
    if (!(left < bounds.x1 && bottom < bounds.y1 && left + bitmap->width > bounds.x0 &&
          bottom + bitmap->height > bounds.y0))
        return;
    int32_t x0 = (int32_t)left;
    int32_t y0 = (int32_t)bottom;
    int32_t x_end = (int32_t)MIN(left + bitmap->width, bounds.x1);
    int32_t y_end = (int32_t)MIN(bottom + bitmap->height, bounds.y1);
    st_pixel_rect runs[BITMAP_BATCH];
    size_t count = 0;
    for (int32_t y = MAX(y0, bounds.y0); y < y_end; y++) {
        for (int32_t x = MAX(x0, bounds.x0); x < x_end; x++) {
            int32_t start = x;
            while (x < x_end && gl_client_bit(bitmap, x - x0, y - y0, 0))
                x++;
            if (x > start)
                runs[count++] = (st_pixel_rect){.window = {start, y, x, y + 1}};
            if (count == BITMAP_BATCH) {
                st_draw_pixel_rects(ctx, PIXEL_SOURCE_NONE, NULL, runs, count);
                count = 0;
            }
        }
    }
    if (count)
        st_draw_pixel_rects(ctx, PIXEL_SOURCE_NONE, NULL, runs, count);
}

void gl_bitmap(gl_context *ctx, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig, GLfloat xmove,
               GLfloat ymove, const GLubyte *bitmap)
{
    static const gl_client_format bits = {.kind = PIXELS_COLOR_INDEX, .element_bytes = 1};
    gl_raster_position *raster = &ctx->legacy.raster;
    if (!check_call(ctx, width, height) || !raster->valid)
        return;
    pipe_box size = {.width = width, .height = height, .depth = 1};
    gl_client_image image = gl_client_image_lay_out(&ctx->pixel.unpack, &bits, 2, &size);
    if (!gl_client_image_open_source(ctx, &image, bitmap))
        return;
    if (reaches_framebuffer(ctx, GL_BITMAP_TOKEN) && image.data)
        draw_bitmap(ctx, &image, floor(raster->window[0] + BITMAP_BIAS - xorig),
                    floor(raster->window[1] + BITMAP_BIAS - yorig));
    gl_client_image_close(ctx, &image);
    raster->window[0] += xmove;
    raster->window[1] += ymove;
}
