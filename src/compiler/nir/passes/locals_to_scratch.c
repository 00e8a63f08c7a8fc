/* Gives each local that could not become SSA a run of scratch words. A scalar takes one word, or two in 64 bits. */
#include "compiler/nir/passes/pass.h"

/* A driver keeps this much for each lane of each thread. */
#define MAX_SCRATCH_WORDS BIT(18)

typedef struct scratch_run {
    uint32_t first;
    uint32_t count;
    uint32_t words_per_scalar;
} scratch_run;

static bool has_wide_scalars(const shader_type *type)
{
    type = type_without_arrays(type);
    for (uint32_t i = 0; i < type->length; i++) {
        if (has_wide_scalars(type->fields[i].type))
            return true;
    }
    return type_bits(type) == 64;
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

static nir_value *load_scalar(nir_builder *b, const scratch_run *run, nir_value *word, unsigned bits)
{
    nir_value *low = nir_load_scratch(b, word, run->first, run->count);
    if (bits == 1)
        return nir_ine(b, low, nir_imm_int(b, 0));
    if (bits <= 32)
        return bits == 32 ? low : nir_u2u(b, low, bits);
    nir_value *high = nir_load_scratch(b, nir_iadd(b, word, nir_imm_int(b, 1)), run->first, run->count);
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
    if (deref == instr) {
        nir_instr_remove(instr);
        return true;
    }

    const scratch_run *run = (const scratch_run *)data + deref->deref.variable->index;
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

static bool lower_function(const nir_pass *pass)
{
    nir_shader *shader = pass->shader;
    if (list_is_empty(&pass->function->locals))
        return false;
    scratch_run *runs = ARENA_NEW_ARRAY(pass->temporary, scratch_run, shader->variable_count);
    nir_builder b = nir_builder_at_start(shader, pass->function);
    nir_foreach_variable (local, &pass->function->locals) {
        uint64_t scalars = MAX(local->type->scalar_count, 1);
        uint32_t words_per_scalar = scalars <= MAX_SCRATCH_WORDS && has_wide_scalars(local->type) ? 2 : 1;
        if (shader->scratch_words + scalars * words_per_scalar > MAX_SCRATCH_WORDS)
            arena_fail("the shader's arrays are too large");
        runs[local->index] = (scratch_run){shader->scratch_words, scalars * words_per_scalar, words_per_scalar};
        shader->scratch_words += runs[local->index].count;
        if (local->initializer)
            nir_emit_initializer(&b, local);
    }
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
