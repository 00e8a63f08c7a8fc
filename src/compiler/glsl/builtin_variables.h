/* Built-in variables and constants (GLSL 4.60, chapter 7). Each is made when the shader first names it. */
#pragma once

#include "compiler/glsl/declare.h"

enum {
    /* A member of gl_PerVertex or gl_PerFragment. */
    BUILTIN_IN_BLOCK = BIT(0),
    /* An array whose size the shader decides, up to its limit. */
    BUILTIN_UNSIZED = BIT(1),
    /* It may be declared again, with an interpolation qualifier. */
    BUILTIN_COLOR = BIT(2),
    BUILTIN_FLAT = BIT(3),
    /* GLSL ES 3.00 raises its precision to highp. */
    BUILTIN_HIGH_SINCE_300 = BIT(4),
    BUILTIN_PATCH = BIT(5),
    /* It may be declared again as it is. */
    BUILTIN_REDECLARABLE = BIT(6),
    /* An output outside gl_PerVertex that a redeclaration of the block may list. */
    BUILTIN_JOINS_BLOCK = BIT(7),
};

typedef struct glsl_builtin_variable {
    const char *name;
    /* A built-in type, perhaps with an array size of one digit, or a structure of glsl_builtin_structs. */
    const char *type;
    const glsl_condition *condition;
    uint8_t stages;
    uint16_t mode;
    int16_t location;
    uint8_t precision;
    uint8_t flags;
    /* For an array: the GLSL_LIMIT() that is its length. */
    uint16_t length;
} glsl_builtin_variable;

typedef struct glsl_builtin_constant {
    const char *name;
    const glsl_condition *condition;
    uint16_t limit;
    uint8_t divisor;
    /* It is an ivec3, of three limits in a row. */
    bool is_vector;
    /* Of a constant that is no limit. */
    uint16_t value;
} glsl_builtin_constant;

typedef struct glsl_builtin_struct {
    const char *name;
    /* Each member's type and name, all parted by spaces. */
    const char *members;
} glsl_builtin_struct;

/* Names a member of glsl_limits. It is never 0. */
#define GLSL_LIMIT(member) offsetof(glsl_options, limits.member)

/* Each of these ends in a row without a name. */
extern const glsl_builtin_variable glsl_builtin_variables[];
extern const glsl_builtin_constant glsl_builtin_constants[];
extern const glsl_builtin_struct glsl_builtin_structs[];

/* The row of a variable that this shader has, or NULL. An output's row also describes the member of gl_in. */
const glsl_builtin_variable *glsl_find_builtin_row(glsl_compiler *c, const glsl_name *name);
/* Returns NULL if no version has such a variable, and fails the compile if only other versions or stages do. */
glsl_symbol *glsl_create_builtin_variable(glsl_compiler *c, glsl_name *name, source_position position);
/* The variable that stands for a member of gl_in or gl_out. */
glsl_symbol *glsl_find_vertex_member(glsl_compiler *c, nir_variable_mode mode, glsl_name *name,
                                     source_position position);

/* Returns NULL if the name is not that of a structure that this shader has. */
glsl_symbol *glsl_create_builtin_struct(glsl_compiler *c, glsl_name *name);

void glsl_redeclare_builtin_variable(glsl_compiler *c, const glsl_declaration *declaration, nir_variable_mode mode);
/* `type` is the block, or an array of it. `instance` may be NULL. */
void glsl_redeclare_builtin_block(glsl_compiler *c, source_position position, nir_variable_mode mode,
                                  glsl_name *instance, const shader_type *type);
/* Fails if the shader writes outputs that exclude each other, or declares too many distances. */
void glsl_check_builtin_outputs(glsl_compiler *c);
