/* Writes a fragment's colours, each with the type that its target takes, and its depth, stencil and coverage. */
#include "drivers/vulkan/spirv/emitter.h"

static spv_id write_color(spv_emitter *e, unsigned slot, unsigned target)
{
    const vk_fragment_key *key = &e->key->fragment;
    spv_kind kind = spv_kind_of_format(key->targets[target]);
    spv_id color[SLOT_COMPONENTS];
    for (unsigned i = 0; i < SLOT_COMPONENTS; i++)
        color[i] = spv_get_output(e, slot, i, kind);
    spv_id variable = spv_located_variable(e, SpvStorageClassOutput, spv_vector_type(e, kind, SLOT_COMPONENTS), target);
    spv_do(&e->module, SpvOpStore, WORDS(variable, spv_join(e, kind, color, SLOT_COMPONENTS)));
    return variable;
}

static void write_colors(spv_emitter *e)
{
    const vk_fragment_key *key = &e->key->fragment;
    const uint8_t *written = e->shader->usage.outputs;
    for (unsigned target = 0; target < (key->dual_source ? 1 : PIPE_MAX_COLOR_TARGETS); target++) {
        unsigned slot = written[FRAGMENT_RESULT_COLOR] ? FRAGMENT_RESULT_COLOR : FRAGMENT_RESULT_DATA0 + target;
        bool is_needed = target == 0 && (key->alpha_to_coverage || key->dual_source);
        if (is_needed || (written[slot] && key->targets[target] != FORMAT_NONE))
            write_color(e, slot, target);
    }
    if (key->dual_source)
        spv_decorate(&e->module, write_color(e, FRAGMENT_RESULT_SECOND_COLOR, 0), SpvDecorationIndex, WORDS(1));
}

static void write_depth(spv_emitter *e)
{
    spv_module *m = &e->module;
    spv_id type = spv_vector_type(e, KIND_FLOAT, 1);
    spv_id depth = spv_get_output(e, FRAGMENT_RESULT_DEPTH, 0, KIND_FLOAT);
    depth = spv_compute_glsl(m, GLSLstd450NClamp, type, WORDS(depth, spv_float(e, 0), spv_float(e, 1)));
    spv_mode(m, SpvExecutionModeDepthReplacing, NO_WORDS);
    spv_do(m, SpvOpStore, WORDS(spv_builtin(e, SpvStorageClassOutput, SpvBuiltInFragDepth, type), depth));
}

static void write_stencil(spv_emitter *e)
{
    spv_module *m = &e->module;
    spv_extension(m, "SPV_EXT_shader_stencil_export", SpvCapabilityStencilExportEXT);
    spv_mode(m, SpvExecutionModeStencilRefReplacingEXT, NO_WORDS);
    spv_id variable =
        spv_builtin(e, SpvStorageClassOutput, SpvBuiltInFragStencilRefEXT, spv_vector_type(e, KIND_INT, 1));
    spv_do(m, SpvOpStore, WORDS(variable, spv_get_output(e, FRAGMENT_RESULT_STENCIL, 0, KIND_INT)));
}

static void write_sample_mask(spv_emitter *e)
{
    spv_id word = spv_vector_type(e, KIND_UINT, 1);
    spv_id variable = spv_builtin(e, SpvStorageClassOutput, SpvBuiltInSampleMask, spv_array_type(e, word, 1));
    spv_id pointer = spv_part(e, SpvStorageClassOutput, word, WORDS(variable, spv_uint(e, 0)));
    spv_do(&e->module, SpvOpStore, WORDS(pointer, spv_get_output(e, FRAGMENT_RESULT_SAMPLE_MASK, 0, KIND_UINT)));
}

void spv_write_fragment_outputs(spv_emitter *e)
{
    write_colors(e);
    if (e->outputs[FRAGMENT_RESULT_DEPTH][0] && !e->shader->layout.early_fragment_tests)
        write_depth(e);
    if (e->outputs[FRAGMENT_RESULT_STENCIL][0] && e->features->stencil_export)
        write_stencil(e);
    if (e->outputs[FRAGMENT_RESULT_SAMPLE_MASK][0] && e->key->fragment.multisample)
        write_sample_mask(e);
}
