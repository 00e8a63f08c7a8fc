/* Gathers the uniform blocks and storage blocks of all stages, lists the active ones, and gives them buffers. */
#include "compiler/link/blocks.h"
#include "compiler/link/uniforms.h"

/* GL 4.6, 7.6.2.2: a block is padded as a structure is. */
#define BLOCK_ALIGNMENT 16

static bool is_storage(const program_block *block)
{
    return block->declaration.mode == NIR_MODE_STORAGE_BLOCK;
}

static const char *noun_of(const program_block *block)
{
    return is_storage(block) ? "storage block" : "uniform block";
}

/* A SPIR-V block is known by its binding. Stages that lay it out differently see different blocks. */
static program_block *find_block(linker *link, const nir_variable *variable)
{
    array_foreach (item, &link->blocks) {
        const nir_variable *other = &(*item)->declaration;
        if (other->mode != variable->mode)
            continue;
        if (link->program->is_spirv
                ? other->binding == variable->binding && link_layouts_match(other->type, variable->type)
                : strcmp(link_variable_name(other), link_variable_name(variable)) == 0)
            return *item;
    }
    return NULL;
}

static uint64_t count_blocks(const shader_type *type)
{
    uint64_t count = 1;
    for (; type->base == TYPE_ARRAY; type = type->element)
        count = MIN(count * type->length, UINT32_MAX);
    return count;
}

static void lay_out_block(linker *link, program_block *block)
{
    const link_options *options = link->options;
    nir_variable *variable = &block->declaration;
    /* GLSL 4.60, 4.1.9: an array without a size is as long as its constant indices need. */
    if (variable->type->base == TYPE_ARRAY && !variable->type->length)
        variable->type = type_array(&link->scratch_types, variable->type->element, MAX(variable->highest_index + 1, 1));
    const shader_type *bare = type_without_arrays(variable->type);
    for (uint32_t i = 0; i + 1 < bare->length; i++) {
        if (!bare->fields[i].type->scalar_count)
            link_error(link, "`%s' needs a size, because it is not the last member of `%s'", bare->fields[i].name,
                       bare->name);
    }
    block->layout = link->program->is_spirv ? bare : type_with_layout(&link->scratch_types, bare, bare->packing, false);
    block->count = count_blocks(variable->type);

    uint32_t max_size = is_storage(block) ? options->max_storage_block_size : options->max_uniform_block_size;
    if (type_explicit_size(block->layout) > MIN(max_size, INT32_MAX - BLOCK_ALIGNMENT))
        link_error(link, "%s `%s' is larger than the limit of %u bytes", noun_of(block), bare->name, max_size);
    uint32_t max_count =
        is_storage(block) ? options->max_combined_storage_blocks : options->max_combined_uniform_blocks;
    if (!block->count || block->count > max_count)
        link_error(link, "`%s' must be an array of 1 to %u %ss", bare->name, max_count, noun_of(block));
}

static void declare_block(link_stage *stage, const nir_variable *variable)
{
    linker *link = stage->linker;
    program_block *block = find_block(link, variable);
    if (!block) {
        block = ARENA_NEW(&link->scratch, program_block);
        block->declaration = *variable;
        array_push(&link->scratch, &link->blocks, block);
    } else if (!link->program->is_spirv) {
        link_reconcile_variables(link, &block->declaration, variable, false);
    }
    block->declaring_stages |= BIT(stage->stage);
    stage->roles[variable->index].block = block;
}

void link_collect_blocks(linker *link)
{
    link_foreach_stage (stage, link) {
        nir_foreach_variable (variable, &stage->shader->variables) {
            if (variable->mode & (NIR_MODE_UNIFORM_BLOCK | NIR_MODE_STORAGE_BLOCK))
                declare_block(stage, variable);
        }
    }
    array_foreach (item, &link->blocks)
        lay_out_block(link, *item);
}

static uint32_t using_stages(const program_block *block)
{
    uint32_t mask = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (block->regions[stage] && block->regions[stage]->is_ever_read)
            mask |= BIT(stage);
    }
    return mask;
}

/* ES 3.0, 2.12.6: a block that is not packed is active, with all its members, even if nothing uses it. */
bool link_block_is_active(const program_block *block)
{
    return block->layout->packing != PACKING_PACKED || using_stages(block);
}

typedef struct member_listing {
    const program_block *block;
    linked_block_list *blocks;
    linked_uniform_list *members;
    /* The block's own member whose leaves are being listed. */
    const shader_type *top_level;
} member_listing;

static void list_leaf(linker *link, const uniform_leaf *leaf, void *data)
{
    const member_listing *listing = data;
    const shader_type *element = type_without_arrays(leaf->type);
    bool is_in_top_level_array = listing->top_level->base == TYPE_ARRAY && listing->top_level != leaf->type;
    linked_uniform *uniform = link_add_uniform(link, listing->members, &listing->block->declaration, leaf);
    uniform->block = listing->blocks->count;
    uniform->stage_mask = using_stages(listing->block);
    uniform->layout = (block_member_layout){
        .offset = leaf->offset,
        .array_stride = uniform->is_array ? leaf->type->explicit_stride : 0,
        .matrix_stride = type_is_matrix(element) ? element->explicit_stride : 0,
        .row_major = type_is_matrix(element) && element->row_major,
        .top_level_array_size = is_in_top_level_array ? listing->top_level->length : 1,
        .top_level_array_stride = is_in_top_level_array ? listing->top_level->explicit_stride : 0,
    };
}

/* GL 4.6, 7.3.1.1. Members carry the block's name, not the instance's, and only if there is an instance. */
static void list_members(linker *link, member_listing *listing)
{
    const program_block *block = listing->block;
    for (uint32_t i = 0; i < block->layout->length; i++) {
        const type_field *field = &block->layout->fields[i];
        uniform_leaf root = {
            .name = block->declaration.name ? arena_printf(&link->scratch, "%s.%s", block->layout->name, field->name)
                                            : field->name,
            .type = field->type,
            .precision = field->precision,
            .offset = field->offset,
        };
        listing->top_level = field->type;
        /* Of a storage block's own arrays, only the first element is listed. */
        link_visit_leaves(link, &root, is_storage(block) ? 1 : UINT32_MAX, list_leaf, listing);
    }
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
    return link_resource_name(link, &block->declaration, text_string(&name));
}

uint32_t link_add_storage_buffer(link_stage *stage, linked_storage_buffer buffer)
{
    linked_stage *result = stage->result;
    link_check_stage_limit(stage, result->storage_buffer_count + 1, LINK_MAX_STORAGE_BUFFERS,
                           "storage blocks and atomic counter buffers");
    result->storage_buffers[result->storage_buffer_count] = buffer;
    return result->storage_buffer_count++;
}

static uint32_t add_constant_buffer(link_stage *stage, uint32_t block)
{
    linked_stage *result = stage->result;
    link_check_stage_limit(stage, result->block_count + 1, LINK_MAX_UNIFORM_BLOCKS, "uniform blocks");
    result->blocks[result->block_count++] = block;
    return result->block_count;
}

/* Gives the block that will be listed at `index` a buffer in each stage that uses it. Returns those stages. */
static uint32_t assign_buffers(linker *link, program_block *block, uint32_t element, uint32_t index)
{
    uint32_t stage_mask = 0;
    link_foreach_stage (stage, link) {
        const pending_region *region = block->regions[stage->stage];
        if (!region || !region->is_read[element])
            continue;
        if (!block->buffers[stage->stage])
            block->buffers[stage->stage] = ARENA_NEW_ARRAY(&link->scratch, uint8_t, block->count);
        block->buffers[stage->stage][element] =
            is_storage(block) ? link_add_storage_buffer(stage, (linked_storage_buffer){.index = index})
                              : add_constant_buffer(stage, index);
        stage_mask |= BIT(stage->stage);
    }
    return stage_mask;
}

static void list_block(linker *link, program_block *block)
{
    linked_program *program = link->program;
    member_listing listing = {
        .block = block,
        .blocks = is_storage(block) ? &program->storage_blocks : &program->blocks,
        .members = is_storage(block) ? &program->buffer_variables : &program->uniforms,
    };
    uint32_t first_member = listing.members->count;
    list_members(link, &listing);

    int32_t binding = block->declaration.binding;
    uint32_t binding_count =
        is_storage(block) ? link->options->storage_buffer_bindings : link->options->uniform_buffer_bindings;
    if (binding >= 0)
        link_check_binding(link, block->layout->name, binding + block->count - 1, binding_count, "binding points");

    for (uint32_t i = 0; i < block->count; i++) {
        linked_block listed = {
            .name = element_name(link, block, i),
            .packing = block->layout->packing,
            .size = ALIGN_UP(type_explicit_size(block->layout), BLOCK_ALIGNMENT),
            .initial_binding = binding < 0 ? 0 : binding + i,
            .stage_mask = assign_buffers(link, block, i, listing.blocks->count),
            .first_uniform = first_member,
            .uniform_count = listing.members->count - first_member,
        };
        array_push(link->pool, listing.blocks, listed);
    }
}

/* All elements of an active array count. Desktop shaders often share headers full of blocks that they do not use. */
static uint32_t count_blocks_of(const link_stage *stage, nir_variable_mode mode)
{
    uint32_t count = 0;
    array_foreach (item, &stage->linker->blocks) {
        const program_block *block = *item;
        bool counts_unused = stage->linker->is_es && link_block_is_active(block);
        uint32_t stages = counts_unused ? block->declaring_stages : using_stages(block);
        if (block->declaration.mode == mode && stages & BIT(stage->stage))
            count += block->count;
    }
    return count;
}

static void check_limits(linker *link)
{
    uint32_t all_uniform_blocks = 0;
    uint32_t all_storage_blocks = 0;
    link_foreach_stage (stage, link) {
        uint32_t uniform_blocks = count_blocks_of(stage, NIR_MODE_UNIFORM_BLOCK);
        uint32_t storage_blocks = count_blocks_of(stage, NIR_MODE_STORAGE_BLOCK);
        link_check_stage_limit(stage, uniform_blocks, stage->options->max_uniform_blocks, "uniform blocks");
        link_check_stage_limit(stage, storage_blocks, stage->options->max_storage_blocks, "storage blocks");
        all_uniform_blocks += uniform_blocks;
        all_storage_blocks += storage_blocks;
    }
    link_check_combined_limit(link, all_uniform_blocks, link->options->max_combined_uniform_blocks, "uniform blocks");
    link_check_combined_limit(link, all_storage_blocks, link->options->max_combined_storage_blocks, "storage blocks");
}

void link_list_blocks(linker *link)
{
    check_limits(link);
    array_foreach (item, &link->blocks) {
        if (link_block_is_active(*item))
            list_block(link, *item);
    }
}
