/*
 * Removes what no effect depends on: instructions, results of ifs and loops, and loop parameters that only feed
 * themselves. One backward walk marks the live values, repeating a loop until its parameters settle; another sweeps.
 */
#include "compiler/nir/passes/pass.h"

typedef struct liveness {
    nir_shader *shader;
    bool *is_live;
    bool changed;
} liveness;

static uint32_t count_live(const liveness *l, const nir_value *values, uint32_t count)
{
    uint32_t live = 0;
    for (uint32_t i = 0; i < count; i++)
        live += l->is_live[values[i].index];
    return live;
}

static void mark_source(liveness *l, nir_instr *instr, uint32_t source)
{
    instr->sources[source] = nir_resolve(instr->sources[source]);
    l->is_live[instr->sources[source]->index] = true;
}

static void mark_carried(liveness *l, nir_instr *carrier, const nir_value *receivers)
{
    for (uint32_t i = 0; i < carrier->source_count; i++) {
        if (l->is_live[receivers[i].index])
            mark_source(l, carrier, i);
    }
}

static const nir_value *receivers_of(const nir_instr *jump, jump_targets around)
{
    if (jump->op == NIR_OP_YIELD)
        return around.branch->results;
    if (jump->op == NIR_OP_RETURN)
        return NULL;
    return jump->op == NIR_OP_BREAK ? around.loop->results : around.loop->parameters;
}

static bool has_effects(const nir_block *block)
{
    nir_foreach_instr (instr, block) {
        const nir_op_info *info = &nir_op_infos[instr->op];
        bool has_one = !info->is_removable && (!info->is_jump || instr->op == NIR_OP_RETURN);
        if (instr->op == NIR_OP_IF)
            has_one = has_effects(instr->then_block) || has_effects(instr->else_block);
        else if (instr->op == NIR_OP_LOOP)
            has_one = has_effects(instr->body);
        if (has_one)
            return true;
    }
    return false;
}

static bool loop_is_needed(const liveness *l, const nir_instr *loop)
{
    return count_live(l, loop->results, loop->result_count) || has_effects(loop->body);
}

static bool mark_block(liveness *l, nir_block *block, jump_targets around);

static void mark_loop(liveness *l, nir_instr *loop)
{
    uint32_t live_before;
    uint32_t live = count_live(l, loop->parameters, loop->source_count);
    do {
        live_before = live;
        mark_block(l, loop->body, (jump_targets){.loop = loop});
        live = count_live(l, loop->parameters, loop->source_count);
    } while (live != live_before);
    mark_carried(l, loop, loop->parameters);
}

static bool mark_if(liveness *l, nir_instr *branch, jump_targets around)
{
    around.branch = branch;
    bool is_needed = mark_block(l, branch->else_block, around);
    is_needed |= mark_block(l, branch->then_block, around);
    is_needed |= count_live(l, branch->results, branch->result_count) != 0;
    if (is_needed)
        mark_source(l, branch, 0);
    return is_needed;
}

/* Returns whether the block does anything but yield. */
static bool mark_block(liveness *l, nir_block *block, jump_targets around)
{
    bool is_needed = false;
    nir_foreach_instr_reverse (instr, block) {
        const nir_op_info *info = &nir_op_infos[instr->op];
        if (info->is_jump) {
            mark_carried(l, instr, receivers_of(instr, around));
            is_needed = instr->op != NIR_OP_YIELD;
        } else if (instr->op == NIR_OP_IF) {
            is_needed |= mark_if(l, instr, around);
        } else if (instr->op == NIR_OP_LOOP) {
            if (loop_is_needed(l, instr)) {
                mark_loop(l, instr);
                is_needed = true;
            }
        } else if (!info->is_removable || count_live(l, instr->results, instr->result_count)) {
            for (uint32_t i = 0; i < instr->source_count; i++)
                mark_source(l, instr, i);
            is_needed = true;
        }
    }
    return is_needed;
}

static void drop_dead_carried(const liveness *l, nir_instr *carrier, const nir_value *receivers)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < carrier->source_count; i++) {
        if (l->is_live[receivers[i].index])
            carrier->sources[kept++] = carrier->sources[i];
    }
    carrier->source_count = kept;
}

/* Users point at values, so the live ones are forwarded to a shorter array. Returns their number. */
static uint32_t drop_dead_values(liveness *l, nir_instr *owner, nir_value **values, uint32_t count)
{
    uint32_t live = count_live(l, *values, count);
    if (live == count)
        return count;
    nir_value *old_values = *values;
    nir_value *kept = ARENA_NEW_ARRAY(l->shader->pool, nir_value, live);
    *values = kept;
    for (uint32_t i = 0; i < count; i++) {
        if (l->is_live[old_values[i].index]) {
            *kept = (nir_value){.instr = owner, .index = old_values[i].index, .bits = old_values[i].bits};
            old_values[i].replacement = kept++;
        }
    }
    l->changed = true;
    return live;
}

static void sweep_block(liveness *l, nir_block *block, jump_targets around);

/* These two return whether the instruction stays. */
static bool sweep_if(liveness *l, nir_instr *branch, jump_targets around)
{
    around.branch = branch;
    sweep_block(l, branch->then_block, around);
    sweep_block(l, branch->else_block, around);
    branch->result_count = drop_dead_values(l, branch, &branch->results, branch->result_count);
    return branch->result_count || !nir_arm_only_yields(branch->then_block) || !nir_arm_only_yields(branch->else_block);
}

static bool sweep_loop(liveness *l, nir_instr *loop)
{
    if (!loop_is_needed(l, loop))
        return false;
    /* The jumps in the body still carry a value for each of the old parameters. */
    const nir_instr before = *loop;
    drop_dead_carried(l, loop, before.parameters);
    drop_dead_values(l, loop, &loop->parameters, before.source_count);
    sweep_block(l, loop->body, (jump_targets){.loop = &before});
    loop->result_count = drop_dead_values(l, loop, &loop->results, loop->result_count);
    return true;
}

static void sweep_block(liveness *l, nir_block *block, jump_targets around)
{
    nir_foreach_instr (instr, block) {
        const nir_op_info *info = &nir_op_infos[instr->op];
        bool stays = true;
        if (info->is_removable)
            stays = count_live(l, instr->results, instr->result_count);
        else if (info->is_jump)
            drop_dead_carried(l, instr, receivers_of(instr, around));
        else if (instr->op == NIR_OP_IF)
            stays = sweep_if(l, instr, around);
        else if (instr->op == NIR_OP_LOOP)
            stays = sweep_loop(l, instr);

        if (stays) {
            nir_resolve_sources(instr);
        } else {
            list_remove(&instr->link);
            l->changed = true;
        }
    }
}

bool nir_dead_code_pass(const nir_pass *pass)
{
    liveness l = {.shader = pass->shader, .is_live = ARENA_NEW_ARRAY(pass->temporary, bool, pass->shader->value_count)};
    mark_block(&l, pass->function->body, (jump_targets){0});
    sweep_block(&l, pass->function->body, (jump_targets){0});
    return l.changed;
}

bool nir_remove_dead_code(nir_shader *shader)
{
    return nir_run_pass_on_all(shader, nir_dead_code_pass, NULL);
}
