#include "gl/state_tracker/variant.h"

#include <stdlib.h>

#include "compiler/nir/nir_passes.h"
#include "gl/state_tracker/capture.h"
#include "gl/state_tracker/shader_builder.h"
#include "gl/state_tracker/state_tracker.h"
#include "util/log.h"

/* A program's variants. Lists only grow, at their heads, so contexts read them without a lock. */
typedef struct st_program {
    pipe_screen *screen;
    _Atomic(st_variant *) variants[STAGE_COUNT];
} st_program;

typedef struct variant_job {
    const gl_executable *executable;
    shader_stage stage;
    const st_shader_key *key;
    arena pool;
    st_builder builder;
    const nir_shader *shader;
} variant_job;

typedef struct insertion {
    hash_map *map;
    st_variant *variant;
} insertion;

static void lower_variant(variant_job *job, nir_shader *shader)
{
    if (job->stage == STAGE_FRAGMENT)
        st_lower_fragment_variant(&job->builder, shader, &job->key->variant);
    else
        st_lower_vertex_variant(&job->builder, shader, &job->key->variant);
}

static void generate(void *data)
{
    variant_job *job = data;
    nir_builder b = nir_builder_new_shader(&job->pool, job->stage);
    job->builder.b = &b;
    if (job->stage == STAGE_FRAGMENT)
        st_build_fixed_fragment(&job->builder, &job->key->fragment);
    else
        st_build_fixed_vertex(&job->builder, &job->key->vertex);
    nir_gather_usage(b.shader);
    lower_variant(job, b.shader);
    nir_clean_up(b.shader);
    nir_fuse_multiply_add(b.shader);
    nir_gather_usage(b.shader);
    job->shader = b.shader;
}

static void derive(void *data)
{
    static const st_variant_key plain;
    variant_job *job = data;
    const linked_stage *linked = &job->executable->linked->stages[job->stage];
    job->builder.constant_size = ALIGN_UP(linked->constant_size, sizeof(float));
    for (uint32_t i = 0; i < linked->state_uniform_count; i++)
        st_bind_state(&job->builder, &job->pool, linked->state_uniforms[i].name, linked->state_uniforms[i].offset);

    job->shader = linked->shader;
    const nir_stage_layout *layout = &linked->shader->layout;
    if (memcmp(&job->key->variant, &plain, sizeof(plain)) == 0 && !layout->origin_upper_left &&
        !layout->pixel_center_integer)
        return;
    /* No algebraic rule runs, so what the program computes keeps its bits in every variant. */
    nir_shader *shader = nir_shader_clone(&job->pool, linked->shader);
    lower_variant(job, shader);
    nir_remove_dead_code(shader);
    nir_gather_usage(shader);
    job->shader = shader;
}

static pipe_shader *create_shader(pipe_screen *screen, const variant_job *job)
{
    if (job->key->variant.purpose == VARIANT_CAPTURES) {
        pipe_stream_layout layout;
        st_make_capture_layout(&job->shader->usage, &layout);
        return screen->create_shader(screen, job->shader, &layout);
    }
    bool may_record = job->executable && job->stage == gl_last_vertex_stage_of(job->executable->linked->stage_mask);
    return screen->create_shader(screen, job->shader, may_record ? job->executable->stream_layout : NULL);
}

static void take_constant_layout(st_variant *variant, const linked_stage *linked)
{
    variant->uniform_size = linked->uniform_size;
    variant->subroutine_offset = linked->subroutine_offset;
    variant->subroutine_count = linked->subroutine_locations.count;
    if (variant->subroutine_count)
        variant->dirty_bits |= DIRTY_SUBROUTINES;
}

static st_variant *finish_variant(pipe_screen *screen, variant_job *job)
{
    uint32_t binding_count = job->builder.bindings.count;
    st_variant *variant = malloc(sizeof(*variant) + binding_count * sizeof(st_state_binding));
    if (!variant)
        return NULL;
    bool is_evaluated = job->key->variant.purpose == VARIANT_IS_EVALUATED;
    *variant = (st_variant){
        .key = *job->key,
        .shader = is_evaluated ? NULL : create_shader(screen, job),
        .usage = job->shader->usage,
        .stage = job->stage,
        .constant_size = job->builder.constant_size,
        .binding_count = binding_count,
    };
    if (!variant->shader && !is_evaluated) {
        free(variant);
        return NULL;
    }
    if (job->executable)
        take_constant_layout(variant, &job->executable->linked->stages[job->stage]);
    for (uint32_t i = 0; i < binding_count; i++) {
        variant->bindings[i] = job->builder.bindings.items[i];
        variant->dirty_bits |= variant->bindings[i].dirty_bits;
    }
    if (is_evaluated) {
        variant->nir = job->shader;
        variant->pool = job->pool;
        job->pool = (arena){0};
    }
    return variant;
}

static st_variant *create_variant(gl_context *ctx, const gl_executable *executable, shader_stage stage,
                                  const st_shader_key *key)
{
    variant_job job = {
        .executable = executable,
        .stage = stage,
        .key = key,
        .builder.ati_code = gl_ati_running_code(&ctx->arb.ati),
    };
    const char *failure = arena_guard(executable ? derive : generate, &job);
    if (failure && failure != ARENA_OUT_OF_MEMORY)
        log_message("cannot make a %s shader: %s", shader_stage_name(stage), failure);
    st_variant *variant = failure ? NULL : finish_variant(ctx->screen, &job);
    arena_release(&job.pool);
    return variant;
}

static void destroy_variants(pipe_screen *screen, st_variant *variant)
{
    while (variant) {
        st_variant *next = variant->next;
        if (variant->shader)
            screen->destroy_shader(screen, variant->shader);
        arena_release(&variant->pool);
        free(variant);
        variant = next;
    }
}

static void destroy_program(st_program *program)
{
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++)
        destroy_variants(program->screen, program->variants[stage]);
    free(program);
}

static st_program *get_program(pipe_screen *screen, gl_executable *executable)
{
    st_program *known = executable->translation;
    if (known)
        return known;
    st_program *program = calloc(1, sizeof(*program));
    if (!program)
        return NULL;
    program->screen = screen;
    if (!atomic_compare_exchange_strong(&executable->translation, &known, program)) {
        free(program);
        return known;
    }
    executable->destroy_translation = destroy_program;
    return program;
}

static const st_variant *get_program_variant(gl_context *ctx, gl_executable *executable, shader_stage stage,
                                             const st_shader_key *key)
{
    st_program *program = get_program(ctx->screen, executable);
    if (!program)
        return NULL;
    for (const st_variant *known = program->variants[stage]; known; known = known->next) {
        if (memcmp(&known->key.variant, &key->variant, sizeof(key->variant)) == 0)
            return known;
    }
    st_variant *variant = create_variant(ctx, executable, stage, key);
    while (variant && !atomic_compare_exchange_weak(&program->variants[stage], &variant->next, variant))
        continue;
    return variant;
}

static void insert_generated(void *data)
{
    insertion *new = data;
    map_find_or_add(new->map, &new->variant->key, sizeof(new->variant->key))->value = new->variant;
}

static const st_variant *get_generated_variant(gl_context *ctx, shader_stage stage, const st_shader_key *key)
{
    st_shader_state *shaders = &ctx->st->shaders;
    hash_map *map = &shaders->generated[stage];
    st_variant *variant = map_find(map, key, sizeof(*key));
    if (variant)
        return variant;
    map->pool = &shaders->pool;
    variant = create_variant(ctx, NULL, stage, key);
    if (variant && arena_guard(insert_generated, &(insertion){.map = map, .variant = variant})) {
        destroy_variants(ctx->screen, variant);
        return NULL;
    }
    return variant;
}

const st_variant *st_get_variant(gl_context *ctx, gl_executable *executable, shader_stage stage,
                                 const st_shader_key *key)
{
    return executable ? get_program_variant(ctx, executable, stage, key) : get_generated_variant(ctx, stage, key);
}

void st_free_generated_variants(gl_context *ctx)
{
    st_shader_state *shaders = &ctx->st->shaders;
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        map_foreach (entry, &shaders->generated[stage])
            destroy_variants(ctx->screen, entry->value);
    }
    arena_release(&shaders->pool);
}
