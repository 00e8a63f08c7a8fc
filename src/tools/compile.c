/* `eka compile`. */
#include <stdlib.h>

#include "tools/shader_files.h"
#include "util/log.h"
#include "util/text.h"

enum {
    OPTION_UNLINKED = 0x100,
    OPTION_QUIET = 'q',
};

typedef struct compile_job {
    bool unlinked;
    bool quiet;
    shader_files files;
    int status;
} compile_job;

static const struct argp_option options[] = {
    SHADER_FILES_ES_OPTION,
    {"unlinked", OPTION_UNLINKED, NULL, 0, "Stop after compiling, and show each shader as the front end left it", 0},
    {"quiet", OPTION_QUIET, NULL, 0, "Show only errors and warnings", 0},
    {0},
};

static error_t parse_option(int key, UNUSED char *value, struct argp_state *state)
{
    compile_job *job = state->input;
    switch (key) {
    case OPTION_UNLINKED:
        job->unlinked = true;
        return 0;
    case OPTION_QUIET:
        job->quiet = true;
        return 0;
    default:
        return shader_files_parse_option(&job->files, key, state);
    }
}

static void run_job(void *data)
{
    compile_job *job = data;
    const linked_program *program = NULL;
    job->status = shader_files_build(&job->files, job->unlinked ? NULL : &program);
    if (job->status != EXIT_SUCCESS || job->quiet)
        return;

    text_buffer text = {.pool = job->files.pool};
    if (program) {
        bits_foreach (stage, program->stage_mask)
            nir_print(program->stages[stage].shader, &text);
    } else {
        array_foreach (source, &job->files.sources)
            nir_print(source->compiled, &text);
    }
    fputs(text_string(&text), stdout);
}

int compile_main(int count, char **arguments)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "FILE...",
        .doc = "Compile shaders and link them into one program. Show their errors, or the NIR that the device receives."
               "\vA file is " SHADER_FILE_KINDS ". One stage may stand alone.",
        .children = device_options,
    };
    arena pool = {0};
    compile_job job = {.files.pool = &pool};
    if (argp_parse(&parser, count, arguments, 0, NULL, &job) != 0)
        return EXIT_TROUBLE;

    return !run_guarded(run_job, &job, &pool) ? EXIT_TROUBLE : job.status;
}
