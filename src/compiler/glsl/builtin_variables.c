/* Makes symbols from the rows of builtin_variable_table.c. */
#include "compiler/glsl/builtin_variables.h"

#include "compiler/glsl/parser.h"

static int32_t limit_value(const glsl_compiler *c, uint16_t limit)
{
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
            const shader_type *type = type_find_builtin(next_word(c, &words));
            type_field field = type_plain_field(next_word(c, &words), type);
            field.precision = c->is_es ? PRECISION_HIGH : PRECISION_NONE;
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

const glsl_builtin_variable *glsl_find_builtin_row(glsl_compiler *c, const glsl_name *name)
{
    for (const glsl_builtin_variable *row = glsl_builtin_variables; row->name; row++) {
        if ((row->stages & BIT(c->stage)) && glsl_name_is(name, row->name) && glsl_allows(c, row->condition))
            return row;
    }
    return NULL;
}

static const shader_type *find_type(glsl_compiler *c, const char *name)
{
    const char *bracket = strchr(name, '[');
    if (bracket) {
        const shader_type *element = type_find_builtin(arena_strndup(c->pool, name, (size_t)(bracket - name)));
        return type_array(&c->shader->types, element, (uint32_t)(bracket[1] - '0'));
    }
    const shader_type *type = find_struct(c, name);
    return type ? type : type_find_builtin(name);
}

static glsl_symbol *instantiate(glsl_compiler *c, const glsl_builtin_variable *row, glsl_name *name,
                                nir_variable_mode mode, source_position position)
{
    bool is_per_vertex = glsl_is_per_vertex(c, mode) && (row->flags & BUILTIN_IN_BLOCK);
    const shader_type *type = find_type(c, row->type);
    uint32_t length = row->length ? (uint32_t)MAX(limit_value(c, row->length), 1) : 0;
    if (length)
        type = type_array(&c->shader->types, type, row->flags & BUILTIN_UNSIZED ? 0 : length);
    if (is_per_vertex)
        type = type_array(&c->shader->types, type, 0);

    glsl_symbol *symbol = glsl_symbol_create(c, SYMBOL_VARIABLE, name, type, position);
    symbol->is_builtin = true;
    symbol->length_limit = length;
    if (c->is_es)
        symbol->precision =
            (row->flags & BUILTIN_HIGH_SINCE_300) && c->version >= 300 ? PRECISION_HIGH : row->precision;
    nir_variable *variable = glsl_make_global(c, symbol, mode);
    variable->location = row->location;
    variable->is_patch = row->flags & BUILTIN_PATCH;
    if (row->flags & BUILTIN_FLAT)
        variable->interpolation = INTERPOLATE_FLAT;
    if (is_per_vertex)
        glsl_size_per_vertex(c, symbol);
    return symbol;
}

/* Once a block is declared again, it has only the members that were listed. They all have symbols by then. */
static void check_is_still_in_block(glsl_compiler *c, const glsl_builtin_variable *row, nir_variable_mode mode,
                                    source_position position)
{
    if ((row->flags & BUILTIN_IN_BLOCK) && (c->interface.redeclared_per_vertex & mode))
        glsl_error(c, position, "`%s' was left out when its block was declared again", row->name);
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

glsl_symbol *glsl_find_vertex_member(glsl_compiler *c, nir_variable_mode mode, glsl_name *name,
                                     source_position position)
{
    glsl_vertex_arrays *arrays = glsl_vertex_arrays_of(c, mode);
    array_foreach (member, &arrays->builtin_members) {
        if ((*member)->name == name)
            return *member;
    }
    const glsl_builtin_variable *row = glsl_find_builtin_row(c, name);
    if (!row)
        explain_absence(c, name, position);
    if (!row || !(row->flags & BUILTIN_IN_BLOCK))
        glsl_error(c, position, "gl_PerVertex has no member `%s'", name->text);
    check_is_still_in_block(c, row, mode, position);
    glsl_symbol *symbol = instantiate(c, row, name, mode, position);
    if (arrays->builtin_block)
        symbol->is_precise = arrays->builtin_block->is_precise;
    array_push(c->pool, &arrays->builtin_members, symbol);
    return symbol;
}

/* Its members are variables of their own, so its type serves only for its length. */
static glsl_symbol *create_vertex_array(glsl_compiler *c, nir_variable_mode mode, glsl_name *name,
                                        source_position position)
{
    type_field member = type_plain_field("gl_Position", type_vector(TYPE_FLOAT, 4));
    const shader_type *block = type_block(&c->shader->types, "gl_PerVertex", &member, 1, PACKING_SHARED);
    glsl_symbol *symbol =
        glsl_symbol_create(c, SYMBOL_VARIABLE, name, type_array(&c->shader->types, block, 0), position);
    symbol->is_builtin = true;
    symbol->mode = mode;
    glsl_size_per_vertex(c, symbol);
    glsl_vertex_arrays_of(c, mode)->builtin_block = symbol;
    return symbol;
}

static glsl_symbol *constant_symbol(glsl_compiler *c, glsl_name *name, const shader_type *type, const uint64_t *bits,
                                    source_position position)
{
    glsl_symbol *symbol = glsl_symbol_create(c, SYMBOL_VARIABLE, name, type, position);
    symbol->mode = NIR_MODE_GLOBAL;
    symbol->is_builtin = true;
    symbol->is_const = true;
    symbol->constant = arena_copy(c->pool, bits, type->rows * sizeof(*bits));
    if (c->is_es)
        symbol->precision = type_is_vector(type) ? PRECISION_HIGH : PRECISION_MEDIUM;
    return symbol;
}

static glsl_symbol *create_constant(glsl_compiler *c, const glsl_builtin_constant *row, glsl_name *name,
                                    source_position position)
{
    if (!glsl_allows(c, row->condition))
        glsl_fail_condition(c, position, row->name, row->condition);
    const shader_type *type = type_vector(TYPE_INT, row->is_vector ? 3 : 1);
    uint64_t bits[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < type->rows; i++)
        bits[i] = row->limit ? (uint32_t)(limit_value(c, row->limit + i * sizeof(int32_t)) / row->divisor) : row->value;
    return constant_symbol(c, name, type, bits, position);
}

static glsl_symbol *create_workgroup_size(glsl_compiler *c, glsl_name *name, source_position position)
{
    const uint32_t *size = c->shader->layout.local_size;
    if (!size[0])
        glsl_error(c, position, "gl_WorkGroupSize can be used only after the layout that gives the local size");
    return constant_symbol(c, name, type_vector(TYPE_UINT, 3), (uint64_t[]){size[0], size[1], size[2]}, position);
}

glsl_symbol *glsl_create_builtin_variable(glsl_compiler *c, glsl_name *name, source_position position)
{
    const glsl_builtin_variable *variable = glsl_find_builtin_row(c, name);
    if (variable) {
        if ((variable->flags & BUILTIN_IN_BLOCK) && c->stage == STAGE_TESS_CONTROL)
            glsl_error(c, position, "a control shader has %s only as a member of gl_in and gl_out", name->text);
        check_is_still_in_block(c, variable, variable->mode, position);
        return instantiate(c, variable, name, variable->mode, position);
    }
    for (const glsl_builtin_constant *row = glsl_builtin_constants; row->name; row++) {
        if (glsl_name_is(name, row->name))
            return create_constant(c, row, name, position);
    }
    if (glsl_is_per_vertex(c, NIR_MODE_INPUT) && glsl_name_is(name, "gl_in"))
        return create_vertex_array(c, NIR_MODE_INPUT, name, position);
    if (glsl_is_per_vertex(c, NIR_MODE_OUTPUT) && glsl_name_is(name, "gl_out"))
        return create_vertex_array(c, NIR_MODE_OUTPUT, name, position);
    if (c->stage == STAGE_COMPUTE && glsl_name_is(name, "gl_WorkGroupSize"))
        return create_workgroup_size(c, name, position);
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

/* GLSL 4.60, 7.1.1. The linker checks arrays that have their sizes from their use. */
static void check_declared_distances(glsl_compiler *c)
{
    int32_t limit = c->options->limits.max_combined_clip_and_cull_distances;
    uint32_t clip = 0;
    uint32_t cull = 0;
    array_foreach (global, &c->globals) {
        const glsl_symbol *symbol = *global;
        if (!symbol->is_builtin || symbol->mode != NIR_MODE_OUTPUT)
            continue;
        if (glsl_name_is(symbol->name, "gl_ClipDistance"))
            clip = glsl_vertex_type(symbol)->length;
        if (glsl_name_is(symbol->name, "gl_CullDistance"))
            cull = glsl_vertex_type(symbol)->length;
        if (cull && clip + cull > (uint32_t)limit)
            glsl_error(c, symbol->position, "gl_ClipDistance and gl_CullDistance can have at most %d elements together",
                       limit);
    }
}

void glsl_check_builtin_outputs(glsl_compiler *c)
{
    check_declared_distances(c);
    const glsl_symbol *first = NULL;
    array_foreach (global, &c->globals) {
        const glsl_symbol *symbol = *global;
        if (symbol->mode != NIR_MODE_OUTPUT || !symbol->is_assigned)
            continue;
        /* GLSL ES 3.20, 4.4.1. */
        if (c->is_es && c->shader->layout.early_fragment_tests && symbol->is_builtin &&
            symbol->variable->location == FRAGMENT_RESULT_DEPTH)
            glsl_error(c, symbol->position, "a shader with early_fragment_tests cannot write gl_FragDepth");
        if (group_of(c, symbol) == GROUP_NONE)
            continue;
        if (first && group_of(c, first) != group_of(c, symbol))
            glsl_error(c, symbol->position, "a shader cannot write both %s and %s", first->name->text,
                       symbol->name->text);
        first = symbol;
    }
}
