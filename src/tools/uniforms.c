/* `eka uniforms`. */
#include <stdlib.h>

#include "tools/shader_files.h"
#include "tools/uniform_report.h"
#include "util/log.h"

/* As many as leave a short decimal short. */
#define JSON_FLOAT_DIGITS 15

enum {
    OPTION_JSON = 0x100,
};

typedef struct uniforms_job {
    bool as_json;
    shader_files files;
    json_t *report;
    int status;
} uniforms_job;

static const struct argp_option options[] = {
    {"json", OPTION_JSON, NULL, 0, "Print JSON, and not tables", 0},
    SHADER_FILES_ES_OPTION,
    {0},
};

static error_t parse_option(int key, UNUSED char *value, struct argp_state *state)
{
    uniforms_job *job = state->input;
    switch (key) {
    case OPTION_JSON:
        job->as_json = true;
        return 0;
    default:
        return shader_files_parse_option(&job->files, key, state);
    }
}

static void run_job(void *data)
{
    uniforms_job *job = data;
    const linked_program *program;
    job->status = shader_files_build(&job->files, &program);
    if (job->status != EXIT_SUCCESS)
        return;

    job->report = uniform_report_build(program);
    if (!job->report)
        arena_fail(ARENA_OUT_OF_MEMORY);
    if (job->as_json) {
        json_dumpf(job->report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_FLOAT_DIGITS));
        putchar('\n');
    } else {
        uniform_report_print(job->files.pool, job->report);
    }
}

int uniforms_main(int count, char **arguments)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "FILE...",
        .doc = "Link shaders into one program, and show its uniforms: how to set each, and where the device keeps it."
               "\vA file is " SHADER_FILE_KINDS ".",
        .children = device_options,
    };
    arena pool = {0};
    uniforms_job job = {.files.pool = &pool};
    if (argp_parse(&parser, count, arguments, 0, NULL, &job) != 0)
        return EXIT_TROUBLE;

    bool has_failed = !run_guarded(run_job, &job, &pool);
    json_decref(job.report);
    return has_failed ? EXIT_TROUBLE : job.status;
}
