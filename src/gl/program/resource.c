#include "gl/program/resource.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/program/type_enum.h"

#define FIRST_ELEMENT "[0]"

static uint32_t count_resources(const linked_program *linked, gl_resource_kind kind, shader_stage stage)
{
    const uint32_t counts[RESOURCE_KIND_COUNT] = {
        [RESOURCE_UNIFORM] = linked->uniforms.count,
        [RESOURCE_UNIFORM_BLOCK] = linked->blocks.count,
        [RESOURCE_ATOMIC_BUFFER] = linked->atomic_buffers.count,
        [RESOURCE_INPUT] = linked->inputs.count,
        [RESOURCE_OUTPUT] = linked->outputs.count,
        [RESOURCE_FEEDBACK_VARYING] = linked->feedback.varyings.count,
        [RESOURCE_FEEDBACK_BUFFER] = __builtin_popcount(linked->feedback.buffer_mask),
        [RESOURCE_BUFFER_VARIABLE] = linked->buffer_variables.count,
        [RESOURCE_STORAGE_BLOCK] = linked->storage_blocks.count,
        [RESOURCE_SUBROUTINE] = linked->stages[stage].subroutines.count,
        [RESOURCE_SUBROUTINE_UNIFORM] = linked->stages[stage].subroutine_uniforms.count,
    };
    return counts[kind];
}

gl_resource_list gl_list_resources(const gl_executable *executable, gl_resource_kind kind, shader_stage stage)
{
    return (gl_resource_list){
        .executable = executable,
        .kind = kind,
        .stage = stage,
        .count = executable ? count_resources(executable->linked, kind, stage) : 0,
    };
}

gl_resource_list gl_list_attributes(const gl_executable *executable)
{
    bool has_attributes = gl_executable_has_stage(executable, STAGE_VERTEX);
    gl_resource_list list = gl_list_resources(has_attributes ? executable : NULL, RESOURCE_INPUT, 0);
    list.has_bare_names = true;
    return list;
}

gl_resource_list gl_list_fragment_outputs(const gl_executable *executable)
{
    bool has_outputs = gl_executable_has_stage(executable, STAGE_FRAGMENT);
    return gl_list_resources(has_outputs ? executable : NULL, RESOURCE_OUTPUT, 0);
}

static gl_resource describe_uniform(const linked_uniform *uniform)
{
    const block_member_layout *layout = &uniform->layout;
    bool is_in_buffer = uniform->block >= 0 || uniform->atomic_buffer >= 0;
    return (gl_resource){
        .name = uniform->name,
        .is_array = uniform->is_array,
        .stage_mask = uniform->stage_mask,
        .type = gl_type_enum(uniform->type),
        .array_size = uniform->element_count,
        .location = uniform->location,
        .location_stride = 1,
        .block_index = uniform->block,
        .atomic_buffer_index = uniform->atomic_buffer,
        .offset = is_in_buffer ? (GLint)layout->offset : -1,
        .array_stride = is_in_buffer ? (GLint)layout->array_stride : -1,
        .matrix_stride = is_in_buffer ? (GLint)layout->matrix_stride : -1,
        .is_row_major = layout->row_major,
        .top_level_array_size = layout->top_level_array_size,
        .top_level_array_stride = layout->top_level_array_stride,
    };
}

static gl_resource describe_block(const linked_block *block, uint32_t binding)
{
    return (gl_resource){
        .name = block->name,
        .stage_mask = block->stage_mask,
        .binding = binding,
        .data_size = block->size,
        .member_count = block->uniform_count,
    };
}

static gl_resource describe_atomic_buffer(const linked_atomic_buffer *buffer)
{
    return (gl_resource){
        .stage_mask = buffer->stage_mask,
        .binding = buffer->binding,
        .data_size = buffer->size,
        .member_count = buffer->counter_count,
    };
}

static gl_resource describe_variable(const linked_variable *variable)
{
    bool is_array = variable->type->base == TYPE_ARRAY;
    bool has_index = variable->stage_mask & BIT(STAGE_FRAGMENT) && variable->location >= 0;
    return (gl_resource){
        .name = variable->name,
        .is_array = is_array,
        .stage_mask = variable->stage_mask,
        .type = gl_type_enum(type_without_arrays(variable->type)),
        .array_size = is_array ? variable->type->length : 1,
        .location = variable->location,
        .location_stride = variable->location_stride,
        .location_index = has_index ? (GLint)variable->blend_index : -1,
        .location_component = variable->component,
        .is_per_patch = variable->is_patch,
    };
}

static gl_resource describe_feedback_varying(const linked_feedback *feedback, uint32_t index)
{
    const linked_feedback_varying *varying = &feedback->varyings.items[index];
    return (gl_resource){
        .name = varying->name,
        .type = varying->type ? gl_type_enum(varying->type) : GL_NONE,
        .array_size = varying->size,
        .offset = varying->offset,
        .feedback_buffer_index =
            varying->buffer < 0 ? -1 : __builtin_popcount(feedback->buffer_mask & low_bits(varying->buffer)),
    };
}

static gl_resource describe_feedback_buffer(const linked_feedback *feedback, uint32_t index)
{
    gl_resource resource = {0};
    bits_foreach (binding, feedback->buffer_mask) {
        if (index-- == 0)
            resource.binding = binding;
    }
    resource.feedback_stride = feedback->byte_strides[resource.binding];
    array_foreach (varying, &feedback->varyings)
        resource.member_count += varying->buffer == resource.binding;
    return resource;
}

static gl_resource describe_subroutine_uniform(const linked_subroutine_uniform *uniform)
{
    return (gl_resource){
        .name = uniform->name,
        .is_array = uniform->is_array,
        .array_size = uniform->element_count,
        .location = uniform->location,
        .location_stride = 1,
        .member_count = uniform->compatible.count,
    };
}

static gl_resource describe_by_kind(const gl_resource_list *list, uint32_t index)
{
    const linked_program *linked = list->executable->linked;
    switch (list->kind) {
    case RESOURCE_UNIFORM:
        return describe_uniform(&linked->uniforms.items[index]);
    case RESOURCE_BUFFER_VARIABLE:
        return describe_uniform(&linked->buffer_variables.items[index]);
    case RESOURCE_UNIFORM_BLOCK:
        return describe_block(&linked->blocks.items[index], list->executable->block_bindings[index]);
    case RESOURCE_STORAGE_BLOCK:
        return describe_block(&linked->storage_blocks.items[index], list->executable->storage_bindings[index]);
    case RESOURCE_ATOMIC_BUFFER:
        return describe_atomic_buffer(&linked->atomic_buffers.items[index]);
    case RESOURCE_INPUT:
        return describe_variable(&linked->inputs.items[index]);
    case RESOURCE_OUTPUT:
        return describe_variable(&linked->outputs.items[index]);
    case RESOURCE_FEEDBACK_VARYING:
        return describe_feedback_varying(&linked->feedback, index);
    case RESOURCE_FEEDBACK_BUFFER:
        return describe_feedback_buffer(&linked->feedback, index);
    case RESOURCE_SUBROUTINE:
        return (gl_resource){.name = linked->stages[list->stage].subroutines.items[index].name};
    default:
        return describe_subroutine_uniform(&linked->stages[list->stage].subroutine_uniforms.items[index]);
    }
}

gl_resource gl_describe_resource(const gl_resource_list *list, uint32_t index)
{
    gl_resource resource = describe_by_kind(list, index);
    /* A module's names need be neither whole nor unique, so the API shows none of them (GL 4.6, 7.3.1.1). */
    if (!resource.name || list->executable->linked->is_spirv) {
        resource.name = "";
        resource.is_array = false;
    }
    bool has_subscript = resource.is_array && !list->has_bare_names;
    resource.name_size = strlen(resource.name) + (has_subscript ? strlen(FIRST_ELEMENT) : 0) + 1;
    return resource;
}

/* The members of a buffer are those of another list that name it. */
static uint32_t list_members_of_buffer(const gl_resource_list *list, uint32_t index, uint32_t count, GLint *members)
{
    bool is_atomic = list->kind == RESOURCE_ATOMIC_BUFFER;
    gl_resource_list variables =
        gl_list_resources(list->executable, is_atomic ? RESOURCE_UNIFORM : RESOURCE_FEEDBACK_VARYING, 0);
    uint32_t written = 0;
    for (uint32_t i = 0; i < variables.count && written < count; i++) {
        gl_resource variable = describe_by_kind(&variables, i);
        if ((is_atomic ? variable.atomic_buffer_index : variable.feedback_buffer_index) == (GLint)index)
            members[written++] = i;
    }
    return written;
}

uint32_t gl_get_resource_members(const gl_resource_list *list, uint32_t index, uint32_t capacity, GLint *members)
{
    const linked_program *linked = list->executable->linked;
    uint32_t count = describe_by_kind(list, index).member_count;
    count = MIN(count, capacity);
    if (list->kind == RESOURCE_ATOMIC_BUFFER || list->kind == RESOURCE_FEEDBACK_BUFFER)
        return list_members_of_buffer(list, index, count, members);

    const linked_block_list *blocks = list->kind == RESOURCE_UNIFORM_BLOCK ? &linked->blocks : &linked->storage_blocks;
    for (uint32_t i = 0; i < count; i++) {
        if (list->kind == RESOURCE_SUBROUTINE_UNIFORM)
            members[i] = linked->stages[list->stage].subroutine_uniforms.items[index].compatible.items[i];
        else
            members[i] = blocks->items[index].first_uniform + i;
    }
    return count;
}

void gl_copy_resource_name(const gl_resource *resource, GLsizei capacity, GLsizei *length, GLchar *name)
{
    GLsizei written = 0;
    if (name && capacity > 0) {
        written = MIN(resource->name_size, capacity) - 1;
        snprintf(name, written + 1, "%s" FIRST_ELEMENT, resource->name);
    }
    if (length)
        *length = written;
}

GLint gl_longest_resource_name(const gl_resource_list *list)
{
    GLint longest = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        gl_resource resource = gl_describe_resource(list, i);
        longest = MAX(longest, resource.name_size);
    }
    return longest;
}

GLint gl_most_resource_members(const gl_resource_list *list)
{
    GLint most = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        gl_resource resource = describe_by_kind(list, i);
        most = MAX(most, resource.member_count);
    }
    return most;
}

/* A name with its last subscript taken off. */
typedef struct subscript {
    size_t base_length;
    uint32_t index;
} subscript;

/* Whether the name ends in a subscript as GL 4.6, 7.3.1.1 spells them: decimal, with no sign, space or leading zero. */
static bool parse_subscript(const char *name, subscript *parsed)
{
    const char *bracket = strrchr(name, '[');
    if (!bracket || !isdigit((unsigned char)bracket[1]) || (bracket[1] == '0' && bracket[2] != ']'))
        return false;

    char *end;
    unsigned long long index = strtoull(bracket + 1, &end, 10);
    *parsed = (subscript){.base_length = bracket - name, .index = MIN(index, UINT32_MAX)};
    return strcmp(end, "]") == 0;
}

const linked_uniform *gl_find_uniform(const linked_program *linked, const char *name, uint32_t *element)
{
    *element = 0;
    const linked_uniform *uniform = map_find_string(&linked->uniforms_by_name, name);
    subscript parsed;
    if (uniform || !parse_subscript(name, &parsed))
        return uniform;

    uniform = map_find(&linked->uniforms_by_name, name, parsed.base_length);
    *element = parsed.index;
    return uniform && uniform->is_array ? uniform : NULL;
}

/* Whether a name is the resource's own, or that of an element, which it then sets. */
static bool names_resource(const char *name, gl_resource_kind kind, const gl_resource *resource, uint32_t *element)
{
    /* Recorded varyings go by the very names that the application gave, and those that only skip go by none. */
    if (kind == RESOURCE_FEEDBACK_VARYING)
        return resource->type != GL_NONE && strcmp(name, resource->name) == 0;

    /* The name of an array of blocks stands for its first. */
    size_t length = strlen(name);
    if (strncmp(name, resource->name, length) == 0)
        return !resource->name[length] || (!resource->is_array && strcmp(&resource->name[length], FIRST_ELEMENT) == 0);

    subscript parsed;
    if (!resource->is_array || !parse_subscript(name, &parsed) || parsed.base_length != strlen(resource->name) ||
        memcmp(name, resource->name, parsed.base_length) != 0)
        return false;
    *element = parsed.index;
    return true;
}

static GLuint find_element(const gl_resource_list *list, const char *name, uint32_t *element)
{
    *element = 0;
    if (!list->count || !name || !*name)
        return GL_INVALID_INDEX;
    /* There may be thousands of uniforms, and some applications look them up for each draw. */
    if (list->kind == RESOURCE_UNIFORM) {
        const linked_program *linked = list->executable->linked;
        const linked_uniform *uniform = gl_find_uniform(linked, name, element);
        return uniform ? (GLuint)(uniform - linked->uniforms.items) : GL_INVALID_INDEX;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        gl_resource resource = gl_describe_resource(list, i);
        if (names_resource(name, list->kind, &resource, element))
            return i;
    }
    return GL_INVALID_INDEX;
}

GLuint gl_find_resource_index(const gl_resource_list *list, const char *name)
{
    uint32_t element;
    GLuint index = find_element(list, name, &element);
    return element == 0 ? index : GL_INVALID_INDEX;
}

/* Describes the named element. Returns false if there is none, or it has no location. */
static bool find_located(const gl_resource_list *list, const char *name, gl_resource *resource)
{
    uint32_t element;
    GLuint index = find_element(list, name, &element);
    if (index == GL_INVALID_INDEX)
        return false;
    *resource = describe_by_kind(list, index);
    if (resource->location < 0 || element >= (uint32_t)resource->array_size)
        return false;
    resource->location += (GLint)element * resource->location_stride;
    return true;
}

GLint gl_find_resource_location(const gl_resource_list *list, const char *name)
{
    gl_resource resource;
    return find_located(list, name, &resource) ? resource.location : -1;
}

GLint gl_find_resource_location_index(const gl_resource_list *list, const char *name)
{
    gl_resource resource;
    return find_located(list, name, &resource) ? resource.location_index : -1;
}
