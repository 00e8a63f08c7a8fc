#include "drivers/cpu/shader/storage_routines.h"

typedef _Atomic uint32_t storage_word;

static access_control control_of(uint32_t values[][JIT_LANES])
{
    access_control control;
    memcpy(&control, values[ACCESS_CONTROL], sizeof(control));
    return control;
}

/* NULL beyond the buffer's end. A buffer holds whole words, so an aligned offset within it leaves room for one. */
static storage_word *find_word(const kernel_buffer *buffers, uint32_t values[][JIT_LANES], unsigned lane, unsigned word)
{
    const kernel_buffer *buffer = &buffers[values[ACCESS_BUFFER][lane]];
    uint32_t offset = (values[ACCESS_OFFSET][lane] / sizeof(uint32_t) + word) * sizeof(uint32_t);
    return offset < buffer->size ? (storage_word *)(buffer->data + offset) : NULL;
}

static uint32_t read_word(storage_word *word)
{
    return word ? atomic_load_explicit(word, memory_order_relaxed) : 0;
}

void load_storage_words(const void *buffers, uint32_t values[][JIT_LANES])
{
    for (unsigned i = 0; i < control_of(values).word_count; i++) {
        for (unsigned lane = 0; lane < JIT_LANES; lane++)
            values[ACCESS_DATA + i][lane] = read_word(find_word(buffers, values, lane, i));
    }
}

void store_storage_words(const void *buffers, uint32_t values[][JIT_LANES])
{
    access_control control = control_of(values);
    bits_foreach (lane, control.writing_lanes) {
        for (unsigned i = 0; i < control.word_count; i++) {
            storage_word *word = find_word(buffers, values, lane, i);
            if (word)
                atomic_store_explicit(word, values[ACCESS_DATA + i][lane], memory_order_relaxed);
        }
    }
}

/* Returns the old word. An operation that would change nothing takes no lock. */
static uint32_t update_word(storage_word *word, nir_atomic_op op, uint32_t operand, uint32_t comparand)
{
    if (op == NIR_ATOMIC_ADD)
        return atomic_fetch_add(word, operand);
    uint32_t old = atomic_load(word);
    while (true) {
        uint32_t result = nir_atomic_result(op, old, operand, comparand);
        if (result == old || atomic_compare_exchange_weak(word, &old, result))
            return old;
    }
}

static bool is_equal_in_all_lanes(const uint32_t values[JIT_LANES])
{
    return memcmp(values, values + 1, (JIT_LANES - 1) * sizeof(*values)) == 0;
}

/* Counters are the commonest use of atomics, and the most contended, so all lanes add at once. */
static void add_to_one_word(storage_word *word, unsigned writing_lanes, uint32_t data[JIT_LANES])
{
    uint32_t sum = 0;
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        uint32_t operand = writing_lanes & BIT(lane) ? data[lane] : 0;
        data[lane] = sum;
        sum += operand;
    }
    uint32_t old = sum ? atomic_fetch_add(word, sum) : atomic_load(word);
    for (unsigned lane = 0; lane < JIT_LANES; lane++)
        data[lane] += old;
}

void update_storage_words(const void *buffers, uint32_t values[][JIT_LANES])
{
    access_control control = control_of(values);
    uint32_t *data = values[ACCESS_DATA];
    storage_word *first = find_word(buffers, values, 0, 0);
    if (control.atomic_op == NIR_ATOMIC_ADD && first && is_equal_in_all_lanes(values[ACCESS_OFFSET]) &&
        is_equal_in_all_lanes(values[ACCESS_BUFFER])) {
        add_to_one_word(first, control.writing_lanes, data);
        return;
    }
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        storage_word *word = find_word(buffers, values, lane, 0);
        bool writes = word && (control.writing_lanes & BIT(lane));
        data[lane] =
            writes ? update_word(word, control.atomic_op, data[lane], values[ACCESS_COMPARAND][lane]) : read_word(word);
    }
}

void update_shared_words(const void *memory, uint32_t values[][JIT_LANES])
{
    access_control control = control_of(values);
    uint32_t *data = values[ACCESS_DATA];
    bits_foreach (lane, control.writing_lanes) {
        uint32_t *word = (uint32_t *)memory + values[ACCESS_OFFSET][lane] / sizeof(uint32_t);
        uint32_t old = *word;
        *word = control.atomic_op == NIR_ATOMIC_ADD
                    ? old + data[lane]
                    : nir_atomic_result(control.atomic_op, old, data[lane], values[ACCESS_COMPARAND][lane]);
        data[lane] = old;
    }
}
