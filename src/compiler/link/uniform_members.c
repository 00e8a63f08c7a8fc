/* Gathers the uniform variables of all stages, cuts them into members, and makes their reads pending. */
#include "compiler/link/uniforms.h"

/* ARB_gl_spirv: a uniform is known by its location. An opaque one that has none is known by its binding. */
static program_uniform *find_spirv_uniform(linker *link, const nir_variable *variable)
{
    array_foreach (item, &link->uniforms) {
        const nir_variable *other = &(*item)->declaration;
        if ((variable->location >= 0 || variable->binding >= 0) && other->location == variable->location &&
            other->binding == variable->binding && other->offset == variable->offset &&
            link_layouts_match(other->type, variable->type))
            return *item;
    }
    return NULL;
}

static program_uniform *declare_uniform(linker *link, hash_map *by_name, const nir_variable *variable)
{
    const char *name = link_variable_name(variable);
    bool goes_by_name = !link->program->is_spirv || variable->is_builtin;
    program_uniform *uniform = goes_by_name ? map_find_string(by_name, name) : find_spirv_uniform(link, variable);
    if (uniform) {
        if (goes_by_name)
            link_reconcile_variables(link, &uniform->declaration, variable, false);
        if (!uniform->declaration.initializer)
            uniform->declaration.initializer = variable->initializer;
        return uniform;
    }
    uniform = ARENA_NEW(&link->scratch, program_uniform);
    uniform->declaration = *variable;
    uniform->declaration.name = name;
    if (goes_by_name)
        map_set_string(by_name, name, uniform);
    array_push(&link->scratch, &link->uniforms, uniform);
    return uniform;
}

/* An array that was declared without a size gets one size in all stages. */
static void share_array_size(link_stage *stage, nir_variable *variable)
{
    nir_variable *declaration = &stage->roles[variable->index].uniform->declaration;
    if (declaration->type->base != TYPE_ARRAY)
        return;
    if (!declaration->type->length)
        declaration->type =
            type_array(&stage->shader->types, type_import(&stage->shader->types, declaration->type->element),
                       MAX(declaration->highest_index + 1, 1));
    if (!variable->type->length)
        variable->highest_index = declaration->type->length - 1;
}

static bool is_plain_uniform(const nir_variable *variable)
{
    return variable->mode == NIR_MODE_UNIFORM && !link_is_subroutine_uniform(variable);
}

void link_collect_uniforms(linker *link)
{
    hash_map by_name = {.pool = &link->scratch};
    link_foreach_stage (stage, link) {
        nir_foreach_variable (variable, &stage->shader->variables) {
            if (!is_plain_uniform(variable))
                continue;
            program_uniform *uniform = declare_uniform(link, &by_name, variable);
            uniform->declaring_stages |= BIT(stage->stage);
            stage->roles[variable->index].uniform = uniform;
        }
    }
    link_foreach_stage (stage, link) {
        nir_foreach_variable (variable, &stage->shader->variables) {
            if (is_plain_uniform(variable))
                share_array_size(stage, variable);
        }
    }
}

static uint32_t member_count(const shader_type *type)
{
    type = type_without_arrays(type);
    if (!type_has_fields(type))
        return 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->length; i++)
        count += member_count(type->fields[i].type);
    return count;
}

static shader_precision field_precision(const type_field *field, shader_precision inherited)
{
    return field->precision == PRECISION_NONE ? inherited : field->precision;
}

/* `member` holds what the arrays and fields on the way to `type` contribute. */
static void add_members(linker *link, program_uniform *uniform, const shader_type *type, uniform_member member)
{
    member.leaf_length = 1;
    for (; type->base == TYPE_ARRAY; type = type->element) {
        member.entry_count *= type->length;
        member.leaf_length = type->length;
    }
    if (!type_has_fields(type)) {
        member.type = type;
        member.is_handle = type_is_handle(type) && uniform->declaration.is_bindless;
        array_push(&link->scratch, &uniform->members, member);
        return;
    }
    shader_precision inherited = member.precision;
    for (uint32_t i = 0; i < type->length; i++) {
        member.precision = field_precision(&type->fields[i], inherited);
        add_members(link, uniform, type->fields[i].type, member);
    }
}

static void visit_fields(linker *link, const uniform_leaf *root, uniform_leaf_visitor *visit, void *data)
{
    uniform_leaf part = *root;
    for (uint32_t i = 0; i < root->type->length; i++) {
        const type_field *field = &root->type->fields[i];
        part.name = root->name ? arena_printf(&link->scratch, "%s.%s", root->name, field->name) : field->name;
        part.type = field->type;
        part.precision = field_precision(field, root->precision);
        part.offset = root->offset + field->offset;
        link_visit_leaves(link, &part, UINT32_MAX, visit, data);
        part.member += member_count(field->type);
        part.first_scalar += field->type->scalar_count;
    }
}

/* GL 4.6, 7.3.1.1: only an array of a basic type is listed whole. */
void link_visit_leaves(linker *link, const uniform_leaf *root, uint32_t element_limit, uniform_leaf_visitor *visit,
                       void *data)
{
    const shader_type *type = root->type;
    if (type_has_fields(type)) {
        visit_fields(link, root, visit, data);
        return;
    }
    if (type->base != TYPE_ARRAY || type_kind_of(type->element) != TYPE_KIND_AGGREGATE) {
        visit(link, root, data);
        return;
    }

    uniform_leaf part = *root;
    part.type = type->element;
    for (uint32_t i = 0; i < MIN(MAX(type->length, 1), element_limit); i++) {
        part.name = arena_printf(&link->scratch, "%s[%u]", root->name, i);
        part.number = root->number * type->length + i;
        part.first_scalar = root->first_scalar + i * type->element->scalar_count;
        part.offset = root->offset + i * type->explicit_stride;
        link_visit_leaves(link, &part, UINT32_MAX, visit, data);
    }
}

void link_cut_into_members(linker *link, program_uniform *uniform)
{
    const nir_variable *variable = &uniform->declaration;
    if (uniform->members.count)
        return;
    if (variable->type->scalar_count > LINK_MAX_VARIABLE_SCALARS)
        link_error(link, "uniform `%s' is too large", variable->name);
    add_members(link, uniform, variable->type, (uniform_member){.precision = variable->precision, .entry_count = 1});
}

static pending_region *find_region(link_stage *stage, const nir_variable *variable, uint32_t member_index)
{
    program_uniform *uniform = stage->roles[variable->index].uniform;
    link_cut_into_members(stage->linker, uniform);

    uniform_member *member = &uniform->members.items[member_index];
    member_placement *placement = &member->stages[stage->stage];
    if (!placement->region) {
        uint32_t size = member->entry_count * member->type->scalar_count;
        placement->region = link_is_counter(variable)
                                ? pending_region_create(stage, size, link_place_counter_buffer, uniform)
                                : pending_region_create(stage, size, link_place_uniform, member);
        placement->region->is_addressed = true;
    }
    return placement->region;
}

pending_region *link_resolve_uniform(link_stage *stage, nir_builder *b, const nir_value *deref,
                                     pending_address *address)
{
    uint32_t member_index = 0;
    uint32_t stride = deref->instr->deref.type->scalar_count;
    *address = (pending_address){0};
    for (const nir_instr *step = deref->instr; step->op != NIR_OP_DEREF_VARIABLE; step = step->sources[0]->instr) {
        const shader_type *parent = deref_parent_type(step);
        if (step->op == NIR_OP_DEREF_FIELD) {
            for (uint32_t i = 0; i < step->deref.field; i++)
                member_index += member_count(parent->fields[i].type);
        } else {
            pending_address_add(b, address, step, stride);
            stride *= deref_choice_count(step);
        }
    }
    return find_region(stage, deref->instr->deref.variable, member_index);
}

bool link_lower_uniform_load(link_stage *stage, nir_builder *b, nir_instr *load)
{
    pending_address address;
    const pending_region *region = link_resolve_uniform(stage, b, load->sources[0], &address);
    pending_replace_load(b, load, region, address, 1);
    return true;
}

/* The unit becomes a pending value like any other, until link_place_unit(). */
bool link_lower_unit(link_stage *stage, nir_builder *b, nir_instr *instr)
{
    nir_tex_args args = nir_tex_sources(instr);
    if (args.handle)
        return false;

    const nir_variable *variable = args.sampler->instr->deref.variable;
    pending_address address;
    const pending_region *region = link_resolve_uniform(stage, b, args.sampler, &address);
    args.sampler = NULL;
    args.unit_offset = pending_load(b, region, &address);

    nir_tex_info info = instr->tex;
    info.access = variable->access;
    info.format = variable->image_format;
    nir_replace_tex(b, instr, info, &args);
    return true;
}

bool link_uniform_is_read(const program_uniform *uniform, shader_stage stage)
{
    array_foreach (member, &uniform->members) {
        const pending_region *region = member->stages[stage].region;
        if (region && region->is_ever_read)
            return true;
    }
    return false;
}
