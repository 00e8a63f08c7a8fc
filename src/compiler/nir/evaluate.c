#include "compiler/nir/nir_evaluate.h"

#include "util/array.h"

typedef struct machine {
    arena *pool;
    nir_evaluate_hook *hook;
    void *data;
    uint64_t steps_left;
    uint64_t *values;
    uint32_t *scratch;
    const uint32_t *table;
    /* The scalars of all variables. A deref's value is an index into these. */
    ARRAY_OF(uint64_t) memory;
    uint32_t *variable_places;
    /* The sources of the running instruction, and so what the last jump carried. */
    ARRAY_OF(uint64_t) sources;
    ARRAY_OF(uint64_t) results;
} machine;

static nir_op run_block(machine *m, const nir_block *block);

static void place_variables(machine *m, const list_link *variables)
{
    nir_foreach_variable (variable, variables) {
        m->variable_places[variable->index] = m->memory.count;
        for (uint32_t i = 0; i < variable->type->scalar_count; i++)
            array_push(m->pool, &m->memory, variable->initializer ? variable->initializer[i] : 0);
    }
}

static void define(machine *m, const nir_value *values, uint32_t count, const uint64_t *bits)
{
    for (uint32_t i = 0; i < count; i++)
        m->values[values[i].index] = bits[i] & low_bits(values[i].bits);
}

static void run_call(machine *m, const nir_function *callee)
{
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        m->variable_places[callee->parameters[i]->index] = m->sources.items[i];
    place_variables(m, &callee->locals);
    run_block(m, callee->body);
}

static void run_variable_access(machine *m, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    if (instr->op == NIR_OP_DEREF_VARIABLE) {
        results[0] = m->variable_places[instr->deref.variable->index];
        return;
    }
    const shader_type *type = nir_resolve(instr->sources[0])->instr->deref.type;
    uint64_t *place = &m->memory.items[sources[0]];
    if (instr->op == NIR_OP_DEREF_ELEMENT) {
        results[0] = sources[0] + MIN(sources[1], type_index_count(type) - 1) * instr->deref.type->scalar_count;
    } else if (instr->op == NIR_OP_DEREF_FIELD) {
        results[0] = sources[0] + type_scalars_before_field(type, instr->deref.field);
    } else if (instr->op == NIR_OP_DEREF_ATOMIC) {
        results[0] = *place;
        *place = nir_atomic_result(instr->immediates[0], *place, sources[1], sources[2]);
    } else if (instr->op == NIR_OP_LOAD_DEREF || instr->op == NIR_OP_LOAD_COUNTER) {
        memcpy(results, place, instr->result_count * sizeof(*place));
    } else if (instr->op == NIR_OP_COPY_DEREF) {
        memmove(place, &m->memory.items[sources[1]], type->scalar_count * sizeof(*place));
    } else {
        bits_foreach (component, instr->immediates[0])
            place[component] = *++sources;
    }
}

static bool accesses_variable(const nir_instr *instr)
{
    return nir_is_deref(instr) || instr->op == NIR_OP_LOAD_DEREF || instr->op == NIR_OP_STORE_DEREF ||
           instr->op == NIR_OP_COPY_DEREF || instr->op == NIR_OP_DEREF_ATOMIC || instr->op == NIR_OP_LOAD_COUNTER;
}

static uint32_t clamped_word(const nir_instr *instr, uint64_t index)
{
    return instr->immediates[0] + MIN(index, instr->immediates[1] - 1);
}

static void run_simple(machine *m, const nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    const uint64_t *sources = m->sources.items;
    m->results.count = 0;
    for (uint32_t i = 0; i <= instr->result_count; i++)
        array_push(m->pool, &m->results, 0);
    uint64_t *results = m->results.items;

    if (info->is_alu)
        results[0] = nir_fold(instr->op, sources, instr->sources[info->sizing_source]->bits, instr->results->bits);
    else if (instr->op == NIR_OP_CONSTANT)
        results[0] = instr->constant;
    else if (accesses_variable(instr))
        run_variable_access(m, instr, sources, results);
    else if (instr->op == NIR_OP_LOAD_SCRATCH)
        results[0] = m->scratch[clamped_word(instr, sources[0])];
    else if (instr->op == NIR_OP_LOAD_TABLE)
        results[0] = m->table[clamped_word(instr, sources[0])];
    else if (instr->op == NIR_OP_STORE_SCRATCH)
        m->scratch[clamped_word(instr, sources[0])] = sources[1];
    else
        m->hook(m->data, instr, sources, results);
    define(m, instr->results, instr->result_count, results);
}

/* Returns NIR_OP_YIELD if the instruction after this one is next, or else the jump that is under way. */
static nir_op run_control_flow(machine *m, const nir_instr *instr)
{
    nir_op jump;
    if (instr->op == NIR_OP_IF) {
        jump = run_block(m, m->sources.items[0] ? instr->then_block : instr->else_block);
        if (jump != NIR_OP_YIELD)
            return jump;
    } else {
        do {
            define(m, instr->parameters, instr->source_count, m->sources.items);
            jump = run_block(m, instr->body);
        } while (jump == NIR_OP_CONTINUE);
        if (jump != NIR_OP_BREAK)
            return jump;
    }
    define(m, instr->results, instr->result_count, m->sources.items);
    return NIR_OP_YIELD;
}

/* Returns the jump that left the block. */
static nir_op run_block(machine *m, const nir_block *block)
{
    nir_foreach_instr (instr, block) {
        if (!m->steps_left)
            break;
        m->steps_left--;
        m->sources.count = 0;
        for (uint32_t i = 0; i < instr->source_count; i++)
            array_push(m->pool, &m->sources, m->values[nir_resolve(instr->sources[i])->index]);

        if (nir_op_infos[instr->op].is_jump)
            return instr->op;
        if (instr->op == NIR_OP_IF || instr->op == NIR_OP_LOOP) {
            nir_op jump = run_control_flow(m, instr);
            if (jump != NIR_OP_YIELD)
                return jump;
        } else if (instr->op == NIR_OP_CALL) {
            run_call(m, instr->callee);
        } else {
            run_simple(m, instr);
        }
    }
    return NIR_OP_RETURN;
}

bool nir_evaluate(arena *pool, const nir_shader *shader, nir_evaluate_hook *hook, void *data, uint64_t step_limit)
{
    machine m = {
        .pool = pool,
        .hook = hook,
        .data = data,
        .steps_left = step_limit,
        .values = ARENA_NEW_ARRAY(pool, uint64_t, shader->value_count),
        .scratch = ARENA_NEW_ARRAY(pool, uint32_t, shader->scratch_words),
        .table = shader->table,
        .variable_places = ARENA_NEW_ARRAY(pool, uint32_t, shader->variable_count),
    };
    m.sources.items = array_grow(pool, NULL, &m.sources.capacity, sizeof(uint64_t));
    place_variables(&m, &shader->variables);
    place_variables(&m, &shader->entry->locals);
    run_block(&m, shader->entry->body);
    return m.steps_left != 0;
}
