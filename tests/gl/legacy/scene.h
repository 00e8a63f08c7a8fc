/* Small scenes for the tests of fixed function. With identity matrices, the window runs from -1 to 1. */
#pragma once

#include "tests/gl/fixture.h"

#define CENTER (FIXTURE_SIZE / 2)
#define LEFT (FIXTURE_SIZE / 4)
#define RIGHT (3 * FIXTURE_SIZE / 4)

#define legacy_test(function) gl_test(function, compatibility)

/* The four corners of a front-facing rectangle of the window's height, for use between glBegin and glEnd. */
void scene_corners(float x0, float x1, float z);
void scene_fill(float z);

/* Enables a new texture of one texel on the active unit. */
GLuint scene_texture(GLenum internal_format, float red, float green, float blue, float alpha);

/* Whether a pixel of the middle row is within two steps of a colour. Prints the pixel if not. */
bool scene_shows(int x, float red, float green, float blue, float alpha);
/* Whether floats are close. Prints the first that is not. */
bool floats_match(const float *actual, const float *expected, size_t count);

#define assert_shows(...) assert_true(scene_shows(__VA_ARGS__))
#define assert_floats(actual, ...)                                                                                     \
    assert_true(floats_match(actual, (const float[]){__VA_ARGS__}, ARRAY_SIZE(((const float[]){__VA_ARGS__}))))
#define assert_state(name, ...)                                                                                        \
    do {                                                                                                               \
        float queried[16];                                                                                             \
        glGetFloatv(name, queried);                                                                                    \
        assert_floats(queried, __VA_ARGS__);                                                                           \
    } while (0)
