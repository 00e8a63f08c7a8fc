/* Works out what happens to a draw's vertices and primitives: which kernels run, and how the clipper treats them. */
#include <math.h>

#include "drivers/cpu/context.h"
#include "drivers/cpu/lockstep.h"

/* Filled polygons within these pixels are rasterised without clipping. Wide points and lines reach a little further. */
#define GUARD_BAND_MIN (-7680.0f)
#define GUARD_BAND_MAX 24064.0f

static const pipe_shader *running_fragment_shader(const cpu_context *ctx)
{
    return ctx->fragment_variant ? ctx->stages[STAGE_FRAGMENT].shader : NULL;
}

static uint8_t active_clip_distances(const cpu_context *ctx)
{
    const uint8_t *outputs = cpu_shader_usage(last_vertex_shader(ctx))->outputs;
    return ctx->rasterizer->desc.clip_distances &
           (outputs[VARYING_CLIP_DISTANCE0] | outputs[VARYING_CLIP_DISTANCE0 + 1] << 4);
}

static void key_vertex_fetch(const cpu_context *ctx, vertex_key *key)
{
    const stage_bindings *bindings = &ctx->stages[STAGE_VERTEX];
    bits_foreach (slot, cpu_shader_usage(bindings->shader)->input_slots) {
        const pipe_vertex_element *element = &ctx->vertex_layout->elements[slot];
        key->attributes[slot].format = element->format;
        key->attributes[slot].rate = ctx->constant_vertex_buffers & BIT(element->buffer) ? RATE_CONSTANT
                                     : element->instance_divisor                         ? RATE_PER_INSTANCE
                                                                                         : RATE_PER_VERTEX;
    }
}

static void key_rasterizer_feed(const cpu_context *ctx, vertex_key *key)
{
    const pipe_shader *fragment_shader = running_fragment_shader(ctx);
    key->clip_distances = active_clip_distances(ctx);
    key->depth_clamp = ctx->rasterizer->desc.depth_clamp;
    key->depth_zero_to_one = ctx->rasterizer->desc.depth_zero_to_one;
    if (fragment_shader)
        memcpy(key->varyings, cpu_shader_usage(fragment_shader)->inputs, sizeof(key->varyings));
}

/* All that a stage's shader reads. */
static void key_shader_inputs(const cpu_context *ctx, shader_stage stage, vertex_key *key)
{
    const pipe_shader *previous = ctx->stages[previous_stage(ctx, stage)].shader;
    if (stage == STAGE_VERTEX)
        key_vertex_fetch(ctx, key);
    else
        memcpy(key->inputs, cpu_shader_usage(previous)->outputs, sizeof(key->inputs));
    if (stage == STAGE_TESS_EVALUATION) {
        const nir_shader *nir = previous->source.nir;
        key->patch_vertices =
            nir->stage == STAGE_TESS_CONTROL ? (uint32_t)nir->layout.tess_vertices : ctx->patch_vertices;
    }
    copy_sampler_keys(&ctx->stages[stage], key->samplers);
}

static const shader_variant *find_stage_variant(const cpu_context *ctx, shader_stage stage, vertex_role role)
{
    pipe_shader *shader = ctx->stages[stage].shader;
    vertex_key key;
    memset(&key, 0, offsetof(vertex_key, samplers));
    key.role = role;
    if (role == VERTEX_FROM_RAW)
        memset(key.samplers, 0, shader->texture_slot_count * sizeof(sampler_key));
    else
        key_shader_inputs(ctx, stage, &key);
    if (role != VERTEX_TO_RAW)
        key_rasterizer_feed(ctx, &key);
    return cpu_vertex_variant(shader, &key);
}

bool choose_vertex_variant(cpu_context *ctx)
{
    shader_stage last = previous_stage(ctx, STAGE_FRAGMENT);
    bool is_last_raw = last == STAGE_GEOMETRY || is_recording(ctx) || has_side_effects(ctx, last);
    memset(ctx->raw_variants, 0, sizeof(ctx->raw_variants));
    bits_foreach (stage, ctx->bound_stages & low_bits(last + is_last_raw)) {
        ctx->raw_variants[stage] = find_stage_variant(ctx, stage, VERTEX_TO_RAW);
        if (!ctx->raw_variants[stage])
            return false;
    }
    ctx->vertex_variant = find_stage_variant(ctx, last, is_last_raw ? VERTEX_FROM_RAW : VERTEX_TO_WINDOW);
    return ctx->vertex_variant;
}

static bool fills_polygons(const cpu_context *ctx)
{
    const pipe_rasterizer_desc *raster = &ctx->rasterizer->desc;
    for (unsigned face = 0; face < PIPE_FACE_COUNT; face++) {
        if (raster->fill_modes[face] != PIPE_FILL_SOLID && !(raster->cull_faces & BIT(face)))
            return false;
    }
    return ctx->draws_polygons;
}

/* Otherwise primitives are clipped to the viewport, and wide ones may then spill over it. */
static bool is_cut_by_pixels(const cpu_context *ctx)
{
    return ctx->rasterizer->desc.cuts_to_viewport || fills_polygons(ctx);
}

/* The first pixel whose centre is at or past a window coordinate. */
static int32_t first_pixel_from(float coordinate)
{
    return (int32_t)ceilf(CLAMP(coordinate, -1, CPU_MAX_TEXTURE_SIZE + 1) - 0.5f);
}

pipe_rect draw_bounds(const cpu_context *ctx, unsigned viewport)
{
    pipe_rect bounds = {0, 0, (int32_t)ctx->framebuffer.width, (int32_t)ctx->framebuffer.height};
    if (ctx->rasterizer->desc.scissor_test)
        bounds = rect_intersection(bounds, ctx->scissors[viewport]);
    if (!is_cut_by_pixels(ctx))
        return bounds;

    const float *center = ctx->viewports[viewport].translate;
    float half_width = fabsf(ctx->viewports[viewport].scale[0]);
    float half_height = fabsf(ctx->viewports[viewport].scale[1]);
    pipe_rect pixels = {first_pixel_from(center[0] - half_width), first_pixel_from(center[1] - half_height),
                        first_pixel_from(center[0] + half_width), first_pixel_from(center[1] + half_height)};
    return rect_intersection(bounds, pixels);
}

static kernel_viewport describe_viewport(const cpu_context *ctx, unsigned index)
{
    const pipe_viewport *viewport = &ctx->viewports[index];
    kernel_viewport result = {.scale[2] = viewport->scale[2], .translate[2] = viewport->translate[2]};
    float limit = is_cut_by_pixels(ctx) ? 0x1p20f : 1;
    for (unsigned axis = 0; axis < 2; axis++) {
        float scale = viewport->scale[axis];
        result.scale[axis] = scale * SUBPIXEL_SCALE;
        result.translate[axis] = (viewport->translate[axis] - 0.5f) * SUBPIXEL_SCALE;

        float first = (GUARD_BAND_MIN - viewport->translate[axis]) / scale;
        float second = (GUARD_BAND_MAX - viewport->translate[axis]) / scale;
        result.guard_min[axis] = MAX(MIN(first, second), -limit);
        result.guard_max[axis] = MIN(MAX(first, second), limit);
    }
    return result;
}

static int32_t find_varying(const pipe_shader *fragment_shader, varying_slot slot, unsigned component)
{
    if (!fragment_shader || !(cpu_shader_usage(fragment_shader)->inputs[slot] & BIT(component)))
        return NO_VARYING;
    return (int32_t)varying_index(cpu_shader_usage(fragment_shader)->inputs, slot, component);
}

static bool snapshot_counters(cpu_context *ctx, raw_path *path)
{
    atomic_uint_fast64_t **counters = scene_alloc(ctx->scene, PIPE_QUERY_TYPE_COUNT * sizeof(*counters));
    if (!counters)
        return false;
    path->counters = memset(counters, 0, PIPE_QUERY_TYPE_COUNT * sizeof(*counters));
    bits_foreach (type, ctx->active_queries & PRIMITIVE_QUERIES) {
        counters[type] = &ctx->counters[type]->value;
        if (!scene_hold(ctx->scene, ctx->counters[type], SCENE_KEEPS))
            return false;
    }
    return true;
}

static bool snapshot_raw_stage(cpu_context *ctx, shader_stage stage, raw_path *path)
{
    pipe_shader *shader = ctx->stages[stage].shader;
    raw_stage *result = &path->stages[stage];
    if (!shader) {
        result->vertex_size = path->stages[stage - 1].vertex_size;
        return true;
    }

    const nir_shader *nir = shader->source.nir;
    const shader_variant *variant = ctx->raw_variants[stage];
    *result = (raw_stage){&nir->layout, variant ? variant->kernel : NULL, raw_vertex_size(nir->usage.outputs)};
    size_t workspace_size = variant ? variant->workspace_size : 0;
    if (stage == STAGE_TESS_CONTROL) {
        path->control_workspace_stride = lockstep_stride(workspace_size, nir->usage.has_barriers);
        workspace_size += nir->layout.tess_vertices * path->control_workspace_stride;
    }
    if (stage == STAGE_TESS_EVALUATION)
        path->patch_id_offset = varying_index(nir->usage.outputs, VARYING_PRIMITIVE_ID, 0) * sizeof(uint32_t);
    ctx->scene->workspace_size = MAX(ctx->scene->workspace_size, workspace_size);
    return scene_hold(ctx->scene, shader, SCENE_KEEPS);
}

static bool snapshot_raw_path(cpu_context *ctx, geometry_state *state)
{
    raw_path *path = scene_alloc(ctx->scene, sizeof(*path));
    if (!path)
        return false;

    *path = (raw_path){
        .shades_exactly = has_side_effects(ctx, STAGE_VERTEX),
        .stream = is_recording(ctx) ? &ctx->stream : NULL,
        .copies = last_vertex_shader(ctx)->stream_copies,
    };
    memcpy(path->outer_levels, ctx->dynamic.outer_tess_levels, sizeof(path->outer_levels));
    memcpy(path->inner_levels, ctx->dynamic.inner_tess_levels, sizeof(path->inner_levels));
    state->raw = path;
    for (shader_stage stage = STAGE_VERTEX; stage < STAGE_FRAGMENT; stage++) {
        if (!snapshot_raw_stage(ctx, stage, path))
            return false;
    }
    bool counts = (ctx->bound_stages & AMPLIFYING_STAGES) && (ctx->active_queries & PRIMITIVE_QUERIES);
    return !counts || snapshot_counters(ctx, path);
}

bool snapshot_geometry_state(cpu_context *ctx)
{
    pipe_shader *shader = last_vertex_shader(ctx);
    unsigned viewports = viewport_count(ctx);
    geometry_state *state = scene_alloc(ctx->scene, viewports * sizeof(*state));
    if (!state || !scene_hold(ctx->scene, shader, SCENE_KEEPS))
        return false;

    const pipe_shader *fragment_shader = running_fragment_shader(ctx);
    const pipe_rasterizer_desc *raster = &ctx->rasterizer->desc;
    uint64_t outputs = cpu_shader_usage(shader)->output_slots;
    unsigned varying_count = fragment_shader ? fragment_shader->varying_count : 0;
    *state = (geometry_state){
        .kernel = ctx->vertex_variant->kernel,
        .viewport = describe_viewport(ctx, 0),
        .raster = *raster,
        .offset = depth_offset_of(ctx),
        .bounds = draw_bounds(ctx, 0),
        .sample_reach = is_multisampled(ctx) ? SUBPIXEL_SCALE / 2 : 0,
        .layer_count = ctx->framebuffer.layers,
        .fragment_shader = fragment_shader,
        .varying_count = varying_count,
        .vertex_size = shaded_vertex_size(varying_count),
        .point_coord = {find_varying(fragment_shader, VARYING_POINT_COORD, 0),
                        find_varying(fragment_shader, VARYING_POINT_COORD, 1)},
        .primitive_id =
            outputs & BIT(VARYING_PRIMITIVE_ID) ? NO_VARYING : find_varying(fragment_shader, VARYING_PRIMITIVE_ID, 0),
        .clip_distances = active_clip_distances(ctx),
        .has_point_size = raster->point_size_from_shader && (outputs & BIT(VARYING_POINT_SIZE)),
        .has_edge_flags = outputs & BIT(VARYING_EDGE_FLAG),
        .has_layers = ctx->framebuffer.layers > 1 && (outputs & BIT(VARYING_LAYER)),
        .has_viewports = viewports > 1,
    };
    state->is_plain =
        fills_polygons(ctx) && !state->has_layers && !state->has_viewports && state->primitive_id == NO_VARYING;
    ctx->scene->workspace_size = MAX(ctx->scene->workspace_size, ctx->vertex_variant->workspace_size);
    ctx->recorded.geometry = state;
    if (ctx->raw_variants[STAGE_VERTEX] && !snapshot_raw_path(ctx, state))
        return false;

    for (unsigned i = 1; i < viewports; i++) {
        state[i] = state[0];
        state[i].viewport = describe_viewport(ctx, i);
        state[i].bounds = draw_bounds(ctx, i);
    }
    return true;
}
