#include "drivers/cpu/shader/shader.h"

#include <stdlib.h>

#include "compiler/nir/nir_passes.h"
#include "drivers/cpu/jit/split/split.h"
#include "util/float_mode.h"
#include "util/log.h"
#include "util/settings.h"

/* In the kernel over quads. Beyond this, the queue's overhead is small beside them. */
#define MAX_SPAN_KERNEL_INSTRS 700

static jit_kernel *compile_with(nir_shader *kernel, jit_options options)
{
    if (debug_enabled(DEBUG_NIR)) {
        text_buffer text = {.pool = kernel->pool};
        nir_print(kernel, &text);
        log_message("%s kernel:\n%s", options.name, text_string(&text));
    }
    options.interpret = debug_enabled(DEBUG_INTERP);
    /* The interpreter would gain nothing, and so it checks that no result changes. */
    options.has_independent_rounds &= !options.interpret;
    return jit_compile(kernel, &options);
}

static jit_kernel *compile_kernel(nir_shader *kernel, const char *name)
{
    return compile_with(kernel, (jit_options){.name = name});
}

typedef enum compile_outcome {
    COMPILED,
    COMPILE_LACKS_MEMORY,
    COMPILE_REFUSED,
} compile_outcome;

/* Runs a step of compiling, which folds constants, and says why if it is refused. */
static compile_outcome run_compile_step(void (*step)(void *data), void *data, arena *scratch)
{
    float_mode saved = float_mode_enter();
    const char *failure = arena_guard(step, data);
    float_mode_leave(saved);
    compile_outcome outcome = !failure                         ? COMPILED
                              : failure == ARENA_OUT_OF_MEMORY ? COMPILE_LACKS_MEMORY
                                                               : COMPILE_REFUSED;
    if (outcome == COMPILE_REFUSED)
        log_message("cannot compile a shader: %s", failure);
    arena_release(scratch);
    return outcome;
}

static void destroy_variant(shader_variant *variant)
{
    if (variant->kernel)
        jit_kernel_destroy(variant->kernel);
    if (variant->span_kernel)
        jit_kernel_destroy(variant->span_kernel);
    free(variant);
}

static void destroy_shader(void *object)
{
    pipe_shader *shader = object;
    while (shader->variants) {
        shader_variant *variant = shader->variants;
        shader->variants = variant->next;
        destroy_variant(variant);
    }
    if (shader->preamble)
        jit_kernel_destroy(shader->preamble);
    pthread_mutex_destroy(&shader->variants_lock);
    arena_release(&shader->pool);
    free(shader);
}

static bool note_instr(nir_builder *b, nir_instr *instr, void *data)
{
    pipe_shader *shader = data;
    if (instr->op == NIR_OP_LOAD_CONSTANT && instr->immediates[0] == 0 && is_plain_uniform_offset(instr->sources[0])) {
        uint32_t end = nir_constant_uint(instr->sources[0]) + sizeof(uint32_t);
        shader->uniforms_size = MAX(shader->uniforms_size, end);
    } else if (instr->op == NIR_OP_LOAD_INPUT && b->shader->stage == STAGE_FRAGMENT) {
        unsigned index = varying_index(b->shader->usage.inputs, instr->io.slot, instr->io.component);
        shader->has_centroid |= instr->io.interpolation_point == INTERPOLATE_AT_CENTROID;
        shader->needs_samples |= instr->io.interpolation_point == INTERPOLATE_AT_SAMPLE;
        if (instr->io.interpolation == INTERPOLATE_FLAT)
            shader->flat_varyings[index / 64] |= BIT64(index % 64);
        if (instr->io.interpolation == INTERPOLATE_NOPERSPECTIVE)
            shader->linear_varyings[index / 64] |= BIT64(index % 64);
    } else if (instr->op == NIR_OP_LOAD_SYSTEM_VALUE) {
        shader->needs_samples |= instr->io.slot == SYSTEM_SAMPLE_ID || instr->io.slot == SYSTEM_SAMPLE_POSITION;
    }
    shader->has_centroid |= instr->op == NIR_OP_INTERPOLATE_AT_CENTROID;
    shader->source.demotes |= instr->op == NIR_OP_DEMOTE_IF;
    shader->sees_helpers |= instr->op == NIR_OP_IS_HELPER_INVOCATION;
    return false;
}

typedef struct shader_creation {
    pipe_shader *shader;
    const nir_shader *original;
    const pipe_stream_layout *stream_layout;
    arena scratch;
} shader_creation;

static uint32_t count_units(uint32_t used_units)
{
    return used_units ? floor_log2(used_units) + 1 : 0;
}

static void prepare_shader(void *data)
{
    shader_creation *creation = data;
    pipe_shader *shader = creation->shader;
    nir_shader *nir = nir_shader_clone(&shader->pool, creation->original);
    shader->source.nir = nir;
    nir_lower_locals_to_scratch(nir);
    if (nir->usage.has_subgroup_ops)
        nir_lower_subgroup_reductions(nir, JIT_LANES);
    split_wide_values(nir);
    nir_gather_usage(nir);
    nir_visit_instrs(nir, note_instr, shader);
    shader->source.first_image_slot = count_units(nir->usage.texture_units);
    shader->texture_slot_count = shader->source.first_image_slot + count_units(nir->usage.image_units);
    if (nir->stage == STAGE_TESS_EVALUATION) {
        /* Its vertices carry their patch's ID to the later stages. */
        nir->usage.outputs[VARYING_PRIMITIVE_ID] = BIT(0);
        nir->usage.output_slots |= BIT(VARYING_PRIMITIVE_ID);
    }
    shader->varying_count = varying_index(nir->usage.inputs, VARYING_SLOT_COUNT, 0);
    if (creation->stream_layout)
        shader->stream_copies = plan_stream_copies(&shader->pool, creation->stream_layout, nir->usage.outputs);

    if (nir->stage == STAGE_FRAGMENT)
        shader->questions = find_uniform_questions(nir);
    nir_shader *preamble = extract_preamble(&creation->scratch, nir, &shader->source.preamble_size);
    if (preamble)
        shader->preamble = compile_kernel(preamble, "preamble");
}

pipe_shader *cpu_shader_create(UNUSED pipe_screen *screen, const nir_shader *nir,
                               const pipe_stream_layout *stream_layout)
{
    pipe_shader *shader = calloc(1, sizeof(*shader));
    if (!shader)
        return NULL;

    pipe_object_init(&shader->object, destroy_shader);
    pthread_mutex_init(&shader->variants_lock, NULL);
    shader_creation creation = {.shader = shader, .original = nir, .stream_layout = stream_layout};
    if (run_compile_step(prepare_shader, &creation, &creation.scratch) != COMPILED) {
        destroy_shader(&shader->object);
        return NULL;
    }
    return shader;
}

typedef struct variant_creation {
    const kernel_source *source;
    const void *key;
    shader_variant *variant;
    arena scratch;
} variant_creation;

static void compile_vertex_variant(void *data)
{
    static nir_shader *(*const builders[])(arena * pool, const kernel_source *source, const vertex_key *key) = {
        [STAGE_VERTEX] = build_vertex_kernel,
        [STAGE_TESS_CONTROL] = build_tess_control_kernel,
        [STAGE_TESS_EVALUATION] = build_tess_evaluation_kernel,
        [STAGE_GEOMETRY] = build_geometry_kernel,
    };
    variant_creation *creation = data;
    shader_variant *variant = creation->variant;
    const vertex_key *key = creation->key;
    shader_stage stage = creation->source->nir->stage;
    if (key->role == VERTEX_FROM_RAW)
        variant->kernel =
            compile_kernel(build_projection_kernel(&creation->scratch, creation->source, key), "projection");
    else
        variant->kernel =
            compile_kernel(builders[stage](&creation->scratch, creation->source, key), shader_stage_name(stage));
    variant->workspace_size = variant->kernel->workspace_size;
}

static void compile_fragment_variant(void *data)
{
    variant_creation *creation = data;
    shader_variant *variant = creation->variant;
    const fragment_key *key = creation->key;
    nir_shader *quads = build_fragment_kernel(&creation->scratch, creation->source, key, LOOP_OVER_QUADS);
    nir_gather_usage(quads);
    uint32_t instr_count = quads->usage.instr_count;
    bool is_independent = !creation->source->nir->usage.has_side_effects;
    variant->kernel = compile_with(quads, (jit_options){.name = "quads", .has_independent_rounds = is_independent});
    variant->workspace_size = variant->kernel->workspace_size;

    variant->fetches_targets = creation->source->nir->usage.system_values & BIT(SYSTEM_TARGET_COLOR);
    if (instr_count <= MAX_SPAN_KERNEL_INSTRS && !variant->fetches_targets && !key->shades_samples) {
        nir_shader *spans = build_fragment_kernel(&creation->scratch, creation->source, key, LOOP_OVER_SPANS);
        jit_options options = {
            .name = "spans", .has_independent_rounds = is_independent, .most_inner_rounds = TILE_QUADS / 2};
        variant->span_kernel = compile_with(spans, options);
        variant->workspace_size = MAX(variant->workspace_size, variant->span_kernel->workspace_size);
    }
}

static void compile_compute_variant(void *data)
{
    variant_creation *creation = data;
    shader_variant *variant = creation->variant;
    variant->kernel =
        compile_kernel(build_compute_kernel(&creation->scratch, creation->source, creation->key), "compute");
    variant->workspace_size = variant->kernel->workspace_size;
}

static shader_variant *create_variant(pipe_shader *shader, const void *key, size_t key_size,
                                      void (*compile)(void *data))
{
    shader_variant *variant = calloc(1, sizeof(*variant) + key_size);
    if (!variant)
        return NULL;

    memcpy(variant->key, key, key_size);
    variant_creation creation = {.source = &shader->source, .key = key, .variant = variant};
    compile_outcome outcome = run_compile_step(compile, &creation, &creation.scratch);
    variant->is_refused = outcome == COMPILE_REFUSED;
    if (outcome == COMPILE_LACKS_MEMORY) {
        destroy_variant(variant);
        return NULL;
    }
    return variant;
}

/* The variants are kept in order of their last use, so the search seldom passes the first few. */
static const shader_variant *find_variant(pipe_shader *shader, const void *key, size_t samplers_offset,
                                          void (*compile)(void *data))
{
    size_t key_size = samplers_offset + shader->texture_slot_count * sizeof(sampler_key);
    pthread_mutex_lock(&shader->variants_lock);
    shader_variant **link = &shader->variants;
    while (*link && memcmp((*link)->key, key, key_size) != 0)
        link = &(*link)->next;

    shader_variant *variant = *link;
    if (variant)
        *link = variant->next;
    else
        variant = create_variant(shader, key, key_size, compile);
    if (variant) {
        variant->next = shader->variants;
        shader->variants = variant;
    }
    pthread_mutex_unlock(&shader->variants_lock);
    return variant && !variant->is_refused ? variant : NULL;
}

const shader_variant *cpu_vertex_variant(pipe_shader *shader, const vertex_key *key)
{
    return find_variant(shader, key, offsetof(vertex_key, samplers), compile_vertex_variant);
}

const shader_variant *cpu_fragment_variant(pipe_shader *shader, const fragment_key *key)
{
    return find_variant(shader, key, offsetof(fragment_key, samplers), compile_fragment_variant);
}

const shader_variant *cpu_compute_variant(pipe_shader *shader, const sampler_key *samplers)
{
    return find_variant(shader, samplers, 0, compile_compute_variant);
}
