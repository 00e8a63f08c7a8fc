#include "rig.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "drivers/cpu/cpu_screen.h"
#include "drivers/vulkan/vulkan_screen.h"

/* Files in memory, which the layers open by name. */
static int messages;
static int layer_settings;

/* The validation layer leaks cycles of C++ objects. Eka has no C++, so this hides none of its own leaks. */
__attribute__((visibility("default"))) const char *leak_suppressions(void) __asm__("__lsan_default_suppressions");

const char *leak_suppressions(void)
{
    return "leak:operator new";
}

static void enable_validation(void)
{
    char path[64];
    messages = memfd_create("messages", 0);
    layer_settings = memfd_create("settings", 0);
    dprintf(layer_settings, "khronos_validation.log_filename = /proc/self/fd/%d\n", messages);
    snprintf(path, sizeof(path), "/proc/self/fd/%d", layer_settings);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", true);
    setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", true);
    setenv("VK_LAYER_SETTINGS_PATH", path, true);
    setenv("EKA_GPU", "llvmpipe", false);
}

int rig_open(void **state)
{
    /* What lavapipe keeps in its globals would look leaked once it was unloaded. */
    dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_NODELETE);
    enable_validation();
    pipe_screen *vulkan = vulkan_screen_create();
    pipe_screen *cpu = cpu_screen_create();
    assert_true(vulkan && cpu);

    rig *opened = *state = malloc(sizeof(rig));
    assert_non_null(opened);
    *opened = (rig){vulkan_screen_of(vulkan), vulkan->create_context(vulkan), cpu->create_context(cpu)};
    assert_true(opened->vulkan && opened->cpu);
    return 0;
}

int rig_open_discrete(void **state)
{
    rig_open(state);
    vulkan_screen *screen = ((rig *)*state)->screen;
    screen->properties.core.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    screen->features.stencil_export = false;
    return 0;
}

static void close_context(pipe_context *pipe)
{
    pipe_screen *screen = pipe->screen;
    pipe->destroy(pipe);
    screen->destroy(screen);
}

int rig_close(void **state)
{
    rig *opened = *state;
    close_context(opened->vulkan);
    close_context(opened->cpu);
    free(opened);

    char text[2048] = {0};
    ssize_t length = pread(messages, text, sizeof(text) - 1, 0);
    close(messages);
    close(layer_settings);
    fputs(text, stderr);
    return length != 0;
}
