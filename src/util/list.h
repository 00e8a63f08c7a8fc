/* A circular, doubly linked list whose links live inside its items. The head is a link in no item. */
#pragma once

#include "util/macros.h"

typedef struct list_link {
    struct list_link *previous;
    struct list_link *next;
} list_link;

static inline void list_init(list_link *head)
{
    head->previous = head;
    head->next = head;
}

static inline bool list_is_empty(const list_link *head)
{
    return head->next == head;
}

static inline void list_insert_before(list_link *position, list_link *link)
{
    link->previous = position->previous;
    link->next = position;
    position->previous->next = link;
    position->previous = link;
}

static inline void list_append(list_link *head, list_link *link)
{
    list_insert_before(head, link);
}

static inline void list_remove(list_link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

/* Moves the links from `first` to `last`, both included, to stand before `position`. */
static inline void list_move_before(list_link *position, list_link *first, list_link *last)
{
    first->previous->next = last->next;
    last->next->previous = first->previous;
    first->previous = position->previous;
    last->next = position;
    position->previous->next = first;
    position->previous = last;
}

#define LIST_WALK(type, item, head, member, step)                                                                      \
    for (type *item = CONTAINER_OF((head)->step, type, member), *item##_following = NULL;                              \
         &item->member != (head) && (item##_following = CONTAINER_OF(item->member.step, type, member), true);          \
         item = item##_following)

/* The body may remove the current item, and no other. */
#define list_foreach(type, item, head, member) LIST_WALK(type, item, head, member, next)
#define list_foreach_reverse(type, item, head, member) LIST_WALK(type, item, head, member, previous)
