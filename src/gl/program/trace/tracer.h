/* What the tracer's own files share. */
#pragma once

#include "gl/context.h"
#include "gl/program/trace/trace.h"
#include "gl/program/trace/value_text.h"

/* What is known of an executable's use. It lives in the executable's arena. */
typedef struct traced_executable {
    /* Of the sources, so that a program that is built again and again is warned of once. */
    uint64_t source_hash;
    /* For each uniform: whether the application has asked for its location, and whether it has set it. */
    bool *is_located;
    bool *is_set;
    /* For each location that an earlier link of the program gave out, the name that it had; else NULL. */
    const char **earlier_names;
    uint32_t earlier_name_count;
    /* The name that last gave location -1; whether any other did; whether no set or look-up has come since. */
    gl_sentence missing_name;
    bool has_other_missing_names;
    bool missing_name_is_latest;
} traced_executable;

typedef enum trace_warning {
    WARNING_OPTIMISED_OUT,
    WARNING_UNKNOWN_NAME,
    WARNING_WRONG_CALL,
    WARNING_NO_PROGRAM,
    WARNING_STALE_LOCATION,
    WARNING_NEVER_SET,
    WARNING_SAMPLER_CONFLICT,
    WARNING_INCOMPLETE_TEXTURE,
    WARNING_SHORT_BUFFER,
    WARNING_NAN,
    WARNING_DOES_NOT_FIT,
    WARNING_COUNT,
} trace_warning;

/* One copy of a value, outside the API. */
typedef struct trace_storage {
    /* A stage's name, or a block's. */
    const char *place;
    uint32_t offset;
    const char *format;
    scalar_list value;
} trace_storage;

/* A line of the trace. What is NULL or empty is left out. */
typedef struct trace_record {
    /* "call", "warning" or "dump". */
    const char *event;
    GLuint program;
    const char *call;
    const char *warning;
    const char *type;
    const char *name;
    /* A location, an index or the like, under the key `number_key`. */
    const char *number_key;
    int64_t number;
    scalar_list value;
    const char *message;
    const trace_storage *storage;
    uint32_t storage_count;
} trace_record;

/* trace_output.c */
const trace_settings *trace_options(void);
/* Writes the record, unless its name does not match the patterns. */
void trace_write(const trace_record *record);
/* Writes and reports a warning, once for its name or, with none, for its text. `executable` may be NULL. */
void trace_warn(gl_context *ctx, const gl_executable *executable, trace_warning warning, const char *name,
                const char *format, ...) PRINTF_LIKE(5, 6);
/* Whether the coming draw is one to dump; and the end of that draw. */
bool trace_is_dump_draw(void);
void trace_end_draw(void);

/* trace_calls.c: "tint", or "weights[2]". */
gl_sentence trace_element_name(const linked_uniform *uniform, uint32_t element);

/* trace_names.c: warns of a name that has no location, or no index, and says why. */
void trace_explain_missing_uniform(gl_context *ctx, const gl_executable *executable, const char *name);
void trace_explain_missing_resource(gl_context *ctx, const gl_resource_list *list, const char *name);

/* trace_draw.c: the executables that run some of these stages, each once. Returns how many there are. */
unsigned trace_list_executables(const gl_context *ctx, uint32_t stages, gl_executable *executables[STAGE_COUNT]);

/* trace_dump.c */
void trace_dump(gl_context *ctx, uint32_t stages);

/* save_shaders.c */
void trace_save_shaders(const gl_context *ctx, const gl_program *program, uint64_t source_hash, bool is_linked);
