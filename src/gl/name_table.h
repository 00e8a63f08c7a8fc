/*
 * Maps GL names to objects, as a radix tree whose nodes stay until the table goes. Readers therefore take no lock;
 * writers take the table's own. A name is free, reserved, or an object's. The table counts no references.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "gl/types.h"

typedef struct gl_object gl_object;

typedef struct gl_name_table {
    pthread_mutex_t lock;
    _Atomic(void *) root;
    /* Names from here up have not been handed out. */
    uint64_t next_name;
    /* Names that were freed, to be handed out first. */
    GLuint *freed;
    size_t freed_count;
    size_t freed_capacity;
} gl_name_table;

void gl_names_init(gl_name_table *table);
void gl_names_free(gl_name_table *table);

gl_object *gl_names_find(gl_name_table *table, GLuint name);
/* Whether the name is reserved or an object's. */
bool gl_names_in_use(gl_name_table *table, GLuint name);

/* Reserves `count` consecutive names, and returns the first; or 0 when out of memory or names. */
GLuint gl_names_reserve(gl_name_table *table, GLuint count);
/* Gives the name to `object` unless another has it. Returns the one that has it now, or NULL when out of memory. */
gl_object *gl_names_insert(gl_name_table *table, GLuint name, gl_object *object);
/* Gives the name to `object` in one step. Returns the object left without it: `object` itself when out of memory. */
gl_object *gl_names_replace(gl_name_table *table, GLuint name, gl_object *object);
/* Frees the name, and returns the object that had it, or NULL. */
gl_object *gl_names_remove(gl_name_table *table, GLuint name);

/* The object with the lowest name above `*name`, which is set to its name; or NULL. Start from 0. */
gl_object *gl_names_next(gl_name_table *table, GLuint *name);
/* Likewise, and it stops at reserved names too. Returns whether there was one. */
bool gl_names_next_in_use(gl_name_table *table, GLuint *name);
