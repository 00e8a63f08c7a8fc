/* The process's one trace: its options, its place in frames and draws, and its lines as text or as JSON. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "gl/program/trace/tracer.h"
#include "util/hash.h"
#include "util/log.h"

static const char *const warning_names[WARNING_COUNT] = {
    [WARNING_OPTIMISED_OUT] = "optimised-out",
    [WARNING_UNKNOWN_NAME] = "unknown-name",
    [WARNING_WRONG_CALL] = "wrong-call",
    [WARNING_NO_PROGRAM] = "no-program",
    [WARNING_STALE_LOCATION] = "stale-location",
    [WARNING_NEVER_SET] = "never-set",
    [WARNING_SAMPLER_CONFLICT] = "sampler-conflict",
    [WARNING_INCOMPLETE_TEXTURE] = "incomplete-texture",
    [WARNING_SHORT_BUFFER] = "short-buffer",
    [WARNING_NAN] = "nan",
    [WARNING_DOES_NOT_FIT] = "does-not-fit",
};

static struct {
    trace_settings options;
    /* NULL while there is no trace. */
    FILE *stream;
    /* Guards the stream and all below. */
    pthread_mutex_t lock;
    /* Of the coming draw. */
    uint64_t frame;
    uint64_t draw;
    bool has_dumped;
    /* The hashes of the causes that were warned of. */
    hash_map causes;
    arena pool;
} trace = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A stream of its own on stderr too, so that a line is one write, whatever the program does to its streams. */
static FILE *open_stream(const char *path)
{
    FILE *stream = path ? fopen(path, "ae") : NULL;
    if (path && !stream)
        log_message("cannot write the trace to %s: %s", path, strerror(errno));
    return stream ? stream : fdopen(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "a");
}

static void start(const trace_settings *options)
{
    if (trace.stream)
        fclose(trace.stream);
    bool is_on = options->logs_calls || options->warns || options->dump_frame || options->shader_folder;
    trace.stream = is_on ? open_stream(options->path) : NULL;
    trace.options = *options;
    trace.frame = 1;
    trace.draw = 1;
    trace.has_dumped = false;
    arena_release(&trace.pool);
    trace.causes = (hash_map){.pool = &trace.pool};
}

static void start_from_settings(void)
{
    start(&settings_get()->trace);
}

bool gl_trace_is_on(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_from_settings);
    return trace.stream != NULL;
}

void gl_trace_start(const trace_settings *options)
{
    gl_trace_is_on();
    start(options);
}

static __attribute__((destructor)) void tell_of_missed_dump(void)
{
    if (trace.stream && trace.options.dump_frame && !trace.has_dumped)
        log_message("nothing was dumped: there was no such draw, and the program ended in frame %" PRIu64, trace.frame);
}

const trace_settings *trace_options(void)
{
    return &trace.options;
}

bool trace_is_dump_draw(void)
{
    pthread_mutex_lock(&trace.lock);
    bool is_chosen =
        trace.frame == trace.options.dump_frame && (!trace.options.dump_draw || trace.draw == trace.options.dump_draw);
    trace.has_dumped |= is_chosen;
    pthread_mutex_unlock(&trace.lock);
    return is_chosen;
}

void trace_end_draw(void)
{
    pthread_mutex_lock(&trace.lock);
    trace.draw++;
    pthread_mutex_unlock(&trace.lock);
}

void gl_trace_end_frame(void)
{
    if (!gl_trace_is_on())
        return;
    pthread_mutex_lock(&trace.lock);
    trace.frame++;
    trace.draw = 1;
    pthread_mutex_unlock(&trace.lock);
}

/* fnmatch() would take an array's brackets for a set, so only * is special. A name also matches its own parts. */
static bool matches_pattern(const char *pattern, const char *end, const char *name)
{
    const char *after_star = NULL;
    const char *star_reach = NULL;
    while (pattern != end || (*name && *name != '.' && *name != '[')) {
        if (pattern != end && *pattern == '*') {
            after_star = ++pattern;
            star_reach = name;
        } else if (pattern != end && *pattern == *name) {
            pattern++;
            name++;
        } else if (after_star && *star_reach) {
            pattern = after_star;
            name = ++star_reach;
        } else {
            return false;
        }
    }
    return true;
}

static bool is_wanted(const char *name)
{
    const char *rest = trace.options.patterns;
    if (!rest)
        return true;
    while (name && *rest) {
        const char *end = strchrnul(rest, ',');
        if (matches_pattern(rest, end, name))
            return true;
        rest = *end ? end + 1 : end;
    }
    return false;
}

static void write_text(FILE *stream, const trace_record *record)
{
    fprintf(stream, "eka: frame %" PRIu64 " draw %" PRIu64 " program %u:", trace.frame, trace.draw, record->program);
    if (record->warning) {
        fprintf(stream, " warning: %s [%s]\n", record->message, record->warning);
        return;
    }
    const char *words[] = {record->call, record->type, record->name};
    for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
        if (words[i])
            fprintf(stream, " %s", words[i]);
    }
    if (record->number_key)
        fprintf(stream, " (%s %" PRId64 ")", record->number_key, record->number);
    if (record->value.count)
        fputs(" = ", stream);
    print_scalars(stream, &record->value);
    if (record->message)
        fprintf(stream, "%s %s", record->call || record->name ? ";" : "", record->message);

    for (uint32_t i = 0; i < record->storage_count; i++) {
        const trace_storage *storage = &record->storage[i];
        fprintf(stream, "\neka:     %s +%u %s%s", storage->place, storage->offset, storage->format,
                storage->value.count ? ": " : "");
        print_scalars(stream, &storage->value);
    }
    fputc('\n', stream);
}

/* The length of the UTF-8 sequence of two or more bytes that starts here, or 0 if none does (RFC 3629, 4). */
static size_t sequence_length(const unsigned char *bytes)
{
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    unsigned lowest = bytes[0] == 0xe0 ? 0xa0 : bytes[0] == 0xf0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xed ? 0x9f : bytes[0] == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < length; i++) {
        if (bytes[i] < 0x80 || bytes[i] > 0xbf)
            return 0;
    }
    return length;
}

/* An application may ask for any bytes as a name. Those that are no UTF-8 are taken for Latin-1. */
static void write_json_member(FILE *stream, const char *before, const char *key, const char *string)
{
    if (!string)
        return;
    fprintf(stream, "%s\"%s\": \"", before, key);
    for (const unsigned char *rest = (const unsigned char *)string; *rest;) {
        bool is_plain = *rest >= ' ' && *rest <= '~' && *rest != '"' && *rest != '\\';
        size_t length = is_plain ? 1 : sequence_length(rest);
        if (length)
            fwrite(rest, 1, length, stream);
        else
            fprintf(stream, "\\u%04x", *rest);
        rest += MAX(length, 1);
    }
    fputc('"', stream);
}

static void write_json_value(FILE *stream, const scalar_list *value)
{
    if (!value->count)
        return;
    fputs(", \"value\": ", stream);
    print_scalars_as_json(stream, value);
}

static void write_json(FILE *stream, const trace_record *record)
{
    write_json_member(stream, "{", "event", record->event);
    fprintf(stream, ", \"frame\": %" PRIu64 ", \"draw\": %" PRIu64 ", \"program\": %u", trace.frame, trace.draw,
            record->program);
    write_json_member(stream, ", ", "call", record->call);
    write_json_member(stream, ", ", "warning", record->warning);
    write_json_member(stream, ", ", "name", record->name);
    write_json_member(stream, ", ", "type", record->type);
    if (record->number_key)
        fprintf(stream, ", \"%s\": %" PRId64, record->number_key, record->number);
    write_json_value(stream, &record->value);
    write_json_member(stream, ", ", "message", record->message);

    for (uint32_t i = 0; i < record->storage_count; i++) {
        const trace_storage *storage = &record->storage[i];
        write_json_member(stream, i ? ", {" : ", \"storage\": [{", "place", storage->place);
        fprintf(stream, ", \"offset\": %u", storage->offset);
        write_json_member(stream, ", ", "format", storage->format);
        write_json_value(stream, &storage->value);
        fputs(i + 1 < record->storage_count ? "}" : "}]", stream);
    }
    fputs("}\n", stream);
}

void trace_write(const trace_record *record)
{
    if (!record->warning && !is_wanted(record->name))
        return;
    pthread_mutex_lock(&trace.lock);
    if (trace.options.is_json)
        write_json(trace.stream, record);
    else
        write_text(trace.stream, record);
    /* The line that matters most is the last before a crash. */
    fflush(trace.stream);
    pthread_mutex_unlock(&trace.lock);
}

static void remember_cause(void *cause)
{
    map_find_or_add(&trace.causes, arena_copy(&trace.pool, cause, sizeof(uint64_t)), sizeof(uint64_t))->value = &trace;
}

static bool is_new_cause(const gl_executable *executable, trace_warning warning, const char *subject)
{
    const uint64_t parts[] = {executable ? executable->trace->source_hash : 0, warning,
                              hash_bytes(subject, strlen(subject))};
    uint64_t cause = hash_bytes(parts, sizeof(parts));

    pthread_mutex_lock(&trace.lock);
    bool is_new = !map_find(&trace.causes, &cause, sizeof(cause));
    /* Without the memory to remember it, the warning merely comes again. */
    if (is_new)
        arena_guard(remember_cause, &cause);
    pthread_mutex_unlock(&trace.lock);
    return is_new;
}

static void record_verdict(const char *path)
{
    FILE *verdict = fopen(path, "ae");
    if (!verdict || fputc('\n', verdict) == EOF || fclose(verdict) != 0)
        log_message("cannot note the warning in %s: %s", path, strerror(errno));
}

void trace_warn(gl_context *ctx, const gl_executable *executable, trace_warning warning, const char *name,
                const char *format, ...)
{
    /* A warning that has no name could concern any, so no pattern hides it. */
    if (!trace.options.warns || (name && !is_wanted(name)))
        return;

    gl_sentence sentence;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence.text, sizeof(sentence.text), format, arguments);
    va_end(arguments);
    if (!is_new_cause(executable, warning, name ? name : sentence.text))
        return;

    trace_write(&(trace_record){
        .event = "warning",
        .program = executable ? executable->program_name : 0,
        .warning = warning_names[warning],
        .name = name,
        .message = sentence.text,
    });
    if (trace.options.verdict_path)
        record_verdict(trace.options.verdict_path);
    gl_debug_report(ctx, GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_OTHER, warning + 1, GL_DEBUG_SEVERITY_MEDIUM,
                    sentence.text);
}
