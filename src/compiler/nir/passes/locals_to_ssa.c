/*
 * Turns each scalar of a local into SSA values, so that front ends may use variables for everything.
 *
 * A survey finds the locals that are reached only through constant indices, and logs their stores in program order.
 * The rewrite then carries each scalar's current value forward. An `if` or a loop reads its own stretch of the log to
 * learn which scalars change inside it, and gains a result, or a parameter and a result, for each.
 */
#include "compiler/nir/passes/pass.h"

/* Larger locals stay in memory, so that no table here is larger than the program deserves. */
#define MAX_PROMOTED_SCALARS 16384
#define NO_SCALAR UINT32_MAX

typedef struct local_info {
    uint32_t first_scalar;
    /* It stays in memory. */
    bool escapes;
    bool is_loaded;
} local_info;

typedef struct scalar_info {
    const nir_variable *variable;
    /* NULL until it is stored to. */
    nir_value *current;
    /* If its first access is a store, and all others lie in that store's block: that block and its depth. Else 0. */
    const nir_block *scope;
    uint16_t scope_depth;
    /* 0 until it is accessed. */
    uint8_t bits;
    const nir_instr *last_listed_for;
} scalar_info;

typedef struct store_range {
    uint32_t begin;
    uint32_t end;
} store_range;

/* The scalars that an `if` or a loop must carry. */
typedef ARRAY_OF(scalar_info *) scalar_list;

typedef struct promotion {
    const nir_pass *pass;
    local_info *locals;
    scalar_info *scalars;
    ARRAY_OF(scalar_info *) store_log;
    /* One for each `if` and loop, in program order. */
    ARRAY_OF(store_range) ranges;
    uint32_t next_range;
    const nir_block **open_blocks;
} promotion;

static local_info *local_of(const promotion *p, const nir_instr *deref)
{
    const nir_variable *variable = deref->deref.variable;
    return variable->mode == NIR_MODE_LOCAL ? &p->locals[variable->index] : NULL;
}

/* Returns the first scalar of a deref of a local, or NULL if that is not known. */
static scalar_info *first_scalar(const promotion *p, const nir_instr *deref)
{
    const local_info *local = local_of(p, deref);
    if (!local || local->first_scalar == NO_SCALAR)
        return NULL;
    uint32_t offset = local->first_scalar;
    for (; deref->op != NIR_OP_DEREF_VARIABLE; deref = deref->sources[0]->instr) {
        const shader_type *parent = deref->sources[0]->instr->deref.type;
        if (deref->op == NIR_OP_DEREF_FIELD) {
            offset += type_scalars_before_field(parent, deref->deref.field);
            continue;
        }
        if (!nir_is_constant(deref->sources[1]) || !type_index_count(parent))
            return NULL;
        uint64_t index = deref->sources[1]->instr->constant;
        offset += MIN(index, type_index_count(parent) - 1) * deref->deref.type->scalar_count;
    }
    return &p->scalars[offset];
}

static void note_access(promotion *p, scalar_info *scalar, const nir_instr *deref, unsigned depth, bool is_store)
{
    if (!scalar->bits) {
        scalar->variable = deref->deref.variable;
        scalar->bits = type_bits(nir_loaded_type(deref));
        scalar->scope = p->open_blocks[depth];
        scalar->scope_depth = is_store ? depth : 0;
    } else if (scalar->scope_depth > depth || p->open_blocks[scalar->scope_depth] != scalar->scope) {
        scalar->scope_depth = 0;
    }
    if (is_store)
        array_push(p->pass->temporary, &p->store_log, scalar);
}

static void survey_access(promotion *p, const nir_instr *instr, unsigned depth)
{
    const nir_instr *deref = instr->sources[0]->instr;
    local_info *local = local_of(p, deref);
    if (!local)
        return;
    bool is_store = instr->op == NIR_OP_STORE_DEREF;
    local->is_loaded |= !is_store;
    scalar_info *scalars = first_scalar(p, deref);
    if (!scalars) {
        local->escapes = true;
        return;
    }
    bits_foreach (component, is_store ? instr->immediates[0] : low_bits(instr->result_count))
        note_access(p, &scalars[component], deref, depth, is_store);
}

static void survey_escapes(promotion *p, const nir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        local_info *local = nir_is_deref(instr->sources[i]->instr) ? local_of(p, instr->sources[i]->instr) : NULL;
        if (local) {
            local->escapes = true;
            local->is_loaded = true;
        }
    }
}

static void survey_block(promotion *p, nir_block *block, unsigned depth);

static void survey_construct(promotion *p, nir_instr *instr, unsigned depth)
{
    uint32_t range = p->ranges.count;
    array_push(p->pass->temporary, &p->ranges, (store_range){.begin = p->store_log.count});
    survey_block(p, instr->op == NIR_OP_IF ? instr->then_block : instr->body, depth + 1);
    if (instr->op == NIR_OP_IF)
        survey_block(p, instr->else_block, depth + 1);
    p->ranges.items[range].end = p->store_log.count;
}

static void survey_block(promotion *p, nir_block *block, unsigned depth)
{
    p->open_blocks[depth] = block;
    for (list_link *link = block->instrs.next; link != &block->instrs; link = link->next) {
        nir_instr *instr = nir_instr_at(link);
        nir_resolve_sources(instr);
        if (instr->op == NIR_OP_LOAD_DEREF || instr->op == NIR_OP_STORE_DEREF) {
            survey_access(p, instr, depth);
        } else if (instr->op == NIR_OP_IF || instr->op == NIR_OP_LOOP) {
            survey_construct(p, instr, depth);
        } else if (instr->op == NIR_OP_CALL || instr->op == NIR_OP_DEREF_ATOMIC || nir_has_tex_info(instr)) {
            survey_escapes(p, instr);
        } else if (instr->op == NIR_OP_COPY_DEREF &&
                   (local_of(p, instr->sources[0]->instr) || local_of(p, instr->sources[1]->instr))) {
            nir_builder b = {.shader = p->pass->shader, .cursor = link->next, .position = instr->position};
            nir_emit_copy(&b, instr->sources[0], instr->sources[1]);
            nir_instr_remove(instr);
        }
    }
}

static nir_value *current_value(const promotion *p, const scalar_info *scalar)
{
    if (scalar->current)
        return scalar->current;
    const nir_variable *variable = scalar->variable;
    size_t offset = scalar - &p->scalars[p->locals[variable->index].first_scalar];
    nir_builder b = nir_builder_at_start(p->pass->shader, p->pass->function);
    return nir_imm(&b, variable->initializer ? variable->initializer[offset] : 0, scalar->bits);
}

static scalar_list list_carried(promotion *p, const nir_instr *construct, unsigned depth)
{
    scalar_list list = {0};
    store_range range = p->ranges.items[p->next_range++];
    for (uint32_t i = range.begin; i < range.end; i++) {
        scalar_info *scalar = p->store_log.items[i];
        const local_info *local = &p->locals[scalar->variable->index];
        if (scalar->last_listed_for != construct && scalar->scope_depth <= depth && !local->escapes && local->is_loaded)
            array_push(p->pass->temporary, &list, scalar);
        scalar->last_listed_for = construct;
    }
    return list;
}

static void carry(const promotion *p, nir_instr *carrier, const scalar_list *list)
{
    if (!list->count)
        return;
    nir_value **sources = nir_add_sources(p->pass->shader, carrier, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        sources[i] = current_value(p, list->items[i]);
}

static void receive(const promotion *p, nir_instr *owner, nir_value **values, uint32_t count, const scalar_list *list)
{
    if (!list->count)
        return;
    nir_value *added = nir_add_values(p->pass->shader, owner, values, count, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        added[i].bits = list->items[i]->bits;
        list->items[i]->current = &added[i];
    }
}

typedef struct carried {
    const scalar_list *by_if;
    const scalar_list *by_loop;
} carried;

static void rewrite_block(promotion *p, nir_block *block, carried around, unsigned depth);

static void rewrite_if(promotion *p, nir_instr *branch, carried around, unsigned depth)
{
    scalar_list list = list_carried(p, branch, depth);
    around.by_if = &list;
    nir_value **before = ARENA_NEW_ARRAY(p->pass->temporary, nir_value *, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        before[i] = list.items[i]->current;
    rewrite_block(p, branch->then_block, around, depth + 1);
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i]->current = before[i];
    rewrite_block(p, branch->else_block, around, depth + 1);
    receive(p, branch, &branch->results, branch->result_count, &list);
    branch->result_count += list.count;
}

static void rewrite_loop(promotion *p, nir_instr *loop, unsigned depth)
{
    scalar_list list = list_carried(p, loop, depth);
    uint32_t parameter_count = loop->source_count;
    carry(p, loop, &list);
    receive(p, loop, &loop->parameters, parameter_count, &list);
    rewrite_block(p, loop->body, (carried){.by_loop = &list}, depth + 1);
    receive(p, loop, &loop->results, loop->result_count, &list);
    loop->result_count += list.count;
}

/* A local that is never loaded goes too, whatever its indices are. */
static bool goes(const local_info *local)
{
    return local && (!local->escapes || !local->is_loaded);
}

static void rewrite_access(promotion *p, nir_instr *instr)
{
    const nir_instr *deref = instr->sources[0]->instr;
    const local_info *local = local_of(p, deref);
    if (!goes(local))
        return;
    nir_instr_remove(instr);
    if (!local->is_loaded)
        return;
    scalar_info *scalars = first_scalar(p, deref);
    for (uint32_t i = 0; i < instr->result_count; i++)
        instr->results[i].replacement = current_value(p, &scalars[i]);
    nir_value **stored = instr->sources + 1;
    bits_foreach (component, instr->op == NIR_OP_STORE_DEREF ? instr->immediates[0] : 0)
        scalars[component].current = nir_resolve(*stored++);
}

static void rewrite_block(promotion *p, nir_block *block, carried around, unsigned depth)
{
    nir_foreach_instr (instr, block) {
        if (instr->op == NIR_OP_LOAD_DEREF || instr->op == NIR_OP_STORE_DEREF)
            rewrite_access(p, instr);
        else if (nir_is_deref(instr) && goes(local_of(p, instr)))
            nir_instr_remove(instr);
        else if (instr->op == NIR_OP_IF)
            rewrite_if(p, instr, around, depth);
        else if (instr->op == NIR_OP_LOOP)
            rewrite_loop(p, instr, depth);
        else if (instr->op == NIR_OP_YIELD)
            carry(p, instr, around.by_if);
        else if (instr->op == NIR_OP_BREAK || instr->op == NIR_OP_CONTINUE)
            carry(p, instr, around.by_loop);
    }
}

static void number_scalars(promotion *p)
{
    size_t count = 0;
    nir_foreach_variable (variable, &p->pass->function->locals) {
        bool fits = variable->type->scalar_count <= MAX_PROMOTED_SCALARS;
        p->locals[variable->index].first_scalar = fits ? count : NO_SCALAR;
        count += fits ? variable->type->scalar_count : 0;
    }
    p->scalars = ARENA_NEW_ARRAY(p->pass->temporary, scalar_info, count);
}

bool nir_locals_to_ssa_pass(const nir_pass *pass)
{
    if (list_is_empty(&pass->function->locals))
        return false;
    promotion p = {
        .pass = pass,
        .locals = ARENA_NEW_ARRAY(pass->temporary, local_info, pass->shader->variable_count),
        .open_blocks = ARENA_NEW_ARRAY(pass->temporary, const nir_block *, NIR_MAX_NESTING + 1),
    };
    number_scalars(&p);
    survey_block(&p, pass->function->body, 0);

    bool changed = false;
    nir_foreach_variable (variable, &pass->function->locals) {
        if (goes(&p.locals[variable->index])) {
            list_remove(&variable->link);
            changed = true;
        }
    }
    if (changed)
        rewrite_block(&p, pass->function->body, (carried){0}, 0);
    return changed;
}

bool nir_lower_locals_to_ssa(nir_shader *shader)
{
    return nir_run_pass_on_all(shader, nir_locals_to_ssa_pass, NULL);
}
