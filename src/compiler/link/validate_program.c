/* Checks the counts, indices and offsets by which the lists of a linked program refer to each other. */
#include "compiler/link/validate.h"

#define WORD_SIZE sizeof(uint32_t)
/* Resources report their numbers as GLint. */
#define MAX_LOCATION_NUMBER INT16_MAX

static bool is_basic(const shader_type *type)
{
    return type && (type->columns || type_is_handle(type) || type->base == TYPE_ATOMIC_COUNTER);
}

static bool names_unit(const linked_uniform *uniform)
{
    return type_is_handle(uniform->type) && !uniform->is_bindless;
}

static bool has_value(const linked_uniform *uniform)
{
    return !uniform->is_builtin && uniform->block < 0 && uniform->atomic_buffer < 0;
}

static void validate_association(const linked_program *program, const linked_uniform *uniform,
                                 const uniform_association *association)
{
    REQUIRE(association->stage < STAGE_COUNT && program->stage_mask & BIT(association->stage));
    REQUIRE(association->format < UNIFORM_FORMAT_COUNT && association->element_count <= uniform->element_count);
    const linked_stage *stage = &program->stages[association->stage];
    if (names_unit(uniform)) {
        uint32_t unit_count = uniform->type->base == TYPE_IMAGE ? stage->image_count : stage->sampler_count;
        REQUIRE(link_is_within(association->offset, association->element_count, unit_count));
        return;
    }

    bool is_packed = association->format == UNIFORM_FORMAT_PACKED_16 && !uniform->is_bindless;
    uint32_t word_size = is_packed ? sizeof(uint16_t) : WORD_SIZE;
    REQUIRE(association->offset % word_size == 0);
    REQUIRE(association->element_stride == uniform->words_per_element * word_size);
    REQUIRE(association->column_stride <= association->element_stride);
    REQUIRE(link_is_within(association->offset, (uint64_t)association->element_count * association->element_stride,
                           stage->uniform_size));
}

static void validate_value(const linked_program *program, const linked_uniform *uniform, const link_options *options)
{
    const shader_type *type = uniform->type;
    REQUIRE(type->base != TYPE_ATOMIC_COUNTER && (!uniform->is_bindless || type_is_handle(type)));
    REQUIRE(uniform->is_bindless || !uniform->is_declared_bindless);
    uint32_t scalar_words = uniform_scalar_words(uniform->is_bindless ? TYPE_UINT64 : type->base);
    REQUIRE(uniform->words_per_element == type->scalar_count * scalar_words && uniform->element_count);
    REQUIRE(link_is_within(uniform->first_word, (uint64_t)uniform->element_count * uniform->words_per_element,
                           program->word_count));

    uint32_t unit_count = type->base == TYPE_IMAGE ? options->image_units : options->texture_units;
    for (uint32_t i = 0; names_unit(uniform) && i < uniform->element_count; i++)
        REQUIRE(program->initial_words[uniform->first_word + i] < MAX(unit_count, 1));
    for (uint32_t i = 0; i < uniform->association_count; i++)
        validate_association(program, uniform, &uniform->associations[i]);
}

static void validate_listed_uniform(const linked_uniform *uniform, const linked_block_list *blocks)
{
    REQUIRE_FLAGS(&uniform->is_array, &uniform->is_bindless, &uniform->is_declared_bindless, &uniform->is_builtin,
                  &uniform->has_initializer, &uniform->layout.row_major);
    REQUIRE(uniform->name && is_basic(uniform->type) && (unsigned)uniform->precision <= PRECISION_HIGH);
    REQUIRE(uniform->block < (int64_t)blocks->count && uniform->stage_mask < BIT(STAGE_COUNT));
}

static void validate_uniforms(const linked_program *program, const link_options *options)
{
    uint64_t word_count = 0;
    array_foreach (uniform, &program->uniforms) {
        validate_listed_uniform(uniform, &program->blocks);
        REQUIRE(uniform->atomic_buffer < (int64_t)program->atomic_buffers.count);
        REQUIRE(uniform->location < 0 ||
                link_is_within(uniform->location, uniform->element_count, program->locations.count));
        if (!has_value(uniform)) {
            REQUIRE(!uniform->association_count && !uniform->has_initializer && !uniform->is_bindless);
            continue;
        }
        /* Values do not overlap, or one uniform could give another a unit that does not exist. */
        REQUIRE(uniform->first_word == word_count);
        validate_value(program, uniform, options);
        word_count += (uint64_t)uniform->element_count * uniform->words_per_element;
    }
    array_foreach (location, &program->locations) {
        REQUIRE_FLAGS(&location->is_reserved);
        const linked_uniform *uniform = location->uniform;
        REQUIRE(!uniform || (has_value(uniform) && location->element < uniform->element_count));
    }
    array_foreach (variable, &program->buffer_variables)
        validate_listed_uniform(variable, &program->storage_blocks);
    array_foreach (removed, &program->removed_uniforms) {
        REQUIRE(removed->name && removed->type && removed->explanation && removed->stage_mask < BIT(STAGE_COUNT));
        REQUIRE((unsigned)removed->reason <= REMOVED_ARRAY_END && (unsigned)removed->precision <= PRECISION_HIGH);
    }
}

static void validate_blocks(const linked_block_list *blocks, const linked_uniform_list *members, uint32_t binding_count)
{
    array_foreach (block, blocks) {
        REQUIRE(block->name && (unsigned)block->packing <= PACKING_STD430 && block->stage_mask < BIT(STAGE_COUNT));
        REQUIRE(block->initial_binding < binding_count);
        REQUIRE(link_is_within(block->first_uniform, block->uniform_count, members->count));
    }
}

static void validate_variables(const linked_variable_list *variables)
{
    array_foreach (variable, variables) {
        REQUIRE_FLAGS(&variable->is_patch);
        REQUIRE(variable->name && variable->type && is_basic(type_without_arrays(variable->type)));
        REQUIRE(variable->location <= MAX_LOCATION_NUMBER && variable->location_stride <= MAX_LOCATION_NUMBER);
        REQUIRE(variable->type->length <= MAX_LOCATION_NUMBER || variable->location < 0);
    }
}

static void validate_boundary(const linked_boundary *boundary)
{
    array_foreach (variable, boundary) {
        REQUIRE_FLAGS(&variable->is_patch);
        REQUIRE(variable->name && variable->type);
    }
}

static void validate_feedback(const linked_feedback *feedback, const link_options *options)
{
    REQUIRE_FLAGS(&feedback->is_separate);
    REQUIRE(feedback->buffer_mask < BIT(LINK_MAX_FEEDBACK_BUFFERS));
    REQUIRE(feedback->buffer_count == (feedback->buffer_mask ? floor_log2(feedback->buffer_mask) + 1 : 0));
    uint32_t stride_limit =
        MAX(options->max_interleaved_feedback_components, options->max_separate_feedback_components);
    for (unsigned buffer = 0; buffer < LINK_MAX_FEEDBACK_BUFFERS; buffer++) {
        REQUIRE(feedback->streams[buffer] < SHADER_MAX_STREAMS);
        REQUIRE(feedback->byte_strides[buffer] <= stride_limit * WORD_SIZE);
        REQUIRE(feedback->byte_strides[buffer] || !(feedback->buffer_mask & BIT(buffer)));
    }
    array_foreach (varying, &feedback->varyings) {
        REQUIRE(varying->name && (!varying->type || is_basic(varying->type)));
        REQUIRE(varying->buffer < LINK_MAX_FEEDBACK_BUFFERS);
    }
    REQUIRE(feedback->outputs.count <= LINK_MAX_FEEDBACK_COMPONENTS);
    array_foreach (output, &feedback->outputs) {
        REQUIRE_FLAGS(&output->is_half);
        REQUIRE(output->buffer < LINK_MAX_FEEDBACK_BUFFERS && feedback->buffer_mask & BIT(output->buffer));
        REQUIRE(output->slot < SHADER_MAX_SLOTS && output->component < NIR_MAX_COMPONENTS);
        REQUIRE(output->size <= WORD_SIZE && is_power_of_two(output->size));
        REQUIRE(link_is_within(output->byte_offset, output->size, feedback->byte_strides[output->buffer]));
    }
}

static void validate_units(const linked_program *program, const linked_sampler *units, uint32_t count, type_base base)
{
    for (const linked_sampler *unit = units; unit < units + count; unit++) {
        REQUIRE(unit->uniform < program->uniforms.count);
        const linked_uniform *uniform = &program->uniforms.items[unit->uniform];
        REQUIRE(uniform->type->base == base && has_value(uniform) && unit->element < uniform->element_count);
        REQUIRE(memcmp(&unit->shape, &uniform->type->sampler, sizeof(unit->shape)) == 0);
    }
}

static void validate_subroutines(const linked_stage *stage)
{
    REQUIRE(stage->subroutines.count <= LINK_MAX_SUBROUTINES);
    REQUIRE(stage->subroutine_locations.count <= LINK_MAX_SUBROUTINE_LOCATIONS);
    array_foreach (index, &stage->subroutine_locations)
        REQUIRE(*index < (int64_t)stage->subroutine_uniforms.count);
    array_foreach (uniform, &stage->subroutine_uniforms) {
        REQUIRE_FLAGS(&uniform->is_array);
        REQUIRE(uniform->name && uniform->type_name && uniform->compatible.count);
        REQUIRE(link_is_within(uniform->location, uniform->element_count, stage->subroutine_locations.count));
        array_foreach (index, &uniform->compatible)
            REQUIRE(*index < stage->subroutines.count && stage->subroutines.items[*index].name);
    }
}

static void validate_constants(const linked_stage *stage, const link_stage_options *options)
{
    REQUIRE(stage->uniform_size % WORD_SIZE == 0 && stage->subroutine_offset % WORD_SIZE == 0);
    REQUIRE(stage->uniform_size <= stage->subroutine_offset);
    REQUIRE(stage->subroutine_offset / WORD_SIZE <= options->max_uniform_components);
    REQUIRE(stage->constant_size == stage->subroutine_offset + stage->subroutine_locations.count * WORD_SIZE);
    for (uint32_t i = 0; i < stage->state_uniform_count; i++) {
        const linked_state_uniform *state = &stage->state_uniforms[i];
        REQUIRE(state->name && is_basic(state->type) && state->offset % WORD_SIZE == 0);
        REQUIRE(link_is_within(state->offset, state->type->scalar_count * WORD_SIZE, stage->subroutine_offset));
    }
}

static void validate_bindings(const linked_program *program, const linked_stage *stage)
{
    REQUIRE(stage->sampler_count <= LINK_MAX_SAMPLERS && stage->image_count <= LINK_MAX_IMAGES);
    validate_units(program, stage->samplers, stage->sampler_count, TYPE_SAMPLER);
    validate_units(program, stage->images, stage->image_count, TYPE_IMAGE);

    REQUIRE(stage->block_count <= LINK_MAX_UNIFORM_BLOCKS && stage->storage_buffer_count <= LINK_MAX_STORAGE_BUFFERS);
    for (uint32_t i = 0; i < stage->block_count; i++)
        REQUIRE(stage->blocks[i] < program->blocks.count);
    for (uint32_t i = 0; i < stage->storage_buffer_count; i++) {
        const linked_storage_buffer *buffer = &stage->storage_buffers[i];
        REQUIRE_FLAGS(&buffer->holds_counters);
        REQUIRE(buffer->index <
                (buffer->holds_counters ? program->atomic_buffers.count : program->storage_blocks.count));
    }
}

static void validate_stage(const linked_program *program, shader_stage index, const link_options *options)
{
    const linked_stage *stage = &program->stages[index];
    REQUIRE(!stage->shader == !(program->stage_mask & BIT(index)));
    validate_subroutines(stage);
    validate_constants(stage, &options->stages[index]);
    validate_bindings(program, stage);
    if (stage->shader) {
        REQUIRE(stage->shader->stage == index);
        link_validate_shader(stage, options);
    }
}

void link_validate_program(const linked_program *program, const link_options *options)
{
    REQUIRE_FLAGS(&program->is_separable, &program->is_spirv);
    REQUIRE(program->stage_mask <= BIT(STAGE_COMPUTE));
    REQUIRE(program->wide_attributes < BIT(ARRAY_SIZE(program->wide_attribute_slots)));
    for (size_t i = 0; i < ARRAY_SIZE(program->wide_attribute_slots); i++)
        REQUIRE(program->wide_attribute_slots[i] < ATTRIBUTE_SLOT_COUNT);

    validate_uniforms(program, options);
    validate_blocks(&program->blocks, &program->uniforms, options->uniform_buffer_bindings);
    validate_blocks(&program->storage_blocks, &program->buffer_variables, options->storage_buffer_bindings);
    array_foreach (buffer, &program->atomic_buffers)
        REQUIRE(buffer->binding < options->atomic_buffer_bindings && buffer->counter_count <= program->uniforms.count);
    validate_variables(&program->inputs);
    validate_variables(&program->outputs);
    validate_boundary(&program->boundary_inputs);
    validate_boundary(&program->boundary_outputs);
    validate_feedback(&program->feedback, options);
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        validate_stage(program, stage, options);
}
