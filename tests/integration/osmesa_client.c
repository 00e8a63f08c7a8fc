#include "eka/osmesa.h"

#include "tests/integration/client.h"

#define SIZE 16

static OSMesaContext use_buffer(GLenum format, void *buffer, GLenum type)
{
    OSMesaContext context = OSMesaCreateContextExt(format, 24, 8, 0, NULL);
    assert_true(OSMesaMakeCurrent(context, buffer, type, SIZE, SIZE));
    assert_eka_is_current();
    return context;
}

static int destroy_context(void **state)
{
    (void)state;
    OSMesaDestroyContext(OSMesaGetCurrentContext());
    return OSMesaGetCurrentContext() != NULL;
}

static void test_bottom_row_comes_first(void **state)
{
    (void)state;
    uint32_t pixels[SIZE][SIZE];
    use_buffer(OSMESA_BGRA, pixels, GL_UNSIGNED_BYTE);
    draw_corner();
    glFinish();
    assert_int_equal(pixels[0][0], 0xff000000 | RED);
    assert_int_equal(pixels[SIZE - 1][0], 0xff000000 | GREEN);
}

static void test_pixel_store(void **state)
{
    (void)state;
    uint8_t pixels[SIZE][SIZE + 1][3] = {0};
    use_buffer(OSMESA_RGB, pixels, GL_UNSIGNED_BYTE);
    OSMesaPixelStore(OSMESA_ROW_LENGTH, SIZE + 1);
    OSMesaPixelStore(OSMESA_Y_UP, 0);
    draw_corner();
    glFinish();
    assert_memory_equal(pixels[SIZE - 1][0], "\xff\0\0", 3);
    assert_memory_equal(pixels[0][SIZE - 1], "\0\xff\0\0\0\0", 6);
}

static void test_float_buffer_and_depth(void **state)
{
    (void)state;
    float pixels[SIZE][SIZE][4];
    OSMesaContext context = use_buffer(OSMESA_RGBA, pixels, GL_FLOAT);
    glClearColor(0.3f, 0, 0, 1);
    glClearDepth(0.25);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glFinish();
    assert_true(pixels[3][3][0] == 0.3f);

    GLint width;
    GLint height;
    GLint bytes;
    void *depths;
    assert_true(OSMesaGetDepthBuffer(context, &width, &height, &bytes, &depths));
    assert_int_equal(width * height * bytes, SIZE * SIZE * 4);
    assert_int_equal(((uint32_t *)depths)[SIZE + 1] & 0xffffff, 0x400000);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glFinish();
    assert_int_equal(((uint32_t *)depths)[SIZE + 1] & 0xffffff, 0);
}

static void test_release_leaves_the_buffer_alone(void **state)
{
    (void)state;
    uint32_t pixels[SIZE][SIZE] = {0};
    OSMesaContext context = use_buffer(OSMESA_BGRA, pixels, GL_UNSIGNED_BYTE);
    clear_to(BLUE);
    assert_true(OSMesaMakeCurrent(NULL, NULL, GL_FLOAT, 0, 0));
    assert_null(OSMesaGetCurrentContext());
    OSMesaDestroyContext(context);
    assert_int_equal(pixels[0][0], 0);
}

static void test_bad_calls(void **state)
{
    (void)state;
    uint32_t pixels[SIZE][SIZE];
    assert_null(OSMesaCreateContext(OSMESA_COLOR_INDEX, NULL));
    assert_null(OSMesaCreateContextAttribs((const int[]){OSMESA_CONTEXT_MAJOR_VERSION, 9, 0}, NULL));
    OSMesaContext context = use_buffer(OSMESA_RGBA, pixels, GL_UNSIGNED_BYTE);
    assert_false(OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, 0, SIZE));
    assert_false(OSMesaMakeCurrent(context, pixels, GL_DOUBLE, SIZE, SIZE));
    assert_ptr_equal(OSMesaGetCurrentContext(), context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_bottom_row_comes_first, destroy_context),
        cmocka_unit_test_teardown(test_pixel_store, destroy_context),
        cmocka_unit_test_teardown(test_float_buffer_and_depth, destroy_context),
        cmocka_unit_test_teardown(test_release_leaves_the_buffer_alone, destroy_context),
        cmocka_unit_test_teardown(test_bad_calls, destroy_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
