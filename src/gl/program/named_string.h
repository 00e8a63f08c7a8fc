/* The strings that #include reads (ARB_shading_language_include). A share group has one tree of them, under its lock.
 */
#pragma once

#include "compiler/glsl/glsl.h"
#include "gl/types.h"

/* Frees a share group's tree, which may be NULL. */
void gl_named_strings_free(void *tree);

/* What one compile may include. It keeps the strings that it read alive, whatever other contexts do to their names. */
typedef struct gl_include_source {
    gl_context *ctx;
    char **paths;
    size_t path_count;
    struct gl_named_string **held;
    size_t held_count;
} gl_include_source;

/* `paths` and `lengths` are those of glCompileShaderIncludeARB. False comes with an error, and needs no close. */
bool gl_include_source_open(gl_context *ctx, gl_include_source *source, GLsizei count, const GLchar *const *paths,
                            const GLint *lengths);
glsl_includes gl_includes_of(gl_include_source *source);
void gl_include_source_close(gl_include_source *source);
