/* Copies the stale parts of the bound state into the open scene, in the form that kernels and threads read. */
#include <math.h>

#include "drivers/cpu/context.h"

/* Filled polygons within these pixels are rasterised without clipping. Wide points and lines reach a little further. */
#define GUARD_BAND_MIN (-7680.0f)
#define GUARD_BAND_MAX 24064.0f

/* Stands in for a buffer that is not there. */
static const _Alignas(16) uint8_t zeros[64];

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
    copy_sampler_keys(bindings, key->samplers);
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

static bool choose_raw_variants(cpu_context *ctx)
{
    pipe_shader *vertex_shader = ctx->stages[STAGE_VERTEX].shader;
    vertex_key key = {.role = VERTEX_TO_RAW};
    key_vertex_fetch(ctx, &key);
    ctx->raw_vertex_variant = cpu_vertex_variant(vertex_shader, &key);

    key = (vertex_key){.role = VERTEX_FROM_RAW};
    key_rasterizer_feed(ctx, &key);
    ctx->vertex_variant = cpu_vertex_variant(last_vertex_shader(ctx), &key);

    const stage_bindings *geometry = &ctx->stages[STAGE_GEOMETRY];
    if (geometry->shader) {
        key = (vertex_key){.role = VERTEX_RAW_TO_RAW};
        memcpy(key.varyings, cpu_shader_usage(vertex_shader)->outputs, sizeof(key.varyings));
        copy_sampler_keys(geometry, key.samplers);
        ctx->geometry_variant = cpu_vertex_variant(geometry->shader, &key);
    }
    return ctx->raw_vertex_variant && ctx->vertex_variant && (ctx->geometry_variant || !geometry->shader);
}

static bool choose_vertex_variant(cpu_context *ctx)
{
    ctx->raw_vertex_variant = NULL;
    ctx->geometry_variant = NULL;
    if (ctx->stages[STAGE_GEOMETRY].shader || is_recording(ctx) || has_side_effects(ctx, STAGE_VERTEX))
        return choose_raw_variants(ctx);

    vertex_key key;
    memset(&key, 0, offsetof(vertex_key, samplers));
    key_vertex_fetch(ctx, &key);
    key_rasterizer_feed(ctx, &key);
    ctx->vertex_variant = cpu_vertex_variant(ctx->stages[STAGE_VERTEX].shader, &key);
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

/* The first pixel whose centre is at or past a window coordinate. */
static int32_t first_pixel_from(float coordinate)
{
    return (int32_t)ceilf(CLAMP(coordinate, -1, CPU_MAX_TEXTURE_SIZE + 1) - 0.5f);
}

/* Filled polygons are cut to the viewport by their pixels. All else is clipped to it, and may then spill over. */
pipe_rect draw_bounds(const cpu_context *ctx, unsigned viewport)
{
    pipe_rect bounds = {0, 0, (int32_t)ctx->framebuffer.width, (int32_t)ctx->framebuffer.height};
    if (ctx->rasterizer->desc.scissor_test)
        bounds = rect_intersection(bounds, ctx->scissors[viewport]);
    if (!fills_polygons(ctx))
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
    float limit = fills_polygons(ctx) ? 0x1p20f : 1;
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

static bool snapshot_raw_path(cpu_context *ctx, geometry_state *state)
{
    cpu_scene *scene = ctx->scene;
    pipe_shader *vertex_shader = ctx->stages[STAGE_VERTEX].shader;
    const pipe_shader *last = last_vertex_shader(ctx);
    raw_path *path = scene_alloc(scene, sizeof(*path));
    if (!path || !scene_hold(scene, vertex_shader, SCENE_KEEPS))
        return false;

    *path = (raw_path){
        .vertex_kernel = ctx->raw_vertex_variant->kernel,
        .input_size = raw_vertex_size(cpu_shader_usage(vertex_shader)->outputs),
        .output_size = raw_vertex_size(cpu_shader_usage(last)->outputs),
        .stream = is_recording(ctx) ? &ctx->stream : NULL,
        .copies = last->stream_copies,
    };
    state->raw = path;
    scene->workspace_size = MAX(scene->workspace_size, ctx->raw_vertex_variant->workspace_size);
    if (!ctx->geometry_variant)
        return true;

    query_counter *counter = ctx->counters[PIPE_QUERY_PRIMITIVES_GENERATED];
    path->geometry_kernel = ctx->geometry_variant->kernel;
    path->max_vertices = last->source.nir->layout.max_vertices;
    path->output_mode = last->source.nir->layout.output_primitive;
    path->primitives_generated = counter ? &counter->value : NULL;
    scene->workspace_size = MAX(scene->workspace_size, ctx->geometry_variant->workspace_size);
    return !counter || scene_hold(scene, counter, SCENE_KEEPS);
}

static bool snapshot_geometry_state(cpu_context *ctx)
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
    if (ctx->raw_vertex_variant && !snapshot_raw_path(ctx, state))
        return false;

    for (unsigned i = 1; i < viewports; i++) {
        state[i] = state[0];
        state[i].viewport = describe_viewport(ctx, i);
        state[i].bounds = draw_bounds(ctx, i);
    }
    return true;
}

/* Keeps every element within its buffer. */
static bool describe_attribute(cpu_context *ctx, const pipe_vertex_element *element, kernel_attribute *attribute)
{
    *attribute = (kernel_attribute){.data = zeros, .divisor = element->instance_divisor};
    const pipe_vertex_buffer *binding = &ctx->vertex_buffers[element->buffer];
    if (element->format == FORMAT_NONE || !binding->buffer)
        return true;

    int64_t offset = binding->offset + element->offset;
    int64_t first = offset < 0 && binding->stride ? DIVIDE_ROUND_UP(-offset, (int64_t)binding->stride) : 0;
    offset += first * binding->stride;
    int64_t room = (int64_t)binding->buffer->desc.width - offset - format_describe(element->format)->block_bytes;
    if (offset < 0 || room < 0)
        return true;

    cpu_storage *storage = cpu_resource_of(binding->buffer)->storage;
    attribute->data = storage->data + offset;
    attribute->stride = binding->stride;
    attribute->first = first;
    attribute->last = binding->stride ? (uint32_t)room / binding->stride : 0;
    return scene_hold(ctx->scene, storage, SCENE_READS);
}

static bool snapshot_attributes(cpu_context *ctx)
{
    uint64_t slots = cpu_shader_usage(ctx->stages[STAGE_VERTEX].shader)->input_slots;
    kernel_attribute *attribute = scene_alloc(ctx->scene, __builtin_popcountll(slots) * sizeof(*attribute));
    if (!attribute)
        return false;

    ctx->recorded.attributes = attribute;
    bits_foreach (slot, slots) {
        if (!describe_attribute(ctx, &ctx->vertex_layout->elements[slot], attribute++))
            return false;
    }
    return true;
}

static bool snapshot_constants(cpu_context *ctx, const stage_bindings *bindings, kernel_inputs *inputs)
{
    const pipe_shader *shader = bindings->shader;
    uint32_t given = bindings->constants_size;
    uint32_t size = MAX(given, shader->uniforms_size);
    kernel_constants *constants =
        scene_alloc(ctx->scene, sizeof(*constants) + shader->source.preamble_size + size + sizeof(uint32_t));
    if (!constants)
        return false;

    uint8_t *uniforms = constants->bytes + shader->source.preamble_size;
    constants->uniforms_size = size;
    if (given)
        memcpy(uniforms, bindings->constants, given);
    memset(uniforms + given, 0, size - given + sizeof(uint32_t));
    inputs->constants = constants;
    if (!shader->preamble)
        return true;

    jit_workspace *workspace = work_area_for_kernel(&ctx->jit_area, shader->preamble->workspace_size);
    if (workspace)
        jit_run(shader->preamble, workspace, constants, NULL, NULL);
    return workspace;
}

static bool describe_buffer(cpu_scene *scene, const pipe_buffer_range *range, kernel_buffer *buffer)
{
    *buffer = (kernel_buffer){.data = zeros};
    if (!range->buffer || range->offset >= range->buffer->desc.width)
        return true;
    cpu_storage *storage = cpu_resource_of(range->buffer)->storage;
    *buffer =
        (kernel_buffer){storage->data + range->offset, MIN(range->size, range->buffer->desc.width - range->offset)};
    return scene_hold(scene, storage, SCENE_READS);
}

static bool snapshot_storage(cpu_scene *scene, const stage_bindings *bindings, kernel_resources *resources)
{
    kernel_buffer *buffers = scene_alloc(scene, PIPE_MAX_STORAGE_BUFFERS * sizeof(*buffers));
    if (!buffers)
        return false;

    resources->storage = buffers;
    bits_foreach (index, cpu_shader_usage(bindings->shader)->storage_buffers) {
        if (!describe_buffer(scene, &bindings->storage[index], &buffers[index]))
            return false;
        buffers[index].size -= buffers[index].size % sizeof(uint32_t);
    }
    return true;
}

static bool snapshot_resources(cpu_context *ctx, const stage_bindings *bindings, kernel_inputs *inputs)
{
    const nir_usage *usage = cpu_shader_usage(bindings->shader);
    uint32_t blocks = usage->constant_buffers & ~BIT(0);
    inputs->resources = NULL;
    if (!blocks && !usage->texture_units && !usage->storage_buffers)
        return true;

    cpu_scene *scene = ctx->scene;
    kernel_resources *resources =
        scene_alloc(scene, sizeof(*resources) + bindings->shader->sampler_count * sizeof(kernel_texture));
    if (!resources)
        return false;

    inputs->resources = resources;
    bits_foreach (index, blocks) {
        if (!describe_buffer(scene, &bindings->buffers[index], &resources->buffers[index]))
            return false;
    }
    bits_foreach (unit, usage->texture_units) {
        pipe_view *view = bindings->views[unit];
        if (!view)
            continue;
        describe_texture(view, bindings->samplers[unit], &resources->textures[unit]);
        if (!scene_hold(scene, view, SCENE_KEEPS) ||
            !scene_hold(scene, cpu_resource_of(view->resource)->storage, SCENE_READS))
            return false;
    }
    return !usage->storage_buffers || snapshot_storage(scene, bindings, resources);
}

static bool snapshot_stage(cpu_context *ctx, shader_stage stage, kernel_inputs *inputs)
{
    const stage_bindings *bindings = &ctx->stages[stage];
    if (!bindings->shader)
        return true;
    if ((ctx->stale & STALE_CONSTANTS << stage) && !snapshot_constants(ctx, bindings, inputs))
        return false;
    return !(ctx->stale & STALE_RESOURCES << stage) || snapshot_resources(ctx, bindings, inputs);
}

/* Vertices and workgroups are shaded before the tiles of earlier scenes are done, so they may read only finished
 * textures. */
static void wait_for_textures(cpu_context *ctx, shader_stage stage)
{
    const stage_bindings *bindings = &ctx->stages[stage];
    if (!bindings->shader || !(ctx->stale & STALE_RESOURCES << stage))
        return;
    bits_foreach (unit, cpu_shader_usage(bindings->shader)->texture_units) {
        if (bindings->views[unit])
            cpu_resource_synchronize(&ctx->base, bindings->views[unit]->resource, false);
    }
}

static bool choose_variants(cpu_context *ctx)
{
    if (ctx->stale & STALE_FRAGMENT_VARIANT) {
        if (!choose_fragment_variant(ctx))
            return false;
        ctx->stale |= STALE_VERTEX_VARIANT | STALE_FRAGMENT_STATE;
    }
    if (ctx->stale & STALE_VERTEX_VARIANT) {
        if (!choose_vertex_variant(ctx))
            return false;
        ctx->stale |= STALE_GEOMETRY_STATE | (viewport_count(ctx) > 1 ? STALE_FRAGMENT_STATE : 0);
    }
    return true;
}

bool snapshot_state(cpu_context *ctx)
{
    if (!ctx->stale)
        return true;

    wait_for_textures(ctx, STAGE_VERTEX);
    wait_for_textures(ctx, STAGE_GEOMETRY);
    if (!choose_variants(ctx) || !cpu_open_scene(ctx))
        return false;
    if ((ctx->stale & STALE_FRAGMENT_STATE) && !snapshot_fragment_state(ctx))
        return false;
    if ((ctx->stale & STALE_GEOMETRY_STATE) && !snapshot_geometry_state(ctx))
        return false;
    if ((ctx->stale & STALE_ATTRIBUTES) && !snapshot_attributes(ctx))
        return false;
    if (!snapshot_stage(ctx, STAGE_VERTEX, &ctx->recorded.vertex_inputs) ||
        !snapshot_stage(ctx, STAGE_GEOMETRY, &ctx->recorded.geometry_inputs) ||
        !snapshot_stage(ctx, STAGE_FRAGMENT, &ctx->recorded.fragment_inputs))
        return false;
    ctx->stale = 0;
    return true;
}

bool snapshot_compute_inputs(cpu_context *ctx, kernel_inputs *inputs)
{
    ctx->stale |= (STALE_CONSTANTS | STALE_RESOURCES) << STAGE_COMPUTE;
    wait_for_textures(ctx, STAGE_COMPUTE);
    return cpu_open_scene(ctx) && snapshot_stage(ctx, STAGE_COMPUTE, inputs);
}
