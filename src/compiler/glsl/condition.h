/* When a keyword, a built-in or a feature of the language exists. */
#pragma once

#include "compiler/glsl/glsl.h"

typedef struct glsl_compiler glsl_compiler;

typedef struct glsl_condition {
    /* The first versions that have it, or 0 for none. */
    uint16_t desktop;
    uint16_t es;
    /* Any of these also gives it. */
    uint8_t extensions[6];
    /* The first versions that no longer have it, or 0. The compatibility profile removes nothing. */
    uint16_t core_removed;
    uint16_t es_removed;
    /* A mask of the stages that have it, or 0 for all. */
    uint8_t stages;
    /* It also holds if the next condition of its array does. */
    bool has_alternative;
} glsl_condition;

typedef enum glsl_feature {
    FEATURE_ALL_IMAGE_FORMATS,
    FEATURE_ANY_INDEX,
    FEATURE_ANY_LOCATION,
    FEATURE_ANY_OFFSET,
    FEATURE_ARRAY_OF_ARRAYS,
    FEATURE_ARRAY_TYPE_SYNTAX,
    FEATURE_ARRAY_VALUES,
    FEATURE_ATOMIC_COUNTERS,
    FEATURE_BIT_OPERATORS,
    FEATURE_BLEND_INDEX,
    FEATURE_BLEND_SUPPORT,
    FEATURE_COHERENT_FETCH,
    FEATURE_COMPUTE,
    FEATURE_CONSERVATIVE_DEPTH,
    FEATURE_CONSTANT_BUILTIN_CALLS,
    FEATURE_COOPERATIVE_MATRICES,
    FEATURE_COORDINATE_CONVENTIONS,
    FEATURE_DOUBLES,
    FEATURE_DOUBLE_ATTRIBUTES,
    FEATURE_EARLY_FRAGMENT_TESTS,
    FEATURE_ENHANCED_LAYOUTS,
    FEATURE_EXPLICIT_BINDING,
    FEATURE_EXPLICIT_LOCATION,
    FEATURE_EXPLICIT_TYPES,
    FEATURE_EXTENDED_VARYINGS,
    FEATURE_FEEDBACK_LAYOUTS,
    FEATURE_FLOAT16,
    FEATURE_FLOAT_SUFFIX,
    FEATURE_FRAGMENT_OUTPUT_INVARIANCE,
    FEATURE_FREE_QUALIFIER_ORDER,
    FEATURE_GEOMETRY,
    FEATURE_GEOMETRY_LAYOUTS,
    FEATURE_GLOBAL_IN_OUT,
    FEATURE_HANDLES,
    FEATURE_IMAGES,
    FEATURE_IMPLICIT_CONVERSIONS,
    FEATURE_IMPLICIT_UNSIGNED,
    FEATURE_INCLUDE,
    FEATURE_INITIALIZER_LISTS,
    FEATURE_INT16,
    FEATURE_INT64,
    FEATURE_INTEGER_INTERFACES,
    FEATURE_INTERFACE_BLOCKS,
    FEATURE_INTERPOLANT_SWIZZLES,
    FEATURE_INVOCATIONS,
    FEATURE_LATE_LENGTH,
    FEATURE_LAYOUT_EXPRESSIONS,
    FEATURE_MATRIX_FROM_MATRIX,
    FEATURE_MEMBER_LOCATIONS,
    FEATURE_MEMORY_SCOPES,
    FEATURE_NAMED_UNIFORM_BLOCKS,
    FEATURE_NONCOHERENT_FETCH,
    FEATURE_NORM16_IMAGES,
    FEATURE_POST_DEPTH_COVERAGE,
    FEATURE_RANKED_OVERLOADS,
    FEATURE_READ_ONLY_LOCALS,
    FEATURE_REMAINDER,
    FEATURE_REPEATED_LAYOUTS,
    FEATURE_RETURN_CONVERSIONS,
    FEATURE_SCALAR_SWIZZLES,
    FEATURE_STORAGE_BLOCKS,
    FEATURE_STREAMS,
    FEATURE_STRUCT_VARYINGS,
    FEATURE_SUBROUTINE_INDICES,
    FEATURE_TESSELLATION,
    FEATURE_TESS_CONTROL_LAYOUTS,
    FEATURE_TESS_EVALUATION_LAYOUTS,
    FEATURE_UNIFORM_BLOCKS,
    FEATURE_UNIFORM_INITIALIZERS,
    FEATURE_UNIFORM_LOCATIONS,
    FEATURE_UNSIGNED,
    FEATURE_UNSIZED_ARRAYS,
    FEATURE_VARIABLE_MEMORY_INDEX,
    FEATURE_VARIABLE_OPAQUE_INDEX,
    FEATURE_VARYING_LOCATIONS,
    FEATURE_VECTOR_LENGTH,
    FEATURE_VERTEX_INPUT_ARRAYS,
    FEATURE_COUNT,
} glsl_feature;

typedef struct glsl_feature_row {
    /* What an error calls it. */
    const char *subject;
    glsl_condition condition;
} glsl_feature_row;

extern const glsl_feature_row glsl_features[FEATURE_COUNT];

typedef enum glsl_extension_state {
    EXTENSION_DISABLED,
    EXTENSION_ENABLED,
    EXTENSION_WARNS,
} glsl_extension_state;

/* Warns if the condition holds only through an extension whose behaviour is `warn`. */
bool glsl_allows(glsl_compiler *c, const glsl_condition *condition);
bool glsl_has(glsl_compiler *c, glsl_feature feature);
/* Fails the compile, and says which version or extension would do, unless the shader has the feature. */
void glsl_require(glsl_compiler *c, source_position position, glsl_feature feature);
noreturn void glsl_fail_condition(glsl_compiler *c, source_position position, const char *subject,
                                  const glsl_condition *condition);

/* Whether the shader's version is at least the one given for its kind. 0 means never. */
bool glsl_version_reaches(const glsl_compiler *c, unsigned desktop, unsigned es);

/* `profile` is NULL if #version names none. */
void glsl_set_version(glsl_compiler *c, source_position position, uint64_t version, const char *profile);
void glsl_set_default_version(glsl_compiler *c);

/* Returns GLSL_NO_EXTENSION unless this shader may enable the extension. */
glsl_extension glsl_find_extension(const glsl_compiler *c, const char *name);
void glsl_set_extension_behavior(glsl_compiler *c, source_position position, const char *name, const char *behavior);
