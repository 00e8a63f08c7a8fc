/*
 * Fits GL's subgroups to the device's. In a stage without them, each invocation is the first and only one of its own.
 * A device's subgroup that is wider than GL's is split into several of GL's: this pass numbers them and keeps their
 * reductions apart, and invocations.c does the same for ballots and shuffles.
 */
#include "compiler/nir/nir_library.h"
#include "compiler/nir/nir_passes.h"
#include "drivers/vulkan/spirv/lower.h"
#include "drivers/vulkan/spirv/subgroups.h"

typedef struct subgroup_lowering {
    const vk_subgroup_features *features;
    uint32_t device_size;
} subgroup_lowering;

static bool can_require_size(const vk_subgroup_features *features, const nir_shader *shader)
{
    const uint32_t *sides = shader->layout.local_size;
    uint32_t invocations = sides[0] * sides[1] * sides[2];
    return shader->stage == STAGE_COMPUTE &&
           DIVIDE_ROUND_UP(invocations, features->size) <= features->max_required_subgroups;
}

uint32_t vk_device_subgroup_size(const vk_subgroup_features *features, const nir_shader *shader)
{
    return can_require_size(features, shader) ? features->size : features->device_size;
}

vk_subgroup_needs vk_find_subgroup_needs(const vk_subgroup_features *features, const nir_shader *shader)
{
    const nir_usage *usage = &shader->usage;
    bool sees_subgroups =
        usage->has_subgroup_ops || usage->system_values & (BIT(SYSTEM_SUBGROUP_INVOCATION) | BIT(SYSTEM_SUBGROUP_ID));
    if (shader->stage != STAGE_COMPUTE || !(features->stages & BIT(STAGE_COMPUTE)) || !sees_subgroups)
        return (vk_subgroup_needs){0};
    return (vk_subgroup_needs){
        .size = can_require_size(features, shader) ? features->size : 0,
        .are_full = shader->layout.local_size[0] % vk_device_subgroup_size(features, shader) == 0,
    };
}

static bool is_system_value(const nir_instr *instr, system_value value)
{
    return instr->op == NIR_OP_LOAD_SYSTEM_VALUE && instr->io.slot == value;
}

static bool lower_alone(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    nir_value *value = NULL;
    if (instr->op == NIR_OP_BALLOT)
        value = nir_b2i(b, instr->sources[0], 32);
    else if (instr->op == NIR_OP_READ_FIRST_LANE || instr->op == NIR_OP_SHUFFLE)
        value = instr->sources[0];
    else if (is_system_value(instr, SYSTEM_SUBGROUP_INVOCATION))
        value = nir_imm_int(b, 0);
    else if (is_system_value(instr, SYSTEM_SUBGROUP_ID))
        value = nir_read_system_value(b, SYSTEM_LOCAL_INVOCATION_INDEX, 0, 32);
    if (value)
        nir_replace_instr(instr, &value);
    return value;
}

/* Within a branch that only one cluster takes, the active invocations of the subgroup are that cluster's. */
static nir_value *reduce_clusters_in_turn(nir_builder *b, const nir_instr *instr, uint32_t cluster_size, uint32_t count)
{
    nir_value *own_cluster = nir_udiv(b, nir_subgroup_invocation(b), nir_imm_int(b, cluster_size));
    nir_value *result = instr->sources[0];
    for (uint32_t cluster = 0; cluster < count; cluster++) {
        nir_instr *branch = nir_push_if(b, nir_ieq(b, own_cluster, nir_imm_int(b, cluster)));
        nir_value *reduced = nir_subgroup_reduce(b, instr->sources[0], instr->immediates[0], instr->immediates[1], 0);
        nir_yield(b, &reduced, 1);
        nir_push_else(b, branch);
        nir_yield(b, &result, 1);
        nir_pop_if(b, branch);
        result = branch->results;
    }
    return result;
}

/* Vulkan may have clusters for reductions, but has none for scans. */
static nir_value *lower_reduction(nir_builder *b, const subgroup_lowering *lowering, const nir_instr *instr)
{
    uint32_t size = lowering->features->size;
    uint32_t cluster_size = instr->immediates[2] ? MIN(instr->immediates[2], size) : size;
    nir_op op = instr->immediates[0];
    nir_scan scan = instr->immediates[1];
    if (cluster_size == lowering->device_size)
        return nir_subgroup_reduce(b, instr->sources[0], op, scan, 0);
    if (scan == NIR_SCAN_ALL && lowering->features->clusters)
        return nir_subgroup_reduce(b, instr->sources[0], op, scan, cluster_size);
    return reduce_clusters_in_turn(b, instr, cluster_size, lowering->device_size / cluster_size);
}

static nir_value *lower_split(nir_builder *b, const subgroup_lowering *lowering, const nir_instr *instr)
{
    uint32_t size = lowering->features->size;
    if (instr->op == NIR_OP_READ_FIRST_LANE)
        return nir_shuffle(b, instr->sources[0], nir_find_lsb(b, nir_ballot(b, nir_imm_bool(b, true))));
    if (is_system_value(instr, SYSTEM_SUBGROUP_INVOCATION)) {
        nir_value *lane = nir_subgroup_invocation(b);
        return nir_urem(b, lane, nir_imm_int(b, size));
    }
    if (!is_system_value(instr, SYSTEM_SUBGROUP_ID))
        return NULL;
    nir_value *whole = nir_load_system_value(b, SYSTEM_SUBGROUP_ID, 0);
    nir_value *first = nir_imul(b, whole, nir_imm_int(b, lowering->device_size / size));
    nir_value *lane = nir_subgroup_invocation(b);
    return nir_iadd(b, first, nir_udiv(b, lane, nir_imm_int(b, size)));
}

static bool lower_together(nir_builder *b, nir_instr *instr, void *data)
{
    const subgroup_lowering *lowering = data;
    nir_value *value = NULL;
    if (instr->op == NIR_OP_SUBGROUP_REDUCE)
        value = lower_reduction(b, lowering, instr);
    else if (lowering->device_size > lowering->features->size)
        value = lower_split(b, lowering, instr);
    if (value)
        nir_replace_instr(instr, &value);
    return value;
}

void vk_lower_subgroups(nir_shader *shader, vk_lowering *lowering)
{
    const vk_subgroup_features *features = &lowering->features->subgroups;
    if (features->stages & BIT(shader->stage)) {
        subgroup_lowering sizes = {features, vk_device_subgroup_size(features, shader)};
        nir_visit_instrs(shader, lower_together, &sizes);
        return;
    }
    nir_lower_subgroup_reductions(shader, 1);
    nir_visit_instrs(shader, lower_alone, NULL);
}
