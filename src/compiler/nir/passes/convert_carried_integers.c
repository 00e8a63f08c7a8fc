/*
 * A select or a jump does not say whether the constant that it carries is an integer. The values that such instructions
 * join form a family, which is one of integers if anything computes on a member as an integer.
 */
#include "compiler/nir/nir_abilities.h"
#include "compiler/nir/passes/pass.h"

typedef struct family {
    /* NULL for the one that stands for the whole family. */
    struct family *parent;
    bool is_integer;
    bool is_stored;
} family;

typedef struct inference {
    nir_shader *shader;
    family *families;
    /* The second walk. */
    bool converts;
} inference;

nir_operand_kind nir_source_kind(const nir_instr *instr, uint32_t index)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    if (instr->op == NIR_OP_IEQ || instr->op == NIR_OP_INE)
        return NIR_OPERAND_SIGNED;
    if (instr->op == NIR_OP_TEX && nir_tex_member(instr, index) == NIR_TEX_MEMBER(unit_offset))
        return NIR_OPERAND_UNSIGNED;
    return index < info->source_count ? info->sources[index].kind : NIR_OPERAND_ANY;
}

static family *family_of(const inference *in, const nir_value *value)
{
    family *member = &in->families[value->index];
    for (; member->parent; member = member->parent) {
        if (member->parent->parent)
            member->parent = member->parent->parent;
    }
    return member;
}

static void join(family *one, family *other)
{
    if (one == other)
        return;
    one->parent = other;
    other->is_integer |= one->is_integer;
    other->is_stored |= one->is_stored;
}

/* Scratch mixes both kinds. There the bits decide: those of an integer in range would be a denormal or a NaN. */
static bool looks_like_integer(const nir_value *constant)
{
    int64_t limit = BIT(NIR_INT_AS_FLOAT_BITS);
    return nir_constant_int(constant) > -limit && nir_constant_int(constant) < limit;
}

/* `receiver` is NULL for a store to scratch. */
static void carry(inference *in, nir_instr *instr, uint32_t index, const nir_value *receiver)
{
    nir_value *source = instr->sources[index];
    family *target = receiver ? family_of(in, receiver) : &(family){.is_stored = true};
    if (!in->converts && !nir_is_constant(source))
        join(target, family_of(in, source));
    if (!in->converts || !nir_is_constant(source) || source->bits != 32)
        return;
    if (target->is_integer || (target->is_stored && looks_like_integer(source))) {
        nir_builder b = {.shader = in->shader, .cursor = &instr->link};
        instr->sources[index] = nir_i2f(&b, source, 32);
    }
}

static const nir_value *receiver_of(const nir_instr *instr, uint32_t index, jump_targets around)
{
    switch (instr->op) {
    case NIR_OP_SELECT:
        return index ? instr->results : NULL;
    case NIR_OP_LOOP:
        return &instr->parameters[index];
    case NIR_OP_YIELD:
        return &around.branch->results[index];
    case NIR_OP_BREAK:
        return &around.loop->results[index];
    case NIR_OP_CONTINUE:
        return &around.loop->parameters[index];
    default:
        return NULL;
    }
}

static void walk_block(inference *in, nir_block *block, jump_targets around)
{
    nir_foreach_instr (instr, block) {
        nir_resolve_sources(instr);
        for (uint32_t i = 0; i < instr->source_count; i++) {
            const nir_value *receiver = receiver_of(instr, i, around);
            nir_operand_kind kind = nir_source_kind(instr, i);
            if (receiver || (instr->op == NIR_OP_STORE_SCRATCH && i))
                carry(in, instr, i, receiver);
            else if (kind == NIR_OPERAND_SIGNED || kind == NIR_OPERAND_UNSIGNED)
                family_of(in, instr->sources[i])->is_integer = true;
        }
        if (instr->op == NIR_OP_IF) {
            walk_block(in, instr->then_block, (jump_targets){instr, around.loop});
            walk_block(in, instr->else_block, (jump_targets){instr, around.loop});
        } else if (instr->op == NIR_OP_LOOP) {
            walk_block(in, instr->body, (jump_targets){.loop = instr});
        }
    }
}

bool nir_convert_carried_integers_pass(const nir_pass *pass)
{
    inference in = {pass->shader, ARENA_NEW_ARRAY(pass->temporary, family, pass->shader->value_count), false};
    walk_block(&in, pass->function->body, (jump_targets){0});
    in.converts = true;
    walk_block(&in, pass->function->body, (jump_targets){0});
    return true;
}
