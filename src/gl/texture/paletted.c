/* OES_compressed_paletted_texture: a palette, then the indices of one or more levels. They are stored expanded. */
#include <limits.h>

#include "gl/texture/image_calls.h"

/* In the order of the enums, which come once with 4-bit indices and again with 8-bit ones. */
static const pixel_format entry_formats[] = {FORMAT_R8G8B8_UNORM, FORMAT_R8G8B8A8_UNORM, FORMAT_B5G6R5_UNORM,
                                             FORMAT_A4B4G4R4_UNORM, FORMAT_A1B5G5R5_UNORM};

typedef struct palette {
    const uint8_t *entries;
    pixel_format format;
    unsigned index_bits;
} palette;

static size_t index_bytes(const palette *colors, const gl_image_shape *shape)
{
    return DIVIDE_ROUND_UP((size_t)shape->width * shape->height * colors->index_bits, 8);
}

static bool expand_level(gl_context *ctx, gl_image *image, const palette *colors, const uint8_t *indices)
{
    gl_client_image texels;
    pipe_box box = gl_shape_box(&image->shape);
    if (!gl_client_image_allocate(ctx, &texels, colors->format, box.width, box.height))
        return false;
    size_t entry_bytes = format_row_bytes(colors->format, 1);
    for (size_t i = 0; i < (size_t)box.width * box.height; i++) {
        /* A byte's first index is in its highest bits. */
        size_t bit = i * colors->index_bits;
        size_t index =
            indices[bit / CHAR_BIT] >> (CHAR_BIT - colors->index_bits - bit % CHAR_BIT) & low_bits(colors->index_bits);
        memcpy(texels.data + i * entry_bytes, colors->entries + index * entry_bytes, entry_bytes);
    }
    bool succeeded = gl_image_write(ctx, image, &box, &texels);
    gl_client_image_close(ctx, &texels);
    return succeeded;
}

static gl_image_shape level_shape(const gl_texture *texture, const gl_image_shape *base, unsigned level)
{
    return level ? gl_texture_minify(texture, base, level) : *base;
}

void gl_paletted_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border,
                           GLsizei size, const void *data)
{
    unsigned kind = internal_format - GL_PALETTE4_RGB8_OES;
    palette colors = {data, entry_formats[kind % ARRAY_SIZE(entry_formats)], kind < ARRAY_SIZE(entry_formats) ? 4 : 8};
    gl_image_shape shape = {.format = gl_internal_format_like(colors.format), .internal_format = internal_format};
    gl_image_target place;
    if (!gl_check_image_target(ctx, call, TARGET_SINGLE_SAMPLE, &place) ||
        !gl_check_new_image(ctx, &place, 0, &call->box, border, &shape) ||
        !gl_check_shape_is_possible(ctx, place.target, 0, &shape))
        return;

    /* The level is the last one's number, negated. */
    if (call->level > 0 || call->level <= -(GLint)gl_texture_chain_length(place.target, &shape)) {
        gl_error(ctx, GL_INVALID_VALUE, "level %d does not count the mipmaps of this image", call->level);
        return;
    }
    unsigned levels = 1 - call->level;
    size_t offsets[PIPE_MAX_LEVELS + 1] = {format_row_bytes(colors.format, BIT(colors.index_bits))};
    for (unsigned level = 0; level < levels; level++) {
        gl_image_shape smaller = level_shape(place.texture, &shape, level);
        offsets[level + 1] = offsets[level] + index_bytes(&colors, &smaller);
    }
    if ((size_t)size != offsets[levels]) {
        gl_error(ctx, GL_INVALID_VALUE, "the palette and the indices take %zu bytes, not %d", offsets[levels], size);
        return;
    }
    for (unsigned level = 0; level < levels; level++) {
        gl_image_shape smaller = level_shape(place.texture, &shape, level);
        gl_image *image = gl_texture_image(place.texture, place.face, level);
        if (!gl_specify_image(ctx, &place, level, &smaller) ||
            (data && !expand_level(ctx, image, &colors, colors.entries + offsets[level])))
            return;
    }
}
