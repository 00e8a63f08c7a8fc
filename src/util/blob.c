#include "util/blob.h"

/* A number is seven bits a byte, lowest first. The top bit says that more follow. */
#define DIGIT_BITS 7
#define MORE_DIGITS BIT(DIGIT_BITS)

/* A record is groups of eight bytes: a mask of those that are not zero, and then those. */
#define GROUP_SIZE 8

const char BLOB_DAMAGED[] = "the data is damaged";

void blob_write_uint(blob_writer *blob, uint64_t value)
{
    char digits[DIVIDE_ROUND_UP(64, DIGIT_BITS)];
    size_t count = 0;
    for (; value >= MORE_DIGITS; value >>= DIGIT_BITS)
        digits[count++] = (char)(value | MORE_DIGITS);
    digits[count++] = (char)value;
    text_append(&blob->bytes, digits, count);
}

void blob_write_string(blob_writer *blob, const char *string)
{
    size_t size = string ? strlen(string) + 1 : 0;
    blob_write_uint(blob, size);
    if (string)
        text_append(&blob->bytes, string, size - 1);
}

void blob_write_record(blob_writer *blob, const void *record, size_t size)
{
    const uint8_t *bytes = record;
    for (size_t start = 0; start < size; start += GROUP_SIZE) {
        uint8_t group[1 + GROUP_SIZE] = {0};
        size_t length = 1;
        for (size_t i = 0; i < MIN(GROUP_SIZE, size - start); i++) {
            if (bytes[start + i]) {
                group[0] |= BIT(i);
                group[length++] = bytes[start + i];
            }
        }
        text_append(&blob->bytes, (const char *)group, length);
    }
}

void blob_write_array(blob_writer *blob, const void *items, size_t count, size_t item_size)
{
    blob_write_uint(blob, items != NULL);
    if (items)
        blob_write_record(blob, items, count * item_size);
}

static size_t bytes_left(const blob_reader *blob)
{
    return blob->end - blob->next;
}

static uint8_t read_byte(blob_reader *blob)
{
    blob_require(bytes_left(blob));
    return *blob->next++;
}

bool blob_are_flags(const bool *const *flags)
{
    while (*flags && *(const uint8_t *)*flags <= 1)
        flags++;
    return !*flags;
}

uint64_t blob_read_uint(blob_reader *blob)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        uint8_t digit = read_byte(blob);
        value |= (digit & low_bits(DIGIT_BITS)) << shift;
        if (!(digit & MORE_DIGITS))
            return value;
    }
    arena_fail(BLOB_DAMAGED);
}

uint32_t blob_read_below(blob_reader *blob, uint32_t limit)
{
    uint64_t value = blob_read_uint(blob);
    blob_require(value < limit);
    return value;
}

uint32_t blob_read_count(blob_reader *blob)
{
    uint32_t count = blob_read_below(blob, UINT32_MAX);
    blob_require(count <= bytes_left(blob));
    return count;
}

const char *blob_read_string(blob_reader *blob)
{
    uint64_t size = blob_read_uint(blob);
    if (!size)
        return NULL;
    size_t length = size - 1;
    blob_require(length <= bytes_left(blob));
    const char *string = arena_strndup(blob->pool, (const char *)blob->next, length);
    blob->next += length;
    return string;
}

void blob_read_record(blob_reader *blob, void *record, size_t size)
{
    uint8_t *bytes = record;
    for (size_t start = 0; start < size; start += GROUP_SIZE) {
        uint8_t mask = read_byte(blob);
        for (size_t i = 0; i < MIN(GROUP_SIZE, size - start); i++)
            bytes[start + i] = mask & BIT(i) ? read_byte(blob) : 0;
    }
}

void *blob_read_array(blob_reader *blob, size_t count, size_t item_size)
{
    if (!blob_read_below(blob, 2))
        return NULL;
    size_t size;
    blob_require(!__builtin_mul_overflow(count, item_size, &size) && size / GROUP_SIZE <= bytes_left(blob));
    void *items = arena_alloc(blob->pool, size);
    blob_read_record(blob, items, size);
    return items;
}
