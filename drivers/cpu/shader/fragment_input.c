/* Interpolates a fragment shader's inputs (GL 4.6, 14.6.1). */
#include "drivers/cpu/samples.h"
#include "drivers/cpu/shader/fragment.h"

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
    nir_value *row = nir_fmul(b, triangle_member(b, builder, offsetof(kernel_triangle, depth.dy)), builder->y);
    row = nir_fadd(b, row, triangle_member(b, builder, offsetof(kernel_triangle, depth.origin)));
    return nir_fadd(b, nir_fmul(b, triangle_member(b, builder, offsetof(kernel_triangle, depth.dx)), builder->x), row);
}

static barycentrics find_barycentrics(fragment_builder *builder, nir_value *x, nir_value *y)
{
    nir_builder *b = &builder->kernel.b;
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
    return find_barycentrics(builder, x, y);
}

void emit_fragment_setup(fragment_builder *builder)
{
    builder->center = find_barycentrics(builder, builder->x, builder->y);
    builder->centroid = builder->key->multisample && builder->coverage ? find_centroid(builder) : builder->center;
}

static nir_value *interpolate(nir_builder *b, const fragment_builder *builder, nir_io io)
{
    unsigned index = varying_index(builder->kernel.source->nir->usage.inputs, io.slot, io.component);
    size_t group =
        offsetof(kernel_triangle, varyings) + index / 4 * sizeof(kernel_varyings) + index % 4 * sizeof(float);
    nir_value *value = triangle_member(b, builder, group + offsetof(kernel_varyings, base));
    if (io.interpolation == INTERPOLATE_FLAT)
        return value;

    const barycentrics *at = io.interpolation_point == INTERPOLATE_AT_CENTER ? &builder->center : &builder->centroid;
    nir_value *const *weights = io.interpolation == INTERPOLATE_NOPERSPECTIVE ? at->linear : at->perspective;
    for (unsigned i = 0; i < 2; i++) {
        size_t delta = group + offsetof(kernel_varyings, deltas) + i * sizeof(float[4]);
        value = nir_ffma(b, triangle_member(b, builder, delta), weights[i], value);
    }
    return value;
}

nir_value *emit_sample_mask(nir_builder *b, const fragment_builder *builder)
{
    if (!builder->coverage)
        return nir_imm_int(b, (int64_t)low_bits(builder->key->samples));
    return builder->key->samples > 1 ? builder->coverage : nir_b2i(b, builder->coverage, 32);
}

static nir_value *fragment_coordinate(nir_builder *b, const fragment_builder *builder, unsigned component)
{
    switch (component) {
    case 0:
        return nir_fadd(b, builder->x, EMIT_WORK_MEMBER(b, fragment_work, origin[0]));
    case 1:
        return nir_fadd(b, builder->y, EMIT_WORK_MEMBER(b, fragment_work, origin[1]));
    case 2:
        return evaluate_depth(b, builder);
    default:
        return builder->center.inverse_w;
    }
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
        return emit_sample_mask(b, builder);
    case SYSTEM_HELPER_INVOCATION:
        return nir_ieq(b, emit_sample_mask(b, builder), zero);
    default:
        arena_fail("the CPU driver does not shade each sample");
    }
}

bool lower_fragment_input(nir_builder *b, nir_instr *instr, void *builder)
{
    if (instr->op != NIR_OP_LOAD_INPUT && instr->op != NIR_OP_LOAD_SYSTEM_VALUE)
        return false;
    nir_value *value =
        instr->op == NIR_OP_LOAD_INPUT ? interpolate(b, builder, instr->io) : system_value_of(b, builder, instr->io);
    nir_replace_instr(instr, &value);
    return true;
}
