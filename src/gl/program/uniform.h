/*
 * Uniforms in the GL layer. docs/uniforms.md tells the whole story.
 *
 * A uniform has one exact value, among its executable's words. glUniform writes there, and every query reads there, so
 * what a device can hold never shows in the API. When a value changes, gl_uniform_propagate() converts it into each
 * stage that is associated with it. None of this hashes, locks or allocates.
 */
#pragma once

#include "gl/program/executable.h"
#include "gl/program/scalar.h"
#include "gl/program/sentence.h"
#include "gl/types.h"

#define UNIFORM_CALL_HANDLE TYPE_SAMPLER

/*
 * Which of the glUniform calls was made: glUniformMatrix2x3fv is {TYPE_FLOAT, 3, 2}. glUniformHandleui64ARB has
 * the base UNIFORM_CALL_HANDLE. It fits in a register.
 */
typedef struct gl_uniform_call {
    uint8_t base; /* type_base */
    uint8_t rows;
    uint8_t columns;
    bool transpose;
} gl_uniform_call;

/* Room for the longest of the names below. */
typedef struct gl_uniform_call_name {
    char text[32];
} gl_uniform_call_name;

/* Why a glUniform call did nothing, if so. Those after UNIFORM_IGNORED are errors. */
typedef enum gl_uniform_fault {
    UNIFORM_SET,
    /* Location -1, or one that an inactive uniform reserved: no error. */
    UNIFORM_IGNORED,
    UNIFORM_NO_PROGRAM,
    UNIFORM_NEGATIVE_COUNT,
    UNIFORM_BAD_LOCATION,
    UNIFORM_WRONG_CALL,
    UNIFORM_NOT_AN_ARRAY,
    UNIFORM_CANNOT_TRANSPOSE,
    UNIFORM_BAD_UNIT,
    /* ES has an image take its unit from the shader alone. */
    UNIFORM_UNIT_IS_FIXED,
    UNIFORM_TAKES_NO_HANDLE,
} gl_uniform_fault;

/* A glUniform call, and what came of it. */
typedef struct gl_uniform_setting {
    /* NULL if no program was in use. */
    const gl_executable *executable;
    GLint location;
    GLsizei count;
    gl_uniform_call call;
    const uint32_t *values;
    gl_uniform_fault fault;
} gl_uniform_setting;

/* uniform_set.c */
/* Says what was wrong with a call that was neither carried out nor ignored, and returns its error. */
GLenum gl_explain_uniform_fault(const gl_uniform_setting *setting, gl_sentence *sentence);
/* The whole of every glUniform call, and of every glProgramUniform call. */
void gl_set_uniform(gl_context *ctx, GLint location, GLsizei count, gl_uniform_call call, const void *values);
void gl_set_program_uniform(gl_context *ctx, GLuint program, GLint location, GLsizei count, gl_uniform_call call,
                            const void *values);
/* The call that suits a type best, and a call's name, such as "glUniform3f" or, as a vector, "glUniform3fv". */
gl_uniform_call gl_uniform_call_for(const shader_type *type);
gl_uniform_call_name gl_name_uniform_call(gl_uniform_call call, bool as_vector);

/* uniform_storage.c */
/* Converts some elements of a uniform's exact value into each stage's storage, and advances the versions. */
void gl_uniform_propagate(gl_executable *executable, const linked_uniform *uniform, uint32_t first, uint32_t count);
/* "native", "int-as-float", "boolean" or "packed-16". */
const char *gl_uniform_format_name(uniform_format format);

/* Whether it is a sampler or an image, whose value is a unit or, if it is bindless, perhaps a handle. */
static inline bool gl_uniform_names_unit(const linked_uniform *uniform)
{
    return uniform->type->base == TYPE_SAMPLER || uniform->type->base == TYPE_IMAGE;
}

static inline uint32_t *gl_uniform_words(const gl_executable *executable, const linked_uniform *uniform,
                                         uint32_t element)
{
    return &executable->words[uniform->first_word + element * uniform->words_per_element];
}

/* Of one element of a sampler or an image. Only a handle has a high word. */
static inline bool gl_uniform_holds_handle(const linked_uniform *uniform, const uint32_t *words)
{
    return uniform->is_bindless && words[1];
}

/* What a location names, or NULL. */
static inline const uniform_location *gl_find_location(const linked_program *linked, GLint location)
{
    const uniform_location *entry =
        (uint32_t)location < linked->locations.count ? &linked->locations.items[location] : NULL;
    return entry && entry->uniform ? entry : NULL;
}

typedef enum gl_sampler_difference {
    /* They need different textures, such as a 2D one and a cube map. */
    SAMPLERS_DIFFER_IN_TARGET,
    /* That, or they read one texture in different ways, as sampler2D and sampler2DShadow do. */
    SAMPLERS_DIFFER_IN_TYPE,
} gl_sampler_difference;

typedef struct gl_sampler_conflict {
    const linked_uniform *first;
    const linked_uniform *second;
    shader_stage second_stage;
    uint32_t unit;
} gl_sampler_conflict;

/* Looks for two samplers that name one texture unit, and differ so. */
bool gl_find_sampler_conflict(gl_executable *executable, gl_sampler_difference difference,
                              gl_sampler_conflict *conflict);
/* The same, among the stages in the mask, which may be those of several programs. */
bool gl_find_stage_sampler_conflict(gl_executable *const stages[STAGE_COUNT], uint32_t stage_mask,
                                    gl_sampler_difference difference, gl_sampler_conflict *conflict);
void gl_explain_sampler_conflict(const gl_sampler_conflict *conflict, gl_sentence *sentence);
void gl_update_sampler_conflict(gl_executable *executable);

/* uniform_query.c */
/* The whole of glGetUniform and glGetnUniform. */
void gl_get_uniform(gl_context *ctx, GLuint program, GLint location, GLsizei capacity, GLenum type, void *values);
