/*
 * Each round of a short loop waits for the round before it, and where the loop ends cannot be predicted, so the CPU
 * cannot look ahead to the next vector either. This runs that loop for two vectors at once, which hides one's latency
 * behind the other's. It changes no result.
 */
#include "compiler/nir/nir_clone.h"
#include "compiler/nir/nir_passes.h"
#include "drivers/cpu/jit/divergence.h"
#include "drivers/cpu/shader/kernel.h"

/* A longer loop has enough independent work of its own, and two sets of more values would not stay in registers. */
#define MAX_LOOP_INSTRS 64
#define MAX_CARRIED_VALUES 6
#define VECTOR_COUNT 2

/* One of the two vectors, in the joint loop. */
typedef struct strand {
    nir_cloner cloner;
    /* Where the joint loop has each of the original's parameters. */
    unsigned parameters[MAX_CARRIED_VALUES];
    /* Where it has the lanes that still run, and after those the results so far. */
    unsigned progress;
    /* For each result: the plain counter that it is, whichever way a lane leaves; or NULL. */
    nir_value *counters[MAX_CARRIED_VALUES];
} strand;

/* The `break` of an `if` that does nothing else; or NULL. */
static const nir_instr *break_of(const nir_instr *instr)
{
    if (instr->op != NIR_OP_IF || instr->result_count)
        return NULL;
    if (is_only(instr->then_block, NIR_OP_BREAK) && is_only(instr->else_block, NIR_OP_YIELD))
        return nir_block_jump(instr->then_block);
    if (is_only(instr->else_block, NIR_OP_BREAK) && is_only(instr->then_block, NIR_OP_YIELD))
        return nir_block_jump(instr->else_block);
    return NULL;
}

/* It may have only arithmetic and ways out, so that a lane which has left can go on computing. */
static bool can_interleave(const nir_instr *loop)
{
    if (loop->op != NIR_OP_LOOP || !(loop->mark & LOOP_IS_MASKED) ||
        loop->source_count + loop->result_count > MAX_CARRIED_VALUES)
        return false;
    unsigned count = 0;
    nir_foreach_instr (instr, loop->body) {
        bool is_arithmetic = nir_instr_is_pure(instr) && !nir_op_infos[instr->op].is_convergent;
        if (!is_arithmetic && !break_of(instr) && instr->op != NIR_OP_CONTINUE)
            return false;
        count += instr->op != NIR_OP_CONSTANT;
    }
    return count <= MAX_LOOP_INSTRS && nir_block_jump(loop->body)->op == NIR_OP_CONTINUE;
}

/* Whether a parameter goes from a constant by constant steps, so that one serves both vectors. */
static bool is_plain_counter(const nir_instr *loop, unsigned index)
{
    const nir_instr *next = nir_block_jump(loop->body)->sources[index]->instr;
    return nir_is_constant(loop->sources[index]) && next->op == NIR_OP_IADD &&
           next->sources[0] == &loop->parameters[index] && nir_is_constant(next->sources[1]);
}

static nir_value *counter_of_result(const nir_instr *loop, unsigned result)
{
    nir_value *common = NULL;
    nir_foreach_instr (instr, loop->body) {
        const nir_instr *jump = break_of(instr);
        if (jump && common && jump->sources[result] != common)
            return NULL;
        common = jump ? jump->sources[result] : common;
    }
    bool is_counter = common && common->instr == loop && is_plain_counter(loop, common - loop->parameters);
    return is_counter ? common : NULL;
}

/* A counter meets vectors in each round, so it is one from the start. */
static nir_value *initial_parameter(nir_builder *b, const nir_instr *loop, const strand *own, unsigned index)
{
    nir_value *value = nir_cloned_value(&own->cloner, loop->sources[index]);
    return is_plain_counter(loop, index) && value->bits == 32 ? emit_quad_broadcast(b, value, 0) : value;
}

/* Returns how many values the joint loop carries. */
static unsigned lay_out(nir_builder *b, const nir_instr *loop, strand strands[VECTOR_COUNT], nir_value **initial)
{
    unsigned count = 0;
    for (strand *own = strands; own < strands + VECTOR_COUNT; own++) {
        for (uint32_t i = 0; i < loop->source_count; i++) {
            bool is_shared = own != strands && is_plain_counter(loop, i);
            own->parameters[i] = is_shared ? strands->parameters[i] : count++;
            initial[own->parameters[i]] = initial_parameter(b, loop, own, i);
        }
        own->progress = count;
        initial[count++] = nir_imm_bool(b, true);
        for (uint32_t i = 0; i < loop->result_count; i++) {
            const nir_value *counter = own->counters[i] = counter_of_result(loop, i);
            initial[count++] =
                counter ? loop->sources[counter - loop->parameters] : nir_imm(b, 0, loop->results[i].bits);
        }
    }
    return count;
}

/* A lane's results are those of the last way out that it reached. */
static void pass_way_out(nir_builder *b, strand *own, const nir_instr *branch, nir_value **carried)
{
    const nir_instr *jump = break_of(branch);
    nir_value **is_running = &carried[own->progress];
    nir_value **results = is_running + 1;
    for (uint32_t i = 0; i < jump->source_count; i++) {
        if (!own->counters[i])
            results[i] = nir_select(b, *is_running, nir_cloned_value(&own->cloner, jump->sources[i]), results[i]);
    }
    nir_value *condition = nir_cloned_value(&own->cloner, branch->sources[0]);
    *is_running =
        nir_iand(b, *is_running, jump == nir_block_jump(branch->then_block) ? nir_inot(b, condition) : condition);
}

/* A result that is a counter steps with it while its lane runs, which costs less than a select. */
static void step_counted_results(nir_builder *b, const nir_instr *loop, const strand *own, nir_value **carried)
{
    nir_value **results = &carried[own->progress + 1];
    for (uint32_t i = 0; i < loop->result_count; i++) {
        if (!own->counters[i])
            continue;
        nir_value *step = nir_block_jump(loop->body)->sources[own->counters[i] - loop->parameters]->instr->sources[1];
        nir_value *steps = nir_b2i(b, carried[own->progress], step->bits);
        results[i] = nir_iadd(b, results[i], nir_imul(b, steps, step));
    }
}

static void emit_round(nir_builder *b, const nir_instr *loop, nir_instr *joint, strand *own, nir_value **carried)
{
    for (uint32_t i = 0; i < loop->source_count; i++)
        own->cloner.values[loop->parameters[i].index] = &joint->parameters[own->parameters[i]];
    nir_foreach_instr (instr, loop->body) {
        if (instr->op == NIR_OP_IF)
            pass_way_out(b, own, instr, carried);
        else if (instr->op != NIR_OP_CONTINUE)
            nir_insert(b, nir_clone_instr(&own->cloner, instr));
    }
    for (uint32_t i = 0; i < loop->source_count; i++)
        carried[own->parameters[i]] = nir_cloned_value(&own->cloner, nir_block_jump(loop->body)->sources[i]);
    step_counted_results(b, loop, own, carried);
}

/* Each strand's cloner then has its results. */
static void emit_joint_loop(nir_builder *b, const nir_instr *loop, strand strands[VECTOR_COUNT])
{
    nir_value *carried[VECTOR_COUNT * (MAX_CARRIED_VALUES + 1)];
    unsigned count = lay_out(b, loop, strands, carried);
    nir_instr *joint = nir_push_loop(b, carried, count);
    for (unsigned i = 0; i < count; i++)
        carried[i] = &joint->parameters[i];

    nir_value *results[VECTOR_COUNT * MAX_CARRIED_VALUES];
    for (size_t i = 0; i < VECTOR_COUNT; i++) {
        emit_round(b, loop, joint, &strands[i], carried);
        memcpy(&results[i * loop->result_count], &carried[strands[i].progress + 1],
               loop->result_count * sizeof(nir_value *));
    }
    nir_value *is_running = nir_ior(b, carried[strands[0].progress], carried[strands[1].progress]);
    nir_break_if(b, nir_inot(b, emit_any(b, is_running)), results, VECTOR_COUNT * loop->result_count);
    nir_continue(b, carried, count);
    nir_pop_loop(b, joint);

    for (unsigned i = 0; i < VECTOR_COUNT * loop->result_count; i++)
        strands[i / loop->result_count].cloner.values[loop->results[i % loop->result_count].index] = &joint->results[i];
}

/* Copies the instructions from `first` up to, and without, `end`. */
static void emit_copies(nir_builder *b, strand *own, const list_link *first, const list_link *end)
{
    for (const list_link *link = first; link != end; link = link->next)
        nir_insert(b, nir_clone_instr(&own->cloner, CONTAINER_OF(link, nir_instr, link)));
}

/*
 * The new body has what comes before the loop for both vectors, the joint loop, and then the rest for each in turn. The
 * first vector's rest leaves the outer loop if it is the last, and the second is then a copy of it that is never
 * stored.
 */
static void interleave(nir_shader *shader, nir_instr *vectors, const nir_instr *loop, int32_t step, nir_value *end)
{
    const nir_block *old_body = vectors->body;
    const nir_instr *old_jump = nir_block_jump(old_body);
    strand strands[VECTOR_COUNT] = {{.cloner = nir_cloner_create(shader, shader)},
                                    {.cloner = nir_cloner_create(shader, shader)}};
    vectors->body = nir_block_create(shader);
    nir_builder b = {.shader = shader, .function = shader->entry, .cursor = &vectors->body->instrs};
    nir_value *counter = vectors->parameters;
    strands[1].cloner.values[counter->index] =
        nir_imin(&b, emit_iadd_imm(&b, counter, step), emit_iadd_imm(&b, end, -step));

    for (unsigned i = 0; i < VECTOR_COUNT; i++)
        emit_copies(&b, &strands[i], old_body->instrs.next, &loop->link);
    emit_joint_loop(&b, loop, strands);
    emit_copies(&b, &strands[0], loop->link.next, &old_jump->link);
    emit_copies(&b, &strands[1], loop->link.next, &old_body->instrs);
}

void interleave_short_loop(nir_shader *shader, nir_instr *vectors, int32_t step, nir_value *end)
{
    /* The two vectors would share their scratch, and their stores would change order. */
    if (!shader->usage.has_loops || shader->usage.has_side_effects || shader->scratch_words ||
        vectors->source_count != 1)
        return;
    find_divergence(shader);
    nir_foreach_instr (instr, vectors->body) {
        if (can_interleave(instr)) {
            interleave(shader, vectors, instr, step, nir_resolve(end));
            nir_clean_up(shader);
            return;
        }
    }
}
