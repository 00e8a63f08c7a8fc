/* Reads the system values that are built-in variables. Lowering has replaced the others. */
#include "drivers/vulkan/spirv/emitter.h"

typedef struct builtin_input {
    SpvBuiltIn builtin;
    spv_kind kind;
    /* 0 for a system value that has no built-in. */
    uint8_t components;
    /* Besides that of the stage. Matrix, which is 0, is never needed. */
    SpvCapability capability;
} builtin_input;

static const builtin_input builtin_inputs[SYSTEM_VALUE_COUNT] = {
    [SYSTEM_VERTEX_ID] = {SpvBuiltInVertexIndex, KIND_UINT, 1, 0},
    [SYSTEM_INSTANCE_ID] = {SpvBuiltInInstanceIndex, KIND_UINT, 1, 0},
    [SYSTEM_BASE_VERTEX] = {SpvBuiltInBaseVertex, KIND_UINT, 1, SpvCapabilityDrawParameters},
    [SYSTEM_BASE_INSTANCE] = {SpvBuiltInBaseInstance, KIND_UINT, 1, SpvCapabilityDrawParameters},
    [SYSTEM_DRAW_ID] = {SpvBuiltInDrawIndex, KIND_UINT, 1, SpvCapabilityDrawParameters},
    [SYSTEM_PRIMITIVE_ID] = {SpvBuiltInPrimitiveId, KIND_UINT, 1, 0},
    [SYSTEM_INVOCATION_ID] = {SpvBuiltInInvocationId, KIND_UINT, 1, 0},
    [SYSTEM_FRAG_COORD] = {SpvBuiltInFragCoord, KIND_FLOAT, 4, 0},
    [SYSTEM_FRONT_FACING] = {SpvBuiltInFrontFacing, KIND_UINT, 1, 0},
    [SYSTEM_SAMPLE_ID] = {SpvBuiltInSampleId, KIND_UINT, 1, SpvCapabilitySampleRateShading},
    [SYSTEM_SAMPLE_POSITION] = {SpvBuiltInSamplePosition, KIND_FLOAT, 2, SpvCapabilitySampleRateShading},
    [SYSTEM_SAMPLE_MASK] = {SpvBuiltInSampleMask, KIND_UINT, 1, 0},
    [SYSTEM_HELPER_INVOCATION] = {SpvBuiltInHelperInvocation, KIND_UINT, 1, 0},
    [SYSTEM_LOCAL_INVOCATION_ID] = {SpvBuiltInLocalInvocationId, KIND_UINT, 3, 0},
    [SYSTEM_WORKGROUP_ID] = {SpvBuiltInWorkgroupId, KIND_UINT, 3, 0},
    [SYSTEM_WORKGROUP_COUNT] = {SpvBuiltInNumWorkgroups, KIND_UINT, 3, 0},
    [SYSTEM_TESS_COORD] = {SpvBuiltInTessCoord, KIND_FLOAT, 3, 0},
    [SYSTEM_PATCH_VERTICES] = {SpvBuiltInPatchVertices, KIND_UINT, 1, 0},
    [SYSTEM_SUBGROUP_INVOCATION] = {SpvBuiltInSubgroupLocalInvocationId, KIND_UINT, 1, SpvCapabilityGroupNonUniform},
    [SYSTEM_SUBGROUP_ID] = {SpvBuiltInSubgroupId, KIND_UINT, 1, SpvCapabilityGroupNonUniform},
};

static bool must_be_flat(const spv_emitter *e, SpvStorageClass storage, SpvBuiltIn builtin)
{
    bool is_integer = builtin == SpvBuiltInPrimitiveId || builtin == SpvBuiltInSampleId ||
                      builtin == SpvBuiltInSampleMask || builtin == SpvBuiltInSubgroupLocalInvocationId;
    return e->shader->stage == STAGE_FRAGMENT && storage == SpvStorageClassInput && is_integer;
}

bool spv_has_builtin(const spv_emitter *e, SpvStorageClass storage, SpvBuiltIn builtin)
{
    const uint32_t key[] = {storage, builtin};
    return map_find(&e->builtins, key, sizeof(key));
}

spv_id spv_builtin(spv_emitter *e, SpvStorageClass storage, SpvBuiltIn builtin, spv_id type)
{
    spv_module *m = &e->module;
    const uint32_t key[] = {storage, builtin};
    spv_id *variable = map_find(&e->builtins, key, sizeof(key));
    if (variable)
        return *variable;

    variable = ARENA_NEW(m->pool, spv_id);
    map_find_or_add(&e->builtins, arena_copy(m->pool, key, sizeof(key)), sizeof(key))->value = variable;
    *variable = spv_variable(m, storage, type, 0);
    spv_decorate(m, *variable, SpvDecorationBuiltIn, WORDS(builtin));
    if (must_be_flat(e, storage, builtin))
        spv_decorate(m, *variable, SpvDecorationFlat, NO_WORDS);
    /* Equal expressions give equal positions in different programs, which drawing in several passes counts on. */
    if (builtin == SpvBuiltInPosition && storage == SpvStorageClassOutput)
        spv_decorate(m, *variable, SpvDecorationInvariant, NO_WORDS);
    return *variable;
}

bool spv_emit_system_value(spv_emitter *e, const nir_instr *instr)
{
    if (instr->op != NIR_OP_LOAD_SYSTEM_VALUE || !builtin_inputs[instr->io.slot].components)
        return false;
    const builtin_input *input = &builtin_inputs[instr->io.slot];
    if (input->capability)
        spv_capability(&e->module, input->capability);

    spv_id scalar = spv_scalar_type(e, input->kind, instr->results->bits);
    spv_id type = input->components > 1 ? spv_vector_type(e, input->kind, input->components) : scalar;
    if (input->builtin == SpvBuiltInSampleMask)
        type = spv_array_type(e, scalar, 1);
    spv_id pointer = spv_builtin(e, SpvStorageClassInput, input->builtin, type);
    if (type != scalar)
        pointer = spv_part(e, SpvStorageClassInput, scalar, WORDS(pointer, spv_uint(e, instr->io.component)));
    spv_set(e, instr->results, input->kind, spv_compute(&e->module, SpvOpLoad, scalar, WORDS(pointer)));
    return true;
}
