#include <GL/glx.h>

#include "tests/integration/x11_client.h"

static Display *display;
static int last_error;

static int record_error(Display *server, XErrorEvent *event)
{
    (void)server;
    last_error = event->error_code;
    return 0;
}

static int open_display(void **state)
{
    (void)state;
    display = XOpenDisplay(NULL);
    last_error = Success;
    XSetErrorHandler(record_error);
    return !display;
}

/* Contexts and drawables are left for XCloseDisplay to free. */
static int close_display(void **state)
{
    (void)state;
    XCloseDisplay(display);
    return last_error;
}

static void assert_error(int expected)
{
    XSync(display, False);
    assert_int_equal(last_error, expected);
    last_error = Success;
}

static Window use_window(bool double_buffered)
{
    int wanted[] = {GLX_RGBA, GLX_RED_SIZE, 8, double_buffered ? GLX_DOUBLEBUFFER : None, None};
    XVisualInfo *visual = glXChooseVisual(display, DefaultScreen(display), wanted);
    assert_non_null(visual);
    Window window = open_window(display, visual);
    assert_true(glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True)));
    assert_eka_is_current();
    XFree(visual);
    return window;
}

static GLXFBConfig choose_config(const int *wanted)
{
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
    assert_true(count > 0);
    GLXFBConfig config = configs[0];
    XFree(configs);
    return config;
}

static void use_drawable(GLXFBConfig config, GLXDrawable drawable)
{
    GLXContext context = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    assert_true(glXMakeContextCurrent(display, drawable, drawable, context));
    assert_eka_is_current();
}

static void test_swap_shows_the_back_buffer(void **state)
{
    (void)state;
    Window window = use_window(true);
    draw_corner();
    glXSwapBuffers(display, window);
    clear_to(BLUE);
    glFinish();
    assert_corner_shows(display, window, WINDOW_SIZE);
}

static void test_both_buffers_keep_the_frame(void **state)
{
    (void)state;
    Window window = use_window(true);
    draw_corner();
    glXSwapBuffers(display, window);
    assert_int_equal(read_color(0, 0), RED);

    clear_to(BLUE);
    glReadBuffer(GL_FRONT);
    assert_int_equal(read_color(0, 0), RED);
    glXSwapBuffers(display, window);
    assert_int_equal(read_color(0, 0), BLUE);
}

static void test_flush_shows_a_single_buffer(void **state)
{
    (void)state;
    Window window = use_window(false);
    draw_corner();
    glFlush();
    assert_corner_shows(display, window, WINDOW_SIZE);
}

static void test_viewport_notices_a_new_size(void **state)
{
    (void)state;
    Window window = use_window(true);
    XResizeWindow(display, window, 99, 99);
    glViewport(0, 0, 99, 99);
    draw_corner();
    glXSwapBuffers(display, window);
    assert_corner_shows(display, window, 99);
}

static void test_destroyed_window_raises_no_error(void **state)
{
    (void)state;
    Window window = use_window(true);
    glXSwapBuffers(display, window);
    XDestroyWindow(display, window);
    draw_corner();
    glXSwapBuffers(display, window);
    assert_error(Success);
}

static void test_pbuffer(void **state)
{
    (void)state;
    GLXFBConfig config = choose_config((const int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RED_SIZE, 8, None});
    GLXPbuffer pbuffer =
        glXCreatePbuffer(display, config, (const int[]){GLX_PBUFFER_WIDTH, 20, GLX_PBUFFER_HEIGHT, 10, None});
    unsigned width = 0;
    glXQueryDrawable(display, pbuffer, GLX_WIDTH, &width);
    assert_int_equal(width, 20);
    use_drawable(config, pbuffer);
    glXDestroyPbuffer(display, pbuffer);
    draw_corner();
    assert_int_equal(read_color(19, 9), GREEN);
}

static void test_pixmap(void **state)
{
    (void)state;
    GLXFBConfig config = choose_config((const int[]){GLX_DRAWABLE_TYPE, GLX_PIXMAP_BIT, GLX_RED_SIZE, 8, None});
    Pixmap pixmap = XCreatePixmap(display, DefaultRootWindow(display), WINDOW_SIZE, WINDOW_SIZE, 24);
    GC graphics = XCreateGC(display, pixmap, GCForeground, &(XGCValues){.foreground = BLUE});
    XFillRectangle(display, pixmap, graphics, 0, 0, WINDOW_SIZE, 1);
    XFreeGC(display, graphics);
    use_drawable(config, glXCreatePixmap(display, config, pixmap, NULL));
    assert_int_equal(read_color(0, WINDOW_SIZE - 1), BLUE);
    draw_corner();
    glXWaitGL();
    assert_corner_shows(display, pixmap, WINDOW_SIZE);
}

static void test_context_attributes(void **state)
{
    (void)state;
    PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)glXGetProcAddressARB((const GLubyte *)"glXCreateContextAttribsARB");
    GLXFBConfig config = choose_config(NULL);
    assert_null(create(display, config, NULL, True,
                       (const int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 1, GLX_CONTEXT_MINOR_VERSION_ARB, 9, None}));
    assert_error(BadMatch);
    assert_null(create(display, config, NULL, True, (const int[]){GLX_CONTEXT_FLAGS_ARB, 1 << 20, None}));
    assert_error(BadValue);

    const int es2[] = {GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_ES_PROFILE_BIT_EXT, GLX_CONTEXT_MAJOR_VERSION_ARB, 2,
                       None};
    assert_true(glXMakeContextCurrent(display, None, None, create(display, config, NULL, True, es2)));
    assert_eka_is_current();
    assert_memory_equal(glGetString(GL_VERSION), "OpenGL ES ", 10);
}

static void test_swap_interval(void **state)
{
    (void)state;
    Window window = use_window(true);
    ((PFNGLXSWAPINTERVALEXTPROC)glXGetProcAddressARB((const GLubyte *)"glXSwapIntervalEXT"))(display, window, 2);
    unsigned interval = 0;
    glXQueryDrawable(display, window, GLX_SWAP_INTERVAL_EXT, &interval);
    assert_int_equal(interval, 2);
}

static void test_font_looks_as_the_server_draws_it(void **state)
{
    (void)state;
    Window window = use_window(true);
    Font font = XLoadFont(display, "fixed");
    glXUseXFont(font, 'g', 1, 1);
    clear_to(0);
    glRasterPos2f(0, 0);
    glCallList(1);

    Pixmap expected = XCreatePixmap(display, window, WINDOW_SIZE, WINDOW_SIZE, 24);
    GC graphics = XCreateGC(display, expected, GCFont | GCForeground, &(XGCValues){.font = font});
    XFillRectangle(display, expected, graphics, 0, 0, WINDOW_SIZE, WINDOW_SIZE);
    XSetForeground(display, graphics, 0xffffff);
    XDrawString(display, expected, graphics, WINDOW_SIZE / 2, WINDOW_SIZE / 2, "g", 1);
    XFreeGC(display, graphics);

    int lit = 0;
    for (int y = 0; y < WINDOW_SIZE; y++) {
        for (int x = 0; x < WINDOW_SIZE; x++) {
            assert_int_equal(read_color(x, y), shown_color(display, expected, x, WINDOW_SIZE - 1 - y));
            lit += read_color(x, y) != 0;
        }
    }
    assert_true(lit > 5);
}

#define GLX_TEST(test) cmocka_unit_test_setup_teardown(test, open_display, close_display)

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLX_TEST(test_swap_shows_the_back_buffer),
        GLX_TEST(test_both_buffers_keep_the_frame),
        GLX_TEST(test_flush_shows_a_single_buffer),
        GLX_TEST(test_viewport_notices_a_new_size),
        GLX_TEST(test_destroyed_window_raises_no_error),
        GLX_TEST(test_pbuffer),
        GLX_TEST(test_pixmap),
        GLX_TEST(test_context_attributes),
        GLX_TEST(test_swap_interval),
        GLX_TEST(test_font_looks_as_the_server_draws_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
