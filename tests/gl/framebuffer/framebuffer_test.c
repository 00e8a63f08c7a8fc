#include "tests/gl/fixture.h"

#define SIDE 8

static void clear_to(uint32_t color)
{
    glClearColor((float)(color >> 24) / 255, (float)(color >> 16 & 255) / 255, (float)(color >> 8 & 255) / 255,
                 (float)(color & 255) / 255);
    glClear(GL_COLOR_BUFFER_BIT);
}

static GLuint attach_renderbuffer(GLenum point, GLenum format, GLsizei samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static GLenum status(void)
{
    return glCheckFramebufferStatus(GL_FRAMEBUFFER);
}

static void status_follows_the_attachments(UNUSED void **state)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    assert_int_equal(status(), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
    assert_gl_error(GL_INVALID_FRAMEBUFFER_OPERATION, glClear(GL_COLOR_BUFFER_BIT));
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    assert_int_equal(status(), GL_FRAMEBUFFER_COMPLETE);
    GLuint depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8, 4);
    assert_int_equal(status(), GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
    assert_int_equal(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, SIDE, SIDE);
    assert_int_equal(fixture_integer(GL_DEPTH_BITS), 24);
    assert_int_equal(fixture_integer(GL_STENCIL_BITS), 0);
    glDeleteRenderbuffers(1, &depth);
    assert_int_equal(fixture_integer(GL_DEPTH_BITS), 0);
}

static void an_attached_level_is_followed_when_it_moves(UNUSED void **state)
{
    uint32_t texel;
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, (uint32_t[]){~0u, ~0u, ~0u, ~0u});
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 1);
    glEnable(GL_TEXTURE_2D);
    glRectf(-1, -1, 1, 1);
    glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &texel);
    assert_int_equal(texel, WHITE);
}

static void blits_scale_mirror_and_clip(UNUSED void **state)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA16F, 0);
    clear_to(RED);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, SIDE / 2, SIDE);
    clear_to(GREEN);
    glDisable(GL_SCISSOR_TEST);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    clear_to(BLUE);
    glBlitFramebuffer(0, 0, SIDE, 2 * SIDE, 16, 0, 0, 16, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBlitFramebuffer(INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX, 20, 20, 22, 22, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    assert_int_equal(fixture_pixel(0, 0), RED);
    assert_int_equal(fixture_pixel(7, 0), 0xBF4000FF);
    assert_int_equal(fixture_pixel(15, 7), GREEN);
    assert_int_equal(fixture_pixel(15, 8), BLUE);
    assert_int_equal(fixture_pixel(20, 20), BLUE);
}

static void an_overlapping_blit_reads_the_old_picture(UNUSED void **state)
{
    clear_to(RED);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, SIDE, 1);
    clear_to(GREEN);
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 1, SIDE, SIDE + 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    assert_int_equal(fixture_pixel(0, 1), GREEN);
    assert_int_equal(fixture_pixel(0, 2), RED);
}

static void a_blit_resolves_samples(UNUSED void **state)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 3);
    assert_int_equal(fixture_integer(GL_SAMPLES), 4);
    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0.25f, GL_FALSE);
    glRectf(-1, -1, 1, 1);
    assert_gl_error(GL_INVALID_OPERATION, glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[4]){0}));

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    assert_gl_error(GL_INVALID_OPERATION, glBlitFramebuffer(0, 0, 2, 2, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST));
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    assert_int_equal(fixture_pixel(1, 1), 0x40404040);
}

static void a_swap_shows_the_back_buffer(void **state)
{
    const fixture *test = *state;
    clear_to(GREEN);
    gl_drawable_swap(test->ctx, test->drawable);
    clear_to(RED);
    assert_int_equal(fixture_pixel(0, 0), RED);
    glReadBuffer(GL_FRONT);
    assert_int_equal(fixture_pixel(0, 0), GREEN);

    glDrawBuffer(GL_FRONT_AND_BACK);
    glRectf(-1, -1, 1, 1);
    assert_int_equal(fixture_pixel(0, 0), WHITE);
    glReadBuffer(GL_BACK);
    assert_int_equal(fixture_pixel(0, 0), WHITE);
}

static void a_resized_drawable_is_noticed(void **state)
{
    const fixture *test = *state;
    clear_to(RED);
    gl_drawable_resize(test->drawable, 2 * FIXTURE_SIZE, 2);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, 1), RED);
    clear_to(GREEN);
    assert_int_equal(fixture_pixel(2 * FIXTURE_SIZE - 1, 1), GREEN);
}

static void buffers_must_suit_the_framebuffer(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION, glDrawBuffer(GL_COLOR_ATTACHMENT0));
    assert_gl_error(GL_INVALID_ENUM, glDrawBuffer(GL_TEXTURE_2D));
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    assert_gl_error(GL_INVALID_OPERATION, glReadBuffer(GL_BACK));
    assert_gl_error(GL_INVALID_OPERATION, glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT1}));
    assert_int_equal(fixture_integer(GL_DRAW_BUFFER0), GL_COLOR_ATTACHMENT0);
}

static void the_accumulation_buffer_averages_frames(void **state)
{
    const fixture *test = *state;
    gl_visual visual = {.color = FORMAT_B8G8R8A8_UNORM, .accumulation = FORMAT_R16G16B16A16_SNORM, .samples = 1};
    gl_drawable *drawable = gl_drawable_create(test->screen, &visual, SIDE, SIDE, NULL, NULL);
    assert_gl_error(GL_INVALID_OPERATION, glAccum(GL_LOAD, 1));
    assert_true(gl_make_current(test->ctx, drawable, drawable));
    gl_drawable_release(drawable);
    clear_to(RED);
    glAccum(GL_LOAD, 0.25f);
    clear_to(BLUE);
    glAccum(GL_ACCUM, 0.75f);
    glAccum(GL_RETURN, 1);
    assert_int_equal(fixture_pixel(0, 0), 0x4000BFFF);
}

/* OES_depth32 is not offered. */
static void es_has_no_32_bit_fixed_point_depth(UNUSED void **state)
{
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    assert_gl_error(GL_NO_ERROR, glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, SIDE, SIDE));
    assert_gl_error(GL_INVALID_ENUM, glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32, SIDE, SIDE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(status_follows_the_attachments, compatibility),
        gl_test(an_attached_level_is_followed_when_it_moves, compatibility),
        gl_test(blits_scale_mirror_and_clip, compatibility),
        gl_test(an_overlapping_blit_reads_the_old_picture, compatibility),
        gl_test(a_blit_resolves_samples, compatibility),
        gl_test(a_swap_shows_the_back_buffer, compatibility),
        gl_test(a_resized_drawable_is_noticed, es2),
        gl_test(es_has_no_32_bit_fixed_point_depth, es2),
        gl_test(buffers_must_suit_the_framebuffer, compatibility),
        gl_test(the_accumulation_buffer_averages_frames, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
