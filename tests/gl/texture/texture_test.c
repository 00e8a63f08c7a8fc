#include "tests/gl/fixture.h"

#include "gl/texture/texture.h"

#define OPAQUE_BLACK 0x000000FFu
#define SIDE 8

/* Specifies a level of one colour, given as 0xRRGGBBAA. */
static void fill_level(GLint level, GLsizei side, uint32_t color)
{
    uint32_t texels[SIDE * SIDE];
    for (size_t i = 0; i < ARRAY_SIZE(texels); i++)
        texels[i] = __builtin_bswap32(color);
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static GLuint bind_new_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

/* What a vertex shader reads from the middle of a level of unit 0's 2D texture. */
static uint32_t sample_level(float level)
{
    GLuint program = fixture_program("attribute vec4 position; uniform sampler2D image; uniform float level;"
                                     "varying vec4 texel; void main() {"
                                     "gl_Position = position; texel = texture2DLod(image, vec2(0.5), level); }",
                                     "#ifdef GL_ES\nprecision highp float;\n#endif\n"
                                     "varying vec4 texel; void main() { gl_FragColor = texel; }");
    glUniform1f(glGetUniformLocation(program, "level"), level);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glDeleteProgram(program);
    return fixture_pixel(1, 1);
}

static GLint level_parameter(GLenum target, GLint level, GLenum name)
{
    GLint value = -1;
    glGetTexLevelParameteriv(target, level, name, &value);
    return value;
}

static void levels_come_in_any_order(void **state)
{
    static const uint32_t colors[] = {RED, GREEN, BLUE, WHITE};
    bind_new_texture(GL_TEXTURE_2D);
    for (int level = 3; level >= 0; level--) {
        assert_int_equal(sample_level(0), OPAQUE_BLACK);
        fill_level(level, SIDE >> level, colors[level]);
    }
    const gl_texture *texture = gl_texture_bound(((fixture *)*state)->ctx, 0, TEXTURE_2D);
    const pipe_resource *base_resource = gl_texture_image(texture, 0, 0)->resource;
    for (unsigned level = 0; level < 4; level++) {
        assert_int_equal(sample_level((float)level), colors[level]);
        assert_ptr_equal(gl_texture_image(texture, 0, level)->resource, base_resource);
    }
}

static void completeness_follows_parameters_and_samplers(UNUSED void **state)
{
    bind_new_texture(GL_TEXTURE_2D);
    fill_level(0, SIDE, GREEN);
    assert_int_equal(sample_level(0), OPAQUE_BLACK);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    assert_int_equal(sample_level(0), GREEN);

    GLuint sampler;
    glGenSamplers(1, &sampler);
    glBindSampler(0, sampler);
    assert_int_equal(sample_level(0), OPAQUE_BLACK);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    assert_int_equal(sample_level(0), GREEN);
}

static void earlier_draws_keep_the_old_texels(UNUSED void **state)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glEnable(GL_TEXTURE_2D);
    fill_level(0, SIDE, RED);
    glRectf(-1, -1, 0, 1);
    fill_level(0, SIDE, GREEN);
    glRectf(0, -1, 1, 1);
    assert_int_equal(fixture_pixel(0, 0), RED);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, 0), GREEN);
}

static void legacy_formats_spread_their_channels(UNUSED void **state)
{
    static const struct {
        GLenum format;
        uint32_t sampled;
    } cases[] = {{GL_ALPHA, 0x00000040},
                 {GL_LUMINANCE, 0x101010FF},
                 {GL_LUMINANCE_ALPHA, 0x10101040},
                 {GL_INTENSITY, 0x10101010},
                 {GL_RGB, 0x102030FF}};
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)cases[i].format, 1, 1, 0, GL_BGRA, GL_UNSIGNED_BYTE, "\x30\x20\x10\x40");
        assert_int_equal(sample_level(0), cases[i].sampled);
    }
}

static void mipmaps_are_box_filtered(UNUSED void **state)
{
    static const GLenum formats[] = {GL_RGBA8, GL_R8, GL_RGBA16F};
    uint8_t ramp[2][16];
    for (unsigned i = 0; i < sizeof(ramp); i++)
        ramp[i / 16][i % 16] = i * 8;
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        uint8_t halved[8];
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)formats[i], 16, 2, 0, GL_RED, GL_UNSIGNED_BYTE, ramp);
        glGenerateMipmap(GL_TEXTURE_2D);
        glGetTexImage(GL_TEXTURE_2D, 1, GL_RED, GL_UNSIGNED_BYTE, halved);
        for (unsigned x = 0; x < sizeof(halved); x++)
            assert_int_equal(halved[x], 68 + 16 * x);
        assert_int_equal(level_parameter(GL_TEXTURE_2D, 4, GL_TEXTURE_WIDTH), 1);
    }
}

static void mipmaps_of_a_view_have_its_format_and_layers(UNUSED void **state)
{
    /* Half of white is 188 in sRGB. The array's view has only the second of the layers. */
    static const struct {
        GLenum target;
        GLuint first_layer;
        GLsizei halved_depth;
        uint8_t reds[2];
    } cases[] = {{GL_TEXTURE_3D, 0, 1, {188}}, {GL_TEXTURE_2D_ARRAY, 1, 2, {7, 188}}};
    static const uint32_t stripes[] = {0, UINT32_MAX, 0, UINT32_MAX, 0, UINT32_MAX, 0, UINT32_MAX};
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        GLuint original = bind_new_texture(cases[i].target);
        glTextureStorage3D(original, 2, GL_RGBA8, 2, 2, 2);
        glTextureSubImage3D(original, 0, 0, 0, 0, 2, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, stripes);
        glClearTexImage(original, 1, GL_RED, GL_UNSIGNED_BYTE, &(uint8_t){7});
        GLuint view;
        glGenTextures(1, &view);
        glTextureView(view, cases[i].target, original, GL_SRGB8_ALPHA8, 0, 2, cases[i].first_layer, 1);
        glGenerateTextureMipmap(view);

        uint8_t texels[2][4];
        glGetTextureImage(original, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof(texels), texels);
        for (GLsizei layer = 0; layer < cases[i].halved_depth; layer++)
            assert_in_range(texels[layer][0], cases[i].reds[layer] - 1, cases[i].reds[layer] + 1);
    }
}

static void compressed_blocks_read_back_as_given(UNUSED void **state)
{
    static const uint8_t green_block[8] = {0xe0, 0x07, 0x12, 0x03};
    uint8_t blocks[8];
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 3, 3, 0, 8, green_block);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, blocks);
    assert_memory_equal(blocks, green_block, sizeof(blocks));
    assert_int_equal(sample_level(0), GREEN);
    assert_gl_error(GL_INVALID_VALUE,
                    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 5, 3, 0, 8, blocks));
}

static void a_border_is_reported_and_skipped(UNUSED void **state)
{
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 3, 3, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, "\0\0\0\0\xff\0\0\0\0");
    assert_int_equal(level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), 3);
    assert_int_equal(sample_level(0), WHITE);
}

static void proxies_say_what_fits(UNUSED void **state)
{
    GLint limit = fixture_integer(GL_MAX_TEXTURE_SIZE);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, limit, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_int_equal(level_parameter(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), limit);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, limit + 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_int_equal(level_parameter(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), 0);
}

static void bad_calls_leave_the_image(UNUSED void **state)
{
    GLuint texture = bind_new_texture(GL_TEXTURE_2D);
    fill_level(0, 1, GREEN);
    assert_gl_error(GL_INVALID_VALUE, fill_level(-1, 1, RED));
    assert_gl_error(GL_INVALID_VALUE, fill_level(0, -1, RED));
    assert_gl_error(GL_INVALID_VALUE, fill_level(0, INT32_MAX, RED));
    assert_gl_error(GL_INVALID_VALUE, glTexSubImage2D(GL_TEXTURE_2D, 0, INT32_MAX, 0, 1, 1, GL_RGBA, GL_FLOAT, NULL));
    assert_gl_error(GL_INVALID_OPERATION, glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, NULL));
    assert_gl_error(GL_INVALID_OPERATION, glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8UI, 1, 1, 0, GL_RGBA, GL_BYTE, NULL));
    assert_gl_error(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR));
    assert_gl_error(GL_INVALID_OPERATION, glBindTexture(GL_TEXTURE_CUBE_MAP, texture));
    assert_int_equal(sample_level(0), GREEN);
}

static void immutable_storage_stays(UNUSED void **state)
{
    bind_new_texture(GL_TEXTURE_2D);
    assert_gl_error(GL_INVALID_ENUM, glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA, 4, 4));
    assert_gl_error(GL_INVALID_OPERATION, glTexStorage2D(GL_TEXTURE_2D, 4, GL_RGBA8, 4, 4));
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 4, 4);
    assert_gl_error(GL_INVALID_OPERATION, fill_level(0, 4, RED));
    assert_int_equal(sample_level(1), BLACK);
}

static void views_copies_and_clears_share_bits(UNUSED void **state)
{
    GLuint textures[2];
    GLuint view;
    uint32_t texel;
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 2, textures);
    glTextureStorage3D(textures[0], 2, GL_R32UI, 2, 2, 3);
    glTextureStorage3D(textures[1], 1, GL_RGBA8, 1, 1, 1);
    glClearTexImage(textures[1], 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &(uint32_t){GREEN});
    glCopyImageSubData(textures[1], GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, textures[0], GL_TEXTURE_2D_ARRAY, 1, 0, 0, 2, 1, 1,
                       1);
    glGetTextureSubImage(textures[0], 1, 0, 0, 2, 1, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof(texel), &texel);
    assert_int_equal(texel, __builtin_bswap32(GREEN));

    glGenTextures(1, &view);
    assert_gl_error(GL_INVALID_OPERATION, glTextureView(view, GL_TEXTURE_2D, textures[0], GL_RGB8, 1, 1, 2, 1));
    glTextureView(view, GL_TEXTURE_2D, textures[0], GL_RGBA8, 1, 1, 2, 1);
    glDeleteTextures(2, textures);
    glBindTexture(GL_TEXTURE_2D, view);
    assert_int_equal(sample_level(0), GREEN);
}

static void es_allows_only_its_combinations(UNUSED void **state)
{
    assert_gl_error(GL_INVALID_OPERATION,
                    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL));
    assert_gl_error(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, &(uint16_t){0x07e0});
    assert_int_equal(sample_level(0), GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(levels_come_in_any_order, es2),
        gl_test(completeness_follows_parameters_and_samplers, compatibility),
        gl_test(earlier_draws_keep_the_old_texels, compatibility),
        gl_test(legacy_formats_spread_their_channels, compatibility),
        gl_test(mipmaps_are_box_filtered, core),
        gl_test(mipmaps_of_a_view_have_its_format_and_layers, core),
        gl_test(compressed_blocks_read_back_as_given, compatibility),
        gl_test(a_border_is_reported_and_skipped, compatibility),
        gl_test(proxies_say_what_fits, core),
        gl_test(bad_calls_leave_the_image, compatibility),
        gl_test(immutable_storage_stays, es2),
        gl_test(views_copies_and_clears_share_bits, compatibility),
        gl_test(es_allows_only_its_combinations, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
