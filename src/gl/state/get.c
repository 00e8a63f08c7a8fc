/* glGet, glEnable and their kin. The rows that they look up are in each folder's api.py. */
#include "gl/program/compiler_options.h"
#include "gl/selector/selectors.h"
#include "gl/state/commands.h"
#include "gl/state/setters.h"

static bool check_lookup(gl_context *ctx, gl_lookup result, GLenum name, GLuint index, const char *what)
{
    if (result == LOOKUP_UNKNOWN)
        gl_error_enum(ctx, name, what);
    else if (result == LOOKUP_BAD_INDEX)
        gl_error(ctx, GL_INVALID_VALUE, "0x%04X has no index %u", name, index);
    else if (result == LOOKUP_INVALID)
        gl_error(ctx, GL_INVALID_OPERATION, "0x%04X does not apply to the active unit or the bound object", name);
    return result == LOOKUP_FOUND;
}

bool gl_switch_is_on(const gl_switch *found)
{
    return found->flag ? *found->flag : (*found->mask & found->bits & -found->bits) != 0;
}

static void set_switch(gl_context *ctx, const gl_switch *found, bool on)
{
    if (found->flag)
        gl_update(ctx, *found->flag, on, found->dirty);
    else
        gl_update(ctx, *found->mask, on ? *found->mask | found->bits : *found->mask & ~found->bits, found->dirty);
}

static bool find_switch(gl_context *ctx, GLenum name, bool indexed, GLuint index, gl_switch *found)
{
    unsigned *selector = indexed ? gl_unit_selector_of(ctx, name, index) : NULL;
    if (selector) {
        unsigned selected = *selector;
        *selector = index;
        bool is_found = find_switch(ctx, name, false, 0, found);
        *selector = selected;
        return is_found;
    }
    gl_lookup result = gl_lookup_switch(ctx, name, indexed, index, found);
    return check_lookup(ctx, result, name, index, indexed ? "an indexed capability" : "a capability of this context");
}

void gl_set_enabled(gl_context *ctx, GLenum name, bool indexed, GLuint index, bool on)
{
    gl_switch found;
    if (find_switch(ctx, name, indexed, index, &found))
        set_switch(ctx, &found, on);
}

GLboolean gl_get_enabled(gl_context *ctx, GLenum name, bool indexed, GLuint index)
{
    gl_switch found;
    return find_switch(ctx, name, indexed, index, &found) && gl_switch_is_on(&found);
}

void gl_get_state(gl_context *ctx, GLenum name, bool indexed, GLuint index, GLenum type, void *destination)
{
    unsigned *selector = indexed ? gl_unit_selector_of(ctx, name, index) : NULL;
    if (selector) {
        unsigned selected = *selector;
        *selector = index;
        gl_get_state(ctx, name, false, 0, type, destination);
        *selector = selected;
        return;
    }
    gl_value value = {0};
    gl_lookup result = gl_lookup_query(ctx, name, indexed, index, &value);
    if (result == LOOKUP_UNKNOWN) {
        gl_switch found;
        result = gl_lookup_switch(ctx, name, indexed, index, &found);
        if (result == LOOKUP_FOUND || result == LOOKUP_INVALID) {
            /* What a texture unit is too high to have reads as off. */
            gl_value_add(&value, result == LOOKUP_FOUND && gl_switch_is_on(&found));
            result = LOOKUP_FOUND;
        }
    }
    if (check_lookup(ctx, result, name, index, indexed ? "indexed state" : "state of this context"))
        gl_value_store(&value, type, destination);
}

bool gl_get_named_integer(gl_context *ctx, const gl_named_integer *rows, size_t count, GLenum name, GLenum type,
                          void *destination)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i].name == name && gl_knows_enum(ctx, name)) {
            gl_integer_store(rows[i].value, type, destination);
            return true;
        }
    }
    gl_error_enum(ctx, name, "a parameter that this call can read");
    return false;
}

GLbitfield gl_context_flags(const gl_context *ctx)
{
    return (ctx->config.forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
           (ctx->config.debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
           (ctx->config.robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0) |
           (ctx->config.no_error ? GL_CONTEXT_FLAG_NO_ERROR_BIT : 0);
}

static const char *find_string(const gl_context *ctx, GLenum name)
{
    switch (name) {
    case GL_VENDOR:
        return "Eka";
    case GL_RENDERER:
        return ctx->renderer_string;
    case GL_VERSION:
        return ctx->version_string;
    case GL_SHADING_LANGUAGE_VERSION:
        return ctx->glsl_version_string;
    case GL_PROGRAM_ERROR_STRING_ARB:
        return ctx->arb.error_string;
    case GL_EXTENSIONS:
        return ctx->api == GL_API_CORE ? NULL : ctx->extension_string;
    default:
        return NULL;
    }
}

const GLubyte *gl_get_string(gl_context *ctx, GLenum name)
{
    const char *string = gl_knows_enum(ctx, name) ? find_string(ctx, name) : NULL;
    if (!string)
        gl_error_enum(ctx, name, "a string of this context");
    return (const GLubyte *)string;
}

const GLubyte *gl_get_stringi(gl_context *ctx, GLenum name, GLuint index)
{
    const char *string;
    if (name == GL_EXTENSIONS) {
        string = index < ctx->extension_count ? ctx->extension_names[index] : NULL;
    } else if ((name == GL_SHADING_LANGUAGE_VERSION && gl_knows_enum(ctx, GL_NUM_SHADING_LANGUAGE_VERSIONS)) ||
               (name == GL_SPIR_V_EXTENSIONS && gl_knows_enum(ctx, name))) {
        string = gl_indexed_program_string(ctx, name, index);
    } else {
        gl_error_enum(ctx, name, "an indexed string");
        return NULL;
    }
    if (!string)
        gl_error(ctx, GL_INVALID_VALUE, "0x%04X has no string number %u", name, index);
    return (const GLubyte *)string;
}

static bool find_pointer(gl_context *ctx, GLenum name, const void **pointer)
{
    switch (name) {
    case GL_DEBUG_CALLBACK_FUNCTION:
        *pointer = (const void *)ctx->debug.callback;
        return true;
    case GL_DEBUG_CALLBACK_USER_PARAM:
        *pointer = ctx->debug.callback_data;
        return true;
    case GL_FEEDBACK_BUFFER_POINTER:
        *pointer = ctx->legacy.feedback.feedback_buffer;
        return true;
    case GL_SELECTION_BUFFER_POINTER:
        *pointer = ctx->legacy.feedback.select_buffer;
        return true;
    default:
        return gl_find_array_pointer(ctx, name, pointer);
    }
}

void gl_get_pointerv(gl_context *ctx, GLenum name, void **result)
{
    const void *pointer;
    if (!gl_knows_enum(ctx, name) || !find_pointer(ctx, name, &pointer))
        gl_error_enum(ctx, name, "a pointer of this context");
    else if (result)
        *result = (void *)pointer;
}
