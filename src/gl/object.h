/*
 * What all named GL objects have in common. An object's struct begins with a gl_object, and a static gl_object_class
 * describes it. Objects are counted: the name holds one reference, and so does each binding or attachment.
 *
 * Any thread may call these for shared objects. Finding an object takes no lock.
 */
#pragma once

#include "gl/name_table.h"
#include "util/refcount.h"

typedef enum gl_namespace {
    NAMES_BUFFER,
    NAMES_TEXTURE,
    NAMES_RENDERBUFFER,
    NAMES_SAMPLER,
    /* Shaders too. */
    NAMES_PROGRAM,
    NAMES_ARB_PROGRAM,
    NAMES_ATI_SHADER,
    NAMES_DISPLAY_LIST,
    NAMES_SYNC,
    /* Of ARB_bindless_texture. */
    NAMES_HANDLE,
    /* Contexts share those above, and have their own of those below. */
    NAMES_SHARED_COUNT,
    NAMES_FRAMEBUFFER = NAMES_SHARED_COUNT,
    NAMES_VERTEX_ARRAY,
    NAMES_QUERY,
    NAMES_TRANSFORM_FEEDBACK,
    NAMES_PROGRAM_PIPELINE,
    NAMES_COUNT,
} gl_namespace;

typedef struct gl_object_class {
    /* For messages, such as "buffer". */
    const char *noun;
    /* For glObjectLabel, such as GL_BUFFER. */
    GLenum identifier;
    gl_namespace names;
    size_t size;
    /* Each of these may be NULL. Sets the initial state of a zeroed object. */
    void (*init)(gl_context *ctx, gl_object *object);
    /* Its name is being deleted: undoes this context's bindings of it. */
    void (*unbind)(gl_context *ctx, gl_object *object);
    /* The last reference has gone: frees what it holds, but not the object. */
    void (*destroy)(gl_context *ctx, gl_object *object);
} gl_object_class;

struct gl_object {
    refcount references;
    GLuint name;
    const gl_object_class *class;
    /* Its name was deleted, and may by now belong to another object. */
    bool is_deleted;
    /* NULL without one. */
    char *label;
};

/* A new object that no name table holds, with one reference. On failure it raises an error and returns NULL. */
void *gl_object_create(gl_context *ctx, const gl_object_class *class, GLuint name);

/* These take NULL too, and a pointer to any struct that begins with a gl_object. */
void gl_object_release(gl_context *ctx, void *object);

static inline void *gl_object_acquire(void *object)
{
    if (object)
        refcount_acquire(&((gl_object *)object)->references);
    return object;
}

static inline GLuint gl_object_name(const void *object)
{
    return object ? ((const gl_object *)object)->name : 0;
}

/* Makes the pointer `*owner` hold `object` in place of what it held. */
#define gl_object_assign(ctx, owner, object)                                                                           \
    do {                                                                                                               \
        __typeof__(owner) assigned_owner = (owner);                                                                    \
        __typeof__(*assigned_owner) assigned = (object), replaced = *assigned_owner;                                   \
        if (assigned != replaced) {                                                                                    \
            *assigned_owner = gl_object_acquire(assigned);                                                             \
            gl_object_release(ctx, replaced);                                                                          \
        }                                                                                                              \
    } while (0)

/* The object that has this name, or NULL. None of the finders adds a reference. */
void *gl_object_find(gl_context *ctx, const gl_object_class *class, GLuint name);

/* The same, but NULL comes with GL_INVALID_OPERATION. */
void *gl_object_lookup(gl_context *ctx, const gl_object_class *class, GLuint name);

/*
 * For glBind, with a name other than 0: creates the object on first use. With `must_be_generated`, a name that did not
 * come from glGen is GL_INVALID_OPERATION. NULL comes with an error.
 */
void *gl_object_find_or_create(gl_context *ctx, const gl_object_class *class, GLuint name, bool must_be_generated);

/* The whole of glGen, glCreate and glDelete, errors included. glGen only reserves names. */
void gl_objects_generate(gl_context *ctx, const gl_object_class *class, GLsizei count, GLuint *names);
bool gl_objects_create(gl_context *ctx, const gl_object_class *class, GLsizei count, GLuint *names);
void gl_objects_delete(gl_context *ctx, const gl_object_class *class, GLsizei count, const GLuint *names);
