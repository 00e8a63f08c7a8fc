#include "compiler/nir/passes/value_survey.h"

typedef struct value_survey {
    value_facts *values;
    uint32_t block_count;
    shader_stage stage;
    bool has_repeating_output;
} value_survey;

/* The low slots hold positions and distances, or a patch's levels. */
static bool must_repeat(const value_survey *survey, const nir_instr *store)
{
    return store->exact || (survey->stage != STAGE_FRAGMENT && store->io.slot < VARYING_EDGE_FLAG);
}

static bool scrutinises(const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_FFLOOR:
    case NIR_OP_FCEIL:
    case NIR_OP_FTRUNC:
    case NIR_OP_FFRACT:
    case NIR_OP_F2I:
    case NIR_OP_F2U:
        return true;
    default:
        return nir_op_infos[instr->op].result.kind == NIR_OPERAND_BOOL;
    }
}

static void survey_instr(value_survey *survey, const nir_instr *instr, uint32_t block)
{
    nir_op loose_op = instr->exact ? NIR_OP_COUNT : instr->op;
    bool is_uniform =
        nir_op_infos[instr->op].is_alu || instr->op == NIR_OP_CONSTANT || instr->op == NIR_OP_LOAD_CONSTANT;
    bool is_scrutiny = scrutinises(instr);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        value_facts *source = &survey->values[instr->sources[i]->index];
        source->uses++;
        source->uses_in_sums += loose_op == NIR_OP_FADD || loose_op == NIR_OP_FSUB;
        source->uses_as_divisor += loose_op == NIR_OP_FDIV && i == 1;
        source->uses_in_products_nearby += loose_op == NIR_OP_FMUL && source->block == block;
        source->is_scrutinised |= is_scrutiny;
        is_uniform &= source->is_uniform;
    }
    for (uint32_t i = 0; i < instr->result_count; i++)
        survey->values[instr->results[i].index] = (value_facts){.block = block, .is_uniform = is_uniform};
    survey->has_repeating_output |= nir_stores_output(instr) && must_repeat(survey, instr);
}

static void survey_block(value_survey *survey, const nir_block *block)
{
    uint32_t number = ++survey->block_count;
    nir_foreach_instr (instr, block) {
        nir_resolve_sources(instr);
        survey_instr(survey, instr, number);
        if (instr->op == NIR_OP_IF) {
            survey_block(survey, instr->then_block);
            survey_block(survey, instr->else_block);
        } else if (instr->op == NIR_OP_LOOP) {
            survey_block(survey, instr->body);
        }
    }
}

/* Whatever steers control flow, or passes through it or through memory, counts as reaching such an output. */
static void mark_repeating(value_survey *survey, const nir_block *block)
{
    nir_foreach_instr_reverse (instr, block) {
        bool reaches = true;
        if (nir_op_infos[instr->op].is_alu)
            reaches = survey->values[instr->results->index].must_repeat;
        else if (nir_stores_output(instr))
            reaches = must_repeat(survey, instr);
        for (uint32_t i = 0; reaches && i < instr->source_count; i++)
            survey->values[instr->sources[i]->index].must_repeat = true;
        if (instr->op == NIR_OP_IF) {
            mark_repeating(survey, instr->else_block);
            mark_repeating(survey, instr->then_block);
        } else if (instr->op == NIR_OP_LOOP) {
            mark_repeating(survey, instr->body);
        }
    }
}

value_facts *nir_survey_values(const nir_pass *pass)
{
    value_survey survey = {
        .values = ARENA_NEW_ARRAY(pass->temporary, value_facts, pass->shader->value_count),
        .stage = pass->shader->stage,
    };
    survey_block(&survey, pass->function->body);
    if (survey.has_repeating_output)
        mark_repeating(&survey, pass->function->body);
    return survey.values;
}
