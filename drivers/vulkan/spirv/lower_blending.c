/* Does in the shader those steps after it that the device cannot: from alpha to coverage up to the logic operation. */
#include "drivers/vulkan/spirv/lower.h"
#include "pipe/blend.h"

/* What the shader stored, or NULL. */
typedef nir_value *output_values[FRAGMENT_RESULT_SLOT_COUNT][COMPONENTS];

static void take_outputs(nir_shader *shader, output_values outputs)
{
    nir_foreach_instr (instr, shader->entry->body) {
        if (instr->op == NIR_OP_STORE_OUTPUT && instr->io.slot >= FRAGMENT_RESULT_SAMPLE_MASK) {
            outputs[instr->io.slot][instr->io.component] = nir_resolve(instr->sources[0]);
            nir_instr_remove(instr);
        }
    }
}

static void store_color(nir_builder *b, unsigned slot, nir_value *const color[COMPONENTS])
{
    for (unsigned i = 0; i < COMPONENTS; i++)
        nir_store_output(b, color[i], (nir_io){.slot = slot, .component = i});
}

/* Components that were not stored are those of (0, 0, 0, 1). */
static void complete_color(nir_builder *b, const vk_blend_key *key, pixel_format format,
                           nir_value *const stored[COMPONENTS], nir_value *color[COMPONENTS])
{
    bool is_integer = format_describe(format)->is_integer;
    for (unsigned i = 0; i < ALPHA; i++)
        color[i] = stored[i] ? stored[i] : nir_imm_int(b, 0);
    if (is_integer)
        color[ALPHA] = stored[ALPHA] ? stored[ALPHA] : nir_imm_int(b, 1);
    else
        color[ALPHA] = stored[ALPHA] && !key->alpha_to_one ? stored[ALPHA] : nir_imm_float(b, 1);
}

static void store_coverage(nir_builder *b, const vk_fragment_key *key, nir_value *mask, nir_value *alpha)
{
    if (key->blend.alpha_to_coverage && alpha) {
        nir_value *share = nir_fmul(b, nir_fsat(b, alpha), nir_imm_float(b, key->samples));
        nir_value *one = nir_imm_int(b, 1);
        nir_value *covered = nir_isub(b, nir_ishl(b, one, nir_f2u(b, nir_fround_even(b, share), 32)), one);
        mask = mask ? nir_iand(b, mask, covered) : covered;
    }
    if (mask)
        nir_store_output(b, mask, (nir_io){.slot = FRAGMENT_RESULT_SAMPLE_MASK});
}

static nir_value *load_target(nir_builder *b, unsigned target, unsigned component)
{
    return nir_load_system_value(b, SYSTEM_TARGET_COLOR, target * COMPONENTS + component);
}

static void blend_color(nir_builder *b, const vk_fragment_key *key, unsigned target,
                        nir_value *const second[COMPONENTS], nir_value *color[COMPONENTS])
{
    nir_value *operands[PIPE_OPERAND_COUNT][COMPONENTS];
    for (unsigned i = 0; i < COMPONENTS; i++) {
        operands[PIPE_OPERAND_SOURCE][i] = color[i];
        operands[PIPE_OPERAND_TARGET][i] = load_target(b, target, i);
        operands[PIPE_OPERAND_CONSTANT][i] = VK_LOAD_RASTER_CONSTANT(b, blend_color, i);
        operands[PIPE_OPERAND_SECOND][i] = second[i];
    }
    pipe_build_blend(b, &key->blend.targets[target], key->targets[target], operands, color);
}

/* On the bits that a channel stores for each of the two values. */
static nir_value *combine_channel(nir_builder *b, unsigned logic_op, format_channel channel, nir_value *values[2])
{
    bool is_signed = channel.type == CHANNEL_SNORM || channel.type == CHANNEL_SINT;
    bool is_normalized = channel.type == CHANNEL_SNORM || channel.type == CHANNEL_UNORM;
    nir_value *scale = nir_imm_float(b, (float)low_bits(channel.bits - is_signed));
    for (unsigned i = 0; is_normalized && i < 2; i++) {
        nir_value *raised = nir_fmax(b, values[i], nir_imm_float(b, is_signed ? -1 : 0));
        nir_value *scaled = nir_fmul(b, nir_fmin(b, raised, nir_imm_float(b, 1)), scale);
        values[i] = nir_f2i(b, nir_fround_even(b, scaled), 32);
    }

    nir_value *spare_bits = nir_imm_int(b, 32 - channel.bits);
    nir_value *bits = nir_ishl(b, pipe_build_logic_op(b, logic_op, values[0], values[1]), spare_bits);
    bits = is_signed ? nir_ishr(b, bits, spare_bits) : nir_ushr(b, bits, spare_bits);
    return is_normalized ? nir_fdiv(b, nir_i2f(b, bits, 32), scale) : bits;
}

static void combine_color(nir_builder *b, const vk_fragment_key *key, unsigned target, nir_value *color[COMPONENTS])
{
    const format_info *info = format_describe(key->targets[target]);
    for (unsigned i = 0; i < COMPONENTS; i++) {
        if (info->swizzle[i] <= SWIZZLE_W) {
            color[i] = combine_channel(b, key->blend.logic_op, info->channels[info->swizzle[i]],
                                       (nir_value *[]){color[i], load_target(b, target, i)});
        }
    }
}

void vk_lower_blending(nir_shader *shader, vk_lowering *lowering)
{
    const vk_fragment_key *key = &lowering->key->fragment;
    if (memcmp(&key->blend, &(vk_blend_key){0}, sizeof(key->blend)) == 0)
        return;
    output_values outputs = {0};
    take_outputs(shader, outputs);
    nir_builder builder = nir_builder_at_end(shader, shader->entry);
    nir_builder *b = &builder;

    const uint8_t *written = shader->usage.outputs;
    bool is_broadcast = written[FRAGMENT_RESULT_COLOR];
    store_coverage(b, key, outputs[FRAGMENT_RESULT_SAMPLE_MASK][0],
                   outputs[is_broadcast ? FRAGMENT_RESULT_COLOR : FRAGMENT_RESULT_DATA0][ALPHA]);
    nir_value *second[COMPONENTS];
    complete_color(b, &key->blend, key->targets[0], outputs[FRAGMENT_RESULT_SECOND_COLOR], second);
    store_color(b, FRAGMENT_RESULT_SECOND_COLOR, second);

    for (unsigned target = 0; target < PIPE_MAX_COLOR_TARGETS; target++) {
        unsigned slot = is_broadcast ? FRAGMENT_RESULT_COLOR : FRAGMENT_RESULT_DATA0 + target;
        if (!written[slot] || key->targets[target] == FORMAT_NONE)
            continue;
        nir_value *color[COMPONENTS];
        complete_color(b, &key->blend, key->targets[target], outputs[slot], color);
        if (key->blend.targets[target].enabled)
            blend_color(b, key, target, second, color);
        if (key->blend.logic_op_enabled && pipe_takes_logic_op(key->targets[target]))
            combine_color(b, key, target, color);
        store_color(b, FRAGMENT_RESULT_DATA0 + target, color);
    }
}
