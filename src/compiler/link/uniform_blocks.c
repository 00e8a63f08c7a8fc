/*
 * Uniform blocks (GL 4.6, 7.6.2).
 *
 * Each block's type gets explicit offsets and strides, and both the loads and the lists for queries are read off that
 * one type, so they cannot disagree.
 */
#include "compiler/link/uniforms.h"

static program_block *declare_block(link_stage *stage, hash_map *by_name, const nir_variable *variable)
{
    linker *link = stage->linker;
    const char *name = link_variable_name(variable);
    program_block *block = map_find_string(by_name, name);
    if (block) {
        link_reconcile_variables(link, &block->declaration, variable, false);
        return block;
    }

    const shader_type *bare = type_without_arrays(variable->type);
    block = ARENA_NEW(&link->scratch, program_block);
    block->declaration = *variable;
    block->layout = type_with_layout(&stage->shader->types, bare, bare->packing, false);
    block->count = variable->type->scalar_count / MAX(bare->scalar_count, 1);
    if (bare->scalar_count > LINK_MAX_VARIABLE_SCALARS ||
        type_explicit_size(block->layout) > link->options->max_uniform_block_size)
        link_error(link, "uniform block `%s' is larger than the limit of %u bytes", name,
                   link->options->max_uniform_block_size);
    if (!block->count || block->count > link->options->max_combined_uniform_blocks)
        link_error(link, "`%s' must be an array of 1 to %u uniform blocks", name,
                   link->options->max_combined_uniform_blocks);
    map_set_string(by_name, name, block);
    array_push(&link->scratch, &link->blocks, block);
    return block;
}

void link_collect_blocks(linker *link)
{
    hash_map by_name = {.pool = &link->scratch};
    link_foreach_stage (stage, link) {
        nir_foreach_variable (variable, &stage->shader->variables) {
            if (variable->mode != NIR_MODE_UNIFORM_BLOCK)
                continue;
            program_block *block = declare_block(stage, &by_name, variable);
            block->declaring_stages |= BIT(stage->stage);
            stage->roles[variable->index].block = block;
        }
    }
}

static nir_value *place_block_load(nir_builder *b, const pending_region *region, const pending_address *address,
                                   unsigned bits)
{
    const program_block *block = region->owner;
    nir_value *offset = nir_imm_int(b, address->first);
    if (address->index)
        offset = nir_iadd(b, address->index, offset);

    /* Buffers cannot be indexed, so a variable index selects among all the blocks of the array. */
    unsigned stored_bits = MAX(bits, 32);
    bool is_constant = nir_is_constant(address->selector);
    nir_value *value = nir_imm(b, 0, stored_bits);
    for (uint32_t i = 0; i < block->count; i++) {
        if (is_constant && nir_constant_uint(address->selector) != i)
            continue;
        nir_value *loaded = nir_load_constant(b, offset, block->buffers[region->stage->stage][i], stored_bits);
        value = is_constant ? loaded : nir_select(b, nir_ieq(b, address->selector, nir_imm_int(b, i)), loaded, value);
    }
    /* In a buffer, any value but zero is true. */
    return bits == 1 ? nir_ine(b, value, nir_imm_int(b, 0)) : value;
}

/* The bytes between the elements of an array, the columns of a matrix or the components of a vector. */
static uint32_t step_stride(const shader_type *type)
{
    uint32_t scalar_size = MAX(type_bits(type), 32) / 8;
    if (type_is_matrix(type) && type->row_major)
        return scalar_size;
    return type->explicit_stride ? type->explicit_stride : scalar_size;
}

bool link_lower_block_load(link_stage *stage, nir_builder *b, nir_instr *load)
{
    program_block *block = stage->roles[load->sources[0]->instr->deref.variable->index].block;
    pending_region **region = &block->regions[stage->stage];
    if (!*region) {
        *region = pending_region_create(stage, block->count, place_block_load, block);
        (*region)->tracks_selector = true;
    }

    deref_path path = deref_path_of(&stage->linker->scratch, load->sources[0]);
    pending_address address = {.selector = nir_imm_int(b, 0)};
    const shader_type *type = block->layout;
    array_foreach (item, &path) {
        const nir_instr *step = *item;
        const shader_type *parent = deref_parent_type(step);
        if (step->op == NIR_OP_DEREF_FIELD) {
            address.first += type->fields[step->deref.field].offset;
            type = type->fields[step->deref.field].type;
        } else if (type_without_arrays(parent)->base == TYPE_BLOCK) {
            nir_value *scaled = nir_imul(b, address.selector, nir_imm_int(b, parent->length));
            address.selector = nir_iadd(b, scaled, step->sources[1]);
        } else {
            pending_address_add(b, &address, step, step_stride(type));
            type = type_indexed(&stage->shader->types, type);
        }
    }
    pending_replace_load(b, load, *region, address, step_stride(type));
    return true;
}

static uint32_t reading_stages(const program_block *block)
{
    uint32_t mask = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (block->regions[stage] && block->regions[stage]->is_ever_read)
            mask |= BIT(stage);
    }
    return mask;
}

/* ES 3.0, 2.12.6: a shared or std140 block is active, with all its members, even if nothing reads it. */
bool link_block_is_active(const program_block *block)
{
    return block->layout->packing != PACKING_PACKED || reading_stages(block);
}

static void list_member(linker *link, const uniform_leaf *leaf, void *block)
{
    const shader_type *element = type_without_arrays(leaf->type);
    linked_uniform *uniform = link_add_uniform(link, leaf);
    uniform->block = link->program->blocks.count;
    uniform->stage_mask = reading_stages(block);
    uniform->layout = (block_member_layout){
        .offset = leaf->offset,
        .array_stride = uniform->is_array ? leaf->type->explicit_stride : 0,
        .matrix_stride = type_is_matrix(element) ? element->explicit_stride : 0,
        .row_major = type_is_matrix(element) && element->row_major,
    };
}

static const char *element_name(linker *link, const program_block *block, uint32_t index)
{
    text_buffer name = {.pool = &link->scratch};
    text_printf(&name, "%s", link_variable_name(&block->declaration));
    uint32_t inner_count = block->count;
    for (const shader_type *type = block->declaration.type; type->base == TYPE_ARRAY; type = type->element) {
        inner_count /= type->length;
        text_printf(&name, "[%u]", index / inner_count % type->length);
    }
    return arena_strdup(link->pool, text_string(&name));
}

/* Gives the block that is about to be listed a constant buffer in each stage that reads it. Returns those stages. */
static uint32_t assign_buffers(linker *link, program_block *block, uint32_t element)
{
    uint32_t stage_mask = 0;
    link_foreach_stage (stage, link) {
        const pending_region *region = block->regions[stage->stage];
        if (!region || !region->is_read[element])
            continue;
        linked_stage *result = stage->result;
        uint32_t limit = MIN(stage->options->max_uniform_blocks, LINK_MAX_UNIFORM_BLOCKS);
        if (result->block_count == limit)
            link_error(link, "the %s shader reads more than the limit of %u uniform blocks", stage->name, limit);

        if (!block->buffers[stage->stage])
            block->buffers[stage->stage] = ARENA_NEW_ARRAY(&link->scratch, uint8_t, block->count);
        result->blocks[result->block_count++] = link->program->blocks.count;
        block->buffers[stage->stage][element] = result->block_count;
        stage_mask |= BIT(stage->stage);
    }
    return stage_mask;
}

static void list_block(linker *link, program_block *block)
{
    linked_program *program = link->program;
    const nir_variable *variable = &block->declaration;
    uint32_t first_uniform = program->uniforms.count;
    /* Members carry the block's name, not the instance's, and only if there is an instance (GLSL 4.60, 4.3.9). */
    uniform_leaf root = {.name = variable->name ? link_variable_name(variable) : NULL, .type = block->layout};
    link_visit_leaves(link, &root, UINT32_MAX, list_member, block);

    for (uint32_t i = 0; i < block->count; i++) {
        linked_block listed = {
            .name = element_name(link, block, i),
            .packing = block->layout->packing,
            .size = ALIGN_UP(type_explicit_size(block->layout), 16),
            .initial_binding = variable->binding < 0 ? 0 : variable->binding + i,
            .stage_mask = assign_buffers(link, block, i),
            .first_uniform = first_uniform,
            .uniform_count = program->uniforms.count - first_uniform,
        };
        array_push(link->pool, &program->blocks, listed);
    }
}

void link_list_blocks(linker *link)
{
    array_foreach (item, &link->blocks) {
        if (link_block_is_active(*item))
            list_block(link, *item);
    }

    uint32_t uses = 0;
    link_foreach_stage (stage, link)
        uses += stage->result->block_count;
    if (uses > link->options->max_combined_uniform_blocks)
        link_error(link, "the program's stages read %u uniform blocks together, but the limit is %u", uses,
                   link->options->max_combined_uniform_blocks);
}
