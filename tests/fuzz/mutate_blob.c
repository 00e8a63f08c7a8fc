/* Changes the values in what blob.c wrote, and leaves the bytes around them in step. */
#include "tests/fuzz/mutation.h"

#define GROUP_SIZE 8

static const uint8_t values[] = {0, 1, 2, 3, 4, 8, 16, 31, 32, 33, 64, 127, 128, 255};

/* Most zeros are the masks of empty groups. */
static size_t choose_value(mutation *m)
{
    size_t place = choose_below(m, m->size);
    while (place + 1 < m->size && !m->data[place])
        place++;
    return place;
}

static void set_byte(mutation *m)
{
    m->data[choose_value(m)] = choose_below(m, 2) ? CHOOSE(m, values) : choose_below(m, UINT8_MAX);
}

static void step_byte(mutation *m)
{
    m->data[choose_value(m)] += choose_below(m, 2) ? 1 : UINT8_MAX;
}

/* If the byte is the mask of a record's group, a member that was zero gets a value, or the reverse. */
static void flip_member(mutation *m)
{
    size_t mask = choose_below(m, m->size - GROUP_SIZE);
    unsigned member = choose_below(m, GROUP_SIZE);
    bool had_value = m->data[mask] & BIT(member);
    size_t place = mask + 1 + __builtin_popcount(m->data[mask] & low_bits(member));
    m->data[mask] ^= BIT(member);
    replace_span(m, (span){place, had_value}, &CHOOSE(m, values), !had_value);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static void (*const changes[])(mutation *) = {set_byte, step_byte, flip_member};
    return mutate((mutation){data, size, capacity, seed}, changes, ARRAY_SIZE(changes));
}
