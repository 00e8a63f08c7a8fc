/*
 * Rebuilds a loop as its plan says:
 *
 *     loop {
 *         loop { first slice; until the batch is full or the rounds are done }
 *         loop { second slice; for each frame that the first one filled }
 *         ...
 *     }
 *
 * Where the rounds belong to an inner loop, the first slice keeps both loops, and a batch ends only with the inner one.
 */
#include "drivers/cpu/jit/fission/fission.h"

#include "compiler/nir/nir_builder.h"
#include "drivers/cpu/jit/fission/plan.h"
#include "drivers/cpu/jit/jit.h"
#include "drivers/cpu/jit/lir/lir.h"

/* A batch has as many rounds as keep its frames within a part of the first-level cache. */
#define BATCH_BYTES (12 << 10)
#define FEWEST_ROUNDS 4
#define MOST_ROUNDS 16

/* A value that waits in the frame. */
typedef struct kept_value {
    struct kept_value *next_of_first_slice;
    struct kept_value *next_of_last_slice;
    unsigned last_slice;
    uint32_t slot;
} kept_value;

typedef struct frame_access {
    nir_instr *instr;
    const kept_value *kept;
} frame_access;

/* What stands for a value in later slices than its own. */
typedef struct value_copy {
    kept_value *kept;
    /* The newest, and the block that it is in. */
    nir_value *value;
    const nir_block *block;
} value_copy;

typedef struct slice {
    /* Its last parameter is the frame's offset. */
    nir_instr *loop;
    nir_value *frame;
    /* The kept values that it makes, and that it is the last to read. */
    kept_value *first_of;
    kept_value *last_of;
} slice;

/* An `if` that is split, while its arms are moved. */
typedef struct split_if {
    struct split_if *outer;
    nir_value *condition;
    bool is_in_else;
    /* By slice; NULL in those that have none of its work yet. */
    nir_instr **branches;
} split_if;

typedef struct fission {
    nir_shader *shader;
    const uint8_t *spreads;
    fission_plan plan;
    const planned_instr *next_planned;
    slice *slices;
    /* In bytes. */
    uint32_t frame_size;
    value_copy *copies;
    ARRAY_OF(frame_access) accesses;
    /* The innermost one around the instruction that is being moved; or NULL. */
    split_if *split;
} fission;

static nir_value *value_in_slice(fission *f, const split_if *split, unsigned number, nir_value *value);

static nir_builder builder_before(const fission *f, list_link *cursor)
{
    return (nir_builder){.shader = f->shader, .function = f->shader->entry, .cursor = cursor, .depth = 1};
}

/* Blocks get their jumps last, so until then their ends are where new work goes. */
static nir_block *open_block(fission *f, const split_if *split, unsigned number)
{
    if (!split)
        return f->slices[number].loop->body;
    if (!split->branches[number]) {
        nir_value *condition = value_in_slice(f, split->outer, number, split->condition);
        nir_builder b = builder_before(f, &open_block(f, split->outer, number)->instrs);
        split->branches[number] = nir_push_if(&b, condition);
    }
    return split->is_in_else ? split->branches[number]->else_block : split->branches[number]->then_block;
}

static bool can_see_block(fission *f, const split_if *split, unsigned number, const nir_block *block)
{
    for (; split; split = split->outer) {
        if (open_block(f, split, number) == block)
            return true;
    }
    return open_block(f, NULL, number) == block;
}

/* The new values keep the indices of the old, and so all that is known of those. */
static void take_over(nir_value *new_values, nir_value *old_values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        new_values[i].index = old_values[i].index;
        new_values[i].bits = old_values[i].bits;
        nir_replace_value(&old_values[i], &new_values[i]);
    }
}

/* The access is the instruction just before the cursor. It gets its displacement once all slots are known. */
static void note_access(fission *f, const nir_builder *b, const kept_value *kept)
{
    frame_access access = {CONTAINER_OF(b->cursor->previous, nir_instr, link), kept};
    array_push(f->shader->pool, &f->accesses, access);
}

static kept_value *store_in_frame(fission *f, nir_value *value)
{
    slice *own = &f->slices[real_slice(&f->plan, f->plan.values[value->index].slice)];
    kept_value *kept = ARENA_NEW(f->shader->pool, kept_value);
    kept->next_of_first_slice = own->first_of;
    own->first_of = kept;

    const nir_instr *definition = f->plan.values[value->index].is_given ? own->frame->instr : value->instr;
    nir_builder b = builder_before(f, definition->link.next);
    nir_value *zero = nir_imm_int(&b, 0);
    if (f->spreads[value->index] == SPREAD_DIVERGENT)
        nir_store_lanes(&b, own->frame, zero, value, 0, sizeof(uint32_t));
    else
        nir_store_memory(&b, own->frame, zero, &value, 1, 0, MAX(value->bits, 32) / 8);
    note_access(f, &b, kept);
    return kept;
}

static nir_value *load_from_frame(fission *f, nir_block *block, unsigned number, nir_value *value)
{
    value_copy *copy = &f->copies[value->index];
    if (!copy->kept)
        copy->kept = store_in_frame(f, value);
    copy->kept->last_slice = MAX(copy->kept->last_slice, number);

    nir_builder b = builder_before(f, &block->instrs);
    nir_value *frame = f->slices[number].frame;
    nir_value *zero = nir_imm_int(&b, 0);
    nir_value *loaded;
    if (f->spreads[value->index] == SPREAD_DIVERGENT)
        loaded = nir_load_lanes(&b, frame, zero, 0, sizeof(uint32_t), false);
    else if (value->bits == 64)
        loaded = nir_load_address(&b, frame, zero, 0);
    else
        nir_load_memory(&b, frame, zero, 0, sizeof(uint32_t), false, &loaded, 1);
    note_access(f, &b, copy->kept);
    /* Booleans and narrow values take a whole lane. */
    loaded->bits = value->bits;
    return loaded;
}

static nir_value *repeat(fission *f, const split_if *split, unsigned number, const nir_value *value)
{
    const nir_instr *instr = value->instr;
    nir_instr *again = nir_instr_create(f->shader, instr->op, instr->source_count, instr->result_count);
    memcpy(again->immediates, instr->immediates, sizeof(instr->immediates));
    for (uint32_t i = 0; i < instr->source_count; i++)
        again->sources[i] = value_in_slice(f, split, number, instr->sources[i]);
    for (uint32_t i = 0; i < instr->result_count; i++)
        again->results[i].bits = instr->results[i].bits;
    list_append(&open_block(f, split, number)->instrs, &again->link);
    return &again->results[value - instr->results];
}

/* What stands for a value of the original loop, at the open end of a slice. */
static nir_value *value_in_slice(fission *f, const split_if *split, unsigned number, nir_value *value)
{
    value = nir_resolve(value);
    const planned_value *planned = &f->plan.values[value->index];
    if (!planned->is_in_loop || (!planned->repeat_depth && real_slice(&f->plan, planned->slice) == number))
        return value;

    value_copy *copy = &f->copies[value->index];
    if (copy->value && can_see_block(f, split, number, copy->block))
        return copy->value;
    nir_block *block = open_block(f, split, number);
    copy->value = planned->repeat_depth ? repeat(f, split, number, value) : load_from_frame(f, block, number, value);
    copy->block = block;
    return copy->value;
}

static void bring_block_sources(fission *f, nir_block *block, unsigned number);

static void bring_sources(fission *f, nir_instr *instr, unsigned number)
{
    for (uint32_t i = 0; i < instr->source_count; i++)
        instr->sources[i] = value_in_slice(f, f->split, number, instr->sources[i]);
    if (instr->op == NIR_OP_IF) {
        bring_block_sources(f, instr->then_block, number);
        bring_block_sources(f, instr->else_block, number);
    } else if (instr->op == NIR_OP_LOOP) {
        bring_block_sources(f, instr->body, number);
    }
}

static void bring_block_sources(fission *f, nir_block *block, unsigned number)
{
    nir_foreach_instr (instr, block)
        bring_sources(f, instr, number);
}

static void move_block(fission *f, nir_block *block);

static void move_arm(fission *f, nir_block *arm, unsigned last_slice)
{
    nir_instr *yield = nir_block_jump(arm);
    move_block(f, arm);
    bring_sources(f, yield, last_slice);
    list_append(&open_block(f, f->split, last_slice)->instrs, &yield->link);
}

static void move_split_if(fission *f, nir_instr *branch, unsigned first_slice, unsigned last_slice)
{
    split_if split = {
        .outer = f->split,
        .condition = branch->sources[0],
        .branches = ARENA_NEW_ARRAY(f->shader->pool, nir_instr *, last_slice + 1),
    };
    f->split = &split;
    move_arm(f, branch->then_block, last_slice);
    split.is_in_else = true;
    move_arm(f, branch->else_block, last_slice);
    f->split = split.outer;

    for (unsigned number = first_slice; number <= last_slice; number++) {
        nir_builder b = builder_before(f, NULL);
        if (split.branches[number])
            nir_pop_if(&b, split.branches[number]);
    }
    take_over(split.branches[last_slice]->results, branch->results, branch->result_count);
}

/* Repeated instructions stay behind, as the models of their copies. */
static void move_block(fission *f, nir_block *block)
{
    nir_foreach_instr (instr, block) {
        if (!is_planned(instr))
            continue;
        planned_instr planned = *f->next_planned++;
        unsigned number = real_slice(&f->plan, planned.slice);
        if (planned.is_split) {
            move_split_if(f, instr, number, real_slice(&f->plan, planned.last_slice));
        } else if (!instr->result_count || !f->plan.values[instr->results->index].repeat_depth) {
            bring_sources(f, instr, number);
            list_append(&open_block(f, f->split, number)->instrs, &instr->link);
        }
    }
}

/* A slot is free again after the last slice that reads it. */
static void lay_out_frame(fission *f)
{
    ARRAY_OF(uint32_t) free_slots = {0};
    uint32_t slot_count = 0;
    for (slice *own = f->slices; own < f->slices + f->plan.slice_count; own++) {
        for (kept_value *kept = own->first_of; kept; kept = kept->next_of_first_slice) {
            kept->slot = free_slots.count ? free_slots.items[--free_slots.count] : slot_count++;
            kept->next_of_last_slice = f->slices[kept->last_slice].last_of;
            f->slices[kept->last_slice].last_of = kept;
        }
        for (const kept_value *kept = own->last_of; kept; kept = kept->next_of_last_slice)
            array_push(f->shader->pool, &free_slots, kept->slot);
    }
    array_foreach (access, &f->accesses)
        access->instr->immediates[0] = access->kept->slot * LIR_VECTOR_SIZE;
    f->frame_size = MAX(slot_count, 1) * LIR_VECTOR_SIZE;
}

/* The frames follow the kernel's own scratch. */
static uint32_t first_frame_offset(const fission *f)
{
    return offsetof(jit_workspace, memory) + f->shader->scratch_words * LIR_VECTOR_SIZE;
}

/* Returns the new parameter. The loop's jumps have yet to be made anew. */
static nir_value *add_frame_parameter(fission *f, nir_instr *loop, nir_value *initial)
{
    uint32_t count = loop->source_count++;
    nir_value **sources = ARENA_NEW_ARRAY(f->shader->pool, nir_value *, count + 1);
    nir_value *parameters = nir_values_create(f->shader, loop, count + 1);
    memcpy(sources, loop->sources, count * sizeof(nir_value *));
    sources[count] = initial;
    parameters[count].bits = initial->bits;
    take_over(parameters, loop->parameters, count);
    loop->sources = sources;
    loop->parameters = parameters;
    return &parameters[count];
}

static nir_value *frame_offset_in(const nir_instr *loop)
{
    return &loop->parameters[loop->source_count - 1];
}

static void open_slice(fission *f, unsigned number, nir_instr *loop)
{
    loop->body = nir_block_create(f->shader);
    nir_builder b = builder_before(f, &loop->body->instrs);
    nir_value *workspace = nir_kernel_argument(&b, LIR_WORKSPACE_ARGUMENT);
    f->slices[number] = (slice){.loop = loop, .frame = nir_address_add(&b, workspace, frame_offset_in(loop))};
}

/* Puts `outer` into a loop over batches, which it returns, and the later slices after it. Leaves the builder there. */
static nir_instr *open_batches(fission *f, nir_builder *b, nir_instr *outer)
{
    nir_value *first_frame = nir_imm_int(b, first_frame_offset(f));
    nir_instr *batches = nir_push_loop(b, outer->sources, outer->source_count);
    list_move_before(b->cursor, &outer->link, &outer->link);
    for (uint32_t i = 0; i < outer->source_count; i++)
        outer->sources[i] = &batches->parameters[i];
    add_frame_parameter(f, outer, first_frame);
    for (unsigned number = 1; number < f->plan.slice_count; number++) {
        nir_builder inside = *b;
        open_slice(f, number, nir_push_loop(&inside, &first_frame, 1));
    }
    return batches;
}

/* What a loop's last two instructions said. */
typedef struct loop_end {
    nir_value *is_done;
    /* The next round's parameters, with room for two more values. */
    nir_value **next;
    uint32_t count;
} loop_end;

static loop_end take_loop_end(const fission *f, nir_instr *loop)
{
    nir_instr *way_out = way_out_of(loop);
    nir_instr *jump = nir_block_jump(loop->body);
    loop_end end = {way_out->sources[0], ARENA_NEW_ARRAY(f->shader->pool, nir_value *, jump->source_count + 2),
                    jump->source_count};
    memcpy(end.next, jump->sources, end.count * sizeof(nir_value *));
    nir_instr_remove(way_out);
    nir_instr_remove(jump);
    return end;
}

/* Returns how the loop ended, in values of the first slice. */
static loop_end fill_slices(fission *f, nir_instr *loop)
{
    nir_block *body = loop->body;
    loop_end end = take_loop_end(f, loop);
    open_slice(f, 0, loop);
    move_block(f, body);
    end.is_done = value_in_slice(f, NULL, 0, end.is_done);
    for (uint32_t i = 0; i < end.count; i++)
        end.next[i] = value_in_slice(f, NULL, 0, end.next[i]);
    lay_out_frame(f);
    return end;
}

static nir_value *next_frame_offset(const fission *f, const nir_instr *loop)
{
    nir_builder b = builder_before(f, &loop->body->instrs);
    return nir_iadd(&b, frame_offset_in(loop), nir_imm_int(&b, f->frame_size));
}

/* Its result is the end of the frames that are filled. */
static void close_inner_loop(const fission *f, nir_instr *loop, loop_end end)
{
    nir_builder b = builder_before(f, &loop->body->instrs);
    end.next[end.count] = next_frame_offset(f, loop);
    nir_break_if(&b, end.is_done, &end.next[end.count], 1);
    nir_continue(&b, end.next, end.count + 1);
    nir_pop_loop(&b, loop);
}

/* Its results are its next parameters, the end of the frames that are filled, and whether it is done. */
static void close_outer_loop(const fission *f, nir_instr *outer, loop_end end, nir_value *filled_end, uint32_t rounds)
{
    nir_builder b = builder_before(f, &outer->body->instrs);
    end.next[end.count] = filled_end;
    end.next[end.count + 1] = nir_imm_bool(&b, true);
    nir_break_if(&b, end.is_done, end.next, end.count + 2);
    end.next[end.count + 1] = nir_imm_bool(&b, false);
    nir_value *is_full = nir_ige(&b, filled_end, nir_imm_int(&b, first_frame_offset(f) + rounds * f->frame_size));
    nir_break_if(&b, is_full, end.next, end.count + 2);
    nir_continue(&b, end.next, end.count + 1);
    nir_pop_loop(&b, outer);
}

static void close_later_slice(const fission *f, nir_instr *loop, nir_value *filled_end)
{
    nir_builder b = builder_before(f, &loop->body->instrs);
    nir_value *next = next_frame_offset(f, loop);
    nir_break_if(&b, nir_ieq(&b, next, filled_end), NULL, 0);
    nir_continue(&b, &next, 1);
    nir_pop_loop(&b, loop);
}

static void close_batches(const fission *f, nir_builder *b, nir_instr *batches, nir_value *outer_results)
{
    uint32_t count = batches->source_count;
    for (unsigned number = 1; number < f->plan.slice_count; number++)
        close_later_slice(f, f->slices[number].loop, &outer_results[count]);

    nir_value **next = ARENA_NEW_ARRAY(f->shader->pool, nir_value *, count);
    for (uint32_t i = 0; i < count; i++)
        next[i] = &outer_results[i];
    nir_break_if(b, &outer_results[count + 1], NULL, 0);
    nir_continue(b, next, count);
    nir_pop_loop(b, batches);
}

static void rebuild(fission *f, nir_instr *outer, nir_instr *loop, unsigned most_inner_rounds)
{
    nir_builder b = builder_before(f, &outer->link);
    nir_instr *batches = open_batches(f, &b, outer);
    if (loop != outer)
        add_frame_parameter(f, loop, frame_offset_in(outer));
    loop_end end = fill_slices(f, loop);

    uint32_t rounds = CLAMP(BATCH_BYTES / f->frame_size, FEWEST_ROUNDS, MOST_ROUNDS);
    if (loop != outer) {
        close_inner_loop(f, loop, end);
        close_outer_loop(f, outer, take_loop_end(f, outer), loop->results, rounds);
    } else {
        close_outer_loop(f, outer, end, next_frame_offset(f, loop), rounds);
    }
    close_batches(f, &b, batches, outer->results);
    f->shader->scratch_words += (rounds + most_inner_rounds) * f->frame_size / LIR_VECTOR_SIZE;
}

static nir_instr *find_last_loop(const nir_block *block)
{
    nir_foreach_instr_reverse (instr, block) {
        if (instr->op == NIR_OP_LOOP)
            return instr;
    }
    return NULL;
}

bool cut_into_slices(nir_shader *shader, const uint8_t *spreads, unsigned most_inner_rounds)
{
    nir_instr *outer = find_last_loop(shader->entry->body);
    nir_instr *loop = outer && most_inner_rounds ? find_last_loop(outer->body) : outer;
    if (!loop)
        return false;
    fission f = {.shader = shader, .spreads = spreads, .plan = plan_fission(shader, outer, loop, spreads)};
    if (f.plan.slice_count == 1)
        return false;

    f.next_planned = f.plan.instrs.items;
    f.slices = ARENA_NEW_ARRAY(shader->pool, slice, f.plan.slice_count);
    f.copies = ARENA_NEW_ARRAY(shader->pool, value_copy, shader->value_count);
    rebuild(&f, outer, loop, most_inner_rounds);
    return true;
}
