/* Logs the calls that set and query uniforms, and warns of those that do not do what they were meant to. */
#include <math.h>

#include "gl/availability.h"
#include "gl/program/program.h"
#include "gl/program/trace/tracer.h"
#include "util/half.h"
#include "util/hash.h"

/* From here up, half floats are whole numbers. */
#define HALF_FIRST_WITHOUT_FRACTION 1024.0f

/* Origins only add a hint to a warning, so a long name is cut, and far locations share an entry. */
#define ORIGIN_NAME_SIZE 64
#define ORIGIN_COUNT 256

/* The latest look-up of each location, in any program: the likely origin of a stale one. */
typedef struct location_origin {
    GLuint program;
    GLint location;
    char name[ORIGIN_NAME_SIZE];
} location_origin;

static location_origin origins[ORIGIN_COUNT];
static pthread_mutex_t origins_lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t hash_sources(const gl_program *program)
{
    /* A sum, since the order of attachment means nothing. */
    uint64_t hash = 0;
    for (uint32_t i = 0; i < program->shader_count; i++)
        hash += hash_bytes(program->shaders[i]->compiled_source, program->shaders[i]->compiled_size);
    return hash;
}

static void inherit_names(arena *pool, traced_executable *traced, const gl_executable *previous)
{
    const traced_executable *earlier = previous->trace;
    const linked_program *linked = previous->linked;
    traced->earlier_name_count = MAX(linked->locations.count, earlier->earlier_name_count);
    traced->earlier_names = ARENA_NEW_ARRAY(pool, const char *, traced->earlier_name_count);
    for (uint32_t i = 0; i < traced->earlier_name_count; i++) {
        const uniform_location *entry = gl_find_location(linked, i);
        if (entry && earlier->is_located[entry->uniform - linked->uniforms.items])
            traced->earlier_names[i] = arena_strdup(pool, entry->uniform->name);
        else if (i < earlier->earlier_name_count && earlier->earlier_names[i])
            traced->earlier_names[i] = arena_strdup(pool, earlier->earlier_names[i]);
    }
}

void gl_trace_link(gl_context *ctx, const gl_program *program, gl_executable *executable)
{
    uint64_t source_hash = hash_sources(program);
    if (trace_options()->shader_folder && program->shader_count)
        trace_save_shaders(ctx, program, source_hash, executable->linked);
    if (executable->linked)
        gl_trace_load(program, executable, source_hash);
}

void gl_trace_load(const gl_program *program, gl_executable *executable, uint64_t hash)
{
    arena *pool = &executable->pool;
    executable->trace = ARENA_NEW(pool, traced_executable);
    *executable->trace = (traced_executable){
        .source_hash = hash,
        .is_located = ARENA_NEW_ARRAY(pool, bool, executable->linked->uniforms.count),
        .is_set = ARENA_NEW_ARRAY(pool, bool, executable->linked->uniforms.count),
    };
    if (program->executable)
        inherit_names(pool, executable->trace, program->executable);
}

static void log_call(const gl_context *ctx, trace_record record)
{
    record.event = "call";
    record.call = gl_command_name_of(ctx->command);
    if (trace_options()->logs_calls)
        trace_write(&record);
}

gl_sentence trace_element_name(const linked_uniform *uniform, uint32_t element)
{
    gl_sentence name;
    gl_sentence_write(&name, "%s", uniform->name);
    if (uniform->is_array)
        gl_sentence_append(&name, "[%u]", element);
    return name;
}

static gl_sentence element_name(const uniform_location *place)
{
    return trace_element_name(place->uniform, place->element);
}

void gl_trace_call(gl_context *ctx, GLuint program, const char *name, GLint number)
{
    log_call(ctx, (trace_record){.program = program, .name = name, .number_key = "number", .number = number});
}

/* Inputs and outputs are no uniforms, in any sense. */
static bool is_traced_kind(gl_resource_kind kind)
{
    return kind != RESOURCE_INPUT && kind != RESOURCE_OUTPUT && kind != RESOURCE_FEEDBACK_VARYING;
}

void gl_trace_get_index(gl_context *ctx, const gl_resource_list *list, const char *name, GLuint index)
{
    GLuint program = list->executable->program_name;
    if (list->kind == RESOURCE_UNIFORM) {
        gl_trace_call(ctx, program, name, index);
    } else if (is_traced_kind(list->kind)) {
        log_call(ctx, (trace_record){.program = program, .name = name, .number_key = "index", .number = (GLint)index});
        if (index == GL_INVALID_INDEX)
            trace_explain_missing_resource(ctx, list, name);
    }
}

static void note_uniform_location(gl_context *ctx, const gl_executable *executable, const char *name, GLint location)
{
    traced_executable *traced = executable->trace;
    const uniform_location *place = gl_find_location(executable->linked, location);
    traced->missing_name_is_latest = !place;
    if (!place) {
        traced->has_other_missing_names |= *traced->missing_name.text && strcmp(traced->missing_name.text, name) != 0;
        gl_sentence_write(&traced->missing_name, "%s", name);
        trace_explain_missing_uniform(ctx, executable, name);
        return;
    }
    traced->is_located[place->uniform - executable->linked->uniforms.items] = true;

    pthread_mutex_lock(&origins_lock);
    location_origin *origin = &origins[location % ARRAY_SIZE(origins)];
    *origin = (location_origin){.program = executable->program_name, .location = location};
    snprintf(origin->name, sizeof(origin->name), "%s", name);
    pthread_mutex_unlock(&origins_lock);
}

void gl_trace_get_location(gl_context *ctx, const gl_resource_list *list, const char *name, GLint location)
{
    if (!is_traced_kind(list->kind))
        return;
    GLuint program = list->executable->program_name;
    log_call(ctx, (trace_record){.program = program, .name = name, .number_key = "location", .number = location});
    if (list->kind == RESOURCE_UNIFORM)
        note_uniform_location(ctx, list->executable, name, location);
    else if (location < 0)
        trace_explain_missing_resource(ctx, list, name);
}

void gl_trace_get_value(gl_context *ctx, const gl_executable *executable, const uniform_location *source)
{
    const linked_uniform *uniform = source->uniform;
    gl_sentence name = element_name(source);
    log_call(ctx,
             (trace_record){
                 .program = executable->program_name,
                 .name = name.text,
                 .value = scalar_list_of_uniform(uniform, gl_uniform_words(executable, uniform, source->element), 1),
             });
}

/* Says where the application may have got a location from, if not from this executable. */
static gl_sentence describe_origin(const gl_executable *executable, GLint location)
{
    pthread_mutex_lock(&origins_lock);
    location_origin origin = origins[(GLuint)location % ARRAY_SIZE(origins)];
    pthread_mutex_unlock(&origins_lock);

    const traced_executable *traced = executable ? executable->trace : NULL;
    gl_sentence sentence = {""};
    if (traced && (GLuint)location < traced->earlier_name_count && traced->earlier_names[location])
        gl_sentence_write(&sentence, "; it was that of %s before the program was linked again",
                          traced->earlier_names[location]);
    else if (origin.program && origin.location == location)
        gl_sentence_write(&sentence, "; it was last looked up for %s in program %u", origin.name, origin.program);
    return sentence;
}

/* A location holds for one link of one program, so it is stale unless that link gave it out, or the shader chose it. */
static void check_location(gl_context *ctx, const gl_executable *executable, const uniform_location *target,
                           GLint location)
{
    if (target &&
        (target->is_reserved || executable->trace->is_located[target->uniform - executable->linked->uniforms.items]))
        return;
    gl_sentence origin = describe_origin(executable, location);
    if (target)
        trace_warn(ctx, executable, WARNING_STALE_LOCATION, target->uniform->name,
                   "location %d, which is that of %s, was not looked up since program %u was linked%s", location,
                   target->uniform->name, executable->program_name, origin.text);
    else
        trace_warn(ctx, executable, WARNING_STALE_LOCATION, NULL, "program %u has no uniform at location %d%s",
                   executable->program_name, location, origin.text);
}

/* Every float loses digits in 16 bits. What matters is to lose all of them, or to have none left for a fraction. */
static bool fits_half(float value, float *stored)
{
    *stored = half_to_float(float_to_half(value));
    return !isfinite(value) || *stored == value || (*stored != 0 && fabsf(value) < HALF_FIRST_WITHOUT_FRACTION);
}

/* NULL if a stage can hold the scalar. Else the kind of number that the stage has, with its value in `held`. */
static const char *find_misfit(const gl_context *ctx, const linked_uniform *uniform,
                               const uniform_association *association, uint32_t word, scalar_text *held)
{
    const pipe_stage_caps *caps = &ctx->caps->stages[association->stage];
    type_base base = uniform->type->base;
    bool is_narrow = precision_is_narrow(uniform->precision);
    bool is_packed = association->format == UNIFORM_FORMAT_PACKED_16;
    int64_t integer = base == TYPE_INT ? (int64_t)(int32_t)word : (int64_t)word;

    if (base == TYPE_FLOAT && (is_packed || (is_narrow && caps->fp16))) {
        float stored;
        bool fits = fits_half(bits_to_float(word), &stored);
        *held = scalar_to_text(TYPE_FLOAT, float_to_bits(stored));
        return fits ? NULL : "a 16-bit float";
    }
    if (association->format == UNIFORM_FORMAT_INT_AS_FLOAT) {
        *held = scalar_to_text(TYPE_FLOAT, float_to_bits((float)integer));
        return (int64_t)(float)integer == integer ? NULL : "a float";
    }
    if ((base == TYPE_INT || base == TYPE_UINT) && (is_packed || (is_narrow && caps->int16))) {
        int32_t stored = base == TYPE_INT ? (int16_t)word : (uint16_t)word;
        *held = scalar_to_text(TYPE_INT, stored);
        return stored == integer ? NULL : "a 16-bit integer";
    }
    return NULL;
}

static void check_element(gl_context *ctx, const gl_executable *executable, const uniform_location *place)
{
    const linked_uniform *uniform = place->uniform;
    const uint32_t *words = gl_uniform_words(executable, uniform, place->element);
    for (uint32_t i = 0; i < uniform->type->scalar_count; i++) {
        if (isnan(gl_scalar_as_real(uniform->type->base, gl_uniform_scalar(words, uniform->type->base, i))))
            trace_warn(ctx, executable, WARNING_NAN, uniform->name, "component %u of %s is set to NaN", i,
                       element_name(place).text);

        for (uint32_t j = 0; j < uniform->association_count; j++) {
            const uniform_association *association = &uniform->associations[j];
            scalar_text held;
            const char *holder = find_misfit(ctx, uniform, association, words[i], &held);
            if (holder && place->element < association->element_count)
                trace_warn(ctx, executable, WARNING_DOES_NOT_FIT, uniform->name,
                           "%s is set to %s, but the %s shader has it as %s, where it is %s", element_name(place).text,
                           scalar_to_text(uniform->type->base, words[i]).text, shader_stage_name(association->stage),
                           holder, held.text);
        }
    }
}

/* A uniform whose own type is narrower than the call's keeps only so much of a value. */
static void check_narrowing(gl_context *ctx, const gl_uniform_setting *setting, const linked_uniform *uniform,
                            uint32_t count)
{
    type_base base = uniform->type->base;
    type_base given = gl_widened_base(base);
    for (uint32_t i = 0; given != base && i < count * uniform->type->scalar_count; i++) {
        uint32_t word = setting->values[i];
        uint32_t kept = gl_narrow_scalar(base, word);
        float stored;
        bool fits = base == TYPE_FLOAT16 ? fits_half(bits_to_float(word), &stored)
                                         : gl_scalar_as_integer(base, kept) == gl_scalar_as_integer(given, word);
        if (!fits)
            trace_warn(ctx, setting->executable, WARNING_DOES_NOT_FIT, uniform->name,
                       "%s is set to %s, but as a %s that is %s", uniform->name, scalar_to_text(given, word).text,
                       type_scalar(base)->name, scalar_to_text(base, kept).text);
    }
}

static void check_setting(gl_context *ctx, const gl_uniform_setting *setting, const uniform_location *target,
                          uint32_t count, const char *fault)
{
    const gl_executable *executable = setting->executable;
    const char *call = gl_command_name_of(ctx->command);
    if (!executable) {
        gl_sentence origin = describe_origin(NULL, setting->location);
        trace_warn(ctx, NULL, WARNING_NO_PROGRAM, NULL, "%s sets location %d while %s%s", call, setting->location,
                   ctx->program.pipeline ? "the pipeline has no active program: call glActiveShaderProgram"
                                         : "no program is in use",
                   origin.text);
        return;
    }
    if (target || setting->fault == UNIFORM_BAD_LOCATION)
        check_location(ctx, executable, target, setting->location);
    if (!target)
        return;
    if (fault) {
        trace_warn(ctx, executable, WARNING_WRONG_CALL, target->uniform->name, "%s does nothing: %s", call, fault);
        return;
    }

    executable->trace->is_set[target->uniform - executable->linked->uniforms.items] |= count > 0;
    check_narrowing(ctx, setting, target->uniform, count);
    for (uint32_t i = 0; i < count; i++)
        check_element(ctx, executable, &(uniform_location){.uniform = target->uniform, .element = target->element + i});
}

/* The name that a set of location -1 was meant for, where that is plain; else NULL. */
static const char *guess_missing_name(const gl_executable *executable, GLint location)
{
    if (!executable)
        return NULL;
    traced_executable *traced = executable->trace;
    bool is_plain = traced->missing_name_is_latest || !traced->has_other_missing_names;
    traced->missing_name_is_latest = false;
    return location == -1 && is_plain && *traced->missing_name.text ? traced->missing_name.text : NULL;
}

void gl_trace_set(gl_context *ctx, const gl_uniform_setting *setting)
{
    const gl_executable *executable = setting->executable;
    const uniform_location *target = executable ? gl_find_location(executable->linked, setting->location) : NULL;
    gl_sentence fault;
    bool has_failed = setting->fault > UNIFORM_IGNORED;
    if (has_failed)
        gl_explain_uniform_fault(setting, &fault);

    /* GL reads no values beyond the uniform's end, so they need not exist. Of a call that did nothing, one is shown. */
    uint32_t count = setting->count > 0 && setting->values;
    if (target && !has_failed)
        count = MIN((uint32_t)setting->count, target->uniform->element_count - target->element);

    gl_sentence name = target ? element_name(target) : (gl_sentence){""};
    const char *missing_name = guess_missing_name(executable, setting->location);
    gl_uniform_call call = setting->call;
    log_call(ctx, (trace_record){
                      .program = executable ? executable->program_name : 0,
                      .name = target ? name.text : missing_name,
                      .number_key = "location",
                      .number = setting->location,
                      .value = {.base = call.base == UNIFORM_CALL_HANDLE ? TYPE_UINT64 : call.base,
                                .words = setting->values,
                                .count = count * call.rows * call.columns,
                                .group_size = call.transpose ? call.columns : call.rows},
                      .message = has_failed ? fault.text
                                 : target   ? NULL
                                            : "ignored",
                  });
    if (trace_options()->warns)
        check_setting(ctx, setting, target, count, has_failed ? fault.text : NULL);
}
