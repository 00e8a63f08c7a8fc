#include "compiler/link/feedback.h"

static void claim_buffer(feedback_layout *layout, output_part part, uint32_t buffer)
{
    linked_feedback *feedback = &layout->feedback;
    array_foreach (output, &feedback->outputs) {
        if (output->buffer == buffer && feedback->streams[buffer] != part.scalars->stream)
            link_error(layout->stage->linker,
                       "transform feedback buffer %u records stream %u, but `%s' is in stream %u", buffer,
                       feedback->streams[buffer], part.name, part.scalars->stream);
    }
    feedback->streams[buffer] = part.scalars->stream;
    feedback->buffer_mask |= BIT(buffer);
}

static void check_room(const feedback_layout *layout, const char *name, uint32_t buffer, uint32_t offset, uint32_t size)
{
    linker *link = layout->stage->linker;
    const linked_feedback *feedback = &layout->feedback;
    uint32_t limit = feedback->is_separate ? link->options->max_separate_feedback_components
                                           : link->options->max_interleaved_feedback_components;
    if (buffer >= LINK_MAX_FEEDBACK_BUFFERS)
        link_error(link, "transform feedback has no buffer %u for `%s': there are %u", buffer, name,
                   LINK_MAX_FEEDBACK_BUFFERS);
    if ((uint64_t)offset + size > limit * FEEDBACK_WORD_BYTES)
        link_error(link, "transform feedback has no room for `%s': a buffer takes %u components", name, limit);
    array_foreach (output, &feedback->outputs) {
        if (output->buffer == buffer && output->byte_offset + output->size > offset &&
            output->byte_offset < offset + size)
            link_error(link, "`%s' overlaps another output at byte %u of transform feedback buffer %u", name,
                       output->byte_offset, buffer);
    }
}

uint32_t feedback_record(feedback_layout *layout, output_part part, uint32_t buffer, uint32_t offset)
{
    linker *link = layout->stage->linker;
    linked_feedback *feedback = &layout->feedback;
    uint32_t width = scalar_width(part.scalars);
    uint32_t count = part.type->scalar_count * width;
    uint32_t component_size = feedback_scalar_bytes(part.scalars) / width;
    uint32_t size = count * component_size;
    check_room(layout, part.name, buffer, offset, size);
    claim_buffer(layout, part, buffer);
    link_check_stage_limit(layout->stage, feedback->outputs.count + count, LINK_MAX_FEEDBACK_COMPONENTS,
                           "components for transform feedback");

    for (uint32_t i = 0; i < count; i++) {
        linked_feedback_output output = {
            .byte_offset = offset + i * component_size,
            .size = component_size,
            .is_half = part.scalars->base == TYPE_FLOAT16,
            .buffer = buffer,
            .component = i % width,
        };
        array_push(&link->scratch, &layout->sources, &part.scalars[i / width]);
        array_push(link->pool, &feedback->outputs, output);
    }
    feedback->byte_strides[buffer] = MAX(feedback->byte_strides[buffer], offset + size);

    bool is_array = part.type->base == TYPE_ARRAY;
    linked_feedback_varying varying = {
        .name = arena_strdup(link->pool, link->program->is_spirv ? "" : part.name),
        .type = is_array ? part.type->element : part.type,
        .size = is_array ? part.type->length : 1,
        .offset = offset,
        .buffer = buffer,
    };
    array_push(link->pool, &feedback->varyings, varying);
    return offset + size;
}

void link_resolve_feedback(linker *link)
{
    link_stage *last = link_last_vertex_stage(link);
    feedback_layout *layout = link->feedback = ARENA_NEW(&link->scratch, feedback_layout);
    /* The qualifiers of earlier stages record nothing, but must make sense. */
    link_foreach_stage (stage, link) {
        if (stage->shader->layout.uses_xfb && stage != last)
            feedback_lay_out_qualifiers(&(feedback_layout){.stage = stage});
    }

    layout->stage = last;
    if (last && last->shader->layout.uses_xfb) {
        feedback_lay_out_qualifiers(layout);
    } else {
        layout->feedback.is_separate = link->request->separate_feedback;
        if (link->request->feedback_count && !last)
            link_error(link, "transform feedback needs a vertex, tessellation or geometry shader");
        if (link->request->feedback_count && !link->program->is_spirv)
            feedback_lay_out_names(layout);
    }
    array_foreach (source, &layout->sources)
        (*source)->is_recorded = true;
}

void link_finish_feedback(linker *link)
{
    linked_feedback *feedback = &link->program->feedback;
    *feedback = link->feedback->feedback;
    feedback->buffer_count = feedback->buffer_mask ? floor_log2(feedback->buffer_mask) + 1 : 0;
    for (uint32_t i = 0; i < feedback->outputs.count; i++) {
        nir_io io = link->feedback->sources.items[i]->io;
        feedback->outputs.items[i].slot = io.slot;
        feedback->outputs.items[i].component += io.component;
    }
}
