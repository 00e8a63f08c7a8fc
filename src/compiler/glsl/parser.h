/*
 * A recursive-descent parser of GLSL's grammar (GLSL 4.60, chapter 9). It knows syntax alone, and hands what it reads
 * to check.h and declare.h at once.
 */
#pragma once

#include "compiler/glsl/compiler.h"
#include "compiler/glsl/qualifiers.h"

typedef ARRAY_OF(glsl_expression *) glsl_expression_list;
typedef ARRAY_OF(type_field) glsl_field_list;

void glsl_parse_shader(glsl_compiler *c);

void glsl_advance(glsl_compiler *c);
const glsl_token *glsl_peek(glsl_compiler *c);
/* `kind` is a punctuation character. */
void glsl_expect(glsl_compiler *c, char kind);
glsl_name *glsl_expect_name(glsl_compiler *c);

static inline bool glsl_accept(glsl_compiler *c, unsigned kind)
{
    if (c->token.kind != kind)
        return false;
    glsl_advance(c);
    return true;
}

/* From the loosest to the tightest. */
glsl_expression *glsl_parse_expression(glsl_compiler *c);
glsl_expression *glsl_parse_assignment(glsl_compiler *c);
glsl_expression *glsl_parse_conditional(glsl_compiler *c);
/* In angle brackets, where ">" ends it. */
glsl_expression *glsl_parse_type_argument(glsl_compiler *c);
/* What follows the "=" of a variable of this type. */
glsl_expression *glsl_parse_initializer(glsl_compiler *c, const shader_type *type);

/* Whether the current token begins a type. */
bool glsl_at_type(glsl_compiler *c);
/* It may define a structure. */
const shader_type *glsl_parse_type(glsl_compiler *c);
/* Any number of sizes in brackets, outermost first. Without any, it returns `element`. */
const shader_type *glsl_parse_array_sizes(glsl_compiler *c, const shader_type *element);
/* The declarators of one member declaration, to its ";". Each gets the qualifiers of `like`. */
void glsl_parse_members(glsl_compiler *c, glsl_field_list *fields, type_field like);

/* These append to `list`, which is NULL at global scope. */
void glsl_parse_declaration(glsl_compiler *c, glsl_statement_list *list);
/* A condition that declares a variable. Returns its value. */
glsl_expression *glsl_parse_condition_declaration(glsl_compiler *c, glsl_statement_list *list);
/* From "{", in the current scope. It stops at the "}", so that no directive after that is obeyed yet. */
void glsl_parse_braces(glsl_compiler *c, glsl_statement_list *list);
glsl_statement *glsl_append_statement(glsl_compiler *c, glsl_statement_list *list, glsl_statement_kind kind,
                                      source_position position);

/* From the "(" after the name, to the end of the prototype or body. */
void glsl_parse_function(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *return_type,
                         glsl_name *name, source_position position);
/* The same, to the ")". It enters the scope of the parameters, which the caller leaves. */
glsl_function *glsl_parse_prototype(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *return_type,
                                    glsl_name *name, source_position position);
/* From the "(" after `subroutine'. */
void glsl_parse_subroutine_types(glsl_compiler *c, glsl_qualifiers *qualifiers);
/* A subroutine type or uniform, from after its qualifiers. */
void glsl_parse_subroutine_declaration(glsl_compiler *c, const glsl_qualifiers *qualifiers);
/* Makes a function one of the subroutine types that its qualifiers list. */
void glsl_declare_subroutine(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_function *function);
/* From the block's name to its ";". */
void glsl_parse_block(glsl_compiler *c, const glsl_qualifiers *qualifiers);
