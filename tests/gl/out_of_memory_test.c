/* Fails each allocation in turn through a compile, a link and a draw. The context must be usable after each. */
#include <errno.h>
#include <stdlib.h>

#include "tests/gl/fixture.h"
#include "tests/resource_limits.h"
#include "util/macros.h"

/* How many allocations succeed before one fails; negative for all. */
static long allocations_left = -1;

/* The sanitizers bring their own allocator. */
#if !IS_SANITIZED

/* NOLINTBEGIN(bugprone-reserved-identifier): the C library's own names for its allocator. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

static bool may_allocate(void)
{
    if (allocations_left < 0 || allocations_left-- > 0)
        return true;
    errno = ENOMEM;
    return false;
}

void *malloc(size_t size)
{
    return may_allocate() ? __libc_malloc(size) : NULL;
}

void *calloc(size_t count, size_t size)
{
    return may_allocate() ? __libc_calloc(count, size) : NULL;
}

void *realloc(void *memory, size_t size)
{
    return may_allocate() ? __libc_realloc(memory, size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return may_allocate() ? __libc_memalign(alignment, size) : NULL;
}

#endif

/* It asserts nothing, since any step may fail. Returns the pixel that it drew. */
static uint32_t draw_textured_rect(void)
{
    static const char *const sources[] = {
        "attribute vec4 position; varying vec2 at; void main() { at = position.xy; gl_Position = position; }",
        "uniform sampler2D image; varying vec2 at; void main() { gl_FragColor = texture2D(image, at); }",
    };
    static const uint8_t green[] = {0, 255, 0, 255};
    GLuint program = glCreateProgram();
    for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    glUseProgram(program);

    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, green);
    glClear(GL_COLOR_BUFFER_BIT);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    uint32_t pixel = fixture_pixel(1, 1);

    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteTextures(1, &texture);
    return pixel;
}

/* Returns whether the failure was reached. */
static bool fail_allocation(long number)
{
    void *state;
    fixture_set_up_core(&state);
    allocations_left = number;
    uint32_t pixel = draw_textured_rect();
    bool has_failed = allocations_left < 0;
    allocations_left = -1;

    /* Work is asynchronous, so a failure may be told only with the next. */
    if (draw_textured_rect() != GREEN)
        fail_msg("the context draws wrongly after allocation %ld failed", number);
    GLenum error = glGetError();
    if (error != GL_NO_ERROR && error != GL_OUT_OF_MEMORY)
        fail_msg("the first error after allocation %ld failed is %#x", number, error);
    if (error == GL_NO_ERROR && pixel != GREEN)
        fail_msg("allocation %ld failed without an error, and spoilt the picture", number);
    fixture_tear_down(&state);
    return has_failed;
}

static void each_allocation_may_fail(UNUSED void **state)
{
    if (IS_SANITIZED)
        skip();
    long count = 0;
    while (fail_allocation(count))
        count++;
    assert_true(count > 20);
}

/* Each is within GL's limits, and beyond the 4 GB that the test has. */
static void vast_objects_are_refused(UNUSED void **state)
{
    if (IS_SANITIZED)
        skip();
    enum {
        SIDE = 16384
    };
    GLuint name;
    glCreateBuffers(1, &name);
    assert_gl_error(GL_OUT_OF_MEMORY, glNamedBufferData(name, (GLsizeiptr)1 << 40, NULL, GL_STATIC_DRAW));
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &name);
    assert_gl_error(GL_OUT_OF_MEMORY, glTextureStorage3D(name, 1, GL_RGBA32F, SIDE, SIDE, 2048));
    glCreateRenderbuffers(1, &name);
    assert_gl_error(GL_OUT_OF_MEMORY, glNamedRenderbufferStorageMultisample(name, 4, GL_RGBA32F, SIDE, SIDE));
    assert_int_equal(draw_textured_rect(), GREEN);
}

int main(void)
{
    setenv("EKA_THREADS", "1", true);
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_fail),
                                       gl_test(vast_objects_are_refused, core)};
    return !limit_resources() || cmocka_run_group_tests(tests, NULL, NULL);
}
