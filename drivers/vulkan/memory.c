#include "drivers/vulkan/memory.h"

#include <stdlib.h>

#include "drivers/vulkan/free_ranges.h"
#include "drivers/vulkan/screen.h"
#include "util/settings.h"

#define BLOCK_SIZE ((VkDeviceSize)32 << 20)
/* Anything larger has a block of its own. */
#define MAX_SHARING_SIZE (BLOCK_SIZE / 2)

#define LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define MAPPED (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define CACHED (MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)

/* Blocks of one kind are interchangeable. Images and buffers stay apart, for bufferImageGranularity. */
typedef struct block_kind {
    uint32_t type;
    bool is_mapped;
    bool holds_images;
} block_kind;

typedef struct vulkan_memory_block {
    list_link link;
    block_kind kind;
    bool is_shared;
    VkDeviceMemory memory;
    uint8_t *data;
    free_ranges ranges;
} vulkan_memory_block;

static bool kinds_equal(block_kind a, block_kind b)
{
    return a.type == b.type && a.is_mapped == b.is_mapped && a.holds_images == b.holds_images;
}

static void destroy_block(vulkan_screen *screen, vulkan_memory_block *block)
{
    list_remove(&block->link);
    screen->vk.FreeMemory(screen->device, block->memory, NULL);
    free_ranges_finish(&block->ranges);
    free(block);
}

static bool allocate_block_memory(vulkan_screen *screen, vulkan_memory_block *block, VkDeviceSize size)
{
    const VkPhysicalDeviceMemoryProperties *memory = &screen->properties.memory;
    if (size > memory->memoryHeaps[memory->memoryTypes[block->kind.type].heapIndex].size ||
        size > screen->properties.v11.maxMemoryAllocationSize)
        return false;

    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size, .memoryTypeIndex = block->kind.type};
    VkDeviceMemory handle;
    if (!vulkan_check(screen, screen->vk.AllocateMemory(screen->device, &info, NULL, &handle)))
        return false;
    block->memory = handle;
    return !block->kind.is_mapped ||
           vulkan_check(screen, screen->vk.MapMemory(screen->device, handle, 0, size, 0, (void **)&block->data));
}

static vulkan_memory_block *create_block(vulkan_screen *screen, block_kind kind, VkDeviceSize needed)
{
    vulkan_memory_block *block = calloc(1, sizeof(*block));
    if (!block)
        return NULL;
    block->kind = kind;
    block->is_shared = needed <= MAX_SHARING_SIZE;
    list_append(&screen->allocator.blocks, &block->link);

    VkDeviceSize size = block->is_shared ? BLOCK_SIZE : needed;
    if (free_ranges_init(&block->ranges, size) && allocate_block_memory(screen, block, size))
        return block;
    destroy_block(screen, block);
    return NULL;
}

static bool take_from(vulkan_memory_block *block, const VkMemoryRequirements *needs, vulkan_allocation *allocation)
{
    uint64_t offset;
    if (!free_ranges_take(&block->ranges, needs->size, MAX(needs->alignment, VULKAN_MAP_ALIGNMENT), &offset))
        return false;
    *allocation =
        (vulkan_allocation){block, block->memory, offset, needs->size, block->data ? block->data + offset : NULL};
    return true;
}

static bool allocate_of_kind(vulkan_screen *screen, block_kind kind, const VkMemoryRequirements *needs,
                             vulkan_allocation *allocation)
{
    list_foreach (vulkan_memory_block, block, &screen->allocator.blocks, link) {
        if (block->is_shared && kinds_equal(block->kind, kind) && take_from(block, needs, allocation))
            return true;
    }
    vulkan_memory_block *block = create_block(screen, kind, needs->size);
    return block && take_from(block, needs, allocation);
}

/* Vulkan lists a type before those that have more properties, so the plainest is tried first. */
static bool allocate_with(vulkan_screen *screen, VkMemoryPropertyFlags wanted, bool is_image,
                          const VkMemoryRequirements *needs, vulkan_allocation *allocation)
{
    bits_foreach (type, needs->memoryTypeBits) {
        VkMemoryPropertyFlags flags = screen->properties.memory.memoryTypes[type].propertyFlags;
        bool suits = (flags & wanted) == wanted && !(flags & ~(LOCAL | CACHED));
        block_kind kind = {.type = type, .is_mapped = wanted & MAPPED, .holds_images = is_image};
        if (suits && allocate_of_kind(screen, kind, needs, allocation))
            return true;
    }
    return false;
}

static bool shares_host_memory(const vulkan_screen *screen)
{
    VkPhysicalDeviceType type = screen->properties.core.deviceType;
    return (type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU || type == VK_PHYSICAL_DEVICE_TYPE_CPU) &&
           !debug_enabled(DEBUG_STAGING);
}

bool vulkan_allocate(vulkan_screen *screen, const VkMemoryRequirements *needs, vulkan_placement placement,
                     vulkan_allocation *allocation)
{
    /* The best properties, then those that will do. */
    static const VkMemoryPropertyFlags choices[][2] = {
        [VULKAN_PLACE_IMAGE] = {LOCAL, 0},
        [VULKAN_PLACE_DEVICE] = {LOCAL, 0},
        [VULKAN_PLACE_UPLOAD] = {MAPPED, CACHED},
        [VULKAN_PLACE_READBACK] = {CACHED, MAPPED},
    };
    if (placement == VULKAN_PLACE_DEVICE && shares_host_memory(screen))
        placement = VULKAN_PLACE_READBACK;

    bool is_image = placement == VULKAN_PLACE_IMAGE;
    pthread_mutex_lock(&screen->allocator.lock);
    bool succeeded = allocate_with(screen, choices[placement][0], is_image, needs, allocation) ||
                     allocate_with(screen, choices[placement][1], is_image, needs, allocation);
    pthread_mutex_unlock(&screen->allocator.lock);
    return succeeded;
}

/* One empty block of each kind stays, so that making and deleting a resource in turn costs little. */
static bool is_spare(vulkan_allocator *allocator, const vulkan_memory_block *empty)
{
    list_foreach (vulkan_memory_block, block, &allocator->blocks, link) {
        if (block != empty && block->is_shared && !block->ranges.taken && kinds_equal(block->kind, empty->kind))
            return true;
    }
    return !empty->is_shared;
}

void vulkan_free(vulkan_screen *screen, const vulkan_allocation *allocation)
{
    vulkan_memory_block *block = allocation->block;
    if (!block)
        return;
    pthread_mutex_lock(&screen->allocator.lock);
    free_ranges_give_back(&block->ranges, allocation->offset, allocation->size);
    if (!block->ranges.taken && is_spare(&screen->allocator, block))
        destroy_block(screen, block);
    pthread_mutex_unlock(&screen->allocator.lock);
}

void vulkan_allocator_init(vulkan_allocator *allocator)
{
    allocator->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    list_init(&allocator->blocks);
}

void vulkan_allocator_finish(vulkan_screen *screen)
{
    list_foreach (vulkan_memory_block, block, &screen->allocator.blocks, link)
        destroy_block(screen, block);
}
