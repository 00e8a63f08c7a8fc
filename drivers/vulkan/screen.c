#include "drivers/vulkan/screen.h"

#include <stdio.h>
#include <stdlib.h>

#include "drivers/vulkan/caps.h"
#include "drivers/vulkan/device_choice.h"
#include "drivers/vulkan/hidden.h"
#include "drivers/vulkan/instance.h"
#include "drivers/vulkan/process.h"
#include "drivers/vulkan/subgroups.h"
#include "drivers/vulkan/view.h"
#include "pipe/samples.h"
#include "util/log.h"
#include "util/settings.h"

static bool wait_fence(pipe_screen *screen, pipe_fence *fence, uint64_t timeout_nanoseconds)
{
    return vulkan_queue_wait(vulkan_screen_of(screen), fence->serial, timeout_nanoseconds);
}

static void destroy_fence(UNUSED pipe_screen *screen, pipe_fence *fence)
{
    free(fence);
}

/* Takes a screen at any step of its making. */
static void destroy_screen(pipe_screen *base)
{
    vulkan_screen *screen = vulkan_screen_of(base);
    if (screen->device) {
        screen->vk.DeviceWaitIdle(screen->device);
        vulkan_unwatch_screen(screen);
        if (screen->queue.timeline)
            vulkan_finish_drawing(screen);
        vulkan_queue_finish(screen);
        vulkan_allocator_finish(screen);
        screen->vk.DestroyDevice(screen->device, NULL);
    }
    if (screen->instance)
        screen->vk.DestroyInstance(screen->instance, NULL);
    free(screen);
}

static bool create_device(vulkan_screen *screen)
{
    vulkan_functions *vk = &screen->vk;
    vulkan_extension_list extensions;
    if (!vulkan_query_device(vk, screen->physical_device, &screen->features, &screen->properties, &extensions) ||
        !vulkan_find_queue_family(vk, screen->physical_device, &screen->queue.family, &screen->queue.timestamp_bits))
        return false;

    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = screen->queue.family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &screen->features.v11,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extensions.count,
        .ppEnabledExtensionNames = extensions.names,
        .pEnabledFeatures = &screen->features.core,
    };
    VkDevice device;
    if (vk->CreateDevice(screen->physical_device, &info, NULL, &device) != VK_SUCCESS)
        return false;

    screen->device = device;
#define FIND(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(device, "vk" #name);
    VULKAN_DEVICE_FUNCTIONS(FIND)
#undef FIND
    return true;
}

static bool choose_device(vulkan_screen *screen, const char *wish)
{
    VkInstance instance;
    const char *fault = vulkan_create_instance(&screen->vk, &instance);
    if (fault) {
        log_message("%s", fault);
        return false;
    }
    screen->instance = instance;

    vulkan_device_list list;
    vulkan_find_devices(&screen->vk, instance, &list);
    int index = vulkan_choose_device(list.infos, list.count, wish);
    if (index < 0)
        return false;
    screen->physical_device = list.handles[index];
    snprintf(screen->name, sizeof(screen->name), "Vulkan (%s)", list.infos[index].name);
    return true;
}

static bool can_hide(const char *name)
{
    return vulkan_can_hide_feature(name) || vulkan_can_hide_format(name) || strcmp(name, VULKAN_WIDE_SUBGROUPS) == 0;
}

static bool start_device(vulkan_screen *screen)
{
    vulkan_check_hidden_names(can_hide);
    if (!create_device(screen) || !vulkan_queue_init(screen))
        return false;
    vulkan_watch_screen(screen);
    vulkan_init_formats(screen);
    vulkan_init_caps(screen);
    return vulkan_init_drawing(screen);
}

static pipe_screen *create_screen(const char *wish)
{
    vulkan_screen *screen = calloc(1, sizeof(*screen));
    if (!screen)
        return NULL;

    screen->base = (pipe_screen){
        .name = screen->name,
        .thread_count = 1,
        .destroy = destroy_screen,
        .supports_format = vulkan_supports_format,
        .get_sample_position = pipe_get_standard_sample_position,
        .create_resource = vulkan_resource_create,
        .destroy_resource = vulkan_resource_destroy,
        .create_view = vulkan_view_create,
        .wait_fence = wait_fence,
        .destroy_fence = destroy_fence,
    };
    screen->rename_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    vulkan_allocator_init(&screen->allocator);
    if (choose_device(screen, wish) && start_device(screen))
        return &screen->base;

    if (screen->physical_device)
        log_message("%s could not be opened", screen->name);
    destroy_screen(&screen->base);
    return NULL;
}

pipe_screen *vulkan_screen_create(void)
{
    return create_screen(settings_get()->gpu);
}

pipe_screen *vulkan_screen_create_on(unsigned index)
{
    char number[16];
    snprintf(number, sizeof(number), "%u", index);
    return create_screen(number);
}
