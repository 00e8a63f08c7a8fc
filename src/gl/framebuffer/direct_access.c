/* Framebuffer parameters (GL 4.6, 9.2.1), and the calls that treat named framebuffers as if they were bound. */
#include "gl/framebuffer/attachment.h"
#include "gl/state/lookup.h"

bool gl_borrow_bindings(gl_context *ctx, GLuint read, GLuint draw, gl_borrowed_bindings *earlier)
{
    gl_framebuffer *reading = gl_framebuffer_lookup(ctx, read, GL_READ_FRAMEBUFFER);
    gl_framebuffer *drawing = reading ? gl_framebuffer_lookup(ctx, draw, GL_DRAW_FRAMEBUFFER) : NULL;
    *earlier = (gl_borrowed_bindings){ctx->framebuffers.read, ctx->framebuffers.draw};
    if (drawing)
        gl_swap_in_bindings(ctx, &(gl_borrowed_bindings){reading, drawing});
    return drawing != NULL;
}

void gl_swap_in_bindings(gl_context *ctx, const gl_borrowed_bindings *bindings)
{
    ctx->framebuffers.read = bindings->read;
    ctx->framebuffers.draw = bindings->draw;
    ctx->dirty |= DIRTY_FRAMEBUFFER;
}

static uint32_t *find_default(gl_context *ctx, gl_framebuffer *framebuffer, GLenum name, uint32_t *limit)
{
    gl_framebuffer_defaults *defaults = &framebuffer->defaults;
    const pipe_caps *caps = ctx->caps;
    uint32_t *const places[] = {&defaults->width, &defaults->height, &defaults->layers, &defaults->samples,
                                &defaults->has_fixed_sample_locations};
    const uint32_t limits[] = {caps->max_texture_size, caps->max_texture_size, caps->max_texture_layers,
                               caps->max_samples, UINT32_MAX};
    unsigned index = name - GL_FRAMEBUFFER_DEFAULT_WIDTH;
    if (index >= ARRAY_SIZE(places) || !gl_knows_enum(ctx, name)) {
        gl_error_enum(ctx, name, "a parameter of a framebuffer");
        return NULL;
    }
    if (gl_framebuffer_is_default(framebuffer)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the default framebuffer has no such parameter");
        return NULL;
    }
    *limit = limits[index];
    return places[index];
}

void gl_set_framebuffer_parameter(gl_context *ctx, gl_framebuffer *framebuffer, GLenum name, GLint value)
{
    uint32_t limit;
    uint32_t *place = framebuffer ? find_default(ctx, framebuffer, name, &limit) : NULL;
    if (!place)
        return;
    if ((uint32_t)value > limit) {
        gl_error(ctx, GL_INVALID_VALUE, "%d is not between 0 and %u", value, limit);
        return;
    }
    *place = name == GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS ? value != 0 : (uint32_t)value;
    gl_framebuffer_changed(ctx, framebuffer);
}

void gl_get_framebuffer_parameter(gl_context *ctx, gl_framebuffer *framebuffer, GLenum name, GLint *value)
{
    if (!framebuffer)
        return;
    bool is_state = name == GL_DOUBLEBUFFER || name == GL_STEREO || name == GL_SAMPLES || name == GL_SAMPLE_BUFFERS ||
                    name == GL_IMPLEMENTATION_COLOR_READ_FORMAT || name == GL_IMPLEMENTATION_COLOR_READ_TYPE;
    if (is_state && !gl_is_es(ctx)) {
        gl_borrowed_bindings earlier = {ctx->framebuffers.read, ctx->framebuffers.draw};
        gl_swap_in_bindings(ctx, &(gl_borrowed_bindings){framebuffer, framebuffer});
        gl_get_state(ctx, name, false, 0, GL_INT, value);
        gl_swap_in_bindings(ctx, &earlier);
        return;
    }
    uint32_t limit;
    const uint32_t *place = find_default(ctx, framebuffer, name, &limit);
    if (place)
        *value = (GLint)*place;
}
