/*
 * Drivers run one function. The call graph is checked first, and its callees prepared from the leaves up; then one walk
 * of the entry point copies each callee's body in place of its call, and goes on into the copy.
 */
#include "compiler/nir/nir_clone.h"
#include "compiler/nir/passes/pass.h"

#define MAX_CALL_DEPTH 200
#define MAX_INLINED_INSTRS 2000000

typedef struct function_info {
    nir_function *function;
    ARRAY_OF(struct function_info *) callees;
    /* With all its calls inlined, once it is measured. */
    uint64_t size;
    /* The calls in functions that the entry point reaches. */
    uint32_t call_count;
    bool is_being_measured;
    bool is_measured;
} function_info;

typedef struct inliner {
    const nir_pass *pass;
    /* function_info, by name. */
    hash_map functions;
    nir_cloner cloner;
    /* By the index of an original variable: whether something may write it, and what the running call passed for it. */
    bool *is_written;
    nir_value **arguments;
} inliner;

static function_info *info_of(const inliner *in, const nir_function *function)
{
    return map_find_string(&in->functions, function->name);
}

static void survey_block(inliner *in, function_info *info, const nir_block *block)
{
    nir_foreach_instr (instr, block) {
        info->size++;
        if (instr->op == NIR_OP_IF) {
            survey_block(in, info, instr->then_block);
            survey_block(in, info, instr->else_block);
        } else if (instr->op == NIR_OP_LOOP) {
            survey_block(in, info, instr->body);
        } else if (instr->op == NIR_OP_CALL) {
            array_push(in->pass->temporary, &info->callees, info_of(in, instr->callee));
        }
    }
}

static void measure(inliner *in, function_info *info, bool is_reached, unsigned depth)
{
    arena *pool = in->pass->shader->pool;
    if (info->is_being_measured)
        arena_fail(arena_printf(pool, "function %s is recursive", info->function->name));
    if (is_reached && !info->function->body)
        arena_fail(arena_printf(pool, "function %s is called but not defined", info->function->name));
    if (depth > MAX_CALL_DEPTH)
        arena_fail("calls are nested too deeply");
    info->call_count += is_reached;
    if (info->is_measured || !info->function->body)
        return;

    info->is_being_measured = true;
    survey_block(in, info, info->function->body);
    array_foreach (callee, &info->callees) {
        measure(in, *callee, is_reached, depth + 1);
        info->size = MIN(info->size + (*callee)->size, UINT32_MAX);
    }
    info->is_being_measured = false;
    info->is_measured = true;
}

/* GLSL 4.60, 6.1.2: recursion is an error even where it cannot be reached. */
static void check_call_graph(inliner *in)
{
    nir_shader *shader = in->pass->shader;
    nir_foreach_function (function, shader) {
        function_info *info = ARENA_NEW(in->pass->temporary, function_info);
        info->function = function;
        map_set_string(&in->functions, function->name, info);
    }
    measure(in, info_of(in, shader->entry), true, 0);
    if (info_of(in, shader->entry)->size > MAX_INLINED_INSTRS)
        arena_fail("the shader is too large once its functions are inlined");
    nir_foreach_function (function, shader)
        measure(in, info_of(in, function), false, 0);
}

static bool note_writes(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    bool *is_written = data;
    uint32_t count = instr->op == NIR_OP_STORE_DEREF || instr->op == NIR_OP_COPY_DEREF;
    if (instr->op == NIR_OP_CALL)
        count = instr->source_count;
    for (uint32_t i = 0; i < count; i++)
        is_written[instr->sources[i]->instr->deref.variable->index] = true;
    return false;
}

static void note_written_initializers(inliner *in, nir_function *function)
{
    nir_foreach_variable (local, &function->locals) {
        if (local->initializer) {
            nir_visit_function(in->pass->shader, function, note_writes, in->is_written);
            return;
        }
    }
}

static void prepare_functions(inliner *in)
{
    nir_shader *shader = in->pass->shader;
    nir_foreach_function (function, shader) {
        uint32_t call_count = info_of(in, function)->call_count;
        if (call_count)
            nir_run_pass(shader, function, nir_lower_returns_pass, NULL);
        /* Values are far fewer than loads and stores, so there is less to copy. */
        if (call_count > 1)
            nir_run_pass(shader, function, nir_locals_to_ssa_pass, NULL);
    }
    in->cloner = nir_cloner_create(shader, shader);
    in->is_written = ARENA_NEW_ARRAY(in->pass->temporary, bool, shader->variable_count);
    in->arguments = ARENA_NEW_ARRAY(in->pass->temporary, nir_value *, shader->variable_count);
    nir_foreach_function (function, shader)
        note_written_initializers(in, function);
}

/* Leaves the callee's body after the call. */
static void copy_callee(inliner *in, nir_instr *call)
{
    const nir_function *callee = call->callee;
    nir_builder b = {.shader = in->pass->shader, .cursor = call->link.next, .position = call->position};
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        in->arguments[callee->parameters[i]->index] = call->sources[i];
    nir_foreach_variable (local, &callee->locals) {
        nir_variable *copy = nir_clone_variable(&in->cloner, in->pass->function, local);
        if (copy->initializer && in->is_written[local->index]) {
            nir_emit_initializer(&b, copy);
            copy->initializer = NULL;
        }
    }
    nir_clone_block_before(&in->cloner, callee->body, b.cursor);
}

static void inline_block(inliner *in, nir_block *block, unsigned depth)
{
    if (depth > NIR_MAX_SOURCE_NESTING)
        arena_fail("control flow is nested too deeply");
    for (list_link *link = block->instrs.next; link != &block->instrs; link = link->next) {
        nir_instr *instr = nir_instr_at(link);
        nir_resolve_sources(instr);
        if (instr->op == NIR_OP_CALL) {
            copy_callee(in, instr);
            nir_instr_remove(instr);
        } else if (instr->op == NIR_OP_DEREF_VARIABLE && instr->deref.variable->mode == NIR_MODE_PARAMETER) {
            nir_replace_instr(instr, &in->arguments[instr->deref.variable->index]);
        } else if (instr->op == NIR_OP_DEREF_ELEMENT || instr->op == NIR_OP_DEREF_FIELD) {
            instr->deref.variable = instr->sources[0]->instr->deref.variable;
        } else if (instr->op == NIR_OP_IF) {
            inline_block(in, instr->then_block, depth + 1);
            inline_block(in, instr->else_block, depth + 1);
        } else if (instr->op == NIR_OP_LOOP) {
            inline_block(in, instr->body, depth + 1);
        }
    }
}

static bool inline_into_entry(const nir_pass *pass)
{
    nir_shader *shader = pass->shader;
    inliner in = {.pass = pass, .functions.pool = pass->temporary};
    check_call_graph(&in);
    prepare_functions(&in);
    inline_block(&in, shader->entry->body, 0);

    list_init(&shader->functions);
    list_append(&shader->functions, &shader->entry->link);
    nir_foreach_variable (variable, &shader->variables) {
        if (variable->mode == NIR_MODE_GLOBAL) {
            variable->mode = NIR_MODE_LOCAL;
            list_remove(&variable->link);
            list_append(&shader->entry->locals, &variable->link);
        }
    }
    return true;
}

bool nir_inline_functions(nir_shader *shader)
{
    return nir_run_pass(shader, shader->entry, inline_into_entry, NULL);
}
