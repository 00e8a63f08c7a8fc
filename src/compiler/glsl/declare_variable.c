/* Locals and globals, and their initialisers (GLSL 4.60, 4.3). */
#include "compiler/glsl/builtin_variables.h"
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"
#include "compiler/glsl/parser.h"

void glsl_resize_array(glsl_compiler *c, glsl_symbol *symbol, const shader_type *type, source_position position)
{
    const char *name = symbol->name->text;
    if (type->length && (int64_t)type->length <= symbol->highest_index)
        glsl_error(c, position, "`%s' cannot have %u elements: element %d is already used", name, type->length,
                   symbol->highest_index);
    if (symbol->length_limit && !symbol->is_per_vertex && type->length > symbol->length_limit)
        glsl_error(c, position, "`%s' can have at most %u elements", name, symbol->length_limit);
    symbol->type = type;
}

/* Returns the initialiser as the variable's type, or NULL. An array takes its size from it. */
static glsl_expression *check_initializer(glsl_compiler *c, const glsl_declaration *declaration, glsl_symbol *symbol)
{
    glsl_expression *value = declaration->initializer;
    const char *name = symbol->name->text;
    if (!value) {
        if (symbol->is_const)
            glsl_error(c, symbol->position, "the constant `%s' needs a value", name);
        return NULL;
    }
    if (symbol->mode & (NIR_MODE_INPUT | NIR_MODE_OUTPUT))
        glsl_error(c, symbol->position, "`%s' is an input or output, and cannot be initialised", name);
    if (symbol->mode == NIR_MODE_SHARED)
        glsl_error(c, symbol->position, "`%s' is shared, and cannot be initialised", name);
    if (symbol->mode == NIR_MODE_UNIFORM)
        glsl_require(c, symbol->position, FEATURE_UNIFORM_INITIALIZERS);
    glsl_check_whole_value(c, value, "initialise");
    symbol->type = glsl_complete_type(symbol->type, value->type);
    value = glsl_convert(c, value, symbol->type, "the initialiser");

    bool is_local = symbol->mode == NIR_MODE_LOCAL;
    bool must_be_constant = symbol->is_const ? !is_local || !glsl_has(c, FEATURE_READ_ONLY_LOCALS)
                                             : symbol->mode == NIR_MODE_UNIFORM || (!is_local && c->is_es);
    if (must_be_constant && !value->is_constant)
        glsl_error(c, value->position, "the initialiser of `%s' must be a constant expression", name);
    if (value->is_constant && (symbol->is_const || !is_local))
        value = glsl_fold(c, value);
    if (value->is_constant && symbol->is_const)
        symbol->constant = value->bits;
    return value;
}

static void check_variable_type(glsl_compiler *c, const glsl_qualifiers *qualifiers, const glsl_symbol *symbol)
{
    const char *name = symbol->name->text;
    const shader_type *type = symbol->type;
    if (type->base == TYPE_VOID)
        glsl_error(c, symbol->position, "the variable `%s' cannot be void", name);
    if (symbol->mode != NIR_MODE_UNIFORM && glsl_is_opaque(c, type))
        glsl_error(c, symbol->position, "`%s' holds an opaque type, so it must be a uniform or a parameter", name);
    if (!(symbol->mode & (NIR_MODE_LOCAL | NIR_MODE_GLOBAL)) && type_contains_cooperative_matrix(type))
        glsl_error(c, symbol->position, "`%s' holds a cooperative matrix, so it cannot be a uniform or shared", name);
    glsl_check_value_size(c, symbol->position, type);
    if (glsl_is_unsized(type) &&
        (!glsl_is_per_vertex(c, symbol->mode) || glsl_is_qualified(qualifiers, QUALIFIER_PATCH)))
        glsl_require(c, symbol->position, FEATURE_UNSIZED_ARRAYS);
    if (glsl_is_array(type) && !glsl_is_complete(type->element))
        glsl_error(c, symbol->position, "the elements of `%s' need a size", name);
}

static void declare_global(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    glsl_make_global(c, symbol, symbol->mode);
    if (symbol->mode == NIR_MODE_UNIFORM)
        glsl_declare_uniform(c, qualifiers, symbol);
    else if (symbol->mode == NIR_MODE_SHARED)
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_SHARED) | ARITHMETIC_QUALIFIERS, 0, "a shared variable");
    else if (symbol->mode == NIR_MODE_GLOBAL)
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_CONST) | ARITHMETIC_QUALIFIERS, 0,
                              "a variable that is not an input or output");
    else
        glsl_declare_input_or_output(c, qualifiers, symbol);
}

/* An array without a size may be declared again with one (GLSL 4.60, 4.1.9). Returns it, or NULL. */
static glsl_symbol *resize_earlier_array(glsl_compiler *c, const glsl_symbol *later)
{
    glsl_symbol *earlier = later->name->symbol;
    if (!earlier || earlier->kind != SYMBOL_VARIABLE || earlier->scope != c->scopes.depth ||
        earlier->mode != later->mode || later->is_const || !glsl_is_unsized(earlier->type) ||
        later->type->element != earlier->type->element)
        return NULL;
    glsl_resize_array(c, earlier, later->type, later->position);
    if (earlier->is_per_vertex)
        glsl_size_per_vertex(c, earlier);
    return earlier;
}

static void append_declaration(glsl_compiler *c, glsl_statement_list *list, glsl_symbol *symbol,
                               glsl_expression *initializer)
{
    glsl_statement *statement = glsl_append_statement(c, list, STATEMENT_DECLARATION, symbol->position);
    statement->symbol = symbol;
    statement->expression = initializer;
}

void glsl_declare_variable(glsl_compiler *c, glsl_statement_list *list, const glsl_declaration *declaration)
{
    const glsl_qualifiers *qualifiers = declaration->qualifiers;
    if (list)
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_CONST) | ARITHMETIC_QUALIFIERS, 0, "a local variable");
    nir_variable_mode mode = list ? NIR_MODE_LOCAL : glsl_global_mode(c, qualifiers);
    if (!list && glsl_name_starts_with(declaration->name, "gl_")) {
        glsl_redeclare_builtin_variable(c, declaration, mode);
        return;
    }

    glsl_symbol *symbol =
        glsl_symbol_create(c, SYMBOL_VARIABLE, declaration->name, declaration->type, declaration->position);
    symbol->mode = mode;
    symbol->is_const = glsl_is_qualified(qualifiers, QUALIFIER_CONST);
    symbol->is_precise = glsl_is_qualified(qualifiers, QUALIFIER_PRECISE);
    symbol->access = qualifiers->access;
    symbol->precision = glsl_resolve_precision(c, symbol->type, qualifiers->precision, symbol->position);
    glsl_expression *initializer = check_initializer(c, declaration, symbol);
    check_variable_type(c, qualifiers, symbol);
    glsl_symbol *earlier = resize_earlier_array(c, symbol);
    if (earlier) {
        symbol = earlier;
    } else {
        glsl_add_symbol(c, symbol);
        if (!list)
            declare_global(c, qualifiers, symbol);
    }

    if (list) {
        append_declaration(c, list, symbol, initializer);
    } else if (initializer && initializer->is_constant) {
        symbol->variable->initializer =
            arena_copy(c->shader->pool, initializer->bits, symbol->type->scalar_count * sizeof(uint64_t));
    } else if (initializer) {
        append_declaration(c, &c->global_initializers, symbol, initializer);
        symbol->variable->has_runtime_initializer = true;
    }
}

void glsl_declare_nothing(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *type)
{
    /* GLSL 4.60, 4.13: qualifiers that would be wrong with a name are wrong without one. */
    if (c->function)
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_CONST) | ARITHMETIC_QUALIFIERS, 0, "a local declaration");
    else
        glsl_global_mode(c, qualifiers);
    if (type->base != TYPE_ATOMIC_COUNTER)
        glsl_limit_qualifiers(c, qualifiers, UINT32_MAX, 0, "a declaration without a name");
    if (qualifiers->precision)
        glsl_resolve_precision(c, type, qualifiers->precision, qualifiers->position);
    if (glsl_is_unsized(type))
        glsl_require(c, qualifiers->position, FEATURE_UNSIZED_ARRAYS);
}

/*
 * The members of a block are sized here, from this shader's use of them. In a storage block, those that no constant
 * index bounds stay without a size: the buffer sizes the last, and the linker refuses any other.
 */
static const shader_type *size_members(glsl_compiler *c, const glsl_symbol *symbol, const shader_type *type)
{
    if (glsl_is_array(type))
        return type_array(&c->shader->types, size_members(c, symbol, type->element), type->length);
    type_field *fields = arena_copy(c->pool, type->fields, type->length * sizeof(type_field));
    for (uint32_t i = 0; i < type->length; i++) {
        uint32_t length = symbol->member_lengths ? symbol->member_lengths[i] : 0;
        bool is_open = symbol->mode == NIR_MODE_STORAGE_BLOCK && (!length || length == GLSL_UNBOUNDED_LENGTH);
        fields[i].is_implicitly_sized = glsl_is_unsized(fields[i].type) && !is_open;
        if (fields[i].is_implicitly_sized)
            fields[i].type = glsl_array_type(c, symbol->position, fields[i].type->element, MAX(length, 1));
    }
    return type_block(&c->shader->types, type->name, fields, type->length, type->packing);
}

/* An array in gl_in or gl_out that was given no size is as long as its indices need. */
static void finish_per_vertex(glsl_compiler *c, glsl_symbol *symbol)
{
    type_table *types = &c->shader->types;
    const shader_type *vertex = symbol->type->element;
    if (glsl_is_unsized(vertex))
        symbol->type =
            type_array(types, type_array(types, vertex->element, MAX(symbol->inner_length, 1)), symbol->type->length);
    glsl_size_per_vertex(c, symbol);
}

void glsl_finish_declarations(glsl_compiler *c)
{
    glsl_check_stage(c);
    glsl_check_builtin_outputs(c);
    array_foreach (global, &c->globals) {
        glsl_symbol *symbol = *global;
        if (symbol->is_builtin && glsl_name_is(symbol->name, "gl_LastFragData") && !symbol->variable->is_redeclared)
            glsl_require(c, symbol->position, FEATURE_COHERENT_FETCH);
        if (type_without_arrays(symbol->type)->base == TYPE_BLOCK)
            symbol->type = size_members(c, symbol, symbol->type);
        if (symbol->is_per_vertex)
            finish_per_vertex(c, symbol);
        symbol->variable->type = symbol->type;
        symbol->variable->highest_index = glsl_is_unsized(symbol->type) ? symbol->highest_index : -1;
        symbol->variable->is_written = symbol->is_assigned;
        symbol->variable->precise = symbol->is_precise;
        symbol->variable->invariant |= c->shader->invariant_all && symbol->mode == NIR_MODE_OUTPUT;
    }
}
