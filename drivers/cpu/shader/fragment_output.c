/* Settles a fragment's coverage after its shader has run, and writes its colours into the tile. */
#include "drivers/cpu/shader/blend.h"
#include "drivers/cpu/shader/fragment.h"

#define ALPHA 3

static unsigned color_slot(const fragment_builder *builder, unsigned target)
{
    bool is_broadcast = builder->kernel.source->nir->usage.output_slots & BIT(FRAGMENT_RESULT_COLOR);
    return is_broadcast ? FRAGMENT_RESULT_COLOR : FRAGMENT_RESULT_DATA0 + target;
}

/* Gives each lane the value of its own quad. */
static nir_value *by_quad(nir_builder *b, nir_value *const values[2])
{
    return nir_select(b, nir_ilt(b, nir_lane_index(b), nir_imm_int(b, QUAD_LANES)), values[0], values[1]);
}

static nir_value *call_late_test(fragment_builder *builder, nir_value *mask)
{
    nir_builder *b = &builder->kernel.b;
    nir_value *values[LATE_VALUE_COUNT] = {
        [LATE_COVERAGE] = mask,
        [LATE_DEPTH] = kernel_output(&builder->kernel, FRAGMENT_RESULT_DEPTH, 0),
        [LATE_STENCIL_REFERENCE] = kernel_output(&builder->kernel, FRAGMENT_RESULT_STENCIL, 0),
        [LATE_OFFSET] = by_quad(b, builder->offsets),
        [LATE_TRIANGLE] = by_quad(b, builder->triangles),
    };
    nir_call_routine(b, EMIT_WORK_POINTER(b, fragment_work, late_test), nir_kernel_argument(b, KERNEL_WORK), values,
                     LATE_VALUE_COUNT, &mask, 1);
    return mask;
}

void emit_tests_before_shader(fragment_builder *builder)
{
    builder->untested_mask = emit_sample_mask(&builder->kernel.b, builder);
    builder->coverage = call_late_test(builder, builder->untested_mask);
}

static void settle_coverage(fragment_builder *builder)
{
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    const fragment_key *key = builder->key;
    bool writes_mask = key->multisample && kernel->outputs[FRAGMENT_RESULT_SAMPLE_MASK][0];
    if (!builder->is_discarded && !key->alpha_to_coverage && !writes_mask && !key->tests_late)
        return;

    nir_value *zero = nir_imm_int(b, 0);
    nir_value *mask = emit_sample_mask(b, builder);
    if (builder->is_discarded)
        mask = nir_select(b, nir_load_local(b, builder->is_discarded), zero, mask);
    if (writes_mask)
        mask = nir_iand(b, mask, kernel_output(kernel, FRAGMENT_RESULT_SAMPLE_MASK, 0));
    if (key->alpha_to_coverage) {
        nir_value *alpha = nir_fsat(b, kernel_output(kernel, color_slot(builder, 0), ALPHA));
        nir_value *count = nir_f2i_round(b, emit_fmul_imm(b, alpha, key->samples), 32);
        mask = nir_iand(b, mask, emit_iadd_imm(b, nir_ishl(b, nir_imm_int(b, 1), count), -1));
    }
    if (key->tests_late && !builder->untested_mask)
        mask = call_late_test(builder, mask);
    builder->coverage = key->samples > 1 ? mask : nir_ine(b, mask, zero);
}

/* One sample of one target, in the eight lanes. */
typedef struct sample_write {
    const target_key *target;
    const fragment_color *source;
    /* The plane of its first word. */
    nir_value *plane;
    /* NULL when all lanes are covered. */
    nir_value *is_covered;
} sample_write;

/* Reads at `from` and writes at `to`. A span's two quads are neighbours, so it has no second offsets. */
static void update_quads(fragment_builder *builder, const sample_write *write, nir_value *const from[2],
                         nir_value *const to[2])
{
    nir_builder *b = &builder->kernel.b;
    unsigned word_count = pixel_word_count(write->target->format);
    bool is_span = builder->loop == LOOP_OVER_SPANS;
    nir_value *old_words[PIXEL_MAX_WORDS] = {0};
    for (unsigned i = 0; i < word_count; i++) {
        old_words[i] =
            is_span
                ? nir_load_lanes(b, write->plane, from[0], i * PLANE_BYTES, sizeof(uint32_t), MEMORY_CHANGES)
                : nir_load_quads(b, write->plane, from[0], from[1], i * PLANE_BYTES, sizeof(uint32_t), MEMORY_CHANGES);
    }

    nir_value *words[PIXEL_MAX_WORDS];
    emit_new_pixel(b, builder->key, write->target, write->source, old_words, words);
    for (unsigned i = 0; i < word_count; i++) {
        nir_value *word = write->is_covered ? nir_select(b, write->is_covered, words[i], old_words[i]) : words[i];
        if (is_span)
            nir_store_lanes(b, write->plane, to[0], word, i * PLANE_BYTES, sizeof(uint32_t));
        else
            nir_store_quads(b, write->plane, to[0], to[1], word, i * PLANE_BYTES, sizeof(uint32_t));
    }
}

/* Neighbouring triangles share quads, so the second quad may be at the first one's position, and must then see it. */
static void write_sample(fragment_builder *builder, const sample_write *write)
{
    nir_builder *b = &builder->kernel.b;
    nir_value *const *offsets = builder->offsets;
    if (builder->loop == LOOP_OVER_SPANS) {
        update_quads(builder, write, offsets, offsets);
        return;
    }

    nir_value *spare = nir_imm_int(b, SPARE_QUAD_OFFSET);
    nir_value *second_twice[2] = {offsets[1], offsets[1]};
    nir_value *second_only[2] = {spare, offsets[1]};
    if (!write->target->blend.enabled) {
        /* Going in turn costs less than a branch that cannot be predicted. */
        update_quads(builder, write, (nir_value *[]){offsets[0], offsets[0]}, (nir_value *[]){offsets[0], spare});
        update_quads(builder, write, second_twice, second_only);
        return;
    }

    nir_value *is_shared = nir_ieq(b, offsets[0], offsets[1]);
    update_quads(builder, write, offsets, (nir_value *[]){offsets[0], nir_select(b, is_shared, spare, offsets[1])});
    nir_instr *branch = nir_push_if(b, is_shared);
    update_quads(builder, write, second_twice, second_only);
    nir_pop_if(b, branch);
}

static void write_target(fragment_builder *builder, unsigned index)
{
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    const fragment_key *key = builder->key;
    const target_key *target = &key->targets[index];
    fragment_color source;
    for (unsigned i = 0; i < 4; i++) {
        source.color[i] = kernel_output(kernel, color_slot(builder, index), i);
        source.second[i] = kernel_output(kernel, FRAGMENT_RESULT_SECOND_COLOR, i);
    }
    if (key->alpha_to_one && !format_describe(target->format)->is_integer)
        source.color[ALPHA] = source.second[ALPHA] = nir_imm_float(b, 1);

    nir_value *planes = EMIT_WORK_POINTER(b, fragment_work, planes);
    sample_write write = {.target = target, .source = &source, .plane = planes, .is_covered = builder->coverage};
    if (target->first_plane)
        write.plane = nir_address_add(b, planes, nir_imm_int(b, (int64_t)target->first_plane * PLANE_BYTES));
    if (key->samples == 1) {
        write_sample(builder, &write);
        return;
    }

    nir_instr *loop = key->shades_samples ? NULL : emit_begin_count(b, nir_imm_int(b, 0));
    nir_value *sample = loop ? &loop->parameters[0] : builder->sample;
    write.plane =
        nir_address_add(b, write.plane, emit_imul_imm(b, sample, pixel_word_count(target->format) * PLANE_BYTES));
    if (builder->coverage)
        write.is_covered =
            nir_ine(b, nir_iand(b, builder->coverage, nir_ishl(b, nir_imm_int(b, 1), sample)), nir_imm_int(b, 0));
    write_sample(builder, &write);
    if (loop)
        emit_end_count(b, loop, 1, nir_imm_int(b, key->samples));
}

void emit_fragment_output(fragment_builder *builder)
{
    settle_coverage(builder);
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        if (builder->key->targets[i].format != FORMAT_NONE)
            write_target(builder, i);
    }
}
