#include "drivers/vulkan/batch.h"

#include <stdlib.h>

#define FIRST_CAPACITY 64

static bool create_commands(vulkan_screen *screen, vulkan_batch *batch)
{
    const VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                               .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                               .queueFamilyIndex = screen->queue.family};
    VkCommandPool pool;
    if (!vulkan_check(screen, screen->vk.CreateCommandPool(screen->device, &pool_info, NULL, &pool)))
        return false;
    batch->pool = pool;

    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    return vulkan_check(screen, screen->vk.AllocateCommandBuffers(screen->device, &info, &batch->commands)) &&
           vulkan_check(screen, screen->vk.AllocateCommandBuffers(screen->device, &info, &batch->uploads));
}

vulkan_batch *vulkan_batch_create(vulkan_screen *screen)
{
    vulkan_batch *batch = calloc(1, sizeof(*batch));
    if (!batch)
        return NULL;
    batch->uses = calloc(FIRST_CAPACITY, sizeof(batch_use));
    batch->use_capacity = batch->uses ? FIRST_CAPACITY : 0;
    if (batch->uses && create_commands(screen, batch))
        return batch;
    vulkan_batch_destroy(screen, batch);
    return NULL;
}

void vulkan_batch_destroy(vulkan_screen *screen, vulkan_batch *batch)
{
    screen->vk.DestroyCommandPool(screen->device, batch->pool, NULL);
    vulkan_batch_reset(batch);
    free(batch->uses);
    free(batch);
}

static bool begin_commands(vulkan_screen *screen, VkCommandBuffer commands)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return vulkan_check(screen, screen->vk.BeginCommandBuffer(commands, &info));
}

bool vulkan_batch_begin(vulkan_screen *screen, vulkan_batch *batch)
{
    batch->has_uploads = false;
    return vulkan_check(screen, screen->vk.ResetCommandPool(screen->device, batch->pool, 0)) &&
           begin_commands(screen, batch->commands);
}

bool vulkan_batch_begin_uploads(vulkan_screen *screen, vulkan_batch *batch)
{
    if (!batch->has_uploads)
        batch->has_uploads = begin_commands(screen, batch->uploads);
    return batch->has_uploads;
}

void vulkan_batch_reset(vulkan_batch *batch)
{
    for (uint32_t i = 0; i < batch->use_capacity; i++) {
        pipe_object_release(batch->uses[i].object);
        batch->uses[i] = (batch_use){0};
    }
    batch->use_count = 0;
    batch->new_bytes = 0;
    batch->serial = 0;
}

/* The object's slot, or the empty one where it belongs. */
static batch_use *find_slot(batch_use *uses, uint32_t capacity, const vulkan_object *object)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint32_t index = ((uintptr_t)object * golden_ratio) >> 32;
    while (uses[index & (capacity - 1)].object && uses[index & (capacity - 1)].object != object)
        index++;
    return &uses[index & (capacity - 1)];
}

batch_use *vulkan_batch_find(const vulkan_batch *batch, const vulkan_object *object)
{
    batch_use *use = find_slot(batch->uses, batch->use_capacity, object);
    return use->object ? use : NULL;
}

static bool grow(vulkan_batch *batch)
{
    uint32_t capacity = batch->use_capacity * 2;
    batch_use *uses = calloc(capacity, sizeof(batch_use));
    if (!uses)
        return false;
    for (uint32_t i = 0; i < batch->use_capacity; i++) {
        if (batch->uses[i].object)
            *find_slot(uses, capacity, batch->uses[i].object) = batch->uses[i];
    }
    free(batch->uses);
    batch->uses = uses;
    batch->use_capacity = capacity;
    return true;
}

batch_use *vulkan_batch_add(vulkan_batch *batch, vulkan_object *object)
{
    batch_use *use = vulkan_batch_find(batch, object);
    if (use)
        return use;
    if (batch->use_count >= batch->use_capacity / 2 && !grow(batch))
        return NULL;
    use = find_slot(batch->uses, batch->use_capacity, object);
    use->object = pipe_object_acquire(object);
    batch->use_count++;
    return use;
}

void vulkan_batch_set_serial(vulkan_batch *batch, uint64_t serial)
{
    batch->serial = serial;
    for (const batch_use *use = batch->uses; use < batch->uses + batch->use_capacity; use++) {
        if (use->object)
            atomic_store(&use->object->last_use, serial);
        if (use->object && batch_use_writes(use))
            atomic_store(&use->object->last_write, serial);
    }
}

void vulkan_record_barrier(const vulkan_screen *screen, VkCommandBuffer commands, bool to_host)
{
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    VkPipelineStageFlags later = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | (to_host ? VK_PIPELINE_STAGE_HOST_BIT : 0);
    screen->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, later, 0, 1, &barrier, 0, NULL, 0,
                                  NULL);
}
