#include "gl/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "gl/availability.h"
#include "gl/context.h"
#include "gl/debug/commands.h"
#include "util/log.h"
#include "util/settings.h"

#define MAX_SENTENCE_LENGTH 512

static const char *error_name(GLenum error)
{
    static const char *const names[] = {
        "GL_INVALID_ENUM",
        "GL_INVALID_VALUE",
        "GL_INVALID_OPERATION",
        "GL_STACK_OVERFLOW",
        "GL_STACK_UNDERFLOW",
        "GL_OUT_OF_MEMORY",
        "GL_INVALID_FRAMEBUFFER_OPERATION",
        "GL_CONTEXT_LOST",
    };
    return error - GL_INVALID_ENUM < ARRAY_SIZE(names) ? names[error - GL_INVALID_ENUM] : "an error";
}

void gl_error(gl_context *ctx, GLenum error, const char *format, ...)
{
    /* A context without errors still tells of a lack of memory (KHR_no_error). */
    if (ctx->config.no_error && error != GL_OUT_OF_MEMORY)
        return;
    if (ctx->error == GL_NO_ERROR)
        ctx->error = error;

    bool is_printed = debug_enabled(DEBUG_ERRORS);
    if (!is_printed && !ctx->debug.output)
        return;

    char text[MAX_SENTENCE_LENGTH];
    int length = snprintf(text, sizeof(text), "%s in %s: ", error_name(error), gl_command_name_of(ctx->command));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, sizeof(text) - length, format, arguments);
    va_end(arguments);

    if (is_printed)
        log_message("%s", text);
    gl_debug_report(ctx, GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, error, GL_DEBUG_SEVERITY_HIGH, text);
}

void gl_error_enum(gl_context *ctx, GLenum value, const char *what)
{
    gl_error(ctx, GL_INVALID_ENUM, "0x%04X is not %s", value, what);
}

void gl_error_out_of_memory(gl_context *ctx)
{
    gl_error(ctx, GL_OUT_OF_MEMORY, "there is not enough memory");
}

GLenum gl_get_error(gl_context *ctx)
{
    gl_notice_reset(ctx);
    GLenum error = ctx->error;
    ctx->error = GL_NO_ERROR;
    return error;
}

void gl_copy_string(GLchar *destination, GLsizei capacity, GLsizei *length, const char *string)
{
    size_t count = 0;
    if (destination && capacity > 0) {
        count = strnlen(string, capacity - 1);
        memcpy(destination, string, count);
        destination[count] = '\0';
    }
    if (length)
        *length = (GLsizei)count;
}
