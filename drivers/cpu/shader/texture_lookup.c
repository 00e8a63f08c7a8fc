/* Turns a `tex` instruction into a choice of face, layer and levels (GL 4.6, 8.13 and 8.14), or answers its query. */
#include "drivers/cpu/shader/pixel.h"
#include "drivers/cpu/shader/texture.h"

#define CUBE_FACES 6
/* The bits of a float, rounded down to a multiple of this, convert to a float exactly. */
#define LOG_BITS_STEP 128
/* log2(1 + f) is near f + LOG_BULGE * f * (1 - f). */
#define LOG_BULGE 0.346f
#define MANTISSA_BITS 23
/* From one level to the next a squared footprint grows fourfold, so its bits above these count levels. */
#define BITS_BELOW_LEVEL (MANTISSA_BITS + 1)

#define TEXTURE_MEMBER(lookup, member) texture_member(lookup, offsetof(kernel_texture, member))

static nir_value *first_level_size(const texture_lookup *lookup, unsigned axis)
{
    static const size_t members[] = {offsetof(kernel_level, width), offsetof(kernel_level, height),
                                     offsetof(kernel_level, depth)};
    return texture_member(lookup, offsetof(kernel_texture, first_level) + members[axis]);
}

/* A texture's data starts at its first level. */
static texture_level first_level(const texture_lookup *lookup)
{
    nir_builder *b = lookup->b;
    texture_level level;
    for (unsigned axis = 0; axis < 3; axis++) {
        level.last[axis] = emit_iadd_imm(b, first_level_size(lookup, axis), -1);
        level.scale[axis] = emit_fmul_imm(b, nir_i2f(b, first_level_size(lookup, axis), 32), WEIGHT_SCALE);
    }
    level.row_pitch = TEXTURE_MEMBER(lookup, first_level.row_pitch);
    level.layer_pitch = TEXTURE_MEMBER(lookup, first_level.layer_pitch);
    level.offset = nir_imm_int(b, 0);
    return level;
}

/* The level `first + index % JIT_LANES`. */
static texture_level shuffle_level(const texture_lookup *lookup, nir_value *index, unsigned first)
{
    nir_builder *b = lookup->b;
    nir_value *tables = texture_pointer(lookup, offsetof(kernel_texture, levels));
    texture_level level;
    for (unsigned i = 0; i < ARRAY_SIZE(level.members); i++) {
        nir_value *entries =
            nir_load_lanes(b, tables, nir_imm_int(b, 0), (i * LEVEL_TABLE_SIZE + first) * sizeof(int32_t),
                           sizeof(int32_t), MEMORY_FIXED);
        level.members[i] = nir_shuffle(b, entries, index);
    }
    return level;
}

/* The level `index + step`, where `index` is in range in every lane. Few lookups get beyond the first vector of them.
 */
static texture_level load_level(const texture_lookup *lookup, nir_value *index, unsigned step)
{
    nir_builder *b = lookup->b;
    texture_level level = shuffle_level(lookup, index, step);
    nir_value *is_far = nir_ige(b, index, nir_imm_int(b, JIT_LANES));
    nir_instr *branch = nir_push_if(b, emit_any(b, is_far));
    texture_level far = shuffle_level(lookup, index, step + JIT_LANES);
    for (unsigned i = 0; i < ARRAY_SIZE(level.members); i++)
        far.members[i] = nir_select(b, is_far, far.members[i], level.members[i]);
    emit_end_override(b, branch, far.members, level.members, ARRAY_SIZE(level.members));
    return level;
}

static texture_level explicit_level(const texture_lookup *lookup)
{
    if (!lookup->key->has_levels || !lookup->args.lod)
        return first_level(lookup);
    return load_level(lookup, nir_umin(lookup->b, lookup->args.lod, TEXTURE_MEMBER(lookup, last_level)), 0);
}

/* The coordinates whose rate of change, times `scale`, is the footprint in texels of the first level. */
typedef struct lod_source {
    unsigned count;
    nir_value *coord[3];
    nir_value *gradients[2][3];
    nir_value *scale[3];
    /* Each lane has measured its step on a face of its own, and left it in the first gradient. */
    bool has_lane_steps;
} lod_source;

/* Even lanes measure the quad's step in x, and odd ones its step in y. */
static nir_value *quad_step(nir_builder *b, nir_value *coord)
{
    return nir_fsub(b, nir_quad_swizzle(b, coord, QUAD_PATTERN(1, 2, 1, 2)), emit_quad_broadcast(b, coord, 0));
}

static nir_value *flip_sign_by(nir_builder *b, nir_value *value, nir_value *signed_value)
{
    return nir_ixor(b, value, emit_iand_imm(b, signed_value, BIT(31)));
}

/*
 * Chooses the face by table 8.19. The level comes from how fast the direction's point on that face moves, which unlike
 * the difference of the face's coordinates means the same in a quad that straddles an edge.
 */
static void project_onto_cube(texture_lookup *lookup, lod_source *source)
{
    nir_builder *b = lookup->b;
    nir_value *const *direction = source->coord;
    nir_value *x_size = nir_fabs(b, direction[0]);
    nir_value *y_size = nir_fabs(b, direction[1]);
    nir_value *is_z = nir_fge(b, nir_fabs(b, direction[2]), nir_fmax(b, x_size, y_size));
    nir_value *is_y = nir_iand(b, nir_fge(b, y_size, x_size), nir_inot(b, is_z));
    nir_value *major = nir_select(b, is_z, direction[2], nir_select(b, is_y, direction[1], direction[0]));
    nir_value *inverse = nir_fdiv(b, nir_imm_float(b, 1), nir_fabs(b, major));
    nir_value *point[3];
    for (unsigned i = 0; i < 3; i++)
        point[i] = nir_fmul(b, direction[i], inverse);

    nir_value *s = flip_sign_by(b, nir_select(b, is_z, point[0], nir_fneg(b, point[2])), major);
    s = nir_select(b, is_y, point[0], s);
    nir_value *t = nir_select(b, is_y, flip_sign_by(b, point[2], major), nir_fneg(b, point[1]));
    lookup->args.coord[0] = emit_ffma_imm(b, s, 0.5f, 0.5f);
    lookup->args.coord[1] = emit_ffma_imm(b, t, 0.5f, 0.5f);
    nir_value *axis_face =
        nir_select(b, is_z, nir_imm_int(b, 4), nir_select(b, is_y, nir_imm_int(b, 2), nir_imm_int(b, 0)));
    lookup->face = nir_ior(b, axis_face, emit_ushr_imm(b, major, 31));

    source->has_lane_steps = lookup->info.op != NIR_TEX_SAMPLE_GRADIENT && b->shader->stage == STAGE_FRAGMENT;
    for (unsigned i = 0; source->has_lane_steps && i < 3; i++)
        source->gradients[0][i] = quad_step(b, direction[i]);
    for (unsigned along = 0; along < 2 && source->gradients[along][0]; along++) {
        nir_value **gradient = source->gradients[along];
        nir_value *growth = nir_select(b, is_z, gradient[2], nir_select(b, is_y, gradient[1], gradient[0]));
        growth = flip_sign_by(b, growth, major);
        for (unsigned i = 0; i < 3; i++)
            gradient[i] = nir_fmul(b, nir_fsub(b, gradient[i], nir_fmul(b, point[i], growth)), inverse);
    }
    nir_value *half_size = emit_fmul_imm(b, source->scale[0], 0.5f);
    source->count = 3;
    for (unsigned i = 0; i < 3; i++)
        source->scale[i] = half_size;
}

static lod_source find_lod_source(texture_lookup *lookup)
{
    nir_builder *b = lookup->b;
    lod_source source = {.count = lookup->dimensions};
    for (unsigned i = 0; i < 3; i++) {
        source.coord[i] = lookup->args.coord[i];
        source.gradients[0][i] = lookup->args.ddx[i];
        source.gradients[1][i] = lookup->args.ddy[i];
        source.scale[i] = lookup->info.shape.dim == SAMPLER_DIM_RECT ? nir_imm_float(b, 1)
                                                                     : nir_i2f(b, first_level_size(lookup, i), 32);
    }
    if (lookup->info.shape.dim == SAMPLER_DIM_CUBE)
        project_onto_cube(lookup, &source);
    return source;
}

static nir_value *squared_length(nir_builder *b, const lod_source *source, nir_value *const *gradient)
{
    nir_value *sum = NULL;
    for (unsigned i = 0; i < source->count; i++) {
        nir_value *texels = nir_fmul(b, gradient[i], source->scale[i]);
        sum = sum ? nir_ffma(b, texels, texels, sum) : nir_fmul(b, texels, texels);
    }
    return sum;
}

static nir_value *implicit_squared_footprint(nir_builder *b, const lod_source *source)
{
    nir_value *steps[3];
    for (unsigned i = 0; i < source->count; i++)
        steps[i] = source->has_lane_steps ? source->gradients[0][i] : quad_step(b, source->coord[i]);
    nir_value *squared = squared_length(b, source, steps);
    if (source->has_lane_steps)
        squared = nir_fmax(b, squared, nir_quad_swizzle(b, squared, QUAD_PATTERN(2, 3, 0, 1)));
    return nir_fmax(b, emit_quad_broadcast(b, squared, 0), emit_quad_broadcast(b, squared, 1));
}

/* Half of log2, within 0.004 and exact at powers of two: the float's bits as a line, plus a parabola. */
static nir_value *half_log2(nir_builder *b, nir_value *value)
{
    nir_value *line =
        emit_ffma_imm(b, nir_i2f(b, emit_iand_imm(b, value, INT32_MAX & -LOG_BITS_STEP), 32), 0x1p-23f, -127);
    nir_value *fraction = nir_ffract(b, line);
    return nir_ffma(b, fraction, emit_ffma_imm(b, fraction, -0.5f * LOG_BULGE, 0.5f * LOG_BULGE),
                    emit_fmul_imm(b, line, 0.5f));
}

static nir_value *bias_lod(const texture_lookup *lookup, nir_value *lod)
{
    if (lookup->args.bias)
        lod = nir_fadd(lookup->b, lod, lookup->args.bias);
    return lookup->key->adjusts_lod ? nir_fadd(lookup->b, lod, TEXTURE_MEMBER(lookup, lod_bias)) : lod;
}

/* In texels of the first level. NULL for a lookup that has no gradients. */
static nir_value *squared_footprint(const texture_lookup *lookup, const lod_source *source)
{
    nir_builder *b = lookup->b;
    if (lookup->info.op == NIR_TEX_SAMPLE_GRADIENT)
        return nir_fmax(b, squared_length(b, source, source->gradients[0]),
                        squared_length(b, source, source->gradients[1]));
    bool is_implicit = lookup->info.op != NIR_TEX_SAMPLE_LOD && b->shader->stage == STAGE_FRAGMENT;
    return is_implicit ? implicit_squared_footprint(b, source) : NULL;
}

static nir_value *find_lod(const texture_lookup *lookup, nir_value *squared)
{
    nir_builder *b = lookup->b;
    if (squared)
        return bias_lod(lookup, half_log2(b, squared));
    return bias_lod(lookup, lookup->info.op == NIR_TEX_SAMPLE_LOD ? lookup->args.lod : nir_imm_float(b, 0));
}

static nir_value *clamp_lod(const texture_lookup *lookup, nir_value *lod)
{
    if (!lookup->key->adjusts_lod)
        return lod;
    return emit_fclamp(lookup->b, lod, TEXTURE_MEMBER(lookup, min_lod), TEXTURE_MEMBER(lookup, max_lod));
}

/* The level to read as a float, which has a fraction only when levels are mixed. */
static nir_value *choose_level(const texture_lookup *lookup, nir_value *lod)
{
    nir_builder *b = lookup->b;
    if (lookup->key->mip_filter == PIPE_FILTER_NONE)
        return nir_imm_float(b, 0);
    if (lookup->key->mip_filter == PIPE_FILTER_NEAREST)
        lod = nir_fceil(b, emit_fadd_imm(b, lod, -0.5f));
    return emit_fclamp(b, lod, nir_imm_float(b, 0), nir_i2f(b, TEXTURE_MEMBER(lookup, last_level), 32));
}

/* The first level to read, and an integer whose low WEIGHT_BITS are the weight of the next. */
typedef struct level_choice {
    nir_value *index;
    nir_value *weight;
} level_choice;

static level_choice choose_levels_by_lod(const texture_lookup *lookup, nir_value *lod)
{
    nir_builder *b = lookup->b;
    nir_value *weight = nir_f2i(b, emit_fmul_imm(b, choose_level(lookup, lod), WEIGHT_SCALE), 32);
    return (level_choice){emit_ushr_imm(b, weight, WEIGHT_BITS), weight};
}

/* Where nothing is added to the logarithm, the footprint's own bits are nearly the answer. */
static level_choice choose_levels_by_footprint(const texture_lookup *lookup, nir_value *squared)
{
    nir_builder *b = lookup->b;
    bool is_nearest = lookup->key->mip_filter == PIPE_FILTER_NEAREST;
    int64_t first_bits = is_nearest ? float_to_bits(0.5f) + LOG_BITS_STEP : float_to_bits(1);
    /* CPUs differ in the sign of a NaN. */
    nir_value *line =
        emit_iclamp(b, emit_iadd_imm(b, emit_iand_imm(b, squared, INT32_MAX), -first_bits), nir_imm_int(b, 0),
                    emit_ishl_imm(b, TEXTURE_MEMBER(lookup, last_level), BITS_BELOW_LEVEL));
    nir_value *mantissa = nir_i2f(b, emit_iand_imm(b, line, low_bits(MANTISSA_BITS)), 32);
    nir_value *bulge = nir_fmul(b, mantissa, emit_ffma_imm(b, mantissa, -LOG_BULGE / BIT(MANTISSA_BITS), LOG_BULGE));
    nir_value *logarithm = nir_iadd(b, line, nir_f2i(b, bulge, 32));
    return (level_choice){emit_ushr_imm(b, line, BITS_BELOW_LEVEL),
                          emit_ushr_imm(b, logarithm, BITS_BELOW_LEVEL - WEIGHT_BITS)};
}

static texel filter_levels(const texture_lookup *lookup, level_choice levels)
{
    nir_builder *b = lookup->b;
    texture_level level = load_level(lookup, levels.index, 0);
    texel value = texture_filter_level(lookup, &level);
    if (lookup->key->mip_filter == PIPE_FILTER_NEAREST)
        return value;

    nir_value *has_weight = nir_ilt(b, nir_imm_int(b, 0), emit_iand_imm(b, levels.weight, WEIGHT_SCALE - 1));
    nir_instr *branch = nir_push_if(b, emit_any(b, has_weight));
    level = load_level(lookup, levels.index, 1);
    texel smaller = texture_filter_level(lookup, &level);
    texel mixed = texture_mix_levels(lookup, &value, &smaller, levels.weight);
    /* An infinite texel of no weight would give NaN, and only where another lane has some weight. */
    bool may_be_infinite = format_describe(lookup->key->format)->channels[0].type == CHANNEL_FLOAT;
    for (unsigned i = 0; may_be_infinite && i < value.count; i++)
        mixed.values[i] = nir_select(b, has_weight, mixed.values[i], value.values[i]);
    emit_end_override(b, branch, mixed.values, value.values, value.count);
    return value;
}

static nir_value *layer_count(const texture_lookup *lookup)
{
    nir_value *images = TEXTURE_MEMBER(lookup, first_level.depth);
    if (lookup->info.shape.dim != SAMPLER_DIM_CUBE)
        return images;
    return nir_udiv(lookup->b, images, nir_imm_int(lookup->b, CUBE_FACES));
}

static void choose_layer(texture_lookup *lookup)
{
    nir_builder *b = lookup->b;
    if (!lookup->args.layer)
        return;
    nir_value *last = nir_i2f(b, emit_iadd_imm(b, layer_count(lookup), -1), 32);
    nir_value *nearest = nir_ffloor(b, emit_fadd_imm(b, lookup->args.layer, 0.5f));
    lookup->layer = nir_f2i(b, emit_fclamp(b, nearest, nir_imm_float(b, 0), last), 32);
    if (lookup->info.shape.dim == SAMPLER_DIM_CUBE)
        lookup->layer = emit_imul_imm(b, lookup->layer, CUBE_FACES);
}

/* `lod` is NULL where it can make no difference. `squared` is the footprint that it came from, or NULL. */
static void sample_at_lod(texture_lookup *lookup, nir_value *lod, nir_value *squared, nir_value *results[4])
{
    nir_builder *b = lookup->b;
    const sampler_key *key = lookup->key;
    bool is_plain = squared && !lookup->args.bias && !key->adjusts_lod;
    lookup->is_linear = nir_imm_bool(b, key->mag_filter == PIPE_FILTER_LINEAR);
    if (key->min_filter != key->mag_filter) {
        nir_value *minifies = is_plain ? nir_fge(b, squared, nir_imm_int(b, float_to_bits(1) + LOG_BITS_STEP))
                                       : nir_flt(b, nir_imm_float(b, 0), lod);
        lookup->is_linear = nir_ixor(b, lookup->is_linear, minifies);
    }

    texel value;
    if (key->mip_filter == PIPE_FILTER_NONE) {
        texture_level level = first_level(lookup);
        value = texture_filter_level(lookup, &level);
    } else {
        value = filter_levels(lookup, is_plain ? choose_levels_by_footprint(lookup, squared)
                                               : choose_levels_by_lod(lookup, lod));
    }
    texture_finish(lookup, &value, results);
}

/* The samples that an anisotropic lookup takes along the longer axis of its footprint (GL 4.6, 8.14.1). */
typedef struct probe_line {
    /* A whole number from 1 up, as a float. */
    nir_value *count;
    nir_value *lod;
    nir_value *axis[2];
} probe_line;

static probe_line find_probe_line(const texture_lookup *lookup, const lod_source *source)
{
    /* A footprint that is round but for rounding takes one probe. */
    const float slack = 1.0f / 16;
    nir_builder *b = lookup->b;
    nir_value *steps[2][2];
    nir_value *squared[2];
    for (unsigned along = 0; along < 2; along++) {
        for (unsigned i = 0; i < 2; i++) {
            nir_value *given = source->gradients[along][i];
            steps[along][i] = given ? given : emit_quad_broadcast(b, quad_step(b, source->coord[i]), along);
        }
        squared[along] = squared_length(b, source, steps[along]);
    }
    nir_value *longer = nir_fmax(b, squared[0], squared[1]);
    /* Probes that lie closer than a texel would add nothing. */
    nir_value *shorter = nir_fmax(b, nir_fmin(b, squared[0], squared[1]), nir_imm_float(b, 1));
    nir_value *ratio = nir_fceil(b, emit_fadd_imm(b, nir_fsqrt(b, nir_fdiv(b, longer, shorter)), -slack));

    probe_line line = {.count = emit_fclamp(b, ratio, nir_imm_float(b, 1), TEXTURE_MEMBER(lookup, max_anisotropy))};
    nir_value *spacing = nir_fdiv(b, longer, nir_fmul(b, line.count, line.count));
    line.lod = clamp_lod(lookup, bias_lod(lookup, half_log2(b, spacing)));
    for (unsigned i = 0; i < 2; i++) {
        nir_value *step = nir_select(b, nir_fge(b, squared[0], squared[1]), steps[0][i], steps[1][i]);
        line.axis[i] = nir_select(b, nir_flt(b, nir_imm_float(b, 1), line.count), step, nir_imm_float(b, 0));
    }
    return line;
}

/* All lanes stay in the loop until the last is done, so that each quad can share its level. */
static void sample_along_line(texture_lookup *lookup, const probe_line *line, nir_value *results[4])
{
    nir_builder *b = lookup->b;
    nir_value *share = nir_fdiv(b, nir_imm_float(b, 1), line->count);
    nir_value *zero = nir_imm_float(b, 0);
    /* The four sums, then the middle of the probe's stretch of the line. */
    nir_value *carried[5] = {zero, zero, zero, zero, nir_imm_float(b, 0.5f)};
    nir_instr *loop = nir_push_loop(b, carried, ARRAY_SIZE(carried));
    nir_value *probe = &loop->parameters[4];
    nir_value *position = nir_ffma(b, probe, share, nir_imm_float(b, -0.5f));
    for (unsigned i = 0; i < 2; i++)
        lookup->args.coord[i] = nir_ffma(b, line->axis[i], position, lookup->args.coord[i]);
    sample_at_lod(lookup, line->lod, NULL, carried);

    nir_value *counts = nir_flt(b, probe, line->count);
    for (unsigned i = 0; i < 4; i++)
        carried[i] = nir_fadd(b, &loop->parameters[i], nir_select(b, counts, carried[i], zero));
    carried[4] = emit_fadd_imm(b, probe, 1);
    nir_break_if(b, nir_inot(b, emit_any(b, nir_flt(b, carried[4], line->count))), carried, 4);
    nir_continue(b, carried, ARRAY_SIZE(carried));
    nir_pop_loop(b, loop);
    for (unsigned i = 0; i < 4; i++)
        results[i] = nir_fdiv(b, &loop->results[i], line->count);
}

static bool is_anisotropic(const texture_lookup *lookup)
{
    bool has_gradients = lookup->info.op == NIR_TEX_SAMPLE_GRADIENT ||
                         (lookup->info.op == NIR_TEX_SAMPLE && lookup->b->shader->stage == STAGE_FRAGMENT);
    return lookup->key->is_anisotropic && has_gradients && lookup->dimensions == 2 && !lookup->face;
}

static void emit_sample(texture_lookup *lookup, nir_value *results[4])
{
    const sampler_key *key = lookup->key;
    choose_layer(lookup);
    lod_source source = find_lod_source(lookup);
    if (is_anisotropic(lookup)) {
        probe_line line = find_probe_line(lookup, &source);
        sample_along_line(lookup, &line, results);
        return;
    }
    bool needs_lod = key->mip_filter != PIPE_FILTER_NONE || key->min_filter != key->mag_filter;
    nir_value *squared = needs_lod ? squared_footprint(lookup, &source) : NULL;
    sample_at_lod(lookup, needs_lod ? clamp_lod(lookup, find_lod(lookup, squared)) : NULL, squared, results);
}

static void emit_gather(texture_lookup *lookup, nir_value *results[4])
{
    /* Counter-clockwise, from the first texel of the second row. */
    static const uint8_t order[4] = {2, 3, 1, 0};
    choose_layer(lookup);
    find_lod_source(lookup);
    lookup->is_linear = nir_imm_bool(lookup->b, true);
    texture_level level = first_level(lookup);
    texel texels[4];
    texture_read_footprint(lookup, &level, texels);
    for (unsigned i = 0; i < 4; i++) {
        nir_value *channels[4];
        texture_finish(lookup, &texels[order[i]], channels);
        results[i] = channels[lookup->info.gather_component];
    }
}

texel_place texture_locate(const texture_lookup *lookup)
{
    nir_builder *b = lookup->b;
    const nir_tex_args *args = &lookup->args;
    texture_level level = explicit_level(lookup);
    nir_value *pitches[3] = {nir_imm_int(b, format_describe(lookup->key->format)->block_bytes), level.row_pitch,
                             level.layer_pitch};
    nir_value *is_inside =
        args->lod ? nir_uge(b, TEXTURE_MEMBER(lookup, last_level), args->lod) : nir_imm_bool(b, true);
    nir_value *offset = level.offset;
    for (unsigned axis = 0; axis < 3; axis++) {
        nir_value *index = axis < lookup->dimensions ? args->coord[axis] : axis == 2 ? args->layer : NULL;
        if (!index)
            continue;
        if (args->offset[axis])
            index = nir_iadd(b, index, args->offset[axis]);
        is_inside = nir_iand(b, is_inside, nir_ult(b, index, level_size(b, &level, axis)));
        offset = nir_iadd(b, offset, nir_imul(b, index, pitches[axis]));
    }
    if (args->sample) {
        is_inside = nir_iand(b, is_inside, nir_ult(b, args->sample, nir_imm_int(b, lookup->key->samples)));
        offset = nir_iadd(b, offset, nir_imul(b, args->sample, TEXTURE_MEMBER(lookup, first_level.sample_pitch)));
    }
    return (texel_place){is_inside, nir_select(b, is_inside, offset, nir_imm_int(b, 0))};
}

/* A texel outside the texture reads as zeros. */
static void emit_fetch(texture_lookup *lookup, nir_value *results[4])
{
    nir_builder *b = lookup->b;
    texel_place place = texture_locate(lookup);
    texel value = texture_read(lookup, place.offset);
    for (unsigned i = 0; i < value.count; i++) {
        if (!nir_is_constant(value.values[i]))
            value.values[i] = nir_select(b, place.is_inside, value.values[i], nir_imm_int(b, 0));
    }
    texture_finish(lookup, &value, results);
}

static void emit_size_query(texture_lookup *lookup, nir_value *results[4])
{
    texture_level level = explicit_level(lookup);
    for (unsigned axis = 0; axis < lookup->dimensions; axis++)
        results[axis] = level_size(lookup->b, &level, axis);
    if (lookup->info.shape.is_array)
        results[lookup->dimensions] = layer_count(lookup);
}

static void emit_levels_query(texture_lookup *lookup, nir_value *results[4])
{
    results[0] = emit_iadd_imm(lookup->b, TEXTURE_MEMBER(lookup, last_level), 1);
}

static void emit_samples_query(texture_lookup *lookup, nir_value *results[4])
{
    results[0] = nir_imm_int(lookup->b, lookup->key->samples);
}

static void emit_lod_query(texture_lookup *lookup, nir_value *results[4])
{
    lod_source source = find_lod_source(lookup);
    results[1] = find_lod(lookup, squared_footprint(lookup, &source));
    results[0] = choose_level(lookup, clamp_lod(lookup, results[1]));
}

static const struct {
    void (*emit)(texture_lookup *lookup, nir_value *results[4]);
    bool is_query;
} texture_ops[] = {
    [NIR_TEX_SAMPLE] = {emit_sample, false},
    [NIR_TEX_SAMPLE_LOD] = {emit_sample, false},
    [NIR_TEX_SAMPLE_GRADIENT] = {emit_sample, false},
    [NIR_TEX_FETCH] = {emit_fetch, false},
    [NIR_TEX_GATHER] = {emit_gather, false},
    [NIR_TEX_QUERY_SIZE] = {emit_size_query, true},
    [NIR_TEX_QUERY_LEVELS] = {emit_levels_query, true},
    [NIR_TEX_QUERY_SAMPLES] = {emit_samples_query, true},
    [NIR_TEX_QUERY_LOD] = {emit_lod_query, true},
};

void emit_texture_work(texture_lookup *lookup, nir_value *results[4])
{
    nir_builder *b = lookup->b;
    if (lookup->key->format != FORMAT_NONE) {
        texture_ops[lookup->info.op].emit(lookup, results);
        return;
    }
    /* A unit without a view reads as (0, 0, 0, 1). */
    nir_value *one = lookup->info.shape.result == TYPE_FLOAT ? nir_imm_float(b, 1) : nir_imm_int(b, 1);
    for (unsigned i = 0; i < 4 && !texture_ops[lookup->info.op].is_query; i++) {
        if ((lookup->info.op == NIR_TEX_GATHER ? lookup->info.gather_component : i) == 3)
            results[i] = one;
    }
}

void emit_texture_op(nir_builder *b, nir_instr *tex, const sampler_key *keys, bool lanes_form_block)
{
    replace_with_lookup((texture_lookup){.b = b, .lanes_form_block = lanes_form_block}, tex, keys, tex->tex.unit);
}
