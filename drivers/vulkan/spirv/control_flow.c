/* Walks NIR's tree of blocks. Values enter and leave an `if` or a loop through variables, which the device promotes. */
#include "drivers/vulkan/spirv/emitter.h"

/* Where the jumps of a block lead. */
typedef struct jump_places {
    const nir_instr *branch;
    spv_id after_branch;
    const nir_instr *loop;
    spv_id next_iteration;
    spv_id after_loop;
} jump_places;

static void emit_block(spv_emitter *e, const nir_block *block, const jump_places *places);

static spv_id plain_type(spv_emitter *e, const nir_value *value)
{
    return spv_scalar_type(e, spv_plain_kind(e, value->bits), value->bits);
}

static spv_id variable_of(spv_emitter *e, const nir_value *value)
{
    spv_value *known = &e->values[value->index];
    if (!known->variable)
        known->variable = spv_variable(&e->module, SpvStorageClassFunction, plain_type(e, value), 0);
    return known->variable;
}

static void jump_with_values(spv_emitter *e, const nir_instr *jump, const nir_value *receivers, spv_id label)
{
    for (uint32_t i = 0; i < jump->source_count; i++) {
        spv_id value = spv_get(e, jump->sources[i], spv_plain_kind(e, receivers[i].bits));
        spv_do(&e->module, SpvOpStore, WORDS(variable_of(e, &receivers[i]), value));
    }
    spv_do(&e->module, SpvOpBranch, WORDS(label));
}

static void begin_block(spv_emitter *e, spv_id label, const nir_value *received, uint32_t count)
{
    spv_do(&e->module, SpvOpLabel, WORDS(label));
    for (uint32_t i = 0; i < count; i++) {
        const nir_value *value = &received[i];
        spv_id loaded = spv_compute(&e->module, SpvOpLoad, plain_type(e, value), WORDS(variable_of(e, value)));
        spv_set(e, value, spv_plain_kind(e, value->bits), loaded);
        e->values[value->index].loop_depth = e->loop_depth;
    }
}

static void emit_if(spv_emitter *e, const nir_instr *branch, jump_places places)
{
    spv_module *m = &e->module;
    spv_id then_label = spv_new_id(m);
    spv_id else_label = spv_new_id(m);
    places.branch = branch;
    places.after_branch = spv_new_id(m);
    spv_id condition = spv_get(e, branch->sources[0], KIND_UINT);
    spv_do(m, SpvOpSelectionMerge, WORDS(places.after_branch, SpvSelectionControlMaskNone));
    spv_do(m, SpvOpBranchConditional, WORDS(condition, then_label, else_label));
    begin_block(e, then_label, NULL, 0);
    emit_block(e, branch->then_block, &places);
    begin_block(e, else_label, NULL, 0);
    emit_block(e, branch->else_block, &places);
    begin_block(e, places.after_branch, branch->results, branch->result_count);
}

spv_id spv_begin_if(spv_emitter *e, spv_id condition)
{
    spv_module *m = &e->module;
    spv_id taken = spv_new_id(m);
    spv_id after = spv_new_id(m);
    spv_do(m, SpvOpSelectionMerge, WORDS(after, SpvSelectionControlMaskNone));
    spv_do(m, SpvOpBranchConditional, WORDS(condition, taken, after));
    begin_block(e, taken, NULL, 0);
    return after;
}

void spv_end_if(spv_emitter *e, spv_id after)
{
    spv_do(&e->module, SpvOpBranch, WORDS(after));
    begin_block(e, after, NULL, 0);
}

/* A loop's exit may depend on a discard, so a discarded invocation leaves each loop before its next iteration. */
static void enter_loop_body(spv_emitter *e, spv_id body, const jump_places *places)
{
    spv_module *m = &e->module;
    spv_id type = spv_scalar_type(e, KIND_UINT, 1);
    spv_id leaves = e->is_discarded ? spv_compute(m, SpvOpLoad, type, WORDS(e->is_discarded)) : 0;
    spv_do(m, SpvOpLoopMerge, WORDS(places->after_loop, places->next_iteration, SpvLoopControlMaskNone));
    if (leaves)
        spv_do(m, SpvOpBranchConditional, WORDS(leaves, places->after_loop, body));
    else
        spv_do(m, SpvOpBranch, WORDS(body));
}

static void emit_loop(spv_emitter *e, const nir_instr *loop, jump_places places)
{
    spv_module *m = &e->module;
    spv_id header = spv_new_id(m);
    spv_id body = spv_new_id(m);
    places.loop = loop;
    places.next_iteration = spv_new_id(m);
    places.after_loop = spv_new_id(m);
    jump_with_values(e, loop, loop->parameters, header);
    begin_block(e, header, NULL, 0);
    enter_loop_body(e, body, &places);
    e->loop_depth++;
    begin_block(e, body, loop->parameters, loop->source_count);
    emit_block(e, loop->body, &places);
    e->loop_depth--;
    begin_block(e, places.next_iteration, NULL, 0);
    spv_do(m, SpvOpBranch, WORDS(header));
    begin_block(e, places.after_loop, loop->results, loop->result_count);
}

/* A demoted invocation still gives its neighbours derivatives, which programs count on after a discard too. */
static void emit_discard(spv_emitter *e, const nir_instr *discard)
{
    spv_module *m = &e->module;
    spv_id after = spv_begin_if(e, spv_get(e, discard->sources[0], KIND_UINT));
    spv_extension(m, "SPV_EXT_demote_to_helper_invocation", SpvCapabilityDemoteToHelperInvocation);
    spv_do(m, SpvOpDemoteToHelperInvocation, NO_WORDS);
    if (discard->op == NIR_OP_DISCARD_IF && e->is_discarded)
        spv_do(m, SpvOpStore, WORDS(e->is_discarded, spv_literal(e, KIND_UINT, 1, true)));
    spv_end_if(e, after);
}

static void emit_return(spv_emitter *e)
{
    shader_stage stage = e->shader->stage;
    if (stage == STAGE_FRAGMENT)
        spv_write_fragment_outputs(e);
    else if (stage == STAGE_VERTEX || stage == STAGE_TESS_EVALUATION)
        spv_write_outputs(e, 0);
    spv_do(&e->module, SpvOpReturn, NO_WORDS);
}

static void note_loop_depth(spv_emitter *e, const nir_instr *instr)
{
    unsigned depth = nir_instr_is_pure(instr) ? 0 : e->loop_depth;
    for (uint32_t i = 0; i < instr->source_count; i++)
        depth = MAX(depth, e->values[instr->sources[i]->index].loop_depth);
    for (uint32_t i = 0; i < instr->result_count; i++)
        e->values[instr->results[i].index].loop_depth = depth;
}

static void emit_plain_instr(spv_emitter *e, const nir_instr *instr)
{
    static bool (*const emitters[])(spv_emitter * e, const nir_instr *instr) = {
        spv_emit_arithmetic,   spv_emit_conversion,   spv_emit_memory_access, spv_emit_input, spv_emit_output,
        spv_emit_patch_access, spv_emit_system_value, spv_emit_texture,       spv_emit_image, spv_emit_invocation_op,
    };
    for (size_t i = 0; i < ARRAY_SIZE(emitters); i++) {
        if (emitters[i](e, instr))
            return;
    }
    arena_fail(arena_printf(e->module.pool, "SPIR-V has nothing for %s", nir_op_infos[instr->op].name));
}

static void emit_block(spv_emitter *e, const nir_block *block, const jump_places *places)
{
    nir_foreach_instr (instr, block) {
        switch (instr->op) {
        case NIR_OP_CONSTANT:
            break;
        case NIR_OP_IF:
            emit_if(e, instr, *places);
            break;
        case NIR_OP_LOOP:
            emit_loop(e, instr, *places);
            break;
        case NIR_OP_YIELD:
            jump_with_values(e, instr, places->branch->results, places->after_branch);
            break;
        case NIR_OP_BREAK:
            jump_with_values(e, instr, places->loop->results, places->after_loop);
            break;
        case NIR_OP_CONTINUE:
            jump_with_values(e, instr, places->loop->parameters, places->next_iteration);
            break;
        case NIR_OP_RETURN:
            emit_return(e);
            break;
        case NIR_OP_DISCARD_IF:
        case NIR_OP_DEMOTE_IF:
            emit_discard(e, instr);
            break;
        default:
            emit_plain_instr(e, instr);
            note_loop_depth(e, instr);
        }
    }
}

void spv_emit_body(spv_emitter *e)
{
    if (e->shader->usage.discards && e->shader->usage.has_loops) {
        spv_id type = spv_scalar_type(e, KIND_UINT, 1);
        e->is_discarded = spv_variable(&e->module, SpvStorageClassFunction, type, spv_literal(e, KIND_UINT, 1, false));
    }
    /* Vulkan demands a size even of a shader that emits no point to the rasteriser. */
    if (e->shader->stage == STAGE_GEOMETRY)
        spv_write_point_size(e);
    emit_block(e, e->shader->entry->body, &(jump_places){0});
}
