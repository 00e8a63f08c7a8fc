/* A message that is put together before it is known who gets it. One that is too long is cut. */
#pragma once

#include "util/macros.h"

typedef struct gl_sentence {
    char text[512];
} gl_sentence;

void gl_sentence_write(gl_sentence *sentence, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds to one that was written before. */
void gl_sentence_append(gl_sentence *sentence, const char *format, ...) PRINTF_LIKE(2, 3);
