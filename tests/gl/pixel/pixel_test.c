#include "tests/gl/fixture.h"

static void clear_to_orange(void)
{
    glClearColor(1, 0.25f, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void reading_obeys_the_pack_state_and_the_edge(UNUSED void **state)
{
    uint8_t bytes[16] = {0};
    clear_to_orange();
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glReadPixels(-1, 0, 2, 2, GL_BGR, GL_UNSIGNED_BYTE, bytes);
    assert_memory_equal(bytes, ((uint8_t[]){0, 0, 0, 0, 64, 255, 0, 0, 0, 0, 0, 0, 64, 255, 0, 0}), sizeof(bytes));

    uint16_t packed;
    glPixelStorei(GL_PACK_SWAP_BYTES, GL_TRUE);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, &packed);
    assert_int_equal(packed, 0x0ff4);
}

static void luminance_is_the_sum_after_pixel_transfer(UNUSED void **state)
{
    uint8_t luminance;
    clear_to_orange();
    glPixelTransferf(GL_RED_SCALE, 0.2f);
    glReadPixels(0, 0, 1, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, &luminance);
    assert_int_equal(luminance, 51 + 64);
}

static void pixel_buffers_are_bounded(UNUSED void **state)
{
    uint32_t words[2];
    clear_to_orange();
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 1);
    glBufferData(GL_PIXEL_PACK_BUFFER, sizeof(words), (uint32_t[]){0, 0}, GL_STREAM_READ);
    assert_gl_error(GL_INVALID_OPERATION, glReadPixels(0, 0, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL));
    glPixelStorei(GL_PACK_ROW_LENGTH, INT32_MAX);
    glPixelStorei(GL_PACK_SKIP_ROWS, INT32_MAX);
    assert_gl_error(GL_INVALID_OPERATION, glReadPixels(0, 0, 1, INT32_MAX, GL_RGBA, GL_FLOAT, NULL));
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 1);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, NULL);
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, sizeof(words), words);
    assert_memory_equal(words, ((uint32_t[]){0, 0xFF4000FF}), sizeof(words));
}

static void drawn_pixels_are_zoomed_and_tested(UNUSED void **state)
{
    glWindowPos2i(8, 4);
    glPixelZoom(-2, 3);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0);
    glDrawPixels(3, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, (uint32_t[]){RED, 0xFFFFFF00, GREEN});
    static const uint32_t row[] = {BLACK, BLACK, GREEN, GREEN, BLACK, BLACK, RED, RED, BLACK};
    for (int x = 0; x < (int)ARRAY_SIZE(row); x++) {
        assert_int_equal(fixture_pixel(x, 6), row[x]);
        assert_int_equal(fixture_pixel(x, 7), BLACK);
    }
    glRectf(-1, -1, 1, 1);
    assert_int_equal(fixture_pixel(7, 6), WHITE);
}

static void indices_go_through_the_maps(UNUSED void **state)
{
    glPixelMapfv(GL_PIXEL_MAP_I_TO_B, 2, (float[]){0, 1});
    glPixelMapfv(GL_PIXEL_MAP_I_TO_A, 1, (float[]){1});
    glPixelTransferi(GL_INDEX_OFFSET, 1);
    glDrawPixels(1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, "\x02");
    assert_int_equal(fixture_pixel(0, 0), BLUE);
}

static void stencil_indices_obey_the_write_mask(UNUSED void **state)
{
    uint8_t stencil;
    glClearStencil(0x5a);
    glClear(GL_STENCIL_BUFFER_BIT);
    glStencilMask(0x0f);
    glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, "\xf3");
    glStencilMask(0xff);
    glWindowPos2i(5, 5);
    glCopyPixels(0, 0, 1, 1, GL_STENCIL);
    glReadPixels(5, 5, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &stencil);
    assert_int_equal(stencil, 0x53);
}

static void depth_is_drawn_without_a_color_target(UNUSED void **state)
{
    uint16_t depth;
    glDrawBuffer(GL_NONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glDrawPixels(1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, &(uint16_t){0x1234});
    glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, &depth);
    assert_int_equal(depth, 0x1234);
}

static void a_bitmap_draws_in_the_raster_color_and_moves_on(UNUSED void **state)
{
    glColor3f(0, 1, 0);
    glWindowPos2i(2, 2);
    glColor3f(1, 0, 0);
    glBitmap(4, 1, 1, 0, 10, 0, (const GLubyte[]){0xb0});
    glBitmap(1, 1, 0, 0, 0, 0, (const GLubyte[]){0x80});
    for (int x = 0; x < 16; x++)
        assert_int_equal(fixture_pixel(x, 2), x == 1 || x == 3 || x == 4 || x == 12 ? GREEN : BLACK);
}

static void es_reads_the_format_that_it_prefers(UNUSED void **state)
{
    float color[4];
    assert_int_equal(fixture_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE), GL_UNSIGNED_BYTE);
    assert_gl_error(GL_INVALID_OPERATION, glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, color));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(reading_obeys_the_pack_state_and_the_edge, compatibility),
        gl_test(luminance_is_the_sum_after_pixel_transfer, compatibility),
        gl_test(pixel_buffers_are_bounded, compatibility),
        gl_test(drawn_pixels_are_zoomed_and_tested, compatibility),
        gl_test(indices_go_through_the_maps, compatibility),
        gl_test(stencil_indices_obey_the_write_mask, compatibility),
        gl_test(depth_is_drawn_without_a_color_target, compatibility),
        gl_test(a_bitmap_draws_in_the_raster_color_and_moves_on, compatibility),
        gl_test(es_reads_the_format_that_it_prefers, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
