/* A stage's inputs and outputs, and its layouts (GLSL 4.60, 4.3.4, 4.3.6, 4.4 and 4.8). */
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"

nir_variable_mode glsl_global_mode(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    source_position position = qualifiers->position;
    if (glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM))
        return NIR_MODE_UNIFORM;
    if (glsl_is_qualified(qualifiers, QUALIFIER_ATTRIBUTE)) {
        if (c->stage != STAGE_VERTEX)
            glsl_error(c, position, "only a vertex shader can have attributes");
        return NIR_MODE_INPUT;
    }
    if (glsl_is_qualified(qualifiers, QUALIFIER_VARYING))
        return c->stage == STAGE_FRAGMENT ? NIR_MODE_INPUT : NIR_MODE_OUTPUT;
    if (glsl_is_qualified(qualifiers, QUALIFIER_INOUT) && c->stage != STAGE_FRAGMENT)
        glsl_error(c, position, "only a parameter or a fragment shader's output can be `inout'");
    if (glsl_is_qualified(qualifiers, QUALIFIER_INOUT) && !glsl_has_layout(qualifiers, LAYOUT_NONCOHERENT))
        glsl_require(c, position, FEATURE_COHERENT_FETCH);
    if (!(qualifiers->mask & DIRECTION_QUALIFIERS))
        return NIR_MODE_GLOBAL;
    glsl_require(c, position, FEATURE_GLOBAL_IN_OUT);
    return glsl_is_qualified(qualifiers, QUALIFIER_IN) ? NIR_MODE_INPUT : NIR_MODE_OUTPUT;
}

static bool contains_integers(const shader_type *type)
{
    return type_contains_kind(type, TYPE_KIND_SIGNED) || type_contains_kind(type, TYPE_KIND_UNSIGNED);
}

static bool contains_doubles(const shader_type *type)
{
    type = type_without_arrays(type);
    for (uint32_t i = 0; type_has_fields(type) && i < type->length; i++) {
        if (contains_doubles(type->fields[i].type))
            return true;
    }
    return type->base == TYPE_DOUBLE;
}

static void check_scalar_kinds(glsl_compiler *c, source_position position, const shader_type *type)
{
    if (type_contains_kind(type, TYPE_KIND_BOOL))
        glsl_error(c, position, "an input or output cannot hold a boolean");
    if (contains_integers(type))
        glsl_require(c, position, FEATURE_INTEGER_INTERFACES);
}

/* GLSL ES 3.00, 4.3.4 and 4.3.6. */
static bool is_too_nested_for_es(const shader_type *type)
{
    if (glsl_is_array(type))
        return !glsl_is_basic(type->element);
    for (uint32_t i = 0; type_has_fields(type) && i < type->length; i++) {
        if (!glsl_is_basic(type->fields[i].type))
            return true;
    }
    return false;
}

void glsl_check_varying_type(glsl_compiler *c, const glsl_qualifiers *qualifiers, nir_variable_mode mode,
                             const shader_type *type)
{
    source_position position = qualifiers->position;
    check_scalar_kinds(c, position, type);
    bool has_struct = type_without_arrays(type)->base == TYPE_STRUCT;
    if (has_struct)
        glsl_require(c, position, FEATURE_STRUCT_VARYINGS);
    if (glsl_is_qualified(qualifiers, QUALIFIER_VARYING) && has_struct)
        glsl_error(c, position, "a structure needs `in' or `out', and not `varying'");
    if (c->is_es && is_too_nested_for_es(type))
        glsl_error(c, position, "GLSL ES cannot pass nested arrays or structures between stages");

    bool is_interpolated = c->stage == STAGE_FRAGMENT || (mode == NIR_MODE_OUTPUT && c->version == 300);
    if (is_interpolated && (contains_integers(type) || contains_doubles(type)) &&
        qualifiers->interpolation != INTERPOLATE_FLAT)
        glsl_error(c, position, "%s cannot be interpolated: add `flat'",
                   contains_integers(type) ? "integers" : "doubles");
}

static void check_vertex_input(glsl_compiler *c, const glsl_qualifiers *qualifiers, const glsl_symbol *symbol)
{
    bool is_attribute = glsl_is_qualified(qualifiers, QUALIFIER_ATTRIBUTE);
    glsl_limit_qualifiers(c, qualifiers, STORAGE_QUALIFIERS | PRECISION_QUALIFIERS,
                          is_attribute ? 0 : BIT(LAYOUT_LOCATION),
                          is_attribute ? "an `attribute'" : "a vertex shader's input");
    check_scalar_kinds(c, symbol->position, symbol->type);
    if (contains_doubles(symbol->type))
        glsl_require(c, symbol->position, FEATURE_DOUBLE_ATTRIBUTES);
    if (glsl_is_array(symbol->type))
        glsl_require(c, symbol->position, FEATURE_VERTEX_INPUT_ARRAYS);
    if (!glsl_is_basic(type_without_arrays(symbol->type)))
        glsl_error(c, symbol->position, "a vertex shader's input cannot be a structure");
}

static void check_fragment_output(glsl_compiler *c, const glsl_qualifiers *qualifiers, const glsl_symbol *symbol)
{
    symbol->variable->is_fetched = glsl_is_qualified(qualifiers, QUALIFIER_INOUT);
    glsl_limit_qualifiers(c, qualifiers, STORAGE_QUALIFIERS | PRECISION_QUALIFIERS | BIT(QUALIFIER_INVARIANT),
                          BIT(LAYOUT_LOCATION) | BIT(LAYOUT_INDEX) |
                              (symbol->variable->is_fetched ? BIT(LAYOUT_NONCOHERENT) : 0),
                          "a fragment shader's output");
    check_scalar_kinds(c, symbol->position, symbol->type);
    const shader_type *element = type_without_arrays(symbol->type);
    if (element->columns != 1 || type_bits(element) == 64)
        glsl_error(c, symbol->position, "a fragment shader's output cannot be %s", symbol->type->name);

    int32_t index = glsl_layout_or(qualifiers, LAYOUT_INDEX, 0);
    if (glsl_has_layout(qualifiers, LAYOUT_INDEX) && !glsl_has_layout(qualifiers, LAYOUT_LOCATION))
        glsl_error(c, qualifiers->position, "layout(index) needs a location too");
    if (index > 1)
        glsl_error(c, qualifiers->position, "layout(index) must be 0 or 1, and not %d", index);
    symbol->variable->blend_index = (uint8_t)index;
}

static void check_varying(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    glsl_limit_qualifiers(c, qualifiers,
                          STORAGE_QUALIFIERS | PRECISION_QUALIFIERS | VARYING_QUALIFIERS | BIT(QUALIFIER_INVARIANT), 0,
                          "a variable between stages");
    if (glsl_is_qualified(qualifiers, QUALIFIER_VARYING) && qualifiers->interpolation)
        glsl_error(c, qualifiers->position, "an interpolation qualifier needs `in' or `out', and not `varying'");
    glsl_check_varying_type(c, qualifiers, symbol->mode, symbol->type);
    if (glsl_is_per_vertex(c, symbol->mode))
        glsl_size_per_vertex_input(c, symbol);
}

void glsl_declare_input_or_output(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    if (glsl_is_between_stages(c, symbol->mode))
        check_varying(c, qualifiers, symbol);
    else if (symbol->mode == NIR_MODE_INPUT)
        check_vertex_input(c, qualifiers, symbol);
    else
        check_fragment_output(c, qualifiers, symbol);

    nir_variable *variable = symbol->variable;
    variable->interpolation = qualifiers->interpolation;
    variable->interpolation_point = glsl_interpolation_point(qualifiers);
    variable->has_explicit_location = glsl_has_layout(qualifiers, LAYOUT_LOCATION);
    variable->location = glsl_layout_or(qualifiers, LAYOUT_LOCATION, -1);
    if (glsl_is_qualified(qualifiers, QUALIFIER_INVARIANT))
        glsl_make_invariant(c, symbol, symbol->position);
}

void glsl_make_invariant(glsl_compiler *c, glsl_symbol *symbol, source_position position)
{
    const char *name = symbol->name->text;
    /* An input may say so too, to match its output. GLSL ES 1.00 counts gl_FragCoord among them (4.6.4). */
    bool is_input = glsl_is_between_stages(c, symbol->mode) ||
                    (symbol->mode == NIR_MODE_SYSTEM_VALUE && symbol->variable->location == SYSTEM_FRAG_COORD);
    if (symbol->mode != NIR_MODE_OUTPUT && (!is_input || glsl_version_reaches(c, 0, 300)))
        glsl_error(c, position, "`%s' is not an output, so it cannot be invariant", name);
    if (symbol->mode == NIR_MODE_OUTPUT && c->stage == STAGE_FRAGMENT)
        glsl_require(c, position, FEATURE_FRAGMENT_OUTPUT_INVARIANCE);
    if (symbol->is_used)
        glsl_error(c, position, "`%s' must be made invariant before it is used", name);
    if (symbol->variable)
        symbol->variable->invariant = true;
}

static void make_member_invariant(glsl_compiler *c, glsl_symbol *member, source_position position)
{
    member->mode = member->block->mode;
    glsl_make_invariant(c, member, position);
    const shader_type *block = member->block->type;
    type_field *fields = arena_copy(c->pool, block->fields, block->length * sizeof(type_field));
    fields[member->field].invariant = true;
    member->block->type = type_block(&c->shader->types, block->name, fields, block->length, block->packing);
}

void glsl_declare_invariant(glsl_compiler *c, glsl_name *name, source_position position)
{
    if (c->function)
        glsl_error(c, position, "`invariant' can stand only at global scope");
    glsl_symbol *symbol = glsl_find_symbol(c, name, position);
    if (!symbol || symbol->kind == SYMBOL_STRUCT)
        glsl_fail_unknown_name(c, position, name, "a variable");
    if (symbol->kind == SYMBOL_MEMBER)
        make_member_invariant(c, symbol, position);
    else
        glsl_make_invariant(c, symbol, position);
}

void glsl_size_per_vertex_input(glsl_compiler *c, glsl_symbol *symbol)
{
    if (!glsl_is_array(symbol->type))
        glsl_error(c, symbol->position, "a geometry shader's input must be an array");
    uint32_t length = symbol->type->length;
    uint32_t *vertices = &c->interface.input_vertices;
    if (length && *vertices && length != *vertices)
        glsl_error(c, symbol->position, "`%s' has %u elements, but the shader's inputs have %u", symbol->name->text,
                   length, *vertices);
    if (length)
        *vertices = length;
    else if (c->shader->layout.input_primitive >= 0)
        glsl_resize_array(c, symbol, type_array(&c->shader->types, symbol->type->element, *vertices), symbol->position);
}

static void set_once(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_layout layout, int32_t *setting)
{
    int32_t value = glsl_layout_or(qualifiers, layout, *setting);
    if (*setting >= 0 && value != *setting)
        glsl_error(c, qualifiers->position, "this layout contradicts an earlier one");
    *setting = value;
}

static void declare_input_layout(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    static const uint8_t vertex_counts[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_POINTS] = 1,
        [PRIMITIVE_LINES] = 2,
        [PRIMITIVE_TRIANGLES] = 3,
        [PRIMITIVE_LINES_ADJACENCY] = 4,
        [PRIMITIVE_TRIANGLES_ADJACENCY] = 6,
    };
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_IN), BIT(LAYOUT_PRIMITIVE), "the inputs' layout");
    set_once(c, qualifiers, LAYOUT_PRIMITIVE, &c->shader->layout.input_primitive);
    uint32_t count = vertex_counts[c->shader->layout.input_primitive];
    if (!count)
        glsl_error(c, qualifiers->position, "a geometry shader cannot take strips as its input");
    if (c->interface.input_vertices && c->interface.input_vertices != count)
        glsl_error(c, qualifiers->position, "this primitive has %u vertices, but an earlier input has %u elements",
                   count, c->interface.input_vertices);
    c->interface.input_vertices = count;

    array_foreach (global, &c->globals) {
        if (glsl_is_per_vertex(c, (*global)->mode))
            glsl_size_per_vertex_input(c, *global);
    }
    if (c->interface.vertex_array)
        glsl_size_per_vertex_input(c, c->interface.vertex_array);
}

static void declare_output_layout(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    nir_stage_layout *layout = &c->shader->layout;
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_OUT), BIT(LAYOUT_PRIMITIVE) | BIT(LAYOUT_MAX_VERTICES),
                          "the outputs' layout");
    set_once(c, qualifiers, LAYOUT_PRIMITIVE, &layout->output_primitive);
    set_once(c, qualifiers, LAYOUT_MAX_VERTICES, &layout->max_vertices);
    int32_t primitive = glsl_layout_or(qualifiers, LAYOUT_PRIMITIVE, PRIMITIVE_POINTS);
    if (primitive != PRIMITIVE_POINTS && primitive != PRIMITIVE_LINE_STRIP && primitive != PRIMITIVE_TRIANGLE_STRIP)
        glsl_error(c, qualifiers->position, "a geometry shader's output must be points, line_strip or triangle_strip");
    if (layout->max_vertices > c->options->limits.max_geometry_output_vertices)
        glsl_error(c, qualifiers->position, "max_vertices can be at most %d",
                   c->options->limits.max_geometry_output_vertices);
}

void glsl_declare_defaults(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    if (c->function || !qualifiers->layout_mask)
        glsl_error(c, qualifiers->position, "these qualifiers need a type and a name");
    if (glsl_has_layout(qualifiers, LAYOUT_BLEND_SUPPORT) && glsl_is_qualified(qualifiers, QUALIFIER_OUT)) {
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_OUT), BIT(LAYOUT_BLEND_SUPPORT), "the outputs' layout");
        c->shader->layout.advanced_blending |= qualifiers->layouts[LAYOUT_BLEND_SUPPORT];
    } else if (glsl_is_qualified(qualifiers, QUALIFIER_IN)) {
        declare_input_layout(c, qualifiers);
    } else if (glsl_is_qualified(qualifiers, QUALIFIER_OUT)) {
        declare_output_layout(c, qualifiers);
    } else if (glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM)) {
        glsl_interface *interface = &c->interface;
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_UNIFORM), BIT(LAYOUT_PACKING) | BIT(LAYOUT_ROW_MAJOR),
                              "the uniform blocks' default");
        interface->default_packing = glsl_layout_or(qualifiers, LAYOUT_PACKING, (int32_t)interface->default_packing);
        interface->default_row_major = glsl_layout_or(qualifiers, LAYOUT_ROW_MAJOR, interface->default_row_major);
    } else {
        glsl_error(c, qualifiers->position, "a layout on its own needs `in', `out' or `uniform'");
    }
}
