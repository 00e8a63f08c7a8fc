/* The properties of images (GL 4.6, 8.11). */
#include "gl/state/lookup.h"
#include "gl/texture/image_calls.h"

bool gl_check_is_compressed(gl_context *ctx, const gl_image_shape *shape, bool is_proxy)
{
    if (shape->format && gl_format_is_compressed(shape->format) && !is_proxy)
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "the image has no compressed blocks");
    return false;
}

static int64_t compressed_size(const gl_image_shape *shape)
{
    pipe_box box = gl_shape_box(shape);
    return (int64_t)gl_compressed_size(shape->format->format, &box);
}

/* By gl_component. */
static const struct {
    GLenum size;
    GLenum type;
} component_queries[] = {
    {GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE},
    {GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE},
    {GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE},
    {GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE},
    {GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE},
    {GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE},
    {GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_DEPTH_TYPE},
    {GL_TEXTURE_STENCIL_SIZE, GL_NONE},
};

#define NO_PARAMETER (-1)
#define SHARED_EXPONENT_BITS 5
/* What a BC1 to BC3 or ETC2 endpoint has, about. Programs take the sizes as a measure of precision. */
#define COMPRESSED_COLOR_BITS 4

int64_t gl_component_parameter(const gl_internal_format *format, GLenum name)
{
    if (name == GL_TEXTURE_SHARED_SIZE)
        return format->format == FORMAT_R9G9B9E5_FLOAT ? SHARED_EXPONENT_BITS : 0;
    for (unsigned i = 0; i < ARRAY_SIZE(component_queries); i++) {
        if (name == component_queries[i].type)
            return gl_component_type(format->format, format->base, i);
        if (name != component_queries[i].size)
            continue;
        unsigned bits = gl_component_bits(format->format, format->base, i);
        bool is_coarse = gl_format_is_compressed(format) && format_describe(format->format)->channel_count == 4;
        return is_coarse ? MIN(bits, COMPRESSED_COLOR_BITS) : bits;
    }
    return NO_PARAMETER;
}

static int64_t level_parameter(const gl_texture *texture, const gl_image_shape *shape, GLenum name)
{
    static const gl_internal_format no_format = {0};
    const gl_internal_format *format = shape->format ? shape->format : &no_format;
    bool lacks_buffer = texture->target == TEXTURE_BUFFER && !texture->buffer.buffer;
    pipe_box box = gl_box_with_border(texture->target, shape);
    box = gl_box_from_api(texture->target, &box);
    switch (name) {
    case GL_TEXTURE_WIDTH:
        return box.width;
    case GL_TEXTURE_HEIGHT:
        return box.height;
    case GL_TEXTURE_DEPTH:
        return box.depth;
    case GL_TEXTURE_BORDER:
        return shape->border;
    case GL_TEXTURE_INTERNAL_FORMAT:
        if (format->flags & INTERNAL_GENERIC_COMPRESSED)
            return format->base;
        return shape->format ? shape->internal_format : GL_RGBA;
    case GL_TEXTURE_COMPRESSED:
        return gl_format_is_compressed(format);
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
        return compressed_size(shape);
    case GL_TEXTURE_SAMPLES:
        return shape->samples;
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS:
        return !shape->has_varying_sample_locations;
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING:
        return gl_object_name(texture->buffer.buffer);
    case GL_TEXTURE_BUFFER_OFFSET:
        return texture->buffer.offset;
    case GL_TEXTURE_BUFFER_SIZE:
        return texture->buffer.size ? texture->buffer.size : gl_buffer_binding_range(&texture->buffer).size;
    default:
        return gl_component_parameter(lacks_buffer ? &no_format : format, name);
    }
}

void gl_get_level_parameter(gl_context *ctx, const gl_image_call *call, GLenum name, GLenum type, void *values)
{
    gl_image_target place;
    unsigned accepted = TARGET_SINGLE_SAMPLE | TARGET_MULTISAMPLE | TARGET_PROXY;
    if (call->texture && call->target == GL_TEXTURE_CUBE_MAP)
        accepted |= TARGET_WHOLE_CUBE;
    /* ARB_texture_buffer_object left this query out. */
    if (gl_version_at_least(ctx, 31, 31))
        accepted |= TARGET_BUFFER;
    if (!gl_check_image_target(ctx, call, accepted, &place) || !gl_check_level(ctx, place.target, call->level))
        return;
    const gl_image *image = gl_texture_image(place.texture, place.face, call->level);
    if (name == GL_TEXTURE_COMPRESSED_IMAGE_SIZE && !gl_check_is_compressed(ctx, &image->shape, place.is_proxy))
        return;

    gl_image_shape shape = image->shape;
    if (place.target == TEXTURE_BUFFER) {
        shape.width = (int32_t)gl_texture_buffer_texels(ctx, place.texture);
        shape.height = shape.depth = place.texture->buffer.buffer != NULL;
    }
    int64_t found = name && gl_knows_enum(ctx, name) ? level_parameter(place.texture, &shape, name) : NO_PARAMETER;
    if (found == NO_PARAMETER) {
        gl_error_enum(ctx, name, "a parameter of an image");
        return;
    }
    gl_value value = {0};
    gl_value_add(&value, found);
    gl_value_store(&value, type, values);
}
