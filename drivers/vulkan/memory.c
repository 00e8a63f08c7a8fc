#include "drivers/vulkan/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "drivers/vulkan/free_ranges.h"
#include "drivers/vulkan/screen.h"
#include "util/settings.h"

#define MAX_BLOCK_SIZE ((VkDeviceSize)32 << 20)
/* So that a few blocks that are nearly empty do not fill a small heap. */
#define MIN_BLOCKS_IN_HEAP 8
/* A smaller image shares a block, whatever its device prefers. */
#define MIN_DEDICATED_SIZE ((VkDeviceSize)1 << 20)

#define LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define VISIBLE VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
#define COHERENT (VISIBLE | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define CACHED (VISIBLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
#define CACHED_AND_COHERENT (CACHED | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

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
    VkDeviceSize size;
    uint8_t *data;
    free_ranges ranges;
} vulkan_memory_block;

typedef struct request {
    VkMemoryRequirements needs;
    /* VK_NULL_HANDLE for a buffer. */
    VkImage image;
    bool prefers_own_block;
    /* The best properties, then those that will do. */
    VkMemoryPropertyFlags choices[2];
} request;

static bool kinds_equal(block_kind a, block_kind b)
{
    return a.type == b.type && a.is_mapped == b.is_mapped && a.holds_images == b.holds_images;
}

static const VkMemoryType *type_of(const vulkan_screen *screen, block_kind kind)
{
    return &screen->properties.memory.memoryTypes[kind.type];
}

static VkDeviceSize heap_size(const vulkan_screen *screen, block_kind kind)
{
    return screen->properties.memory.memoryHeaps[type_of(screen, kind)->heapIndex].size;
}

static bool needs_invalidation(const vulkan_screen *screen, block_kind kind)
{
    return kind.is_mapped && (type_of(screen, kind)->propertyFlags & COHERENT) != COHERENT;
}

static void destroy_block(vulkan_screen *screen, vulkan_memory_block *block)
{
    list_remove(&block->link);
    screen->allocator.block_count--;
    screen->vk.FreeMemory(screen->device, block->memory, NULL);
    free_ranges_finish(&block->ranges);
    free(block);
}

static bool allocate_block_memory(vulkan_screen *screen, vulkan_memory_block *block, VkDeviceSize size, VkImage owner)
{
    if (size > heap_size(screen, block->kind) || size > screen->properties.v11.maxMemoryAllocationSize ||
        screen->allocator.block_count > screen->properties.core.limits.maxMemoryAllocationCount)
        return false;

    const VkMemoryDedicatedAllocateInfo dedication = {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                      .image = owner};
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = owner ? &dedication : NULL,
        .allocationSize = size,
        .memoryTypeIndex = block->kind.type,
    };
    VkDeviceMemory handle;
    if (!vulkan_check(screen, screen->vk.AllocateMemory(screen->device, &info, NULL, &handle)))
        return false;
    block->memory = handle;
    block->size = size;
    return !block->kind.is_mapped ||
           vulkan_check(screen, screen->vk.MapMemory(screen->device, handle, 0, size, 0, (void **)&block->data));
}

/* Of that size, to share; or with a size of 0, for the request alone. */
static vulkan_memory_block *create_block(vulkan_screen *screen, block_kind kind, const request *wanted,
                                         VkDeviceSize shared_size)
{
    vulkan_memory_block *block = calloc(1, sizeof(*block));
    if (!block)
        return NULL;
    block->kind = kind;
    block->is_shared = shared_size != 0;
    list_append(&screen->allocator.blocks, &block->link);
    screen->allocator.block_count++;

    VkDeviceSize size = block->is_shared ? shared_size : wanted->needs.size;
    if (free_ranges_init(&block->ranges, size) &&
        allocate_block_memory(screen, block, size, block->is_shared ? VK_NULL_HANDLE : wanted->image))
        return block;
    destroy_block(screen, block);
    return NULL;
}

/* Takes NULL too. */
static bool take_from(vulkan_memory_block *block, const VkMemoryRequirements *needs, vulkan_allocation *allocation)
{
    uint64_t offset;
    if (!block || !free_ranges_take(&block->ranges, needs->size, MAX(needs->alignment, VULKAN_MAP_ALIGNMENT), &offset))
        return false;
    *allocation =
        (vulkan_allocation){block, block->memory, offset, needs->size, block->data ? block->data + offset : NULL};
    return true;
}

static bool allocate_shared(vulkan_screen *screen, block_kind kind, const request *wanted, VkDeviceSize block_size,
                            vulkan_allocation *allocation)
{
    list_foreach (vulkan_memory_block, block, &screen->allocator.blocks, link) {
        if (block->is_shared && kinds_equal(block->kind, kind) && take_from(block, &wanted->needs, allocation))
            return true;
    }
    return take_from(create_block(screen, kind, wanted, block_size), &wanted->needs, allocation);
}

/* Returns whether there were any. */
static bool destroy_empty_blocks(vulkan_screen *screen)
{
    uint32_t count = screen->allocator.block_count;
    list_foreach (vulkan_memory_block, block, &screen->allocator.blocks, link) {
        if (!block->ranges.taken)
            destroy_block(screen, block);
    }
    return screen->allocator.block_count < count;
}

static bool allocate_alone(vulkan_screen *screen, block_kind kind, const request *wanted, vulkan_allocation *allocation)
{
    vulkan_memory_block *block = create_block(screen, kind, wanted, 0);
    if (!block && destroy_empty_blocks(screen))
        block = create_block(screen, kind, wanted, 0);
    return take_from(block, &wanted->needs, allocation);
}

static bool allocate_of_kind(vulkan_screen *screen, block_kind kind, request wanted, vulkan_allocation *allocation)
{
    const VkPhysicalDeviceLimits *limits = &screen->properties.core.limits;
    if (needs_invalidation(screen, kind)) {
        wanted.needs.alignment = MAX(wanted.needs.alignment, limits->nonCoherentAtomSize);
        wanted.needs.size = ALIGN_UP(wanted.needs.size, limits->nonCoherentAtomSize);
    }
    VkDeviceSize block_size = MIN(MAX_BLOCK_SIZE, heap_size(screen, kind) / MIN_BLOCKS_IN_HEAP);
    if (wanted.needs.size > block_size / 2)
        return allocate_alone(screen, kind, &wanted, allocation);

    /* What could share a block may use up only half of the allocations that the device allows. */
    bool may_be_alone = screen->allocator.block_count < limits->maxMemoryAllocationCount / 2;
    if (may_be_alone && wanted.prefers_own_block && allocate_alone(screen, kind, &wanted, allocation))
        return true;
    return allocate_shared(screen, kind, &wanted, block_size, allocation) ||
           (may_be_alone && allocate_alone(screen, kind, &wanted, allocation));
}

/* Vulkan lists a type before those that have more properties, so the plainest is tried first. */
static bool allocate_with(vulkan_screen *screen, VkMemoryPropertyFlags properties, const request *wanted,
                          vulkan_allocation *allocation)
{
    bits_foreach (type, wanted->needs.memoryTypeBits) {
        block_kind kind = {.type = type, .is_mapped = properties & VISIBLE, .holds_images = wanted->image};
        VkMemoryPropertyFlags flags = type_of(screen, kind)->propertyFlags;
        bool suits = (flags & properties) == properties && !(flags & ~(LOCAL | CACHED_AND_COHERENT));
        if (suits && allocate_of_kind(screen, kind, *wanted, allocation))
            return true;
    }
    return false;
}

static bool allocate(vulkan_screen *screen, const request *wanted, vulkan_allocation *allocation)
{
    pthread_mutex_lock(&screen->allocator.lock);
    bool succeeded = allocate_with(screen, wanted->choices[0], wanted, allocation) ||
                     allocate_with(screen, wanted->choices[1], wanted, allocation);
    pthread_mutex_unlock(&screen->allocator.lock);
    return succeeded;
}

static bool shares_host_memory(const vulkan_screen *screen)
{
    VkPhysicalDeviceType type = screen->properties.core.deviceType;
    return (type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU || type == VK_PHYSICAL_DEVICE_TYPE_CPU) &&
           !debug_enabled(DEBUG_STAGING);
}

bool vulkan_allocate_for_buffer(vulkan_screen *screen, const VkMemoryRequirements *needs, vulkan_placement placement,
                                vulkan_allocation *allocation)
{
    static const VkMemoryPropertyFlags choices[][2] = {
        [VULKAN_PLACE_DEVICE] = {LOCAL, 0},
        [VULKAN_PLACE_UPLOAD] = {COHERENT, COHERENT},
        [VULKAN_PLACE_HOST] = {CACHED_AND_COHERENT, COHERENT},
        [VULKAN_PLACE_DOWNLOAD] = {CACHED, COHERENT},
    };
    if (placement == VULKAN_PLACE_DEVICE && shares_host_memory(screen))
        placement = VULKAN_PLACE_HOST;
    return allocate(screen, &(request){.needs = *needs, .choices = {choices[placement][0], choices[placement][1]}},
                    allocation);
}

/* Only an image that is shared with another API can require a block of its own, and Eka has none. */
bool vulkan_allocate_for_image(vulkan_screen *screen, VkImage image, vulkan_allocation *allocation)
{
    const VkImageMemoryRequirementsInfo2 info = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
                                                 .image = image};
    VkMemoryDedicatedRequirements dedication = {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = &dedication};
    screen->vk.GetImageMemoryRequirements2(screen->device, &info, &needs);
    const request wanted = {
        .needs = needs.memoryRequirements,
        .image = image,
        .prefers_own_block =
            dedication.prefersDedicatedAllocation && needs.memoryRequirements.size >= MIN_DEDICATED_SIZE,
        .choices = {LOCAL, 0},
    };
    return allocate(screen, &wanted, allocation);
}

bool vulkan_show_to_host(vulkan_screen *screen, const vulkan_allocation *allocation)
{
    const VkMappedMemoryRange range = {
        .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
        .memory = allocation->memory,
        .offset = allocation->offset,
        .size = allocation->size,
    };
    return !needs_invalidation(screen, allocation->block->kind) ||
           vulkan_check(screen, screen->vk.InvalidateMappedMemoryRanges(screen->device, 1, &range));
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

/* Pages that a block only partly covers are left, since they may be the C library's. */
void vulkan_allocator_detach(vulkan_allocator *allocator)
{
    uintptr_t page = sysconf(_SC_PAGESIZE);
    list_foreach (vulkan_memory_block, block, &allocator->blocks, link) {
        size_t skipped = -(uintptr_t)block->data % page;
        if (block->data && block->size >= skipped + page) {
            (void)mmap(block->data + skipped, (block->size - skipped) / page * page, PROT_READ | PROT_WRITE,
                       MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        }
    }
}

void vulkan_allocator_finish(vulkan_screen *screen)
{
    list_foreach (vulkan_memory_block, block, &screen->allocator.blocks, link)
        destroy_block(screen, block);
}
