/*
 * Storage buffers and shared memory. Neighbouring elements are reached together, and lanes that reach neighbouring ones
 * do so with one instruction. Atomics, a buffer that differs between lanes, and a vector at a buffer's edge call a
 * routine.
 */
#include "drivers/cpu/shader/kernel.h"
#include "drivers/cpu/shader/lane_stride.h"
#include "drivers/cpu/shader/storage_routines.h"
#include "util/array.h"

typedef enum lane_pattern {
    LANES_EQUAL,
    LANES_CONSECUTIVE,
    LANES_SCATTERED,
} lane_pattern;

/* One instruction; or loads or stores of consecutive elements, with no other effect between them. */
typedef struct storage_access {
    /* Before the first load, or the last store. */
    nir_builder b;
    nir_instr *instrs[NIR_MAX_COMPONENTS];
    unsigned count;
    /* Of an element, in bytes. */
    unsigned size;
    bool is_buffer_uniform;
    lane_pattern pattern;
    /* Their sum is the first element's offset: of the first lane, if the lanes are consecutive. */
    nir_value *offset;
    uint32_t displacement;
    /* What `offset` was found from. */
    const nir_value *variable_part;
} storage_access;

typedef struct access_survey {
    const uint8_t *spreads;
    ARRAY_OF(storage_access) accesses;
    /* Whether the last of them can take more elements. */
    bool is_open;
} access_survey;

/* Takes the constants that are added to an offset, and returns the rest; or NULL if that is all. */
static nir_value *split_off_constant(nir_value *offset, uint32_t *constant)
{
    *constant = 0;
    while (offset->instr->op == NIR_OP_IADD && nir_is_constant(offset->instr->sources[1])) {
        *constant += nir_constant_uint(offset->instr->sources[1]);
        offset = offset->instr->sources[0];
    }
    if (!nir_is_constant(offset))
        return offset;
    *constant += nir_constant_uint(offset);
    return NULL;
}

static bool is_same_buffer(const nir_value *first, const nir_value *second)
{
    return first == second ||
           (nir_is_constant(first) && nir_is_constant(second) && nir_constant_uint(first) == nir_constant_uint(second));
}

static bool is_load(const nir_instr *instr)
{
    return instr->op == NIR_OP_LOAD_STORAGE || instr->op == NIR_OP_LOAD_NARROW_STORAGE;
}

static bool is_store(const nir_instr *instr)
{
    return instr->op == NIR_OP_STORE_STORAGE || instr->op == NIR_OP_STORE_NARROW_STORAGE;
}

static unsigned element_size(const nir_instr *instr)
{
    return (instr->result_count ? instr->results : instr->sources[2])->bits / 8;
}

static bool try_to_extend(storage_access *access, const nir_builder *b, nir_instr *instr)
{
    uint32_t constant;
    const nir_instr *first = access->instrs[0];
    if (instr->op != first->op || element_size(instr) != access->size || access->count == NIR_MAX_COMPONENTS ||
        !is_same_buffer(instr->sources[0], first->sources[0]) ||
        split_off_constant(instr->sources[1], &constant) != access->variable_part ||
        constant != access->displacement + access->count * access->size)
        return false;
    access->instrs[access->count++] = instr;
    if (is_store(instr))
        access->b = *b;
    return true;
}

static storage_access describe_access(const access_survey *survey, nir_builder *b, nir_instr *instr)
{
    storage_access access = {
        .b = *b,
        .instrs = {instr},
        .count = 1,
        .size = element_size(instr),
        .is_buffer_uniform = survey->spreads[instr->sources[0]->index] != SPREAD_DIVERGENT,
        .pattern = LANES_SCATTERED,
    };
    if (instr->op == NIR_OP_STORAGE_SIZE)
        return access;

    access.variable_part = access.offset = split_off_constant(instr->sources[1], &access.displacement);
    if (!access.offset)
        access.offset = nir_imm_int(b, 0);
    if (instr->op == NIR_OP_STORAGE_ATOMIC || !access.is_buffer_uniform)
        return access;

    lane_steps steps =
        access.variable_part ? find_lane_steps(b, survey->spreads, access.offset) : (lane_steps){access.offset, 0};
    if (steps.first && (steps.stride == 0 || steps.stride == access.size)) {
        access.pattern = steps.stride ? LANES_CONSECUTIVE : LANES_EQUAL;
        access.offset = steps.first;
    }
    return access;
}

static bool note_instr(nir_builder *b, nir_instr *instr, void *data)
{
    access_survey *survey = data;
    bool is_plain = is_load(instr) || is_store(instr);
    if (is_plain && survey->is_open && try_to_extend(&survey->accesses.items[survey->accesses.count - 1], b, instr))
        return false;
    if (is_plain || instr->op == NIR_OP_STORAGE_ATOMIC || instr->op == NIR_OP_STORAGE_SIZE) {
        storage_access access = describe_access(survey, b, instr);
        array_push(b->shader->pool, &survey->accesses, access);
        /* Where an element is one instruction, or nearly, there is nothing to gain. */
        survey->is_open = is_plain && access.pattern == LANES_SCATTERED;
    } else if (!nir_instr_is_pure(instr)) {
        survey->is_open = false;
    }
    return false;
}

/* An access as it is built. */
typedef struct access_builder {
    nir_builder *b;
    const storage_access *access;
    bool is_load;
    nir_value *may_write;
    /* What is stored or loaded, in 32 bits; or an atomic's operand, then its result. */
    nir_value *values[NIR_MAX_COMPONENTS];
    /* Of a storage buffer: the array of kernel_buffers, and which of them it is. */
    nir_value *buffers;
    nir_value *index;
} access_builder;

/* store_lanes ignores which lanes are active. */
static nir_value *do_all_lanes_write(const access_builder *builder)
{
    nir_builder *b = builder->b;
    return nir_ieq(b, nir_ballot(b, builder->may_write), nir_imm_int(b, (int64_t)low_bits(JIT_LANES)));
}

static nir_value *pack_control(const access_builder *builder)
{
    nir_builder *b = builder->b;
    const nir_instr *instr = builder->access->instrs[0];
    access_control control = {
        .count = builder->access->count,
        .size = builder->access->size,
        .atomic_op = instr->op == NIR_OP_STORAGE_ATOMIC ? instr->immediates[0] : 0,
    };
    uint32_t word;
    memcpy(&word, &control, sizeof(word));
    return nir_ior(b, nir_ballot(b, builder->may_write), nir_imm_int(b, word));
}

static void call_routine(access_builder *builder, void (*routine)(const void *, uint32_t[][JIT_LANES]), nir_value *data,
                         nir_value *offset)
{
    nir_builder *b = builder->b;
    const nir_instr *instr = builder->access->instrs[0];
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *arguments[ACCESS_VALUE_COUNT] = {
        [ACCESS_BUFFER] = builder->index ? builder->index : zero,
        [ACCESS_OFFSET] = offset,
        [ACCESS_CONTROL] = pack_control(builder),
    };
    for (unsigned i = 0; i < NIR_MAX_COMPONENTS; i++)
        arguments[ACCESS_DATA + i] = !builder->is_load && i < builder->access->count ? builder->values[i] : zero;
    if (instr->op == NIR_OP_STORAGE_ATOMIC)
        arguments[ACCESS_COMPARAND] = nir_resolve(instr->sources[3]);
    nir_call_routine(b, emit_address(b, (uintptr_t)routine), data, arguments, ACCESS_VALUE_COUNT, builder->values,
                     instr->result_count ? builder->access->count : 0);
}

/* Reaches memory without a check. */
static void move_elements(access_builder *builder, nir_value *data, nir_value *offset, uint32_t displacement)
{
    unsigned count = builder->access->count;
    if (builder->is_load)
        nir_load_memory(builder->b, data, offset, displacement, builder->access->size, MEMORY_CHANGES, builder->values,
                        count);
    else
        nir_store_memory(builder->b, data, offset, builder->values, count, displacement, builder->access->size);
}

static void move_vector(access_builder *builder, nir_value *data, nir_value *offset, uint32_t displacement)
{
    if (builder->is_load)
        builder->values[0] =
            nir_load_lanes(builder->b, data, offset, displacement, builder->access->size, MEMORY_CHANGES);
    else
        nir_store_lanes(builder->b, data, offset, builder->values[0], displacement, builder->access->size);
}

/* See shared_memory_margin(). One bound then serves all the accesses that differ by a constant. */
static void access_shared_memory(access_builder *builder)
{
    nir_builder *b = builder->b;
    const storage_access *access = builder->access;
    uint32_t size = b->shader->shared_size;
    uint32_t margin = shared_memory_margin(size);
    uint32_t displacement = access->displacement < size ? access->displacement : 0;
    nir_value *offset =
        emit_iadd_imm(b, nir_resolve(access->offset), (uint32_t)(access->displacement - displacement + margin));
    offset = nir_umin(b, offset, nir_imm_int(b, margin + size));
    nir_value *data = nir_address_add(b, EMIT_WORK_POINTER(b, compute_work, shared), nir_imm_int(b, -(int64_t)margin));

    if (access->instrs[0]->op == NIR_OP_STORAGE_ATOMIC) {
        call_routine(builder, update_shared_words, data, emit_iadd_imm(b, offset, displacement));
    } else if (access->pattern != LANES_CONSECUTIVE) {
        move_elements(builder, data, offset, displacement);
    } else if (builder->is_load) {
        move_vector(builder, data, offset, displacement);
    } else {
        /* No other thread sees this memory, so the idle lanes can store what is there already. */
        nir_value *is_active = nir_lane_bit(b, nir_ballot(b, nir_imm_bool(b, true)));
        nir_value *old = nir_load_lanes(b, data, offset, displacement, access->size, MEMORY_CHANGES);
        builder->values[0] = nir_select(b, is_active, builder->values[0], old);
        move_vector(builder, data, offset, displacement);
    }
}

static nir_value *buffer_size(const access_builder *builder)
{
    nir_value *place = emit_imul_imm(builder->b, builder->index, sizeof(kernel_buffer));
    return emit_load(builder->b, builder->buffers, place, offsetof(kernel_buffer, size), sizeof(uint32_t));
}

static nir_value *buffer_data(const access_builder *builder)
{
    nir_value *place = emit_imul_imm(builder->b, builder->index, sizeof(kernel_buffer));
    return nir_load_address(builder->b, builder->buffers, place, offsetof(kernel_buffer, data));
}

/* Whether the buffer has so many bytes at an offset. */
static nir_value *is_inside(const access_builder *builder, nir_value *offset, uint32_t bytes)
{
    nir_builder *b = builder->b;
    nir_value *reach = nir_imm_int(b, bytes - 1);
    return nir_ult(b, offset, nir_isub(b, nir_umax(b, buffer_size(builder), reach), reach));
}

/* Any lane may be beyond the buffer, whose padding then takes its load. */
static void access_with_checks(access_builder *builder, nir_value *offset)
{
    nir_builder *b = builder->b;
    unsigned count = builder->access->count;
    nir_value *bounded = nir_umin(b, offset, buffer_size(builder));
    nir_value *is_whole = is_inside(builder, bounded, count * builder->access->size);
    nir_instr *branch = builder->is_load ? NULL : nir_push_if(b, nir_iand(b, is_whole, builder->may_write));
    move_elements(builder, buffer_data(builder), bounded, 0);
    if (branch)
        nir_pop_if(b, branch);
    if (count == 1) {
        if (builder->is_load)
            builder->values[0] = nir_select(b, is_whole, builder->values[0], nir_imm_int(b, 0));
        return;
    }

    access_builder at_edge = *builder;
    branch = nir_push_if(b, emit_any(b, nir_inot(b, is_whole)));
    call_routine(&at_edge, builder->is_load ? load_storage_elements : store_storage_elements, builder->buffers, offset);
    emit_end_override(b, branch, at_edge.values, builder->values, builder->is_load ? count : 0);
}

static void access_consecutive_lanes(access_builder *builder, nir_value *first)
{
    nir_builder *b = builder->b;
    unsigned size = builder->access->size;
    unsigned result_count = builder->is_load;
    nir_value *is_simple = is_inside(builder, first, JIT_LANES * size);
    if (!builder->is_load)
        is_simple = nir_iand(b, is_simple, do_all_lanes_write(builder));

    access_builder by_lanes = *builder;
    nir_instr *branch = nir_push_if(b, is_simple);
    move_vector(builder, buffer_data(builder), first, 0);
    nir_yield(b, builder->values, result_count);
    nir_push_else(b, branch);
    access_with_checks(&by_lanes, nir_iadd(b, first, emit_imul_imm(b, nir_lane_index(b), size)));
    nir_yield(b, by_lanes.values, result_count);
    nir_pop_if(b, branch);
    builder->values[0] = branch->results;
}

static void access_buffer(access_builder *builder, nir_value *index)
{
    nir_builder *b = builder->b;
    const storage_access *access = builder->access;
    nir_op op = access->instrs[0]->op;
    builder->buffers =
        emit_pointer_member(b, nir_kernel_argument(b, KERNEL_RESOURCES), offsetof(kernel_resources, storage));
    builder->index = nir_umin(b, index, nir_imm_int(b, PIPE_MAX_STORAGE_BUFFERS - 1));
    if (op == NIR_OP_STORAGE_SIZE) {
        builder->values[0] = buffer_size(builder);
        return;
    }

    nir_value *offset = emit_iadd_imm(b, nir_resolve(access->offset), access->displacement);
    if (op == NIR_OP_STORAGE_ATOMIC)
        call_routine(builder, update_storage_words, builder->buffers, offset);
    else if (!access->is_buffer_uniform)
        call_routine(builder, builder->is_load ? load_storage_elements : store_storage_elements, builder->buffers,
                     offset);
    else if (access->pattern == LANES_CONSECUTIVE)
        access_consecutive_lanes(builder, offset);
    else
        access_with_checks(builder, offset);
}

static void lower_access(const kernel_builder *kernel, storage_access *access)
{
    nir_builder *b = &access->b;
    const nir_instr *first = access->instrs[0];
    access_builder builder = {
        .b = b,
        .access = access,
        .is_load = is_load(first),
        .may_write = kernel_may_write(b, kernel),
    };
    for (unsigned i = 0; i < access->count && first->source_count > 2; i++)
        builder.values[i] = nir_resize_uint(b, nir_resolve(access->instrs[i]->sources[2]), 32);

    nir_value *index = nir_resolve(first->sources[0]);
    if (!nir_is_shared_memory(b->shader, index))
        access_buffer(&builder, index);
    else if (first->op == NIR_OP_STORAGE_SIZE)
        builder.values[0] = nir_imm_int(b, b->shader->shared_size);
    else
        access_shared_memory(&builder);
    for (unsigned i = 0; i < access->count && builder.is_load; i++)
        builder.values[i] = nir_resize_uint(b, builder.values[i], 8 * access->size);
    for (unsigned i = 0; i < access->count; i++)
        nir_replace_instr(access->instrs[i], &builder.values[i]);
}

void lower_storage(const kernel_builder *kernel)
{
    nir_shader *shader = kernel->b.shader;
    access_survey survey = {.spreads = find_divergence(shader)};
    nir_visit_instrs(shader, note_instr, &survey);
    array_foreach (access, &survey.accesses)
        lower_access(kernel, access);
}
