/* How a window system changes a drawable's front buffer, other than by swapping. */
#include "gl/framebuffer/drawable.h"
#include "gl/state_tracker/images.h"
#include "util/float_mode.h"

bool gl_drawable_write(gl_context *ctx, gl_drawable *drawable, const pixel_rows *source)
{
    gl_surface front = {0};
    if (!gl_drawable_hold_buffer(drawable, GL_DRAWABLE_FRONT, &front))
        return false;

    float_mode saved_mode = float_mode_enter();
    const gl_image image = {.resource = front.pipe.texture};
    pipe_box box = pipe_level_box(image.resource, 0);
    pipe_mapping mapping;
    bool mapped = st_image_map(ctx, &image, &box, PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX, &mapping);
    if (mapped) {
        pixel_rows rows = st_mapped_rows(&mapping, 0);
        format_convert(&rows, source, box.width, box.height);
        st_image_unmap(ctx, &mapping);
    }
    float_mode_leave(saved_mode);
    pipe_resource_release(image.resource);
    return mapped;
}

bool gl_drawable_copy_to_front(gl_context *ctx, gl_drawable *drawable, const pipe_rect *rect)
{
    gl_context_flush(ctx, NULL);
    gl_surface back = {0};
    gl_surface front = {0};
    float_mode saved_mode = float_mode_enter();
    bool copied = gl_drawable_hold_buffer(drawable, GL_DRAWABLE_BACK, &back) &&
                  gl_drawable_hold_buffer(drawable, GL_DRAWABLE_FRONT, &front) &&
                  st_blit(ctx, &(pipe_blit){.source = back.pipe,
                                            .destination = front.pipe,
                                            .source_rect = *rect,
                                            .destination_rect = *rect,
                                            .scissor = *rect,
                                            .aspects = PIPE_ASPECT_COLOR});
    float_mode_leave(saved_mode);
    pipe_resource_release(back.pipe.texture);
    pipe_resource_release(front.pipe.texture);
    return copied;
}
