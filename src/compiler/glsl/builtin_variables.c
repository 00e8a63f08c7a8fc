/* Makes symbols from the rows of builtin_variable_table.c. */
#include "compiler/glsl/builtin_variables.h"

#include "compiler/glsl/parser.h"

static int32_t limit_value(const glsl_compiler *c, uint16_t limit)
{
    /* GLSL ES 1.00 has one draw buffer, unless the shader asks for more. */
    if (limit == GLSL_LIMIT(max_draw_buffers) && c->version == 100 && !c->extension_states[GLSL_EXT_draw_buffers])
        return 1;
    int32_t value;
    memcpy(&value, (const char *)c->options + limit, sizeof(value));
    return value;
}

static const char *next_word(glsl_compiler *c, const char **words)
{
    size_t length = strcspn(*words, " ");
    const char *word = arena_strndup(c->pool, *words, length);
    *words += length + strspn(*words + length, " ");
    return word;
}

static const shader_type *find_struct(glsl_compiler *c, const char *name)
{
    for (const glsl_builtin_struct *row = glsl_builtin_structs; row->name; row++) {
        if (strcmp(row->name, name) != 0)
            continue;
        glsl_field_list fields = {0};
        for (const char *words = row->members; *words;) {
            type_field field = {.offset = -1, .precision = c->is_es ? PRECISION_HIGH : PRECISION_NONE};
            field.type = type_find_builtin(next_word(c, &words));
            field.name = next_word(c, &words);
            array_push(c->pool, &fields, field);
        }
        return type_struct(&c->shader->types, name, fields.items, fields.count);
    }
    return NULL;
}

glsl_symbol *glsl_create_builtin_struct(glsl_compiler *c, glsl_name *name)
{
    bool exists = c->is_compatibility || glsl_name_is(name, "gl_DepthRangeParameters");
    const shader_type *type = exists ? find_struct(c, name->text) : NULL;
    return type ? glsl_symbol_create(c, SYMBOL_STRUCT, name, type, c->token.position) : NULL;
}

const glsl_builtin_variable *glsl_find_builtin_row(glsl_compiler *c, const glsl_name *name, shader_stage stage)
{
    for (const glsl_builtin_variable *row = glsl_builtin_variables; row->name; row++) {
        if ((row->stages & BIT(stage)) && glsl_name_is(name, row->name) && glsl_allows(c, row->condition))
            return row;
    }
    return NULL;
}

static glsl_symbol *instantiate(glsl_compiler *c, const glsl_builtin_variable *row, glsl_name *name,
                                nir_variable_mode mode, source_position position)
{
    const shader_type *type = find_struct(c, row->type);
    if (!type)
        type = type_find_builtin(row->type);
    uint32_t length = row->length ? (uint32_t)MAX(limit_value(c, row->length), 1) : 0;
    if (length)
        type = type_array(&c->shader->types, type, row->flags & BUILTIN_UNSIZED ? 0 : length);
    if (glsl_is_per_vertex(c, mode))
        type = type_array(&c->shader->types, type, 0);

    glsl_symbol *symbol = glsl_symbol_create(c, SYMBOL_VARIABLE, name, type, position);
    symbol->is_builtin = true;
    symbol->length_limit = length;
    if (c->is_es)
        symbol->precision =
            (row->flags & BUILTIN_HIGH_SINCE_300) && c->version >= 300 ? PRECISION_HIGH : row->precision;
    nir_variable *variable = glsl_make_global(c, symbol, mode);
    variable->location = row->location;
    if (row->flags & BUILTIN_FLAT)
        variable->interpolation = INTERPOLATE_FLAT;
    if (glsl_is_per_vertex(c, mode))
        glsl_size_per_vertex_input(c, symbol);
    return symbol;
}

/* Once a block is declared again, it has only the members that were listed. They all have symbols by then. */
static void check_is_still_in_block(glsl_compiler *c, const glsl_builtin_variable *row, nir_variable_mode mode,
                                    source_position position)
{
    if ((row->flags & BUILTIN_IN_BLOCK) && (c->interface.redeclared_per_vertex & mode))
        glsl_error(c, position, "`%s' was left out when its block was declared again", row->name);
}

glsl_symbol *glsl_find_vertex_input(glsl_compiler *c, glsl_name *name, source_position position)
{
    array_foreach (input, &c->interface.vertex_inputs) {
        if ((*input)->name == name)
            return *input;
    }
    const glsl_builtin_variable *row = glsl_find_builtin_row(c, name, STAGE_VERTEX);
    if (!row || !(row->flags & BUILTIN_IN_BLOCK))
        glsl_error(c, position, "gl_in has no member `%s'", name->text);
    check_is_still_in_block(c, row, NIR_MODE_INPUT, position);
    glsl_symbol *symbol = instantiate(c, row, name, NIR_MODE_INPUT, position);
    array_push(c->pool, &c->interface.vertex_inputs, symbol);
    return symbol;
}

/* Its members are variables of their own, so its type serves only for its length. */
static glsl_symbol *create_vertex_array(glsl_compiler *c, glsl_name *name, source_position position)
{
    type_field member = {.name = "gl_Position", .type = type_vector(TYPE_FLOAT, 4), .offset = -1};
    const shader_type *block = type_block(&c->shader->types, "gl_PerVertex", &member, 1, PACKING_SHARED);
    glsl_symbol *symbol =
        glsl_symbol_create(c, SYMBOL_VARIABLE, name, type_array(&c->shader->types, block, 0), position);
    symbol->is_builtin = true;
    symbol->mode = NIR_MODE_INPUT;
    glsl_size_per_vertex_input(c, symbol);
    c->interface.vertex_array = symbol;
    return symbol;
}

static glsl_symbol *create_constant(glsl_compiler *c, const glsl_builtin_constant *row, glsl_name *name,
                                    source_position position)
{
    if (!glsl_allows(c, row->condition))
        glsl_fail_condition(c, position, row->name, row->condition);
    uint64_t *value = ARENA_NEW(c->pool, uint64_t);
    *value = (uint32_t)(limit_value(c, row->limit) / row->divisor);

    glsl_symbol *symbol = glsl_symbol_create(c, SYMBOL_VARIABLE, name, type_scalar(TYPE_INT), position);
    symbol->mode = NIR_MODE_GLOBAL;
    symbol->is_builtin = true;
    symbol->is_const = true;
    symbol->constant = value;
    symbol->precision = c->is_es ? PRECISION_MEDIUM : PRECISION_NONE;
    return symbol;
}

/* Returns if no shader has a variable of this name. */
static void explain_absence(glsl_compiler *c, const glsl_name *name, source_position position)
{
    bool is_in_other_stage = false;
    for (const glsl_builtin_variable *row = glsl_builtin_variables; row->name; row++) {
        if (glsl_name_is(name, row->name) && (row->stages & BIT(c->stage)))
            glsl_fail_condition(c, position, row->name, row->condition);
        is_in_other_stage |= glsl_name_is(name, row->name);
    }
    if (is_in_other_stage)
        glsl_error(c, position, "%s is not available in a %s shader", name->text, shader_stage_name(c->stage));
}

glsl_symbol *glsl_create_builtin_variable(glsl_compiler *c, glsl_name *name, source_position position)
{
    const glsl_builtin_variable *variable = glsl_find_builtin_row(c, name, c->stage);
    if (variable) {
        check_is_still_in_block(c, variable, variable->mode, position);
        return instantiate(c, variable, name, variable->mode, position);
    }
    for (const glsl_builtin_constant *row = glsl_builtin_constants; row->name; row++) {
        if (glsl_name_is(name, row->name))
            return create_constant(c, row, name, position);
    }
    if (c->stage == STAGE_GEOMETRY && glsl_name_is(name, "gl_in"))
        return create_vertex_array(c, name, position);
    explain_absence(c, name, position);
    return NULL;
}

/* Colours of two different groups cannot both be written (GLSL 4.60, 7.1.7). */
typedef enum output_group {
    GROUP_NONE,
    GROUP_ONE_COLOR,
    GROUP_COLOR_ARRAY,
    GROUP_OWN_COLORS,
} output_group;

static output_group group_of(const glsl_compiler *c, const glsl_symbol *output)
{
    int32_t slot = output->variable->location;
    if (c->stage != STAGE_FRAGMENT)
        return GROUP_NONE;
    if (!output->is_builtin)
        return GROUP_OWN_COLORS;
    if (slot < FRAGMENT_RESULT_COLOR)
        return GROUP_NONE;
    return glsl_is_array(output->type) ? GROUP_COLOR_ARRAY : GROUP_ONE_COLOR;
}

void glsl_check_builtin_outputs(glsl_compiler *c)
{
    const glsl_symbol *first = NULL;
    array_foreach (global, &c->globals) {
        const glsl_symbol *symbol = *global;
        if (symbol->mode != NIR_MODE_OUTPUT || !symbol->is_assigned || group_of(c, symbol) == GROUP_NONE)
            continue;
        if (first && group_of(c, first) != group_of(c, symbol))
            glsl_error(c, symbol->position, "a shader cannot write both %s and %s", first->name->text,
                       symbol->name->text);
        first = symbol;
    }
}
