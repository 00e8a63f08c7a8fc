/* Wraps coordinates, reads the texels around them, and filters those (GL 4.6, 8.14.2). */
#include "drivers/cpu/shader/pixel.h"
#include "drivers/cpu/shader/texture.h"

#define MAX_TAPS 8

/* The one or two texels that a lookup reads along one axis. */
typedef struct axis_taps {
    /* Before wrapping; from -1 up, or in a gather from -2. */
    nir_value *first;
    /* Always in range. */
    nir_value *index[2];
    /* NULL where the wrap mode never reaches the border. */
    nir_value *is_border[2];
    /* Its low WEIGHT_BITS are the weight of the second. */
    nir_value *weight;
    /* Where the second is not simply the next texel, as it repeats or clamps. NULL if there are other such places. */
    nir_value *is_last;
    bool repeats;
} axis_taps;

/* Tap n takes, along axis a, the texel that bit a of n names. */
typedef struct footprint {
    axis_taps axes[3];
    unsigned tap_count;
    nir_value *offsets[MAX_TAPS];
    nir_value *words[MAX_TAPS][PIXEL_MAX_WORDS];
} footprint;

static unsigned texel_bytes(const texture_lookup *lookup)
{
    return format_describe(lookup->key->format)->block_bytes;
}

static bool is_seamless(const texture_lookup *lookup)
{
    return lookup->face && lookup->key->seamless_cube && !nir_is_always(lookup->is_linear, false);
}

static pipe_wrap wrap_of_axis(const texture_lookup *lookup, unsigned axis)
{
    if (lookup->face && lookup->key->seamless_cube)
        return PIPE_WRAP_CLAMP_TO_EDGE;
    return lookup->key->wrap[axis];
}

static bool is_mirrored(pipe_wrap wrap)
{
    return wrap == PIPE_WRAP_MIRRORED_REPEAT || wrap == PIPE_WRAP_MIRROR_CLAMP_TO_EDGE ||
           wrap == PIPE_WRAP_MIRROR_CLAMP || wrap == PIPE_WRAP_MIRROR_CLAMP_TO_BORDER;
}

static nir_value *whole_texels(nir_builder *b, nir_value *fractions)
{
    return emit_fmul_imm(b, fractions, 1.0f / WEIGHT_SCALE);
}

/* A coordinate near the range from 0 to 1, in which the rest of its wrap mode is a matter of the edges. */
typedef struct folded_coordinate {
    nir_value *value;
    /* What turns it into fractions of a texel. */
    nir_value *scale;
    /* For a gather: the lanes in which it runs against the original. NULL where none can. */
    nir_value *is_reversed;
} folded_coordinate;

static folded_coordinate fold_coordinate(const texture_lookup *lookup, unsigned axis, nir_value *scale)
{
    nir_builder *b = lookup->b;
    bool is_normalized = lookup->info.shape.dim != SAMPLER_DIM_RECT;
    nir_value *coord = lookup->args.coord[axis];
    folded_coordinate folded = {.scale = is_normalized ? scale : nir_imm_float(b, WEIGHT_SCALE)};
    if (lookup->args.offset[axis]) {
        nir_value *offset = nir_i2f(b, lookup->args.offset[axis], 32);
        coord = nir_fadd(b, coord, nir_fdiv(b, offset, whole_texels(b, folded.scale)));
    }

    pipe_wrap wrap = wrap_of_axis(lookup, axis);
    if (wrap == PIPE_WRAP_REPEAT && is_normalized)
        coord = nir_ffract(b, coord);
    if (wrap == PIPE_WRAP_MIRRORED_REPEAT && is_normalized)
        coord = nir_fsub(b, coord, emit_fmul_imm(b, nir_fround_even(b, emit_fmul_imm(b, coord, 0.5f)), 2));
    if (is_mirrored(wrap) && lookup->info.op == NIR_TEX_GATHER)
        folded.is_reversed = nir_flt(b, coord, nir_imm_float(b, 0));
    if (is_mirrored(wrap))
        coord = nir_fabs(b, coord);
    if (wrap == PIPE_WRAP_CLAMP || wrap == PIPE_WRAP_MIRROR_CLAMP) {
        /* Just short of the edge, so that the nearest texel is never the border. */
        nir_value *limit = is_normalized ? nir_imm_float(b, 1) : whole_texels(b, scale);
        coord = emit_fclamp(b, coord, nir_imm_float(b, 0), emit_fmul_imm(b, limit, 1 - 0x1p-23f));
    }
    folded.value = coord;
    return folded;
}

/*
 * The position of the first tap, in fractions of a texel. Lanes that take the nearest texel are at its centre. If all
 * do, it is in whole texels, and has yet to be rounded down.
 */
static nir_value *tap_position(const texture_lookup *lookup, const folded_coordinate *folded)
{
    nir_builder *b = lookup->b;
    nir_value *scale = folded->scale;
    nir_value *coord = folded->value;
    nir_value *linear = NULL;
    if (!nir_is_always(lookup->is_linear, false))
        linear = nir_ffma(b, coord, scale, nir_imm_float(b, -0.5f * WEIGHT_SCALE));
    /* From a texel's very centre, the footprint goes on in the direction of the original coordinate. */
    if (linear && folded->is_reversed)
        linear = nir_fsub(b, linear, nir_b2f(b, folded->is_reversed, 32));
    if (nir_is_always(lookup->is_linear, true))
        return linear;

    nir_value *nearest = nir_fmul(b, coord, whole_texels(b, scale));
    if (!linear)
        return nearest;
    nearest = nir_ffloor(b, nearest);
    if (is_seamless(lookup))
        nearest = nir_fmin(b, nearest, emit_fadd_imm(b, whole_texels(b, scale), -1));
    return nir_select(b, lookup->is_linear, linear, emit_fmul_imm(b, nearest, WEIGHT_SCALE));
}

static void swap_where(nir_builder *b, nir_value *condition, nir_value *pair[2])
{
    nir_value *first = nir_select(b, condition, pair[1], pair[0]);
    pair[1] = nir_select(b, condition, pair[0], pair[1]);
    pair[0] = first;
}

static axis_taps find_axis_taps(const texture_lookup *lookup, const texture_level *level, unsigned axis,
                                bool has_two_taps)
{
    nir_builder *b = lookup->b;
    pipe_wrap wrap = wrap_of_axis(lookup, axis);
    bool has_border = wrap_has_border(wrap);
    /* A gather shows both taps whatever their weights, so it may not clamp the first onto the edge. */
    bool leaves_edge = has_border || is_seamless(lookup) || lookup->info.op == NIR_TEX_GATHER;
    bool gathers_border = has_border && lookup->info.op == NIR_TEX_GATHER;
    float unit = has_two_taps ? WEIGHT_SCALE : 1;
    nir_value *last = level->last[axis];

    folded_coordinate folded = fold_coordinate(lookup, axis, level->scale[axis]);
    nir_value *position = tap_position(lookup, &folded);
    if (wrap != PIPE_WRAP_REPEAT) {
        float reach = has_border ? 0 : leaves_edge && has_two_taps ? -1 : -unit;
        nir_value *high = emit_ffma_imm(b, level->scale[axis], unit / WEIGHT_SCALE, reach);
        float low = gathers_border ? -2 * unit : leaves_edge ? -unit : 0;
        position = emit_fclamp(b, position, nir_imm_float(b, low), high);
    }

    /* Where a position cannot be negative, the conversion itself rounds down. */
    if (!has_two_taps && wrap != PIPE_WRAP_REPEAT && leaves_edge)
        position = nir_ffloor(b, position);
    axis_taps taps = {.weight = (has_two_taps ? nir_f2i_round : nir_f2i)(b, position, 32)};
    taps.first = has_two_taps ? nir_ishr(b, taps.weight, nir_imm_int(b, WEIGHT_BITS)) : taps.weight;
    if (wrap == PIPE_WRAP_REPEAT) {
        /* As unsigned, both -1 and what NaN converts to are large. */
        taps.index[0] = nir_umin(b, taps.first, last);
        taps.is_last = nir_ieq(b, taps.index[0], last);
        taps.repeats = true;
        taps.index[1] = nir_select(b, taps.is_last, nir_imm_int(b, 0), emit_iadd_imm(b, taps.index[0], 1));
        return taps;
    }

    nir_value *unwrapped[2] = {taps.first, emit_iadd_imm(b, taps.first, 1)};
    taps.index[0] = leaves_edge ? emit_iclamp(b, taps.first, nir_imm_int(b, 0), last) : taps.first;
    taps.index[1] = nir_imin(b, gathers_border ? nir_imax(b, unwrapped[1], nir_imm_int(b, 0)) : unwrapped[1], last);
    taps.is_last = leaves_edge ? NULL : nir_ieq(b, taps.first, last);
    /* A mirror has no border at 0. */
    for (unsigned i = 0; has_border && i < 2; i++)
        taps.is_border[i] = (is_mirrored(wrap) ? nir_ilt : nir_ine)(b, taps.index[i], unwrapped[i]);
    if (folded.is_reversed) {
        swap_where(b, folded.is_reversed, taps.index);
        if (has_border)
            swap_where(b, folded.is_reversed, taps.is_border);
    }
    return taps;
}

/* Replaces the offsets of footprints that leave their face with those on the neighbouring faces. */
static void wrap_around_cube(const texture_lookup *lookup, const texture_level *level, nir_value *cube_offset,
                             footprint *taps)
{
    nir_builder *b = lookup->b;
    nir_value *farthest = nir_umax(b, taps->axes[0].first, taps->axes[1].first);
    nir_instr *branch = nir_push_if(b, emit_any(b, nir_uge(b, farthest, level->last[0])));
    nir_value *values[CUBE_WRAP_VALUE_COUNT] = {
        [CUBE_WRAP_X] = taps->axes[0].first,
        [CUBE_WRAP_Y] = taps->axes[1].first,
        [CUBE_WRAP_FACE] = lookup->face,
        [CUBE_WRAP_SIZE] = level_size(b, level, 0),
        [CUBE_WRAP_TEXEL_BYTES] = nir_imm_int(b, texel_bytes(lookup)),
        [CUBE_WRAP_ROW_PITCH] = level->row_pitch,
        [CUBE_WRAP_FACE_PITCH] = level->layer_pitch,
    };
    nir_value *offsets[4];
    nir_call_routine(b, emit_address(b, (uintptr_t)cube_wrap_footprint), emit_address(b, 0), values,
                     CUBE_WRAP_VALUE_COUNT, offsets, 4);
    for (unsigned tap = 0; tap < 4; tap++)
        offsets[tap] = nir_iadd(b, cube_offset, offsets[tap]);
    emit_end_override(b, branch, offsets, taps->offsets, 4);
}

/* The bytes from the start of an axis to its second tap. The first one's save a multiplication, where they can. */
static nir_value *second_step(nir_builder *b, const axis_taps *taps, nir_value *first_step, nir_value *pitch)
{
    nir_value *zero = nir_imm_int(b, 0);
    if (!taps->is_last)
        return nir_imul(b, taps->index[1], pitch);
    if (taps->repeats)
        return nir_select(b, taps->is_last, zero, nir_iadd(b, first_step, pitch));
    return nir_iadd(b, first_step, nir_select(b, taps->is_last, zero, pitch));
}

static void find_offsets(const texture_lookup *lookup, const texture_level *level, footprint *taps)
{
    nir_builder *b = lookup->b;
    nir_value *cube_offset = level->offset;
    if (lookup->layer)
        cube_offset = nir_iadd(b, cube_offset, nir_imul(b, lookup->layer, level->layer_pitch));
    taps->offsets[0] = cube_offset;
    if (lookup->face)
        taps->offsets[0] = nir_iadd(b, cube_offset, nir_imul(b, lookup->face, level->layer_pitch));

    /* From the slowest axis to the fastest, each doubles the taps. */
    unsigned per_axis = taps->tap_count > 1 ? 2 : 1;
    nir_value *pitches[3] = {nir_imm_int(b, texel_bytes(lookup)), level->row_pitch, level->layer_pitch};
    for (unsigned axis = lookup->dimensions, count = 1; axis-- > 0; count *= per_axis) {
        nir_value *steps[2] = {nir_imul(b, taps->axes[axis].index[0], pitches[axis])};
        if (per_axis > 1)
            steps[1] = second_step(b, &taps->axes[axis], steps[0], pitches[axis]);
        for (unsigned tap = count * per_axis; tap-- > 0;)
            taps->offsets[tap] = nir_iadd(b, taps->offsets[tap / per_axis], steps[tap % per_axis]);
    }

    if (is_seamless(lookup))
        wrap_around_cube(lookup, level, cube_offset, taps);
}

static void load_bytes(const texture_lookup *lookup, nir_value *offset, unsigned bytes, nir_value **words)
{
    nir_value *data = texture_pointer(lookup, offsetof(kernel_texture, data));
    unsigned size = MIN(bytes, sizeof(uint32_t));
    nir_load_memory(lookup->b, data, offset, 0, size, MEMORY_FIXED, words, DIVIDE_ROUND_UP(bytes, size));
}

/* Whether the texel after the first tap may stand in for the second, even at an edge, where its weight is zero. */
static bool neighbour_is_harmless(const texture_lookup *lookup)
{
    pipe_wrap wrap = wrap_of_axis(lookup, 0);
    bool clamps = wrap != PIPE_WRAP_REPEAT && !wrap_has_border(wrap);
    bool is_finite = format_describe(lookup->key->format)->channels[0].type != CHANNEL_FLOAT;
    return clamps && is_finite && !is_seamless(lookup) && lookup->info.op != NIR_TEX_GATHER;
}

/* The lanes in which some row's two taps are not neighbours. */
static nir_value *find_split_lanes(const texture_lookup *lookup, const footprint *taps)
{
    nir_builder *b = lookup->b;
    const axis_taps *across = &taps->axes[0];
    const axis_taps *down = &taps->axes[1];
    if (across->is_last)
        return across->is_last;
    nir_value *is_split = nir_ine(b, emit_iadd_imm(b, across->index[0], 1), across->index[1]);
    if (!is_seamless(lookup))
        return is_split;
    return nir_ior(b, is_split, nir_ine(b, emit_iadd_imm(b, down->index[0], 1), down->index[1]));
}

/* The offset of a row's second tap, from little that the first did not need. So only the rare branch pays for it. */
static nir_value *second_offset(const texture_lookup *lookup, const footprint *taps, unsigned row)
{
    nir_builder *b = lookup->b;
    const axis_taps *across = &taps->axes[0];
    if (!across->is_last)
        return taps->offsets[2 * row + 1];
    nir_value *pitch = nir_imm_int(b, texel_bytes(lookup));
    nir_value *back = across->repeats ? nir_ineg(b, nir_imul(b, across->index[0], pitch)) : nir_imm_int(b, 0);
    return nir_iadd(b, taps->offsets[2 * row], nir_select(b, across->is_last, back, pitch));
}

/* Loads each row's two taps at once, and the second ones again if in some lane they are not neighbours. */
static void load_pairs(const texture_lookup *lookup, footprint *taps)
{
    nir_builder *b = lookup->b;
    unsigned bytes = texel_bytes(lookup);
    unsigned rows = taps->tap_count / 2;
    nir_value *seconds[MAX_TAPS / 2];
    for (unsigned row = 0; row < rows; row++) {
        nir_value *pair[2];
        /* A whole word gathers faster than half of one, and decoding ignores what follows a texel. */
        load_bytes(lookup, taps->offsets[2 * row], MAX(2 * bytes, sizeof(uint32_t)), pair);
        taps->words[2 * row][0] = pair[0];
        seconds[row] = bytes == sizeof(uint32_t) ? pair[1] : emit_ushr_imm(b, pair[0], 8 * bytes);
    }

    if (!neighbour_is_harmless(lookup)) {
        nir_instr *branch = nir_push_if(b, emit_any(b, find_split_lanes(lookup, taps)));
        nir_value *reloaded[MAX_TAPS / 2];
        for (unsigned row = 0; row < rows; row++)
            load_bytes(lookup, second_offset(lookup, taps, row), bytes, &reloaded[row]);
        emit_end_override(b, branch, reloaded, seconds, rows);
    }
    for (unsigned row = 0; row < rows; row++)
        taps->words[2 * row + 1][0] = seconds[row];
}

static void load_scattered(const texture_lookup *lookup, const texture_level *level, footprint *taps)
{
    find_offsets(lookup, level, taps);
    if (taps->tap_count > 1 && texel_bytes(lookup) <= sizeof(uint32_t)) {
        load_pairs(lookup, taps);
        return;
    }
    for (unsigned tap = 0; tap < taps->tap_count; tap++)
        load_bytes(lookup, taps->offsets[tap], texel_bytes(lookup), taps->words[tap]);
}

/* Whether the texture is set up as a picture is: one that is composited or filtered, upright and seldom shrunk. */
static bool may_be_upright(const texture_lookup *lookup)
{
    const sampler_key *key = lookup->key;
    bool is_picture = lookup->dimensions == 2 && !lookup->face && !lookup->layer && !lookup->args.comparator &&
                      key->mip_filter == PIPE_FILTER_NONE && !key->is_anisotropic &&
                      key->wrap[0] == PIPE_WRAP_CLAMP_TO_EDGE && key->wrap[1] == PIPE_WRAP_CLAMP_TO_EDGE;
    return lookup->lanes_form_block && is_picture && texel_bytes(lookup) == sizeof(uint32_t) &&
           neighbour_is_harmless(lookup);
}

/*
 * Where each row of the block of pixels reads within four texels of one row, two loads and a shuffle fetch a tap for
 * all lanes. Each axis is checked by itself, so the lookups of a convolution share most of that.
 */
static void load_upright_or_scattered(const texture_lookup *lookup, const texture_level *level, footprint *taps)
{
    enum {
        WINDOW_TEXELS = 4,
        BOTTOM_LANE = 2
    };
    nir_builder *b = lookup->b;
    nir_value *row_lane = emit_iand_imm(b, nir_lane_index(b), BOTTOM_LANE);
    nir_value *first_column = nir_read_lane(b, taps->axes[0].index[0], 0);
    nir_value *column = nir_isub(b, taps->axes[0].index[0], first_column);
    nir_value *place = nir_ior(b, column, emit_imul_imm(b, row_lane, WINDOW_TEXELS / BOTTOM_LANE));
    nir_value *window = nir_address_add(b, texture_pointer(lookup, offsetof(kernel_texture, data)),
                                        emit_imul_imm(b, first_column, sizeof(uint32_t)));
    nir_value *rows[2] = {nir_imul(b, taps->axes[1].index[0], level->row_pitch)};
    rows[1] = second_step(b, &taps->axes[1], rows[0], level->row_pitch);
    nir_value *tops[2] = {nir_read_lane(b, rows[0], 0), nir_read_lane(b, rows[1], 0)};
    nir_value *bottoms[2] = {nir_read_lane(b, rows[0], BOTTOM_LANE), nir_read_lane(b, rows[1], BOTTOM_LANE)};
    nir_value *fits = nir_iand(b, nir_ult(b, column, nir_imm_int(b, WINDOW_TEXELS)),
                               nir_ieq(b, rows[0], nir_shuffle(b, rows[0], row_lane)));

    nir_value *words[4];
    nir_instr *branch = nir_push_if(b, nir_ieq(b, nir_ballot(b, fits), nir_imm_int(b, low_bits(JIT_LANES))));
    for (unsigned tap = 0; tap < taps->tap_count; tap++) {
        nir_value *texels = nir_load_quads(b, window, tops[tap / 2], bottoms[tap / 2], tap % 2 * sizeof(uint32_t),
                                           sizeof(uint32_t), MEMORY_FIXED);
        words[tap] = nir_shuffle(b, texels, place);
    }
    nir_yield(b, words, taps->tap_count);
    nir_push_else(b, branch);
    load_scattered(lookup, level, taps);
    for (unsigned tap = 0; tap < taps->tap_count; tap++)
        words[tap] = taps->words[tap][0];
    nir_yield(b, words, taps->tap_count);
    nir_pop_if(b, branch);
    for (unsigned tap = 0; tap < taps->tap_count; tap++)
        taps->words[tap][0] = &branch->results[tap];
}

static void substitute_border(const texture_lookup *lookup, footprint *taps, unsigned tap)
{
    nir_builder *b = lookup->b;
    nir_value *is_border = NULL;
    for (unsigned axis = 0; axis < lookup->dimensions; axis++) {
        nir_value *along_axis = taps->axes[axis].is_border[(tap >> axis) & 1];
        if (along_axis)
            is_border = is_border ? nir_ior(b, is_border, along_axis) : along_axis;
    }
    for (unsigned word = 0; is_border && word < pixel_word_count(lookup->key->format); word++) {
        nir_value *border = texture_member(lookup, offsetof(kernel_texture, border) + word * sizeof(uint32_t));
        taps->words[tap][word] = nir_select(b, is_border, border, taps->words[tap][word]);
    }
}

static void load_footprint(const texture_lookup *lookup, const texture_level *level, footprint *taps)
{
    bool has_two_taps = !nir_is_always(lookup->is_linear, false);
    taps->tap_count = has_two_taps ? BIT(lookup->dimensions) : 1;
    for (unsigned axis = 0; axis < lookup->dimensions; axis++)
        taps->axes[axis] = find_axis_taps(lookup, level, axis, has_two_taps);
    (may_be_upright(lookup) ? load_upright_or_scattered : load_scattered)(lookup, level, taps);
    for (unsigned tap = 0; tap < taps->tap_count; tap++)
        substitute_border(lookup, taps, tap);
}

static nir_value *compare_floats(nir_builder *b, pipe_compare compare, nir_value *reference, nir_value *depth)
{
    if (compare == PIPE_COMPARE_EQUAL || compare == PIPE_COMPARE_NOT_EQUAL)
        return (compare == PIPE_COMPARE_EQUAL ? nir_feq : nir_fne)(b, reference, depth);
    if (compare & PIPE_COMPARE_LESS)
        return compare & PIPE_COMPARE_EQUAL ? nir_fge(b, depth, reference) : nir_flt(b, reference, depth);
    return compare & PIPE_COMPARE_EQUAL ? nir_fge(b, reference, depth) : nir_flt(b, depth, reference);
}

/* The taps share their reference, so it takes the step that makes a test strict. */
static nir_value *compare_integers(nir_builder *b, pipe_compare compare, nir_value *reference, nir_value *depth)
{
    if (compare == PIPE_COMPARE_EQUAL || compare == PIPE_COMPARE_NOT_EQUAL)
        return (compare == PIPE_COMPARE_EQUAL ? nir_ieq : nir_ine)(b, reference, depth);
    int step = compare & PIPE_COMPARE_EQUAL ? 1 : 0;
    if (compare & PIPE_COMPARE_LESS)
        return nir_ilt(b, emit_iadd_imm(b, reference, -step), depth);
    return nir_ilt(b, depth, emit_iadd_imm(b, reference, step));
}

/* GL 4.6, 8.23.1. For a fixed-point texture, the reference is rounded as a depth that is written to it would be. */
static nir_value *compare_depth(const texture_lookup *lookup, nir_value *word)
{
    nir_builder *b = lookup->b;
    const format_info *info = format_describe(lookup->key->format);
    format_channel channel = info->channels[info->swizzle[0]];
    pipe_compare compare = lookup->key->compare;
    if (compare == PIPE_COMPARE_NEVER || compare == PIPE_COMPARE_ALWAYS)
        return nir_imm_bool(b, compare == PIPE_COMPARE_ALWAYS);
    if (channel.type == CHANNEL_FLOAT)
        return compare_floats(b, compare, lookup->args.comparator, word);

    nir_value *depth = emit_iand_imm(b, emit_ushr_imm(b, word, channel.shift), low_bits(channel.bits));
    return compare_integers(b, compare, emit_float_to_unorm(b, lookup->args.comparator, channel.bits), depth);
}

static texel decode_to_channels(const texture_lookup *lookup, nir_value *const *words)
{
    const format_info *info = format_describe(lookup->key->format);
    if (info->has_depth && !lookup->key->reads_stencil && lookup->args.comparator && lookup->key->compare_enabled)
        return (texel){.values = {nir_b2f(lookup->b, compare_depth(lookup, words[0]), 32)}, .count = 1};

    texel value = {.count = 4};
    emit_unpack_pixel(lookup->b, lookup->key->format, words, value.values);
    if (!info->has_depth && !info->has_stencil)
        return value;
    return (texel){.values = {value.values[lookup->key->reads_stencil]}, .count = 1};
}

static texel decode_to_halves(const texture_lookup *lookup, nir_value *word)
{
    nir_builder *b = lookup->b;
    texel value = {.count = 1, .is_in_halves = true};
    if (texel_bytes(lookup) == 1) {
        value.values[0] = emit_iand_imm(b, word, UINT8_MAX);
    } else if (texel_bytes(lookup) == 2) {
        value.values[0] = emit_permute(b, word, BYTE_ORDER4(0, NO_BYTE, 1, NO_BYTE));
    } else {
        value.values[0] = emit_byte_pair(b, word, 0);
        value.values[1] = emit_byte_pair(b, word, 1);
        value.count = 2;
    }
    return value;
}

/* Only texels that have some weight count (ARB_texture_filter_minmax), and the first always has. */
static texel reduce(const texture_lookup *lookup, const texel *first, const texel *second, nir_value *weight)
{
    nir_builder *b = lookup->b;
    nir_value *counts = nir_ine(b, emit_iand_imm(b, weight, WEIGHT_SCALE - 1), nir_imm_int(b, 0));
    texel result = *first;
    for (unsigned i = 0; i < first->count; i++) {
        nir_value *other = nir_select(b, counts, second->values[i], first->values[i]);
        result.values[i] =
            (lookup->key->reduction == PIPE_REDUCE_MIN ? nir_fmin : nir_fmax)(b, first->values[i], other);
    }
    return result;
}

/* `weight` is an integer whose low WEIGHT_BITS count. */
static texel mix(const texture_lookup *lookup, const texel *first, const texel *second, nir_value *weight)
{
    nir_builder *b = lookup->b;
    if (lookup->key->reduction != PIPE_REDUCE_AVERAGE)
        return reduce(lookup, first, second, weight);
    if (first->is_in_halves) {
        /* imul_round_2x16 takes a fraction of 15 bits. */
        weight = emit_ushr_imm(b, emit_permute(b, weight, BYTE_ORDER4(NO_BYTE, 0, NO_BYTE, 0)), 1);
    } else {
        weight = emit_fmul_imm(b, nir_i2f(b, emit_iand_imm(b, weight, WEIGHT_SCALE - 1), 32), 1.0f / WEIGHT_SCALE);
    }

    texel result = *first;
    for (unsigned i = 0; i < first->count; i++) {
        nir_value *from = first->values[i];
        nir_value *to = second->values[i];
        if (first->is_in_halves)
            result.values[i] = nir_iadd_2x16(b, from, nir_imul_round_2x16(b, nir_isub_2x16(b, to, from), weight));
        else if (!nir_is_constant(from))
            result.values[i] = nir_ffma(b, nir_fsub(b, to, from), weight, from);
    }
    return result;
}

texel texture_filter_level(const texture_lookup *lookup, const texture_level *level)
{
    texture_lookup reduced = *lookup;
    if (lookup->key->is_one_row)
        reduced.dimensions = 1;
    footprint taps;
    load_footprint(&reduced, level, &taps);

    bool filters = taps.tap_count > 1 || lookup->key->mip_filter == PIPE_FILTER_LINEAR;
    bool uses_halves =
        filters && is_unorm8_format(lookup->key->format) && lookup->key->reduction == PIPE_REDUCE_AVERAGE;
    texel texels[MAX_TAPS];
    for (unsigned tap = 0; tap < taps.tap_count; tap++)
        texels[tap] =
            uses_halves ? decode_to_halves(lookup, taps.words[tap][0]) : decode_to_channels(lookup, taps.words[tap]);

    for (unsigned count = taps.tap_count / 2, axis = 0; count > 0; count /= 2, axis++) {
        for (unsigned i = 0; i < count; i++)
            texels[i] = mix(lookup, &texels[2 * i], &texels[2 * i + 1], taps.axes[axis].weight);
    }
    return texels[0];
}

texel texture_mix_levels(const texture_lookup *lookup, const texel *first, const texel *second, nir_value *weight)
{
    return mix(lookup, first, second, weight);
}

texel texture_read(const texture_lookup *lookup, nir_value *offset)
{
    nir_value *words[PIXEL_MAX_WORDS];
    load_bytes(lookup, offset, texel_bytes(lookup), words);
    return decode_to_channels(lookup, words);
}

void texture_read_footprint(const texture_lookup *lookup, const texture_level *level, texel texels[4])
{
    footprint taps;
    load_footprint(lookup, level, &taps);
    for (unsigned tap = 0; tap < 4; tap++)
        texels[tap] = decode_to_channels(lookup, taps.words[tap]);
}

void texture_finish(const texture_lookup *lookup, const texel *value, nir_value *results[4])
{
    static const uint8_t single_channel[4] = {SWIZZLE_X, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE};
    nir_builder *b = lookup->b;
    const format_info *info = format_describe(lookup->key->format);
    bool is_integer = info->is_integer || lookup->key->reads_stencil;

    nir_value *channels[4];
    if (value->is_in_halves) {
        nir_value *stored[4] = {0};
        for (unsigned i = 0; i < info->channel_count; i++)
            stored[i] = emit_unorm8_to_float(b, value->values[i % value->count], 2 * (i / value->count));
        emit_swizzle(b, info->swizzle, false, stored, channels);
    } else if (value->count == 1) {
        emit_swizzle(b, single_channel, is_integer, value->values, channels);
    } else {
        memcpy(channels, value->values, sizeof(channels));
    }
    emit_swizzle(b, lookup->key->swizzle, is_integer, channels, results);
}
