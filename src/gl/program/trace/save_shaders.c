/*
 * Saves a program's shaders as a .shader_test, which `eka uniforms` and piglit's shader_runner both read. SPIR-V
 * modules are saved as they came, one file for each stage.
 */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>

#include "gl/program/program.h"
#include "gl/program/trace/tracer.h"
#include "util/log.h"

#define TEST_EXTENSION ".shader_test"

static void write_requirements(FILE *file, const gl_context *ctx, const gl_program *program)
{
    unsigned version = 0;
    bool is_es = false;
    for (uint32_t i = 0; i < program->shader_count; i++) {
        version = MAX(version, program->shaders[i]->compiled->language_version);
        is_es |= program->shaders[i]->compiled->is_es;
    }

    fputs("[require]\n", file);
    if (is_es)
        fprintf(file, "GL ES >= %u.%u\n", MAX(version / 100, 2), version / 10 % 10);
    else if (version >= 140 && gl_has_fixed_function(ctx))
        fprintf(file, "GL COMPAT >= %u.%u\n", ctx->version / 10, ctx->version % 10);
    fprintf(file, "GLSL %s>= %u.%02u\n", is_es ? "ES " : "", version / 100, version % 100);
    if (program->is_separable)
        fputs("SSO ENABLED\n", file);
}

/* A line that begins with a bracket would start a section, so it is indented. */
static void write_source(FILE *file, const char *source)
{
    while (*source) {
        size_t length = strcspn(source, "\n");
        fprintf(file, "%s%.*s\n", *source == '[' ? " " : "", (int)length, source);
        source += length + (source[length] == '\n');
    }
}

static void write_test(FILE *file, const gl_context *ctx, const gl_program *program, bool is_linked)
{
    write_requirements(file, ctx, program);
    for (uint32_t i = 0; i < program->shader_count; i++) {
        fprintf(file, "\n[%s shader]\n", shader_stage_name(program->shaders[i]->stage));
        write_source(file, program->shaders[i]->compiled_source);
    }
    fprintf(file, "\n[test]\nlink %s\n", is_linked ? "success" : "error");
}

static void close_file(FILE *file, const char *path)
{
    if (!file || fclose(file) != 0)
        log_message("cannot save %s: %s", path, strerror(errno));
}

static void save_module(const char *stem, const gl_shader *shader)
{
    static const char *const extensions[STAGE_COUNT] = {"vert", "tesc", "tese", "geom", "frag", "comp"};
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s.%s.spv", stem, extensions[shader->stage]);
    FILE *file = fopen(path, "we");
    if (file)
        fwrite(shader->compiled_source, 1, shader->compiled_size, file);
    close_file(file, path);
}

void trace_save_shaders(const gl_context *ctx, const gl_program *program, uint64_t source_hash, bool is_linked)
{
    const char *folder = trace_options()->shader_folder;
    char stem[PATH_MAX - sizeof(TEST_EXTENSION)];
    snprintf(stem, sizeof(stem), "%s/program-%u-%08" PRIx32, folder, gl_object_name(program), (uint32_t)source_hash);
    mkdir(folder, 0777);
    if (program->shaders[0]->compiled->is_spirv) {
        for (uint32_t i = 0; i < program->shader_count; i++)
            save_module(stem, program->shaders[i]);
        return;
    }

    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s" TEST_EXTENSION, stem);
    FILE *file = fopen(path, "we");
    if (file)
        write_test(file, ctx, program, is_linked);
    close_file(file, path);
}
