/* Which colour buffers are drawn to and read from (GL 4.6, 17.4.1 and 18.2.1). */
#include "gl/framebuffer/attachment.h"
#include "gl/framebuffer/drawable.h"

#define FRONT BIT(GL_DRAWABLE_FRONT)
#define BACK BIT(GL_DRAWABLE_BACK)

/* No drawable has right or auxiliary buffers. */
static uint32_t window_points(GLenum buffer)
{
    if (buffer == GL_LEFT || buffer == GL_FRONT_AND_BACK)
        return FRONT | BACK;
    if (buffer == GL_FRONT || buffer == GL_FRONT_LEFT)
        return FRONT;
    return buffer == GL_BACK || buffer == GL_BACK_LEFT ? BACK : 0;
}

uint32_t gl_framebuffer_buffer_points(const gl_framebuffer *framebuffer, GLenum buffer)
{
    if (!gl_framebuffer_is_default(framebuffer))
        return buffer - GL_COLOR_ATTACHMENT0 < MAX_DRAW_BUFFERS ? BIT(buffer - GL_COLOR_ATTACHMENT0) : 0;
    uint32_t points = window_points(buffer);
    /* A context that chose the back buffer may since have moved to a drawable without one. */
    return points && framebuffer->drawable && !framebuffer->drawable->visual.double_buffered ? FRONT : points;
}

static bool is_window_buffer(const gl_context *ctx, GLenum buffer)
{
    if (gl_is_es(ctx))
        return buffer == GL_BACK;
    return buffer >= GL_FRONT_LEFT && buffer <= (ctx->api == GL_API_COMPATIBILITY ? GL_AUX3 : GL_FRONT_AND_BACK);
}

static bool has_buffer(const gl_context *ctx, const gl_framebuffer *framebuffer, GLenum buffer)
{
    if (!gl_framebuffer_is_default(framebuffer))
        return buffer - GL_COLOR_ATTACHMENT0 < gl_color_attachment_count(ctx);
    bool has_back = gl_is_es(ctx) || !framebuffer->drawable || framebuffer->drawable->visual.double_buffered;
    return window_points(buffer) & (has_back ? FRONT | BACK : FRONT);
}

static bool check_buffer(gl_context *ctx, const gl_framebuffer *framebuffer, GLenum buffer)
{
    if (buffer == GL_NONE)
        return true;
    if (!is_window_buffer(ctx, buffer) && buffer - GL_COLOR_ATTACHMENT0 >= COLOR_ATTACHMENT_NAMES) {
        gl_error_enum(ctx, buffer, "a colour buffer");
        return false;
    }
    if (!has_buffer(ctx, framebuffer, buffer)) {
        gl_error(ctx, GL_INVALID_OPERATION, "framebuffer %u has no buffer 0x%04x", framebuffer->object.name, buffer);
        return false;
    }
    return true;
}

static void set_draw_buffers(gl_context *ctx, gl_framebuffer *framebuffer, unsigned count, const GLenum *buffers)
{
    GLenum chosen[MAX_DRAW_BUFFERS] = {GL_NONE};
    for (unsigned i = 0; i < count; i++)
        chosen[i] = buffers[i];
    if (memcmp(chosen, framebuffer->draw_buffers, sizeof(chosen)) == 0)
        return;
    memcpy(framebuffer->draw_buffers, chosen, sizeof(chosen));
    framebuffer->has_chosen_buffers = true;
    gl_framebuffer_changed(ctx, framebuffer);
}

void gl_set_draw_buffer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum buffer)
{
    if (framebuffer && check_buffer(ctx, framebuffer, buffer))
        set_draw_buffers(ctx, framebuffer, 1, &buffer);
}

static bool check_listed_buffer(gl_context *ctx, const gl_framebuffer *framebuffer, GLsizei count, GLsizei index,
                                GLenum buffer)
{
    bool is_back = buffer == GL_BACK && gl_version_at_least(ctx, 40, 0);
    if (buffer >= GL_FRONT && buffer <= GL_FRONT_AND_BACK && !is_back) {
        gl_error_enum(ctx, buffer, "a single colour buffer");
        return false;
    }
    if (is_back && count != 1) {
        gl_error(ctx, GL_INVALID_OPERATION, "GL_BACK cannot be one of several draw buffers");
        return false;
    }
    if (!check_buffer(ctx, framebuffer, buffer))
        return false;
    if (gl_is_es(ctx) && buffer && buffer != GL_BACK && buffer != GL_COLOR_ATTACHMENT0 + (GLenum)index) {
        gl_error(ctx, GL_INVALID_OPERATION, "in ES, draw buffer %d cannot be 0x%04x", index, buffer);
        return false;
    }
    return true;
}

void gl_set_draw_buffers(gl_context *ctx, gl_framebuffer *framebuffer, GLsizei n, const GLenum *bufs)
{
    if (!framebuffer)
        return;
    if (n < 0 || (unsigned)n > gl_color_attachment_count(ctx)) {
        gl_error(ctx, GL_INVALID_VALUE, "there cannot be %d draw buffers", n);
        return;
    }
    if (gl_is_es(ctx) && gl_framebuffer_is_default(framebuffer) && n != 1) {
        gl_error(ctx, GL_INVALID_OPERATION, "the default framebuffer has one draw buffer, not %d", n);
        return;
    }
    uint32_t used = 0;
    for (GLsizei i = 0; i < n; i++) {
        if (!check_listed_buffer(ctx, framebuffer, n, i, bufs[i]))
            return;
        uint32_t points = gl_framebuffer_buffer_points(framebuffer, bufs[i]);
        if (used & points) {
            gl_error(ctx, GL_INVALID_OPERATION, "buffer 0x%04x is listed twice", bufs[i]);
            return;
        }
        used |= points;
    }
    set_draw_buffers(ctx, framebuffer, n, bufs);
}

void gl_set_read_buffer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum src)
{
    if (!framebuffer || !check_buffer(ctx, framebuffer, src) || framebuffer->read_buffer == src)
        return;
    framebuffer->read_buffer = src;
    framebuffer->has_chosen_buffers = true;
    /* Drawing does not depend on it, so this leaves DIRTY_FRAMEBUFFER to the next look at the setup. */
    framebuffer->epoch = 0;
}
