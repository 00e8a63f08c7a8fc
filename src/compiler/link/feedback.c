/* Finds the outputs that transform feedback records, and lays them out in its buffers (GL 4.6, 11.1.2.1). */
#include <stdlib.h>

#include "compiler/link/linker.h"

/* A part of an output. */
typedef struct output_part {
    interface_scalar *scalars;
    const shader_type *type;
} output_part;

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
            *part = (output_part){scalars, field->type};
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
    *part = (output_part){part->scalars + index * part->type->element->scalar_count, part->type->element};
    *text += digits + 1;
    return true;
}

static bool select_part(const interface_variable *output, const char *text, output_part *part)
{
    *part = (output_part){output->scalars, output->type};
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
        const shader_type *element = part.type->base == TYPE_ARRAY ? part.type->element : part.type;
        if (!element->rows)
            link_error(stage->linker, "transform feedback cannot record `%s' whole: name its members", name);
        return part;
    }
    link_error(stage->linker, "transform feedback names `%s', which is no output of the %s shader", name, stage->name);
}

static void record(link_stage *stage, const char *name, uint32_t buffer)
{
    linker *link = stage->linker;
    linked_feedback *feedback = &link->program->feedback;
    output_part part = find_part(stage, name);

    uint32_t halves = part.scalars->is_wide ? 2 : 1;
    uint32_t components = part.type->scalar_count * halves;
    uint32_t limit = feedback->is_separate ? link->options->max_separate_feedback_components
                                           : link->options->max_interleaved_feedback_components;
    if (feedback->strides[buffer] + components > limit ||
        feedback->outputs.count + components > LINK_MAX_FEEDBACK_COMPONENTS)
        link_error(link, "transform feedback has no room for `%s': a buffer takes %u components", name, limit);

    for (uint32_t i = 0; i < part.type->scalar_count; i++) {
        if (part.scalars[i].is_recorded)
            link_error(link, "transform feedback names `%s' more than once", name);
        part.scalars[i].is_recorded = true;
    }
    for (uint32_t i = 0; i < components; i++) {
        linked_feedback_output output = {
            .offset = feedback->strides[buffer] + i, .buffer = buffer, .component = i % halves};
        array_push(&link->scratch, &link->recorded, &part.scalars[i / halves]);
        array_push(link->pool, &feedback->outputs, output);
    }
    feedback->strides[buffer] += components;
    feedback->buffer_count = buffer + 1;

    bool is_array = part.type->base == TYPE_ARRAY;
    linked_feedback_varying varying = {
        .name = arena_strdup(link->pool, name),
        .type = is_array ? part.type->element : part.type,
        .size = is_array ? part.type->length : 1,
    };
    array_push(link->pool, &feedback->varyings, varying);
}

void link_resolve_feedback(linker *link)
{
    const link_request *request = link->request;
    link->program->feedback.is_separate = request->separate_feedback;
    if (!request->feedback_count)
        return;

    link_stage *stage = link_last_vertex_stage(link);
    if (!stage)
        link_error(link, "transform feedback needs a vertex or a geometry shader");
    if (request->separate_feedback && request->feedback_count > LINK_MAX_FEEDBACK_BUFFERS)
        link_error(link, "transform feedback has only %u buffers", LINK_MAX_FEEDBACK_BUFFERS);
    for (uint32_t i = 0; i < request->feedback_count; i++)
        record(stage, request->feedback_names[i], request->separate_feedback ? i : 0);
}

void link_finish_feedback(linker *link)
{
    for (uint32_t i = 0; i < link->recorded.count; i++) {
        linked_feedback_output *output = &link->program->feedback.outputs.items[i];
        output->slot = link->recorded.items[i]->io.slot;
        output->component += link->recorded.items[i]->io.component;
    }
}
