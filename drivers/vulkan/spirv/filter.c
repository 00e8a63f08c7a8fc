/*
 * Samples a texture by fetching its texels, where the device has no sampler that gives GL's result (GL 4.6, 8.14).
 * The view has no swizzle, and shows a cube map as an array of faces. There is no anisotropy, and no filtering across
 * the edge of a face.
 */
#include <float.h>

#include "drivers/vulkan/spirv/lower.h"

#define MAX_AXES 3
#define CUBE_FACES 6
#define MAX_LOD_BIAS 16.0f
/* In texels. It keeps a coordinate within the integers. */
#define FAR_AWAY 0x1p30f

typedef struct texel {
    nir_value *channels[NIR_MAX_COMPONENTS];
} texel;

typedef struct filter {
    nir_builder *b;
    const vk_texture_key *key;
    const pipe_sampler_desc *sampler;
    nir_tex_info info;
    nir_tex_args args;
    unsigned axis_count;
    /* Of the first level, as integers. The number of layers follows the axes. */
    nir_value *size[NIR_MAX_COMPONENTS];
    nir_value *layer;
    /* 1 if the filter is never linear, else 2. */
    unsigned taps_per_axis;
    nir_value *is_linear;
} filter;

/* The two texels along an axis. The second's weight is 0 under a nearest filter. */
typedef struct axis_taps {
    nir_value *indices[2];
    nir_value *is_border[2];
    nir_value *weight;
} axis_taps;

static nir_value *clamp_float(nir_builder *b, nir_value *value, nir_value *least, nir_value *greatest)
{
    return nir_fmin(b, nir_fmax(b, value, least), greatest);
}

static nir_value *clamp_to(nir_builder *b, nir_value *value, float least, float greatest)
{
    return clamp_float(b, value, nir_imm_float(b, least), nir_imm_float(b, greatest));
}

static nir_value *one_less(nir_builder *b, nir_value *count)
{
    return nir_isub(b, count, nir_imm_int(b, 1));
}

static void query(const filter *f, nir_tex_op op, nir_value *results[NIR_MAX_COMPONENTS])
{
    nir_tex_info info = {.op = op, .shape = f->info.shape, .unit = f->info.unit};
    nir_tex(f->b, info, &(nir_tex_args){.lod = op == NIR_TEX_QUERY_SIZE ? nir_imm_int(f->b, 0) : NULL}, results);
}

/* Which face of a cube a direction points at. */
typedef struct cube_face {
    nir_value *is_y;
    nir_value *is_z;
    nir_value *is_negative;
} cube_face;

static nir_value *by_axis(nir_builder *b, const cube_face *face, nir_value *x, nir_value *y, nir_value *z)
{
    return nir_select(b, face->is_z, z, nir_select(b, face->is_y, y, x));
}

static cube_face find_face(nir_builder *b, nir_value *const direction[MAX_AXES])
{
    nir_value *x = nir_fabs(b, direction[0]);
    nir_value *y = nir_fabs(b, direction[1]);
    cube_face face = {.is_y = nir_fge(b, y, x), .is_z = nir_fge(b, nir_fabs(b, direction[2]), nir_fmax(b, x, y))};
    face.is_negative = nir_flt(b, by_axis(b, &face, direction[0], direction[1], direction[2]), nir_imm_float(b, 0));
    return face;
}

/* Turns a vector into the face's own s, t and major axis (GL 4.6, table 8.19). */
static void turn_to_face(nir_builder *b, const cube_face *face, nir_value *vector[MAX_AXES])
{
    nir_value *sign = nir_select(b, face->is_negative, nir_imm_float(b, -1), nir_imm_float(b, 1));
    nir_value *x = vector[0];
    nir_value *y = vector[1];
    nir_value *z = vector[2];
    vector[0] = by_axis(b, face, nir_fneg(b, nir_fmul(b, sign, z)), x, nir_fmul(b, sign, x));
    vector[1] = by_axis(b, face, nir_fneg(b, y), nir_fmul(b, sign, z), nir_fneg(b, y));
    vector[2] = nir_fmul(b, sign, by_axis(b, face, x, y, z));
}

/* Leaves two coordinates and their gradients, and returns the face's number. */
static nir_value *project_onto_face(nir_builder *b, nir_tex_args *args)
{
    cube_face face = find_face(b, args->coord);
    nir_value **coord = args->coord;
    turn_to_face(b, &face, coord);
    nir_value *half = nir_imm_float(b, 0.5f);
    nir_value *ratios[2] = {nir_fdiv(b, coord[0], coord[2]), nir_fdiv(b, coord[1], coord[2])};
    nir_value **gradients[] = {args->ddx, args->ddy};
    for (size_t i = 0; args->ddx[0] && i < ARRAY_SIZE(gradients); i++) {
        nir_value **gradient = gradients[i];
        turn_to_face(b, &face, gradient);
        for (unsigned axis = 0; axis < 2; axis++) {
            nir_value *across = nir_fsub(b, gradient[axis], nir_fmul(b, ratios[axis], gradient[2]));
            gradient[axis] = nir_fdiv(b, nir_fmul(b, across, half), coord[2]);
        }
    }
    for (unsigned axis = 0; axis < 2; axis++)
        coord[axis] = nir_ffma(b, ratios[axis], half, half);
    nir_value *positive_face = by_axis(b, &face, nir_imm_int(b, 0), nir_imm_int(b, 2), nir_imm_int(b, 4));
    return nir_iadd(b, positive_face, nir_b2i(b, face.is_negative, 32));
}

static nir_value *nearest_layer(nir_builder *b, nir_value *layer, nir_value *count)
{
    nir_value *rounded = nir_ffloor(b, nir_fadd(b, layer, nir_imm_float(b, 0.5f)));
    return nir_f2i(b, clamp_float(b, rounded, nir_imm_float(b, 0), nir_i2f(b, one_less(b, count), 32)), 32);
}

static void find_layer(filter *f, bool is_cube)
{
    nir_builder *b = f->b;
    nir_value *count = f->size[f->axis_count];
    if (!is_cube) {
        f->layer = f->args.layer ? nearest_layer(b, f->args.layer, count) : NULL;
        return;
    }
    nir_value *faces = nir_imm_int(b, CUBE_FACES);
    f->layer = project_onto_face(b, &f->args);
    if (f->args.layer)
        f->layer =
            nir_iadd(b, f->layer, nir_imul(b, nearest_layer(b, f->args.layer, nir_udiv(b, count, faces)), faces));
}

static nir_value *squared_length_in_texels(const filter *f, nir_value *const *gradient)
{
    nir_builder *b = f->b;
    nir_value *sum = nir_imm_float(b, FLT_MIN);
    for (unsigned axis = 0; axis < f->axis_count; axis++) {
        nir_value *step = nir_fmul(b, gradient[axis], nir_i2f(b, f->size[axis], 32));
        sum = nir_ffma(b, step, step, sum);
    }
    return sum;
}

/* With its biases, and before the sampler's clamp. */
static nir_value *level_of_detail(const filter *f)
{
    nir_builder *b = f->b;
    nir_value *lod = f->args.lod;
    if (!lod) {
        nir_value *longest =
            nir_fmax(b, squared_length_in_texels(f, f->args.ddx), squared_length_in_texels(f, f->args.ddy));
        lod = nir_fmul(b, nir_flog2(b, longest), nir_imm_float(b, 0.5f));
    }
    nir_value *bias = nir_imm_float(b, f->sampler->lod_bias);
    if (f->args.bias)
        bias = clamp_to(b, nir_fadd(b, bias, f->args.bias), -MAX_LOD_BIAS, MAX_LOD_BIAS);
    return nir_fadd(b, lod, bias);
}

/* As a float, which lies between two levels only under a linear mipmap filter. */
static nir_value *level_to_read(const filter *f, nir_value *lod)
{
    nir_builder *b = f->b;
    if (f->sampler->mip_filter == PIPE_FILTER_NONE)
        return nir_imm_float(b, 0);
    nir_value *levels[NIR_MAX_COMPONENTS];
    query(f, NIR_TEX_QUERY_LEVELS, levels);
    if (f->sampler->mip_filter == PIPE_FILTER_NEAREST)
        lod = nir_fceil(b, nir_fsub(b, lod, nir_imm_float(b, 0.5f)));
    return clamp_float(b, lod, nir_imm_float(b, 0), nir_i2f(b, one_less(b, levels[0]), 32));
}

static nir_value *modulo(nir_builder *b, nir_value *index, nir_value *period)
{
    nir_value *rest = nir_irem(b, index, period);
    return nir_select(b, nir_ilt(b, rest, nir_imm_int(b, 0)), nir_iadd(b, rest, period), rest);
}

static bool has_border(pipe_wrap wrap)
{
    return wrap == PIPE_WRAP_CLAMP || wrap == PIPE_WRAP_CLAMP_TO_BORDER || wrap >= PIPE_WRAP_MIRROR_CLAMP;
}

/* The result may still be outside the texture (GL 4.6 compatibility, table 8.24). */
static nir_value *wrap_index(nir_builder *b, pipe_wrap wrap, nir_value *index, nir_value *size)
{
    if (wrap == PIPE_WRAP_REPEAT)
        return modulo(b, index, size);
    if (wrap == PIPE_WRAP_MIRRORED_REPEAT) {
        nir_value *period = nir_iadd(b, size, size);
        index = modulo(b, index, period);
        return nir_imin(b, index, nir_isub(b, one_less(b, period), index));
    }
    return wrap >= PIPE_WRAP_MIRROR_CLAMP_TO_EDGE ? nir_imax(b, index, nir_inot(b, index)) : index;
}

static axis_taps find_taps(const filter *f, unsigned axis, nir_value *level)
{
    nir_builder *b = f->b;
    pipe_wrap wrap = f->sampler->wrap[axis];
    nir_value *zero = nir_imm_float(b, 0);
    nir_value *half = nir_imm_float(b, 0.5f);
    nir_value *size = nir_imax(b, nir_ushr(b, f->size[axis], level), nir_imm_int(b, 1));
    nir_value *extent = nir_i2f(b, size, 32);
    nir_value *place = nir_fmul(b, f->args.coord[axis], extent);
    if (f->args.offset[axis])
        place = nir_fadd(b, place, nir_i2f(b, f->args.offset[axis], 32));

    nir_value *reach = nir_imm_float(b, FAR_AWAY);
    if (wrap == PIPE_WRAP_CLAMP || wrap == PIPE_WRAP_MIRROR_CLAMP)
        reach = nir_select(b, f->is_linear, extent, nir_fsub(b, extent, half));
    place = clamp_float(b, place, wrap == PIPE_WRAP_CLAMP ? zero : nir_fneg(b, reach), reach);
    place = nir_fsub(b, place, nir_select(b, f->is_linear, half, zero));

    nir_value *first = nir_ffloor(b, place);
    axis_taps taps = {.weight = nir_select(b, f->is_linear, nir_fsub(b, place, first), zero)};
    for (unsigned i = 0; i < 2; i++) {
        nir_value *index = wrap_index(b, wrap, nir_iadd(b, nir_f2i(b, first, 32), nir_imm_int(b, i)), size);
        taps.is_border[i] = has_border(wrap) ? nir_uge(b, index, size) : nir_imm_bool(b, false);
        taps.indices[i] = nir_imin(b, nir_imax(b, index, nir_imm_int(b, 0)), one_less(b, size));
    }
    return taps;
}

/* A pipe_compare has a bit for each of less, equal and greater. */
static nir_value *compare_depth(const filter *f, nir_value *depth)
{
    nir_builder *b = f->b;
    nir_value *reference = f->args.comparator;
    nir_value *outcomes[] = {nir_flt(b, reference, depth), nir_feq(b, reference, depth), nir_flt(b, depth, reference)};
    nir_value *passes = nir_imm_bool(b, false);
    bits_foreach (outcome, f->sampler->compare)
        passes = nir_ior(b, passes, outcomes[outcome]);
    return nir_b2f(b, passes, 32);
}

/* `corner` has a bit for each axis along which it takes the second texel. */
static texel fetch_corner(const filter *f, const axis_taps *taps, unsigned corner, nir_value *level)
{
    nir_builder *b = f->b;
    nir_tex_args args = {.layer = f->layer, .lod = level};
    nir_value *is_border = nir_imm_bool(b, false);
    for (unsigned axis = 0; axis < f->axis_count; axis++) {
        args.coord[axis] = taps[axis].indices[corner >> axis & 1];
        is_border = nir_ior(b, is_border, taps[axis].is_border[corner >> axis & 1]);
    }
    texel result;
    nir_tex(b, (nir_tex_info){.op = NIR_TEX_FETCH, .shape = f->info.shape, .unit = f->info.unit}, &args,
            result.channels);
    for (unsigned i = 0; i < NIR_MAX_COMPONENTS; i++)
        result.channels[i] = nir_select(b, is_border, nir_imm(b, f->sampler->border.u[i], 32), result.channels[i]);
    if (f->args.comparator)
        result.channels[0] = compare_depth(f, result.channels[0]);
    return result;
}

/* A texel whose weight is 0 takes no part, be it an infinity or the least of all. */
static texel blend(const filter *f, texel first, texel second, nir_value *weight)
{
    nir_builder *b = f->b;
    nir_value *is_first_alone = nir_feq(b, weight, nir_imm_float(b, 0));
    nir_value *first_weight = nir_fsub(b, nir_imm_float(b, 1), weight);
    for (unsigned i = 0; i < NIR_MAX_COMPONENTS; i++) {
        nir_value *x = first.channels[i];
        nir_value *y = second.channels[i];
        nir_value *both;
        if (f->sampler->reduction == PIPE_REDUCE_AVERAGE)
            both = nir_ffma(b, x, first_weight, nir_fmul(b, y, weight));
        else
            both = f->sampler->reduction == PIPE_REDUCE_MIN ? nir_fmin(b, x, y) : nir_fmax(b, x, y);
        first.channels[i] = nir_select(b, is_first_alone, x, both);
    }
    return first;
}

static texel sample_level(const filter *f, nir_value *level)
{
    axis_taps taps[MAX_AXES];
    for (unsigned axis = 0; axis < f->axis_count; axis++)
        taps[axis] = find_taps(f, axis, level);
    texel corners[BIT(MAX_AXES)];
    size_t count = f->taps_per_axis == 1 ? 1 : BIT(f->axis_count);
    for (unsigned corner = 0; corner < count; corner++)
        corners[corner] = fetch_corner(f, taps, corner, level);
    for (unsigned axis = 0; count > 1; axis++) {
        count /= 2;
        for (size_t i = 0; i < count; i++)
            corners[i] = blend(f, corners[2 * i], corners[2 * i + 1], taps[axis].weight);
    }
    return corners[0];
}

static texel sample_levels(filter *f, nir_value *lod)
{
    nir_builder *b = f->b;
    bool minifies_linearly = f->sampler->min_filter == PIPE_FILTER_LINEAR;
    bool magnifies_linearly = f->sampler->mag_filter == PIPE_FILTER_LINEAR;
    f->taps_per_axis = minifies_linearly || magnifies_linearly ? 2 : 1;
    f->is_linear = nir_select(b, nir_flt(b, nir_imm_float(b, 0), lod), nir_imm_bool(b, minifies_linearly),
                              nir_imm_bool(b, magnifies_linearly));

    nir_value *level = level_to_read(f, lod);
    nir_value *larger = nir_ffloor(b, level);
    texel result = sample_level(f, nir_f2i(b, larger, 32));
    if (f->sampler->mip_filter != PIPE_FILTER_LINEAR)
        return result;
    return blend(f, result, sample_level(f, nir_f2i(b, nir_fceil(b, level), 32)), nir_fsub(b, level, larger));
}

static void gather(filter *f, nir_value *results[NIR_MAX_COMPONENTS])
{
    /* GL 4.6, 8.14.2: anticlockwise from the upper left. */
    static const uint8_t corners[NIR_MAX_COMPONENTS] = {2, 3, 1, 0};
    nir_value *level = nir_imm_int(f->b, 0);
    f->is_linear = nir_imm_bool(f->b, true);
    axis_taps taps[MAX_AXES] = {find_taps(f, 0, level), find_taps(f, 1, level)};
    for (unsigned i = 0; i < NIR_MAX_COMPONENTS; i++) {
        texel corner = fetch_corner(f, taps, corners[i], level);
        vk_swizzle_texel(f->b, f->key, corner.channels);
        results[i] = corner.channels[f->info.gather_component];
    }
}

static void filter_texels(filter *f, bool is_cube, nir_value *results[NIR_MAX_COMPONENTS])
{
    nir_builder *b = f->b;
    bool has_implicit_lod = f->info.op == NIR_TEX_SAMPLE || f->info.op == NIR_TEX_QUERY_LOD;
    for (unsigned axis = 0; has_implicit_lod && axis < f->axis_count + is_cube; axis++) {
        f->args.ddx[axis] = nir_ddx_coarse(b, f->args.coord[axis]);
        f->args.ddy[axis] = nir_ddy_coarse(b, f->args.coord[axis]);
    }
    query(f, NIR_TEX_QUERY_SIZE, f->size);
    find_layer(f, is_cube);
    if (f->info.op == NIR_TEX_GATHER) {
        gather(f, results);
        return;
    }

    nir_value *lod = level_of_detail(f);
    nir_value *clamped = clamp_to(b, lod, f->sampler->min_lod, f->sampler->max_lod);
    if (f->info.op == NIR_TEX_QUERY_LOD) {
        results[0] = level_to_read(f, clamped);
        results[1] = lod;
        results[2] = results[3] = nir_imm_float(b, 0);
        return;
    }
    texel result = sample_levels(f, clamped);
    vk_swizzle_texel(b, f->key, result.channels);
    memcpy(results, result.channels, sizeof(result.channels));
}

void vk_read_without_sampler(nir_builder *b, const vk_texture_key *key, nir_tex_info info, const nir_tex_args *args,
                             nir_value *results[NIR_MAX_COMPONENTS])
{
    bool is_cube = info.shape.dim == SAMPLER_DIM_CUBE;
    if (is_cube) {
        info.shape.dim = SAMPLER_DIM_2D;
        info.shape.is_array = true;
    }
    if (args->coord[0] && info.op != NIR_TEX_FETCH) {
        filter f = {b, key, &key->sampler, info, *args, .axis_count = sampler_axis_count(info.shape)};
        filter_texels(&f, is_cube, results);
        return;
    }
    nir_tex(b, info, args, results);
    if (info.op == NIR_TEX_FETCH)
        vk_swizzle_texel(b, key, results);
    else if (info.op == NIR_TEX_QUERY_SIZE && is_cube)
        results[2] = nir_udiv(b, results[2], nir_imm_int(b, CUBE_FACES));
}
