/*
 * A program's interfaces, as lists of resources with names and properties (GL 4.6, 7.3.1). Every query of an attribute,
 * a uniform, a block or the like, old or new, is answered from here. Nothing here raises an error.
 */
#pragma once

#include "gl/program/executable.h"
#include "gl/types.h"

typedef enum gl_resource_kind {
    RESOURCE_UNIFORM,
    RESOURCE_UNIFORM_BLOCK,
    RESOURCE_ATOMIC_BUFFER,
    RESOURCE_INPUT,
    RESOURCE_OUTPUT,
    RESOURCE_FEEDBACK_VARYING,
    RESOURCE_FEEDBACK_BUFFER,
    RESOURCE_BUFFER_VARIABLE,
    RESOURCE_STORAGE_BLOCK,
    /* Each stage has its own list of these two. */
    RESOURCE_SUBROUTINE,
    RESOURCE_SUBROUTINE_UNIFORM,
    RESOURCE_KIND_COUNT,
} gl_resource_kind;

typedef struct gl_resource_list {
    /* NULL for a program that is not linked, whose lists are empty. */
    const gl_executable *executable;
    gl_resource_kind kind;
    shader_stage stage;
    uint32_t count;
    /* Arrays go without their "[0]", as programs expect of glGetActiveAttrib. */
    bool has_bare_names;
} gl_resource_list;

/* A resource has only the properties of its kind. The rest mean nothing. */
typedef struct gl_resource {
    /* GL's name for it takes `name_size` bytes: this, and perhaps "[0]". */
    const char *name;
    bool is_array;
    uint32_t stage_mask;
    /* Between the elements of an array. */
    GLint location_stride;

    GLint name_size;
    GLint type;
    GLint array_size;
    GLint location;
    GLint location_index;
    GLint location_component;
    GLint is_per_patch;
    GLint block_index;
    GLint atomic_buffer_index;
    GLint feedback_buffer_index;
    GLint offset;
    GLint array_stride;
    GLint matrix_stride;
    GLint is_row_major;
    GLint top_level_array_size;
    GLint top_level_array_stride;
    GLint binding;
    GLint data_size;
    GLint feedback_stride;
    /* A block's or a buffer's variables, or the subroutines that a subroutine uniform may hold. */
    GLint member_count;
} gl_resource;

gl_resource_list gl_list_resources(const gl_executable *executable, gl_resource_kind kind, shader_stage stage);
/* The inputs if they are vertex attributes, and the outputs if they are a fragment shader's. Else an empty list. */
gl_resource_list gl_list_attributes(const gl_executable *executable);
gl_resource_list gl_list_fragment_outputs(const gl_executable *executable);

gl_resource gl_describe_resource(const gl_resource_list *list, uint32_t index);
/* Writes the indices of at most `capacity` of its members, and returns how many it wrote. */
uint32_t gl_get_resource_members(const gl_resource_list *list, uint32_t index, uint32_t capacity, GLint *members);
/* Copies its name out as gl_copy_string() does. */
void gl_copy_resource_name(const gl_resource *resource, GLsizei capacity, GLsizei *length, GLchar *name);

/* The largest `name_size` or `member_count`, or 0 for an empty list. */
GLint gl_longest_resource_name(const gl_resource_list *list);
GLint gl_most_resource_members(const gl_resource_list *list);

/* These take NULL for a name, and return GL_INVALID_INDEX or -1 for what the list lacks. */
GLuint gl_find_resource_index(const gl_resource_list *list, const char *name);
/* The name may be that of any element of an array. */
GLint gl_find_resource_location(const gl_resource_list *list, const char *name);
GLint gl_find_resource_location_index(const gl_resource_list *list, const char *name);

/* Finds an active uniform by its name or that of an element, and sets `element`, which may lie beyond the array. */
const linked_uniform *gl_find_uniform(const linked_program *linked, const char *name, uint32_t *element);
