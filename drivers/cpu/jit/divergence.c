/* A forward walk. Spreads only rise, so a loop's body is walked again until its parameters stay as they are. */
#include "drivers/cpu/jit/divergence.h"

/* In vector instructions. */
#define LONG_ARM_COST 32
#define MEMORY_COST 8

typedef struct loop_walk {
    nir_instr *loop;
    unsigned continue_count;
    unsigned jump_count;
    bool is_in_divergent_if;
    bool has_changed;
} loop_walk;

typedef struct analysis {
    uint8_t *spreads;
    loop_walk *loop;
} analysis;

static value_spread spread_of(const analysis *a, const nir_value *value)
{
    return a->spreads[value->index];
}

static bool raise_to(analysis *a, const nir_value *value, value_spread spread)
{
    /* Only scalar registers can hold an address. */
    if (value->bits == 64 && spread == SPREAD_UNIFORM)
        return false;
    bool rises = spread > spread_of(a, value);
    if (rises)
        a->spreads[value->index] = spread;
    return rises;
}

/* Raises each of `values` to the jump's matching source, and to `lowest`. */
static bool receive(analysis *a, const nir_value *values, const nir_instr *jump, value_spread lowest)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < jump->source_count; i++)
        has_changed |= raise_to(a, &values[i], MAX(spread_of(a, jump->sources[i]), lowest));
    return has_changed;
}

static bool is_narrow(const nir_value *value)
{
    return value->bits == 8 || value->bits == 16;
}

static bool has_scalar_form(const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_IADD:
    case NIR_OP_ISUB:
    case NIR_OP_IMUL:
    case NIR_OP_INEG:
    case NIR_OP_IMIN:
    case NIR_OP_IMAX:
    case NIR_OP_UMIN:
    case NIR_OP_UMAX:
    case NIR_OP_ISHL:
    case NIR_OP_ISHR:
    case NIR_OP_USHR:
    case NIR_OP_ILT:
    case NIR_OP_IGE:
    case NIR_OP_ULT:
    case NIR_OP_UGE:
    case NIR_OP_IEQ:
    case NIR_OP_INE:
    case NIR_OP_IAND:
    case NIR_OP_IOR:
    case NIR_OP_IXOR:
    case NIR_OP_INOT:
    case NIR_OP_SELECT:
    case NIR_OP_I2I:
    case NIR_OP_U2U:
    case NIR_OP_B2I:
        return !is_narrow(instr->sources[0]) && !is_narrow(&instr->results[0]);
    default:
        return false;
    }
}

static value_spread result_spread(const analysis *a, const nir_instr *instr)
{
    value_spread widest = SPREAD_SCALAR;
    for (uint32_t i = 0; i < instr->source_count; i++)
        widest = MAX(widest, spread_of(a, instr->sources[i]));
    if (nir_op_infos[instr->op].is_alu)
        return widest == SPREAD_SCALAR && !has_scalar_form(instr) ? SPREAD_UNIFORM : widest;

    switch (instr->op) {
    case NIR_OP_CONSTANT:
    case NIR_OP_KERNEL_ARGUMENT:
    case NIR_OP_BALLOT:
    case NIR_OP_READ_LANE:
        return SPREAD_SCALAR;
    case NIR_OP_READ_FIRST_LANE:
        return SPREAD_UNIFORM;
    case NIR_OP_SHUFFLE:
        return MAX(MIN(spread_of(a, instr->sources[0]), spread_of(a, instr->sources[1])), SPREAD_UNIFORM);
    case NIR_OP_ADDRESS_ADD:
    case NIR_OP_LOAD_ADDRESS:
    case NIR_OP_LOAD_MEMORY:
    /* The driver asks before it lowers these three. */
    case NIR_OP_LOAD_STORAGE:
    case NIR_OP_LOAD_NARROW_STORAGE:
    case NIR_OP_STORAGE_SIZE:
        return widest == SPREAD_DIVERGENT ? SPREAD_DIVERGENT : SPREAD_SCALAR;
    case NIR_OP_ON_HALVES:
    case NIR_OP_QUAD_SWIZZLE:
    case NIR_OP_DDX:
    case NIR_OP_DDY:
    case NIR_OP_DDX_COARSE:
    case NIR_OP_DDY_COARSE:
        return MAX(widest, SPREAD_UNIFORM);
    default:
        return SPREAD_DIVERGENT;
    }
}

static unsigned walk_block(analysis *a, nir_block *block);

static unsigned walk_arm(analysis *a, nir_instr *branch, nir_block *arm, unsigned long_flag)
{
    unsigned cost = walk_block(a, arm);
    if (cost >= LONG_ARM_COST)
        branch->mark |= long_flag;
    if (nir_block_jump(arm)->op == NIR_OP_YIELD) {
        bool is_divergent = spread_of(a, branch->sources[0]) == SPREAD_DIVERGENT;
        receive(a, branch->results, nir_block_jump(arm), is_divergent ? SPREAD_DIVERGENT : SPREAD_SCALAR);
    }
    return cost;
}

static unsigned walk_if(analysis *a, nir_instr *branch)
{
    loop_walk before = *a->loop;
    a->loop->is_in_divergent_if |= spread_of(a, branch->sources[0]) == SPREAD_DIVERGENT;
    branch->mark = 0;
    unsigned cost = walk_arm(a, branch, branch->then_block, IF_THEN_IS_LONG);
    cost += walk_arm(a, branch, branch->else_block, IF_ELSE_IS_LONG);
    a->loop->is_in_divergent_if = before.is_in_divergent_if;
    if (a->loop->jump_count != before.jump_count)
        branch->mark |= IF_HAS_JUMP;
    return cost;
}

static void walk_jump(analysis *a, const nir_instr *jump)
{
    loop_walk *walk = a->loop;
    walk->jump_count++;
    if (walk->is_in_divergent_if)
        walk->loop->mark |= LOOP_IS_MASKED;
    if (jump->op == NIR_OP_BREAK) {
        receive(a, walk->loop->results, jump, SPREAD_SCALAR);
        return;
    }

    if (walk->is_in_divergent_if)
        walk->loop->mark |= LOOP_COLLECTS_CONTINUES;
    if (++walk->continue_count > 1)
        walk->loop->mark |= LOOP_HAS_SEVERAL_CONTINUES;
    bool mixes = (walk->loop->mark & LOOP_COLLECTS_CONTINUES) && (walk->loop->mark & LOOP_HAS_SEVERAL_CONTINUES);
    walk->has_changed |= receive(a, walk->loop->parameters, jump, mixes ? SPREAD_DIVERGENT : SPREAD_SCALAR);
}

static void walk_loop(analysis *a, nir_instr *loop)
{
    loop_walk *outer = a->loop;
    loop_walk walk;
    a->loop = &walk;
    receive(a, loop->parameters, loop, SPREAD_SCALAR);
    do {
        walk = (loop_walk){.loop = loop};
        loop->mark = 0;
        walk_block(a, loop->body);
    } while (walk.has_changed);
    a->loop = outer;

    for (uint32_t i = 0; i < loop->result_count && (loop->mark & LOOP_IS_MASKED); i++)
        raise_to(a, &loop->results[i], SPREAD_DIVERGENT);
}

/* Returns the block's cost. */
static unsigned walk_block(analysis *a, nir_block *block)
{
    unsigned cost = 0;
    nir_foreach_instr (instr, block) {
        if (instr->op == NIR_OP_IF) {
            cost += walk_if(a, instr);
        } else if (instr->op == NIR_OP_LOOP) {
            walk_loop(a, instr);
            cost += LONG_ARM_COST;
        } else if (instr->op == NIR_OP_BREAK || instr->op == NIR_OP_CONTINUE) {
            walk_jump(a, instr);
        } else if (instr->op != NIR_OP_YIELD) {
            value_spread spread = result_spread(a, instr);
            for (uint32_t i = 0; i < instr->result_count; i++)
                raise_to(a, &instr->results[i], spread);
            bool is_per_lane = spread == SPREAD_DIVERGENT && !nir_op_infos[instr->op].is_pure;
            bool empties_registers = instr->op == NIR_OP_CALL_ROUTINE || instr->op == NIR_OP_CONTROL_BARRIER;
            cost += empties_registers ? LONG_ARM_COST : is_per_lane ? MEMORY_COST : 1;
        }
    }
    return cost;
}

const uint8_t *find_divergence(nir_shader *shader)
{
    loop_walk outside_loops = {0};
    analysis a = {.spreads = ARENA_NEW_ARRAY(shader->pool, uint8_t, shader->value_count), .loop = &outside_loops};
    walk_block(&a, shader->entry->body);
    return a.spreads;
}
