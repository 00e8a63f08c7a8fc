#include "drivers/vulkan/view.h"

#include <stdlib.h>

typedef struct vulkan_attachment {
    struct vulkan_attachment *next;
    pipe_surface surface;
    VkImageView view;
} vulkan_attachment;

static const VkImageViewType view_types[] = {
    [PIPE_TARGET_1D] = VK_IMAGE_VIEW_TYPE_1D,
    [PIPE_TARGET_2D] = VK_IMAGE_VIEW_TYPE_2D,
    [PIPE_TARGET_3D] = VK_IMAGE_VIEW_TYPE_3D,
    [PIPE_TARGET_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE,
    [PIPE_TARGET_1D_ARRAY] = VK_IMAGE_VIEW_TYPE_1D_ARRAY,
    [PIPE_TARGET_2D_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
    [PIPE_TARGET_CUBE_ARRAY] = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
};

/* Makes a view of `storage` for one usage. It leaves `view` as it is if that fails. */
static bool create_image_view(vulkan_storage *storage, VkImageViewCreateInfo info, VkImageUsageFlags usage,
                              VkImageView *view)
{
    vulkan_screen *screen = storage->screen;
    const VkImageViewUsageCreateInfo usage_info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                                   .usage = usage};
    info.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO;
    info.pNext = &usage_info;
    info.image = storage->image;
    VkImageView created;
    if (!vulkan_check(screen, screen->vk.CreateImageView(screen->device, &info, NULL, &created)))
        return false;
    *view = created;
    return true;
}

/* Where a component of the view's format is in what the device fetches. */
static swizzle find_component(const pipe_view_desc *desc, unsigned component)
{
    static const uint8_t depth_or_stencil[4] = {SWIZZLE_X, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE};
    const format_info *info = format_describe(desc->format);
    if (info->has_depth || info->has_stencil)
        return depth_or_stencil[component];
    swizzle source = info->swizzle[component];
    return source > SWIZZLE_W || desc->target == PIPE_TARGET_BUFFER ? source : (swizzle)component;
}

static VkComponentMapping map_components(const pipe_view_desc *desc)
{
    static const VkComponentSwizzle names[] = {VK_COMPONENT_SWIZZLE_R,    VK_COMPONENT_SWIZZLE_G,
                                               VK_COMPONENT_SWIZZLE_B,    VK_COMPONENT_SWIZZLE_A,
                                               VK_COMPONENT_SWIZZLE_ZERO, VK_COMPONENT_SWIZZLE_ONE};
    VkComponentSwizzle components[4];
    for (unsigned i = 0; i < 4; i++) {
        swizzle wanted = desc->swizzle[i];
        components[i] = names[wanted > SWIZZLE_W ? wanted : find_component(desc, wanted)];
    }
    return (VkComponentMapping){components[0], components[1], components[2], components[3]};
}

static VkImageAspectFlags sampled_aspect(const pipe_view_desc *desc)
{
    const format_info *info = format_describe(desc->format);
    if (info->has_stencil && (desc->reads_stencil || !info->has_depth))
        return VK_IMAGE_ASPECT_STENCIL_BIT;
    return info->has_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

/* GL can exchange the texels of a float image atomically. A device that cannot sees their bits as integers. */
static pixel_format format_to_store(const pipe_view *view)
{
    bool exchanges_floats = view->storage->screen->shader_features.image_float_exchange;
    return view->desc.format == FORMAT_R32_FLOAT && !exchanges_floats ? FORMAT_R32_UINT : view->desc.format;
}

static bool create_image_views(pipe_view *view)
{
    const pipe_view_desc *desc = &view->desc;
    vulkan_storage *storage = view->storage;
    const vulkan_format *format = vulkan_view_format(view->resource, desc->format);
    bool is_3d = desc->target == PIPE_TARGET_3D;
    VkImageViewCreateInfo info = {
        .viewType = view_types[desc->target],
        .format = format->format,
        .subresourceRange = {sampled_aspect(desc), desc->first_level, desc->level_count, is_3d ? 0 : desc->first_layer,
                             is_3d ? 1 : desc->layer_count},
    };
    /* An image unit may give a texture of depths a format of colours, which Vulkan cannot. */
    if (!(info.subresourceRange.aspectMask & format->aspects))
        return true;

    /* Only image units see one slice of a 3D texture. */
    bool is_slice = view->resource->desc.target == PIPE_TARGET_3D && !is_3d;
    VkImageViewCreateInfo swizzled = info;
    swizzled.components = view->components;
    if (!is_slice && !create_image_view(storage, swizzled, VK_IMAGE_USAGE_SAMPLED_BIT, &view->sampled))
        return false;

    pixel_format stored = format_to_store(view);
    format = vulkan_view_format(view->resource, stored);
    bool can_store = storage->image_usage & VK_IMAGE_USAGE_STORAGE_BIT && format->stored == stored &&
                     format->image_features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT &&
                     (!is_slice || storage->screen->features.slice_views.image2DViewOf3D);
    if (!can_store)
        return true;
    view->stored_format = stored;
    info.format = format->format;
    info.subresourceRange.levelCount = 1;
    return create_image_view(storage, info, VK_IMAGE_USAGE_STORAGE_BIT, &view->stored);
}

/* A buffer view's format must serve all of its buffer's usages, so one that cannot be stored to gets its own buffer. */
static bool create_read_only_alias(pipe_view *view)
{
    vulkan_screen *screen = view->storage->screen;
    const vulkan_allocation *place = &view->storage->allocation;
    VkMemoryRequirements needs;
    view->alias = vulkan_create_unbound_buffer(screen, view->storage->buffer_size,
                                               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, &needs);
    return view->alias &&
           vulkan_check(screen, screen->vk.BindBufferMemory(screen->device, view->alias, place->memory, place->offset));
}

/* It leaves `texels` as it is if that fails. */
static bool create_texel_view(const pipe_view *view, pixel_format format, uint32_t offset, uint32_t size,
                              VkBufferView *texels)
{
    vulkan_screen *screen = view->storage->screen;
    const VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = view->alias ? view->alias : view->storage->buffer,
        .format = screen->formats[format].buffer_format,
        .offset = offset,
        .range = size,
    };
    VkBufferView created;
    if (!vulkan_check(screen, screen->vk.CreateBufferView(screen->device, &info, NULL, &created)))
        return false;
    *texels = created;
    return true;
}

static bool create_buffer_view(pipe_view *view)
{
    vulkan_screen *screen = view->storage->screen;
    const pipe_view_desc *desc = &view->desc;
    const vulkan_format *format = &screen->formats[desc->format];
    uint32_t texel_bytes = format_describe(desc->format)->block_bytes;
    uint32_t offset = MIN(desc->offset, view->resource->desc.width);
    uint32_t size = MIN(desc->size, view->resource->desc.width - offset) / texel_bytes * texel_bytes;
    if (!size || !(format->buffer_features & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT))
        return true;
    if (!(format->buffer_features & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT) && !create_read_only_alias(view))
        return false;

    if (!create_texel_view(view, desc->format, offset, size, &view->texels))
        return false;
    if (view->alias)
        return true;
    view->stored_format = format_to_store(view);
    return create_texel_view(view, view->stored_format, offset, size, &view->stored_texels);
}

static void free_view(void *object)
{
    pipe_view *view = object;
    const vulkan_screen *screen = view->storage->screen;
    screen->vk.DestroyImageView(screen->device, view->sampled, NULL);
    screen->vk.DestroyImageView(screen->device, view->stored, NULL);
    screen->vk.DestroyBufferView(screen->device, view->texels, NULL);
    screen->vk.DestroyBufferView(screen->device, view->stored_texels, NULL);
    screen->vk.DestroyBuffer(screen->device, view->alias, NULL);
    pipe_resource_release(view->resource);
    free(view);
}

pipe_view *vulkan_view_create(UNUSED pipe_screen *screen, pipe_resource *resource, const pipe_view_desc *desc)
{
    pipe_view *view = calloc(1, sizeof(*view));
    if (!view)
        return NULL;

    vulkan_object_init(&view->object, free_view);
    pipe_resource_assign(&view->resource, resource);
    view->storage = vulkan_resource_claim(resource, resource);
    view->desc = *desc;
    view->components = map_components(desc);
    if (resource->desc.target == PIPE_TARGET_BUFFER ? create_buffer_view(view) : create_image_views(view))
        return view;
    pipe_object_release(view);
    return NULL;
}

static bool create_attachment_view(vulkan_storage *storage, const pipe_surface *surface, VkImageView *view)
{
    const vulkan_format *format = vulkan_view_format(surface->texture, surface->format);
    bool is_1d = vulkan_image_type(surface->texture->desc.target) == VK_IMAGE_TYPE_1D;
    const VkImageViewCreateInfo info = {
        .viewType = is_1d ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        .format = format->format,
        .subresourceRange = {format->aspects, surface->level, 1, surface->first_layer, surface->layer_count},
    };
    VkImageUsageFlags usage =
        storage->image_usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    return usage && create_image_view(storage, info, usage, view);
}

/* The list only grows, so it needs no lock. Two threads may each add the same view, which does no harm. */
VkImageView vulkan_attachment_view(const pipe_surface *surface)
{
    vulkan_storage *storage = vulkan_resource_of(surface->texture)->storage;
    vulkan_attachment *first = atomic_load(&storage->attachments);
    for (const vulkan_attachment *known = first; known; known = known->next) {
        if (memcmp(&known->surface, surface, sizeof(*surface)) == 0)
            return known->view;
    }

    vulkan_attachment *added = malloc(sizeof(*added));
    if (!added || !create_attachment_view(storage, surface, &added->view)) {
        free(added);
        return VK_NULL_HANDLE;
    }
    added->surface = *surface;
    added->next = first;
    while (!atomic_compare_exchange_weak(&storage->attachments, &added->next, added))
        continue;
    return added->view;
}

void vulkan_destroy_attachment_views(vulkan_storage *storage)
{
    vulkan_attachment *attachment = atomic_load(&storage->attachments);
    while (attachment) {
        vulkan_attachment *next = attachment->next;
        storage->screen->vk.DestroyImageView(storage->screen->device, attachment->view, NULL);
        free(attachment);
        attachment = next;
    }
}
