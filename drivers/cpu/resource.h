/*
 * Buffers and textures in host memory.
 *
 * A texture is linear. Each level holds its layers in turn, and each layer one whole image for each sample. Images are
 * padded to eight columns and two rows, and a kernel may read a few bytes past the last.
 *
 * The bytes live in a storage, which recorded work refers to. So a resource that is overwritten while work still reads
 * it can be renamed: it gets a new storage, and nobody waits. Another thread could be reading the old storage's address
 * just then, so only a resource that one context alone has used is renamed.
 */
#pragma once

#include "drivers/cpu/tile_size.h"
#include "pipe/context.h"
#include "pipe/object.h"

/* The words that all pixels of a tile are known to hold. Such a tile need not be read, nor cleared again. */
typedef struct tile_memo {
    uint32_t words[PIXEL_MAX_WORDS];
    uint32_t known_words;
} tile_memo;

typedef struct cpu_storage {
    pipe_object object;
    uint8_t *data;
    void *allocation;
    size_t size;
    /* The last submitted scenes that use it, and that write it. */
    atomic_uint_fast64_t last_use;
    atomic_uint_fast64_t last_write;
    /* One for each tile of the first level and layer, by rows; NULL unless the resource is a render target. */
    tile_memo *memos;
    uint32_t memo_count;
    /* False while no memo knows anything. */
    bool has_memos;
} cpu_storage;

typedef struct cpu_level {
    uint32_t offset;
    uint32_t row_pitch;
    /* From one sample's image to the next. */
    uint32_t image_pitch;
} cpu_level;

typedef struct cpu_resource {
    pipe_resource base;
    cpu_storage *storage;
    size_t size;
    cpu_level levels[PIPE_MAX_LEVELS];
    /* Mappings and resident handles. A resource that has any is not renamed. */
    atomic_uint mappings;
    /* The one context that has used it; NULL before that; or the resource itself, once several have. */
    _Atomic(const void *) user;
} cpu_resource;

static inline cpu_resource *cpu_resource_of(pipe_resource *resource)
{
    return (cpu_resource *)resource;
}

pipe_resource *cpu_resource_create(pipe_screen *screen, const pipe_resource_desc *desc);
void cpu_resource_destroy(pipe_screen *screen, pipe_resource *resource);

typedef enum rename_contents {
    RENAME_TO_COPY,
    RENAME_TO_ZEROS,
    /* The caller writes every byte that counts. */
    RENAME_TO_ANYTHING,
} rename_contents;

/* Gives the resource a new storage. Returns false without memory. */
bool cpu_resource_rename(cpu_resource *resource, rename_contents contents);

void cpu_resource_change_user(pipe_context *pipe, cpu_resource *resource);

/* A context calls this before it looks at a resource's storage. Takes NULL too. */
static inline void cpu_resource_use(pipe_context *pipe, pipe_resource *resource)
{
    const void *user = resource ? atomic_load(&cpu_resource_of(resource)->user) : pipe;
    if (UNLIKELY(user != pipe && user != resource))
        cpu_resource_change_user(pipe, cpu_resource_of(resource));
}

/* Where one image starts. */
static inline uint8_t *cpu_resource_image(const cpu_resource *resource, unsigned level, unsigned layer, unsigned sample)
{
    const cpu_level *layout = &resource->levels[level];
    size_t image = (size_t)layer * resource->base.desc.samples + sample;
    return resource->storage->data + layout->offset + image * layout->image_pitch;
}

/* Waits until the calling thread may read the resource's bytes, or write them too. Call it before either. */
void cpu_resource_synchronize(pipe_context *pipe, pipe_resource *resource, bool writes);
