/* The stages of a program share one set of descriptors. */
#include <stdio.h>

#include "gl_rig.h"

#define TABLE_SIZE 200

static void bind_green_texture(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 255, 0, 255});
}

static void a_vertex_shaders_table_has_a_binding_of_its_own(UNUSED void **state)
{
    char source[2048] = "#version 150\nconst int table[] = int[](0";
    size_t length = strlen(source);
    for (int i = 1; i < TABLE_SIZE; i++)
        length += snprintf(source + length, sizeof(source) - length, ", %d", i * 7 % 256);
    snprintf(source + length, sizeof(source) - length,
             ");\nuniform int index = 10; in vec4 position; out float red;\n"
             "void main() { gl_Position = position; red = table[index] / 255.0; }");
    fixture_program(source, "#version 150\nuniform sampler2D image; in float red; out vec4 shade;\n"
                            "void main() { shade = texture(image, vec2(0)) + vec4(red, 0, 0, 0); }");
    bind_green_texture();
    fixture_draw_rect(-1, -1, 1, 1, 0);
    assert_int_equal(fixture_pixel(0, 0), 70u << 24 | GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {vulkan_gl_test(a_vertex_shaders_table_has_a_binding_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
