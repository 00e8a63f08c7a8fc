/*
 * The rules for expressions (GLSL 4.60, chapter 5). Each function takes operands that are already checked, and
 * returns the node that applies something to them, or fails the compile.
 */
#pragma once

#include "compiler/glsl/compiler.h"

/* `sign` is the kind of the operator's token. */
glsl_expression *glsl_check_unary(glsl_compiler *c, source_position position, unsigned sign, glsl_expression *operand);
glsl_expression *glsl_check_increment(glsl_compiler *c, source_position position, unsigned sign,
                                      glsl_expression *target, bool is_postfix);
glsl_expression *glsl_check_binary(glsl_compiler *c, source_position position, unsigned sign, glsl_expression *left,
                                   glsl_expression *right);
glsl_expression *glsl_check_assignment(glsl_compiler *c, source_position position, unsigned sign,
                                       glsl_expression *target, glsl_expression *value);
glsl_expression *glsl_check_conditional(glsl_compiler *c, source_position position, glsl_expression *condition,
                                        glsl_expression *if_true, glsl_expression *if_false);
/* It must be one boolean. */
glsl_expression *glsl_check_condition(glsl_compiler *c, glsl_expression *condition);

glsl_expression *glsl_check_variable(glsl_compiler *c, source_position position, glsl_name *name);
glsl_expression *glsl_check_index(glsl_compiler *c, source_position position, glsl_expression *base,
                                  glsl_expression *index);
/* A member or a swizzle. */
glsl_expression *glsl_check_field(glsl_compiler *c, source_position position, glsl_expression *base, glsl_name *name);
glsl_expression *glsl_check_length(glsl_compiler *c, source_position position, glsl_expression *operand);
/* The variable that the expression is a part of, or NULL. */
glsl_symbol *glsl_root_symbol(const glsl_expression *node);
/* The memory qualifiers of that variable and of the members on the way, as a mask of memory_access. */
unsigned glsl_access_of(const glsl_expression *node);
/* It must be an l-value. Its variable is marked as assigned. */
void glsl_check_writable(glsl_compiler *c, const glsl_expression *target);
/* It must be something that can be copied and compared. `verb` says what was tried. */
void glsl_check_whole_value(glsl_compiler *c, const glsl_expression *value, const char *verb);
/* Says why a name is not `expected`, as in "a type". */
noreturn void glsl_fail_unknown_name(glsl_compiler *c, source_position position, const glsl_name *name,
                                     const char *expected);

/* These two may replace the arguments with their conversions. */
glsl_expression *glsl_check_constructor(glsl_compiler *c, source_position position, const shader_type *type,
                                        glsl_expression **arguments, uint32_t count);
glsl_expression *glsl_check_call(glsl_compiler *c, source_position position, glsl_name *name,
                                 glsl_expression **arguments, uint32_t count);
/* The last argument is the subroutine uniform. */
glsl_expression *glsl_check_subroutine_call(glsl_compiler *c, source_position position, glsl_expression **arguments,
                                            uint32_t count);
/* The rules of one built-in function, for arguments that have its parameters' types. */
glsl_expression *glsl_check_builtin_call(glsl_compiler *c, source_position position, const glsl_name *name,
                                         const glsl_overload *overload, glsl_expression **arguments);
/* Returns how many arguments come before an atomic function's scope and semantics. Each atomic is as strong as any. */
uint32_t glsl_drop_scope_arguments(glsl_compiler *c, const glsl_name *name, glsl_expression *const *arguments,
                                   uint32_t count);

/* Cooperative matrices. The first two return NULL if the operands do not fit, or if it is no function of theirs. */
const shader_type *glsl_cooperative_result(glsl_compiler *c, unsigned sign, glsl_expression *operands[2]);
glsl_expression *glsl_check_cooperative_call(glsl_compiler *c, source_position position, const glsl_name *name,
                                             glsl_expression **arguments, uint32_t count);
void glsl_check_cooperative_constructor(glsl_compiler *c, source_position position, const shader_type *type,
                                        glsl_expression **arguments, uint32_t count);

void glsl_record_call(glsl_compiler *c, glsl_function *caller, glsl_function *callee);
/* Once the shader is parsed: no function may reach itself, called or not (GLSL 4.60, 6.1.2). */
void glsl_check_recursion(glsl_compiler *c);

/* Makes a node, and derives from its operands whether it is constant, its precision, its effects and its cost. */
glsl_expression *glsl_expression_create(glsl_compiler *c, glsl_expression_kind kind, source_position position,
                                        const shader_type *type, glsl_expression *const *operands, uint32_t count);
glsl_expression *glsl_scalar_constant(glsl_compiler *c, source_position position, type_base base, uint64_t bits);
/* Turns a constant expression into an EXPRESSION_CONSTANT. */
glsl_expression *glsl_fold(glsl_compiler *c, glsl_expression *expression);
/* It must be a constant integer. `subject` says what it is for. */
int64_t glsl_constant_integer(glsl_compiler *c, glsl_expression *expression, const char *subject);

/* Implicit conversions (GLSL 4.60, 4.1.10). A type converts to itself. */
bool glsl_base_converts(glsl_compiler *c, type_base from, type_base to);
bool glsl_converts(glsl_compiler *c, const shader_type *from, const shader_type *to);
/* Widens an integer of 8 or 16 bits to 32, and returns anything else as it is. */
glsl_expression *glsl_promote(glsl_compiler *c, glsl_expression *value);
glsl_expression *glsl_convert(glsl_compiler *c, glsl_expression *value, const shader_type *type, const char *subject);

const shader_type *glsl_array_type(glsl_compiler *c, source_position position, const shader_type *element,
                                   uint32_t length);
void glsl_check_type_size(glsl_compiler *c, source_position position, const shader_type *type);
/* A tighter limit, for all that is not in a storage block. */
void glsl_check_value_size(glsl_compiler *c, source_position position, const shader_type *type);
/* The innermost elements of an array, where a missing size counts as 1; or 1 for any other type. */
int64_t glsl_element_count(const shader_type *type);
/* Whether it holds something that cannot be copied. ARB_bindless_texture makes samplers and images values. */
bool glsl_is_opaque(glsl_compiler *c, const shader_type *type);
/* Whether each of its dimensions has a size. */
bool glsl_is_complete(const shader_type *type);
/* Returns `model` if it is `type` with the missing sizes filled in, and otherwise `type`. */
const shader_type *glsl_complete_type(const shader_type *type, const shader_type *model);

static inline bool glsl_is_atomic_format(pixel_format format)
{
    return format == FORMAT_R32_FLOAT || format == FORMAT_R32_SINT || format == FORMAT_R32_UINT;
}
