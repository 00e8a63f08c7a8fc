/* Sets are never freed one by one. A pool is filled, and is reset when the device has finished with all of it. */
#include <stdlib.h>

#include "drivers/vulkan/context.h"

#define POOL_SETS 512
/* Of each type, which is more than any one program has in all. */
#define POOL_DESCRIPTORS 2048

typedef struct descriptor_pool {
    vulkan_object object;
    vulkan_screen *screen;
    list_link link;
    VkDescriptorPool handle;
    uint32_t used_sets;
    uint32_t used_descriptors;
} descriptor_pool;

static void destroy_pool(void *object)
{
    descriptor_pool *pool = object;
    pool->screen->vk.DestroyDescriptorPool(pool->screen->device, pool->handle, NULL);
    free(pool);
}

static descriptor_pool *create_pool(vulkan_screen *screen)
{
    static const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, POOL_DESCRIPTORS},
    };
    VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = POOL_SETS,
        .poolSizeCount = ARRAY_SIZE(sizes),
        .pPoolSizes = sizes,
    };
    descriptor_pool *pool = calloc(1, sizeof(*pool));
    if (!pool || !vulkan_check(screen, screen->vk.CreateDescriptorPool(screen->device, &info, NULL, &pool->handle))) {
        free(pool);
        return NULL;
    }
    vulkan_object_init(&pool->object, destroy_pool);
    pool->screen = screen;
    return pool;
}

static descriptor_pool *take_idle_pool(vulkan_context *ctx)
{
    list_link *pools = &ctx->descriptors.pools;
    descriptor_pool *oldest = list_is_empty(pools) ? NULL : CONTAINER_OF(pools->next, descriptor_pool, link);
    if (!oldest || !vulkan_is_idle(&ctx->recorder, &oldest->object, false))
        return NULL;
    list_remove(&oldest->link);
    ctx->screen->vk.ResetDescriptorPool(ctx->screen->device, oldest->handle, 0);
    oldest->used_sets = 0;
    oldest->used_descriptors = 0;
    return oldest;
}

static descriptor_pool *pool_with_room(vulkan_context *ctx, uint32_t descriptors)
{
    list_link *pools = &ctx->descriptors.pools;
    descriptor_pool *pool = list_is_empty(pools) ? NULL : CONTAINER_OF(pools->previous, descriptor_pool, link);
    if (pool && pool->used_sets < POOL_SETS && pool->used_descriptors + descriptors <= POOL_DESCRIPTORS)
        return pool;

    pool = take_idle_pool(ctx);
    if (!pool)
        pool = create_pool(ctx->screen);
    if (pool)
        list_append(pools, &pool->link);
    return pool;
}

VkDescriptorSet vulkan_allocate_set(vulkan_context *ctx, const vulkan_program_set *set)
{
    descriptor_pool *pool = pool_with_room(ctx, set->count);
    if (!pool)
        return VK_NULL_HANDLE;
    vulkan_keep(&ctx->recorder, &pool->object);
    pool->used_sets++;
    pool->used_descriptors += set->count;

    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool->handle,
        .descriptorSetCount = 1,
        .pSetLayouts = &set->layout,
    };
    VkDescriptorSet handle;
    VkResult result = ctx->screen->vk.AllocateDescriptorSets(ctx->screen->device, &info, &handle);
    return vulkan_check(ctx->screen, result) ? handle : VK_NULL_HANDLE;
}

void vulkan_free_descriptor_pools(vulkan_descriptor_state *state)
{
    list_foreach (descriptor_pool, pool, &state->pools, link)
        pipe_object_release(pool);
}
