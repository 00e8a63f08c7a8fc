/* Versions, profiles and extensions, and what each gives to a shader. */
#include "compiler/glsl/compiler.h"

static const struct {
    const char *name;
    uint16_t desktop;
    uint16_t es;
    uint8_t flags;
} extensions[GLSL_EXTENSION_COUNT] = {
#define EXTENSION_ROW(name, desktop, es, flags) [GLSL_##name] = {"GL_" #name, desktop, es, flags},
    GLSL_EXTENSION_TABLE(EXTENSION_ROW)
#undef EXTENSION_ROW
};

static const struct {
    uint8_t cause;
    uint8_t effect;
} implications[] = {
#define IMPLICATION_ROW(cause, effect) {GLSL_##cause, GLSL_##effect},
    GLSL_IMPLICATION_TABLE(IMPLICATION_ROW)
#undef IMPLICATION_ROW
};

#define PACK_420 GLSL_ARB_shading_language_420pack

static const struct {
    const char *subject;
    glsl_condition condition;
} features[FEATURE_COUNT] = {
    [FEATURE_ARRAY_OF_ARRAYS] = {"an array of arrays", {430, 310, .extensions = {GLSL_ARB_arrays_of_arrays}}},
    [FEATURE_ARRAY_TYPE_SYNTAX] = {"an array size after a type", {120, .es = 100}},
    [FEATURE_ARRAY_VALUES] = {"using a whole array as a value", {120, .es = 300}},
    [FEATURE_BIT_OPERATORS] = {"a bitwise operator", {130, .es = 300}},
    [FEATURE_BLEND_INDEX] = {"layout(index)",
                             {330, .extensions = {GLSL_ARB_explicit_attrib_location, GLSL_EXT_blend_func_extended}}},
    [FEATURE_BLEND_SUPPORT] = {"a blend_support layout",
                               {.es = 320,
                                .extensions = {GLSL_KHR_blend_equation_advanced},
                                .stages = BIT(STAGE_FRAGMENT)}},
    [FEATURE_COHERENT_FETCH] = {"reading the framebuffer without layout(noncoherent)",
                                {.extensions = {GLSL_EXT_shader_framebuffer_fetch}, .stages = BIT(STAGE_FRAGMENT)}},
    [FEATURE_NONCOHERENT_FETCH] = {"layout(noncoherent)",
                                   {.extensions = {GLSL_EXT_shader_framebuffer_fetch_non_coherent},
                                    .stages = BIT(STAGE_FRAGMENT)}},
    [FEATURE_CONSERVATIVE_DEPTH] = {"a depth layout",
                                    {420, .extensions = {GLSL_ARB_conservative_depth, GLSL_AMD_conservative_depth},
                                     .stages = BIT(STAGE_FRAGMENT)}},
    [FEATURE_CONSTANT_BUILTIN_CALLS] = {"a call in a constant expression", {120, .es = 100}},
    [FEATURE_COORDINATE_CONVENTIONS] = {"a layout for gl_FragCoord",
                                        {150, .extensions = {GLSL_ARB_fragment_coord_conventions},
                                         .stages = BIT(STAGE_FRAGMENT)}},
    [FEATURE_DOUBLE_ATTRIBUTES] = {"a vertex input of doubles", {410, .extensions = {GLSL_ARB_vertex_attrib_64bit}}},
    [FEATURE_DOUBLES] = {"a double", {400, .extensions = {GLSL_ARB_gpu_shader_fp64, GLSL_ARB_vertex_attrib_64bit}}},
    [FEATURE_EXPLICIT_BINDING] = {"layout(binding)", {420, 310, .extensions = {PACK_420}}},
    [FEATURE_EXPLICIT_LOCATION] = {"layout(location)", {330, 300, .extensions = {GLSL_ARB_explicit_attrib_location}}},
    /* GLSL 1.10 lacks it on paper, but drivers accept it and shaders have it. */
    [FEATURE_FLOAT_SUFFIX] = {"the suffix `f'", {110, .es = 300}},
    [FEATURE_FRAGMENT_OUTPUT_INVARIANCE] = {"an invariant fragment output", {130, .es = 100}},
    [FEATURE_FREE_QUALIFIER_ORDER] = {"this order of qualifiers", {420, 310, .extensions = {PACK_420}}},
    [FEATURE_GEOMETRY_LAYOUTS] = {"a layout for primitives", {150, 320, .stages = BIT(STAGE_GEOMETRY)}},
    [FEATURE_GLOBAL_IN_OUT] = {"a global `in' or `out' variable",
                               {130, 300,
                                .extensions = {GLSL_ARB_explicit_attrib_location, GLSL_ARB_fragment_coord_conventions,
                                               GLSL_ARB_conservative_depth, GLSL_AMD_conservative_depth}}},
    [FEATURE_IMPLICIT_CONVERSIONS] = {"an implicit conversion", {.desktop = 120}},
    [FEATURE_IMPLICIT_UNSIGNED] = {"an implicit conversion to uint",
                                   {400, .extensions = {GLSL_MESA_shader_integer_functions}}},
    [FEATURE_INCLUDE] = {"a named string", {.extensions = {GLSL_ARB_shading_language_include}}},
    [FEATURE_INITIALIZER_LISTS] = {"an initialiser in braces", {420, .extensions = {PACK_420}}},
    [FEATURE_INT64] = {"a 64-bit integer", {.extensions = {GLSL_ARB_gpu_shader_int64}}},
    [FEATURE_INTEGER_INTERFACES] = {"an integer input or output", {130, .es = 300}},
    [FEATURE_INTERFACE_BLOCKS] = {"an `in' or `out' block", {150, .es = 320}},
    [FEATURE_LAYOUT_EXPRESSIONS] = {"a layout value that is not a literal", {.desktop = 440}},
    [FEATURE_MATRIX_FROM_MATRIX] = {"constructing a matrix from a matrix", {120, .es = 100}},
    [FEATURE_NAMED_UNIFORM_BLOCKS] = {"a block's instance name", {150, .es = 300}},
    [FEATURE_RANKED_OVERLOADS] = {"choosing the closest overload",
                                  {400, .extensions = {GLSL_MESA_shader_integer_functions, GLSL_ARB_gpu_shader_fp64,
                                                       GLSL_ARB_vertex_attrib_64bit, GLSL_ARB_gpu_shader_int64}}},
    [FEATURE_READ_ONLY_LOCALS] = {"a `const' whose value is not constant", {420, .extensions = {PACK_420}}},
    [FEATURE_REMAINDER] = {"the operator `%'", {130, .es = 300}},
    [FEATURE_RETURN_CONVERSIONS] = {"converting a returned value", {420, .extensions = {PACK_420}}},
    [FEATURE_SCALAR_SWIZZLES] = {"swizzling a scalar", {420, .extensions = {PACK_420}}},
    [FEATURE_STRUCT_VARYINGS] = {"passing a structure between stages", {150, .es = 300}},
    [FEATURE_UNIFORM_BLOCKS] = {"a uniform block", {140, 300, .extensions = {GLSL_ARB_uniform_buffer_object}}},
    [FEATURE_UNIFORM_INITIALIZERS] = {"initialising a uniform", {.desktop = 120}},
    [FEATURE_UNIFORM_LOCATIONS] = {"a uniform's location",
                                   {430, 310, .extensions = {GLSL_ARB_explicit_uniform_location}}},
    [FEATURE_UNSIGNED] = {"an unsigned literal", {130, .es = 300}},
    [FEATURE_UNSIZED_ARRAYS] = {"an array without a size", {.desktop = 110}},
    [FEATURE_VARIABLE_OPAQUE_INDEX] = {"a variable index into an array of samplers or uniform blocks",
                                       {400, .es = 320}},
    [FEATURE_VECTOR_LENGTH] = {"length() of a vector or matrix", {420, 310, .extensions = {PACK_420}}},
    [FEATURE_VERTEX_INPUT_ARRAYS] = {"an array as a vertex input", {.desktop = 150}},
};

static const uint16_t desktop_versions[] = {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
static const uint16_t es_versions[] = {100, 300, 310, 320};

const char *glsl_extension_name(glsl_extension extension)
{
    return extensions[extension].name;
}

bool glsl_version_reaches(const glsl_compiler *c, unsigned desktop, unsigned es)
{
    unsigned first = c->is_es ? es : desktop;
    return first && c->version >= first;
}

static bool is_in_stage(const glsl_compiler *c, const glsl_condition *condition)
{
    return !condition->stages || (condition->stages & BIT(c->stage));
}

static bool is_removed(const glsl_compiler *c, const glsl_condition *condition)
{
    return !c->is_compatibility && glsl_version_reaches(c, condition->core_removed, condition->es_removed);
}

static bool clause_holds(glsl_compiler *c, const glsl_condition *clause)
{
    if (!is_in_stage(c, clause) || is_removed(c, clause))
        return false;
    if (glsl_version_reaches(c, clause->desktop, clause->es))
        return true;
    for (unsigned i = 0; i < ARRAY_SIZE(clause->extensions) && clause->extensions[i]; i++) {
        glsl_extension extension = clause->extensions[i];
        if (c->extension_states[extension] == EXTENSION_WARNS) {
            glsl_warn(c, c->token.position, "the extension %s is used", extensions[extension].name);
            c->extension_states[extension] = EXTENSION_ENABLED;
        }
        if (c->extension_states[extension] == EXTENSION_ENABLED)
            return true;
    }
    return false;
}

bool glsl_allows(glsl_compiler *c, const glsl_condition *condition)
{
    while (!clause_holds(c, condition)) {
        if (!condition->has_alternative)
            return false;
        condition++;
    }
    return true;
}

bool glsl_has(glsl_compiler *c, glsl_feature feature)
{
    return clause_holds(c, &features[feature].condition);
}

static bool extension_exists(const glsl_compiler *c, glsl_extension extension)
{
    if ((extensions[extension].flags & GLSL_EXTENSION_ES_100_ONLY) && c->version != 100)
        return false;
    return c->options->extensions[extension] &&
           glsl_version_reaches(c, extensions[extension].desktop, extensions[extension].es);
}

static const char *version_text(glsl_compiler *c, unsigned version)
{
    return arena_printf(c->pool, "GLSL %s%u.%02u", c->is_es ? "ES " : "", version / 100, version % 100);
}

static void list_remedies(glsl_compiler *c, const glsl_condition *clause, text_buffer *remedies)
{
    unsigned first = c->is_es ? clause->es : clause->desktop;
    if (first > c->version)
        text_printf(remedies, "%s%s", remedies->length ? " or " : "", version_text(c, first));
    for (unsigned i = 0; i < ARRAY_SIZE(clause->extensions) && clause->extensions[i]; i++) {
        if (extension_exists(c, clause->extensions[i]))
            text_printf(remedies, "%s#extension %s", remedies->length ? " or " : "",
                        extensions[clause->extensions[i]].name);
    }
}

void glsl_fail_condition(glsl_compiler *c, source_position position, const char *subject,
                         const glsl_condition *condition)
{
    text_buffer remedies = {.pool = c->pool};
    bool has_stage = false;
    do {
        has_stage |= is_in_stage(c, condition);
        if (is_in_stage(c, condition) && !is_removed(c, condition))
            list_remedies(c, condition, &remedies);
    } while ((condition++)->has_alternative);

    if (!has_stage)
        glsl_error(c, position, "%s is not available in a %s shader", subject, shader_stage_name(c->stage));
    if (!remedies.length)
        glsl_error(c, position, "%s is not available in %s", subject, version_text(c, c->version));
    glsl_error(c, position, "%s needs %s, and this shader is %s", subject, remedies.data, version_text(c, c->version));
}

void glsl_require(glsl_compiler *c, source_position position, glsl_feature feature)
{
    if (!glsl_has(c, feature))
        glsl_fail_condition(c, position, features[feature].subject, &features[feature].condition);
}

static bool is_listed(const uint16_t *versions, size_t count, unsigned highest, uint64_t version)
{
    for (size_t i = 0; i < count; i++) {
        if (versions[i] == version)
            return version <= highest;
    }
    return false;
}

static noreturn void fail_version(glsl_compiler *c, source_position position, uint64_t version)
{
    text_buffer known = {.pool = c->pool};
    for (size_t i = 0; i < ARRAY_SIZE(desktop_versions) && desktop_versions[i] <= c->options->max_desktop_version; i++)
        text_printf(&known, "%s%u", known.length ? ", " : "", desktop_versions[i]);
    for (size_t i = 0; i < ARRAY_SIZE(es_versions) && es_versions[i] <= c->options->max_es_version; i++)
        text_printf(&known, "%s%u%s", known.length ? ", " : "", es_versions[i], i ? " es" : "");
    glsl_error(c, position, "#version %llu%s is not supported; this context has %s", (unsigned long long)version,
               c->is_es && version != 100 ? " es" : "", text_string(&known));
}

/* GLSL 4.60, 3.3. */
static void set_profile(glsl_compiler *c, source_position position, const char *profile)
{
    bool context_has_compatibility = c->options->api == GLSL_API_COMPATIBILITY;
    if (!profile) {
        c->is_compatibility = !c->is_es && (c->version < 140 || (c->version == 140 && context_has_compatibility));
        return;
    }
    if (c->version < 150)
        glsl_error(c, position, "#version %u takes no profile", c->version);
    c->is_compatibility = strcmp(profile, "compatibility") == 0;
    if (!c->is_es && !c->is_compatibility && strcmp(profile, "core") != 0)
        glsl_error(c, position, "`%s' is not a profile: expected core, compatibility or es", profile);
    if (c->is_compatibility && !context_has_compatibility)
        glsl_error(c, position, "this context does not have the compatibility profile");
}

void glsl_set_version(glsl_compiler *c, source_position position, uint64_t version, const char *profile)
{
    c->is_es = version == 100 || (profile && strcmp(profile, "es") == 0);
    if (c->is_es ? !is_listed(es_versions, ARRAY_SIZE(es_versions), c->options->max_es_version, version)
                 : !is_listed(desktop_versions, ARRAY_SIZE(desktop_versions), c->options->max_desktop_version, version))
        fail_version(c, position, version);
    c->version = (uint16_t)version;
    set_profile(c, position, profile);

    for (glsl_extension extension = 1; extension < GLSL_EXTENSION_COUNT; extension++) {
        if ((extensions[extension].flags & GLSL_EXTENSION_STARTS_ENABLED) && extension_exists(c, extension))
            c->extension_requests[extension] = c->extension_states[extension] = EXTENSION_ENABLED;
    }
}

void glsl_set_default_version(glsl_compiler *c)
{
    source_position start = {.line = 1, .column = 1};
    glsl_set_version(c, start, c->options->api == GLSL_API_ES ? 100 : 110, NULL);
}

glsl_extension glsl_find_extension(const glsl_compiler *c, const char *name)
{
    for (glsl_extension extension = 1; extension < GLSL_EXTENSION_COUNT; extension++) {
        if (strcmp(extensions[extension].name, name) == 0 && extension_exists(c, extension))
            return extension;
    }
    return GLSL_NO_EXTENSION;
}

static void apply_requests(glsl_compiler *c)
{
    uint8_t *states = c->extension_states;
    memcpy(states, c->extension_requests, sizeof(c->extension_states));
    for (size_t i = 0; i < ARRAY_SIZE(implications); i++) {
        if (states[implications[i].effect] == EXTENSION_DISABLED)
            states[implications[i].effect] = states[implications[i].cause];
    }
}

void glsl_set_extension_behavior(glsl_compiler *c, source_position position, const char *name, const char *behavior)
{
    bool is_required = strcmp(behavior, "require") == 0;
    glsl_extension_state state = EXTENSION_ENABLED;
    if (strcmp(behavior, "warn") == 0)
        state = EXTENSION_WARNS;
    else if (strcmp(behavior, "disable") == 0)
        state = EXTENSION_DISABLED;
    else if (!is_required && strcmp(behavior, "enable") != 0)
        glsl_error(c, position, "`%s' is not a behaviour: expected require, enable, warn or disable", behavior);

    if (strcmp(name, "all") == 0) {
        if (state == EXTENSION_ENABLED)
            glsl_error(c, position, "cannot %s all extensions", behavior);
        for (glsl_extension extension = 1; extension < GLSL_EXTENSION_COUNT; extension++)
            c->extension_requests[extension] = extension_exists(c, extension) ? state : EXTENSION_DISABLED;
        apply_requests(c);
        return;
    }

    glsl_extension extension = glsl_find_extension(c, name);
    if (extension == GLSL_ARB_compatibility && state != EXTENSION_DISABLED)
        c->is_compatibility = true;
    if (extension)
        c->extension_requests[extension] = state;
    else if (is_required)
        glsl_error(c, position, "the extension %s is not supported in %s", name, version_text(c, c->version));
    else
        glsl_warn(c, position, "the extension %s is not supported in %s", name, version_text(c, c->version));
    apply_requests(c);
}
