/* The generated look-ups behind glGet and glEnable, and the conversion of state to the type that a query asks for. */
#pragma once

#include "gl/dirty.h"
#include "gl/types.h"

#define VALUE_MAX_ITEMS 64

/* A piece of state on its way to a query. Start with `gl_value value = {0}`. */
typedef struct gl_value {
    unsigned count;
    bool is_float;
    /* A colour, normal or depth, which integer queries scale to their whole range. */
    bool normalized;
    union {
        int64_t integers[VALUE_MAX_ITEMS];
        double floats[VALUE_MAX_ITEMS];
    };
} gl_value;

void gl_value_add_integer(gl_value *value, int64_t item);
void gl_value_add_float(gl_value *value, double item);

/* All items of one value are integers, or all are floats. */
#define gl_value_add(value, item)                                                                                      \
    _Generic((item), float                                                                                             \
             : gl_value_add_float, double                                                                              \
             : gl_value_add_float, default                                                                             \
             : gl_value_add_integer)(value, item)

/*
 * Converts as GL 4.6 (2.2.2) says, to GL_BOOL (GLboolean), GL_INT, GL_UNSIGNED_INT, GL_INT64_ARB,
 * GL_UNSIGNED_INT64_ARB, GL_FLOAT, GL_DOUBLE or GL_FIXED. Any getter may use it.
 */
void gl_value_store(const gl_value *value, GLenum type, void *destination);
void gl_integer_store(int64_t number, GLenum type, void *destination);

typedef struct gl_named_integer {
    GLenum name;
    int64_t value;
} gl_named_integer;

/* For an object's getter: stores the row of that name if the context knows the enum, or raises GL_INVALID_ENUM. */
bool gl_get_named_integer(gl_context *ctx, const gl_named_integer *rows, size_t count, GLenum name, GLenum type,
                          void *destination);

/* Something that glEnable turns on: a flag, or else some bits of a mask. */
typedef struct gl_switch {
    bool *flag;
    uint32_t *mask;
    uint32_t bits;
    gl_dirty dirty;
} gl_switch;

typedef enum gl_lookup {
    LOOKUP_FOUND,
    LOOKUP_UNKNOWN,
    LOOKUP_BAD_INDEX,
    LOOKUP_INVALID,
} gl_lookup;

/* These raise no errors. `index` is 0 unless `indexed`. */
gl_lookup gl_lookup_query(gl_context *ctx, GLenum name, bool indexed, GLuint index, gl_value *value);
gl_lookup gl_lookup_switch(gl_context *ctx, GLenum name, bool indexed, GLuint index, gl_switch *found);

/* Every name that glEnable takes in some context. */
extern const GLenum gl_switch_names[];
extern const size_t gl_switch_name_count;

/* Of several bits, this reads the lowest. */
bool gl_switch_is_on(const gl_switch *found);

/* The whole of glGet, glEnable and glIsEnabled, in their plain and indexed forms. */
void gl_get_state(gl_context *ctx, GLenum name, bool indexed, GLuint index, GLenum type, void *destination);
void gl_set_enabled(gl_context *ctx, GLenum name, bool indexed, GLuint index, bool on);
GLboolean gl_get_enabled(gl_context *ctx, GLenum name, bool indexed, GLuint index);
