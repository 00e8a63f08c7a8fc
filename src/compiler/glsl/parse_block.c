/* Interface blocks (GLSL 4.60, 4.3.9). */
#include "compiler/glsl/block.h"
#include "compiler/glsl/builtin_variables.h"
#include "compiler/glsl/check.h"

#define MEMORY_BLOCK_LAYOUTS (BIT(LAYOUT_PACKING) | BIT(LAYOUT_ROW_MAJOR) | BIT(LAYOUT_BINDING) | BIT(LAYOUT_ALIGN))
#define MEMORY_MEMBER_LAYOUTS (BIT(LAYOUT_ROW_MAJOR) | BIT(LAYOUT_OFFSET) | BIT(LAYOUT_ALIGN))
#define VARYING_MEMBER_QUALIFIERS (VARYING_QUALIFIERS | BIT(QUALIFIER_INVARIANT))
#define VARYING_MEMBER_LAYOUTS (BIT(LAYOUT_LOCATION) | BIT(LAYOUT_COMPONENT))

/* What each kind of block and its members may have, besides the storage qualifier and `precise'. */
typedef struct block_kind {
    const char *name;
    glsl_qualifier storage;
    nir_variable_mode mode;
    glsl_feature feature;
    uint32_t qualifiers;
    uint32_t layouts;
    uint32_t member_qualifiers;
    uint32_t member_layouts;
} block_kind;

static const block_kind kinds[] = {
    {"a uniform block", QUALIFIER_UNIFORM, NIR_MODE_UNIFORM_BLOCK, FEATURE_UNIFORM_BLOCKS, 0, MEMORY_BLOCK_LAYOUTS, 0,
     MEMORY_MEMBER_LAYOUTS},
    {"a buffer block", QUALIFIER_BUFFER, NIR_MODE_STORAGE_BLOCK, FEATURE_STORAGE_BLOCKS, MEMORY_QUALIFIERS,
     MEMORY_BLOCK_LAYOUTS, MEMORY_QUALIFIERS, MEMORY_MEMBER_LAYOUTS},
    {"an input block", QUALIFIER_IN, NIR_MODE_INPUT, FEATURE_INTERFACE_BLOCKS, BIT(QUALIFIER_PATCH),
     BIT(LAYOUT_LOCATION), VARYING_MEMBER_QUALIFIERS, VARYING_MEMBER_LAYOUTS},
    {"an output block", QUALIFIER_OUT, NIR_MODE_OUTPUT, FEATURE_INTERFACE_BLOCKS, BIT(QUALIFIER_PATCH),
     BIT(LAYOUT_LOCATION) | GLSL_CAPTURE_LAYOUTS, VARYING_MEMBER_QUALIFIERS,
     VARYING_MEMBER_LAYOUTS | GLSL_CAPTURE_LAYOUTS},
};

static const block_kind *check_block_qualifiers(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    if (c->function)
        glsl_error(c, qualifiers->position, "a block must be declared at global scope");
    const block_kind *kind = kinds;
    while (!glsl_is_qualified(qualifiers, kind->storage)) {
        if (++kind == kinds + ARRAY_SIZE(kinds))
            glsl_error(c, qualifiers->position, "a block must be `in', `out', `uniform' or `buffer'");
    }
    glsl_require(c, qualifiers->position, kind->feature);
    glsl_limit_qualifiers(c, qualifiers, BIT(kind->storage) | BIT(QUALIFIER_PRECISE) | kind->qualifiers, kind->layouts,
                          kind->name);
    if (kind->feature == FEATURE_INTERFACE_BLOCKS &&
        (!glsl_is_between_stages(c, kind->mode) || c->stage == STAGE_COMPUTE))
        glsl_error(c, qualifiers->position, "a %s shader cannot have %s", shader_stage_name(c->stage), kind->name);
    glsl_check_patch(c, qualifiers, kind->mode);
    return kind;
}

static void parse_block_members(glsl_compiler *c, const block_kind *kind, glsl_block *block)
{
    glsl_qualifiers qualifiers;
    glsl_parse_qualifiers(c, &qualifiers);
    glsl_check_patch(c, &qualifiers, block->mode);
    if (c->token.kind == TOKEN_STRUCT && c->version != 110)
        glsl_error(c, c->token.position, "a structure cannot be defined inside a block");

    uint32_t all_qualifiers = qualifiers.mask | block->qualifiers->mask;
    type_field like = type_plain_field(NULL, glsl_parse_type(c));
    glsl_take_handle_qualifiers(c, &qualifiers, like.type, true);
    glsl_limit_qualifiers(c, &qualifiers, BIT(kind->storage) | ARITHMETIC_QUALIFIERS | kind->member_qualifiers,
                          kind->member_layouts, "a member of this block");
    like.precision = glsl_resolve_precision(c, like.type, qualifiers.precision, qualifiers.position);
    like.interpolation = qualifiers.interpolation;
    like.interpolation_point = glsl_interpolation_point(&qualifiers);
    like.invariant = glsl_is_qualified(&qualifiers, QUALIFIER_INVARIANT);
    like.precise = all_qualifiers & BIT(QUALIFIER_PRECISE);
    like.is_patch = all_qualifiers & BIT(QUALIFIER_PATCH);
    like.access = qualifiers.access | block->qualifiers->access;
    if (glsl_is_opaque(c, like.type) || type_contains_cooperative_matrix(like.type))
        glsl_error(c, qualifiers.position, "a block cannot hold an opaque type or a cooperative matrix");
    if (like.invariant && block->mode == NIR_MODE_INPUT && c->is_es)
        glsl_error(c, qualifiers.position, "an input cannot be invariant");
    if (!glsl_is_memory_block(block))
        glsl_check_varying_type(c, &qualifiers, block->mode, like.type);

    uint32_t first = block->fields.count;
    glsl_parse_members(c, &block->fields, like);
    for (uint32_t i = first; i < block->fields.count; i++)
        glsl_place_member(c, block, &qualifiers, &block->fields.items[i]);
}

static void check_block_names(glsl_compiler *c, const glsl_block *block)
{
    glsl_name *name = block->name;
    glsl_check_new_name(c, name, block->position);
    if (name->block_modes & block->mode)
        glsl_error(c, block->position, "there is already such a block named `%s'", name->text);
    if (name->symbol || name->functions)
        glsl_error(c, block->position, "a block cannot be named `%s': the name is taken", name->text);
    name->block_modes |= block->mode;
    array_foreach (field, &block->fields)
        glsl_check_new_name(c, CONTAINER_OF(field->name, glsl_name, text), block->position);
}

static void check_block_sizes(glsl_compiler *c, const glsl_block *block, const glsl_symbol *symbol)
{
    bool is_storage = block->mode == NIR_MODE_STORAGE_BLOCK;
    for (uint32_t i = 0; i < block->fields.count; i++) {
        const type_field *field = &block->fields.items[i];
        if (glsl_is_unsized(field->type) && !(is_storage && i + 1 == block->fields.count))
            glsl_require(c, block->position, FEATURE_UNSIZED_ARRAYS);
        if (glsl_is_array(field->type) && !glsl_is_complete(field->type->element))
            glsl_error(c, block->position, "the elements of `%s' need a size", field->name);
    }
    const shader_type *instances = glsl_vertex_type(symbol);
    if (!glsl_is_complete(instances))
        glsl_error(c, block->position, "this array of blocks needs a size");
    if (c->is_es && glsl_is_array(instances) && glsl_is_array(instances->element))
        glsl_error(c, block->position, "GLSL ES has no arrays of arrays of blocks");
    if (!is_storage)
        glsl_check_value_size(c, block->position, symbol->type);
}

/* Its members are all per-patch or all per-vertex, since the block is one variable. */
static bool is_patch_block(glsl_compiler *c, const glsl_block *block)
{
    array_foreach (field, &block->fields) {
        if (field->is_patch != block->fields.items[0].is_patch)
            glsl_error(c, block->position, "either all members of a block are `patch', or none");
    }
    return block->fields.items[0].is_patch;
}

static void declare_members(glsl_compiler *c, const glsl_block *block, glsl_symbol *owner)
{
    for (uint32_t i = 0; i < block->fields.count; i++) {
        const type_field *field = &block->fields.items[i];
        glsl_name *name = CONTAINER_OF(field->name, glsl_name, text);
        glsl_symbol *member = glsl_symbol_create(c, SYMBOL_MEMBER, name, field->type, block->position);
        member->mode = owner->mode;
        member->block = owner;
        member->field = i;
        glsl_add_symbol(c, member);
    }
}

static void declare_block(glsl_compiler *c, const glsl_block *block, glsl_name *instance, const shader_type *type)
{
    const glsl_limits *limits = &c->options->limits;
    check_block_names(c, block);
    glsl_symbol *symbol = glsl_symbol_create(c, SYMBOL_VARIABLE, instance, type, block->position);
    symbol->access = block->qualifiers->access;
    nir_variable *variable = glsl_make_global(c, symbol, block->mode);
    variable->is_patch = is_patch_block(c, block);
    if (glsl_is_per_vertex(c, block->mode) && !variable->is_patch)
        glsl_size_per_vertex(c, symbol);
    check_block_sizes(c, block, symbol);
    glsl_finish_block_layout(c, block, glsl_vertex_type(symbol));

    glsl_apply_binding(c, block->qualifiers, symbol,
                       block->mode == NIR_MODE_STORAGE_BLOCK ? limits->max_shader_storage_buffer_bindings
                                                             : limits->max_uniform_buffer_bindings);
    variable->has_explicit_location = glsl_has_layout(block->qualifiers, LAYOUT_LOCATION);
    variable->location = glsl_layout_or(block->qualifiers, LAYOUT_LOCATION, -1);
    variable->stream = block->next_capture.stream;
    if (block->is_captured || glsl_has_layout(block->qualifiers, LAYOUT_XFB_BUFFER))
        variable->xfb_buffer = block->next_capture.buffer;
    if (instance)
        glsl_add_symbol(c, symbol);
    else
        declare_members(c, block, symbol);
}

void glsl_parse_block(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    const block_kind *kind = check_block_qualifiers(c, qualifiers);
    glsl_block block = {.qualifiers = qualifiers, .mode = kind->mode, .position = c->token.position};
    block.name = glsl_expect_name(c);
    glsl_begin_block_layout(c, &block);
    glsl_expect(c, '{');
    do
        parse_block_members(c, kind, &block);
    while (!glsl_accept(c, '}'));

    const shader_type *type =
        type_block(&c->shader->types, block.name->text, block.fields.items, block.fields.count, block.layout.packing);
    glsl_check_type_size(c, block.position, type);
    glsl_name *instance = NULL;
    if (c->token.kind != ';') {
        if (block.mode == NIR_MODE_UNIFORM_BLOCK)
            glsl_require(c, c->token.position, FEATURE_NAMED_UNIFORM_BLOCKS);
        instance = glsl_expect_name(c);
        type = glsl_parse_array_sizes(c, type);
    }
    glsl_expect(c, ';');

    if (!glsl_is_memory_block(&block) && glsl_name_starts_with(block.name, "gl_"))
        glsl_redeclare_builtin_block(c, block.position, block.mode, instance, type);
    else
        declare_block(c, &block, instance, type);
}
