/*
 * Runs a test in a fresh context on the CPU driver, through the real entry points. The context draws to a
 * double-buffered RGBA8 drawable with depth and stencil. A test fails if it leaves a GL error behind.
 * With EKA_TEST_VULKAN set, the context is on the Vulkan driver.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "gl/embed.h"
#include "gl/entry_names.h"

#define FIXTURE_SIZE 32

/* Colours as fixture_pixel() gives them. */
#define BLACK 0x00000000u
#define RED 0xFF0000FFu
#define GREEN 0x00FF00FFu
#define BLUE 0x0000FFFFu
#define WHITE 0xFFFFFFFFu

/* What a test's `*state` points to. */
typedef struct fixture {
    pipe_screen *screen;
    gl_context *ctx;
    gl_drawable *drawable;
} fixture;

int fixture_set_up_compatibility(void **state);
int fixture_set_up_core(void **state);
int fixture_set_up_es1(void **state);
int fixture_set_up_es2(void **state);
/* ES 3.0, for the rules that later versions drop. */
int fixture_set_up_es30(void **state);
int fixture_tear_down(void **state);

/* The same on a screen of the caller's. Closing returns the GL error that was left behind. */
fixture *fixture_open(pipe_screen *screen, gl_api api);
GLenum fixture_close(fixture *test);

/* As in gl_test(draws_a_triangle, es2). */
#define gl_test(function, api) cmocka_unit_test_setup_teardown(function, fixture_set_up_##api, fixture_tear_down)

/* Runs a statement, and checks the error that it raised. */
#define assert_gl_error(error, ...)                                                                                    \
    do {                                                                                                               \
        assert_int_equal(glGetError(), GL_NO_ERROR);                                                                   \
        __VA_ARGS__;                                                                                                   \
        assert_int_equal(glGetError(), error);                                                                         \
    } while (0)

/* Compiles a shader of any type, and attaches it. A NULL source does nothing. */
void fixture_attach(GLuint program, GLenum type, const char *source);
/* Compiles both shaders, and attaches them to a new program. Either may be NULL. */
GLuint fixture_compile(const char *vertex_source, const char *fragment_source);
/* Links the program with its attribute "position" at 0 and "color" at 1, and puts it in use. */
void fixture_link(GLuint program);
/* Does both. */
GLuint fixture_program(const char *vertex_source, const char *fragment_source);
/* A program for any API with shaders, which draws "position" in the colour "color". */
GLuint fixture_color_program(void);

/* Draws a rectangle in clip coordinates from generic attribute 0. */
void fixture_draw_rect(float x0, float y0, float x1, float y1, float z);

/* A pixel of the read framebuffer, as 0xRRGGBBAA. */
uint32_t fixture_pixel(int x, int y);

/* A new buffer that holds the data, and is left bound to the target. */
GLuint fixture_buffer(GLenum target, size_t size, const void *data);

GLint fixture_integer(GLenum name);
