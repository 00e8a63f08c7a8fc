/* Whether a framebuffer is complete (GL 4.6, 9.4), and if so which surfaces it comes to. */
#include "gl/framebuffer/attachment.h"
#include "gl/framebuffer/drawable.h"
#include "gl/texture/texture.h"

static void drop_setup(gl_framebuffer_setup *setup)
{
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++)
        pipe_resource_release(setup->colors[i].pipe.texture);
    pipe_resource_release(setup->read_color.pipe.texture);
    pipe_resource_release(setup->depth.pipe.texture);
    pipe_resource_release(setup->stencil.pipe.texture);
    *setup = (gl_framebuffer_setup){0};
}

void gl_framebuffer_changed(gl_context *ctx, gl_framebuffer *framebuffer)
{
    drop_setup(&framebuffer->setup);
    framebuffer->epoch = 0;
    if (framebuffer == ctx->framebuffers.draw)
        ctx->dirty |= DIRTY_FRAMEBUFFER;
}

static bool is_whole_cube(const gl_attachment *attachment)
{
    return attachment->is_layered && attachment->texture->target == TEXTURE_CUBE;
}

static bool image_is_renderable(const gl_context *ctx, const gl_image_shape *shape)
{
    /* The extensions of ES that let the type size these do not let it make them renderable. */
    bool is_unsized = shape->internal_format == shape->format->base;
    bool is_for_sampling = shape->format->name == GL_RGB10_A2 || shape->format->name == GL_RGBA32F;
    return gl_format_is_renderable(ctx, shape->format) && !(is_unsized && is_for_sampling);
}

static bool attachment_is_complete(const gl_context *ctx, const gl_attachment *attachment, unsigned point)
{
    const gl_image_shape *shape = &gl_attachment_image(attachment)->shape;
    if (gl_shape_is_empty(shape) || attachment->layer >= (uint32_t)shape->depth || !image_is_renderable(ctx, shape))
        return false;
    if (is_whole_cube(attachment) && !gl_texture_level_is_uniform(attachment->texture, attachment->level))
        return false;
    const format_info *info = format_describe(shape->format->format);
    if (point == ATTACHMENT_DEPTH || point == ATTACHMENT_STENCIL)
        return point == ATTACHMENT_DEPTH ? info->has_depth : info->has_stencil;
    return gl_base_is_color(shape->format->base);
}

static GLenum compare_attachments(const gl_context *ctx, const gl_attachment *a, const gl_attachment *b,
                                  bool are_colors)
{
    const gl_image_shape *first = &gl_attachment_image(a)->shape;
    const gl_image_shape *second = &gl_attachment_image(b)->shape;
    if (first->samples != second->samples ||
        first->has_varying_sample_locations != second->has_varying_sample_locations)
        return GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;
    if (a->is_layered != b->is_layered || (a->is_layered && are_colors && a->texture->target != b->texture->target))
        return GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS;
    if (!gl_version_at_least(ctx, 0, 30) && (first->width != second->width || first->height != second->height))
        return GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS_EXT;
    return GL_FRAMEBUFFER_COMPLETE;
}

static uint32_t attached_points(const gl_framebuffer *framebuffer)
{
    uint32_t points = 0;
    for (unsigned point = 0; point < ATTACHMENT_COUNT; point++)
        points |= gl_attachment_object(&framebuffer->attachments[point]) ? BIT(point) : 0;
    return points;
}

/* ARB_ES2_compatibility dropped these rules. */
static GLenum check_buffers_exist(const gl_context *ctx, const gl_framebuffer *framebuffer, uint32_t attached)
{
    if (gl_is_es(ctx) || gl_has(ctx, ARB_ES2_compatibility))
        return GL_FRAMEBUFFER_COMPLETE;
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++) {
        if (gl_framebuffer_buffer_points(framebuffer, framebuffer->draw_buffers[i]) & ~attached)
            return GL_FRAMEBUFFER_INCOMPLETE_DRAW_BUFFER;
    }
    bool lacks_read = gl_framebuffer_buffer_points(framebuffer, framebuffer->read_buffer) & ~attached;
    return lacks_read ? GL_FRAMEBUFFER_INCOMPLETE_READ_BUFFER : GL_FRAMEBUFFER_COMPLETE;
}

static unsigned attachment_layers(const gl_attachment *attachment)
{
    if (!attachment->is_layered)
        return 0;
    return is_whole_cube(attachment) ? CUBE_FACES : gl_attachment_image(attachment)->shape.depth;
}

/* The caller releases the resource. Another context's draw may be moving the image meanwhile. */
static gl_surface hold_attachment(const gl_attachment *attachment)
{
    const gl_image *image = gl_attachment_image(attachment);
    if (attachment->texture)
        pthread_mutex_lock(&attachment->texture->lock);
    gl_surface surface = {.pipe = gl_image_surface(image, attachment->layer), .format = image->shape.format};
    surface.pipe.format = gl_image_format(image);
    refcount_acquire(&image->resource->references);
    if (attachment->texture)
        pthread_mutex_unlock(&attachment->texture->lock);
    surface.pipe.layer_count = MAX(attachment_layers(attachment), 1);
    return surface;
}

/* Drivers keep depth and stencil in one image. */
static bool driver_can_render(const gl_framebuffer *framebuffer, uint32_t attached)
{
    const gl_attachment *attachments = framebuffer->attachments;
    bits_foreach (point, attached) {
        pipe_surface surface = hold_attachment(&attachments[point]).pipe;
        bool is_target = surface.texture->screen->supports_format(surface.texture->screen, surface.format,
                                                                  gl_format_target_usage(surface.format),
                                                                  surface.texture->desc.samples);
        pipe_resource_release(surface.texture);
        if (!is_target)
            return false;
    }
    return !(attached & BIT(ATTACHMENT_DEPTH)) || !(attached & BIT(ATTACHMENT_STENCIL)) ||
           gl_attachments_equal(&attachments[ATTACHMENT_DEPTH], &attachments[ATTACHMENT_STENCIL]);
}

static GLenum object_status(const gl_context *ctx, const gl_framebuffer *framebuffer, uint32_t attached)
{
    if (!attached)
        return GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
    bits_foreach (point, attached) {
        if (!attachment_is_complete(ctx, &framebuffer->attachments[point], point))
            return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    }
    const gl_attachment *first = &framebuffer->attachments[__builtin_ctz(attached)];
    bits_foreach (point, attached) {
        GLenum status = compare_attachments(ctx, first, &framebuffer->attachments[point], point < ATTACHMENT_DEPTH);
        if (status != GL_FRAMEBUFFER_COMPLETE)
            return status;
    }
    GLenum status = check_buffers_exist(ctx, framebuffer, attached);
    return status != GL_FRAMEBUFFER_COMPLETE || driver_can_render(framebuffer, attached) ? status
                                                                                         : GL_FRAMEBUFFER_UNSUPPORTED;
}

static GLenum measure_object(gl_context *ctx, gl_framebuffer *framebuffer)
{
    gl_framebuffer_setup *setup = &framebuffer->setup;
    uint32_t attached = attached_points(framebuffer);
    const gl_framebuffer_defaults *defaults = &framebuffer->defaults;
    if (!attached && defaults->width && defaults->height) {
        setup->width = defaults->width;
        setup->height = defaults->height;
        setup->layers = defaults->layers;
        setup->samples =
            defaults->samples ? gl_format_choose_samples(ctx, FORMAT_R8G8B8A8_UNORM, defaults->samples) : 0;
        return GL_FRAMEBUFFER_COMPLETE;
    }
    GLenum status = object_status(ctx, framebuffer, attached);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        return status;
    setup->width = setup->height = setup->layers = UINT32_MAX;
    bits_foreach (point, attached) {
        const gl_attachment *attachment = &framebuffer->attachments[point];
        const gl_image_shape *shape = &gl_attachment_image(attachment)->shape;
        if (is_whole_cube(attachment) &&
            !gl_texture_gather(ctx, attachment->texture, attachment->level, attachment->level))
            return GL_FRAMEBUFFER_UNSUPPORTED;
        setup->width = MIN(setup->width, (uint32_t)shape->width);
        setup->height = MIN(setup->height, (uint32_t)shape->height);
        setup->layers = MIN(setup->layers, attachment_layers(attachment));
        setup->samples = shape->samples;
    }
    return GL_FRAMEBUFFER_COMPLETE;
}

/* Takes the first of `points`, if there is any. Returns false when out of memory. */
static bool get_surface(gl_context *ctx, const gl_framebuffer *framebuffer, uint32_t points, gl_surface *surface)
{
    if (!points)
        return true;
    unsigned point = __builtin_ctz(points);
    if (framebuffer->drawable && point < ATTACHMENT_DEPTH)
        return gl_drawable_get_surface(ctx, framebuffer->drawable, point, surface);
    if (framebuffer->drawable) {
        const format_info *info = format_describe(framebuffer->drawable->visual.depth_stencil);
        bool exists = point == ATTACHMENT_DEPTH ? info->has_depth : info->has_stencil;
        return !exists || gl_drawable_get_surface(ctx, framebuffer->drawable, DRAWABLE_DEPTH_STENCIL, surface);
    }
    if (gl_attachment_object(&framebuffer->attachments[point]))
        *surface = hold_attachment(&framebuffer->attachments[point]);
    return true;
}

static bool get_surfaces(gl_context *ctx, gl_framebuffer *framebuffer)
{
    gl_framebuffer_setup *setup = &framebuffer->setup;
    uint32_t points[MAX_DRAW_BUFFERS];
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++) {
        points[i] = gl_framebuffer_buffer_points(framebuffer, framebuffer->draw_buffers[i]);
        setup->draws_to_front |= framebuffer->drawable && points[i] & BIT(GL_DRAWABLE_FRONT);
    }
    setup->is_front_and_back = __builtin_popcount(points[0]) > 1;
    if (setup->is_front_and_back)
        points[1] = BIT(GL_DRAWABLE_BACK);
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++) {
        if (!get_surface(ctx, framebuffer, points[i], &setup->colors[i]))
            return false;
    }
    return get_surface(ctx, framebuffer, gl_framebuffer_buffer_points(framebuffer, framebuffer->read_buffer),
                       &setup->read_color) &&
           get_surface(ctx, framebuffer, BIT(ATTACHMENT_DEPTH), &setup->depth) &&
           get_surface(ctx, framebuffer, BIT(ATTACHMENT_STENCIL), &setup->stencil);
}

static void classify_surfaces(gl_framebuffer_setup *setup)
{
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++) {
        const format_info *info = format_describe(setup->colors[i].pipe.format);
        setup->color_mask |= (setup->colors[i].format != NULL) << i;
        setup->integer_mask |= info->is_integer << i;
        setup->float_mask |= (info->channels[0].type == CHANNEL_FLOAT) << i;
        setup->snorm_mask |= (info->channels[0].type == CHANNEL_SNORM) << i;
    }
    setup->depth_bits = gl_component_bits(setup->depth.pipe.format, GL_DEPTH_STENCIL, COMPONENT_DEPTH);
    setup->stencil_bits = gl_component_bits(setup->stencil.pipe.format, GL_DEPTH_STENCIL, COMPONENT_STENCIL);
}

static GLenum set_up_default(gl_context *ctx, gl_framebuffer *framebuffer)
{
    gl_drawable *drawable = framebuffer->drawable;
    if (!drawable)
        return GL_FRAMEBUFFER_UNDEFINED;
    pthread_mutex_lock(&drawable->lock);
    framebuffer->setup.width = MIN(drawable->width, ctx->caps->max_texture_size);
    framebuffer->setup.height = MIN(drawable->height, ctx->caps->max_texture_size);
    framebuffer->setup.samples = drawable->visual.samples > 1 ? drawable->visual.samples : 0;
    bool succeeded = get_surfaces(ctx, framebuffer);
    pthread_mutex_unlock(&drawable->lock);
    if (!succeeded)
        gl_error_out_of_memory(ctx);
    return succeeded ? GL_FRAMEBUFFER_COMPLETE : GL_FRAMEBUFFER_UNSUPPORTED;
}

static GLenum set_up_object(gl_context *ctx, gl_framebuffer *framebuffer)
{
    GLenum status = measure_object(ctx, framebuffer);
    if (status == GL_FRAMEBUFFER_COMPLETE)
        get_surfaces(ctx, framebuffer);
    return status;
}

void gl_framebuffer_derive_setup(gl_context *ctx, gl_framebuffer *framebuffer)
{
    gl_framebuffer_setup *setup = &framebuffer->setup;
    gl_framebuffer_setup previous;
    memcpy(&previous, setup, sizeof(previous));
    memset(setup, 0, sizeof(*setup));
    framebuffer->epoch = atomic_load(&gl_image_epoch);

    GLenum status =
        gl_framebuffer_is_default(framebuffer) ? set_up_default(ctx, framebuffer) : set_up_object(ctx, framebuffer);
    if (status == GL_FRAMEBUFFER_COMPLETE)
        classify_surfaces(setup);
    else
        drop_setup(setup);
    setup->status = status;

    /* Most changes of the epoch concern other images. Padding can only make this find a change too many. */
    if (framebuffer == ctx->framebuffers.draw && memcmp((void *)&previous, (void *)setup, sizeof(previous)) != 0)
        ctx->dirty |= DIRTY_FRAMEBUFFER;
    drop_setup(&previous);
}

GLenum gl_framebuffer_status(gl_context *ctx, gl_framebuffer *framebuffer)
{
    return framebuffer ? gl_framebuffer_get_setup(ctx, framebuffer)->status : 0;
}

static const char *explain_status(GLenum status)
{
    switch (status) {
    case GL_FRAMEBUFFER_UNDEFINED:
        return "the context has no surface";
    case GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT:
        return "nothing is attached";
    case GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT:
        return "an attached image is empty, or its format does not suit its attachment point";
    case GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE:
        return "its images differ in their samples";
    case GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS:
        return "its images are not layered alike";
    case GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS_EXT:
        return "its images differ in size";
    case GL_FRAMEBUFFER_INCOMPLETE_DRAW_BUFFER:
        return "a draw buffer has no image";
    case GL_FRAMEBUFFER_INCOMPLETE_READ_BUFFER:
        return "the read buffer has no image";
    default:
        return "depth and stencil are not one image, the device cannot render to a format, or memory ran out";
    }
}

void gl_error_incomplete(gl_context *ctx, const gl_framebuffer *framebuffer)
{
    gl_error(ctx, GL_INVALID_FRAMEBUFFER_OPERATION, "framebuffer %u is not complete: %s", framebuffer->object.name,
             explain_status(framebuffer->setup.status));
}

const gl_framebuffer_setup *gl_check_read_complete(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_framebuffer_get_setup(ctx, ctx->framebuffers.read);
    if (setup->status == GL_FRAMEBUFFER_COMPLETE)
        return setup;
    gl_error_incomplete(ctx, ctx->framebuffers.read);
    return NULL;
}

const gl_framebuffer_setup *gl_check_read_framebuffer(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_check_read_complete(ctx);
    if (!setup || !setup->samples || gl_framebuffer_is_default(ctx->framebuffers.read))
        return setup;
    gl_error(ctx, GL_INVALID_OPERATION, "a multisampled framebuffer must be resolved by a blit before it is read");
    return NULL;
}

pipe_rect gl_draw_bounds(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    pipe_rect bounds = {0, 0, (int32_t)setup->width, (int32_t)setup->height};
    if (!(ctx->scissor.enabled & BIT(0)))
        return bounds;
    const GLint *box = ctx->scissor.rects[0];
    return (pipe_rect){
        .x0 = CLAMP(box[0], 0, bounds.x1),
        .y0 = CLAMP(box[1], 0, bounds.y1),
        .x1 = (int32_t)CLAMP((int64_t)box[0] + box[2], 0, bounds.x1),
        .y1 = (int32_t)CLAMP((int64_t)box[1] + box[3], 0, bounds.y1),
    };
}
