/* Tables of named parameters, such as a light's, from which every form of their setter and getter works. */
#pragma once

#include "gl/types.h"

/* What a call such as glLightf, glLightiv or glLightxv was given. */
typedef struct gl_arguments {
    /* GL_FLOAT, GL_DOUBLE, GL_INT or GL_FIXED. */
    GLenum type;
    bool is_vector;
    const void *values;
} gl_arguments;

typedef enum gl_parameter_kind {
    /* Floats. */
    PARAMETER_NUMBER,
    /* Floats, of which integers are fractions. */
    PARAMETER_COLOR,
    PARAMETER_ENUM,
    PARAMETER_BOOL,
} gl_parameter_kind;

typedef struct gl_parameter {
    GLenum name;
    gl_parameter_kind kind;
    /* Where it lies in the struct that the table describes. */
    uint32_t offset;
    uint8_t count;
    uint8_t choice_count;
    const GLenum *choices;
    /* For a number: NULL, or whether a value is legal. */
    bool (*accepts)(float value);
} gl_parameter;

#define PARAMETER_CHOICES(...)                                                                                         \
    .choices = (const GLenum[]){__VA_ARGS__}, .choice_count = sizeof((const GLenum[]){__VA_ARGS__}) / sizeof(GLenum)

bool gl_is_not_negative(float value);

void gl_arguments_to_floats(gl_arguments arguments, unsigned count, bool is_color, float *floats);

/* A table ends with a row of zeros. NULL comes with GL_INVALID_ENUM. */
const gl_parameter *gl_parameter_find(gl_context *ctx, const gl_parameter *table, GLenum name);
/* These two take NULL too, and then do nothing. False comes with an error. */
bool gl_parameter_set(gl_context *ctx, const gl_parameter *parameter, void *object, gl_arguments arguments);
void gl_parameter_get(const gl_parameter *parameter, const void *object, GLenum type, void *destination);
