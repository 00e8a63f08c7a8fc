/* Finds the outputs that the application named for transform feedback. */
#include <stdlib.h>

#include "compiler/link/feedback.h"

#define SKIP_PREFIX "gl_SkipComponents"

static bool starts_with_name(const char *text, const char *name)
{
    size_t length = strcspn(text, ".[");
    return strlen(name) == length && memcmp(text, name, length) == 0;
}

/* These two step past one selector of the text, or return false if it names nothing. */
static bool select_field(output_part *part, const char **text)
{
    if (!type_has_fields(part->type))
        return false;
    interface_scalar *scalars = part->scalars;
    for (uint32_t i = 0; i < part->type->length; i++) {
        const type_field *field = &part->type->fields[i];
        if (starts_with_name(*text, field->name)) {
            *part = (output_part){part->name, scalars, field->type};
            *text += strlen(field->name);
            return true;
        }
        scalars += field->type->scalar_count;
    }
    return false;
}

static bool select_element(output_part *part, const char **text)
{
    size_t digits = strspn(*text, "0123456789");
    unsigned long index = strtoul(*text, NULL, 10);
    if (part->type->base != TYPE_ARRAY || !digits || (*text)[digits] != ']' || index >= part->type->length)
        return false;
    *part = (output_part){part->name, part->scalars + index * part->type->element->scalar_count, part->type->element};
    *text += digits + 1;
    return true;
}

static bool select_part(const interface_variable *output, const char *text, output_part *part)
{
    *part = (output_part){text, output->scalars, output->type};
    /* The members of a block without an instance name go by their own names. */
    if (!output->variable->name) {
        if (!select_field(part, &text))
            return false;
    } else if (starts_with_name(text, output->name)) {
        text += strlen(output->name);
    } else {
        return false;
    }

    while (*text) {
        char selector = *text++;
        if (!(selector == '.' && select_field(part, &text)) && !(selector == '[' && select_element(part, &text)))
            return false;
    }
    return true;
}

static output_part find_part(link_stage *stage, const char *name)
{
    array_foreach (item, &stage->outputs) {
        output_part part;
        if (!select_part(*item, name, &part))
            continue;
        if (!feedback_takes_whole(part.type))
            link_error(stage->linker, "transform feedback cannot record `%s' whole: name its members", name);
        return part;
    }
    link_error(stage->linker, "transform feedback names `%s', which is no output of the %s shader", name, stage->name);
}

/* How many components a name such as gl_SkipComponents3 skips, or 0 for any other. */
static uint32_t skipped_components(const char *name)
{
    if (strncmp(name, SKIP_PREFIX, strlen(SKIP_PREFIX)) != 0)
        return 0;
    const char *count = name + strlen(SKIP_PREFIX);
    return count[0] >= '1' && count[0] <= '4' && !count[1] ? count[0] - '0' : 0;
}

static void list_special_name(feedback_layout *layout, const char *name, uint32_t size)
{
    linker *link = layout->stage->linker;
    if (layout->feedback.is_separate)
        link_error(link, "transform feedback can take %s only when it interleaves", name);
    linked_feedback_varying varying = {
        .name = arena_strdup(link->pool, name), .size = size, .offset = -1, .buffer = -1};
    array_push(link->pool, &layout->feedback.varyings, varying);
}

static void skip(feedback_layout *layout, const char *name, uint32_t buffer)
{
    linker *link = layout->stage->linker;
    uint32_t count = skipped_components(name);
    list_special_name(layout, name, count);
    layout->feedback.byte_strides[buffer] += count * FEEDBACK_WORD_BYTES;
    layout->feedback.buffer_mask |= BIT(buffer);
    if (layout->feedback.byte_strides[buffer] >
        link->options->max_interleaved_feedback_components * FEEDBACK_WORD_BYTES)
        link_error(link, "transform feedback has no room for %s: a buffer takes %u components", name,
                   link->options->max_interleaved_feedback_components);
}

static void record(feedback_layout *layout, const char *name, uint32_t buffer)
{
    output_part part = find_part(layout->stage, name);
    array_foreach (source, &layout->sources) {
        for (uint32_t i = 0; i < part.type->scalar_count; i++) {
            if (*source == &part.scalars[i])
                link_error(layout->stage->linker, "transform feedback names `%s' more than once", name);
        }
    }
    feedback_record(layout, part, buffer, layout->feedback.byte_strides[buffer]);
}

void feedback_lay_out_names(feedback_layout *layout)
{
    const link_request *request = layout->stage->linker->request;
    uint32_t buffer = 0;
    for (uint32_t i = 0; i < request->feedback_count; i++) {
        const char *name = request->feedback_names[i];
        bool starts_buffer = strcmp(name, "gl_NextBuffer") == 0;
        buffer = request->separate_feedback ? i : buffer + starts_buffer;
        if (buffer >= LINK_MAX_FEEDBACK_BUFFERS)
            link_error(layout->stage->linker, "transform feedback has only %u buffers", LINK_MAX_FEEDBACK_BUFFERS);

        if (starts_buffer)
            list_special_name(layout, name, 0);
        else if (skipped_components(name))
            skip(layout, name, buffer);
        else
            record(layout, name, buffer);
    }
}
