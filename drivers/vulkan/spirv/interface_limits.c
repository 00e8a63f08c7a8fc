/*
 * Holds an emitted stage to the device's limits on inputs and outputs (Vulkan 1.3, 15.1.4). The linker has counted
 * the program's varyings. Here count also those that GL's state adds, and the copies that transform feedback records.
 */
#include "drivers/vulkan/spirv/emitter.h"

static void check_limit(const spv_emitter *e, uint32_t count, uint32_t limit, const char *what)
{
    if (count > limit) {
        arena_fail(arena_printf(e->module.pool, "the %s shader needs %u %s, but the device's limit is %u",
                                shader_stage_name(e->shader->stage), count, what, limit));
    }
}

static unsigned count_components(const vk_interface *interface)
{
    unsigned count = 0;
    for (unsigned location = 0; location < VK_MAX_LOCATIONS; location++)
        count += spv_location_width(interface, location);
    return count;
}

static void check_inputs(const spv_emitter *e, const vk_stage_limits *limits)
{
    const vk_interface *inputs = &e->code.inputs;
    unsigned components = count_components(inputs) + (inputs->reads_position ? SLOT_COMPONENTS : 0);
    check_limit(e, components, limits->input_components, "input components");
    check_limit(e, spv_interface_locations(inputs), limits->input_components / SLOT_COMPONENTS, "input locations");
}

/*
 * The point size that Eka adds is not counted. Only a vertex shader's limit can keep room for it, so a later stage that
 * is within GL's could otherwise draw no points.
 */
static unsigned count_builtin_outputs(const spv_emitter *e)
{
    const struct {
        SpvBuiltIn builtin;
        unsigned components;
    } sizes[] = {
        {SpvBuiltInPosition, SLOT_COMPONENTS},
        {SpvBuiltInPointSize, e->shader->usage.outputs[VARYING_POINT_SIZE] != 0},
        {SpvBuiltInClipDistance, __builtin_popcount(e->key->raster.clip_distances)},
        {SpvBuiltInCullDistance, __builtin_popcount(spv_cull_distances(e))},
        {SpvBuiltInLayer, 1},
        {SpvBuiltInViewportIndex, 1},
    };
    unsigned count = 0;
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
        count += spv_has_builtin(e, SpvStorageClassOutput, sizes[i].builtin) ? sizes[i].components : 0;
    return count;
}

static void check_control_outputs(const spv_emitter *e, const vk_stage_limits *limits)
{
    unsigned components = count_components(&e->control_layout) + count_builtin_outputs(e);
    unsigned patch_components = SLOT_COMPONENTS * __builtin_popcountll(spv_located_patch_outputs(e));
    check_limit(e, components, limits->output_components, "output components");
    check_limit(e, spv_interface_locations(&e->control_layout), limits->output_components / SLOT_COMPONENTS,
                "output locations");
    check_limit(e, patch_components, e->features->patch_components, "components for the patch");
    check_limit(e, components * e->shader->layout.tess_vertices + patch_components, limits->total_output_components,
                "output components in all");
}

static void check_vertex_outputs(const spv_emitter *e, const vk_stage_limits *limits)
{
    unsigned components = count_builtin_outputs(e);
    unsigned locations = 0;
    array_foreach (run, &e->output_runs) {
        components += run->count;
        locations = MAX(locations, run->location + 1u);
    }
    check_limit(e, components, limits->output_components, "output components");
    check_limit(e, locations, limits->output_components / SLOT_COMPONENTS, "output locations");
}

static void check_recorded_outputs(const spv_emitter *e)
{
    const pipe_stream_layout *layout = e->stream_layout;
    uint32_t ends[PIPE_MAX_STREAMS][PIPE_MAX_STREAM_TARGETS] = {0};
    for (const pipe_stream_output *output = layout->outputs; output < layout->outputs + layout->count; output++) {
        uint32_t *end = &ends[output->stream][output->target];
        *end = MAX(*end, (output->offset + 1u) * WORD_BYTES);
        check_limit(e, layout->strides[output->target] * WORD_BYTES, e->features->recorded_buffer_bytes,
                    "bytes for each vertex in a buffer of transform feedback");
    }
    for (unsigned stream = 0; stream < PIPE_MAX_STREAMS; stream++) {
        uint32_t bytes = 0;
        for (unsigned target = 0; target < PIPE_MAX_STREAM_TARGETS; target++)
            bytes += ends[stream][target];
        check_limit(e, bytes, e->features->recorded_stream_bytes, "bytes of transform feedback for each vertex");
    }
}

void spv_check_interface_limits(const spv_emitter *e)
{
    shader_stage stage = e->shader->stage;
    const vk_stage_limits *limits = &e->features->stage_limits[stage];
    check_inputs(e, limits);
    if (stage == STAGE_TESS_CONTROL)
        check_control_outputs(e, limits);
    else if (stage < STAGE_FRAGMENT)
        check_vertex_outputs(e, limits);
    if (e->stream_layout)
        check_recorded_outputs(e);
}

uint32_t spv_max_emitted_vertices(const spv_emitter *e)
{
    unsigned components[PIPE_MAX_STREAMS] = {count_builtin_outputs(e)};
    array_foreach (run, &e->output_runs)
        components[run->stream] += run->count;
    unsigned widest = 1;
    for (unsigned stream = 0; stream < PIPE_MAX_STREAMS; stream++)
        widest = MAX(widest, components[stream]);
    return e->features->stage_limits[STAGE_GEOMETRY].total_output_components / widest;
}
