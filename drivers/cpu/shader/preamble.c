/* Shaders often multiply matrices or normalise vectors that are the same for the whole draw. That is done once, here.
 */
#include "compiler/nir/nir_passes.h"
#include "drivers/cpu/shader/kernel.h"

/* Fewer instructions cost less in each call of a kernel than a kernel of their own does. */
#define MIN_PREAMBLE_INSTRS 12

typedef struct extraction {
    /* By the index of a value in the shader. */
    bool *is_uniform;
    nir_value **copies;
    /* One more than the word of the results that holds it. */
    uint32_t *result_numbers;
    uint32_t arithmetic_count;
    uint32_t result_count;
    nir_builder preamble;
} extraction;

static bool is_uniform_instr(const extraction *state, const nir_instr *instr)
{
    bool reads_uniforms = instr->op == NIR_OP_LOAD_CONSTANT && instr->immediates[0] == 0;
    if (!reads_uniforms && !nir_op_infos[instr->op].is_alu && instr->op != NIR_OP_CONSTANT)
        return false;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (!state->is_uniform[instr->sources[i]->index])
            return false;
    }
    return true;
}

static bool find_uniform_value(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    extraction *state = data;
    if (is_uniform_instr(state, instr)) {
        state->is_uniform[instr->results[0].index] = true;
        state->arithmetic_count += nir_op_infos[instr->op].is_alu;
    }
    return false;
}

static void copy_to_preamble(extraction *state, const nir_instr *instr)
{
    nir_builder *b = &state->preamble;
    nir_value *sources[NIR_MAX_COMPONENTS];
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = state->copies[instr->sources[i]->index];

    const nir_value *result = &instr->results[0];
    nir_value **copy = &state->copies[result->index];
    if (instr->op == NIR_OP_CONSTANT)
        *copy = nir_imm(b, instr->constant, result->bits);
    else if (instr->op == NIR_OP_LOAD_CONSTANT)
        *copy = nir_load_constant(b, sources[0], 0, result->bits);
    else
        *copy = nir_alu(b, instr->op, sources, result->bits);
}

/* Has the preamble store the value, and returns the shader's load of it. */
static nir_value *pass_result(extraction *state, nir_builder *b, const nir_value *value)
{
    uint32_t *number = &state->result_numbers[value->index];
    if (*number == 0) {
        nir_builder *preamble = &state->preamble;
        nir_value *word = state->copies[value->index];
        if (value->bits != 32)
            word = value->bits == 1 ? nir_b2i(preamble, word, 32) : nir_u2u(preamble, word, 32);
        nir_store_memory(preamble, nir_kernel_argument(preamble, KERNEL_CONSTANTS), nir_imm_int(preamble, 0), &word, 1,
                         offsetof(kernel_constants, bytes) + state->result_count * sizeof(uint32_t), sizeof(uint32_t));
        *number = ++state->result_count;
    }

    nir_value *offset = nir_imm_int(b, (int64_t)((*number - 1) * sizeof(uint32_t)));
    if (value->bits == 1)
        return nir_ine(b, nir_load_constant(b, offset, PREAMBLE_BUFFER, 32), nir_imm_int(b, 0));
    return nir_load_constant(b, offset, PREAMBLE_BUFFER, value->bits);
}

static bool move_uniform_work(nir_builder *b, nir_instr *instr, void *data)
{
    extraction *state = data;
    if (instr->result_count == 1 && state->is_uniform[instr->results[0].index]) {
        copy_to_preamble(state, instr);
        return false;
    }
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const nir_value *source = instr->sources[i];
        if (state->is_uniform[source->index] && nir_op_infos[source->instr->op].is_alu)
            instr->sources[i] = pass_result(state, b, source);
    }
    return true;
}

static bool lower_uniform_load(nir_builder *b, nir_instr *instr, void *preamble_size)
{
    if (instr->op != NIR_OP_LOAD_CONSTANT)
        return false;
    nir_value *value = emit_constant_load(b, instr, instr->sources[0], *(uint32_t *)preamble_size);
    nir_replace_instr(instr, &value);
    return true;
}

nir_shader *extract_preamble(arena *pool, nir_shader *shader, uint32_t *preamble_size)
{
    extraction state = {.is_uniform = ARENA_NEW_ARRAY(pool, bool, shader->value_count)};
    nir_visit_instrs(shader, find_uniform_value, &state);
    if (state.arithmetic_count < MIN_PREAMBLE_INSTRS)
        return NULL;

    state.copies = ARENA_NEW_ARRAY(pool, nir_value *, shader->value_count);
    state.result_numbers = ARENA_NEW_ARRAY(pool, uint32_t, shader->value_count);
    state.preamble = nir_builder_new_shader(pool, shader->stage);
    nir_visit_instrs(shader, move_uniform_work, &state);
    nir_remove_dead_code(shader);

    *preamble_size = ALIGN_UP(state.result_count * sizeof(uint32_t), _Alignof(kernel_constants));
    nir_visit_instrs(state.preamble.shader, lower_uniform_load, preamble_size);
    nir_clean_up(state.preamble.shader);
    return state.preamble.shader;
}
