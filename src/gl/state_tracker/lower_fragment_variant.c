/* What GL does to a fragment shader's inputs and colours, and drivers know nothing of. */
#include "gl/state_tracker/pixel_draw.h"
#include "gl/state_tracker/shader_builder.h"

#define LOG2_E 1.442695041f
#define SQRT_LOG2_E 1.201122409f

typedef struct fragment_lowering {
    st_builder *builder;
    const st_variant_key *key;
    /* The stores to these are taken out, and made again at the end. */
    st_vector colors[FRAGMENT_RESULT_SLOT_COUNT];
    /* Of glDrawPixels' image. */
    st_vector pixel;
} fragment_lowering;

static st_vector sample_pixel(nir_builder *b, const st_variant_key *key)
{
    nir_tex_args args = {0};
    for (unsigned i = 0; i < 2; i++)
        args.coord[i] = nir_load_input(b, (nir_io){.slot = VARYING_PIXEL_COORD, .component = i});
    sampler_shape shape = {.dim = SAMPLER_DIM_2D, .result = TYPE_FLOAT};
    st_vector pixel;
    nir_tex(b, (nir_tex_info){.op = NIR_TEX_SAMPLE, .shape = shape, .unit = key->pixel_sampler}, &args, pixel.c);
    return pixel;
}

static nir_value *load_color(nir_builder *b, const st_variant_key *key, nir_io io)
{
    unsigned color = io.slot - VARYING_COLOR0;
    if (key->flat_colors && io.interpolation == INTERPOLATE_DEFAULT)
        io.interpolation = INTERPOLATE_FLAT;
    nir_value *front = nir_load_input(b, io);
    if (!(key->two_sided_colors & BIT(color)))
        return front;
    io.slot = VARYING_BACK_COLOR0 + color;
    return nir_select(b, nir_load_system_value(b, SYSTEM_FRONT_FACING, 0), front, nir_load_input(b, io));
}

static nir_value *load_point_coord(nir_builder *b, unsigned component)
{
    if (component >= 2)
        return nir_imm_float(b, component == 3 ? 1 : 0);
    return nir_load_input(b, (nir_io){.slot = VARYING_POINT_COORD, .component = component});
}

static nir_value *lower_input(nir_builder *b, const st_variant_key *key, nir_io io)
{
    if (io.slot == VARYING_COLOR0 || io.slot == VARYING_COLOR1)
        return load_color(b, key, io);
    unsigned unit = io.slot - VARYING_TEXCOORD0;
    if (unit < GL_LEGACY_TEXTURE_UNITS && key->replaced_texcoords & BIT(unit))
        return load_point_coord(b, io.component);
    return NULL;
}

/* GLSL 1.50, 4.3.8.1 */
static nir_value *lower_frag_coord(st_builder *builder, unsigned component)
{
    nir_builder *b = builder->b;
    const nir_stage_layout *layout = &b->shader->layout;
    nir_value *value = nir_load_system_value(b, SYSTEM_FRAG_COORD, component);
    if (layout->origin_upper_left && component == 1)
        value = nir_fsub(b, st_load_state(builder, "eka_FramebufferHeight", 0).c[0], value);
    if (layout->pixel_center_integer)
        value = nir_fsub(b, value, nir_imm_float(b, 0.5f));
    return value;
}

static bool lower_instr(nir_builder *b, nir_instr *instr, void *data)
{
    fragment_lowering *lowering = data;
    lowering->builder->b = b;
    nir_value *replacement = NULL;
    if (instr->op == NIR_OP_STORE_OUTPUT && instr->io.slot >= FRAGMENT_RESULT_COLOR && instr->sources[0]->bits == 32) {
        lowering->colors[instr->io.slot].c[instr->io.component] = instr->sources[0];
        nir_instr_remove(instr);
        return true;
    }
    if (instr->op == NIR_OP_LOAD_INPUT) {
        bool is_pixel = instr->io.slot == VARYING_COLOR0 && lowering->key->pixel_source == PIXEL_SOURCE_COLOR;
        replacement = is_pixel ? lowering->pixel.c[instr->io.component] : lower_input(b, lowering->key, instr->io);
    }
    if (instr->op == NIR_OP_LOAD_SYSTEM_VALUE && instr->io.slot == SYSTEM_FRAG_COORD && instr->io.component < 2)
        replacement = lower_frag_coord(lowering->builder, instr->io.component);
    if (replacement)
        nir_replace_instr(instr, &replacement);
    return replacement != NULL;
}

/* GL 2.1, 3.10 */
static nir_value *fog_factor(st_builder *builder, const st_variant_key *key)
{
    nir_builder *b = builder->b;
    nir_value *distance = nir_load_input(b, (nir_io){.slot = VARYING_FOG});
    if (key->fog_coordinate_is_signed)
        distance = nir_fabs(b, distance);
    if (key->fog_mode == FOG_LINEAR) {
        nir_value *remaining = nir_fsub(b, st_load_state(builder, "gl_Fog.end", 0).c[0], distance);
        return nir_fmul(b, remaining, st_load_state(builder, "gl_Fog.scale", 0).c[0]);
    }
    nir_value *density = st_load_state(builder, "gl_Fog.density", 0).c[0];
    density = nir_fmul(b, density, nir_imm_float(b, key->fog_mode == FOG_EXP ? LOG2_E : SQRT_LOG2_E));
    nir_value *exponent = nir_fmul(b, density, distance);
    if (key->fog_mode == FOG_EXP2)
        exponent = nir_fmul(b, exponent, exponent);
    return nir_fexp2(b, nir_fneg(b, exponent));
}

static void apply_fog(st_builder *builder, const st_variant_key *key, st_vector *color)
{
    nir_builder *b = builder->b;
    st_vector factor = st_splat(nir_fsat(b, fog_factor(builder, key)));
    st_vector fogged = st_mix(b, st_load_state(builder, "gl_Fog.color", 0), *color, factor);
    fogged.c[3] = color->c[3];
    *color = fogged;
}

/* A smooth point is drawn as a sprite, whose size shows in how fast its coordinates change. */
static nir_value *point_coverage(nir_builder *b)
{
    nir_value *half = nir_imm_float(b, 0.5f);
    st_vector coord = {{load_point_coord(b, 0), load_point_coord(b, 1)}};
    st_vector from_center = st_subtract(b, coord, st_splat(half));
    nir_value *to_rim = nir_fsub(b, half, nir_fsqrt(b, st_dot(b, from_center, from_center)));
    nir_value *pixels_to_rim = nir_fdiv(b, to_rim, nir_ddx(b, coord.c[0]));
    return nir_fsat(b, nir_fadd(b, pixels_to_rim, half));
}

/* See pipe_rasterizer_desc's line_smooth. */
static nir_value *line_coverage(nir_builder *b)
{
    nir_io io = {.slot = VARYING_POINT_COORD, .interpolation = INTERPOLATE_NOPERSPECTIVE};
    nir_value *from_middle = nir_fabs(b, nir_load_input(b, io));
    io.component = 1;
    return nir_fsat(b, nir_fsub(b, nir_load_input(b, io), from_middle));
}

static nir_value *passes_comparison(nir_builder *b, pipe_compare compare, nir_value *value, nir_value *reference)
{
    switch (compare) {
    case PIPE_COMPARE_LESS:
        return nir_flt(b, value, reference);
    case PIPE_COMPARE_EQUAL:
        return nir_feq(b, value, reference);
    case PIPE_COMPARE_LESS_EQUAL:
        return nir_fge(b, reference, value);
    case PIPE_COMPARE_GREATER:
        return nir_flt(b, reference, value);
    case PIPE_COMPARE_NOT_EQUAL:
        return nir_fne(b, value, reference);
    case PIPE_COMPARE_GREATER_EQUAL:
        return nir_fge(b, value, reference);
    default:
        return nir_imm_bool(b, compare == PIPE_COMPARE_ALWAYS);
    }
}

static nir_value *to_fixed_point(nir_builder *b, nir_value *value)
{
    return nir_fround_even(b, nir_fmul(b, nir_fsat(b, value), nir_imm_float(b, UINT8_MAX)));
}

static void test_alpha(st_builder *builder, const st_variant_key *key, nir_value *alpha)
{
    nir_builder *b = builder->b;
    nir_value *reference = st_load_state(builder, "eka_AlphaReference", 0).c[0];
    if (!alpha)
        alpha = nir_imm_float(b, 1);
    if (key->alpha_is_fixed_point) {
        alpha = to_fixed_point(b, alpha);
        reference = to_fixed_point(b, reference);
    }
    nir_discard_if(b, nir_inot(b, passes_comparison(b, key->alpha_compare, alpha, reference)));
}

static void test_stipple(st_builder *builder)
{
    nir_builder *b = builder->b;
    nir_value *pixel[2];
    for (unsigned i = 0; i < 2; i++) {
        nir_value *coordinate = nir_f2i(b, nir_load_system_value(b, SYSTEM_FRAG_COORD, i), 32);
        pixel[i] = nir_iand(b, coordinate, nir_imm_int(b, GL_LEGACY_STIPPLE_SIZE - 1));
    }
    nir_value *pattern = nir_imm_int(b, st_state_offset(builder, "eka_PolygonStipple", 0));
    nir_value *offset = nir_iadd(b, pattern, nir_imul(b, pixel[1], nir_imm_int(b, sizeof(uint32_t))));
    nir_value *row = nir_load_constant(b, offset, 0, 32);
    nir_value *bit = nir_iand(b, nir_ushr(b, row, pixel[0]), nir_imm_int(b, 1));
    nir_discard_if(b, nir_ieq(b, bit, nir_imm_int(b, 0)));
}

static void finish_colors(fragment_lowering *lowering)
{
    st_builder *builder = lowering->builder;
    nir_builder *b = builder->b;
    const st_variant_key *key = lowering->key;
    nir_value *coverage = NULL;
    if (key->smoothing)
        coverage = key->smoothing == SMOOTH_POINTS ? point_coverage(b) : line_coverage(b);
    for (unsigned slot = FRAGMENT_RESULT_COLOR; slot < FRAGMENT_RESULT_SLOT_COUNT; slot++) {
        st_vector *color = &lowering->colors[slot];
        if (key->clamps_colors)
            *color = st_saturate(b, *color);
        if (key->fog_mode != FOG_OFF && color->c[0])
            apply_fog(builder, key, color);
        if (coverage && color->c[3])
            color->c[3] = nir_fmul(b, color->c[3], coverage);
    }

    if (coverage)
        nir_discard_if(b, nir_feq(b, coverage, nir_imm_float(b, 0)));
    if (key->alpha_test) {
        nir_value *alpha = lowering->colors[FRAGMENT_RESULT_COLOR].c[3];
        test_alpha(builder, key, alpha ? alpha : lowering->colors[FRAGMENT_RESULT_DATA0].c[3]);
    }
    for (unsigned slot = FRAGMENT_RESULT_COLOR; slot < FRAGMENT_RESULT_SLOT_COUNT; slot++)
        st_store_outputs(b, slot, lowering->colors[slot]);
}

void st_lower_fragment_variant(st_builder *builder, nir_shader *shader, const st_variant_key *key)
{
    fragment_lowering lowering = {.builder = builder, .key = key};
    nir_builder b = nir_builder_at_start(shader, shader->entry);
    if (key->pixel_source)
        lowering.pixel = sample_pixel(&b, key);
    nir_visit_instrs(shader, lower_instr, &lowering);

    b = nir_builder_at_start(shader, shader->entry);
    builder->b = &b;
    if (key->polygon_stipple)
        test_stipple(builder);
    b = nir_builder_at_end(shader, shader->entry);
    finish_colors(&lowering);
    if (key->pixel_source == PIXEL_SOURCE_DEPTH && !(shader->usage.output_slots & BIT64(FRAGMENT_RESULT_DEPTH)))
        nir_store_output(&b, lowering.pixel.c[0], (nir_io){.slot = FRAGMENT_RESULT_DEPTH});
    builder->b = NULL;
}
