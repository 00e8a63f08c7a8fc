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
    const nir_shader *compiled;
} shader_source;

/* Start one with `shader_files files = {.pool = pool}`. */
typedef struct shader_files {
    arena *pool;
    /* The command line's, up to a NULL. */
    char **paths;
    ARRAY_OF(shader_source) sources;
    /* They are GLSL ES. A #version or a [require] section sets this too. */
    bool is_es;
    link_options options;
    uint32_t missing_spirv_features;
} shader_files;

/* For --help. */
#define SHADER_FILE_KINDS "a .vert, .tesc, .tese, .geom, .frag or .comp, a SPIR-V module, or a piglit .shader_test"

/* A row for a subcommand's options. Its parser passes on each key that it does not know: that one, and the files. */
#define SHADER_FILES_ES_KEY 0x2000
#define SHADER_FILES_ES_OPTION                                                                                         \
    {                                                                                                                  \
        "es", SHADER_FILES_ES_KEY, NULL, 0, "Take shaders without a #version for GLSL ES 1.00", 0                      \
    }
error_t shader_files_parse_option(shader_files *files, int key, struct argp_state *state);

/*
 * Reads and compiles the files, and links them unless `program` is NULL. Unlike a context, it accepts any set of
 * stages, and takes the last one's outputs to be read. It prints what went wrong, and returns an exit status.
 */
int shader_files_build(shader_files *files, const linked_program **program);
