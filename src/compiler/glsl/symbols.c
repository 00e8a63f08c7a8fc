#include "compiler/glsl/builtin_variables.h"
#include "compiler/glsl/compiler.h"

/* GLSL ES 3.00, 3.7. */
#define MAX_ES_NAME_LENGTH 1024

typedef struct glsl_default_precision {
    struct glsl_default_precision *previous;
    const shader_type *type;
    shader_precision precision;
    uint32_t scope;
} glsl_default_precision;

void glsl_enter_scope(glsl_compiler *c)
{
    c->scopes.depth++;
}

void glsl_leave_scope(glsl_compiler *c)
{
    glsl_scopes *scopes = &c->scopes;
    while (scopes->newest_symbol && scopes->newest_symbol->scope == scopes->depth) {
        scopes->newest_symbol->name->symbol = scopes->newest_symbol->shadowed;
        scopes->newest_symbol = scopes->newest_symbol->previous;
    }
    while (scopes->newest_precision && scopes->newest_precision->scope == scopes->depth)
        scopes->newest_precision = scopes->newest_precision->previous;
    scopes->depth--;
}

glsl_symbol *glsl_symbol_create(glsl_compiler *c, glsl_symbol_kind kind, glsl_name *name, const shader_type *type,
                                source_position position)
{
    glsl_symbol *symbol = ARENA_NEW(c->pool, glsl_symbol);
    symbol->kind = kind;
    symbol->name = name;
    symbol->type = type;
    symbol->position = position;
    symbol->mode = NIR_MODE_LOCAL;
    symbol->highest_index = -1;
    return symbol;
}

nir_variable *glsl_make_global(glsl_compiler *c, glsl_symbol *symbol, nir_variable_mode mode)
{
    nir_variable *variable =
        nir_variable_create(c->shader, NULL, mode, symbol->type, symbol->name ? symbol->name->text : NULL);
    variable->position = symbol->position;
    variable->precision = symbol->precision;
    variable->is_builtin = symbol->is_builtin;
    variable->is_const = symbol->is_const;
    variable->access = symbol->access;
    symbol->mode = mode;
    symbol->variable = variable;
    array_push(c->pool, &c->globals, symbol);
    return variable;
}

bool glsl_functions_have_own_names(const glsl_compiler *c)
{
    return c->version == 110;
}

void glsl_check_new_name(glsl_compiler *c, const glsl_name *name, source_position position)
{
    if (glsl_name_starts_with(name, "gl_"))
        glsl_error(c, position, "`%s': names that begin with gl_ are reserved", name->text);
    if (name->length > MAX_ES_NAME_LENGTH && glsl_version_reaches(c, 0, 300))
        glsl_error(c, position, "a name can have at most %d characters", MAX_ES_NAME_LENGTH);
}

void glsl_add_symbol(glsl_compiler *c, glsl_symbol *symbol)
{
    glsl_name *name = symbol->name;
    glsl_check_new_name(c, name, symbol->position);
    if (name->symbol && name->symbol->scope == c->scopes.depth)
        glsl_error(c, symbol->position, "`%s' is already declared, on line %u", name->text,
                   name->symbol->position.line);
    if (name->functions && c->scopes.depth == 0 && (symbol->kind == SYMBOL_STRUCT || !glsl_functions_have_own_names(c)))
        glsl_error(c, symbol->position, "`%s' is already a function, from line %u", name->text,
                   name->functions->position.line);

    if (name->block_modes && c->scopes.depth == 0)
        glsl_error(c, symbol->position, "`%s' is already the name of a block", name->text);

    symbol->scope = c->scopes.depth;
    symbol->shadowed = name->symbol;
    symbol->previous = c->scopes.newest_symbol;
    c->scopes.newest_symbol = symbol;
    name->symbol = symbol;
}

glsl_symbol *glsl_find_symbol(glsl_compiler *c, glsl_name *name, source_position position)
{
    if (!name->symbol && glsl_name_starts_with(name, "gl_"))
        name->symbol = glsl_create_builtin_variable(c, name, position);
    return name->symbol;
}

/* The type whose default precision governs this one, or NULL if it takes no precision. */
static const shader_type *precision_class(const shader_type *type)
{
    type = type_without_arrays(type);
    if (type_kind_of(type) == TYPE_KIND_OPAQUE)
        return type->base == TYPE_SUBROUTINE ? NULL : type;
    if (glsl_is_integer(type) && type_bits(type) >= 32)
        return type_scalar(TYPE_INT);
    return type->base == TYPE_FLOAT ? type_scalar(TYPE_FLOAT) : NULL;
}

/* GLSL ES 3.20, 4.1.7. */
static void check_counter_precision(glsl_compiler *c, const shader_type *type, shader_precision precision,
                                    source_position position)
{
    if (c->is_es && type->base == TYPE_ATOMIC_COUNTER && precision != PRECISION_HIGH)
        glsl_error(c, position, "an atomic counter can only be highp");
}

void glsl_set_default_precision(glsl_compiler *c, const shader_type *type, shader_precision precision,
                                source_position position)
{
    if (precision_class(type) != type)
        glsl_error(c, position, "only float, int and opaque types have a default precision, and not %s", type->name);
    check_counter_precision(c, type, precision, position);
    glsl_default_precision entry = {c->scopes.newest_precision, type, precision, c->scopes.depth};
    c->scopes.newest_precision = arena_copy(c->pool, &entry, sizeof(entry));
}

static shader_precision predeclared_precision(const glsl_compiler *c, const shader_type *type)
{
    if (type->base == TYPE_SAMPLER) {
        sampler_shape shape = type->sampler;
        bool is_plain =
            shape.result == TYPE_FLOAT && !shape.is_array && !shape.is_shadow &&
            (shape.dim == SAMPLER_DIM_2D || shape.dim == SAMPLER_DIM_CUBE || shape.dim == SAMPLER_DIM_EXTERNAL);
        /* The extensions that add sampler types to GLSL ES 1.00 give them this default too. */
        return is_plain || c->version == 100 ? PRECISION_LOW : PRECISION_NONE;
    }
    if (type->base == TYPE_IMAGE)
        return PRECISION_NONE;
    if (c->stage != STAGE_FRAGMENT || type->base == TYPE_ATOMIC_COUNTER)
        return PRECISION_HIGH;
    return type->base == TYPE_INT ? PRECISION_MEDIUM : PRECISION_NONE;
}

shader_precision glsl_resolve_precision(glsl_compiler *c, const shader_type *type, shader_precision written,
                                        source_position position)
{
    if (!c->is_es && !written)
        return PRECISION_NONE;
    const shader_type *governing = precision_class(type);
    if (written && !governing)
        glsl_error(c, position, "the type %s cannot have a precision", type->name);
    if (!c->is_es || !governing)
        return PRECISION_NONE;
    if (written) {
        check_counter_precision(c, governing, written, position);
        return written;
    }

    for (const glsl_default_precision *entry = c->scopes.newest_precision; entry; entry = entry->previous) {
        if (entry->type == governing)
            return entry->precision;
    }
    shader_precision precision = predeclared_precision(c, governing);
    if (!precision)
        glsl_error(c, position, "%s has no default precision here: give one, or add `precision mediump %s;'",
                   type->name, governing->name);
    return precision;
}
