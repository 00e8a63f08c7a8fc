/* One walk in program order, which notes the halves of each 64-bit value and hands them to what reads it. */
#include "drivers/cpu/jit/split/split.h"

#include "compiler/nir/nir_passes.h"
#include "drivers/cpu/jit/split/halves.h"

static bool is_wide(const nir_value *value)
{
    return value->bits == 64;
}

static uint32_t count_wide(const nir_value *values, uint32_t count)
{
    uint32_t wide_count = 0;
    for (uint32_t i = 0; i < count; i++)
        wide_count += is_wide(&values[i]);
    return wide_count;
}

static uint32_t count_wide_sources(const nir_instr *instr)
{
    uint32_t wide_count = 0;
    for (uint32_t i = 0; i < instr->source_count; i++)
        wide_count += is_wide(instr->sources[i]);
    return wide_count;
}

static noreturn void refuse(const nir_builder *b, const nir_instr *instr)
{
    arena_fail(arena_printf(b->shader->pool, "`%s` cannot work on 64 bits", nir_op_infos[instr->op].name));
}

/* Constants are split at each use, because one may be an address too. */
static halves halves_of(nir_builder *b, const halves *known, nir_value *value)
{
    if (!is_wide(value))
        return (halves){.low = value};
    if (nir_is_constant(value))
        return halves_constant(b, nir_constant_uint(value));
    if (!known[value->index].low)
        refuse(b, value->instr);
    return known[value->index];
}

static void split_arithmetic(nir_builder *b, halves *known, nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    halves sources[NIR_MAX_FIXED_SOURCES] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = halves_of(b, known, instr->sources[i]);

    b->exact = true;
    bool has_floats = info->sources[0].kind == NIR_OPERAND_FLOAT || info->result.kind == NIR_OPERAND_FLOAT;
    halves result =
        (has_floats ? emit_wide_float_op : emit_wide_integer_op)(b, instr->op, sources, instr->results->bits);
    if (!result.low)
        refuse(b, instr);
    if (is_wide(instr->results))
        known[instr->results->index] = result;
    else
        nir_replace_value(instr->results, result.low);
    nir_instr_remove(instr);
}

static void split_constant_load(nir_builder *b, halves *known, nir_instr *load)
{
    uint32_t buffer = load->immediates[0];
    nir_value *second_word = nir_iadd(b, load->sources[0], nir_imm_int(b, sizeof(uint32_t)));
    known[load->results->index].low = nir_load_constant(b, load->sources[0], buffer, 32);
    known[load->results->index].high = nir_load_constant(b, second_word, buffer, 32);
    nir_instr_remove(load);
}

/* Of a jump, or the first values of a loop. */
static void split_sources(nir_builder *b, const halves *known, nir_instr *instr)
{
    nir_value **sources =
        ARENA_NEW_ARRAY(b->shader->pool, nir_value *, instr->source_count + count_wide_sources(instr));
    uint32_t count = 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        halves source = halves_of(b, known, instr->sources[i]);
        sources[count++] = source.low;
        if (source.high)
            sources[count++] = source.high;
    }
    instr->sources = sources;
    instr->source_count = count;
}

/* Returns what takes the place of the results of an `if` or a loop, or of a loop's parameters. */
static nir_value *split_values(nir_shader *shader, halves *known, nir_value *values, uint32_t count)
{
    nir_value *split = nir_values_create(shader, values->instr, count + count_wide(values, count));
    nir_value *next = split;
    for (uint32_t i = 0; i < count; i++) {
        if (is_wide(&values[i])) {
            next[0].bits = 32;
            next[1].bits = 32;
            known[values[i].index] = (halves){&next[0], &next[1]};
            next += 2;
        } else {
            next->bits = values[i].bits;
            nir_replace_value(&values[i], next++);
        }
    }
    return split;
}

static void split_control_flow(nir_builder *b, halves *known, nir_instr *instr)
{
    if (count_wide_sources(instr)) {
        if (instr->op == NIR_OP_LOOP)
            instr->parameters = split_values(b->shader, known, instr->parameters, instr->source_count);
        split_sources(b, known, instr);
    }
    uint32_t wide_count = count_wide(instr->results, instr->result_count);
    if (wide_count) {
        instr->results = split_values(b->shader, known, instr->results, instr->result_count);
        instr->result_count += wide_count;
    }
}

static bool has_wide_operand(UNUSED nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    return count_wide_sources(instr) || count_wide(instr->results, instr->result_count);
}

static bool split_instr(nir_builder *b, nir_instr *instr, void *data)
{
    halves *known = data;
    if (!has_wide_operand(b, instr, NULL))
        return false;

    if (nir_op_infos[instr->op].is_alu) {
        split_arithmetic(b, known, instr);
    } else if (instr->op == NIR_OP_LOAD_CONSTANT) {
        split_constant_load(b, known, instr);
    } else if (instr->op == NIR_OP_IF || instr->op == NIR_OP_LOOP || nir_op_infos[instr->op].is_jump) {
        split_control_flow(b, known, instr);
    } else {
        for (uint32_t i = 0; i < instr->source_count; i++) {
            if (is_wide(instr->sources[i]) && known[instr->sources[i]->index].low)
                refuse(b, instr);
        }
    }
    return true;
}

bool split_wide_values(nir_shader *shader)
{
    if (!nir_visit_instrs(shader, has_wide_operand, NULL))
        return false;
    nir_lower_transcendentals(shader);
    nir_lower_exponents(shader);
    nir_visit_instrs(shader, split_instr, ARENA_NEW_ARRAY(shader->pool, halves, shader->value_count));
    nir_clean_up(shader);
    return true;
}
