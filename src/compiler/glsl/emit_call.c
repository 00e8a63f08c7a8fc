/* Calls. Arguments are copied in and out (GLSL 4.60, 6.1.1), but for opaque ones, which are passed as they are. */
#include "compiler/glsl/builtin_functions.h"
#include "compiler/glsl/check.h"
#include "compiler/glsl/emit.h"

static void copy_out(glsl_emitter *e, const glsl_target *target, const shader_type *target_type, glsl_value value,
                     const shader_type *value_type)
{
    if (target_type != value_type) {
        glsl_scalars scalars = glsl_load(e, value, value_type);
        nir_value **converted = glsl_new_scalars(e, value_type->scalar_count);
        for (uint32_t i = 0; i < value_type->scalar_count; i++)
            converted[i] = glsl_convert_scalar(&e->b, scalars[i], value_type->base, target_type->base);
        value = (glsl_value){.scalars = converted};
    }
    glsl_write_target(e, target, value);
}

/* A handle is copied like any value, unless it may be a uniform that names a unit. */
static bool is_passed_in_place(glsl_emitter *e, const glsl_symbol *parameter, const glsl_expression *argument)
{
    if (!type_contains_kind(parameter->type, TYPE_KIND_OPAQUE) || parameter->is_out)
        return false;
    if (glsl_is_opaque(e->compiler, parameter->type))
        return true;
    const glsl_symbol *root = glsl_root_symbol(argument);
    return !parameter->is_assigned && root && !root->is_assigned &&
           (root->mode & (NIR_MODE_UNIFORM | NIR_MODE_PARAMETER));
}

static nir_value *pass_argument(glsl_emitter *e, const glsl_symbol *parameter, const glsl_expression *argument,
                                glsl_target *target)
{
    if (is_passed_in_place(e, parameter, argument))
        return glsl_place_of(e, glsl_emit(e, argument), argument);
    if (parameter->is_out)
        *target = glsl_emit_target(e, argument);
    nir_value *place = glsl_temporary(e, parameter->type, parameter->precision);
    place->instr->deref.variable->precise = parameter->is_precise;
    if (parameter->is_in)
        glsl_store(e, place, parameter->is_out ? glsl_read_target(e, target) : glsl_emit(e, argument));
    return place;
}

glsl_value glsl_emit_call(glsl_emitter *e, const glsl_expression *expression)
{
    const glsl_function *function = expression->function;
    uint32_t count = function->parameter_count;
    bool has_result = function->return_type->base != TYPE_VOID;
    nir_value **places = glsl_new_scalars(e, count + has_result);
    glsl_target *targets = ARENA_NEW_ARRAY(e->compiler->pool, glsl_target, count);
    for (uint32_t i = 0; i < count; i++)
        places[i + has_result] = pass_argument(e, function->parameters[i], expression->operands[i], &targets[i]);

    glsl_attribute_to(e, expression);
    if (has_result)
        places[0] = glsl_temporary(e, function->return_type, function->return_precision);
    nir_call(&e->b, function->emitted, places);
    for (uint32_t i = 0; i < count; i++) {
        if (function->parameters[i]->is_out)
            copy_out(e, &targets[i], expression->operands[i]->type, (glsl_value){.deref = places[i + has_result]},
                     function->parameters[i]->type);
    }
    return (glsl_value){.deref = has_result ? places[0] : NULL};
}

/* A scalar argument serves every component. */
static void build_each_component(glsl_builtin_call *call, const glsl_recipe *recipe)
{
    for (uint32_t component = 0; component < call->type->scalar_count; component++) {
        nir_value *x[GLSL_MAX_BUILTIN_PARAMETERS] = {0};
        for (unsigned i = 0; i < call->argument_count; i++) {
            unsigned place = recipe->flags & RECIPE_SWAP ? 1 - i : i;
            x[place] = call->arguments[i][type_is_scalar(call->argument_types[i]) ? 0 : component];
        }
        call->result[component] = recipe->each ? recipe->each(call->b, x, type_kind_of(call->argument_types[0]))
                                               : nir_alu(call->b, recipe->opcode, x, 0);
    }
}

glsl_scalars glsl_emit_builtin_call(glsl_emitter *e, const glsl_expression *expression)
{
    const glsl_overload *overload = expression->overload;
    const glsl_recipe *recipe = &glsl_recipes[overload->recipe];
    glsl_builtin_call *call = ARENA_NEW(e->compiler->pool, glsl_builtin_call);
    glsl_target *targets =
        overload->out_mask ? ARENA_NEW_ARRAY(e->compiler->pool, glsl_target, overload->parameter_count) : NULL;
    call->emitter = e;
    call->b = &e->b;
    call->flags = recipe->flags;
    call->argument_count = overload->parameter_count;
    call->type = expression->type;
    call->result = glsl_new_scalars(e, call->type->scalar_count);
    for (unsigned i = 0; i < call->argument_count; i++) {
        const glsl_expression *argument = expression->operands[i];
        call->argument_types[i] = argument->type;
        if (overload->out_mask & BIT(i))
            targets[i] = glsl_emit_target(e, argument);
        else if (i == 0 && (recipe->flags & RECIPE_ATOMIC))
            call->opaque = glsl_emit_scalar_place(e, argument);
        else if (type_kind_of(argument->type) == TYPE_KIND_OPAQUE)
            call->opaque = glsl_place_of(e, glsl_emit(e, argument), argument);
        else
            call->arguments[i] = glsl_emit_scalars(e, argument);
    }

    glsl_attribute_to(e, expression);
    e->b.exact = recipe->flags & RECIPE_EXACT;
    if (recipe->whole)
        recipe->whole(call);
    else
        build_each_component(call, recipe);
    e->b.exact = false;

    bits_foreach (i, overload->out_mask)
        copy_out(e, &targets[i], call->argument_types[i], (glsl_value){.scalars = call->arguments[i]},
                 glsl_decode_type(overload->parameters[i]));
    return call->result;
}
