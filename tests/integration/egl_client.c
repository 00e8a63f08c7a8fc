#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/integration/x11_client.h"

static const EGLint es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};

static EGLDisplay display;
static EGLConfig config;
static EGLContext context;

static void open_display(EGLDisplay chosen, EGLint surface_types)
{
    display = chosen;
    EGLint minor = 0;
    assert_true(eglInitialize(display, NULL, &minor));
    assert_int_equal(minor, 5);
    assert_string_equal(eglQueryString(display, EGL_VENDOR), "Eka");

    const EGLint wanted[] = {EGL_SURFACE_TYPE, surface_types, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8,
                             EGL_NONE};
    EGLint count = 0;
    assert_true(eglChooseConfig(display, wanted, &config, 1, &count));
    assert_int_equal(count, 1);
    context = eglCreateContext(display, config, EGL_NO_CONTEXT, es2);
    assert_non_null(context);
}

static void make_current(EGLSurface surface)
{
    assert_true(eglMakeCurrent(display, surface, surface, context));
    assert_eka_is_current();
}

static EGLSurface use_pbuffer(EGLDisplay chosen)
{
    open_display(chosen, EGL_PBUFFER_BIT);
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (const EGLint[]){EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE});
    make_current(surface);
    draw_corner();
    assert_int_equal(read_color(0, 0), RED);
    assert_int_equal(read_color(0, 15), GREEN);
    return surface;
}

static EGLDisplay surfaceless_display(void)
{
    return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
}

static int close_display(void **state)
{
    (void)state;
    return !(eglTerminate(display) && eglReleaseThread());
}

static void test_default_display(void **state)
{
    (void)state;
    use_pbuffer(eglGetDisplay(EGL_DEFAULT_DISPLAY));
}

static void test_device_platform(void **state)
{
    (void)state;
    EGLDeviceEXT devices[4];
    EGLint count = 0;
    assert_true(((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(4, devices, &count));
    assert_in_range(count, 1, 4);
    PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    assert_string_equal(query(devices[0], EGL_VENDOR), "Eka");
    assert_null(strstr(query(devices[0], EGL_EXTENSIONS), "EGL_EXT_device_drm"));
    assert_null(query(devices[0], EGL_DRM_DEVICE_FILE_EXT));
    assert_int_equal(eglGetError(), EGL_BAD_PARAMETER);
    use_pbuffer(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[0], NULL));
}

static void test_context_without_config_or_surface(void **state)
{
    (void)state;
    open_display(surfaceless_display(), 0);
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, es2);
    make_current(EGL_NO_SURFACE);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED_OES);
}

static void test_context_without_config_takes_unlike_surfaces(void **state)
{
    (void)state;
    EGLSurface deep = use_pbuffer(surfaceless_display());
    const EGLint wanted[] = {EGL_DEPTH_SIZE, 24, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    EGLint value = 0;
    assert_true(eglChooseConfig(display, wanted, &config, 1, &value));
    assert_true(eglGetConfigAttrib(display, config, EGL_RED_SIZE, &value) && value == 5);
    EGLSurface shallow =
        eglCreatePbufferSurface(display, config, (const EGLint[]){EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE});
    assert_false(eglMakeCurrent(display, shallow, deep, context));

    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, es2);
    assert_true(eglMakeCurrent(display, shallow, deep, context));
    clear_to(BLUE);
    assert_int_equal(read_color(0, 0), RED);
    make_current(shallow);
    assert_int_equal(read_color(0, 0), BLUE);
}

static void test_configs_are_sorted(void **state)
{
    (void)state;
    open_display(surfaceless_display(), 0);
    const EGLint wanted[] = {EGL_RED_SIZE, 1, EGL_DEPTH_SIZE, 1, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    const EGLint expected[][2] = {{EGL_RED_SIZE, 8}, {EGL_ALPHA_SIZE, 0}, {EGL_DEPTH_SIZE, 16}, {EGL_SAMPLES, 0}};
    EGLint value = 0;
    assert_true(eglChooseConfig(display, wanted, &config, 1, &value));
    for (size_t i = 0; i < sizeof(expected) / sizeof(expected[0]); i++) {
        assert_true(eglGetConfigAttrib(display, config, expected[i][0], &value));
        assert_int_equal(value, expected[i][1]);
    }
}

static void test_bad_calls(void **state)
{
    (void)state;
    EGLSurface surface = use_pbuffer(surfaceless_display());
    assert_false(eglMakeCurrent(display, surface, surface, surface));
    assert_int_equal(eglGetError(), EGL_BAD_CONTEXT);
    assert_false(eglMakeCurrent(display, surface, EGL_NO_SURFACE, context));
    assert_int_equal(eglGetError(), EGL_BAD_MATCH);
    assert_null(eglCreateContext(display, config, NULL, (const EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 9, EGL_NONE}));
    assert_int_equal(eglGetError(), EGL_BAD_MATCH);
    assert_null(eglCreatePbufferSurface(display, config, (const EGLint[]){EGL_WIDTH, -1, EGL_NONE}));
    assert_int_equal(eglGetError(), EGL_BAD_PARAMETER);
    assert_null(eglCreatePbufferSurface(display, &config, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_CONFIG);
    assert_ptr_equal(eglGetCurrentContext(), context);
}

static void test_current_objects_outlive_terminate(void **state)
{
    (void)state;
    use_pbuffer(surfaceless_display());
    assert_true(eglTerminate(display));
    clear_to(BLUE);
    assert_int_equal(read_color(0, 0), BLUE);
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
}

static void test_fence(void **state)
{
    (void)state;
    use_pbuffer(surfaceless_display());
    clear_to(BLUE);
    EGLSync sync = ((PFNEGLCREATESYNCKHRPROC)eglGetProcAddress("eglCreateSyncKHR"))(display, EGL_SYNC_FENCE, NULL);
    assert_int_equal(eglClientWaitSync(display, sync, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
    EGLAttrib status = 0;
    assert_true(eglGetSyncAttrib(display, sync, EGL_SYNC_STATUS, &status));
    assert_int_equal(status, EGL_SIGNALED);
    assert_true(eglDestroySync(display, sync));
    assert_false(eglDestroySync(display, sync));
}

static void attach_texture(GLenum target, GLuint texture)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture, 0);
}

static void test_image_is_shared_until_specified_again(void **state)
{
    (void)state;
    use_pbuffer(surfaceless_display());
    glBindTexture(GL_TEXTURE_CUBE_MAP, 1);
    for (GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X; face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z; face++)
        glTexImage2D(face, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, "\xff\0\0\xff");
    EGLImage image = eglCreateImage(display, context, EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_Y, (EGLClientBuffer)1, NULL);
    assert_non_null(image);
    assert_null(eglCreateImage(display, context, EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_Y, (EGLClientBuffer)1, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_ACCESS);

    EGLContext source = context;
    context = eglCreateContext(display, config, EGL_NO_CONTEXT, es2);
    make_current(EGL_NO_SURFACE);
    PFNGLEGLIMAGETARGETTEXTURE2DOESPROC use_image =
        (PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)eglGetProcAddress("glEGLImageTargetTexture2DOES");
    glBindTexture(GL_TEXTURE_2D, 7);
    use_image(GL_TEXTURE_2D, &image);
    assert_int_equal(glGetError(), GL_INVALID_VALUE);
    use_image(GL_TEXTURE_2D, image);
    assert_true(eglDestroyImage(display, image));
    attach_texture(GL_TEXTURE_2D, 7);
    assert_int_equal(read_color(0, 0), RED);
    clear_to(BLUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, "\0\xff\0\xff");

    context = source;
    make_current(EGL_NO_SURFACE);
    attach_texture(GL_TEXTURE_CUBE_MAP_POSITIVE_Y, 1);
    assert_int_equal(read_color(0, 0), BLUE);
    attach_texture(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 1);
    assert_int_equal(read_color(0, 0), RED);
}

static void *try_make_current(void *error)
{
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    *(EGLint *)error = eglGetError();
    return NULL;
}

static EGLint error_in_another_thread(void)
{
    EGLint error = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, try_make_current, &error), 0);
    pthread_join(thread, NULL);
    return error;
}

static void test_context_is_in_one_thread_at_a_time(void **state)
{
    (void)state;
    EGLSurface surface = use_pbuffer(surfaceless_display());
    assert_int_equal(error_in_another_thread(), EGL_BAD_ACCESS);
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    assert_int_equal(error_in_another_thread(), EGL_SUCCESS);
    /* That thread ended without releasing it. */
    make_current(surface);
    assert_int_equal(read_color(0, 0), RED);
}

static void test_drawing_goes_on_after_fork(void **state)
{
    (void)state;
    use_pbuffer(surfaceless_display());
    pid_t child = fork();
    if (child == 0) {
        clear_to(BLUE);
        _exit(read_color(0, 0) != BLUE);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(read_color(0, 0), RED);
}

static void test_x11_window_and_pixmap(void **state)
{
    Display *server = XOpenDisplay(NULL);
    if (!server)
        skip();
    open_display(eglGetDisplay(server), EGL_WINDOW_BIT | EGL_PIXMAP_BIT);
    EGLint value = 0;
    eglGetConfigAttrib(display, config, EGL_NATIVE_VISUAL_ID, &value);
    XVisualInfo *visual = XGetVisualInfo(server, VisualIDMask, &(XVisualInfo){.visualid = value}, &value);
    Window window = open_window(server, visual);

    Pixmap pixmap = XCreatePixmap(server, window, WINDOW_SIZE, WINDOW_SIZE, visual->depth);
    make_current(eglCreatePixmapSurface(display, config, pixmap, NULL));
    draw_corner();
    assert_true(eglWaitClient());
    assert_corner_shows(server, pixmap, WINDOW_SIZE);

    EGLSurface surface = eglCreateWindowSurface(display, config, window, NULL);
    make_current(surface);
    draw_corner();
    assert_true(eglSwapBuffers(display, surface));
    assert_corner_shows(server, window, WINDOW_SIZE);

    assert_true(eglQuerySurface(display, surface, EGL_BUFFER_AGE_EXT, &value));
    assert_int_equal(value, 1);

    XResizeWindow(server, window, 50, 50);
    assert_true(eglQuerySurface(display, surface, EGL_BUFFER_AGE_EXT, &value));
    assert_int_equal(value, 0);
    assert_true(eglSwapBuffers(display, surface));
    draw_corner();
    assert_true(eglSwapBuffers(display, surface));
    assert_corner_shows(server, window, 50);

    /* Xlib's own error handler would exit. */
    XDestroyWindow(server, window);
    assert_false(eglSwapBuffers(display, surface));
    assert_int_equal(eglGetError(), EGL_BAD_NATIVE_WINDOW);
    close_display(state);
    XFree(visual);
    XCloseDisplay(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_default_display, close_display),
        cmocka_unit_test_teardown(test_device_platform, close_display),
        cmocka_unit_test_teardown(test_context_without_config_or_surface, close_display),
        cmocka_unit_test_teardown(test_context_without_config_takes_unlike_surfaces, close_display),
        cmocka_unit_test_teardown(test_configs_are_sorted, close_display),
        cmocka_unit_test_teardown(test_bad_calls, close_display),
        cmocka_unit_test_teardown(test_current_objects_outlive_terminate, close_display),
        cmocka_unit_test_teardown(test_fence, close_display),
        cmocka_unit_test_teardown(test_image_is_shared_until_specified_again, close_display),
        cmocka_unit_test_teardown(test_context_is_in_one_thread_at_a_time, close_display),
        cmocka_unit_test_teardown(test_drawing_goes_on_after_fork, close_display),
        cmocka_unit_test_teardown(test_x11_window_and_pixmap, close_display),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
