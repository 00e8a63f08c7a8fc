/*
 * Source order is a good order for a shader's own arithmetic, but kernels load and interpolate all inputs at the top.
 * This moves a pure instruction down to just before its first use, within its block, where waiting there keeps less
 * than one register's worth of other values alive.
 */
#include "drivers/cpu/jit/sink.h"

/* Weights count parts of a register. */
#define WHOLE_REGISTER 8
/* A value with this many uses, such as a pixel's position, is likely to be live anyway. */
#define MANY_USES 8
#define SHARED_WEIGHT 2
/* Bounds recursion, and how far the order strays from the source's. */
#define TALLEST_TREE 8

typedef struct value_facts {
    uint8_t use_count;
    /* Of its block. */
    uint8_t depth;
    /* While it waits: what it keeps alive, and the levels of waiting instructions below and including it. */
    uint8_t weight;
    uint8_t height;
} value_facts;

typedef struct sinking {
    value_facts *values;
    uint32_t instr_count;
    /* At each depth: the instruction that is being visited, or that holds the one that is. */
    nir_instr *path[NIR_MAX_NESTING + 2];
} sinking;

static void count_uses(sinking *s, nir_block *block)
{
    nir_foreach_instr (instr, block) {
        s->instr_count++;
        nir_resolve_sources(instr);
        for (uint32_t i = 0; i < instr->source_count; i++) {
            value_facts *source = &s->values[instr->sources[i]->index];
            source->use_count += source->use_count < MANY_USES;
        }
        if (instr->op == NIR_OP_IF) {
            count_uses(s, instr->then_block);
            count_uses(s, instr->else_block);
        } else if (instr->op == NIR_OP_LOOP) {
            count_uses(s, instr->body);
        }
    }
}

/* Lowering makes these again at each use. */
static bool is_free(const nir_value *value)
{
    const nir_instr *instr = value->instr;
    return instr->op == NIR_OP_CONSTANT || value->bits == 64 ||
           (instr->op == NIR_OP_LOAD_MEMORY && nir_is_constant(instr->sources[1]) && nir_instr_is_pure(instr));
}

static unsigned weigh_source(const sinking *s, const nir_value *value)
{
    const value_facts *facts = &s->values[value->index];
    if (is_free(value))
        return 0;
    if (facts->height && (facts->use_count == 1 || value->instr->op == NIR_OP_LOAD_QUADS))
        return facts->weight;
    return facts->use_count == MANY_USES ? SHARED_WEIGHT : WHOLE_REGISTER;
}

/* Takes the instruction out of its block if it should wait for its first use. */
static bool try_to_hold_back(sinking *s, nir_instr *instr, unsigned depth)
{
    if (!nir_instr_is_pure(instr) || instr->op == NIR_OP_BALLOT || instr->op == NIR_OP_READ_FIRST_LANE)
        return false;

    unsigned weight = 0;
    unsigned height = 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        weight += weigh_source(s, instr->sources[i]);
        height = MAX(height, s->values[instr->sources[i]->index].height);
    }
    /* The offsets of these are scalars, which compete for other registers. */
    if (instr->op == NIR_OP_LOAD_QUADS || instr->op == NIR_OP_LOAD_LANES)
        weight = 0;
    if (weight >= WHOLE_REGISTER * instr->result_count || height == TALLEST_TREE)
        return false;

    for (uint32_t i = 0; i < instr->result_count; i++) {
        value_facts *result = &s->values[instr->results[i].index];
        result->depth = depth;
        result->weight = instr->result_count == 1 ? weight : WHOLE_REGISTER;
        result->height = height + 1;
    }
    list_remove(&instr->link);
    return true;
}

static void release_sources(sinking *s, const nir_instr *user)
{
    for (uint32_t i = 0; i < user->source_count; i++) {
        const value_facts *source = &s->values[user->sources[i]->index];
        if (!source->height)
            continue;
        nir_instr *waiting = user->sources[i]->instr;
        release_sources(s, waiting);
        list_insert_before(&s->path[source->depth]->link, &waiting->link);
        for (uint32_t result = 0; result < waiting->result_count; result++)
            s->values[waiting->results[result].index].height = 0;
    }
}

static void sink_in_block(sinking *s, nir_block *block, unsigned depth)
{
    nir_foreach_instr (instr, block) {
        if (instr->op == NIR_OP_CONSTANT || try_to_hold_back(s, instr, depth))
            continue;
        s->path[depth] = instr;
        release_sources(s, instr);
        if (instr->op == NIR_OP_IF) {
            sink_in_block(s, instr->then_block, depth + 1);
            sink_in_block(s, instr->else_block, depth + 1);
        } else if (instr->op == NIR_OP_LOOP) {
            sink_in_block(s, instr->body, depth + 1);
        }
    }
}

uint32_t sink_to_first_use(nir_shader *shader)
{
    sinking *s = ARENA_NEW(shader->pool, sinking);
    s->values = ARENA_NEW_ARRAY(shader->pool, value_facts, shader->value_count);
    count_uses(s, shader->entry->body);
    sink_in_block(s, shader->entry->body, 0);
    return s->instr_count;
}
