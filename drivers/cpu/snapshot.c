/* Copies the stale parts of the bound state into the open scene, in the form that kernels and threads read. */
#include "drivers/cpu/handles.h"
#include "pipe/bindings.h"

/* Stands in for a buffer that is not there. */
static const _Alignas(16) uint8_t zeros[64];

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

/* Copies one stage's resources into a scene. */
typedef struct resource_snapshot {
    cpu_scene *scene;
    shader_stage stage;
    const stage_bindings *bindings;
    kernel_resources *resources;
} resource_snapshot;

/* A dispatch is over before any binding can change, and only a fragment shader's stores outlast their call. */
static bool hold_for_stage(const resource_snapshot *snapshot, pipe_resource *resource, pipe_view *view, bool stores)
{
    if (snapshot->stage == STAGE_COMPUTE)
        return true;
    scene_access access = SCENE_READS | (snapshot->stage == STAGE_FRAGMENT && stores ? SCENE_WRITES | SCENE_STORES : 0);
    return (!view || scene_hold(snapshot->scene, view, SCENE_KEEPS)) &&
           scene_hold(snapshot->scene, cpu_resource_of(resource)->storage, access);
}

static bool snapshot_buffer(const resource_snapshot *snapshot, const pipe_buffer_range *range, bool stores,
                            kernel_buffer *buffer)
{
    *buffer = (kernel_buffer){.data = zeros, .size = pipe_range_size(range)};
    if (!buffer->size)
        return true;
    buffer->data = cpu_resource_of(range->buffer)->storage->data + range->offset;
    return hold_for_stage(snapshot, range->buffer, NULL, stores);
}

static bool snapshot_storage(const resource_snapshot *snapshot, const nir_usage *usage)
{
    kernel_buffer *buffers = scene_alloc(snapshot->scene, PIPE_MAX_STORAGE_BUFFERS * sizeof(*buffers));
    if (!buffers)
        return false;

    snapshot->resources->storage = buffers;
    bits_foreach (index, usage->storage_buffers) {
        if (!snapshot_buffer(snapshot, &snapshot->bindings->storage[index], usage->written_storage_buffers & BIT(index),
                             &buffers[index]))
            return false;
    }
    return true;
}

static bool snapshot_view(const resource_snapshot *snapshot, pipe_view *view, const pipe_sampler *sampler, bool stores,
                          unsigned slot)
{
    if (!view)
        return true;
    describe_texture(view, sampler, &snapshot->resources->textures[slot]);
    return hold_for_stage(snapshot, view->resource, view, stores);
}

static bool snapshot_resources(cpu_context *ctx, shader_stage stage, kernel_inputs *inputs)
{
    const stage_bindings *bindings = &ctx->stages[stage];
    const pipe_shader *shader = bindings->shader;
    const nir_usage *usage = cpu_shader_usage(shader);
    uint32_t blocks = usage->constant_buffers & ~BIT(0);
    inputs->resources = NULL;
    if (!blocks && !shader->texture_slot_count && !usage->storage_buffers && !usage->uses_handles)
        return true;

    kernel_resources *resources =
        scene_alloc(ctx->scene, sizeof(*resources) + shader->texture_slot_count * sizeof(kernel_texture));
    if (!resources)
        return false;

    inputs->resources = resources;
    resource_snapshot snapshot = {ctx->scene, stage, bindings, resources};
    bits_foreach (index, blocks) {
        if (!snapshot_buffer(&snapshot, &bindings->buffers[index], false, &resources->buffers[index]))
            return false;
    }
    bits_foreach (unit, usage->texture_units) {
        if (!snapshot_view(&snapshot, bindings->views[unit], bindings->samplers[unit], false, unit))
            return false;
    }
    bits_foreach (unit, usage->image_units) {
        if (!snapshot_view(&snapshot, bindings->images[unit], NULL, usage->written_image_units & BIT(unit),
                           shader->source.first_image_slot + unit))
            return false;
    }
    if (usage->uses_handles && !snapshot_handles(ctx, stage, resources))
        return false;
    return !usage->storage_buffers || snapshot_storage(&snapshot, usage);
}

static bool snapshot_stage(cpu_context *ctx, shader_stage stage, kernel_inputs *inputs)
{
    const stage_bindings *bindings = &ctx->stages[stage];
    if (!bindings->shader)
        return true;
    if ((ctx->stale & STALE_CONSTANTS << stage) && !snapshot_constants(ctx, bindings, inputs))
        return false;
    return !(ctx->stale & STALE_RESOURCES << stage) || snapshot_resources(ctx, stage, inputs);
}

static bool snapshot_raw_inputs(cpu_context *ctx)
{
    bits_foreach (stage, ctx->bound_stages & AMPLIFYING_STAGES) {
        if (!snapshot_stage(ctx, stage, &ctx->raw_inputs[stage]))
            return false;
    }
    kernel_inputs *inputs = scene_alloc(ctx->scene, sizeof(ctx->raw_inputs));
    if (inputs)
        ctx->recorded.raw_inputs = memcpy(inputs, ctx->raw_inputs, sizeof(ctx->raw_inputs));
    return inputs;
}

/* Vertices and workgroups are shaded before the tiles of earlier scenes are done, so they need finished textures. */
static void wait_for_textures(cpu_context *ctx, shader_stage stage)
{
    const stage_bindings *bindings = &ctx->stages[stage];
    if (!bindings->shader || !(ctx->stale & STALE_RESOURCES << stage))
        return;
    if (cpu_shader_usage(bindings->shader)->uses_handles)
        wait_for_handles(ctx);
    bits_foreach (unit, cpu_shader_usage(bindings->shader)->texture_units) {
        if (bindings->views[unit])
            cpu_resource_synchronize(&ctx->base, bindings->views[unit]->resource, false);
    }
    bits_foreach (unit, cpu_shader_usage(bindings->shader)->image_units) {
        if (bindings->images[unit])
            cpu_resource_synchronize(&ctx->base, bindings->images[unit]->resource, false);
    }
}

static void update_uniform_facts(cpu_context *ctx)
{
    const stage_bindings *bindings = &ctx->stages[STAGE_FRAGMENT];
    unsigned facts = 0;
    if (bindings->shader && (bindings->shader->questions.discard_count || ctx->blend->desc.targets[0].enabled))
        facts = answer_uniform_questions(&bindings->shader->questions, bindings->constants, bindings->constants_size);
    ctx->stale |= facts != ctx->uniform_facts ? STALE_FRAGMENT_VARIANT : 0;
    ctx->uniform_facts = facts;
}

static bool choose_variants(cpu_context *ctx)
{
    if (ctx->stale & (STALE_FRAGMENT_VARIANT | STALE_CONSTANTS << STAGE_FRAGMENT))
        update_uniform_facts(ctx);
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

    bits_foreach (stage, ctx->bound_stages & low_bits(STAGE_FRAGMENT))
        wait_for_textures(ctx, stage);
    if (!choose_variants(ctx) || !cpu_open_scene(ctx))
        return false;
    if ((ctx->stale & STALE_FRAGMENT_STATE) && !snapshot_fragment_state(ctx))
        return false;
    if ((ctx->stale & STALE_GEOMETRY_STATE) && !snapshot_geometry_state(ctx))
        return false;
    if ((ctx->stale & STALE_ATTRIBUTES) && !snapshot_attributes(ctx))
        return false;
    if (!snapshot_stage(ctx, STAGE_VERTEX, &ctx->recorded.vertex_inputs) ||
        !snapshot_stage(ctx, STAGE_FRAGMENT, &ctx->recorded.fragment_inputs))
        return false;
    if ((ctx->bound_stages & AMPLIFYING_STAGES) && !snapshot_raw_inputs(ctx))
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
