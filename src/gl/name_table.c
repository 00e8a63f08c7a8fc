#include "gl/name_table.h"

#include <stdlib.h>

#define DIGIT_BITS 8
#define DIGIT_COUNT 4
#define NODE_SLOTS BIT(DIGIT_BITS)
/* Each reserved name takes a slot, so a wild count would exhaust memory. */
#define MAX_RESERVED_AT_ONCE BIT(24)

/* Holds a node; or, in the last level, an object or RESERVED. */
typedef _Atomic(void *) name_slot;

#define RESERVED ((void *)1)

static unsigned digit_of(GLuint name, unsigned level)
{
    return (name >> (DIGIT_COUNT - 1 - level) * DIGIT_BITS) % NODE_SLOTS;
}

static void *read_slot(name_slot *slot)
{
    return atomic_load_explicit(slot, memory_order_acquire);
}

static void write_slot(name_slot *slot, void *value)
{
    atomic_store_explicit(slot, value, memory_order_release);
}

static void *read_name(gl_name_table *table, GLuint name)
{
    void *value = read_slot(&table->root);
#pragma GCC unroll 4
    for (unsigned level = 0; level < DIGIT_COUNT; level++) {
        if (!value)
            return NULL;
        value = read_slot((name_slot *)value + digit_of(name, level));
    }
    return value;
}

/* The caller holds the lock. Returns NULL when out of memory. */
static name_slot *make_slot(gl_name_table *table, GLuint name)
{
    name_slot *slot = &table->root;
    for (unsigned level = 0; level < DIGIT_COUNT; level++) {
        if (!read_slot(slot))
            write_slot(slot, calloc(NODE_SLOTS, sizeof(name_slot)));
        name_slot *node = read_slot(slot);
        if (!node)
            return NULL;
        slot = &node[digit_of(name, level)];
    }
    return slot;
}

static void free_node(name_slot *node, unsigned level)
{
    for (unsigned i = 0; node && level + 1 < DIGIT_COUNT && i < NODE_SLOTS; i++)
        free_node(read_slot(&node[i]), level + 1);
    free(node);
}

void gl_names_init(gl_name_table *table)
{
    *table = (gl_name_table){.lock = PTHREAD_MUTEX_INITIALIZER, .next_name = 1};
}

void gl_names_free(gl_name_table *table)
{
    free_node(read_slot(&table->root), 0);
    free(table->freed);
}

gl_object *gl_names_find(gl_name_table *table, GLuint name)
{
    void *value = read_name(table, name);
    return value == RESERVED ? NULL : value;
}

bool gl_names_in_use(gl_name_table *table, GLuint name)
{
    return read_name(table, name) != NULL;
}

/* The program may have chosen any name for itself, so each candidate is checked. */
static GLuint choose_names(gl_name_table *table, GLuint count)
{
    while (count == 1 && table->freed_count > 0) {
        GLuint name = table->freed[--table->freed_count];
        if (!read_name(table, name))
            return name;
    }

    uint64_t first = table->next_name;
    for (uint64_t name = first; name < first + count; name++) {
        if (first + count - 1 > UINT32_MAX)
            return 0;
        if (read_name(table, name))
            first = name + 1;
    }
    table->next_name = first + count;
    return first;
}

static bool mark_reserved(gl_name_table *table, GLuint first, GLuint count)
{
    for (GLuint i = 0; i < count; i++) {
        if (!make_slot(table, first + i))
            return false;
    }
    for (GLuint i = 0; i < count; i++)
        write_slot(make_slot(table, first + i), RESERVED);
    return true;
}

GLuint gl_names_reserve(gl_name_table *table, GLuint count)
{
    if (count > MAX_RESERVED_AT_ONCE)
        return 0;
    pthread_mutex_lock(&table->lock);
    GLuint first = choose_names(table, count);
    if (first && !mark_reserved(table, first, count))
        first = 0;
    pthread_mutex_unlock(&table->lock);
    return first;
}

gl_object *gl_names_insert(gl_name_table *table, GLuint name, gl_object *object)
{
    pthread_mutex_lock(&table->lock);
    name_slot *slot = make_slot(table, name);
    if (slot && !gl_names_find(table, name))
        write_slot(slot, object);
    gl_object *owner = gl_names_find(table, name);
    pthread_mutex_unlock(&table->lock);
    return owner;
}

gl_object *gl_names_replace(gl_name_table *table, GLuint name, gl_object *object)
{
    pthread_mutex_lock(&table->lock);
    name_slot *slot = make_slot(table, name);
    gl_object *nameless = slot ? gl_names_find(table, name) : object;
    if (slot)
        write_slot(slot, object);
    pthread_mutex_unlock(&table->lock);
    return nameless;
}

/* Reuse keeps the tree small. Without memory for the list, the name is simply not handed out again. */
static void remember_freed(gl_name_table *table, GLuint name)
{
    if (name >= table->next_name || table->freed_count >= table->next_name)
        return;
    if (table->freed_count == table->freed_capacity) {
        size_t capacity = MAX(table->freed_capacity * 2, NODE_SLOTS);
        GLuint *freed = reallocarray(table->freed, capacity, sizeof(*freed));
        if (!freed)
            return;
        table->freed = freed;
        table->freed_capacity = capacity;
    }
    table->freed[table->freed_count++] = name;
}

gl_object *gl_names_remove(gl_name_table *table, GLuint name)
{
    pthread_mutex_lock(&table->lock);
    gl_object *object = gl_names_find(table, name);
    if (read_name(table, name)) {
        write_slot(make_slot(table, name), NULL);
        remember_freed(table, name);
    }
    pthread_mutex_unlock(&table->lock);
    return object;
}

bool gl_names_next_in_use(gl_name_table *table, GLuint *name)
{
    uint64_t candidate = (uint64_t)*name + 1;
    while (candidate <= UINT32_MAX) {
        void *value = read_slot(&table->root);
        unsigned level = 0;
        for (; value && level < DIGIT_COUNT; level++)
            value = read_slot((name_slot *)value + digit_of(candidate, level));
        if (value) {
            *name = candidate;
            return true;
        }
        /* Skips all the names below the slot at which the walk ended. */
        candidate = (candidate | low_bits((DIGIT_COUNT - level) * DIGIT_BITS)) + 1;
    }
    return false;
}

gl_object *gl_names_next(gl_name_table *table, GLuint *name)
{
    while (gl_names_next_in_use(table, name)) {
        gl_object *object = gl_names_find(table, *name);
        if (object)
            return object;
    }
    return NULL;
}
