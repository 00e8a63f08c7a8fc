/* Moves arithmetic and pure loads out of each loop whose trips all give them the same sources. */
#include "compiler/nir/passes/pass.h"

typedef struct hoister {
    /* By value: how many loops surround its definition. */
    uint8_t *levels;
    /* The loops that are open, outermost first. */
    nir_instr *loops[NIR_MAX_NESTING];
    bool changed;
} hoister;

static void set_levels(hoister *h, const nir_value *values, uint32_t count, unsigned level)
{
    for (uint32_t i = 0; i < count; i++)
        h->levels[values[i].index] = level;
}

static unsigned level_of_sources(const hoister *h, const nir_instr *instr)
{
    unsigned level = 0;
    for (uint32_t i = 0; i < instr->source_count; i++)
        level = MAX(level, h->levels[instr->sources[i]->index]);
    return level;
}

/* `floor` is the level of the innermost `if`, which nothing leaves: its arm may seldom run. */
static void hoist_in_block(hoister *h, nir_block *block, unsigned level, unsigned floor)
{
    nir_foreach_instr (instr, block) {
        const nir_op_info *info = &nir_op_infos[instr->op];
        unsigned own_level = level;
        if (instr->op == NIR_OP_IF) {
            hoist_in_block(h, instr->then_block, level, level);
            hoist_in_block(h, instr->else_block, level, level);
        } else if (instr->op == NIR_OP_LOOP) {
            h->loops[level] = instr;
            set_levels(h, instr->parameters, instr->source_count, level + 1);
            hoist_in_block(h, instr->body, level + 1, floor);
        } else if (level > floor && info->is_pure && !info->is_convergent) {
            own_level = MAX(level_of_sources(h, instr), floor);
        }
        if (own_level < level) {
            list_remove(&instr->link);
            list_insert_before(&h->loops[own_level]->link, &instr->link);
            h->changed = true;
        }
        set_levels(h, instr->results, instr->result_count, own_level);
    }
}

bool nir_hoist_out_of_loops_pass(const nir_pass *pass)
{
    hoister *h = ARENA_NEW(pass->temporary, hoister);
    h->levels = ARENA_NEW_ARRAY(pass->temporary, uint8_t, pass->shader->value_count);
    hoist_in_block(h, pass->function->body, 0, 0);
    return h->changed;
}
