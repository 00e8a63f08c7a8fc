/*
 * Atomic counters (GL 4.6, 7.7).
 *
 * A counter is a word in a storage buffer, so drivers know nothing of counters. Each binding point that a stage uses is
 * one of its storage buffers.
 */
#include <stdlib.h>

#include "compiler/link/blocks.h"
#include "compiler/link/uniforms.h"

#define COUNTER_BYTES 4

bool link_lower_counter_access(link_stage *stage, nir_builder *b, nir_instr *access)
{
    pending_address address;
    const pending_region *region = link_resolve_uniform(stage, b, access->sources[0], &address);
    const program_uniform *uniform = region->owner;
    nir_value *buffer = pending_load(b, region, &(pending_address){0});
    nir_value *offset = nir_imm_int(b, uniform->declaration.offset + address.first * COUNTER_BYTES);
    if (address.index)
        offset = nir_iadd(b, nir_imul(b, address.index, nir_imm_int(b, COUNTER_BYTES)), offset);

    nir_value *value = access->op == NIR_OP_DEREF_ATOMIC ? nir_storage_atomic(b, buffer, offset, access->sources[1],
                                                                              access->sources[2], access->immediates[0])
                                                         : nir_load_storage(b, buffer, offset);
    nir_replace_instr(access, &value);
    return true;
}

nir_value *link_place_counter_buffer(nir_builder *b, const pending_region *region,
                                     const pending_address *address UNUSED, unsigned bits UNUSED)
{
    const program_uniform *uniform = region->owner;
    const linked_storage_buffer *buffers = region->stage->result->storage_buffers;
    uint32_t index = 0;
    while (!buffers[index].holds_counters || buffers[index].index != uniform->atomic_buffer)
        index++;
    return nir_imm_int(b, index);
}

static uint32_t binding_of(const program_uniform *counter)
{
    return MAX(counter->declaration.binding, 0);
}

static uint64_t end_of(const program_uniform *counter)
{
    return counter->declaration.offset + (uint64_t)counter->declaration.type->scalar_count * COUNTER_BYTES;
}

static int compare_counters(const void *first, const void *second)
{
    const program_uniform *a = *(program_uniform *const *)first;
    const program_uniform *b = *(program_uniform *const *)second;
    if (binding_of(a) != binding_of(b))
        return binding_of(a) < binding_of(b) ? -1 : 1;
    return (a->declaration.offset > b->declaration.offset) - (a->declaration.offset < b->declaration.offset);
}

/* Counters come in the order of their bindings. */
static void add_to_buffer(linker *link, program_uniform *counter)
{
    linked_program *program = link->program;
    link_check_binding(link, counter->declaration.name, binding_of(counter), link->options->atomic_buffer_bindings,
                       "binding points");

    uint32_t count = program->atomic_buffers.count;
    if (!count || program->atomic_buffers.items[count - 1].binding != binding_of(counter))
        array_push(link->pool, &program->atomic_buffers, (linked_atomic_buffer){.binding = binding_of(counter)});
    counter->atomic_buffer = program->atomic_buffers.count - 1;

    linked_atomic_buffer *buffer = &program->atomic_buffers.items[counter->atomic_buffer];
    buffer->size = MIN(end_of(counter), INT32_MAX);
    link_foreach_stage (stage, link) {
        if (counter->counting_stages & ~buffer->stage_mask & BIT(stage->stage))
            link_add_storage_buffer(stage, (linked_storage_buffer){true, counter->atomic_buffer});
    }
    buffer->stage_mask |= counter->counting_stages;
}

/* No stage has any other storage buffers yet. */
static void check_limits(linker *link)
{
    uint64_t all_counters = 0;
    uint32_t all_buffers = 0;
    link_foreach_stage (stage, link) {
        uint64_t counters = 0;
        array_foreach (item, &link->uniforms) {
            if ((*item)->counting_stages & BIT(stage->stage))
                counters += (*item)->declaration.type->scalar_count;
        }
        uint32_t buffers = stage->result->storage_buffer_count;
        link_check_stage_limit(stage, counters, stage->options->max_atomic_counters, "atomic counters");
        link_check_stage_limit(stage, buffers, stage->options->max_atomic_buffers, "atomic counter buffers");
        all_counters += counters;
        all_buffers += buffers;
    }
    link_check_combined_limit(link, all_counters, link->options->max_combined_atomic_counters, "atomic counters");
    link_check_combined_limit(link, all_buffers, link->options->max_combined_atomic_buffers, "atomic counter buffers");
}

void link_list_atomic_buffers(linker *link)
{
    ARRAY_OF(program_uniform *) counters = {0};
    array_foreach (item, &link->uniforms) {
        if (link_is_counter(&(*item)->declaration))
            array_push(&link->scratch, &counters, *item);
    }
    if (!counters.count)
        return;
    qsort(counters.items, counters.count, sizeof(program_uniform *), compare_counters);

    const program_uniform *previous = NULL;
    array_foreach (item, &counters) {
        program_uniform *counter = *item;
        /* GLSL 4.60, 4.4.6.1. */
        if (previous && binding_of(previous) == binding_of(counter) && end_of(previous) > counter->declaration.offset)
            link_error(link, "atomic counters `%s' and `%s' overlap at offset %u of binding %u",
                       previous->declaration.name, counter->declaration.name, counter->declaration.offset,
                       binding_of(counter));
        previous = counter;
        link_foreach_stage (stage, link)
            counter->counting_stages |= link_uniform_is_read(counter, stage->stage) ? BIT(stage->stage) : 0;
        if (counter->counting_stages)
            add_to_buffer(link, counter);
    }
    check_limits(link);
}

static void list_leaf(linker *link, const uniform_leaf *leaf, void *data)
{
    const program_uniform *counter = data;
    linked_uniform *uniform = link_add_uniform(link, &link->program->uniforms, &counter->declaration, leaf);
    uniform->atomic_buffer = counter->atomic_buffer;
    uniform->stage_mask = counter->counting_stages;
    uniform->layout.offset = counter->declaration.offset + leaf->first_scalar * COUNTER_BYTES;
    uniform->layout.array_stride = uniform->is_array ? COUNTER_BYTES : 0;
    link->program->atomic_buffers.items[counter->atomic_buffer].counter_count++;
}

void link_list_counters(linker *link, program_uniform *uniform)
{
    const nir_variable *variable = &uniform->declaration;
    if (!uniform->counting_stages)
        return;
    uniform->active_length = MAX(variable->type->length, 1);
    link_visit_leaves(link, &(uniform_leaf){.name = variable->name, .type = variable->type}, UINT32_MAX, list_leaf,
                      uniform);
}
