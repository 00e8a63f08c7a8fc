/* The blend modes of image editors (KHR_blend_equation_advanced). Both colours are premultiplied by their alphas. */
#include "pipe/advanced_blend.h"

#define ALPHA 3

typedef struct rgb {
    nir_value *c[3];
} rgb;

static nir_value *times(nir_builder *b, nir_value *value, float factor)
{
    return nir_fmul(b, value, nir_imm_float(b, factor));
}

static nir_value *times_plus(nir_builder *b, nir_value *value, float factor, float addend)
{
    return nir_ffma(b, value, nir_imm_float(b, factor), nir_imm_float(b, addend));
}

static nir_value *one_minus(nir_builder *b, nir_value *value)
{
    return nir_fsub(b, nir_imm_float(b, 1), value);
}

static nir_value *is_at_most(nir_builder *b, nir_value *value, float limit)
{
    return nir_fge(b, nir_imm_float(b, limit), value);
}

/* Multiplies where `chooser` is dark, and screens where it is light. */
static nir_value *hard_light(nir_builder *b, nir_value *chooser, nir_value *other)
{
    nir_value *multiplied = times(b, nir_fmul(b, chooser, other), 2);
    nir_value *screened = times_plus(b, nir_fmul(b, one_minus(b, chooser), one_minus(b, other)), -2, 1);
    return nir_select(b, is_at_most(b, chooser, 0.5f), multiplied, screened);
}

static nir_value *soft_light(nir_builder *b, nir_value *source, nir_value *target)
{
    nir_value *darkened = nir_fmul(b, target, one_minus(b, target));
    nir_value *cubic = nir_fmul(b, target, nir_ffma(b, times_plus(b, target, 16, -12), target, nir_imm_float(b, 3)));
    nir_value *root = nir_fsub(b, nir_fsqrt(b, target), target);
    nir_value *lightened = nir_select(b, is_at_most(b, target, 0.25f), cubic, root);
    nir_value *change = nir_select(b, is_at_most(b, source, 0.5f), darkened, lightened);
    return nir_ffma(b, times_plus(b, source, 2, -1), change, target);
}

static nir_value *dodge(nir_builder *b, nir_value *source, nir_value *target)
{
    nir_value *one = nir_imm_float(b, 1);
    nir_value *room = one_minus(b, source);
    nir_value *dodged = nir_select(b, is_at_most(b, room, 0), one, nir_fmin(b, nir_fdiv(b, target, room), one));
    return nir_select(b, is_at_most(b, target, 0), nir_imm_float(b, 0), dodged);
}

static nir_value *mix_component(nir_builder *b, pipe_blend_op op, nir_value *source, nir_value *target)
{
    nir_value *product = nir_fmul(b, source, target);
    switch (op) {
    case PIPE_BLEND_SCREEN:
        return nir_fsub(b, nir_fadd(b, source, target), product);
    case PIPE_BLEND_OVERLAY:
        return hard_light(b, target, source);
    case PIPE_BLEND_DARKEN:
        return nir_fmin(b, source, target);
    case PIPE_BLEND_LIGHTEN:
        return nir_fmax(b, source, target);
    case PIPE_BLEND_COLOR_DODGE:
        return dodge(b, source, target);
    case PIPE_BLEND_COLOR_BURN:
        return one_minus(b, dodge(b, one_minus(b, source), one_minus(b, target)));
    case PIPE_BLEND_HARD_LIGHT:
        return hard_light(b, source, target);
    case PIPE_BLEND_SOFT_LIGHT:
        return soft_light(b, source, target);
    case PIPE_BLEND_DIFFERENCE:
        return nir_fabs(b, nir_fsub(b, target, source));
    case PIPE_BLEND_EXCLUSION:
        return nir_ffma(b, product, nir_imm_float(b, -2), nir_fadd(b, source, target));
    default:
        return product;
    }
}

static nir_value *least(nir_builder *b, rgb color)
{
    return nir_fmin(b, nir_fmin(b, color.c[0], color.c[1]), color.c[2]);
}

static nir_value *greatest(nir_builder *b, rgb color)
{
    return nir_fmax(b, nir_fmax(b, color.c[0], color.c[1]), color.c[2]);
}

static nir_value *luminosity(nir_builder *b, rgb color)
{
    nir_value *sum = nir_ffma(b, color.c[1], nir_imm_float(b, 0.59f), times(b, color.c[0], 0.30f));
    return nir_ffma(b, color.c[2], nir_imm_float(b, 0.11f), sum);
}

/* Where `applies` holds, draws the colour towards `grey` until the component `extreme` has reached `limit`. */
static rgb pull_to_grey(nir_builder *b, rgb color, nir_value *grey, nir_value *extreme, float limit, nir_value *applies)
{
    nir_value *scale = nir_fdiv(b, nir_fsub(b, nir_imm_float(b, limit), grey), nir_fsub(b, extreme, grey));
    applies = nir_iand(b, applies, nir_fne(b, extreme, grey));
    for (unsigned i = 0; i < 3; i++)
        color.c[i] = nir_select(b, applies, nir_ffma(b, nir_fsub(b, color.c[i], grey), scale, grey), color.c[i]);
    return color;
}

static rgb with_luminosity_of(nir_builder *b, rgb color, rgb model)
{
    nir_value *grey = luminosity(b, model);
    nir_value *change = nir_fsub(b, grey, luminosity(b, color));
    for (unsigned i = 0; i < 3; i++)
        color.c[i] = nir_fadd(b, color.c[i], change);
    nir_value *low = least(b, color);
    nir_value *high = greatest(b, color);
    color = pull_to_grey(b, color, grey, low, 0, nir_flt(b, low, nir_imm_float(b, 0)));
    return pull_to_grey(b, color, grey, high, 1, nir_flt(b, nir_imm_float(b, 1), high));
}

static rgb with_saturation_of(nir_builder *b, rgb color, rgb model)
{
    nir_value *low = least(b, color);
    nir_value *saturation = nir_fsub(b, greatest(b, color), low);
    nir_value *scale = nir_fdiv(b, nir_fsub(b, greatest(b, model), least(b, model)), saturation);
    scale = nir_select(b, is_at_most(b, saturation, 0), nir_imm_float(b, 0), scale);
    for (unsigned i = 0; i < 3; i++)
        color.c[i] = nir_fmul(b, nir_fsub(b, color.c[i], low), scale);
    return color;
}

static rgb mix_colors(nir_builder *b, pipe_blend_op op, rgb source, rgb target)
{
    switch (op) {
    case PIPE_BLEND_HUE:
        return with_luminosity_of(b, with_saturation_of(b, source, target), target);
    case PIPE_BLEND_SATURATION:
        return with_luminosity_of(b, with_saturation_of(b, target, source), target);
    case PIPE_BLEND_COLOR:
        return with_luminosity_of(b, source, target);
    case PIPE_BLEND_LUMINOSITY:
        return with_luminosity_of(b, target, source);
    default:
        for (unsigned i = 0; i < 3; i++)
            source.c[i] = mix_component(b, op, source.c[i], target.c[i]);
        return source;
    }
}

static rgb divide_by_alpha(nir_builder *b, nir_value *const color[4])
{
    nir_value *zero = nir_imm_float(b, 0);
    rgb base;
    for (unsigned i = 0; i < 3; i++)
        base.c[i] = nir_select(b, nir_feq(b, color[ALPHA], zero), zero, nir_fdiv(b, color[i], color[ALPHA]));
    return base;
}

void pipe_build_advanced_blend(nir_builder *b, pipe_blend_op op, nir_value *const source[4], nir_value *const target[4],
                               nir_value *blended[4])
{
    rgb source_base = divide_by_alpha(b, source);
    rgb target_base = divide_by_alpha(b, target);
    rgb mixed = mix_colors(b, op, source_base, target_base);

    nir_value *both = nir_fmul(b, source[ALPHA], target[ALPHA]);
    nir_value *source_only = nir_fsub(b, source[ALPHA], both);
    nir_value *target_only = nir_fsub(b, target[ALPHA], both);
    for (unsigned i = 0; i < 3; i++) {
        nir_value *apart = nir_ffma(b, source_base.c[i], source_only, nir_fmul(b, target_base.c[i], target_only));
        blended[i] = nir_ffma(b, mixed.c[i], both, apart);
    }
    blended[ALPHA] = nir_fadd(b, source[ALPHA], target_only);
}
