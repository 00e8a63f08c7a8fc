/*
 * Each slice has a clock, which counts the vector operations that it has issued. An instruction joins the latest slice
 * of its sources, unless it would wait too long for them there: it then goes to the next, where they are ready at once.
 */
#include "drivers/cpu/jit/fission/plan.h"

/* These are near enough for any recent core. */
#define OPERATIONS_PER_CYCLE 3
#define LONGEST_WAIT (30 * OPERATIONS_PER_CYCLE)
/* Offsets go through memory in any case, so before a gather a cut costs least. */
#define LONGEST_WAIT_OF_GATHER (24 * OPERATIONS_PER_CYCLE)
/* A slice of this many operations takes no more, so that it stays decoded and its frames stay small. */
#define FULL_SLICE 400
#define SMALLEST_SLICE 24
/* The longest chain that narrow_cuts() moves. */
#define MOST_CYCLES_PUT_OFF 8
#define MOST_SLICES 64
/* Stands for the last slice, until it is known which that is. */
#define LAST_SLICE MOST_SLICES
/* Bounds recursion. */
#define DEEPEST_REPEAT 4

typedef struct timing {
    uint16_t operations;
    uint16_t cycles;
} timing;

static const timing timings[NIR_OP_COUNT] = {
    [NIR_OP_FADD] = {1, 3},
    [NIR_OP_FSUB] = {1, 3},
    [NIR_OP_FMUL] = {1, 4},
    [NIR_OP_FFMA] = {1, 4},
    [NIR_OP_FDIV] = {2, 11},
    [NIR_OP_FSQRT] = {2, 13},
    [NIR_OP_FRSQ] = {4, 24},
    [NIR_OP_FMIN] = {1, 4},
    [NIR_OP_FMAX] = {1, 4},
    [NIR_OP_FSAT] = {2, 8},
    [NIR_OP_FFLOOR] = {2, 8},
    [NIR_OP_FCEIL] = {2, 8},
    [NIR_OP_FTRUNC] = {2, 8},
    [NIR_OP_FROUND_EVEN] = {2, 8},
    [NIR_OP_FFRACT] = {3, 11},
    [NIR_OP_FLT] = {1, 4},
    [NIR_OP_FGE] = {1, 4},
    [NIR_OP_FEQ] = {1, 4},
    [NIR_OP_FNE] = {1, 4},
    [NIR_OP_F2I] = {1, 4},
    [NIR_OP_F2I_ROUND] = {1, 4},
    [NIR_OP_I2F] = {1, 4},
    [NIR_OP_F2F] = {2, 8},
    [NIR_OP_IMUL] = {2, 10},
    [NIR_OP_SELECT] = {2, 2},
    [NIR_OP_IMUL_2X16] = {1, 5},
    [NIR_OP_UMUL_HIGH_2X16] = {1, 5},
    [NIR_OP_IMUL_ROUND_2X16] = {1, 5},
    [NIR_OP_SHUFFLE] = {1, 4},
    [NIR_OP_BALLOT] = {1, 4},
    [NIR_OP_READ_LANE] = {1, 6},
    [NIR_OP_CALL_ROUTINE] = {60, 6},
};
static const timing simple_timing = {1, 1};
static const timing uniform_load_timing = {0, 7};
static const timing gather_timing = {10, 24};

typedef struct planner {
    fission_plan plan;
    arena *pool;
    const uint8_t *spreads;
    uint32_t clocks[MOST_SLICES + 1];
    /* The slices before this one are full. */
    unsigned first_open;
    /* Of the latest instruction that is not pure. Those keep their order. */
    unsigned effect_slice;
} planner;

/* What an instruction asks for, with all that its blocks hold. */
typedef struct demand {
    unsigned slice;
    /* When its sources are ready in that slice. */
    uint32_t start;
    uint32_t operations;
    uint32_t cycles;
    bool has_effects;
    bool touches_changing_memory;
} demand;

static bool is_load(const nir_instr *instr)
{
    return instr->op == NIR_OP_LOAD_MEMORY || instr->op == NIR_OP_LOAD_ADDRESS || instr->op == NIR_OP_LOAD_LANES ||
           instr->op == NIR_OP_LOAD_QUADS;
}

static bool is_gather(const planner *p, const nir_instr *instr)
{
    return instr->op == NIR_OP_LOAD_MEMORY && p->spreads[instr->sources[1]->index] == SPREAD_DIVERGENT;
}

static bool is_cheap_to_repeat(const planner *p, const nir_instr *instr)
{
    /* A branch takes in its comparison. */
    if (instr->op == NIR_OP_IEQ || instr->op == NIR_OP_INE)
        return p->spreads[instr->results->index] == SPREAD_SCALAR;
    const nir_instr *load = instr->op == NIR_OP_QUAD_SWIZZLE ? instr->sources[0]->instr : instr;
    return is_load(load) && nir_instr_is_pure(load) && !is_gather(p, load);
}

static unsigned find_repeat_depth(const planner *p, const nir_instr *instr)
{
    if (!is_cheap_to_repeat(p, instr))
        return 0;
    unsigned depth = 0;
    for (uint32_t i = 0; i < instr->source_count; i++)
        depth = MAX(depth, p->plan.values[instr->sources[i]->index].repeat_depth);
    return depth < DEEPEST_REPEAT ? depth + 1 : 0;
}

static timing timing_of(const planner *p, const nir_instr *instr)
{
    if (is_load(instr))
        return is_gather(p, instr) ? gather_timing : uniform_load_timing;
    return timings[instr->op].operations ? timings[instr->op] : simple_timing;
}

static void wait_for_sources(const planner *p, const nir_instr *instr, demand *need)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const planned_value *source = &p->plan.values[instr->sources[i]->index];
        if (source->slice < need->slice)
            continue;
        need->start = source->slice > need->slice ? source->ready : MAX(need->start, source->ready);
        need->slice = source->slice;
    }
}

static void add_block_demand(const planner *p, const nir_block *block, demand *need);

static void add_demand(const planner *p, const nir_instr *instr, demand *need)
{
    wait_for_sources(p, instr, need);
    if (instr->op == NIR_OP_IF) {
        add_block_demand(p, instr->then_block, need);
        add_block_demand(p, instr->else_block, need);
    } else if (instr->op == NIR_OP_LOOP) {
        add_block_demand(p, instr->body, need);
    } else if (!nir_op_infos[instr->op].is_jump && instr->op != NIR_OP_CONSTANT) {
        timing time = timing_of(p, instr);
        need->operations += time.operations;
        need->cycles = MAX(need->cycles, time.cycles);
        need->has_effects |= !nir_instr_is_pure(instr);
        need->touches_changing_memory |= !nir_instr_is_pure(instr) && instr->op != NIR_OP_CALL_ROUTINE;
    }
}

static void add_block_demand(const planner *p, const nir_block *block, demand *need)
{
    nir_foreach_instr (instr, block)
        add_demand(p, instr, need);
}

static void move_on_to(demand *need, unsigned slice)
{
    if (slice > need->slice) {
        need->slice = slice;
        need->start = 0;
    }
}

static void avoid_long_wait(const planner *p, demand *need, uint32_t longest)
{
    move_on_to(need, p->first_open);
    if (need->start > p->clocks[need->slice] + longest && need->slice + 1 < MOST_SLICES)
        move_on_to(need, need->slice + 1);
}

/* Counts the instruction on its slice's clock, and returns when its results are ready. */
static uint32_t issue(planner *p, const demand *need)
{
    uint32_t *clock = &p->clocks[need->slice];
    *clock += need->operations;
    if (*clock >= FULL_SLICE && need->slice + 1 < MOST_SLICES)
        p->first_open = MAX(p->first_open, need->slice + 1);
    if (need->slice != LAST_SLICE)
        p->plan.slice_count = MAX(p->plan.slice_count, need->slice + 1);
    return MAX(need->start, *clock) + need->cycles * OPERATIONS_PER_CYCLE;
}

static void define_results(planner *p, const nir_instr *instr, planned_value value)
{
    value.is_in_loop = true;
    for (uint32_t i = 0; i < instr->result_count; i++)
        p->plan.values[instr->results[i].index] = value;
}

/* Scalars take other units than vectors do, and go as early as they can. So the first slice steers the loop. */
static unsigned plan_whole(planner *p, const nir_instr *instr, unsigned earliest)
{
    demand need = {.slice = earliest};
    add_demand(p, instr, &need);
    bool is_scalar = nir_instr_is_pure(instr) && p->spreads[instr->results->index] == SPREAD_SCALAR;
    unsigned repeat_depth = find_repeat_depth(p, instr);
    if (is_scalar)
        need.operations = 0;
    else if (!repeat_depth)
        avoid_long_wait(p, &need, is_gather(p, instr) ? LONGEST_WAIT_OF_GATHER : LONGEST_WAIT);
    if (need.has_effects) {
        move_on_to(&need, need.touches_changing_memory ? LAST_SLICE : p->effect_slice);
        p->effect_slice = need.slice;
    }

    uint32_t ready = issue(p, &need);
    define_results(p, instr, (planned_value){.repeat_depth = repeat_depth, .slice = need.slice, .ready = ready});
    array_push(p->pool, &p->plan.instrs, (planned_instr){.instr = instr, .slice = need.slice});
    return need.slice;
}

static unsigned plan_instr(planner *p, const nir_instr *instr, unsigned earliest);

/* `yielded` takes in what the arm's results wait for. */
static void plan_arm(planner *p, const nir_block *arm, unsigned earliest, demand *yielded)
{
    nir_foreach_instr (instr, arm) {
        if (is_planned(instr))
            move_on_to(yielded, plan_instr(p, instr, earliest));
    }
    wait_for_sources(p, nir_block_jump(arm), yielded);
}

static unsigned plan_split_if(planner *p, const nir_instr *branch, unsigned earliest)
{
    demand need = {.slice = earliest};
    wait_for_sources(p, branch, &need);
    avoid_long_wait(p, &need, LONGEST_WAIT);
    uint32_t number = p->plan.instrs.count;
    array_push(p->pool, &p->plan.instrs, (planned_instr){.instr = branch, .slice = need.slice, .is_split = true});

    demand yielded = {.slice = need.slice};
    plan_arm(p, branch->then_block, need.slice, &yielded);
    plan_arm(p, branch->else_block, need.slice, &yielded);
    p->plan.instrs.items[number].last_slice = yielded.slice;
    define_results(p, branch, (planned_value){.slice = yielded.slice, .ready = issue(p, &yielded)});
    return yielded.slice;
}

/* Returns the last slice that it reaches. Idle lanes would skip a divergent arm in one slice, and not in the next. */
static unsigned plan_instr(planner *p, const nir_instr *instr, unsigned earliest)
{
    bool is_split = instr->op == NIR_OP_IF && (instr->mark & (IF_THEN_IS_LONG | IF_ELSE_IS_LONG)) &&
                    p->spreads[instr->sources[0]->index] != SPREAD_DIVERGENT;
    return is_split ? plan_split_if(p, instr, earliest) : plan_whole(p, instr, earliest);
}

static void note_reads(planner *p, const nir_instr *instr, unsigned slice, unsigned cycles_put_off)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        planned_value *source = &p->plan.values[instr->sources[i]->index];
        source->first_reader = source->is_read ? MIN(source->first_reader, slice) : slice;
        source->is_read = true;
        source->crosses |= slice > source->slice;
        source->cycles_put_off = MAX(source->cycles_put_off, cycles_put_off);
    }
}

static void note_reads_in_block(planner *p, const nir_block *block, unsigned slice);

static void note_all_reads(planner *p, const nir_instr *instr, unsigned slice)
{
    note_reads(p, instr, slice, is_gather(p, instr) ? MOST_CYCLES_PUT_OFF : 0);
    if (instr->op == NIR_OP_IF) {
        note_reads_in_block(p, instr->then_block, slice);
        note_reads_in_block(p, instr->else_block, slice);
    } else if (instr->op == NIR_OP_LOOP) {
        note_reads_in_block(p, instr->body, slice);
    }
}

static void note_reads_in_block(planner *p, const nir_block *block, unsigned slice)
{
    nir_foreach_instr (instr, block)
        note_all_reads(p, instr, slice);
}

static bool can_be_put_off(const planner *p, const planned_instr *planned)
{
    return nir_op_infos[planned->instr->op].is_alu && p->spreads[planned->instr->results->index] == SPREAD_DIVERGENT;
}

/* How many of its sources would need a place in the frame only for its sake. */
static unsigned count_new_crossings(const planner *p, const planned_instr *planned)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < planned->instr->source_count; i++) {
        const planned_value *source = &p->plan.values[planned->instr->sources[i]->index];
        count += source->is_in_loop && !source->repeat_depth && !source->crosses && source->slice == planned->slice;
    }
    return count;
}

/* Moves a little work over each cut, where that keeps no more values. So a texel waits as a word, not as four floats.
 */
static void narrow_cuts(planner *p)
{
    array_foreach (planned, &p->plan.instrs) {
        if (planned->is_split) {
            note_reads(p, planned->instr, real_slice(&p->plan, planned->slice), 0);
            note_reads(p, nir_block_jump(planned->instr->then_block), real_slice(&p->plan, planned->last_slice), 0);
            note_reads(p, nir_block_jump(planned->instr->else_block), real_slice(&p->plan, planned->last_slice), 0);
        } else if (!can_be_put_off(p, planned)) {
            note_all_reads(p, planned->instr, real_slice(&p->plan, planned->slice));
        }
    }
    for (uint32_t i = p->plan.instrs.count; i-- > 0;) {
        planned_instr *planned = &p->plan.instrs.items[i];
        if (!can_be_put_off(p, planned))
            continue;
        planned_value *result = &p->plan.values[planned->instr->results->index];
        unsigned cycles = result->cycles_put_off + timing_of(p, planned->instr).cycles;
        bool moves = result->first_reader > planned->slice && cycles <= MOST_CYCLES_PUT_OFF &&
                     count_new_crossings(p, planned) <= 1;
        if (moves)
            planned->slice = result->slice = result->first_reader;
        note_reads(p, planned->instr, real_slice(&p->plan, planned->slice), moves ? cycles : 0);
    }
}

/* Whether all lanes run it, and its only jump but the last is a plain way out. */
static bool is_plain_loop(const nir_instr *loop)
{
    if (loop->mark || loop->result_count || nir_block_jump(loop->body)->op != NIR_OP_CONTINUE)
        return false;
    nir_foreach_instr (instr, loop->body) {
        if (instr->op == NIR_OP_IF && (instr->mark & IF_HAS_JUMP))
            return instr == way_out_of(loop) && is_only(instr->then_block, NIR_OP_BREAK) &&
                   is_only(instr->else_block, NIR_OP_YIELD);
    }
    return false;
}

static void note_given(planner *p, const nir_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        p->plan.values[values[i].index] = (planned_value){.is_in_loop = true, .is_given = true};
}

/* The rest of the outer loop runs before the later slices do. Returns whether that can make no difference. */
static bool note_outer_loop(planner *p, const nir_instr *outer, const nir_instr *loop)
{
    note_given(p, outer->parameters, outer->source_count);
    nir_foreach_instr (instr, outer->body) {
        if (instr == loop || instr == way_out_of(outer) || instr->op == NIR_OP_CONTINUE || !is_planned(instr))
            continue;
        if (!nir_instr_is_pure(instr))
            return false;
        note_given(p, instr->results, instr->result_count);
    }
    return is_plain_loop(outer);
}

fission_plan plan_fission(nir_shader *shader, nir_instr *outer, nir_instr *loop, const uint8_t *spreads)
{
    const fission_plan uncut = {.slice_count = 1};
    planner p = {.pool = shader->pool, .spreads = spreads};
    p.plan.values = ARENA_NEW_ARRAY(p.pool, planned_value, shader->value_count);
    if (!is_plain_loop(loop) || (outer != loop && !note_outer_loop(&p, outer, loop)))
        return uncut;

    note_given(&p, loop->parameters, loop->source_count);
    nir_foreach_instr (instr, loop->body) {
        if (instr == way_out_of(loop))
            break;
        if (is_planned(instr))
            plan_instr(&p, instr, 0);
    }

    if (p.plan.slice_count > 1 && p.clocks[p.plan.slice_count - 1] + p.clocks[LAST_SLICE] < SMALLEST_SLICE)
        p.plan.slice_count--;
    demand steering = {0};
    wait_for_sources(&p, way_out_of(loop), &steering);
    wait_for_sources(&p, nir_block_jump(loop->body), &steering);
    if (steering.slice != 0 || p.plan.slice_count < 2)
        return uncut;
    note_reads(&p, nir_block_jump(loop->body), 0, 0);
    narrow_cuts(&p);
    return p.plan;
}
