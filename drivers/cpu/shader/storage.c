/*
 * Storage buffers and shared memory. Loads and stores of a known buffer are inline. Atomics, and all accesses to a
 * buffer that the shader chooses as it runs, go through a routine.
 */
#include "drivers/cpu/shader/kernel.h"

/* The values that a kernel passes to the routine. It gets the old words back as the first. */
typedef enum access_value {
    ACCESS_OPERAND,
    ACCESS_COMPARAND,
    ACCESS_BUFFER,
    ACCESS_OFFSET,
    /* These two are equal in all lanes. */
    ACCESS_OPERATION,
    ACCESS_WRITING_LANES,
    ACCESS_VALUE_COUNT,
} access_value;

static uint32_t combine(nir_atomic_op op, uint32_t old, uint32_t operand, uint32_t comparand)
{
    switch (op) {
    case NIR_ATOMIC_ADD:
        return old + operand;
    case NIR_ATOMIC_IMIN:
        return (uint32_t)MIN((int32_t)old, (int32_t)operand);
    case NIR_ATOMIC_UMIN:
        return MIN(old, operand);
    case NIR_ATOMIC_IMAX:
        return (uint32_t)MAX((int32_t)old, (int32_t)operand);
    case NIR_ATOMIC_UMAX:
        return MAX(old, operand);
    case NIR_ATOMIC_AND:
        return old & operand;
    case NIR_ATOMIC_OR:
        return old | operand;
    case NIR_ATOMIC_XOR:
        return old ^ operand;
    case NIR_ATOMIC_EXCHANGE:
        return operand;
    default:
        return old == comparand ? operand : old;
    }
}

/* A lane that may not write still reads, so that a loop which waits for a word to change ends in it too. */
static void access_words(const void *buffers, uint32_t values[][JIT_LANES])
{
    nir_atomic_op op = values[ACCESS_OPERATION][0];
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        const kernel_buffer *buffer = (const kernel_buffer *)buffers + values[ACCESS_BUFFER][lane];
        uint32_t operand = values[ACCESS_OPERAND][lane];
        values[ACCESS_OPERAND][lane] = 0;
        if (values[ACCESS_OFFSET][lane] >= buffer->size)
            continue;

        _Atomic uint32_t *word = (_Atomic uint32_t *)(buffer->data + values[ACCESS_OFFSET][lane]);
        uint32_t old = atomic_load(word);
        bool is_done = !(values[ACCESS_WRITING_LANES][0] & BIT(lane));
        while (!is_done)
            is_done =
                atomic_compare_exchange_weak(word, &old, combine(op, old, operand, values[ACCESS_COMPARAND][lane]));
        values[ACCESS_OPERAND][lane] = old;
    }
}

static void fence(UNUSED const void *data, UNUSED uint32_t values[][JIT_LANES])
{
    atomic_thread_fence(memory_order_seq_cst);
}

/* One of an array of kernel_buffers. */
typedef struct chosen_buffer {
    nir_value *array;
    nir_value *index;
} chosen_buffer;

static chosen_buffer choose_buffer(nir_builder *b, nir_value *index)
{
    if (nir_is_shared_memory(b->shader, index)) {
        nir_value *work = nir_kernel_argument(b, KERNEL_WORK);
        nir_value *shared = nir_address_add(b, work, nir_imm_int(b, offsetof(compute_work, shared)));
        return (chosen_buffer){shared, nir_imm_int(b, 0)};
    }
    nir_value *resources = nir_kernel_argument(b, KERNEL_RESOURCES);
    nir_value *array = emit_pointer_member(b, resources, offsetof(kernel_resources, storage));
    return (chosen_buffer){array, nir_umin(b, index, nir_imm_int(b, PIPE_MAX_STORAGE_BUFFERS - 1))};
}

static nir_value *size_of(nir_builder *b, chosen_buffer buffer)
{
    nir_value *offset = emit_imul_imm(b, buffer.index, sizeof(kernel_buffer));
    return emit_load(b, buffer.array, offset, offsetof(kernel_buffer, size), sizeof(uint32_t));
}

static nir_value *data_of(nir_builder *b, chosen_buffer buffer)
{
    nir_value *offset = emit_imul_imm(b, buffer.index, sizeof(kernel_buffer));
    return nir_load_address(b, buffer.array, offset, offsetof(kernel_buffer, data));
}

static nir_value *emit_inline_load(nir_builder *b, chosen_buffer buffer, nir_value *offset)
{
    nir_value *size = size_of(b, buffer);
    nir_value *data = data_of(b, buffer);
    nir_value *word;
    nir_load_memory(b, data, nir_umin(b, offset, size), 0, sizeof(uint32_t), MEMORY_CHANGES, &word, 1);
    nir_value *is_inside = nir_ult(b, offset, size);
    return nir_select(b, is_inside, word, nir_imm_int(b, 0));
}

static void emit_inline_store(nir_builder *b, chosen_buffer buffer, nir_value *offset, nir_value *value,
                              nir_value *may_write)
{
    nir_value *is_inside = nir_ult(b, offset, size_of(b, buffer));
    nir_instr *branch = nir_push_if(b, nir_iand(b, is_inside, may_write));
    nir_store_memory(b, data_of(b, buffer), offset, &value, 1, 0, sizeof(uint32_t));
    nir_pop_if(b, branch);
}

static nir_value *emit_routine_access(nir_builder *b, const nir_instr *instr, chosen_buffer buffer, nir_value *offset,
                                      nir_value *may_write)
{
    bool is_atomic = instr->op == NIR_OP_STORAGE_ATOMIC;
    bool is_load = instr->op == NIR_OP_LOAD_STORAGE;
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *values[ACCESS_VALUE_COUNT] = {
        [ACCESS_OPERAND] = is_load ? zero : instr->sources[2],
        [ACCESS_COMPARAND] = is_atomic ? instr->sources[3] : zero,
        [ACCESS_BUFFER] = buffer.index,
        [ACCESS_OFFSET] = offset,
        [ACCESS_OPERATION] = nir_imm_int(b, is_atomic ? instr->immediates[0] : NIR_ATOMIC_EXCHANGE),
    };
    values[ACCESS_WRITING_LANES] = is_load ? zero : nir_ballot(b, may_write);
    nir_value *old;
    nir_call_routine(b, emit_address(b, (uintptr_t)access_words), buffer.array, values, ACCESS_VALUE_COUNT, &old, 1);
    return old;
}

static nir_value *emit_access(nir_builder *b, const nir_instr *instr, nir_variable *is_helper)
{
    chosen_buffer buffer = choose_buffer(b, instr->sources[0]);
    if (instr->op == NIR_OP_STORAGE_SIZE)
        return size_of(b, buffer);

    /* A buffer holds whole words, so an aligned offset that is inside it leaves room for one. */
    nir_value *offset = emit_iand_imm(b, instr->sources[1], -(uint32_t)sizeof(uint32_t));
    nir_value *may_write = is_helper ? nir_inot(b, nir_load_local(b, is_helper)) : nir_imm_bool(b, true);
    if (instr->op == NIR_OP_STORAGE_ATOMIC || !nir_is_constant(buffer.index))
        return emit_routine_access(b, instr, buffer, offset, may_write);
    if (instr->op == NIR_OP_LOAD_STORAGE)
        return emit_inline_load(b, buffer, offset);
    emit_inline_store(b, buffer, offset, instr->sources[2], may_write);
    return NULL;
}

void lower_storage_instr(nir_builder *b, nir_instr *instr, nir_variable *is_helper)
{
    nir_value *value = NULL;
    if (instr->op == NIR_OP_MEMORY_BARRIER) {
        nir_value *routine = emit_address(b, (uintptr_t)fence);
        nir_call_routine(b, routine, emit_address(b, 0), NULL, 0, NULL, 0);
    } else {
        value = emit_access(b, instr, is_helper);
    }
    nir_replace_instr(instr, &value);
}
