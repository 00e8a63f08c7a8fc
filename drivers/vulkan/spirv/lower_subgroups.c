/* In a stage without subgroups, each invocation is the first and only one of its own. Elsewhere, clusters take turns.
 */
#include "compiler/nir/nir_library.h"
#include "compiler/nir/nir_passes.h"
#include "drivers/vulkan/spirv/lower.h"

static bool lower_alone(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    nir_value *value = NULL;
    if (instr->op == NIR_OP_BALLOT)
        value = nir_b2i(b, instr->sources[0], 32);
    else if (instr->op == NIR_OP_READ_FIRST_LANE || instr->op == NIR_OP_SHUFFLE)
        value = instr->sources[0];
    else if (instr->op == NIR_OP_LOAD_SYSTEM_VALUE && instr->io.slot == SYSTEM_SUBGROUP_INVOCATION)
        value = nir_imm_int(b, 0);
    if (value)
        nir_replace_instr(instr, &value);
    return value;
}

/* Within a branch that only one cluster takes, the active invocations of the subgroup are that cluster's. */
static bool lower_clusters(nir_builder *b, nir_instr *instr, void *data)
{
    const vk_lowering *lowering = data;
    if (instr->op != NIR_OP_SUBGROUP_REDUCE || !instr->immediates[2])
        return false;
    uint32_t cluster_size = instr->immediates[2];
    nir_value *own_cluster = nir_udiv(b, nir_subgroup_invocation(b), nir_imm_int(b, cluster_size));
    nir_value *result = instr->sources[0];
    for (uint32_t cluster = 0; cluster * cluster_size < lowering->features->subgroup_size; cluster++) {
        nir_instr *branch = nir_push_if(b, nir_ieq(b, own_cluster, nir_imm_int(b, cluster)));
        nir_value *reduced = nir_subgroup_reduce(b, instr->sources[0], instr->immediates[0], instr->immediates[1], 0);
        nir_yield(b, &reduced, 1);
        nir_push_else(b, branch);
        nir_yield(b, &result, 1);
        nir_pop_if(b, branch);
        result = branch->results;
    }
    nir_replace_instr(instr, &result);
    return true;
}

void vk_lower_subgroups(nir_shader *shader, vk_lowering *lowering)
{
    const vk_shader_features *features = lowering->features;
    if (features->subgroup_stages & BIT(shader->stage) && features->subgroup_arithmetic) {
        nir_visit_instrs(shader, lower_clusters, lowering);
        return;
    }
    nir_lower_subgroup_reductions(shader, 1);
    nir_visit_instrs(shader, lower_alone, NULL);
}
