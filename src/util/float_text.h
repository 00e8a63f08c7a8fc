/* Floats as decimal text, always with a point and whatever locale the host has chosen. */
#pragma once

#include "util/macros.h"

#define FLOAT_TEXT_SIZE 32

/* Writes the shortest text that reads back as the value: "1.0", "0.1", "1e+30", "inf" or "nan". Returns `text`. */
const char *float_to_text(char text[FLOAT_TEXT_SIZE], float value);
const char *double_to_text(char text[FLOAT_TEXT_SIZE], double value);

/* As strtof() and strtod() in the C locale. */
float float_from_text(const char *text, char **end);
double double_from_text(const char *text, char **end);
