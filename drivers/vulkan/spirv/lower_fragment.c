/* Gives a fragment shader's inputs GL's meaning, and reads and blends with the framebuffer where the shader must. */
#include "drivers/vulkan/spirv/lower.h"
#include "pipe/advanced_blend.h"

#define COMPONENTS 4
/* The linker turns a variable index into a chain of selects, which is no longer than there are inputs. */
#define MAX_SELECT_DEPTH (VARYING_SLOT_COUNT * COMPONENTS)

static bool is_integer_slot(unsigned slot)
{
    return slot == VARYING_PRIMITIVE_ID || slot == VARYING_LAYER || slot == VARYING_VIEWPORT;
}

static bool is_sprite_coord(const vk_fragment_key *key, nir_io io)
{
    return io.slot == VARYING_POINT_COORD && key->point_coord != VK_POINT_COORD_NONE;
}

/* Inputs that are interpolated alike get equal qualifiers, so that they can share a location. */
static nir_io settle_interpolation(const vk_fragment_key *key, nir_io io)
{
    if (io.interpolation == INTERPOLATE_DEFAULT)
        io.interpolation = INTERPOLATE_SMOOTH;
    if (is_integer_slot(io.slot))
        io.interpolation = INTERPOLATE_FLAT;
    if (key->sample_shading)
        io.interpolation_point = INTERPOLATE_AT_SAMPLE;
    if (io.interpolation == INTERPOLATE_FLAT || !key->multisample)
        io.interpolation_point = INTERPOLATE_AT_CENTER;
    return io;
}

static bool lower_input(nir_builder *b, nir_instr *instr, void *data)
{
    const vk_fragment_key *key = data;
    if (instr->op != NIR_OP_LOAD_INPUT)
        return false;
    instr->io = settle_interpolation(key, instr->io);
    nir_io io = instr->io;
    nir_value *value = NULL;
    if (io.slot == VARYING_POSITION)
        value = nir_load_system_value(b, SYSTEM_FRAG_COORD, io.component);
    else if (is_sprite_coord(key, io) && io.component >= 2)
        value = nir_imm_float(b, io.component == 3);
    else if (is_sprite_coord(key, io) && io.component == 1 && key->point_coord == VK_POINT_COORD_FROM_TOP)
        value = nir_fsub(b, nir_imm_float(b, 1), nir_load_input(b, io));
    if (value)
        nir_replace_instr(instr, &value);
    return true;
}

static nir_value *interpolate_again(nir_builder *b, const vk_fragment_key *key, const nir_instr *model,
                                    nir_value *value, unsigned depth)
{
    const nir_instr *source = value->instr;
    if (source->op == NIR_OP_SELECT && depth < MAX_SELECT_DEPTH) {
        nir_value *if_true = interpolate_again(b, key, model, source->sources[1], depth + 1);
        nir_value *if_false = interpolate_again(b, key, model, source->sources[2], depth + 1);
        return nir_select(b, source->sources[0], if_true, if_false);
    }
    if (source->op != NIR_OP_LOAD_INPUT || source->io.interpolation == INTERPOLATE_FLAT ||
        is_sprite_coord(key, source->io))
        return value;
    if (model->op == NIR_OP_INTERPOLATE_AT_OFFSET)
        return nir_interpolate_at_offset(b, value, model->sources[1], model->sources[2]);
    if (!key->multisample)
        return value;
    return model->op == NIR_OP_INTERPOLATE_AT_SAMPLE ? nir_interpolate_at_sample(b, value, model->sources[1])
                                                     : nir_interpolate_at_centroid(b, value);
}

/* SPIR-V interpolates only a variable. */
static bool lower_interpolation(nir_builder *b, nir_instr *instr, void *data)
{
    if (instr->op != NIR_OP_INTERPOLATE_AT_CENTROID && instr->op != NIR_OP_INTERPOLATE_AT_SAMPLE &&
        instr->op != NIR_OP_INTERPOLATE_AT_OFFSET)
        return false;
    nir_value *value = interpolate_again(b, data, instr, instr->sources[0], 0);
    nir_replace_instr(instr, &value);
    return true;
}

static bool move_input_load(UNUSED nir_builder *b, nir_instr *instr, void *destination)
{
    if (instr->op != NIR_OP_LOAD_INPUT)
        return false;
    nir_value *value = nir_load_input(destination, instr->io);
    nir_replace_instr(instr, &value);
    return true;
}

/* On lavapipe 22, a variable that was interpolated explicitly keeps that value for the plain loads that follow. */
static void load_inputs_first(nir_shader *shader)
{
    nir_builder start = nir_builder_at_start(shader, shader->entry);
    /* The cursor needs an instruction that stays. */
    start.cursor = &nir_imm_int(&start, 0)->instr->link;
    nir_visit_instrs(shader, move_input_load, &start);
}

static void fetch_target(nir_builder *b, const vk_fragment_key *key, unsigned target, nir_value *color[COMPONENTS])
{
    nir_tex_info info = {
        .op = NIR_TEX_FETCH,
        .shape = {.dim = SAMPLER_DIM_2D, .result = vk_texel_type(key->targets[target]), .is_array = true},
        .unit = FIRST_TARGET_UNIT + target,
    };
    nir_tex_args args = {.layer = nir_load_input(b, settle_interpolation(key, (nir_io){.slot = VARYING_LAYER}))};
    for (unsigned axis = 0; axis < 2; axis++)
        args.coord[axis] = nir_f2i(b, nir_load_system_value(b, SYSTEM_FRAG_COORD, axis), 32);
    if (key->samples > 1) {
        info.shape.dim = SAMPLER_DIM_MULTISAMPLE;
        args.sample = key->multisample ? nir_load_system_value(b, SYSTEM_SAMPLE_ID, 0) : nir_imm_int(b, 0);
    } else {
        args.lod = nir_imm_int(b, 0);
    }
    nir_tex(b, info, &args, color);
}

/* Without multisampling a fragment has one sample, however many its pixel has (GL 4.6, 15.2.2). */
static nir_value *lower_system_value(nir_builder *b, const vk_fragment_key *key, nir_io io)
{
    if (io.slot == SYSTEM_TARGET_COLOR) {
        unsigned target = io.component / COMPONENTS;
        if (key->targets[target] == FORMAT_NONE)
            return nir_imm_int(b, 0);
        nir_value *color[COMPONENTS];
        fetch_target(b, key, target, color);
        return color[io.component % COMPONENTS];
    }
    if (key->multisample)
        return NULL;
    switch (io.slot) {
    case SYSTEM_SAMPLE_ID:
        return nir_imm_int(b, 0);
    case SYSTEM_SAMPLE_POSITION:
        return nir_imm_float(b, 0.5f);
    case SYSTEM_SAMPLE_MASK:
        return nir_b2i(b, nir_inot(b, nir_load_system_value(b, SYSTEM_HELPER_INVOCATION, 0)), 32);
    default:
        return NULL;
    }
}

static bool lower_system_value_load(nir_builder *b, nir_instr *instr, void *data)
{
    nir_value *value = instr->op == NIR_OP_LOAD_SYSTEM_VALUE ? lower_system_value(b, data, instr->io) : NULL;
    if (value)
        nir_replace_instr(instr, &value);
    return value;
}

static void blend_with_target(nir_shader *shader, const vk_fragment_key *key)
{
    unsigned slot = shader->usage.outputs[FRAGMENT_RESULT_COLOR] ? FRAGMENT_RESULT_COLOR : FRAGMENT_RESULT_DATA0;
    nir_builder b = nir_builder_at_end(shader, shader->entry);
    nir_value *source[COMPONENTS];
    for (unsigned i = 0; i < COMPONENTS; i++)
        source[i] = nir_imm_float(&b, i == 3);
    nir_foreach_instr (instr, shader->entry->body) {
        if (instr->op == NIR_OP_STORE_OUTPUT && instr->io.slot == slot) {
            source[instr->io.component] = nir_resolve(instr->sources[0]);
            nir_instr_remove(instr);
        }
    }
    if (format_describe(key->targets[0])->channels[0].type == CHANNEL_UNORM) {
        for (unsigned i = 0; i < COMPONENTS; i++)
            source[i] = nir_fsat(&b, source[i]);
    }

    nir_value *target[COMPONENTS];
    nir_value *blended[COMPONENTS];
    fetch_target(&b, key, 0, target);
    pipe_build_advanced_blend(&b, key->advanced_blend, source, target, blended);
    for (unsigned i = 0; i < COMPONENTS; i++)
        nir_store_output(&b, blended[i], (nir_io){.slot = slot, .component = i});
}

void vk_lower_fragment(nir_shader *shader, vk_lowering *lowering)
{
    vk_fragment_key key = lowering->key->fragment;
    nir_visit_instrs(shader, lower_input, &key);
    if (nir_visit_instrs(shader, lower_interpolation, &key))
        load_inputs_first(shader);
    nir_visit_instrs(shader, lower_system_value_load, &key);
    if (key.advanced_blend && key.targets[0] != FORMAT_NONE)
        blend_with_target(shader, &key);
}
