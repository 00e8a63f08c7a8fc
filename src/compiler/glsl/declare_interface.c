/* A stage's inputs and outputs (GLSL 4.60, 4.3.4, 4.3.6, 4.4.1 and 4.8). */
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"

#define PLACEMENT_LAYOUTS (BIT(LAYOUT_LOCATION) | BIT(LAYOUT_COMPONENT))

nir_variable_mode glsl_global_mode(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    source_position position = qualifiers->position;
    if (glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM))
        return NIR_MODE_UNIFORM;
    if (glsl_is_qualified(qualifiers, QUALIFIER_BUFFER))
        glsl_error(c, position, "a `buffer' variable must be in a block");
    if (glsl_is_qualified(qualifiers, QUALIFIER_SHARED)) {
        if (c->stage != STAGE_COMPUTE)
            glsl_error(c, position, "only a compute shader can have `shared' variables");
        return NIR_MODE_SHARED;
    }
    if (c->stage == STAGE_COMPUTE && (qualifiers->mask & STORAGE_QUALIFIERS))
        glsl_error(c, position, "a compute shader cannot declare inputs or outputs");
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

/* A handle is one too. */
static bool contains_integers(const shader_type *type)
{
    return type_contains_kind(type, TYPE_KIND_SIGNED) || type_contains_kind(type, TYPE_KIND_UNSIGNED) ||
           type_contains_kind(type, TYPE_KIND_OPAQUE);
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

    bool is_interpolated = c->stage == STAGE_FRAGMENT || (mode == NIR_MODE_OUTPUT && c->version == 300);
    if (is_interpolated && (contains_integers(type) || type_contains_base(type, TYPE_DOUBLE)) &&
        qualifiers->interpolation != INTERPOLATE_FLAT)
        glsl_error(c, position, "%s cannot be interpolated: add `flat'",
                   contains_integers(type) ? "integers" : "doubles");
}

void glsl_check_patch(glsl_compiler *c, const glsl_qualifiers *qualifiers, nir_variable_mode mode)
{
    if (glsl_is_qualified(qualifiers, QUALIFIER_PATCH) &&
        c->stage != (mode == NIR_MODE_INPUT ? STAGE_TESS_EVALUATION : STAGE_TESS_CONTROL))
        glsl_error(c, qualifiers->position, "only what passes between the tessellation stages can be `patch'");
}

int32_t glsl_resolve_component(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *type)
{
    int32_t component = glsl_layout_or(qualifiers, LAYOUT_COMPONENT, -1);
    if (component < 0)
        return component;
    type = type_without_arrays(type);
    int32_t words = type_bits(type) == 64 ? 2 : 1;
    if (type->columns != 1)
        glsl_error(c, qualifiers->position, "%s cannot have layout(component)", type->name);
    if (component % words || component > NIR_MAX_COMPONENTS - words * type->rows)
        glsl_error(c, qualifiers->position, "%s cannot start at component %d", type->name, component);
    return component;
}

static void check_vertex_input(glsl_compiler *c, const glsl_qualifiers *qualifiers, const glsl_symbol *symbol)
{
    bool is_attribute = glsl_is_qualified(qualifiers, QUALIFIER_ATTRIBUTE);
    glsl_limit_qualifiers(c, qualifiers, STORAGE_QUALIFIERS | ARITHMETIC_QUALIFIERS,
                          is_attribute && !c->is_es ? 0 : PLACEMENT_LAYOUTS,
                          is_attribute ? "an `attribute'" : "a vertex shader's input");
    check_scalar_kinds(c, symbol->position, symbol->type);
    if (type_contains_base(symbol->type, TYPE_DOUBLE))
        glsl_require(c, symbol->position, FEATURE_DOUBLE_ATTRIBUTES);
    if (glsl_is_array(symbol->type))
        glsl_require(c, symbol->position, FEATURE_VERTEX_INPUT_ARRAYS);
    if (type_has_fields(type_without_arrays(symbol->type)))
        glsl_error(c, symbol->position, "a vertex shader's input cannot be a structure");
}

static void check_fragment_output(glsl_compiler *c, const glsl_qualifiers *qualifiers, const glsl_symbol *symbol)
{
    symbol->variable->is_fetched = glsl_is_qualified(qualifiers, QUALIFIER_INOUT);
    glsl_limit_qualifiers(c, qualifiers, STORAGE_QUALIFIERS | ARITHMETIC_QUALIFIERS | BIT(QUALIFIER_INVARIANT),
                          PLACEMENT_LAYOUTS | BIT(LAYOUT_INDEX) |
                              (symbol->variable->is_fetched ? BIT(LAYOUT_NONCOHERENT) : 0),
                          "a fragment shader's output");
    check_scalar_kinds(c, symbol->position, symbol->type);
    const shader_type *element = type_without_arrays(symbol->type);
    if (element->columns != 1 || type_bits(element) == 64 || (c->is_es && symbol->type->depth > 1))
        glsl_error(c, symbol->position, "a fragment shader's output cannot be %s", symbol->type->name);

    int32_t index = glsl_layout_or(qualifiers, LAYOUT_INDEX, 0);
    if (glsl_has_layout(qualifiers, LAYOUT_INDEX))
        glsl_require(c, qualifiers->position, FEATURE_BLEND_INDEX);
    if (glsl_has_layout(qualifiers, LAYOUT_INDEX) && !glsl_has_layout(qualifiers, LAYOUT_LOCATION))
        glsl_error(c, qualifiers->position, "layout(index) needs a location too");
    if (index > 1)
        glsl_error(c, qualifiers->position, "layout(index) must be 0 or 1, and not %d", index);
    symbol->variable->blend_index = (uint8_t)index;
}

static void check_varying(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    bool is_output = symbol->mode == NIR_MODE_OUTPUT;
    glsl_limit_qualifiers(
        c, qualifiers, STORAGE_QUALIFIERS | ARITHMETIC_QUALIFIERS | VARYING_QUALIFIERS | BIT(QUALIFIER_INVARIANT),
        PLACEMENT_LAYOUTS | (is_output ? GLSL_CAPTURE_LAYOUTS : 0), is_output ? "this output" : "this input");
    if (glsl_is_qualified(qualifiers, QUALIFIER_VARYING) && qualifiers->interpolation &&
        !glsl_has(c, FEATURE_EXTENDED_VARYINGS))
        glsl_error(c, qualifiers->position, "an interpolation qualifier needs `in' or `out', and not `varying'");
    glsl_check_varying_type(c, qualifiers, symbol->mode, symbol->type);
    glsl_check_patch(c, qualifiers, symbol->mode);
    symbol->variable->is_patch = glsl_is_qualified(qualifiers, QUALIFIER_PATCH);
    if (glsl_is_per_vertex(c, symbol->mode) && !symbol->variable->is_patch)
        glsl_size_per_vertex(c, symbol);
    if (c->is_es && is_too_nested_for_es(glsl_vertex_type(symbol)))
        glsl_error(c, symbol->position, "GLSL ES cannot pass nested arrays or structures between stages");
    if (is_output)
        glsl_capture_variable(c, qualifiers, symbol);
}

void glsl_declare_input_or_output(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    bool is_varying = glsl_is_between_stages(c, symbol->mode);
    if (is_varying)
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
    variable->component = glsl_resolve_component(c, qualifiers, symbol->type);
    if (variable->has_explicit_location)
        glsl_require(c, qualifiers->position, is_varying ? FEATURE_VARYING_LOCATIONS : FEATURE_EXPLICIT_LOCATION);
    else if (variable->component >= 0)
        glsl_error(c, qualifiers->position, "layout(component) needs a location too");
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

static void qualify_member(glsl_compiler *c, const glsl_qualifiers *qualifiers, const glsl_symbol *member)
{
    const shader_type *block = member->block->type;
    type_field *fields = arena_copy(c->pool, block->fields, block->length * sizeof(type_field));
    fields[member->field].invariant |= glsl_is_qualified(qualifiers, QUALIFIER_INVARIANT);
    fields[member->field].precise |= glsl_is_qualified(qualifiers, QUALIFIER_PRECISE);
    member->block->type = type_block(&c->shader->types, block->name, fields, block->length, block->packing);
}

void glsl_qualify_existing(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_name *name,
                           source_position position)
{
    glsl_symbol *symbol = glsl_find_symbol(c, name, position);
    if (!symbol || glsl_names_type(symbol))
        glsl_fail_unknown_name(c, position, name, "a variable");
    if (symbol->scope != c->scopes.depth)
        glsl_error(c, position, "`%s' can be qualified only in the scope of its declaration", name->text);
    if (glsl_is_qualified(qualifiers, QUALIFIER_INVARIANT))
        glsl_make_invariant(c, symbol, position);
    if (glsl_is_qualified(qualifiers, QUALIFIER_PRECISE)) {
        if (symbol->is_used)
            glsl_error(c, position, "`%s' must be made precise before it is used", name->text);
        symbol->is_precise = true;
    }
    if (symbol->kind == SYMBOL_MEMBER)
        qualify_member(c, qualifiers, symbol);
}
