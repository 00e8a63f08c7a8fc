#include "gl/texture/image_unit.h"

#include "gl/buffer/storage.h"
#include "gl/texture/commands.h"

static const gl_image_unit_format formats[] = {
    {GL_RGBA32F, GL_IMAGE_CLASS_4_X_32, true},
    {GL_RGBA32UI, GL_IMAGE_CLASS_4_X_32, true},
    {GL_RGBA32I, GL_IMAGE_CLASS_4_X_32, true},
    {GL_RG32F, GL_IMAGE_CLASS_2_X_32, false},
    {GL_RG32UI, GL_IMAGE_CLASS_2_X_32, false},
    {GL_RG32I, GL_IMAGE_CLASS_2_X_32, false},
    {GL_R32F, GL_IMAGE_CLASS_1_X_32, true},
    {GL_R32UI, GL_IMAGE_CLASS_1_X_32, true},
    {GL_R32I, GL_IMAGE_CLASS_1_X_32, true},
    {GL_RGBA16F, GL_IMAGE_CLASS_4_X_16, true},
    {GL_RGBA16UI, GL_IMAGE_CLASS_4_X_16, true},
    {GL_RGBA16I, GL_IMAGE_CLASS_4_X_16, true},
    {GL_RGBA16, GL_IMAGE_CLASS_4_X_16, false},
    {GL_RGBA16_SNORM, GL_IMAGE_CLASS_4_X_16, false},
    {GL_RG16F, GL_IMAGE_CLASS_2_X_16, false},
    {GL_RG16UI, GL_IMAGE_CLASS_2_X_16, false},
    {GL_RG16I, GL_IMAGE_CLASS_2_X_16, false},
    {GL_RG16, GL_IMAGE_CLASS_2_X_16, false},
    {GL_RG16_SNORM, GL_IMAGE_CLASS_2_X_16, false},
    {GL_R16F, GL_IMAGE_CLASS_1_X_16, false},
    {GL_R16UI, GL_IMAGE_CLASS_1_X_16, false},
    {GL_R16I, GL_IMAGE_CLASS_1_X_16, false},
    {GL_R16, GL_IMAGE_CLASS_1_X_16, false},
    {GL_R16_SNORM, GL_IMAGE_CLASS_1_X_16, false},
    {GL_RGBA8UI, GL_IMAGE_CLASS_4_X_8, true},
    {GL_RGBA8I, GL_IMAGE_CLASS_4_X_8, true},
    {GL_RGBA8, GL_IMAGE_CLASS_4_X_8, true},
    {GL_RGBA8_SNORM, GL_IMAGE_CLASS_4_X_8, true},
    {GL_RG8UI, GL_IMAGE_CLASS_2_X_8, false},
    {GL_RG8I, GL_IMAGE_CLASS_2_X_8, false},
    {GL_RG8, GL_IMAGE_CLASS_2_X_8, false},
    {GL_RG8_SNORM, GL_IMAGE_CLASS_2_X_8, false},
    {GL_R8UI, GL_IMAGE_CLASS_1_X_8, false},
    {GL_R8I, GL_IMAGE_CLASS_1_X_8, false},
    {GL_R8, GL_IMAGE_CLASS_1_X_8, false},
    {GL_R8_SNORM, GL_IMAGE_CLASS_1_X_8, false},
    {GL_R11F_G11F_B10F, GL_IMAGE_CLASS_11_11_10, false},
    {GL_RGB10_A2UI, GL_IMAGE_CLASS_10_10_10_2, false},
    {GL_RGB10_A2, GL_IMAGE_CLASS_10_10_10_2, false},
};

const gl_image_unit_format *gl_image_unit_format_find(const gl_context *ctx, GLenum name)
{
    bool has_all = !gl_is_es(ctx) || gl_has(ctx, NV_image_formats);
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].name == name)
            return (has_all || formats[i].is_in_es) && gl_knows_enum(ctx, name) ? &formats[i] : NULL;
    }
    return NULL;
}

unsigned gl_image_unit_count(const gl_context *ctx)
{
    return ctx->caps->stages[STAGE_FRAGMENT].max_images ? MAX_IMAGE_UNITS : 0;
}

static gl_image_unit initial_unit(const gl_context *ctx)
{
    return (gl_image_unit){.access = GL_READ_ONLY, .format = gl_is_es(ctx) ? GL_R32UI : GL_R8};
}

static void set_unit(gl_context *ctx, unsigned index, gl_image_unit wanted)
{
    gl_image_unit *unit = &ctx->textures.image_units[index];
    gl_object_assign(ctx, &unit->texture, wanted.texture);
    *unit = wanted;
    ctx->dirty |= DIRTY_IMAGES;
}

void gl_image_units_init(gl_context *ctx)
{
    for (unsigned index = 0; index < MAX_IMAGE_UNITS; index++)
        ctx->textures.image_units[index] = initial_unit(ctx);
}

void gl_image_units_unbind(gl_context *ctx, const gl_texture *texture)
{
    for (unsigned index = 0; index < MAX_IMAGE_UNITS; index++) {
        if (!texture || ctx->textures.image_units[index].texture == texture)
            set_unit(ctx, index, initial_unit(ctx));
    }
}

/* The sized format that an image has for image units, or NULL if they cannot reach it. */
static const gl_internal_format *reachable_format(const gl_context *ctx, const gl_image_shape *shape)
{
    const gl_internal_format *format = shape->format;
    if (format && format->flags & INTERNAL_UNSIZED && !gl_base_is_legacy(format->base))
        format = gl_internal_format_like(format->format);
    return format && gl_image_unit_format_find(ctx, format->name) ? format : NULL;
}

bool gl_image_unit_is_valid(const gl_context *ctx, const gl_image_unit *unit)
{
    gl_texture *texture = unit->texture;
    if (!texture)
        return false;
    unsigned level = texture->target == TEXTURE_BUFFER ? 0 : unit->level;
    const gl_texture_levels *levels = gl_texture_get_levels(texture);
    if (!levels->is_base_complete || level < levels->first || level > levels->last)
        return false;

    const gl_image_shape *shape = &gl_texture_image(texture, 0, level)->shape;
    const gl_internal_format *format = reachable_format(ctx, shape);
    if (!format || shape->border ||
        (gl_image_unit_selects_layer(unit) && (unsigned)unit->layer >= shape->depth * gl_texture_face_count(texture)))
        return false;
    /* GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE. */
    return format_row_bytes(format->format, 1) == format_row_bytes(gl_internal_format_named(unit->format)->format, 1);
}

bool gl_check_image_access(gl_context *ctx, GLenum access)
{
    if (access == GL_READ_ONLY || access == GL_WRITE_ONLY || access == GL_READ_WRITE)
        return true;
    gl_error_enum(ctx, access, "a kind of access");
    return false;
}

static bool check_binding(gl_context *ctx, GLuint name, const gl_image_unit *wanted)
{
    const gl_texture *texture = wanted->texture;
    if (name && (!texture || !texture->images))
        gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", name);
    else if (wanted->level < 0 || wanted->layer < 0)
        gl_error(ctx, GL_INVALID_VALUE, "level %d or layer %d is negative", wanted->level, wanted->layer);
    else if (!gl_image_unit_format_find(ctx, wanted->format))
        gl_error(ctx, GL_INVALID_VALUE, "0x%04x is not a format of image units", wanted->format);
    else if (texture && gl_is_es(ctx) && !texture->immutable_levels && texture->target != TEXTURE_BUFFER &&
             texture->target != TEXTURE_EXTERNAL)
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u is not immutable", name);
    else
        return gl_check_image_access(ctx, wanted->access);
    return false;
}

void gl_bind_image_texture(gl_context *ctx, GLuint unit, GLuint texture, GLint level, GLboolean layered, GLint layer,
                           GLenum access, GLenum format)
{
    gl_image_unit wanted = {
        .texture = gl_object_find(ctx, &gl_texture_class, texture),
        .level = level,
        .layer = layer,
        .access = access,
        .format = format,
        .is_layered = layered,
    };
    if (gl_check_index(ctx, unit, gl_image_unit_count(ctx), "image unit") && check_binding(ctx, texture, &wanted))
        set_unit(ctx, unit, wanted);
}

static void bind_whole_texture(gl_context *ctx, unsigned index, GLuint name)
{
    gl_texture *texture = gl_texture_lookup(ctx, name);
    if (!texture)
        return;
    const gl_image_shape *shape = &texture->images->shape;
    if ((texture->target != TEXTURE_BUFFER && gl_shape_is_empty(shape)) ||
        !gl_image_unit_format_find(ctx, shape->internal_format)) {
        gl_error(ctx, GL_INVALID_OPERATION, "level 0 of texture %u is empty, or has no format of image units", name);
        return;
    }
    gl_image_unit wanted = {
        .texture = texture, .access = GL_READ_WRITE, .format = shape->internal_format, .is_layered = true};
    set_unit(ctx, index, wanted);
}

/* A bad name does not stop the others. */
void gl_bind_image_textures(gl_context *ctx, GLuint first, GLsizei count, const GLuint *textures)
{
    if (!gl_check_binding_run(ctx, first, count, gl_image_unit_count(ctx)))
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (textures && textures[i])
            bind_whole_texture(ctx, first + i, textures[i]);
        else
            set_unit(ctx, first + i, initial_unit(ctx));
    }
}
