#include "drivers/vulkan/draw/shared.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "drivers/vulkan/context.h"
#include "drivers/vulkan/draw/sampler.h"
#include "util/disk_cache.h"

/* A pipeline cache only grows, so one that has reached this size is begun anew. */
#define MAX_CACHE_SIZE (64u << 20)

/* The device finds entries by their SPIR-V, so the data holds for any build of Eka. */
typedef struct cache_key {
    char purpose[16];
    uint8_t device[VK_UUID_SIZE];
    char program[64];
} cache_key;

static cache_key make_cache_key(const vulkan_screen *screen)
{
    cache_key key = {.purpose = "vulkan pipeline"};
    memcpy(key.device, screen->properties.core.pipelineCacheUUID, sizeof(key.device));
    snprintf(key.program, sizeof(key.program), "%s", program_invocation_short_name);
    return key;
}

static bool load_pipeline_cache(vulkan_screen *screen)
{
    disk_cache cache = disk_cache_from_settings();
    cache_key key = make_cache_key(screen);
    size_t size = 0;
    void *data = disk_cache_load(&cache, &key, sizeof(key), &size);
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (data && size < MAX_CACHE_SIZE) {
        info.initialDataSize = size;
        info.pInitialData = data;
    }
    vulkan_draw_shared *shared = screen->draw_shared;
    shared->saved_size = MAX(info.initialDataSize, sizeof(VkPipelineCacheHeaderVersionOne));
    VkResult result = screen->vk.CreatePipelineCache(screen->device, &info, NULL, &shared->pipeline_cache);
    free(data);
    return vulkan_check(screen, result);
}

void vulkan_save_pipeline_cache(vulkan_screen *screen)
{
    vulkan_draw_shared *shared = screen->draw_shared;
    disk_cache cache = disk_cache_from_settings();
    size_t size = 0;
    if (!cache.folder ||
        screen->vk.GetPipelineCacheData(screen->device, shared->pipeline_cache, &size, NULL) != VK_SUCCESS ||
        size <= atomic_exchange(&shared->saved_size, size))
        return;

    void *data = malloc(size);
    cache_key key = make_cache_key(screen);
    if (data && screen->vk.GetPipelineCacheData(screen->device, shared->pipeline_cache, &size, data) == VK_SUCCESS)
        disk_cache_store(&cache, &key, sizeof(key), data, size);
    free(data);
}

bool vulkan_init_drawing(vulkan_screen *screen)
{
    screen->base.create_context = vulkan_context_create;
    screen->base.create_sampler = vulkan_sampler_create;
    screen->base.create_shader = vulkan_shader_create;
    pipe_init_state_functions(&screen->base);
    screen->draw_shared = calloc(1, sizeof(*screen->draw_shared));
    return screen->draw_shared && load_pipeline_cache(screen);
}

void vulkan_finish_drawing(vulkan_screen *screen)
{
    if (screen->draw_shared)
        screen->vk.DestroyPipelineCache(screen->device, screen->draw_shared->pipeline_cache, NULL);
    free(screen->draw_shared);
}
