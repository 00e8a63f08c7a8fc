#include "tools/run_trace.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/log.h"

/* The shell's status for a program that a signal ended is this plus the signal. */
#define EXIT_SIGNAL_BASE 128

enum {
    OPTION_TRACE = 0x2000,
    OPTION_WARNINGS,
    OPTION_MATCH,
    OPTION_FILE,
    OPTION_JSON,
    OPTION_FAIL,
    OPTION_DUMP_FRAME,
    OPTION_DUMP_DRAW,
    OPTION_SAVE,
};

static const struct argp_option options[] = {
    {"trace-uniforms", OPTION_TRACE, NULL, 0, "Log each set and query of a uniform, and warn of mistakes", 0},
    {"trace-warnings", OPTION_WARNINGS, NULL, 0, "Only warn", 0},
    {"trace-match", OPTION_MATCH, "NAMES", 0, "Keep to these uniforms, as in 'light*,mvp'", 0},
    {"trace-file", OPTION_FILE, "FILE", 0, "Write the trace and dumps to FILE, and not to stderr", 0},
    {"trace-json", OPTION_JSON, NULL, 0, "Write them as JSON, an object a line", 0},
    {"fail-on-warning", OPTION_FAIL, NULL, 0, "Exit with status 1 if there was a warning", 0},
    {"dump-frame", OPTION_DUMP_FRAME, "N", 0, "Print all uniforms at each draw of frame N, from 1", 0},
    {"dump-draw", OPTION_DUMP_DRAW, "N", 0, "Print them only at draw N of that frame, or of the first", 0},
    {"save-shaders", OPTION_SAVE, "FOLDER", 0, "Save each program's shaders as a .shader_test file", 0},
    {0},
};

static struct {
    bool traces;
    bool only_warns;
    bool fails_on_warning;
    bool dumps;
    /* An option says how to trace, which is pointless without something to write. */
    bool shapes_trace;
} chosen;

static error_t set(const char *name, const char *value)
{
    return setenv(name, value, true) == 0 ? 0 : errno;
}

static error_t set_ordinal(struct argp_state *state, const char *name, const char *value)
{
    char *end;
    if (strtoll(value, &end, 10) < 1 || *end)
        argp_error(state, "frames and draws are numbered from 1, so there is no \"%s\"", value);
    chosen.dumps = true;
    return set(name, value);
}

/* The program may change its working folder. */
static error_t set_path(struct argp_state *state, const char *name, const char *path, bool is_usable)
{
    char absolute[PATH_MAX];
    if (!is_usable || !realpath(path, absolute))
        argp_failure(state, EXIT_TROUBLE, errno, "cannot write to %s", path);
    return set(name, absolute);
}

/* Each process that the program starts appends to the file, so it is emptied here, once. */
static error_t set_trace_file(struct argp_state *state, const char *path)
{
    FILE *file = fopen(path, "w");
    bool is_usable = file && fclose(file) == 0;
    /* Such as /dev/stdout on a pipe, which has no real path. */
    if (is_usable && path[0] == '/')
        return set("EKA_TRACE_FILE", path);
    return set_path(state, "EKA_TRACE_FILE", path, is_usable);
}

static error_t set_level(void)
{
    if (chosen.only_warns || (chosen.fails_on_warning && !chosen.traces))
        return set("EKA_TRACE_UNIFORMS", "warnings");
    if (chosen.traces || (chosen.shapes_trace && !chosen.dumps))
        return set("EKA_TRACE_UNIFORMS", "all");
    return 0;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    chosen.shapes_trace |= key == OPTION_MATCH || key == OPTION_FILE || key == OPTION_JSON;
    switch (key) {
    case OPTION_TRACE:
        chosen.traces = true;
        return 0;
    case OPTION_WARNINGS:
        chosen.only_warns = true;
        return 0;
    case OPTION_FAIL:
        chosen.fails_on_warning = true;
        return 0;
    case OPTION_MATCH:
        return set("EKA_TRACE_MATCH", value);
    case OPTION_FILE:
        return set_trace_file(state, value);
    case OPTION_JSON:
        return set("EKA_TRACE_FORMAT", "json");
    case OPTION_DUMP_FRAME:
        return set_ordinal(state, "EKA_DUMP_FRAME", value);
    case OPTION_DUMP_DRAW:
        return set_ordinal(state, "EKA_DUMP_DRAW", value);
    case OPTION_SAVE:
        return set_path(state, "EKA_SAVE_SHADERS", value, mkdir(value, 0777) == 0 || errno == EEXIST);
    case ARGP_KEY_SUCCESS:
        return set_level();
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {.options = options, .parser = parse_option};

const struct argp_child trace_options_parser = {.argp = &parser, .header = "Debugging uniforms:", .group = 1};

static pid_t child;

static void pass_on_signal(int number)
{
    kill(child, number);
}

static int wait_for_child(void)
{
    static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
        sigaction(passed_on[i], &(struct sigaction){.sa_handler = pass_on_signal, .sa_flags = SA_RESTART}, NULL);

    int status;
    if (waitpid(child, &status, 0) < 0)
        return EXIT_TROUBLE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
}

bool watch_for_warnings(int *status)
{
    if (!chosen.fails_on_warning)
        return true;

    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/eka-warnings-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    int verdict = mkstemp(path);
    child = verdict >= 0 && close(verdict) == 0 && set("EKA_TRACE_VERDICT", path) == 0 ? fork() : -1;
    if (child == 0)
        return true;

    if (child < 0)
        log_message("cannot watch for warnings: %s", strerror(errno));
    *status = child < 0 ? EXIT_TROUBLE : wait_for_child();
    struct stat written;
    if (stat(path, &written) == 0 && written.st_size > 0) {
        log_message("uniform warnings: %lld", (long long)written.st_size);
        *status = *status ? *status : EXIT_FAILURE;
    }
    unlink(path);
    return false;
}
