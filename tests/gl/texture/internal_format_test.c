#include "tests/gl/fixture.h"

static GLint64 property(GLenum target, GLenum format, GLenum name)
{
    GLint64 value = -1;
    glGetInternalformati64v(target, format, name, 1, &value);
    return value;
}

static void properties_depend_on_the_target(UNUSED void **state)
{
    assert_int_equal(property(GL_TEXTURE_2D, GL_DEPTH_COMPONENT16, GL_INTERNALFORMAT_DEPTH_SIZE), 16);
    assert_int_equal(property(GL_TEXTURE_3D, GL_DEPTH_COMPONENT16, GL_INTERNALFORMAT_DEPTH_SIZE), 0);
    assert_int_equal(property(GL_TEXTURE_3D, GL_COMPRESSED_RGBA_ASTC_10x6_KHR, GL_TEXTURE_COMPRESSED_BLOCK_WIDTH), 10);
    assert_int_equal(property(GL_TEXTURE_2D, GL_RG16I, GL_FILTER), GL_NONE);
    assert_int_equal(property(GL_TEXTURE_2D, GL_RG16I, GL_IMAGE_PIXEL_FORMAT), GL_RG_INTEGER);
    assert_int_equal(property(GL_TEXTURE_2D, GL_RG16I, GL_VIEW_COMPATIBILITY_CLASS), GL_VIEW_CLASS_32_BITS);
    assert_int_equal(property(GL_TEXTURE_2D, GL_RGBA8, GL_SAMPLES), -1);
    assert_int_equal(property(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES), fixture_integer(GL_MAX_SAMPLES));
    assert_int_equal(property(GL_TEXTURE_2D, GL_FLOAT, GL_INTERNALFORMAT_SUPPORTED), GL_FALSE);
    assert_gl_error(GL_INVALID_ENUM, property(GL_TEXTURE_2D, GL_RGBA8, GL_FLOAT));
}

static void storage_modes_skip_whole_blocks(UNUSED void **state)
{
    uint8_t blocks[2][3][8];
    for (size_t i = 0; i < sizeof(blocks); i++)
        ((uint8_t *)blocks)[i] = i;
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, 4);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 12);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 8);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 4, 8, 0, 16, blocks);
    uint8_t kept[2][8];
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, kept);
    assert_memory_equal(kept[0], blocks[0][2], 8);
    assert_memory_equal(kept[1], blocks[1][2], 8);

    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    assert_gl_error(GL_INVALID_OPERATION,
                    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 4, 8, 0, 16, blocks));
}

static void float_depth_is_clamped_on_upload(UNUSED void **state)
{
    float depths[3] = {-1, 0.25f, 3};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 3, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    assert_memory_equal(depths, ((float[]){0, 0.25f, 1}), sizeof(depths));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(properties_depend_on_the_target, core),
        gl_test(storage_modes_skip_whole_blocks, core),
        gl_test(float_depth_is_clamped_on_upload, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
