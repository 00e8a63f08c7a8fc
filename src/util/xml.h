/* Reads an XML file whose elements hold attributes and other elements. Expat is loaded only when there is one. */
#pragma once

#include <stdio.h>

#include "util/macros.h"

typedef struct xml_element {
    /* 0 for the root. */
    unsigned depth;
    const char *name;
    /* A name, then its value, and so on up to a NULL. */
    const char **attributes;
    /* For messages: the file and the line, as in "settings.xml:3". */
    const char *place;
} xml_element;

/*
 * Calls `visit` at the start of each element, until that returns false. Returns whether it reached the end of a
 * well-formed file, and says what was wrong if that was not for `visit`.
 */
bool xml_read(FILE *stream, const char *origin, bool (*visit)(void *data, const xml_element *element), void *data);

/* NULL if the element lacks it. */
const char *xml_attribute(const xml_element *element, const char *name);
