/* A program's inputs and outputs: attributes (GL 4.6, 11.1.1), transform feedback (11.1.2.1), fragment data (15.2.3).
 */
#include <stdlib.h>

#include "gl/program/commands.h"
#include "gl/program/compiler_options.h"
#include "gl/program/program.h"
#include "gl/program/resource.h"

static void free_binding_list(gl_binding_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        free((char *)list->items[i].name);
    free(list->items);
}

static void free_names(char **names, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        free(names[i]);
    free(names);
}

void gl_program_free_bindings(gl_program *program)
{
    free_binding_list(&program->attribute_bindings);
    free_binding_list(&program->output_bindings);
    free_names(program->feedback_names, program->feedback_count);
}

static void bind_name(gl_context *ctx, gl_binding_list *list, const char *name, uint32_t location, uint32_t index)
{
    if (!name)
        return;
    if (strncmp(name, "gl_", 3) == 0) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s cannot be bound: names that begin with gl_ are reserved", name);
        return;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            list->items[i].location = location;
            list->items[i].index = index;
            return;
        }
    }

    char *copy = strdup(name);
    link_binding *items = copy ? reallocarray(list->items, list->count + 1, sizeof(link_binding)) : NULL;
    if (!items) {
        free(copy);
        gl_error_out_of_memory(ctx);
        return;
    }
    items[list->count++] = (link_binding){.name = copy, .location = location, .index = index};
    list->items = items;
}

void gl_bind_attrib_location(gl_context *ctx, GLuint program_name, GLuint location, const GLchar *name)
{
    gl_program *program = gl_program_lookup(ctx, program_name);
    if (program && gl_check_index(ctx, location, gl_link_options(ctx).max_attributes, "attribute"))
        bind_name(ctx, &program->attribute_bindings, name, location, 0);
}

void gl_bind_frag_data_location_indexed(gl_context *ctx, GLuint program_name, GLuint location, GLuint index,
                                        const GLchar *name)
{
    gl_program *program = gl_program_lookup(ctx, program_name);
    if (!program || !gl_check_index(ctx, index, 2, "blend source"))
        return;
    link_options limits = gl_link_options(ctx);
    if (gl_check_index(ctx, location, index ? limits.max_dual_source_draw_buffers : limits.max_draw_buffers,
                       "draw buffer"))
        bind_name(ctx, &program->output_bindings, name, location, index);
}

/* Finds a variable that has a location, by its name or that of an element, and sets the location of that. */
static const linked_variable *find_variable(const linked_variable *variables, uint32_t count, const char *name,
                                            GLint *location)
{
    gl_subscript subscript;
    bool has_subscript = name && gl_parse_subscript(name, &subscript);
    for (uint32_t i = 0; name && i < count; i++) {
        const linked_variable *variable = &variables[i];
        if (variable->location < 0)
            continue;
        if (strcmp(variable->name, name) == 0) {
            *location = variable->location;
            return variable;
        }
        const shader_type *type = variable->type;
        if (has_subscript && type->base == TYPE_ARRAY && subscript.index < type->length &&
            strlen(variable->name) == subscript.base_length && !memcmp(variable->name, name, subscript.base_length)) {
            *location = variable->location + subscript.index * type_slot_count(type->element);
            return variable;
        }
    }
    return NULL;
}

GLint gl_get_attrib_location(gl_context *ctx, GLuint program, const GLchar *name)
{
    const gl_executable *executable = gl_executable_lookup(ctx, program);
    GLint location = -1;
    if (executable)
        find_variable(executable->linked->attributes.items, executable->linked->attributes.count, name, &location);
    return location;
}

static const linked_variable *find_output(gl_context *ctx, GLuint program, const char *name, GLint *location)
{
    const gl_executable *executable = gl_executable_lookup(ctx, program);
    *location = -1;
    if (!executable)
        return NULL;
    return find_variable(executable->linked->outputs.items, executable->linked->outputs.count, name, location);
}

GLint gl_get_frag_data_location(gl_context *ctx, GLuint program, const GLchar *name)
{
    GLint location;
    find_output(ctx, program, name, &location);
    return location;
}

GLint gl_get_frag_data_index(gl_context *ctx, GLuint program, const GLchar *name)
{
    GLint location;
    const linked_variable *output = find_output(ctx, program, name, &location);
    return output ? (GLint)output->blend_index : -1;
}

void gl_get_active_attrib(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length, GLint *size,
                          GLenum *type, GLchar *name)
{
    const linked_program *linked = gl_program_resources(ctx, program);
    if (!linked || !gl_check_not_negative(ctx, capacity, "the buffer's size") ||
        !gl_check_index(ctx, index, linked->attributes.count, "active attribute"))
        return;

    const linked_variable *attribute = &linked->attributes.items[index];
    gl_copy_resource_name(name, capacity, length, attribute->name, false);
    if (size)
        *size = attribute->type->base == TYPE_ARRAY ? attribute->type->length : 1;
    if (type)
        *type = gl_type_enum(type_without_arrays(attribute->type));
}

/* NULL when out of memory. */
static char **copy_names(const GLchar *const *names, uint32_t count)
{
    char **copies = calloc(MAX(count, 1), sizeof(char *));
    for (uint32_t i = 0; copies && i < count; i++) {
        copies[i] = strdup(names[i]);
        if (!copies[i]) {
            free_names(copies, i);
            return NULL;
        }
    }
    return copies;
}

void gl_transform_feedback_varyings(gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *varyings,
                                    GLenum mode)
{
    if (mode != GL_INTERLEAVED_ATTRIBS && mode != GL_SEPARATE_ATTRIBS) {
        gl_error_enum(ctx, mode, "a buffer mode");
        return;
    }
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program || !gl_check_not_negative(ctx, count, "the count"))
        return;
    if (mode == GL_SEPARATE_ATTRIBS && count > MAX_FEEDBACK_BUFFERS) {
        gl_error(ctx, GL_INVALID_VALUE, "%d varyings need a buffer each, but there are %d", count,
                 MAX_FEEDBACK_BUFFERS);
        return;
    }

    char **copies = copy_names(varyings, count);
    if (!copies) {
        gl_error_out_of_memory(ctx);
        return;
    }
    free_names(program->feedback_names, program->feedback_count);
    program->feedback_names = copies;
    program->feedback_count = count;
    program->separate_feedback = mode == GL_SEPARATE_ATTRIBS;
}

void gl_get_transform_feedback_varying(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                       GLsizei *size, GLenum *type, GLchar *name)
{
    const linked_program *linked = gl_program_resources(ctx, program);
    if (!linked || !gl_check_not_negative(ctx, capacity, "the buffer's size") ||
        !gl_check_index(ctx, index, linked->feedback.varyings.count, "recorded varying"))
        return;

    const linked_feedback_varying *varying = &linked->feedback.varyings.items[index];
    gl_copy_resource_name(name, capacity, length, varying->name, false);
    if (size)
        *size = varying->size;
    if (type)
        *type = gl_type_enum(varying->type);
}
