#include "drivers/cpu/resource.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "drivers/cpu/tile_size.h"

#define HUGE_PAGE ((size_t)2 << 20)
/* Rows that lie a multiple of this apart would crowd into a few sets of the cache. */
#define CACHE_CONFLICT_PITCH 512
#define IMAGE_COLUMN_ALIGNMENT 8
#define IMAGE_ROW_ALIGNMENT 2
/* Kernels address a resource by signed 32-bit offsets. */
#define MAX_RESOURCE_SIZE ((uint64_t)INT32_MAX - CACHE_LINE)

static uint64_t padded_row_pitch(pixel_format format, uint32_t width)
{
    uint64_t pitch = format_row_bytes(format, ALIGN_UP(width, IMAGE_COLUMN_ALIGNMENT));
    if (pitch > CACHE_LINE)
        pitch = ALIGN_UP(pitch, CACHE_LINE);
    return pitch % CACHE_CONFLICT_PITCH == 0 ? pitch + CACHE_LINE : pitch;
}

/* Returns the bytes that the resource needs. Its layout is void if they exceed MAX_RESOURCE_SIZE. */
static uint64_t lay_out(cpu_resource *resource)
{
    const pipe_resource_desc *desc = &resource->base.desc;
    if (desc->target == PIPE_TARGET_BUFFER)
        return desc->width;

    uint64_t size = 0;
    for (unsigned level = 0; level < desc->levels; level++) {
        pipe_box box = pipe_level_box(&resource->base, level);
        uint64_t row_pitch = padded_row_pitch(desc->format, box.width);
        uint64_t image_pitch = row_pitch * ALIGN_UP(box.height, IMAGE_ROW_ALIGNMENT);
        resource->levels[level] = (cpu_level){.offset = size, .row_pitch = row_pitch, .image_pitch = image_pitch};
        size = ALIGN_UP(size + image_pitch * box.depth * desc->samples, CACHE_LINE);
    }
    return size;
}

static void destroy_storage(void *object)
{
    cpu_storage *storage = object;
    free(storage->allocation);
    free(storage->memos);
    free(storage);
}

/* A tile or a rotated texture touches a new small page on every row, so large images ask for huge pages. */
static bool allocate_bytes(cpu_storage *storage, const cpu_resource *resource, bool zeroed)
{
    bool is_large_image = resource->base.desc.target != PIPE_TARGET_BUFFER && resource->size >= HUGE_PAGE / 2;
    size_t alignment = is_large_image ? HUGE_PAGE : CACHE_LINE;
    size_t size = ALIGN_UP(resource->size + CACHE_LINE, alignment);
    storage->allocation = zeroed ? calloc(1, size + alignment) : malloc(size + alignment);
    if (!storage->allocation)
        return false;

    storage->size = size;
    storage->data = storage->allocation;
    storage->data += -(uintptr_t)storage->data % alignment;
    if (is_large_image)
        madvise(storage->data, size, MADV_HUGEPAGE);
    return true;
}

static bool allocate_memos(cpu_storage *storage, const pipe_resource_desc *desc, bool zeroed)
{
    if (!(desc->usage & (PIPE_USAGE_COLOR_TARGET | PIPE_USAGE_DEPTH_STENCIL_TARGET)))
        return true;

    storage->memo_count = DIVIDE_ROUND_UP(desc->width, TILE_SIZE) * DIVIDE_ROUND_UP(desc->height, TILE_SIZE);
    storage->memos = calloc(storage->memo_count, sizeof(tile_memo));
    if (!storage->memos)
        return false;

    storage->has_memos = zeroed;
    for (uint32_t i = 0; zeroed && i < storage->memo_count; i++)
        storage->memos[i].known_words = low_bits(PIXEL_MAX_WORDS);
    return true;
}

static cpu_storage *create_storage(const cpu_resource *resource, bool zeroed)
{
    cpu_storage *storage = calloc(1, sizeof(*storage));
    if (!storage)
        return NULL;

    pipe_object_init(&storage->object, destroy_storage);
    if (!allocate_bytes(storage, resource, zeroed) || !allocate_memos(storage, &resource->base.desc, zeroed)) {
        destroy_storage(&storage->object);
        return NULL;
    }
    return storage;
}

pipe_resource *cpu_resource_create(pipe_screen *screen, const pipe_resource_desc *desc)
{
    cpu_resource *resource = calloc(1, sizeof(*resource));
    if (!resource)
        return NULL;

    refcount_init(&resource->base.references);
    resource->base.screen = screen;
    resource->base.desc = *desc;
    uint64_t size = lay_out(resource);
    resource->size = size;
    resource->storage = size <= MAX_RESOURCE_SIZE ? create_storage(resource, true) : NULL;
    if (!resource->storage) {
        free(resource);
        return NULL;
    }
    return &resource->base;
}

void cpu_resource_destroy(UNUSED pipe_screen *screen, pipe_resource *resource)
{
    pipe_object_release(cpu_resource_of(resource)->storage);
    free(resource);
}

bool cpu_resource_rename(cpu_resource *resource, rename_contents contents)
{
    cpu_storage *old = resource->storage;
    cpu_storage *storage = create_storage(resource, contents == RENAME_TO_ZEROS);
    if (!storage)
        return false;

    if (contents == RENAME_TO_COPY)
        memcpy(storage->data, old->data, resource->size);
    resource->storage = storage;
    pipe_object_release(old);
    return true;
}
