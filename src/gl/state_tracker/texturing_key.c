/* Describes each enabled texture unit as the pair of combiners that its environment comes to. */
#include "gl/legacy/fragment.h"
#include "gl/state_tracker/shader_builder.h"
#include "gl/state_tracker/state_tracker.h"
#include "gl/texture/texture.h"

static const st_combiner_key pass_previous = {COMBINE_REPLACE, .arguments = {COMBINE_PREVIOUS}};

/* GL 2.1, tables 3.22 and 3.23, for a half that the texture has. */
static st_combiner_key classic_combiner(GLenum mode, GLenum base, bool is_alpha, uint8_t texture)
{
    const st_combiner_key modulate = {COMBINE_MODULATE, .arguments = {COMBINE_PREVIOUS, texture}};
    const st_combiner_key replace = {COMBINE_REPLACE, .arguments = {texture}};
    if (mode == GL_REPLACE)
        return replace;
    if (mode == GL_DECAL) {
        if (is_alpha || gl_base_is_legacy(base))
            return pass_previous;
        if (base != GL_RGBA)
            return replace;
        return (st_combiner_key){COMBINE_INTERPOLATE, 0, {texture, COMBINE_PREVIOUS, texture | COMBINE_ALPHA_OF}};
    }
    if (mode == GL_MODULATE || (is_alpha && base != GL_INTENSITY))
        return modulate;
    if (mode == GL_ADD)
        return (st_combiner_key){COMBINE_ADD, .arguments = {COMBINE_PREVIOUS, texture}};
    return (st_combiner_key){COMBINE_INTERPOLATE, .arguments = {COMBINE_CONSTANT, COMBINE_PREVIOUS, texture}};
}

static st_combine_function combine_function(GLenum function, bool has_four_arguments, unsigned *argument_count)
{
    static const struct {
        GLenum name;
        st_combine_function function;
        unsigned argument_count;
    } functions[] = {
        {GL_REPLACE, COMBINE_REPLACE, 1},
        {GL_MODULATE, COMBINE_MODULATE, 2},
        {GL_ADD, COMBINE_ADD, 2},
        {GL_ADD_SIGNED, COMBINE_ADD_SIGNED, 2},
        {GL_INTERPOLATE, COMBINE_INTERPOLATE, 3},
        {GL_SUBTRACT, COMBINE_SUBTRACT, 2},
        {GL_DOT3_RGB, COMBINE_DOT3, 2},
        {GL_DOT3_RGBA, COMBINE_DOT3_RGBA, 2},
        {GL_DOT3_RGB_EXT, COMBINE_DOT3, 2},
        {GL_DOT3_RGBA_EXT, COMBINE_DOT3_RGBA, 2},
        {GL_MODULATE_ADD_ATI, COMBINE_MODULATE_ADD, 3},
        {GL_MODULATE_SIGNED_ADD_ATI, COMBINE_MODULATE_SIGNED_ADD, 3},
        {GL_MODULATE_SUBTRACT_ATI, COMBINE_MODULATE_SUBTRACT, 3},
    };
    if (has_four_arguments && (function == GL_ADD || function == GL_ADD_SIGNED)) {
        *argument_count = 4;
        return function == GL_ADD ? COMBINE_ADD_PRODUCTS : COMBINE_ADD_PRODUCTS_SIGNED;
    }
    size_t row = 0;
    while (row + 1 < ARRAY_SIZE(functions) && functions[row].name != function)
        row++;
    *argument_count = functions[row].argument_count;
    return functions[row].function;
}

static uint8_t combine_source(GLenum source, unsigned unit)
{
    switch (source) {
    case GL_ZERO:
        return COMBINE_ZERO;
    case GL_ONE:
        return COMBINE_ZERO | COMBINE_ONE_MINUS;
    case GL_PREVIOUS:
        return COMBINE_PREVIOUS;
    case GL_PRIMARY_COLOR:
        return COMBINE_PRIMARY;
    case GL_CONSTANT:
        return COMBINE_CONSTANT;
    case GL_TEXTURE:
        return COMBINE_TEXTURE0 + unit;
    default:
        return COMBINE_TEXTURE0 + source - GL_TEXTURE0;
    }
}

/* Returns false if it names a unit that is not among `units`. */
static bool translate_combiner(const gl_combiner *combiner, GLenum mode, unsigned unit, unsigned units,
                               st_combiner_key *key)
{
    unsigned argument_count;
    key->function = combine_function(combiner->function, mode == GL_COMBINE4_NV, &argument_count);
    bool is_scaled = combiner->function != GL_DOT3_RGB_EXT && combiner->function != GL_DOT3_RGBA_EXT;
    key->shift = is_scaled ? floor_log2((unsigned)combiner->scale) : 0;
    for (unsigned i = 0; i < argument_count; i++) {
        GLenum operand = combiner->operands[i];
        uint8_t argument = combine_source(combiner->sources[i], unit);
        unsigned source = argument & COMBINE_SOURCE_MASK;
        if (source >= COMBINE_TEXTURE0 && !(units & BIT(source - COMBINE_TEXTURE0)))
            return false;
        if (operand == GL_SRC_ALPHA || operand == GL_ONE_MINUS_SRC_ALPHA)
            argument |= COMBINE_ALPHA_OF;
        if (operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA)
            argument ^= COMBINE_ONE_MINUS;
        key->arguments[i] = argument;
    }
    return true;
}

static void translate_environment(const gl_legacy_texture_unit *state, GLenum base, unsigned unit,
                                  st_fixed_fragment_key *fragment)
{
    st_texture_unit_key *key = &fragment->unit[unit];
    GLenum mode = state->environment_mode;
    if (mode == GL_COMBINE || mode == GL_COMBINE4_NV) {
        /* As ARB_texture_env_crossbar says, a unit that reads a disabled one does nothing. */
        if (!translate_combiner(&state->color_combiner, mode, unit, fragment->units, &key->color) ||
            !translate_combiner(&state->alpha_combiner, mode, unit, fragment->units, &key->alpha))
            key->color = key->alpha = pass_previous;
        return;
    }
    bool has_alpha = base == GL_RGBA || base == GL_ALPHA || base == GL_LUMINANCE_ALPHA || base == GL_INTENSITY;
    key->color = base != GL_ALPHA ? classic_combiner(mode, base, false, COMBINE_TEXTURE0 + unit) : pass_previous;
    key->alpha = has_alpha ? classic_combiner(mode, base, true, COMBINE_TEXTURE0 + unit) : pass_previous;
}

static uint8_t projective_units(const gl_context *ctx, uint8_t units)
{
    if (st_stage_executable(ctx, STAGE_VERTEX))
        return units;
    uint8_t projective = ctx->st->shaders.traits.projective_texcoords | ctx->legacy.transformed_texcoords;
    bits_foreach (unit, units) {
        if (ctx->legacy.texture_units[unit].generated_coordinates & BIT(3))
            projective |= BIT(unit);
    }
    return projective & units;
}

static bool sums_colors(const gl_context *ctx)
{
    const gl_lighting_state *lighting = &ctx->legacy.lighting;
    if (lighting->enabled && !st_stage_executable(ctx, STAGE_VERTEX))
        return lighting->color_control == GL_SEPARATE_SPECULAR_COLOR;
    return ctx->legacy.fog.color_sum;
}

void st_make_texturing_key(gl_context *ctx, st_fixed_fragment_key *key)
{
    static const uint8_t dims[] = {
        [TEXTURE_1D] = SAMPLER_DIM_1D, [TEXTURE_2D] = SAMPLER_DIM_2D,     [TEXTURE_RECTANGLE] = SAMPLER_DIM_RECT,
        [TEXTURE_3D] = SAMPLER_DIM_3D, [TEXTURE_CUBE] = SAMPLER_DIM_CUBE,
    };
    const gl_ati_code *code = gl_ati_running_code(&ctx->arb.ati);
    GLenum bases[GL_LEGACY_TEXTURE_UNITS] = {0};
    bits_foreach (unit, code ? code->sampled_units : low_bits(GL_LEGACY_TEXTURE_UNITS)) {
        uint32_t targets = ctx->legacy.texture_units[unit].enabled_targets;
        const gl_texture *texture = targets ? gl_texture_sampled(ctx, unit, floor_log2(targets)) : NULL;
        if (!texture)
            continue;
        key->units |= BIT(unit);
        key->unit[unit].dim = dims[floor_log2(targets)];
        key->unit[unit].is_shadow = !code && gl_texture_compares(ctx, unit, texture);
        bases[unit] = gl_texture_sampled_base(texture);
    }
    key->color_sum = sums_colors(ctx);
    if (code) {
        memcpy(key->shader_hash, &ctx->arb.ati.hash, sizeof(key->shader_hash));
        return;
    }
    bits_foreach (unit, key->units)
        translate_environment(&ctx->legacy.texture_units[unit], bases[unit], unit, key);
    key->projective_units = projective_units(ctx, key->units);
    key->clamps_colors = key->units && gl_clamps_fragment_color(ctx);
}

uint64_t st_texturing_inputs(const gl_context *ctx, const st_fixed_fragment_key *key)
{
    const gl_ati_code *code = gl_ati_running_code(&ctx->arb.ati);
    uint64_t texcoords = code ? code->str_coordinates | code->stq_coordinates : key->units;
    uint64_t reads_secondary = key->color_sum || (code && code->color_passes);
    return BIT64(VARYING_COLOR0) | reads_secondary << VARYING_COLOR1 | texcoords << VARYING_TEXCOORD0;
}
