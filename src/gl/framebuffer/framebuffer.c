/* The life of framebuffer objects, their bindings and their attachments (GL 4.6, 9.2). */
#include "gl/framebuffer/attachment.h"
#include "gl/framebuffer/commands.h"
#include "gl/texture/target.h"

static void init_framebuffer(UNUSED gl_context *ctx, gl_object *object)
{
    gl_framebuffer *framebuffer = (gl_framebuffer *)object;
    framebuffer->draw_buffers[0] = framebuffer->read_buffer = object->name ? GL_COLOR_ATTACHMENT0 : GL_NONE;
}

static void bind_draw(gl_context *ctx, gl_framebuffer *framebuffer)
{
    if (ctx->framebuffers.draw != framebuffer)
        ctx->dirty |= DIRTY_FRAMEBUFFER;
    gl_object_assign(ctx, &ctx->framebuffers.draw, framebuffer);
}

static void unbind_framebuffer(gl_context *ctx, gl_object *object)
{
    gl_framebuffer_state *state = &ctx->framebuffers;
    if (&state->draw->object == object)
        bind_draw(ctx, state->default_draw);
    if (&state->read->object == object)
        gl_object_assign(ctx, &state->read, state->default_read);
}

static void set_attachment(gl_context *ctx, gl_attachment *place, const gl_attachment *attachment)
{
    gl_object_assign(ctx, &place->renderbuffer, attachment->renderbuffer);
    gl_object_assign(ctx, &place->texture, attachment->texture);
    *place = *attachment;
}

static void destroy_framebuffer(gl_context *ctx, gl_object *object)
{
    gl_framebuffer *framebuffer = (gl_framebuffer *)object;
    for (unsigned point = 0; point < ATTACHMENT_COUNT; point++)
        set_attachment(ctx, &framebuffer->attachments[point], &(gl_attachment){0});
    gl_framebuffer_changed(ctx, framebuffer);
    gl_drawable_release(framebuffer->drawable);
}

const gl_object_class gl_framebuffer_class = {
    .noun = "framebuffer",
    .identifier = GL_FRAMEBUFFER,
    .names = NAMES_FRAMEBUFFER,
    .size = sizeof(gl_framebuffer),
    .init = init_framebuffer,
    .unbind = unbind_framebuffer,
    .destroy = destroy_framebuffer,
};

bool gl_framebuffers_init(gl_context *ctx)
{
    gl_framebuffer_state *state = &ctx->framebuffers;
    state->encodes_srgb = gl_is_es(ctx);
    state->default_draw = gl_object_create(ctx, &gl_framebuffer_class, 0);
    state->default_read = gl_object_create(ctx, &gl_framebuffer_class, 0);
    state->draw = gl_object_acquire(state->default_draw);
    state->read = gl_object_acquire(state->default_read);
    return state->draw && state->read;
}

void gl_framebuffers_free(gl_context *ctx)
{
    gl_framebuffer_state *state = &ctx->framebuffers;
    gl_object_assign(ctx, &state->draw, NULL);
    gl_object_assign(ctx, &state->read, NULL);
    gl_object_assign(ctx, &state->default_draw, NULL);
    gl_object_assign(ctx, &state->default_read, NULL);
    gl_object_assign(ctx, &state->renderbuffer, NULL);
}

gl_framebuffer *gl_framebuffer_of_target(gl_context *ctx, GLenum target)
{
    if (target == GL_FRAMEBUFFER || (target == GL_DRAW_FRAMEBUFFER && gl_knows_enum(ctx, target)))
        return ctx->framebuffers.draw;
    if (target == GL_READ_FRAMEBUFFER && gl_knows_enum(ctx, target))
        return ctx->framebuffers.read;
    gl_error_enum(ctx, target, "a framebuffer target");
    return NULL;
}

gl_framebuffer *gl_framebuffer_lookup(gl_context *ctx, GLuint name, GLenum target)
{
    if (!gl_framebuffer_of_target(ctx, target))
        return NULL;
    if (name)
        return gl_object_lookup(ctx, &gl_framebuffer_class, name);
    return target == GL_READ_FRAMEBUFFER ? ctx->framebuffers.default_read : ctx->framebuffers.default_draw;
}

void gl_bind_framebuffer(gl_context *ctx, GLenum target, GLuint framebuffer)
{
    gl_framebuffer_state *state = &ctx->framebuffers;
    if (!gl_framebuffer_of_target(ctx, target))
        return;
    gl_framebuffer *object = NULL;
    if (framebuffer) {
        object = gl_object_find_or_create(ctx, &gl_framebuffer_class, framebuffer, ctx->api == GL_API_CORE);
        if (!object)
            return;
    }
    if (target != GL_READ_FRAMEBUFFER)
        bind_draw(ctx, object ? object : state->default_draw);
    if (target != GL_DRAW_FRAMEBUFFER)
        gl_object_assign(ctx, &state->read, object ? object : state->default_read);
}

static void detach_from(gl_context *ctx, gl_framebuffer *framebuffer, const gl_object *object)
{
    for (unsigned point = 0; point < ATTACHMENT_COUNT; point++) {
        gl_attachment *attachment = &framebuffer->attachments[point];
        if (gl_attachment_object(attachment) == object) {
            set_attachment(ctx, attachment, &(gl_attachment){0});
            gl_framebuffer_changed(ctx, framebuffer);
        }
    }
}

void gl_framebuffers_detach(gl_context *ctx, const gl_object *object)
{
    detach_from(ctx, ctx->framebuffers.draw, object);
    detach_from(ctx, ctx->framebuffers.read, object);
}

const gl_image *gl_attachment_image(const gl_attachment *attachment)
{
    if (attachment->texture)
        return gl_texture_image(attachment->texture, attachment->face, attachment->level);
    return attachment->renderbuffer ? &attachment->renderbuffer->image : NULL;
}

bool gl_attachments_equal(const gl_attachment *a, const gl_attachment *b)
{
    return gl_attachment_object(a) == gl_attachment_object(b) && a->level == b->level && a->face == b->face &&
           a->layer == b->layer && a->is_layered == b->is_layered;
}

unsigned gl_color_attachment_count(const gl_context *ctx)
{
    return gl_knows_enum(ctx, GL_COLOR_ATTACHMENT1) ? ctx->caps->max_color_targets : 1;
}

uint32_t gl_check_attachment_points(gl_context *ctx, GLenum name)
{
    unsigned color = name - GL_COLOR_ATTACHMENT0;
    if (color < gl_color_attachment_count(ctx))
        return BIT(ATTACHMENT_COLOR0 + color);
    if (name == GL_DEPTH_ATTACHMENT || name == GL_STENCIL_ATTACHMENT)
        return BIT(name == GL_DEPTH_ATTACHMENT ? ATTACHMENT_DEPTH : ATTACHMENT_STENCIL);
    if (name == GL_DEPTH_STENCIL_ATTACHMENT && gl_knows_enum(ctx, name))
        return BIT(ATTACHMENT_DEPTH) | BIT(ATTACHMENT_STENCIL);
    if (color < COLOR_ATTACHMENT_NAMES && gl_knows_enum(ctx, GL_COLOR_ATTACHMENT1))
        gl_error(ctx, GL_INVALID_OPERATION, "colour attachment %u does not exist", color);
    else
        gl_error_enum(ctx, name, "an attachment point");
    return 0;
}

static void attach(gl_context *ctx, gl_framebuffer *framebuffer, GLenum name, const gl_attachment *attachment)
{
    if (gl_framebuffer_is_default(framebuffer)) {
        gl_error(ctx, GL_INVALID_OPERATION, "nothing can be attached to the default framebuffer");
        return;
    }
    bits_foreach (point, gl_check_attachment_points(ctx, name)) {
        if (gl_attachments_equal(&framebuffer->attachments[point], attachment))
            continue;
        set_attachment(ctx, &framebuffer->attachments[point], attachment);
        gl_framebuffer_changed(ctx, framebuffer);
    }
}

void gl_attach_renderbuffer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, GLenum renderbuffertarget,
                            GLuint renderbuffer)
{
    if (!framebuffer || !gl_check_renderbuffer_target(ctx, renderbuffertarget))
        return;
    gl_attachment wanted = {.renderbuffer =
                                renderbuffer ? gl_object_lookup(ctx, &gl_renderbuffer_class, renderbuffer) : NULL};
    if (wanted.renderbuffer || !renderbuffer)
        attach(ctx, framebuffer, attachment, &wanted);
}

/* Does all that the name 0 asks for. Returns the texture if there is one to attach. */
static gl_texture *begin_texture_call(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, GLuint name)
{
    if (framebuffer && !name)
        attach(ctx, framebuffer, attachment, &(gl_attachment){0});
    gl_texture *texture = framebuffer && name ? gl_object_lookup(ctx, &gl_texture_class, name) : NULL;
    if (texture && (!texture->images || texture->target == TEXTURE_BUFFER || texture->target == TEXTURE_EXTERNAL)) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u has no images to attach", name);
        return NULL;
    }
    return texture;
}

static void attach_texture(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, const gl_attachment *wanted)
{
    const gl_texture *texture = wanted->texture;
    uint32_t layers = texture->target == TEXTURE_3D ? ctx->caps->max_3d_texture_size : ctx->caps->max_texture_layers;
    if (gl_check_index(ctx, wanted->layer, layers, "layer") &&
        gl_check_level(ctx, texture->target, (GLint)wanted->level) &&
        (!texture->immutable_levels || gl_check_index(ctx, wanted->level, texture->immutable_levels, "level")))
        attach(ctx, framebuffer, attachment, wanted);
}

void gl_attach_texture_image(gl_context *ctx, gl_framebuffer *framebuffer, unsigned dimensions, GLenum attachment,
                             GLenum textarget, GLuint texture, GLint level, GLint layer)
{
    gl_attachment wanted = {
        .texture = begin_texture_call(ctx, framebuffer, attachment, texture), .level = level, .layer = layer};
    if (!wanted.texture)
        return;
    bool is_face = textarget - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES;
    gl_texture_target named = is_face ? TEXTURE_CUBE : gl_texture_target_find(ctx, textarget);
    if (named == TEXTURE_TARGET_COUNT || (gl_is_es(ctx) && gl_texture_targets[named].dimensions != dimensions)) {
        gl_error_enum(ctx, textarget, "the target of an image");
        return;
    }
    bool is_whole = (named == TEXTURE_CUBE && !is_face) || gl_target_is_array(named);
    if (named != wanted.texture->target || gl_texture_targets[named].dimensions != dimensions || is_whole) {
        gl_error(ctx, GL_INVALID_OPERATION, "target 0x%04x is not a %uD image of texture %u", textarget, dimensions,
                 texture);
        return;
    }
    wanted.face = is_face ? textarget - GL_TEXTURE_CUBE_MAP_POSITIVE_X : 0;
    attach_texture(ctx, framebuffer, attachment, &wanted);
}

void gl_attach_texture_layer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, GLuint texture,
                             GLint level, GLint layer)
{
    gl_attachment wanted = {.texture = begin_texture_call(ctx, framebuffer, attachment, texture), .level = level};
    if (!wanted.texture)
        return;
    if (wanted.texture->target == TEXTURE_CUBE && gl_version_at_least(ctx, 31, NO_VERSION)) {
        wanted.face = layer;
        if (!gl_check_index(ctx, layer, CUBE_FACES, "face"))
            return;
    } else if (gl_target_is_array(wanted.texture->target) || wanted.texture->target == TEXTURE_3D) {
        wanted.layer = layer;
    } else {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u has no layers", texture);
        return;
    }
    attach_texture(ctx, framebuffer, attachment, &wanted);
}

void gl_attach_texture(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, GLuint texture, GLint level)
{
    if (framebuffer && texture && !gl_object_find(ctx, &gl_texture_class, texture)) {
        gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", texture);
        return;
    }
    gl_attachment wanted = {.texture = begin_texture_call(ctx, framebuffer, attachment, texture), .level = level};
    if (!wanted.texture)
        return;
    wanted.is_layered = gl_target_has_layers(wanted.texture->target);
    attach_texture(ctx, framebuffer, attachment, &wanted);
}

static bool check_default_attachment(gl_context *ctx, GLenum name)
{
    bool is_color_buffer = !gl_is_es(ctx) && name >= GL_FRONT_LEFT && name <= GL_BACK_RIGHT;
    bool is_legacy = ctx->api == GL_API_COMPATIBILITY && (name == GL_ACCUM || (name >= GL_AUX0 && name <= GL_AUX3));
    if (name == GL_COLOR || name == GL_DEPTH || name == GL_STENCIL || is_color_buffer || is_legacy)
        return true;
    gl_error_enum(ctx, name, "a buffer of the default framebuffer");
    return false;
}

/* This allows pixels to be lost. Keeping them is correct, so the arguments are only checked. */
void gl_invalidate_attachments(gl_context *ctx, const gl_framebuffer *framebuffer, GLsizei count,
                               const GLenum *attachments, const pipe_box *region)
{
    if (!framebuffer || !gl_check_not_negative(ctx, count, "the count") || !gl_check_box_size(ctx, region))
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (gl_framebuffer_is_default(framebuffer) ? !check_default_attachment(ctx, attachments[i])
                                                   : !gl_check_attachment_points(ctx, attachments[i]))
            return;
    }
}
