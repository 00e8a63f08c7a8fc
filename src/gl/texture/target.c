/* Texture targets, and the checks that every call on an image shares. */
#include "gl/texture/target.h"

#include "gl/texture/handle.h"

const gl_target_info gl_texture_targets[TEXTURE_TARGET_COUNT] = {
    [TEXTURE_1D] = {GL_TEXTURE_1D, GL_PROXY_TEXTURE_1D, PIPE_TARGET_1D, 1, 1, .has_mipmaps = true},
    [TEXTURE_2D] = {GL_TEXTURE_2D, GL_PROXY_TEXTURE_2D, PIPE_TARGET_2D, 2, 2, .has_mipmaps = true},
    [TEXTURE_RECTANGLE] = {GL_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_RECTANGLE, PIPE_TARGET_2D, 2, 2,
                           .has_mipmaps = false},
    [TEXTURE_3D] = {GL_TEXTURE_3D, GL_PROXY_TEXTURE_3D, PIPE_TARGET_3D, 3, 3, .has_mipmaps = true},
    [TEXTURE_CUBE] = {GL_TEXTURE_CUBE_MAP, GL_PROXY_TEXTURE_CUBE_MAP, PIPE_TARGET_CUBE, 2, 2, .has_mipmaps = true},
    [TEXTURE_1D_ARRAY] = {GL_TEXTURE_1D_ARRAY, GL_PROXY_TEXTURE_1D_ARRAY, PIPE_TARGET_1D_ARRAY, 2, 1,
                          .has_mipmaps = true},
    [TEXTURE_2D_ARRAY] = {GL_TEXTURE_2D_ARRAY, GL_PROXY_TEXTURE_2D_ARRAY, PIPE_TARGET_2D_ARRAY, 3, 2,
                          .has_mipmaps = true},
    [TEXTURE_CUBE_ARRAY] = {GL_TEXTURE_CUBE_MAP_ARRAY, GL_PROXY_TEXTURE_CUBE_MAP_ARRAY, PIPE_TARGET_CUBE_ARRAY, 3, 2,
                            .has_mipmaps = true},
    [TEXTURE_BUFFER] = {GL_TEXTURE_BUFFER, GL_NONE, PIPE_TARGET_BUFFER, 0, 1, .has_mipmaps = false},
    [TEXTURE_2D_MULTISAMPLE] = {GL_TEXTURE_2D_MULTISAMPLE, GL_PROXY_TEXTURE_2D_MULTISAMPLE, PIPE_TARGET_2D, 2, 2,
                                .is_multisample = true},
    [TEXTURE_2D_MULTISAMPLE_ARRAY] = {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY,
                                      PIPE_TARGET_2D_ARRAY, 3, 2, .is_multisample = true},
    [TEXTURE_EXTERNAL] = {GL_TEXTURE_EXTERNAL_OES, GL_NONE, PIPE_TARGET_2D, 0, 2, .has_mipmaps = false},
};

gl_texture_target gl_texture_target_find(const gl_context *ctx, GLenum name)
{
    gl_texture_target target = 0;
    while (target < TEXTURE_TARGET_COUNT && gl_texture_targets[target].name != name)
        target++;
    return gl_knows_enum(ctx, name) ? target : TEXTURE_TARGET_COUNT;
}

gl_texture_target gl_texture_target_of_shape(sampler_shape shape)
{
    static const uint8_t targets[SAMPLER_DIM_COUNT][2] = {
        [SAMPLER_DIM_1D] = {TEXTURE_1D, TEXTURE_1D_ARRAY},
        [SAMPLER_DIM_2D] = {TEXTURE_2D, TEXTURE_2D_ARRAY},
        [SAMPLER_DIM_3D] = {TEXTURE_3D},
        [SAMPLER_DIM_CUBE] = {TEXTURE_CUBE, TEXTURE_CUBE_ARRAY},
        [SAMPLER_DIM_RECT] = {TEXTURE_RECTANGLE},
        [SAMPLER_DIM_BUFFER] = {TEXTURE_BUFFER},
        [SAMPLER_DIM_MULTISAMPLE] = {TEXTURE_2D_MULTISAMPLE, TEXTURE_2D_MULTISAMPLE_ARRAY},
        [SAMPLER_DIM_EXTERNAL] = {TEXTURE_EXTERNAL},
    };
    return targets[shape.dim][shape.is_array];
}

uint32_t gl_texture_max_size(const gl_context *ctx, gl_texture_target target)
{
    return target == TEXTURE_3D ? ctx->caps->max_3d_texture_size : ctx->caps->max_texture_size;
}

unsigned gl_texture_max_levels(const gl_context *ctx, gl_texture_target target)
{
    return gl_texture_targets[target].has_mipmaps ? floor_log2(gl_texture_max_size(ctx, target)) + 1 : 1;
}

static bool find_target(const gl_context *ctx, GLenum name, unsigned accepted, gl_image_target *found)
{
    *found = (gl_image_target){.target = gl_texture_target_find(ctx, name)};
    if (name == GL_NONE || !gl_knows_enum(ctx, name))
        return false;
    if (name - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES) {
        *found = (gl_image_target){.target = TEXTURE_CUBE, .face = name - GL_TEXTURE_CUBE_MAP_POSITIVE_X};
        return !(accepted & TARGET_WHOLE_CUBE);
    }
    for (unsigned target = 0; target < TEXTURE_TARGET_COUNT && accepted & TARGET_PROXY; target++) {
        if (gl_texture_targets[target].proxy_name == name) {
            *found = (gl_image_target){.target = target, .is_proxy = true};
            return true;
        }
    }
    return found->target != TEXTURE_TARGET_COUNT && (found->target != TEXTURE_CUBE || accepted & TARGET_WHOLE_CUBE);
}

static bool is_accepted(gl_texture_target target, unsigned dimensions, unsigned accepted)
{
    const gl_target_info *info = &gl_texture_targets[target];
    if (target == TEXTURE_BUFFER)
        return accepted & TARGET_BUFFER;
    if (target == TEXTURE_EXTERNAL)
        return false;
    return accepted & (info->is_multisample ? TARGET_MULTISAMPLE : TARGET_SINGLE_SAMPLE) &&
           (!dimensions || info->dimensions == dimensions);
}

static bool check_cube_layers(gl_context *ctx, const gl_image_call *call, gl_image_target *found)
{
    pipe_box faces =
        call->dimensions ? (pipe_box){.z = call->box.z, .depth = call->box.depth} : (pipe_box){.depth = CUBE_FACES};
    if (!gl_check_level(ctx, TEXTURE_CUBE, call->level) || !gl_check_box_size(ctx, &faces) ||
        !gl_check_box_within(ctx, &faces, &(pipe_box){.depth = CUBE_FACES}))
        return false;
    *found = (gl_image_target){.target = TEXTURE_CUBE,
                               .face = MIN(faces.z, CUBE_FACES - 1),
                               .face_count = faces.depth,
                               .texture = call->texture};
    if (gl_texture_level_is_uniform(call->texture, call->level))
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "the cube's faces are not all alike");
    return false;
}

pipe_box gl_call_box(const gl_image_target *place, const gl_image_call *call)
{
    pipe_box box = gl_box_from_api(place->target, &call->box);
    return place->target == TEXTURE_CUBE ? (pipe_box){box.x, box.y, 0, box.width, box.height, 1} : box;
}

bool gl_check_image_target(gl_context *ctx, const gl_image_call *call, unsigned accepted, gl_image_target *found)
{
    bool takes_layers = accepted & TARGET_CUBE_LAYERS && (call->dimensions == 0 || call->dimensions == 3);
    if (call->texture && call->target == GL_TEXTURE_CUBE_MAP && takes_layers)
        return check_cube_layers(ctx, call, found);
    if (!find_target(ctx, call->target, accepted, found) || !is_accepted(found->target, call->dimensions, accepted)) {
        gl_error(ctx, call->texture ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "0x%04x is not a target of this call",
                 call->target);
        return false;
    }
    found->face_count = 1;
    found->texture = call->texture;
    if (found->texture && !found->is_proxy)
        return true;
    gl_texture **proxy = &ctx->textures.proxies[found->target];
    if (found->is_proxy && !*proxy)
        *proxy = gl_texture_create_unnamed(ctx, found->target);
    found->texture = found->is_proxy ? *proxy : gl_texture_bound(ctx, ctx->textures.active_unit, found->target);
    return found->texture != NULL;
}

bool gl_check_level(gl_context *ctx, gl_texture_target target, GLint level)
{
    return gl_check_not_negative(ctx, level, "the level") &&
           gl_check_index(ctx, level, gl_texture_max_levels(ctx, target), "level");
}

bool gl_check_box_size(gl_context *ctx, const pipe_box *box)
{
    return gl_check_not_negative(ctx, box->width, "the width") &&
           gl_check_not_negative(ctx, box->height, "the height") && gl_check_not_negative(ctx, box->depth, "the depth");
}

pipe_box gl_box_from_api(gl_texture_target target, const pipe_box *box)
{
    if (target != TEXTURE_1D_ARRAY)
        return *box;
    return (pipe_box){box->x, box->z, box->y, box->width, box->depth, box->height};
}

pipe_box gl_box_with_border(gl_texture_target target, const gl_image_shape *shape)
{
    unsigned spatial = gl_texture_targets[target].spatial_dimensions;
    int32_t x = shape->border;
    int32_t y = spatial >= 2 ? shape->border : 0;
    int32_t z = spatial >= 3 ? shape->border : 0;
    return (pipe_box){-x, -y, -z, shape->width + 2 * x, shape->height + 2 * y, shape->depth + 2 * z};
}

gl_client_image gl_lay_out_texels(const gl_pixel_store *store, const gl_client_format *format,
                                  const gl_image_target *place, const pipe_box *box)
{
    pipe_box size = gl_box_from_api(place->target, box);
    size.depth *= (int32_t)place->face_count;
    unsigned dimensions = place->face_count > 1 ? 3 : gl_texture_targets[place->target].dimensions;
    gl_client_image image = gl_client_image_lay_out(store, format, dimensions, &size);
    if (place->target == TEXTURE_1D_ARRAY)
        image.image_stride = image.row_stride;
    return image;
}

static bool span_is_within(int32_t start, int32_t length, int32_t outer_start, int32_t outer_length)
{
    return start >= outer_start && (int64_t)start + length <= outer_start + outer_length;
}

bool gl_box_is_within(const pipe_box *box, const pipe_box *whole)
{
    return span_is_within(box->x, box->width, whole->x, whole->width) &&
           span_is_within(box->y, box->height, whole->y, whole->height) &&
           span_is_within(box->z, box->depth, whole->z, whole->depth);
}

bool gl_check_box_within(gl_context *ctx, const pipe_box *box, const pipe_box *whole)
{
    if (gl_box_is_within(box, whole))
        return true;
    gl_error(ctx, GL_INVALID_VALUE, "the region reaches outside the image, which is %dx%dx%d", whole->width,
             whole->height, whole->depth);
    return false;
}

static bool span_is_whole_blocks(int32_t start, int32_t length, int32_t size, int32_t block)
{
    return start % block == 0 && (length % block == 0 || start + length == size);
}

gl_image *gl_check_sub_image(gl_context *ctx, const gl_image_target *place, GLint level, const pipe_box *box)
{
    if (!gl_check_level(ctx, place->target, level) || !gl_check_box_size(ctx, box))
        return NULL;
    gl_image *image = gl_texture_image(place->texture, place->face, level);
    const gl_image_shape *shape = &image->shape;
    if (!shape->format) {
        gl_error(ctx, GL_INVALID_OPERATION, "level %d has not been specified", level);
        return NULL;
    }
    pipe_box whole = gl_box_with_border(place->target, shape);
    if (!gl_check_box_within(ctx, box, &whole))
        return NULL;
    const format_info *info = format_describe(shape->format->format);
    if (!span_is_whole_blocks(box->x, box->width, shape->width, info->block_width) ||
        !span_is_whole_blocks(box->y, box->height, shape->height, info->block_height)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the region does not consist of whole %dx%d blocks", info->block_width,
                 info->block_height);
        return NULL;
    }
    return image;
}

GLenum gl_format_target_error(const gl_context *ctx, gl_texture_target target, const gl_internal_format *format)
{
    if (!gl_format_is_compressed(format))
        return target == TEXTURE_3D && !gl_base_is_color(format->base) ? GL_INVALID_OPERATION : GL_NO_ERROR;
    if (target == TEXTURE_3D)
        return format->flags & INTERNAL_COMPRESSED_3D ? GL_NO_ERROR : GL_INVALID_OPERATION;
    if (format->name == GL_ETC1_RGB8_OES && gl_is_es(ctx) && gl_target_is_array(target))
        return GL_INVALID_OPERATION;
    bool is_flat = gl_texture_targets[target].spatial_dimensions == 2 && target != TEXTURE_RECTANGLE;
    return is_flat ? GL_NO_ERROR : GL_INVALID_ENUM;
}

static bool check_format_suits_target(gl_context *ctx, gl_texture_target target, const gl_image_shape *shape)
{
    GLenum error = gl_format_target_error(ctx, target, shape->format);
    if (error) {
        gl_error(ctx, error, "this target has no images of format 0x%04x", shape->internal_format);
        return false;
    }
    if (gl_format_is_compressed(shape->format) && shape->border) {
        gl_error(ctx, gl_is_es(ctx) ? GL_INVALID_VALUE : GL_INVALID_OPERATION, "a compressed image has no border");
        return false;
    }
    return true;
}

static bool check_proportions(gl_context *ctx, gl_texture_target target, const pipe_box *size, GLint border)
{
    bool allows_border = ctx->api == GL_API_COMPATIBILITY && target != TEXTURE_RECTANGLE;
    if (border < 0 || border > allows_border) {
        gl_error(ctx, GL_INVALID_VALUE, "the border cannot be %d", border);
        return false;
    }
    if ((target == TEXTURE_CUBE || target == TEXTURE_CUBE_ARRAY) && size->width != size->height) {
        gl_error(ctx, GL_INVALID_VALUE, "a cube's faces must be square, not %dx%d", size->width, size->height);
        return false;
    }
    if (target == TEXTURE_CUBE_ARRAY && size->depth % CUBE_FACES) {
        gl_error(ctx, GL_INVALID_VALUE, "%d layers do not make whole cubes", size->depth);
        return false;
    }
    return true;
}

bool gl_check_new_image(gl_context *ctx, const gl_image_target *place, GLint level, const pipe_box *size, GLint border,
                        gl_image_shape *shape)
{
    if (!gl_check_level(ctx, place->target, level) || !gl_check_box_size(ctx, size) ||
        !check_proportions(ctx, place->target, size, border))
        return false;
    shape->border = border;
    pipe_box frame = gl_box_with_border(place->target, &(gl_image_shape){.border = border});
    shape->width = size->width - frame.width;
    shape->height = size->height - frame.height;
    shape->depth = size->depth - frame.depth;
    if (!check_format_suits_target(ctx, place->target, shape))
        return false;
    if (place->texture->immutable_levels) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u is immutable", place->texture->object.name);
        return false;
    }
    return gl_check_has_no_handles(ctx, &place->texture->object, &place->texture->handles);
}

static bool shape_fits_limits(const gl_context *ctx, gl_texture_target target, unsigned level,
                              const gl_image_shape *shape)
{
    uint32_t limit = gl_texture_max_size(ctx, target) >> level;
    uint32_t depth_limit = target == TEXTURE_3D ? limit : ctx->caps->max_texture_layers;
    return (uint32_t)shape->width <= limit && (uint32_t)shape->height <= limit && (uint32_t)shape->depth <= depth_limit;
}

bool gl_shape_is_possible(const gl_context *ctx, gl_texture_target target, unsigned level, const gl_image_shape *shape)
{
    if (!shape_fits_limits(ctx, target, level, shape))
        return false;
    uint64_t texels = (uint64_t)shape->width * shape->height * shape->depth * MAX(shape->samples, 1);
    uint64_t bytes = texels * format_describe(gl_format_storage(shape->format))->block_bytes;
    return bytes * (target == TEXTURE_CUBE ? CUBE_FACES : 1) <= MAX_TEXTURE_BYTES;
}

bool gl_check_shape_is_possible(gl_context *ctx, gl_texture_target target, unsigned level, const gl_image_shape *shape)
{
    if (gl_shape_is_possible(ctx, target, level, shape))
        return true;
    gl_error(ctx, shape_fits_limits(ctx, target, level, shape) ? GL_OUT_OF_MEMORY : GL_INVALID_VALUE,
             "level %u cannot be %dx%dx%d", level, shape->width, shape->height, shape->depth);
    return false;
}

bool gl_specify_image(gl_context *ctx, const gl_image_target *place, unsigned level, const gl_image_shape *shape)
{
    if (!place->is_proxy)
        return gl_check_shape_is_possible(ctx, place->target, level, shape) &&
               gl_texture_define_image(ctx, place->texture, place->face, level, shape);
    bool is_possible = gl_shape_is_possible(ctx, place->target, level, shape);
    gl_texture_image(place->texture, 0, level)->shape = is_possible ? *shape : (gl_image_shape){0};
    return false;
}
