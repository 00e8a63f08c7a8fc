#include "drivers/cpu/shader/handle_lookup.h"

#include <stdlib.h>

#include "compiler/nir/nir_passes.h"
#include "drivers/cpu/shader/texture.h"
#include "util/hash.h"
#include "util/log.h"

#define BUCKET_COUNT 256
/* Enough for any kernel in machine code. */
#define STACK_WORKSPACE_BYTES 8192

/* All about an instruction that its kernel depends on. It has no padding. */
typedef struct lookup_site {
    nir_tex_info info;
    uint16_t op; /* nir_op */
    uint16_t stage;
} lookup_site;

#define SITE_WORDS (sizeof(lookup_site) / sizeof(uint32_t))

/* The values that a shader passes to run_lookups(). It gets the results back as the first four. */
typedef enum lookup_value {
    LOOKUP_HANDLE,
    /* These are equal in all lanes. */
    LOOKUP_ACTIVE_LANES,
    LOOKUP_WRITING_LANES,
    LOOKUP_SITE,
    /* Those of nir_tex_args that are present, in turn. */
    LOOKUP_SOURCES = LOOKUP_SITE + SITE_WORDS,
} lookup_value;

/* A lookup kernel's arguments are the values, the kernel_texture and this. */
typedef struct lookup_work {
    uint32_t results[4][JIT_LANES];
    uint32_t writing_lanes;
} lookup_work;

typedef struct lookup_key {
    lookup_site site;
    sampler_key sampler;
} lookup_key;

typedef struct lookup_kernel {
    struct lookup_kernel *next;
    lookup_key key;
    /* NULL if it could not be compiled. */
    jit_kernel *kernel;
} lookup_kernel;

/* Kernels are only ever added, so readers need no lock. */
struct lookup_kernels {
    pipe_object object;
    _Atomic(lookup_kernel *) buckets[BUCKET_COUNT];
};

static void destroy_kernels(void *object)
{
    lookup_kernels *kernels = object;
    for (unsigned i = 0; i < BUCKET_COUNT; i++) {
        for (lookup_kernel *entry = kernels->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            jit_kernel_destroy(entry->kernel);
            free(entry);
        }
    }
    free(kernels);
}

lookup_kernels *lookup_kernels_create(void)
{
    lookup_kernels *kernels = calloc(1, sizeof(*kernels));
    if (kernels)
        pipe_object_init(&kernels->object, destroy_kernels);
    return kernels;
}

typedef struct lookup_compile {
    lookup_kernel *entry;
    arena pool;
} lookup_compile;

static void compile_lookup(void *data)
{
    lookup_compile *compile = data;
    const lookup_key *key = &compile->entry->key;
    nir_builder builder = nir_builder_new_shader(&compile->pool, key->site.stage);
    nir_builder *b = &builder;
    nir_value *zero = nir_imm_int(b, 0);
    texture_lookup lookup = {
        .b = b,
        .op = key->site.op,
        .info = key->site.info,
        .textures = nir_kernel_argument(b, KERNEL_RESOURCES),
        .may_write = nir_lane_bit(b, EMIT_WORK_MEMBER(b, lookup_work, writing_lanes)),
    };
    unsigned value = LOOKUP_SOURCES;
    bits_foreach (source, lookup.info.present) {
        lookup.args.sources[source] =
            nir_load_lanes(b, nir_kernel_argument(b, KERNEL_CONSTANTS), zero, value++ * sizeof(uint32_t[JIT_LANES]),
                           sizeof(uint32_t), MEMORY_FIXED);
    }
    nir_value *results[4];
    emit_unit_lookup(&lookup, &key->sampler, results);
    for (unsigned i = 0; i < 4; i++) {
        nir_store_lanes(b, nir_kernel_argument(b, KERNEL_WORK), zero, results[i], i * sizeof(uint32_t[JIT_LANES]),
                        sizeof(uint32_t));
    }
    nir_clean_up(b->shader);
    compile->entry->kernel = jit_compile(b->shader, &(jit_options){.name = "lookup"});
}

/* Two threads may both compile one kernel, which does no harm. */
static const jit_kernel *find_kernel(lookup_kernels *kernels, const lookup_key *key)
{
    const size_t key_size = offsetof(lookup_key, sampler) + sizeof(key->sampler);
    _Atomic(lookup_kernel *) *bucket = &kernels->buckets[hash_bytes(key, key_size) % BUCKET_COUNT];
    for (const lookup_kernel *entry = atomic_load(bucket); entry; entry = entry->next) {
        if (memcmp((const void *)&entry->key, (const void *)key, key_size) == 0)
            return entry->kernel;
    }
    lookup_compile compile = {.entry = calloc(1, sizeof(lookup_kernel))};
    if (!compile.entry)
        return NULL;

    compile.entry->key = *key;
    const char *failure = arena_guard(compile_lookup, &compile);
    if (failure)
        log_message("cannot compile a lookup through a handle: %s", failure);
    arena_release(&compile.pool);
    if (failure == ARENA_OUT_OF_MEMORY) {
        free(compile.entry);
        return NULL;
    }
    while (!atomic_compare_exchange_weak(bucket, &compile.entry->next, compile.entry)) {
    }
    return compile.entry->kernel;
}

static pipe_target target_of_shape(sampler_shape shape)
{
    switch (shape.dim) {
    case SAMPLER_DIM_BUFFER:
        return PIPE_TARGET_BUFFER;
    case SAMPLER_DIM_1D:
        return shape.is_array ? PIPE_TARGET_1D_ARRAY : PIPE_TARGET_1D;
    case SAMPLER_DIM_3D:
        return PIPE_TARGET_3D;
    case SAMPLER_DIM_CUBE:
        return shape.is_array ? PIPE_TARGET_CUBE_ARRAY : PIPE_TARGET_CUBE;
    default:
        return shape.is_array ? PIPE_TARGET_2D_ARRAY : PIPE_TARGET_2D;
    }
}

/* Filters trust a texture to have the instruction's shape. Images are checked texel by texel. */
static bool suits(const resident_handle *handle, const lookup_site *site)
{
    if (site->op != NIR_OP_TEX)
        return !handle->sampler;
    return handle->sampler && handle->view->desc.target == target_of_shape(site->info.shape);
}

static void run_kernel(const jit_kernel *kernel, const void *values, const kernel_texture *texture, lookup_work *work)
{
    _Alignas(JIT_WORKSPACE_ALIGNMENT) uint8_t on_stack[STACK_WORKSPACE_BYTES];
    size_t size = ALIGN_UP(sizeof(jit_workspace) + kernel->workspace_size, JIT_WORKSPACE_ALIGNMENT);
    void *workspace = size <= sizeof(on_stack) ? on_stack : aligned_alloc(JIT_WORKSPACE_ALIGNMENT, size);
    if (!workspace)
        return;
    memset(workspace, 0, sizeof(jit_workspace));
    jit_run(kernel, workspace, values, texture, work);
    if (workspace != on_stack)
        free(workspace);
}

/* A handle that is not resident, or that does not suit the instruction, acts as a unit without a view. */
static void run_for_handle(const handle_table *table, uint32_t index, lookup_key key, const void *values,
                           lookup_work *work)
{
    const resident_handle *handle = find_resident_handle(table, index);
    if (handle && suits(handle, &key.site))
        key.sampler = handle->key;
    if (handle && !handle->is_written)
        work->writing_lanes = 0;
    const jit_kernel *kernel = find_kernel(table->kernels, &key);
    if (kernel)
        run_kernel(kernel, values, handle ? &handle->texture : NULL, work);
}

/* Each kernel runs all lanes, as derivatives need. Only the lanes that have its handle keep the results. */
static void run_lookups(const void *table, uint32_t values[][JIT_LANES])
{
    uint32_t site_words[SITE_WORDS];
    for (unsigned i = 0; i < SITE_WORDS; i++)
        site_words[i] = values[LOOKUP_SITE + i][0];
    lookup_key key = {0};
    memcpy(&key.site, site_words, sizeof(key.site));

    uint32_t results[4][JIT_LANES] = {0};
    for (uint32_t waiting = values[LOOKUP_ACTIVE_LANES][0], lanes; waiting; waiting &= ~lanes) {
        uint32_t index = values[LOOKUP_HANDLE][__builtin_ctz(waiting)];
        lanes = 0;
        bits_foreach (lane, waiting)
            lanes |= (values[LOOKUP_HANDLE][lane] == index) << lane;
        lookup_work work = {.writing_lanes = lanes & values[LOOKUP_WRITING_LANES][0]};
        run_for_handle(table, index, key, values, &work);
        bits_foreach (lane, lanes) {
            for (unsigned i = 0; i < 4; i++)
                results[i][lane] = work.results[i][lane];
        }
    }
    memcpy(values, results, sizeof(results));
}

void emit_handle_lookup(const texture_lookup *lookup, nir_value *results[4])
{
    nir_builder *b = lookup->b;
    nir_tex_args args = lookup->args;
    nir_value *values[LOOKUP_SOURCES + ARRAY_SIZE(args.sources)] = {[LOOKUP_HANDLE] = args.handle};
    values[LOOKUP_ACTIVE_LANES] = nir_ballot(b, nir_imm_bool(b, true));
    values[LOOKUP_WRITING_LANES] = lookup->may_write ? nir_ballot(b, lookup->may_write) : nir_imm_int(b, 0);

    lookup_site site = {.info = lookup->info, .op = lookup->op, .stage = b->shader->stage};
    unsigned count = LOOKUP_SOURCES;
    args.handle = args.unit_offset = NULL;
    site.info.present = 0;
    for (unsigned i = 0; i < ARRAY_SIZE(args.sources); i++) {
        if (args.sources[i]) {
            site.info.present |= BIT(i);
            values[count++] = args.sources[i];
        }
    }
    uint32_t site_words[SITE_WORDS];
    memcpy(site_words, &site, sizeof(site));
    for (unsigned i = 0; i < SITE_WORDS; i++)
        values[LOOKUP_SITE + i] = nir_imm_int(b, site_words[i]);

    nir_value *table = emit_pointer_member(b, lookup->textures, offsetof(kernel_resources, handles));
    nir_call_routine(b, emit_address(b, (uintptr_t)run_lookups), table, values, count, results, 4);
}
