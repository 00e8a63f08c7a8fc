#include "drivers/cpu/scene.h"

#include <stdlib.h>

#include "drivers/cpu/scheduler.h"
#include "drivers/cpu/screen.h"

/* Small enough that a scene's bins stay in the last-level cache, and that the next is recorded while this one runs. */
#define SCENE_BUDGET ((size_t)16 << 20)
#define NEW_STORAGE_BUDGET ((size_t)64 << 20)
/* Only patches at the highest levels come near their bound, so this is far above the budget. */
#define UNMEASURED_BUDGET ((size_t)512 << 20)
#define SEGMENT_COST (8 * PRIMITIVE_COST)
#define FIRST_REFERENCE_CAPACITY 64

static pixel_layout layout_of(const format_info *format)
{
    if (format->has_depth && format->channels[format->swizzle[0]].bits == 24)
        return LAYOUT_DEPTH24_STENCIL8;
    if (format->has_stencil && !format->has_depth)
        return LAYOUT_STENCIL8;
    return LAYOUT_8 + floor_log2(format->block_bytes);
}

unsigned first_plane_of_target(const pipe_framebuffer *framebuffer, unsigned target)
{
    unsigned words = 0;
    for (unsigned i = 0; i < target; i++)
        words += framebuffer->colors[i].texture ? pixel_word_count(framebuffer->colors[i].format) : 0;
    return words * framebuffer->samples;
}

static bool attach(cpu_scene *scene, unsigned index, const pipe_surface *surface)
{
    const cpu_resource *resource = cpu_resource_of(surface->texture);
    const format_info *format = format_describe(surface->format);
    scene_framebuffer *framebuffer = &scene->framebuffer;
    pipe_box box = pipe_level_box(surface->texture, surface->level);
    scene_attachment *attachment = &framebuffer->attachments[index];
    *attachment = (scene_attachment){
        .data = cpu_resource_image(resource, surface->level, surface->first_layer, 0),
        .row_pitch = resource->levels[surface->level].row_pitch,
        .sample_pitch = resource->levels[surface->level].image_pitch,
        .width = box.width,
        .height = box.height,
        .layout = layout_of(format),
        .pixel_bytes = format->block_bytes,
        .samples = index == RESOLVED_ATTACHMENT ? 1 : framebuffer->samples,
        .first_plane = framebuffer->plane_count,
        .planes_per_sample =
            index == DEPTH_STENCIL_ATTACHMENT ? DEPTH_STENCIL_WORDS : pixel_word_count(surface->format),
        .memos = surface->level == 0 && surface->first_layer == 0 ? resource->storage->memos : NULL,
    };
    attachment->words = attachment->layout == LAYOUT_STENCIL8           ? BIT(STENCIL_WORD)
                        : attachment->layout == LAYOUT_DEPTH24_STENCIL8 ? low_bits(DEPTH_STENCIL_WORDS)
                                                                        : low_bits(pixel_word_count(surface->format));
    resource->storage->has_memos |= attachment->memos != NULL;
    if (index != RESOLVED_ATTACHMENT) {
        framebuffer->attachment_mask |= BIT(index);
        framebuffer->plane_count += attachment->planes_per_sample * framebuffer->samples;
    }
    return scene_hold(scene, resource->storage, SCENE_WRITES);
}

cpu_scene *scene_create(cpu_screen *screen, const pipe_framebuffer *framebuffer)
{
    cpu_scene *scene = aligned_alloc(_Alignof(cpu_scene), sizeof(cpu_scene));
    if (!scene)
        return NULL;

    memset(scene, 0, sizeof(*scene));
    scene->screen = screen;
    scene->heap.cache = &screen->bin_cache;
    scene->chunks_end = &scene->chunks;
    scene->framebuffer.samples = framebuffer->samples;
    scene->framebuffer.layers = framebuffer->layers;
    atomic_init(&scene->blockers, 1);
    for (unsigned i = 0; i < ATTACHMENT_COUNT; i++) {
        const pipe_surface *surface =
            i == DEPTH_STENCIL_ATTACHMENT ? &framebuffer->depth_stencil : &framebuffer->colors[i];
        if (surface->texture && !attach(scene, i, surface)) {
            scene_destroy(scene);
            return NULL;
        }
    }
    return scene;
}

void scene_destroy(cpu_scene *scene)
{
    for (uint32_t i = 0; i < scene->reference_capacity; i++)
        pipe_object_release(scene->references[i].object);
    free(scene->references);
    bin_heap_release(&scene->heap);
    free(scene);
}

void *scene_alloc(cpu_scene *scene, size_t size)
{
    scene->bytes_used += size;
    return bin_alloc(&scene->memory, &scene->heap, size);
}

bool scene_is_full(const cpu_scene *scene)
{
    return scene->bytes_used > SCENE_BUDGET || scene->new_storage_bytes > NEW_STORAGE_BUDGET;
}

bool scene_allow_for(cpu_scene *scene, size_t most_bytes)
{
    scene->unmeasured_bytes += most_bytes;
    if (scene->unmeasured_bytes <= UNMEASURED_BUDGET)
        return true;

    bool is_binned = scheduler_finish_binning(scene);
    size_t measured = atomic_load(&scene->binned_bytes);
    scene->bytes_used = MAX(scene->bytes_used, measured);
    scene->unmeasured_bytes = 0;
    return is_binned;
}

/* The object's place in a set that is at most half full, or the free place where it belongs. */
static scene_reference *find_reference(scene_reference *references, uint32_t capacity, const void *object)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    for (uint32_t index = (uintptr_t)object * golden_ratio >> 32;; index++) {
        scene_reference *reference = &references[index & (capacity - 1)];
        if (reference->object == object || !reference->object)
            return reference;
    }
}

static bool grow_references(cpu_scene *scene)
{
    uint32_t capacity = MAX(2 * scene->reference_capacity, FIRST_REFERENCE_CAPACITY);
    scene_reference *references = calloc(capacity, sizeof(*references));
    if (!references)
        return false;

    for (uint32_t i = 0; i < scene->reference_capacity; i++) {
        if (scene->references[i].object)
            *find_reference(references, capacity, scene->references[i].object) = scene->references[i];
    }
    free(scene->references);
    scene->references = references;
    scene->reference_capacity = capacity;
    return true;
}

bool scene_hold(cpu_scene *scene, void *object, scene_access access)
{
    if (2 * scene->reference_count >= scene->reference_capacity && !grow_references(scene))
        return false;

    scene_reference *reference = find_reference(scene->references, scene->reference_capacity, object);
    if (!reference->object) {
        reference->object = pipe_object_exchange(NULL, object);
        scene->reference_count++;
        const cpu_storage *storage = access == SCENE_READS ? object : NULL;
        if (storage && atomic_load_explicit(&storage->last_use, memory_order_relaxed) == 0)
            scene->new_storage_bytes += storage->size;
    }
    reference->access |= access;
    return true;
}

uint32_t scene_access_of(const cpu_scene *scene, const void *object)
{
    return scene->reference_count ? find_reference(scene->references, scene->reference_capacity, object)->access : 0;
}

static scene_chunk *append_chunk(cpu_scene *scene, size_t extra_size)
{
    scene_chunk *chunk = scene_alloc(scene, sizeof(*chunk) + extra_size);
    if (!chunk)
        return NULL;
    *chunk = (scene_chunk){.scene = scene, .workspace_size = scene->workspace_size};
    *scene->chunks_end = chunk;
    scene->chunks_end = &chunk->next;
    return chunk;
}

bool scene_close_chunk(cpu_scene *scene)
{
    uint32_t count = scene->open_segment_count;
    if (count == 0)
        return true;

    scene->open_segment_count = 0;
    scene->open_cost = 0;
    scene_chunk *chunk = append_chunk(scene, count * sizeof(draw_segment));
    if (!chunk)
        return false;
    chunk->segments = memcpy(chunk + 1, scene->open_segments, count * sizeof(draw_segment));
    chunk->segment_count = count;
    scheduler_bin_chunk(chunk);
    return true;
}

bool scene_add_segment(cpu_scene *scene, const draw_segment *segment, uint32_t primitive_cost)
{
    scene->open_segments[scene->open_segment_count++] = *segment;
    uint32_t setup_cost = segment->first_primitive == 0 ? SEGMENT_COST : 0;
    scene->open_cost += (setup_cost + primitive_cost * segment->primitive_count) * segment->instance_count;
    bool is_full = scene->open_cost >= CHUNK_COST || scene->open_segment_count == CHUNK_MAX_SEGMENTS;
    return !is_full || scene_close_chunk(scene);
}

bool scene_add_clear(cpu_scene *scene, const scene_clear *clear)
{
    typedef struct clear_set {
        bin_set set;
        scene_clear clear;
    } clear_set;

    scene_chunk *chunk = scene_close_chunk(scene) ? append_chunk(scene, sizeof(clear_set)) : NULL;
    if (!chunk)
        return false;

    clear_set *record = (clear_set *)(chunk + 1);
    const pipe_rect *rect = &clear->rect;
    record->clear = *clear;
    record->set = (bin_set){
        .tiles = {rect->x0 / TILE_SIZE, rect->y0 / TILE_SIZE, (rect->x1 - 1) / TILE_SIZE, (rect->y1 - 1) / TILE_SIZE},
        .layer = ALL_LAYERS,
        .clear = &record->clear,
    };
    chunk->sets = &record->set;
    return true;
}

bool scene_add_resolve(cpu_scene *scene, unsigned target, const pipe_surface *destination, pipe_rect rect)
{
    /* A clear of nothing brings in the tiles that no draw reached. */
    if (!attach(scene, RESOLVED_ATTACHMENT, destination) || !scene_add_clear(scene, &(scene_clear){.rect = rect}))
        return false;

    scene_framebuffer *framebuffer = &scene->framebuffer;
    framebuffer->attachments[RESOLVED_ATTACHMENT].first_plane = framebuffer->attachments[target].first_plane;
    framebuffer->resolved_target = target;
    framebuffer->resolved_rect = rect;
    return true;
}
