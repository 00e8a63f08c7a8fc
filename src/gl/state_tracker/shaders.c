/* Chooses the shader of each stage for a draw, and keeps its buffers and its tables of samplers and images current. */
#include <stdlib.h>

#include "gl/state_tracker/state_tracker.h"
#include "gl/state_tracker/variant.h"

/* What the keys are made from, in a context that has fixed function. */
#define COMMON_KEY_BITS (DIRTY_PROGRAM | DIRTY_RASTERIZER | DIRTY_PRIMITIVE_CLASS | DIRTY_FRAMEBUFFER)
#define FRAGMENT_KEY_BITS (COMMON_KEY_BITS | DIRTY_FRAGMENT_KEY)
#define VERTEX_KEY_BITS (COMMON_KEY_BITS | DIRTY_VERTEX_KEY)

gl_executable *st_stage_executable(const gl_context *ctx, shader_stage stage)
{
    gl_executable *executable = ctx->program.stages[stage];
    return executable ? executable : gl_arb_executable(&ctx->arb, stage);
}

uint32_t st_applied_clip_distances(const gl_context *ctx, const st_variant *variant)
{
    const uint8_t *written = &variant->usage.outputs[VARYING_CLIP_DISTANCE0];
    return ctx->legacy.transform.enabled_clip_planes & (written[0] | written[1] << 4);
}

void st_write_state_uniforms(gl_context *ctx, const st_variant *variant, gl_dirty dirty, uint8_t *constants)
{
    for (uint32_t i = 0; i < variant->binding_count; i++) {
        const st_state_binding *binding = &variant->bindings[i];
        if (binding->dirty_bits & dirty)
            gl_state_uniform_read(ctx, binding->uniform, (float *)(constants + binding->offset));
    }
    for (uint32_t i = 0; i < variant->subroutine_count && dirty & DIRTY_SUBROUTINES; i++) {
        uint32_t choice = ctx->program.subroutines[variant->stage][i];
        memcpy(constants + variant->subroutine_offset + i * sizeof(choice), &choice, sizeof(choice));
    }
}

/* Contexts share a program's own constants, so a shader that also reads GL state, or subroutines, gets a copy. */
static bool reads_context(const st_variant *variant)
{
    return variant->binding_count || variant->subroutine_count;
}

static void set_constants(gl_context *ctx, shader_stage stage, bool uniforms_changed, gl_dirty dirty)
{
    st_stage_state *state = &ctx->st->shaders.stages[stage];
    const st_variant *variant = state->variant;
    const uint8_t *constants = NULL;
    if (state->executable) {
        state->constants_version = gl_executable_constants_version(state->executable, stage);
        constants = state->executable->stages[stage].constants;
    }
    if (reads_context(variant)) {
        if (uniforms_changed && constants)
            memcpy(state->constants, constants, variant->uniform_size);
        st_write_state_uniforms(ctx, variant, dirty, state->constants);
        constants = state->constants;
    }
    ctx->st->pipe->set_constants(ctx->st->pipe, stage, constants, variant->constant_size);
}

static void set_buffers(gl_context *ctx, shader_stage stage, const gl_executable *executable)
{
    pipe_context *pipe = ctx->st->pipe;
    const linked_stage *linked = &executable->linked->stages[stage];
    for (uint32_t i = 0; i < linked->block_count; i++) {
        uint32_t point = executable->block_bindings[linked->blocks[i]];
        pipe_buffer_range range = gl_buffer_binding_range(&ctx->buffers.uniform[point]);
        pipe->set_constant_buffer(pipe, stage, i + 1, &range);
    }
    for (uint32_t i = 0; i < linked->storage_buffer_count; i++) {
        const linked_storage_buffer *buffer = &linked->storage_buffers[i];
        const gl_buffer_binding *points = buffer->holds_counters ? ctx->buffers.atomic_counter : ctx->buffers.storage;
        pipe_buffer_range range = gl_buffer_binding_range(&points[gl_storage_binding_point(executable, buffer)]);
        pipe->set_storage_buffer(pipe, stage, i, &range);
    }
}

static void set_program_bindings(gl_context *ctx, shader_stage stage)
{
    st_stage_state *state = &ctx->st->shaders.stages[stage];
    const gl_executable *executable = state->executable;
    const linked_stage *linked = &executable->linked->stages[stage];
    state->bindings_version = gl_executable_bindings_version(executable);
    set_buffers(ctx, stage, executable);

    if (state->sampler_mask || linked->sampler_count || linked->shader->usage.uses_handles)
        ctx->dirty |= DIRTY_TEXTURES;
    state->sampler_mask = low_bits(linked->sampler_count);
    for (uint32_t i = 0; i < linked->sampler_count; i++)
        state->samplers[i] = (st_sampler){executable->stages[stage].texture_units[i], linked->samplers[i].shape};

    if (state->image_count || linked->image_count)
        ctx->dirty |= DIRTY_TEXTURES | DIRTY_IMAGES;
    state->image_count = linked->image_count;
    for (uint32_t i = 0; i < linked->image_count; i++)
        state->images[i] = (st_image){executable->stages[stage].image_units[i], linked->images[i].shape};
}

static void set_fixed_samplers(gl_context *ctx, shader_stage stage)
{
    st_stage_state *state = &ctx->st->shaders.stages[stage];
    ctx->dirty |= DIRTY_TEXTURES | (state->image_count ? DIRTY_IMAGES : 0);
    state->image_count = 0;
    state->sampler_mask = stage == STAGE_FRAGMENT && state->variant ? state->variant->key.fragment.units : 0;
    bits_foreach (unit, state->sampler_mask) {
        const st_texture_unit_key *key = &state->variant->key.fragment.unit[unit];
        state->samplers[unit] =
            (st_sampler){unit, {.dim = key->dim, .result = TYPE_FLOAT, .is_shadow = key->is_shadow}};
    }
}

static bool reserve_constants(st_stage_state *state, const st_variant *variant)
{
    if (!reads_context(variant) || variant->constant_size <= state->constant_capacity)
        return true;
    uint8_t *constants = calloc(1, variant->constant_size);
    if (!constants)
        return false;
    free(state->constants);
    state->constants = constants;
    state->constant_capacity = variant->constant_size;
    return true;
}

static void bind_variant(gl_context *ctx, shader_stage stage, gl_executable *executable, const st_variant *variant)
{
    st_shader_state *shaders = &ctx->st->shaders;
    st_stage_state *state = &shaders->stages[stage];
    pipe_context *pipe = ctx->st->pipe;
    gl_executable *replaced = state->executable;
    state->executable = gl_executable_acquire(executable);
    state->variant = variant;
    shaders->stage_mask = (shaders->stage_mask & ~BIT(stage)) | (variant ? BIT(stage) & GRAPHICS_STAGES : 0);

    pipe->bind_shader(pipe, stage, variant ? variant->shader : NULL);
    if (variant)
        set_constants(ctx, stage, true, DIRTY_ALL);
    else
        pipe->set_constants(pipe, stage, NULL, 0);
    if (executable)
        set_program_bindings(ctx, stage);
    else
        set_fixed_samplers(ctx, stage);
    gl_executable_release(replaced);
}

/* `varyings` are those that the fragment stage reads. */
static bool select_stage(gl_context *ctx, shader_stage stage, uint64_t varyings)
{
    st_stage_state *state = &ctx->st->shaders.stages[stage];
    gl_executable *executable = st_stage_executable(ctx, stage);
    bool has_fixed_function = gl_has_fixed_function(ctx);
    if (!executable && stage != STAGE_VERTEX && !(stage == STAGE_FRAGMENT && has_fixed_function)) {
        if (state->variant)
            bind_variant(ctx, stage, NULL, NULL);
        return true;
    }

    st_shader_key key;
    memset(&key, 0, sizeof(key));
    if (has_fixed_function && stage == STAGE_FRAGMENT)
        st_make_fragment_key(ctx, &key);
    else if (stage == STAGE_FRAGMENT && ctx->raster.line.smooth)
        key.variant.smoothing = st_find_smoothing(ctx);
    else if (has_fixed_function)
        st_make_vertex_key(ctx, stage, varyings, &key);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): keys are zeroed, the whole of their union included. */
    if (state->variant && state->executable == executable && memcmp(&state->variant->key, &key, sizeof(key)) == 0)
        return true;

    const st_variant *variant = st_get_variant(ctx, executable, stage, &key);
    if (!variant || !reserve_constants(state, variant))
        return false;
    bind_variant(ctx, stage, executable, variant);
    return true;
}

static void update_interface(gl_context *ctx)
{
    st_shader_state *shaders = &ctx->st->shaders;
    const st_stage_state *last = &shaders->stages[gl_last_vertex_stage(&ctx->program)];
    const st_variant *fragment = shaders->stages[STAGE_FRAGMENT].variant;
    uint64_t outputs = last->variant->usage.output_slots;
    bool obeys_point_size = !last->executable || gl_is_es(ctx) || ctx->raster.point.size_from_program;
    st_shader_interface interface = {
        .vertex_inputs = shaders->stages[STAGE_VERTEX].variant->usage.input_slots,
        .clip_distances = st_applied_clip_distances(ctx, last->variant),
        .point_size_from_shader = obeys_point_size && outputs & BIT64(VARYING_POINT_SIZE),
        .smooths_points = fragment && fragment->key.variant.smoothing == SMOOTH_POINTS,
        .smooths_lines = fragment && fragment->key.variant.smoothing == SMOOTH_LINES,
    };
    if (memcmp(&interface, &shaders->interface, sizeof(interface)) != 0) {
        shaders->interface = interface;
        ctx->dirty |= DIRTY_SHADER_INTERFACE;
    }
}

static bool select_shaders(gl_context *ctx, gl_dirty dirty)
{
    const st_stage_state *fragment = &ctx->st->shaders.stages[STAGE_FRAGMENT];
    const st_variant *earlier = fragment->variant;
    if (dirty & FRAGMENT_KEY_BITS && !select_stage(ctx, STAGE_FRAGMENT, 0))
        return false;
    if (!(dirty & VERTEX_KEY_BITS) && fragment->variant == earlier)
        return true;
    uint64_t varyings = fragment->variant ? fragment->variant->usage.input_slots : 0;
    for (shader_stage stage = STAGE_VERTEX; stage < STAGE_FRAGMENT; stage++) {
        if (!select_stage(ctx, stage, varyings))
            return false;
    }
    update_interface(ctx);
    return true;
}

static st_vertex_traits find_vertex_traits(const gl_context *ctx)
{
    const st_vertex_traits *batch = ctx->st->shaders.batch_traits;
    const gl_vertex_array *arrays = ctx->arrays.bound;
    uint8_t held = batch ? batch->texcoords : arrays->enabled >> ATTRIBUTE_TEXCOORD0;
    st_vertex_traits traits = {
        .materials = batch ? batch->materials : 0,
        .has_colors = batch ? batch->has_colors : arrays->enabled & (BIT(ATTRIBUTE_COLOR0) | BIT(ATTRIBUTE_COLOR1)),
        .has_point_size = !batch && arrays->enabled & BIT(ATTRIBUTE_POINT_SIZE),
    };
    for (unsigned unit = 0; unit < GL_LEGACY_TEXTURE_UNITS; unit++) {
        unsigned slot = ATTRIBUTE_TEXCOORD0 + unit;
        if (!ctx->legacy.texture_units[unit].enabled_targets)
            continue;
        bool is_projective = ctx->legacy.current[slot].f[3] != 1;
        if (held & BIT(unit))
            is_projective = batch ? batch->projective_texcoords & BIT(unit) : arrays->attributes[slot].size == 4;
        traits.projective_texcoords |= is_projective << unit;
    }
    return traits;
}

/* Adds the bits that follow from others, and from what has no bit. */
static gl_dirty widen_dirty_bits(gl_context *ctx, gl_dirty dirty)
{
    st_shader_state *shaders = &ctx->st->shaders;
    if (!st_stage_executable(ctx, STAGE_VERTEX)) {
        st_vertex_traits traits = find_vertex_traits(ctx);
        if (memcmp(&traits, &shaders->traits, sizeof(traits)) != 0)
            dirty |= DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY;
        shaders->traits = traits;
    }
    if (dirty & DIRTY_TEXTURES && !st_stage_executable(ctx, STAGE_FRAGMENT))
        dirty |= DIRTY_FRAGMENT_KEY;
    /* Generated shaders read the colour itself where a material follows it. */
    if (dirty & DIRTY_CURRENT_ATTRIBUTES && ctx->legacy.lighting.color_material &&
        (st_stage_executable(ctx, STAGE_VERTEX) || st_stage_executable(ctx, STAGE_FRAGMENT)))
        dirty |= DIRTY_MATERIAL;
    return dirty;
}

bool st_update_shaders(gl_context *ctx, gl_dirty dirty)
{
    st_shader_state *shaders = &ctx->st->shaders;
    if (gl_has_fixed_function(ctx))
        dirty = widen_dirty_bits(ctx, dirty);
    if (dirty & (VERTEX_KEY_BITS | DIRTY_FRAGMENT_KEY) && !select_shaders(ctx, dirty)) {
        ctx->dirty |= dirty;
        return false;
    }

    bits_foreach (stage, shaders->stage_mask) {
        const st_stage_state *state = &shaders->stages[stage];
        const gl_executable *executable = state->executable;
        bool uniforms_changed =
            executable && gl_executable_constants_version(executable, stage) != state->constants_version;
        if (uniforms_changed || dirty & state->variant->dirty_bits)
            set_constants(ctx, stage, uniforms_changed, dirty);
        if (executable && (dirty & (DIRTY_UNIFORM_BUFFERS | DIRTY_STORAGE_BUFFERS) ||
                           gl_executable_bindings_version(executable) != state->bindings_version))
            set_program_bindings(ctx, stage);
    }
    return true;
}

bool st_update_compute_shader(gl_context *ctx)
{
    static const st_shader_key plain;
    gl_executable *executable = ctx->program.stages[STAGE_COMPUTE];
    const st_variant *variant = st_get_variant(ctx, executable, STAGE_COMPUTE, &plain);
    if (!variant || !reserve_constants(&ctx->st->shaders.stages[STAGE_COMPUTE], variant))
        return false;
    bind_variant(ctx, STAGE_COMPUTE, executable, variant);
    return true;
}

void st_forget_shaders(gl_context *ctx)
{
    bits_foreach (stage, ctx->st->shaders.stage_mask)
        bind_variant(ctx, stage, NULL, NULL);
    ctx->dirty |= DIRTY_PROGRAM;
}

void st_free_shaders(gl_context *ctx)
{
    st_forget_shaders(ctx);
    if (ctx->st->shaders.stages[STAGE_COMPUTE].variant)
        bind_variant(ctx, STAGE_COMPUTE, NULL, NULL);
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++)
        free(ctx->st->shaders.stages[stage].constants);
    st_free_generated_variants(ctx);
}
