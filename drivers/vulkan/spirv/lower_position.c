/*
 * Moves each vertex as vk_raster_constants says. Transform feedback must record the position as the shader gave it, so
 * the one to rasterise goes to a slot of its own.
 */
#include "drivers/vulkan/spirv/lower.h"

enum {
    X,
    Y,
    Z,
    W
};

typedef struct position_lowering {
    const vk_raster_key *key;
    /* What was stored since the last vertex, or NULL. */
    nir_value *stored[COMPONENTS];
} position_lowering;

/* An offset must not get a vertex clipped. */
static nir_value *offset_depth(nir_builder *b, const vk_raster_key *key, nir_value *z, nir_value *w)
{
    nir_value *zero = nir_imm_float(b, 0);
    nir_value *from_z = nir_fmul(b, z, VK_LOAD_RASTER_CONSTANT(b, depth_weights, 0));
    nir_value *from_w = nir_fmul(b, w, VK_LOAD_RASTER_CONSTANT(b, depth_weights, 1));
    nir_value *weight = nir_fmax(b, nir_fadd(b, from_z, from_w), zero);
    nir_value *moved = nir_fadd(b, z, nir_fmul(b, weight, VK_LOAD_RASTER_CONSTANT(b, depth_offset, 0)));
    nir_value *least = nir_fmin(b, z, key->depth_zero_to_one ? zero : nir_fneg(b, w));
    nir_value *greatest = nir_fmax(b, z, w);
    return nir_fmin(b, nir_fmax(b, moved, least), greatest);
}

static void store_positions(nir_builder *b, position_lowering *lowering)
{
    nir_value *position[COMPONENTS];
    for (unsigned i = 0; i < COMPONENTS; i++) {
        position[i] = lowering->stored[i] ? lowering->stored[i] : nir_imm_float(b, i == W);
        lowering->stored[i] = NULL;
        nir_store_output(b, position[i], (nir_io){.slot = GIVEN_POSITION_SLOT, .component = i});
    }
    for (unsigned i = X; i <= Y; i++) {
        position[i] = nir_fadd(b, position[i], nir_fmul(b, position[W], VK_LOAD_RASTER_CONSTANT(b, position_shift, i)));
        position[i] = nir_fmul(b, position[i], VK_LOAD_RASTER_CONSTANT(b, position_scale, 0));
    }
    position[Z] = offset_depth(b, lowering->key, position[Z], position[W]);
    for (unsigned i = 0; i < COMPONENTS; i++)
        nir_store_output(b, position[i], (nir_io){.slot = ADJUSTED_POSITION_SLOT, .component = i});
}

static bool follow_outputs(nir_builder *b, nir_instr *instr, void *data)
{
    position_lowering *lowering = data;
    if (instr->op == NIR_OP_STORE_OUTPUT && instr->io.slot == VARYING_POSITION)
        lowering->stored[instr->io.component] = instr->sources[0];
    if (instr->op == NIR_OP_EMIT_VERTEX)
        store_positions(b, lowering);
    return instr->op == NIR_OP_EMIT_VERTEX;
}

void vk_lower_position(nir_shader *shader, vk_lowering *lowering)
{
    position_lowering state = {.key = &lowering->key->raster};
    nir_visit_instrs(shader, follow_outputs, &state);
    if (shader->stage != STAGE_GEOMETRY) {
        nir_builder b = nir_builder_at_end(shader, shader->entry);
        store_positions(&b, &state);
    }
}
