#include "winsys/x11/server.h"

#include <stdlib.h>

const xcb_screen_t *x11_find_screen(xcb_connection_t *connection, int number)
{
    xcb_screen_iterator_t screens = xcb.xcb_setup_roots_iterator(xcb.xcb_get_setup(connection));
    if (number < 0 || number >= screens.rem)
        return NULL;
    for (int i = 0; i < number; i++)
        xcb.xcb_screen_next(&screens);
    return screens.data;
}

unsigned x11_list_visuals(const xcb_screen_t *screen, unsigned depth, const xcb_visualtype_t **visuals,
                          unsigned capacity)
{
    unsigned count = 0;
    xcb_depth_iterator_t depths = xcb.xcb_screen_allowed_depths_iterator(screen);
    for (; depths.rem; xcb.xcb_depth_next(&depths)) {
        const xcb_visualtype_t *listed = xcb.xcb_depth_visuals(depths.data);
        for (unsigned i = 0; depths.data->depth == depth && i < depths.data->visuals_len; i++) {
            const xcb_visualtype_t *visual = &listed[i];
            if (visual->_class != XCB_VISUAL_CLASS_TRUE_COLOR || (count && visual->red_mask != visuals[0]->red_mask))
                continue;
            if (count && visual->visual_id == screen->root_visual) {
                const xcb_visualtype_t *displaced = visuals[0];
                visuals[0] = visual;
                visual = displaced;
            }
            if (count < capacity)
                visuals[count++] = visual;
        }
    }
    return count;
}

static uint32_t component_mask(const format_info *info, unsigned component)
{
    if (info->swizzle[component] > SWIZZLE_W)
        return 0;
    const format_channel *channel = &info->channels[info->swizzle[component]];
    return channel->type == CHANNEL_UNORM ? low_bits(channel->bits) << channel->shift : 0;
}

static unsigned bits_per_pixel(const xcb_setup_t *setup, unsigned depth)
{
    const xcb_format_t *formats = xcb.xcb_setup_pixmap_formats(setup);
    for (unsigned i = 0; i < setup->pixmap_formats_len; i++) {
        if (formats[i].depth == depth && formats[i].scanline_pad == 32)
            return formats[i].bits_per_pixel;
    }
    return 0;
}

pixel_format x11_image_format(xcb_connection_t *connection, const xcb_screen_t *screen, unsigned depth)
{
    const xcb_setup_t *setup = xcb.xcb_get_setup(connection);
    const xcb_visualtype_t *visual;
    if (setup->image_byte_order != XCB_IMAGE_ORDER_LSB_FIRST || !x11_list_visuals(screen, depth, &visual, 1))
        return FORMAT_NONE;

    unsigned pixel_bits = bits_per_pixel(setup, depth);
    uint32_t alpha_mask = low_bits(depth) & ~(visual->red_mask | visual->green_mask | visual->blue_mask);
    pixel_format with_unused_alpha = FORMAT_NONE;
    for (pixel_format format = FORMAT_NONE + 1; format < FORMAT_COUNT; format++) {
        const format_info *info = format_describe(format);
        if (info->layout != FORMAT_LAYOUT_PLAIN || info->is_srgb || info->block_bytes * 8u != pixel_bits ||
            component_mask(info, 0) != visual->red_mask || component_mask(info, 1) != visual->green_mask ||
            component_mask(info, 2) != visual->blue_mask)
            continue;
        if (component_mask(info, 3) == alpha_mask)
            return format;
        if (!alpha_mask)
            with_unused_alpha = format;
    }
    return with_unused_alpha;
}

bool x11_depth_suits(unsigned depth, const int color_bits[4])
{
    if (depth == X11_ARGB_DEPTH)
        return color_bits[3] > 0;
    return (depth <= 16) == (color_bits[0] < 8);
}

bool x11_describe_drawable(xcb_connection_t *connection, xcb_drawable_t id, x11_drawable *drawable)
{
    xcb_get_geometry_cookie_t geometry_cookie = xcb.xcb_get_geometry(connection, id);
    xcb_get_window_attributes_cookie_t window_cookie = xcb.xcb_get_window_attributes(connection, id);
    xcb_generic_error_t *errors[2] = {NULL, NULL};
    xcb_get_geometry_reply_t *geometry = xcb.xcb_get_geometry_reply(connection, geometry_cookie, &errors[0]);
    xcb_get_window_attributes_reply_t *window =
        xcb.xcb_get_window_attributes_reply(connection, window_cookie, &errors[1]);

    *drawable = (x11_drawable){.connection = connection, .id = id, .visual = window ? window->visual : XCB_NONE};
    if (geometry) {
        drawable->width = geometry->width;
        drawable->height = geometry->height;
        drawable->depth = geometry->depth;
        while ((drawable->screen = x11_find_screen(connection, drawable->screen_number)) &&
               drawable->screen->root != geometry->root)
            drawable->screen_number++;
    }

    free(geometry);
    free(window);
    free(errors[0]);
    free(errors[1]);
    return drawable->screen;
}
