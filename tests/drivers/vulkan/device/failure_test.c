/* What a GL program sees when the device runs out of memory or is lost, and when it forks. */
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gl/embed.h"
#include "gl/entry_names.h"
#include "rig.h"

enum {
    SIZE = 8,
    MAPPED_SIZE = 1 << 18
};

#define GREEN 0xff00ff00u

static vulkan_functions real;
/* How many calls succeed before one fails; negative for all. */
static long calls_left = -1;
static VkResult failure;

static bool fails_now(void)
{
    return calls_left >= 0 && calls_left-- == 0;
}

/* Most functions that make an object have one form. */
#define MAKERS(X)                                                                                                      \
    X(AllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory)                                                            \
    X(CreateBuffer, VkBufferCreateInfo, VkBuffer)                                                                      \
    X(CreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool)                                                       \
    X(CreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool)                                              \
    X(CreateImage, VkImageCreateInfo, VkImage)                                                                         \
    X(CreateImageView, VkImageViewCreateInfo, VkImageView)                                                             \
    X(CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout)                                              \
    X(CreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool)                                                             \
    X(CreateSampler, VkSamplerCreateInfo, VkSampler)                                                                   \
    X(CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule)

#define DEFINE_MOCK(name, info_type, type)                                                                             \
    static VkResult mock_##name(VkDevice device, const info_type *info, const VkAllocationCallbacks *allocator,        \
                                type made[])                                                                           \
    {                                                                                                                  \
        return fails_now() ? failure : real.name(device, info, allocator, made);                                       \
    }
MAKERS(DEFINE_MOCK)

static VkResult mock_submission(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions, VkFence fence)
{
    return fails_now() ? failure : real.QueueSubmit(queue, count, submissions, fence);
}

static VkResult mock_beginning(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    return fails_now() ? failure : real.BeginCommandBuffer(commands, info);
}

static void install_mocks(vulkan_screen *screen, VkResult result)
{
    real = screen->vk;
    failure = result;
#define INSTALL(name, info_type, type) screen->vk.name = mock_##name;
    MAKERS(INSTALL)
    screen->vk.BeginCommandBuffer = mock_beginning;
    screen->vk.QueueSubmit = mock_submission;
}

static gl_context *open_context(rig *r, bool lose_on_reset)
{
    const gl_context_config config = {.api = GL_API_COMPATIBILITY, .lose_on_reset = lose_on_reset};
    gl_context *ctx = gl_context_create(&r->screen->base, &config, NULL);
    assert_non_null(ctx);
    assert_true(gl_make_current(ctx, NULL, NULL));
    assert_memory_equal(glGetString(GL_RENDERER), "Eka Vulkan", 10);
    return ctx;
}

static void close_context(gl_context *ctx)
{
    gl_make_current(NULL, NULL, NULL);
    gl_context_destroy(ctx);
}

/* It asserts nothing, since any step may fail. Returns the pixel that it drew. */
static uint32_t draw_frame(void)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    const GLuint name = 1;
    glBindRenderbufferEXT(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glBindFramebufferEXT(GL_FRAMEBUFFER, name);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glViewport(0, 0, SIZE, SIZE);

    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, &(uint32_t){GREEN});
    glEnable(GL_TEXTURE_2D);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, sizeof(corners), corners, GL_STATIC_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);

    GLuint samples;
    uint32_t pixel = 0;
    glBeginQuery(GL_SAMPLES_PASSED, name);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(name, GL_QUERY_RESULT, &samples);
    glReadPixels(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, &pixel);

    glDeleteBuffers(1, &name);
    glDeleteTextures(1, &name);
    glDeleteFramebuffers(1, &name);
    glDeleteRenderbuffers(1, &name);
    return pixel;
}

static GLenum take_errors(void)
{
    GLenum first = glGetError();
    while (glGetError() != GL_NO_ERROR)
        continue;
    return first;
}

static void each_call_may_find_no_memory(void **state)
{
    rig *r = *state;
    install_mocks(r->screen, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    long number = 0;
    for (bool has_failed = true; has_failed; number++) {
        gl_context *ctx = open_context(r, false);
        calls_left = number;
        uint32_t pixel = draw_frame();
        has_failed = calls_left < 0;
        calls_left = -1;

        GLenum error = take_errors();
        if (error == GL_NO_ERROR ? pixel != GREEN : error != GL_OUT_OF_MEMORY)
            fail_msg("after call %ld failed, the pixel is %#x and the error %#x", number, pixel, error);
        if (error != GL_NO_ERROR && draw_frame() != GREEN)
            fail_msg("the context draws wrongly after call %ld failed", number);
        close_context(ctx);
    }
    assert_true(number > 10);
}

static void a_lost_device_resets_every_context(void **state)
{
    rig *r = *state;
    gl_context *ctx = open_context(r, true);
    gl_context *careless = open_context(r, false);
    assert_int_equal(draw_frame(), GREEN);
    install_mocks(r->screen, VK_ERROR_DEVICE_LOST);
    calls_left = 0;
    draw_frame();
    draw_frame();
    glFinish();

    assert_true(gl_make_current(ctx, NULL, NULL));
    assert_int_not_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);
    glFinish();
    assert_int_equal(glGetError(), GL_CONTEXT_LOST);
    assert_null(gl_context_create(&r->screen->base, &(gl_context_config){.api = GL_API_CORE}, NULL));
    close_context(ctx);
    close_context(careless);
}

static void a_forked_child_gets_errors_and_its_parent_draws_on(void **state)
{
    rig *r = *state;
    gl_context *ctx = open_context(r, false);
    assert_int_equal(draw_frame(), GREEN);

    /* A GPU's driver may keep its mappings from children. */
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
    glBindBuffer(GL_COPY_READ_BUFFER, 2);
    glBufferStorage(GL_COPY_READ_BUFFER, MAPPED_SIZE, NULL, access);
    char *middle = (char *)glMapBufferRange(GL_COPY_READ_BUFFER, 0, MAPPED_SIZE, access) + MAPPED_SIZE / 2;
    char *page = middle - (uintptr_t)middle % getpagesize();
    assert_int_equal(madvise(page, 1, MADV_DONTFORK), 0);

    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        *middle = 1;
        bool is_refused = draw_frame() != GREEN && glGetError() == GL_OUT_OF_MEMORY &&
                          !gl_context_create(&r->screen->base, &(gl_context_config){.api = GL_API_CORE}, NULL);
        glFinish();
        close_context(ctx);
        _exit(!is_refused);
    }
    int status = -1;
    waitpid(child, &status, 0);
    madvise(page, 1, MADV_DOFORK);
    assert_int_equal(status, 0);
    assert_int_equal(draw_frame(), GREEN);
    close_context(ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_call_may_find_no_memory, rig_open_discrete, rig_close),
        cmocka_unit_test_setup_teardown(a_lost_device_resets_every_context, rig_open, rig_close),
        cmocka_unit_test_setup_teardown(a_forked_child_gets_errors_and_its_parent_draws_on, rig_open, rig_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
