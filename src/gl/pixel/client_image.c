#include "gl/pixel/client_image.h"

#include <stdlib.h>

#include "gl/context.h"

/* No image can reach this far. Offsets stop growing here, so that absurd storage modes cannot overflow them. */
#define OFFSET_LIMIT (INT64_C(1) << 56)

static int64_t limited_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? OFFSET_LIMIT : MIN(product, OFFSET_LIMIT);
}

static int64_t bits_per_pixel(const gl_client_format *format)
{
    return format->memory ? format_describe(format->memory)->block_bytes * 8 : 1;
}

/* GL 4.6, 8.4.4.1. */
gl_client_image gl_client_image_lay_out(const gl_pixel_store *store, const gl_client_format *format,
                                        unsigned dimensions, const pipe_box *box)
{
    int64_t bits = bits_per_pixel(format);
    int64_t row_bytes = DIVIDE_ROUND_UP(bits * (store->row_length ? store->row_length : box->width), 8);
    int64_t rows = dimensions == 3 && store->image_height ? store->image_height : box->height;
    int64_t skipped_bits = bits * store->skip_pixels;
    gl_client_image image = {
        .format = *format,
        .width = box->width,
        .height = box->height,
        .depth = box->depth,
        .row_stride = ALIGN_UP(row_bytes, store->alignment),
        .first_bit = skipped_bits % 8,
        .lsb_first = store->lsb_first,
        .swaps_bytes = store->swap_bytes && format->element_bytes > 1,
    };
    image.image_stride = limited_product(image.row_stride, rows);
    if (!box->width || !box->height || !box->depth)
        return image;

    image.start = skipped_bits / 8 + limited_product(image.row_stride, store->skip_rows) +
                  limited_product(image.image_stride, dimensions == 3 ? store->skip_images : 0);
    int64_t last_row = limited_product(image.row_stride, box->height - 1);
    image.end = image.start + limited_product(image.image_stride, box->depth - 1) + last_row +
                DIVIDE_ROUND_UP(image.first_bit + bits * box->width, 8);
    return image;
}

bool gl_client_blocks_lay_out(gl_context *ctx, const gl_pixel_store *store, pixel_format format, unsigned dimensions,
                              const pipe_box *box, gl_client_image *image)
{
    /* A block counts as a pixel, and the modes apply along the axes for which the program has described it. */
    GLint width = store->compressed_block_size ? store->compressed_block_width : 0;
    GLint height = store->compressed_block_size && dimensions >= 2 ? store->compressed_block_height : 0;
    GLint depth = store->compressed_block_size && dimensions >= 3 ? store->compressed_block_depth : 0;
    if ((width && store->skip_pixels % width) || (height && store->skip_rows % height) ||
        (depth && store->skip_images % depth)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the pixel storage modes skip part of a block");
        return false;
    }
    gl_pixel_store in_blocks = {
        .alignment = 1,
        .row_length = width ? (GLint)DIVIDE_ROUND_UP((int64_t)store->row_length, width) : 0,
        .image_height = height ? (GLint)DIVIDE_ROUND_UP((int64_t)store->image_height, height) : 0,
        .skip_pixels = width ? store->skip_pixels / width : 0,
        .skip_rows = height ? store->skip_rows / height : 0,
        .skip_images = depth ? store->skip_images / depth : 0,
    };
    const format_info *info = format_describe(format);
    pipe_box blocks = {.width = (int32_t)DIVIDE_ROUND_UP((int64_t)box->width, info->block_width),
                       .height = (int32_t)DIVIDE_ROUND_UP((int64_t)box->height, info->block_height),
                       .depth = box->depth};
    gl_client_format layout = {.memory = format, .element_bytes = 1};
    *image = gl_client_image_lay_out(&in_blocks, &layout, 3, &blocks);
    return true;
}

gl_client_image gl_client_bytes(int64_t size)
{
    return (gl_client_image){.format.element_bytes = 1, .end = size};
}

static bool open_buffer(gl_context *ctx, gl_client_image *image, gl_buffer *buffer, uintptr_t offset, uint32_t flags)
{
    if (gl_buffer_is_busy(buffer)) {
        gl_error(ctx, GL_INVALID_OPERATION, "pixel buffer %u is mapped", buffer->object.name);
        return false;
    }
    if (offset % image->format.element_bytes) {
        gl_error(ctx, GL_INVALID_OPERATION, "offset %zu is not a multiple of the type's size", (size_t)offset);
        return false;
    }
    if (image->end == image->start)
        return true;
    if (offset > (uintptr_t)buffer->size || image->end > buffer->size - (int64_t)offset) {
        gl_error(ctx, GL_INVALID_OPERATION, "%lld bytes at offset %zu do not fit in pixel buffer %u, which has %lld",
                 (long long)image->end, (size_t)offset, buffer->object.name, (long long)buffer->size);
        return false;
    }
    image->data = gl_buffer_map(ctx, buffer, offset + image->start, image->end - image->start, flags, &image->mapping);
    return image->data != NULL;
}

static bool open_memory(gl_context *ctx, gl_client_image *image, const void *pointer, int64_t capacity)
{
    if (image->end > MIN(capacity, OFFSET_LIMIT - 1)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the pixels need %lld bytes, which is more than there are",
                 (long long)image->end);
        return false;
    }
    if (pointer && image->end > image->start)
        image->data = (uint8_t *)pointer + image->start;
    return true;
}

bool gl_client_image_open_source(gl_context *ctx, gl_client_image *image, const void *pointer)
{
    gl_buffer *buffer = ctx->buffers.bound[BUFFER_PIXEL_UNPACK];
    if (buffer)
        return open_buffer(ctx, image, buffer, (uintptr_t)pointer, PIPE_MAP_READ);
    return open_memory(ctx, image, pointer, CAPACITY_UNKNOWN);
}

bool gl_client_image_open_destination(gl_context *ctx, gl_client_image *image, void *pointer, int64_t capacity)
{
    gl_buffer *buffer = ctx->buffers.bound[BUFFER_PIXEL_PACK];
    if (buffer)
        return open_buffer(ctx, image, buffer, (uintptr_t)pointer, PIPE_MAP_READ | PIPE_MAP_WRITE);
    return open_memory(ctx, image, pointer, capacity);
}

static bool allocate_pixels(gl_context *ctx, gl_client_image *image)
{
    image->data = image->allocation = calloc(1, MAX(image->end, 1));
    if (!image->data)
        gl_error_out_of_memory(ctx);
    return image->data != NULL;
}

bool gl_client_image_allocate(gl_context *ctx, gl_client_image *image, pixel_format format, int32_t width,
                              int32_t height)
{
    gl_client_format layout = gl_client_format_of(format);
    pipe_box box = {.width = width, .height = height, .depth = 1};
    *image = gl_client_image_lay_out(&PIXEL_STORE_TIGHT, &layout, 2, &box);
    return allocate_pixels(ctx, image);
}

void gl_client_image_close(gl_context *ctx, gl_client_image *image)
{
    if (image->mapping.data)
        gl_buffer_unmap(ctx, &image->mapping);
    free(image->allocation);
}

pixel_rows gl_client_rows(const gl_client_image *image, pixel_format format, int32_t x, int32_t y, int32_t z)
{
    pixel_rows slice = {format, image->data + z * image->image_stride, image->row_stride};
    return pixel_rows_offset(&slice, x, y);
}

void gl_swap_bytes(uint8_t *bytes, size_t size, unsigned element_bytes)
{
    for (uint8_t *element = bytes; element < bytes + size; element += element_bytes) {
        for (unsigned low = 0, high = element_bytes - 1; low < high; low++, high--) {
            uint8_t kept = element[low];
            element[low] = element[high];
            element[high] = kept;
        }
    }
}

static void copy_row(gl_client_image *copy, const gl_client_image *source, int32_t y, int32_t z)
{
    uint8_t *row = copy->data + z * copy->image_stride + y * copy->row_stride;
    if (!source->format.memory) {
        for (int32_t x = 0; x < source->width; x++)
            row[x / 8] |= gl_client_bit(source, x, y, z) << (7 - x % 8);
        return;
    }
    memcpy(row, gl_client_rows(source, source->format.memory, 0, y, z).data, copy->row_stride);
    if (source->swaps_bytes)
        gl_swap_bytes(row, copy->row_stride, source->format.element_bytes);
}

bool gl_copy_client_image(gl_context *ctx, unsigned dimensions, const pipe_box *size, GLenum format, GLenum type,
                          const void *pixels, void **copy)
{
    gl_client_format layout;
    *copy = NULL;
    if (size->width < 0 || size->height < 0 || size->depth < 0 || gl_client_format_find(ctx, format, type, &layout))
        return true;
    gl_client_image source = gl_client_image_lay_out(&ctx->pixel.unpack, &layout, dimensions, size);
    gl_client_image tight = gl_client_image_lay_out(&PIXEL_STORE_TIGHT, &layout, dimensions, size);
    if (!gl_client_image_open_source(ctx, &source, pixels))
        return false;

    bool succeeded = !source.data || allocate_pixels(ctx, &tight);
    for (int32_t z = 0; tight.data && z < size->depth; z++) {
        for (int32_t y = 0; y < size->height; y++)
            copy_row(&tight, &source, y, z);
    }
    gl_client_image_close(ctx, &source);
    *copy = tight.allocation;
    return succeeded;
}

bool gl_copy_client_bytes(gl_context *ctx, int64_t size, const void *bytes, void **copy)
{
    gl_client_image source = gl_client_bytes(MAX(size, 0));
    gl_client_image tight = source;
    *copy = NULL;
    if (!gl_client_image_open_source(ctx, &source, bytes))
        return false;

    bool succeeded = !source.data || allocate_pixels(ctx, &tight);
    if (tight.data)
        memcpy(tight.data, source.data, size);
    gl_client_image_close(ctx, &source);
    *copy = tight.allocation;
    return succeeded;
}
