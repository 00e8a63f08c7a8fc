/* What a shader's own xfb_ qualifiers have transform feedback record (GLSL 4.60, 4.4.2.1). */
#include "compiler/link/feedback.h"

static uint32_t alignment_of(output_part part)
{
    uint32_t alignment = 1;
    for (uint32_t i = 0; i < part.type->scalar_count; i++)
        alignment = MAX(alignment, feedback_scalar_bytes(&part.scalars[i]));
    return alignment;
}

/* An element of an array, or a field. */
static output_part inner_part(linker *link, output_part whole, uint32_t index)
{
    if (whole.type->base == TYPE_ARRAY) {
        return (output_part){
            .name = arena_printf(&link->scratch, "%s[%u]", whole.name, index),
            .scalars = whole.scalars + (size_t)index * whole.type->element->scalar_count,
            .type = whole.type->element,
        };
    }
    const type_field *field = &whole.type->fields[index];
    return (output_part){
        .name = whole.name ? arena_printf(&link->scratch, "%s.%s", whole.name, field->name) : field->name,
        .scalars = whole.scalars + type_scalars_before_field(whole.type, index),
        .type = field->type,
    };
}

/* An aggregate is flattened. It starts and ends at a multiple of its largest scalar. */
static uint32_t record_part(feedback_layout *layout, output_part part, uint32_t buffer, uint32_t offset)
{
    uint32_t alignment = alignment_of(part);
    offset = ALIGN_UP(offset, alignment);
    if (feedback_takes_whole(part.type))
        return feedback_record(layout, part, buffer, offset);
    for (uint32_t i = 0; i < part.type->length; i++)
        offset = record_part(layout, inner_part(layout->stage->linker, part, i), buffer, offset);
    return ALIGN_UP(offset, alignment);
}

static void record_qualified(feedback_layout *layout, output_part part, uint32_t buffer, int32_t byte_offset)
{
    if (byte_offset < 0)
        return;
    uint32_t alignment = alignment_of(part);
    if (byte_offset % alignment)
        link_error(layout->stage->linker, "the xfb_offset of `%s' must be a multiple of %u", part.name, alignment);
    record_part(layout, part, buffer, byte_offset);
}

/* Each element of an array of blocks has a buffer of its own. `element` counts them. */
static void record_blocks(feedback_layout *layout, const nir_variable *variable, output_part part, uint32_t *element)
{
    for (uint32_t i = 0; i < part.type->length; i++) {
        output_part inner = inner_part(layout->stage->linker, part, i);
        if (part.type->base == TYPE_ARRAY) {
            record_blocks(layout, variable, inner, element);
            continue;
        }
        const type_field *field = &part.type->fields[i];
        uint32_t buffer = field->xfb_buffer >= 0 ? field->xfb_buffer : MAX(variable->xfb_buffer, 0);
        record_qualified(layout, inner, buffer + *element, field->xfb_offset);
    }
    *element += part.type->base == TYPE_BLOCK;
}

static void finish_stride(feedback_layout *layout, uint32_t buffer)
{
    linker *link = layout->stage->linker;
    linked_feedback *feedback = &layout->feedback;
    uint32_t alignment = 1;
    for (uint32_t i = 0; i < feedback->outputs.count; i++) {
        if (feedback->outputs.items[i].buffer == buffer)
            alignment = MAX(alignment, feedback_scalar_bytes(layout->sources.items[i]));
    }
    feedback->byte_strides[buffer] = ALIGN_UP(feedback->byte_strides[buffer], alignment);

    int32_t declared = layout->stage->shader->layout.xfb_stride[buffer];
    if (declared < 0)
        return;
    uint32_t stride = declared;
    uint32_t limit = link->options->max_interleaved_feedback_components * FEEDBACK_WORD_BYTES;
    if (stride % alignment)
        link_error(link, "the xfb_stride of buffer %u must be a multiple of %u", buffer, alignment);
    if (stride < feedback->byte_strides[buffer])
        link_error(link, "the outputs in buffer %u take %u bytes, but its xfb_stride is %u", buffer,
                   feedback->byte_strides[buffer], stride);
    if (stride > limit)
        link_error(link, "the xfb_stride of buffer %u is %u, but the limit is %u", buffer, stride, limit);
    if (feedback->buffer_mask & BIT(buffer))
        feedback->byte_strides[buffer] = stride;
}

void feedback_lay_out_qualifiers(feedback_layout *layout)
{
    array_foreach (item, &layout->stage->outputs) {
        const nir_variable *variable = (*item)->variable;
        output_part whole = {.name = (*item)->name, .scalars = (*item)->scalars, .type = (*item)->type};
        if (!interface_is_block(*item)) {
            record_qualified(layout, whole, MAX(variable->xfb_buffer, 0), variable->xfb_offset);
            continue;
        }
        if (!variable->name && whole.type->base == TYPE_BLOCK)
            whole.name = NULL;
        record_blocks(layout, variable, whole, &(uint32_t){0});
    }
    for (uint32_t buffer = 0; buffer < LINK_MAX_FEEDBACK_BUFFERS; buffer++)
        finish_stride(layout, buffer);
}
