/* glXUseXFont (GLX 1.4, 3.3.11): the server draws each glyph, and its bitmap goes into a display list. */
#include <stdlib.h>

#include "gl/entry_points.h"
#include "winsys/glx/glx.h"

/* How the bitmaps below are laid out. */
static const struct {
    GLenum name;
    GLint value;
} unpack_state[] = {
    {GL_UNPACK_LSB_FIRST, GL_TRUE}, {GL_UNPACK_ROW_LENGTH, 0}, {GL_UNPACK_SKIP_ROWS, 0},
    {GL_UNPACK_SKIP_PIXELS, 0},     {GL_UNPACK_ALIGNMENT, 1},
};

typedef struct glyph_canvas {
    Display *display;
    XFontStruct *font;
    Pixmap pixmap;
    GC graphics;
} glyph_canvas;

/* Bottom row first. NULL for a glyph without ink. */
static uint8_t *draw_glyph(const glyph_canvas *canvas, XChar2b character, const XCharStruct *metrics)
{
    int width = metrics->rbearing - metrics->lbearing;
    int height = metrics->ascent + metrics->descent;
    if (width <= 0 || height <= 0)
        return NULL;

    xlib.XSetForeground(canvas->display, canvas->graphics, 0);
    xlib.XFillRectangle(canvas->display, canvas->pixmap, canvas->graphics, 0, 0, width, height);
    xlib.XSetForeground(canvas->display, canvas->graphics, 1);
    xlib.XDrawString16(canvas->display, canvas->pixmap, canvas->graphics, -metrics->lbearing, metrics->ascent,
                       &character, 1);
    XImage *image = xlib.XGetImage(canvas->display, canvas->pixmap, 0, 0, width, height, 1, XYPixmap);
    if (!image)
        return NULL;

    size_t stride = DIVIDE_ROUND_UP(width, 8);
    uint8_t *bitmap = calloc(height, stride);
    for (int y = 0; bitmap && y < height; y++) {
        for (int x = 0; x < width; x++)
            bitmap[y * stride + x / 8] |= (XGetPixel(image, x, height - 1 - y) & 1) << (x % 8);
    }
    XDestroyImage(image);
    return bitmap;
}

static void compile_glyph(const glyph_canvas *canvas, int code, GLuint list)
{
    XChar2b character = {.byte1 = code >> 8, .byte2 = code};
    XCharStruct metrics;
    int unused;
    xlib.XTextExtents16(canvas->font, &character, 1, &unused, &unused, &unused, &metrics);

    uint8_t *bitmap = draw_glyph(canvas, character, &metrics);
    eka_glNewList(list, GL_COMPILE);
    eka_glBitmap(bitmap ? metrics.rbearing - metrics.lbearing : 0, bitmap ? metrics.ascent + metrics.descent : 0,
                 (GLfloat)-metrics.lbearing, metrics.descent, metrics.width, 0, bitmap);
    eka_glEndList();
    free(bitmap);
}

static void compile_glyphs(const glyph_canvas *canvas, int first, int count, int first_list)
{
    GLint saved[ARRAY_SIZE(unpack_state)];
    GLint saved_buffer = 0;
    eka_glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &saved_buffer);
    eka_glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < ARRAY_SIZE(unpack_state); i++) {
        eka_glGetIntegerv(unpack_state[i].name, &saved[i]);
        eka_glPixelStorei(unpack_state[i].name, unpack_state[i].value);
    }

    for (int i = 0; i < count; i++)
        compile_glyph(canvas, first + i, first_list + i);

    for (size_t i = 0; i < ARRAY_SIZE(unpack_state); i++)
        eka_glPixelStorei(unpack_state[i].name, saved[i]);
    eka_glBindBuffer(GL_PIXEL_UNPACK_BUFFER, saved_buffer);
}

void glXUseXFont(Font font, int first, int count, int first_list)
{
    const glx_context *context = context_current(WINSYS_GLX);
    if (!context || context->base.config.api != GL_API_COMPATIBILITY)
        return;

    Display *display = context->display;
    GLX_LOCK_SCOPE(display);
    glyph_canvas canvas = {.display = display, .font = xlib.XQueryFont(display, font)};
    if (!canvas.font) {
        glx_raise_x_error(display, BadFont, X_GLXUseXFont, font);
        return;
    }

    const XCharStruct *largest = &canvas.font->max_bounds;
    int width = MAX(largest->rbearing - canvas.font->min_bounds.lbearing, 1);
    int height = MAX(largest->ascent + largest->descent, 1);
    canvas.pixmap = xlib.XCreatePixmap(display, RootWindow(display, context->config.screen_number), width, height, 1);
    canvas.graphics = xlib.XCreateGC(display, canvas.pixmap, GCFont, &(XGCValues){.font = font});
    if (canvas.graphics) {
        compile_glyphs(&canvas, first, count, first_list);
        xlib.XFreeGC(display, canvas.graphics);
    }
    xlib.XFreePixmap(display, canvas.pixmap);
    xlib.XFreeFontInfo(NULL, canvas.font, 1);
}
