#include "util/text.h"

#include <stdio.h>

/* Makes room for `length` more bytes and a terminator, and returns where they go. */
static char *reserve(text_buffer *text, size_t length)
{
    size_t needed = text->length + length + 1;
    if (needed > text->capacity) {
        size_t capacity = MAX(needed, 2 * text->capacity);
        char *data = arena_alloc(text->pool, capacity);
        memcpy(data, text_string(text), text->length);
        text->data = data;
        text->capacity = capacity;
    }
    return text->data + text->length;
}

void text_append(text_buffer *text, const char *string, size_t length)
{
    char *end = reserve(text, length);
    memcpy(end, string, length);
    end[length] = '\0';
    text->length += length;
}

void text_vprintf(text_buffer *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        arena_fail(ARENA_OUT_OF_MEMORY);

    vsnprintf(reserve(text, length), (size_t)length + 1, format, arguments);
    text->length += length;
}

void text_printf(text_buffer *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}
