/* Specifying images from the program's pixels, or with none (GL 4.6, 8.5 to 8.8 and 8.19). */
#include "gl/texture/image_calls.h"

bool gl_check_pixel_kind(gl_context *ctx, const gl_internal_format *format, gl_pixel_kind kind)
{
    gl_pixel_kind own = gl_client_format_of(format->format).kind;
    bool both_have_depth =
        format_describe(format->format)->has_depth && (kind == PIXELS_DEPTH || kind == PIXELS_DEPTH_STENCIL);
    if (own == kind || both_have_depth || (own == PIXELS_COLOR && kind == PIXELS_COLOR_INDEX))
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "pixels of this format do not convert to internal format 0x%04x", format->name);
    return false;
}

bool gl_check_can_encode(gl_context *ctx, const gl_internal_format *format)
{
    if (!gl_format_is_compressed(format) || format_can_encode(format->format))
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "images of format 0x%04x must be given compressed", format->name);
    return false;
}

/* Stencil alone is for renderbuffers until ARB_texture_stencil8, as is depth in ES 1. ETC1 is only for compressed
 * uploads. */
const gl_internal_format *gl_find_texture_format(const gl_context *ctx, GLenum name)
{
    const gl_internal_format *format = gl_internal_format_find(ctx, name);
    if (format && ctx->api == GL_API_ES1 && !gl_base_is_color(format->base))
        return NULL;
    bool has_stencil_textures = gl_has(ctx, ARB_texture_stencil8) || gl_has(ctx, OES_texture_stencil8);
    return format && name != GL_ETC1_RGB8_OES && (format->base != GL_STENCIL_INDEX || has_stencil_textures) ? format
                                                                                                            : NULL;
}

/* ES has its own table of what converts to what. Compressed formats are in it only through their extensions. */
static const gl_internal_format *check_conversion(gl_context *ctx, const gl_image_shape *shape, GLenum format,
                                                  GLenum type, gl_pixel_kind kind)
{
    if (!gl_is_es(ctx) || gl_format_is_compressed(shape->format))
        return gl_check_pixel_kind(ctx, shape->format, kind) && gl_check_can_encode(ctx, shape->format) ? shape->format
                                                                                                        : NULL;
    const gl_internal_format *effective = gl_es_effective_format(shape->internal_format, format, type);
    if (effective &&
        (shape->internal_format == format || ctx->version >= 30 || gl_has(ctx, OES_required_internalformat)))
        return effective;
    gl_error(ctx, GL_INVALID_OPERATION, "internal format 0x%04x does not take format 0x%04x and type 0x%04x",
             shape->internal_format, format, type);
    return NULL;
}

static const gl_internal_format *check_internal_format(gl_context *ctx, GLenum name)
{
    const gl_internal_format *format = gl_find_texture_format(ctx, name);
    if (!format)
        gl_error(ctx, GL_INVALID_VALUE, "0x%04x is not an internal format of textures", name);
    return format;
}

void gl_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border, GLenum format,
                  GLenum type, const void *pixels)
{
    gl_image_target place;
    gl_client_format layout;
    if (!gl_check_image_target(ctx, call, TARGET_SINGLE_SAMPLE | TARGET_PROXY, &place) ||
        !gl_check_level(ctx, place.target, call->level) || !gl_check_box_size(ctx, &call->box))
        return;
    pipe_box size = gl_box_from_api(place.target, &call->box);
    gl_image_shape shape = {.format = check_internal_format(ctx, internal_format), .internal_format = internal_format};
    if (!shape.format || !gl_check_client_format(ctx, format, type, &layout))
        return;
    shape.format = check_conversion(ctx, &shape, format, type, layout.kind);
    if (!shape.format || !gl_check_new_image(ctx, &place, call->level, &size, border, &shape))
        return;

    gl_client_image source = gl_lay_out_texels(&ctx->pixel.unpack, &layout, &place, &size);
    if (!place.is_proxy && (!gl_check_shape_is_possible(ctx, place.target, call->level, &shape) ||
                            !gl_client_image_open_source(ctx, &source, pixels)))
        return;
    pipe_box box = gl_box_with_border(place.target, &shape);
    if (gl_specify_image(ctx, &place, call->level, &shape) &&
        gl_image_write(ctx, gl_texture_image(place.texture, place.face, call->level), &box, &source))
        gl_texture_level_written(ctx, place.texture, call->level);
    gl_client_image_close(ctx, &source);
}

static bool check_sub_image_format(gl_context *ctx, const gl_image_shape *shape, GLenum format, GLenum type,
                                   gl_pixel_kind kind)
{
    /* An unsized image of ES also takes what its effective format takes. */
    return (gl_is_es(ctx) && gl_es_effective_format(shape->format->name, format, type)) ||
           check_conversion(ctx, shape, format, type, kind);
}

void gl_tex_sub_image(gl_context *ctx, const gl_image_call *call, GLenum format, GLenum type, const void *pixels)
{
    gl_image_target place;
    gl_client_format layout;
    if (!gl_check_image_target(ctx, call, TARGET_SINGLE_SAMPLE | TARGET_CUBE_LAYERS, &place) ||
        !gl_check_client_format(ctx, format, type, &layout))
        return;
    pipe_box box = gl_call_box(&place, call);
    gl_image *image = gl_check_sub_image(ctx, &place, call->level, &box);
    if (!image || !check_sub_image_format(ctx, &image->shape, format, type, layout.kind))
        return;

    gl_client_image source = gl_lay_out_texels(&ctx->pixel.unpack, &layout, &place, &box);
    if (!gl_client_image_open_source(ctx, &source, pixels))
        return;
    for (unsigned i = 0; i < place.face_count && source.data; i++, source.data += source.image_stride)
        gl_image_write(ctx, gl_texture_image(place.texture, place.face + i, call->level), &box, &source);
    gl_texture_level_written(ctx, place.texture, call->level);
    gl_client_image_close(ctx, &source);
}

static const gl_internal_format *check_compressed_format(gl_context *ctx, GLenum name)
{
    const gl_internal_format *format = gl_internal_format_find(ctx, name);
    if (format && gl_format_is_compressed(format))
        return format;
    gl_error_enum(ctx, name, "a specific compressed format");
    return NULL;
}

static bool open_blocks(gl_context *ctx, gl_client_image *source, pixel_format format, const gl_image_call *call,
                        GLsizei size, const void *blocks)
{
    uint64_t needed = gl_compressed_size(format, &call->box);
    if (size < 0 || needed != (uint64_t)size) {
        gl_error(ctx, GL_INVALID_VALUE, "the blocks take %llu bytes, not %d", (unsigned long long)needed, size);
        return false;
    }
    return gl_client_blocks_lay_out(ctx, &ctx->pixel.unpack, format, call->dimensions, &call->box, source) &&
           gl_client_image_open_source(ctx, source, blocks);
}

void gl_compressed_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border,
                             GLsizei size, const void *blocks)
{
    if (internal_format >= GL_PALETTE4_RGB8_OES && internal_format <= GL_PALETTE8_RGB5_A1_OES &&
        gl_knows_enum(ctx, internal_format)) {
        gl_paletted_tex_image(ctx, call, internal_format, border, size, blocks);
        return;
    }
    gl_image_target place;
    if (!gl_check_image_target(ctx, call, TARGET_SINGLE_SAMPLE | TARGET_PROXY, &place))
        return;
    gl_image_shape shape = {.format = check_compressed_format(ctx, internal_format),
                            .internal_format = internal_format};
    if (!shape.format || !gl_check_new_image(ctx, &place, call->level, &call->box, border, &shape))
        return;

    gl_client_image source = {0};
    if (!place.is_proxy && !open_blocks(ctx, &source, shape.format->format, call, size, blocks))
        return;
    if (gl_specify_image(ctx, &place, call->level, &shape) &&
        gl_image_write_blocks(ctx, gl_texture_image(place.texture, place.face, call->level), &call->box, &source))
        gl_texture_level_written(ctx, place.texture, call->level);
    gl_client_image_close(ctx, &source);
}

void gl_compressed_tex_sub_image(gl_context *ctx, const gl_image_call *call, GLenum format, GLsizei size,
                                 const void *blocks)
{
    gl_image_target place;
    if (!gl_check_image_target(ctx, call, TARGET_SINGLE_SAMPLE | TARGET_CUBE_LAYERS, &place))
        return;
    if (format >= GL_PALETTE4_RGB8_OES && format <= GL_PALETTE8_RGB5_A1_OES && gl_knows_enum(ctx, format)) {
        gl_error(ctx, GL_INVALID_OPERATION, "a paletted image can only be replaced whole");
        return;
    }
    const gl_internal_format *given = check_compressed_format(ctx, format);
    pipe_box box = gl_call_box(&place, call);
    if (given && place.target == TEXTURE_3D && gl_format_target_error(ctx, place.target, given)) {
        gl_error(ctx, GL_INVALID_OPERATION, "a 3D texture has no blocks of format 0x%04x", format);
        return;
    }
    const gl_image *image = given ? gl_check_sub_image(ctx, &place, call->level, &box) : NULL;
    if (!image)
        return;
    if (image->shape.format != given || format == GL_ETC1_RGB8_OES) {
        gl_error(ctx, GL_INVALID_OPERATION, "blocks of format 0x%04x cannot replace part of this image", format);
        return;
    }
    gl_client_image source;
    if (!open_blocks(ctx, &source, given->format, call, size, blocks))
        return;
    for (unsigned i = 0; i < place.face_count && source.data; i++, source.data += source.image_stride)
        gl_image_write_blocks(ctx, gl_texture_image(place.texture, place.face + i, call->level), &box, &source);
    gl_texture_level_written(ctx, place.texture, call->level);
    gl_client_image_close(ctx, &source);
}

static bool check_can_be_immutable(gl_context *ctx, const gl_image_target *place, const gl_image_shape *shape)
{
    if (shape->width < 1 || shape->height < 1 || shape->depth < 1) {
        gl_error(ctx, GL_INVALID_VALUE, "immutable storage cannot be empty");
        return false;
    }
    if (!place->is_proxy && !place->texture->object.name) {
        gl_error(ctx, GL_INVALID_OPERATION, "a default texture cannot be immutable");
        return false;
    }
    return true;
}

static void define_immutable(gl_context *ctx, const gl_image_target *place, const gl_image_shape *shape,
                             unsigned levels)
{
    if (place->is_proxy)
        gl_texture_define_storage(ctx, place->texture, shape,
                                  gl_shape_is_possible(ctx, place->target, 0, shape) ? levels : 0, true);
    else if (gl_check_shape_is_possible(ctx, place->target, 0, shape) &&
             gl_texture_define_storage(ctx, place->texture, shape, levels, false)) {
        place->texture->immutable_levels = levels;
        place->texture->range = (gl_view_range){
            .levels = levels, .layers = place->target == TEXTURE_3D ? 1 : place->texture->resource->desc.depth};
    }
}

static const gl_internal_format *check_sized_format(gl_context *ctx, GLenum name)
{
    const gl_internal_format *format = gl_find_texture_format(ctx, name);
    if (format && !(format->flags & INTERNAL_UNSIZED))
        return format;
    gl_error_enum(ctx, name, "a sized internal format of textures");
    return NULL;
}

void gl_tex_storage(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLsizei levels)
{
    gl_image_target place;
    unsigned accepted = TARGET_SINGLE_SAMPLE | TARGET_PROXY | TARGET_WHOLE_CUBE;
    if (!gl_check_image_target(ctx, call, accepted, &place))
        return;
    pipe_box size = gl_box_from_api(place.target, &call->box);
    gl_image_shape shape = {.format = check_sized_format(ctx, internal_format), .internal_format = internal_format};
    if (!shape.format || !gl_check_new_image(ctx, &place, 0, &size, 0, &shape) ||
        !check_can_be_immutable(ctx, &place, &shape))
        return;
    unsigned most = MIN(gl_texture_chain_length(place.target, &shape), gl_texture_max_levels(ctx, place.target));
    if (levels < 1 || (unsigned)levels > most) {
        gl_error(ctx, levels < 1 ? GL_INVALID_VALUE : GL_INVALID_OPERATION, "it can have 1 to %u levels, not %d", most,
                 levels);
        return;
    }
    define_immutable(ctx, &place, &shape, levels);
}

void gl_tex_image_multisample(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLsizei samples,
                              bool has_fixed_locations, bool is_immutable)
{
    gl_image_target place;
    if (!gl_check_image_target(ctx, call, TARGET_MULTISAMPLE | TARGET_PROXY, &place))
        return;
    const gl_internal_format *format = gl_internal_format_find(ctx, internal_format);
    if (samples < 1) {
        gl_error(ctx, GL_INVALID_VALUE, "a multisample image needs samples, not %d", samples);
        return;
    }
    if (!format || !gl_format_is_renderable(ctx, format) || (is_immutable && format->flags & INTERNAL_UNSIZED)) {
        gl_error_enum(ctx, internal_format, "a format that can be multisampled");
        return;
    }
    gl_image_shape shape = {
        .format = format,
        .internal_format = internal_format,
        .samples = gl_format_choose_samples(ctx, format->format, samples),
        .has_varying_sample_locations = !has_fixed_locations,
    };
    if (!shape.samples && place.is_proxy)
        gl_image_reset(gl_texture_image(place.texture, 0, 0));
    else if (!shape.samples)
        gl_error(ctx, GL_INVALID_OPERATION, "this format cannot have %d samples", samples);
    if (!shape.samples || !gl_check_new_image(ctx, &place, 0, &call->box, 0, &shape))
        return;
    if (!is_immutable)
        gl_specify_image(ctx, &place, 0, &shape);
    else if (check_can_be_immutable(ctx, &place, &shape))
        define_immutable(ctx, &place, &shape, 1);
}
