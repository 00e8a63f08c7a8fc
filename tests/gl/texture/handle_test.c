#include "tests/gl/fixture.h"

#define HEADER "#version 430 compatibility\n#extension GL_ARB_bindless_texture : require\n"
#define TEXTURE_COUNT FIXTURE_SIZE

static GLuint create_texel(GLenum target, GLenum format, uint32_t color)
{
    GLuint texture;
    glCreateTextures(target, 1, &texture);
    glTextureStorage2D(texture, 1, format, 1, 1);
    glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &color);
    return texture;
}

static GLuint64 resident_handle(GLuint texture)
{
    GLuint64 handle = glGetTextureHandleARB(texture);
    glMakeTextureHandleResidentARB(handle);
    return handle;
}

static GLuint use_fragment_shader(const char *source)
{
    return fixture_program("#version 430 compatibility\nin vec4 position; void main() { gl_Position = position; }",
                           source);
}

/* Column x samples handle x. */
static void draw_columns(const GLuint64 handles[TEXTURE_COUNT])
{
    GLuint buffer = fixture_buffer(GL_SHADER_STORAGE_BUFFER, TEXTURE_COUNT * sizeof(*handles), handles);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    use_fragment_shader(HEADER
                        "layout(std430) readonly buffer all { uvec2 handles[]; };"
                        "void main() { gl_FragColor = texture(sampler2D(handles[int(gl_FragCoord.x)]), vec2(0.5)); }");
    fixture_draw_rect(-1, -1, 1, 1, 0);
}

static void each_pixel_samples_its_own_handle(UNUSED void **state)
{
    static const GLenum formats[] = {GL_RGBA8, GL_RGBA16, GL_RGBA32F};
    GLuint64 handles[TEXTURE_COUNT];
    for (unsigned i = 0; i < TEXTURE_COUNT; i++)
        handles[i] = resident_handle(create_texel(GL_TEXTURE_2D, formats[i % ARRAY_SIZE(formats)], 0x01020304 * i));
    draw_columns(handles);
    for (int x = 0; x < TEXTURE_COUNT; x++)
        assert_int_equal(fixture_pixel(x, 5), 0x01020304 * x);
}

static void bad_handles_read_as_black(UNUSED void **state)
{
    GLuint deleted = create_texel(GL_TEXTURE_2D, GL_RGBA8, RED);
    GLuint64 handles[TEXTURE_COUNT] = {
        0,
        UINT64_MAX,
        glGetTextureHandleARB(create_texel(GL_TEXTURE_2D, GL_RGBA8, RED)),
        resident_handle(create_texel(GL_TEXTURE_CUBE_MAP, GL_RGBA8, RED)),
        resident_handle(deleted),
    };
    glDeleteTextures(1, &deleted);
    draw_columns(handles);
    for (int x = 0; x < 5; x++)
        assert_int_equal(fixture_pixel(x, 0), 0x000000ff);
    assert_gl_error(GL_INVALID_OPERATION, glMakeTextureHandleResidentARB(handles[4]));
}

static void a_uniform_holds_a_unit_or_a_handle(UNUSED void **state)
{
    GLuint program = use_fragment_shader(HEADER "layout(bindless_sampler, binding = 2) uniform sampler2D image;"
                                                "void main() { gl_FragColor = texture(image, vec2(0)); }");
    glBindTextureUnit(2, create_texel(GL_TEXTURE_2D, GL_RGBA8, GREEN));
    fixture_draw_rect(-1, -1, 0, 1, 0);
    GLuint texture = create_texel(GL_TEXTURE_2D, GL_RGBA8, BLUE);
    glUniformHandleui64ARB(glGetUniformLocation(program, "image"), resident_handle(texture));
    fixture_draw_rect(0, -1, 1, 0, 0);
    /* Its texels may change, and its parameters may not. */
    glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &(uint32_t){RED});
    assert_gl_error(GL_INVALID_OPERATION, glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST));
    fixture_draw_rect(0, 0, 1, 1, 0);
    assert_int_equal(fixture_pixel(0, 0), GREEN);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, 0), BLUE);
    assert_int_equal(fixture_pixel(FIXTURE_SIZE - 1, FIXTURE_SIZE - 1), RED);
}

static void each_fragment_adds_once_through_a_handle(UNUSED void **state)
{
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_R32UI, 1, 1);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    GLuint64 handle = glGetImageHandleARB(texture, 0, GL_FALSE, 0, GL_R32UI);
    glMakeImageHandleResidentARB(handle, GL_READ_WRITE);
    GLuint program = use_fragment_shader(HEADER "layout(bindless_image, r32ui) uniform uimage2D image;"
                                                "void main() { imageAtomicAdd(image, ivec2(0), 1u); }");
    glUniformHandleui64ARB(glGetUniformLocation(program, "image"), handle);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    uint32_t count;
    glGetTextureImage(texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof(count), &count);
    assert_int_equal(count, FIXTURE_SIZE * FIXTURE_SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(each_pixel_samples_its_own_handle, compatibility),
        gl_test(bad_handles_read_as_black, compatibility),
        gl_test(a_uniform_holds_a_unit_or_a_handle, compatibility),
        gl_test(each_fragment_adds_once_through_a_handle, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
