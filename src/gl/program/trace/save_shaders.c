/* Saves a program's shaders as a .shader_test, which `eka uniforms` and piglit's shader_runner both read. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>

#include "gl/program/program.h"
#include "gl/program/trace/tracer.h"
#include "util/log.h"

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
        fprintf(file, "GL ES >= %s\n", version < 300 ? "2.0" : "3.0");
    else if (version >= 140 && gl_has_fixed_function(ctx))
        fprintf(file, "GL COMPAT >= %u.%u\n", ctx->version / 10, ctx->version % 10);
    fprintf(file, "GLSL %s>= %u.%02u\n", is_es ? "ES " : "", version / 100, version % 100);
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

void trace_save_shaders(const gl_context *ctx, const gl_program *program, uint64_t source_hash, bool is_linked)
{
    const char *folder = trace_options()->shader_folder;
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/program-%u-%08" PRIx32 ".shader_test", folder, gl_object_name(program),
             (uint32_t)source_hash);
    mkdir(folder, 0777);
    FILE *file = fopen(path, "we");
    if (file) {
        write_requirements(file, ctx, program);
        for (uint32_t i = 0; i < program->shader_count; i++) {
            fprintf(file, "\n[%s shader]\n", shader_stage_name(program->shaders[i]->stage));
            write_source(file, program->shaders[i]->compiled_source);
        }
        fprintf(file, "\n[test]\nlink %s\n", is_linked ? "success" : "error");
    }
    if (!file || fclose(file) != 0)
        log_message("cannot save %s: %s", path, strerror(errno));
}
