/* Reading texels and compressed blocks back (GL 4.6, 8.11.4). */
#include "gl/texture/commands.h"
#include "gl/texture/image_calls.h"

/* A box of one level. The faces of a whole cube count as its layers. */
typedef struct texture_region {
    gl_texture *texture;
    unsigned level;
    unsigned first_face;
    unsigned face_count;
    /* Within each face. */
    pipe_box box;
} texture_region;

static const gl_image *region_image(const texture_region *region, unsigned face)
{
    return gl_texture_image(region->texture, region->first_face + face, region->level);
}

static bool check_whole_image(gl_context *ctx, GLenum target, GLint level, texture_region *region)
{
    gl_image_target place;
    if (!gl_check_image_target(ctx, target, 0, TARGET_SINGLE_SAMPLE, &place) ||
        !gl_check_level(ctx, place.target, level))
        return false;
    *region = (texture_region){.texture = place.texture, .level = level, .first_face = place.face, .face_count = 1};
    region->box = gl_box_with_border(place.target, &region_image(region, 0)->shape);
    return true;
}

static bool check_faces(gl_context *ctx, texture_region *region)
{
    pipe_box faces = {.z = region->box.z, .depth = region->box.depth};
    if (!gl_check_box_size(ctx, &faces) || !gl_check_box_within(ctx, &faces, &(pipe_box){.depth = CUBE_FACES}))
        return false;
    region->first_face = MIN(faces.z, CUBE_FACES - 1);
    region->face_count = faces.depth;
    region->box.z = 0;
    region->box.depth = 1;
    if (gl_texture_level_is_uniform(region->texture, region->level))
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "the cube's faces are not all alike");
    return false;
}

static bool check_region(gl_context *ctx, GLuint name, GLint level, const pipe_box *box, texture_region *region)
{
    gl_texture *texture = gl_object_lookup(ctx, &gl_texture_class, name);
    if (!texture)
        return false;
    if (!texture->images || texture->target == TEXTURE_BUFFER || gl_texture_targets[texture->target].is_multisample) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u has no images that can be read", name);
        return false;
    }
    *region = (texture_region){
        .texture = texture, .level = level, .face_count = 1, .box = gl_box_from_api(texture->target, box)};
    if (!gl_check_level(ctx, texture->target, level) || (texture->target == TEXTURE_CUBE && !check_faces(ctx, region)))
        return false;
    /* Unlike an upload, this may name the nothing of a level that was never specified. */
    if (!region_image(region, 0)->shape.format)
        return gl_check_box_size(ctx, &region->box) && gl_check_box_within(ctx, &region->box, &(pipe_box){0});
    gl_image_target place = {.target = texture->target, .face = region->first_face, .texture = texture};
    return gl_check_sub_image(ctx, &place, level, &region->box) != NULL;
}

static bool check_can_read(gl_context *ctx, const gl_internal_format *format, gl_pixel_kind kind)
{
    bool wants_stencil = kind == PIXELS_STENCIL || kind == PIXELS_DEPTH_STENCIL;
    if (kind == PIXELS_COLOR_INDEX || (kind == PIXELS_STENCIL && !gl_has(ctx, ARB_texture_stencil8))) {
        gl_error(ctx, GL_INVALID_ENUM, "textures cannot be read as indices");
        return false;
    }
    if (wants_stencil && !format_describe(format->format)->has_stencil) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image has no stencil");
        return false;
    }
    return kind == PIXELS_STENCIL || gl_check_pixel_kind(ctx, format, kind);
}

static void read_texels(gl_context *ctx, const texture_region *region, GLenum format, GLenum type, int64_t capacity,
                        void *pixels)
{
    gl_client_format layout;
    const gl_internal_format *stored = region_image(region, 0)->shape.format;
    if (!gl_check_client_format(ctx, format, type, &layout) || !stored || !check_can_read(ctx, stored, layout.kind))
        return;
    pipe_box size = region->box;
    size.depth *= (int32_t)region->face_count;
    gl_texture_target target = region->face_count > 1 ? TEXTURE_2D_ARRAY : region->texture->target;
    gl_client_image destination = gl_lay_out_texels(&ctx->pixel.pack, &layout, target, &size);
    if (!gl_client_image_open_destination(ctx, &destination, pixels, capacity))
        return;
    pthread_mutex_lock(&region->texture->lock);
    for (unsigned face = 0; face < region->face_count && destination.data; face++) {
        if (!gl_image_read(ctx, region_image(region, face), &region->box, &destination))
            break;
        destination.data += destination.image_stride;
    }
    pthread_mutex_unlock(&region->texture->lock);
    gl_client_image_close(ctx, &destination);
}

static void read_blocks(gl_context *ctx, const texture_region *region, int64_t capacity, void *blocks)
{
    const gl_image_shape *shape = &region_image(region, 0)->shape;
    if (!gl_check_is_compressed(ctx, shape, false))
        return;
    uint64_t face_size = gl_compressed_size(shape->format->format, &region->box);
    gl_client_image destination = gl_client_bytes((int64_t)(face_size * region->face_count));
    if (!gl_client_image_open_destination(ctx, &destination, blocks, capacity))
        return;
    for (unsigned face = 0; face < region->face_count && destination.data; face++)
        gl_image_read_blocks(region_image(region, face), &region->box, destination.data + face * face_size);
    gl_client_image_close(ctx, &destination);
}

void gl_get_texels(gl_context *ctx, GLenum target, GLint level, GLenum format, GLenum type, int64_t capacity,
                   void *pixels)
{
    texture_region region;
    if (check_whole_image(ctx, target, level, &region))
        read_texels(ctx, &region, format, type, capacity, pixels);
}

void gl_get_blocks(gl_context *ctx, GLenum target, GLint level, int64_t capacity, void *blocks)
{
    texture_region region;
    if (check_whole_image(ctx, target, level, &region))
        read_blocks(ctx, &region, capacity, blocks);
}

void gl_get_texture_sub_image(gl_context *ctx, GLuint texture, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                              GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type, GLsizei bufSize,
                              void *pixels)
{
    texture_region region;
    if (check_region(ctx, texture, level, &(pipe_box){xoffset, yoffset, zoffset, width, height, depth}, &region))
        read_texels(ctx, &region, format, type, bufSize, pixels);
}

void gl_get_compressed_texture_sub_image(gl_context *ctx, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                                         GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLsizei bufSize,
                                         void *pixels)
{
    texture_region region;
    if (check_region(ctx, texture, level, &(pipe_box){xoffset, yoffset, zoffset, width, height, depth}, &region))
        read_blocks(ctx, &region, bufSize, pixels);
}
