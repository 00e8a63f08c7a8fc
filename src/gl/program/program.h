/*
 * Shader and program objects (GL 4.6, 7.1 to 7.3). Contexts share them, and they share one name space.
 *
 * Unlike other objects, a deleted one keeps its name for as long as it is attached to a program or in use.
 */
#pragma once

#include "gl/context.h"

/* How both kinds of object begin. */
typedef struct gl_glsl_object {
    gl_object object;
    /* Those who keep the name alive: the application until it deletes the object, and each attachment or use. */
    refcount holders;
    atomic_bool delete_requested;
    /* NULL for an empty log. */
    char *log;
} gl_glsl_object;

typedef struct gl_shader {
    gl_glsl_object base;
    shader_stage stage;
    /* NULL until glShaderSource. */
    char *source;
    /* What the last compile made, if it succeeded, and the text that it read. Both live in `pool`. */
    const nir_shader *compiled;
    const char *compiled_source;
    arena pool;
} gl_shader;

/* The locations that the next link will give to some names. */
typedef struct gl_binding_list {
    link_binding *items;
    uint32_t count;
} gl_binding_list;

struct gl_program {
    gl_glsl_object base;
    gl_shader **shaders;
    uint32_t shader_count;

    /* What the next link will take into account. */
    gl_binding_list attribute_bindings;
    gl_binding_list output_bindings;
    char **feedback_names;
    uint32_t feedback_count;
    bool separate_feedback;

    /* NULL unless the last link succeeded. */
    gl_executable *executable;
    bool is_validated;
    bool binary_retrievable_hint;
};

extern const gl_object_class gl_shader_class;
extern const gl_object_class gl_program_class;

/* glsl_object.c */
/* Makes an object with a new name. NULL comes with an error. */
void *gl_glsl_object_create(gl_context *ctx, const gl_object_class *class);
/* NULL comes with the error that GL 4.6, 7.1 prescribes. */
gl_shader *gl_shader_lookup(gl_context *ctx, GLuint name);
gl_program *gl_program_lookup(gl_context *ctx, GLuint name);
/* A holder keeps both the object and its name. */
void gl_glsl_object_hold(gl_glsl_object *object);
void gl_glsl_object_drop(gl_context *ctx, gl_glsl_object *object);
void gl_glsl_object_set_log(gl_context *ctx, gl_glsl_object *object, const char *log);

/* As GL counts a string's length: with its terminator, but 0 for an empty one. Takes NULL too. */
static inline GLint gl_string_size(const char *string)
{
    return string && *string ? strlen(string) + 1 : 0;
}

/* shader.c */
GLenum gl_shader_type_enum(shader_stage stage);
/* These two return false, with an error, for a parameter that does not exist. */
bool gl_shader_parameter(gl_context *ctx, const gl_shader *shader, GLenum parameter, GLint *value);
/* program_query.c */
bool gl_program_parameter(gl_context *ctx, const gl_program *program, GLenum parameter, GLint *value);

/* program.c */
/* The executable of a program whose last link succeeded. NULL comes with an error. */
gl_executable *gl_executable_lookup(gl_context *ctx, GLuint name);
/* A program's resources, of which it has none until it is linked. NULL comes with an error about the name. */
const linked_program *gl_program_resources(gl_context *ctx, GLuint name);
const linked_program *gl_resources_of(const gl_program *program);

/* program_interface.c */
void gl_program_free_bindings(gl_program *program);
