/*
 * Texture application and the colour sum as NIR (GL 2.1, 3.8.13 and 3.9). Sampler i is texture unit i.
 * Fog and the alpha test serve programs too, so they are added as for a variant.
 */
#include "gl/state_tracker/shader_builder.h"

typedef struct texturing {
    st_builder *builder;
    const st_fixed_fragment_key *key;
    st_vector primary;
    st_vector previous;
    st_vector texels[GL_LEGACY_TEXTURE_UNITS];
} texturing;

st_vector st_sample_unit(nir_builder *b, const st_fixed_fragment_key *key, unsigned unit, st_vector coordinates)
{
    sampler_shape shape = {.dim = key->unit[unit].dim, .result = TYPE_FLOAT, .is_shadow = key->unit[unit].is_shadow};
    bool is_cube = shape.dim == SAMPLER_DIM_CUBE;
    if (key->projective_units & BIT(unit) && !is_cube)
        coordinates = st_scale(b, coordinates, nir_fdiv(b, nir_imm_float(b, 1), coordinates.c[3]));

    nir_tex_args args = {0};
    for (unsigned i = 0; i < sampler_axis_count(shape); i++)
        args.coord[i] = coordinates.c[i];
    if (shape.is_shadow)
        args.comparator = coordinates.c[is_cube ? 3 : 2];
    st_vector texel;
    nir_tex(b, (nir_tex_info){.op = NIR_TEX_SAMPLE, .shape = shape, .unit = unit}, &args, texel.c);
    return texel;
}

static st_vector combiner_source(const texturing *stage, unsigned unit, st_combine_argument source)
{
    switch (source) {
    case COMBINE_ZERO:
        return st_splat(nir_imm_float(stage->builder->b, 0));
    case COMBINE_PREVIOUS:
        return stage->previous;
    case COMBINE_PRIMARY:
        return stage->primary;
    case COMBINE_CONSTANT:
        return st_load_state(stage->builder, "gl_TextureEnvColor[]", unit);
    default:
        return stage->texels[source - COMBINE_TEXTURE0];
    }
}

static st_vector combiner_argument(const texturing *stage, unsigned unit, unsigned argument)
{
    nir_builder *b = stage->builder->b;
    st_vector value = combiner_source(stage, unit, argument & COMBINE_SOURCE_MASK);
    if (argument & COMBINE_ALPHA_OF)
        value = st_splat(value.c[3]);
    if (argument & COMBINE_ONE_MINUS)
        value = st_subtract(b, st_splat(nir_imm_float(b, 1)), value);
    return value;
}

static st_vector less_half(nir_builder *b, st_vector value)
{
    return st_subtract(b, value, st_splat(nir_imm_float(b, 0.5f)));
}

static st_vector apply_function(nir_builder *b, st_combine_function function, const st_vector *x)
{
    switch (function) {
    case COMBINE_MODULATE:
        return st_multiply(b, x[0], x[1]);
    case COMBINE_ADD:
        return st_add(b, x[0], x[1]);
    case COMBINE_ADD_SIGNED:
        return less_half(b, apply_function(b, COMBINE_ADD, x));
    case COMBINE_INTERPOLATE:
        return st_mix(b, x[1], x[0], x[2]);
    case COMBINE_SUBTRACT:
        return st_subtract(b, x[0], x[1]);
    case COMBINE_DOT3:
    case COMBINE_DOT3_RGBA:
        return st_splat(nir_fmul(b, st_dot(b, st_xyz(less_half(b, x[0])), less_half(b, x[1])), nir_imm_float(b, 4)));
    case COMBINE_MODULATE_ADD:
        return st_add(b, st_multiply(b, x[0], x[2]), x[1]);
    case COMBINE_MODULATE_SIGNED_ADD:
        return less_half(b, apply_function(b, COMBINE_MODULATE_ADD, x));
    case COMBINE_MODULATE_SUBTRACT:
        return st_subtract(b, st_multiply(b, x[0], x[2]), x[1]);
    case COMBINE_ADD_PRODUCTS:
        return st_add(b, st_multiply(b, x[0], x[1]), st_multiply(b, x[2], x[3]));
    case COMBINE_ADD_PRODUCTS_SIGNED:
        return less_half(b, apply_function(b, COMBINE_ADD_PRODUCTS, x));
    default:
        return x[0];
    }
}

static st_vector combine(const texturing *stage, unsigned unit, const st_combiner_key *combiner)
{
    nir_builder *b = stage->builder->b;
    st_vector arguments[GL_LEGACY_COMBINER_ARGUMENTS];
    for (unsigned i = 0; i < GL_LEGACY_COMBINER_ARGUMENTS; i++)
        arguments[i] = combiner_argument(stage, unit, combiner->arguments[i]);
    st_vector result = apply_function(b, combiner->function, arguments);
    if (combiner->shift)
        result = st_scale(b, result, nir_imm_float(b, (float)BIT(combiner->shift)));

    const unsigned stay_in_range = BIT(COMBINE_REPLACE) | BIT(COMBINE_MODULATE) | BIT(COMBINE_INTERPOLATE);
    if (stage->key->clamps_colors && (combiner->shift || !(stay_in_range & BIT(combiner->function))))
        result = st_saturate(b, result);
    return result;
}

static st_vector apply_environments(st_builder *builder, const st_fixed_fragment_key *key)
{
    nir_builder *b = builder->b;
    texturing stage = {.builder = builder, .key = key, .primary = st_load_inputs(b, VARYING_COLOR0)};
    bits_foreach (unit, key->units)
        stage.texels[unit] = st_sample_unit(b, key, unit, st_load_inputs(b, VARYING_TEXCOORD0 + unit));

    stage.previous = stage.primary;
    bits_foreach (unit, key->units) {
        st_vector color = combine(&stage, unit, &key->unit[unit].color);
        if (key->unit[unit].color.function != COMBINE_DOT3_RGBA)
            color.c[3] = combine(&stage, unit, &key->unit[unit].alpha).c[3];
        stage.previous = color;
    }
    return stage.previous;
}

void st_build_fixed_fragment(st_builder *builder, const st_fixed_fragment_key *key)
{
    nir_builder *b = builder->b;
    st_vector color =
        builder->ati_code ? st_build_ati_shader(builder, key, builder->ati_code) : apply_environments(builder, key);
    if (key->color_sum) {
        nir_value *alpha = color.c[3];
        color = st_add(b, color, st_load_inputs(b, VARYING_COLOR1));
        color.c[3] = alpha;
    }
    st_store_outputs(b, FRAGMENT_RESULT_COLOR, color);
}
