/* Compiles and links shaders from files, as a context on the chosen device would. All of it runs under a guard. */
#pragma once

#include "gl/program/compiler_options.h"
#include "tools/command.h"

typedef struct shader_source {
    const char *path;
    shader_stage stage;
    /* GLSL, or else a SPIR-V module and one of its entry points. */
    const char *text;
    const void *module;
    size_t module_size;
    const char *entry_point;
    /* Set by shader_files_compile(). */
    const nir_shader *compiled;
} shader_source;

/* Start one with `shader_files files = {.pool = pool}`. */
typedef struct shader_files {
    arena *pool;
    ARRAY_OF(shader_source) sources;
    /* They are GLSL ES. A #version or a [require] section sets this too. */
    bool is_es;
    link_options options;
    uint32_t missing_spirv_features;
} shader_files;

/* For --help. */
#define SHADER_FILE_KINDS "a .vert, .tesc, .tese, .geom, .frag or .comp, a SPIR-V module, or a piglit .shader_test"

/* These print what went wrong, and return an exit status. */

/* Adds one stage, which the file's extension names, or all those of a SPIR-V module or a piglit .shader_test. */
int shader_files_add(shader_files *files, const char *path);
int shader_files_compile(shader_files *files);
/* Adds each file of a list that ends with NULL, compiles them all, and links them unless `program` is NULL. */
int shader_files_build(shader_files *files, char *const *paths, const linked_program **program);
/* Unlike a context, it accepts any set of stages, and takes the last one's outputs to be read. */
int shader_files_link(shader_files *files, const linked_program **program);
