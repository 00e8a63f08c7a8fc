/* The context that the fuzzers draw in. Its buffers and textures are tiny, so that most indices are beyond them. */
#include <stdlib.h>

#include "drivers/cpu/cpu_screen.h"
#include "gl/state_tracker/state_tracker.h"
#include "tests/fuzz/fuzz.h"

#define SIDE 4
#define CUBE_FACES 6
#define SAMPLES 4
#define BINDING_COUNT 4
#define VERTEX_COUNT 6
#define SHADER_NANOSECONDS 20000000

/* By dimension, then by whether it is an array. */
static const GLenum targets[SAMPLER_DIM_COUNT][2] = {
    [SAMPLER_DIM_1D] = {GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY},
    [SAMPLER_DIM_2D] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY},
    [SAMPLER_DIM_3D] = {GL_TEXTURE_3D},
    [SAMPLER_DIM_CUBE] = {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY},
    [SAMPLER_DIM_RECT] = {GL_TEXTURE_RECTANGLE},
    [SAMPLER_DIM_BUFFER] = {GL_TEXTURE_BUFFER},
    [SAMPLER_DIM_MULTISAMPLE] = {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE_ARRAY},
};

static pipe_screen *screen;
static gl_drawable *drawable;
static gl_context *ctx;

GLint fuzz_unit_for(sampler_shape shape)
{
    return 2 * shape.dim + shape.is_array;
}

static GLuint make_buffer(void)
{
    static const float corners[4 * VERTEX_COUNT * 4] = {-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1, 1, 1, 9, 1};
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, sizeof(corners), corners, GL_DYNAMIC_COPY);
    return buffer;
}

static GLuint make_texture(GLenum target)
{
    GLuint texture;
    glCreateTextures(target, 1, &texture);
    if (target == GL_TEXTURE_BUFFER)
        glTextureBuffer(texture, GL_RGBA8, make_buffer());
    else if (target == GL_TEXTURE_1D)
        glTextureStorage1D(texture, 2, GL_RGBA8, SIDE);
    else if (target == GL_TEXTURE_2D_MULTISAMPLE)
        glTextureStorage2DMultisample(texture, SAMPLES, GL_RGBA8, SIDE, SIDE, GL_TRUE);
    else if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        glTextureStorage3DMultisample(texture, SAMPLES, GL_RGBA8, SIDE, SIDE, 2, GL_TRUE);
    else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_CUBE_MAP_ARRAY)
        glTextureStorage3D(texture, 2, GL_RGBA8, SIDE, SIDE, CUBE_FACES);
    else
        glTextureStorage2D(texture, target == GL_TEXTURE_RECTANGLE ? 1 : 2, GL_RGBA8, SIDE, SIDE);
    return texture;
}

static void bind_resources(void)
{
    static const GLenum buffer_targets[] = {GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER,
                                            GL_TRANSFORM_FEEDBACK_BUFFER};
    for (size_t i = 0; i < ARRAY_SIZE(buffer_targets) * BINDING_COUNT; i++)
        glBindBufferBase(buffer_targets[i / BINDING_COUNT], i % BINDING_COUNT, make_buffer());
    for (GLuint unit = 0; unit < 2 * SAMPLER_DIM_COUNT; unit++) {
        if (!targets[unit / 2][unit % 2])
            continue;
        GLuint texture = make_texture(targets[unit / 2][unit % 2]);
        glBindTextureUnit(unit, texture);
        glBindImageTexture(unit, texture, 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
    }
    glBindBuffer(GL_ARRAY_BUFFER, make_buffer());
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void make_screen(void)
{
    setenv("EKA_THREADS", "1", false);
    setenv("EKA_CACHE", "0", true);
    screen = cpu_screen_create();
    FUZZ_CHECK(screen);
    const gl_visual visual = {.color = FORMAT_R8G8B8A8_UNORM, .depth_stencil = FORMAT_Z24_UNORM_S8_UINT, .samples = 1};
    drawable = gl_drawable_create(screen, &visual, SIDE, SIDE, &(gl_drawable_hooks){0}, NULL);
    FUZZ_CHECK(drawable);
}

gl_context *fuzz_context(void)
{
    if (ctx)
        return ctx;
    if (!screen)
        make_screen();
    ctx = gl_context_create(screen, &(gl_context_config){.api = GL_API_COMPATIBILITY}, NULL);
    FUZZ_CHECK(ctx && gl_make_current(ctx, drawable, drawable) && st_limit_time(ctx, SHADER_NANOSECONDS));
    bind_resources();
    FUZZ_CHECK(glGetError() == GL_NO_ERROR);
    return ctx;
}

void fuzz_draw(GLenum mode)
{
    glDrawArrays(mode, 0, VERTEX_COUNT);
}

void fuzz_finish(void)
{
    glFinish();
    if (!st_was_reset(ctx))
        return;
    gl_make_current(NULL, NULL, NULL);
    gl_context_destroy(ctx);
    ctx = NULL;
}
