/* A string that grows in an arena. Start one with `text_buffer text = {.pool = pool}`. */
#pragma once

#include <stdarg.h>

#include "util/arena.h"

typedef struct text_buffer {
    arena *pool;
    /* Terminated once anything was appended, and NULL before. */
    char *data;
    size_t length;
    size_t capacity;
} text_buffer;

void text_append(text_buffer *text, const char *string, size_t length);
void text_printf(text_buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(text_buffer *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static inline const char *text_string(const text_buffer *text)
{
    return text->data ? text->data : "";
}
