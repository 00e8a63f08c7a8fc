#include "drivers/cpu/shader/storage_routines.h"

typedef _Atomic uint32_t storage_word;

static access_control control_of(uint32_t values[][JIT_LANES])
{
    access_control control;
    memcpy(&control, values[ACCESS_CONTROL], sizeof(control));
    return control;
}

/* NULL beyond the buffer's end. An offset that is not aligned is rounded down. */
static void *find_element(const kernel_buffer *buffers, uint32_t values[][JIT_LANES], unsigned lane, unsigned index)
{
    uint32_t size = control_of(values).size;
    const kernel_buffer *buffer = &buffers[values[ACCESS_BUFFER][lane]];
    uint32_t offset = (values[ACCESS_OFFSET][lane] & -size) + index * size;
    return (uint64_t)offset + size <= buffer->size ? (void *)(buffer->data + offset) : NULL;
}

static uint32_t read_element(void *element, unsigned size)
{
    if (!element)
        return 0;
    if (size == sizeof(uint32_t))
        return atomic_load_explicit((storage_word *)element, memory_order_relaxed);
    return size == sizeof(uint16_t) ? *(const uint16_t *)element : *(const uint8_t *)element;
}

static void write_element(void *element, unsigned size, uint32_t value)
{
    if (size == sizeof(uint32_t))
        atomic_store_explicit((storage_word *)element, value, memory_order_relaxed);
    else if (size == sizeof(uint16_t))
        *(uint16_t *)element = value;
    else
        *(uint8_t *)element = value;
}

void load_storage_elements(const void *buffers, uint32_t values[][JIT_LANES])
{
    access_control control = control_of(values);
    for (unsigned i = 0; i < control.count; i++) {
        for (unsigned lane = 0; lane < JIT_LANES; lane++)
            values[ACCESS_DATA + i][lane] = read_element(find_element(buffers, values, lane, i), control.size);
    }
}

void store_storage_elements(const void *buffers, uint32_t values[][JIT_LANES])
{
    access_control control = control_of(values);
    bits_foreach (lane, control.writing_lanes) {
        for (unsigned i = 0; i < control.count; i++) {
            void *element = find_element(buffers, values, lane, i);
            if (element)
                write_element(element, control.size, values[ACCESS_DATA + i][lane]);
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
    storage_word *first = find_element(buffers, values, 0, 0);
    if (control.atomic_op == NIR_ATOMIC_ADD && first && is_equal_in_all_lanes(values[ACCESS_OFFSET]) &&
        is_equal_in_all_lanes(values[ACCESS_BUFFER])) {
        add_to_one_word(first, control.writing_lanes, data);
        return;
    }
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        storage_word *word = find_element(buffers, values, lane, 0);
        bool writes = word && (control.writing_lanes & BIT(lane));
        data[lane] = writes ? update_word(word, control.atomic_op, data[lane], values[ACCESS_COMPARAND][lane])
                            : read_element(word, sizeof(*word));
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
