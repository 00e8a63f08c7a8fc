/*
 * Converts client pixels to and from stored ones (GL 2.1, 3.6.4 and 4.3.2). Most conversions are one call of
 * format_convert(). The rest, such as those with pixel transfer or swapped bytes, go through plain values a span at a
 * time.
 */
#include <math.h>

#include "format/parallel.h"
#include "gl/context.h"
#include "gl/pixel/client_image.h"

#define SPAN_PIXELS 64

/* Where a span lies in a client image. */
typedef struct client_span {
    const gl_client_image *image;
    int32_t x;
    int32_t y;
    int32_t z;
    size_t count;
} client_span;

static const gl_pixel_map *pixel_map(const gl_context *ctx, GLenum name)
{
    return &ctx->pixel.maps[name - GL_PIXEL_MAP_I_TO_I];
}

static bool has_depth(gl_pixel_kind kind)
{
    return kind == PIXELS_DEPTH || kind == PIXELS_DEPTH_STENCIL;
}

static bool has_stencil(gl_pixel_kind kind)
{
    return kind == PIXELS_STENCIL || kind == PIXELS_DEPTH_STENCIL;
}

bool gl_transfer_applies(const gl_context *ctx, gl_pixel_kind kind)
{
    const gl_pixel_transfer *transfer = &ctx->pixel.transfer;
    if (kind == PIXELS_COLOR) {
        for (unsigned c = 0; c < 4; c++) {
            if (transfer->color_scale[c] != 1 || transfer->color_bias[c] != 0)
                return true;
        }
        return transfer->maps_color;
    }
    bool changes_depth = transfer->depth_scale != 1 || transfer->depth_bias != 0;
    bool changes_stencil = transfer->index_shift || transfer->index_offset || transfer->maps_stencil;
    return kind == PIXELS_COLOR_INDEX || (has_depth(kind) && changes_depth) || (has_stencil(kind) && changes_stencil);
}

static void transfer_colors(const gl_context *ctx, color_value *colors, size_t count)
{
    const gl_pixel_transfer *transfer = &ctx->pixel.transfer;
    if (!gl_transfer_applies(ctx, PIXELS_COLOR))
        return;
    for (unsigned c = 0; c < 4; c++) {
        const gl_pixel_map *map = pixel_map(ctx, GL_PIXEL_MAP_R_TO_R + c);
        for (size_t i = 0; i < count; i++) {
            float value = colors[i].f[c] * transfer->color_scale[c] + transfer->color_bias[c];
            colors[i].f[c] = transfer->maps_color ? map->values[lrint(gl_saturate(value) * (map->size - 1))] : value;
        }
    }
}

static void transfer_depths(const gl_context *ctx, float *depths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        depths[i] = (float)gl_saturate(depths[i] * ctx->pixel.transfer.depth_scale + ctx->pixel.transfer.depth_bias);
}

static uint32_t float_to_index(float value)
{
    return fabsf(value) < 0x1p62f ? (uint32_t)(int64_t)value : 0;
}

static float look_up_index(const gl_pixel_map *map, uint32_t index)
{
    return map->values[index & (map->size - 1)];
}

/* `map` may be NULL. */
static uint32_t transfer_index(const gl_context *ctx, uint32_t index, const gl_pixel_map *map)
{
    int shift = CLAMP(ctx->pixel.transfer.index_shift, -32, 32);
    index = shift >= 0 ? (uint64_t)index << shift : (uint64_t)index >> -shift;
    index += ctx->pixel.transfer.index_offset;
    return map ? float_to_index(rintf(look_up_index(map, index))) : index;
}

static uint32_t transfer_stencil(const gl_context *ctx, uint32_t index)
{
    return transfer_index(ctx, index, ctx->pixel.transfer.maps_stencil ? pixel_map(ctx, GL_PIXEL_MAP_S_TO_S) : NULL);
}

static uint8_t *span_pixels(const client_span *span)
{
    return gl_client_rows(span->image, span->image->format.memory, span->x, span->y, span->z).data;
}

static size_t span_bytes(const client_span *span)
{
    return format_row_bytes(span->image->format.memory, span->count);
}

static void read_indices(const client_span *span, const uint8_t *pixels, uint32_t *indices)
{
    pixel_format memory = span->image->format.memory;
    if (!memory) {
        for (size_t i = 0; i < span->count; i++)
            indices[i] = gl_client_bit(span->image, span->x + (int32_t)i, span->y, span->z);
    } else if (format_describe(memory)->has_stencil) {
        uint8_t stencils[SPAN_PIXELS];
        format_unpack_stencil(memory, stencils, pixels, span->count);
        for (size_t i = 0; i < span->count; i++)
            indices[i] = stencils[i];
    } else {
        color_value values[SPAN_PIXELS];
        format_unpack_colors(memory, values, pixels, span->count);
        for (size_t i = 0; i < span->count; i++)
            indices[i] = format_describe(memory)->is_integer ? values[i].u[0] : float_to_index(values[i].f[0]);
    }
}

static void unpack_index_colors(const gl_context *ctx, const client_span *span, const uint8_t *pixels,
                                color_value *colors)
{
    uint32_t indices[SPAN_PIXELS];
    read_indices(span, pixels, indices);
    for (size_t i = 0; i < span->count; i++) {
        uint32_t index = transfer_index(ctx, indices[i], NULL);
        for (unsigned c = 0; c < 4; c++)
            colors[i].f[c] = look_up_index(pixel_map(ctx, GL_PIXEL_MAP_I_TO_R + c), index);
    }
}

static void unpack_colors(const gl_context *ctx, const pixel_rows *to, const client_span *span, uint8_t *pixels)
{
    const gl_client_format *format = &span->image->format;
    if (format->kind == PIXELS_INTEGER) {
        format_convert_swizzled(to, &(pixel_rows){format->memory, pixels, 0}, span->count, 1, format->to_rgba);
        return;
    }
    color_value colors[SPAN_PIXELS];
    if (format->kind == PIXELS_COLOR_INDEX) {
        unpack_index_colors(ctx, span, pixels, colors);
    } else {
        format_unpack_colors(format->memory, colors, pixels, span->count);
        format_swizzle_colors(colors, span->count, format->to_rgba, false);
        transfer_colors(ctx, colors, span->count);
    }
    format_pack_colors(to->format, to->data, colors, span->count);
}

static void unpack_depths(const gl_context *ctx, const pixel_rows *to, const client_span *span, const uint8_t *pixels)
{
    pixel_format memory = span->image->format.memory;
    float depths[SPAN_PIXELS];
    if (format_describe(memory)->has_depth)
        format_unpack_depth(memory, depths, pixels, span->count);
    else
        format_convert(&(pixel_rows){FORMAT_R32_FLOAT, depths, 0}, &(pixel_rows){memory, (void *)pixels, 0},
                       span->count, 1);
    transfer_depths(ctx, depths, span->count);
    format_pack_depth(to->format, to->data, depths, span->count);
}

static void unpack_stencils(const gl_context *ctx, const pixel_rows *to, const client_span *span, const uint8_t *pixels)
{
    uint32_t indices[SPAN_PIXELS];
    uint8_t stencils[SPAN_PIXELS];
    read_indices(span, pixels, indices);
    for (size_t i = 0; i < span->count; i++)
        stencils[i] = transfer_stencil(ctx, indices[i]);
    format_pack_stencil(to->format, to->data, stencils, span->count);
}

static void unpack_span(const gl_context *ctx, const pixel_rows *to, const client_span *span)
{
    const gl_client_format *format = &span->image->format;
    uint8_t swapped[SPAN_PIXELS * sizeof(color_value)];
    uint8_t *pixels = span_pixels(span);
    if (span->image->swaps_bytes) {
        pixels = memcpy(swapped, pixels, span_bytes(span));
        gl_swap_bytes(pixels, span_bytes(span), format->element_bytes);
    }
    if (!has_depth(format->kind) && !has_stencil(format->kind))
        unpack_colors(ctx, to, span, pixels);
    if (has_depth(format->kind) && format_describe(to->format)->has_depth)
        unpack_depths(ctx, to, span, pixels);
    if (has_stencil(format->kind) && format_describe(to->format)->has_stencil)
        unpack_stencils(ctx, to, span, pixels);
}

static bool is_color(gl_pixel_kind kind)
{
    return kind == PIXELS_COLOR || kind == PIXELS_INTEGER;
}

void gl_unpack_rows(const gl_context *ctx, const pixel_rows *destination, const gl_client_image *source,
                    const pipe_box *box)
{
    const gl_client_format *format = &source->format;
    bool clamps_depth = has_depth(format->kind) && format_describe(format->memory)->channels[0].type == CHANNEL_FLOAT;
    if (!source->swaps_bytes && !clamps_depth && !gl_transfer_applies(ctx, format->kind) &&
        (format->direct || is_color(format->kind))) {
        pixel_rows rows =
            gl_client_rows(source, format->direct ? format->direct : format->memory, box->x, box->y, box->z);
        if (!is_color(format->kind))
            format_convert_depth_stencil(destination, &rows, box->width, box->height, has_depth(format->kind),
                                         has_stencil(format->kind));
        else
            format_convert_in_parallel(destination, &rows, box->width, box->height,
                                       format->direct ? SWIZZLES_IDENTITY : format->to_rgba);
        return;
    }
    for (int32_t y = 0; y < box->height; y++) {
        for (int32_t x = 0; x < box->width; x += SPAN_PIXELS) {
            pixel_rows to = pixel_rows_offset(destination, x, y);
            unpack_span(ctx, &to,
                        &(client_span){source, box->x + x, box->y + y, box->z, MIN(box->width - x, SPAN_PIXELS)});
        }
    }
}

static void pack_colors(const gl_context *ctx, const client_span *span, const pixel_rows *from, unsigned flags)
{
    const gl_client_format *format = &span->image->format;
    color_value colors[SPAN_PIXELS];
    format_unpack_colors(from->format, colors, from->data, span->count);
    if (flags & PACK_FROM_FRAMEBUFFER)
        transfer_colors(ctx, colors, span->count);
    for (size_t i = 0; i < span->count; i++) {
        float *color = colors[i].f;
        if (format->is_luminance && flags & PACK_FROM_FRAMEBUFFER)
            color[0] += color[1] + color[2];
        for (unsigned c = 0; c < 4 && flags & PACK_CLAMPED; c++)
            color[c] = (float)gl_saturate(color[c]);
    }
    format_swizzle_colors(colors, span->count, format->from_rgba, false);
    format_pack_colors(format->memory, span_pixels(span), colors, span->count);
}

static void pack_depths(const gl_context *ctx, const client_span *span, const pixel_rows *from, unsigned flags)
{
    pixel_rows to = {span->image->format.memory, span_pixels(span), 0};
    float depths[SPAN_PIXELS];
    format_unpack_depth(from->format, depths, from->data, span->count);
    if (flags & PACK_FROM_FRAMEBUFFER)
        transfer_depths(ctx, depths, span->count);
    if (span->image->format.direct)
        format_pack_depth(span->image->format.direct, to.data, depths, span->count);
    else
        format_convert(&to, &(pixel_rows){FORMAT_R32_FLOAT, depths, 0}, span->count, 1);
}

static void write_bit(const client_span *span, size_t index, bool value)
{
    const gl_client_image *image = span->image;
    size_t bit = image->first_bit + span->x + index;
    uint8_t *byte = span_pixels(span) + bit / 8;
    uint8_t mask = image->lsb_first ? BIT(bit % 8) : BIT(7 - bit % 8);
    *byte = value ? *byte | mask : *byte & ~mask;
}

/* An index is masked to its type, not clamped (GL 2.1, table 4.6). */
static void pack_stencils(const gl_context *ctx, const client_span *span, const pixel_rows *from, unsigned flags)
{
    pixel_format memory = span->image->format.memory;
    const format_channel *channel = &format_describe(memory)->channels[0];
    uint8_t stencils[SPAN_PIXELS];
    color_value values[SPAN_PIXELS];
    format_unpack_stencil(from->format, stencils, from->data, span->count);
    for (size_t i = 0; i < span->count; i++) {
        uint32_t index = flags & PACK_FROM_FRAMEBUFFER ? transfer_stencil(ctx, stencils[i]) : stencils[i];
        stencils[i] = index;
        if (!memory)
            write_bit(span, i, index & 1);
        else if (channel->type == CHANNEL_FLOAT)
            values[i].f[0] = (float)index;
        else
            values[i].u[0] = index & low_bits(channel->bits - (channel->type == CHANNEL_SINT));
    }
    if (format_describe(memory)->has_stencil)
        format_pack_stencil(memory, span_pixels(span), stencils, span->count);
    else if (memory)
        format_pack_colors(memory, span_pixels(span), values, span->count);
}

static void pack_span(const gl_context *ctx, const client_span *span, const pixel_rows *from, unsigned flags)
{
    gl_pixel_kind kind = span->image->format.kind;
    if (kind == PIXELS_COLOR)
        pack_colors(ctx, span, from, flags);
    if (has_depth(kind))
        pack_depths(ctx, span, from, flags);
    if (has_stencil(kind))
        pack_stencils(ctx, span, from, flags);
}

bool gl_pack_changes_values(const gl_context *ctx, const gl_client_format *format, pixel_format source, unsigned flags)
{
    if (format->kind == PIXELS_INTEGER)
        return false;
    if (flags & PACK_FROM_FRAMEBUFFER && (format->is_luminance || gl_transfer_applies(ctx, format->kind)))
        return true;
    return format->kind == PIXELS_COLOR && flags & PACK_CLAMPED &&
           format_describe(source)->channels[0].type != CHANNEL_UNORM;
}

void gl_pack_rows(const gl_context *ctx, const gl_client_image *destination, const pipe_box *box,
                  const pixel_rows *source, unsigned flags)
{
    const gl_client_format *format = &destination->format;
    pixel_rows rows = gl_client_rows(destination, format->memory, box->x, box->y, box->z);
    bool is_plain = !gl_pack_changes_values(ctx, format, source->format, flags);
    if (is_plain && format->direct) {
        format_convert(&(pixel_rows){format->direct, rows.data, rows.stride}, source, box->width, box->height);
    } else if (is_plain && is_color(format->kind)) {
        format_convert_swizzled(&rows, source, box->width, box->height, format->from_rgba);
    } else {
        for (int32_t y = 0; y < box->height; y++) {
            for (int32_t x = 0; x < box->width; x += SPAN_PIXELS) {
                client_span span = {destination, box->x + x, box->y + y, box->z, MIN(box->width - x, SPAN_PIXELS)};
                pixel_rows from = pixel_rows_offset(source, x, y);
                pack_span(ctx, &span, &from, flags);
            }
        }
    }
    for (int32_t y = 0; y < box->height && destination->swaps_bytes; y++)
        gl_swap_bytes(pixel_rows_offset(&rows, 0, y).data, format_row_bytes(rows.format, box->width),
                      format->element_bytes);
}
