/* Statements, as NIR's structured control flow. */
#include "compiler/glsl/emit.h"

/* A larger local stays in a variable even if it never changes, since copying it is one instruction. */
#define MAX_UNSTORED_SCALARS 16
/* A chain of `else if` is cut into runs of this many, so that it does not nest deeply. */
#define MAX_CHAIN_RUN 32

typedef struct glsl_switch_loop {
    /* Set by a `continue`, which must first leave the switch. NULL until one is met. */
    nir_variable *wants_continue;
} glsl_switch_loop;

static void emit_statement(glsl_emitter *e, const glsl_statement *statement);

void glsl_emit_statements(glsl_emitter *e, const glsl_statement_list *list)
{
    for (const glsl_statement *statement = list->first; statement; statement = statement->next)
        emit_statement(e, statement);
}

static void emit_declaration(glsl_emitter *e, glsl_symbol *symbol, const glsl_expression *initializer)
{
    /* A global has its variable already, and so has an array that is declared a second time. */
    if (!symbol->variable) {
        if (symbol->constant && !symbol->has_variable_index)
            return;
        if (initializer && !symbol->is_assigned && !symbol->has_variable_index && !symbol->is_precise &&
            symbol->type->scalar_count <= MAX_UNSTORED_SCALARS) {
            symbol->scalars = glsl_emit_scalars(e, initializer);
            return;
        }
        const shader_type *type = symbol->type;
        if (glsl_is_unsized(type))
            type = type_array(&e->b.shader->types, type->element, MAX(symbol->highest_index + 1, 1));
        symbol->variable = nir_variable_create(e->b.shader, e->b.function, NIR_MODE_LOCAL, type, symbol->name->text);
        symbol->variable->precision = symbol->precision;
        symbol->variable->precise = symbol->is_precise;
        symbol->variable->position = symbol->position;
    }
    if (initializer) {
        glsl_value value = glsl_emit(e, initializer);
        glsl_store(e, nir_deref_variable(&e->b, symbol->variable), value);
    }
}

static nir_value *emit_condition(glsl_emitter *e, const glsl_statement *statement)
{
    nir_value *condition = glsl_emit_scalars(e, statement->expression)[0];
    e->b.position = statement->position;
    e->b.precision = PRECISION_NONE;
    return condition;
}

/* Emits one run of a chain. If more of the chain is left, it returns that, and the run's last `else` sets `*goes_on`.
 */
static const glsl_statement *emit_chain_run(glsl_emitter *e, const glsl_statement *statement, nir_variable **goes_on)
{
    nir_builder *b = &e->b;
    ARRAY_OF(nir_instr *) branches = {0};
    do {
        nir_instr *branch = nir_push_if(b, emit_condition(e, statement));
        array_push(e->compiler->pool, &branches, branch);
        glsl_emit_statements(e, &statement->body);
        nir_push_else(b, branch);

        const glsl_statement_list *otherwise = &statement->otherwise;
        bool is_chained = otherwise->first && !otherwise->first->next && otherwise->first->kind == STATEMENT_IF;
        if (!is_chained)
            glsl_emit_statements(e, otherwise);
        statement = is_chained ? otherwise->first : NULL;
    } while (statement && branches.count < MAX_CHAIN_RUN);

    if (statement) {
        *goes_on = *goes_on ? *goes_on : nir_local(b, 1, "chain_goes_on");
        nir_store_local(b, *goes_on, nir_imm_bool(b, true));
    }
    for (uint32_t i = branches.count; i-- > 0;)
        nir_pop_if(b, branches.items[i]);
    return statement;
}

/* Clears a flag before something that is already built, which may set it. */
static void clear_before(glsl_emitter *e, list_link *place, nir_variable *flag)
{
    nir_builder earlier = e->b;
    earlier.cursor = place;
    nir_store_local(&earlier, flag, nir_imm_bool(&earlier, false));
}

static void emit_if(glsl_emitter *e, const glsl_statement *statement)
{
    nir_builder *b = &e->b;
    nir_variable *goes_on = NULL;
    statement = emit_chain_run(e, statement, &goes_on);
    if (statement)
        clear_before(e, b->cursor->previous, goes_on);
    while (statement) {
        nir_instr *branch = nir_push_if(b, nir_load_local(b, goes_on));
        nir_store_local(b, goes_on, nir_imm_bool(b, false));
        statement = emit_chain_run(e, statement, &goes_on);
        nir_pop_if(b, branch);
    }
}

static void leave_loop_unless_condition(glsl_emitter *e, const glsl_statement *loop)
{
    nir_break_if(&e->b, nir_inot(&e->b, emit_condition(e, loop)), NULL, 0);
}

/* What a loop does between passes. NIR's loops have no place for it, so each `continue` has a copy. */
static void emit_end_of_pass(glsl_emitter *e)
{
    if (e->loop->kind == STATEMENT_DO)
        leave_loop_unless_condition(e, e->loop);
    else if (e->loop->step)
        glsl_emit(e, e->loop->step);
}

static void emit_loop(glsl_emitter *e, const glsl_statement *statement)
{
    const glsl_statement *outer_loop = e->loop;
    glsl_switch_loop *outer_switch = e->switch_loop;
    e->loop = statement;
    e->switch_loop = NULL;

    nir_instr *loop = nir_push_loop(&e->b, NULL, 0);
    glsl_emit_statements(e, &statement->declaration);
    if (statement->kind == STATEMENT_LOOP && statement->expression)
        leave_loop_unless_condition(e, statement);
    glsl_emit_statements(e, &statement->body);
    emit_end_of_pass(e);
    nir_pop_loop(&e->b, loop);

    e->loop = outer_loop;
    e->switch_loop = outer_switch;
}

static void emit_continue(glsl_emitter *e)
{
    nir_builder *b = &e->b;
    if (!e->switch_loop) {
        emit_end_of_pass(e);
        nir_continue(b, NULL, 0);
        return;
    }
    if (!e->switch_loop->wants_continue)
        e->switch_loop->wants_continue = nir_local(b, 1, "wants_continue");
    nir_store_local(b, e->switch_loop->wants_continue, nir_imm_bool(b, true));
    nir_break(b, NULL, 0);
}

static nir_value *matches_label(glsl_emitter *e, const glsl_statement *owner, const glsl_statement *label,
                                nir_value *selector)
{
    nir_builder *b = &e->b;
    if (label->expression)
        return nir_ieq(b, selector, nir_imm(b, label->expression->bits[0], selector->bits));
    nir_value *matches_other = nir_imm_bool(b, false);
    for (const glsl_statement *other = owner->body.first; other; other = other->next) {
        if (other->kind == STATEMENT_CASE && other->expression)
            matches_other = nir_ior(b, matches_other, matches_label(e, owner, other, selector));
    }
    return nir_inot(b, matches_other);
}

/* Emits the statements up to the next label, which it returns. What follows a `break` is emitted, and never runs. */
static const glsl_statement *emit_case(glsl_emitter *e, const glsl_statement *statement, nir_value **is_running)
{
    e->b.position = statement->position;
    nir_instr *branch = nir_push_if(&e->b, *is_running);
    for (; statement && statement->kind != STATEMENT_CASE; statement = statement->next) {
        if (statement->kind == STATEMENT_BREAK) {
            *is_running = NULL;
            nir_yield(&e->b, NULL, 0);
            continue;
        }
        /* A later case can see the local, but not this block's values. */
        if (statement->kind == STATEMENT_DECLARATION)
            statement->symbol->is_assigned = true;
        emit_statement(e, statement);
    }
    nir_pop_if(&e->b, branch);
    return statement;
}

/* Each case is an `if` that runs when one of its labels matches, or when the case before it fell through. */
static void emit_cases(glsl_emitter *e, const glsl_statement *owner, nir_value *selector)
{
    nir_value *is_running = NULL;
    for (const glsl_statement *statement = owner->body.first; statement;) {
        if (statement->kind != STATEMENT_CASE) {
            statement = emit_case(e, statement, &is_running);
            continue;
        }
        glsl_attribute_to(e, owner->expression);
        nir_value *matches = matches_label(e, owner, statement, selector);
        is_running = is_running ? nir_ior(&e->b, is_running, matches) : matches;
        statement = statement->next;
    }
}

static void emit_switch(glsl_emitter *e, const glsl_statement *statement)
{
    nir_builder *b = &e->b;
    nir_value *selector = glsl_emit_scalars(e, statement->expression)[0];
    if (!statement->has_nested_break) {
        emit_cases(e, statement, selector);
        return;
    }

    /* A loop that runs once gives such a `break` something to leave. */
    glsl_switch_loop own = {0};
    glsl_switch_loop *outer = e->switch_loop;
    e->switch_loop = &own;
    nir_instr *loop = nir_push_loop(b, NULL, 0);
    emit_cases(e, statement, selector);
    nir_break(b, NULL, 0);
    nir_pop_loop(b, loop);
    e->switch_loop = outer;

    if (own.wants_continue) {
        clear_before(e, &loop->link, own.wants_continue);
        nir_instr *branch = nir_push_if(b, nir_load_local(b, own.wants_continue));
        emit_continue(e);
        nir_pop_if(b, branch);
    }
}

static void emit_return(glsl_emitter *e, const glsl_statement *statement)
{
    if (statement->expression) {
        glsl_value value = glsl_emit(e, statement->expression);
        glsl_store(e, nir_deref_variable(&e->b, e->result), value);
    }
    nir_return(&e->b);
}

static void emit_statement(glsl_emitter *e, const glsl_statement *statement)
{
    e->b.position = statement->position;
    e->b.precision = PRECISION_NONE;
    switch (statement->kind) {
    case STATEMENT_EXPRESSION:
        glsl_emit(e, statement->expression);
        break;
    case STATEMENT_DECLARATION:
        emit_declaration(e, statement->symbol, statement->expression);
        break;
    case STATEMENT_IF:
        emit_if(e, statement);
        break;
    case STATEMENT_LOOP:
    case STATEMENT_DO:
        emit_loop(e, statement);
        break;
    case STATEMENT_SWITCH:
        emit_switch(e, statement);
        break;
    case STATEMENT_BREAK:
        nir_break(&e->b, NULL, 0);
        break;
    case STATEMENT_CONTINUE:
        emit_continue(e);
        break;
    case STATEMENT_RETURN:
        emit_return(e, statement);
        break;
    case STATEMENT_DISCARD:
        nir_discard_if(&e->b, nir_imm_bool(&e->b, true));
        break;
    case STATEMENT_DEMOTE:
        nir_demote_if(&e->b, nir_imm_bool(&e->b, true));
        break;
    case STATEMENT_CASE:
        break;
    }
}
