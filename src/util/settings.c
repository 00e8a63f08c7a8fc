#include "util/settings.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/log.h"
#include "util/settings_file.h"

#define SYSTEM_FILE "/etc/eka/settings.xml"
#define DEFAULT_CACHE_MEGABYTES 128
#define DEFAULT_RESET_SECONDS 10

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
    {"staging", DEBUG_STAGING, "treat a Vulkan device's memory as out of the host's reach"},
    {"spirv", DEBUG_SPIRV, "save the Vulkan driver's SPIR-V, in EKA_SAVE_SHADERS or the current folder"},
    {"perf", DEBUG_PERF, "name kernels for perf, and save their code, in /tmp/perf-*"},
    {"stats", DEBUG_STATS, "print where the time of a frame went, each second"},
};

/* Stores the value of a text that is not empty. If it has none, this returns what the setting takes instead. */
typedef const char *setting_parser(const char *text, void *value);

static const char *parse_string(const char *text, void *value)
{
    *(const char **)value = text;
    return NULL;
}

static bool is_number_up_to(const char *text, long long highest, long long *number)
{
    char *end;
    *number = strtoll(text, &end, 10);
    return !*end && *number >= 1 && *number <= highest;
}

static const char *parse_thread_count(const char *text, void *value)
{
    _Static_assert(SETTINGS_MAX_THREADS == 64, "the message names the limit");
    long long count;
    if (!is_number_up_to(text, SETTINGS_MAX_THREADS, &count))
        return "a number from 1 to 64";
    *(unsigned *)value = count;
    return NULL;
}

static const char *parse_ordinal(const char *text, void *value)
{
    long long number;
    if (!is_number_up_to(text, UINT32_MAX, &number))
        return "a number from 1 up";
    *(uint64_t *)value = number;
    return NULL;
}

static const char *parse_version(const char *text, void *value)
{
    if (text[0] < '1' || text[0] > '9' || text[1] != '.' || text[2] < '0' || text[2] > '9' || text[3])
        return "a version such as 2.1";
    *(unsigned *)value = (text[0] - '0') * 10 + (text[2] - '0');
    return NULL;
}

static bool is_choice(const char *text, const char *if_false, const char *if_true, bool *value)
{
    if (strcmp(text, if_false) != 0 && strcmp(text, if_true) != 0)
        return false;
    *value = strcmp(text, if_true) == 0;
    return true;
}

static const char *parse_switch(const char *text, void *value)
{
    return is_choice(text, "0", "1", value) ? NULL : "0 or 1";
}

static const char *parse_trace_format(const char *text, void *value)
{
    return is_choice(text, "text", "json", value) ? NULL : "text or json";
}

static const char *parse_trace_level(const char *text, void *value)
{
    trace_settings *trace = value;
    if (!is_choice(text, "warnings", "all", &trace->logs_calls))
        return "warnings or all";
    trace->warns = true;
    return NULL;
}

static uint32_t find_debug_word(const char *word, size_t length)
{
    for (size_t i = 0; i < ARRAY_SIZE(debug_words); i++) {
        if (strlen(debug_words[i].word) == length && memcmp(debug_words[i].word, word, length) == 0)
            return debug_words[i].flag;
    }
    return 0;
}

/* The known words of a list count, even beside an unknown one. */
static const char *parse_debug_words(const char *text, void *value)
{
    static const char separators[] = ", ";
    uint32_t *flags = value;
    bool are_known = true;
    *flags = 0;
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        uint32_t flag = find_debug_word(text, length);
        are_known &= flag != 0;
        *flags |= flag;
        text += length;
    }
    return are_known ? NULL : "a list of:";
}

/* A file's attribute is the variable's name in lower case, without the prefix. */
static const struct setting {
    const char *variable;
    setting_parser *parse;
    size_t offset;
} table[] = {
    {"EKA_DRIVER", parse_string, offsetof(settings, driver)},
    {"EKA_DEVICE", parse_string, offsetof(settings, device)},
    {"EKA_GPU", parse_string, offsetof(settings, gpu)},
    {"EKA_GPU_WITHOUT", parse_string, offsetof(settings, gpu_without)},
    {"EKA_THREADS", parse_thread_count, offsetof(settings, threads)},
    {"EKA_DEBUG", parse_debug_words, offsetof(settings, debug)},
    {"EKA_GL_VERSION", parse_version, offsetof(settings, gl_version)},
    {"EKA_ES_VERSION", parse_version, offsetof(settings, es_version)},
    {"EKA_HIDE_EXTENSIONS", parse_string, offsetof(settings, hidden_extensions)},
    {"EKA_RESET_SECONDS", parse_ordinal, offsetof(settings, reset_seconds)},
    {"EKA_CACHE", parse_switch, offsetof(settings, cache.is_on)},
    {"EKA_CACHE_FOLDER", parse_string, offsetof(settings, cache.folder)},
    {"EKA_CACHE_MEGABYTES", parse_ordinal, offsetof(settings, cache.megabytes)},
    {"EKA_TRACE_UNIFORMS", parse_trace_level, offsetof(settings, trace)},
    {"EKA_TRACE_FORMAT", parse_trace_format, offsetof(settings, trace.is_json)},
    {"EKA_TRACE_MATCH", parse_string, offsetof(settings, trace.patterns)},
    {"EKA_TRACE_FILE", parse_string, offsetof(settings, trace.path)},
    {"EKA_TRACE_VERDICT", parse_string, offsetof(settings, trace.verdict_path)},
    {"EKA_SAVE_SHADERS", parse_string, offsetof(settings, trace.shader_folder)},
    {"EKA_DUMP_FRAME", parse_ordinal, offsetof(settings, trace.dump_frame)},
    {"EKA_DUMP_DRAW", parse_ordinal, offsetof(settings, trace.dump_draw)},
    {"EKA_SCREENSHOT_DATA", parse_string, offsetof(settings, screenshot.path)},
    {"EKA_SCREENSHOT_FRAME", parse_ordinal, offsetof(settings, screenshot.frame)},
};

static settings current = {
    .cache = {.is_on = true, .megabytes = DEFAULT_CACHE_MEGABYTES},
    .screenshot.frame = 1,
    .reset_seconds = DEFAULT_RESET_SECONDS,
};

/* The texts that `current` was made from and may point into, by row of the table. */
static char *texts[ARRAY_SIZE(table)];

/* `place` is that of an attribute in a file, or NULL for a variable. */
static void apply(const struct setting *setting, const char *name, const char *text, const char *place)
{
    char *copy = text && *text ? strdup(text) : NULL;
    if (!copy)
        return;
    const char *wanted = setting->parse(copy, (char *)&current + setting->offset);
    if (!wanted) {
        free(texts[setting - table]);
        texts[setting - table] = copy;
        return;
    }
    free(copy);
    bool is_list = setting->parse == parse_debug_words;
    log_message("%s%signoring %s%s=%s: it takes %s", place ? place : "", place ? ": " : "", is_list ? "part of " : "",
                name, text, wanted);
    for (size_t i = 0; is_list && i < ARRAY_SIZE(debug_words); i++)
        log_message("  %-10s %s", debug_words[i].word, debug_words[i].meaning);
}

/* Unlike tolower(), this does not depend on the locale. */
static bool is_attribute_of(const char *attribute, const char *variable)
{
    for (variable += strlen("EKA_"); *variable; variable++, attribute++) {
        if (*attribute != (*variable == '_' ? '_' : *variable - 'A' + 'a'))
            return false;
    }
    return !*attribute;
}

static void apply_attribute(const char *name, const char *text, const char *place)
{
    for (const struct setting *setting = table; setting < table + ARRAY_SIZE(table); setting++) {
        if (is_attribute_of(name, setting->variable)) {
            apply(setting, name, text, place);
            return;
        }
    }
    log_message("%s: ignoring %s: there is no such setting", place, name);
}

/* A path within one of the user's folders (XDG Base Directory Specification). NULL if the user has no home. */
static char *find_user_path(const char *variable, const char *folder_in_home, const char *name)
{
    const char *folder = secure_getenv(variable);
    bool is_set = folder && folder[0] == '/';
    const char *start = is_set ? folder : secure_getenv("HOME");
    char *path;
    if (!start || start[0] != '/' || asprintf(&path, "%s%s/%s", start, is_set ? "" : folder_in_home, name) < 0)
        return NULL;
    return path;
}

static void read_settings(void)
{
    static char *default_cache_folder;
    current.cache.folder = default_cache_folder = find_user_path("XDG_CACHE_HOME", "/.cache", "eka");

    char *user_file = find_user_path("XDG_CONFIG_HOME", "/.config", "eka/settings.xml");
    settings_file_read(SYSTEM_FILE, apply_attribute);
    if (user_file)
        settings_file_read(user_file, apply_attribute);
    free(user_file);

    /* Some settings name files to write, so a program with raised privileges takes none from its caller. */
    for (const struct setting *setting = table; setting < table + ARRAY_SIZE(table); setting++)
        apply(setting, setting->variable, secure_getenv(setting->variable), NULL);
    if (current.trace.dump_draw && !current.trace.dump_frame)
        current.trace.dump_frame = 1;
}

const settings *settings_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &current;
}
