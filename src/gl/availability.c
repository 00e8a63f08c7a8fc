/* Decides what a context offers: its versions, its extensions, and so its commands and enums. */
#include "gl/availability.h"

#include <stdio.h>
#include <stdlib.h>

#include "gl/context.h"
#include "gl/version.h"
#include "util/settings.h"

static const struct {
    unsigned highest;
    /* Below this, the API does not exist. */
    unsigned lowest;
} built_versions[GL_API_COUNT] = {
    [GL_API_COMPATIBILITY] = {.highest = 46, .lowest = 10},
    [GL_API_CORE] = {.highest = 46, .lowest = 31},
    [GL_API_ES1] = {.highest = 11, .lowest = 11},
    [GL_API_ES2] = {.highest = 32, .lowest = 20},
};

unsigned gl_highest_version(const pipe_screen *screen, gl_api api)
{
    bool is_es = api == GL_API_ES1 || api == GL_API_ES2;
    unsigned device_limit = is_es ? screen->caps.max_es_version : screen->caps.max_gl_version;
    unsigned user_limit = is_es ? settings_get()->es_version : settings_get()->gl_version;

    unsigned version = MIN(built_versions[api].highest, device_limit);
    if (user_limit)
        version = MIN(version, user_limit);
    return version >= built_versions[api].lowest ? version : 0;
}

static unsigned glsl_version_of(gl_api api, unsigned version)
{
    if (api == GL_API_ES1)
        return 0;
    if (api == GL_API_ES2)
        return version < 30 ? 100 : version * 10;
    if (version >= 33)
        return version * 10;
    if (version >= 30)
        return 130 + (version - 30) * 10;
    return version >= 21 ? 120 : 110;
}

static void write_version_strings(gl_context *ctx)
{
    static const char *const prefixes[GL_API_COUNT] = {
        [GL_API_COMPATIBILITY] = "", [GL_API_CORE] = "", [GL_API_ES1] = "OpenGL ES-CM ", [GL_API_ES2] = "OpenGL ES "};
    const char *profile = "";
    if (gl_version_at_least(ctx, 32, NO_VERSION))
        profile = ctx->api == GL_API_CORE ? " (Core Profile)" : " (Compatibility Profile)";

    snprintf(ctx->version_string, sizeof(ctx->version_string), "%s%u.%u%s Eka %s", prefixes[ctx->api],
             ctx->version / 10, ctx->version % 10, profile, EKA_VERSION);
    snprintf(ctx->glsl_version_string, sizeof(ctx->glsl_version_string), "%s%u.%02u",
             gl_is_es(ctx) ? "OpenGL ES GLSL ES " : "", ctx->glsl_version / 100, ctx->glsl_version % 100);
    snprintf(ctx->renderer_string, sizeof(ctx->renderer_string), "Eka %s", ctx->screen->name);
}

static void add_interface(gl_context *ctx, const gl_interface *interface)
{
    const uint16_t *enums = interface->items + interface->command_count;
    for (unsigned i = 0; i < interface->command_count; i++)
        ctx->lacks_command[interface->items[i]] = false;
    for (unsigned i = 0; i < interface->enum_count; i++)
        ctx->known_enums[enums[i] / 8] |= BIT(enums[i] % 8);
}

/* The user's list holds names with or without "GL_". A last "*" stands for any ending. */
static bool is_hidden(const char *name)
{
    static const char separators[] = ", ";
    static const char prefix[] = "GL_";
    const char *word = settings_get()->hidden_extensions;
    while (word && *(word += strspn(word, separators))) {
        size_t length = strcspn(word, separators);
        const char *spelling = strncmp(word, prefix, strlen(prefix)) == 0 ? name : name + strlen(prefix);
        bool is_pattern = word[length - 1] == '*';
        if (strncmp(word, spelling, length - is_pattern) == 0 && (is_pattern || !spelling[length]))
            return true;
        word += length;
    }
    return false;
}

static bool is_offered(const gl_context *ctx, size_t index)
{
    const gl_extension_offer *offer = &gl_extension_offers[index];
    return offer->interface.api == ctx->api && (!offer->unfinished || debug_enabled(DEBUG_UNFINISHED)) &&
           gl_extension_offer_applies(ctx, ctx->caps, index) && !is_hidden(offer->name);
}

static bool add_extensions(gl_context *ctx)
{
    ctx->extension_names = calloc(gl_extension_offer_count, sizeof(*ctx->extension_names));
    if (!ctx->extension_names)
        return false;

    size_t length = 0;
    for (size_t i = 0; i < gl_extension_offer_count; i++) {
        const gl_extension_offer *offer = &gl_extension_offers[i];
        if (!is_offered(ctx, i))
            continue;
        ctx->extensions[offer->extension] = true;
        ctx->extension_names[ctx->extension_count++] = offer->name;
        length += strlen(offer->name) + 1;
        add_interface(ctx, &offer->interface);
    }

    /* The last name has a space after it too, since old programs search for a name and its space. */
    char *end = ctx->extension_string = calloc(length + 1, 1);
    for (unsigned i = 0; end && i < ctx->extension_count; i++)
        end = stpcpy(stpcpy(end, ctx->extension_names[i]), " ");
    return end != NULL;
}

bool gl_availability_init(gl_context *ctx)
{
    ctx->glsl_version = glsl_version_of(ctx->api, ctx->version);
    write_version_strings(ctx);

    memset(ctx->lacks_command, true, sizeof(ctx->lacks_command));
    for (size_t i = 0; i < gl_version_interface_count; i++) {
        const gl_interface *interface = &gl_version_interfaces[i];
        if (interface->api == ctx->api && interface->version <= ctx->version)
            add_interface(ctx, interface);
    }
    return add_extensions(ctx);
}

void gl_availability_free(gl_context *ctx)
{
    free(ctx->extension_names);
    free(ctx->extension_string);
}

static int compare_extension_name(const void *name, const void *item)
{
    return strcmp(name, *(const char *const *)item);
}

bool gl_has_extension_named(const gl_context *ctx, const char *name)
{
    return bsearch(name, ctx->extension_names, ctx->extension_count, sizeof(char *), compare_extension_name) != NULL;
}
