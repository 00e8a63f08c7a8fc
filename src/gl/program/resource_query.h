/* What glGetProgramResource and the older queries of the same lists have in common. */
#pragma once

#include "gl/program/resource.h"

/* These two also tell the trace. */
GLuint gl_query_resource_index(gl_context *ctx, const gl_resource_list *list, const char *name);
GLint gl_query_resource_location(gl_context *ctx, const gl_resource_list *list, const char *name);

/* The whole of a query for a name, with its errors. `size` and `type` may be NULL. */
void gl_query_resource_name(gl_context *ctx, const gl_resource_list *list, GLuint index, GLsizei capacity,
                            GLsizei *length, GLchar *name, GLint *size, GLenum *type);

/* For messages, such as "uniform block". */
const char *gl_resource_noun(gl_resource_kind kind);
/* False comes with an error. */
bool gl_check_resource_index(gl_context *ctx, const gl_resource_list *list, GLuint index);

/* For a property that the resource has. Writes at most `capacity` values, which is not 0, and returns their number. */
uint32_t gl_read_resource_property(const gl_resource_list *list, uint32_t index, GLenum property, uint32_t capacity,
                                   GLint *values);
