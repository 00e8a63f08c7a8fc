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
    return clause_holds(c, &glsl_features[feature].condition);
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
        glsl_fail_condition(c, position, glsl_features[feature].subject, &glsl_features[feature].condition);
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
