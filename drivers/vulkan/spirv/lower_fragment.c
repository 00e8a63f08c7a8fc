/* Gives a fragment shader's inputs GL's meaning, and reads the framebuffer from copies of its targets. */
#include "compiler/nir/nir_selected_inputs.h"
#include "drivers/vulkan/spirv/lower.h"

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
    if (!key->multisample)
        io.interpolation_point = INTERPOLATE_AT_CENTER;
    if (key->sample_shading || key->samples_center)
        io.interpolation_point = INTERPOLATE_AT_SAMPLE;
    if (io.interpolation == INTERPOLATE_FLAT)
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

/* Vulkan's offsets are from the pixel's true centre. */
static nir_value *offset_from_center(nir_builder *b, const vk_fragment_key *key, nir_value *offset, unsigned axis)
{
    if (!key->samples_center)
        return offset;
    nir_value *shift = nir_fsub(b, nir_load_system_value(b, SYSTEM_SAMPLE_POSITION, axis), nir_imm_float(b, 0.5f));
    return nir_fadd(b, offset, shift);
}

typedef struct interpolation_request {
    const vk_fragment_key *key;
    const nir_instr *model;
} interpolation_request;

static nir_value *interpolate_again(nir_builder *b, nir_instr *load, const void *data)
{
    const interpolation_request *request = data;
    const vk_fragment_key *key = request->key;
    const nir_instr *model = request->model;
    nir_value *value = load->results;
    if (load->io.interpolation == INTERPOLATE_FLAT || is_sprite_coord(key, load->io))
        return value;
    if (model->op == NIR_OP_INTERPOLATE_AT_OFFSET) {
        nir_value *x = offset_from_center(b, key, model->sources[1], 0);
        nir_value *y = offset_from_center(b, key, model->sources[2], 1);
        return nir_interpolate_at_offset(b, value, x, y);
    }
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
    const interpolation_request request = {data, instr};
    nir_value *value = nir_map_selected_inputs(b, instr->sources[0], interpolate_again, &request);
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

static nir_builder builder_before_all(nir_shader *shader)
{
    nir_builder start = nir_builder_at_start(shader, shader->entry);
    /* The cursor needs an instruction that stays. */
    start.cursor = &nir_imm_int(&start, 0)->instr->link;
    return start;
}

/* On lavapipe 22, a variable that was interpolated explicitly keeps that value for the plain loads that follow. */
static void load_inputs_first(nir_shader *shader)
{
    nir_builder start = builder_before_all(shader);
    nir_visit_instrs(shader, move_input_load, &start);
}

static void fetch_target(nir_builder *b, const vk_fragment_key *key, unsigned target, nir_value *color[COMPONENTS])
{
    bool is_row = key->row_targets & BIT(target);
    nir_tex_info info = {
        .op = NIR_TEX_FETCH,
        .shape = {.dim = is_row ? SAMPLER_DIM_1D : SAMPLER_DIM_2D,
                  .result = vk_texel_type(key->targets[target]),
                  .is_array = true},
        .unit = FIRST_TARGET_UNIT + target,
    };
    nir_value *zero = nir_imm_int(b, 0);
    nir_io layer = settle_interpolation(key, (nir_io){.slot = VARYING_LAYER});
    nir_tex_args args = {.layer = key->reads_own_layer ? nir_load_input(b, layer) : zero};
    for (unsigned axis = 0; axis < (is_row ? 1 : 2); axis++)
        args.coord[axis] = nir_f2i(b, nir_load_system_value(b, SYSTEM_FRAG_COORD, axis), 32);
    if (key->samples > 1) {
        info.shape.dim = SAMPLER_DIM_MULTISAMPLE;
        args.sample = key->reads_own_sample ? nir_load_system_value(b, SYSTEM_SAMPLE_ID, 0) : zero;
    } else {
        args.lod = zero;
    }
    nir_tex(b, info, &args, color);
}

typedef struct system_value_lowering {
    const vk_fragment_key *key;
    /* Each target is fetched once, at the start of the shader. */
    nir_builder start;
    nir_value *target_colors[PIPE_MAX_COLOR_TARGETS][COMPONENTS];
} system_value_lowering;

static nir_value *read_target(system_value_lowering *lowering, unsigned target, unsigned component)
{
    if (lowering->key->targets[target] == FORMAT_NONE)
        return nir_imm_int(&lowering->start, 0);
    if (!lowering->target_colors[target][0])
        fetch_target(&lowering->start, lowering->key, target, lowering->target_colors[target]);
    return lowering->target_colors[target][component];
}

/* Without multisampling a fragment has one sample, however many its pixel has (GL 4.6, 15.2.2). */
static nir_value *lower_system_value(nir_builder *b, system_value_lowering *lowering, nir_io io)
{
    const vk_fragment_key *key = lowering->key;
    if (io.slot == SYSTEM_TARGET_COLOR)
        return read_target(lowering, io.component / COMPONENTS, io.component % COMPONENTS);
    if (io.slot == SYSTEM_FRAG_COORD && io.component < 2 && key->samples_center)
        return nir_fadd(b, nir_ffloor(b, nir_load_system_value(b, io.slot, io.component)), nir_imm_float(b, 0.5f));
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

void vk_lower_fragment(nir_shader *shader, vk_lowering *lowering)
{
    vk_fragment_key key = lowering->key->fragment;
    nir_visit_instrs(shader, lower_input, &key);
    nir_visit_instrs(shader, lower_system_value_load,
                     &(system_value_lowering){.key = &key, .start = builder_before_all(shader)});
    if (nir_visit_instrs(shader, lower_interpolation, &key))
        load_inputs_first(shader);
}
