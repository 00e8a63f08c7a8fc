/* glClearTexImage and glClearTexSubImage (GL 4.6, 8.21). */
#include "gl/state_tracker/images.h"
#include "gl/texture/commands.h"
#include "gl/texture/target.h"

static bool fill_mapped(gl_context *ctx, const gl_image *image, const pipe_box *box, const color_value *texel)
{
    pipe_mapping mapping;
    if (!st_image_map(ctx, image, box, PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX, &mapping))
        return false;
    size_t texel_bytes = format_row_bytes(image->resource->desc.format, 1);
    uint8_t *first_row = mapping.data;
    for (int32_t x = 0; x < box->width; x++)
        memcpy(first_row + x * texel_bytes, texel, texel_bytes);
    for (int32_t z = 0; z < box->depth; z++) {
        int32_t first_empty_row = z == 0 ? 1 : 0;
        for (int32_t y = first_empty_row; y < box->height; y++)
            memcpy(first_row + z * mapping.layer_stride + y * mapping.row_stride, first_row, box->width * texel_bytes);
    }
    st_image_unmap(ctx, &mapping);
    return true;
}

/* Samples cannot be mapped, so one texel is stretched over them. */
static bool fill_samples(gl_context *ctx, const gl_image *image, const pipe_box *box, const color_value *texel)
{
    gl_image source = {.shape = {.format = image->shape.format, .width = 1, .height = 1, .depth = 1}};
    pipe_box one = gl_shape_box(&source.shape);
    source.resource = gl_image_create_resource(ctx, &source.shape, PIPE_TARGET_2D, 1, 1);
    bool succeeded = source.resource && fill_mapped(ctx, &source, &one, texel);
    for (int32_t z = box->z; succeeded && z < box->z + box->depth; z++) {
        pipe_blit blit = {
            .source = gl_image_surface(&source, 0),
            .destination = gl_image_surface(image, z),
            .source_rect = {0, 0, 1, 1},
            .destination_rect = {box->x, box->y, box->x + box->width, box->y + box->height},
            .aspects = gl_base_is_color(image->shape.format->base) ? PIPE_ASPECT_COLOR
                                                                   : PIPE_ASPECT_DEPTH | PIPE_ASPECT_STENCIL,
        };
        blit.scissor = blit.destination_rect;
        succeeded = st_blit(ctx, &blit);
    }
    pipe_resource_release(source.resource);
    return succeeded;
}

static bool convert_texel(gl_context *ctx, const gl_internal_format *stored, GLenum format, GLenum type,
                          const void *data, color_value *texel)
{
    gl_client_image source = {.width = 1, .height = 1, .depth = 1, .data = (uint8_t *)data};
    /* That this format does not suit the image comes before that the type does not suit it. */
    bool is_misplaced = format == GL_DEPTH_STENCIL && stored->base != GL_DEPTH_STENCIL;
    if (!is_misplaced && !gl_check_client_format(ctx, format, type, &source.format))
        return false;
    if (is_misplaced || gl_format_is_compressed(stored) || stored->flags & INTERNAL_GENERIC_COMPRESSED ||
        source.format.kind != gl_client_format_of(stored->format).kind) {
        gl_error(ctx, GL_INVALID_OPERATION, "an image of format 0x%04x cannot be cleared to such a value",
                 stored->name);
        return false;
    }
    /* Pixel transfer does not apply. */
    gl_pixel_transfer transfer = ctx->pixel.transfer;
    ctx->pixel.transfer = PIXEL_TRANSFER_NONE;
    *texel = (color_value){0};
    if (data)
        gl_unpack_rows(ctx, &(pixel_rows){format_linear(stored->format), texel, 0}, &source,
                       &(pipe_box){0, 0, 0, 1, 1, 1});
    ctx->pixel.transfer = transfer;
    return true;
}

/* A NULL box is the whole level. */
static void clear_level(gl_context *ctx, GLuint name, GLint level, const pipe_box *box, GLenum format, GLenum type,
                        const void *data)
{
    gl_texture *texture = gl_texture_lookup(ctx, name);
    if (!texture || !gl_check_level(ctx, texture->target, level))
        return;
    if (texture->target == TEXTURE_BUFFER || !gl_texture_level_is_uniform(texture, level)) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u has no level %d to clear", name, level);
        return;
    }
    const gl_image_shape *shape = &gl_texture_image(texture, 0, level)->shape;
    int32_t faces = (int32_t)gl_texture_face_count(texture);
    pipe_box whole = gl_box_with_border(texture->target, shape);
    whole.depth *= faces;
    pipe_box region = box ? gl_box_from_api(texture->target, box) : whole;
    if (!gl_check_box_size(ctx, &region))
        return;
    if (!gl_box_is_within(&region, &whole)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the region reaches outside level %d", level);
        return;
    }
    color_value texel;
    if (!convert_texel(ctx, shape->format, format, type, data, &texel))
        return;
    for (int32_t face = 0; face < faces; face++) {
        const gl_image *image = gl_texture_image(texture, face, level);
        pipe_box inner;
        if (gl_clip_to_image(image, &region, &inner) &&
            !(shape->samples ? fill_samples : fill_mapped)(ctx, image, &inner, &texel))
            return;
        /* The next face is the next layer of the region, and layer 0 of its own image. */
        region.z--;
    }
}

void gl_clear_tex_image(gl_context *ctx, GLuint texture, GLint level, GLenum format, GLenum type, const void *data)
{
    clear_level(ctx, texture, level, NULL, format, type, data);
}

void gl_clear_tex_sub_image(gl_context *ctx, GLuint texture, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                            GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type, const void *data)
{
    clear_level(ctx, texture, level, &(pipe_box){xoffset, yoffset, zoffset, width, height, depth}, format, type, data);
}
