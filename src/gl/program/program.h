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
    /* The SPIR-V module of glShaderBinary, or NULL. A shader never has both. */
    void *module;
    size_t module_size;
    /* What the last compile made, if it succeeded, and the text or the module that it read. Both live in `pool`. */
    const nir_shader *compiled;
    const char *compiled_source;
    size_t compiled_size;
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
    bool is_separable;
    bool binary_retrievable_hint;

    /* NULL unless the last link succeeded. */
    gl_executable *executable;
    /* Of the last link that did, which goes on running wherever the program is in use. It holds the reference. */
    gl_executable *last_linked;
    bool is_validated;
    bool was_linked_retrievable;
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
/* The stage of a type of shader. STAGE_COUNT comes with an error. */
shader_stage gl_stage_lookup(gl_context *ctx, GLenum type);
void gl_shader_forget_compile(gl_shader *shader);
/* Takes a front end's result, which lives in the shader's pool. `compiled` is NULL if it failed. */
void gl_shader_finish_compile(gl_context *ctx, gl_shader *shader, const nir_shader *compiled, const char *log);
/* These two return false, with an error, for a parameter that does not exist. */
bool gl_shader_parameter(gl_context *ctx, const gl_shader *shader, GLenum parameter, GLint *value);
/* program_query.c. GL_COMPUTE_WORK_GROUP_SIZE has three values. */
bool gl_program_parameter(gl_context *ctx, const gl_program *program, GLenum parameter, GLint *value);

/* program.c */
/* A program whose last link succeeded, and its executable. NULL comes with an error. */
gl_program *gl_linked_program_lookup(gl_context *ctx, GLuint name);
gl_executable *gl_executable_lookup(gl_context *ctx, GLuint name);
/* Makes `*owner` a holder of `program` in place of what it held. Either may be NULL. */
void gl_program_assign(gl_context *ctx, gl_program **owner, gl_program *program);
/* The start and the end of a link or a load. False comes with an error. One that failed left nothing linked. */
bool gl_check_may_link(gl_context *ctx, const gl_program *program);
void gl_finish_link(gl_context *ctx, gl_program *program, gl_executable *executable, const char *log);
/* The end of one that ran out of memory. It raises that error. */
void gl_abandon_link(gl_context *ctx, gl_program *program);

/* current_programs.c */
/* False comes with an error. */
bool gl_check_programs_may_change(gl_context *ctx);
/* Finds anew what runs each stage. Subroutines are reset where that changed, and in `reset_stages`. */
void gl_update_current_programs(gl_context *ctx, uint32_t reset_stages);

/* subroutine.c */
void gl_reset_subroutines(gl_context *ctx, shader_stage stage);

/* link_bindings.c */
void gl_program_free_bindings(gl_program *program);

/* program_binary.c. The format spells "Eka". */
#define PROGRAM_BINARY_FORMAT 0x456b6100
GLint gl_program_binary_length(gl_context *ctx, const gl_program *program);
