/* The two loops that a fragment shader runs in: over a queue of quads of any triangles, and over spans of one. */
#include "drivers/cpu/shader/fragment.h"

/* `first_item` is in bytes. */
static nir_value *item_member(nir_builder *b, nir_value *first_item, unsigned item, size_t offset, unsigned size)
{
    return emit_load(b, EMIT_WORK_POINTER(b, fragment_work, items), first_item, item * sizeof(kernel_item) + offset,
                     size);
}

#define ITEM_MEMBER(b, first_item, item, member)                                                                       \
    item_member(b, first_item, item, offsetof(kernel_item, member), sizeof(((kernel_item *)NULL)->member))

static nir_value *end_of_items(nir_builder *b)
{
    return emit_imul_imm(b, EMIT_WORK_MEMBER(b, fragment_work, item_count), sizeof(kernel_item));
}

static nir_value *triangle_offset(fragment_builder *builder, nir_value *first_item, unsigned item)
{
    nir_builder *b = &builder->kernel.b;
    unsigned varying_count = varying_index(builder->kernel.source->nir->usage.inputs, VARYING_SLOT_COUNT, 0);
    return emit_imul_imm(b, ITEM_MEMBER(b, first_item, item, triangle), kernel_triangle_size(varying_count));
}

/* A quad's place in quad_x, and in quad_y. */
static nir_value *column_offset(nir_builder *b, nir_value *offset)
{
    return emit_iand_imm(b, offset, QUAD_ROW_BYTES - 1);
}

static nir_value *row_offset(nir_builder *b, nir_value *offset)
{
    return emit_imul_imm(b, emit_ushr_imm(b, offset, floor_log2(QUAD_ROW_BYTES)), QUAD_BYTES);
}

static nir_value *load_coordinates(nir_builder *b, size_t table, nir_value *first, nir_value *second)
{
    return nir_load_quads(b, nir_kernel_argument(b, KERNEL_WORK), first, second, table, sizeof(float), MEMORY_FIXED);
}

static nir_value *load_coverage(fragment_builder *builder, nir_value *first_item)
{
    nir_builder *b = &builder->kernel.b;
    if (builder->key->samples == 1) {
        nir_value *second = emit_ishl_imm(b, ITEM_MEMBER(b, first_item, 1, coverage), QUAD_LANES);
        return nir_lane_bit(b, nir_ior(b, ITEM_MEMBER(b, first_item, 0, coverage), second));
    }
    return nir_load_quads(b, EMIT_WORK_POINTER(b, fragment_work, items), first_item,
                          emit_iadd_imm(b, first_item, sizeof(kernel_item)), offsetof(kernel_item, coverage), 1,
                          MEMORY_FIXED);
}

static nir_variable *new_flag(nir_builder *b, const char *name)
{
    nir_variable *flag = nir_local(b, 1, name);
    nir_store_local(b, flag, nir_imm_bool(b, false));
    return flag;
}

static void place_shader(fragment_builder *builder)
{
    nir_builder *b = &builder->kernel.b;
    emit_fragment_setup(builder);
    if (builder->key->tests_late && b->shader->layout.early_fragment_tests)
        emit_tests_before_shader(builder);
    if (b->shader->usage.discards && !builder->key->never_discards) {
        builder->is_discarded = new_flag(b, "is_discarded");
        builder->is_terminated = builder->kernel.source->demotes ? new_flag(b, "is_terminated") : builder->is_discarded;
    }
    if (b->shader->usage.has_side_effects) {
        nir_value *samples = emit_sample_mask(b, builder);
        kernel_mark_helpers(&builder->kernel, nir_ine(b, samples, nir_imm_int(b, 0)));
    }
    kernel_place_body(&builder->kernel);
}

static void loop_over_quads(fragment_builder *builder)
{
    nir_builder *b = &builder->kernel.b;
    nir_instr *loop = emit_begin_count(b, nir_imm_int(b, 0));
    nir_value *first_item = &loop->parameters[0];
    nir_value **offsets = builder->offsets;
    for (unsigned quad = 0; quad < 2; quad++) {
        offsets[quad] = ITEM_MEMBER(b, first_item, quad, offset);
        builder->triangles[quad] = triangle_offset(builder, first_item, quad);
    }
    builder->x = load_coordinates(b, offsetof(fragment_work, quad_x), column_offset(b, offsets[0]),
                                  column_offset(b, offsets[1]));
    builder->y =
        load_coordinates(b, offsetof(fragment_work, quad_y), row_offset(b, offsets[0]), row_offset(b, offsets[1]));
    builder->coverage = load_coverage(builder, first_item);
    place_shader(builder);
    emit_end_count(b, loop, 2 * sizeof(kernel_item), end_of_items(b));
}

static void loop_over_spans(fragment_builder *builder)
{
    nir_builder *b = &builder->kernel.b;
    nir_instr *spans = emit_begin_count(b, nir_imm_int(b, 0));
    nir_value *item = &spans->parameters[0];
    nir_value *start = ITEM_MEMBER(b, item, 0, offset);
    nir_value *row = row_offset(b, start);
    builder->triangles[0] = builder->triangles[1] = triangle_offset(builder, item, 0);
    builder->y = load_coordinates(b, offsetof(fragment_work, quad_y), row, row);

    builder->span_end = ITEM_MEMBER(b, item, 0, end_offset);
    nir_instr *pairs = builder->span_loop = emit_begin_count(b, start);
    builder->offsets[0] = &pairs->parameters[0];
    builder->offsets[1] = emit_iadd_imm(b, builder->offsets[0], QUAD_BYTES);
    builder->x = nir_load_lanes(b, nir_kernel_argument(b, KERNEL_WORK), column_offset(b, builder->offsets[0]),
                                offsetof(fragment_work, quad_x), sizeof(float), MEMORY_FIXED);
    place_shader(builder);
    emit_end_count(b, pairs, 2 * QUAD_BYTES, builder->span_end);
    emit_end_count(b, spans, sizeof(kernel_item), end_of_items(b));
}

/* A discarded lane goes on as a helper, but a loop's exit may have depended on the discard, so it leaves loops. */
static void leave_loop_if_discarded(nir_builder *b, const fragment_builder *builder, nir_instr *loop)
{
    nir_builder inside = *b;
    inside.cursor = loop->body->instrs.next;
    inside.depth++;
    nir_value **results = ARENA_NEW_ARRAY(b->shader->pool, nir_value *, loop->result_count);
    for (uint32_t i = 0; i < loop->result_count; i++)
        results[i] = nir_imm(&inside, 0, loop->results[i].bits);
    nir_break_if(&inside, nir_load_local(&inside, builder->is_terminated), results, loop->result_count);
}

static void set_where(nir_builder *b, nir_variable *flag, nir_value *condition)
{
    nir_store_local(b, flag, nir_ior(b, nir_load_local(b, flag), condition));
}

static void lower_discard(nir_builder *b, const fragment_builder *builder, nir_instr *instr)
{
    set_where(b, builder->is_discarded, instr->sources[0]);
    if (instr->op == NIR_OP_DISCARD_IF && builder->is_terminated != builder->is_discarded)
        set_where(b, builder->is_terminated, instr->sources[0]);
    if (builder->kernel.is_helper)
        set_where(b, builder->kernel.is_helper, instr->sources[0]);
}

typedef struct fragment_lowering {
    fragment_builder *builder;
    /* The kernel's own loops come first. */
    unsigned loops_to_skip;
} fragment_lowering;

static bool lower_fragment_instr(nir_builder *b, nir_instr *instr, void *data)
{
    fragment_lowering *lowering = data;
    fragment_builder *builder = lowering->builder;
    if (instr->op == NIR_OP_DISCARD_IF || instr->op == NIR_OP_DEMOTE_IF) {
        if (builder->is_discarded)
            lower_discard(b, builder, instr);
        nir_instr_remove(instr);
        return true;
    }
    if (instr->op == NIR_OP_LOOP && lowering->loops_to_skip > 0) {
        lowering->loops_to_skip--;
        return false;
    }
    if (instr->op == NIR_OP_LOOP && builder->is_discarded) {
        leave_loop_if_discarded(b, builder, instr);
        return true;
    }
    return lower_fragment_input(b, instr, builder);
}

nir_shader *build_fragment_kernel(arena *pool, const kernel_source *source, const fragment_key *key, fragment_loop loop)
{
    fragment_builder *builder = ARENA_NEW(pool, fragment_builder);
    builder->key = key;
    builder->loop = loop;
    kernel_begin(&builder->kernel, pool, source, key->samplers);
    builder->kernel.lanes_form_block = loop == LOOP_OVER_SPANS;
    if (loop == LOOP_OVER_QUADS)
        loop_over_quads(builder);
    else
        loop_over_spans(builder);

    nir_visit_instrs(builder->kernel.b.shader, lower_interpolate_at, builder);
    fragment_lowering lowering = {.builder = builder, .loops_to_skip = loop == LOOP_OVER_QUADS ? 1 : 2};
    kernel_lower_body(&builder->kernel, lower_fragment_instr, &lowering);
    emit_fragment_output(builder);
    nir_shader *kernel = kernel_finish(&builder->kernel);
    if (loop == LOOP_OVER_SPANS && !key->tests_late)
        interleave_short_loop(kernel, builder->span_loop, 2 * QUAD_BYTES, builder->span_end);
    return kernel;
}
