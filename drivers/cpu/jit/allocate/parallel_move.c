/* An edge's moves happen at once. This finds an order in which none overwrites what another has yet to read. */
#include "drivers/cpu/jit/allocate/allocator.h"

enum {
    CYCLE_SLOT,
    BORROWING_SLOT
};

typedef struct ordering {
    allocator *a;
    /* Hold nothing that matters, before or after the moves. */
    register_set vacant;
} ordering;

static bool is_read_only(location where)
{
    return where.kind == LOCATION_CONSTANT || where.kind == LOCATION_FRAME;
}

static place *find_place(allocator *a, location where)
{
    return &a->places.items[where.kind == LOCATION_SLOT ? REGISTER_COUNT + where.number : where.number];
}

static location spare_slot(allocator *a, unsigned purpose, bool is_vector)
{
    if (!a->spare_slots[purpose])
        a->spare_slots[purpose] = ++a->slot_count;
    return (location){LOCATION_SLOT, is_vector, a->spare_slots[purpose] - 1};
}

static void append(allocator *a, location to, location from)
{
    array_push(a->pool, &a->ordered_moves, (move){to, from});
}

/* A vector gets from memory to memory through a register, borrowed if none is vacant. */
static void append_through_register(const ordering *o, location to, location from)
{
    allocator *a = o->a;
    if (!to.is_vector || to.kind == LOCATION_REGISTER || from.kind == LOCATION_REGISTER) {
        append(a, to, from);
        return;
    }

    register_set vacant = o->vacant & VECTOR_REGISTERS;
    location carrier = register_location(lowest_register(vacant ? vacant : register_class(a, true)));
    if (!vacant)
        append(a, spare_slot(a, BORROWING_SLOT, true), carrier);
    append(a, carrier, from);
    append(a, to, carrier);
    if (!vacant)
        append(a, carrier, spare_slot(a, BORROWING_SLOT, true));
}

/* Makes the move if nothing reads its destination any more, then those that this sets free. */
static void make_free_moves(const ordering *o, move *next)
{
    while (next && find_place(o->a, next->to)->writer && !find_place(o->a, next->to)->readers) {
        append_through_register(o, next->to, next->from);
        find_place(o->a, next->to)->writer = NULL;
        if (is_read_only(next->from))
            return;
        place *source = find_place(o->a, next->from);
        source->readers--;
        next = source->writer;
    }
}

static void break_cycle(ordering o, const move *member)
{
    allocator *a = o.a;
    register_set vacant = o.vacant & register_class(a, member->to.is_vector);
    location keeper =
        vacant ? register_location(lowest_register(vacant)) : spare_slot(a, CYCLE_SLOT, member->to.is_vector);
    o.vacant &= ~(vacant & -vacant);

    append_through_register(&o, keeper, member->from);
    find_place(a, member->to)->writer = NULL;
    place *source = find_place(a, member->from);
    source->readers--;
    make_free_moves(&o, source->writer);
    append_through_register(&o, member->to, keeper);
}

void order_moves(allocator *a, register_set busy)
{
    a->ordered_moves.count = 0;
    while (a->places.count < REGISTER_COUNT + a->slot_count)
        array_push(a->pool, &a->places, (place){0});

    array_foreach (step, &a->parallel_moves) {
        find_place(a, step->to)->writer = step;
        if (!is_read_only(step->from))
            find_place(a, step->from)->readers++;
        if (step->from.kind == LOCATION_REGISTER)
            busy |= BIT64(step->from.number);
    }

    ordering o = {a, a->allocatable & ~busy};
    array_foreach (step, &a->parallel_moves)
        make_free_moves(&o, step);
    array_foreach (step, &a->parallel_moves) {
        if (find_place(a, step->to)->writer)
            break_cycle(o, step);
    }
}
