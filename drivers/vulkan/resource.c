#include "drivers/vulkan/resource.h"

#include <stdlib.h>

#include "drivers/vulkan/view.h"

/* Uniform buffers are read in whole units of this. */
#define BUFFER_UNIT 16

static void destroy_storage(void *object)
{
    vulkan_storage *storage = object;
    vulkan_screen *screen = storage->screen;
    vulkan_destroy_attachment_views(storage);
    if (storage->image)
        screen->vk.DestroyImage(screen->device, storage->image, NULL);
    if (storage->buffer)
        screen->vk.DestroyBuffer(screen->device, storage->buffer, NULL);
    vulkan_free(screen, &storage->allocation);
    free(storage);
}

static vulkan_storage *create_storage(vulkan_screen *screen)
{
    vulkan_storage *storage = calloc(1, sizeof(*storage));
    if (storage) {
        vulkan_object_init(&storage->object, destroy_storage);
        storage->screen = screen;
    }
    return storage;
}

static VkBufferUsageFlags buffer_usage(const vulkan_screen *screen)
{
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    if (screen->features.conditions.conditionalRendering)
        usage |= VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT;
    if (screen->features.transform_feedback.transformFeedback) {
        usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                 VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
    }
    return usage;
}

VkBuffer vulkan_create_unbound_buffer(vulkan_screen *screen, VkDeviceSize size, VkBufferUsageFlags usage,
                                      VkMemoryRequirements *needs)
{
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkBuffer buffer;
    if (!vulkan_check(screen, screen->vk.CreateBuffer(screen->device, &info, NULL, &buffer)))
        return VK_NULL_HANDLE;
    screen->vk.GetBufferMemoryRequirements(screen->device, buffer, needs);
    return buffer;
}

vulkan_storage *vulkan_buffer_storage_create(vulkan_screen *screen, VkDeviceSize size, vulkan_placement placement)
{
    vulkan_storage *storage =
        ALIGN_UP(size, BUFFER_UNIT) <= screen->properties.v13.maxBufferSize ? create_storage(screen) : NULL;
    if (!storage)
        return NULL;

    VkMemoryRequirements needs;
    vulkan_allocation *place = &storage->allocation;
    storage->buffer_size = ALIGN_UP(size, BUFFER_UNIT);
    storage->buffer = vulkan_create_unbound_buffer(screen, storage->buffer_size, buffer_usage(screen), &needs);
    if (storage->buffer && vulkan_allocate_for_buffer(screen, &needs, placement, place) &&
        vulkan_check(screen,
                     screen->vk.BindBufferMemory(screen->device, storage->buffer, place->memory, place->offset)))
        return storage;
    pipe_object_release(storage);
    return NULL;
}

static bool zero_buffer(vulkan_storage *storage)
{
    vulkan_screen *screen = storage->screen;
    if (storage->allocation.data) {
        memset(storage->allocation.data, 0, storage->buffer_size);
        return true;
    }
    VkCommandBuffer commands = vulkan_queue_begin_setup(screen, &storage->object, storage->allocation.size);
    if (!commands)
        return false;
    screen->vk.CmdFillBuffer(commands, storage->buffer, 0, VK_WHOLE_SIZE, 0);
    vulkan_queue_end_setup(screen);
    return true;
}

VkImageType vulkan_image_type(pipe_target target)
{
    if (target == PIPE_TARGET_1D || target == PIPE_TARGET_1D_ARRAY)
        return VK_IMAGE_TYPE_1D;
    return target == PIPE_TARGET_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

/* GL does not say beforehand which views a texture will have. */
static VkImageCreateFlags image_flags(const vulkan_screen *screen, const pipe_resource_desc *desc)
{
    const unsigned cube_faces = 6;
    VkImageType type = vulkan_image_type(desc->target);
    VkImageCreateFlags flags = 0;
    if (screen->formats[desc->format].aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    if (type == VK_IMAGE_TYPE_2D && desc->width == desc->height && desc->depth >= cube_faces && desc->samples == 1)
        flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (type == VK_IMAGE_TYPE_3D)
        flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    if (type == VK_IMAGE_TYPE_3D && screen->features.slice_views.image2DViewOf3D)
        flags |= VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT;
    return flags;
}

static VkImageCreateInfo describe_image(const vulkan_screen *screen, const pipe_resource_desc *desc)
{
    const vulkan_format *format = &screen->formats[desc->format];
    bool is_3d = desc->target == PIPE_TARGET_3D;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = image_flags(screen, desc),
        .imageType = vulkan_image_type(desc->target),
        .format = format->format,
        .extent = {desc->width, desc->height, is_3d ? desc->depth : 1},
        .mipLevels = desc->levels,
        .arrayLayers = is_3d ? 1 : desc->depth,
        .samples = desc->samples,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = vulkan_image_usage(format->image_features, desc->usage),
    };
}

static bool device_can_make(const vulkan_screen *screen, const VkImageCreateInfo *info)
{
    VkImageFormatProperties most;
    return info->format &&
           screen->vk.GetPhysicalDeviceImageFormatProperties(screen->physical_device, info->format, info->imageType,
                                                             info->tiling, info->usage, info->flags,
                                                             &most) == VK_SUCCESS &&
           info->extent.width <= most.maxExtent.width && info->extent.height <= most.maxExtent.height &&
           info->extent.depth <= most.maxExtent.depth && info->arrayLayers <= most.maxArrayLayers &&
           info->samples & most.sampleCounts;
}

/* A view in another format may be drawn or stored to, where the texture's own format cannot. */
static void extend_usage(const vulkan_screen *screen, const pipe_resource_desc *desc, VkImageCreateInfo *info)
{
    VkImageCreateInfo extended = *info;
    extended.flags |= VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    extended.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    bool has_views = vulkan_may_be_reinterpreted(desc) && info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT &&
                     screen->formats[desc->format].stored == desc->format && desc->samples == 1;
    if (has_views && extended.usage != info->usage && device_can_make(screen, &extended))
        *info = extended;
}

/* An image that is seen only in its own format, and as linear or sRGB, can stay compressed on most GPUs. */
static void list_view_formats(const vulkan_screen *screen, const pipe_resource_desc *desc, VkImageCreateInfo *info,
                              VkImageFormatListCreateInfo *list, VkFormat formats[2])
{
    if (vulkan_may_be_reinterpreted(desc))
        return;
    formats[0] = info->format;
    formats[1] = vulkan_twin_format(screen, desc->format)->format;
    if (formats[1] == formats[0]) {
        info->flags &= ~VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
        return;
    }
    *list = (VkImageFormatListCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, .viewFormatCount = 2, .pViewFormats = formats};
    info->pNext = list;
}

/* Some devices count an image's bytes in 32 bits, and say nothing when that overflows. */
static bool is_too_large(const vulkan_screen *screen, const pipe_resource_desc *desc)
{
    uint64_t bytes = format_row_bytes(screen->formats[desc->format].stored, desc->width);
    return bytes * desc->height * desc->depth * desc->samples > screen->properties.v11.maxMemoryAllocationSize;
}

static bool create_image(vulkan_storage *storage, const pipe_resource_desc *desc)
{
    vulkan_screen *screen = storage->screen;
    VkImageCreateInfo info = describe_image(screen, desc);
    if (!device_can_make(screen, &info) || is_too_large(screen, desc))
        return false;
    extend_usage(screen, desc, &info);
    VkImageFormatListCreateInfo list;
    VkFormat view_formats[2];
    list_view_formats(screen, desc, &info, &list, view_formats);

    VkImage image;
    if (!vulkan_check(screen, screen->vk.CreateImage(screen->device, &info, NULL, &image)))
        return false;
    storage->image = image;
    storage->image_usage = info.usage;

    vulkan_allocation *place = &storage->allocation;
    return vulkan_allocate_for_image(screen, image, place) &&
           vulkan_check(screen, screen->vk.BindImageMemory(screen->device, image, place->memory, place->offset));
}

/* Gives it the layout that it keeps, too. */
static bool zero_image(vulkan_storage *storage, const pipe_resource_desc *desc)
{
    vulkan_screen *screen = storage->screen;
    VkCommandBuffer commands = vulkan_queue_begin_setup(screen, &storage->object, storage->allocation.size);
    if (!commands)
        return false;

    const VkImageSubresourceRange all = {screen->formats[desc->format].aspects, 0, desc->levels, 0,
                                         desc->target == PIPE_TARGET_3D ? 1 : desc->depth};
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VULKAN_IMAGE_LAYOUT,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = storage->image,
        .subresourceRange = all,
    };
    const vulkan_functions *vk = &screen->vk;
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0,
                           NULL, 1, &barrier);
    if (all.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
        vk->CmdClearColorImage(commands, storage->image, VULKAN_IMAGE_LAYOUT, &(VkClearColorValue){0}, 1, &all);
    } else {
        vk->CmdClearDepthStencilImage(commands, storage->image, VULKAN_IMAGE_LAYOUT, &(VkClearDepthStencilValue){0}, 1,
                                      &all);
    }
    vulkan_queue_end_setup(screen);
    return true;
}

static bool give_storage(vulkan_screen *screen, vulkan_resource *resource)
{
    const pipe_resource_desc *desc = &resource->base.desc;
    if (desc->target != PIPE_TARGET_BUFFER) {
        resource->storage = create_storage(screen);
        return resource->storage && create_image(resource->storage, desc) && zero_image(resource->storage, desc);
    }
    vulkan_placement placement = desc->usage & PIPE_USAGE_PERSISTENT ? VULKAN_PLACE_HOST : VULKAN_PLACE_DEVICE;
    resource->storage = vulkan_buffer_storage_create(screen, desc->width, placement);
    return resource->storage && zero_buffer(resource->storage);
}

pipe_resource *vulkan_resource_create(pipe_screen *screen, const pipe_resource_desc *desc)
{
    vulkan_resource *resource = calloc(1, sizeof(*resource));
    if (!resource)
        return NULL;

    refcount_init(&resource->base.references);
    resource->base.screen = screen;
    resource->base.desc = *desc;
    if (desc->target != PIPE_TARGET_BUFFER || desc->usage & PIPE_USAGE_PERSISTENT)
        atomic_init(&resource->user, resource);
    if (give_storage(vulkan_screen_of(screen), resource))
        return &resource->base;
    vulkan_resource_destroy(screen, &resource->base);
    return NULL;
}

void vulkan_resource_destroy(UNUSED pipe_screen *screen, pipe_resource *resource)
{
    pipe_object_release(vulkan_resource_of(resource)->storage);
    free(resource);
}

vulkan_storage *vulkan_resource_claim(pipe_resource *base, const void *user)
{
    vulkan_resource *resource = vulkan_resource_of(base);
    const void *known = atomic_load(&resource->user);
    if (known != user && known != resource) {
        pthread_mutex_t *lock = &vulkan_screen_of(base->screen)->rename_lock;
        pthread_mutex_lock(lock);
        atomic_store(&resource->user, atomic_load(&resource->user) ? resource : user);
        pthread_mutex_unlock(lock);
    }
    return resource->storage;
}

bool vulkan_resource_may_rename(pipe_resource *buffer, const void *user)
{
    vulkan_resource *resource = vulkan_resource_of(buffer);
    return atomic_load(&resource->user) == user && !atomic_load(&resource->mappings);
}

void vulkan_resource_rename(pipe_resource *buffer, const void *user, vulkan_storage *storage)
{
    vulkan_resource *resource = vulkan_resource_of(buffer);
    vulkan_storage *dropped = NULL;
    pthread_mutex_t *lock = &vulkan_screen_of(buffer->screen)->rename_lock;
    pthread_mutex_lock(lock);
    if (atomic_load(&resource->user) == user) {
        dropped = resource->storage;
        resource->storage = pipe_object_acquire(storage);
    }
    pthread_mutex_unlock(lock);
    pipe_object_release(dropped);
}
