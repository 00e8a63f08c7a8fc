/* The few ways in which a shader may declare a built-in variable or block again (GLSL 4.60, 4.4.1, 4.5.1 and 7.1). */
#include "compiler/glsl/builtin_variables.h"

static void check_comes_before_use(glsl_compiler *c, const glsl_symbol *symbol, source_position position)
{
    if (symbol->is_used && !symbol->variable->is_redeclared)
        glsl_error(c, position, "%s must be declared again before it is used", symbol->name->text);
}

static void redeclare_frag_coord(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    nir_stage_layout *layout = &c->shader->layout;
    glsl_limit_qualifiers(c, qualifiers, STORAGE_QUALIFIERS | PRECISION_QUALIFIERS,
                          BIT(LAYOUT_ORIGIN_UPPER_LEFT) | BIT(LAYOUT_PIXEL_CENTER_INTEGER), "gl_FragCoord");
    check_comes_before_use(c, symbol, qualifiers->position);
    bool upper_left = glsl_has_layout(qualifiers, LAYOUT_ORIGIN_UPPER_LEFT);
    bool integer = glsl_has_layout(qualifiers, LAYOUT_PIXEL_CENTER_INTEGER);
    if (symbol->variable->is_redeclared &&
        (upper_left != layout->origin_upper_left || integer != layout->pixel_center_integer))
        glsl_error(c, qualifiers->position, "gl_FragCoord was already declared with another layout");
    layout->origin_upper_left = upper_left;
    layout->pixel_center_integer = integer;
}

static void redeclare_frag_depth(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    glsl_limit_qualifiers(c, qualifiers, STORAGE_QUALIFIERS | PRECISION_QUALIFIERS, BIT(LAYOUT_DEPTH), "gl_FragDepth");
    check_comes_before_use(c, symbol, qualifiers->position);
    uint8_t layout = (uint8_t)glsl_layout_or(qualifiers, LAYOUT_DEPTH, 0);
    if (symbol->variable->is_redeclared && symbol->variable->depth_layout != layout)
        glsl_error(c, qualifiers->position, "gl_FragDepth was already declared with another layout");
    symbol->variable->depth_layout = layout;
}

static void redeclare_last_frag_data(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    glsl_limit_qualifiers(c, qualifiers, PRECISION_QUALIFIERS, BIT(LAYOUT_NONCOHERENT), "gl_LastFragData");
    if (!glsl_has_layout(qualifiers, LAYOUT_NONCOHERENT))
        glsl_require(c, qualifiers->position, FEATURE_COHERENT_FETCH);
    if (qualifiers->precision)
        symbol->variable->precision = symbol->precision = qualifiers->precision;
}

static void redeclare_varying(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    uint32_t interpolation = glsl_is_between_stages(c, symbol->mode) ? VARYING_QUALIFIERS & ~BIT(QUALIFIER_PATCH) : 0;
    glsl_limit_qualifiers(c, qualifiers,
                          STORAGE_QUALIFIERS | ARITHMETIC_QUALIFIERS | BIT(QUALIFIER_INVARIANT) | interpolation,
                          symbol->mode == NIR_MODE_OUTPUT ? GLSL_CAPTURE_LAYOUTS : 0, symbol->name->text);
    if (!glsl_is_integer(symbol->type))
        symbol->variable->interpolation = qualifiers->interpolation;
    symbol->variable->interpolation_point = glsl_interpolation_point(qualifiers);
    symbol->is_precise |= glsl_is_qualified(qualifiers, QUALIFIER_PRECISE);
    if (symbol->mode == NIR_MODE_OUTPUT)
        glsl_capture_variable(c, qualifiers, symbol);
    if (glsl_is_qualified(qualifiers, QUALIFIER_INVARIANT))
        glsl_make_invariant(c, symbol, qualifiers->position);
}

/* Whether a variable of type `own` may be declared as `declared`. */
static bool type_agrees(const shader_type *own, const shader_type *declared)
{
    return own == declared ||
           (own->element && own->element == declared->element && (!own->length || !declared->length));
}

static bool is_redeclarable(glsl_compiler *c, const glsl_builtin_variable *row)
{
    if (row->flags & BUILTIN_REDECLARABLE)
        return true;
    /* So that it can be given a place in transform feedback. */
    if (row->flags & BUILTIN_JOINS_BLOCK)
        return glsl_has(c, FEATURE_ENHANCED_LAYOUTS);
    if ((row->flags & BUILTIN_COLOR) && (glsl_version_reaches(c, 130, 0) || glsl_has(c, FEATURE_EXTENDED_VARYINGS)))
        return true;
    /* The extensions for separate shaders let versions that have no blocks name the outputs that they use. */
    return (row->flags & BUILTIN_IN_BLOCK) && !glsl_has(c, FEATURE_INTERFACE_BLOCKS) &&
           glsl_has(c, FEATURE_VARYING_LOCATIONS);
}

void glsl_redeclare_builtin_variable(glsl_compiler *c, const glsl_declaration *declaration, nir_variable_mode mode)
{
    glsl_name *name = declaration->name;
    source_position position = declaration->position;
    glsl_symbol *symbol = glsl_find_symbol(c, name, position);
    const glsl_builtin_variable *row = glsl_find_builtin_row(c, name);
    if (!row)
        glsl_check_new_name(c, name, position);
    nir_variable_mode own_mode = symbol->mode == NIR_MODE_SYSTEM_VALUE ? NIR_MODE_INPUT : symbol->mode;
    bool is_last_frag_data = glsl_name_is(name, "gl_LastFragData");
    if (is_last_frag_data)
        own_mode = NIR_MODE_GLOBAL;
    if (glsl_is_qualified(declaration->qualifiers, QUALIFIER_INOUT))
        glsl_error(c, position, "%s is built in, and cannot be `inout'", name->text);
    bool loses_size =
        glsl_is_unsized(declaration->type) && !glsl_is_unsized(symbol->type) && !(row->flags & BUILTIN_REDECLARABLE);
    if (mode != own_mode || !type_agrees(symbol->type, declaration->type) || loses_size || declaration->initializer)
        glsl_error(c, position, "%s is built in as %s, and its type and storage cannot change", name->text,
                   symbol->type->name);
    if ((row->flags & BUILTIN_IN_BLOCK) && (c->interface.redeclared_per_vertex & mode))
        glsl_error(c, position, "%s was already declared again, in its block", name->text);

    if (glsl_is_unsized(symbol->type)) {
        glsl_resize_array(c, symbol, declaration->type, position);
        redeclare_varying(c, declaration->qualifiers, symbol);
    } else if (is_redeclarable(c, row)) {
        redeclare_varying(c, declaration->qualifiers, symbol);
    } else if (is_last_frag_data) {
        redeclare_last_frag_data(c, declaration->qualifiers, symbol);
    } else if (glsl_name_is(name, "gl_FragCoord") && glsl_has(c, FEATURE_COORDINATE_CONVENTIONS)) {
        redeclare_frag_coord(c, declaration->qualifiers, symbol);
    } else if (glsl_name_is(name, "gl_FragDepth") && glsl_has(c, FEATURE_CONSERVATIVE_DEPTH)) {
        redeclare_frag_depth(c, declaration->qualifiers, symbol);
    } else {
        glsl_error(c, position, "%s is built in, and cannot be declared again", name->text);
    }
    symbol->variable->is_redeclared = true;
}

static void check_block_is_untouched(glsl_compiler *c, source_position position, nir_variable_mode mode)
{
    if (c->interface.redeclared_per_vertex & mode)
        glsl_error(c, position, "this block was already declared again");
    array_foreach (global, &c->globals) {
        const glsl_symbol *symbol = *global;
        if (!symbol->is_builtin || symbol->mode != mode)
            continue;
        if (glsl_find_builtin_row(c, symbol->name)->flags & BUILTIN_IN_BLOCK)
            glsl_error(c, position, "the block must be declared again before %s is used or declared",
                       symbol->name->text);
    }
}

static void redeclare_member(glsl_compiler *c, source_position position, nir_variable_mode mode,
                             const type_field *field)
{
    glsl_name *name = glsl_intern_text(&c->names, field->name, strlen(field->name));
    bool is_per_vertex = glsl_is_per_vertex(c, mode);
    const glsl_builtin_variable *row = glsl_find_builtin_row(c, name);
    unsigned membership = BUILTIN_IN_BLOCK | (mode == NIR_MODE_OUTPUT ? BUILTIN_JOINS_BLOCK : 0);
    if (!row || !(row->flags & membership))
        glsl_error(c, position, "`%s' is not a member of this built-in block", name->text);
    if (field->location >= 0 || field->is_patch)
        glsl_error(c, position, "%s cannot be given a location, or be `patch'", name->text);

    glsl_symbol *symbol =
        is_per_vertex ? glsl_find_vertex_member(c, mode, name, position) : glsl_find_symbol(c, name, position);
    const shader_type *own = is_per_vertex ? symbol->type->element : symbol->type;
    if (!type_agrees(own, field->type))
        glsl_error(c, position, "%s is built in as %s, and its type cannot change", name->text, own->name);
    if (glsl_is_array(own) && field->type->length > symbol->length_limit)
        glsl_error(c, position, "`%s' can have at most %u elements", name->text, symbol->length_limit);

    symbol->type = is_per_vertex ? type_array(&c->shader->types, field->type, symbol->type->length) : field->type;
    if (!(row->flags & BUILTIN_FLAT))
        symbol->variable->interpolation = field->interpolation;
    symbol->variable->interpolation_point = field->interpolation_point;
    symbol->variable->invariant = field->invariant;
    symbol->variable->xfb_buffer = field->xfb_buffer;
    symbol->variable->xfb_offset = field->xfb_offset;
    symbol->is_precise = field->precise;
    symbol->variable->is_redeclared = true;
}

void glsl_redeclare_builtin_block(glsl_compiler *c, source_position position, nir_variable_mode mode,
                                  glsl_name *instance, const shader_type *type)
{
    const shader_type *block = type_without_arrays(type);
    const char *expected = c->stage == STAGE_FRAGMENT ? "gl_PerFragment" : "gl_PerVertex";
    if (strcmp(block->name, expected) != 0)
        glsl_error(c, position, "`%s': names that begin with gl_ are reserved", block->name);
    bool is_per_vertex = glsl_is_per_vertex(c, mode);
    const char *array_name = mode == NIR_MODE_INPUT ? "gl_in" : "gl_out";
    if (is_per_vertex && (!instance || !glsl_name_is(instance, array_name) || type->element != block))
        glsl_error(c, position, "this block must be the array %s[]", array_name);
    if (!is_per_vertex && instance)
        glsl_error(c, position, "this block cannot have an instance name");
    check_block_is_untouched(c, position, mode);

    for (uint32_t i = 0; i < block->length; i++)
        redeclare_member(c, position, mode, &block->fields[i]);
    c->interface.redeclared_per_vertex |= mode;
    c->shader->layout.redeclared_per_vertex |= mode;
    if (is_per_vertex) {
        glsl_symbol *vertices = glsl_find_symbol(c, instance, position);
        if (vertices->is_used)
            glsl_error(c, position, "the block must be declared again before %s is used", array_name);
        vertices->type = type;
        glsl_size_per_vertex(c, vertices);
    }
}
