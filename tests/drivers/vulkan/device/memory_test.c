/* The allocator, on a made-up discrete GPU that counts what it is asked for. */
#include <stdlib.h>

#include "rig.h"

#define MEGABYTE ((VkDeviceSize)1 << 20)
#define ATOM 256
#define MAX_ALLOCATIONS 16

enum {
    TYPE_DEVICE,
    TYPE_COHERENT,
    TYPE_CACHED,
    TYPE_COUNT
};

static const VkPhysicalDeviceMemoryProperties memory_properties = {
    .memoryTypeCount = TYPE_COUNT,
    .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                    {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1},
                    {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}},
    .memoryHeapCount = 2,
    .memoryHeaps = {{256 * MEGABYTE}, {16 * MEGABYTE}},
};

/* What a VkDeviceMemory points to. */
typedef struct mock_memory {
    uint32_t type;
    VkDeviceSize size;
    VkImage owner;
} mock_memory;

static VkDeviceSize free_bytes[2];
static unsigned allocation_count;
static VkMappedMemoryRange invalidated;

static VkResult allocate_memory(UNUSED VkDevice device, const VkMemoryAllocateInfo *info,
                                UNUSED const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    VkDeviceSize *left = &free_bytes[memory_properties.memoryTypes[info->memoryTypeIndex].heapIndex];
    assert_true(allocation_count < MAX_ALLOCATIONS);
    mock_memory *memory = info->allocationSize <= *left ? malloc(sizeof(*memory)) : NULL;
    if (!memory)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkMemoryDedicatedAllocateInfo *dedication = info->pNext;
    *memory = (mock_memory){info->memoryTypeIndex, info->allocationSize, dedication ? dedication->image : NULL};
    *left -= memory->size;
    allocation_count++;
    *handle = (VkDeviceMemory)memory;
    return VK_SUCCESS;
}

static void free_memory(UNUSED VkDevice device, VkDeviceMemory handle, UNUSED const VkAllocationCallbacks *allocator)
{
    mock_memory *memory = (mock_memory *)handle;
    if (!memory)
        return;
    free_bytes[memory_properties.memoryTypes[memory->type].heapIndex] += memory->size;
    allocation_count--;
    free(memory);
}

static VkResult map_memory(UNUSED VkDevice device, VkDeviceMemory handle, UNUSED VkDeviceSize offset,
                           UNUSED VkDeviceSize size, UNUSED VkMemoryMapFlags flags, void **data)
{
    *data = handle;
    return VK_SUCCESS;
}

static VkResult invalidate(UNUSED VkDevice device, UNUSED uint32_t count, const VkMappedMemoryRange *ranges)
{
    invalidated = *ranges;
    return VK_SUCCESS;
}

/* An image points to its size. */
static void get_image_needs(UNUSED VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                            VkMemoryRequirements2 *needs)
{
    needs->memoryRequirements = (VkMemoryRequirements){*(VkDeviceSize *)info->image, 1, BIT(TYPE_COUNT) - 1};
    ((VkMemoryDedicatedRequirements *)needs->pNext)->prefersDedicatedAllocation = true;
}

static int set_up(void **state)
{
    static vulkan_screen screen;
    screen = (vulkan_screen){
        .vk = {.AllocateMemory = allocate_memory,
               .FreeMemory = free_memory,
               .MapMemory = map_memory,
               .InvalidateMappedMemoryRanges = invalidate,
               .GetImageMemoryRequirements2 = get_image_needs},
        .properties = {.core = {.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                .limits = {.maxMemoryAllocationCount = MAX_ALLOCATIONS, .nonCoherentAtomSize = ATOM}},
                       .v11.maxMemoryAllocationSize = UINT32_MAX,
                       .memory = memory_properties},
    };
    for (size_t i = 0; i < ARRAY_SIZE(free_bytes); i++)
        free_bytes[i] = memory_properties.memoryHeaps[i].size;
    vulkan_allocator_init(&screen.allocator);
    *state = &screen;
    return 0;
}

static int tear_down(void **state)
{
    vulkan_allocator_finish(*state);
    return allocation_count != 0;
}

/* Zeroed on failure. */
static vulkan_allocation allocate(vulkan_screen *screen, VkDeviceSize size, vulkan_placement placement)
{
    vulkan_allocation allocation = {0};
    vulkan_allocate_for_buffer(screen, &(VkMemoryRequirements){size, 1, BIT(TYPE_COUNT) - 1}, placement, &allocation);
    return allocation;
}

static const mock_memory *memory_of(vulkan_allocation allocation)
{
    assert_non_null(allocation.memory);
    return (const mock_memory *)allocation.memory;
}

static void a_full_device_gives_its_last_bytes_and_then_the_hosts(void **state)
{
    vulkan_allocation small = allocate(*state, 1, VULKAN_PLACE_DEVICE);
    vulkan_free(*state, &small);
    assert_int_equal(memory_of(allocate(*state, 250 * MEGABYTE, VULKAN_PLACE_DEVICE))->type, TYPE_DEVICE);
    assert_int_equal(memory_of(allocate(*state, 6 * MEGABYTE, VULKAN_PLACE_DEVICE))->type, TYPE_DEVICE);
    assert_int_equal(memory_of(allocate(*state, 16 * MEGABYTE, VULKAN_PLACE_DEVICE))->type, TYPE_COHERENT);
    assert_null(allocate(*state, 1, VULKAN_PLACE_DEVICE).memory);
}

static void a_small_heap_has_small_blocks(void **state)
{
    assert_int_equal(memory_of(allocate(*state, 1, VULKAN_PLACE_UPLOAD))->size, 2 * MEGABYTE);
    assert_int_equal(memory_of(allocate(*state, 1, VULKAN_PLACE_DEVICE))->size, 32 * MEGABYTE);
}

static void only_downloads_take_memory_that_is_not_coherent(void **state)
{
    assert_int_equal(memory_of(allocate(*state, 1, VULKAN_PLACE_HOST))->type, TYPE_COHERENT);
    allocate(*state, 1, VULKAN_PLACE_DOWNLOAD);
    vulkan_allocation second = allocate(*state, ATOM + 1, VULKAN_PLACE_DOWNLOAD);
    assert_int_equal(memory_of(second)->type, TYPE_CACHED);
    assert_true(vulkan_show_to_host(*state, &second));
    assert_int_equal(invalidated.offset, ATOM);
    assert_int_equal(invalidated.size, 2 * ATOM);
}

static void images_have_memory_of_their_own_while_the_count_allows(void **state)
{
    VkDeviceSize size = 2 * MEGABYTE;
    VkImage image = (VkImage)&size;
    vulkan_allocation buffer = allocate(*state, 1, VULKAN_PLACE_DEVICE);
    for (unsigned i = 1; i < 2 * MAX_ALLOCATIONS; i++) {
        vulkan_allocation allocation = {0};
        assert_true(vulkan_allocate_for_image(*state, image, &allocation));
        assert_ptr_equal(memory_of(allocation)->owner, i < MAX_ALLOCATIONS / 2 ? image : NULL);
        assert_ptr_not_equal(allocation.memory, buffer.memory);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_full_device_gives_its_last_bytes_and_then_the_hosts, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_small_heap_has_small_blocks, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_downloads_take_memory_that_is_not_coherent, set_up, tear_down),
        cmocka_unit_test_setup_teardown(images_have_memory_of_their_own_while_the_count_allows, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
