/* What reads the framebuffer beyond plain blending: the advanced equations, and framebuffer fetch. */
#include <stdlib.h>

#include "tests/gl/fixture.h"

#define VERTEX_SHADER "#version 300 es\nin vec4 position; void main() { gl_Position = position; }"
#define BLENDING_SHADER(layout)                                                                                        \
    "#version 300 es\n#extension GL_KHR_blend_equation_advanced : require\n"                                           \
    "layout(" layout ") out; uniform highp vec4 source; out highp vec4 result; void main() { result = source; }"

static void assert_center_is_near(uint32_t expected)
{
    uint32_t pixel = fixture_pixel(FIXTURE_SIZE / 2, FIXTURE_SIZE / 2);
    for (unsigned shift = 0; shift < 32; shift += 8) {
        if (abs((int)(pixel >> shift & 0xff) - (int)(expected >> shift & 0xff)) > 1)
            fail_msg("the pixel is 0x%08x, not 0x%08x", pixel, expected);
    }
}

static void equations_give_the_specified_colors(UNUSED void **state)
{
    static const struct {
        GLenum equation;
        uint32_t color;
    } cases[] = {
        {GL_MULTIPLY_KHR, 0x663c54eb},       {GL_SCREEN_KHR, 0xc08f95eb},    {GL_OVERLAY_KHR, 0x7c7b6ceb},
        {GL_DARKEN_KHR, 0x684164eb},         {GL_LIGHTEN_KHR, 0xbe8a85eb},   {GL_COLORDODGE_KHR, 0xcaa3a1eb},
        {GL_COLORBURN_KHR, 0x5e293beb},      {GL_HARDLIGHT_KHR, 0xb75074eb}, {GL_SOFTLIGHT_KHR, 0x817e6aeb},
        {GL_DIFFERENCE_KHR, 0xa5725ceb},     {GL_EXCLUSION_KHR, 0xaa7c7ceb}, {GL_HSL_HUE_KHR, 0xc45490eb},
        {GL_HSL_SATURATION_KHR, 0x618f5feb}, {GL_HSL_COLOR_KHR, 0xca5092eb}, {GL_HSL_LUMINOSITY_KHR, 0x5a7c56eb},
    };
    GLuint program = fixture_program(VERTEX_SHADER, BLENDING_SHADER("blend_support_all_equations"));
    glUniform4f(glGetUniformLocation(program, "source"), 0.72f, 0.16f, 0.48f, 0.8f);
    glClearColor(0.12f, 0.48f, 0.2f, 0.6f);
    glEnable(GL_BLEND);
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glBlendEquation(cases[i].equation);
        fixture_draw_rect(-1, -1, 1, 1, 0);
        assert_center_is_near(cases[i].color);
    }
}

static void a_shader_must_allow_the_equation(UNUSED void **state)
{
    fixture_program(VERTEX_SHADER, BLENDING_SHADER("blend_support_screen, blend_support_hsl_hue"));
    glEnable(GL_BLEND);
    assert_gl_error(GL_NO_ERROR, glBlendEquation(GL_SCREEN_KHR), fixture_draw_rect(-1, -1, 1, 1, 0));
    assert_gl_error(GL_NO_ERROR, glBlendEquation(GL_HSL_HUE_KHR), fixture_draw_rect(-1, -1, 1, 1, 0));
    assert_gl_error(GL_INVALID_OPERATION, glBlendEquation(GL_DARKEN_KHR), fixture_draw_rect(-1, -1, 1, 1, 0));
    assert_gl_error(GL_INVALID_ENUM, glBlendEquationSeparate(GL_SCREEN_KHR, GL_SCREEN_KHR));
}

static void each_fragment_fetches_the_one_before_it(UNUSED void **state)
{
    const float tiny_triangle[] = {0, 0, 0.09f, 0, 0, 0.09f};
    fixture_program(VERTEX_SHADER, "#version 300 es\n#extension GL_EXT_shader_framebuffer_fetch : require\n"
                                   "inout highp vec4 result; void main() { result.gr = result.rg + 16.0 / 255.0; }");
    glClearColor(1.0f / 255, 2.0f / 255, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, tiny_triangle);
    glEnableVertexAttribArray(0);
    glDrawElements(GL_TRIANGLES, 9, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2, 0, 1, 2, 0, 1, 2});
    assert_int_equal(fixture_pixel(FIXTURE_SIZE / 2, FIXTURE_SIZE / 2), 0x323100ff);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(equations_give_the_specified_colors, es2),
        gl_test(a_shader_must_allow_the_equation, es2),
        gl_test(each_fragment_fetches_the_one_before_it, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
