/* Texture views (GL 4.6, 8.18). A view's images lie in the original's resource, and borrow its compressed blocks. */
#include "gl/texture/commands.h"
#include "gl/texture/target.h"

#define FLAT_TARGETS (BIT(TEXTURE_2D) | BIT(TEXTURE_2D_ARRAY))
#define LAYERED_TARGETS (FLAT_TARGETS | BIT(TEXTURE_CUBE) | BIT(TEXTURE_CUBE_ARRAY))
#define LINE_TARGETS (BIT(TEXTURE_1D) | BIT(TEXTURE_1D_ARRAY))
#define MULTISAMPLE_TARGETS (BIT(TEXTURE_2D_MULTISAMPLE) | BIT(TEXTURE_2D_MULTISAMPLE_ARRAY))

/* Table 8.21. */
static const uint16_t view_targets[TEXTURE_TARGET_COUNT] = {
    [TEXTURE_1D] = LINE_TARGETS,
    [TEXTURE_1D_ARRAY] = LINE_TARGETS,
    [TEXTURE_2D] = FLAT_TARGETS,
    [TEXTURE_RECTANGLE] = BIT(TEXTURE_RECTANGLE),
    [TEXTURE_3D] = BIT(TEXTURE_3D),
    [TEXTURE_CUBE] = LAYERED_TARGETS,
    [TEXTURE_2D_ARRAY] = LAYERED_TARGETS,
    [TEXTURE_CUBE_ARRAY] = LAYERED_TARGETS,
    [TEXTURE_2D_MULTISAMPLE] = MULTISAMPLE_TARGETS,
    [TEXTURE_2D_MULTISAMPLE_ARRAY] = MULTISAMPLE_TARGETS,
};

static bool check_textures(gl_context *ctx, GLuint name, const gl_texture *original, GLuint original_name)
{
    const gl_texture *existing = gl_object_find(ctx, &gl_texture_class, name);
    if (!name || !original)
        gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", name ? original_name : name);
    else if ((existing && existing->images) || !gl_names_in_use(ctx->names[NAMES_TEXTURE], name))
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a name that was generated and never bound", name);
    else if (!original->immutable_levels)
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u is not immutable", original_name);
    else
        return true;
    return false;
}

/* `range` has been clamped to the original; `wanted_layers` is the count before that. */
static bool check_layers(gl_context *ctx, gl_texture_target target, const gl_image_shape *shape,
                         const gl_view_range *range, GLuint wanted_layers)
{
    bool is_cube = target == TEXTURE_CUBE || target == TEXTURE_CUBE_ARRAY;
    bool is_array = gl_target_is_array(target);
    bool suits = is_cube ? range->layers && range->layers % CUBE_FACES == 0 && (is_array || range->layers == CUBE_FACES)
                         : (is_array ? wanted_layers > 0 : wanted_layers == 1);
    if (!suits)
        gl_error(ctx, GL_INVALID_VALUE, "this target cannot have %u layers", wanted_layers);
    else if (is_cube && shape->width != shape->height)
        gl_error(ctx, GL_INVALID_OPERATION, "a cube's faces must be square");
    else
        return true;
    return false;
}

/* The original's blocks from a layer on. A cube's faces have theirs apart, so they serve only one face each. */
static uint8_t *borrow_blocks(const gl_texture *original, unsigned level, uint32_t layer)
{
    bool is_cube = original->target == TEXTURE_CUBE;
    const gl_image *image = gl_texture_image(original, is_cube ? layer : 0, level);
    pipe_box earlier = {
        .width = image->shape.width, .height = image->shape.height, .depth = is_cube ? 0 : (int32_t)layer};
    return image->blocks ? image->blocks + gl_compressed_size(image->shape.format->format, &earlier) : NULL;
}

/* `range` is within `original`. */
static void define_view(gl_context *ctx, gl_texture *view, gl_texture *original, const gl_internal_format *format,
                        const gl_view_range *range)
{
    for (unsigned level = 0; level < range->levels; level++) {
        const gl_image *source = gl_texture_image(original, 0, range->first_level + level);
        for (unsigned face = 0; face < gl_texture_face_count(view); face++) {
            gl_image *image = gl_texture_image(view, face, level);
            *image = (gl_image){
                .shape = source->shape,
                .level = source->level,
                .first_layer = source->first_layer + range->first_layer + face,
                .blocks = borrow_blocks(original, range->first_level + level, range->first_layer + face),
                .is_view = true,
            };
            image->shape.format = format;
            image->shape.internal_format = format->name;
            if (view->target != TEXTURE_3D)
                image->shape.depth = (int32_t)(range->layers / gl_texture_face_count(view));
            pipe_resource_assign(&image->resource, original->resource);
        }
    }
    pipe_resource_assign(&view->resource, original->resource);
    view->original = gl_object_acquire(original->original ? original->original : original);
    view->immutable_levels = range->levels;
    view->range = *range;
    view->range.first_level += original->range.first_level;
    view->range.first_layer += original->range.first_layer;
    gl_texture_changed(ctx, view);
}

void gl_texture_view(gl_context *ctx, GLuint texture, GLenum target, GLuint origtexture, GLenum internalformat,
                     GLuint minlevel, GLuint numlevels, GLuint minlayer, GLuint numlayers)
{
    gl_texture *original = gl_object_find(ctx, &gl_texture_class, origtexture);
    if (!check_textures(ctx, texture, original, origtexture))
        return;
    gl_texture_target found = gl_texture_target_find(ctx, target);
    const gl_image_shape *shape = &gl_texture_image(original, 0, 0)->shape;
    const gl_internal_format *format = gl_internal_format_find(ctx, internalformat);
    if (!(view_targets[original->target] & BIT(found)) || !format || !gl_formats_share_class(format, shape->format)) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u cannot be seen with this target and format", origtexture);
        return;
    }
    if (!gl_check_index(ctx, minlevel, original->immutable_levels, "level") ||
        !gl_check_index(ctx, minlayer, original->range.layers, "layer"))
        return;
    gl_view_range range = {
        .first_level = minlevel,
        .levels = CLAMP(numlevels, 1, original->immutable_levels - minlevel),
        .first_layer = minlayer,
        .layers = MIN(numlayers, original->range.layers - minlayer),
    };
    const gl_texture *owner = original->original ? original->original : original;
    if (gl_format_is_compressed(format) && owner->target == TEXTURE_CUBE && found != TEXTURE_CUBE && range.layers > 1) {
        gl_error(ctx, GL_OUT_OF_MEMORY, "the faces of a compressed cube cannot be joined into an array");
        return;
    }
    if (!check_layers(ctx, found, shape, &range, numlayers))
        return;
    gl_texture *view = gl_object_find_or_create(ctx, &gl_texture_class, texture, true);
    if (view && gl_texture_adopt_target(ctx, view, found))
        define_view(ctx, view, original, format, &range);
}
