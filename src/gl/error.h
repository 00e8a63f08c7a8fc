/* GL errors, and other messages for KHR_debug. A sentence says what was wrong; the command's name is put before it. */
#pragma once

#include "gl/types.h"

/* Records an error. The caller then returns, and leaves all state as it was. */
__attribute__((cold)) void gl_error(gl_context *ctx, GLenum error, const char *format, ...) PRINTF_LIKE(3, 4);

/* GL_INVALID_ENUM, as in "0x1234 is not a blend equation" when `what` is "a blend equation". */
__attribute__((cold)) void gl_error_enum(gl_context *ctx, GLenum value, const char *what);

__attribute__((cold)) void gl_error_out_of_memory(gl_context *ctx);

/* Returns whether `value` is at least 0, and raises GL_INVALID_VALUE about `what` ("the count") if not. */
static inline bool gl_check_not_negative(gl_context *ctx, int64_t value, const char *what)
{
    if (UNLIKELY(value < 0))
        gl_error(ctx, GL_INVALID_VALUE, "%s is negative: %lld", what, (long long)value);
    return value >= 0;
}

/* Returns whether `index` is below `count`, and raises GL_INVALID_VALUE about `what` ("attribute") if not. */
static inline bool gl_check_index(gl_context *ctx, GLuint index, GLuint count, const char *what)
{
    if (UNLIKELY(index >= count))
        gl_error(ctx, GL_INVALID_VALUE, "%s %u does not exist: there are %u", what, index, count);
    return index < count;
}

/* Sends a message that is no error to the program's debug callback or log, if it has asked for such messages. */
void gl_debug_report(gl_context *ctx, GLenum source, GLenum type, GLuint id, GLenum severity, const char *text);

/* Copies a string out as GL's getters do: at most `capacity` bytes with the terminator. `length` may be NULL. */
void gl_copy_string(GLchar *destination, GLsizei capacity, GLsizei *length, const char *string);
