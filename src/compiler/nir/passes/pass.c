#include "compiler/nir/passes/pass.h"

#include <assert.h>

#include "util/log.h"

typedef struct running_pass {
    nir_pass pass;
    nir_pass_body *body;
    bool changed;
} running_pass;

static void run_guarded(void *data)
{
    running_pass *running = data;
    running->changed = running->body(&running->pass);
}

bool nir_run_pass(nir_shader *shader, nir_function *function, nir_pass_body *body, void *data)
{
    arena temporary = {0};
    running_pass running = {.pass = {shader, function, &temporary, data}, .body = body};
    const char *failure = arena_guard(run_guarded, &running);
    arena_release(&temporary);
    if (failure)
        arena_fail(failure);
    nir_assert_valid(shader);
    return running.changed;
}

bool nir_run_pass_on_all(nir_shader *shader, nir_pass_body *body, void *data)
{
    bool changed = false;
    nir_foreach_function (function, shader) {
        if (function->body)
            changed |= nir_run_pass(shader, function, body, data);
    }
    return changed;
}

void nir_assert_valid(UNUSED const nir_shader *shader)
{
#ifndef NDEBUG
    const char *fault = nir_validate(shader);
    if (fault) {
        text_buffer text = {.pool = shader->pool};
        nir_print(shader, &text);
        log_message("invalid NIR: %s\n%s", fault, text_string(&text));
    }
    assert(!fault);
#endif
}

nir_value **nir_add_sources(nir_shader *shader, nir_instr *instr, uint32_t count)
{
    uint32_t old_count = instr->source_count;
    nir_value **sources = ARENA_NEW_ARRAY(shader->pool, nir_value *, (size_t)old_count + count);
    for (uint32_t i = 0; i < old_count; i++)
        sources[i] = instr->sources[i];
    instr->sources = sources;
    instr->source_count += count;
    return sources + old_count;
}

nir_value *nir_add_values(nir_shader *shader, nir_instr *owner, nir_value **values, uint32_t old_count, uint32_t count)
{
    nir_value *old_values = *values;
    nir_value *new_values = nir_values_create(shader, owner, old_count + count);
    for (uint32_t i = 0; i < old_count; i++) {
        new_values[i].bits = old_values[i].bits;
        if (!old_values[i].replacement)
            nir_replace_value(&old_values[i], &new_values[i]);
    }
    *values = new_values;
    return new_values + old_count;
}

void nir_move_block_before(list_link *position, nir_block *block)
{
    if (!nir_block_is_only_jump(block))
        list_move_before(position, block->instrs.next, block->instrs.previous->previous);
}
