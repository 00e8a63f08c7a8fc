/* Scopes (GLSL 4.60, 4.2), and the default precisions that follow them (GLSL ES 3.00, 4.5.4). */
#pragma once

#include "compiler/glsl/tree.h"

typedef struct glsl_scopes {
    /* 0 at global scope. */
    uint32_t depth;
    glsl_symbol *newest_symbol;
    struct glsl_default_precision *newest_precision;
} glsl_scopes;

void glsl_enter_scope(glsl_compiler *c);
void glsl_leave_scope(glsl_compiler *c);

/* The symbol is in no scope yet. */
glsl_symbol *glsl_symbol_create(glsl_compiler *c, glsl_symbol_kind kind, glsl_name *name, const shader_type *type,
                                source_position position);
/* Gives a symbol of global scope its mode and its NIR variable. */
nir_variable *glsl_make_global(glsl_compiler *c, glsl_symbol *symbol, nir_variable_mode mode);
/* Fails if the name is reserved, or is taken in this scope. */
void glsl_add_symbol(glsl_compiler *c, glsl_symbol *symbol);
void glsl_check_new_name(glsl_compiler *c, const glsl_name *name, source_position position);
/* Returns NULL if there is none. A built-in variable comes into being here. */
glsl_symbol *glsl_find_symbol(glsl_compiler *c, glsl_name *name, source_position position);
/* GLSL 1.10 alone lets a function and a variable have one name. */
bool glsl_functions_have_own_names(const glsl_compiler *c);

void glsl_set_default_precision(glsl_compiler *c, const shader_type *type, shader_precision precision,
                                source_position position);
/* The precision of something that is declared with `written`, which may be none. Desktop GLSL always gives none. */
shader_precision glsl_resolve_precision(glsl_compiler *c, const shader_type *type, shader_precision written,
                                        source_position position);
