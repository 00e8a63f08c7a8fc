#include "drivers/vulkan/free_ranges.h"

#include <stdlib.h>

#define FIRST_CAPACITY 16

bool free_ranges_init(free_ranges *ranges, uint64_t size)
{
    *ranges =
        (free_ranges){.items = malloc(FIRST_CAPACITY * sizeof(free_range)), .count = 1, .capacity = FIRST_CAPACITY};
    if (ranges->items)
        ranges->items[0] = (free_range){0, size};
    return ranges->items != NULL;
}

void free_ranges_finish(free_ranges *ranges)
{
    free(ranges->items);
}

/* N parts in use leave at most N + 1 free ones, so room for those means that giving back needs no memory. */
static bool make_room(free_ranges *ranges)
{
    if (ranges->taken + 2 <= ranges->capacity)
        return true;
    free_range *items = reallocarray(ranges->items, (size_t)ranges->capacity * 2, sizeof(free_range));
    if (!items)
        return false;
    ranges->items = items;
    ranges->capacity *= 2;
    return true;
}

static void insert(free_ranges *ranges, uint32_t index, free_range range)
{
    if (range.start == range.end)
        return;
    memmove(&ranges->items[index + 1], &ranges->items[index], (ranges->count - index) * sizeof(free_range));
    ranges->items[index] = range;
    ranges->count++;
}

static free_range extract(free_ranges *ranges, uint32_t index)
{
    free_range range = ranges->items[index];
    ranges->count--;
    memmove(&ranges->items[index], &ranges->items[index + 1], (ranges->count - index) * sizeof(free_range));
    return range;
}

bool free_ranges_take(free_ranges *ranges, uint64_t size, uint64_t alignment, uint64_t *start)
{
    if (!make_room(ranges))
        return false;
    for (uint32_t i = 0; i < ranges->count; i++) {
        *start = ALIGN_UP(ranges->items[i].start, alignment);
        if (*start + size > ranges->items[i].end)
            continue;
        free_range range = extract(ranges, i);
        insert(ranges, i, (free_range){*start + size, range.end});
        insert(ranges, i, (free_range){range.start, *start});
        ranges->taken++;
        return true;
    }
    return false;
}

void free_ranges_give_back(free_ranges *ranges, uint64_t start, uint64_t size)
{
    uint32_t index = 0;
    while (index < ranges->count && ranges->items[index].start < start)
        index++;

    free_range range = {start, start + size};
    if (index < ranges->count && ranges->items[index].start == range.end)
        range.end = extract(ranges, index).end;
    if (index > 0 && ranges->items[index - 1].end == range.start)
        range.start = extract(ranges, --index).start;
    insert(ranges, index, range);
    ranges->taken--;
}
