/* Replaces the system values and attributes that Vulkan lacks or counts otherwise. */
#include "drivers/vulkan/spirv/emitter.h"
#include "drivers/vulkan/spirv/lower.h"

static nir_value *lower_system_value(nir_builder *b, const vk_lowering *lowering, nir_io io)
{
    vk_indirection indirection = lowering->key->vertex.indirection;
    switch (io.slot) {
    case SYSTEM_VERTEX_ID: {
        nir_value *index = nir_load_system_value(b, SYSTEM_VERTEX_ID, 0);
        return nir_iadd(b, index, vk_load_pushed(b, offsetof(vk_push_constants, vertex_shift)));
    }
    case SYSTEM_INSTANCE_ID: {
        if (indirection == VK_DRAWN_DIRECTLY)
            return NULL;
        nir_value *index = nir_load_system_value(b, SYSTEM_INSTANCE_ID, 0);
        return nir_isub(b, index, nir_load_system_value(b, SYSTEM_BASE_INSTANCE, 0));
    }
    case SYSTEM_BASE_VERTEX:
        if (indirection == VK_DRAWN_INDIRECTLY_WITH_INDICES)
            return NULL;
        return vk_load_pushed(b, offsetof(vk_push_constants, base_vertex));
    case SYSTEM_BASE_INSTANCE:
        return indirection ? NULL : vk_load_pushed(b, offsetof(vk_push_constants, base_instance));
    case SYSTEM_DRAW_ID:
        return indirection ? NULL : vk_load_pushed(b, offsetof(vk_push_constants, draw_id));
    case SYSTEM_PRIMITIVE_ID:
        if (!lowering->key->follows_tessellation)
            return NULL;
        return nir_load_vertex_input(b, nir_imm_int(b, 0), (nir_io){.slot = VARYING_PRIMITIVE_ID});
    case SYSTEM_WORKGROUP_SIZE:
        return nir_imm_int(b, b->shader->layout.local_size[io.component]);
    case SYSTEM_SUBGROUP_SIZE:
        return nir_imm_int(b, lowering->features->subgroups.size);
    default:
        return NULL;
    }
}

static nir_value *lower_value(nir_builder *b, const vk_lowering *lowering, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_LOAD_SYSTEM_VALUE:
        return lower_system_value(b, lowering, instr->io);
    case NIR_OP_LOAD_INPUT:
        if (b->shader->stage == STAGE_VERTEX && lowering->key->vertex.formats[instr->io.slot] == FORMAT_NONE)
            return nir_imm_int(b, 0);
        return NULL;
    default:
        return NULL;
    }
}

static bool lower_instr(nir_builder *b, nir_instr *instr, void *data)
{
    nir_value *value = lower_value(b, data, instr);
    if (value)
        nir_replace_instr(instr, &value);
    return value;
}

/* After tessellation, a primitive's number is that of its patch. A device may count the primitives instead. */
static void pass_patch_number(nir_shader *shader, const vk_shader_key *key)
{
    nir_io io = {.slot = VARYING_PRIMITIVE_ID};
    if (spv_find_place(&key->next, ALL_LOCATIONS, io) == NO_PLACE)
        return;
    nir_builder b = nir_builder_at_end(shader, shader->entry);
    nir_store_output(&b, nir_load_system_value(&b, SYSTEM_PRIMITIVE_ID, 0), io);
}

void vk_lower_system_values(nir_shader *shader, vk_lowering *lowering)
{
    nir_visit_instrs(shader, lower_instr, lowering);
    if (shader->stage == STAGE_TESS_EVALUATION)
        pass_patch_number(shader, lowering->key);
}
