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
void glsl_declare_invariant(glsl_compiler *c, glsl_name *name, source_position position);
/* Gives a size to an array that had none. */
void glsl_resize_array(glsl_compiler *c, glsl_symbol *symbol, const shader_type *type, source_position position);
/* The checks that need the whole shader. It also brings the NIR variables up to date with their symbols. */
void glsl_finish_declarations(glsl_compiler *c);

/* The mode that a global's qualifiers give it in this stage. */
nir_variable_mode glsl_global_mode(glsl_compiler *c, const glsl_qualifiers *qualifiers);
/* Checks an input or output, and gives its variable the qualifiers. */
void glsl_declare_input_or_output(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol);
void glsl_check_varying_type(glsl_compiler *c, const glsl_qualifiers *qualifiers, nir_variable_mode mode,
                             const shader_type *type);
void glsl_make_invariant(glsl_compiler *c, glsl_symbol *symbol, source_position position);
void glsl_apply_binding(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol, int32_t limit);
/* Makes the outermost length of a geometry shader's input agree with the other inputs and the primitive. */
void glsl_size_per_vertex_input(glsl_compiler *c, glsl_symbol *symbol);

/* Whether a variable of this mode comes from another shader, or goes to one. */
static inline bool glsl_is_between_stages(const glsl_compiler *c, nir_variable_mode mode)
{
    return (mode == NIR_MODE_INPUT && c->stage != STAGE_VERTEX) ||
           (mode == NIR_MODE_OUTPUT && c->stage != STAGE_FRAGMENT);
}

/* Whether it is an array with an element for each vertex. */
static inline bool glsl_is_per_vertex(const glsl_compiler *c, nir_variable_mode mode)
{
    return mode == NIR_MODE_INPUT && c->stage == STAGE_GEOMETRY;
}
