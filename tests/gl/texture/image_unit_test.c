#include "tests/gl/fixture.h"

#define SIDE 4
#define LAYERS 3
#define TEXELS (SIDE * SIDE * LAYERS)

static void run_compute(const char *source)
{
    GLuint program = glCreateProgram();
    fixture_attach(program, GL_COMPUTE_SHADER, source);
    fixture_link(program);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static GLuint create_layers(GLenum target, GLenum format)
{
    GLuint texture;
    glCreateTextures(target, 1, &texture);
    glTextureStorage3D(texture, 1, format, SIDE, SIDE, LAYERS);
    return texture;
}

static void read_words(GLuint texture, uint32_t words[TEXELS])
{
    glGetTextureImage(texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, TEXELS * sizeof(*words), words);
}

static void stores_outside_the_image_are_dropped(UNUSED void **state)
{
    GLuint texture = create_layers(GL_TEXTURE_2D_ARRAY, GL_R32UI);
    glBindImageTexture(0, texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_R32UI);
    run_compute("#version 430\n"
                "layout(local_size_x = 8, local_size_y = 8, local_size_z = 8) in;"
                "writeonly uniform uimage2DArray image;"
                "void main() { ivec3 at = ivec3(gl_LocalInvocationID) - 2;"
                "imageStore(image, at, uvec4(100 + at.x + 4 * at.y + 16 * at.z)); }");
    uint32_t words[TEXELS];
    read_words(texture, words);
    for (unsigned i = 0; i < TEXELS; i++)
        assert_int_equal(words[i], 100 + i);
}

static void a_slice_is_seen_in_the_format_of_the_unit(UNUSED void **state)
{
    GLuint texture = create_layers(GL_TEXTURE_3D, GL_R32UI);
    glBindImageTexture(0, texture, 0, GL_FALSE, 1, GL_READ_WRITE, GL_RGBA8);
    run_compute("#version 430\nlayout(local_size_x = 1) in; layout(rgba8) uniform image2D image;"
                "void main() { imageStore(image, imageSize(image) - 1, vec4(1, 0, 0.2, 2)); }");
    uint32_t words[TEXELS];
    read_words(texture, words);
    for (unsigned i = 0; i < TEXELS; i++)
        assert_int_equal(words[i], i == 2 * SIDE * SIDE - 1 ? 0xff3300ff : 0);
}

static void each_lane_reaches_its_own_image(UNUSED void **state)
{
    GLuint textures[2] = {create_layers(GL_TEXTURE_2D_ARRAY, GL_R32UI), create_layers(GL_TEXTURE_2D_ARRAY, GL_R32UI)};
    glBindImageTextures(0, 3, (GLuint[]){textures[0], 0, textures[1]});
    run_compute(
        "#version 430\nlayout(local_size_x = 30) in; layout(r32ui, binding = 0) uniform uimage2DArray images[3];"
        "void main() { uint i = gl_LocalInvocationIndex % 3u; imageAtomicAdd(images[i], ivec3(0), 1u + i); }");
    for (unsigned i = 0; i < 2; i++) {
        uint32_t words[TEXELS];
        read_words(textures[i], words);
        assert_int_equal(words[0], i ? 30 : 10);
    }
}

static void a_unit_of_another_size_reaches_nothing(UNUSED void **state)
{
    GLuint texture = create_layers(GL_TEXTURE_2D_ARRAY, GL_R32UI);
    glBindImageTexture(0, texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA32UI);
    run_compute("#version 430\nlayout(local_size_x = 1) in; writeonly uniform uimage2DArray image;"
                "void main() { imageStore(image, ivec3(0), uvec4(7)); }");
    uint32_t words[TEXELS];
    read_words(texture, words);
    assert_memory_equal(words, (uint32_t[TEXELS]){0}, sizeof(words));
}

static GLint unit_state(GLenum name, GLuint unit)
{
    GLint value;
    glGetIntegeri_v(name, unit, &value);
    return value;
}

static void deleting_a_texture_resets_its_units(UNUSED void **state)
{
    GLuint texture = create_layers(GL_TEXTURE_2D_ARRAY, GL_RG16F);
    glBindImageTexture(5, texture, 0, GL_FALSE, 2, GL_READ_WRITE, GL_R32F);
    assert_gl_error(GL_INVALID_VALUE, glBindImageTexture(5, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGB8));
    assert_int_equal(unit_state(GL_IMAGE_BINDING_LAYER, 5), 2);
    glDeleteTextures(1, &texture);
    assert_int_equal(unit_state(GL_IMAGE_BINDING_NAME, 5), 0);
    assert_int_equal(unit_state(GL_IMAGE_BINDING_FORMAT, 5), GL_R8);
}

static void es_binds_only_immutable_textures(UNUSED void **state)
{
    glBindTexture(GL_TEXTURE_2D, 1);
    assert_gl_error(GL_INVALID_OPERATION, glBindImageTexture(0, 1, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8));
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    glBindImageTexture(0, 1, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    assert_int_equal(unit_state(GL_IMAGE_BINDING_NAME, 0), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(stores_outside_the_image_are_dropped, core), gl_test(a_slice_is_seen_in_the_format_of_the_unit, core),
        gl_test(each_lane_reaches_its_own_image, core),      gl_test(a_unit_of_another_size_reaches_nothing, core),
        gl_test(deleting_a_texture_resets_its_units, core),  gl_test(es_binds_only_immutable_textures, es2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
