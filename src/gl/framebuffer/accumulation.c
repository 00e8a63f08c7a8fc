/* The accumulation buffer (GL 2.1, 4.2.4). Its arithmetic runs here, on the calling thread, through mapped buffers. */
#include "gl/framebuffer/commands.h"
#include "gl/framebuffer/drawable.h"
#include "gl/pixel/pixel.h"
#include "gl/state_tracker/images.h"

#define SPAN_PIXELS 64
#define ALL_CHANNELS 0xf

/* destination = destination * kept + source * added + bias, in the channels of the mask. */
typedef struct combination {
    float kept;
    float added;
    float bias[4];
    unsigned mask;
} combination;

static void combine_span(const pixel_rows *destination, const pixel_rows *source, size_t count, const combination *how)
{
    color_value sums[SPAN_PIXELS];
    color_value terms[SPAN_PIXELS];
    format_unpack_colors(destination->format, sums, destination->data, count);
    format_unpack_colors(source->format, terms, source->data, count);
    bits_foreach (c, how->mask) {
        for (size_t i = 0; i < count; i++)
            sums[i].f[c] = sums[i].f[c] * how->kept + terms[i].f[c] * how->added + how->bias[c];
    }
    format_pack_colors(destination->format, destination->data, sums, count);
}

static void combine(const pixel_rows *destination, const pixel_rows *source, const pipe_box *box,
                    const combination *how)
{
    for (int32_t y = 0; y < box->height; y++) {
        for (int32_t x = 0; x < box->width; x += SPAN_PIXELS) {
            pixel_rows to = pixel_rows_offset(destination, x, y);
            pixel_rows from = pixel_rows_offset(source, x, y);
            combine_span(&to, &from, MIN(box->width - x, SPAN_PIXELS), how);
        }
    }
}

/* The source may be NULL if nothing of it is added. The destination has one sample. */
static bool combine_into(gl_context *ctx, pipe_resource *destination, const pipe_box *box,
                         const gl_client_image *source, const combination *how)
{
    const gl_image image = {.resource = destination};
    pipe_mapping mapping;
    if (!st_image_map(ctx, &image, box, PIPE_MAP_READ | PIPE_MAP_WRITE, &mapping))
        return false;
    pixel_rows to = st_mapped_rows(&image, &mapping, 0);
    pixel_rows from = source ? gl_client_rows(source, source->format.memory, 0, 0, 0) : to;
    combine(&to, &from, box, how);
    st_image_unmap(ctx, &mapping);
    return true;
}

static bool blit_box(gl_context *ctx, const pipe_surface *to, const pipe_surface *from, const pipe_box *box)
{
    pipe_rect rect = {box->x, box->y, box->x + box->width, box->y + box->height};
    pipe_blit blit = {
        .source = *from,
        .destination = *to,
        .source_rect = rect,
        .destination_rect = rect,
        .scissor = rect,
        .aspects = PIPE_ASPECT_COLOR,
    };
    return st_blit(ctx, &blit);
}

/* A multisampled buffer cannot be mapped, so it is resolved, changed and copied back. */
static bool return_to(gl_context *ctx, const gl_surface *color, const pipe_box *box, const gl_client_image *sums,
                      const combination *how)
{
    pipe_resource_desc desc = color->pipe.texture->desc;
    if (desc.samples == 1)
        return combine_into(ctx, color->pipe.texture, box, sums, how);
    desc.samples = 1;
    pipe_surface resolved = color->pipe;
    resolved.texture = ctx->screen->create_resource(ctx->screen, &desc);
    if (!resolved.texture)
        gl_error_out_of_memory(ctx);
    bool succeeded = resolved.texture && blit_box(ctx, &resolved, &color->pipe, box) &&
                     combine_into(ctx, resolved.texture, box, sums, how) && blit_box(ctx, &color->pipe, &resolved, box);
    pipe_resource_release(resolved.texture);
    return succeeded;
}

static void return_sums(gl_context *ctx, const gl_surface *buffer, const pipe_box *box, float value)
{
    const gl_framebuffer_setup *setup = &ctx->framebuffers.draw->setup;
    gl_client_image sums;
    if (!gl_read_surface(ctx, buffer, box, &sums))
        return;
    bits_foreach (i, setup->color_mask) {
        combination how = {.added = value};
        for (unsigned c = 0; c < 4; c++)
            how.mask |= ctx->blend.targets[setup->is_front_and_back ? 0 : i].write_mask[c] << c;
        if (!return_to(ctx, &setup->colors[i], box, &sums, &how))
            break;
    }
    gl_client_image_close(ctx, &sums);
}

static void add_colors(gl_context *ctx, const gl_surface *buffer, const pipe_box *box, const combination *how)
{
    const gl_surface *color = &gl_framebuffer_get_setup(ctx, ctx->framebuffers.read)->read_color;
    gl_client_image colors;
    /* Another thread may have resized the drawable between the two buffers. */
    if (!color->format || color->pipe.texture->desc.width != buffer->pipe.texture->desc.width ||
        color->pipe.texture->desc.height != buffer->pipe.texture->desc.height ||
        !gl_read_surface(ctx, color, box, &colors))
        return;
    combine_into(ctx, buffer->pipe.texture, box, &colors, how);
    gl_client_image_close(ctx, &colors);
}

/* Returns whether there is any pixel to work on. The caller then releases the surface. */
static bool open_buffer(gl_context *ctx, gl_surface *buffer, pipe_box *box)
{
    gl_drawable *drawable = ctx->framebuffers.draw->drawable;
    pipe_rect bounds = gl_draw_bounds(ctx);
    *box = (pipe_box){bounds.x0, bounds.y0, 0, bounds.x1 - bounds.x0, bounds.y1 - bounds.y0, 1};
    *buffer = (gl_surface){0};
    if (!drawable || box->width <= 0 || box->height <= 0)
        return false;
    pthread_mutex_lock(&drawable->lock);
    bool is_resized = drawable->width < (unsigned)bounds.x1 || drawable->height < (unsigned)bounds.y1;
    bool succeeded = is_resized || gl_drawable_get_surface(ctx, drawable, DRAWABLE_ACCUMULATION, buffer);
    pthread_mutex_unlock(&drawable->lock);
    if (!succeeded)
        gl_error_out_of_memory(ctx);
    return buffer->format != NULL;
}

void gl_clear_accumulation(gl_context *ctx)
{
    gl_surface buffer;
    pipe_box box;
    if (!open_buffer(ctx, &buffer, &box))
        return;
    combination how = {.mask = ALL_CHANNELS};
    memcpy(how.bias, ctx->framebuffers.accumulation_clear, sizeof(how.bias));
    combine_into(ctx, buffer.pipe.texture, &box, NULL, &how);
    pipe_resource_release(buffer.pipe.texture);
}

void gl_clear_accum(gl_context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    const float color[4] = {red, green, blue, alpha};
    for (unsigned c = 0; c < 4; c++)
        ctx->framebuffers.accumulation_clear[c] = CLAMP(color[c], -1.0f, 1.0f);
}

static bool check_accumulation(gl_context *ctx, GLenum op)
{
    const gl_drawable *drawable = ctx->framebuffers.draw->drawable;
    if (op < GL_ACCUM || op > GL_ADD)
        gl_error_enum(ctx, op, "an accumulation operation");
    else if (!drawable || drawable->visual.accumulation == FORMAT_NONE)
        gl_error(ctx, GL_INVALID_OPERATION, "the framebuffer has no accumulation buffer");
    else if (ctx->framebuffers.read->drawable != drawable)
        gl_error(ctx, GL_INVALID_OPERATION, "the read and draw framebuffers differ");
    else
        return gl_check_draw_framebuffer(ctx);
    return false;
}

void gl_accum(gl_context *ctx, GLenum op, GLfloat value)
{
    gl_surface buffer;
    pipe_box box;
    if (!check_accumulation(ctx, op) || ctx->raster.discard || gl_condition_discards(ctx) ||
        ctx->legacy.feedback.render_mode != GL_RENDER || !open_buffer(ctx, &buffer, &box))
        return;
    pipe_resource *sums = buffer.pipe.texture;
    if (op == GL_RETURN)
        return_sums(ctx, &buffer, &box, value);
    else if (op == GL_MULT)
        combine_into(ctx, sums, &box, NULL, &(combination){.kept = value, .mask = ALL_CHANNELS});
    else if (op == GL_ADD)
        combine_into(ctx, sums, &box, NULL,
                     &(combination){.kept = 1, .bias = {value, value, value, value}, .mask = ALL_CHANNELS});
    else
        add_colors(ctx, &buffer, &box, &(combination){.kept = op == GL_ACCUM, .added = value, .mask = ALL_CHANNELS});
    pipe_resource_release(sums);
}
