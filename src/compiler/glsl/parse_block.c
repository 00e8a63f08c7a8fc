/* Interface blocks (GLSL 4.60, 4.3.9). */
#include "compiler/glsl/builtin_variables.h"
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"
#include "compiler/glsl/parser.h"

typedef struct block {
    const glsl_qualifiers *qualifiers;
    nir_variable_mode mode;
    glsl_name *name;
    source_position position;
    glsl_field_list fields;
} block;

static nir_variable_mode check_block_qualifiers(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    if (c->function)
        glsl_error(c, qualifiers->position, "a block must be declared at global scope");
    if (glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM)) {
        glsl_require(c, qualifiers->position, FEATURE_UNIFORM_BLOCKS);
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_UNIFORM),
                              BIT(LAYOUT_PACKING) | BIT(LAYOUT_ROW_MAJOR) | BIT(LAYOUT_BINDING), "a uniform block");
        return NIR_MODE_UNIFORM_BLOCK;
    }

    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_IN) | BIT(QUALIFIER_OUT), 0, "a block");
    if (!(qualifiers->mask & STORAGE_QUALIFIERS))
        glsl_error(c, qualifiers->position, "a block must be `in', `out' or `uniform'");
    glsl_require(c, qualifiers->position, FEATURE_INTERFACE_BLOCKS);
    nir_variable_mode mode = glsl_is_qualified(qualifiers, QUALIFIER_IN) ? NIR_MODE_INPUT : NIR_MODE_OUTPUT;
    if (!glsl_is_between_stages(c, mode))
        glsl_error(c, qualifiers->position, "the %s of a %s shader cannot be a block",
                   mode == NIR_MODE_INPUT ? "inputs" : "outputs", shader_stage_name(c->stage));
    return mode;
}

static void parse_block_members(glsl_compiler *c, block *parsed)
{
    glsl_qualifiers qualifiers;
    glsl_parse_qualifiers(c, &qualifiers);
    uint32_t allowed = (parsed->qualifiers->mask & STORAGE_QUALIFIERS) | PRECISION_QUALIFIERS;
    bool is_uniform = parsed->mode == NIR_MODE_UNIFORM_BLOCK;
    if (is_uniform)
        glsl_limit_qualifiers(c, &qualifiers, allowed, BIT(LAYOUT_ROW_MAJOR), "a member of a uniform block");
    else
        glsl_limit_qualifiers(c, &qualifiers, allowed | VARYING_QUALIFIERS | BIT(QUALIFIER_INVARIANT), 0,
                              "a member of this block");
    if (c->token.kind == TOKEN_STRUCT && c->version != 110)
        glsl_error(c, c->token.position, "a structure cannot be defined inside a block");

    bool inherited_row_major = glsl_layout_or(parsed->qualifiers, LAYOUT_ROW_MAJOR, c->interface.default_row_major);
    type_field like = {
        .type = glsl_parse_type(c),
        .interpolation = qualifiers.interpolation,
        .interpolation_point = glsl_interpolation_point(&qualifiers),
        .row_major = is_uniform && glsl_layout_or(&qualifiers, LAYOUT_ROW_MAJOR, inherited_row_major),
        .invariant = glsl_is_qualified(&qualifiers, QUALIFIER_INVARIANT),
    };
    like.precision = glsl_resolve_precision(c, like.type, qualifiers.precision, qualifiers.position);
    if (type_contains_kind(like.type, TYPE_KIND_OPAQUE))
        glsl_error(c, qualifiers.position, "a block cannot hold a sampler");
    if (!is_uniform)
        glsl_check_varying_type(c, &qualifiers, parsed->mode, like.type);
    glsl_parse_members(c, &parsed->fields, like);
}

static void check_block_names(glsl_compiler *c, const block *parsed)
{
    glsl_name *name = parsed->name;
    glsl_check_new_name(c, name, parsed->position);
    if (name->block_modes & parsed->mode)
        glsl_error(c, parsed->position, "there is already such a block named `%s'", name->text);
    if (name->symbol || name->functions)
        glsl_error(c, parsed->position, "a block cannot be named `%s': the name is taken", name->text);
    name->block_modes |= parsed->mode;

    array_foreach (field, &parsed->fields) {
        glsl_check_new_name(c, CONTAINER_OF(field->name, glsl_name, text), parsed->position);
        if (glsl_is_unsized(field->type))
            glsl_require(c, parsed->position, FEATURE_UNSIZED_ARRAYS);
        if (glsl_is_array(field->type) && !glsl_is_complete(field->type->element))
            glsl_error(c, parsed->position, "the elements of `%s' need a size", field->name);
    }
}

static void declare_block(glsl_compiler *c, const block *parsed, glsl_name *instance, const shader_type *type)
{
    check_block_names(c, parsed);
    if (!glsl_is_complete(type) && !glsl_is_per_vertex(c, parsed->mode))
        glsl_error(c, parsed->position, "this array of blocks needs a size");

    glsl_symbol *symbol = glsl_symbol_create(c, SYMBOL_VARIABLE, instance, type, parsed->position);
    glsl_make_global(c, symbol, parsed->mode);
    glsl_apply_binding(c, parsed->qualifiers, symbol, c->options->limits.max_uniform_buffer_bindings);
    if (glsl_is_per_vertex(c, parsed->mode))
        glsl_size_per_vertex_input(c, symbol);
    if (instance) {
        glsl_add_symbol(c, symbol);
        return;
    }
    for (uint32_t i = 0; i < parsed->fields.count; i++) {
        const type_field *field = &parsed->fields.items[i];
        glsl_name *name = CONTAINER_OF(field->name, glsl_name, text);
        glsl_symbol *member = glsl_symbol_create(c, SYMBOL_MEMBER, name, field->type, parsed->position);
        member->block = symbol;
        member->field = i;
        glsl_add_symbol(c, member);
    }
}

void glsl_parse_block(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    block parsed = {.qualifiers = qualifiers, .mode = check_block_qualifiers(c, qualifiers)};
    parsed.position = c->token.position;
    parsed.name = glsl_expect_name(c);
    glsl_expect(c, '{');
    do
        parse_block_members(c, &parsed);
    while (!glsl_accept(c, '}'));

    bool is_uniform = parsed.mode == NIR_MODE_UNIFORM_BLOCK;
    block_packing packing =
        is_uniform ? glsl_layout_or(qualifiers, LAYOUT_PACKING, (int32_t)c->interface.default_packing) : PACKING_SHARED;
    const shader_type *type =
        type_block(&c->shader->types, parsed.name->text, parsed.fields.items, parsed.fields.count, packing);
    glsl_check_type_size(c, parsed.position, type);
    glsl_name *instance = NULL;
    if (c->token.kind != ';') {
        glsl_require(c, c->token.position, FEATURE_NAMED_UNIFORM_BLOCKS);
        instance = glsl_expect_name(c);
        type = glsl_parse_array_sizes(c, type);
    }
    glsl_expect(c, ';');

    if (!is_uniform && glsl_name_starts_with(parsed.name, "gl_"))
        glsl_redeclare_builtin_block(c, parsed.position, parsed.mode, instance, type);
    else
        declare_block(c, &parsed, instance, type);
}
