/*
 * For devices that only have floats. An integer becomes the float of the same value, and a boolean 0.0 or 1.0.
 * Two things stay, because such hardware has them too: the condition of a branch or a select, which a comparison makes
 * on the spot, and an address, which f2i makes on the spot.
 */
#include "compiler/nir/nir_abilities.h"
#include "compiler/nir/passes/pass.h"

/* 0, which is NIR_OP_CONSTANT, where no one opcode will do. */
static const nir_op FLOAT_EQUIVALENTS[NIR_OP_COUNT] = {
    [NIR_OP_IADD] = NIR_OP_FADD,
    [NIR_OP_ISUB] = NIR_OP_FSUB,
    [NIR_OP_IMUL] = NIR_OP_FMUL,
    [NIR_OP_INEG] = NIR_OP_FNEG,
    [NIR_OP_IABS] = NIR_OP_FABS,
    [NIR_OP_ISIGN] = NIR_OP_FSIGN,
    [NIR_OP_IMIN] = NIR_OP_FMIN,
    [NIR_OP_UMIN] = NIR_OP_FMIN,
    [NIR_OP_IMAX] = NIR_OP_FMAX,
    [NIR_OP_UMAX] = NIR_OP_FMAX,
    [NIR_OP_ILT] = NIR_OP_FLT,
    [NIR_OP_ULT] = NIR_OP_FLT,
    [NIR_OP_IGE] = NIR_OP_FGE,
    [NIR_OP_UGE] = NIR_OP_FGE,
    [NIR_OP_IEQ] = NIR_OP_FEQ,
    [NIR_OP_INE] = NIR_OP_FNE,
    [NIR_OP_F2I] = NIR_OP_FTRUNC,
    [NIR_OP_F2U] = NIR_OP_FTRUNC,
    [NIR_OP_FLT] = NIR_OP_FLT,
    [NIR_OP_FGE] = NIR_OP_FGE,
    [NIR_OP_FEQ] = NIR_OP_FEQ,
    [NIR_OP_FNE] = NIR_OP_FNE,
    [NIR_OP_F2I_ROUND] = NIR_OP_FROUND_EVEN,
};

static const nir_op BOOLEAN_EQUIVALENTS[NIR_OP_COUNT] = {
    [NIR_OP_IAND] = NIR_OP_FMUL,
    [NIR_OP_IOR] = NIR_OP_FMAX,
    [NIR_OP_IXOR] = NIR_OP_FNE,
};

static nir_value *as_condition(nir_builder *b, nir_value *value)
{
    if (value->bits == 1)
        return value;
    if (value->instr->op == NIR_OP_B2F)
        return value->instr->sources[0];
    return nir_fne(b, value, nir_imm_float(b, 0));
}

static void convert_sources(nir_builder *b, nir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        nir_value *source = instr->sources[i];
        nir_operand_kind kind = nir_source_kind(instr, i);
        if (kind == NIR_OPERAND_BOOL)
            source = as_condition(b, source);
        else if (nir_source_is_address(instr, i))
            source = nir_is_constant(source) ? source : nir_f2i(b, source, 32);
        else if (nir_is_constant(source) && source->bits == 1)
            source = nir_b2f(b, source, 32);
        else if (nir_is_constant(source) && (kind == NIR_OPERAND_SIGNED || kind == NIR_OPERAND_UNSIGNED))
            source = nir_i2f(b, source, 32);
        instr->sources[i] = source;
    }
}

static noreturn void refuse(nir_builder *b, const nir_instr *instr)
{
    const char *what = instr->op == NIR_OP_TEX ? "a texture function with integers" : "an operation on bits";
    arena_fail(
        arena_printf(b->shader->pool, "line %u has %s, but the device has no integers", instr->position.line, what));
}

/* A correctly rounded quotient of integers below 2^24 is whole only if the true one is, so truncating it is exact. */
static nir_value *quotient(nir_builder *b, nir_value *const *sources)
{
    return nir_ftrunc(b, nir_fdiv(b, sources[0], sources[1]));
}

/* Returns NULL for arithmetic that is on floats already. */
static nir_value *lower_arithmetic(nir_builder *b, nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    nir_value *const *sources = instr->sources;
    bool is_boolean = instr->results->bits == 1;
    nir_op equivalent =
        is_boolean && BOOLEAN_EQUIVALENTS[instr->op] ? BOOLEAN_EQUIVALENTS[instr->op] : FLOAT_EQUIVALENTS[instr->op];
    if (equivalent) {
        nir_value *result = nir_alu(b, equivalent, sources, 0);
        if (result->bits == 1)
            return nir_b2f(b, result, 32);
        return result->bits == 32 ? result : nir_f2f(b, result, 32);
    }
    switch (instr->op) {
    case NIR_OP_IDIV:
    case NIR_OP_UDIV:
        return quotient(b, sources);
    case NIR_OP_IREM:
    case NIR_OP_UREM:
        return nir_fsub(b, sources[0], nir_fmul(b, quotient(b, sources), sources[1]));
    case NIR_OP_I2F:
    case NIR_OP_U2F: {
        /* Truncating and negating can leave -0.0, which is no integer. */
        nir_value *number = nir_fadd(b, sources[0], nir_imm_float(b, 0));
        return instr->results->bits == 32 ? number : nir_f2f(b, number, instr->results->bits);
    }
    case NIR_OP_B2I:
        return nir_b2f(b, sources[0], 32);
    case NIR_OP_INOT:
        if (is_boolean)
            return nir_fsub(b, nir_imm_float(b, 1), sources[0]);
        refuse(b, instr);
    default:
        if (instr->op != NIR_OP_SELECT && info->result.kind != NIR_OPERAND_FLOAT)
            refuse(b, instr);
        return NULL;
    }
}

static nir_value *lower_system_value(nir_builder *b, const nir_instr *load)
{
    if (load->io.slot == SYSTEM_FRAG_COORD || load->io.slot == SYSTEM_SAMPLE_POSITION)
        return NULL;
    nir_value *value = nir_load_system_value(b, load->io.slot, load->io.component);
    return value->bits == 1 ? nir_b2f(b, value, 32) : nir_i2f(b, value, 32);
}

static bool tex_needs_integers(const nir_tex_info *tex)
{
    return tex->shape.result != TYPE_FLOAT ||
           (tex->op >= NIR_TEX_FETCH && tex->op != NIR_TEX_GATHER && tex->op != NIR_TEX_QUERY_LOD);
}

static void widen_booleans(nir_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        values[i].bits = values[i].bits == 1 ? 32 : values[i].bits;
}

static bool lower_instr(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    if (instr->op == NIR_OP_CONSTANT)
        return false;
    if (instr->op == NIR_OP_TEX && tex_needs_integers(&instr->tex))
        refuse(b, instr);
    b->exact = true;
    b->precision = PRECISION_NONE;
    convert_sources(b, instr);

    nir_value *lowered = NULL;
    if (nir_op_infos[instr->op].is_alu)
        lowered = lower_arithmetic(b, instr);
    else if (instr->op == NIR_OP_LOAD_SYSTEM_VALUE)
        lowered = lower_system_value(b, instr);
    if (lowered) {
        nir_replace_instr(instr, &lowered);
        return true;
    }
    widen_booleans(instr->results, instr->result_count);
    if (instr->op == NIR_OP_LOOP)
        widen_booleans(instr->parameters, instr->source_count);
    return true;
}

bool nir_lower_int_to_float(nir_shader *shader)
{
    shader->lacks_integers = true;
    nir_run_pass_on_all(shader, nir_convert_carried_integers_pass, NULL);
    nir_visit_instrs(shader, lower_instr, NULL);
    nir_remove_dead_code(shader);
    return true;
}
