#include "gl/program/sentence.h"

#include <stdarg.h>
#include <stdio.h>

void gl_sentence_write(gl_sentence *sentence, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text, sizeof(sentence->text), format, arguments);
    va_end(arguments);
}

void gl_sentence_append(gl_sentence *sentence, const char *format, ...)
{
    size_t length = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + length, sizeof(sentence->text) - length, format, arguments);
    va_end(arguments);
}
