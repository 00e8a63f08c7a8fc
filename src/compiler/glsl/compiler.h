/*
 * The state of one compile, which every part of the front end takes as `c`.
 *
 * The first error ends the compile: glsl_error() writes the log and jumps out, so nothing checks for failure.
 */
#pragma once

#include "compiler/glsl/preprocessor.h"
#include "compiler/glsl/symbols.h"

/* The parser, the preprocessor and the emitter recurse no deeper than this. */
#define GLSL_MAX_DEPTH 256
/* Of one variable or value, and of a type, which can be larger in a storage block. */
#define GLSL_MAX_SCALARS (1 << 22)
#define GLSL_MAX_TYPE_SCALARS (1 << 28)

typedef struct glsl_block_defaults {
    block_packing packing;
    bool row_major;
} glsl_block_defaults;

/* The inputs, or the outputs, of a stage in which they have an element for each vertex. */
typedef struct glsl_vertex_arrays {
    /* Their length, or 0 while it is unknown; and whether a layout or the stage has fixed it. */
    uint32_t length;
    bool is_fixed;
    /* gl_in or gl_out, which has no variable, and its members, each of which is a variable of its own. */
    glsl_symbol *builtin_block;
    ARRAY_OF(glsl_symbol *) builtin_members;
} glsl_vertex_arrays;

/* What the declarations of inputs, outputs, uniforms and blocks have settled so far. */
typedef struct glsl_interface {
    glsl_block_defaults uniform_defaults;
    glsl_block_defaults storage_defaults;
    /* The LAYOUT_HANDLES of all `uniform;' declarations. */
    int32_t default_handles;
    int32_t default_stream;
    int32_t default_xfb_buffer;
    glsl_vertex_arrays inputs;
    glsl_vertex_arrays outputs;
    /* The modes in which gl_PerVertex was declared again. */
    nir_variable_mode redeclared_per_vertex;
    /* For each binding of atomic counters, the offset of the next one; or NULL. */
    uint32_t *counter_offsets;
    ARRAY_OF(glsl_symbol *) counters;
} glsl_interface;

struct glsl_compiler {
    /* For all but the shader and the log, which are the caller's. It is released when the compile ends. */
    arena *pool;
    const glsl_options *options;
    shader_stage stage;
    nir_shader *shader;
    text_buffer log;
    unsigned warning_count;
    unsigned depth;

    /* 0 until the first token or directive. */
    uint16_t version;
    bool is_es;
    bool is_compatibility;
    /* Each glsl_extension_state as #extension gave it, and with what the other extensions imply. */
    uint8_t extension_requests[GLSL_EXTENSION_COUNT];
    uint8_t extension_states[GLSL_EXTENSION_COUNT];

    glsl_name_table names;
    glsl_preprocessor preprocessor;

    /* The parser's current token, and the one after it if it has looked that far. */
    glsl_token token;
    glsl_token following;
    bool has_following;
    /* A type that began a statement, and turned out to be a constructor's. */
    const shader_type *pending_constructor;
    source_position pending_position;

    glsl_scopes scopes;
    glsl_interface interface;
    /* What encloses the statement that is being parsed. Each may be NULL. */
    glsl_function *function;
    glsl_statement *loop;
    glsl_statement *breakable;
    /* How many branches, loops and switches that statement is in. */
    unsigned control_depth;
    bool has_precise;

    ARRAY_OF(glsl_symbol *) globals;
    ARRAY_OF(glsl_function *) functions;
    /* Assignments that initialise globals with values that are not constant. */
    glsl_statement_list global_initializers;
    /* Where constant expressions are built, to be folded. It is not part of the shader. */
    nir_function *scratch_function;
};

noreturn void glsl_error(glsl_compiler *c, source_position position, const char *format, ...) PRINTF_LIKE(3, 4);
void glsl_warn(glsl_compiler *c, source_position position, const char *format, ...) PRINTF_LIKE(3, 4);
noreturn void glsl_fail_expected(glsl_compiler *c, const glsl_token *found, const char *expected);

static inline void glsl_descend(glsl_compiler *c, source_position position)
{
    if (UNLIKELY(++c->depth > GLSL_MAX_DEPTH))
        glsl_error(c, position, "the shader nests more than %d levels deep", GLSL_MAX_DEPTH);
}

static inline void glsl_ascend(glsl_compiler *c)
{
    c->depth--;
}
