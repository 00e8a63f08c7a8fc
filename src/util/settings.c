#include "util/settings.h"

#include <pthread.h>
#include <stdlib.h>

#include "util/log.h"

static const struct {
    const char *word;
    debug_flag flag;
    const char *meaning;
} debug_words[] = {
    {"interp", DEBUG_INTERP, "run shaders in the interpreter"},
    {"errors", DEBUG_ERRORS, "print each GL error with its cause"},
    {"nir", DEBUG_NIR, "print the NIR of each kernel"},
    {"lir", DEBUG_LIR, "print the LIR of each kernel"},
    {"unfinished", DEBUG_UNFINISHED, "offer the extensions that are not finished"},
    {"nodefer", DEBUG_NO_DEFER, "shade every fragment, hidden or not"},
    {"perf", DEBUG_PERF, "name kernels for perf, and save their code, in /tmp/perf-*"},
};

static settings current;

static const char *read_string(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? strdup(value) : NULL;
}

static unsigned read_thread_count(void)
{
    const char *value = getenv("EKA_THREADS");
    if (!value || !*value)
        return 0;

    char *end;
    long count = strtol(value, &end, 10);
    if (*end || count < 1 || count > SETTINGS_MAX_THREADS) {
        log_message("ignoring EKA_THREADS=%s: it takes a number from 1 to %d", value, SETTINGS_MAX_THREADS);
        return 0;
    }
    return count;
}

static unsigned read_version(const char *name)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return 0;

    if (value[0] < '1' || value[0] > '9' || value[1] != '.' || value[2] < '0' || value[2] > '9' || value[3]) {
        log_message("ignoring %s=%s: it takes a version such as 2.1", name, value);
        return 0;
    }
    return (value[0] - '0') * 10 + (value[2] - '0');
}

static uint32_t find_debug_word(const char *word, size_t length)
{
    for (size_t i = 0; i < ARRAY_SIZE(debug_words); i++) {
        if (strlen(debug_words[i].word) == length && memcmp(debug_words[i].word, word, length) == 0)
            return debug_words[i].flag;
    }
    log_message("ignoring \"%.*s\" in EKA_DEBUG, which takes a list of:", (int)length, word);
    for (size_t i = 0; i < ARRAY_SIZE(debug_words); i++)
        log_message("  %-8s %s", debug_words[i].word, debug_words[i].meaning);
    return 0;
}

static uint32_t read_debug_flags(void)
{
    static const char separators[] = ", ";
    uint32_t flags = 0;
    const char *rest = getenv("EKA_DEBUG");
    while (rest && *(rest += strspn(rest, separators))) {
        size_t length = strcspn(rest, separators);
        flags |= find_debug_word(rest, length);
        rest += length;
    }
    return flags;
}

/* 0 when not set. */
static uint64_t read_ordinal(const char *name)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return 0;

    char *end;
    long long number = strtoll(value, &end, 10);
    if (*end || number < 1) {
        log_message("ignoring %s=%s: it takes a number from 1 up", name, value);
        return 0;
    }
    return number;
}

/* The index of the variable's value among two choices, or -1. */
static int read_choice(const char *name, const char *first, const char *second)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return -1;
    if (strcmp(value, first) == 0 || strcmp(value, second) == 0)
        return strcmp(value, second) == 0;
    log_message("ignoring %s=%s: it takes %s or %s", name, value, first, second);
    return -1;
}

static trace_settings read_trace_settings(void)
{
    int level = read_choice("EKA_TRACE_UNIFORMS", "warnings", "all");
    uint64_t dump_frame = read_ordinal("EKA_DUMP_FRAME");
    uint64_t dump_draw = read_ordinal("EKA_DUMP_DRAW");
    return (trace_settings){
        .warns = level >= 0,
        .logs_calls = level == 1,
        .is_json = read_choice("EKA_TRACE_FORMAT", "text", "json") == 1,
        .patterns = read_string("EKA_TRACE_MATCH"),
        .path = read_string("EKA_TRACE_FILE"),
        .verdict_path = read_string("EKA_TRACE_VERDICT"),
        .shader_folder = read_string("EKA_SAVE_SHADERS"),
        .dump_frame = dump_draw && !dump_frame ? 1 : dump_frame,
        .dump_draw = dump_draw,
    };
}

static void read_settings(void)
{
    current = (settings){
        .driver = read_string("EKA_DRIVER"),
        .device = read_string("EKA_DEVICE"),
        .threads = read_thread_count(),
        .debug = read_debug_flags(),
        .trace = read_trace_settings(),
        .gl_version = read_version("EKA_GL_VERSION"),
        .es_version = read_version("EKA_ES_VERSION"),
        .hidden_extensions = read_string("EKA_HIDE_EXTENSIONS"),
    };
}

const settings *settings_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &current;
}
