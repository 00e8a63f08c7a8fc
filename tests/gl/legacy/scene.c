#include "tests/gl/legacy/scene.h"

#include <math.h>

void scene_corners(float x0, float x1, float z)
{
    glVertex3f(x0, -1, z);
    glVertex3f(x1, -1, z);
    glVertex3f(x1, 1, z);
    glVertex3f(x0, 1, z);
}

void scene_fill(float z)
{
    glBegin(GL_QUADS);
    scene_corners(-1, 1, z);
    glEnd();
}

GLuint scene_texture(GLenum internal_format, float red, float green, float blue, float alpha)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal_format, 1, 1, 0, GL_RGBA, GL_FLOAT,
                 (float[]){red, green, blue, alpha});
    glEnable(GL_TEXTURE_2D);
    return texture;
}

bool scene_shows(int x, float red, float green, float blue, float alpha)
{
    const float expected[] = {red, green, blue, alpha};
    uint32_t pixel = fixture_pixel(x, CENTER);
    for (unsigned i = 0; i < 4; i++) {
        if (fabsf((float)(pixel >> (24 - 8 * i) & 0xff) - expected[i] * 255) > 2) {
            print_error("the pixel is 0x%08x\n", pixel);
            return false;
        }
    }
    return true;
}

bool floats_match(const float *actual, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(actual[i] - expected[i]) <= 1e-4f * fmaxf(1, fabsf(expected[i])))) {
            print_error("item %zu is %g, not %g\n", i, actual[i], expected[i]);
            return false;
        }
    }
    return true;
}
