/*
 * What an application tells the next link: the locations of attributes (GL 4.6, 11.1.1) and fragment data (15.2.3), and
 * what transform feedback records (11.1.2.1).
 */
#include <fnmatch.h>
#include <stdlib.h>

#include "gl/program/commands.h"
#include "gl/program/compiler_options.h"
#include "gl/program/program.h"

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

/* gl_NextBuffer and gl_SkipComponents lay out interleaved buffers. False comes with an error. */
static bool check_layout_names(gl_context *ctx, GLsizei count, const GLchar *const *names, GLenum mode)
{
    if (!gl_knows_enum(ctx, GL_MAX_TRANSFORM_FEEDBACK_BUFFERS))
        return true;
    unsigned buffer_count = 1;
    for (GLsizei i = 0; i < count; i++) {
        bool is_next = strcmp(names[i], "gl_NextBuffer") == 0;
        bool is_skip = fnmatch("gl_SkipComponents[1-4]", names[i], 0) == 0;
        if ((is_next || is_skip) && mode != GL_INTERLEAVED_ATTRIBS) {
            gl_error(ctx, GL_INVALID_OPERATION, "%s needs GL_INTERLEAVED_ATTRIBS", names[i]);
            return false;
        }
        buffer_count += is_next;
    }
    if (buffer_count > MAX_FEEDBACK_BUFFERS)
        gl_error(ctx, GL_INVALID_OPERATION, "the varyings need %u buffers, but there are %d", buffer_count,
                 MAX_FEEDBACK_BUFFERS);
    return buffer_count <= MAX_FEEDBACK_BUFFERS;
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
    if (!check_layout_names(ctx, count, varyings, mode))
        return;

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
