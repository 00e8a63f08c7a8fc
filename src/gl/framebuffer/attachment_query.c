/* Queries about a framebuffer's images (GL 4.6, 9.2.3). */
#include "gl/framebuffer/attachment.h"
#include "gl/framebuffer/commands.h"
#include "gl/framebuffer/drawable.h"
#include "gl/state/lookup.h"
#include "gl/texture/texture.h"

/* What is at an attachment point, of either kind of framebuffer. */
typedef struct attached {
    GLenum object_type;
    pixel_format format;
    GLenum base;
    /* The one whose type is asked for. */
    gl_component main_component;
    gl_attachment attachment;
} attached;

static bool find_in_default(gl_context *ctx, const gl_framebuffer *framebuffer, GLenum name, attached *found)
{
    bool is_color = gl_is_es(ctx) ? name == GL_BACK : (name >= GL_FRONT_LEFT && name <= GL_BACK);
    if (!gl_knows_enum(ctx, GL_FRAMEBUFFER_DEFAULT)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the default framebuffer has no attachments");
        return false;
    }
    if (!is_color && name != GL_DEPTH && name != GL_STENCIL) {
        gl_error_enum(ctx, name, "a buffer of the default framebuffer");
        return false;
    }
    if (!framebuffer->drawable || name == GL_FRONT_RIGHT || name == GL_BACK_RIGHT)
        return true;
    unsigned slot = !is_color ? DRAWABLE_DEPTH_STENCIL : name == GL_BACK_LEFT ? GL_DRAWABLE_BACK : GL_DRAWABLE_FRONT;
    found->format = gl_drawable_format(framebuffer->drawable, slot);
    found->base = is_color ? GL_RGBA : GL_DEPTH_STENCIL;
    found->main_component = is_color ? COMPONENT_RED : name == GL_DEPTH ? COMPONENT_DEPTH : COMPONENT_STENCIL;
    if (gl_component_bits(found->format, found->base, found->main_component))
        found->object_type = GL_FRAMEBUFFER_DEFAULT;
    return true;
}

static gl_component first_component(const gl_internal_format *format, unsigned point)
{
    if (point >= ATTACHMENT_DEPTH)
        return point == ATTACHMENT_DEPTH ? COMPONENT_DEPTH : COMPONENT_STENCIL;
    gl_component component = COMPONENT_RED;
    while (component < COMPONENT_STENCIL && !gl_component_bits(format->format, format->base, component))
        component++;
    return component;
}

static bool find_in_object(gl_context *ctx, const gl_framebuffer *framebuffer, GLenum name, attached *found)
{
    uint32_t points = gl_check_attachment_points(ctx, name);
    if (!points)
        return false;
    unsigned point = __builtin_ctz(points);
    found->attachment = framebuffer->attachments[point];
    if (!gl_attachments_equal(&found->attachment, &framebuffer->attachments[floor_log2(points)])) {
        gl_error(ctx, GL_INVALID_OPERATION, "the depth and stencil attachments differ");
        return false;
    }
    const gl_image *image = gl_attachment_image(&found->attachment);
    if (image)
        found->object_type = found->attachment.texture ? GL_TEXTURE : GL_RENDERBUFFER;
    if (image && image->shape.format) {
        found->format = image->shape.format->format;
        found->base = image->shape.format->base;
        found->main_component = first_component(image->shape.format, point);
    }
    return true;
}

static bool get_texture_parameter(const gl_attachment *attachment, GLenum name, GLint *value)
{
    bool is_face = attachment->texture->target == TEXTURE_CUBE && !attachment->is_layered;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)
        *value = (GLint)attachment->level;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)
        *value = is_face ? (GLint)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment->face) : 0;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)
        *value = (GLint)attachment->layer;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_LAYERED)
        *value = attachment->is_layered;
    else
        return false;
    return true;
}

static bool get_parameter(const attached *found, GLenum name, GLint *value)
{
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && found->object_type != GL_FRAMEBUFFER_DEFAULT)
        *value = (GLint)gl_object_name(gl_attachment_object(&found->attachment));
    else if (name >= GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE && name <= GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE)
        *value = (GLint)gl_component_bits(found->format, found->base, name - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE || name == GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
        *value = (GLint)gl_component_bits(found->format, found->base,
                                          COMPONENT_DEPTH + name - GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
        *value = (GLint)gl_component_type(found->format, found->base, found->main_component);
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
        *value = format_describe(found->format)->is_srgb ? GL_SRGB : GL_LINEAR;
    else
        return found->attachment.texture && get_texture_parameter(&found->attachment, name, value);
    return true;
}

void gl_get_attachment_parameter(gl_context *ctx, const gl_framebuffer *framebuffer, GLenum attachment, GLenum pname,
                                 GLint *params)
{
    attached found = {.object_type = GL_NONE};
    if (!framebuffer || !(gl_framebuffer_is_default(framebuffer) ? find_in_default : find_in_object)(
                            ctx, framebuffer, attachment, &found))
        return;
    bool is_es2 = !gl_version_at_least(ctx, 0, 30);
    if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
        *params = (GLint)found.object_type;
    else if (found.object_type == GL_NONE && (is_es2 || pname != GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME))
        gl_error(ctx, is_es2 ? GL_INVALID_ENUM : GL_INVALID_OPERATION, "nothing is attached there");
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE && attachment == GL_DEPTH_STENCIL_ATTACHMENT)
        gl_error(ctx, GL_INVALID_OPERATION, "depth and stencil have no type in common");
    else if (!gl_knows_enum(ctx, pname) || !get_parameter(&found, pname, params))
        gl_error_enum(ctx, pname, "a parameter of this attachment");
}

/* Of the first draw buffer, or else of the first colour buffer. */
static const gl_internal_format *main_color_format(gl_context *ctx)
{
    const gl_framebuffer *framebuffer = ctx->framebuffers.draw;
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    if (setup->color_mask)
        return setup->colors[__builtin_ctz(setup->color_mask)].format;
    const gl_image *image = gl_attachment_image(&framebuffer->attachments[ATTACHMENT_COLOR0]);
    return image ? image->shape.format : NULL;
}

unsigned gl_framebuffer_bits(gl_context *ctx, gl_component component)
{
    if (component == COMPONENT_DEPTH || component == COMPONENT_STENCIL)
        return component == COMPONENT_DEPTH ? gl_draw_setup(ctx)->depth_bits : gl_draw_setup(ctx)->stencil_bits;
    if (ctx->framebuffers.draw->drawable)
        return gl_component_bits(ctx->framebuffers.draw->drawable->visual.color, GL_RGBA, component);
    const gl_internal_format *format = main_color_format(ctx);
    return format ? gl_component_bits(format->format, format->base, component) : 0;
}

unsigned gl_accumulation_bits(const gl_context *ctx, gl_component component)
{
    const gl_drawable *drawable = ctx->framebuffers.draw->drawable;
    return drawable ? gl_component_bits(drawable->visual.accumulation, GL_RGBA, component) : 0;
}

bool gl_framebuffer_is_double_buffered(const gl_context *ctx)
{
    const gl_drawable *drawable = ctx->framebuffers.draw->drawable;
    return drawable && drawable->visual.double_buffered;
}

bool gl_framebuffer_is_srgb(gl_context *ctx)
{
    const gl_internal_format *format = main_color_format(ctx);
    return format && format_describe(format->format)->is_srgb;
}

void gl_list_signed_components(gl_context *ctx, gl_value *value)
{
    const gl_internal_format *format = gl_draw_setup(ctx)->colors[0].format;
    const format_info *info = format_describe(format ? format->format : FORMAT_NONE);
    const format_channel *channel = &info->channels[0];
    bool is_signed = channel->type == CHANNEL_SNORM || channel->type == CHANNEL_SINT ||
                     (channel->type == CHANNEL_FLOAT && channel->bits >= 16);
    for (unsigned c = 0; c < 4; c++)
        gl_value_add(value, is_signed && info->swizzle[gl_base_swizzles(format->base)[c]] <= SWIZZLE_W);
}

void gl_get_multisamplefv(gl_context *ctx, GLenum pname, GLuint index, GLfloat *val)
{
    unsigned samples = gl_draw_setup(ctx)->samples;
    if (pname != GL_SAMPLE_POSITION)
        gl_error_enum(ctx, pname, "GL_SAMPLE_POSITION");
    else if (gl_check_index(ctx, index, samples, "sample"))
        ctx->screen->get_sample_position(ctx->screen, samples, index, val);
}
