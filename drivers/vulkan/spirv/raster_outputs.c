/* Writes a vertex's built-in outputs. A stage that does not feed the rasteriser has at most a position. */
#include "drivers/vulkan/spirv/emitter.h"
#include "drivers/vulkan/spirv/lower.h"

#define MAX_DISTANCES 8

static void store_builtin(spv_emitter *e, SpvBuiltIn builtin, spv_id type, spv_id value)
{
    spv_do(&e->module, SpvOpStore, WORDS(spv_builtin(e, SpvStorageClassOutput, builtin, type), value));
}

static void write_position(spv_emitter *e)
{
    spv_module *m = &e->module;
    unsigned slot = e->key->raster.adjusts_position ? ADJUSTED_POSITION_SLOT : VARYING_POSITION;
    spv_id position[SLOT_COMPONENTS];
    for (unsigned i = 0; i < SLOT_COMPONENTS; i++)
        position[i] = spv_get_output(e, slot, i, KIND_FLOAT);
    if (e->key->raster.halves_depth) {
        spv_id type = spv_vector_type(e, KIND_FLOAT, 1);
        spv_id sum = spv_compute(m, SpvOpFAdd, type, WORDS(position[2], position[3]));
        position[2] = spv_compute(m, SpvOpFMul, type, WORDS(sum, spv_float(e, 0.5f)));
    }
    store_builtin(e, SpvBuiltInPosition, spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS),
                  spv_join(e, KIND_FLOAT, position, SLOT_COMPONENTS));
}

void spv_write_point_size(spv_emitter *e)
{
    spv_module *m = &e->module;
    const vk_raster_key *key = &e->key->raster;
    if (key->point_size == VK_POINT_SIZE_NONE)
        return;
    shader_stage stage = e->shader->stage;
    if (stage != STAGE_VERTEX)
        spv_capability(m,
                       stage == STAGE_GEOMETRY ? SpvCapabilityGeometryPointSize : SpvCapabilityTessellationPointSize);

    spv_id type = spv_vector_type(e, KIND_FLOAT, 1);
    spv_id size;
    if (key->point_size == VK_POINT_SIZE_FROM_SHADER && e->outputs[VARYING_POINT_SIZE][0])
        size = spv_get_output(e, VARYING_POINT_SIZE, 0, KIND_FLOAT);
    else
        size = spv_compute(m, SpvOpBitcast, type,
                           WORDS(spv_load_push_constant(e, offsetof(vk_push_constants, point_size))));
    if (key->rounds_point_size) {
        size = spv_compute(m, SpvOpFAdd, type, WORDS(size, spv_float(e, 0.5f)));
        size = spv_compute_glsl(m, GLSLstd450Floor, type, WORDS(size));
    }
    store_builtin(e, SpvBuiltInPointSize, type,
                  spv_compute_glsl(m, GLSLstd450NMax, type, WORDS(size, spv_float(e, 1))));
}

uint32_t spv_cull_distances(const spv_emitter *e)
{
    const uint8_t *written = &e->shader->usage.outputs[VARYING_CULL_DISTANCE0];
    return written[0] | written[1] << SLOT_COMPONENTS;
}

/* Only those in `mask` are written, side by side. */
static void write_distances(spv_emitter *e, SpvBuiltIn builtin, SpvCapability capability, unsigned slot, uint32_t mask)
{
    if (!mask)
        return;
    spv_id distances[MAX_DISTANCES];
    uint32_t count = 0;
    bits_foreach (i, mask)
        distances[count++] = spv_get_output(e, slot + i / SLOT_COMPONENTS, i % SLOT_COMPONENTS, KIND_FLOAT);
    spv_capability(&e->module, capability);
    spv_id type = spv_array_type(e, spv_vector_type(e, KIND_FLOAT, 1), count);
    store_builtin(e, builtin, type,
                  spv_compute(&e->module, SpvOpCompositeConstruct, type, (spv_words){distances, count}));
}

static void write_layer_and_viewport(spv_emitter *e)
{
    bool is_geometry = e->shader->stage == STAGE_GEOMETRY;
    if (!is_geometry && !e->features->vertex_layer)
        return;
    const uint8_t *written = e->shader->usage.outputs;
    spv_id type = spv_vector_type(e, KIND_UINT, 1);
    if (written[VARYING_LAYER] && !e->key->raster.ignores_layer) {
        spv_capability(&e->module, is_geometry ? SpvCapabilityGeometry : SpvCapabilityShaderLayer);
        store_builtin(e, SpvBuiltInLayer, type, spv_get_output(e, VARYING_LAYER, 0, KIND_UINT));
    }
    if (written[VARYING_VIEWPORT]) {
        spv_capability(&e->module, is_geometry ? SpvCapabilityMultiViewport : SpvCapabilityShaderViewportIndex);
        store_builtin(e, SpvBuiltInViewportIndex, type, spv_get_output(e, VARYING_VIEWPORT, 0, KIND_UINT));
    }
}

void spv_write_raster_outputs(spv_emitter *e)
{
    const vk_raster_key *key = &e->key->raster;
    if (key->is_last || e->key->next.reads_position)
        write_position(e);
    if (!key->is_last)
        return;

    spv_write_point_size(e);
    write_distances(e, SpvBuiltInClipDistance, SpvCapabilityClipDistance, VARYING_CLIP_DISTANCE0, key->clip_distances);
    write_distances(e, SpvBuiltInCullDistance, SpvCapabilityCullDistance, VARYING_CULL_DISTANCE0,
                    spv_cull_distances(e));
    write_layer_and_viewport(e);
}
