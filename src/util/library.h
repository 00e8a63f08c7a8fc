/* Shared libraries that only some programs need are loaded on first use, so that the others run without them. */
#pragma once

#include "util/macros.h"

/*
 * From one list of symbols, LIBRARY_POINTER makes the members of a struct and LIBRARY_NAME makes `names`:
 *
 *     struct { SYMBOLS(LIBRARY_POINTER) } library;
 *     library_load("libexample.so.1", SYMBOLS(LIBRARY_NAME), &library);
 */
#define LIBRARY_POINTER(symbol) __typeof__(symbol) *symbol;
#define LIBRARY_NAME(symbol) #symbol "\0"

/* Fills `pointers` with the address of each name, or says what is missing. The library stays loaded. */
bool library_load(const char *file, const char *names, void *pointers);
