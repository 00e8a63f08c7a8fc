#include "drivers/cpu/shader/uniform_facts.h"

#include "compiler/nir/nir_builder.h"

#define ALPHA 3
/* Each draw evaluates a question anew, so it may take only this many steps. */
#define MAX_STEPS 24

static bool is_uniform_load(const nir_instr *instr)
{
    return instr->op == NIR_OP_LOAD_CONSTANT && instr->immediates[0] == 0 && instr->results->bits == 32 &&
           nir_is_constant(instr->sources[0]);
}

static bool is_within_steps(const nir_value *value, unsigned *steps)
{
    const nir_instr *instr = value->instr;
    if (++*steps > MAX_STEPS)
        return false;
    if (!nir_op_infos[instr->op].is_alu)
        return instr->op == NIR_OP_CONSTANT || is_uniform_load(instr);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (!is_within_steps(instr->sources[i], steps))
            return false;
    }
    return true;
}

static bool can_evaluate(const nir_value *value)
{
    unsigned steps = 0;
    return is_within_steps(value, &steps);
}

typedef struct search {
    uniform_questions found;
    bool has_other_discards;
} search;

static bool note_question(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    search *s = data;
    if (instr->op == NIR_OP_DISCARD_IF || instr->op == NIR_OP_DEMOTE_IF) {
        if (s->found.discard_count < MAX_UNIFORM_DISCARDS && can_evaluate(instr->sources[0]))
            s->found.discard_conditions[s->found.discard_count++] = instr->sources[0];
        else
            s->has_other_discards = true;
    } else if (instr->op == NIR_OP_STORE_OUTPUT && instr->io.component == ALPHA && instr->sources[0]->bits == 32) {
        bool is_first_color = instr->io.slot == FRAGMENT_RESULT_COLOR || instr->io.slot == FRAGMENT_RESULT_DATA0;
        if (is_first_color && can_evaluate(instr->sources[0]))
            s->found.alpha = instr->sources[0];
    }
    return false;
}

uniform_questions find_uniform_questions(nir_shader *shader)
{
    search s = {0};
    nir_visit_instrs(shader, note_question, &s);
    if (s.has_other_discards)
        s.found.discard_count = 0;
    return s.found;
}

static uint64_t evaluate(const nir_value *value, const uint8_t *uniforms, uint32_t size)
{
    const nir_instr *instr = value->instr;
    if (instr->op == NIR_OP_CONSTANT)
        return instr->constant;
    if (instr->op == NIR_OP_LOAD_CONSTANT) {
        uint64_t offset = nir_constant_uint(instr->sources[0]);
        uint32_t word = 0;
        if (offset < size)
            memcpy(&word, uniforms + offset, MIN(sizeof(word), size - offset));
        return word;
    }

    uint64_t sources[NIR_MAX_FIXED_SOURCES];
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = evaluate(instr->sources[i], uniforms, size);
    return nir_fold(instr->op, sources, instr->sources[nir_op_infos[instr->op].sizing_source]->bits, value->bits);
}

unsigned answer_uniform_questions(const uniform_questions *questions, const void *uniforms, uint32_t size)
{
    bool never_discards = questions->discard_count > 0;
    for (unsigned i = 0; i < questions->discard_count; i++)
        never_discards &= !evaluate(questions->discard_conditions[i], uniforms, size);
    bool is_opaque = questions->alpha && bits_to_float(evaluate(questions->alpha, uniforms, size)) >= 1;
    return (never_discards ? FACT_NEVER_DISCARDS : 0) | (is_opaque ? FACT_IS_OPAQUE : 0);
}
