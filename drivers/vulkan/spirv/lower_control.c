/* Vulkan needs a tessellation control shader, and one that writes all that the evaluation shader reads. */
#include "drivers/vulkan/spirv/lower.h"

#define INNER_LEVELS 2

/* A mask of components for each slot. */
typedef struct slot_components {
    uint8_t of_vertex[SHADER_MAX_SLOTS];
    uint8_t of_patch[SHADER_MAX_SLOTS];
} slot_components;

static slot_components components_read_by(const vk_interface *next)
{
    slot_components read = {
        .of_vertex[VARYING_POSITION] = next->reads_position ? low_bits(COMPONENTS) : 0,
        .of_patch =
            {[PATCH_TESS_LEVEL_OUTER] = low_bits(COMPONENTS), [PATCH_TESS_LEVEL_INNER] = low_bits(INNER_LEVELS)},
    };
    for (unsigned place = 0; place < VK_MAX_LOCATIONS * COMPONENTS; place++) {
        unsigned varying = next->varyings[place / COMPONENTS][place % COMPONENTS];
        if (varying)
            read.of_vertex[varying / COMPONENTS] |= BIT(varying % COMPONENTS);
    }
    bits_foreach (slot, next->patch_slots)
        read.of_patch[PATCH_GENERIC0 + slot] = low_bits(COMPONENTS);
    return read;
}

static void store_pushed_levels(nir_builder *b, patch_slot slot, size_t offset, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        nir_value *level = vk_load_pushed(b, offset + i * sizeof(float));
        nir_store_patch_output(b, level, (nir_io){.slot = slot, .component = i});
    }
}

nir_shader *vk_build_default_control_shader(arena *pool, const vk_shader_key *key)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_TESS_CONTROL);
    b.shader->layout.tess_vertices = (int32_t)key->patch_vertices;
    nir_value *vertex = nir_load_system_value(&b, SYSTEM_INVOCATION_ID, 0);
    slot_components read = components_read_by(&key->next);
    for (unsigned slot = 0; slot < SHADER_MAX_SLOTS; slot++) {
        bits_foreach (component, read.of_vertex[slot]) {
            nir_io io = {.slot = slot, .component = component};
            nir_store_vertex_output(&b, nir_load_vertex_input(&b, vertex, io), vertex, io);
        }
    }
    store_pushed_levels(&b, PATCH_TESS_LEVEL_OUTER, offsetof(vk_push_constants, outer_tess_levels), COMPONENTS);
    store_pushed_levels(&b, PATCH_TESS_LEVEL_INNER, offsetof(vk_push_constants, inner_tess_levels), INNER_LEVELS);
    nir_gather_usage(b.shader);
    return b.shader;
}

static bool note_read_back(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    slot_components *read = data;
    if (instr->op == NIR_OP_LOAD_VERTEX_OUTPUT)
        read->of_vertex[instr->io.slot] |= BIT(instr->io.component);
    if (instr->op == NIR_OP_LOAD_PATCH_OUTPUT)
        read->of_patch[instr->io.slot] |= BIT(instr->io.component);
    return false;
}

static bool drop_unread_store(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    const slot_components *read = data;
    if (instr->op != NIR_OP_STORE_VERTEX_OUTPUT && instr->op != NIR_OP_STORE_PATCH_OUTPUT)
        return false;
    const uint8_t *components = instr->op == NIR_OP_STORE_VERTEX_OUTPUT ? read->of_vertex : read->of_patch;
    if (components[instr->io.slot] & BIT(instr->io.component))
        return false;
    nir_instr_remove(instr);
    return true;
}

static void store_missing_outputs(nir_shader *shader, const slot_components *read)
{
    nir_builder b = nir_builder_at_start(shader, shader->entry);
    nir_value *vertex = nir_load_system_value(&b, SYSTEM_INVOCATION_ID, 0);
    for (unsigned slot = 0; slot < SHADER_MAX_SLOTS; slot++) {
        bits_foreach (component, read->of_vertex[slot] & ~shader->usage.outputs[slot]) {
            nir_io io = {.slot = slot, .component = component};
            nir_store_vertex_output(&b, nir_imm_float(&b, component == 3), vertex, io);
        }
        bits_foreach (component, read->of_patch[slot] & ~shader->usage.patch_outputs[slot]) {
            nir_io io = {.slot = slot, .component = component};
            nir_store_patch_output(&b, nir_imm_float(&b, component == 3), io);
        }
    }
}

void vk_lower_control_outputs(nir_shader *shader, vk_lowering *lowering)
{
    slot_components read = components_read_by(&lowering->key->next);
    nir_visit_instrs(shader, note_read_back, &read);
    store_missing_outputs(shader, &read);
    nir_visit_instrs(shader, drop_unread_store, &read);
}
