/* Renderbuffers (GL 4.6, 9.2.4). */
#include "gl/framebuffer/attachment.h"
#include "gl/framebuffer/commands.h"
#include "gl/texture/texture.h"

static void init_renderbuffer(gl_context *ctx, gl_object *object)
{
    ((gl_renderbuffer *)object)->image.shape.internal_format = gl_is_es(ctx) ? GL_RGBA4 : GL_RGBA;
}

static void unbind_renderbuffer(gl_context *ctx, gl_object *object)
{
    gl_framebuffers_detach(ctx, object);
    if (ctx->framebuffers.renderbuffer == (gl_renderbuffer *)object)
        gl_object_assign(ctx, &ctx->framebuffers.renderbuffer, NULL);
}

static void destroy_renderbuffer(UNUSED gl_context *ctx, gl_object *object)
{
    gl_image_reset(&((gl_renderbuffer *)object)->image);
}

const gl_object_class gl_renderbuffer_class = {
    .noun = "renderbuffer",
    .identifier = GL_RENDERBUFFER,
    .names = NAMES_RENDERBUFFER,
    .size = sizeof(gl_renderbuffer),
    .init = init_renderbuffer,
    .unbind = unbind_renderbuffer,
    .destroy = destroy_renderbuffer,
};

bool gl_check_renderbuffer_target(gl_context *ctx, GLenum target)
{
    if (target != GL_RENDERBUFFER)
        gl_error_enum(ctx, target, "GL_RENDERBUFFER");
    return target == GL_RENDERBUFFER;
}

void gl_bind_renderbuffer(gl_context *ctx, GLenum target, GLuint renderbuffer)
{
    if (!gl_check_renderbuffer_target(ctx, target))
        return;
    gl_renderbuffer *object =
        renderbuffer ? gl_object_find_or_create(ctx, &gl_renderbuffer_class, renderbuffer, ctx->api == GL_API_CORE)
                     : NULL;
    if (object || !renderbuffer)
        gl_object_assign(ctx, &ctx->framebuffers.renderbuffer, object);
}

gl_renderbuffer *gl_renderbuffer_of_target(gl_context *ctx, GLenum target)
{
    if (!gl_check_renderbuffer_target(ctx, target))
        return NULL;
    if (!ctx->framebuffers.renderbuffer)
        gl_error(ctx, GL_INVALID_OPERATION, "no renderbuffer is bound");
    return ctx->framebuffers.renderbuffer;
}

static const gl_internal_format *check_renderable(gl_context *ctx, GLenum name)
{
    const gl_internal_format *format = gl_internal_format_find(ctx, name);
    /* EXT_texture_shared_exponent lets a renderbuffer have its format, though no framebuffer is then complete. */
    if (format && format->name == name &&
        (gl_format_is_renderable(ctx, format) || (name == GL_RGB9_E5 && !gl_is_es(ctx))))
        return format;
    gl_error_enum(ctx, name, "a format that can be rendered to");
    return NULL;
}

/* With several samples it cannot become a texture through an EGL image, so it is only ever a target. */
static pipe_resource *create_resource(gl_context *ctx, const gl_image_shape *shape)
{
    if (shape->samples <= 1)
        return gl_image_create_resource(ctx, shape, PIPE_TARGET_2D, 1, 1);
    const pipe_resource_desc desc = {
        .target = PIPE_TARGET_2D,
        .format = gl_format_storage(shape->format),
        .width = shape->width,
        .height = shape->height,
        .depth = 1,
        .levels = 1,
        .samples = shape->samples,
        .usage = gl_format_target_usage(gl_format_storage(shape->format)),
    };
    pipe_resource *resource = ctx->screen->create_resource(ctx->screen, &desc);
    if (!resource)
        gl_error_out_of_memory(ctx);
    return resource;
}

static void define_storage(gl_context *ctx, gl_image *image, const gl_image_shape *shape)
{
    if (gl_shapes_equal(&image->shape, shape) && !image->is_shared) {
        image->shape = *shape;
    } else if (gl_shape_is_empty(shape)) {
        gl_image_define(ctx, image, shape, NULL, 0, 0);
    } else {
        pipe_resource *resource = create_resource(ctx, shape);
        if (resource)
            gl_image_define(ctx, image, shape, resource, 0, 0);
        pipe_resource_release(resource);
    }
}

void gl_set_renderbuffer_storage(gl_context *ctx, gl_renderbuffer *renderbuffer, GLsizei samples, GLenum internalformat,
                                 GLsizei width, GLsizei height)
{
    const gl_internal_format *format = renderbuffer ? check_renderable(ctx, internalformat) : NULL;
    if (!format || !gl_check_not_negative(ctx, samples, "the sample count"))
        return;
    if (MAX((GLuint)width, (GLuint)height) > ctx->caps->max_texture_size) {
        gl_error(ctx, GL_INVALID_VALUE, "a renderbuffer cannot be %dx%d", width, height);
        return;
    }
    gl_image_shape shape = {
        .format = format,
        .internal_format = internalformat,
        .width = width,
        .height = height,
        .depth = 1,
        .samples = samples ? gl_format_choose_samples(ctx, format->format, samples) : 0,
    };
    if (samples && !shape.samples) {
        /* The error changed when the counts of each format became known. */
        bool has_counts = gl_knows_enum(ctx, GL_NUM_SAMPLE_COUNTS);
        gl_error(ctx, has_counts ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "this format cannot have %d samples",
                 samples);
        return;
    }
    define_storage(ctx, &renderbuffer->image, &shape);
}

static GLint component_bits(const gl_image_shape *shape, gl_component component)
{
    return shape->format ? (GLint)gl_component_bits(shape->format->format, shape->format->base, component) : 0;
}

void gl_get_renderbuffer_parameter(gl_context *ctx, const gl_renderbuffer *renderbuffer, GLenum pname, GLint *params)
{
    if (!renderbuffer)
        return;
    const gl_image_shape *shape = &renderbuffer->image.shape;
    if (pname == GL_RENDERBUFFER_WIDTH)
        *params = shape->width;
    else if (pname == GL_RENDERBUFFER_HEIGHT)
        *params = shape->height;
    else if (pname == GL_RENDERBUFFER_INTERNAL_FORMAT)
        *params = (GLint)shape->internal_format;
    else if (pname == GL_RENDERBUFFER_SAMPLES && gl_knows_enum(ctx, pname))
        *params = shape->samples;
    else if (pname >= GL_RENDERBUFFER_RED_SIZE && pname <= GL_RENDERBUFFER_ALPHA_SIZE)
        *params = component_bits(shape, COMPONENT_RED + pname - GL_RENDERBUFFER_RED_SIZE);
    else if (pname == GL_RENDERBUFFER_DEPTH_SIZE || pname == GL_RENDERBUFFER_STENCIL_SIZE)
        *params = component_bits(shape, COMPONENT_DEPTH + pname - GL_RENDERBUFFER_DEPTH_SIZE);
    else
        gl_error_enum(ctx, pname, "a parameter of a renderbuffer");
}
