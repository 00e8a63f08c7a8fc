/* Functions, and the shader as a whole. */
#include "compiler/glsl/emit.h"

static const char *name_with_parameters(glsl_compiler *c, const glsl_function *function)
{
    text_buffer text = {.pool = c->pool};
    text_append(&text, function->name->text, function->name->length);
    text_append(&text, "(", 1);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const char *type_name = function->parameters[i]->type->name;
        text_append(&text, ",", i > 0);
        text_append(&text, type_name, strlen(type_name));
    }
    text_append(&text, ")", 1);
    return text.data;
}

static nir_variable *create_parameter(glsl_compiler *c, const shader_type *type, const char *name,
                                      shader_precision precision)
{
    nir_variable *variable = nir_variable_create(c->shader, NULL, NIR_MODE_PARAMETER, type, name);
    variable->precision = precision;
    return variable;
}

static void declare_function(glsl_compiler *c, glsl_function *function)
{
    bool has_result = function->return_type->base != TYPE_VOID;
    nir_function *emitted =
        nir_function_create(c->shader, name_with_parameters(c, function), function->parameter_count + has_result);
    emitted->position = function->position;
    emitted->dispatches = function->dispatches;
    emitted->subroutine_index = function->subroutine_index;
    emitted->subroutine_type_count = function->subroutine_types.count;
    if (function->subroutine_types.count)
        emitted->subroutine_types = arena_copy(c->shader->pool, function->subroutine_types.items,
                                               function->subroutine_types.count * sizeof(shader_type *));
    if (has_result) {
        emitted->parameters[0] = create_parameter(c, function->return_type, "result", function->return_precision);
        emitted->parameters[0]->precise = function->returns_precise;
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        glsl_symbol *parameter = function->parameters[i];
        const char *name = parameter->name ? parameter->name->text : "unnamed";
        parameter->variable = create_parameter(c, parameter->type, name, parameter->precision);
        parameter->variable->precise = parameter->is_precise;
        parameter->variable->access = parameter->access;
        emitted->parameters[i + has_result] = parameter->variable;
    }
    function->emitted = emitted;
}

static glsl_emitter begin_body(glsl_compiler *c, nir_function *function)
{
    nir_function_define(c->shader, function);
    glsl_emitter e = {.compiler = c, .b = nir_builder_at_end(c->shader, function)};
    e.b.position = function->position;
    return e;
}

static void define_function(glsl_compiler *c, const glsl_function *function)
{
    glsl_emitter e = begin_body(c, function->emitted);
    if (function->return_type->base != TYPE_VOID)
        e.result = function->emitted->parameters[0];
    /* A parameter that never changes is loaded once. */
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        glsl_symbol *parameter = function->parameters[i];
        if (!parameter->is_used || parameter->is_assigned || !glsl_is_basic(parameter->type))
            continue;
        e.b.precision = parameter->precision;
        glsl_value place = {.deref = nir_deref_variable(&e.b, parameter->variable)};
        parameter->scalars = glsl_load(&e, place, parameter->type);
    }
    glsl_emit_statements(&e, &function->body);
    nir_end_function(&e.b);
    if (glsl_name_is(function->name, "main"))
        c->shader->entry = function->emitted;
}

void glsl_emit_shader(glsl_compiler *c)
{
    array_foreach (function, &c->functions)
        declare_function(c, *function);
    array_foreach (function, &c->functions) {
        if ((*function)->is_defined)
            define_function(c, *function);
    }
    if (c->global_initializers.first) {
        glsl_emitter e = begin_body(c, nir_function_create(c->shader, GLSL_INITIALIZER_FUNCTION, 0));
        glsl_emit_statements(&e, &c->global_initializers);
        nir_end_function(&e.b);
    }
}
