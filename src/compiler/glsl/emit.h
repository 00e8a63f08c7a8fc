/*
 * Turns the checked tree into NIR. It runs once the whole shader is parsed, when arrays have their last sizes and
 * each local's uses are known. Constant expressions come here early, to be folded by the builder.
 */
#pragma once

#include "compiler/glsl/compiler.h"
#include "compiler/nir/nir_builder.h"

void glsl_emit_shader(glsl_compiler *c);
/* The scalars of a constant expression. */
const uint64_t *glsl_evaluate(glsl_compiler *c, const glsl_expression *expression);

typedef struct glsl_emitter {
    glsl_compiler *compiler;
    nir_builder b;
    /* Where the function puts what it returns, or NULL. */
    nir_variable *result;
    /* The innermost loop, and the NIR loop that stands for a switch within it, if there is one. */
    const glsl_statement *loop;
    struct glsl_switch_loop *switch_loop;
} glsl_emitter;

/* All the scalars of a value, matrices by column. Such an array is shared, and never changed once it is filled. */
typedef nir_value *const *glsl_scalars;

/* A value in the form in which it arose, so that taking a part of it costs nothing for the rest. One member is set. */
typedef struct glsl_value {
    glsl_scalars scalars;
    const uint64_t *bits;
    nir_value *deref;
} glsl_value;

/* What an assignment writes: all of a place, or some components of the vector there. */
typedef struct glsl_target {
    nir_value *deref;
    /* 0 for all. */
    unsigned component_count;
    uint8_t components[NIR_MAX_COMPONENTS];
    /* If set, it picks one of those components. */
    nir_value *index;
} glsl_target;

glsl_value glsl_emit(glsl_emitter *e, const glsl_expression *expression);
glsl_scalars glsl_emit_scalars(glsl_emitter *e, const glsl_expression *expression);
/* What is built from here on is the operation of this node. */
void glsl_attribute_to(glsl_emitter *e, const glsl_expression *expression);
nir_value *glsl_convert_scalar(nir_builder *b, nir_value *value, type_base from, type_base to);

/* Variables, elements, members and swizzles. */
glsl_value glsl_emit_access(glsl_emitter *e, const glsl_expression *expression);
glsl_target glsl_emit_target(glsl_emitter *e, const glsl_expression *expression);
/* The deref of an l-value that is one scalar, which may be a vector's component. */
nir_value *glsl_emit_scalar_place(glsl_emitter *e, const glsl_expression *expression);
glsl_scalars glsl_emit_length(glsl_emitter *e, const glsl_expression *expression);
glsl_value glsl_read_target(glsl_emitter *e, const glsl_target *target);
void glsl_write_target(glsl_emitter *e, const glsl_target *target, glsl_value value);

nir_value **glsl_new_scalars(glsl_emitter *e, uint32_t count);
glsl_scalars glsl_load(glsl_emitter *e, glsl_value value, const shader_type *type);
void glsl_store(glsl_emitter *e, nir_value *deref, glsl_value value);
/* The deref of the expression's value, which goes into a temporary if it has no place. */
nir_value *glsl_place_of(glsl_emitter *e, glsl_value value, const glsl_expression *expression);
/* Makes a local without a name, and returns its deref. */
nir_value *glsl_temporary(glsl_emitter *e, const shader_type *type, shader_precision precision);

glsl_scalars glsl_emit_unary(glsl_emitter *e, const glsl_expression *expression);
glsl_value glsl_emit_binary(glsl_emitter *e, const glsl_expression *expression);
glsl_value glsl_emit_assignment(glsl_emitter *e, const glsl_expression *expression);
glsl_scalars glsl_emit_conditional(glsl_emitter *e, const glsl_expression *expression);
glsl_value glsl_emit_call(glsl_emitter *e, const glsl_expression *expression);
glsl_scalars glsl_emit_builtin_call(glsl_emitter *e, const glsl_expression *expression);
void glsl_emit_cooperative_load(glsl_emitter *e, const glsl_expression *expression);
void glsl_emit_cooperative_store(glsl_emitter *e, const glsl_expression *expression);
glsl_scalars glsl_emit_cooperative_product(glsl_emitter *e, const glsl_expression *expression);

void glsl_emit_statements(glsl_emitter *e, const glsl_statement_list *list);
