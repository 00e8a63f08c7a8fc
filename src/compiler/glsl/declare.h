/* The rules for declarations of variables, and for what a shader says about its stage. Each fails the compile itself.
 */
#pragma once

#include "compiler/glsl/compiler.h"
#include "compiler/glsl/qualifiers.h"

typedef struct glsl_declaration {
    const glsl_qualifiers *qualifiers;
    const shader_type *type;
    glsl_name *name;
    source_position position;
    /* Or NULL. */
    glsl_expression *initializer;
} glsl_declaration;

/* A local goes to the end of `list`. */
void glsl_declare_variable(glsl_compiler *c, glsl_statement_list *list, const glsl_declaration *declaration);
/* A type with no name after it. */
void glsl_declare_nothing(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *type);
/* Qualifiers with no type after them, as in "layout(points) in;". */
void glsl_declare_defaults(glsl_compiler *c, const glsl_qualifiers *qualifiers);
/* A name after `invariant' or `precise' alone. */
void glsl_qualify_existing(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_name *name,
                           source_position position);
/* Gives a size to an array that had none. */
void glsl_resize_array(glsl_compiler *c, glsl_symbol *symbol, const shader_type *type, source_position position);
/* The checks that need the whole shader. It also brings the NIR variables up to date with their symbols. */
void glsl_finish_declarations(glsl_compiler *c);

/* The mode that a global's qualifiers give it in this stage. */
nir_variable_mode glsl_global_mode(glsl_compiler *c, const glsl_qualifiers *qualifiers);
/* Checks an input or output, and gives its variable the qualifiers. */
void glsl_declare_input_or_output(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol);
/* For a variable or a block's member that passes between stages. */
void glsl_check_varying_type(glsl_compiler *c, const glsl_qualifiers *qualifiers, nir_variable_mode mode,
                             const shader_type *type);
void glsl_check_patch(glsl_compiler *c, const glsl_qualifiers *qualifiers, nir_variable_mode mode);
void glsl_make_invariant(glsl_compiler *c, glsl_symbol *symbol, source_position position);

/* Checks a uniform outside blocks, and gives its variable the qualifiers. */
void glsl_declare_uniform(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol);
/*
 * With ARB_bindless_texture, any declaration of an image can have a format and memory qualifiers. This checks those,
 * and takes them out of the masks. `needs_format` is for members of structures and blocks.
 */
void glsl_take_handle_qualifiers(glsl_compiler *c, glsl_qualifiers *qualifiers, const shader_type *type,
                                 bool needs_format);
/* Sets where the next atomic counter of a binding goes. */
void glsl_declare_counter_default(glsl_compiler *c, const glsl_qualifiers *qualifiers);
/* `limit` is how many bindings or locations there are. */
void glsl_apply_binding(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol, int32_t limit);
void glsl_apply_uniform_location(glsl_compiler *c, const glsl_qualifiers *qualifiers, nir_variable *variable,
                                 int32_t limit);

/* Marks an input or output as per-vertex, and makes its outermost length agree with the others and the layout. */
void glsl_size_per_vertex(glsl_compiler *c, glsl_symbol *symbol);
/* Fails if the shader's version lacks its stage. */
void glsl_check_stage(glsl_compiler *c);

/* Where an output's declaration sends it. A buffer or an offset is -1 if there is none. */
typedef struct glsl_capture {
    uint8_t stream;
    int32_t buffer;
    int32_t offset;
} glsl_capture;

/* Checks the stream, buffer and stride of a variable, a block or the defaults, and records the stride. */
glsl_capture glsl_resolve_capture(glsl_compiler *c, const glsl_qualifiers *qualifiers);
/* The same for a member of a block, which must agree with it. */
glsl_capture glsl_resolve_member_capture(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_capture block);
/* Checks that a value of this type can be captured at the offset, and returns the offset after it. */
int64_t glsl_capture_end(glsl_compiler *c, source_position position, const shader_type *type, int64_t offset);
/* In bytes: that of its widest scalar. */
unsigned glsl_capture_alignment(const shader_type *type);
void glsl_capture_variable(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol);
/* Checks layout(component) against the type, and returns it, or -1. */
int32_t glsl_resolve_component(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *type);

/* Whether a variable of this mode comes from another shader, or goes to one. */
static inline bool glsl_is_between_stages(const glsl_compiler *c, nir_variable_mode mode)
{
    return (mode == NIR_MODE_INPUT && c->stage != STAGE_VERTEX) ||
           (mode == NIR_MODE_OUTPUT && c->stage != STAGE_FRAGMENT);
}

/* Whether those of this mode are arrays with an element for each vertex, unless they are `patch'. */
static inline bool glsl_is_per_vertex(const glsl_compiler *c, nir_variable_mode mode)
{
    if (mode == NIR_MODE_INPUT)
        return c->stage >= STAGE_TESS_CONTROL && c->stage <= STAGE_GEOMETRY;
    return mode == NIR_MODE_OUTPUT && c->stage == STAGE_TESS_CONTROL;
}

static inline glsl_vertex_arrays *glsl_vertex_arrays_of(glsl_compiler *c, nir_variable_mode mode)
{
    return mode == NIR_MODE_INPUT ? &c->interface.inputs : &c->interface.outputs;
}

/* What one vertex has of an input or output. */
static inline const shader_type *glsl_vertex_type(const glsl_symbol *symbol)
{
    return symbol->is_per_vertex ? symbol->type->element : symbol->type;
}
