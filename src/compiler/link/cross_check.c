/* Every declaration of a global must agree with the others: within a stage, and for uniforms across stages too. */
#include "compiler/link/linker.h"

const char *link_variable_name(const nir_variable *variable)
{
    const shader_type *bare = type_without_arrays(variable->type);
    const char *name = bare->base == TYPE_BLOCK ? bare->name : variable->name;
    return name ? name : "";
}

static const char *describe_mode(nir_variable_mode mode)
{
    switch (mode) {
    case NIR_MODE_INPUT:
        return "input";
    case NIR_MODE_OUTPUT:
        return "output";
    case NIR_MODE_UNIFORM:
        return "uniform";
    case NIR_MODE_UNIFORM_BLOCK:
        return "uniform block";
    case NIR_MODE_STORAGE_BLOCK:
        return "storage block";
    default:
        return "variable";
    }
}

static noreturn void fail_on_difference(linker *link, const nir_variable *variable, const char *what)
{
    link_error(link, "two declarations of %s `%s' differ in %s", describe_mode(variable->mode),
               link_variable_name(variable), what);
}

static bool is_unsized_array(const shader_type *type)
{
    return type->base == TYPE_ARRAY && !type->length;
}

static bool can_grow_to(const type_field *field, const type_field *other)
{
    return field->is_implicitly_sized && other->type->base == TYPE_ARRAY &&
           other->type->length >= field->type->length && type_equal(field->type->element, other->type->element);
}

/* Returns a block, or an array of them, with each member that has no size of its own as long as it is in `other`. */
static const shader_type *grow_members(linker *link, const shader_type *type, const shader_type *other)
{
    if (type->base == TYPE_ARRAY)
        return type_array(&link->scratch_types, grow_members(link, type->element, other), type->length);

    type_field *fields = arena_copy(&link->scratch, type->fields, type->length * sizeof(type_field));
    for (uint32_t i = 0; i < MIN(type->length, other->length); i++) {
        if (can_grow_to(&fields[i], &other->fields[i])) {
            fields[i].type = other->fields[i].type;
            fields[i].is_implicitly_sized = other->fields[i].is_implicitly_sized;
        }
    }
    return type_block(&link->scratch_types, type->name, fields, type->length, type->packing);
}

/* GLSL 4.60, 4.2: an array without a size takes the size that another shader gives it. */
static void reconcile_types(linker *link, nir_variable *first, const nir_variable *second)
{
    bool is_open = first->type->base == TYPE_ARRAY && second->type->base == TYPE_ARRAY &&
                   (is_unsized_array(first->type) || is_unsized_array(second->type));
    if (is_open ? !type_equal(first->type->element, second->type->element) : !type_equal(first->type, second->type)) {
        if (strcmp(first->type->name, second->type->name) == 0)
            fail_on_difference(link, first, "their members");
        link_error(link, "%s `%s' is declared both as %s and as %s", describe_mode(first->mode),
                   link_variable_name(first), first->type->name, second->type->name);
    }
    if (!is_open)
        return;

    first->highest_index = MAX(first->highest_index, second->highest_index);
    if (is_unsized_array(first->type))
        first->type = second->type;
    if (first->type->length && first->highest_index >= (int32_t)first->type->length)
        link_error(link, "%s `%s' is declared as %s, but another shader uses its element %d",
                   describe_mode(first->mode), link_variable_name(first), first->type->name, first->highest_index);
}

/* GLSL 4.60, 4.3: initialisers must be equal, and one that is not constant must be the only one. */
static void reconcile_initializers(linker *link, nir_variable *first, const nir_variable *second)
{
    bool has_first = first->initializer || first->has_runtime_initializer;
    bool has_second = second->initializer || second->has_runtime_initializer;
    if (has_first && has_second) {
        if (!first->initializer || !second->initializer)
            link_error(link, "`%s' has two initialisers, so both must be constant", first->name);
        if (memcmp(first->initializer, second->initializer, first->type->scalar_count * sizeof(uint64_t)) != 0)
            fail_on_difference(link, first, "their initialisers");
    }
    if (!has_first) {
        first->initializer = second->initializer;
        first->has_runtime_initializer = second->has_runtime_initializer;
    }
}

static void reconcile_layouts(linker *link, nir_variable *first, const nir_variable *second)
{
    if (second->has_explicit_location) {
        if (first->has_explicit_location &&
            (first->location != second->location || first->blend_index != second->blend_index ||
             MAX(first->component, 0) != MAX(second->component, 0)))
            fail_on_difference(link, first, "their locations");
        first->has_explicit_location = true;
        first->location = second->location;
        first->component = second->component;
        first->blend_index = second->blend_index;
    }
    if (second->binding >= 0) {
        if (first->binding >= 0 && first->binding != second->binding)
            fail_on_difference(link, first, "their bindings");
        first->binding = second->binding;
    }
    if (first->offset != second->offset)
        fail_on_difference(link, first, "their offsets");
    if (first->image_format != second->image_format)
        fail_on_difference(link, first, "their formats");
    if (first->access != second->access && link->is_es && first->mode == NIR_MODE_UNIFORM)
        fail_on_difference(link, first, "their memory qualifiers");
}

static void reconcile_feedback(linker *link, nir_variable *first, const nir_variable *second)
{
    if (first->stream != second->stream && !first->is_builtin)
        fail_on_difference(link, first, "their streams");
    if (second->xfb_offset < 0)
        return;
    if (first->xfb_offset >= 0 && (first->xfb_offset != second->xfb_offset || first->xfb_buffer != second->xfb_buffer))
        fail_on_difference(link, first, "where transform feedback records them");
    first->xfb_buffer = second->xfb_buffer;
    first->xfb_offset = second->xfb_offset;
}

bool link_member_precisions_match(const shader_type *a, const shader_type *b)
{
    a = type_without_arrays(a);
    b = type_without_arrays(b);
    for (uint32_t i = 0; type_has_fields(a) && i < a->length; i++) {
        if (a->fields[i].precision != b->fields[i].precision ||
            !link_member_precisions_match(a->fields[i].type, b->fields[i].type))
            return false;
    }
    return true;
}

bool link_layouts_match(const shader_type *a, const shader_type *b)
{
    if (a->base != b->base || a->length != b->length || a->explicit_stride != b->explicit_stride ||
        a->row_major != b->row_major)
        return false;
    if (a->base == TYPE_ARRAY)
        return link_layouts_match(a->element, b->element);
    if (!type_has_fields(a))
        return type_equal(a, b);
    for (uint32_t i = 0; i < a->length; i++) {
        if (a->fields[i].offset != b->fields[i].offset || !link_layouts_match(a->fields[i].type, b->fields[i].type))
            return false;
    }
    return true;
}

/* GLSL ES 3.00, 4.5.3. GLSL ES 1.00, 10.8 forgives a uniform that one of the shaders does not use. */
static void reconcile_precisions(linker *link, nir_variable *first, const nir_variable *second)
{
    if (!link->is_es || first->is_builtin ||
        (first->precision == second->precision && link_member_precisions_match(first->type, second->type)))
        return;
    if (link->version >= 300 || (first->is_read && second->is_read))
        fail_on_difference(link, first, "their precision");
    link_warning(link, "two declarations of uniform `%s' differ in their precision", first->name);
    if (second->is_read)
        first->precision = second->precision;
}

/* ARB_conservative_depth: if one shader redeclares gl_FragDepth, all that write it must, and alike. */
static void reconcile_depth_layouts(linker *link, nir_variable *first, const nir_variable *second)
{
    if (first->depth_layout == second->depth_layout)
        return;
    if ((first->depth_layout || first->is_written) && (second->depth_layout || second->is_written))
        fail_on_difference(link, first, "their depth layout");
    first->depth_layout = MAX(first->depth_layout, second->depth_layout);
}

static interpolation_mode effective_interpolation(interpolation_mode mode)
{
    return mode == INTERPOLATE_DEFAULT ? INTERPOLATE_SMOOTH : mode;
}

bool link_interpolate_alike(interpolation_mode a, interpolation_mode b)
{
    return effective_interpolation(a) == effective_interpolation(b);
}

static void reconcile_qualifiers(linker *link, nir_variable *first, const nir_variable *second)
{
    if (first->is_builtin) {
        if (first->is_redeclared && second->is_redeclared && first->interpolation != second->interpolation)
            fail_on_difference(link, first, "their interpolation");
        reconcile_depth_layouts(link, first, second);
        first->interpolation = MAX(first->interpolation, second->interpolation);
        first->invariant |= second->invariant;
        first->is_redeclared |= second->is_redeclared;
        return;
    }
    if (first->is_patch != second->is_patch)
        fail_on_difference(link, first, "whether it belongs to the patch");
    if (first->invariant != second->invariant)
        fail_on_difference(link, first, "whether it is invariant");
    if (!link_interpolate_alike(first->interpolation, second->interpolation) ||
        first->interpolation_point != second->interpolation_point)
        fail_on_difference(link, first, "their interpolation");
}

static const char *find_member_difference(const linker *link, const type_field *a, const type_field *b,
                                          bool in_one_stage)
{
    if (a->row_major != b->row_major)
        return "matrix layout";
    if (a->offset != b->offset)
        return "offset";
    if (a->access != b->access)
        return "memory qualifiers";
    if (in_one_stage && (a->location != b->location || MAX(a->component, 0) != MAX(b->component, 0)))
        return "location";
    if (in_one_stage && a->xfb_offset != b->xfb_offset)
        return "xfb_offset";
    if (!link_interpolate_alike(a->interpolation, b->interpolation) &&
        (in_one_stage || link_is_before(link, 440, UINT16_MAX)))
        return "interpolation";
    if (a->interpolation_point != b->interpolation_point && (in_one_stage || link_is_before(link, 430, 310)))
        return "interpolation";
    return NULL;
}

/* GLSL 4.60, 4.3.9. The two types are equal, but for the qualifiers that this compares. */
void link_check_block_members(linker *link, const shader_type *first, const shader_type *second, bool in_one_stage)
{
    if (first->packing != second->packing)
        link_error(link, "two declarations of block `%s' differ in their layout", first->name);
    for (uint32_t i = 0; i < first->length; i++) {
        const char *difference = find_member_difference(link, &first->fields[i], &second->fields[i], in_one_stage);
        if (difference)
            link_error(link, "two declarations of block `%s' differ in the %s of `%s'", first->name, difference,
                       first->fields[i].name);
    }
}

static void reconcile_blocks(linker *link, nir_variable *first, const nir_variable *second, bool in_one_stage)
{
    link_check_block_members(link, type_without_arrays(first->type), type_without_arrays(second->type), in_one_stage);
    /* An instance name decides what the members are called, so it cannot be there in just one shader. */
    if (!first->name != !second->name)
        fail_on_difference(link, first, "whether it has an instance name");
    if (first->name && first->mode & (NIR_MODE_INPUT | NIR_MODE_OUTPUT) && strcmp(first->name, second->name) != 0)
        fail_on_difference(link, first, "their instance names");
}

void link_reconcile_variables(linker *link, nir_variable *first, const nir_variable *second, bool in_one_stage)
{
    nir_variable grown = *second;
    if (in_one_stage && type_without_arrays(first->type)->base == TYPE_BLOCK) {
        first->type = grow_members(link, first->type, type_without_arrays(second->type));
        grown.type = grow_members(link, second->type, type_without_arrays(first->type));
    }
    reconcile_types(link, first, &grown);
    reconcile_layouts(link, first, second);
    reconcile_feedback(link, first, second);
    if (type_without_arrays(first->type)->base == TYPE_BLOCK) {
        reconcile_blocks(link, first, second, in_one_stage);
    } else {
        reconcile_initializers(link, first, second);
        reconcile_precisions(link, first, second);
        reconcile_qualifiers(link, first, second);
    }
    first->is_bindless |= second->is_bindless;
    first->is_read |= second->is_read;
    first->is_written |= second->is_written;
}
