/* Images in the program's memory or in a pixel buffer, and the conversion of their pixels. */
#pragma once

#include "gl/pixel/client_format.h"
#include "gl/pixel/pixel_state.h"
#include "pipe/context.h"

/* For calls that are not told how many bytes they may write. */
#define CAPACITY_UNKNOWN INT64_MAX

typedef struct gl_client_image {
    gl_client_format format;
    int32_t width;
    int32_t height;
    int32_t depth;
    ptrdiff_t row_stride;
    ptrdiff_t image_stride;
    /* From the program's pointer to the first pixel, and to the end of the last. */
    int64_t start;
    int64_t end;
    /* For GL_BITMAP: the first pixel's place in its byte. */
    uint8_t first_bit;
    bool lsb_first;
    bool swaps_bytes;

    /* While it is open: the first pixel, or NULL if there are none. */
    uint8_t *data;
    pipe_mapping mapping;
    void *allocation;
} gl_client_image;

/* Lays out an image of 1, 2 or 3 dimensions, whose size is that of `box` and not negative. */
gl_client_image gl_client_image_lay_out(const gl_pixel_store *store, const gl_client_format *format,
                                        unsigned dimensions, const pipe_box *box);

/* The same for the blocks of a compressed format (GL 4.6, 8.7). False comes with an error. */
bool gl_client_blocks_lay_out(gl_context *ctx, const gl_pixel_store *store, pixel_format format, unsigned dimensions,
                              const pipe_box *box, gl_client_image *image);

/* Plain bytes, which the pixel storage modes do not affect. */
gl_client_image gl_client_bytes(int64_t size);

/* These find the pixels, in the bound pixel buffer if there is one. False comes with an error. */
bool gl_client_image_open_source(gl_context *ctx, gl_client_image *image, const void *pointer);
bool gl_client_image_open_destination(gl_context *ctx, gl_client_image *image, void *pointer, int64_t capacity);

/* Opens a new image in Eka's own memory. False comes with GL_OUT_OF_MEMORY. */
bool gl_client_image_allocate(gl_context *ctx, gl_client_image *image, pixel_format format, int32_t width,
                              int32_t height);

void gl_client_image_close(gl_context *ctx, gl_client_image *image);

/* An open image from (x, y, z) on, in a format that describes its pixels. */
pixel_rows gl_client_rows(const gl_client_image *image, pixel_format format, int32_t x, int32_t y, int32_t z);

void gl_swap_bytes(uint8_t *bytes, size_t size, unsigned element_bytes);

/* One pixel of an open image of the type GL_BITMAP. */
static inline bool gl_client_bit(const gl_client_image *image, int32_t x, int32_t y, int32_t z)
{
    size_t bit = (size_t)image->first_bit + x;
    uint8_t byte = image->data[z * image->image_stride + y * image->row_stride + (ptrdiff_t)(bit / 8)];
    return byte & (image->lsb_first ? BIT(bit % 8) : BIT(7 - bit % 8));
}

/*
 * For display lists: copies the image that the unpack state describes into memory from malloc, laid out as
 * PIXEL_STORE_TIGHT says. `*copy` is NULL if there are no pixels, or if the arguments are not valid. False comes with
 * an error about the pixel buffer or memory.
 */
bool gl_copy_client_image(gl_context *ctx, unsigned dimensions, const pipe_box *size, GLenum format, GLenum type,
                          const void *pixels, void **copy);

/* The same for compressed blocks and pixel maps. */
bool gl_copy_client_bytes(gl_context *ctx, int64_t size, const void *bytes, void **copy);

/* transfer.c. `box` is one slice of the client image. Rows are of a plain format of the same kind. */

/* Whether glPixelTransfer changes such pixels. */
bool gl_transfer_applies(const gl_context *ctx, gl_pixel_kind kind);

void gl_unpack_rows(const gl_context *ctx, const pixel_rows *destination, const gl_client_image *source,
                    const pipe_box *box);

typedef enum gl_pack_flag {
    /* Pixel transfer applies, and luminance is the sum of red, green and blue, as in glReadPixels. */
    PACK_FROM_FRAMEBUFFER = BIT(0),
    PACK_CLAMPED = BIT(1),
} gl_pack_flag;

/* Whether packing does more than convert from one pixel format to another. */
bool gl_pack_changes_values(const gl_context *ctx, const gl_client_format *format, pixel_format source, unsigned flags);

void gl_pack_rows(const gl_context *ctx, const gl_client_image *destination, const pipe_box *box,
                  const pixel_rows *source, unsigned flags);
