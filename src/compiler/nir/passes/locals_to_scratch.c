/*
 * Gives each local that could not become SSA a run of words, one for each scalar or two in 64 bits. The run is in
 * scratch, unless each word only ever holds one constant. Then it is in the shader's table, which no invocation has to
 * fill.
 */
#include "compiler/nir/passes/pass.h"

#define MAX_UNROLLED_CLEAR 64
#define TOO_LARGE "the shader's arrays are too large"

typedef struct scratch_run {
    uint32_t first;
    uint32_t count;
    uint32_t words_per_scalar;
    /* While it may be a table: its words, and which of them are known. Otherwise NULL. */
    uint32_t *constants;
    bool *is_known;
    /* The words that are certainly stored before the first load. */
    bool *is_filled;
    bool was_loaded;
} scratch_run;

static bool has_wide_scalars(const shader_type *type)
{
    type = type_without_arrays(type);
    for (uint32_t i = 0; i < type->length; i++) {
        if (has_wide_scalars(type->fields[i].type))
            return true;
    }
    return type_bits(type) == 64 || type_is_handle(type);
}

/* Scratch clamps the sum, so an index out of range stays within the variable. */
static nir_value *first_word(nir_builder *b, const nir_instr *deref, const scratch_run *run)
{
    nir_value *word = nir_imm_int(b, 0);
    for (; deref->op != NIR_OP_DEREF_VARIABLE; deref = deref->sources[0]->instr) {
        nir_value *offset;
        if (deref->op == NIR_OP_DEREF_FIELD) {
            uint32_t before = type_scalars_before_field(deref->sources[0]->instr->deref.type, deref->deref.field);
            offset = nir_imm_int(b, (int64_t)before * run->words_per_scalar);
        } else {
            int64_t stride = (int64_t)deref->deref.type->scalar_count * run->words_per_scalar;
            offset = nir_imul(b, deref->sources[1], nir_imm_int(b, stride));
        }
        word = nir_iadd(b, word, offset);
    }
    return word;
}

static void note_constant(scratch_run *run, uint64_t word, const nir_value *value)
{
    if (!run->constants)
        return;
    if (word >= run->count || !nir_is_constant(value) ||
        (run->is_known[word] && run->constants[word] != nir_constant_uint(value))) {
        run->constants = NULL;
        return;
    }
    run->constants[word] = nir_constant_uint(value);
    run->is_known[word] = true;
}

static bool note_access(nir_builder *b, nir_instr *instr, void *data)
{
    if (instr->op != NIR_OP_LOAD_DEREF && instr->op != NIR_OP_STORE_DEREF)
        return false;
    const nir_instr *deref = instr->sources[0]->instr;
    scratch_run *run = (scratch_run *)data + deref->deref.variable->index;
    run->was_loaded |= instr->op == NIR_OP_LOAD_DEREF;
    if (instr->op == NIR_OP_LOAD_DEREF || deref->deref.variable->mode != NIR_MODE_LOCAL)
        return false;

    const nir_value *first = first_word(b, deref, run);
    nir_value *const *stored = instr->sources + 1;
    bits_foreach (component, instr->immediates[0]) {
        uint64_t word =
            nir_is_constant(first) ? nir_constant_uint(first) + component * run->words_per_scalar : run->count;
        note_constant(run, word, *stored++);
        if (word < run->count && !b->depth && !run->was_loaded)
            run->is_filled[word] = true;
    }
    return false;
}

/* Scratch holds what another invocation left, and no picture may depend on which that was. */
static void clear_unfilled_words(nir_builder *b, const scratch_run *run)
{
    uint32_t unfilled = 0;
    for (uint32_t word = 0; word < run->count; word++)
        unfilled += !run->is_filled[word];
    nir_value *zero = nir_imm_int(b, 0);
    if (unfilled <= MAX_UNROLLED_CLEAR) {
        for (uint32_t word = 0; word < run->count; word++) {
            if (!run->is_filled[word])
                nir_store_scratch(b, nir_imm_int(b, word), zero, run->first, run->count);
        }
        return;
    }
    nir_instr *loop = nir_push_loop(b, &zero, 1);
    nir_store_scratch(b, loop->parameters, zero, run->first, run->count);
    nir_value *next = nir_iadd(b, loop->parameters, nir_imm_int(b, 1));
    nir_break_if(b, nir_uge(b, next, nir_imm_int(b, run->count)), NULL, 0);
    nir_continue(b, &next, 1);
    nir_pop_loop(b, loop);
}

static nir_value *load_word(nir_builder *b, const scratch_run *run, nir_value *word)
{
    if (!run->constants)
        return nir_load_scratch(b, word, run->first, run->count);
    if (nir_is_constant(word))
        return nir_imm_int(b, run->constants[MIN(nir_constant_uint(word), run->count - 1)]);
    return nir_load_table(b, word, run->first, run->count);
}

static nir_value *load_scalar(nir_builder *b, const scratch_run *run, nir_value *word, unsigned bits)
{
    nir_value *low = load_word(b, run, word);
    if (bits == 1)
        return nir_ine(b, low, nir_imm_int(b, 0));
    if (bits <= 32)
        return bits == 32 ? low : nir_u2u(b, low, bits);
    nir_value *high = load_word(b, run, nir_iadd(b, word, nir_imm_int(b, 1)));
    high = nir_ishl(b, nir_u2u(b, high, 64), nir_imm_int(b, 32));
    return nir_ior(b, high, nir_u2u(b, low, 64));
}

static void store_scalar(nir_builder *b, const scratch_run *run, nir_value *word, nir_value *value)
{
    if (value->bits == 64) {
        nir_value *high = nir_u2u(b, nir_ushr(b, value, nir_imm_int(b, 32)), 32);
        nir_store_scratch(b, nir_iadd(b, word, nir_imm_int(b, 1)), high, run->first, run->count);
    }
    if (value->bits != 32)
        value = value->bits == 1 ? nir_b2i(b, value, 32) : nir_u2u(b, value, 32);
    nir_store_scratch(b, word, value, run->first, run->count);
}

static bool lower_access(nir_builder *b, nir_instr *instr, void *data)
{
    bool is_store = instr->op == NIR_OP_STORE_DEREF;
    if (!is_store && instr->op != NIR_OP_LOAD_DEREF && !nir_is_deref(instr))
        return false;
    const nir_instr *deref = nir_is_deref(instr) ? instr : instr->sources[0]->instr;
    if (deref->deref.variable->mode != NIR_MODE_LOCAL)
        return false;
    const scratch_run *run = (const scratch_run *)data + deref->deref.variable->index;
    if (deref == instr || (is_store && run->constants)) {
        nir_instr_remove(instr);
        return true;
    }

    nir_value *first = first_word(b, deref, run);
    nir_value *const *stored = instr->sources + 1;
    bits_foreach (component, is_store ? instr->immediates[0] : low_bits(instr->result_count)) {
        nir_value *word = nir_iadd(b, first, nir_imm(b, component * run->words_per_scalar, 32));
        if (is_store)
            store_scalar(b, run, word, *stored++);
        else
            nir_replace_value(&instr->results[component], load_scalar(b, run, word, instr->results->bits));
    }
    nir_instr_remove(instr);
    return true;
}

static scratch_run describe_local(const nir_pass *pass, const nir_variable *local)
{
    uint32_t scalars = MAX(local->type->scalar_count, 1);
    if (scalars > NIR_MAX_SCRATCH_WORDS)
        arena_fail(TOO_LARGE);
    scratch_run run = {.words_per_scalar = has_wide_scalars(local->type) ? 2 : 1};
    run.count = scalars * run.words_per_scalar;
    run.is_filled = ARENA_NEW_ARRAY(pass->temporary, bool, run.count);
    /* Turning integers into floats changes instructions only. */
    if (run.words_per_scalar > 1 || pass->shader->lacks_integers)
        return run;
    run.constants = ARENA_NEW_ARRAY(pass->temporary, uint32_t, run.count);
    run.is_known = ARENA_NEW_ARRAY(pass->temporary, bool, run.count);
    for (uint32_t i = 0; local->initializer && i < local->type->scalar_count; i++) {
        run.constants[i] = local->initializer[i];
        run.is_known[i] = true;
    }
    return run;
}

static void place_locals(const nir_pass *pass, scratch_run *runs)
{
    nir_shader *shader = pass->shader;
    nir_builder b = nir_builder_at_start(shader, pass->function);
    uint32_t earlier_words = shader->table_words;
    nir_foreach_variable (local, &pass->function->locals) {
        scratch_run *run = &runs[local->index];
        uint32_t *end = run->constants ? &shader->table_words : &shader->scratch_words;
        run->first = *end;
        *end += run->count;
        if (*end > NIR_MAX_SCRATCH_WORDS)
            arena_fail(TOO_LARGE);
        if (local->initializer && !run->constants)
            nir_emit_initializer(&b, local);
        else if (!run->constants)
            clear_unfilled_words(&b, run);
    }

    uint32_t *table = ARENA_NEW_ARRAY(shader->pool, uint32_t, shader->table_words);
    for (uint32_t i = 0; i < earlier_words; i++)
        table[i] = shader->table[i];
    nir_foreach_variable (local, &pass->function->locals) {
        const scratch_run *run = &runs[local->index];
        if (run->constants)
            memcpy(table + run->first, run->constants, run->count * sizeof(*table));
    }
    shader->table = table;
}

static bool lower_function(const nir_pass *pass)
{
    nir_shader *shader = pass->shader;
    if (list_is_empty(&pass->function->locals))
        return false;
    scratch_run *runs = ARENA_NEW_ARRAY(pass->temporary, scratch_run, shader->variable_count);
    nir_foreach_variable (local, &pass->function->locals)
        runs[local->index] = describe_local(pass, local);
    nir_visit_function(shader, pass->function, note_access, runs);
    place_locals(pass, runs);
    nir_visit_function(shader, pass->function, lower_access, runs);
    list_init(&pass->function->locals);
    return true;
}

bool nir_lower_locals_to_scratch(nir_shader *shader)
{
    if (shader->entry && list_is_empty(&shader->entry->locals))
        return false;
    nir_lower_copies(shader);
    return nir_run_pass_on_all(shader, lower_function, NULL);
}
