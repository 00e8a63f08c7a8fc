/* Works out what happens to a draw's fragments: which kernel shades them, and which tests run before it and after. */
#include "drivers/cpu/context.h"

#define ALL_COMPONENTS 0xfu

static const format_info *depth_stencil_format(const cpu_context *ctx)
{
    const pipe_surface *surface = &ctx->framebuffer.depth_stencil;
    return format_describe(surface->texture ? surface->format : FORMAT_NONE);
}

/* The greatest value of a fixed-point depth buffer, or 0 for one of floats. */
static float depth_scale(const cpu_context *ctx)
{
    const format_info *format = depth_stencil_format(ctx);
    if (!format->has_depth)
        return (float)low_bits(24);
    format_channel depth = format->channels[format->swizzle[0]];
    return depth.type == CHANNEL_FLOAT ? 0 : (float)low_bits(depth.bits);
}

depth_offset depth_offset_of(const cpu_context *ctx)
{
    const pipe_rasterizer_desc *raster = &ctx->rasterizer->desc;
    float scale = depth_scale(ctx);
    /* Rounding could lose one step of the buffer. Near 1, a float is itself as coarse as 24 bits are. */
    const float steps = 1.125f;
    float resolution = scale == 0 ? 0 : MAX(steps / scale, 0x1p-23f);
    return (depth_offset){raster->offset_factor, raster->offset_units, raster->offset_clamp, resolution};
}

/* The bound tests, less those without a buffer and the writes that change nothing. */
static pipe_depth_stencil_desc effective_tests(const cpu_context *ctx)
{
    pipe_depth_stencil_desc desc = ctx->depth_stencil->desc;
    desc.depth_test &= depth_stencil_format(ctx)->has_depth;
    desc.depth_write &= desc.depth_test;
    desc.stencil_test &= depth_stencil_format(ctx)->has_stencil;
    for (unsigned face = 0; face < PIPE_FACE_COUNT; face++) {
        pipe_stencil_face *stencil = &desc.stencil[face];
        bool keeps = stencil->fail_op == PIPE_STENCIL_KEEP && stencil->depth_fail_op == PIPE_STENCIL_KEEP &&
                     stencil->pass_op == PIPE_STENCIL_KEEP;
        if (!desc.stencil_test || keeps)
            stencil->write_mask = 0;
    }
    return desc;
}

static bool writes_stencil(const pipe_depth_stencil_desc *desc)
{
    return desc->stencil[PIPE_FACE_FRONT].write_mask || desc->stencil[PIPE_FACE_BACK].write_mask;
}

/* Whether the shader gives the tests their depth, or their stencil reference. Early tests ignore it. */
static bool shader_feeds_tests(const cpu_context *ctx, fragment_result_slot slot)
{
    const pipe_shader *shader = ctx->stages[STAGE_FRAGMENT].shader;
    return shader && (cpu_shader_usage(shader)->output_slots & BIT(slot)) &&
           !shader->source.nir->layout.early_fragment_tests;
}

/* gl_SampleMaskIn has the samples that fail the tests too, unless the shader asks otherwise (GL 4.6, 15.2.2). */
static bool shader_sees_untested_samples(const cpu_context *ctx)
{
    const nir_shader *nir = ctx->stages[STAGE_FRAGMENT].shader->source.nir;
    return (nir->usage.system_values & BIT(SYSTEM_SAMPLE_MASK)) && is_multisampled(ctx) &&
           !nir->layout.post_depth_coverage;
}

static bool shader_decides_coverage(const cpu_context *ctx)
{
    const nir_usage *usage = cpu_shader_usage(ctx->stages[STAGE_FRAGMENT].shader);
    return (usage->discards && !ctx->fragment_key.never_discards) || ctx->fragment_key.alpha_to_coverage ||
           (usage->output_slots & BIT(FRAGMENT_RESULT_SAMPLE_MASK));
}

/*
 * Tests that change nothing give the same answer before the shader as after it, unless it gives them their depth.
 * A shader that writes to storage runs for the fragments that fail them too (GL 4.6, 14.9.4).
 */
static bool must_test_late(const cpu_context *ctx)
{
    pipe_depth_stencil_desc tests = effective_tests(ctx);
    bool has_tests = tests.depth_test || tests.stencil_test;
    if (has_tests && shader_sees_untested_samples(ctx))
        return true;
    if (ctx->stages[STAGE_FRAGMENT].shader->source.nir->layout.early_fragment_tests)
        return false;
    if ((has_tests && has_side_effects(ctx, STAGE_FRAGMENT)) ||
        (tests.stencil_test && shader_feeds_tests(ctx, FRAGMENT_RESULT_STENCIL)))
        return true;
    bool has_effects = tests.depth_write || writes_stencil(&tests) || ctx->counters[PIPE_QUERY_SAMPLES_PASSED];
    return (shader_decides_coverage(ctx) && has_effects) ||
           (shader_feeds_tests(ctx, FRAGMENT_RESULT_DEPTH) && tests.depth_test);
}

static unsigned components_of(pixel_format format)
{
    unsigned components = 0;
    for (unsigned i = 0; i < 4; i++)
        components |= (unsigned)(format_describe(format)->swizzle[i] <= SWIZZLE_W) << i;
    return components;
}

static bool replaces(pipe_blend_equation equation, bool alpha_is_one)
{
    bool keeps_source = equation.source_factor == PIPE_FACTOR_ONE ||
                        (alpha_is_one && equation.source_factor == PIPE_FACTOR_SOURCE_ALPHA);
    bool drops_target = equation.target_factor == PIPE_FACTOR_ZERO ||
                        (alpha_is_one && equation.target_factor == PIPE_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    return equation.op == PIPE_BLEND_ADD && keeps_source && drops_target;
}

static target_key make_target_key(const cpu_context *ctx, unsigned index)
{
    const pipe_surface *surface = &ctx->framebuffer.colors[index];
    const nir_usage *usage = cpu_shader_usage(ctx->stages[STAGE_FRAGMENT].shader);
    if (!surface->texture)
        return (target_key){0};

    pipe_target_blend blend = ctx->blend->desc.targets[index];
    if (!(usage->output_slots & (BIT(FRAGMENT_RESULT_COLOR) | BIT(FRAGMENT_RESULT_DATA0 + index))))
        blend = (pipe_target_blend){0};
    unsigned components = components_of(surface->format);
    if (!(blend.write_mask & components) && !(usage->system_values & BIT(SYSTEM_TARGET_COLOR)))
        return (target_key){0};
    /* Such a target clamps alpha, and holds no infinity that a factor of zero would turn into NaN. */
    bool alpha_is_one = index == 0 && (ctx->uniform_facts & FACT_IS_OPAQUE) &&
                        format_describe(surface->format)->channels[0].type == CHANNEL_UNORM;
    bool blends = blend.enabled && !(replaces(blend.color, alpha_is_one) && replaces(blend.alpha, alpha_is_one)) &&
                  !format_describe(surface->format)->is_integer && !ctx->blend->desc.logic_op_enabled;
    if (!blends)
        blend = (pipe_target_blend){.write_mask = blend.write_mask};
    blend.write_mask = (blend.write_mask | ~components) & ALL_COMPONENTS;
    return (target_key){surface->format, first_plane_of_target(&ctx->framebuffer, index), blend};
}

bool choose_fragment_variant(cpu_context *ctx)
{
    const stage_bindings *bindings = &ctx->stages[STAGE_FRAGMENT];
    const pipe_blend_desc *blend = &ctx->blend->desc;
    fragment_key *key = &ctx->fragment_key;
    memset(key, 0, offsetof(fragment_key, samplers));
    ctx->fragment_variant = NULL;
    if (!bindings->shader)
        return true;

    bool writes_color = false;
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        key->targets[i] = make_target_key(ctx, i);
        writes_color |= key->targets[i].format != FORMAT_NONE;
    }
    key->samples = ctx->framebuffer.samples;
    key->multisample = is_multisampled(ctx);
    key->shades_samples = key->multisample && (ctx->rasterizer->desc.sample_shading || bindings->shader->needs_samples);
    key->logic_op_enabled = blend->logic_op_enabled;
    key->logic_op = blend->logic_op_enabled ? blend->logic_op : 0;
    key->alpha_to_coverage =
        blend->alpha_to_coverage && key->multisample && !format_describe(key->targets[0].format)->is_integer;
    key->alpha_to_one = blend->alpha_to_one && key->multisample;
    key->never_discards = ctx->uniform_facts & FACT_NEVER_DISCARDS;
    key->tests_late = must_test_late(ctx);
    if (!writes_color && !key->tests_late && !has_side_effects(ctx, STAGE_FRAGMENT) &&
        !ctx->counters[PIPE_QUERY_FRAGMENT_INVOCATIONS])
        return true;

    copy_sampler_keys(bindings, key->samplers);
    ctx->fragment_variant = cpu_fragment_variant(bindings->shader, key);
    return ctx->fragment_variant;
}

static depth_range depth_range_of(const cpu_context *ctx, unsigned index)
{
    depth_range range = {.max = 1, .scale = depth_scale(ctx)};
    if (ctx->rasterizer->desc.depth_clamp) {
        const pipe_viewport *viewport = &ctx->viewports[index];
        float far = viewport->translate[2] + viewport->scale[2];
        float near = viewport->translate[2] - (ctx->rasterizer->desc.depth_zero_to_one ? 0 : viewport->scale[2]);
        range.min = CLAMP(MIN(near, far), 0, 1);
        range.max = CLAMP(MAX(near, far), 0, 1);
    }
    return range;
}

static depth_stencil_state describe_tests(const cpu_context *ctx)
{
    query_counter *counter = ctx->counters[PIPE_QUERY_SAMPLES_PASSED];
    depth_stencil_state tests = {
        .desc = effective_tests(ctx),
        .range = depth_range_of(ctx, 0),
        .samples_passed = counter ? &counter->value : NULL,
    };
    memcpy(tests.stencil_reference, ctx->dynamic.stencil_reference, sizeof(tests.stencil_reference));
    return tests;
}

/*
 * What can be tested before a shader whose tests come after it. Writes that are still queued only ever move depth the
 * way that an ordered comparison favours, so a sample that fails one now will fail it then.
 */
static depth_stencil_state early_rejection(const cpu_context *ctx, const depth_stencil_state *late)
{
    depth_stencil_state early = *late;
    early.desc.depth_test &= !has_side_effects(ctx, STAGE_FRAGMENT) && !shader_sees_untested_samples(ctx) &&
                             !shader_feeds_tests(ctx, FRAGMENT_RESULT_DEPTH) && !writes_stencil(&late->desc) &&
                             late->desc.depth_compare != PIPE_COMPARE_NOT_EQUAL;
    early.desc.depth_write = false;
    early.desc.stencil_test = false;
    early.samples_passed = NULL;
    return early;
}

static depth_mode choose_depth_mode(const depth_stencil_state *tests)
{
    if (tests->desc.stencil_test || tests->samples_passed)
        return DEPTH_GENERAL;
    if (!tests->desc.depth_test)
        return DEPTH_OFF;
    const uint32_t orderings = BIT(PIPE_COMPARE_LESS) | BIT(PIPE_COMPARE_LESS_EQUAL) | BIT(PIPE_COMPARE_GREATER) |
                               BIT(PIPE_COMPARE_GREATER_EQUAL);
    return orderings & BIT(tests->desc.depth_compare) ? DEPTH_NEARER : DEPTH_GENERAL;
}

static void describe_shading(const cpu_context *ctx, fragment_state *state)
{
    const fragment_key *key = &ctx->fragment_key;
    state->varying_count = ctx->stages[STAGE_FRAGMENT].shader->varying_count;
    bool only_colors = !state->variant->fetches_targets && !state->invocations && !key->tests_late &&
                       !has_side_effects(ctx, STAGE_FRAGMENT);
    state->is_opaque = only_colors && !key->logic_op_enabled && !shader_decides_coverage(ctx);
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        const target_key *target = &key->targets[i];
        if (target->format != FORMAT_NONE)
            state->targets |= BIT(i);
        if (ctx->framebuffer.colors[i].texture && (target->blend.enabled || target->blend.write_mask != ALL_COMPONENTS))
            state->is_opaque = false;
    }
    const pipe_shader *shader = ctx->stages[STAGE_FRAGMENT].shader;
    uint32_t system_values = cpu_shader_usage(shader)->system_values;
    state->reads_depth = key->tests_late || (system_values & BIT(SYSTEM_FRAG_COORD));
    state->reads_facing = key->tests_late || (system_values & BIT(SYSTEM_FRONT_FACING));
    /* A fragment that waits keeps only the samples that stay visible, and not all that it covered. */
    bool needs_coverage = (key->multisample && shader->has_centroid) || shader->sees_helpers ||
                          cpu_shader_usage(shader)->has_subgroup_ops ||
                          (system_values & (BIT(SYSTEM_SAMPLE_MASK) | BIT(SYSTEM_HELPER_INVOCATION)));
    state->shades_samples = key->shades_samples;
    state->can_defer = only_colors && !needs_coverage && !key->shades_samples && !debug_enabled(DEBUG_NO_DEFER);
}

static void copy_to_other_viewports(const cpu_context *ctx, fragment_state *states)
{
    for (unsigned i = 1; i < viewport_count(ctx); i++) {
        states[i] = states[0];
        states[i].bounds = draw_bounds(ctx, i);
        states[i].early.range = states[i].late.range = depth_range_of(ctx, i);
    }
}

bool snapshot_fragment_state(cpu_context *ctx)
{
    cpu_scene *scene = ctx->scene;
    fragment_state *state = scene_alloc(scene, viewport_count(ctx) * sizeof(*state));
    query_counter *counter = ctx->counters[PIPE_QUERY_SAMPLES_PASSED];
    query_counter *invocations = ctx->counters[PIPE_QUERY_FRAGMENT_INVOCATIONS];
    if (!state || (counter && !scene_hold(scene, counter, SCENE_KEEPS)) ||
        (invocations && !scene_hold(scene, invocations, SCENE_KEEPS)))
        return false;

    depth_stencil_state tests = describe_tests(ctx);
    bool tests_late = ctx->fragment_key.tests_late;
    *state = (fragment_state){
        .variant = ctx->fragment_variant,
        .bounds = draw_bounds(ctx, 0),
        .early = tests_late ? early_rejection(ctx, &tests) : tests,
        .late = tests_late ? tests : (depth_stencil_state){.samples_passed = NULL},
        .writes_depth = shader_feeds_tests(ctx, FRAGMENT_RESULT_DEPTH),
        .writes_stencil_reference = shader_feeds_tests(ctx, FRAGMENT_RESULT_STENCIL),
        .invocations = invocations ? &invocations->value : NULL,
        .has_offset = ctx->rasterizer->desc.offset_modes & BIT(PIPE_FILL_SOLID),
        .offset = depth_offset_of(ctx),
        .depth_stencil_words =
            (tests.desc.depth_test ? BIT(DEPTH_WORD) : 0) | (tests.desc.stencil_test ? BIT(STENCIL_WORD) : 0),
        .writes_depth_stencil = tests.desc.depth_write || writes_stencil(&tests.desc),
        .multisample = is_multisampled(ctx),
        .sample_mask = is_multisampled(ctx) ? ctx->dynamic.sample_mask : UINT32_MAX,
    };
    bool masks_samples = ~state->sample_mask & low_bits(ctx->framebuffer.samples);
    state->mode = masks_samples ? DEPTH_GENERAL : choose_depth_mode(&state->early);
    memcpy(state->blend_color, ctx->dynamic.blend_color, sizeof(state->blend_color));
    ctx->recorded.fragment = state;
    if (state->variant)
        describe_shading(ctx, state);
    copy_to_other_viewports(ctx, state);
    if (!state->variant)
        return true;

    scene->workspace_size = MAX(scene->workspace_size, state->variant->workspace_size);
    scene->triangle_size = MAX(scene->triangle_size, kernel_triangle_size(state->varying_count));
    return scene_hold(scene, ctx->stages[STAGE_FRAGMENT].shader, SCENE_KEEPS);
}
