/* `eka run`: sets the environment that selects Eka, and becomes the program. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/command.h"
#include "tools/run_screenshot.h"
#include "tools/run_trace.h"
#include "util/log.h"
#include "winsys/winsys.h"

/* The shell's statuses. */
#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND 127

enum {
    OPTION_STANDALONE = 0x100,
};

typedef struct run_options {
    bool standalone;
    char **program;
} run_options;

static const struct argp_option options[] = {
    {"standalone", OPTION_STANDALONE, NULL, 0, "Use Eka's own libGL, libEGL and libGLES, and not libglvnd", 0},
    {0},
};

static error_t parse_option(int key, UNUSED char *value, struct argp_state *state)
{
    run_options *chosen = state->input;
    switch (key) {
    case OPTION_STANDALONE:
        chosen->standalone = true;
        return 0;
    case ARGP_KEY_ARGS:
        chosen->program = &state->argv[state->next];
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name a program to run");
        return EINVAL;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool prepend_to_list(const char *variable, const char *item)
{
    const char *rest = getenv(variable);
    bool has_rest = rest && *rest;
    char *list;
    if (asprintf(&list, "%s%s%s", item, has_rest ? ":" : "", has_rest ? rest : "") < 0)
        return false;
    bool done = setenv(variable, list, true) == 0;
    free(list);
    return done;
}

/* The caller frees the path. Returns NULL, after saying so, if Eka's files lack it. */
static char *find_file(const char *prefix, const char *name)
{
    char *path;
    if (asprintf(&path, "%s/%s", prefix, name) < 0)
        return NULL;
    if (access(path, R_OK) == 0)
        return path;
    log_message("Eka is not complete: %s: %s", path, strerror(errno));
    free(path);
    return NULL;
}

/* `library` is one that must be there: without it, the system's library of that name would load. */
static bool add_library_folder(const char *prefix, const char *library)
{
    char *path = find_file(prefix, library);
    bool done = path && prepend_to_list("LD_LIBRARY_PATH", dirname(path));
    free(path);
    return done;
}

/* A program that imports buffers needs its GPU's back end, so the user's own choice stands. */
static bool select_gbm_backend(const char *prefix)
{
    if (getenv("GBM_BACKEND"))
        return true;

    char *path = find_file(prefix, "lib/eka/run/eka_gbm.so");
    bool done =
        path && setenv("GBM_BACKENDS_PATH", dirname(path), true) == 0 && setenv("GBM_BACKEND", "eka", true) == 0;
    free(path);
    return done;
}

static bool select_eka(const char *prefix, bool standalone)
{
    if (strpbrk(prefix, ":;")) {
        log_message("%s cannot go on the library path, which takes : and ; as separators", prefix);
        return false;
    }

    /* A standalone program may bring its own libglvnd, so the vendors are selected either way. */
    char *core = find_file(prefix, "lib/libeka.so.0");
    char *manifest = find_file(prefix, "share/glvnd/egl_vendor.d/90_eka.json");
    bool done = core && manifest && setenv("__EGL_VENDOR_LIBRARY_FILENAMES", manifest, true) == 0 &&
                setenv("__GLX_VENDOR_LIBRARY_NAME", "eka", true) == 0 && select_gbm_backend(prefix) &&
                add_library_folder(prefix, "lib/eka/run/libGLX_eka.so.0") &&
                (!standalone || add_library_folder(prefix, "lib/eka/standalone/libGL.so.1"));
    free(core);
    free(manifest);

#ifdef EKA_SANITIZER_RUNTIME
    done = done && prepend_to_list("LD_PRELOAD", EKA_SANITIZER_RUNTIME) &&
           setenv("ASAN_OPTIONS", "detect_leaks=0", false) == 0;
#endif
    return done;
}

int run_main(int count, char **arguments)
{
    const struct argp_child children[] = {device_options[0], trace_options_parser, screenshot_options_parser, {0}};
    const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "PROGRAM [ARGUMENT...]",
        .doc = "Run a program on Eka, whether it uses GLX, EGL or OSMesa.",
        .children = children,
    };
    run_options chosen = {0};
    if (argp_parse(&parser, count, arguments, ARGP_IN_ORDER, NULL, &chosen) != 0)
        return EXIT_TROUBLE;

    /* A mistyped name is better told here than as a program's failure to get a context. */
    if ((getenv("EKA_DRIVER") || getenv("EKA_DEVICE")) && !winsys_screen())
        return EXIT_TROUBLE;

    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        log_message("cannot find the eka command's own file: %s", strerror(errno));
    bool selected = self && select_eka(dirname(dirname(self)), chosen.standalone);
    free(self);
    if (!selected)
        return EXIT_TROUBLE;

    int status;
    if (!watch_for_warnings(&status) || !watch_for_screenshot(&status))
        return status;
    execvp(chosen.program[0], chosen.program);
    int cause = errno;
    log_message("cannot run %s: %s", chosen.program[0], strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
}
