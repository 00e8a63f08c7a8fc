/*
 * Computes mediump and lowp operations in 16 bits (GLSL ES 3.20, 4.7). Each gets its sources narrowed and its result
 * widened again. Where two such operations meet, the simplifier then cancels that pair of conversions.
 *
 * Values have no type, so an integer sum does not say whether widening should extend its sign. It is narrowed only if
 * every user is narrowed too or reads it as signed, which also keeps addresses wide.
 */
#include "compiler/nir/nir_abilities.h"
#include "compiler/nir/passes/pass.h"

#define NARROW_BITS 16

typedef struct narrowing {
    const nir_abilities *abilities;
    /* By value: whether a user needs all 32 bits as they are. */
    bool *must_stay_wide;
} narrowing;

static bool narrows_float(const nir_instr *instr, const nir_abilities *abilities)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    if (!abilities->fp16 || !info->source_count || info->sources[0].kind != NIR_OPERAND_FLOAT ||
        info->result_has_own_size || instr->op == NIR_OP_LDEXP || instr->op == NIR_OP_FREXP_EXPONENT)
        return false;
    return info->is_alu || abilities->fp16_derivatives;
}

/* A true boolean in a constant buffer may have only high bits set. */
static bool tests_stored_boolean(const nir_instr *instr)
{
    return instr->sources[0]->instr->op == NIR_OP_LOAD_CONSTANT && nir_is_constant(instr->sources[1]) &&
           !nir_constant_uint(instr->sources[1]);
}

static bool narrows_integer(const narrowing *n, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_IEQ:
    case NIR_OP_INE:
        return !tests_stored_boolean(instr);
    case NIR_OP_ILT:
    case NIR_OP_IGE:
    case NIR_OP_ULT:
    case NIR_OP_UGE:
        return true;
    case NIR_OP_U2F:
        return n->abilities->fp16;
    case NIR_OP_ISHL:
        if (!nir_is_constant(instr->sources[1]) || nir_constant_uint(instr->sources[1]) >= NARROW_BITS)
            return false;
        return !n->must_stay_wide[instr->results->index];
    case NIR_OP_IADD:
    case NIR_OP_ISUB:
    case NIR_OP_IMUL:
    case NIR_OP_IDIV:
    case NIR_OP_UDIV:
    case NIR_OP_IREM:
    case NIR_OP_UREM:
    case NIR_OP_INEG:
    case NIR_OP_IABS:
    case NIR_OP_IMIN:
    case NIR_OP_IMAX:
    case NIR_OP_UMIN:
    case NIR_OP_UMAX:
        return !n->must_stay_wide[instr->results->index];
    default:
        return false;
    }
}

static bool narrows_texels(const nir_tex_info *tex, const nir_abilities *abilities)
{
    bool has_integers = abilities->int16 && abilities->native_integers;
    return tex->op <= NIR_TEX_GATHER && (tex->shape.result == TYPE_FLOAT ? abilities->fp16 : has_integers);
}

static bool should_narrow(const narrowing *n, const nir_instr *instr)
{
    if (instr->precision != PRECISION_LOW && instr->precision != PRECISION_MEDIUM)
        return false;
    if (instr->op == NIR_OP_TEX)
        return narrows_texels(&instr->tex, n->abilities);
    if (!instr->source_count || instr->sources[0]->bits != 32)
        return false;
    return narrows_float(instr, n->abilities) ||
           (n->abilities->int16 && n->abilities->native_integers && narrows_integer(n, instr));
}

/* Sets each instruction's mark to whether it is narrowed. Users come first, because they decide for integers. */
static void choose_in_block(narrowing *n, nir_block *block)
{
    nir_foreach_instr_reverse (instr, block) {
        const nir_op_info *info = &nir_op_infos[instr->op];
        nir_resolve_sources(instr);
        instr->mark = should_narrow(n, instr);
        for (uint32_t i = 0; i < instr->source_count; i++) {
            bool is_safe = info->is_alu && (instr->mark || info->sources[i].kind == NIR_OPERAND_SIGNED);
            n->must_stay_wide[instr->sources[i]->index] |= !is_safe;
        }
        if (instr->op == NIR_OP_IF) {
            choose_in_block(n, instr->else_block);
            choose_in_block(n, instr->then_block);
        } else if (instr->op == NIR_OP_LOOP) {
            choose_in_block(n, instr->body);
        }
    }
}

static nir_value *convert(nir_builder *b, nir_value *value, nir_op conversion, unsigned bits)
{
    return nir_alu(b, conversion, &value, bits);
}

/* Drivers give 32-bit texels. One that can give 16 finds the conversions straight after the `tex`. */
static void narrow_texels(nir_builder *b, nir_instr *tex)
{
    uint8_t type = tex->tex.shape.result;
    nir_op conversion = type == TYPE_FLOAT ? NIR_OP_F2F : type == TYPE_INT ? NIR_OP_I2I : NIR_OP_U2U;
    nir_tex_args args = nir_tex_sources(tex);
    nir_value *texels[NIR_MAX_COMPONENTS];
    nir_tex(b, tex->tex, &args, texels);
    for (unsigned i = 0; i < NIR_MAX_COMPONENTS; i++)
        texels[i] = convert(b, convert(b, texels[i], conversion, NARROW_BITS), conversion, 32);
    nir_replace_instr(tex, texels);
}

static bool narrow_instr(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    if (!instr->mark)
        return false;
    if (instr->op == NIR_OP_TEX) {
        narrow_texels(b, instr);
        return true;
    }
    const nir_op_info *info = &nir_op_infos[instr->op];
    nir_op conversion = info->sources[0].kind == NIR_OPERAND_FLOAT ? NIR_OP_F2F : NIR_OP_I2I;
    nir_instr *narrow = nir_instr_create(b->shader, instr->op, instr->source_count, 1);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        nir_value *source = instr->sources[i];
        narrow->sources[i] = info->sources[i].bits ? source : convert(b, source, conversion, NARROW_BITS);
    }
    nir_value *result = narrow->results;
    result->bits = nir_result_bits(instr->op, narrow->sources, instr->results->bits);
    nir_insert(b, narrow);
    if (result->bits == NARROW_BITS)
        result = convert(b, result, conversion, 32);
    nir_replace_instr(instr, &result);
    return true;
}

static bool narrow_function(const nir_pass *pass)
{
    narrowing n = {pass->data, ARENA_NEW_ARRAY(pass->temporary, bool, pass->shader->value_count)};
    choose_in_block(&n, pass->function->body);
    return nir_visit_function(pass->shader, pass->function, narrow_instr, NULL);
}

bool nir_lower_precision(nir_shader *shader, const nir_abilities *abilities)
{
    nir_abilities own = *abilities;
    if ((!own.fp16 && !own.int16) || !nir_run_pass_on_all(shader, narrow_function, &own))
        return false;
    nir_clean_up(shader);
    return true;
}
