/* glUniform (GL 4.6, 7.6.1): check the call, store the exact value, and pass on what changed. */
#include <stdio.h>

#include "gl/program/program.h"
#include "gl/program/trace/trace.h"
#include "gl/program/uniform.h"
#include "util/float_mode.h"

#define FLOAT_SIGN_BIT 0x80000000u

gl_uniform_call gl_uniform_call_for(const shader_type *type)
{
    if (type_kind_of(type) == TYPE_KIND_OPAQUE)
        return (gl_uniform_call){.base = TYPE_INT, .rows = 1, .columns = 1};
    type_base base = type->base == TYPE_BOOL ? TYPE_INT : gl_widened_base(type->base);
    return (gl_uniform_call){.base = base, .rows = type->rows, .columns = type->columns};
}

gl_uniform_call_name gl_name_uniform_call(gl_uniform_call call, bool as_vector)
{
    static const char *const suffixes[TYPE_BASE_COUNT] = {
        [TYPE_FLOAT] = "f",  [TYPE_INT] = "i",     [TYPE_UINT] = "ui",
        [TYPE_DOUBLE] = "d", [TYPE_INT64] = "i64", [TYPE_UINT64] = "ui64",
    };
    const char *suffix = suffixes[call.base];
    gl_uniform_call_name name;
    if (call.base == UNIFORM_CALL_HANDLE)
        snprintf(name.text, sizeof(name.text), "glUniformHandleui64%sARB", as_vector ? "v" : "");
    else if (call.columns == 1)
        snprintf(name.text, sizeof(name.text), "glUniform%u%s%s%s", call.rows, suffix, as_vector ? "v" : "",
                 call.base == TYPE_INT64 || call.base == TYPE_UINT64 ? "ARB" : "");
    else if (call.columns == call.rows)
        snprintf(name.text, sizeof(name.text), "glUniformMatrix%u%sv", call.rows, suffix);
    else
        snprintf(name.text, sizeof(name.text), "glUniformMatrix%ux%u%sv", call.columns, call.rows, suffix);
    return name;
}

/* A boolean takes 32-bit values of any type, and a sampler or an image takes a unit or a handle. */
static bool call_suits(gl_uniform_call call, const shader_type *type)
{
    if (type->base == TYPE_SAMPLER || type->base == TYPE_IMAGE)
        return (call.base == TYPE_INT || call.base == UNIFORM_CALL_HANDLE) && call.rows == 1;
    if (call.rows != type->rows || call.columns != type->columns)
        return false;
    return call.base == type->base ||
           (type->base == TYPE_BOOL ? type_bases[call.base].bits == 32 : call.base == gl_widened_base(type->base));
}

static uint32_t unit_count(const gl_executable *executable, const linked_uniform *uniform)
{
    return uniform->type->base == TYPE_IMAGE ? MAX_IMAGE_UNITS : executable->texture_unit_count;
}

static gl_uniform_fault check_units(const gl_context *ctx, const gl_executable *executable,
                                    const linked_uniform *uniform, gl_uniform_call call, const uint32_t *values,
                                    uint32_t count)
{
    if (call.base == UNIFORM_CALL_HANDLE)
        return uniform->is_declared_bindless ? UNIFORM_SET : UNIFORM_TAKES_NO_HANDLE;
    if (uniform->type->base == TYPE_IMAGE && gl_is_es(ctx))
        return UNIFORM_UNIT_IS_FIXED;
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] >= unit_count(executable, uniform))
            return UNIFORM_BAD_UNIT;
    }
    return UNIFORM_SET;
}

/* One word of an element's exact value, given the application's values for that element. */
static uint32_t exact_word(const uint32_t *values, uint32_t index, gl_uniform_call call, type_base base)
{
    uint32_t width = uniform_scalar_words(call.base);
    uint32_t scalar = index / width;
    if (call.transpose)
        scalar = scalar % call.rows * call.columns + scalar / call.rows;
    uint32_t word = values[scalar * width + index % width];
    if (base != TYPE_BOOL)
        return base == call.base ? word : gl_narrow_scalar(base, word);
    /* Both of a float's zeros are false. Its bits say so in any floating-point mode. */
    return (call.base == TYPE_FLOAT ? word & ~FLOAT_SIGN_BIT : word) != 0;
}

static bool are_equal(const uint32_t *words, const uint32_t *values, size_t first, size_t count)
{
    return memcmp(&words[first], &values[first], count * sizeof(uint32_t)) == 0;
}

/* A run of a uniform's elements. */
typedef struct element_range {
    uint32_t first;
    uint32_t end;
} element_range;

/* These three store `count` elements, and return the shortest run that holds all of them that changed. */
static element_range store_converted(uint32_t *words, const uint32_t *values, uint32_t count, gl_uniform_call call,
                                     type_base base)
{
    uint32_t size = call.rows * call.columns * uniform_scalar_words(call.base);
    element_range changed = {0};
    for (uint32_t element = 0; element < count; element++, words += size, values += size) {
        uint32_t difference = 0;
        for (uint32_t i = 0; i < size; i++) {
            uint32_t word = exact_word(values, i, call, base);
            difference |= words[i] ^ word;
            words[i] = word;
        }
        if (difference)
            changed = (element_range){changed.end ? changed.first : element, element + 1};
    }
    return changed;
}

/* Into a bindless uniform, whose elements have room for a handle. */
static element_range store_units(uint32_t *words, const uint32_t *units, uint32_t count)
{
    for (size_t i = 0; i < count; i++) {
        words[2 * i] = units[i];
        words[2 * i + 1] = 0;
    }
    return (element_range){0, count};
}

static element_range store_verbatim(uint32_t *words, const uint32_t *values, uint32_t count, size_t size)
{
    if (!count || are_equal(words, values, 0, count * size))
        return (element_range){0};

    element_range changed = {0, count};
    while (changed.end > 1 && are_equal(words, values, (changed.end - 1) * size, size))
        changed.end--;
    while (changed.first + 1 < changed.end && are_equal(words, values, changed.first * size, size))
        changed.first++;
    memcpy(words, values, changed.end * size * sizeof(uint32_t));
    return changed;
}

/* Applications set most uniforms to the values that they already have, so only what differs reaches the stages. */
static void store_elements(gl_executable *executable, const uniform_location *target, uint32_t count,
                           gl_uniform_call call, const uint32_t *values)
{
    const linked_uniform *uniform = target->uniform;
    uint32_t *words = gl_uniform_words(executable, uniform, target->element);
    type_base base = uniform->type->base;
    element_range changed;
    if (uniform->is_bindless && call.base == TYPE_INT)
        changed = store_units(words, values, count);
    else if ((base == call.base && !call.transpose) || gl_uniform_names_unit(uniform))
        changed = store_verbatim(words, values, count, uniform->words_per_element);
    else
        changed = store_converted(words, values, count, call, base);
    if (changed.end)
        gl_uniform_propagate(executable, uniform, target->element + changed.first, changed.end - changed.first);
}

static bool is_ignored_location(const linked_program *linked, GLint location)
{
    return location == -1 ||
           ((uint32_t)location < linked->locations.count && linked->locations.items[location].is_reserved);
}

static gl_uniform_fault try_set(const gl_context *ctx, gl_executable *executable, GLint location, GLsizei count,
                                gl_uniform_call call, const uint32_t *values)
{
    if (!executable)
        return UNIFORM_NO_PROGRAM;
    if (count < 0)
        return UNIFORM_NEGATIVE_COUNT;
    const uniform_location *target = gl_find_location(executable->linked, location);
    if (!target)
        return is_ignored_location(executable->linked, location) ? UNIFORM_IGNORED : UNIFORM_BAD_LOCATION;

    const linked_uniform *uniform = target->uniform;
    if (!call_suits(call, uniform->type))
        return UNIFORM_WRONG_CALL;
    if (count > 1 && !uniform->is_array)
        return UNIFORM_NOT_AN_ARRAY;
    if (call.transpose && !gl_version_at_least(ctx, 20, 30))
        return UNIFORM_CANNOT_TRANSPOSE;

    /* Values beyond the end of the array are ignored. */
    uint32_t kept = MIN((uint32_t)count, uniform->element_count - target->element);
    gl_uniform_fault fault =
        gl_uniform_names_unit(uniform) ? check_units(ctx, executable, uniform, call, values, kept) : UNIFORM_SET;
    if (fault == UNIFORM_SET)
        store_elements(executable, target, kept, call, values);
    return fault;
}

/* The faults of a call whose location is good. */
static GLenum explain_misuse(const gl_uniform_setting *setting, const linked_uniform *uniform, gl_sentence *sentence)
{
    bool is_image = uniform->type->base == TYPE_IMAGE;
    switch (setting->fault) {
    case UNIFORM_WRONG_CALL:
        gl_sentence_write(sentence, "%s has type %s, which takes %s", uniform->name, uniform->type->name,
                          gl_name_uniform_call(gl_uniform_call_for(uniform->type), uniform->is_array).text);
        return GL_INVALID_OPERATION;
    case UNIFORM_NOT_AN_ARRAY:
        gl_sentence_write(sentence, "the count is %d, but %s is one %s and no array", setting->count, uniform->name,
                          uniform->type->name);
        return GL_INVALID_OPERATION;
    case UNIFORM_CANNOT_TRANSPOSE:
        gl_sentence_write(sentence, "OpenGL ES 2.0 cannot transpose %s", uniform->name);
        return GL_INVALID_VALUE;
    case UNIFORM_UNIT_IS_FIXED:
        gl_sentence_write(sentence, "in OpenGL ES, only layout(binding) can give image %s its unit", uniform->name);
        return GL_INVALID_OPERATION;
    case UNIFORM_TAKES_NO_HANDLE:
        gl_sentence_write(sentence, "%s takes no handle: it needs layout(%s)", uniform->name,
                          is_image ? "bindless_image" : "bindless_sampler");
        return GL_INVALID_OPERATION;
    default:
        gl_sentence_write(sentence, "%s %s takes %s unit from 0 to %u, not GL_TEXTURE0 or a texture's name",
                          is_image ? "image" : "sampler", uniform->name, is_image ? "an image" : "a texture",
                          unit_count(setting->executable, uniform) - 1);
        return GL_INVALID_VALUE;
    }
}

GLenum gl_explain_uniform_fault(const gl_uniform_setting *setting, gl_sentence *sentence)
{
    switch (setting->fault) {
    case UNIFORM_NO_PROGRAM:
        gl_sentence_write(sentence, "no program is in use");
        return GL_INVALID_OPERATION;
    case UNIFORM_NEGATIVE_COUNT:
        gl_sentence_write(sentence, "the count is negative: %d", setting->count);
        return GL_INVALID_VALUE;
    case UNIFORM_BAD_LOCATION:
        gl_sentence_write(sentence, "program %u has no uniform at location %d", setting->executable->program_name,
                          setting->location);
        return GL_INVALID_OPERATION;
    default:
        return explain_misuse(setting, gl_find_location(setting->executable->linked, setting->location)->uniform,
                              sentence);
    }
}

/* Kept apart, so that a call that goes well pays nothing for errors or tracing. */
static NEVER_INLINE void report(gl_context *ctx, const gl_uniform_setting *setting)
{
    if (ctx->program.is_traced) {
        float_mode saved = float_mode_enter();
        gl_trace_set(ctx, setting);
        float_mode_leave(saved);
    }
    if (setting->fault > UNIFORM_IGNORED) {
        gl_sentence sentence;
        GLenum error = gl_explain_uniform_fault(setting, &sentence);
        gl_error(ctx, error, "%s", sentence.text);
    }
}

static void set_uniform(gl_context *ctx, GLint location, GLsizei count, gl_uniform_call call, const void *values,
                        gl_executable *executable)
{
    gl_uniform_fault fault = try_set(ctx, executable, location, count, call, values);
    if (UNLIKELY(fault > UNIFORM_IGNORED || ctx->program.is_traced))
        report(ctx, &(gl_uniform_setting){executable, location, count, call, values, fault});
}

void gl_set_uniform(gl_context *ctx, GLint location, GLsizei count, gl_uniform_call call, const void *values)
{
    set_uniform(ctx, location, count, call, values, ctx->program.executable);
}

void gl_set_program_uniform(gl_context *ctx, GLuint program, GLint location, GLsizei count, gl_uniform_call call,
                            const void *values)
{
    gl_executable *executable = gl_executable_lookup(ctx, program);
    if (executable)
        set_uniform(ctx, location, count, call, values, executable);
}
