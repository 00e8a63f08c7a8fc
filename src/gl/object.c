#include "gl/object.h"

#include <stdlib.h>

#include "gl/context.h"

void *gl_object_create(gl_context *ctx, const gl_object_class *class, GLuint name)
{
    gl_object *object = calloc(1, class->size);
    if (!object) {
        gl_error_out_of_memory(ctx);
        return NULL;
    }
    refcount_init(&object->references);
    object->name = name;
    object->class = class;
    if (class->init)
        class->init(ctx, object);
    return object;
}

void gl_object_release(gl_context *ctx, void *pointer)
{
    gl_object *object = pointer;
    if (!object || !refcount_release(&object->references))
        return;
    if (object->class->destroy)
        object->class->destroy(ctx, object);
    free(object->label);
    free(object);
}

void *gl_object_find(gl_context *ctx, const gl_object_class *class, GLuint name)
{
    gl_object *object = gl_names_find(ctx->names[class->names], name);
    return object && object->class == class ? object : NULL;
}

void *gl_object_lookup(gl_context *ctx, const gl_object_class *class, GLuint name)
{
    gl_object *object = gl_object_find(ctx, class, name);
    if (!object)
        gl_error(ctx, GL_INVALID_OPERATION, "%s %u does not exist", class->noun, name);
    return object;
}

/* Another context may create the same name at the same time; both then get the first object. */
static gl_object *create_named(gl_context *ctx, const gl_object_class *class, GLuint name)
{
    gl_object *object = gl_object_create(ctx, class, name);
    if (!object)
        return NULL;
    gl_object *owner = gl_names_insert(ctx->names[class->names], name, object);
    if (owner != object)
        gl_object_release(ctx, object);
    if (!owner)
        gl_error_out_of_memory(ctx);
    return owner;
}

void *gl_object_find_or_create(gl_context *ctx, const gl_object_class *class, GLuint name, bool must_be_generated)
{
    gl_name_table *table = ctx->names[class->names];
    gl_object *object = gl_names_find(table, name);
    if (LIKELY(object))
        return object;
    if (must_be_generated && !gl_names_in_use(table, name)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the %s name %u was never generated, or was deleted", class->noun, name);
        return NULL;
    }
    return create_named(ctx, class, name);
}

static bool reserve_names(gl_context *ctx, const gl_object_class *class, GLsizei count, GLuint *names)
{
    if (!gl_check_not_negative(ctx, count, "the number of names"))
        return false;
    if (count == 0 || !names)
        return count == 0;

    GLuint first = gl_names_reserve(ctx->names[class->names], count);
    if (!first) {
        gl_error_out_of_memory(ctx);
        return false;
    }
    for (GLsizei i = 0; i < count; i++)
        names[i] = first + i;
    return true;
}

void gl_objects_generate(gl_context *ctx, const gl_object_class *class, GLsizei count, GLuint *names)
{
    reserve_names(ctx, class, count, names);
}

bool gl_objects_create(gl_context *ctx, const gl_object_class *class, GLsizei count, GLuint *names)
{
    if (!reserve_names(ctx, class, count, names))
        return false;
    for (GLsizei i = 0; i < count; i++) {
        if (!create_named(ctx, class, names[i]))
            return false;
    }
    return true;
}

void gl_objects_delete(gl_context *ctx, const gl_object_class *class, GLsizei count, const GLuint *names)
{
    if (!gl_check_not_negative(ctx, count, "the number of names") || !names)
        return;
    for (GLsizei i = 0; i < count; i++) {
        gl_object *object = gl_names_remove(ctx->names[class->names], names[i]);
        if (!object)
            continue;
        object->is_deleted = true;
        if (class->unbind)
            class->unbind(ctx, object);
        gl_object_release(ctx, object);
    }
}
