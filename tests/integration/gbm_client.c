/* GBM and its EGL platform. The argument is a DRM node; without one, /dev/null stands in for a render node. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <errno.h>
#include <fcntl.h>
#include <gbm.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/integration/client.h"

#define WIDTH 23
#define HEIGHT 16
#define FOR_DISPLAY (GBM_BO_USE_SCANOUT | GBM_BO_USE_RENDERING)
#define MAX_DEVICES 65

static const uint64_t linear_modifier = 0;
static const uint64_t tiled_modifier = 0x0100000000000001;

static const char *node = "/dev/null";
static int descriptor;
static struct gbm_device *device;
static EGLDisplay display;

static int open_device(void **state)
{
    (void)state;
    descriptor = open(node, O_RDWR);
    device = gbm_create_device(descriptor);
    assert_non_null(device);
    assert_string_equal(gbm_device_get_backend_name(device), "eka");
    display = eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, device, NULL);
    return !eglInitialize(display, NULL, NULL);
}

/* The device goes first, as it does in careless programs. */
static int close_device(void **state)
{
    (void)state;
    gbm_device_destroy(device);
    close(descriptor);
    return !(eglTerminate(display) && eglReleaseThread());
}

static EGLConfig find_config(uint32_t fourcc)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_WINDOW_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    EGLConfig configs[64];
    EGLint count = 0;
    assert_true(eglChooseConfig(display, wanted, configs, 64, &count));
    for (EGLint i = 0; i < count; i++) {
        EGLint id = 0;
        if (eglGetConfigAttrib(display, configs[i], EGL_NATIVE_VISUAL_ID, &id) && (uint32_t)id == fourcc)
            return configs[i];
    }
    fail();
    return NULL;
}

static void make_current(EGLDisplay chosen, EGLSurface surface)
{
    const EGLint es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    assert_true(eglMakeCurrent(chosen, surface, surface, eglCreateContext(chosen, EGL_NO_CONFIG_KHR, NULL, es2)));
    assert_eka_is_current();
}

static EGLSurface use_window(struct gbm_surface *window, uint32_t fourcc)
{
    EGLSurface surface = eglCreatePlatformWindowSurface(display, find_config(fourcc), window, NULL);
    assert_non_null(surface);
    make_current(display, surface);
    return surface;
}

static struct gbm_bo *next_frame(EGLSurface surface, struct gbm_surface *window)
{
    assert_true(eglSwapBuffers(display, surface));
    struct gbm_bo *buffer = gbm_surface_lock_front_buffer(window);
    assert_non_null(buffer);
    return buffer;
}

/* Rows count from the top. */
static uint32_t read_buffer(struct gbm_bo *buffer, uint32_t x, uint32_t y)
{
    uint32_t stride;
    void *mapping = NULL;
    const void *memory = gbm_bo_map(buffer, x, y, 1, 1, GBM_BO_TRANSFER_READ, &stride, &mapping);
    assert_non_null(memory);
    uint32_t pixel = 0;
    memcpy(&pixel, memory, gbm_bo_get_bpp(buffer) / 8);
    gbm_bo_unmap(buffer, mapping);
    return gbm_bo_get_format(buffer) == GBM_FORMAT_XRGB8888 ? pixel & 0xffffff : pixel;
}

static void test_platform_is_offered_and_recognised(void **state)
{
    (void)state;
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    assert_non_null(strstr(extensions, "EGL_KHR_platform_gbm"));
    assert_non_null(strstr(extensions, "EGL_MESA_platform_gbm"));
    assert_ptr_equal(eglGetDisplay((EGLNativeDisplayType)device), display);
}

static void test_frames_arrive_upright_in_each_format(void **state)
{
    (void)state;
    static const struct {
        uint32_t window, config, red, green;
    } cases[] = {
        {GBM_FORMAT_XRGB8888, GBM_FORMAT_XRGB8888, RED, GREEN},
        {GBM_BO_FORMAT_XRGB8888, GBM_FORMAT_ARGB8888, RED, GREEN},
        {GBM_FORMAT_ARGB8888, GBM_FORMAT_ARGB8888, 0xff000000 | RED, 0xff000000 | GREEN},
        {GBM_FORMAT_ARGB8888, GBM_FORMAT_XRGB8888, 0xff000000 | RED, 0xff000000 | GREEN},
        {GBM_FORMAT_RGB565, GBM_FORMAT_RGB565, 0xf800, 0x07e0},
    };
    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
        struct gbm_surface *window = gbm_surface_create(device, WIDTH, HEIGHT, cases[i].window, FOR_DISPLAY);
        EGLSurface surface = use_window(window, cases[i].config);
        draw_corner();
        struct gbm_bo *buffer = next_frame(surface, window);
        assert_int_equal(read_buffer(buffer, 7, HEIGHT - 8), cases[i].red);
        assert_int_equal(read_buffer(buffer, 8, HEIGHT - 8), cases[i].green);
        assert_int_equal(read_buffer(buffer, 7, HEIGHT - 9), cases[i].green);
        assert_int_equal(read_buffer(buffer, WIDTH - 1, 0), cases[i].green);
        assert_true(eglDestroySurface(display, surface));
        gbm_surface_destroy(window);
    }
}

static void test_locked_buffers_are_left_alone(void **state)
{
    (void)state;
    struct gbm_surface *window =
        gbm_surface_create_with_modifiers(device, WIDTH, HEIGHT, GBM_FORMAT_XRGB8888, &linear_modifier, 1);
    EGLSurface surface = use_window(window, GBM_FORMAT_XRGB8888);
    assert_null(gbm_surface_lock_front_buffer(window));

    struct gbm_bo *locked[16];
    unsigned count = 0;
    for (; gbm_surface_has_free_buffers(window) && count < 16; count++) {
        clear_to(count);
        locked[count] = next_frame(surface, window);
    }
    assert_in_range(count, 3, 15);
    clear_to(BLUE);
    assert_false(eglSwapBuffers(display, surface));
    for (unsigned i = 0; i < count; i++)
        assert_int_equal(read_buffer(locked[i], 0, 0), i);

    gbm_surface_release_buffer(window, locked[1]);
    assert_ptr_equal(next_frame(surface, window), locked[1]);
    assert_int_equal(read_buffer(locked[1], 0, 0), BLUE);
    gbm_surface_destroy(window);
}

static void count_call(struct gbm_bo *buffer, void *count)
{
    assert_int_equal(gbm_device_get_fd(gbm_bo_get_device(buffer)), descriptor);
    ++*(int *)count;
}

static void test_window_may_go_before_its_surface(void **state)
{
    (void)state;
    struct gbm_surface *window = gbm_surface_create(device, WIDTH, HEIGHT, GBM_FORMAT_XRGB8888, FOR_DISPLAY);
    EGLSurface surface = use_window(window, GBM_FORMAT_XRGB8888);
    int calls = 0;
    gbm_bo_set_user_data(next_frame(surface, window), &calls, count_call);
    gbm_surface_destroy(window);
    assert_int_equal(calls, 1);

    clear_to(BLUE);
    assert_int_equal(read_color(0, 0), BLUE);
    assert_false(eglSwapBuffers(display, surface));
    assert_int_equal(eglGetError(), EGL_BAD_NATIVE_WINDOW);
    assert_true(eglDestroySurface(display, surface));
    assert_int_equal(calls, 1);
}

static void test_unfit_windows_are_refused(void **state)
{
    (void)state;
    assert_null(gbm_surface_create(device, WIDTH, HEIGHT, GBM_FORMAT_NV12, FOR_DISPLAY));
    assert_null(gbm_surface_create(device, 0, HEIGHT, GBM_FORMAT_XRGB8888, FOR_DISPLAY));
    assert_null(gbm_surface_create_with_modifiers(device, WIDTH, HEIGHT, GBM_FORMAT_XRGB8888, &tiled_modifier, 1));

    struct gbm_surface *window = gbm_surface_create(device, WIDTH, HEIGHT, GBM_FORMAT_XRGB8888, FOR_DISPLAY);
    assert_null(eglCreatePlatformWindowSurface(display, find_config(GBM_FORMAT_RGB565), window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_MATCH);
    assert_null(eglCreatePlatformPixmapSurface(display, find_config(GBM_FORMAT_XRGB8888), window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_PARAMETER);
    gbm_surface_destroy(window);

    window = gbm_surface_create(device, WIDTH, HEIGHT, GBM_FORMAT_XRGB8888, GBM_BO_USE_SCANOUT);
    assert_null(eglCreatePlatformWindowSurface(display, find_config(GBM_FORMAT_XRGB8888), window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_MATCH);
    gbm_surface_destroy(window);
}

static void test_buffer_of_its_own(void **state)
{
    (void)state;
    struct gbm_bo *cursor = gbm_bo_create(device, 64, 64, GBM_FORMAT_ARGB8888, GBM_BO_USE_CURSOR | GBM_BO_USE_WRITE);
    assert_non_null(cursor);
    assert_int_equal(gbm_bo_get_plane_count(cursor), 1);
    assert_int_equal(gbm_bo_get_modifier(cursor), linear_modifier);
    assert_int_equal(gbm_bo_get_stride_for_plane(cursor, 0), gbm_bo_get_stride(cursor));
    assert_int_equal(gbm_bo_get_handle_for_plane(cursor, 1).s32, -1);

    const uint32_t pixels[] = {RED, BLUE};
    assert_int_equal(gbm_bo_write(cursor, pixels, sizeof(pixels)), 0);
    assert_int_equal(read_buffer(cursor, 1, 0), BLUE);
    assert_int_equal(gbm_bo_write(cursor, pixels, SIZE_MAX), -1);
    uint32_t stride;
    void *mapping = NULL;
    assert_null(gbm_bo_map(cursor, 1, 0, UINT32_MAX, 1, GBM_BO_TRANSFER_READ, &stride, &mapping));
    assert_int_equal(errno, EINVAL);

    /* Only a card node has dumb buffers, and so handles and dma-bufs. */
    bool is_card = strstr(node, "/card") != NULL;
    int dma_buf = gbm_bo_get_fd(cursor);
    assert_int_equal(gbm_bo_get_handle(cursor).u32 != 0, is_card);
    assert_int_equal(dma_buf >= 0, is_card);
    if (is_card) {
        void *shared = mmap(NULL, sizeof(pixels), PROT_READ, MAP_SHARED, dma_buf, 0);
        assert_ptr_not_equal(shared, MAP_FAILED);
        assert_memory_equal(shared, pixels, sizeof(pixels));
        munmap(shared, sizeof(pixels));
        close(dma_buf);
    }
    gbm_bo_destroy(cursor);
}

static void test_display_names_its_device(void **state)
{
    (void)state;
    PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    assert_true(((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(MAX_DEVICES, devices, &count));

    EGLint name = strstr(node, "/render") ? EGL_DRM_RENDER_NODE_FILE_EXT : EGL_DRM_DEVICE_FILE_EXT;
    EGLDeviceEXT expected = devices[0];
    for (EGLint i = 1; i < count; i++) {
        assert_non_null(strstr(query(devices[i], EGL_EXTENSIONS), "EGL_EXT_device_drm_render_node"));
        const char *path = query(devices[i], name);
        if (path && strcmp(path, node) == 0)
            expected = devices[i];
    }
    assert_int_equal(expected != devices[0], strstr(node, "/dri/") != NULL);

    EGLAttrib found = 0;
    PFNEGLQUERYDISPLAYATTRIBEXTPROC query_display =
        (PFNEGLQUERYDISPLAYATTRIBEXTPROC)eglGetProcAddress("eglQueryDisplayAttribEXT");
    assert_true(query_display(display, EGL_DEVICE_EXT, &found));
    assert_ptr_equal(found, expected);

    EGLDisplay own = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, expected, NULL);
    assert_true(eglInitialize(own, NULL, NULL));
    make_current(own, EGL_NO_SURFACE);
    assert_true(eglTerminate(own));
}

int main(int count, char **arguments)
{
    if (count > 1)
        node = arguments[1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_platform_is_offered_and_recognised, open_device, close_device),
        cmocka_unit_test_setup_teardown(test_frames_arrive_upright_in_each_format, open_device, close_device),
        cmocka_unit_test_setup_teardown(test_locked_buffers_are_left_alone, open_device, close_device),
        cmocka_unit_test_setup_teardown(test_window_may_go_before_its_surface, open_device, close_device),
        cmocka_unit_test_setup_teardown(test_unfit_windows_are_refused, open_device, close_device),
        cmocka_unit_test_setup_teardown(test_buffer_of_its_own, open_device, close_device),
        cmocka_unit_test_setup_teardown(test_display_names_its_device, open_device, close_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
