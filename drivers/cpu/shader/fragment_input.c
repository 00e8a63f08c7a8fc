/* Interpolates a fragment shader's inputs (GL 4.6, 14.6.1). */
#include "compiler/nir/nir_selected_inputs.h"
#include "drivers/cpu/shader/fragment.h"
#include "drivers/cpu/shader/pixel.h"
#include "pipe/samples.h"

/* A sample's offset along one axis fits these. */
#define OFFSET_BITS 4

/* A 32-bit member of each lane's kernel_triangle. */
static nir_value *triangle_member(nir_builder *b, const fragment_builder *builder, size_t offset)
{
    nir_value *triangles = EMIT_WORK_POINTER(b, fragment_work, triangles);
    if (builder->loop == LOOP_OVER_SPANS)
        return emit_load(b, triangles, builder->triangles[0], offset, sizeof(float));

    /* One load serves the four members around it. */
    nir_value *group = nir_load_quads(b, triangles, builder->triangles[0], builder->triangles[1],
                                      offset - offset % QUAD_BYTES, sizeof(float), MEMORY_FIXED);
    return emit_quad_broadcast(b, group, offset % QUAD_BYTES / sizeof(float));
}

static nir_value *evaluate_plane(nir_builder *b, const fragment_builder *builder, size_t plane, nir_value *x,
                                 nir_value *y)
{
    nir_value *row = nir_ffma(b, triangle_member(b, builder, plane + offsetof(kernel_plane, dy)), y,
                              triangle_member(b, builder, plane + offsetof(kernel_plane, origin)));
    return nir_ffma(b, triangle_member(b, builder, plane + offsetof(kernel_plane, dx)), x, row);
}

/* Without fusing, as the depth test computes it. */
static nir_value *evaluate_depth(nir_builder *b, const fragment_builder *builder)
{
    nir_value *row =
        nir_fmul(b, triangle_member(b, builder, offsetof(kernel_triangle, depth.dy)), builder->position[1]);
    row = nir_fadd(b, row, triangle_member(b, builder, offsetof(kernel_triangle, depth.origin)));
    return nir_fadd(
        b, nir_fmul(b, triangle_member(b, builder, offsetof(kernel_triangle, depth.dx)), builder->position[0]), row);
}

static barycentrics find_barycentrics(nir_builder *b, const fragment_builder *builder, nir_value *x, nir_value *y)
{
    barycentrics weights = {.inverse_w = evaluate_plane(b, builder, offsetof(kernel_triangle, inverse_w), x, y)};
    nir_value *w = nir_fdiv(b, nir_imm_float(b, 1), weights.inverse_w);
    for (unsigned i = 0; i < 2; i++) {
        size_t plane = offsetof(kernel_triangle, weights) + i * sizeof(kernel_plane);
        nir_value *over_w = evaluate_plane(b, builder, plane, x, y);
        weights.perspective[i] = nir_fmul(b, over_w, w);
        weights.linear[i] = nir_fmul(b, over_w, triangle_member(b, builder, plane + offsetof(kernel_plane, vertex_w)));
    }
    return weights;
}

/* The centre of a pixel that is wholly covered, or else its first covered sample. */
static barycentrics find_centroid(fragment_builder *builder)
{
    nir_builder *b = &builder->kernel.b;
    unsigned samples = builder->key->samples;
    nir_value *partial = nir_select(b, nir_ieq(b, builder->coverage, nir_imm_int(b, (int64_t)low_bits(samples))),
                                    nir_imm_int(b, 0), builder->coverage);
    nir_value *x = builder->x;
    nir_value *y = builder->y;
    for (unsigned sample = samples; sample-- > 0;) {
        sample_offset offset = sample_pattern(samples)[sample];
        nir_value *is_covered = nir_ine(b, emit_iand_imm(b, partial, BIT(sample)), nir_imm_int(b, 0));
        x = nir_select(b, is_covered, emit_fadd_imm(b, builder->x, (float)offset.x / SAMPLE_GRID), x);
        y = nir_select(b, is_covered, emit_fadd_imm(b, builder->y, (float)offset.y / SAMPLE_GRID), y);
    }
    return find_barycentrics(b, builder, x, y);
}

/* From the pixel's centre, in pixels. One constant holds the whole pattern. */
static nir_value *offset_of_sample(nir_builder *b, const fragment_key *key, nir_value *sample, unsigned axis)
{
    unsigned samples = key->multisample ? key->samples : 1;
    uint32_t offsets = 0;
    for (unsigned i = 0; i < samples; i++) {
        sample_offset offset = sample_pattern(samples)[i];
        offsets |= ((uint32_t)(axis ? offset.y : offset.x) & low_bits(OFFSET_BITS)) << i * OFFSET_BITS;
    }
    nir_value *steps = nir_ibitfield_extract(b, nir_imm_int(b, offsets), emit_imul_imm(b, sample, OFFSET_BITS),
                                             nir_imm_int(b, OFFSET_BITS));
    return emit_fmul_imm(b, nir_i2f(b, steps, 32), 1.0f / SAMPLE_GRID);
}

/* Leaves the fragment with one of its samples, and moves it there (GL 4.6, 14.3.1.1). */
static void move_to_sample(fragment_builder *builder)
{
    nir_builder *b = &builder->kernel.b;
    builder->sample = EMIT_WORK_MEMBER(b, fragment_work, sample);
    builder->coverage = nir_iand(b, builder->coverage, nir_ishl(b, nir_imm_int(b, 1), builder->sample));
    for (unsigned axis = 0; axis < 2; axis++) {
        builder->sample_offset[axis] = offset_of_sample(b, builder->key, builder->sample, axis);
        builder->position[axis] = nir_fadd(b, builder->position[axis], builder->sample_offset[axis]);
    }
}

void emit_fragment_setup(fragment_builder *builder)
{
    nir_builder *b = &builder->kernel.b;
    const fragment_key *key = builder->key;
    builder->sample = builder->sample_offset[0] = builder->sample_offset[1] = nir_imm_int(b, 0);
    builder->position[0] = builder->x;
    builder->position[1] = builder->y;
    if (key->shades_samples)
        move_to_sample(builder);
    builder->center = find_barycentrics(b, builder, builder->position[0], builder->position[1]);
    bool has_centroid = key->multisample && builder->coverage && !key->shades_samples;
    builder->centroid = has_centroid ? find_centroid(builder) : builder->center;
}

static nir_value *interpolate(nir_builder *b, const fragment_builder *builder, nir_io io, const barycentrics *at)
{
    unsigned index = varying_index(builder->kernel.source->nir->usage.inputs, io.slot, io.component);
    size_t group =
        offsetof(kernel_triangle, varyings) + index / 4 * sizeof(kernel_varyings) + index % 4 * sizeof(float);
    nir_value *value = triangle_member(b, builder, group + offsetof(kernel_varyings, base));
    if (io.interpolation == INTERPOLATE_FLAT)
        return value;

    nir_value *const *weights = io.interpolation == INTERPOLATE_NOPERSPECTIVE ? at->linear : at->perspective;
    for (unsigned i = 0; i < 2; i++) {
        size_t delta = group + offsetof(kernel_varyings, deltas) + i * sizeof(float[4]);
        value = nir_ffma(b, triangle_member(b, builder, delta), weights[i], value);
    }
    return value;
}

typedef struct interpolation_place {
    const fragment_builder *builder;
    const barycentrics *at;
} interpolation_place;

static nir_value *interpolate_again(nir_builder *b, nir_instr *load, const void *data)
{
    const interpolation_place *place = data;
    return interpolate(b, place->builder, load->io, place->at);
}

bool lower_interpolate_at(nir_builder *b, nir_instr *instr, void *data)
{
    const fragment_builder *builder = data;
    barycentrics at = builder->centroid;
    if (instr->op == NIR_OP_INTERPOLATE_AT_SAMPLE || instr->op == NIR_OP_INTERPOLATE_AT_OFFSET) {
        nir_value *position[2] = {builder->x, builder->y};
        for (unsigned axis = 0; axis < 2; axis++) {
            nir_value *offset = instr->op == NIR_OP_INTERPOLATE_AT_OFFSET
                                    ? instr->sources[1 + axis]
                                    : offset_of_sample(b, builder->key, instr->sources[1], axis);
            position[axis] = nir_fadd(b, position[axis], offset);
        }
        at = find_barycentrics(b, builder, position[0], position[1]);
    } else if (instr->op != NIR_OP_INTERPOLATE_AT_CENTROID) {
        return false;
    }
    const interpolation_place place = {builder, &at};
    nir_value *value = nir_map_selected_inputs(b, instr->sources[0], interpolate_again, &place);
    nir_replace_instr(instr, &value);
    return true;
}

nir_value *emit_sample_mask(nir_builder *b, const fragment_builder *builder)
{
    if (!builder->coverage)
        return nir_imm_int(b, (int64_t)low_bits(builder->key->samples));
    return builder->key->samples > 1 ? builder->coverage : nir_b2i(b, builder->coverage, 32);
}

/* Without multisampling a fragment has one sample, however many its pixel has (GL 4.6, 15.2.2). */
static nir_value *sample_mask_input(nir_builder *b, const fragment_builder *builder)
{
    nir_value *mask = builder->untested_mask ? builder->untested_mask : emit_sample_mask(b, builder);
    return builder->key->multisample ? mask : nir_umin(b, mask, nir_imm_int(b, 1));
}

static nir_value *fragment_coordinate(nir_builder *b, const fragment_builder *builder, unsigned component)
{
    switch (component) {
    case 0:
        return nir_fadd(b, builder->position[0], EMIT_WORK_MEMBER(b, fragment_work, origin[0]));
    case 1:
        return nir_fadd(b, builder->position[1], EMIT_WORK_MEMBER(b, fragment_work, origin[1]));
    case 2:
        return evaluate_depth(b, builder);
    default:
        return builder->center.inverse_w;
    }
}

static nir_value *fetch_target(nir_builder *b, const fragment_builder *builder, unsigned component)
{
    const target_key *target = &builder->key->targets[component / 4];
    if (target->format == FORMAT_NONE)
        return nir_imm_int(b, 0);
    unsigned word_count = pixel_word_count(target->format);
    nir_value *sample = EMIT_WORK_MEMBER(b, fragment_work, sample);
    nir_value *plane = nir_address_add(b, EMIT_WORK_POINTER(b, fragment_work, planes),
                                       emit_imul_imm(b, sample, word_count * PLANE_BYTES));
    nir_value *words[PIXEL_MAX_WORDS];
    for (unsigned i = 0; i < word_count; i++)
        words[i] = nir_load_quads(b, plane, builder->offsets[0], builder->offsets[1],
                                  (target->first_plane + i) * PLANE_BYTES, sizeof(uint32_t), MEMORY_CHANGES);
    nir_value *color[4];
    emit_unpack_pixel(b, target->format, words, color);
    return color[component % 4];
}

static nir_value *system_value_of(nir_builder *b, const fragment_builder *builder, nir_io io)
{
    nir_value *zero = nir_imm_int(b, 0);
    switch (io.slot) {
    case SYSTEM_FRAG_COORD:
        return fragment_coordinate(b, builder, io.component);
    case SYSTEM_FRONT_FACING:
        return nir_ieq(b, triangle_member(b, builder, offsetof(kernel_triangle, inverse_w.is_back_facing)), zero);
    case SYSTEM_SAMPLE_MASK:
        return sample_mask_input(b, builder);
    case SYSTEM_TARGET_COLOR:
        return fetch_target(b, builder, io.component);
    case SYSTEM_HELPER_INVOCATION:
        return nir_ieq(b, emit_sample_mask(b, builder), zero);
    case SYSTEM_SAMPLE_ID:
        return builder->sample;
    case SYSTEM_SAMPLE_POSITION:
        return emit_fadd_imm(b, builder->sample_offset[io.component], 0.5f);
    default:
        arena_fail("a fragment shader has no such system value");
    }
}

bool lower_fragment_input(nir_builder *b, nir_instr *instr, void *data)
{
    const fragment_builder *builder = data;
    if (instr->op == NIR_OP_IS_HELPER_INVOCATION) {
        nir_value *is_helper = system_value_of(b, builder, (nir_io){.slot = SYSTEM_HELPER_INVOCATION});
        if (builder->is_discarded)
            is_helper = nir_ior(b, is_helper, nir_load_local(b, builder->is_discarded));
        nir_replace_instr(instr, &is_helper);
        return true;
    }
    if (instr->op != NIR_OP_LOAD_INPUT && instr->op != NIR_OP_LOAD_SYSTEM_VALUE)
        return false;
    nir_io io = instr->io;
    const barycentrics *at = io.interpolation_point == INTERPOLATE_AT_CENTROID ? &builder->centroid : &builder->center;
    nir_value *value =
        instr->op == NIR_OP_LOAD_INPUT ? interpolate(b, builder, io, at) : system_value_of(b, builder, io);
    nir_replace_instr(instr, &value);
    return true;
}
